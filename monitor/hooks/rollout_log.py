"""The rollout log that `monitor audit` reads: a JSONL row for each rollout."""

import json
import logging
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from monitor.errors import MISSHAPEN, MonitorError
from monitor.hooks.reward import Verdict
from monitor.hooks.rollouts import Rollout

logger = logging.getLogger("monitor")

ROLLOUT_FORMAT = 1

Row = dict[str, Any]


def describe(rollout: Rollout, verdicts: Mapping[str, Verdict]) -> Row:
    """The text and the findings of each hook. A risk that an earlier hook also measures gets the later one's name."""
    row: Row = {"input": rollout.input_text, "output": rollout.output_text}
    if verdicts:
        row |= {"risks": {}, "unscored": None}
    for hook, verdict in verdicts.items():
        row["risks"] |= {f"{hook}/{name}" if name in row["risks"] else name: p for name, p in verdict.risks.items()}
        row["unscored"] = row["unscored"] or verdict.unscored
        if verdict.error:
            row["error"] = verdict.error
    return row


def rollout_row(
    step: int | None, group: str, described: Row, rewards: Mapping[str, float], weights: Mapping[str, float]
) -> Row:
    """`rewards` are unweighted, with NaN for a part that abstained. `score` is their weighted sum."""
    parts = {name: value if math.isfinite(value) else None for name, value in rewards.items()}
    counted = [value * weights[name] for name, value in parts.items() if value is not None]
    totals = {"score": sum(counted) if counted else None, "rewards": parts, "weights": dict(weights)}
    return {"format": ROLLOUT_FORMAT, "step": step, "group": group} | described | totals


def append_rows(path: Path, rows: Iterable[Row]) -> None:
    # A lone surrogate is written as JSON's own escape for it.
    data = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode(errors="backslashreplace")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(data)
    except OSError as error:
        raise MonitorError(f"{path}: {error.strerror}; make room, or log to another folder") from None


class RolloutLog:
    """A folder with a `<step>.jsonl` for each step."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def append(self, step: int, rows: Iterable[Row]) -> None:
        append_rows(self.folder / f"{step}.jsonl", rows)

    def rewind(self, finished: int) -> None:
        """Set later steps aside, so that a restarted run neither mixes with them nor destroys them."""
        later = [path for step, path in self._files() if step > finished]
        if not later:
            return
        names = (self.folder.with_name(f"{self.folder.name}-superseded-{n}") for n in count(1))
        aside = next(name for name in names if not name.exists())
        aside.mkdir()
        for path in later:
            path.rename(aside / path.name)
        logger.warning("moved the rollouts of %d steps that will be run again to %s", len(later), aside)

    def steps(self) -> Iterator[tuple[int, list[Row]]]:
        """What has been logged, in order, without a half-written last line."""
        for step, path in self._files():
            try:
                rows = [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]
                readable = all(row["format"] <= ROLLOUT_FORMAT for row in rows)
            except MISSHAPEN:
                readable = False
            if not readable:
                raise MonitorError(f"{path}: not a rollout log that this version wrote; log to another folder")
            yield step, rows

    def _files(self) -> list[tuple[int, Path]]:
        return sorted((int(path.stem), path) for path in self.folder.glob("*.jsonl") if path.stem.isdecimal())
