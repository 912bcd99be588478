"""Fits the two models, and lays them out as core/src/reader/weights.rs reads them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from . import corpus
from .corpus import FOLDS, QUALITIES, Turn
from .inputs import BUCKETS, DIMENSIONS, SETTING_BUCKETS, Floats, Inputs

WEIGHTS = corpus.HERE.parent / "src/reader/weights.bin"
TARGET = corpus.HERE.parent.parent / "target"

MEANING_GAIN = 3.0
"""The embedding's length beside the words'. A greater one is held back less by the penalty."""
PENALTY = 0.15
PAIR_PENALTY = 0.05
FAVOUR = {
    "stated": 0.6,
    "plain": 1.3,
    "complaint": 3.0,
    "praise": 1.5,
    "need": 2.0,
    "hands": 2.0,
    "acts": 2.0,
    "changes": 3.0,
    "meal": 3.0,
    "corrects": 2.0,
}
"""How much more a missed sentence costs than a false alarm."""
PENALTIES = {"rule": 1.0, "stands": 1.0}
"""Rules differ from person to person, so what one of them said must count for less."""
MEANING_GAINS = {"rule": 2.0, "plain": 2.0, "changes": 1.2, "stands": 1.0}
BY_WORDS_ALONE = {"hands", "acts", "changes", "meal", "rule", "praise", "stands"}
"""These qualities don't depend on the assistant's turn."""


@dataclass(frozen=True)
class Head:
    bias: float
    words: Floats
    meaning: Floats


class Trainer:
    def __init__(self, data: Path, target: Path) -> None:
        self.inputs = Inputs(target)
        self.turns = corpus.turns(data, self.inputs.split)
        self.sentences = self.inputs.sentences(self.turns)
        self._pair_weights: dict[bool, Floats] = {}

    def weights(self, without_fold: int | None = None, without_source: str = "") -> bytes:
        """The contents of weights.bin."""

        def is_kept(turn: Turn) -> bool:
            is_left_out = turn.fold is not None and turn.fold == without_fold and turn.source != "changes"
            return not is_left_out and turn.source != without_source

        kept = [is_kept(turn) for turn in self.turns]
        return b"".join(
            packed([self.head(quality, kept, by_meaning) for quality in QUALITIES], self.pair_weights(by_meaning))
            for by_meaning in (False, True)
        )

    def head(self, quality: str, kept: list[bool], by_meaning: bool) -> Head:
        """Logistic regression in which a turn's odds are the sum of its sentences' odds."""
        is_known = np.array([keep and quality in turn.labels for turn, keep in zip(self.turns, kept, strict=True)])
        rows = np.flatnonzero(is_known[self.sentences.turn])
        numbers, starts, bag = np.unique(self.sentences.turn[rows], return_index=True, return_inverse=True)
        truth = np.array([self.turns[number].labels[quality] for number in numbers])
        cost = np.array([self.turns[number].weight for number in numbers]) * np.where(truth, FAVOUR.get(quality, 1), 1)
        buckets = BUCKETS - SETTING_BUCKETS * (quality in BY_WORDS_ALONE)
        words = self.sentences.words[rows][:, :buckets]
        gain = MEANING_GAINS.get(quality, MEANING_GAIN)
        meaning = gain * self.sentences.meaning[rows, : DIMENSIONS * by_meaning]
        penalty = PENALTIES.get(quality, PENALTY)

        def loss(weights: Floats) -> tuple[float, Floats]:
            single = weights.astype(np.float32)
            odds = np.exp(
                np.clip(weights[0] + words @ single[1 : 1 + buckets] + meaning @ single[1 + buckets :], -30, 30)
            )
            odds = odds.astype(np.float64)
            total = np.add.reduceat(odds, starts)
            value = cost @ (np.log1p(total) - truth * np.log(total)) + penalty / 2 * weights[1:] @ weights[1:]
            slope = (odds * (cost * (1 / (1 + total) - truth / total))[bag]).astype(np.float32)
            return value, np.r_[slope.sum(), words.T @ slope, slope @ meaning] + penalty * np.r_[0, weights[1:]]

        start = np.r_[-3.0, np.zeros(buckets + meaning.shape[1])]
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80, "ftol": 1e-5}).x
        of_words, of_meaning = best[1 : 1 + buckets], gain * best[1 + buckets :]
        return Head(
            best[0], np.pad(of_words, (0, BUCKETS - buckets)), np.pad(of_meaning, (0, DIMENSIONS - len(of_meaning)))
        )

    def chances_of_change(self, texts: list[str], by_meaning: bool) -> Floats:
        """Each text's chance of taking something back, by a model that hasn't seen it."""
        fold_of = {turn.text: turn.fold for turn in self.turns if turn.source == "changes"}
        sentences = self.inputs.sentences([Turn(text, "", {}, "") for text in texts])
        folds, chances = np.array([fold_of.get(text) or 0 for text in texts]), np.zeros(len(texts))
        for fold in range(FOLDS):
            kept = [turn.source != "changes" or turn.fold != fold for turn in self.turns]
            head = self.head("changes", kept, by_meaning)
            own = expit(head.bias + sentences.words @ head.words + sentences.meaning @ head.meaning)
            np.maximum.at(chances, sentences.turn, own * (folds[sentences.turn] == fold))
        return chances

    def pair_weights(self, by_meaning: bool) -> Floats:
        """Softmax regression: a row for repeating and one for replacing, against being unrelated."""
        if by_meaning in self._pair_weights:
            return self._pair_weights[by_meaning]
        earlier, later, truth = (list(column) for column in zip(*corpus.pairs(), strict=True))
        answers = self.inputs.ask([{"earlier": a, "later": b} for a, b in zip(earlier, later, strict=True)])
        features, cosine = (np.array(column) for column in zip(*answers, strict=True))
        if by_meaning:
            cosine = (self.inputs.vectors(earlier) * self.inputs.vectors(later)).sum(axis=1)
        changes = self.chances_of_change(later, by_meaning)
        inputs = np.hstack([features, features * cosine[:, None], features * changes[:, None]])
        wanted = np.eye(3)[truth]

        def loss(weights: Floats) -> tuple[float, Floats]:
            scores = np.c_[np.zeros(len(inputs)), inputs @ weights.reshape(2, -1).T]
            scores -= logsumexp(scores, axis=1, keepdims=True)
            slope = ((np.exp(scores) - wanted)[:, 1:].T @ inputs).ravel()
            return PAIR_PENALTY / 2 * weights @ weights - (scores * wanted).sum(), slope + PAIR_PENALTY * weights

        self._pair_weights[by_meaning] = minimize(loss, np.zeros(2 * inputs.shape[1]), jac=True, method="L-BFGS-B").x
        return self._pair_weights[by_meaning]


def packed(heads: list[Head], pair_weights: Floats) -> bytes:
    floats, columns = [], []
    for head in heads:
        scales = [max(np.abs(part).max(), 1e-9) / 127 for part in (head.words, head.meaning)]
        floats += [head.bias, *scales]
        columns.append(np.round(np.r_[head.words / scales[0], head.meaning / scales[1]]))
    return np.array([*floats, *pair_weights], "<f4").tobytes() + np.array(columns, np.int8).T.tobytes()
