"""Opens the data directory, in the zone and at the place of this instance."""

from pathlib import Path

from habitude import Habitude
from homeassistant.core import HomeAssistant

from .const import DOMAIN

# Proposals that can't be automations, or already are, keep their places in the queue without being shown.
MAX_PROPOSALS = 64


def data_dir(hass: HomeAssistant) -> Path:
    return Path(hass.config.path(DOMAIN))


def surroundings(hass: HomeAssistant) -> tuple[str, tuple[float, float]]:
    return hass.config.time_zone, (hass.config.latitude, hass.config.longitude)


def open_engine(hass: HomeAssistant) -> Habitude:
    """It blocks, as every call of the result does."""
    (zone, place), folder = surroundings(hass), data_dir(hass)
    return Habitude(folder, tz=zone, place=place, model_dir=folder / "model", max_proposals=MAX_PROPOSALS)


def stores(engine: Habitude) -> list[str | None]:
    """The home's store, and those of single users, which are named after their ids."""
    return [None, *engine.status().users]
