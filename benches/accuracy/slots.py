"""The stretches of time in which a claim expects an act."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from .history import Act, Claim, midnight

WIDEST = timedelta(hours=2)
"""A longer window is cut to this, so that vagueness doesn't pay."""

NEXT_STEP_WITHIN = timedelta(hours=1, seconds=1)


class Slot(NamedTuple):
    label: str | None
    opens: datetime
    closes: datetime
    confidence: float

    def holds(self, act: Act) -> bool:
        return act.label == self.label and self.opens <= act.at < self.closes


def scheduled_slots(claim: Claim, acts: Iterable[Act]) -> list[Slot]:
    """The claim's window on each of its days. A day on which nothing was logged doesn't count."""
    if not (window := claim.window):
        return []
    days = sorted({midnight(act.at) for act in acts if act.at.isoweekday() in window.days})
    length = min(timedelta(minutes=window.minutes), WIDEST)
    starts = (day + timedelta(minutes=window.opens) for day in days)
    return [Slot(claim.labels[0], start, start + length, claim.confidence) for start in starts]


def follow_up_slots(claim: Claim, acts: Iterable[Act]) -> list[Slot]:
    """A workflow expects its second step after each of its first."""
    if not claim.is_workflow:
        return []
    return [
        Slot(claim.labels[1], act.at + timedelta(milliseconds=1), act.at + NEXT_STEP_WITHIN, claim.confidence)
        for act in acts
        if act.label == claim.labels[0]
    ]
