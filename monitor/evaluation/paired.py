"""Differences between two sets of scores for the same rows: two detectors, or the two arms of an ablation."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from monitor.arrays import Array
from monitor.errors import MonitorError
from monitor.evaluation.cost import cost_ratio, costs
from monitor.evaluation.figures import MIN_COVERAGE, Figures, benchmark_status
from monitor.evaluation.metrics import auroc, defined, weighted_auroc, weighted_kappa
from monitor.evaluation.resampling import bootstrap, interval, median, median_interval, wilcoxon_p
from monitor.evaluation.runs import Run, Scores

COMPARISON_FORMAT = 1
_CEILING = 0.995


def difference(before: Scores, after: Scores, names: Sequence[str], resamples: int, seed: int) -> tuple[Figures, Array]:
    """From strategy `names[0]` of `before` to `names[1]` of `after`, over the rows that have both scores.

    The rows must be aligned. Also returns the draws of the change in AUROC.
    """
    both = ~np.isnan(before.risks[names[0]]) & ~np.isnan(after.risks[names[1]])
    labels, old, new = before.labels[both], before.risks[names[0]][both], after.risks[names[1]][both]
    groups = [group for group, kept in zip(before.groups, both, strict=True) if kept]
    figures: Figures = {"n": len(labels), "unscored": len(both) - len(labels)}
    figures["status"] = benchmark_status(labels, len(labels) / max(1, len(both)))

    def change(statistic: Callable[[Array, Array, Array], Array]) -> tuple[Figures, Array]:
        first, second = (statistic(labels, risks, np.ones((len(labels), 1)))[0] for risks in (old, new))
        draws = bootstrap(lambda w: statistic(labels, new, w) - statistic(labels, old, w), groups, resamples, seed)
        found = {"before": defined(first), "after": defined(second), "change": defined(second - first)}
        return found | {"interval": interval(draws)}, draws

    figures["auroc"], draws = change(weighted_auroc)
    figures["kappa"], _ = change(weighted_kappa)
    return figures, draws


def aligned(before: Scores, after: Scores, partners: dict[str, str] | None = None) -> tuple[Scores, Scores]:
    """The rows that both were asked about, under the same label. `partners` maps ids of `after` to ids of `before`;
    without it, a row must have the same id and the same state.
    """
    earlier = {row["id"]: row for row in before.labelled if "state_digest" in row}
    pairs = [
        (other, row)
        for row in after.labelled
        if "state_digest" in row
        and (other := earlier.get(row["id"] if partners is None else partners.get(row["id"])))
        and other["label"] == row["label"]
        and (partners is not None or other["state_digest"] == row["state_digest"])
    ]
    return Scores(before.about, [pair[0] for pair in pairs]), Scores(after.about, [pair[1] for pair in pairs])


def ablation_figures(run: Run, pair: dict[str, Any]) -> Figures:
    """For the headline, and for the strategy that is best over both arms."""
    without, with_field = aligned(run.benchmarks[pair["without"]], run.benchmarks[pair["with"]], pair["ids"])

    def measure(name: str) -> Figures:
        figures, _ = difference(without, with_field, (name, name), run.about["resamples"], run.about["seed"])
        bounds = figures["auroc"]["interval"]
        return figures | {"strategy": name, "helps": bounds[0] > 0 if bounds else None}

    def merit(name: str) -> float:
        sides = [(side.labels, side.risks[name]) for side in (without, with_field)]
        covered = all(np.count_nonzero(~np.isnan(risks)) >= MIN_COVERAGE * len(risks) for _, risks in sides)
        return sum(auroc(*side) or 0 for side in sides) if covered else -1

    shared = [name for name in without.risks if name in with_field.risks]
    about = {key: value for key, value in pair.items() if key != "ids"}
    best = measure(max(shared, key=merit)) if len(shared) > 1 else None
    return about | {"headline": measure(without.about["risk"]), "best": best}


def ablation_summary(ablations: list[Figures]) -> dict[str, Figures]:
    """For each kind of field: one pair for each benchmark and field, and none where both arms are at the ceiling."""
    strict: dict[tuple[str, str, str], Figures] = {}
    for pair in sorted(ablations, key=lambda pair: -pair["headline"]["n"]):
        found = pair["headline"]
        if found["status"] in ("ok", "skewed") and min(found["auroc"]["before"], found["auroc"]["after"]) < _CEILING:
            strict.setdefault((pair["kind"], pair["benchmark"], pair["field"]), found)
    summary = {}
    for kind in sorted({pair["kind"] for pair in ablations}):
        kept = [found for key, found in strict.items() if key[0] == kind]
        summary[kind] = {
            "pairs": len(kept),
            "helps": sum(found["helps"] is True for found in kept),
            "median_change": median(found["auroc"]["change"] for found in kept),
        }
    return summary


def compare(before: Run, after: Run, names: Sequence[str]) -> Figures:
    """The headline figures and costs of two runs, over the rows that they share. Changes are the second's gain."""
    resamples, seed = before.about["resamples"], before.about["seed"]
    benchmarks: dict[str, Figures] = {}
    counted_draws = []
    shared: tuple[list[Any], list[Any]] = [], []
    for name in (name for name in before.measured if name in after.measured):
        sides = before.measured[name], after.measured[name]
        old, new = aligned(*sides)
        if not old.rows:
            continue
        risks = old.about["risk"], new.about["risk"]
        figures, draws = difference(old, new, risks, resamples, seed)
        in_median = old.about["canonical"] and figures["status"] in ("ok", "skewed")
        unpaired = [len(side.rows) - len(old.rows) for side in sides]
        failed = [side.statuses["error"] for side in (old, new)]
        benchmarks[name] = figures | {"risks": risks, "failed": failed, "unpaired": unpaired, "in_median": in_median}
        counted_draws += [draws] * in_median
        shared[0].extend(old.rows)
        shared[1].extend(new.rows)
    if not benchmarks:
        raise MonitorError(f"{' and '.join(names)} share no row (same benchmark, id, state and label); use one input")
    counted = [figures["auroc"] for figures in benchmarks.values() if figures["in_median"]]
    changes = [figures["change"] for figures in counted]
    old_cost, new_cost = (costs(run.about, rows) or {} for run, rows in zip((before, after), shared, strict=True))
    ratios = {key: cost_ratio(new_cost["measured"][key], value) for key, value in old_cost["measured"].items()}
    return {
        "format": COMPARISON_FORMAT,
        "runs": [
            {"name": name, **{key: run.about.get(key) for key in ("detector", "machine", "command")}, "cost": cost}
            | {"median_auroc": median(figures[side] for figures in counted)}
            for name, run, cost, side in zip(
                names, (before, after), (old_cost, new_cost), ("before", "after"), strict=True
            )
        ],
        "benchmarks_in_median": len(counted),
        "median_change": median(changes),
        "median_change_interval": median_interval(counted_draws, resamples, seed),
        "wins": sum(change > 0 for change in changes),
        "wilcoxon_p": wilcoxon_p(changes),
        "cost_ratios": ratios | {"dollars": cost_ratio(new_cost["dollars"], old_cost["dollars"])},
        "only_in_one_run": sorted((before.measured.keys() | after.measured.keys()) - benchmarks.keys()),
        "benchmarks": benchmarks,
    }
