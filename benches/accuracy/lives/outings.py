"""The places where someone says they are, when they think of it: a sparse log whose habits last a season."""

from collections.abc import Iterator
from datetime import datetime
from random import Random

from ..history import Act
from .spells import at, calendar, drift, spells

DAYS = 280
HABITS, HAUNTS = 5, 40


def log(rng: Random) -> list[Act]:
    days, keenness = calendar(rng, DAYS), rng.uniform(0.55, 1)
    visits = [visit for number in range(HABITS) for visit in habit(rng, days, number)]
    for day in days:
        for _ in range(rng.choice((0, 0, 1, 1, 2, 3))):
            visits.append((at(day, rng.triangular(420, 1440, 1140)), int(HAUNTS ** rng.random() * 2) - 2))
    moods = zip(days, spells(rng, DAYS, 40, 10), drift(rng, DAYS, 0.2, 30), strict=True)
    told = {day.date(): keenness + mood for day, is_on, mood in moods if is_on and rng.random() < 0.85}
    kept = (visit for visit in visits if rng.random() < told.get(visit[0].date(), 0))
    return sorted(Act(time.replace(second=0), name(place), name(place), "command") for time, place in kept)


def habit(rng: Random, days: list[datetime], place: int) -> Iterator[tuple[datetime, int]]:
    """A commute or a weekly outing, which may lead on to a second place."""
    weekdays = range(5) if rng.random() < 0.35 else rng.sample(range(7), rng.choice((1, 1, 2, 3)))
    minute, spread, rate = rng.uniform(420, 1260), rng.choice((8, 15, 30, 60)), rng.betavariate(4, 1.5)
    leads_on = rng.choice((0, 0, rng.uniform(0.4, 1)))
    state = zip(days, spells(rng, DAYS, 90, 120), spells(rng, DAYS, 90, 45), drift(rng, DAYS, 20, 40), strict=True)
    for day, is_on, is_linked, shift in state:
        if is_on and day.weekday() in weekdays and rng.random() < rate:
            time = at(day, rng.gauss(minute + shift, spread))
            yield time, place
            if is_linked and rng.random() < leads_on:
                yield at(time, rng.uniform(3, 40)), HABITS + place


def name(place: int) -> str:
    """A program of its own, so that grouping plays no part."""
    return "at" + str(place).translate(str.maketrans("0123456789", "abcdefghij")) * 3
