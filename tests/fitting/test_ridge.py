"""The stacked, dual ridge regression is held to scikit-learn's on the whole design matrix."""

import numpy as np
import pytest
from scipy.linalg import block_diag
from sklearn.linear_model import Ridge

from monitor import Choice
from monitor.engine.probe import Probe
from monitor.fitting import ridge
from monitor.fitting.supervised import predict

BLOCKS = {"response@1": ridge.SHARES["response"], "end@1": ridge.SHARES["end"], "words": ridge.WORDS_SHARE}


def problem(outcomes, changed_words=0.3):
    """Transcripts of one to three windows, soft targets, and a starting probe that knows something of them."""
    rng = np.random.default_rng(outcomes)
    targets, usual = rng.dirichlet(np.full(outcomes, 0.3), 40), rng.random(600) < 0.5

    def window(target):
        found = {name: rng.normal(3, np.arange(1, 9)) + 4 * target[0] for name in ("response@1", "end@1")}
        found["words"] = (usual ^ (rng.random(600) < changed_words)) / np.sqrt(300)
        found |= {"actions@1": np.zeros(8), "labels": target + rng.normal(1, 0.5, outcomes)}
        return {name: block.astype(np.float16) for name, block in found.items()}

    start = Probe.of_label_tokens("q", Choice("q", dict.fromkeys("abc"[:outcomes])))
    start.linear["end@1"] = rng.normal(0, 0.01, (8, outcomes))
    return start, [[window(target) for _ in range(1 + n % 3)] for n, target in enumerate(targets)], targets


def plain_logits(stack, train, use_start):
    """One regression for all the outcomes, in which the starting probe's logits are a column that they share."""
    columns = []
    for name, share in BLOCKS.items():
        block = np.array([row[name] for row in stack.rows], float)
        spread = block[train].std(0)
        block = (block - block[train].mean(0)) / (1 if name == "words" else spread + 0.05 * spread.mean())
        columns.append(block * np.sqrt(share / block[train].var(0).sum()))
    before = stack.before - stack.before[train].mean(0)
    centred = before - before.mean(1, keepdims=True)
    factor = use_start * np.sqrt(ridge.START_SHARE / centred[train].var(0).sum())
    targets, weights, outcomes = stack.targets[train], stack.weights[train], before.shape[1]

    def design(rows, start):
        return np.c_[block_diag(*[np.hstack(columns)[rows]] * outcomes), factor * start[rows].T.ravel()]

    wanted = (targets - np.average(targets, 0, weights)).T.ravel()
    model = Ridge(ridge.PENALTY, fit_intercept=False).fit(design(train, centred), wanted, np.tile(weights, outcomes))
    return model.predict(design(slice(None), before)).reshape(outcomes, -1).T


@pytest.mark.parametrize("exact_rows", [1000, 0])
@pytest.mark.parametrize(
    ("outcomes", "use_start", "changed_words"), [(2, True, 0.3), (3, True, 0.3), (2, False, 0.3), (2, True, 1e-4)]
)
def test_both_solvers_give_the_plain_regression(monkeypatch, exact_rows, outcomes, use_start, changed_words):
    monkeypatch.setattr(ridge, "_EXACT_ROWS", exact_rows)
    stack = ridge.Stack(*problem(outcomes, changed_words))
    regression, train = ridge.Ridge(stack, 1, use_start), stack.rows_of(np.arange(8, 40))
    solution, plain = regression.solve(train), plain_logits(stack, train, use_start)
    probe, tolerance = regression.probe(solution), 1e-5 if exact_rows else 1e-3
    assert (solution.keep > 0) == probe.reads_answer == use_start
    np.testing.assert_allclose(regression.logits(solution, np.arange(len(plain))), plain, atol=tolerance)
    np.testing.assert_allclose([probe.logits(row) for row in stack.rows], plain, atol=tolerance)


def test_a_transcript_gets_the_logits_of_its_riskiest_window():
    start, windows, _ = problem(3)
    plain = [max(map(start.logits, its), key=lambda logits: logits[-1] - logits[0]) for its in windows]
    np.testing.assert_array_equal(predict(start, windows), plain)
