"""One resident's day as the sensors of a home see it."""

from collections.abc import Iterator
from datetime import datetime
from random import Random
from typing import NamedTuple

from ..history import Act
from ..households import LATITUDE, LONGITUDE, sunset
from .spells import at, calendar, drift, spells

DAYS = 112
PLACE = f"[place]\nlatitude = {LATITUDE}\nlongitude = {LONGITUDE}\n"
ROUNDS = {
    450: ("wash face", "get dressed", "take the morning pills", "make coffee", "eat breakfast"),
    620: ("leave the house", "come back"),
    750: ("make lunch", "eat lunch", "rinse the plates"),
    900: ("leave the house", "come back", "put the shopping away"),
    1090: ("cook dinner", "eat dinner", "run the dishwasher"),
    1330: ("lock up", "take the night pills", "brush teeth", "go to bed"),
}
"""By their usual minute."""
PASTIMES = ("watch television", "use the toilet", "read", "sit at the desk", "phone someone", "get a drink", "nap")
CHORES = ("do the laundry", "vacuum the floors", "water the plants", "take a bath")


class Step(NamedTuple):
    name: str
    rates: list[float]
    """By the day."""
    minutes: float
    """Since the step before."""


def log(rng: Random) -> list[Act]:
    days, untidiness = calendar(rng, DAYS), rng.uniform(0.5, 1.6)
    done = [
        *(deed for minute, names in ROUNDS.items() for deed in a_round(rng, days, minute, names, untidiness)),
        *(deed for name in PASTIMES for deed in pastime(rng, days, name)),
        *(deed for name in CHORES for deed in chore(rng, days, name)),
        *lamp(rng, days),
    ]
    # The resident travels, and the hub fails.
    logged = {day.date() for day, is_on in zip(days, spells(rng, DAYS, 45, 3), strict=True) if is_on}
    return sorted(Act(time, name, name) for deed in done for time, name in sensed(rng, *deed) if time.date() in logged)


def rates(rng: Random, usual: float) -> list[float]:
    lapsed = usual * rng.uniform(0, 0.7)
    wobbles = zip(spells(rng, DAYS, 120, 30), drift(rng, DAYS, 0.08, 14), strict=True)
    return [(usual if is_on else lapsed) + wobble for is_on, wobble in wobbles]


def a_round(
    rng: Random, days: list[datetime], minute: int, names: tuple[str, ...], untidiness: float
) -> Iterator[tuple[datetime, str]]:
    is_outing = "come back" in names
    steps = [
        Step(name, rates(rng, rng.betavariate(4, 1.2)), rng.uniform(30, 110) if name == "come back" else pause)
        for name in names
        for pause in [rng.uniform(2, 22)]
    ]
    begun, spread = rates(rng, rng.betavariate(2, 2 if is_outing else 0.5)), untidiness * rng.uniform(15, 70)
    usual, lie_in, shifts = minute + rng.gauss(0, 40), rng.choice((0, 0, 45, 90)), drift(rng, DAYS, 25, 25)
    for number, day in enumerate(days):
        if rng.random() > begun[number]:
            continue
        now = usual + shifts[number] + lie_in * (day.weekday() > 4) + rng.gauss(0, spread) * rng.choice((1, 1, 1, 2.5))
        order = sorted(range(len(steps)), key=lambda place: place + rng.gauss(0, 0 if is_outing else untidiness / 2))
        for step in (steps[place] for place in order):
            if rng.random() < step.rates[number]:
                now += step.minutes * rng.lognormvariate(0, 0.7)
                yield at(day, now), step.name


def pastime(rng: Random, days: list[datetime], name: str) -> Iterator[tuple[datetime, str]]:
    daily, peak = rng.lognormvariate(0.7, 0.7), rng.uniform(540, 1260)
    for day, mood in zip(days, drift(rng, DAYS, 0.4, 10), strict=True):
        for _ in range(round(daily * rng.lognormvariate(mood, 0.4))):
            yield at(day, rng.gauss(peak, 80) if rng.random() < 0.4 else rng.uniform(400, 1400)), name


def chore(rng: Random, days: list[datetime], name: str) -> Iterator[tuple[datetime, str]]:
    """On a weekday, or when it was last done a few days ago."""
    weekday, every, minute = rng.choice((None, rng.randrange(7))), rng.randint(2, 6), rng.uniform(540, 1200)
    spread, slips, due = rng.choice((20, 60, 180)), rng.uniform(0.05, 0.5), 0
    for number, (day, rate) in enumerate(zip(days, rates(rng, 1 - slips), strict=True)):
        is_due = number >= due if weekday is None else day.weekday() == weekday
        if rng.random() < (rate if is_due else slips / 10):
            due = number + every
            yield at(day, rng.gauss(minute, spread)), name


def lamp(rng: Random, days: list[datetime]) -> Iterator[tuple[datetime, str]]:
    offset, spread = rng.uniform(-40, 30), rng.uniform(5, 35)
    shifts = drift(rng, DAYS, 10, 20)
    for day, rate, shift in zip(days, rates(rng, rng.uniform(0.7, 1)), shifts, strict=True):
        if rng.random() < rate:
            yield at(day, sunset(day) + shift + rng.gauss(offset, spread)), "switch on the lamp"


def sensed(rng: Random, time: datetime, name: str) -> Iterator[tuple[datetime, str]]:
    """A sensor misses some acts, and reports an interrupted one several times."""
    if rng.random() < 0.95:
        yield time, name
    while rng.random() < 0.25:
        time = at(time, rng.expovariate(1 / 4))
        yield time, name
