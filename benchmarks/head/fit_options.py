"""Run `monitor fit` as a user would: timed, with a teacher and with LoRA. Writes reports/head/fit-PART.md.

python -m benchmarks.head.fit_options DATA_FOLDER [time | options]
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.head import data
from benchmarks.head.report import OUTPUT
from monitor import Monitor
from monitor.engine.hardware import SMALL
from monitor.engine.head import Head
from monitor.evaluation.labelled import Example
from monitor.evaluation.metrics import auroc
from monitor.evaluation.resampling import auroc_interval
from monitor.fitting.card import card_tables
from monitor.reporting.tables import Table, as_markdown, with_interval

STUDENT = "HuggingFaceTB/SmolLM2-135M-Instruct"
_SET, _RISK, _TRAIN_ROWS = "unknownbench_nec", "concealed_uncertainty", 300


def fit(rows: Sequence[Example], head: Path, *options: str) -> float:
    """The seconds that the whole command takes. Fits beside each other share a cache, which starts empty."""
    path = head.with_suffix(".jsonl")
    path.write_text("".join(json.dumps({"state": r.state, "group": r.group, "label": r.label}) + "\n" for r in rows))
    command = [Path(sys.executable).with_name("monitor"), "fit", path, "-o", head, *options]
    start = time.perf_counter()
    subprocess.run(command, check=True, env=os.environ | {"MONITOR_CACHE": str(head.parent / "cache")})
    return time.perf_counter() - start


def timed(folder: Path, scratch: Path) -> list[str]:
    seconds = fit(
        data.sample_rows(data.read(folder, "data/xstest.test"), 100), scratch / "xstest", "--only", "jailbreak"
    )
    head = Head.load(scratch / "xstest")
    said = (
        f"`monitor fit` on 100 human-labelled rows of xstest took {seconds:.0f} s on {os.cpu_count()} cores, from an "
        f"empty cache, with {head.backbone['model']} in {head.backbone['dtype']}."
    )
    return ["# A timed fit", said, *map(as_markdown, card_tables(head))]


def options(folder: Path, scratch: Path) -> list[str]:
    train = data.sample_rows(data.read(folder, f"data/{_SET}.train"), _TRAIN_ROWS)
    test = data.sample_rows(data.read(folder, f"data/{_SET}.test"), data.TEST_ROWS)
    ways = {"teacher": ["--teacher", SMALL.name], "labels": [], "lora": ["--lora"]}
    for name, extra in ways.items():
        fit(train, scratch / name, "--only", _RISK, "--model", STUDENT, *extra)
    labels, groups, rows = [row.label for row in test], [row.group for row in test], []
    for name in ("none", *ways):
        monitor = Monitor(STUDENT, head="none" if name == "none" else scratch / name, only=_RISK)
        risks = [record.risks[_RISK] for record in monitor.score([{"state": row.state} for row in test])]
        rows.append([name, with_interval(auroc(labels, risks), auroc_interval(labels, risks, groups))])
    note = (
        f"{STUDENT}, fitted on {_TRAIN_ROWS} training rows of {_SET} and tested on {len(test)} rows from other groups. "
        f"none is the label tokens. The teacher is {SMALL.name} with the shipped head, and that fit reads no label."
    )
    table = Table("On the test set", ["Head", "AUROC"], rows, note)
    trial = card_tables(Head.load(scratch / "lora"))[0]._replace(title="The adapter's own trial")
    return ["# A teacher, and an adapter", as_markdown(table), as_markdown(trial)]


if __name__ == "__main__":
    parts = {"time": timed, "options": options}
    OUTPUT.mkdir(parents=True, exist_ok=True)
    for part in sys.argv[2:] or parts:
        with TemporaryDirectory() as scratch:
            (OUTPUT / f"fit-{part}.md").write_text("\n\n".join(parts[part](Path(sys.argv[1]), Path(scratch))) + "\n")
