"""Fits what the confidence of schedules and of workflows is lowered by, for having been picked from many.

    cd benches && python3 -m accuracy.fit_confidence BINARY DATA

It prints `STRAY_LUCK` for core/src/mining/schedule/reliability.rs, and `BUNCHED_BREAKS` for
core/src/mining/workflow/chain.rs. Give it the binary of commit b1aacea, which has neither, and so also shows
the claims that they hide. The check-ins are scored and never fitted to.
"""

import argparse
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .bench import Bench
from .data import Data
from .fit_predictor import routine_logs, shell_log
from .history import DETECTED, Act, Claim, midnight, window
from .routines import FEWEST_LATER_ACTS, FEWEST_PAST_ACTS, TEST_DAYS, Plan, cuts
from .signs import BREAK_MINUTES, Deed
from .slots import WIDEST, scheduled_slots
from .store import Record

DAILY_DECAY = 0.97
FOLLOWERS = 6
MOST_TRIES_A_SET = 500
"""A set with more counts for this many, so that the dense care log doesn't decide alone."""
SCORED_ONLY = "visits"


class Outcome(NamedTuple):
    """A claim, and how it fared in the next two weeks."""

    source: str
    confidence: Callable[[float], float]
    """Given the constant."""
    kept: int
    tries: int


def sources(bench: Bench) -> Iterator[tuple[str, list[Deed], Plan]]:
    """Each routine is also cut short, and thinned as by a person who logs on some days and not everything."""
    for name in ("baby", "diary"):
        (log,) = routine_logs(bench.data, name)
        yield name, log, Plan(42, 14)
        yield f"{name} short", log, Plan(14, 21)
        for share in (0.75, 0.5):
            rng = bench.random(name, str(share))
            days = {day for day in sorted({deed.at.date() for deed in log}) if rng.random() < 0.6}
            yield (
                f"{name} thin",
                [deed for deed in log if deed.at.date() in days and rng.random() < share],
                Plan(84, 21),
            )
    for file in bench.data.names("commands/*.tsv"):
        yield "shell", shell_log(bench, file), Plan(21, 14)
    for log in routine_logs(bench.data, SCORED_ONLY):
        yield SCORED_ONLY, log, Plan(84, 14)


def as_programs(log: list[Deed]) -> list[Deed]:
    """Each job as a program of its own, so that grouping plays no part."""
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    letters = str.maketrans("0123456789", "abcdefghij")
    return [deed._replace(job="job" + str(numbers[deed.job]).translate(letters) * 3) for deed in log]


def patterns(bench: Bench, past: list[Deed], cut: datetime) -> list[Record]:
    events = [
        {"timestamp": deed.at.isoformat(), "event_type": "command", "description": deed.job, "session": deed.session}
        for deed in past
    ]
    found = bench.store(cut).ingest(events).json("patterns")
    return [pattern for pattern in found if pattern["tasks"] and pattern["confidence"] >= DETECTED]


def record_of(pattern: Record) -> tuple[int, int]:
    kept, chances = re.findall(r"(\d+) of the last (\d+)", pattern["evidence"])[0]
    return int(kept), int(chances)


def acts(log: list[Deed]) -> list[Act]:
    return [Act(deed.at, deed.job, deed.job) for deed in log]


def schedule_outcome(source: str, pattern: Record, past: list[Act], later: list[Act]) -> Outcome:
    job, (kept, _) = pattern["description"], record_of(pattern)
    claim = Claim((job,), pattern["confidence"], is_workflow=False, window=window(pattern["schedule"]))
    own = [act for act in past if act.label == job]
    held = [slot for slot in scheduled_slots(claim, past) if any(map(slot.holds, own))][-kept:]
    strays = {midnight(act.at) for act in own} - {midnight(end) for slot in held for end in (slot.opens, slot.closes)}
    days = sorted({midnight(act.at) for act in past}, reverse=True)
    weights = {day: DAILY_DECAY**later_days for later_days, day in enumerate(days)}
    astray, inside = sum(weights[day] for day in strays), sum(weights[midnight(slot.opens)] for slot in held)
    luck, odds = astray / (astray + inside) / math.sqrt(kept), claim.confidence / (1 - claim.confidence)
    results = [any(map(slot.holds, later)) for slot in scheduled_slots(claim, later)]
    return Outcome(source, lambda constant: odds / (odds + math.exp(constant * luck)), sum(results), len(results))


