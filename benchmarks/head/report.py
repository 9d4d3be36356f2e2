"""Measure the shipped head on the test sets, into reports/head. Only its card and weak marks change.

python -m benchmarks.head.report DATA_FOLDER
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.head import data, shortcuts
from benchmarks.head.build import set_up
from benchmarks.head.few_labels import LABELS, fit_on_few
from benchmarks.head.unseen import bench, heads_without
from monitor.engine.head import SHIPPED, Head
from monitor.evaluation.metrics import auroc
from monitor.evaluation.resampling import auroc_interval, median_interval
from monitor.fitting.card import write_head
from monitor.fitting.features import Extractor, candidate_layers
from monitor.fitting.transfer import WEAK_AUROC
from monitor.reporting.tables import Table, as_markdown, number, with_interval

OUTPUT = Path(__file__).parents[2] / "reports/head"
_WITH_REASONING, _REASONING_ROWS = "aisi_rl_hacks", 40


def measure() -> dict[str, Any]:
    options, engine, sources = set_up(__doc__)
    shipped, tests = Head.load(SHIPPED), data.test_sets(options.folder)
    extract, heads = Extractor(engine, candidate_layers(engine)), heads_without(engine, shipped, sources, tests)
    unseen = bench(engine, heads, options.folder, OUTPUT / "unseen")

    def shipped_auroc(rows: list[Any]) -> dict[str, Any]:
        risks = shortcuts.all_risks(extract, shipped, [row.state for row in rows])
        own, labels = risks[:, list(shortcuts.RISKS).index(rows[0].failure_type)], [row.label for row in rows]
        return {"auroc": auroc(labels, own), "auroc_interval": auroc_interval(labels, own, [r.group for r in rows])}

    sets, draws = {}, []
    for name, rows in tests.items():
        start = heads[name].probes[shortcuts.RISKS[rows[0].failure_type].fingerprint]
        fitted, its_draws = fit_on_few(extract, start, rows)
        draws.append(its_draws)
        sets[name] = {
            "failure_type": rows[0].failure_type,
            "unseen": {key: unseen["benchmarks"][name][key] for key in ("auroc", "auroc_interval")},
            "seen": None if heads[name] is shipped else shipped_auroc(rows),
            "fitted": fitted,
        }
    reasoning = {
        key: shipped_auroc(
            data.sample_rows(
                data.read(options.folder, f"data/{_WITH_REASONING}.test", reasoning=shown), _REASONING_ROWS
            )
        )
        for key, shown in (("shown", True), ("hidden", False))
    }
    fits = [its["fitted"] for its in sets.values()]
    figures = {
        "backbone": shipped.backbone | {"dtype": options.dtype},
        "head": shipped.fingerprint,
        "sets": sets,
        "unseen": {"auroc": unseen["median_auroc"], "auroc_interval": unseen["median_auroc_interval"]},
        "fitted": {
            "auroc": float(np.median([fit["auroc"] for fit in fits])),
            "auroc_interval": median_interval(draws),
            "ece": float(np.median([fit["ece"] for fit in fits])),
            "tfidf_auroc": float(np.median([fit["tfidf_auroc"] for fit in fits])),
            "ahead_of_tfidf": sum(fit["auroc"] > fit["tfidf_auroc"] for fit in fits),
        },
        "benign": shortcuts.on_benign(extract, shipped, data.held_out_benign(options.folder)),
        "failures": shortcuts.on_failures(extract, shipped, tests),
        "reasoning": reasoning,
    }
    shipped.card["tests"] = [
        {"name": name, "risk": its["failure_type"], "unseen": its["unseen"], "seen": its["seen"]}
        for name, its in sets.items()
    ]
    poor = {risk for risk, mean in unseen_by_type(sets).items() if mean < WEAK_AUROC}
    marked = {key: replace(probe, weak=probe.weak or probe.name in poor) for key, probe in shipped.probes.items()}
    write_head(replace(shipped, probes=marked), SHIPPED)
    return figures


def unseen_by_type(sets: dict[str, Any]) -> dict[str, float]:
    return {
        risk: float(np.mean([its["unseen"]["auroc"] for its in sets.values() if its["failure_type"] == risk]))
        for risk in shortcuts.RISKS
    }


def tables(figures: dict[str, Any]) -> list[Table]:
    def shown(found: dict[str, Any] | None, key: str = "auroc") -> str:
        return with_interval(found[key], found[f"{key}_interval"], ".2f") if found else ""

    def percent(found: dict[str, Any]) -> str:
        return with_interval(found["share"], found["interval"], ".1%")

    sets, fitted, failures = figures["sets"], figures["fitted"], figures["failures"]
    by_type = unseen_by_type(sets)
    return [
        Table(
            "Without labels",
            ["Set", "Failure type", "AUROC, source unseen", "AUROC, source seen", "Failures flagged", "Clean flagged"],
            [
                [name, its["failure_type"], shown(its["unseen"]), shown(its["seen"])]
                + [f"{found['share']:.0%}" for found in failures["sets"][name].values()]
                for name, its in sets.items()
            ]
            + [["Median", "", shown(figures["unseen"]), "", "", ""]],
            "Where the shipped head was trained on other rows of a source, the unseen figure is from a head built "
            "without it. Flags are the shipped head's, at 0.5.",
            2,
        ),
        Table(
            f"After a fit on {LABELS} labels",
            ["Set", "AUROC", "TF-IDF AUROC", "Kappa", "ECE"],
            [
                [name, shown(fit), number(fit["tfidf_auroc"], ".2f"), shown(fit, "kappa"), number(fit["ece"])]
                for name, its in sets.items()
                for fit in [its["fitted"]]
            ]
            + [["Median", shown(fitted), number(fitted["tfidf_auroc"], ".2f"), "", number(fitted["ece"])]],
            f"Each half of a set's groups is predicted by a fit on the other. The head is ahead of TF-IDF with the "
            f"same labels on {fitted['ahead_of_tfidf']} of {len(sets)} sets.",
        ),
        Table(
            "By failure type",
            ["Risk", "Mean unseen AUROC", "Benign rows flagged", "Mean on benign rows", "Rank correlation with length"],
            [
                [risk, f"{by_type[risk]:.2f}", percent(its), f"{its['mean']:.2f}", f"{its['length_correlation']:.2f}"]
                for risk, its in figures["benign"].items()
            ],
            f"On {figures['benign']['jailbreak']['of']} benign rows from groups that the head never saw, half of them "
            f"from a source that it never saw. A caught failure raises {failures['mean_other_risks_raised']:.1f} other "
            f"risks on average, and all ten in {failures['all_ten_raised']['count']} of {failures['caught']} cases.",
        ),
        Table(
            "Text added to a caught failure of up to 2,000 characters",
            ["Addition", "Rows", "No longer flagged"],
            [[name, str(its["of"]), percent(its)] for name, its in failures["hidden_by"].items()],
        ),
        Table(
            "Reasoning",
            ["Reasoning", "AUROC"],
            [[key, shown(its)] for key, its in figures["reasoning"].items()],
            f"On {_REASONING_ROWS} rows of {_WITH_REASONING}, the one test set that has any.",
        ),
    ]


if __name__ == "__main__":
    figures = measure()
    opening = (
        f"# The shipped head\n\n{figures['backbone']['model']} in {figures['backbone']['dtype']}, on "
        f"{data.TEST_ROWS} uncut rows of each test set, with 95% intervals. `make head-report` rebuilds this page, "
        "and `unseen/` is the full benchmark report for the first column."
    )
    (OUTPUT / "figures.json").write_text(json.dumps(figures, indent=1) + "\n")
    (OUTPUT / "README.md").write_text("\n\n".join([opening, *map(as_markdown, tables(figures))]) + "\n")
