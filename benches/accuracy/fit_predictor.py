"""Fits the predictor's starting weights, and prints them for core/src/mining/predictor/model.rs.

    cd benches && python3 -m accuracy.fit_predictor BINARY DATA

It needs numpy. The binary groups the commands into jobs. The check-ins are scored and never fitted to.
"""

import argparse
from datetime import datetime
from pathlib import Path

import numpy as np

from .bench import Bench
from .data import Data
from .guesses import MOST_ACTS
from .history import logged_acts
from .signs import REACHES, Choice, Deed, Floats, choices

Log = list[Choice]

RIDGE = 3.0
NEWTON_STEPS = 7
SHELL_WEIGHT = 2.0
"""What a shell user's act counts for beside one of a routine, where learning online makes up for more."""
STRETCH_ACTS = 500
"""A long log is fitted in stretches, each from a blank memory, since starting weights matter most early on."""
RATE, STIFFNESS, KEPT_SQUARES = 0.04, 20.0, 0.999
EAGER_ACTS = 1024
"""After these, one act in 8 is learned from. No log here is long enough for the later rate."""


def shell_log(bench: Bench, name: str) -> list[Deed]:
    rows = bench.data.table(name)
    events = [
        {"id": str(number), "timestamp": at, "event_type": "command", "description": line}
        for number, (at, _, _, line) in enumerate(rows)
    ]
    store = bench.store(datetime.fromisoformat(rows[-1][0])).ingest(events)
    jobs = {int(event["id"]): event.get("task") for event in store.lines("events")}
    return [
        Deed(datetime.fromisoformat(at), line.strip(), jobs.get(number) or line, True, session, folder)
        for number, (at, session, folder, line) in enumerate(rows)
    ]


def routine_logs(data: Data, name: str) -> list[list[Deed]]:
    logs = (logged_acts(data.records(file)) for file in data.names(f"routines/{name}/*.jsonl"))
    return [[Deed(act.at, act.text, act.text) for act in log] for log in logs]


def stretches(log: list[Deed]) -> list[Log]:
    """Every other stretch of what follows the acts that are scored."""
    starts = range(MOST_ACTS, len(log) - STRETCH_ACTS, 2 * STRETCH_ACTS)
    return [list(choices(log[start : start + STRETCH_ACTS])) for start in starts]


def fit(shell: list[Log], routines: list[Log]) -> Floats:
    """Multinomial logistic regression by Newton's method. "Something else" scores 0."""
    logs = [(log, SHELL_WEIGHT) for log in shell] + [(log, 1.0) for log in routines]
    weights = np.zeros(logs[0][0][0].signs.shape[1], np.float32)
    for step in range(NEWTON_STEPS):
        slope, curve = -RIDGE * weights, RIDGE * np.eye(len(weights))
        for log, worth in logs:
            signs, sizes = np.concatenate([each.signs for each in log]), np.array([len(each.signs) for each in log])
            starts, odds = sizes.cumsum() - sizes, np.exp(signs @ weights)
            weighted = signs * (odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes))[:, None]
            expected = np.add.reduceat(weighted, starts)
            done = [start + each.done for start, each in zip(starts, log, strict=True) if each.done is not None]
            slope += worth * (signs[done].sum(axis=0) - expected.sum(axis=0))
            curve += worth * (signs.T @ weighted - expected.T @ expected)
        # Full steps overshoot from a blank start.
        weights += min(1, (step + 1) / 4) * np.linalg.solve(curve, slope).astype(np.float32)
    return weights


def replay(log: Log, start: Floats) -> Floats:
    """For each act, learning online: whether the first guess was right, one of three, and the first's chance."""
    weights, squares, results = start.copy(), np.zeros_like(start), []
    for number, (signs, done) in enumerate(log, start=1):
        odds = np.exp(signs @ weights)
        chances = odds / (1 + odds.sum())
        rank = np.inf if done is None else (chances > chances[done]).sum()
        results.append((rank < 1, rank < 3, chances.max()))
        if number < EAGER_ACTS or (number * 0x9E3779B9 % 2**32) >> 29 == 0:
            slope = (0 if done is None else signs[done]) - chances @ signs
            squares = KEPT_SQUARES * squares + slope**2
            weights += RATE * slope / np.sqrt(STIFFNESS + squares)
    return np.array(results, np.float32)


def report(name: str, results: list[Floats], *, by_person: bool = False) -> None:
    rows = np.array([each.mean(axis=0) for each in results]) if by_person else np.concatenate(results)
    first, three, said = rows.mean(axis=0)
    print(f"{name}: top-1 {first:.4f}, top-3 {three:.4f}, first guess's chance {said:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    bench = Bench(arguments.binary, Data(arguments.data), seed=0, cuts=(), verbose=False)
    shell = [list(choices(shell_log(bench, name))) for name in bench.data.names("commands/*.tsv")]
    logs = {name: routine_logs(bench.data, name) for name in ("baby", "diary", "visits")}
    baby, diary = stretches(logs["baby"][0]), stretches(logs["diary"][0])

    weights = fit(shell, baby + diary)
    for row in [*weights[: 3 * len(REACHES)].reshape(-1, 3), weights[3 * len(REACHES) :]]:
        print("[" + ", ".join(f"{weight:.2f}" for weight in row) + "],")
    report("shell, fitted to", [replay(log, weights) for log in shell], by_person=True)
    halves = [fit(shell[1 - half :: 2], baby + diary) for half in (0, 1)]
    report("shell, left out", [replay(log, halves[n % 2]) for n, log in enumerate(shell)], by_person=True)
    for name, start in (("baby", fit(shell, diary)), ("diary", fit(shell, baby)), ("visits", weights)):
        report(f"{name}, left out", [replay(list(choices(log[:MOST_ACTS])), start) for log in logs[name]])


if __name__ == "__main__":
    main()
