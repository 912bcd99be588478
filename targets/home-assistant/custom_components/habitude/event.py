"""Fires when a habit's time is over and nobody did it."""

from homeassistant.components.event import EventEntity
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .agenda import Habit
from .coordinator import SIGNAL_MISSED, HabitudeEntry
from .entity import HabitudeEntity

PARALLEL_UPDATES = 0
MISSED = "missed"


async def async_setup_entry(hass: HomeAssistant, entry: HabitudeEntry, add: AddConfigEntryEntitiesCallback) -> None:
    add([MissedHabit(entry.runtime_data, "missed_habit")])


class MissedHabit(HabitudeEntity, EventEntity):
    _attr_event_types = [MISSED]  # noqa: RUF012 - it is an entity's way to declare them
    # Forgetting doesn't reach the recorder.
    _unrecorded_attributes = frozenset({"habit", "entities", "user_id"})

    @property
    def available(self) -> bool:
        """Always, since an event in the round that ends a failure would otherwise go unseen."""
        return True

    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self.async_on_remove(async_dispatcher_connect(self.hass, SIGNAL_MISSED, self._tell))

    @callback
    def _tell(self, habit: Habit) -> None:
        times = {"opens": habit.slot.opens.isoformat(), "closes": habit.slot.closes.isoformat()}
        self._trigger_event(MISSED, {"habit": habit.title, "entities": habit.entities, "user_id": habit.store, **times})
        self.async_write_ha_state()
