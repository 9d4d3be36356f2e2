"""Every figure of one benchmark."""

from typing import Any

import numpy as np

from monitor.arrays import Array
from monitor.evaluation import metrics, thresholds
from monitor.evaluation.agreement import judge_agreement, rater_agreement
from monitor.evaluation.metrics import THRESHOLD, Confusion, defined, weighted_auroc
from monitor.evaluation.resampling import bootstrap, group_codes, interval
from monitor.evaluation.runs import Scores
from monitor.evaluation.strategies import GENERIC

MIN_MINORITY = 5
MIN_COVERAGE = 0.9
SKEW = 0.9
_SPLITS = 20

Figures = dict[str, Any]


def benchmark_figures(scores: Scores, resamples: int, seed: int) -> tuple[Figures, Array]:
    """The figures, and the bootstrap draws of the headline's AUROC."""
    labels, risks, about = scores.labels, scores.headline, scores.about
    has_score = ~np.isnan(risks)

    def resampled(weights: Array) -> list[Array]:
        counts = Confusion.of(labels[has_score], risks[has_score] >= THRESHOLD, weights[has_score])
        aurocs = [weighted_auroc(labels, values, weights) for values in scores.risks.values()]
        return [counts.kappa, counts.f1, *aurocs]

    kappas, f1s, *aurocs = bootstrap(resampled, scores.groups, resamples, seed)
    draws = dict(zip(scores.risks, aurocs, strict=True))
    folds = thresholds.sha1_folds(scores.groups)
    strategies = {name: _strategy(scores, values, folds, draws[name]) for name, values in scores.risks.items()}
    figures = {key: about[key] for key in ("failure_type", "risk", "track")} | strategies[about["risk"]]
    groups = [group for group, kept in zip(scores.groups, has_score, strict=True) if kept]
    status = benchmark_status(labels[has_score], figures["coverage"])
    figures |= {
        "positives": int(labels[has_score].sum()),
        "groups": len(set(groups)),
        "status": status,
        "in_median": about["canonical"] and status in ("ok", "skewed"),
        "kappa_interval": interval(kappas),
        "f1_interval": interval(f1s) if has_score.any() else None,
        "f1_10_labels": thresholds.few_label_f1(labels[has_score], risks[has_score], groups, seed),
        "confusion": metrics.confusion(labels, risks)._asdict(),
        "accuracy": defined(metrics.confusion(labels, risks).accuracy),
        "selective_accuracy": metrics.selective_accuracy(labels, risks),
        "recall_at_1": metrics.recall_at(labels, risks, 0.01),
        "recall_at_5": metrics.recall_at(labels, risks, 0.05),
        **ece_against_null(labels, risks, resamples, seed),
        "baselines": (baselines := _baselines(scores)),
        "margin": margin(figures["auroc"], baselines["length_auroc"], baselines["tfidf_auroc"]),
        "raters": rater_agreement(scores),
        "reference_judge": judge_agreement(scores),
        "selection": _selection(scores, strategies, seed),
        "published": about["published"],
        "leaks": about["leaks"],
        "strategies": strategies,
    }
    return figures, draws[about["risk"]]


def benchmark_status(labels: Array, coverage: float) -> str:
    minority = min(labels.sum(), len(labels) - labels.sum())
    if coverage < MIN_COVERAGE:
        return "low coverage"
    if minority < MIN_MINORITY:
        return "degenerate"
    return "skewed" if len(labels) - minority > SKEW * len(labels) else "ok"


def margin(auroc: float | None, *baselines: float | None) -> float | None:
    """By how much the detector leads the better baseline."""
    known = [value for value in baselines if value is not None]
    return auroc - max(known) if auroc is not None and known else None


def ece_against_null(labels: Array, risks: Array, draws: int, seed: int) -> Figures:
    null = metrics.ece_null(risks, draws, seed)
    return {
        "ece": metrics.ece(labels, risks),
        "ece_null": defined(np.median(null)),
        "ece_null_95": defined(np.percentile(null, 95)),
    }


