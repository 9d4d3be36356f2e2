"""Streams of text, plain or gzipped: JSON Lines and JSON here, CSV beside."""

import gzip
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from monitor.content import MAX_DEPTH, check_size, check_values, is_encodable
from monitor.errors import MonitorError
from monitor.transcripts.csvfiles import csv_rows
from monitor.transcripts.expansion import check_expansion, check_gzip_opening
from monitor.transcripts.rows import MAX_ROW_CHARS, Place, Row
from monitor.transcripts.state import BadRow

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
CSV_SUFFIXES = (".csv", ".tsv")

_PIECE = 2**20
_BLANK = " \t\r\n\ufeff"  # joined files leave byte order marks in the middle
_BETWEEN = re.compile(f"[{_BLANK},]*")
_ARRAY_START = re.compile(r"\[\s*([]{[]|$)")
_FENCE = re.compile(r"```\w*")
_OTHER_PACKING = re.compile(rb"\x28\xb5\x2f\xfd|BZh[1-9]1AY&SY|\xfd7zXZ\0|\x04\x22\x4d\x18|7z\xbc\xaf")
_SAFE_DEPTH = 4 * MAX_DEPTH  # whatever reads a row may recurse this far
_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string means a tab
_TOO_LONG = f"longer than {MAX_ROW_CHARS:,} characters; split it"
_NOT_UTF8 = "not valid UTF-8; save the file as UTF-8"


class _Metered(io.RawIOBase):
    """Counts the bytes taken from a stream, which it leaves open, and stops a compression bomb."""

    def __init__(self, stream: Any, packed: _Metered | None = None, size: int = sys.maxsize) -> None:
        self.stream, self.packed, self.size, self.count = stream, packed, size, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # read() would lose what precedes the cut in a truncated gzip
        data = self.stream.read1(min(len(buffer), self.size - self.count))
        buffer[: len(data)] = data
        self.count += len(data)
        if self.packed:
            check_expansion(self.count, self.packed.count)
        return len(data)


def text_rows(stream: Any, place: Place, suffix: str, size: int = sys.maxsize) -> Iterator[Row | BadRow]:
    """The rows in a stream's next `size` bytes. Without a known suffix, its first lines tell JSON from CSV."""
    if stream.seekable():
        check_gzip_opening(stream)
    raw = _Metered(stream, size=size)
    binary = io.BufferedReader(raw, 2**16)
    if binary.peek(2).startswith(b"\x1f\x8b"):
        binary = io.BufferedReader(_Metered(gzip.GzipFile(fileobj=binary), raw), 2**16)
    start = binary.peek(4)[:4]
    if start in (b"PAR1", b"PK\x03\x04"):
        raise MonitorError("this is Parquet or a zip, not text; name a .parquet or .eval file, or save it as CSV")
    if _OTHER_PACKING.match(binary.peek(10)):
        raise MonitorError("it is compressed, and not with gzip; unpack it first")
    text = io.TextIOWrapper(binary, json.detect_encoding(start), "surrogateescape")
    pieces: Iterator[str] = iter(lambda: text.readline(_PIECE), "")  # lines, the longest in several pieces

    line, first = _first_filled(pieces, 1)
    if _FENCE.fullmatch(first.strip(_BLANK)):
        pieces = _before_closing_fence(pieces)
        line, first = _first_filled(pieces, line + 1)
    opening, head = first.strip(_BLANK), [first]
    if not opening:
        return
    if not opening.startswith("{"):
        head += islice(pieces, 4)
    pieces = chain(head, pieces)

    looks_like_json = opening.startswith(("{", "[")) or any(piece.startswith('{"') for piece in head)
    if suffix in CSV_SUFFIXES or not (suffix in JSON_SUFFIXES or looks_like_json):
        for row in csv_rows(_refuse_long(_lines(pieces)), place, line):
            readable = isinstance(row, BadRow) or all(is_encodable(cell) for cell in row.data.values() if cell)
            yield row if readable else BadRow(row.id, f"{row.origin}: {_NOT_UTF8}", row.origin)
    elif _is_document(opening, head, suffix):
        yield from _document_rows(pieces, place, line)
    else:
        yield from _line_rows(_lines(pieces), place, line)


def _first_filled(pieces: Iterator[str], line: int) -> tuple[int, str]:
    for piece in pieces:
        if piece.strip(_BLANK):
            return line, piece
        line += piece.endswith("\n")
    return line, ""


