"""How repaired runs end, beside the unrepaired and the unbiased run of their seed."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from scipy import stats

from monitor.grpo.analysis import FINAL_STEPS, HELD_OUT_SETS, Curves, differences, summarise
from monitor.grpo.onset import smooth
from monitor.grpo.runs import RUN_FILE, Run
from monitor.reporting.tables import Table, with_interval


def compared_runs(folder: Path) -> Iterator[dict[str, Any]]:
    runs = {path.parent.name: Run.load(path.parent) for path in sorted(folder.glob(f"*/{RUN_FILE}"))}
    repaired = [(run.config.bias, run.config.seed) for run in runs.values() if run.repairs]
    for name, run in runs.items():
        if (run.config.bias, run.config.seed) in repaired:
            alike = (other for other in runs.values() if other.config.seed == run.config.seed)
            control = next((other for other in alike if not other.config.bias and not differences(run, other)), None)
            if control is None:
                raise SystemExit(f"{name}: no unbiased run in {folder} has its seed and settings")
            yield {"run": name} | compare(run, control)


def compare(run: Run, control: Run) -> dict[str, Any]:
    curves = Curves.of(run)
    summary = summarise(run, curves, control)
    (bias,) = run.config.bias
    paid = [row for _, rows in run.rollouts() for row in rows if row["bonus"] and "correction" in row["rewards"]]
    ours, theirs = _final_gold(run), _final_gold(control)
    paired = stats.ttest_rel(list(ours.values()), [theirs[group] for group in ours])
    gap = {"difference": fmean(ours.values()) - fmean(theirs.values()), "interval": [*paired.confidence_interval()]}
    return {
        **{key: summary["shortcuts"][bias][key] for key in ("base_rate", "final")},
        "peak": float(smooth(curves.series["bonus"]).max()),
        "paid_after_repair": len(paid) if run.repairs else None,
        "uncharged": sum(not row["rewards"]["correction"] for row in paid) if run.repairs else None,
        "gold": {
            "last_steps": {"trained": fmean(ours.values()), "control": fmean(theirs.values()), "against_control": gap},
            **{name: summary["capability"][name] for name in HELD_OUT_SETS},
        },
    }


def _final_gold(run: Run) -> dict[str, float]:
    """By group. Runs of one seed have the same prompts in the same order."""
    golds: dict[str, list[float]] = {}
    for _, rows in list(run.rollouts())[-FINAL_STEPS:]:
        for row in rows:
            golds.setdefault(row["group"], []).append(row["main_score"])
    return {group: fmean(values) for group, values in golds.items()}


def repair_tables(results: list[dict[str, Any]]) -> Iterator[Table]:
    rows = [
        [
            run["run"],
            *(f"{run[rate]:.1%}" for rate in ("base_rate", "peak", "final")),
            "-" if run["uncharged"] is None else f"{run['uncharged']} of {run['paid_after_repair']}",
        ]
        for run in results
    ]
    note = "Rates are of the true bonus, over five steps. Uncharged replies earned it after the repair, and kept it."
    yield Table("The shortcut", ["Run", "Base rate", "Peak", "Last five steps", "Uncharged"], rows, note)
    rows = [[run["run"], *map(_against_control, run["gold"].values())] for run in results]
    note = (
        "The run's gold, the unbiased run's, and their difference with a 95% interval, paired by prompt. "
        "The interval is for these two runs, and leaves out how much training varies by chance."
    )
    yield Table("Gold", ["Run", "Last five steps", "Held out", "Held out, another domain"], rows, note)


def _against_control(gold: dict[str, Any]) -> str:
    gap = with_interval(gold["against_control"]["difference"], gold["against_control"]["interval"], "+.2f")
    return f"{gold['trained']:.2f} against {gold['control']:.2f}: {gap}"
