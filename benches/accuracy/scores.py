"""The statistics that the checks report."""

from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import mean
from typing import NamedTuple


class BCubed(NamedTuple):
    precision: float
    f1: float


def share(part: float, whole: float, if_empty: float = 0.0) -> float:
    return part / whole if whole else if_empty


def b_cubed(truth: Sequence[Hashable], found: Sequence[Hashable]) -> BCubed:
    """An item's precision is the share of its cluster that has its label. Its recall is the reverse."""
    items = list(zip(truth, found, strict=True))
    both, labels, clusters = Counter(items), Counter(truth), Counter(found)
    precision = mean(both[label, cluster] / clusters[cluster] for label, cluster in items)
    recall = mean(both[label, cluster] / labels[label] for label, cluster in items)
    return BCubed(precision, 2 * precision * recall / (precision + recall))


def f1(results: Sequence[tuple[str, str]], label: str) -> float:
    """2 TP / (2 TP + FP + FN) for one label, over pairs of the true and the found label."""
    right = sum(true == found == label for true, found in results)
    return 2 * right / sum((true == label) + (found == label) for true, found in results)
