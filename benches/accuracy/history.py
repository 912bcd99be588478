"""A history whose true labels are known, and what the binary makes of it."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from .bench import START, Bench
from .store import Record

DETECTED = 0.6
"""The confidence from which a pattern counts as a claim."""

MINUTES_A_DAY = 24 * 60


class Act(NamedTuple):
    at: datetime
    text: str
    label: str
    kind: str = "task"
    has_time: bool = True

    def timestamp(self) -> str:
        return (self.at if self.has_time else self.at.date()).isoformat()


class Window(NamedTuple):
    """A weekly schedule: ISO weekdays, the minute of the day at which it opens, and its length."""

    days: list[int]
    opens: int
    minutes: int


class Claim(NamedTuple):
    labels: tuple[str | None, ...]
    """Each task's commonest true label."""
    confidence: float
    is_workflow: bool
    window: Window | None


class Trigger(NamedTuple):
    after: str | None
    label: str | None
    within: timedelta
    between: Window | None
    confidence: float


class Slot(NamedTuple):
    label: str | None
    opens: datetime
    closes: datetime
    confidence: float
    kind: str

    def holds(self, act: Act) -> bool:
        return act.label == self.label and self.opens <= act.at < self.closes


class History:
    """A store that has ingested `acts`, in the order given."""

    def __init__(self, bench: Bench, acts: Iterable[Act], now: datetime, zone: str = "UTC", config: str = "") -> None:
        self.acts, self._now = list(acts), now
        events = [
            {"id": str(number), "timestamp": act.timestamp(), "event_type": act.kind, "description": act.text}
            for number, act in enumerate(self.acts)
        ]
        self._store = bench.store(now, zone, config).ingest(events)
        self._task_of = {int(event["id"]): event.get("task") for event in self._store.lines("events")}

    def tasks(self) -> list[str]:
        """Each act's task. An act with none stands alone."""
        return [self._task(number) for number in range(len(self.acts))]

    def purity(self) -> float:
        """The share of acts that have their task's commonest label."""
        return sum(max(labels.values()) for labels in self._members().values()) / len(self.acts)

    def claims(self) -> list[Claim]:
        """The workflows and scheduled habits that the binary is confident of."""
        label_of = self._labels()
        claims = [
            Claim(
                labels=tuple(label_of.get(str(task)) for task in pattern["tasks"]),
                confidence=pattern["confidence"],
                is_workflow=pattern["kind"] == "workflow",
                window=window(pattern["schedule"]) if pattern.get("schedule") else None,
            )
            for pattern in self._store.json("patterns")
            if pattern["confidence"] >= DETECTED and pattern.get("tasks")
        ]
        return [claim for claim in claims if claim.is_workflow or claim.window]

    def triggers(self) -> list[Trigger]:
        """The triggers that the binary is confident of."""
        label_of = self._labels()
        return [
            Trigger(
                after=label_of.get(trigger["after"]),
                label=label_of.get(pattern["tasks"][0]),
                within=timedelta(minutes=trigger["within_minutes"]),
                between=window({"days": trigger["days"], **trigger["between"]}) if trigger["between"] else None,
                confidence=pattern["confidence"],
            )
            for pattern in self._store.json("patterns")
            if (trigger := pattern["trigger"]) and pattern["confidence"] >= DETECTED
        ]

    def agenda(self, days: int) -> list[Slot]:
        """The coming slots of the habits that are neither weekly windows nor triggers."""
        label_of = self._labels()
        return [
            Slot(label_of.get(slot["steps"][0]["task"]), local(slot["opens"]), local(slot["closes"]), chance, kind)
            for slot in self._store.json("next", "--days", str(days))["due"]
            if slot["recurrence"] and (chance := slot["probability"]) >= DETECTED and local(slot["opens"]) >= self._now
            for kind in [slot["recurrence"]["kind"]]
        ]

    def _labels(self) -> dict[str, str]:
        return {task: labels.most_common(1)[0][0] for task, labels in self._members().items()}

    def _task(self, number: int) -> str:
        task = self._task_of[number]
        return f"alone {number}" if task is None else str(task)

    def _members(self) -> dict[str, Counter[str]]:
        members: dict[str, Counter[str]] = defaultdict(Counter)
        for number in self._task_of:
            members[self._task(number)][self.acts[number].label] += 1
        return members


def window(schedule: Record) -> Window:
    hour, minute = schedule["start"].split(":")
    return Window(sorted(schedule["days"]), int(hour) * 60 + int(minute), schedule["minutes"])


def local(time: str) -> datetime:
    return datetime.fromisoformat(time).replace(tzinfo=None)


def logged_acts(records: Iterable[Record]) -> list[Act]:
    """The acts of a real log, where the description is its own label."""
    return [
        Act(datetime.fromisoformat(row["timestamp"]), text, text, row.get("event_type", "task"))
        for row in records
        for text in [row["description"]]
    ]


def waking_time(rng: random.Random, day: int) -> datetime:
    return START + timedelta(days=day, minutes=rng.uniform(7 * 60, 23 * 60))


def midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0)
