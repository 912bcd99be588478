"""Whether the schedules found in a real diary hold, and whether their confidence is honest."""

from datetime import datetime, timedelta
from functools import partial
from statistics import mean

from .bench import Bench, Figures, each
from .history import Act, History, logged_acts, midnight
from .slots import scheduled_slots

LEARN_DAYS = 42
TEST_DAYS = 14
FOLD_DAYS = LEARN_DAYS + TEST_DAYS


def foresight(bench: Bench) -> Figures:
    """A real diary: do the schedules learned from six weeks hold in the next two?"""
    folds = []
    for name in bench.data.names("activity/*.jsonl"):
        log = logged_acts(bench.data.records(name))
        first = midnight(log[0].at)
        starts = [first + timedelta(day) for day in range(0, (log[-1].at - first).days - FOLD_DAYS + 1, FOLD_DAYS)]
        folds += each(partial(score_fold, bench, log), starts)
    slots = [slot for fold in folds for slot in fold] or [(1.0, False)]
    confidence, kept = mean(confidence for confidence, _ in slots), mean(kept for _, kept in slots)
    return {
        "confidence": confidence,
        "kept": kept,
        "overconfidence": confidence - kept,
        "kept slots a day": sum(kept for _, kept in slots) / TEST_DAYS / len(folds),
    }


def score_fold(bench: Bench, log: list[Act], begin: datetime) -> list[tuple[float, bool]]:
    """Each slot's confidence, and whether it was kept. An act keeps one slot only."""
    cut = begin + timedelta(LEARN_DAYS)
    past = sorted(act for act in log if begin <= act.at < cut)
    if not past:
        return []
    later = [act for act in log if cut <= act.at < cut + timedelta(TEST_DAYS)]
    habits = [claim for claim in History(bench, past, cut).claims() if not claim.is_workflow]
    unspent, results = set(later), []
    for slot in (slot for habit in habits for slot in scheduled_slots(habit, later)):
        held = set(filter(slot.holds, unspent))
        unspent -= held
        results.append((slot.confidence, bool(held)))
    return results
