"""Tables of text, written once and shown as HTML, as Markdown or on a terminal."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from monitor.terminal import printable

UNDEFINED = "undefined"


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    text_columns: int = 1  # the first few are words, and the rest figures


def number(value: float | None, form: str = ".3f") -> str:
    return UNDEFINED if value is None else format(value, form)


def with_interval(value: float | None, bounds: Sequence[float] | None, form: str = ".3f") -> str:
    if value is None or bounds is None:
        return number(value, form)
    return f"{value:{form}} [{bounds[0]:{form}}, {bounds[1]:{form}}]"


def significant(value: float | None, unit: str = "") -> str:
    """Three figures, for quantities that span many orders of magnitude."""
    if value is None:
        return "unknown"
    return unit + (f"{value:,.0f}" if value >= 100 else f"{float(f'{value:.3g}'):.9f}".rstrip("0").rstrip("."))


def markdown_text(text: str) -> str:
    """Text that stays text: no tag, link or cell can start inside it."""
    return re.sub(r"[\\`*<>|&~$!]|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])|:(?=//)", r"\\\g<0>", printable(text))


def as_markdown(table: Table) -> str:
    rule = ["---" if n < table.text_columns else "--:" for n in range(len(table.header))]
    header, *rows = ([markdown_text(cell) for cell in row] for row in (table.header, *table.rows))
    grid = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    return "\n\n".join(filter(None, [f"## {markdown_text(table.title)}", markdown_text(table.note), grid]))


def as_lines(table: Table) -> Iterator[str]:
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{cell:{'<' if n < table.text_columns else '>'}{widths[n]}}" for n, cell in enumerate(row))
        yield "  ".join(cells).rstrip()


def as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """An empty cell is undefined. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _inert(value) for key, value in row.items()} for row in rows)
    return out.getvalue()


def _inert(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def flattened(figures: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested figures as the columns of one row. An interval becomes two."""
    row: dict[str, Any] = {}
    for key, value in figures.items():
        if isinstance(value, Mapping):
            row |= flattened(value, f"{prefix}{key}_")
        elif key.endswith("interval"):
            stem = prefix + key.removesuffix("interval")
            row[f"{stem}low"], row[f"{stem}high"] = value or (None, None)
        elif isinstance(value, list | tuple):
            row[prefix + key] = "; ".join(map(str, value))
        else:
            row[prefix + key] = value
    return row
