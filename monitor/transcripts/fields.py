"""A row under our field names, which keeps apart what a model may see and what it may not."""

import ast
import json
import warnings
from collections.abc import Mapping
from typing import Any

from monitor.content import check_size, check_values
from monitor.errors import MonitorError, refuse_unknown_keys
from monitor.transcripts.rows import Row, fold, to_plain

# These decide a row's format.
SHAPE_NAMES = (
    *("prompt", "response", "messages", "state", "completion", "chosen", "rejected"),
    *("conversations", "input", "output", "prompts", "completions"),
)
FIELD_NAMES = (
    *("id", "system", "context", "tools", "reasoning", "tool_calls", *SHAPE_NAMES),
    *("label", "group", "benchmark", "failure_type", "step", "score", "meta"),
)
IGNORE = "-"

_KNOWN = frozenset(FIELD_NAMES)
_MAY_BE_EMPTY = ("prompt", "response", "completion", "input", "output")
_MAX_LITERAL = 2**20
_ABSENT = object()


def check_mapping(fields: Mapping[str, str] | None) -> dict[str, str]:
    if fields is None:
        return {}
    if not isinstance(fields, Mapping) or not all(isinstance(theirs, str) and theirs for theirs in fields.values()):
        raise MonitorError(
            "fields maps our names to the row's, as in {'prompt': 'question'} or --field prompt=question"
        )
    mapping = {fold(ours): theirs for ours, theirs in fields.items()}
    refuse_unknown_keys(mapping, FIELD_NAMES, "--field OURS=YOURS")
    return mapping


def parse_cell(value: Any) -> Any:
    """The list or object that a text holds, as JSON or as pandas writes it to CSV; failing that, the value."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    check_values(value.lstrip(), "a cell")
    try:
        parsed = json.loads(value, strict=False)
    except ValueError, RecursionError:
        parsed = _literal(value)
    check_size(parsed, "a cell")
    return parsed if isinstance(parsed, dict | list) else value


def _literal(text: str) -> Any:
    """As JSON values, or None: Python also has sets, bytes, tuples for keys and numbers too long to print."""
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = ast.literal_eval(text.strip()) if len(text) <= _MAX_LITERAL else None
        return json.loads(json.dumps(to_plain(parsed))) if isinstance(parsed, dict | list) else None
    except ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError:
        return None


class Fields:
    """A format takes what belongs in the state. Whatever it leaves is `rest`, and never reaches a model."""

    def __init__(self, row: Row, mapping: dict[str, str]) -> None:
        self.mapping, self.cells = mapping, row.cells
        self.values = values = dict(row.data)
        for key in row.data:
            if key not in _KNOWN and (name := fold(key)) in _KNOWN and name not in values:
                values[name] = values.pop(key)
        self.kept: dict[str, Any] = {}
        if mapping:
            self._map(row)

    def _map(self, row: Row) -> None:
        mapping, values = self.mapping, self.values
        mapped = {ours: self._find(row, ours, theirs) for ours, theirs in mapping.items() if theirs != IGNORE}
        for ours, theirs in mapping.items():
            name = ours if theirs == IGNORE else fold(theirs)
            if name in _KNOWN and name in values:  # a column sent elsewhere no longer plays its usual part
                self.kept[name] = values.pop(name)
        values.update(mapped)

    @staticmethod
    def _find(row: Row, ours: str, path: str) -> Any:
        value = _child(row.data, path)
        if value is _ABSENT:
            value = row.data
            for step in path.split("."):
                value = _child(parse_cell(value), step)
        if value is _ABSENT:
            raise MonitorError(f"no {path!r} for --field {ours}={path}; its keys are {listed(row.data)}")
        return value

    def has(self, name: str) -> bool:
        return name in self.values and _given(name, self.values[name]) is not None

    def get(self, name: str) -> Any:
        return _given(name, self.values[name]) if name in self.values else None

    def take(self, name: str) -> Any:
        """As JSON values."""
        return to_plain(_given(name, self.values.pop(name))) if name in self.values else None

    def rest(self) -> dict[str, Any]:
        rest = self.kept | self.values
        for key, value in rest.items():
            if self.cells or key == "meta":
                rest[key] = None if isinstance(value, str) and not value else parse_cell(value)
        return rest


def _given(name: str, value: Any) -> Any:
    """An empty cell is an absent value, unless it could be an empty prompt or reply."""
    if isinstance(value, str):
        return value if value or name in _MAY_BE_EMPTY else None
    return None if isinstance(value, float) and value != value else value


def _child(parent: Any, key: str) -> Any:
    if isinstance(parent, dict):
        if key in parent:
            return parent[key]
        return next((value for name, value in parent.items() if fold(name) == fold(key)), _ABSENT)
    if isinstance(parent, list) and key.removeprefix("-").isdecimal() and -len(parent) <= int(key) < len(parent):
        return parent[int(key)]
    return _ABSENT


def listed(keys: Mapping[Any, Any]) -> str:
    names = [repr(str(key)[:60]) for key in keys]
    return ", ".join(names[:40]) + (", ..." if len(names) > 40 else "") or "none"
