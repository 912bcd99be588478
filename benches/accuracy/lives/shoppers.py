"""A household's baskets at one grocer, with dates alone. Nothing in them follows the month."""

from collections.abc import Iterator
from random import Random

from ..history import Act
from .spells import calendar, drift, spells

DAYS = 420
GOODS = (
    *("milk", "bread", "bananas", "eggs", "cheese", "yoghurt", "soft drinks", "chicken", "crisps", "tomatoes"),
    *("coffee", "cereal", "beer", "pasta", "toilet paper", "cat litter", "frozen pizza", "washing powder", "soup"),
    *("chocolate", "onions", "shampoo", "butter", "rice", "batteries"),
)


def log(rng: Random) -> list[Act]:
    days, size = calendar(rng, DAYS), rng.uniform(0.5, 1.1)
    visits, bought = [(number, rng.choice((0.3, 1, 1, 1.2))) for number in trips(rng)], []
    for rank, name in enumerate(rng.sample(GOODS, len(GOODS))):
        lasts, last, liking = rng.choice((1, 1, 5, 12, 25)), -DAYS, drift(rng, DAYS, 0.4, 70)
        for number, basket in visits:
            used_up = min(1, (number - last) / lasts) ** 2
            if rng.random() < size * basket * used_up * 2 ** liking[number] / (1 + rank / 4):
                bought.append(Act(days[number], name, name, has_time=False))
                last = number
    return sorted(bought)


def trips(rng: Random) -> Iterator[int]:
    """Some keep to a weekday for a while. The others go when the last trip was long enough ago."""
    loyalty, gap, evenness = rng.choice((0, 0, 0.5, 0.7, 0.9)), rng.uniform(3, 14), rng.choice((1, 2, 5, 12))
    weekday, due = rng.randrange(7), 0.0
    for number, is_home in enumerate(spells(rng, DAYS, 100, 14)):
        weekday = rng.randrange(7) if rng.random() < 1 / 250 else weekday
        if is_home and (number >= due or (number % 7 == weekday and rng.random() < loyalty)):
            due = number + rng.gammavariate(evenness, gap / evenness) * (1 + 3 * loyalty)
            yield number
