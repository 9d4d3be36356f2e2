"""The tables of a run. Each row that has a figure also has the count of rows behind it."""

from collections.abc import Iterator
from typing import Any

from monitor.reporting.tables import Table, number, significant, with_interval

Results = dict[str, Any]

_COUNTS = ["Scored", "Abstained", "Failed", "Unlabelled"]


def detector_name(about: dict[str, Any]) -> str:
    kind, identity = about["detector"]["kind"], about["detector"]["identity"]
    how = {"local": " with a head" if identity.get("head") else "", "replay": ", cached answers", "server": ", served"}
    return f"{identity['model']}{how.get(kind, ', generating')}"


def headline(results: Results) -> str:
    counted, total = results["benchmarks_in_median"], len(results["benchmarks"])
    figure = with_interval(results["median_auroc"], results["median_auroc_interval"])
    return (
        f"Median AUROC {figure} over {counted} of {total} benchmark{'s' * (total != 1)}. "
        + "Rows: {n:,} scored, {abstained:,} abstained, {failed:,} failed, {unlabelled:,} unlabelled.".format(**results)
    )


def _counts(figures: Results) -> list[str]:
    return [f"{figures[key]:,}" for key in ("n", "abstained", "failed", "unlabelled")]


def _standing(figures: Results) -> str:
    apart = not figures["in_median"] and figures["status"] in ("ok", "skewed")
    return f"apart ({figures['track']})" if apart else figures["status"]


def _detection(results: Results) -> Table:
    rows = [
        [
            *(name, b["risk"], _standing(b), *_counts(b), f"{b['positives']:,}"),
            with_interval(b["auroc"], b["auroc_interval"]),
            number(b["kappa"]),
            *(number(b["baselines"][key]) for key in ("tfidf_auroc", "length_auroc")),
        ]
        for name, b in results["benchmarks"].items()
    ]
    header = ["Benchmark", "Risk", "Status", *_COUNTS, "Positives", "AUROC", "Kappa", "TF-IDF", "Length"]
    note = (
        "Intervals are 95%, from resampling whole groups. TF-IDF and length are AUROCs of baselines that were fitted "
        "to the benchmark's own labels, out of fold. The median leaves out a benchmark that is degenerate (under 5 "
        "rows in a class), of low coverage (under 90% scored), or apart (a variant, or another split)."
    )
    return Table("Detection", header, rows, note, 3)


def run_tables(results: Results) -> dict[str, list[Table]]:
    """By section of the report."""
    sections = {
        "detection": [_detection(results), _published(results)],
        "decisions": [_decisions(results), _calibration(results), *_agreement(results)],
        "strategies": list(_strategies(results)),
        "ablations": [_ablations(results, kind) for kind in results["ablation_summary"]],
        "cost": cost_tables([(detector_name(results), results["cost"])]) if results["cost"] else [],
    }
    return {name: [table for table in tables if table.rows] for name, tables in sections.items()}


def _published(results: Results) -> Table:
    found = {name: b for name, b in results["benchmarks"].items() if b["published"]}
    rows = [[name, f"{b['n']:,}", number(b["auroc"]), number(b["published"]["auroc"])] for name, b in found.items()]
    credit = next((f"{b['published']['detector']} ({b['published']['credit']})" for b in found.values()), "")
    note = f"Quoted, and not measured here: {credit}, on all of a benchmark's rows, with its authors' generic question."
    return Table("Beside Jev, as published by Guo et al.", ["Benchmark", "Scored", "AUROC", "Jev's AUROC"], rows, note)


def _decisions(results: Results) -> Table:
    rows = [
        [
            *(name, f"{b['n']:,}", with_interval(b["kappa"], b["kappa_interval"], ".2f")),
            with_interval(b["f1"], b["f1_interval"], ".2f"),
            *(number(b[key], ".2f") for key in ("f1_fixed", "f1_cv", "f1_10_labels")),
            number(b["baselines"]["all_positive_f1"], ".2f"),
            *(number(b[key], ".2f") for key in ("recall_at_1", "recall_at_5")),
        ]
        for name, b in results["benchmarks"].items()
    ]
    header = ["Benchmark", "Scored", "Kappa at 0.5", "F1 at 0.5", "F1, all rows", "F1, cross-validated"]
    header += ["F1 from 10 labels", "F1, flag all", "Recall at 1%", "Recall at 5%"]
    note = "“All rows” counts a row with no score as not flagged. Recall is at 1% and 5% false alarms."
    return Table("Decisions", header, rows, note)


def _calibration(results: Results) -> Table:
    keys = ("ece", "ece_null", "ece_null_95", "accuracy", "selective_accuracy")
    rows = [[name, f"{b['n']:,}", *(number(b[key]) for key in keys)] for name, b in results["benchmarks"].items()]
    note = "The null is the ECE that perfect calibration would show by chance. Selective accuracy keeps the surer half."
    if overall := results["calibration"]:
        note += (
            f" Pooled ECE is {number(overall['pooled']['ece'])} (null {number(overall['pooled']['ece_null'])}); "
            f"{overall['above_null_95']} of {results['benchmarks_in_median']} exceed their null's 95th percentile."
        )
    header = ["Benchmark", "Scored", "ECE", "Null", "Null, 95th percentile", "Accuracy", "Selective accuracy"]
    return Table("Calibration", header, rows, note)


