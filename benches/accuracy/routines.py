"""How much of a real routine the claimed habits foresee."""

from datetime import datetime, timedelta
from functools import partial
from statistics import mean
from typing import NamedTuple

from .bench import Bench, Figures, each
from .history import Act, History, logged_acts, midnight
from .scores import share
from .slots import all_slots


class Plan(NamedTuple):
    learn_days: int
    step_days: int
    """From one fold to the next."""


PLANS = {"baby": Plan(42, 28), "diary": Plan(42, 42), "visits": Plan(84, 56)}
TEST_DAYS = 14
FEWEST_PAST_ACTS = 20
FEWEST_LATER_ACTS = 5
FEWEST_SLOTS = 30
"""With fewer, the share that is kept says little and is left out."""


class Fold(NamedTuple):
    confidences: list[float]
    """One for each slot."""
    kept: int
    foreseen: int
    acts: int
    purity: float


def coverage(bench: Bench) -> Figures:
    """Real routines: how many of the next two weeks' acts are foreseen, and how many slots are kept?"""
    figures = {}
    for name, plan in PLANS.items():
        folds = []
        for file in bench.data.names(f"routines/{name}/*.jsonl"):
            log = logged_acts(bench.data.records(file))
            folds += [fold for fold in each(partial(score_fold, bench, plan, log), cuts(plan, log)) if fold]
        figures[f"{name} foreseen"] = share(sum(fold.foreseen for fold in folds), sum(fold.acts for fold in folds))
        figures[f"{name} purity"] = mean(fold.purity for fold in folds)
        confidences = [confidence for fold in folds for confidence in fold.confidences]
        if len(confidences) >= FEWEST_SLOTS:
            kept = sum(fold.kept for fold in folds) / len(confidences)
            figures[f"{name} kept"] = kept
            figures[f"{name} overconfidence"] = mean(confidences) - kept
    return figures


def cuts(plan: Plan, log: list[Act]) -> list[datetime]:
    first = midnight(log[0].at)
    last_day = (log[-1].at - first).days - TEST_DAYS
    return [first + timedelta(day) for day in range(plan.learn_days, last_day + 1, plan.step_days)]


def score_fold(bench: Bench, plan: Plan, log: list[Act], cut: datetime) -> Fold | None:
    """`None` where too little was logged. A slot foresees the first act that it holds."""
    past = [act for act in log if cut - timedelta(plan.learn_days) <= act.at < cut]
    future = [act for act in log if act.at >= cut]
    later = [act for act in future if act.at < cut + timedelta(TEST_DAYS)]
    if len(past) < FEWEST_PAST_ACTS or len(later) < FEWEST_LATER_ACTS:
        return None
    history = History(bench, past, cut)
    slots = all_slots(history, TEST_DAYS, later)
    # The last day's slots may close on the day after.
    reachable = [act for act in future if act.at < cut + timedelta(TEST_DAYS + 1)]
    held = [act for slot in slots if (act := next(filter(slot.holds, reachable), None))]
    return Fold([slot.confidence for slot in slots], len(held), len(set(held)), len(later), history.purity())
