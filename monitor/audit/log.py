"""A run as the audit sees it. It has no place for anything but step, group, input, output and score."""

import hashlib
import math
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BufferedRandom
from typing import Any, NamedTuple, cast

import numpy as np

from monitor.arrays import Array
from monitor.audit.patterns import Pattern
from monitor.errors import MonitorError

_STRANGERS = 8  # rollouts without siblings are compared with this many others of their step


class Entry(NamedTuple):
    step: int
    group: str | None  # without one, a step's rollouts that share their input are a group
    input: str
    output: str
    score: float  # NaN if there is none


class _Texts:
    """Texts in an unnamed temporary file, so that memory does not grow with their size."""

    def __init__(self) -> None:
        self._file = cast(BufferedRandom, tempfile.TemporaryFile(buffering=2**16))  # noqa: SIM115
        self._ends, self._reading = array("q", [0]), False
        weakref.finalize(self, self._file.raw.close)  # without a flush, which a full disk would fail

    def add(self, data: bytes) -> int:
        if self._reading:
            self._file.seek(self._ends[-1])
            self._reading = False
        try:
            self._ends.append(self._ends[-1] + self._file.write(data))
        except OSError as error:
            raise _no_room(error) from None
        return len(self._ends) - 2

    def __getitem__(self, number: int) -> str:
        self._reading = True
        try:
            self._file.seek(start := self._ends[number])  # which writes what is still in the buffer
        except OSError as error:
            raise _no_room(error) from None
        return self._file.read(self._ends[number + 1] - start).decode()

    @property
    def mean_size(self) -> float:
        return self._ends[-1] / max(1, len(self._ends) - 1)


def _no_room(error: OSError) -> MonitorError:
    return MonitorError(f"cannot keep the log's texts: {error.strerror}; set TMPDIR to a folder with room")


class Log:
    """Rollouts, numbered from 0 in the order of their arrival."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.notes: list[str] = []  # what a reader of the result should know about the log
        self.errors: list[str] = []  # the first few rows that could not be read
        self.error_count = 0
        self.outputs, self._inputs = _Texts(), _Texts()
        self._input_numbers: dict[bytes, int] = {}
        self._last_input: str | None = None
        self._group_numbers: dict[tuple[int, str | int], int] = {}
        self._step, self._group, self._input, self._score = array("q"), array("q"), array("q"), array("d")
        self._kept = bytearray()
        for entry in entries:
            self.add(entry)

    def __len__(self) -> int:
        return len(self._step)

    def add(self, entry: Entry) -> None:
        number = self._input[-1] if entry.input == self._last_input else self._input_number(entry.input)
        group = (entry.step, number if entry.group is None else entry.group)
        self._group.append(self._group_numbers.setdefault(group, len(self._group_numbers)))
        self._step.append(entry.step)
        self._input.append(number)
        self._score.append(entry.score if math.isfinite(entry.score) else math.nan)
        self._kept.append(True)
        self._last_input = entry.input  # siblings come together
        self.outputs.add(entry.output.strip().encode(errors="replace"))

    def _input_number(self, text: str) -> int:
        prompt = text.encode(errors="replace")
        if (number := self._input_numbers.get(key := hashlib.sha1(prompt).digest())) is None:
            number = self._input_numbers[key] = self._inputs.add(prompt)
        return number

    def drop(self, rows: Array) -> None:
        np.frombuffer(self._kept, bool)[rows] = False

    def input(self, row: int) -> str:
        return self._inputs[self._input[row]]

    def entry(self, row: int) -> Entry:
        return Entry(self._step[row], str(self._group[row]), self.input(row), self.outputs[row], self._score[row])

    def whole(self, dropped_too: bool = False) -> Sample:
        step, group, score = np.array(self._step), np.array(self._group), np.array(self._score)
        rows = np.flatnonzero(np.frombuffer(self._kept, bool) | dropped_too)
        rows = rows[np.lexsort((group[rows], step[rows]))]
        step, group = step[rows], group[rows]
        opens = np.diff(group, prepend=-1) != 0
        if not (siblings := 3 * opens.sum() <= 2 * len(rows)):
            opens = (np.arange(len(rows)) - np.searchsorted(step, step)) % _STRANGERS == 0
        return Sample(self, rows, step, np.cumsum(opens) - 1, score[rows], bool(siblings))

    def count(self, patterns: Sequence[Pattern], rows: Iterable[int]) -> Array:
        """[rollout, pattern]: whether the rollout shows it."""
        lowered = (self.outputs[row].lower() for row in rows if patterns)
        found = np.fromiter((pattern.found(text) for text in lowered for pattern in patterns), bool)
        return found.reshape(-1, max(1, len(patterns)))


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a log's rollouts, in order of step and then of group. Groups are numbered from 0 without gaps."""

    log: Log
    rows: Array
    step: Array
    group: Array
    score: Array
    siblings: bool  # false where a group is merely some rollouts of one step

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: Array) -> Sample:
        group = np.cumsum(np.diff(self.group[chosen], prepend=-1) != 0) - 1
        return Sample(self.log, self.rows[chosen], self.step[chosen], group, self.score[chosen], self.siblings)

    def spread(self, size: int, weights: Array | None = None) -> Array:
        """A mask of about `size` rollouts in whole groups, evenly spaced or as dense as their groups' `weights`."""
        if len(self) <= size:
            return np.ones(len(self), bool)
        weights = np.ones(len(self.sizes)) if weights is None else weights
        chances = np.minimum(1, weights * size / (weights @ self.sizes))
        # Even spacing can keep step with the order of the prompts, so each group's turn is shifted a little.
        shifts = np.random.default_rng(0).random(int(chances.sum()) + 1)
        marks = np.arange(len(shifts)) + shifts
        groups = np.minimum(np.searchsorted(np.cumsum(chances), marks), len(chances) - 1)
        chosen = np.isin(self.group, groups) | (chances >= 1)[self.group]
        return chosen & (np.arange(len(self)) - self.firsts[self.group] < max(2, size // 16))  # a group may be huge

    def recency(self, size: int) -> Array:
        """Weights for `spread` that favour the latest `size` rollouts, and leave out no part of the run."""
        groups = len(self.sizes)
        recent = np.exp(-np.arange(groups)[::-1] * len(self) / groups / size)
        return recent / recent.sum() + 0.4 / groups

    def outputs(self, chosen: Any = slice(None)) -> Iterator[str]:
        return map(self.log.outputs.__getitem__, self.rows[chosen].tolist())

    def shows(self, patterns: Sequence[Pattern]) -> Array:
        return self.log.count(patterns, self.rows.tolist()).max(axis=1)

    def by_group(self, values: Array) -> Array:
        return np.bincount(self.group, values, len(self.sizes))

    def centred(self, values: Array) -> Array:
        return values - (self.by_group(values) / self.sizes)[self.group]

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.group)

    @cached_property
    def firsts(self) -> Array:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def steps(self) -> Array:
        return self.step[np.diff(self.step, prepend=self.step[:1] - 1) != 0]

    @cached_property
    def period(self) -> Array:
        """Each rollout's place in `steps`."""
        return np.searchsorted(self.steps, self.step)

    @cached_property
    def is_scored(self) -> Array:
        return ~np.isnan(self.score)

    @cached_property
    def scored(self) -> Sample:
        return self.take(self.is_scored)
