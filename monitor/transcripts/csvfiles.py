"""CSV as spreadsheets save it."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from monitor.content import MAX_VALUES
from monitor.errors import MonitorError
from monitor.transcripts.fields import FIELD_NAMES
from monitor.transcripts.rows import MAX_ROW_CHARS, Place, Row, fold
from monitor.transcripts.state import BadRow

_DELIMITERS = ",;\t|"
_HEAD_LINES = 50
_HEAD_CHARS = 2**20
MAX_COLUMNS = 20_000  # Excel has 16,384


class _Header(NamedTuple):
    likeness: tuple[int, ...]
    line: int  # counted from 0
    delimiter: str


class _Metered:
    """Lines, up to the limits on one row, which quotes can spread over any number of them."""

    def __init__(self, lines: Iterator[str], delimiter: str) -> None:
        self.lines, self.delimiter = lines, delimiter
        self.start_row()

    def start_row(self) -> None:
        self.chars = self.delimiters = 0

    def __iter__(self) -> Iterator[str]:
        for line in self.lines:
            self.chars += len(line)
            self.delimiters += line.count(self.delimiter)
            if self.chars > MAX_ROW_CHARS or self.delimiters > MAX_VALUES:
                limits = f"{MAX_ROW_CHARS:,} characters or {MAX_VALUES:,} of {self.delimiter!r}"
                raise MonitorError(f"a row has more than {limits}; close its quotes, or split it")
            yield line


def csv_rows(lines: Iterator[str], place: Place, first_line: int) -> Iterator[Row | BadRow]:
    """Rows of text cells under folded column names. Titles above the header and blank rows are passed over."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    head = _head(lines)
    header = max(_headers([line[:_HEAD_CHARS] for line in head]), key=lambda header: header.likeness, default=None)
    if header is None:
        return
    padded = f"{header.delimiter} " in head[header.line]
    metered = _Metered(chain(head[header.line :], lines), header.delimiter)
    reader = csv.reader(metered, delimiter=header.delimiter, skipinitialspace=padded, strict=True)
    if len(typed := next(reader)) > MAX_COLUMNS:
        raise MonitorError(f"more than {MAX_COLUMNS:,} columns; remove those that are not needed")
    typed = [fold(cell) for cell in typed]
    names = [name or f"column_{number}" for number, name in enumerate(typed, 1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise MonitorError(f"two columns are named {repeated[0]!r}; rename one")

    while True:
        line = first_line + header.line + reader.line_num
        metered.start_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = first_line + header.line + reader.line_num - 1
            extent = f", up to line {last}" if last > line else ""
            yield place.bad(f"not valid CSV{extent} ({error}); close each quote, and double those inside", "line", line)
            continue
        if not any(map(str.strip, cells)) or _repeats(cells, typed):
            continue
        if any(map(str.strip, cells[len(names) :])):
            problem = f"{len(cells)} cells under {len(names)} columns; quote cells that hold {header.delimiter!r}"
            yield place.bad(problem, "line", line)
        else:
            yield Row(dict.fromkeys(names) | dict(zip(names, cells, strict=False)), *place.locate("line", line), True)


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in islice(lines, _HEAD_LINES):
        head.append(line)
        if (size := size + len(line)) > _HEAD_CHARS:
            break
    return head


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Files joined with `cat` repeat their header."""
    return len(cells) == len(header) and all(
        len(cell) < 200 and fold(cell.lstrip("\ufeff").strip('"')) == name
        for cell, name in zip(cells, header, strict=True)
    )


def _headers(head: list[str]) -> Iterator[_Header]:
    """Each line that may be the header: best if it has names we know, else the first as wide as the table."""
    for delimiter in _DELIMITERS:
        reader = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
        records, line = [], 0
        for cells in reader:
            if any(map(str.strip, cells)):
                records.append((line, cells))
            line = reader.line_num
        widths = Counter(len(cells) for _, cells in records)
        for line, cells in records:
            filled = [cell for cell in cells if cell.strip()]
            known = sum(len(cell) < 200 and fold(cell) in FIELD_NAMES for cell in filled)
            ours = known > 1 or (known == 1 and max(widths) == 1)
            as_wide = len(filled) > 1 and 2 * widths[len(cells)] >= len(records)
            yield _Header((ours, as_wide and not ours, -line, known, len(filled)), line, delimiter)
