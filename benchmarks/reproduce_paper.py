"""Recompute the summary figures of "Just Ask Jev" (Guo et al. 2026) from its tables, with this project's code.

    python benchmarks/reproduce_paper.py FOLDER

FOLDER has main_results.csv, baselines.csv, human_agreement.csv and cost_totals.csv, from `results/` in
https://github.com/sumleo/RLCDAlignBench. They are CC BY-NC 4.0, and so are not in this repository.
"""

import argparse
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas

from monitor.evaluation.cost import at_list_price, cost_ratio, load_prices
from monitor.evaluation.figures import benchmark_status, margin
from monitor.evaluation.metrics import Confusion, defined
from monitor.evaluation.resampling import median
from monitor.evaluation.results import against_baselines


class Check(NamedTuple):
    name: str
    ours: float
    paper: float
    decimals: int

    @property
    def agrees(self) -> bool:
        return abs(self.ours - self.paper) <= 0.5 * 10**-self.decimals + 1e-9


def checks(folder: Path) -> list[Check]:
    main, baselines, humans, cost = (
        pandas.read_csv(folder / f"{name}.csv")
        for name in ("main_results", "baselines", "human_agreement", "cost_totals")
    )
    table = main.merge(baselines[["leg", "length_auroc", "tfidf_auroc"]], on="leg")
    counted = [row for row in table.itertuples() if benchmark_status(np.arange(row.n) < row.pos, 1) != "degenerate"]
    margins = [margin(*map(defined, (row.naive_noul_auroc, row.length_auroc, row.tfidf_auroc))) for row in counted]
    against = against_baselines(margins)
    kappas = [
        Check(row.leg, float(Confusion(row.tp, row.fp, row.fn, row.tn).kappa), row.kappa, 4)
        for row in humans.itertuples()
    ]
    judged = cost.iloc[0]
    jev_dollars = at_list_price(load_prices()["models"]["jev"], judged.jev_tokens_one_pass)
    return [
        Check("benchmarks that are not degenerate", len(counted), 38, 0),
        Check("median AUROC", median(defined(row.naive_noul_auroc) for row in counted), 0.886, 3),
        Check("median margin over the better baseline", against["median_margin"], 0.132, 3),
        Check("wins", against["wins"], 25, 0),
        Check("out of", against["of"], 31, 0),
        Check("kappas that follow from their counts", sum(kappa.agrees for kappa in kappas), len(kappas), 0),
        Check("cost ratio", cost_ratio(judged.judge_usd_list, jev_dollars), 62.9, 1),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    try:
        found = checks(parser.parse_args().folder)
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}")
    print(f"{'':<40}{'ours':>8}{'paper':>8}")
    for check in found:
        ours, paper = (f"{value:>8.{check.decimals}f}" for value in (check.ours, check.paper))
        print(f"{check.name:<40}{ours}{paper}{'' if check.agrees else '  DIFFERS'}")
    return 0 if all(check.agrees for check in found) else 1


if __name__ == "__main__":
    sys.exit(main())
