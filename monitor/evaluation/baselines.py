"""What a benchmark's labels give away to no understanding at all. Every score is out of fold, or NaN."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.stats import rankdata
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from monitor.arrays import Array
from monitor.evaluation.metrics import auroc, has_both_classes
from monitor.evaluation.ngrams import character_counts, word_counts
from monitor.evaluation.resampling import grouped_folds


def all_positive_f1(labels: ArrayLike) -> float | None:
    """The F1 of flagging everything."""
    positives, rows = np.count_nonzero(labels), np.size(labels)
    return float(2 * positives / (rows + positives)) if rows else None


def length_scores(lengths: ArrayLike, labels: ArrayLike, groups: Sequence[Any], seed: int = 0) -> Array:
    """Each length's rank, upside down where the other folds say that failures are shorter."""
    failed = np.asarray(labels, dtype=bool)
    ranks = rankdata(lengths) / (len(failed) + 1)
    scores = np.full(len(failed), np.nan)
    for train, test in grouped_folds(failed, groups, seed=seed):
        if (longer_fail := auroc(failed[train], ranks[train])) is not None:
            scores[test] = ranks[test] if longer_fail >= 0.5 else 1 - ranks[test]
    return scores


def out_of_fold_scores(features: Any, labels: ArrayLike, groups: Sequence[Any], seed: int = 0) -> Array:
    """A logistic regression on `tfidf_features`, trained on the other folds."""
    failed = np.asarray(labels, dtype=bool)
    scores = np.full(len(failed), np.nan)
    for train, test in grouped_folds(failed, groups, seed=seed):
        if has_both_classes(failed[train]):
            scores[test] = word_scores(features[train], failed[train], features[test], seed)
    return scores


def word_scores(known: Any, labels: ArrayLike, unknown: Any, seed: int = 0) -> Array:
    # Balanced, or the folds' differing base rates would outweigh what so regularised a model learns.
    model = LogisticRegression(solver="liblinear", dual=True, class_weight="balanced", random_state=seed)
    return model.fit(known, labels).predict_proba(unknown)[:, 1]


def tfidf_features(texts: Sequence[str]) -> Any:
    """Word 1- and 2-grams, and character 3- to 5-grams within words. No label is read."""
    padded = [f"start {text}" for text in texts]  # scikit-learn refuses an empty vocabulary
    counts = word_counts(padded), character_counts(padded)
    return sparse.hstack([TfidfTransformer(sublinear_tf=True).fit_transform(block) for block in counts], format="csr")
