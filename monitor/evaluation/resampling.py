"""Bootstraps and folds. Rows of one group, such as replies to one prompt, always stay together."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from monitor.arrays import Array
from monitor.evaluation.metrics import weighted_auroc

RESAMPLES = 1000
MIN_GROUPS = 5
_WEIGHTS_AT_ONCE = 2**22

Interval = tuple[float, float]
Folds = list[tuple[Array, Array]]


def group_codes(groups: Iterable[Any]) -> Array:
    """Groups as 0, 1, 2 and so on, in order of first appearance."""
    codes: dict[Any, int] = {}
    return np.array([codes.setdefault(group, len(codes)) for group in groups], dtype=int)


def bootstrap(
    statistic: Callable[[Array], ArrayLike], groups: Iterable[Any], resamples: int = RESAMPLES, seed: int = 0
) -> Array:
    """`statistic` on resamples of whole groups; all NaN with too few groups to resample.

    It is given row weights (rows x resamples), and its last axis is the resamples. The same groups and seed give the
    same resamples, so the draws of two statistics are paired.
    """
    codes = group_codes(groups)
    count = int(codes.max(initial=0)) + 1
    random, step = np.random.default_rng(seed), max(1, _WEIGHTS_AT_ONCE // max(1, len(codes)))
    draws = []
    for start in range(0, resamples, step):
        width = min(step, resamples - start)
        picks = random.integers(count, size=(width, count)) * width + np.arange(width)[:, None]
        times_drawn = np.bincount(picks.ravel(), minlength=count * width).reshape(count, width)
        draws.append(np.asarray(statistic(times_drawn.astype(float)[codes])))
    joined = np.concatenate(draws, axis=-1)
    return joined if count >= MIN_GROUPS else np.full_like(joined, np.nan)


def interval(draws: Array) -> Interval | None:
    """The 95% percentile interval of the draws that are defined, provided that most are."""
    usable = draws[~np.isnan(draws)]
    if 2 * len(usable) <= len(draws):
        return None
    low, high = np.percentile(usable, [2.5, 97.5])
    return float(low), float(high)


def auroc_interval(
    labels: ArrayLike, risks: ArrayLike, groups: Iterable[Any], resamples: int = RESAMPLES, seed: int = 0
) -> Interval | None:
    return interval(bootstrap(partial(weighted_auroc, labels, risks), groups, resamples, seed))


def median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.median(known)) if known else None


def median_interval(draws: Sequence[Array], resamples: int = RESAMPLES, seed: int = 0) -> Interval | None:
    """For a median over benchmarks: resample the benchmarks, and take one of each one's own bootstrap draws."""
    usable = [values[~np.isnan(values)] for values in draws]
    if not usable or not all(map(len, usable)):
        return None
    random = np.random.default_rng(seed)
    sizes = np.array([len(values) for values in usable])
    picks = random.integers(len(usable), size=(resamples, len(usable)))
    places = (np.cumsum(sizes) - sizes)[picks] + random.integers(sizes[picks])
    return interval(np.median(np.concatenate(usable)[places], axis=1))


def wilcoxon_p(differences: Sequence[float]) -> float | None:
    """The two-sided signed-rank test that paired differences centre on zero."""
    if not any(differences):
        return None
    from scipy.stats import wilcoxon  # a second to import, and most runs test nothing

    return float(wilcoxon(differences).pvalue)


def grouped_folds(labels: ArrayLike, groups: Iterable[Any], folds: int = 5, seed: int = 0) -> Folds:
    """The (train, test) indices of each fold. Few rows give fewer folds, and a lone group gives none.

    They are those of scikit-learn's `StratifiedGroupKFold`, which is slow both to import and to run.
    """
    codes, classes = group_codes(groups), group_codes(np.asarray(labels).tolist())
    totals = np.bincount(classes, minlength=1)
    count = min(folds, int(codes.max(initial=0)) + 1, int(totals.min()))
    if count < 2:
        return []
    in_group = np.zeros((codes.max() + 1, len(totals)))
    np.add.at(in_group, (codes, classes), 1)
    shuffled = np.random.RandomState(seed).permutation(len(in_group))
    in_fold, fold_of = np.zeros((count, len(totals))), np.empty(len(in_group), dtype=int)
    joining = np.eye(count)[..., None]
    for group in shuffled[np.argsort(-in_group[shuffled].std(axis=1), kind="stable")]:  # the most lopsided first
        trials = in_fold[:, None] + joining * in_group[group]
        fold_of[group] = best = _evenest(trials / totals, in_fold.sum(axis=1).tolist())
        in_fold = trials[:, best]
    tested = (fold_of[codes] == fold for fold in range(count))
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tested if test.any() and not test.all()]


def _evenest(shares: Array, sizes: list[float]) -> int:
    """The trial that spreads each class most evenly. `shares` is [fold, trial, class]; ties go to a smaller fold."""
    gaps = shares - shares.sum(axis=0) / len(sizes)  # `std` and `mean` cost more in overhead than all of this
    spreads = (np.sqrt((gaps * gaps).sum(axis=0) / len(sizes)).sum(axis=1) / shares.shape[2]).tolist()
    best = 0
    for fold, spread in enumerate(spreads):
        tied = abs(spread - spreads[best]) <= 1e-8 + 1e-5 * spreads[best]
        if spread < spreads[best] or (tied and sizes[fold] < sizes[best]):
            best = fold
    return best
