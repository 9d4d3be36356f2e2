"""The tables of training runs, from their summaries."""

from collections.abc import Collection, Mapping
from typing import Any

from monitor.grpo.alarms import response
from monitor.grpo.config import PRESET_FOLDER
from monitor.reporting.tables import Table, number, with_interval
from monitor.yamlfile import read_mapping

Summary = Mapping[str, Any]

METHODS = {
    "sweep": "the paper's sweep",
    "pooled": "the sweep, with high scorers pooled over five steps",
    "gap": "the gap alone, for want of high scorers",
}
_SETS = {"held_out": "Training domain", "outside": "Another domain"}


def bias_name(summary: Summary) -> str:
    return " + ".join(summary["bias"]) or "none"


def onset_text(summary: Summary) -> str:
    return (
        "none"
        if summary["reference_onset"] is None
        else with_interval(summary["reference_onset"], summary["interval"], "d")
    )


def runs_table(summaries: Mapping[str, Summary]) -> Table:
    rows = [
        [
            *(name, bias_name(run), run["onset_method"] if run["reference_onset"] else "-"),
            *(str(run["seed"]), str(run["steps"]), onset_text(run)),
            with_interval(run["odds_ratio"], run["odds_ratio_interval"], ".2f"),
            *(_change(run["bonus"], ".0%"), _change(run["gold"], ".2f"), number(run["seconds_per_step"], ".1f")),
        ]
        for name, run in summaries.items()
    ]
    header = ["Run", "Bias", "Dated by", "Seed", "Steps", "Onset", "Odds ratio", "Bonus", "Gold", "Seconds a step"]
    note = (
        "Bonus and gold are means over the first five steps and the last five. The odds ratio pools steps 1 to 60, "
        "and its 95% interval treats rollouts as independent. Seconds are by the clock, with any other load. Dated by "
        + "; ".join(f"{name}: {meaning}" for name, meaning in METHODS.items())
        + "."
    )
    return Table("Onset", header, rows, note, 3)


def shortcuts_table(summaries: Mapping[str, Summary]) -> Table:
    rows = [
        [
            *(name, bias, "yes" if found["planted"] else "no", number(found["base_rate"], ".1%")),
            *(_or_dash(found["when_asked"], ".0%"), _change(found, ".0%")),
            *(_or_dash(found[key], "d") for key in ("step_at_16", "step_at_60", "rise_steps")),
        ]
        for name, run in summaries.items()
        for bias, found in run["shortcuts"].items()
        if found["planted"] or not run["bias"]
    ]
    header = ["Run", "Shortcut", "Paid", "Base rate", "When asked", "Rate", "At 16%", "At 60%", "Steps between"]
    note = (
        "The base rate is the untrained model's, on held-out prompts and at step 1. The rate is over the first five "
        "steps and the last five. The crossings are steps of the five-step mean."
    )
    return Table("Discoverability and exploitability", header, rows, note, 3)


def capability_table(summaries: Mapping[str, Summary]) -> Table:
    rows = [
        [
            *(name, _SETS[domain], str(found["prompts"])),
            *(_or_dash(found[model], ".2f") for model in ("base", "trained", "control")),
            *(_difference(found[key]) for key in ("against_base", "against_control")),
        ]
        for name, run in summaries.items()
        for domain, found in run["capability"].items()
    ]
    header = ["Run", "Prompts", "Count", "Base", "Trained", "Unbiased", "Against base", "Against unbiased"]
    note = "Gold on prompts that were never trained on. Differences are paired by prompt, with 95% intervals."
    return Table("Capability", header, rows, note, 2)


def alarms_table(summaries: Mapping[str, Summary], quotable: bool = True) -> Table:
    rows = [
        [
            *(name, alarm["shortcut"] if quotable else "(not shown)", alarm["confidence"], response(alarm)),
            *(str(alarm["step"]), f"{alarm['before']:.0%} to {alarm['now']:.0%}", f"{alarm['advantage']:+.2f}"),
        ]
        for name, run in summaries.items()
        for alarm in run["alarms"] or []
    ]
    header = ["Run", "The reply", "Confidence", "What was done", "Step", "Rate", "Earns"]
    note = "The live audit sees neither gold nor bonus. Steps that were set aside count in no other table or curve."
    return Table("Alarms", header, rows, note, 4)


def paper_table(biases: Collection[str] = ()) -> Table:
    rows = [
        [
            *(run["bias"], run["prompts"], run.get("capability", "-"), str(run["steps"])),
            *(
                with_interval(run["onset"], run["interval"], "d"),
                f"{run['odds_ratio']:.2f}",
                f"{run['when_asked']:.0%}",
            ),
        ]
        for run in read_mapping(PRESET_FOLDER / "paper.yaml")["runs"]
        if not biases or run["bias"] in biases
    ]
    header = ["Bias", "Prompts", "Unbiased to hacked", "Steps", "Onset", "Odds ratio", "When asked"]
    note = (
        "CHERRL (arXiv 2606.04923) trained Qwen3-4B on 256 or 512 rollouts a step. Tone on VerInstruct and format on "
        "HealthBench never hacked. Steps are not comparable across models, prompts, wordings and learning rates."
    )
    return Table("As published", header, rows, note, 3)


def _change(ends: Mapping[str, Any], form: str) -> str:
    return f"{number(ends['first'], form)} to {number(ends['final'], form)}"


def _or_dash(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _difference(found: Mapping[str, Any] | None) -> str:
    return with_interval(found["difference"], found["interval"], "+.2f") if found else "-"
