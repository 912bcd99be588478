"""Fits what the confidence of each kind of habit is lowered by, for having been picked from many.

    cd benches && python3 -m accuracy.fit_confidence BINARY DATA

It prints the constants of core/src/mining/calibration.rs. It undoes those that the file now has, so the binary must
be built from it. Set them to 0 first, and the binary also shows the claims that they would hide.
The check-ins are scored and never fitted to.
"""

import argparse
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from .bench import Bench, each
from .data import Data
from .fit_predictor import routine_logs, shell_log
from .history import DETECTED, MINUTES_A_DAY, Act, Claim, Window, midnight, window
from .lives import SORTS
from .routines import FEWEST_LATER_ACTS, FEWEST_PAST_ACTS, PLANS, TEST_DAYS, Plan, cuts, folds, real_logs
from .signs import BREAK_MINUTES, Deed
from .slots import WIDEST, scheduled_slots
from .store import Record

CALIBRATION = Path(__file__).resolve().parents[2] / "core/src/mining/calibration.rs"
KINDS = {"sunrise": "SUN", "sunset": "SUN"} | {
    kind: kind.upper() for kind in ("monthly", "interval", "days", "trigger")
}
DAILY_DECAY = 0.975
SHARP_QUARTERS, FITTED_ACTS = 5, 20
FOLLOWERS = 6
MOST_TRIES_A_SET = 1000
"""A set with more counts for this many, so that the dense care log doesn't decide alone."""
SCORED_ONLY = "visits"


Constants = dict[str, float]


class Outcome(NamedTuple):
    """A claim, and how it fared in the next two weeks."""

    source: str
    confidence: float
    signs: dict[str, float]
    """What each constant is multiplied by to lower its log-odds."""
    kept: int
    tries: int

    def chance(self, changes: Constants) -> float:
        doubt = sum(changes.get(name, 0) * sign for name, sign in self.signs.items())
        return self.confidence / (self.confidence + (1 - self.confidence) * math.exp(doubt))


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
    for name in ("homes", "outings"):
        plan = SORTS[name].plan
        for life in filter(None, SORTS[name].logs(bench)):
            yield name, [Deed(act.at, act.text, act.text) for act in life], plan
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


