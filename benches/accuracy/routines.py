"""How much of a real routine the claimed habits foresee."""

from datetime import datetime, timedelta
from statistics import mean
from typing import NamedTuple

from .bench import Bench, Figures, each
from .history import Act, History, Slot, logged_acts, midnight
from .scores import share
from .slots import WIDEST_WITH_DATES_ALONE, all_slots


class Plan(NamedTuple):
    learn_days: int
    step_days: int
    """From one fold to the next."""
    zone: str = "UTC"
    config: str = ""


PLANS = {"baby": Plan(42, 28), "diary": Plan(42, 42), "visits": Plan(84, 56)}
TEST_DAYS = 14
FEWEST_PAST_ACTS = 20
FEWEST_LATER_ACTS = 5
FEWEST_SLOTS = 30
"""With fewer, the share that is kept says little and is left out."""


class Fold(NamedTuple):
    slots: list[tuple[Slot, Act | None]]
    """Each with the first act that it holds."""
    acts: int
    purity: float


def coverage(bench: Bench) -> Figures:
    """Real routines: how many of the next two weeks' acts are foreseen, and how many slots are kept?"""
    figures: Figures = {}
    for name, plan in PLANS.items():
        figures |= summary(name, folds(bench, plan, real_logs(bench, name)))
    return figures


def shifted(bench: Bench) -> Figures:
    """The same, with a fold every two weeks, so that less of each figure is luck."""
    figures: Figures = {}
    for name, plan in PLANS.items():
        figures |= summary(name, folds(bench, plan._replace(step_days=TEST_DAYS), real_logs(bench, name)))
    return figures


def real_logs(bench: Bench, name: str) -> list[list[Act]]:
    return [logged_acts(bench.data.records(file)) for file in bench.data.names(f"routines/{name}/*.jsonl")]


def folds(bench: Bench, plan: Plan, logs: list[list[Act]]) -> list[Fold]:
    jobs = [(log, cut) for log in logs if log for cut in cuts(plan, log)]
    return [fold for fold in each(lambda job: score_fold(bench, plan, *job), jobs) if fold]


def summary(name: str, scored: list[Fold]) -> Figures:
    foreseen = sum(len({act for _, act in fold.slots if act}) for fold in scored)
    figures = {
        f"{name} foreseen": share(foreseen, sum(fold.acts for fold in scored)),
        f"{name} purity": mean(fold.purity for fold in scored),
    }
    slots = [slot for fold in scored for slot in fold.slots]
    if len(slots) >= FEWEST_SLOTS:
        kept = figures[f"{name} kept"] = mean(act is not None for _, act in slots)
        figures[f"{name} overconfidence"] = mean(slot.confidence for slot, _ in slots) - kept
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
    history = History(bench, past, cut, plan.zone, plan.config)
    slots = all_slots(history, TEST_DAYS, later)
    # The last day's slots may close days later.
    reachable = [act for act in future if act.at < cut + timedelta(TEST_DAYS) + WIDEST_WITH_DATES_ALONE]
    return Fold([(slot, next(filter(slot.holds, reachable), None)) for slot in slots], len(later), history.purity())