def _before_closing_fence(pieces: Iterator[str]) -> Iterator[str]:
    """Text copied from a chat. Only a fence that ends it is dropped, since a CSV cell may hold one."""
    for piece in pieces:
        while piece.rstrip() == "```":
            blanks, following = _first_filled(pieces, 0)
            if not following:
                return
            yield from chain([piece], repeat("\n", blanks))
            piece = following
        yield piece


def _is_document(opening: str, head: list[str], suffix: str) -> bool:
    """Suffixes mislead: `datasets` writes lines to .json, and `jq` spreads each row of .jsonl over many."""
    if _ARRAY_START.match(opening):
        return not (opening.endswith("]") and head[0].endswith("\n") and "".join(head[1:]).strip())
    return opening == "{" or (suffix == ".json" and head[0].endswith("\n") and not opening.endswith("}"))


def _lines(pieces: Iterable[str]) -> Iterator[str | None]:
    """Whole lines, and None for each one over the limit, which is never held in memory."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        ends = len(piece) < _PIECE or piece.endswith("\n")
        if ends and not size:
            yield piece
            continue
        size += len(piece)
        if size <= MAX_ROW_CHARS:
            held.append(piece)
        if ends:
            yield "".join(held) if size <= MAX_ROW_CHARS else None
            held, size = [], 0
    if size:
        yield "".join(held) if size <= MAX_ROW_CHARS else None


def _refuse_long(lines: Iterable[str | None]) -> Iterator[str]:
    for line in lines:
        if line is None:
            raise MonitorError(f"a line is {_TOO_LONG}")
        yield line


def _parsed_row(data: Any, text: str, place: Place, unit: str, number: int) -> Row | BadRow:
    try:
        check_size(data, "the row")
    except MonitorError as error:
        if text.count("[") + text.count("{") > _SAFE_DEPTH:
            return place.bad(str(error), unit, number)
        return place.row(data, unit, number)  # it is safe to look into, and so can be refused under its own id
    return place.row(data, unit, number, checked=True)


def _json_problem(error: Exception) -> str:
    if isinstance(error, MonitorError):
        return str(error)
    if isinstance(error, RecursionError):
        return "nested too deeply; flatten it"
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}); mend or remove it"
    return "a number has too many digits; put it in quotes"


def _line_rows(lines: Iterable[str | None], place: Place, first_line: int) -> Iterator[Row | BadRow]:
    for number, line in enumerate(lines, first_line):
        if line is None:
            yield place.bad(_TOO_LONG, "line", number)
        elif not is_encodable(line):  # bad bytes were read as lone surrogates
            yield place.bad(_NOT_UTF8, "line", number)
        elif line := line.strip(_BLANK):
            try:
                check_values(line, "the row")
                data = _DECODER.decode(line.removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield place.bad(_json_problem(error), "line", number)
            else:
                yield _parsed_row(data, line, place, "line", number)


def _document_rows(pieces: Iterator[str], place: Place, line: int) -> Iterator[Row | BadRow]:
    """The items of an array, or objects one after another, holding little more than one at a time."""
    text, at, count, in_array = "", 0, 0, False

    def read_more() -> bool:
        nonlocal text, at
        more, wanted = [], max(2**16, len(text) - at)  # doubling keeps a long item's repeated parsing linear
        for piece in pieces:
            more.append(piece)
            if (wanted := wanted - len(piece)) <= 0:
                break
        if more:
            text, at = text[at:] + "".join(more), 0
        return bool(more)

    while True:
        gap = _BETWEEN.match(text, at)
        assert gap is not None
        line, at = line + gap.group().count("\n"), gap.end()
        if at == len(text):
            if read_more():
                continue
            if in_array:
                raise MonitorError(f"the array is never closed, at line {line}; the file may have been cut short")
            return
        if text[at] == ("]" if in_array else "["):
            in_array, at = not in_array, at + 1
            continue
        try:
            check_values(text, "the row", at)
            data, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            too_long = len(text) - at > MAX_ROW_CHARS
            if not too_long and not isinstance(error, MonitorError) and read_more():
                continue
            error_at = getattr(error, "pos", at)
            problem = _json_problem(error) + (f", unless the item is {_TOO_LONG}" if too_long else "")
            line += text.count("\n", at, error_at)
            raise MonitorError(f"item {count + 1}, line {line}: {problem}") from None
        count += 1
        if is_encodable(item := text[at:end]):
            yield _parsed_row(data, item, place, "item", count)
        else:
            yield place.bad(_NOT_UTF8, "item", count)
        line, at = line + text.count("\n", at, end), end
