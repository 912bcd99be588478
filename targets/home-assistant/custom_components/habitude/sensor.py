"""How many proposals await an answer."""

from homeassistant.components.sensor import SensorEntity
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import HabitudeEntry
from .entity import HabitudeEntity

PARALLEL_UPDATES = 0


async def async_setup_entry(hass: HomeAssistant, entry: HabitudeEntry, add: AddConfigEntryEntitiesCallback) -> None:
    add([Proposals(entry.runtime_data, "proposals")])


class Proposals(HabitudeEntity, SensorEntity):
    @property
    def native_value(self) -> int | None:
        return len(self.coordinator.data.offers) if self.coordinator.data else None
