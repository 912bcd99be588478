"""How things come and go over the days of a generated life."""

import math
from datetime import datetime, timedelta
from random import Random

from ..bench import START


def calendar(rng: Random, length: int) -> list[datetime]:
    first = START - timedelta(length + rng.randrange(365))
    return [first + timedelta(day) for day in range(length)]


def spells(rng: Random, length: int, days_on: float, days_off: float) -> list[bool]:
    """For each day, whether something is on. Its spells and its pauses last so many days on average."""
    is_on, days = rng.random() < days_on / (days_on + days_off), []
    for _ in range(length):
        days.append(is_on)
        is_on ^= rng.random() < 1 / (days_on if is_on else days_off)
    return days


def drift(rng: Random, length: int, spread: float, memory_days: float) -> list[float]:
    """A value for each day that wanders about 0."""
    kept, values = math.exp(-1 / memory_days), [rng.gauss(0, spread)]
    while len(values) < length:
        values.append(kept * values[-1] + rng.gauss(0, spread * math.sqrt(1 - kept * kept)))
    return values


def at(day: datetime, minutes: float) -> datetime:
    return day + timedelta(seconds=round(60 * minutes))
