"""What a benchmark's labels give away to no understanding at all. Every score is out of fold, or NaN."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from monitor.arrays import Array
from monitor.evaluation.metrics import auroc, has_both_classes
from monitor.evaluation.ngrams import character_counts, word_counts
from monitor.evaluation.resampling import Folds, grouped_folds

_REPEATS = 3
_TOLERANCE, _MOST_STEPS = 1e-5, 100  # a fit takes under ten
_KERNEL_ROWS = 500  # up to here, the rows' products with each other are far fewer numbers than their features


def baseline_scores(
    texts: Sequence[str], lengths: ArrayLike, labels: ArrayLike, groups: Sequence[Any], seed: int = 0
) -> tuple[Array, Array]:
    """By length, [rows], and by a logistic regression on TF-IDF, [rows, repeats]."""
    failed, features = np.asarray(labels, dtype=bool), tfidf_features(texts)
    kernel = _row_products(features) if len(texts) <= _KERNEL_ROWS else None
    repeats = [grouped_folds(failed, groups, seed=seed + repeat) for repeat in range(_REPEATS)]
    by_words = np.full((len(failed), _REPEATS), np.nan)
    for repeat, folds in enumerate(repeats):
        for train, test in folds:
            if not has_both_classes(failed[train]):
                continue
            if kernel is None:
                by_words[test, repeat] = word_scores(features[train], failed[train], features[test])
            else:
                by_words[test, repeat] = _kernel_scores(kernel, failed[train], train, test)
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


def word_scores(known: Any, labels: ArrayLike, unknown: Any) -> Array:
    """A logistic regression with a unit ridge, fitted to the `known` rows' features."""
    shares = _shares(lambda x: known @ (x @ known), np.asarray(labels, dtype=bool))
    return expit(unknown @ (shares @ known) + shares.sum())


def _row_products(features: Any) -> Array:
    """The few columns that many rows have are most of the work, and multiply faster as a dense block."""
    common = np.bincount(features.indices, minlength=features.shape[1]) > features.shape[0] / 8
    dense, rare = features[:, common].toarray(), features[:, ~common]
    return dense @ dense.T + (rare @ rare.T).toarray()


def _kernel_scores(kernel: Array, labels: Array, train: Array, test: Array) -> Array:
    """`word_scores`, from the rows' products with each other."""
    shares = _shares(kernel[np.ix_(train, train)].dot, labels)
    return expit(kernel[np.ix_(test, train)] @ shares + shares.sum())


def _shares(by_products: Callable[[Array], Array], labels: Array) -> Array:
    """The coefficients are the training rows, summed in these shares. They are found by Newton's method.

    `by_products` multiplies by the rows' products with each other. The intercept is one more feature.
    """

    def logits_of(shares: Array) -> Array:
        return by_products(shares) + shares.sum()

    def newton_step(roots: Array, slope: Array) -> Array:
        system = LinearOperator((len(slope),) * 2, lambda x: x + roots * logits_of(roots * x), dtype=float)
        return roots * cg(system, slope / roots, rtol=0.03)[0]

    # Balanced, or the folds' differing base rates would outweigh what so regularised a model learns.
    weights = len(labels) / (2 * np.bincount(labels))[labels.astype(int)]
    shares, logits, signs = np.zeros(len(labels)), np.zeros(len(labels)), 1 - 2 * labels

    def loss(shares: Array, logits: Array) -> float:
        return float(weights @ np.logaddexp(0, signs * logits) + shares @ logits / 2)

    for _ in range(_MOST_STEPS):
        if abs(slope := weights * (labels - expit(logits)) - shares).max() < _TOLERANCE:
            break
        step = newton_step(np.sqrt(weights * expit(logits) * expit(-logits)), slope)
        moved, most = logits_of(step), loss(shares, logits) + _TOLERANCE
        while loss(shares + step, logits + moved) > most:
            step, moved = step / 2, moved / 2
        shares, logits = shares + step, logits + moved
    return shares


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
