"""Choose which transcript a person should label next, and keep their labels."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from monitor.batch.lines import Appender
from monitor.content import digest
from monitor.engine.pooling import Blocks
from monitor.engine.probe import Probe, softmax
from monitor.errors import MonitorError
from monitor.evaluation.labelled import Example
from monitor.fitting.starting import group_of
from monitor.fitting.supervised import Labelled, fit_probe, predict
from monitor.fitting.targets import MIN_LABELS
from monitor.storage import locked, replace_file, writing
from monitor.transcripts.files import read_rows
from monitor.transcripts.state import BadRow

LABELS_FORMAT = 1
_REFIT_EVERY = 5


class LabelFile:
    """JSON lines that `monitor fit` reads. Each label is appended at once, so quitting loses none."""

    def __init__(self, path: Path, name: str, outcomes: Sequence[str]) -> None:
        self.path, self.name, self._valid = path, name, [{name: outcome} for outcome in outcomes]
        self.labels: dict[str, str] = {}  # by the state's digest, since ids such as line numbers change
        self.ids: set[str] = set()

    @contextmanager
    def opened(self) -> Iterator[None]:
        with locked(
            self.path.with_name(f".{self.path.name}.lock"),
            f"someone else is labelling into {self.path}; name another file",
        ):
            for row in read_rows(self.path) if self.path.exists() and self.path.stat().st_size else ():
                match {} if isinstance(row, BadRow) else row.data:
                    case {"id": str(id), "state": state, "labels": labels, "labels_format": version} if (
                        version == LABELS_FORMAT and labels in self._valid
                    ):
                        self.labels[digest(state)] = labels[self.name]
                        self.ids.add(id)
                    case _:
                        problem = f"{row.origin} is not a label for {self.name}"
                        raise MonitorError(f"{problem}; mend it, or name another file")
            self._make_appendable()
            with closing(Appender(self.path)) as self._file:
                yield

    def _make_appendable(self) -> None:
        """An editor may have saved it as UTF-16, or left its last line open."""
        saved = self.path.read_bytes() if self.path.exists() else b""
        text = saved.decode(json.detect_encoding(saved), "surrogateescape")
        if saved and (plain := text.removesuffix("\n").encode(errors="surrogateescape") + b"\n") != saved:
            replace_file(self.path, plain)

    def add(self, example: Example, outcome: str, selection: str) -> None:
        state = digest(example.state)
        id = f"{example.id}#{state}" if example.id in self.ids else example.id
        row: dict[str, Any] = {
            "id": id,
            "state": example.state,
            "group": group_of(example),
            "labels": {self.name: outcome},
        }
        row |= {"selection": selection, "labels_format": LABELS_FORMAT}
        with writing(self.path):
            self._file.write(json.dumps(row).encode() + b"\n")
        self.labels[state] = outcome
        self.ids.add(id)


@dataclass
class Picker:
    """`pool` is in random order, so a labelled run at its start is a random sample, however it was picked."""

    pool: Sequence[Example]
    windows: Sequence[Sequence[Blocks]]
    start: Probe
    layers: Sequence[int]
    labels: dict[str, str]  # by state digest; it grows as the person answers
    random_share: float

    def __post_init__(self) -> None:
        self.first = self.current = softmax(predict(self.start, self.windows))
        self.skipped: set[int] = set()
        self._fitted_at, self._states = 0, [digest(example.state) for example in self.pool]

    def next(self) -> tuple[int, str] | None:
        """A row of the pool, and why it was picked."""
        known = self._known()
        open_rows = [row for row in range(len(self.pool)) if row not in known and row not in self.skipped]
        if not open_rows:
            return None
        if int((len(known) + 1) * self.random_share) > int(len(known) * self.random_share):
            return open_rows[0], "random"
        self._refit(known)
        seen = set(known.values())
        if len(seen) == 1:  # nothing can be learnt until there is an example of another outcome
            return min(open_rows, key=lambda row: self.current[row, min(seen)]), "informative"
        ranked = np.sort(self.current, axis=1)
        return min(open_rows, key=lambda row: ranked[row, -1] - ranked[row, -2]), "informative"

    def estimates(self) -> dict[str, Any]:
        """For a noul, from the random sample alone: the share of failures, and of the starting head's flags."""
        known, sample = self._known(), []
        for row in range(len(self.pool)):
            if row in known:
                sample.append(row)
            elif row not in self.skipped:
                break
        flagged = [row for row in sample if self.first[row, 1] >= (self.start.threshold or 0.5)]
        return {
            name: _share(sum(known[row] for row in rows), len(rows))
            for name, rows in (("Prevalence", sample), ("Precision of the starting head", flagged))
        }

    def _known(self) -> dict[int, int]:
        outcomes = self.start.question.outcomes
        return {row: outcomes.index(self.labels[key]) for row, key in enumerate(self._states) if key in self.labels}

    def _refit(self, known: dict[int, int]) -> None:
        if len(known) >= max(MIN_LABELS, self._fitted_at + _REFIT_EVERY) and len(set(known.values())) > 1:
            targets = np.eye(self.first.shape[1])[list(known.values())]
            groups = np.array([group_of(self.pool[row]) for row in known])
            probe = fit_probe(
                self.start, self.layers[-1:], Labelled([self.windows[row] for row in known], targets, groups)
            )
            self.current, self._fitted_at = softmax(predict(probe, self.windows)), len(known)


def _share(count: int, total: int) -> str:
    if not total:
        return "unknown, with no random rows to count"
    from scipy.stats import binomtest  # slow to import, and needed only at the end

    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count / total:.0%} (95% interval {low:.0%} to {high:.0%}), from {total} random rows"
