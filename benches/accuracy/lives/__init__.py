"""Generated logs that are as untidy as real ones: habits drift, pause and end, and much that is logged is no habit."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from ..history import Act
from . import accounts, homes, outings, shoppers


class Sort(NamedTuple):
    log: Callable[[Random], list[Act]]
    people: int
    learn_days: int
    step_days: int
    """From one fold to the next."""
    config: str = ""


SORTS = {
    "homes": Sort(homes.log, 16, 35, 21, homes.PLACE),
    "accounts": Sort(accounts.log, 12, 365, 42),
    "shoppers": Sort(shoppers.log, 60, 182, 56),
    "outings": Sort(outings.log, 80, 84, 42),
}