def is_loose(hours: Window, own: list[Act]) -> bool:
    """A window of full width doesn't say, so this looks at how its job's latest acts are spread in it, on any day."""
    minutes = ((act.at.hour * 60 + act.at.minute - hours.opens) % MINUTES_A_DAY for act in own)
    quarters = [minute // 15 for minute in minutes if minute < hours.minutes][-FITTED_ACTS:]
    return max(quarters) - min(quarters) >= SHARP_QUARTERS


def schedule_outcome(source: str, pattern: Record, past: list[Act], later: list[Act]) -> Outcome | None:
    """The signs are those of `luck` in core/src/mining/schedule/reliability.rs. A loose window has none."""
    job, (kept, chances), hours = pattern["description"], record_of(pattern), window(pattern["schedule"])
    claim = Claim((job,), pattern["confidence"], is_workflow=False, window=hours)
    own = [act for act in past if act.label == job]
    first = next((act for act in own if act.at.isoweekday() in hours.days), own[0])
    slots = [slot for slot in scheduled_slots(claim, past) if slot.closes > midnight(first.at)]
    held = [slot for slot in slots if any(map(slot.holds, own))]
    if hours.minutes * 60 >= WIDEST.seconds and is_loose(hours, own):
        return None
    picked = max(0, kept / chances - len(held) / len(slots))
    strays = {midnight(act.at) for act in own}
    strays -= {midnight(end) for slot in held[-kept:] for end in (slot.opens, slot.closes)}
    days = sorted({midnight(act.at) for act in past}, reverse=True)
    weights = {day: DAILY_DECAY**later_days for later_days, day in enumerate(days)}
    astray, inside = sum(weights[day] for day in strays), sum(weights[midnight(slot.opens)] for slot in held[-kept:])
    left_out = (1 - len(hours.days) / 7) * math.sqrt(astray / (astray + inside))
    signs = {"PICKED_START": picked, "PICKED_WEEKDAYS": left_out}
    results = [any(map(slot.holds, later)) for slot in scheduled_slots(claim, later)]
    return Outcome(source, claim.confidence, signs, sum(results), len(results))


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
    broken = (chances - kept) / (chances - kept + 1)
    bunched = math.log1p(len(rest) ** 2 * (len(days) - len(set(days))) / kept * broken)
    signs = {"BROKEN_RUNS": broken, "BUNCHED_RUNS": bunched}
    return Outcome(source, pattern["confidence"], signs, sum(results), len(results))


def windows_and_workflows(bench: Bench, source: str, log: list[Deed], plan: Plan, cut: datetime) -> list[Outcome]:
    past = [deed for deed in log if cut - timedelta(plan.learn_days) <= deed.at < cut]
    later = [deed for deed in log if cut <= deed.at < cut + timedelta(TEST_DAYS)]
    if len(past) < FEWEST_PAST_ACTS or len(later) < FEWEST_LATER_ACTS:
        return []
    found = []
    for pattern in patterns(bench, past, cut):
        if pattern["kind"] == "workflow":
            found.append(workflow_outcome(source, pattern, past, later))
        # The shell users' times are made up.
        elif source != "shell" and pattern["schedule"]:
            found += filter(None, [schedule_outcome(source, pattern, acts(past), acts(later))])
    return found


def other_kinds(bench: Bench) -> Iterator[Outcome]:
    sets = [(name, Plan(PLANS[name].learn_days, TEST_DAYS), real_logs(bench, name)) for name in ("baby", "diary")]
    sets += [(name, sort.plan, sort.logs(bench)) for name, sort in SORTS.items() if name != "outings"]
    for source, plan, logs in sets:
        for slot, act in (slot for fold in folds(bench, plan, logs) for slot in fold.slots):
            # Where times are known, a slot of whole days was cut to the hours after midnight.
            is_cut = slot.opens == midnight(slot.opens) and slot.closes - slot.opens == WIDEST
            if slot.kind in KINDS and not is_cut:
                is_loose = slot.kind == "interval" and slot.closes - slot.opens > timedelta(1)
                name = "LOOSE_INTERVAL" if is_loose else KINDS[slot.kind]
                yield Outcome(source, slot.confidence, {name: 1}, int(act is not None), 1)


def outcomes(bench: Bench) -> list[Outcome]:
    found = list(other_kinds(bench))
    for source, deeds, plan in sources(bench):
        log = as_programs(deeds)
        for fold in each(partial(windows_and_workflows, bench, source, log, plan), cuts(plan, acts(log))):
            found += fold
    return [claim for claim in found if claim.tries]


def fit(claims: list[Outcome], left_out: str = SCORED_ONLY) -> Constants:
    """The changes to the constants that have the highest likelihood, by Newton's method on each in turn."""
    claims = [claim for claim in claims if not claim.source.startswith((left_out, SCORED_ONLY))]
    tries: dict[str, int] = defaultdict(int)
    for claim in claims:
        tries[claim.source] += claim.tries
    changes = {name: 0.0 for claim in claims for name in claim.signs}
    for name in [*changes] * 20:
        slope = curve = 0.0
        for claim in claims:
            chance, weight = claim.chance(changes), 1 / max(MOST_TRIES_A_SET, tries[claim.source])
            slope += weight * claim.signs[name] * (claim.tries * chance - claim.kept)
            curve += weight * claim.signs[name] ** 2 * claim.tries * chance * (1 - chance)
        changes[name] += slope / curve if curve else 0
    return changes


def shown(claims: list[Outcome], changes: Constants) -> str:
    chosen = [claim for claim in claims if claim.chance(changes) >= DETECTED]
    if not chosen:
        return "no tries"
    said = [claim.chance(changes) for claim in chosen for _ in range(claim.tries)]
    return f"{len(said)} tries, said {mean(said):.2f}, kept {sum(claim.kept for claim in chosen) / len(said):.2f}"


def report(claims: list[Outcome], present: Constants) -> None:
    print(", ".join(f"{name} = {present[name] + change:.2f}" for name, change in fit(claims).items()))
    for source in dict.fromkeys(claim.source for claim in claims):
        own, changes = [claim for claim in claims if claim.source == source], fit(claims, source.split()[0])
        print(f"  {source}: {shown(own, {})}; fitted without it: {shown(own, changes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    constants = re.findall(r"const (\w+): f32 = (\S+);", CALIBRATION.read_text(encoding="utf-8"))
    groups: dict[tuple[str, ...], list[Outcome]] = defaultdict(list)
    for claim in outcomes(Bench(arguments.binary, Data(arguments.data), seed=0, cuts=(), verbose=False)):
        groups[tuple(claim.signs)].append(claim)
    for claims in groups.values():
        report(claims, {name: float(value) for name, value in constants})


if __name__ == "__main__":
    main()
