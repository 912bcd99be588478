"""Five weeks in the house of two made-up people, lived through Home Assistant's own services and recorder."""

import random
from collections.abc import Awaitable, Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from freezegun.api import FrozenDateTimeFactory
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers.sun import get_astral_event_date
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

ZONE = ZoneInfo("Europe/Berlin")
ANNA, BEN = "a" * 32, "b" * 32
TODAY = date(2026, 3, 23)
"""A Monday. The history ends the night before."""

# The titles of the proposals that the five weeks should give.
LAMP_1, LAMP_2 = "Turn on Lamp 1 light to 40 percent", "Turn on Lamp 2 light to 80 percent"
HALL, STUDY, BLINDS = "Set Hall to 21 degrees; Set Hall to 17 degrees", "Set Study to 20 degrees", "Close Blinds"
GARAGE, BINS = "Close Shelly 3", "Press Bins are out button"

PORCH = """\
# Written by hand.
- id: porch
  alias: Porch light   # in the evening
  triggers:
    - trigger: time
      at: "19:00:00"
  actions:
    - action: light.turn_on
      target: {entity_id: light.porch}
"""

type Doing = tuple[datetime, Callable[[], Awaitable[object]]]


def at(day: int, clock: str) -> datetime:
    """`day` counts from today."""
    return datetime.combine(TODAY + timedelta(days=day), time.fromisoformat(clock), ZONE)


class House:
    def __init__(self, hass: HomeAssistant, clock: FrozenDateTimeFactory) -> None:
        self.hass, self.clock, self.random = hass, clock, random.Random(1)

    async def call(self, user: str | None, service: str, entity: str, **values: object) -> None:
        domain, data = entity.partition(".")[0], {"entity_id": entity, **values}
        await self.hass.services.async_call(domain, service, data, blocking=True, context=Context(user_id=user))

    async def report(self, entity: str, state: str) -> None:
        """A change with no call behind it, as at a wall switch."""
        known = self.hass.states.get(entity)
        self.hass.states.async_set(entity, state, known.attributes if known else {})

    async def travel(self, to: datetime) -> None:
        self.clock.move_to(to)
        await self.hass.async_block_till_done()

    async def live(self, doings: Iterator[Doing]) -> None:
        for when, do in sorted(doings, key=lambda doing: doing[0]):
            await self.travel(when)
            await do()
            await self.hass.async_block_till_done()
        await async_wait_recording_done(self.hass)

    def around(self, day: int, clock: str, minutes: float = 7) -> datetime:
        return at(day, clock) + self.minutes(-minutes, minutes)

    def minutes(self, least: float, most: float) -> timedelta:
        return timedelta(minutes=self.random.uniform(least, most))

    def daily(
        self, clock: str, do: Callable[[], Awaitable[object]], undo: Callable[[], Awaitable[object]]
    ) -> Iterator[Doing]:
        """Three weeks of a habit, which is undone at no usual time."""
        for day in range(-21, 0):
            when = self.around(day, clock)
            yield when, do
            yield when - self.minutes(90, 900), undo

    def five_weeks(self) -> Iterator[Doing]:
        def call(user: str | None, service: str, entity: str, **values: object) -> Callable[[], Awaitable[object]]:
            return partial(self.call, user, service, entity, **values)

        yield at(-35, "00:00"), call(None, "turn_off", "automation.porch_light")
        yield at(-35, "00:01"), partial(self.report, "person.ben", "home")
        # For the last days the porch has its automation.
        yield at(-4, "12:00"), call(ANNA, "turn_on", "automation.porch_light")
        for day in range(-35, 0):
            weekday, either = at(day, "12:00").weekday(), self.random.choice([ANNA, BEN])
            sunset = get_astral_event_date(self.hass, "sunset", at(day, "12:00").date())
            assert sunset
            habits = [
                (self.around(day, "06:00"), call(ANNA, "set_temperature", "climate.hall", temperature=21)),
                (self.around(day, "22:45"), call(BEN, "set_temperature", "climate.hall", temperature=17)),
                (self.around(day, "20:30"), call(BEN, "turn_on", "light.lamp_2", brightness_pct=80)),
                (sunset + self.minutes(10, 20), call(either, "close_cover", "cover.blinds")),
                (self.around(day, "21:40"), call(ANNA, "close_cover", "cover.shelly_3")),
            ]
            if weekday < 5:
                habits.append((self.around(day, "07:15"), call(ANNA, "turn_on", "light.lamp_1", brightness_pct=40)))
            if day < -4:
                habits.append((self.around(day, "19:00"), partial(self.report, "light.porch", "on")))
            yield from (habit for habit in habits if self.random.random() < 0.95)

            if weekday == 0:
                yield self.around(day, "19:30"), call(BEN, "press", "input_button.bins")

            arrival = self.around(day, "16:00", 180)
            yield self.around(day, "10:00", 120), partial(self.report, "person.ben", "not_home")
            yield arrival, partial(self.report, "person.ben", "home")
            yield arrival + self.minutes(1, 4), call(BEN, "set_temperature", "climate.study", temperature=20)
            yield at(day, "19:00:01"), self.hass.async_block_till_done

            # Things are put back at no usual time.
            yield self.around(day, "06:30", 330), call(BEN, "set_temperature", "climate.study", temperature=16)
            yield self.around(day, "10:00", 330), call(either, "open_cover", "cover.blinds")
            yield self.around(day, "10:00", 480), call(either, "open_cover", "cover.shelly_3")
            yield self.around(day, "16:00", 420), call(ANNA, "turn_off", "light.lamp_1")
            yield self.around(day, "09:00", 480), call(BEN, "turn_off", "light.lamp_2")
            yield self.around(day, "09:00", 480), call(either, "turn_off", "light.porch")
