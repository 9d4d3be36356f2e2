"""The lines of a score file: records, stamped with what they were computed from."""

import io
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from monitor.content import check_values
from monitor.errors import MonitorError
from monitor.records import Record
from monitor.storage import end_of_last_line

MAX_LINE_BYTES = 64 * 2**20
_OPENING = b'{"id": '
_SYNC_SECONDS = 5.0
_as_json = json.JSONEncoder(check_circular=False).encode


class Scored(NamedTuple):
    record: Record
    row: dict[str, Any]  # the record as JSON, with its stamps: `state_digest`, `run` and maybe `selection`
    reused: bool = False  # an earlier run computed it
    stored: bytes = b""  # the line that `row` was read from, if it is unchanged

    def line(self) -> bytes:
        return self.stored or _as_json(self.row).encode() + b"\n"


def read_scores(path: Path) -> Iterator[Scored]:
    """Every record of a score file. A last line that a killed run left half written is passed over."""
    for number, line in enumerate(_lines(path), 1):
        if not (text := line.strip(" \t\n\ufeff")):
            continue
        try:
            check_values(text, "the record")
            row = json.loads(text)
            yield Scored(Record.from_json(row), row, True, text.encode() + b"\n")
        except MonitorError as error:
            raise MonitorError(f"{path} line {number}: {error}") from None
        except ValueError, RecursionError:
            if not is_torn(line.encode(errors="replace")):
                raise MonitorError(f"{path} line {number}: not a record written by `monitor score`") from None


def _lines(path: Path) -> Iterator[str]:
    """PowerShell's `>` writes UTF-16."""
    with path.open("rb") as file:
        text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), "surrogateescape")
        try:
            yield from iter(lambda: text.readline(MAX_LINE_BYTES), "")
        except UnicodeError:
            raise MonitorError(f"{path}: not text written by `monitor score`") from None


def is_torn(line: bytes) -> bool:
    if line.endswith(b"\n") or b"\r" in line or len(line) >= MAX_LINE_BYTES:
        return False
    return _OPENING.startswith(line[: len(_OPENING)].rstrip(b"\0"))  # a power cut can leave zeros


class Appender:
    """Adds whole lines to a file, after dropping an unfinished last one. Each line survives a kill once written."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("ab", buffering=0)
        with path.open("rb") as file:
            self._size = end_of_last_line(file)
        self._file.truncate(self._size)
        self._synced = time.monotonic()

    def write(self, line: bytes) -> None:
        try:
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
        except BaseException:
            self._file.truncate(self._size)
            raise
        self._size += len(line)
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            self.sync()

    def sync(self) -> None:
        os.fsync(self._file.fileno())
        self._synced = time.monotonic()

    def close(self) -> None:
        self._file.close()
