"""Generated people, whose habits are known: are those found, and no others?"""

import random
from datetime import UTC, datetime, timedelta
from functools import partial
from statistics import mean
from typing import NamedTuple
from zoneinfo import ZoneInfo

from .bench import START, Bench, Figures, each
from .history import DETECTED, MINUTES_A_DAY, Act, Claim, History, waking_time

BERLIN = ZoneInfo("Europe/Berlin")
TOOLS = ["Read", "Edit", "Bash", "Grep", "Glob", "Write", "Task", "Fetch"]
WIDEST_MINUTES = 120


class Habit(NamedTuple):
    days: list[int]
    minute: int


HABITS = [
    Habit([1, 2, 3, 4, 5], 9 * 60),
    Habit([1, 2, 3, 4, 5, 6, 7], 23 * 60 + 55),
    Habit([1], 10 * 60),
    Habit([6, 7], 8 * 60 + 30),
    Habit([2, 4], 18 * 60),
]


class Speaker:
    """Words each of `count` jobs as a person would: with a favourite phrase and two rarer ones."""

    def __init__(self, bench: Bench, rng: random.Random, count: int) -> None:
        texts = bench.data.texts_by_label("requests/clinc.tsv")
        self._rng = rng
        self._phrases = {job: rng.sample(texts[job], 3) for job in rng.sample(sorted(texts), count)}
        self.jobs = list(self._phrases)

    def act(self, at: datetime, job: str) -> Act:
        return Act(at, self._rng.choices(self._phrases[job], (6, 2, 1))[0], job)


class Roles:
    """What each of a person's jobs is: a habit, a habit given up, a step of the workflow, or a random act."""

    def __init__(self, jobs: list[str]) -> None:
        self.habits = dict(zip(jobs[:5], HABITS, strict=True))
        self.abandoned, self.steps, self.background = jobs[5], tuple(jobs[6:9]), jobs[9:]

    def day(self, rng: random.Random, day: int) -> list[tuple[datetime, str]]:
        log = []
        for job, habit in self.habits.items():
            if day % 7 + 1 in habit.days and rng.random() < 0.95:
                log.append((START + timedelta(day, minutes=habit.minute + rng.gauss(0, 10)), job))
        if day < 21:
            log.append((START + timedelta(day, minutes=13 * 60 + rng.gauss(0, 10)), self.abandoned))
        if rng.random() < 3 / 7:
            begin = waking_time(rng, day)
            log += [(begin + timedelta(minutes=5 * step), job) for step, job in enumerate(self.steps)]
            if rng.random() < 0.3:
                log.append((begin + timedelta(minutes=rng.choice((2, 7))), rng.choice(self.background)))
        return log + [(waking_time(rng, day), rng.choice(self.background)) for _ in range(6)]

    def has(self, claim: Claim) -> bool:
        if claim.is_workflow:
            return claim.labels == self.steps
        habit, window = self.habits.get(claim.labels[0] or ""), claim.window
        if not habit or not window or window.days != habit.days:
            return False
        return (habit.minute - window.opens) % MINUTES_A_DAY < window.minutes <= WIDEST_MINUTES


class Outcome(NamedTuple):
    found: int
    claimed: int
    shows_abandoned: bool


def planted(bench: Bench) -> Figures:
    """Eight weeks across a clock change, with habits planted among random acts: are they found?"""
    people = each(partial(planted_person, bench), range(12))
    found = sum(person.found for person in people)
    return {
        "found": found / ((len(HABITS) + 1) * len(people)),
        "claims right and not repeated": found / max(sum(person.claimed for person in people), 1),
        "abandoned habit still shown": mean(person.shows_abandoned for person in people),
    }


def noise(bench: Bench) -> Figures:
    """People with favourite jobs but no routine: every schedule or workflow is a false one."""
    false = each(partial(false_habits, bench), range(40))
    return {"false habits per person": mean(false), "people shown any": mean(count > 0 for count in false)}


def tool_noise(bench: Bench) -> Figures:
    """Tools called at random: every habit of their order is a false one."""
    return {"false habits per person": mean(each(partial(false_tool_orders, bench), range(20)))}


def planted_person(bench: Bench, person: int) -> Outcome:
    """The person lives in Berlin, and their log is in UTC."""
    rng = bench.random("planted", person)
    speaker = Speaker(bench, rng, 17)
    roles = Roles(speaker.jobs)
    log = [entry for day in range(56) for entry in roles.day(rng, day)]
    acts = sorted(speaker.act(at.replace(tzinfo=BERLIN).astimezone(UTC), job) for at, job in log)
    claims = History(bench, acts, START + timedelta(56, hours=1), BERLIN.key).claims()
    return Outcome(
        found=len({claim.labels if claim.is_workflow else claim.labels[0] for claim in claims if roles.has(claim)}),
        claimed=len(claims),
        shows_abandoned=any(claim.labels[0] == roles.abandoned for claim in claims if not claim.is_workflow),
    )


def false_habits(bench: Bench, person: int) -> int:
    rng = bench.random("noise", person)
    speaker = Speaker(bench, rng, 12)
    weights = [1 / (rank + 2) for rank in range(len(speaker.jobs))]
    sittings = [waking_time(rng, day) for day in range(42) for _ in range(3)]
    log = [
        (begin + timedelta(minutes=3 * step), job)
        for begin in sittings
        for step, job in enumerate(rng.choices(speaker.jobs, weights, k=rng.randint(1, 5)))
    ]
    acts = sorted(speaker.act(at, job) for at, job in log)
    return len(History(bench, acts, START + timedelta(43)).claims())


def false_tool_orders(bench: Bench, person: int) -> int:
    rng, events = bench.random("toolnoise", person), []
    for day in range(30):
        begin = waking_time(rng, day)
        for call in range(100):
            at = (begin + timedelta(seconds=20 * call)).isoformat()
            events.append(
                {"timestamp": at, "event_type": "tool", "description": rng.choice(TOOLS), "session": f"s{day}"}
            )
    return sum(
        pattern["kind"] == "workflow" or pattern.get("dimension") == "workflow_sequence"
        for pattern in bench.store(START + timedelta(31)).ingest(events).json("patterns")
        if pattern["confidence"] >= DETECTED
    )
