"""Fit a probe to one set of labels, starting from an earlier probe.

The weights minimise the Brier score with a ridge penalty. The layer, and then the calibration by log loss, come from
predictions for groups that those weights did not see.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import Ridge

from monitor.arrays import Array
from monitor.engine.pooling import Blocks
from monitor.engine.probe import Probe
from monitor.evaluation.resampling import grouped_folds
from monitor.fitting.calibration import fit_scale, log_loss

# Each block's share of the features' variance. Leaving any one out costs little; they cover different failures.
_SHARES = {"response": 1.0, "novel": 0.5, "end": 0.4, "input": 0.25, "actions": 0.25, "answer": 0.5}
_WORDS_SHARE, _START_SHARE = 0.8, 0.15
_PENALTY = 0.4 * sum(_SHARES.values())
_CLEAR_GAIN = 0.95  # another candidate must cut the loss to this, since a hundred labels choose noisily
_EXACT_ROWS = 2000  # beyond this, an iterative solver keeps the time linear


@dataclass(frozen=True)
class Labelled:
    """Transcripts, each as its windows' features, with a target distribution and a group."""

    windows: Sequence[Sequence[Blocks]]
    targets: Array  # [transcripts, outcomes]
    groups: Array

    def __getitem__(self, rows: Array) -> "Labelled":
        return Labelled([self.windows[row] for row in rows], self.targets[rows], self.groups[rows])

    def folds(self, seed: int = 0) -> list[tuple[Array, Array]]:
        """Stratified, with outcomes too rare for that counted as the commonest."""
        outcomes = self.targets.argmax(1)
        counts = np.bincount(outcomes)
        return grouped_folds(np.where(counts[outcomes] < 5, counts.argmax(), outcomes), self.groups, seed=seed)


Fitter = Callable[[Labelled], Probe]


def predict(probe: Probe, windows: Sequence[Sequence[Blocks]]) -> Array:
    """Logits for each transcript: those of its window that leans most to the last outcome, as in scoring."""
    return np.array([max(map(probe.logits, its), key=lambda logits: logits[-1] - logits[0]) for its in windows])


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
    tried: list[tuple[float, Fitter, float, Array]] = []
    for layer, use_start in candidates:

        def fit(part: Labelled, layer: int = layer, use_start: bool = use_start) -> Probe:
            return _ridge(start, use_start, layer, part)

        held_out = out_of_fold(fit, data)
        scale, shift = fit_scale(held_out, data.targets)
        loss = log_loss(held_out * scale + shift, data.targets).mean()
        tried.append((loss * (1 if tried else _CLEAR_GAIN), fit, scale, shift))
    _, best, scale, shift = min(tried, key=lambda trial: trial[0])
    return best(data).rescaled(scale, shift)


def _ridge(start: Probe, use_start: bool, layer: int, data: Labelled) -> Probe:
    """Its logits estimate how far each outcome's probability is from its share of the labels."""
    rows = [blocks for its in data.windows for blocks in its]
    counts = np.array([len(its) for its in data.windows])
    weights, targets = 1 / counts.repeat(counts), data.targets.repeat(counts, axis=0)
    targets = targets - np.average(targets, 0, weights)
    shares = {f"{name}@{layer}": share for name, share in _SHARES.items() if f"{name}@{layer}" in rows[0]}
    shares["words"] = _WORDS_SHARE
    columns = {name: np.array([blocks[name] for blocks in rows], np.float32) for name in shares}
    scales = {name: _scale(columns[name], share, each=name != "words") for name, share in shares.items()}
    design = np.hstack([columns.pop(name) * scales[name] for name in shares])
    centre = design.mean(0)
    design -= centre

    # One number says how much of the starting probe to keep, so that what is left is still a probe.
    before = np.array([start.logits(blocks) for blocks in rows]) * use_start
    before_mean = before.mean(0)
    before -= before_mean
    before -= before.mean(1, keepdims=True)
    solver = Ridge(_PENALTY, fit_intercept=False, solver="cholesky" if len(rows) <= _EXACT_ROWS else "lsqr")
    for_targets, for_before = np.split(solver.fit(design, np.hstack([targets, before]), weights).coef_.T, 2, axis=1)
    unexplained = (before - design @ for_before) * weights[:, None]
    penalty = _PENALTY * before.var(0).sum() / _START_SHARE + 1e-12
    keep = max(0.0, (unexplained * targets).sum() / ((unexplained * before).sum() + penalty))
    coefficients = for_targets - keep * for_before

    kept = start.rescaled(keep, -keep * before_mean) if keep else Probe(start.name, start.question, 0 * start.bias)
    linear, at = dict(kept.linear), 0
    for name, scale in scales.items():
        own = coefficients[at : (at := at + len(scale))] * scale[:, None]
        linear[name] = linear.get(name, 0) + own
    return replace(kept, bias=kept.bias - centre @ coefficients, linear=linear, weak=False)


def _scale(columns: Array, share: float, each: bool) -> Array:
    """Factors that give the block this much variance in all; with `each`, spread evenly over its columns."""
    spread = columns.std(0)
    factors = 1 / (spread + 0.05 * spread.mean() + 1e-6) if each else np.ones_like(spread)
    total = np.square(spread * factors).sum()
    return factors * np.float32(np.sqrt(share / total) if spread.max() > 1e-3 else 0)
