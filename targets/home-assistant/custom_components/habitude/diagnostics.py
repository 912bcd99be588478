"""Counts and versions. No name, wording, place, account or path is in them."""

from typing import Any

from habitude import HabitudeError, __version__
from homeassistant.core import HomeAssistant

from .const import CONF_ASSIST, CONF_CUES, CONF_DEVICES
from .coordinator import HabitudeEntry

IMPERSONAL_OPTIONS = (CONF_DEVICES, CONF_CUES, CONF_ASSIST)


async def async_get_config_entry_diagnostics(hass: HomeAssistant, entry: HabitudeEntry) -> dict[str, Any]:
    coordinator = entry.runtime_data

    def counts(store: str | None) -> dict[str, Any]:
        try:
            status = coordinator.engine.for_user(store).status()
        except HabitudeError as error:
            return {"error": type(error).__name__}
        return {
            "ok": status.ok,
            "events": status.events,
            "embedder": status.embedder,
            "skills": status.skills,
            "bytes": status.bytes,
            "problems": len(status.problems) + len(status.errors),
        }

    return {
        "engine": __version__,
        "options": {key: value if key in IMPERSONAL_OPTIONS else len(value) for key, value in entry.options.items()},
        "watched": {"devices": len(coordinator.watched.devices), "cues": len(coordinator.watched.cues)},
        "last_round_succeeded": coordinator.last_update_success,
        "proposals": len(coordinator.data.offers) if coordinator.data else None,
        "stores": [await hass.async_add_executor_job(counts, store) for store in coordinator.stores],
    }
