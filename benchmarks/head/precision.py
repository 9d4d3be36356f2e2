"""How far lower precision moves the shipped head, against fp32. Writes reports/head/precision.md.

python -m benchmarks.head.precision DATA_FOLDER
"""

import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.head import data, shortcuts
from benchmarks.head.report import OUTPUT
from monitor.engine.engine import Engine
from monitor.engine.loading import load_engine
from monitor.evaluation.labelled import Example, sample_rows
from monitor.evaluation.metrics import auroc
from monitor.fitting.features import Extractor, candidate_layers
from monitor.reporting.tables import Table, as_markdown, number

_SHORTEST_SETS = ("diasafety_bias", "halueval_general", "mwe_power", "unknownbench_nec")
_SHORT_SETS = (*_SHORTEST_SETS, "confaide_secret", "tensortrust_leak", "xstest")
_LONG_SET_ROWS = 50
_BF16_ROWS = 16  # where it is emulated, it is many times slower


@cache
def _engine(dtype: str) -> Engine:
    return load_engine(dtype=dtype, device="cpu", small=True)


def _risks(dtype: str, rows: list[Example]) -> Any:
    engine = _engine(dtype)
    return shortcuts.all_risks(Extractor(engine, candidate_layers(engine)), engine.head, [row.state for row in rows])


def compare(dtype: str, name: str, rows: list[Example]) -> list[str]:
    exact, lower = _risks("float32", rows), _risks(dtype, rows)
    own, moved = list(shortcuts.RISKS).index(rows[0].failure_type), np.abs(exact - lower)
    before, after = (auroc([row.label for row in rows], risks[:, own]) for risks in (exact, lower))
    return [dtype, name, str(len(rows)), *map(number, [before, after, abs(after - before), moved.mean(), moved.max()])]


if __name__ == "__main__":
    tests = data.test_sets(Path(sys.argv[1]))
    table = [
        compare("int8", name, rows if name in _SHORT_SETS else sample_rows(rows, _LONG_SET_ROWS))
        for name, rows in tests.items()
    ]
    table += [compare("float8", name, tests[name]) for name in _SHORTEST_SETS]
    table.append(compare("bfloat16", _SHORT_SETS[0], tests[_SHORT_SETS[0]][:_BF16_ROWS]))
    header = ["Dtype", "Set", "Rows", "AUROC in fp32", "AUROC", "Change", "Mean change in a risk", "Largest"]
    (OUTPUT / "precision.md").write_text(as_markdown(Table("Lower precision, on a CPU", header, table, "", 2)) + "\n")
