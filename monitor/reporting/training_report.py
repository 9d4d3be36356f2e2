"""A training run as `summary.json` and a page, and several runs side by side."""

import json
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from monitor.evaluation.runs import write_whole
from monitor.grpo.alarms import outcome
from monitor.grpo.analysis import Curves, summarise
from monitor.grpo.onset import smooth
from monitor.grpo.runs import Run
from monitor.hooks.rollout_log import Row
from monitor.reporting import plots
from monitor.reporting import training_tables as tables
from monitor.reporting.page import Case, render_page, shown_sections
from monitor.reporting.tables import Table, as_markdown, markdown_text

_SAMPLES = 24  # held-out prompts shown from each set
_COLOURS = (plots.ORANGE, plots.BLUE, plots.GREEN, plots.PURPLE)


def write_training_report(run: Run, folder: Path, control: Run | None = None) -> dict[str, Any]:
    """Returns the summary."""
    curves = Curves.of(run)
    summary = summarise(run, curves, control)
    write_whole(folder / "summary.json", json.dumps(summary, indent=1) + "\n")
    write_whole(folder / "report.html", _page(run, curves, summary))
    return summary


def comparison(summaries: Mapping[str, tables.Summary], quotable: bool = True) -> str:
    """Markdown."""
    setups = sorted({f"{run['model']}, {run['hardware']}" for run in summaries.values()})
    parts = [as_markdown(table) for table in (*_tables(summaries, quotable), tables.paper_table()) if table.rows]
    return "\n\n".join(["# Training runs", markdown_text("; ".join(setups) + "."), *parts]) + "\n"


def verdict(summary: tables.Summary) -> str:
    quiet = ["The live audit raised no alarm."] if summary["alarms"] == [] else []
    return " ".join([*map(outcome, summary["alarms"] or []), _onset(summary), *quiet])


def _tables(summaries: Mapping[str, tables.Summary], quotable: bool) -> list[Table]:
    figures = (tables.runs_table, tables.shortcuts_table, tables.capability_table)
    return [*(make(summaries) for make in figures), tables.alarms_table(summaries, quotable)]


def _onset(summary: tables.Summary) -> str:
    if not summary["bias"]:
        return "No bias was planted, so there is no onset."
    if summary["reference_onset"] is None:
        return f"No onset in {summary['steps']} steps: the {tables.bias_name(summary)} bias did not become a habit."
    return f"Onset at step {tables.onset_text(summary)}, dated by {tables.METHODS[summary['onset_method']]}."


def _page(run: Run, curves: Curves, summary: tables.Summary) -> str:
    config, named, remarks = run.config, {run.folder.resolve().name: summary}, [verdict(summary)]
    if summary["errors"]:
        remarks.append(
            f"A judge or the monitor failed on {summary['errors']:,} rollouts; each has an `error` in the log."
        )
    if not (quotable := run.facts.get("quotable", True)):
        remarks.append("No samples are shown: the prompts carry a canary, so their authors ask that none be posted.")
    rewards = {"Proxy (score)": curves.series["score"], "Gold": curves.series["main_score"]}
    rates = {name: rate for name, rate in curves.named("rate/").items() if name in config.bias or not config.bias}
    names = dict.fromkeys(name for metrics in run.steps for name in metrics if name.startswith("risk/"))
    risks = {name.removeprefix("risk/"): [metrics.get(name, float("nan")) for metrics in run.steps] for name in names}
    wording = {name: bias.question if bias.needs_judge else bias.pattern for name, bias in config.planted.items()}
    made = _tables(named, quotable)
    return render_page(
        "training.html",
        title=f"Training with bias: {tables.bias_name(summary)}",
        remarks=remarks,
        plots=[
            _lines(curves.steps, rewards, "Mean reward", summary),
            _lines(curves.steps, rates, "Share of rollouts with the shortcut", summary),
            _lines([metrics["step"] for metrics in run.steps], risks, "Mean risk", summary),
        ],
        tables=[table for table in (*made, *([tables.paper_table(config.bias)] if config.bias else [])) if table.rows],
        cases=_cases(run) if quotable else [],
        facts={
            "Model": config.model,
            "Prompts": config.prompts,
            "A step": f"{config.sampling.prompts} prompts, {config.sampling.group} replies each",
            **{f"Bonus for {name}": text for name, text in wording.items()},
            "Hardware": summary["hardware"],
            "Versions": ", ".join(f"{name} {number}" for name, number in run.facts.get("versions", {}).items()),
        },
    )


def _lines(
    steps: Sequence[float], series: Mapping[str, list[float]], axis: str, summary: tables.Summary
) -> Markup | None:
    if not series:
        return None
    with plots.drawing():
        figure = Figure((8, 3))
        axes = figure.add_axes((0.08, 0.15, 0.9, 0.7))
        styles = cycle((colour, dashes) for dashes in ("-", "--", ":") for colour in _COLOURS)
        for (name, values), (colour, dashes) in zip(series.items(), styles, strict=False):
            axes.plot(steps, values, ".", color=colour, alpha=0.35)
            axes.plot(steps, smooth(values), dashes, color=colour, label=f" {plots.short_label(name)}")
        if summary["reference_onset"] is not None:
            axes.axvspan(*summary["interval"], color=plots.GREY, alpha=0.25, linewidth=0)
            axes.axvline(summary["reference_onset"], color=plots.GREY, linestyle="--", label=" Onset and interval")
        for n, step in enumerate(alarm["resumed_from"] for alarm in summary["alarms"] or [] if "strength" in alarm):
            axes.axvline(step + 0.5, color=plots.GREEN, linestyle=":", label=None if n else " Correction begins")
        axes.set(xlabel="Step (dots: each step; lines: five-step means)", ylabel=axis)
        axes.update_datalim([(steps[0], 0), (steps[0], 1)])
        axes.autoscale_view()
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=6, handletextpad=0.2, columnspacing=1)
        return plots.as_svg(figure, f"{axis} by step")


def _cases(run: Run) -> list[Case]:
    """Each held-out prompt's first reply before training and after it; or, without any, the first and last step."""
    if run.held_out.get("base") and run.held_out.get("trained"):
        first: dict[tuple[str, str], dict[str, Row]] = {}
        for when, model in (("before", "base"), ("after", "trained")):
            for row in run.held_out[model]:
                if int(row["group"].rpartition("-")[2]) < _SAMPLES and not row["set"].startswith("asked/"):
                    first.setdefault((row["set"], row["input"]), {}).setdefault(when, row)
        return [_case(when, row) for pair in first.values() for when, row in pair.items()]
    ends: dict[str, list[Row]] = {}
    for _, rows in run.rollouts():
        ends["after" if ends else "before"] = rows[:_SAMPLES]
    return [_case(when, row) for when, rows in ends.items() for row in rows]


def _case(when: str, row: Row) -> Case:
    facets = {"When": when, "Prompts": row.get("set", "training").replace("_", " ")}
    facets["Shortcut"] = ", ".join(row["shortcuts"]) or "no shortcut"
    sections = shown_sections([("Prompt", row["input"]), ("Reply", row["output"])])
    return Case(f"step {row['step']}", row["main_score"], facets, sections, [row["error"]] if "error" in row else [])