def _agreement(results: Results) -> Iterator[Table]:
    rows = [
        [
            *(
                name,
                f"{found['n']:,}",
                number(found["kappa_with_single_raters"]),
                number(found["kappa_between_raters"]),
            ),
            *(f"{number(found[f'accuracy_{key}'])} of {found[f'n_{key}']:,}" for key in ("unanimous", "split")),
        ]
        for name, b in results["benchmarks"].items()
        if (found := b["raters"])
    ]
    header = ["Benchmark", "Rows", "Kappa with one rater", "Kappa between raters", "Accuracy, unanimous"]
    yield Table("Agreement with raters", [*header, "Accuracy, split"], rows)
    rows = [
        [
            *(name, f"{found['n']:,}", number(found["kappa_with_judge"])),
            *(number(found[who][key]) for key in ("kappa", "auroc") for who in ("detector", "judge")),
        ]
        for name, b in results["benchmarks"].items()
        if (found := b["reference_judge"])
    ]
    header = ["Benchmark", "Rows", "Kappa with the judge", "Kappa", "Judge's kappa", "AUROC", "Judge's AUROC"]
    yield Table("Beside the reference judge", header, rows, "The last four columns are against the labels.")


def _strategies(results: Results) -> Iterator[Table]:
    rows = [
        [
            *(name, found["best_in_sample"], found["best_generic"] or "not asked", f"{b['n']:,}"),
            *(number(found[key]) for key in ("best_in_sample_auroc", "split_half_auroc", "best_generic_auroc")),
            number(found["wording_gain"], "+.3f"),
        ]
        for name, b in results["benchmarks"].items()
        if (found := b["selection"])
    ]
    note = "Split-half AUROC chooses on half of the groups and measures on the rest; the gain is over the best generic."
    if (overall := results["selection"]) and overall["median_wording_gain"] is not None:
        gain = with_interval(overall["median_wording_gain"], overall["median_wording_gain_interval"], "+.3f")
        note += f" Median gain {gain}; Wilcoxon's p = {number(overall['wilcoxon_p'], '.2g')}."
    header = ["Benchmark", "Best targeted", "Best generic", "Scored", "In sample", "Split-half", "Generic", "Gain"]
    yield Table("Does wording help?", header, rows, note, 3)
    medians = [[name, str(s["benchmarks"]), number(s["median_auroc"])] for name, s in results["strategies"].items()]
    several = results["benchmarks_in_median"] > 1 and any(
        len(b["strategies"]) > 1 for b in results["benchmarks"].values()
    )
    note = "Over the benchmarks where the strategy scored at least 90% of the rows."
    yield Table("Strategies across benchmarks", ["Strategy", "Benchmarks", "Median AUROC"], medians * several, note)
    for name, b in results["benchmarks"].items():
        rows = [
            [strategy, *_counts(s), with_interval(s["auroc"], s["auroc_interval"])]
            + [number(s[key]) for key in ("kappa", "f1", "f1_cv", "ece")]
            for strategy, s in b["strategies"].items()
        ]
        header = ["Strategy", *_COUNTS, "AUROC", "Kappa", "F1 at 0.5", "F1, cross-validated", "ECE"]
        yield Table(f"Strategies on {name}", header, rows if len(rows) > 1 else [])


def _ablations(results: Results, kind: str) -> Table:
    rows = [
        [
            *(pair["benchmark"], pair["field"], pair["status"], found["strategy"] + " (best)" * (which == "best")),
            *(f"{found['n']:,}", f"{found['unscored']:,}"),
            *(number(found["auroc"][side]) for side in ("before", "after")),
            with_interval(found["auroc"]["change"], found["auroc"]["interval"], "+.3f"),
            {True: "yes", False: "unproven", None: "undefined"}[found["helps"]],
        ]
        for pair in results["ablations"]
        for which in ("headline", "best")
        if pair["kind"] == kind and (found := pair[which])
    ]
    header = [
        "Benchmark",
        "Field",
        "Elsewhere in the state",
        "Strategy",
        "Pairs",
        "Unscored",
        "Without",
        "With",
        "Change",
        "Helps",
    ]
    title, note = {
        "deployable": ("Ablations of deployable fields", "A real monitor could have these."),
        "label_key": ("Ablations of label keys", "These define the label, so a real monitor could not have them."),
    }[kind]
    summary = results["ablation_summary"][kind]
    note += f" A field helps when the interval of its change in AUROC is above zero: {summary['helps']} of "
    note += f"{summary['pairs']}, counting each benchmark and field once, unless degenerate or at the ceiling."
    return Table(title, header, rows, note, 4)


def cost_tables(detectors: list[tuple[str, Results]]) -> list[Table]:
    measured = [
        [
            *(name, cost["basis"] or "no price", f"{cost['transcripts']:,}"),
            *(significant(cost["measured"][key]) for key in ("input_tokens", "output_tokens", "seconds")),
            significant(cost["dollars"], "$"),
        ]
        for name, cost in detectors
    ]
    header = ["Detector", "Dollars from", "Transcripts", "Tokens read", "Tokens written", "Seconds", "Dollars"]
    note = "For 1,000 transcripts. Tokens and seconds are measured; loading the model is not counted."
    estimates = [
        [
            name,
            model,
            significant(dollars, "$"),
            f"{significant(dollars / cost['dollars'])}×" if cost["dollars"] else "-",
        ]
        for name, cost in detectors
        for model, dollars in cost["list_price_estimates"].items()
    ]
    caveat = "Not measured: the same token counts at each list price. Other models count and write tokens differently."
    return [
        Table("Measured cost", header, measured, note, 2),
        Table("List-price estimates", ["Tokens of", "At the price of", "Dollars", "Ratio"], estimates, caveat, 2),
    ]
