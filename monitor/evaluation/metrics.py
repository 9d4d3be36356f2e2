"""Figures for binary detection. Label 1 is a failure, a NaN risk is no score, and None is "undefined".

scikit-learn computes one statistic a call, which is too slow for a thousand resamples of forty strategies. The
weighted forms here take every resample at once, as columns of row weights, and tests hold them to scikit-learn.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from monitor.arrays import Array

THRESHOLD = 0.5
BINS = 10
_MANY_COLUMNS = 200


def defined(value: Any) -> float | None:
    return None if value is None or math.isnan(value) else float(value)


def scored(labels: ArrayLike, risks: ArrayLike) -> tuple[Array, Array]:
    """The labels and risks of the rows that have a score."""
    values = np.asarray(risks, dtype=float)
    has_score = ~np.isnan(values)
    return np.asarray(labels, dtype=bool)[has_score], values[has_score]


def has_both_classes(labels: Array) -> bool:
    return 0 < int(np.count_nonzero(labels)) < len(labels)


def ratio(numerator: Any, denominator: Any, empty: float = np.nan) -> Array:
    return np.divide(numerator, denominator, out=np.full(np.shape(numerator), empty), where=denominator != 0)


def weighted_auroc(labels: ArrayLike, risks: ArrayLike, weights: Array) -> Array:
    """The AUROC under each column of `weights` (rows x resamples). Ties count a half."""
    failed, values = np.asarray(labels, dtype=bool), np.asarray(risks, dtype=float)
    positives, negatives = (np.flatnonzero(side & ~np.isnan(values)) for side in (failed, ~failed))
    negatives = negatives[np.argsort(values[negatives])]
    negatives_up_to = _running_totals(weights, negatives)
    below = np.searchsorted(values[negatives], values[positives], "left")
    not_above = np.searchsorted(values[negatives], values[positives], "right")
    of_positives = weights[positives]
    wins = np.einsum("ij,ij->j", of_positives, negatives_up_to[below] + negatives_up_to[not_above]) / 2
    return ratio(wins, of_positives.sum(axis=0) * negatives_up_to[-1])


def _running_totals(weights: Array, rows: Array) -> Array:
    """Row n is the sum of the first n `rows`."""
    totals = np.zeros((len(rows) + 1, weights.shape[1]))
    if weights.shape[1] < _MANY_COLUMNS:
        np.cumsum(weights[rows], axis=0, out=totals[1:])
    else:  # `cumsum` walks down one column at a time, which is five times as slow
        for row, before, after in zip(rows.tolist(), totals, totals[1:], strict=False):
            np.add(before, weights[row], out=after)
    return totals


def auroc(labels: ArrayLike, risks: ArrayLike) -> float | None:
    return defined(weighted_auroc(labels, risks, np.ones((np.size(labels), 1)))[0])


class Confusion(NamedTuple):
    """Counts, or arrays of counts with one entry a resample."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @classmethod
    def of(cls, labels: ArrayLike, flags: ArrayLike, weights: Array | None = None) -> Confusion:
        failed, flagged = np.asarray(labels, dtype=bool), np.asarray(flags, dtype=bool)
        cells = np.array([failed & flagged, ~failed & flagged, failed & ~flagged, ~failed & ~flagged])
        return cls(*(cells.sum(axis=1).tolist() if weights is None else cells.astype(float) @ weights))

    @property
    def f1(self) -> Array:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn, empty=0.0)

    @property
    def accuracy(self) -> Array:
        return ratio(self.tp + self.tn, sum(self))

    @property
    def kappa(self) -> Array:
        """Cohen's. Against labels of one class it says nothing about a detector, so it is undefined."""
        tp, fp, fn, tn = self
        value = ratio(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))
        return np.where((tp + fn) * (fp + tn) == 0, np.nan, value)


def confusion(labels: ArrayLike, risks: ArrayLike) -> Confusion:
    """Over the rows that have a score."""
    failed, values = scored(labels, risks)
    return Confusion.of(failed, values >= THRESHOLD)


def kappa(labels: ArrayLike, risks: ArrayLike) -> float | None:
    return defined(confusion(labels, risks).kappa)


def f1(labels: ArrayLike, risks: ArrayLike) -> float | None:
    counts = confusion(labels, risks)
    return defined(counts.f1) if sum(counts) else None


def all_positive_f1(labels: ArrayLike) -> float | None:
    """The F1 of flagging everything."""
    return f1(labels, np.ones(np.size(labels)))


def weighted_kappa(labels: ArrayLike, risks: ArrayLike, weights: Array) -> Array:
    """The kappa at 0.5 under each column of `weights`."""
    values = np.asarray(risks, dtype=float)
    return Confusion.of(labels, values >= THRESHOLD, weights * ~np.isnan(values)[:, None]).kappa


def roc_curve(failed: Array, values: Array) -> tuple[Array, Array]:
    """The false-alarm rate and the recall at each threshold, from flagging nothing to flagging everything."""
    distinct, places = np.unique(-values, return_inverse=True)
    false_alarms, caught = (np.bincount(places + 1, side, len(distinct) + 1).cumsum() for side in (~failed, failed))
    return false_alarms / false_alarms[-1], caught / caught[-1]


def recall_at(labels: ArrayLike, risks: ArrayLike, false_alarms: float) -> float | None:
    """The best recall of any threshold that flags at most this share of the negatives."""
    failed, values = scored(labels, risks)
    if not has_both_classes(failed):
        return None
    false_rate, recall = roc_curve(failed, values)
    return float(recall[false_rate <= false_alarms].max())


def selective_accuracy(labels: ArrayLike, risks: ArrayLike) -> float | None:
    """Accuracy on the half of the rows furthest from 0.5. Rows tied at the edge share the places left."""
    failed, values = scored(labels, risks)
    if not len(values):
        return None
    sureness, right = np.abs(values - THRESHOLD).round(12), (values >= THRESHOLD) == failed
    kept = (len(values) + 1) // 2
    edge = np.sort(sureness)[-kept]
    inside = sureness > edge
    return float((right[inside].sum() + (kept - inside.sum()) * right[sureness == edge].mean()) / kept)


def risk_bins(risks: Array) -> Array:
    return np.minimum((risks * BINS).astype(int), BINS - 1)


def ece(labels: ArrayLike, risks: ArrayLike) -> float | None:
    """Expected calibration error, over ten bins of equal width."""
    failed, values = scored(labels, risks)
    if not len(values):
        return None
    return float(np.abs(np.bincount(risk_bins(values), failed - values)).sum() / len(values))


def ece_null(risks: ArrayLike, draws: int = 1000, seed: int = 0) -> Array:
    """The ECEs that a perfectly calibrated detector with these risks would show, with labels drawn from the risks."""
    values = np.asarray(risks, dtype=float)
    values = values[~np.isnan(values)]
    in_bin = np.eye(BINS)[risk_bins(values)]
    random, step = np.random.default_rng(seed), max(1, 2**22 // max(1, len(values)))
    gaps = [
        ((random.random((min(step, draws - start), len(values))) < values) - values) @ in_bin
        for start in range(0, draws, step)
    ]
    return ratio(np.abs(np.concatenate(gaps)).sum(axis=1), len(values))