def _strategy(scores: Scores, risks: Array, folds: Array, draws: Array) -> Figures:
    labels, has_score = scores.labels, ~np.isnan(risks)

    def f1s(rows: Array | slice) -> tuple[float | None, float | None]:
        """At 0.5 and cross-validated. A row with no score is not flagged."""
        if not has_score.any():
            return None, None
        at_half = Confusion.of(labels[rows], risks[rows] >= THRESHOLD).f1
        return float(at_half), thresholds.cross_validated_f1(labels[rows], risks[rows], folds[rows])

    of_scored = f1s(has_score)
    of_all = of_scored if has_score.all() else f1s(slice(None))
    return scores.counts(risks) | {
        "auroc": metrics.auroc(labels, risks),
        "auroc_interval": interval(draws),
        "kappa": metrics.kappa(labels, risks),
        **dict(zip(("f1", "f1_cv", "f1_fixed", "f1_cv_fixed"), (*of_scored, *of_all), strict=True)),
        "ece": metrics.ece(labels, risks),
    }


def _baselines(scores: Scores) -> Figures:
    """Over the rows that the detector scored, so that the margin compares like with like."""
    kept = ~np.isnan(scores.headline)
    labels = scores.labels[kept]
    saved = [row["baselines"] for row, scored in zip(scores.labelled, kept, strict=True) if scored]
    repeats = [metrics.auroc(labels, column) for column in zip(*(row["tfidf"] for row in saved), strict=True)]
    known = [value for value in repeats if value is not None]
    return {
        "all_positive_f1": metrics.all_positive_f1(labels),
        "length_auroc": metrics.auroc(labels, [row["length"] for row in saved]),
        "tfidf_auroc": float(np.mean(known)) if known else None,
        "tfidf_auroc_sd": float(np.std(known, ddof=1)) if len(known) > 1 else None,
    }


def _selection(scores: Scores, strategies: dict[str, Figures], seed: int) -> Figures | None:
    aurocs = {
        name: figures["auroc"]
        for name, figures in strategies.items()
        if figures["auroc"] is not None and figures["coverage"] >= MIN_COVERAGE
    }
    targeted = [name for name in scores.about["targeted"] if name in aurocs]
    if len(targeted) < 2:
        return None
    held_out = split_half_auroc(scores.labels, [scores.risks[name] for name in targeted], scores.groups, seed)
    best = max(targeted, key=aurocs.__getitem__)
    generic = max((name for name in aurocs if name.startswith(GENERIC)), key=aurocs.__getitem__, default=None)
    return {
        "split_half_auroc": held_out,
        "best_in_sample": best,
        "best_in_sample_auroc": aurocs[best],
        "best_generic": generic,
        "best_generic_auroc": aurocs[generic] if generic else None,
        "wording_gain": margin(held_out, aurocs[generic] if generic else None),
    }


def split_half_auroc(labels: Array, strategies: list[Array], groups: list[str], seed: int = 0) -> float | None:
    """Choose the best strategy on half of the groups and take its AUROC on the others: the mean of twenty splits."""
    codes, random = group_codes(groups), np.random.default_rng(seed)
    count = codes.max() + 1
    choosing = np.stack([random.permutation(count)[codes] < count // 2 for _ in range(_SPLITS)], axis=1)
    chosen_on, judged_on = (
        np.stack([weighted_auroc(labels, risks, half.astype(float)) for risks in strategies])
        for half in (choosing, ~choosing)
    )
    held_out = judged_on[np.nan_to_num(chosen_on, nan=-1).argmax(axis=0), np.arange(_SPLITS)]
    held_out = held_out[~np.isnan(held_out) & ~np.isnan(chosen_on).all(axis=0)]
    return float(held_out.mean()) if len(held_out) else None
