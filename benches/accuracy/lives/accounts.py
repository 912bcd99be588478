"""A bank statement, with dates alone."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random

from ..history import Act
from .spells import calendar, drift, spells

DAYS = 730
HOLIDAYS = {(1, 1), (4, 3), (4, 6), (5, 1), (5, 25), (8, 31), (12, 24), (12, 25), (12, 26), (12, 31)}
"""Months and dates."""
ORDERS = (
    *("salary", "mortgage", "electricity", "water rates", "broadband", "gym membership", "life insurance"),
    *("council tax", "charity donation", "streaming service", "credit card repayment", "savings transfer"),
)
OTHER_ROUNDS = {"window cleaner": 28, "pocket money": 7, "child benefit": 14, "pet food delivery": 30}
"""With their days."""
SHOPS = ("supermarket", "bakery", "petrol station", "cash machine", "pharmacy", "bookshop", "restaurant", "car park")


def log(rng: Random) -> list[Act]:
    days = calendar(rng, DAYS)
    booked = [(day, name) for name in ORDERS for day in standing_order(rng, days)]
    booked += [(day, name) for name, every in OTHER_ROUNDS.items() for day in every_few_days(rng, days, every)]
    booked += [(day, name) for name in SHOPS for day in card_payments(rng, days)]
    return sorted(Act(day, name, name, has_time=False) for day, name in booked if days[0] <= day <= days[-1])


def banking_day(day: datetime, step: int = 1) -> datetime:
    while step and (day.weekday() > 4 or (day.month, day.day) in HOLIDAYS):
        day += timedelta(step)
    return day


def standing_order(rng: Random, days: list[datetime]) -> Iterator[datetime]:
    """It may be quarterly, be cancelled or move to another date, and some payees collect a little late."""
    date, step = rng.choice((1, 1, 15, 31, *rng.sample(range(2, 29), 6))), rng.choice((1, 1, 1, 1, -1, 0))
    months, late, skips = rng.choice((1, 1, 1, 1, 1, 3)), rng.choice((0, 0, 0.1, 0.3, 0.6)), rng.choice((0, 0.03, 0.15))
    for day, is_on in zip(days, spells(rng, DAYS, 900, 250), strict=True):
        if day.day == 1 and is_on and day.month % months == 0 and rng.random() >= skips:
            date = rng.randint(1, 28) if rng.random() < 0.015 else date
            last = (day + timedelta(31)).replace(day=1) - timedelta(1)
            due = min(day + timedelta(date - 1), last)
            while rng.random() < late:
                due += timedelta(1)
            yield banking_day(due, step)


def every_few_days(rng: Random, days: list[datetime], every: int) -> Iterator[datetime]:
    is_on, slips, number = spells(rng, DAYS, 500, 250), rng.choice((0, 0.1, 0.3)), rng.randrange(every)
    while number < DAYS:
        if is_on[number] and rng.random() >= slips / 2:
            yield banking_day(days[number])
        number += every + (rng.randint(-2, 4) if rng.random() < slips else 0)


def card_payments(rng: Random, days: list[datetime]) -> Iterator[datetime]:
    """Those of a weekend are booked on Monday."""
    rate, weekdays = rng.lognormvariate(-2.1, 0.9), [rng.gammavariate(2, 0.5) for _ in range(7)]
    for day, mood in zip(days, drift(rng, DAYS, 0.5, 60), strict=True):
        if rng.random() < rate * weekdays[day.weekday()] * 2**mood:
            yield banking_day(day + timedelta(rng.random() < 0.3))
