"""The habits that are expected."""

from datetime import datetime

from habitude import HabitudeError
from homeassistant.components.calendar import CalendarEntity, CalendarEvent
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import dt as dt_util

from .agenda import Habit
from .const import DOMAIN
from .coordinator import DAYS_AHEAD, HabitudeEntry
from .entity import HabitudeEntity

PARALLEL_UPDATES = 0
MOST_DAYS = 366


async def async_setup_entry(hass: HomeAssistant, entry: HabitudeEntry, add: AddConfigEntryEntitiesCallback) -> None:
    add([Habits(entry.runtime_data, "expected_habits")])


class Habits(HabitudeEntity, CalendarEntity):
    # Forgetting doesn't reach the recorder.
    _unrecorded_attributes = frozenset({"message"})

    @property
    def event(self) -> CalendarEvent | None:
        now = dt_util.now()
        return next((_event(habit) for habit in self._known() if habit.slot.closes > now), None)

    async def async_get_events(
        self, hass: HomeAssistant, start_date: datetime, end_date: datetime
    ) -> list[CalendarEvent]:
        # The known ones may be an hour old.
        days = (end_date - dt_util.now()).days + 1
        try:
            habits = self._known() if days < DAYS_AHEAD else await self.coordinator.async_habits(min(days, MOST_DAYS))
        except HabitudeError as error:
            raise HomeAssistantError(
                translation_domain=DOMAIN, translation_key="failed", translation_placeholders={"error": str(error)}
            ) from error
        return [_event(habit) for habit in habits if habit.slot.opens < end_date and habit.slot.closes > start_date]

    def _known(self) -> list[Habit]:
        return self.coordinator.data.habits if self.coordinator.data else []


def _event(habit: Habit) -> CalendarEvent:
    opens, closes = dt_util.as_local(habit.slot.opens), dt_util.as_local(habit.slot.closes)
    return CalendarEvent(
        start=opens.date() if habit.is_all_day else opens,
        end=closes.date() if habit.is_all_day else closes,
        summary=habit.title,
        description=f"{habit.slot.probability:.0%} likely",
    )
