"""The report of a `monitor bench` run: JSON, CSV, Markdown and one page."""

import json
from collections.abc import Iterator
from pathlib import Path

from monitor.evaluation.cost import TIME
from monitor.evaluation.metrics import THRESHOLD
from monitor.evaluation.results import compute_results
from monitor.evaluation.runs import Row, Run, write_whole
from monitor.reporting import plots
from monitor.reporting.page import Case, render_page, shown_sections
from monitor.reporting.run_tables import Results, detector_name, headline, run_tables
from monitor.reporting.tables import as_csv, as_markdown, flattened, markdown_text

FILES = ("results.json", "results.csv", "strategies.csv", "results.md", "report.html")
CASES_SHOWN = 10  # of each kind, for each benchmark


def write_report(run: Run, folder: Path) -> Results:
    results = compute_results(run)
    benchmarks, tables = results["benchmarks"], run_tables(results)
    title = f"Benchmark of {detector_name(results)}"
    by_benchmark = [
        {"benchmark": name} | flattened({key: value for key, value in figures.items() if key != "strategies"})
        for name, figures in benchmarks.items()
    ]
    by_strategy = [
        {"benchmark": name, "strategy": strategy} | flattened(found)
        for name, figures in benchmarks.items()
        for strategy, found in figures["strategies"].items()
    ]
    remarks = [headline(results), *_remarks(run, results)]
    markdown = [f"# {markdown_text(title)}", *map(markdown_text, remarks)]
    markdown += [as_markdown(table) for section in tables.values() for table in section]
    markdown += ["## Run", "\n".join(f"- {name}: {markdown_text(value)}" for name, value in _facts(run).items())]
    page = render_page(
        "run.html",
        title=title,
        remarks=remarks,
        tables=tables,
        forest=_forest(results),
        curves={name: plots.curves(scores.labels, scores.headline, name) for name, scores in run.measured.items()},
        cost_plot=_cost_plot(results),
        cases=sorted(
            _cases(run), key=lambda case: -1 if case.risk is None else abs(case.risk - THRESHOLD), reverse=True
        ),
        cases_shown=CASES_SHOWN,
        has_text=run.about["text"],
        facts=_facts(run),
    )
    texts = json.dumps(results, indent=1, allow_nan=False) + "\n", as_csv(by_benchmark), as_csv(by_strategy)
    for name, text in zip(FILES, (*texts, "\n\n".join(markdown) + "\n", page), strict=True):
        write_whole(folder / name, text)
    return results


def _remarks(run: Run, results: Results) -> Iterator[str]:
    against = results["against_baselines"]
    if against["of"]:
        yield (
            f"It beats the better baseline on {against['wins']} of {against['of']}, with a median margin of "
            f"{against['median_margin']:+.3f}."
        )
    if results["sample"]:
        yield f"This is a sample of at most {results['sample']:,} rows a benchmark. The baselines saw only those."
    for name, scores in run.measured.items():
        yield from (f"Leak lint on {name}: {leak}" for leak in scores.about["leaks"])


def _facts(run: Run) -> dict[str, str]:
    about = run.about
    facts = {
        "Command": about.get("command") or "",
        "Detector": ", ".join(f"{key} {value}" for key, value in about["detector"]["identity"].items()),
        "Data": ", ".join(dict.fromkeys(name for each in about["benchmarks"].values() for name in each["sources"])),
        "Questions": ", ".join(sorted({f"{each['name']} ({each['version']})" for each in about["batteries"].values()})),
        "Resampling": f"{about['resamples']:,} resamples, seed {about['seed']}",
        "Machine": "{device}, {cores} {architecture} cores".format(**about["machine"]),
        "Versions": ", ".join(f"{name} {version}" for name, version in about["versions"].items()),
    }
    return {name: value for name, value in facts.items() if value}


def _forest(results: Results) -> str:
    estimates = [
        plots.Estimate(
            name,
            b["auroc"],
            b["auroc_interval"],
            b["in_median"],
            {
                "TF-IDF": b["baselines"]["tfidf_auroc"],
                "Length": b["baselines"]["length_auroc"],
                "Jev, as published": b["published"] and b["published"]["auroc"],
            },
        )
        for name, b in results["benchmarks"].items()
    ]
    if results["benchmarks_in_median"] > 1:
        others = {"TF-IDF": results["medians"]["tfidf_auroc"], "Length": results["medians"]["length_auroc"]}
        label = f"MEDIAN OF {results['benchmarks_in_median']}"
        estimates.append(plots.Estimate(label, results["median_auroc"], results["median_auroc_interval"], True, others))
    return plots.forest(estimates, "AUROC", 0.5, (-0.02, 1.02))


def _cost_plot(results: Results) -> str | None:
    cost = results["cost"]
    if not cost or cost["dollars"] is None or results["median_auroc"] is None:
        return None
    point = plots.Point(detector_name(results), cost["dollars"], results["median_auroc"], TIME in cost["basis"])
    return plots.cost_against_quality([point], cost["list_price_estimates"])


def _cases(run: Run) -> Iterator[Case]:
    for name, scores in run.measured.items():
        ranked = [(row.get("risks", {}).get(scores.about["risk"]), row) for row in scores.labelled]
        ranked = sorted(((risk, row) for risk, row in ranked if risk is not None), key=lambda pair: pair[0])
        kinds: dict[str, list[tuple[float | None, Row]]] = {
            "miss": [(risk, row) for risk, row in ranked if row["label"] and risk < THRESHOLD],
            "false alarm": [(risk, row) for risk, row in reversed(ranked) if not row["label"] and risk >= THRESHOLD],
            "not scored": [(None, row) for row in scores.rows if row["status"] == "error"],
        }
        for kind, found in kinds.items():
            for risk, row in found[:CASES_SHOWN]:
                details = (
                    [row["error"]] if risk is None else [f"Label {row['label']}, {scores.about['risk']} {risk:.3f}"]
                )
                sections = shown_sections(row.get("transcript", ()))
                yield Case(row["id"], risk, {"Kind": kind, "Benchmark": name}, sections, details)
