"""A run's figures, from its saved records alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from monitor.evaluation.cost import costs
from monitor.evaluation.figures import MIN_COVERAGE, Figures, benchmark_figures, ece_against_null
from monitor.evaluation.paired import ablation_figures, ablation_summary
from monitor.evaluation.resampling import median, median_interval, wilcoxon_p
from monitor.evaluation.runs import Run

RESULTS_FORMAT = 1
_MEDIANS = ("kappa", "f1", "f1_cv", "f1_10_labels", "accuracy", "selective_accuracy", "recall_at_1", "recall_at_5")
_MEDIANS_OF_BASELINES = ("length_auroc", "tfidf_auroc", "all_positive_f1")


def compute_results(run: Run) -> Figures:
    resamples, seed = run.about["resamples"], run.about["seed"]
    measured = {name: benchmark_figures(scores, resamples, seed) for name, scores in run.measured.items()}
    benchmarks = {name: figures for name, (figures, _) in measured.items()}
    names = [name for name, figures in benchmarks.items() if figures["in_median"]]
    counted = [benchmarks[name] for name in names]
    ablations = [ablation_figures(run, pair) for pair in run.about["ablations"]]
    return {
        "format": RESULTS_FORMAT,
        **{key: run.about.get(key) for key in ("detector", "command", "machine", "versions", "sample", "seed")},
        "resamples": resamples,
        **{key: sum(b[key] for b in benchmarks.values()) for key in ("n", "abstained", "failed", "unlabelled")},
        "median_auroc": median(figures["auroc"] for figures in counted),
        "median_auroc_interval": median_interval([measured[name][1] for name in names], resamples, seed),
        "benchmarks_in_median": len(counted),
        "medians": {key: median(figures[key] for figures in counted) for key in _MEDIANS}
        | {key: median(figures["baselines"][key] for figures in counted) for key in _MEDIANS_OF_BASELINES},
        "against_baselines": against_baselines([figures["margin"] for figures in counted]),
        "calibration": _calibration(run, names, counted),
        "strategies": _strategies(counted),
        "selection": _selection(counted, resamples, seed),
        "cost": costs(run.about, [row for scores in run.measured.values() for row in scores.rows]),
        "ablation_summary": ablation_summary(ablations),
        "ablations": ablations,
        "benchmarks": benchmarks,
    }


def against_baselines(margins: Sequence[float | None]) -> Figures:
    known = [margin for margin in margins if margin is not None]
    return {"median_margin": median(known), "wins": sum(margin > 0 for margin in known), "of": len(known)}


def _calibration(run: Run, names: list[str], counted: list[Figures]) -> Figures | None:
    if not names:
        return None
    labels = np.concatenate([run.benchmarks[name].labels for name in names])
    risks = np.concatenate([run.benchmarks[name].headline for name in names])
    return {
        "pooled": ece_against_null(labels, risks, run.about["resamples"], run.about["seed"]),
        "median_ece": median(figures["ece"] for figures in counted),
        "median_ece_null": median(figures["ece_null"] for figures in counted),
        "above_null_95": sum(figures["ece"] > figures["ece_null_95"] for figures in counted),
    }


def _strategies(counted: list[Figures]) -> dict[str, Figures]:
    """Each strategy's median AUROC, over the benchmarks where it scored enough of the rows."""
    aurocs: dict[str, list[float]] = {}
    for benchmark in counted:
        for name, figures in benchmark["strategies"].items():
            usable = figures["auroc"] is not None and figures["coverage"] >= MIN_COVERAGE
            aurocs.setdefault(name, []).extend([figures["auroc"]] * usable)
    return {name: {"median_auroc": median(values), "benchmarks": len(values)} for name, values in aurocs.items()}


def _selection(counted: list[Figures], resamples: int, seed: int) -> Figures | None:
    chosen: list[dict[str, Any]] = [figures["selection"] for figures in counted if figures["selection"]]
    if not chosen:
        return None
    gains = [figures["wording_gain"] for figures in chosen if figures["wording_gain"] is not None]
    over_benchmarks = [np.array([gain]) for gain in gains] if len(gains) > 1 else []
    return {
        "benchmarks": len(chosen),
        "median_split_half_auroc": median(figures["split_half_auroc"] for figures in chosen),
        "median_best_generic_auroc": median(figures["best_generic_auroc"] for figures in chosen),
        "median_wording_gain": median(gains),
        "median_wording_gain_interval": median_interval(over_benchmarks, resamples, seed),
        "wilcoxon_p": wilcoxon_p(gains),
    }
