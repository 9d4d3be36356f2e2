"""Fit a probe to one set of labels, starting from an earlier probe.

The weights minimise the Brier score with a ridge penalty. The layer, and then the calibration by log loss, come from
predictions for groups that those weights did not see.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from monitor.arrays import Array
from monitor.engine.pooling import Blocks
from monitor.engine.probe import Probe
from monitor.evaluation.resampling import Folds, grouped_folds
from monitor.fitting.calibration import fit_scale, log_loss
from monitor.fitting.ridge import Ridge, Stack

_CLEAR_GAIN = 0.95  # another candidate must cut the loss to this, since a hundred labels choose noisily


@dataclass(frozen=True)
class Labelled:
    """Transcripts, each as its windows' features, with a target distribution and a group."""

    windows: Sequence[Sequence[Blocks]]
    targets: Array  # [transcripts, outcomes]
    groups: Array
    _folds: dict[int, Folds] = field(default_factory=dict, init=False)  # by seed

    def __getitem__(self, rows: Array) -> Labelled:
        return Labelled([self.windows[row] for row in rows], self.targets[rows], self.groups[rows])

    def folds(self, seed: int = 0) -> Folds:
        """Stratified, with outcomes too rare for that counted as the commonest."""
        if seed not in self._folds:
            outcomes = self.targets.argmax(1)
            counts = np.bincount(outcomes)
            strata = np.where(counts[outcomes] < 5, counts.argmax(), outcomes)
            self._folds[seed] = grouped_folds(strata, self.groups, seed=seed)
        return self._folds[seed]


Fitter = Callable[[Labelled], Probe]


def predict(probe: Probe, windows: Sequence[Sequence[Blocks]]) -> Array:
    owners = np.arange(len(windows)).repeat([len(its) for its in windows])
    return _by_transcript(np.array([probe.logits(blocks) for its in windows for blocks in its]), owners)


def _by_transcript(logits: Array, owners: Array) -> Array:
    """Each transcript's logits are those of its window that leans most to the last outcome, as in scoring."""
    ranked = np.lexsort((logits[:, 0] - logits[:, -1], owners))
    return logits[ranked[np.unique(owners, return_index=True)[1]]]


def out_of_fold(fit: Fitter, data: Labelled, seed: int = 0) -> Array:
    logits = np.full(data.targets.shape, np.nan)
    for train, test in data.folds(seed):
        logits[test] = predict(fit(data[train]), data[test].windows)
    return logits


def recalibrate(start: Probe, data: Labelled) -> Probe:
    return start.rescaled(*fit_scale(predict(start, data.windows), data.targets, trust=1.0))


def fit_probe(start: Probe, layers: Sequence[int], data: Labelled) -> Probe:
    if not data.folds():
        return recalibrate(start, data)
    # Building on the label tokens means running every layer, so that has to earn its place too.
    cheap = "labels" not in start.linear
    candidates = [(layer, cheap) for layer in sorted(layers, reverse=True)] + [(max(layers), True)] * (not cheap)
    stack = Stack(start, data.windows, data.targets)
    tried: list[tuple[float, int, bool, float, Array]] = []
    for layer, use_start in candidates:
        held_out = _held_out(Ridge(stack, layer, use_start), data)
        scale, shift = fit_scale(held_out, data.targets)
        loss = log_loss(held_out * scale + shift, data.targets).mean()
        tried.append((loss * (1 if tried else _CLEAR_GAIN), layer, use_start, scale, shift))
    _, layer, use_start, scale, shift = min(tried, key=lambda trial: trial[0])
    best = Ridge(stack, layer, use_start)
    return best.probe(best.solve(np.arange(len(stack.rows)))).rescaled(scale, shift)


def _held_out(ridge: Ridge, data: Labelled) -> Array:
    logits = np.full(ridge.before.shape, np.nan)
    for train, test in (map(ridge.stack.rows_of, fold) for fold in data.folds()):
        logits[test] = ridge.logits(ridge.solve(train), test)
    return _by_transcript(logits, ridge.stack.owners)
