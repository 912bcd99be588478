"""Compares the cue rules with small classifiers trained on tuning.tsv.

Usage: compare.py HABITUDE MODEL_DIR [TURNS.jsonl ...]

Prints macro F1 and the share of neutral turns that fire, on held-out.tsv and on each further file of
{"text", "previous_assistant", "label"} lines. Needs numpy and onnxruntime.
"""

import json
import re
import subprocess
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

LABELS = ["none", "preference", "correction", "positive", "negative"]
HASHED_FEATURES = 2048

Turn = dict[str, str]
Matrix = NDArray[np.float64]
Labels = NDArray[np.int64]


def read(path: Path) -> list[Turn]:
    lines = path.read_text().splitlines()
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in lines]
    header = lines[0].split("\t")
    return [dict(zip(header, line.replace("\\n", "\n").split("\t"), strict=True)) for line in lines[1:]]


def rules(binary: str, turns: list[Turn]) -> Labels:
    feed = "".join(json.dumps(turn) + "\n" for turn in turns)
    run = subprocess.run([binary, "--json", "signals", "-"], input=feed, text=True, capture_output=True, check=True)
    return np.array([LABELS.index(json.loads(line)["signal"]) for line in run.stdout.splitlines()])


def structure(turns: list[Turn]) -> Matrix:
    """Whether the assistant spoke, whether it asked, and a bias."""
    priors = [turn["previous_assistant"] for turn in turns]
    return np.array([[bool(prior), prior.endswith("?"), True] for prior in priors], dtype=float)


def hashed_words(turns: list[Turn]) -> Matrix:
    rows = np.zeros((len(turns), HASHED_FEATURES))
    for row, turn in zip(rows, turns, strict=True):
        words = re.findall(r"\w+", turn["text"].lower().replace("'", ""))
        for gram in words + [f"{a} {b}" for a, b in zip(["^", *words], words, strict=False)]:
            row[zlib.crc32(gram.encode()) % HASHED_FEATURES] = 1
        row /= max(1.0, float(np.linalg.norm(row)))
    return rows


def word_pieces(text: str, vocabulary: dict[str, int]) -> list[str]:
    """BERT's greedy longest-match split, which is enough for English text without accents."""
    pieces = ["[CLS]"]
    for word in re.findall(r"[^\W_]+|\S", text.lower()):
        start = 0
        while start < len(word):
            mark = "##" if start else ""
            end = next((end for end in range(len(word), start, -1) if mark + word[start:end] in vocabulary), None)
            pieces.append(mark + word[start:end] if end else "[UNK]")
            start = end or len(word)
    return [*pieces, "[SEP]"]


def minilm(folder: Path) -> Callable[[list[Turn]], Matrix]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "onnx/model_quantized.onnx", options)
    vocabulary = {piece: index for index, piece in enumerate((folder / "vocab.txt").read_text().split("\n"))}

    def embed(text: str) -> Matrix:
        ids = np.array([[vocabulary[piece] for piece in word_pieces(text, vocabulary)]])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return np.array(mean / np.linalg.norm(mean), dtype=float)

    return lambda turns: np.array([embed(turn["text"]) for turn in turns])


def fit(features: Matrix, labels: Labels) -> Matrix:
    """Softmax regression with a light L2 penalty, by gradient descent."""
    weights = np.zeros((features.shape[1], len(LABELS)))
    for _ in range(1500):
        odds = np.exp(features @ weights)
        error = odds / odds.sum(axis=1, keepdims=True) - np.eye(len(LABELS))[labels]
        weights -= 2 * (features.T @ error / len(labels) + 3e-4 * weights)
    return weights


def truth(turns: list[Turn]) -> Labels:
    return np.array([LABELS.index(turn["label"]) for turn in turns])


def report(name: str, wanted: Labels, found: Labels) -> None:
    f1 = [2 * np.sum((wanted == k) & (found == k)) / (np.sum(wanted == k) + np.sum(found == k)) for k in set(wanted)]
    print(f"  {name:34} macro F1 {np.mean(f1):.3f}, fires on {np.mean(found[wanted == 0] != 0):.1%}")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    binary, here = sys.argv[1], Path(__file__).parent
    tuning = read(here / "tuning.tsv")
    encoders = {"hashed words": hashed_words, "MiniLM": minilm(Path(sys.argv[2]))}

    def features(turns: list[Turn], encoder: str) -> tuple[Matrix, Matrix]:
        """Without the rules' answer, and with it."""
        plain = np.hstack([encoders[encoder](turns), structure(turns)])
        return plain, np.hstack([plain, np.eye(len(LABELS))[rules(binary, turns)]])

    models = {name: [fit(matrix, truth(tuning)) for matrix in features(tuning, name)] for name in encoders}
    for path in [here / "held-out.tsv", *map(Path, sys.argv[3:])]:
        turns = read(path)
        wanted, ruled = truth(turns), rules(binary, turns)
        print(path.name)
        report("rules", wanted, ruled)
        for name, weights in models.items():
            alone, cued = ((x @ w).argmax(axis=1) for x, w in zip(features(turns, name), weights, strict=True))
            report(f"{name} alone", wanted, alone)
            report(f"{name} and cues", wanted, cued)
            report(f"rules, then {name} if silent", wanted, np.where(ruled == 0, alone, ruled))


if __name__ == "__main__":
    main()
