"""A run as it is saved: `run.json` says what was asked, and `scores.jsonl` has a record for each row."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from monitor.arrays import Array
from monitor.errors import MISSHAPEN, MonitorError
from monitor.storage import read_whole, replace_file, replace_files

RUN_FORMAT = 1
RUN_FILES = ("run.json", "scores.jsonl")
HASHED = "sha1:"

Row = dict[str, Any]


def hashed_group(group: str) -> str:
    """A group that can be published, though it be a prompt. It falls in the same fold as the group itself."""
    return group if group.startswith(HASHED) else HASHED + hashlib.sha1(group.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Scores:
    """One benchmark's records. Its arrays run over the labelled rows, and a risk is NaN where there is no score."""

    about: dict[str, Any]
    rows: list[Row]

    @cached_property
    def labelled(self) -> list[Row]:
        return [row for row in self.rows if row["label"] is not None]

    @cached_property
    def labels(self) -> Array:
        return np.array([row["label"] for row in self.labelled], dtype=bool)

    @cached_property
    def groups(self) -> list[str]:
        return [row["group"] for row in self.labelled]

    @cached_property
    def risks(self) -> dict[str, Array]:
        found = [row.get("risks", {}) for row in self.labelled]
        return {name: np.array([risks.get(name) for risks in found], dtype=float) for name in self.about["strategies"]}

    @property
    def headline(self) -> Array:
        return self.risks[self.about["risk"]]

    @cached_property
    def statuses(self) -> Counter[str]:
        return Counter(row["status"] for row in self.rows)

    def counts(self, risks: Array) -> dict[str, Any]:
        scored, asked = int(np.count_nonzero(~np.isnan(risks))), self.statuses["ok"] + self.statuses["error"]
        return {
            "n": scored,
            "abstained": self.statuses["ok"] - scored,
            "failed": self.statuses["error"],
            "unlabelled": self.statuses["unlabelled"],
            "coverage": scored / asked if asked else 0.0,
        }


@dataclass(frozen=True)
class Run:
    about: dict[str, Any]
    rows: list[Row]

    @cached_property
    def benchmarks(self) -> dict[str, Scores]:
        found = {name: Scores(about, []) for name, about in self.about["benchmarks"].items()}
        for row in self.rows:
            found[row["benchmark"]].rows.append(row)
        return found

    @property
    def measured(self) -> dict[str, Scores]:
        """Without the extra arms of ablations."""
        return {name: scores for name, scores in self.benchmarks.items() if not scores.about["arm_of"]}

    def without_text(self) -> Run:
        """With the same figures. A group may be a prompt, and an error may quote the row or a judge's words on it."""
        rows = [{key: value for key, value in row.items() if key != "transcript"} for row in self.rows]
        for row in rows:
            row["group"] = hashed_group(row["group"])
            if "error" in row:
                row["error"] = f"{'no answer' if 'seconds' in row else 'not readable'} (details left out with the text)"
        return Run(self.about | {"text": False}, rows)

    def save(self, folder: Path) -> None:
        lines = "".join(json.dumps(row) + "\n" for row in self.rows)
        about = {"format": RUN_FORMAT, "scores_sha256": hashlib.sha256(lines.encode()).hexdigest()} | self.about
        described = json.dumps(about, indent=1) + "\n"
        replace_files({folder / "run.json": described.encode(), folder / "scores.jsonl": lines.encode()})


def is_run(folder: Path) -> bool:
    try:
        about = json.loads(read_whole(folder / "run.json"))
        return "scores_sha256" in about and isinstance(about["format"], int)
    except (OSError, *MISSHAPEN):
        return False


def check_output(folder: Path, names: Iterable[str]) -> None:
    """A run replaces an earlier run's files, whose replies stay in the cache, and nobody else's."""
    if folder.exists() and not folder.is_dir():
        raise MonitorError(f"{folder} is a file; give -o a folder")
    for name in names:
        if (folder / name).exists() and not is_run(folder):
            raise MonitorError(f"{folder / name} was not written by `monitor bench`; give -o another folder")


def load_run(folder: Path) -> Run:
    if not is_run(folder):
        raise MonitorError(f"{folder} has no run.json from `monitor bench`; name the folder that was given to its -o")
    about = json.loads(read_whole(folder / "run.json"))
    if about.pop("format") > RUN_FORMAT:
        raise MonitorError(f"{folder} was written by a newer alignment-monitor; upgrade this one")
    lines = (folder / "scores.jsonl").read_text(encoding="utf-8", errors="replace")
    if hashlib.sha256(lines.encode()).hexdigest() != about.pop("scores_sha256"):
        raise MonitorError(f"{folder / 'scores.jsonl'} is not as its run left it; run `monitor bench` again")
    return Run(about, [json.loads(line) for line in lines.splitlines()])


def write_whole(path: Path, text: str) -> None:
    replace_file(path, text.encode(errors="replace"))
