"""`monitor fit` on 100 labels of each test set, beside TF-IDF on the same labels.

Each set's rows are halved by group. A fit on at most 100 rows of one half predicts the other, and the other way round.
It starts from a head that never saw the set's source, and makes all its choices within its own half.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from monitor.engine.probe import Probe
from monitor.evaluation import baselines
from monitor.evaluation.labelled import Example
from monitor.evaluation.metrics import auroc, weighted_auroc
from monitor.evaluation.resampling import bootstrap, grouped_folds
from monitor.fitting.comparison import candidates, cross_validated, figures
from monitor.fitting.features import Extractor
from monitor.fitting.supervised import Labelled, predict
from monitor.transcripts.state import render

LABELS = 100


def fit_on_few(extract: Extractor, start: Probe, rows: Sequence[Example]) -> tuple[dict[str, Any], np.ndarray]:
    """The figures, and the AUROC's bootstrap draws."""
    labels, groups = np.array([row.label for row in rows]), np.array([row.group for row in rows])
    reads = extract([row.state for row in rows], [row.origin for row in rows])
    data = Labelled([[read.blocks() for read in its] for its in reads], np.eye(2)[labels], groups)
    words = baselines.tfidf_features([render(row.state) for row in rows])
    logits, by_words, chosen = np.zeros((len(rows), 2)), np.zeros(len(rows)), []
    for train, test in grouped_folds(labels, groups, folds=2):
        train = np.random.default_rng(0).permutation(train)[:LABELS]
        outcome = cross_validated(candidates(start, extract.layers), data[train])
        logits[test] = predict(outcome.probe, data[test].windows)
        by_words[test] = baselines.word_scores(words[train], labels[train], words[test])
        chosen.append(outcome.report["chosen"])
    draws = bootstrap(lambda weights: weighted_auroc(labels, logits[:, 1] - logits[:, 0], weights), groups)
    return figures(logits, data.targets, groups) | {"tfidf_auroc": auroc(labels, by_words), "chosen": chosen}, draws
