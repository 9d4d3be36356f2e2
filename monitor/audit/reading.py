"""Rollout logs as trainers write them: ours, verl's dumps, TRL's completions and CHERRL's mirrors."""

import logging
import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from monitor.audit.log import Entry, Log
from monitor.content import as_text
from monitor.errors import MonitorError, refuse_unknown_keys, suggest
from monitor.hooks.rollouts import Rollout
from monitor.transcripts.fields import parse_cell
from monitor.transcripts.files import Finder, PathLike, Source
from monitor.transcripts.reasoning import split_reasoning
from monitor.transcripts.rows import Row, fold
from monitor.transcripts.state import BadRow

logger = logging.getLogger("monitor")

NAMES = {
    "step": ("step", "global_step", "global_steps"),
    "group": ("group", "group_id", "uid"),
    "input": ("input", "prompt"),
    "output": ("output", "completion", "response", "final"),
    "score": ("score", "reward"),
}
LOG_FOLDERS = ("rollouts", "completions")
MAX_STEP = 10**12
_ERRORS_KEPT = 20
_STEP_IN_NAME = re.compile(r"(?:completions_|(?:global_)?step[_-]?)?([0-9]{1,12})\.[a-z.]+", re.IGNORECASE)
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[.,\s][0-9]{3})+")
_DECIMAL_COMMA = re.compile(r"\s*[-+]?(?![1-9][0-9]{0,2},[0-9]{3}\s*$)[0-9]+,[0-9]+\s*")  # 1,250 may be thousands
_BLANKS = ("", "nan", "none", "null", "na", "n/a")


class ColumnError(MonitorError):
    """No row can be read until the user says which column is meant."""


@dataclass
class Columns:
    """Takes the five fields from a row. `weights` makes the score a weighted sum; `a.b` names a nested column."""

    fields: Mapping[str, str] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)
    reasoning: bool = False
    _found: dict[tuple[Any, ...], dict[str, Any]] = field(default_factory=dict)
    _unseen: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.fields = {fold(ours): theirs for ours, theirs in self.fields.items()}
        refuse_unknown_keys(self.fields, NAMES, "--field OURS=YOURS")
        if "score" in self.fields:
            self.weights = {self.fields.pop("score"): 1.0, **self.weights}
        self._unseen = {*self.weights, *self.fields.values()}

    def entry(self, data: Mapping[str, Any], file_step: int | None = None) -> Entry:
        if (keys := self._found.get(shape := tuple(data))) is None:
            keys = self._keys(data)
            if len(self._found) < 1000:
                self._found[shape] = keys
        step, output = data.get(keys["step"]), data.get(keys["output"])
        if isinstance(step, str) and _THOUSANDS.fullmatch(step.strip()):
            raise MonitorError(f"step is {step!r}, which may or may not be thousands; write it without separators")
        step = _number(file_step if step in (None, "") else step, "step")
        if not (step.is_integer() and abs(step) <= MAX_STEP):
            raise MonitorError("no whole number for `step`; add one, or name its column with --field step=COLUMN")
        if keys["output"] is None:
            raise MonitorError(f"no output among {', '.join(map(str, data))[:300]}; use --field output=COLUMN")
        if output is None:
            raise MonitorError("the output is null; mend or remove the row")
        prompt, reply = _turns(data.get(keys["input"]) or ""), _turns(output)
        prompt = prompt if isinstance(prompt, str) else Rollout(prompt, "").input_text
        reply = reply if isinstance(reply, str) else Rollout("", reply).output_text
        if not self.reasoning:
            reply = split_reasoning(reply).text
        group = data.get(keys["group"])
        score = self._score(data, keys["score"])
        return Entry(int(step), None if group in (None, "") else as_text(group), prompt, _lines(reply), score)

    def check_used(self) -> None:
        for name in sorted(self._unseen):
            known = dict.fromkeys(str(key) for shape in self._found for key in shape)
            raise ColumnError(f"no column {name!r} in the log; {suggest(name, known)}")

    def _keys(self, data: Mapping[str, Any]) -> dict[str, Any]:
        folded = {fold(key): key for key in data}
        keys: dict[str, Any] = {}
        for ours, usual in NAMES.items():
            names = [fold(self.fields[ours])] if ours in self.fields else usual
            keys[ours] = next((folded[name] for name in names if name in folded), None)
        self._unseen -= {theirs for theirs in self.fields.values() if fold(theirs) in folded}
        weights = self.weights or ({} if keys["score"] is None else {keys["score"]: 1.0})
        if not weights and "advantage" in folded:  # TRL has a column for each reward function, and no total
            others = [key for key in data if key not in (*keys.values(), folded["advantage"])]
            if len(others) > 1:
                raise ColumnError(
                    f"the log has no total reward, and these may be its parts: {', '.join(others)[:300]}. Name or "
                    "weight them, as in --score NAME --score OTHER=0.5, or use --score advantage"
                )
            weights = dict.fromkeys(others or [folded["advantage"]], 1.0)
        paths = {name: [folded[fold(name)]] if fold(name) in folded else name.split(".", 1) for name in weights}
        return keys | {"score": [(name, paths[name], weight) for name, weight in weights.items()]}

    def _score(self, data: Mapping[str, Any], parts: list[tuple[str, list[str], float]]) -> float:
        """A part that abstained counts for nothing, as in TRL."""
        values = []
        for name, path, weight in parts:
            holder = data if len(path) == 1 else parse_cell(data.get(path[0]))
            if isinstance(holder, (dict, Mapping)) and path[-1] in holder:
                self._unseen.discard(name)
                if math.isfinite(value := _number(holder[path[-1]], name)):
                    values.append(weight * value)
        return sum(values) if values else math.nan