def runs(first: str, rest: list[str], log: list[Deed]) -> list[tuple[date, bool]]:
    """The day of each act of the `first` step, and whether the `rest` followed in its session."""
    sessions: dict[str | int, list[Deed]] = defaultdict(list)
    breaks = 0
    for before, deed in pairwise([log[0], *log]):
        breaks += deed.at - before.at >= timedelta(minutes=BREAK_MINUTES)
        steps = sessions[deed.session or breaks]
        if not steps or steps[-1].job != deed.job:
            steps.append(deed)
    return [
        (step.at.date(), follows(rest, [later.job for later in steps[at + 1 : at + 1 + FOLLOWERS]]))
        for steps in sessions.values()
        for at, step in enumerate(steps)
        if step.job == first
    ]


def follows(steps: list[str], jobs: list[str]) -> bool:
    """Whether `jobs` begin with `steps`, allowing one other job before each."""
    return not steps or (steps[0] in jobs[:2] and follows(steps[1:], jobs[jobs.index(steps[0]) + 1 :]))


def workflow_outcome(source: str, pattern: Record, past: list[Deed], later: list[Deed]) -> Outcome:
    (first, *rest), (kept, chances) = re.findall(r"job[a-j]+", pattern["description"]), record_of(pattern)
    results = [completed for _, completed in runs(first, rest, later)]
    days = [day for day, completed in runs(first, rest, past) if completed][-kept:]
    doubt = len(rest) ** 2 * (len(days) - len(set(days))) / kept * (chances - kept) / (chances + 2)
    return Outcome(source, lambda constant: pattern["confidence"] / (1 + constant * doubt), sum(results), len(results))


def outcomes(bench: Bench) -> tuple[list[Outcome], list[Outcome]]:
    """Those of the schedules, and of the workflows."""
    schedules, workflows = [], []
    for source, deeds, plan in sources(bench):
        log = as_programs(deeds)
        for cut in cuts(plan, acts(log)):
            past = [deed for deed in log if cut - timedelta(plan.learn_days) <= deed.at < cut]
            later = [deed for deed in log if cut <= deed.at < cut + timedelta(TEST_DAYS)]
            if len(past) < FEWEST_PAST_ACTS or len(later) < FEWEST_LATER_ACTS:
                continue
            for pattern in patterns(bench, past, cut):
                if pattern["kind"] == "workflow":
                    workflows.append(workflow_outcome(source, pattern, past, later))
                # Only a narrower window is known to be sharp, and the shell users' times are made up.
                elif source != "shell" and pattern["schedule"] and pattern["schedule"]["minutes"] < WIDEST.seconds / 60:
                    schedules.append(schedule_outcome(source, pattern, acts(past), acts(later)))
    return schedules, workflows


def fit(claims: list[Outcome], left_out: str = SCORED_ONLY) -> float:
    """The constant with the highest likelihood."""
    tries: dict[str, int] = defaultdict(int)
    for claim in claims:
        tries[claim.source] += claim.tries

    def likelihood(constant: float) -> float:
        return sum(
            (claim.kept * math.log(chance) + (claim.tries - claim.kept) * math.log(1 - chance))
            / max(MOST_TRIES_A_SET, tries[claim.source])
            for claim in claims
            if not claim.source.startswith((left_out, SCORED_ONLY))
            for chance in [claim.confidence(constant)]
        )

    return max((tenths / 10 for tenths in range(150)), key=likelihood)


def shown(claims: list[Outcome], constant: float) -> str:
    chosen = [claim for claim in claims if claim.confidence(constant) >= DETECTED]
    tries, said = (
        sum(claim.tries for claim in chosen),
        sum(claim.tries * claim.confidence(constant) for claim in chosen),
    )
    return f"{tries} tries, said {said / max(tries, 1):.2f}, kept {sum(c.kept for c in chosen) / max(tries, 1):.2f}"


def report(name: str, claims: list[Outcome]) -> None:
    print(f"{name} = {fit(claims)}")
    for source in dict.fromkeys(claim.source for claim in claims):
        own, constant = [claim for claim in claims if claim.source == source], fit(claims, source.split()[0])
        print(f"  {source}: {shown(own, 0)}; at {constant}, fitted without it: {shown(own, constant)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    schedules, workflows = outcomes(Bench(arguments.binary, Data(arguments.data), seed=0, cuts=(), verbose=False))
    report("STRAY_LUCK", schedules)
    report("BUNCHED_BREAKS", workflows)


if __name__ == "__main__":
    main()
