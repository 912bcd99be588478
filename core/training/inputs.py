"""The reader's inputs, from the product's own code."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from .corpus import Turn

BUCKETS = 1 << 14
SETTING_BUCKETS = 2048
DIMENSIONS = 384
Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Sentences:
    """A row for each sentence of some turns."""

    texts: list[str]
    turn: NDArray[np.int_]
    words: csr_matrix
    meaning: Floats


@dataclass(frozen=True)
class Inputs:
    target: Path
    """Cargo's target folder, which holds the program `reader_input` and the stored vectors."""

    def ask(self, questions: list[dict[str, str]]) -> list[Any]:
        feed = "".join(json.dumps(question) + "\n" for question in questions)
        program = self.target / "release/reader_input"
        answers = subprocess.run([program], input=feed, encoding="utf-8", stdout=subprocess.PIPE, check=True).stdout
        return [json.loads(line) for line in answers.split("\n") if line]

    def vectors(self, texts: list[str]) -> Floats:
        """The model's vectors at unit length. Each text is embedded once, and kept for later runs."""
        cache = self.target / "reader-vectors.jsonl"
        rows = cache.read_text().splitlines() if cache.exists() else []
        known: dict[str, str] = dict(json.loads(row) for row in rows)
        new = sorted(set(texts) - set(known))
        with cache.open("a") as file:
            for text, vector in zip(new, self.ask([{"embed": text} for text in new]), strict=True):
                known[text] = np.array(vector, np.int8).tobytes().hex()
                print(json.dumps([text, known[text]]), file=file)
        packed = np.frombuffer(bytes.fromhex("".join(known[text] for text in texts)), np.int8)
        vectors = packed.reshape(-1, DIMENSIONS).astype(np.float32)
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def split(self, turns: list[Turn]) -> list[list[str]]:
        return [[text for text, _ in answer] for answer in self.ask([{"text": turn.text} for turn in turns])]

    def sentences(self, turns: list[Turn]) -> Sentences:
        answers = self.ask([{"text": turn.text, "previous": turn.previous} for turn in turns])
        rows = [(number, text, features) for number, answer in enumerate(answers) for text, features in answer]
        buckets, values = zip(*(feature for *_, features in rows for feature in features), strict=True)
        starts = np.cumsum([0, *(len(features) for *_, features in rows)])
        words = csr_matrix((values, buckets, starts), shape=(len(rows), BUCKETS), dtype=np.float32)
        texts = [text for _, text, _ in rows]
        return Sentences(texts, np.array([number for number, *_ in rows]), words, self.vectors(texts))
