"""Compression bombs: what a file would unpack to, found before it is unpacked."""

import gzip
import zlib
from contextlib import suppress
from typing import Any

from monitor.errors import MonitorError

MAX_EXPANSION = 500
SMALL_BYTES = 128 * 2**20  # up to this size, a file may be compressed by any factor
VALUE_BYTES = 64  # about what a row or a list takes in Python, though a run of them takes nothing in a table


def most_unpacked(packed: int) -> int:
    return max(SMALL_BYTES, MAX_EXPANSION * packed)


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > most_unpacked(packed):
        raise MonitorError(f"it unpacks to over {MAX_EXPANSION} times its size; if you trust it, unpack it first")


def check_gzip_opening(file: Any) -> None:
    """A bomb of short lines would take minutes to reach the limit row by row, and takes no time in bulk."""
    start, unpacked = file.tell(), 0
    with suppress(OSError, EOFError, zlib.error), gzip.GzipFile(fileobj=file, mode="rb") as text:  # reading says why
        while (packed := file.tell() - start) * MAX_EXPANSION < SMALL_BYTES and (piece := text.read(2**20)):
            unpacked += len(piece)
            check_expansion(unpacked, packed)
    file.seek(start)
