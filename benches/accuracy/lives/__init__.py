"""Generated logs that are as untidy as real ones: habits drift, pause and end, and much that is logged is no habit."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from ..bench import Bench, Figures
from ..history import Act
from ..households import ZONE
from ..routines import Plan, folds, summary
from . import accounts, homes, outings, shoppers


class Sort(NamedTuple):
    log: Callable[[Random], list[Act]]
    people: int
    plan: Plan

    def logs(self, bench: Bench) -> list[list[Act]]:
        return [self.log(bench.random("life", number)) for number in range(self.people)]


SORTS = {
    "homes": Sort(homes.log, 30, Plan(35, 21, ZONE.key, homes.PLACE)),
    "accounts": Sort(accounts.log, 24, Plan(365, 42)),
    "new accounts": Sort(accounts.log, 12, Plan(180, 42)),
    "shoppers": Sort(shoppers.log, 120, Plan(182, 56)),
    "outings": Sort(outings.log, 160, Plan(84, 28)),
}


def lives(bench: Bench) -> Figures:
    """Generated homes, bank accounts, shoppers and outings, measured as in `coverage`."""
    figures: Figures = {}
    for name, sort in SORTS.items():
        figures |= summary(name, folds(bench, sort.plan, sort.logs(bench)))
    return figures
