"""The labelled turns that the reader is fitted to."""

import json
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zlib import crc32

HERE = Path(__file__).parent
QUALITIES = (
    "stated", "plain", "need", "rule", "hands", "acts", "changes", "meal", "praise", "complaint", "corrects", "stands"
)  # fmt: skip
"""In the order of `Quality` in core/src/reader."""
FOLLOWS = {
    "plain": "stands?",
    "stated": "stands?",
    "plain?": "stands?",
    "rule": "stands?",
    "changes": "corrects?",
    "changes?": "corrects?",
}
"""What a label implies."""
FOLDS = 6
FILLINGS = 20
"""How often a line of text/ is filled in, for every six choices that it has."""
WEIGHTS = {"errands": 3.0, "orders": 2.5}
"""These files stand against the most public data."""

MEALS = {
    "recipe",
    "meal_suggestion",
    "restaurant_suggestion",
    "restaurant_reservation",
    "cooking_recipe",
    "takeaway_order",
}
ABOUT_FOOD = re.compile(
    "restaurant|ingredient|cook|food|calories|nutrition|reserv|order|shopping|busy|takeaway|recommend|coffee|lists"
)
NO_REQUESTS = re.compile("^change_|whisper|user_name|translate|thank_you|^yes$|^no$|^general|^music_")
DIET_WORDS = re.compile(r"allerg|intoleran|veg[ae]|diet|free|\beat|pesc|keto|c[oe]+liac|halal|kosher|avoid|low|diabet")
TASTE_WORDS = re.compile(r"(?<!d )like|love|prefer|hate|enjoy|favou?rite|fan|keen|always|never|usual|tend|n't|not")
NAMES_A_TASTE = re.compile(
    r"\bI(?:'m)? (?:really |just )?(?:like|love|hate|don't like|not into) (?!it|th|how|when|him|her)\w+ ?\w*s\b"
)
LASTING_WORDS = re.compile(r"always|never|prefer|from now|going forward|in future")
POINTS_AT_TEXT = re.compile(r"\b(this|these|following|below|above|here)\b|\n|:")


@dataclass(frozen=True)
class Turn:
    """A turn has a quality if any of its sentences has it. One that `labels` leaves out is unknown."""

    text: str
    previous: str
    labels: dict[str, bool]
    source: str
    weight: float = 1.0
    fold: int | None = None
    """The fold of its author, in which validation leaves it out."""


def labelled(tags: str) -> dict[str, bool]:
    """`plain rule?` has the quality plain, may have the quality rule, and has no other that doesn't follow."""
    given = tags.split()
    given += [follower for tag, follower in FOLLOWS.items() if tag in given and follower.rstrip("?") not in given]
    return {quality: quality in given for quality in QUALITIES if quality in given or f"{quality}?" not in given}


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line]


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in lines(path)]


def table(path: Path) -> list[list[str]]:
    return [line.replace("\\n", "\n").split("\t") for line in lines(path)]


def people(data: Path) -> list[str]:
    return sorted(path.name.removesuffix(".turns.jsonl") for path in data.glob("sessions/*.turns.jsonl"))


def laps_folds(data: Path) -> dict[str, int]:
    """The fold of each turn of LAPS. An answer that is also in a person's dialogue goes with that person."""
    folds = {row["text"]: crc32(row["text"].encode()) % FOLDS for row in records(data / "stated/answers.jsonl")}
    for number, person in enumerate(records(data / "diets.jsonl")):
        folds.update({turn["text"]: number % FOLDS for turn in person["turns"]})
    return folds


def fill(line: str, lists: dict[str, list[str]], rng: random.Random) -> str:
    def choose(match: re.Match[str]) -> str:
        return rng.choice(lists.get(match[1]) or match[1].split("|"))

    while "{" in line:
        line = re.sub(r"\{([^{}]*)\}", choose, line)
    return line


