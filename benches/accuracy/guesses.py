"""Whether the next act is guessed, by `backtest`."""

from functools import partial
from statistics import mean

from .bench import LATER, START, Bench, Figures, each
from .routines import PLANS
from .store import Record

RANDOM_COMMANDS = ["ls", "cd", "vi", "make", "pwd", "top", "date", "who"]
MOST_ACTS = 6000


def commands(bench: Bench) -> Figures:
    """Real shell users: is each whole command line guessed before it is typed?"""
    people = [
        [
            {"timestamp": at, "session": session, "project": folder, "event_type": "command", "description": line}
            for at, session, folder, line in bench.data.table(name)
        ]
        for name in bench.data.names("commands/*.tsv")
    ]
    rates, rng = each(partial(hit_rates, bench), people), bench.random("guesses")
    # A high figure here would mean that `backtest` sees an act before it guesses it.
    unguessable = [{**event, "description": rng.choice(RANDOM_COMMANDS)} for event in max(people, key=len)]
    return {
        "top-1": mean(first for first, _ in rates),
        "top-3": mean(three for _, three in rates),
        "top-1 on random input": hit_rates(bench, unguessable)[0],
    }


def acts(bench: Bench) -> Figures:
    """Real routines: is each act guessed from its time and what came before?"""
    figures = {}
    for name in PLANS:
        logs = each(partial(first_guess_hits, bench), bench.data.names(f"routines/{name}/*.jsonl"))
        figures[f"top-1 {name}"] = mean(hit for log in logs for hit in log)
    return figures


def hit_rates(bench: Bench, events: list[Record]) -> tuple[float, float]:
    """How often the first guess is right, and how often one of the first three is."""
    lines = [event["description"].strip() for event in events]
    answers = bench.store(START).answers("backtest", events)
    guessed = [[guess.strip() for guess in answer["guesses"]] for answer in answers]

    def rate(top: int) -> float:
        return mean(line in guesses[:top] for line, guesses in zip(lines, guessed, strict=True))

    return rate(1), rate(3)


def first_guess_hits(bench: Bench, name: str) -> list[bool]:
    events = bench.data.records(name)[:MOST_ACTS]
    answers = bench.store(LATER).answers("backtest", events)
    return [answer["guesses"][:1] == [event["description"]] for event, answer in zip(events, answers, strict=True)]
