#!/usr/bin/env python3
"""Measures the built binary on people and sets that its reader was not fitted to. See README.md.

For each fold it fits weights without that fold, puts them in a copy of the binary, and runs the benchmark's checks.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

# The script is inside the package that it imports.
sys.path[:1] = [str(Path(__file__).resolve().parents[2] / folder) for folder in ("core", "benches")]

from accuracy import rules, tastes, turns
from accuracy.bench import LATER, Bench
from accuracy.data import Data
from accuracy.scores import f1

from training import corpus
from training.fit import TARGET, WEIGHTS, Trainer


def with_weights(weights: bytes, folder: Path, data: Path, verbose: bool) -> Bench:
    program, shipped = (TARGET / "release/habitude").read_bytes(), WEIGHTS.read_bytes()
    if program.count(shipped) != 1:
        sys.exit("the binary doesn't hold weights.bin; run `cargo build --release --workspace`")
    copy = folder / "habitude"
    copy.write_bytes(program.replace(shipped, weights))
    copy.chmod(0o755)
    return Bench(str(copy), Data(data), 0, (), verbose)


def heard(bench: Bench, rows: list[dict[str, str]]) -> int:
    return bench.store(LATER).signals(rows).count("preference")


def score_fold(bench: Bench, fold: int) -> Counter[str]:
    data = bench.data.folder
    folds = corpus.laps_folds(data)
    answers = [row for row in bench.data.records("stated/answers.jsonl") if folds[row["text"]] == fold]
    eaters = bench.data.records("diets.jsonl")[fold :: corpus.FOLDS]
    counts = Counter(answers=len(answers), heard=heard(bench, answers), eaters=len(eaters))
    table = bench.data.table("requests/hwu.tsv")
    plain = [text for label, text in table if not label.startswith(turns.NOT_PLAIN)]
    signals = bench.store(LATER).signals([{"text": text} for text in plain if corpus.request_fold(text) == fold])
    counts.update(requests=len(signals), fired=len(signals) - signals.count("none"))
    counts["needs"] = round(1000 * sum(tastes.needs_kept(bench, person) for person in eaters))
    return sum((rules.score_person(bench, name) for name in corpus.people(data)[fold :: corpus.FOLDS]), counts)


def score_without_laps(bench: Bench) -> dict[str, float]:
    answers = bench.data.records("stated/answers.jsonl")
    return {
        "LAPS left out: answers heard": heard(bench, answers) / len(answers),
        "LAPS left out: diets in the block": mean(
            tastes.needs_kept(bench, person) for person in bench.data.records("diets.jsonl")
        ),
    }


def score_tastes(bench: Bench) -> dict[str, float]:
    """The share of each style of held-out-tastes.tsv that is taken for a preference, alone and after a reply."""
    rows, shares = corpus.table(corpus.HERE / "held-out-tastes.tsv")[1:], {}
    for style in ("statement", "aside", "none"):
        for setting, previous in (("alone", ""), ("after a reply", "That's done, and your list is up to date.")):
            own = [{"text": text, "previous_assistant": previous} for label, text in rows if label == style]
            shares[f"held out, {setting}: {style}"] = heard(bench, own) / len(own)
    return shares


def score_unseen_sets(bench: Bench) -> dict[str, float]:
    """No weights are fitted to any of these."""
    rows = corpus.table(corpus.HERE / "held-out.tsv")[1:]
    results = turns.read(bench, [{"label": row[0], "previous_assistant": row[1], "text": row[2]} for row in rows])
    pairs = bench.data.records("retractions.jsonl")
    return {
        **{name: value for name, value in turns.signals(bench).items() if name != "fires on plain requests"},
        "held-out.tsv macro F1": mean(f1(results, label) for label in {row[0] for row in rows}),
        **score_tastes(bench),
        "dropped when taken back": tastes.share_followed(bench, [pair for pair in pairs if pair["withdrawn"]]),
        "kept when said again": tastes.share_followed(bench, [pair for pair in pairs if not pair["withdrawn"]]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that docs/accuracy.md describes")
    parser.add_argument("--show", action="store_true", help="list the lines and the rules that were judged")
    args = parser.parse_args()
    trainer = Trainer(args.data, TARGET)
    by_fold = [trainer.weights(without_fold=fold) for fold in range(corpus.FOLDS)]
    without_laps = trainer.weights(without_source="laps")
    figures = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:

        def bench(weights: bytes) -> Bench:
            return with_weights(weights, Path(scratch), args.data, args.show)

        for _ in ("with the model", "without"):
            total = sum((score_fold(bench(weights), fold) for fold, weights in enumerate(by_fold)), Counter[str]())
            found = {
                **rules.figures(total, len(corpus.people(args.data))),
                "fires on plain requests": total["fired"] / total["requests"],
                "answers heard": total["heard"] / total["answers"],
                "diets in the block": total["needs"] / 1000 / total["eaters"],
                **score_without_laps(bench(without_laps)),
                **score_unseen_sets(bench(WEIGHTS.read_bytes())),
            }
            for name, value in found.items():
                figures[name].append(value)
            os.environ["HABITUDE_MODEL_DIR"] = scratch
    print(f"{'':36} model  words")
    for name, values in figures.items():
        print(f"{name:36}", *(f"{value:6.3f}" for value in values))


if __name__ == "__main__":
    main()