def written(rng: random.Random, requests: list[str], replies: list[str]) -> Iterator[Turn]:
    """The sentences of text/, in varied settings. An `aside` is also tucked into a request."""
    lists: dict[str, list[str]] = {}
    templates = []
    for path in sorted(HERE.glob("text/*.txt")):
        tags = ""
        for line in (line for line in lines(path) if not line.startswith("#")):
            if line.startswith("["):
                tags = line.strip("[]")
            elif tags.startswith("="):
                lists[tags[1:]] = line.split(" | ")
            else:
                templates.append((tags, line, WEIGHTS.get(path.stem, 1.0)))
    for tags, line, weight in templates:
        fillings = sorted({fill(line, lists, rng) for _ in range(FILLINGS * max(1, line.count("|") // 6))})
        for filling in fillings:
            previous, _, text = (part.strip() for part in filling.rpartition(" > "))
            previous = previous or (rng.choice(replies) if rng.random() < 0.3 else "")
            ending = rng.choice(("", ".")) if text[-1].isalpha() else ""
            turn = Turn(text + ending, previous, labelled(tags), "written", max(weight, 4 / len(fillings)))
            if not re.match("As |Being |Given ", text):
                yield turn
            if "aside" in tags and (rng.random() < 0.4 or "plain" not in tags):
                request = rng.choice(rng.choice((lists["request"], requests)))
                joined = rng.choice(("{0}, {1}", "{0}. {1}", "{0}, so {1}", "{2}, since {0}", "{2}. {0}."))
                labels = {quality: has for quality, has in turn.labels.items() if quality not in ("meal", "acts")}
                yield replace(turn, text=joined.format(text, request, request.rstrip("?")), labels=labels)


def conversation() -> Iterator[Turn]:
    tags = {
        "preference": "stated plain need? rule? acts? changes? meal?",
        "correction": "corrects acts? changes? rule?",
        "positive": "praise",
        "negative": "complaint",
        "none": "acts? meal? hands?",
    }
    for label, previous, text in table(HERE / "tuning.tsv")[1:]:
        yield Turn(text, previous, labelled(tags[label]), "written", 3.0)
    for number, (first, again, back, _) in enumerate(table(HERE / "text/changes.tsv")[1:]):
        for text, own in (
            (first, "stated plain need? rule? meal?"),
            (again, "stated plain? need? rule? meal?"),
            (back, "changes stated? plain? need? rule? meal?"),
        ):
            yield Turn(text, "", labelled(own), "changes", 3.0, number % FOLDS)


def request_fold(text: str) -> int:
    return crc32(text.encode()) % FOLDS


def requests(data: Path, rng: random.Random) -> Iterator[Turn]:
    for label, text in rng.sample(table(data / "requests/clinc.tsv"), 3500) + table(data / "requests/hwu.tsv"):
        meal = "meal" if label in MEALS else "meal?" if ABOUT_FOOD.search(label) else ""
        undoes = "changes?" if re.search("remove|cancel|update", label) else ""
        if not NO_REQUESTS.search(label):
            yield Turn(text, "", labelled(f"acts? stands? {meal} {undoes}"), "requests", 1.5, request_fold(text))
    for _, text in rng.sample(table(data / "requests/banking.tsv"), 1000):
        yield Turn(text, "", labelled("acts? complaint? hands? stands?"), "banking")


def tastes(data: Path, rng: random.Random) -> Iterator[Turn]:
    folds = laps_folds(data)
    for row in records(data / "stated/answers.jsonl"):
        yield Turn(row["text"], row["previous_assistant"], {"stated": True}, "laps", 2.0, folds[row["text"]])
    for person in records(data / "diets.jsonl"):
        words = [word for need in person["needs"] for word in re.findall("[a-z]{3,}", need)]
        stems = [word[:5].rstrip("s") for word in words if word not in ("eats", "and", "can", "eat", "have", "for")]
        for row in person["turns"]:
            text, asked = row["text"].lower(), row["previous_assistant"].lower()
            labels = labelled("stated? plain? need? meal? praise? complaint?")
            is_on_diet = bool(DIET_WORDS.search(text) or re.search("allerg|diet", asked))
            if not is_on_diet:
                labels["need"] = False
            elif any(stem in text for stem in stems):
                labels["need"] = True
            if not is_on_diet and not TASTE_WORDS.search(text):
                labels["plain"] = False
            weight = 3.0 if labels.get("need") else 1.0
            yield Turn(row["text"], row["previous_assistant"], labels, "laps", weight, folds[row["text"]])
    for row in rng.sample(records(data / "training/films.jsonl"), 1200):
        is_plain = bool(NAMES_A_TASTE.search(row["text"]))
        labels = labelled(f"stated {'plain' if is_plain else 'plain?'} praise? complaint?")
        yield Turn(row["text"], row["previous_assistant"], labels, "films", 0.5 if is_plain else 0.15)


def coding(data: Path) -> Iterator[Turn]:
    for row in records(data / "training/rule-files.jsonl"):
        yield Turn(row["text"], "", labelled("rule stands stated? plain? acts?"), "rule files", 0.15)
    for number, person in enumerate(people(data)):
        for row in records(data / f"sessions/{person}.turns.jsonl"):
            text, is_rule = row["text"], row["label"] != "none"
            tags = "acts? praise? complaint? corrects?" + (" hands?" if POINTS_AT_TEXT.search(text.lower()) else "")
            if is_rule:
                tags += " rule" + (" stated? plain?" if LASTING_WORDS.search(text.lower()) else "")
            weight = 0.6 if row["label"] == "maybe" else 1.0
            yield Turn(text, row["previous_assistant"] or "", labelled(tags), "sessions", weight, number % FOLDS)


def standing(turns: list[Turn], split: Callable[[list[Turn]], list[list[str]]]) -> Iterator[Turn]:
    """The sentences of the coding turns that hold a rule. Those that standing.tsv doesn't list can't stand alone."""
    labels = {code: label for label, codes in table(HERE / "standing.tsv")[1:] for code in codes.split()}
    with_rules = [turn for turn in turns if turn.source == "sessions" and turn.labels["rule"]]
    found = {text: turn.fold for turn, texts in zip(with_rules, split(with_rules), strict=True) for text in texts}
    for text, fold in found.items():
        label = labels.get(f"{crc32(text.lower().encode()):08x}")
        if label != "arguable":
            yield Turn(text, "", {"stands": label == "stands"}, "sessions", 5.0 if label else 2.5, fold)


def turns(data: Path, split: Callable[[list[Turn]], list[list[str]]]) -> list[Turn]:
    """`split` gives the sentences of turns."""
    rng = random.Random(0)
    public = [*requests(data, rng), *tastes(data, rng), *coding(data)]
    public += list(standing(public, split))
    asked = [turn.text for turn in public if turn.source == "requests"]
    replies = sorted({turn.previous for turn in conversation() if turn.previous.endswith(".")})
    replies += [" ".join(rng.sample(replies, 12)) for _ in range(len(replies) // 3)]
    return [*public, *conversation(), *written(rng, asked, replies)]


def pairs() -> list[tuple[str, str, int]]:
    """An earlier and a later statement, and whether the later is unrelated (0), repeats it (1) or replaces it (2)."""
    rng, rows = random.Random(0), table(HERE / "text/changes.tsv")[1:]
    found = []
    for row in rows:
        first, again, back, beside = row
        found += [(first, again, 1), (again, first, 1), (first, back, 2), (again, back, 2)]
        found += [(first, beside, 0), (beside, first, 0), (beside, back, 0), (again, beside, 0)]
        found += [(first, rng.choice(other[:3]), 0) for other in rng.sample(rows, 30) if other is not row]
    return found