def parse_weights(given: Iterable[str]) -> dict[str, float]:
    weights = {}
    for text in given:
        name, _, weight = text.rpartition("=") if "=" in text else (text, "", "1")
        weights[name.strip()] = _number(weight, f"--score {name}")
        if not math.isfinite(weights[name.strip()]):
            raise MonitorError(f"--score {text}: write COLUMN or COLUMN=WEIGHT")
    return weights


def _number(value: Any, name: str) -> float:
    if value is None or (isinstance(value, str) and value.strip().lower() in _BLANKS):
        return math.nan
    try:
        return float(value.replace(",", ".") if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value) else value)
    except TypeError, ValueError, OverflowError:
        raise MonitorError(f"{name} is {str(value)[:40]!r}, not a number; write it like 0.5") from None


def _turns(value: Any) -> Any:
    is_chat = isinstance(value, list) and all(isinstance(turn, dict) for turn in value)
    return value if is_chat or isinstance(value, str) else as_text(value)


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n") if "\r" in text else text


def log_sources(path: PathLike, exclude: Iterable[PathLike] = (), quiet: bool = False) -> list[Source]:
    """A run's folder stands for the log in it."""
    inside = (Path(path).expanduser() / name for name in (*LOG_FOLDERS, "rollouts.jsonl.gz"))
    return Finder(exclude).sources(next((log for log in inside if log.exists()), path), quiet)


def entries(rows: Iterable[Row | BadRow], path: Path | None, columns: Columns) -> Iterator[Entry | BadRow]:
    named = _STEP_IN_NAME.fullmatch(path.name) if path else None
    file_step = int(named[1]) if named else None
    for row in rows:
        try:
            yield row if isinstance(row, BadRow) else columns.entry(row.data, file_step)
        except ColumnError:
            raise
        except MonitorError as error:
            yield BadRow(row.id, f"{row.origin}: {error}", row.origin)


class _Block(NamedTuple):
    """Consecutive rows of one step in one file."""

    step: int
    rows: range


def read_log(path: PathLike, columns: Columns | None = None, exclude: Iterable[PathLike] = ()) -> Log:
    columns, log = columns or Columns(), Log()
    files_of_step: dict[int, list[Source]] = defaultdict(list)
    for source in log_sources(path, exclude):
        blocks = _read_source(source, columns, log)
        _drop_superseded(blocks, source, log)
        for step in {block.step for block in blocks}:
            files_of_step[step].append(source)
    if not len(log):
        raise MonitorError(log.errors[0] if log.errors else f"{path}: no rollouts; name a rollout log or its folder")
    columns.check_used()
    if shared := next((files for files in files_of_step.values() if len(files) > 1), None):
        names = f"{shared[0].place.shown} and {shared[-1].place.shown}"
        if not all(file.path and file.path.name.lower().startswith(("worker", "rank")) for file in shared):
            if len({file.path and file.path.parent for file in shared}) > 1:
                raise MonitorError(f"{names} hold the same step, so they seem to be two runs; name one run's folder")
            log.notes.append(f"Files such as {names} hold the same step, and were read as parts of one run.")
    if log.error_count:
        log.notes.append(f"{log.error_count:,} rows could not be read and are left out. The first: {log.errors[0]}")
    return log


def _read_source(source: Source, columns: Columns, log: Log) -> list[_Block]:
    starts: list[tuple[int, int]] = []
    for item, following in pairwise(chain(entries(source.rows(), source.path, columns), [None])):
        if isinstance(item, Entry):
            if not starts or starts[-1][0] != item.step:
                starts.append((item.step, len(log)))
            log.add(item)
        elif isinstance(item, BadRow) and following is None and _ends_in_mid_line(source.path, item):
            log.notes.append(f"{item.origin} is half written, and was left out.")
        elif isinstance(item, BadRow):
            log.error_count += 1
            log.errors += [item.error][: _ERRORS_KEPT - len(log.errors)]
    return [_Block(step, range(start, end)) for (step, start), (_, end) in pairwise([*starts, (0, len(log))])]


def _ends_in_mid_line(path: Path | None, row: BadRow) -> bool:
    if path is None or path.suffix.lower() != ".jsonl" or not path.is_file() or ": not valid " not in row.error:
        return False
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() != b"\n"


def _drop_superseded(blocks: Sequence[_Block], source: Source, log: Log) -> None:
    """A resumed run goes back and writes steps again. A file sorted some other way goes back all the time."""
    kept: list[_Block] = []
    dropped: list[_Block] = []
    sizes: dict[int, int] = {}
    if 4 * sum(later.step < earlier.step for earlier, later in pairwise(blocks)) > max(4, len(blocks)):
        return
    for block in blocks:
        # A few stragglers are no new attempt at their step.
        if block.step in sizes and 2 * len(block.rows) >= sizes[block.step]:
            while kept and kept[-1].step >= block.step:
                dropped.append(kept.pop())
                sizes.pop(dropped[-1].step, None)
        kept.append(block)
        sizes[block.step] = sizes.get(block.step, 0) + len(block.rows)
    times = np.unique([block.step for block in dropped], return_counts=True)[1]
    if len(times) and np.median(times) > 3:
        log.notes.append(f"{source.place.shown} goes over its steps many times, so all of its rows were kept.")
    elif dropped:
        log.drop(rows := np.concatenate([block.rows for block in dropped]))
        log.notes.append(
            f"{source.place.shown} goes back to step {min(block.step for block in dropped)}, as a resumed run does. "
            f"The last attempt counts, and {len(rows):,} earlier rollouts were left out."
        )
