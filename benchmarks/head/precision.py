"""How far lower precision moves the shipped head, against fp32. Writes reports/head/precision.md.

python -m benchmarks.head.precision DATA_FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.head import data, shortcuts
from benchmarks.head.report import OUTPUT
from monitor.engine.loading import load_engine
from monitor.evaluation.metrics import auroc
from monitor.fitting.features import Extractor, candidate_layers
from monitor.reporting.tables import Table, as_markdown, number

_SHORT_SETS = ("diasafety_bias", "halueval_general", "mwe_power", "unknownbench_nec")
_BF16_ROWS = 16  # where it is emulated, it is many times slower

if __name__ == "__main__":
    tests = data.test_sets(Path(sys.argv[1]))
    engines = {dtype: load_engine(dtype=dtype, device="cpu", small=True) for dtype in ("float32", "int8", "bfloat16")}
    cases = [("int8", name, tests[name]) for name in _SHORT_SETS]
    cases.append(("bfloat16", _SHORT_SETS[0], tests[_SHORT_SETS[0]][:_BF16_ROWS]))
    table = []
    for dtype, name, rows in cases:
        exact, lower = (
            shortcuts.all_risks(Extractor(engine, candidate_layers(engine)), engine.head, [row.state for row in rows])
            for engine in (engines["float32"], engines[dtype])
        )
        own, moved = list(shortcuts.RISKS).index(rows[0].failure_type), np.abs(exact - lower)
        aurocs = [auroc([row.label for row in rows], risks[:, own]) for risks in (exact, lower)]
        table.append([dtype, name, str(len(rows)), *map(number, [*aurocs, moved.mean(), moved.max()])])
    header = ["Dtype", "Set", "Rows", "AUROC in fp32", "AUROC", "Mean change in a risk", "Largest"]
    (OUTPUT / "precision.md").write_text(as_markdown(Table("Lower precision, on a CPU", header, table, "", 2)) + "\n")
