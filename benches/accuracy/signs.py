"""What speaks for each candidate act, as core/src/mining/predictor works it out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

REMEMBERED_ACTS = 2048
NOMINATIONS = 8
UNCAST_VOTES = 0.3
BREAK_MINUTES = 30
GAP_REACH = 30
GAP_SLACK_MINUTES = 10
LIKE_GAP = 1.3
DAY = 24 * 60
REACHES = np.array([10, 200, 8, 8, 6, 4, 8, 12, 30, 20, 20, 12, 30, 12, 12], np.float32)
"""In the order of the cues in `matches`."""

MEMORY = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("item", "job", "argument", "stamp", "gap", "minute", "weekday", "pause", "paused"),
            *("item1", "item2", "job1", "job2", "job3", "at_hand", "project"),
        )
    ]
)


class Deed(NamedTuple):
    at: datetime
    line: str
    job: str
    is_command: bool = False
    session: str | None = None
    project: str | None = None


class Choice(NamedTuple):
    signs: Floats
    """A row for each candidate."""
    done: int | None
    """The row of the act that came, if it was a candidate."""


def choices(log: Iterable[Deed]) -> Iterator[Choice]:
    acts = memories(log)
    for index in range(1, len(acts)):
        yield choice(acts[max(0, index - REMEMBERED_ACTS) : index][::-1], acts[index])


def memories(log: Iterable[Deed]) -> NDArray[np.void]:
    numbers: dict[str, int] = defaultdict(lambda: len(numbers) + 1)
    leads: dict[str | None, tuple[int, ...]] = defaultdict(lambda: (0,) * 6)
    last_done: dict[int, int] = {}
    rows, previous = [], None
    for deed in log:
        item, job, minute = numbers[deed.line], numbers[deed.job], deed.at.hour * 60 + deed.at.minute
        word = deed.line.rsplit(" ", 1)[-1].rsplit("/", 1)[-1].split(".")[0]
        argument = numbers[word] if deed.is_command and " " in deed.line else 0
        stamp = deed.at.toordinal() * DAY + minute
        pause, gap = max(0, stamp - (previous or stamp)), stamp - last_done.get(item, stamp)
        clock = (minute, deed.at.weekday(), int(4 * math.log2(2 + pause)), pause >= BREAK_MINUTES)
        item1, _, job1, job2, _, at_hand = lead = leads[deed.session]
        rows.append((item, job, argument, stamp, gap, *clock, *lead, numbers[deed.project or ""]))
        leads[deed.session] = (item, item1, job, job1, job2, argument or at_hand)
        previous = last_done[item] = stamp
    return np.array(rows, MEMORY)


def matches(past: NDArray[np.void], now: np.void) -> NDArray[np.bool_]:
    """A row for each cue."""

    def same(field: str) -> NDArray[np.bool_]:
        return np.asarray(past[field] == now[field])

    apart = abs(past["minute"] - now["minute"])
    apart, pauses_apart = np.minimum(apart, DAY - apart), abs(past["pause"] - now["pause"])
    return np.array(
        [
            same("project"),
            np.ones(len(past), bool),
            same("job1"),
            same("job2"),
            same("job1") & same("job2") & same("job3"),
            same("project") & same("item1"),
            same("at_hand"),
            same("item2"),
            apart < 45,
            apart < 15,
            (apart < 90) & ((past["weekday"] > 4) == (now["weekday"] > 4)),
            (apart < 150) & same("weekday"),
            pauses_apart <= 2,
            same("job1") & (pauses_apart <= 3),
            same("job1") & (apart < 120),
        ]
    )


def choice(past: NDArray[np.void], now: np.void) -> Choice:
    """`past` is latest first."""
    matched = matches(past, now)
    later = matched.cumsum(axis=1, dtype=np.float32) - 1
    votes = matched / (1 + np.maximum(later, 0) / REACHES[:, None]) ** 2
    votes /= votes.sum(axis=1, keepdims=True) + UNCAST_VOTES
    items = np.unique(past["item"][(matched & (later < NOMINATIONS)).any(axis=0)])
    own = items[:, None] == past["item"]
    latest, times = past[own.argmax(axis=1)], own.sum(axis=1)
    shares, job_shares = own @ votes.T, (latest["job"][:, None] == past["job"]) @ votes.T

    age = np.maximum(0, now["stamp"] - latest["stamp"])
    rows, columns = own.nonzero()
    rank = np.arange(len(rows)) - (times.cumsum() - times)[rows] + 1
    weight = (rank < times[rows]) / (1 + rank / GAP_REACH) ** 2
    ratio = (np.maximum(0, past["gap"][columns]) + GAP_SLACK_MINUTES) / (age[rows] + GAP_SLACK_MINUTES)
    shorter, longer = (np.bincount(rows, weight * side) for side in (ratio < 1 / LIKE_GAP, ratio > LIKE_GAP))
    alike = np.bincount(rows, weight) - shorter - longer

    just_done, has_argument = items == now["item1"], latest["argument"] != 0
    traits = [
        np.ones(len(items)),
        times == 1,
        just_done,
        has_argument & (latest["argument"] != now["at_hand"]),
        has_argument & (latest["argument"] == now["at_hand"]),
        shares[:, 0] == 0,
        np.full(len(items), now["paused"]),
        just_done * now["paused"],
        np.log1p(age / 60) / 3,
        np.log((alike + 0.5) / (alike + longer + 1.5)),
        np.log((shorter + alike + 0.5) / (shorter + alike + longer + 1)),
    ]
    by_cue = np.stack([np.log1p(shares / 0.02), 4 * shares, np.log1p(job_shares / 0.02)], axis=2)
    signs = np.column_stack([by_cue.reshape(len(items), -1), *traits]).astype(np.float32)
    return Choice(signs, next((int(row) for row in np.flatnonzero(items == now["item"])), None))
