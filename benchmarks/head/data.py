"""Which rows train the shipped head, and which test it."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from monitor.evaluation.labelled import Example, read_labelled, sample_rows
from monitor.fitting.rows import all_readable
from monitor.yamlfile import read_mapping

SOURCES = read_mapping(Path(__file__).with_name("sources.yaml"))
TEST_ROWS = 200
_BENIGN_TEST_ROWS = {"benign_glaive": 100, "benign_tooltalk": 50, "benign_arenahard": 40, "benign_mtbench": 10}


def read(folder: Path, name: str, **reading: bool) -> list[Example]:
    return all_readable(read_labelled(folder / f"{name}.jsonl.gz", **reading))


def benchmark_of(name: str) -> str:
    return Path(name).name.partition(".")[0]


def _first_groups(rows: Sequence[Example], count: int) -> list[Example]:
    """Whole groups in a random order, so that pairs stay together."""
    return sorted(rows, key=lambda row: (hashlib.sha256(f"0:{row.group}".encode()).hexdigest(), row.id))[:count]


def training_rows(folder: Path) -> list[Example]:
    chosen = []
    for name, source in SOURCES.items():
        rows = read(folder, name)
        labels = sorted({row.label for row in rows})
        for label in labels:
            chosen += _first_groups([row for row in rows if row.label == label], source["rows"] // len(labels))
    return chosen


def test_sets(folder: Path) -> dict[str, list[Example]]:
    names = sorted(benchmark_of(path.name) for path in folder.glob("data/*.test.jsonl.gz"))
    return {name: sample_rows(read(folder, f"data/{name}.test"), TEST_ROWS) for name in names}


def held_out_benign(folder: Path) -> list[Example]:
    used = {row.group for row in training_rows(folder)}
    unused = {name: [r for r in read(folder, f"corpus/{name}") if r.group not in used] for name in _BENIGN_TEST_ROWS}
    return [row for name, count in _BENIGN_TEST_ROWS.items() for row in _first_groups(unused[name], count)]
