"""Transcripts from any input, in any format."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from typing import Any

from monitor.content import as_text, check_size
from monitor.errors import MonitorError, suggest
from monitor.paths import PathLike
from monitor.transcripts.chat import chat_states, given_states
from monitor.transcripts.fields import IGNORE, Fields, check_mapping
from monitor.transcripts.formats import FORMATS, take_conversations, take_state
from monitor.transcripts.ids import SeenIds
from monitor.transcripts.inputs import count_rows, input_rows
from monitor.transcripts.rows import Row, fold, to_plain
from monitor.transcripts.state import BadRow, State, Transcript

__all__ = ["FORMATS", "TURNS", "count_rows", "read_transcripts"]

TURNS = ("last", "all")


def read_transcripts(
    inputs: Any,
    *,
    format: str | None = None,
    fields: Mapping[str, str] | None = None,
    reasoning: bool = True,
    turns: str = "last",
    exclude: Iterable[PathLike] = (),
) -> Iterator[Transcript | BadRow]:
    """Stream transcripts, with unique ids, in input order. A row that cannot be read is a `BadRow` in its place.

    `inputs` is a path, "-", "hf://...", a row, a DataFrame or a dataset, or an iterable of those. `format` overrides
    detection, `fields` maps our names to the rows', `turns` says which assistant turns are judged, and `exclude` lists
    paths to skip. A missing path or a wrong option raises `MonitorError` here, before any row is read.
    """
    if format is not None:
        format = fold(str(format)).replace("_", "-")
        if format not in FORMATS:
            raise MonitorError(f"unknown format {format!r}; {suggest(format, FORMATS)}")
    if turns not in TURNS:
        raise MonitorError(f"unknown value {turns!r} for turns; {suggest(str(turns), TURNS)}")
    if not isinstance(reasoning, bool):
        raise MonitorError(f"reasoning must be True or False, not {reasoning!r}")
    reading = _Reading(format, check_mapping(fields), reasoning, turns == "all")
    return _with_unique_ids(reading, input_rows(inputs, exclude))


@dataclass(frozen=True)
class _Reading:
    format: str | None
    mapping: dict[str, str]
    reasoning: bool
    every_turn: bool

    def transcripts(self, row: Row) -> Iterator[Transcript | BadRow]:
        fields = None
        try:
            if not row.checked:
                check_size(row.data, "the row")
            fields = Fields(row, self.mapping)
            found = self._states(fields)
            id, rest = _own_id(fields) or row.id, fields.rest()
        except MonitorError as error:
            if fields is None and "id" not in self.mapping:
                fields = Fields(row, {})
            yield BadRow((fields and _own_id(fields)) or row.id, f"{row.origin}: {error}", row.origin, row.data)
            return
        for suffix, states in found.items():
            try:
                for number, state in enumerate(states, 1):
                    turn = f"#turn{number}" if self.every_turn else ""
                    yield Transcript(id + suffix + turn, state, row.origin, rest)
            except MonitorError as error:
                yield BadRow(id + suffix, f"{row.origin}{suffix.replace('#', ', ')}: {error}", row.origin, rest)

    def _states(self, fields: Fields) -> dict[str, Iterator[State]]:
        if (state := take_state(fields, self.format)) is not None:
            return {"": given_states(state, self.reasoning, self.every_turn)}
        setting, conversations = take_conversations(fields, self.format)
        return {
            suffix: chat_states(setting, messages, self.reasoning, self.every_turn)
            for suffix, messages in conversations.items()
        }


def _own_id(fields: Fields) -> str | None:
    id = fields.get("id")
    if id is None and "id" not in fields.mapping:
        id = fields.get("request_id")
    if id is None or isinstance(id, (dict, list)):
        return None
    id = to_plain(id)
    if isinstance(id, float) and id.is_integer():  # pandas makes floats of a column with gaps
        id = int(id)
    return None if id is None else as_text(id).strip()


def _with_unique_ids(reading: _Reading, rows: Iterator[Row | BadRow | Transcript]) -> Iterator[Transcript | BadRow]:
    copies = count(2)
    with closing(SeenIds()) as seen:
        for row in rows:
            for item in reading.transcripts(row) if isinstance(row, Row) else [row]:
                if (first := seen.claim(item.id, item.origin)) is None:
                    yield item
                    continue
                id = row.id
                while seen.claim(id, item.origin) is not None:
                    id = f"{row.id}#copy{next(copies)}"
                error = item.error if isinstance(item, BadRow) else _duplicate_error(item, first)
                yield BadRow(id, error, item.origin, item.fields)


def _duplicate_error(copy: Transcript, first: str) -> str:
    return (
        f"{copy.origin or 'a row'}: duplicate id {copy.id[:200]!r}, first used by {first or 'an earlier row'}; "
        f"name a unique key with --field id=KEY, or use file and line with --field id={IGNORE}"
    )
