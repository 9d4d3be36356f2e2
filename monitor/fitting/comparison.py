"""Figures for probes' held-out predictions, and the choice between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from monitor.arrays import Array
from monitor.engine.probe import Probe, softmax
from monitor.evaluation import metrics
from monitor.evaluation.resampling import bootstrap, interval
from monitor.fitting.calibration import log_loss
from monitor.fitting.supervised import Fitter, Labelled, fit_probe, out_of_fold, recalibrate


@dataclass(frozen=True)
class Outcome:
    """A question's best probe, with predictions for rows that it was not fitted on."""

    probe: Probe
    held_out: Array
    targets: Array
    report: dict[str, Any]


def candidates(start: Probe, layers: Sequence[int], calibrate_only: bool = False) -> dict[str, Fitter]:
    fitters: dict[str, Fitter] = {"before": lambda _: start, "calibrated": partial(recalibrate, start)}
    return fitters if calibrate_only else fitters | {"fitted": partial(fit_probe, start, layers)}


def cross_validated(fitters: Mapping[str, Fitter], data: Labelled, seed: int = 0) -> Outcome:
    held_out = {name: out_of_fold(fit, data, seed) for name, fit in fitters.items()}
    report = compare(held_out, data.targets, data.groups)
    return Outcome(fitters[report["chosen"]](data), held_out[report["chosen"]], data.targets, report)


def figures(logits: Array, targets: Array, groups: Array) -> dict[str, Any]:
    """With more than two outcomes, AUROC is the mean over outcomes, and ECE is that of the most probable one."""
    probabilities, truth = softmax(logits), targets.argmax(1)
    binary = targets.shape[1] == 2
    outcomes = [1] if binary else np.unique(truth)
    right = probabilities.argmax(1) == truth

    def mean_of(values: Array, weights: Array) -> Array:
        return values @ weights / weights.sum(0)

    statistics: dict[str, Callable[[Array], Array]] = {
        "auroc": lambda w: np.mean([metrics.weighted_auroc(truth == k, probabilities[:, k], w) for k in outcomes], 0),
        "accuracy": partial(mean_of, right),
        "log_loss": partial(mean_of, log_loss(logits, targets)),
    }
    if binary:
        statistics["kappa"] = partial(metrics.weighted_kappa, truth, probabilities[:, 1])
    found: dict[str, Any] = {}
    draws = bootstrap(lambda weights: [statistic(weights) for statistic in statistics.values()], groups)
    for (name, statistic), its in zip(statistics.items(), draws, strict=True):
        found[name] = metrics.defined(statistic(np.ones((len(truth), 1)))[0])
        found[f"{name}_interval"] = interval(its)
    found["ece"] = metrics.ece(truth, probabilities[:, 1]) if binary else metrics.ece(right, probabilities.max(1))
    return found


def compare(held_out: Mapping[str, Array], targets: Array, groups: Array) -> dict[str, Any]:
    """The lowest log loss wins, and a tie goes to the earliest, which is the simplest."""
    found = {name: figures(logits, targets, groups) for name, logits in held_out.items()}
    chosen = min(found, key=lambda name: found[name]["log_loss"])
    return {"held_out_rows": len(targets), "candidates": found, "chosen": chosen}
