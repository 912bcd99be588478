"""Whether what people say they like, or can't have, reaches the prompt and leaves it again."""

import re
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import mean

from .bench import LATER, Bench, Figures, each
from .scores import share
from .store import Record
from .text import squeezed

VAGUE_WORDS = ("free", "diet", "eats", "allergy")


def tastes(bench: Bench) -> Figures:
    """People's stated tastes and diets: are they heard, kept, and dropped when taken back?"""
    heard = {}
    for name in bench.data.names("stated/*.jsonl"):
        signals = bench.store(LATER).signals(bench.data.records(name))
        heard[f"heard in {Path(name).stem}"] = mean(signal == "preference" for signal in signals)
    diets = each(partial(needs_kept, bench), bench.data.records("diets.jsonl"))
    pairs = bench.data.records("retractions.jsonl")
    return {
        **heard,
        "heard": mean(heard.values()),
        "diets and allergies in the block": mean(diets),
        "dropped when taken back": share_followed(bench, [pair for pair in pairs if pair["withdrawn"]]),
        "kept when said again": share_followed(bench, [pair for pair in pairs if not pair["withdrawn"]]),
    }


def prompt_after(bench: Bench, turns: list[Record]) -> list[str]:
    """The prompt's lines once these turns were heard, a session a day over the last days."""
    events = []
    for number, turn in enumerate(turns):
        session = turn.get("session", number)
        events.append(
            {
                "event_type": "message",
                "description": turn["text"],
                "previous_assistant": turn.get("previous_assistant", ""),
                "session": f"s{session}",
                "timestamp": (LATER + timedelta(days=session - 12, minutes=number)).isoformat(),
            }
        )
    return bench.store(LATER).ingest(events).prompt_lines()


def needs_kept(bench: Bench, person: Record) -> float:
    """The share of the person's needs of which the prompt has a word's stem."""
    prompt = squeezed(" ".join(prompt_after(bench, person["turns"])))
    return mean(any(stem in prompt for stem in stems(need)) for need in person["needs"])


def stems(need: str) -> list[str]:
    return [word[:5].rstrip("s") for word in re.findall(r"[a-z]{3,}", need) if word not in VAGUE_WORDS]


def share_followed(bench: Bench, pairs: list[Record]) -> float:
    results = [result for result in each(partial(is_followed, bench), pairs) if result is not None]
    return share(sum(results), len(results))


def is_followed(bench: Bench, pair: Record) -> bool | None:
    """Whether the second turn had its effect, or `None` if the first taught nothing."""
    first, then = {"text": pair["first"]}, {"text": pair["then"]}
    if not (before := prompt_after(bench, [first])):
        return None
    after = prompt_after(bench, [first, then])
    return set(before).isdisjoint(after) if pair["withdrawn"] else bool(after)
