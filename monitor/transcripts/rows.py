"""Raw rows, where they came from, and the limits on them."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from monitor.errors import MonitorError
from monitor.transcripts.state import BadRow

MAX_ROW_CHARS = 64 * 2**20
BATCH_ROWS = 128  # of a table, made into Python objects at once

BINARY = "[binary data]"

_MAX_NAME = 1000
_SCALARS = (str, int, type(None))


class Row(NamedTuple):
    data: dict[str, Any]
    origin: str  # such as "logs/chats.jsonl line 7"
    id: str  # such as "chats.jsonl:7": the id of a row that has none of its own
    cells: bool = False  # from CSV, where every value is text
    checked: bool = False  # it has passed `check_size`


class Place(NamedTuple):
    """A source of rows: `shown` names it in errors and `name` in ids. Rows in memory have neither."""

    shown: str = ""
    name: str = ""

    def row(self, data: Any, unit: str, number: int | str, checked: bool = False) -> Row | BadRow:
        if isinstance(data, dict):
            return Row(data, *self.locate(unit, number), False, checked)
        if isinstance(data, list | tuple) and data and all(isinstance(item, dict) and "role" in item for item in data):
            data = {"messages": data}
        if not isinstance(data, Mapping):
            kind = "null" if data is None else type(data).__name__
            return self.bad(f"a row must be an object with keys such as prompt and response, not {kind}", unit, number)
        return Row(dict(data), *self.locate(unit, number))

    def bad(self, problem: str, unit: str, number: int | str) -> BadRow:
        origin, id = self.locate(unit, number)
        return BadRow(id, f"{origin}: {problem}", origin)

    def locate(self, unit: str, number: int | str) -> tuple[str, str]:
        if not self.name:
            return f"{unit} {number}", f"{unit}:{number}"
        return f"{self.shown} {unit} {number}", f"{self.name}:{number}"

    def failed(self, error: Exception, rows_read: bool) -> BadRow:
        """The row that stands for all that could not be read."""
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        if isinstance(error, MemoryError):
            cause = "it does not fit in memory once unpacked; if you trust it, split it"
        elif not isinstance(error, MonitorError):
            cause = f"cut short, damaged or out of reach ({cause}); copy or export it again"
        extent = "the rest was not read" if rows_read else "not read"
        return BadRow(f"{self.name}:unread", f"{self.shown}: {extent}: {cause}", self.shown)


@lru_cache(maxsize=4096)
def fold(name: Any) -> str:
    """A column's name however it was typed: `Failure Type` is `failure_type`."""
    if len(text := str(name)) > _MAX_NAME:
        return text
    return "_".join(text.lower().replace("-", " ").split())


def to_plain(value: Any, padded: bool = False) -> Any:
    """JSON values for those of numpy, pandas and pydantic. `padded` drops the nulls that Arrow gives absent keys."""
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, (list, tuple)):
        return [to_plain(item, padded) for item in value]
    if isinstance(value, (dict, Mapping)):
        plain = {}
        for key, item in value.items():
            plain[str(key)] = item if type(item) is str else to_plain(item, padded)
        return {key: item for key, item in plain.items() if item is not None} if padded else plain
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if isinstance(value, bytes | bytearray):
        try:
            return value.decode()  # some Parquet writers store text as bytes
        except UnicodeDecodeError:
            return BINARY
    if hasattr(value, "tolist"):
        return to_plain(value.tolist(), padded)
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    kind = type(value)
    if kind.__name__ in ("NAType", "NaTType"):
        return None
    return "[image]" if kind.__module__.startswith("PIL.") else str(value)
