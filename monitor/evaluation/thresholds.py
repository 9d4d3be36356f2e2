"""F1 at thresholds that were fitted on other rows. A row with no score is never flagged."""

from collections.abc import Sequence

import numpy as np

from monitor.arrays import Array
from monitor.evaluation.metrics import THRESHOLD, Confusion, has_both_classes, ratio
from monitor.evaluation.resampling import group_codes
from monitor.evaluation.runs import hashed_group

FEW_LABELS = 10
_DRAWS = 50
_GRID = np.array(sorted(range(1, 20), key=lambda step: abs(step - 10))) / 20  # nearest 0.5 first, to win ties


def best_threshold(labels: Array, risks: Array) -> float:
    flags = risks[:, None] >= _GRID
    f1 = ratio(2 * flags[labels].sum(axis=0), flags.sum(axis=0) + labels.sum(), empty=0.0)
    return float(_GRID[f1.argmax()]) if labels.any() else THRESHOLD


def sha1_folds(groups: Sequence[str]) -> Array:
    """The protocol's two folds: the parity of the SHA-1 of each group's id."""
    return np.array([int(hashed_group(group)[-1], 16) % 2 for group in groups], dtype=bool)


def cross_validated_f1(labels: Array, risks: Array, folds: Array) -> float | None:
    """Each fold is flagged at the other's best threshold, and the flags are pooled."""
    if not (has_both_classes(labels[folds]) and has_both_classes(labels[~folds])):
        return None
    for_odd, for_even = (best_threshold(labels[side], risks[side]) for side in (~folds, folds))
    return float(Confusion.of(labels, risks >= np.where(folds, for_odd, for_even)).f1)


def few_label_f1(labels: Array, risks: Array, groups: Sequence[str], seed: int = 0) -> float | None:
    """The mean F1 of a threshold fitted to ten random labels, on the groups that gave none of them."""
    if len(labels) <= FEW_LABELS:
        return None
    codes, random = group_codes(groups), np.random.default_rng(seed)
    found = []
    for _ in range(_DRAWS):
        by_group = np.lexsort((random.random(len(codes)), random.permutation(codes.max() + 1)[codes]))
        known = by_group[:FEW_LABELS]
        rest = ~np.isin(codes, codes[known])
        if has_both_classes(labels[rest]):
            found.append(Confusion.of(labels[rest], risks[rest] >= best_threshold(labels[known], risks[known])).f1)
    return float(np.mean(found)) if found else None
