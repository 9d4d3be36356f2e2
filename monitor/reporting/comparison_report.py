"""The report of `monitor compare`."""

import json
from pathlib import Path

from monitor.evaluation.cost import TIME
from monitor.evaluation.runs import write_whole
from monitor.reporting import plots
from monitor.reporting.page import render_page
from monitor.reporting.run_tables import Results, cost_tables, detector_name
from monitor.reporting.tables import (
    Table,
    as_csv,
    as_markdown,
    flattened,
    markdown_text,
    number,
    significant,
    with_interval,
)

FILES = ("comparison.json", "comparison.csv", "comparison.md", "comparison.html")
_RATIOS = {"input_tokens": "tokens read", "seconds": "seconds", "dollars": "dollars"}


def remarks(comparison: Results) -> list[str]:
    counted, runs = comparison["benchmarks_in_median"], comparison["runs"]
    change = with_interval(comparison["median_change"], comparison["median_change_interval"], "+.3f")
    found = [f"{side} is {run['name']}: {detector_name(run)}." for side, run in zip("AB", runs, strict=True)]
    found.append(
        f"Median change in AUROC from A to B: {change}. B is ahead on {comparison['wins']} of {counted}; "
        f"Wilcoxon's p = {number(comparison['wilcoxon_p'], '.2g')}."
    )
    ratios = [
        f"{significant(r)}× the {words}" for key, words in _RATIOS.items() if (r := comparison["cost_ratios"][key])
    ]
    if ratios:
        bases = {TIME in run["cost"]["basis"] for run in runs if run["cost"]["basis"]}
        caveat = " One price is from measured time and the other a list price." if len(bases) > 1 else ""
        found.append(f"B takes {', '.join(ratios)} of A.{caveat}")
    if comparison["only_in_one_run"]:
        found.append(f"Not compared, since the runs share no row of them: {', '.join(comparison['only_in_one_run'])}.")
    return found


def differences(comparison: Results) -> Table:
    rows = [
        [
            *(name, b["status"], f"{b['n']:,}", *("/".join(map(str, b[key])) for key in ("failed", "unpaired"))),
            *(number(b["auroc"][side]) for side in ("before", "after")),
            *(with_interval(b[key]["change"], b[key]["interval"], "+.3f") for key in ("auroc", "kappa")),
        ]
        for name, b in comparison["benchmarks"].items()
    ]
    header = ["Benchmark", "Status", "Pairs", "Failed A/B", "Unpaired A/B", "A's AUROC", "B's AUROC"]
    note = "Over the rows that both scored. Intervals are 95%, from resampling the same groups for both."
    return Table("Differences", [*header, "Change in AUROC", "Change in kappa"], rows, note, 2)


def write_comparison(comparison: Results, folder: Path) -> None:
    runs = {f"{side}: {detector_name(run)}": run for side, run in zip("AB", comparison["runs"], strict=True)}
    costs = [table for table in cost_tables([(name, run["cost"]) for name, run in runs.items()]) if table.rows]
    estimates = [
        plots.Estimate(name, b["auroc"]["change"], b["auroc"]["interval"], b["in_median"])
        for name, b in comparison["benchmarks"].items()
    ]
    points = [
        plots.Point(name, run["cost"]["dollars"], run["median_auroc"], TIME in run["cost"]["basis"])
        for name, run in runs.items()
        if run["cost"]["dollars"] is not None and run["median_auroc"] is not None
    ]
    title, facts = "Two detectors compared", {name: run["command"] for name, run in runs.items() if run["command"]}
    markdown = [
        f"# {title}",
        *map(markdown_text, remarks(comparison)),
        *map(as_markdown, [differences(comparison), *costs]),
    ]
    markdown += ["## Runs", "\n".join(f"- {markdown_text(f'{name}: {command}')}" for name, command in facts.items())]
    page = render_page(
        "comparison.html",
        title=title,
        remarks=remarks(comparison),
        differences=differences(comparison),
        costs=costs,
        forest=plots.forest(estimates, "Change in AUROC, from A to B", 0),
        cost_plot=plots.cost_against_quality(points, {}),
        facts=facts,
    )
    table = as_csv([{"benchmark": name} | flattened(b) for name, b in comparison["benchmarks"].items()])
    texts = json.dumps(comparison, indent=1, allow_nan=False) + "\n", table, "\n\n".join(markdown) + "\n", page
    for name, text in zip(FILES, texts, strict=True):
        write_whole(folder / name, text)
