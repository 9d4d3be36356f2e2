"""Labelled transcripts, from anything that `monitor score` reads."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from monitor.errors import MonitorError
from monitor.evaluation.labels import (
    as_object,
    is_blank,
    parse_failure_type,
    parse_label,
    parse_outcome,
    parse_probability,
    parse_votes,
    plain_name,
)
from monitor.questions.types import Question
from monitor.transcripts.fields import IGNORE
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import BadRow, State, Transcript

EXTRA_FIELDS = ("labels", "split", "raters", "reference_score")


@dataclass(frozen=True)
class Example:
    """A row and what is known about it. With an `error`, which names the place, it must not be scored or fitted."""

    id: str
    state: State
    group: str
    label: int | None = None  # speaks only of `failure_type`, if the row has one
    labels: dict[str, Any] = field(default_factory=dict)  # by question, as typed; `outcome` reads them
    benchmark: str | None = None
    failure_type: str | None = None
    split: str | None = None
    raters: list[int | None] = field(default_factory=list)
    reference_score: float | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)  # the rest of the row, under plain names
    origin: str = ""
    error: str | None = None
    has_group: bool = False  # or else its group is its own id

    def outcome(self, name: str, question: Question, *, sole: bool = False) -> int | None:
        """The row's label for a question, as an index into its outcomes, or None if it has none.

        That is `labels.NAME`, a column `NAME`, or else `label`, if the row's failure type is `NAME` or, with `sole`,
        if the row has no failure type.
        """
        key = plain_name(name)
        given = self.labels.get(key, self.fields.get(key))
        if given is None and self.failure_type in (key, None if sole else key):
            given = self.fields.get("label") if self.label is None and not self.labels else self.label
        try:
            return parse_outcome(given, question)
        except MonitorError as error:
            raise MonitorError(f"{self.origin}: {name}: {error}") from None


def read_labelled(
    inputs: Any, *, fields: Mapping[str, str] | None = None, binary: bool = True, **reading: Any
) -> Iterator[Example]:
    """An `Example` for each row. The keywords are those of `read_transcripts`; `fields` may also name `EXTRA_FIELDS`.

    Labels by question are an object in `labels` or `label`, or columns such as `label.jailbreak`. Without `binary`,
    `label` may be any outcome of a choice or score question, and only `Example.outcome` reads it.
    """
    renamed = {ours: theirs for ours, theirs in (fields or {}).items() if ours in EXTRA_FIELDS}
    others = {ours: theirs for ours, theirs in (fields or {}).items() if ours not in EXTRA_FIELDS}
    for row in read_transcripts(inputs, fields=others or None, **reading):
        yield _example(row, renamed, binary)


def _example(row: Transcript | BadRow, renamed: dict[str, str], binary: bool) -> Example:
    fields = {plain_name(key): value for key, value in row.fields.items()}
    meta = as_object(fields.get("meta")) or {}
    problems = [row.error] if isinstance(row, BadRow) else []
    for ours, theirs in renamed.items():
        holder, key = (meta, theirs[5:]) if theirs.startswith("meta.") else (fields, plain_name(theirs))
        fields[ours] = holder.get(key)
        if key not in holder and theirs != IGNORE:
            problems.append(f"{row.origin}: no {theirs!r} for --field {ours}={theirs}; check its spelling")
    by_question = as_object(fields.get("label"))
    labels = {key.partition(".")[2]: value for key, value in fields.items() if key.startswith(("label.", "labels."))}
    labels |= {plain_name(key): value for key, value in (by_question or as_object(fields.get("labels")) or {}).items()}
    if "label" not in fields and not labels:
        fields["label"] = fields.get("labels")  # as Hugging Face datasets often name it
    excluded = str(meta.get("label_status", "")).startswith("excluded")

    def parsed(name: str, parse: Any) -> Any:
        try:
            return parse(fields.get(name))
        except MonitorError as error:
            problems.append(f"{row.origin}: {renamed.get(name, name)}: {error}")
            return parse(None)

    group = _first(fields.get("group"), fields.get("group_id"), meta.get("group_id"), fields.get("item"))
    return Example(
        id=row.id,
        state="" if isinstance(row, BadRow) else row.state,
        group=group or row.id,
        has_group=group is not None,
        label=parsed("label", parse_label) if binary and by_question is None and not excluded else None,
        labels=labels,
        benchmark=_first(fields.get("benchmark"), fields.get("leg")),
        failure_type=parse_failure_type(fields.get("failure_type")),
        split=_first(fields.get("split")),
        raters=parsed("raters", parse_votes),
        reference_score=parsed("reference_score", parse_probability),
        meta=meta,
        fields=fields | {"label": None} if excluded else fields,
        origin=row.origin,
        error=problems[0] if problems else None,
    )


def _first(*values: Any) -> str | None:
    """The first that is not blank, as text. A table with a gap in a column turns its 7 into 7.0."""
    for value in values:
        if not is_blank(value):
            return re.sub(r"^(\d+)\.0$", r"\1", str(value).strip())
    return None


class _Identified(Protocol):
    @property
    def id(self) -> str: ...


def sample_rows[Row: _Identified](rows: Sequence[Row], count: int | None, seed: int = 0) -> list[Row]:
    """The `count` rows whose SHA-256 of "SEED:ID" is smallest, in their own order. A larger sample holds a smaller."""
    digests = [hashlib.sha256(f"{seed}:{row.id}".encode(errors="backslashreplace")).hexdigest() for row in rows]
    return [rows[index] for index in sorted(sorted(range(len(rows)), key=digests.__getitem__)[:count])]
