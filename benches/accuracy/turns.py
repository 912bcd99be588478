"""Whether a turn's signal is read rightly."""

from statistics import mean

from .bench import START, Bench, Figures
from .scores import f1
from .store import Record

NOT_PLAIN = ("general", "music_")
"""HWU64's labels for praise, complaints and tastes in music begin so."""


def signals(bench: Bench) -> Figures:
    """What a turn says: a preference, a correction, praise, a complaint, or nothing to learn."""
    dialogues = read(bench, bench.data.records("turns/dialogues.jsonl"))
    assistant = read(bench, bench.data.records("turns/assistant.jsonl"))
    requests = [text for label, text in bench.data.table("requests/hwu.tsv") if not label.startswith(NOT_PLAIN)]
    plain = read(bench, [{"text": text, "label": "none"} for text in requests])
    return {
        "correction F1": f1(dialogues, "correction"),
        "positive F1": f1(dialogues, "positive"),
        "fires on neutral turns": false_alarm_rate(dialogues),
        "fires on plain requests": false_alarm_rate(plain),
        "assistant macro F1": mean(f1(assistant, label) for label in {label for label, _ in assistant}),
    }


def read(bench: Bench, turns: list[Record]) -> list[tuple[str, str]]:
    """Each turn's true label, and the signal that was found."""
    return list(zip((turn["label"] for turn in turns), bench.store(START).signals(turns), strict=True))


def false_alarm_rate(results: list[tuple[str, str]]) -> float:
    return mean(found != "none" for true, found in results if true == "none")
