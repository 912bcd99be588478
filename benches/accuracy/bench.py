"""What every check is given, and what it returns."""

import random
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from .data import Data
from .store import Store

Figures = dict[str, float]
Item = TypeVar("Item")
Result = TypeVar("Result")

START = datetime(2026, 2, 16)
"""When generated histories begin: a Monday, six weeks before Berlin's clocks change."""

LATER = datetime(2026, 6, 1)
"""The present, for a check that may take any."""


@dataclass(frozen=True)
class Bench:
    binary: str
    data: Data
    seed: int
    cuts: tuple[float, ...]
    verbose: bool

    def store(self, now: datetime, zone: str = "UTC", config: str = "") -> Store:
        return Store(self.binary, now, zone, config)

    def random(self, *salt: str | int) -> random.Random:
        """A generator of its own for each salt, so that no figure depends on what else is run."""
        return random.Random(repr((self.seed, *salt)))

    def show(self, line: str) -> None:
        if self.verbose:
            sys.stderr.write(f"  {line}\n")


def each(job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Runs two jobs at a time, and keeps their order."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(job, items))
