"""The habits that are still left to people: what is due, and what was missed."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from habitude import Habitude, results
from homeassistant.const import WEEKDAYS
from homeassistant.core import HomeAssistant, callback

from .existing import Existing
from .offers import async_is_watched, offer_id
from .timing import Config
from .watched import Watched


@dataclass(frozen=True)
class Habit:
    """One day's slot of a habit."""

    store: str | None
    slot: results.Slot

    @property
    def title(self) -> str:
        return ", ".join(step.wording for step in self.slot.steps)

    @property
    def entities(self) -> list[str]:
        return [step.action["data"]["entity_id"] for step in self.slot.steps]

    @property
    def is_all_day(self) -> bool:
        kind = self.slot.recurrence
        return kind is not None and kind.window is None and not kind.kind.startswith("sun")

    def as_automation(self) -> Config:
        middle: datetime = self.slot.opens + (self.slot.closes - self.slot.opens) / 2
        return {
            "triggers": [{"trigger": "time_pattern"} if self.is_all_day else {"trigger": "time", "at": f"{middle:%T}"}],
            "conditions": [{"condition": "time", "weekday": [WEEKDAYS[middle.weekday()]]}],
            "actions": [{"action": step.action["service"], "data": step.action["data"]} for step in self.slot.steps],
        }


def foresee(engine: Habitude, stores: Iterable[str | None], days: int) -> list[Habit]:
    """The unkept slots of today and the next `days`, earliest first. It blocks.

    Every user sees the calendar, so what was only said to Assist stays out.
    """
    habits = []
    for store in stores:
        forecast = engine.for_user(store).next(days=days)
        slots = (slot for slot in forecast.missed + forecast.due if slot.steps and slot.trigger is None)
        habits += [Habit(store, slot) for slot in slots if all(isinstance(step.action, dict) for step in slot.steps)]
    return sorted(habits, key=lambda habit: habit.slot.opens)


@callback
def async_left_to_people(hass: HomeAssistant, habits: Iterable[Habit], watched: Watched) -> list[Habit]:
    """Nobody does by hand what an automation does, so that is neither expected nor missed."""
    existing = Existing(hass)

    def is_left(habit: Habit) -> bool:
        if habit.slot.skill and existing.has_id_with(offer_id(habit.store, habit.slot.skill)):
            return False
        config = habit.as_automation()
        return async_is_watched(hass, config, watched) and existing.async_remainder(config) is not None

    return list(filter(is_left, habits))
