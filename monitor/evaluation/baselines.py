"""What a benchmark's labels give away to no understanding at all. Every score is out of fold, or NaN."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from monitor.arrays import Array
from monitor.evaluation.metrics import auroc, has_both_classes
from monitor.evaluation.ngrams import character_counts, word_counts
from monitor.evaluation.resampling import Folds, grouped_folds

_REPEATS = 3
_KERNEL_ROWS = 500  # up to here, the rows' products with each other are far fewer numbers than their features


def baseline_scores(
    texts: Sequence[str], lengths: ArrayLike, labels: ArrayLike, groups: Sequence[Any], seed: int = 0
) -> tuple[Array, Array]:
    """By length, [rows], and by a logistic regression on TF-IDF, [rows, repeats]."""
    failed, features = np.asarray(labels, dtype=bool), tfidf_features(texts)
    kernel = _row_products(features) if len(texts) <= _KERNEL_ROWS else None
    if kernel is None:
        features.sort_indices()  # once, or every fit would
    repeats = [grouped_folds(failed, groups, seed=seed + repeat) for repeat in range(_REPEATS)]
    by_words = np.full((len(failed), _REPEATS), np.nan)
    for repeat, folds in enumerate(repeats):
        for train, test in folds:
            if not has_both_classes(failed[train]):
                continue
            if kernel is None:
                by_words[test, repeat] = word_scores(features[train], failed[train], features[test], seed + repeat)
            else:
                by_words[test, repeat] = _kernel_scores(kernel[:, train], failed[train], train, test)
    return _length_scores(np.asarray(lengths), failed, repeats[0]), by_words


def _length_scores(lengths: Array, failed: Array, folds: Folds) -> Array:
    """Each length's rank, upside down where the other folds say that failures are shorter."""
    _, places, tied = np.unique(lengths, return_inverse=True, return_counts=True)
    ranks = (tied.cumsum() - (tied - 1) / 2)[places] / (len(failed) + 1)
    scores = np.full(len(failed), np.nan)
    for train, test in folds:
        if (longer_fail := auroc(failed[train], ranks[train])) is not None:
            scores[test] = ranks[test] if longer_fail >= 0.5 else 1 - ranks[test]
    return scores


def word_scores(known: Any, labels: ArrayLike, unknown: Any, seed: int = 0) -> Array:
    from sklearn.linear_model import LogisticRegression  # over a second to import, which small sets need not pay

    # Balanced, or the folds' differing base rates would outweigh what so regularised a model learns.
    model = LogisticRegression(solver="liblinear", dual=True, class_weight="balanced", random_state=seed)
    return model.fit(known, labels).predict_proba(unknown)[:, 1]


def _row_products(features: Any) -> Array:
    """The few columns that many rows have are most of the work, and multiply faster as a dense block."""
    common = np.bincount(features.indices, minlength=features.shape[1]) > features.shape[0] / 8
    dense, rare = features[:, common].toarray(), features[:, ~common]
    return dense @ dense.T + (rare @ rare.T).toarray()


def _kernel_scores(products: Array, labels: Array, train: Array, test: Array) -> Array:
    """`word_scores`, from each row's products with the training rows.

    The steps are Newton's with the loss's greatest curvature, a quarter, so that each is sure to descend.
    """
    known, unknown = products[train] + 1, products[test] + 1  # the intercept is one more feature
    weights = len(labels) / (2 * np.bincount(labels))[labels.astype(int)]
    step = np.linalg.inv(np.eye(len(labels)) + weights[:, None] / 4 * known)
    shares = np.zeros(len(labels))  # the coefficients are the training rows, summed in these shares
    while abs(slope := weights * (labels - _sigmoid(known @ shares)) - shares).max() > 1e-9:
        shares += step @ slope
    return _sigmoid(unknown @ shares)


def _sigmoid(logits: Array) -> Array:
    return (1 + np.tanh(logits / 2)) / 2


def tfidf_features(texts: Sequence[str]) -> Any:
    """Word 1- and 2-grams, and character 3- to 5-grams within words. No label is read."""
    padded = [f"start {text}" for text in texts]  # so that no row is empty
    return sparse.hstack([_weighted(word_counts(padded)), _weighted(character_counts(padded))], format="csr")


def _weighted(counts: Any) -> Any:
    """In place, as scikit-learn's `TfidfTransformer(sublinear_tf=True)`."""
    rarity = 1 + np.log((counts.shape[0] + 1) / (np.bincount(counts.indices) + 1))
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    counts.data /= np.sqrt(np.add.reduceat(counts.data**2, counts.indptr[:-1])).repeat(np.diff(counts.indptr))
    return counts
