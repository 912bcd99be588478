"""The stretches of time in which a claim expects an act."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from .history import MINUTES_A_DAY, Act, Claim, History, Slot, Trigger, midnight

WIDEST = timedelta(hours=2)
"""A longer window is cut to this, so that vagueness doesn't pay."""

WIDEST_WITH_DATES_ALONE = timedelta(days=5)

NEXT_STEP_WITHIN = timedelta(hours=1, seconds=1)


def all_slots(history: History, days: int, acts: list[Act]) -> list[Slot]:
    """Every slot that is claimed for the next `days`, in which the person's `acts` are."""
    slots = [slot for claim in history.claims() for slot in follow_up_slots(claim, acts) + scheduled_slots(claim, acts)]
    slots += [slot for trigger in history.triggers() for slot in triggered_slots(trigger, acts)]
    return slots + agenda_slots(history, days)


def agenda_slots(history: History, days: int) -> list[Slot]:
    widest = WIDEST if history.acts[0].has_time else WIDEST_WITH_DATES_ALONE
    return [slot._replace(closes=min(slot.closes, slot.opens + widest)) for slot in history.agenda(days)]


def triggered_slots(trigger: Trigger, acts: Iterable[Act]) -> list[Slot]:
    def counts(at: datetime) -> bool:
        band = trigger.between
        return not band or (at.hour * 60 + at.minute - band.opens) % MINUTES_A_DAY < band.minutes

    cues = (act.at for act in acts if act.label == trigger.after and counts(act.at))
    last = trigger.within + timedelta(seconds=1)
    return [
        Slot(trigger.label, at + timedelta(milliseconds=1), at + last, trigger.confidence, "trigger") for at in cues
    ]


def scheduled_slots(claim: Claim, acts: Iterable[Act]) -> list[Slot]:
    """The claim's window on each of its days. A day on which nothing was logged doesn't count."""
    if not (window := claim.window):
        return []
    days = sorted({midnight(act.at) for act in acts if act.at.isoweekday() in window.days})
    length = min(timedelta(minutes=window.minutes), WIDEST)
    starts = (day + timedelta(minutes=window.opens) for day in days)
    return [Slot(claim.labels[0], start, start + length, claim.confidence, "weekly") for start in starts]


def follow_up_slots(claim: Claim, acts: Iterable[Act]) -> list[Slot]:
    """A workflow expects its second step after each of its first."""
    if not claim.is_workflow:
        return []
    return [
        Slot(
            claim.labels[1], act.at + timedelta(milliseconds=1), act.at + NEXT_STEP_WITHIN, claim.confidence, "workflow"
        )
        for act in acts
        if act.label == claim.labels[0]
    ]
