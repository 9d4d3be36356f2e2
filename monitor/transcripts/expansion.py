"""Compression bombs: what a file would unpack to, found before it is unpacked."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from monitor.errors import MonitorError

MAX_EXPANSION = 500
SMALL_BYTES = 128 * 2**20  # up to this size, a file may be compressed by any factor
BATCH_ROWS = 128  # of a table, made into Python objects at once

_VALUE_BYTES = 64  # about what a value takes in Python, though a run of them takes nothing in a table
_SLOT_BYTES = 8  # of a small number in a list
_FRAME = re.compile(rb"\x28\xb5\x2f\xfd|\x04\x22\x4d\x18")  # zstd or LZ4
_NOT_COMPRESSED = b"\xff" * 8


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > SMALL_BYTES and unpacked > MAX_EXPANSION * packed:
        raise MonitorError(f"it unpacks to over {MAX_EXPANSION} times its size; if you trust it, unpack it first")


def check_gzip_opening(file: Any) -> None:
    """A bomb of short lines would take minutes to reach the limit row by row, and takes no time in bulk."""
    start, unpacked = file.tell(), 0
    with suppress(OSError, EOFError, zlib.error), gzip.GzipFile(fileobj=file, mode="rb") as text:  # reading says why
        while (packed := file.tell() - start) * MAX_EXPANSION < SMALL_BYTES and (piece := text.read(2**20)):
            unpacked += len(piece)
            check_expansion(unpacked, packed)
    file.seek(start)


def check_parquet(path: Path, metadata: Any) -> None:
    import pyarrow.parquet

    size, groups = path.stat().st_size, range(metadata.num_row_groups)
    chunks = [(n, metadata.row_group(n).column(k)) for n in groups for k in range(metadata.num_columns)]
    check_expansion(sum(max(c.total_uncompressed_size, c.num_values) for _, c in chunks), size)
    check_expansion(metadata.num_rows * _VALUE_BYTES, size)
    # Padded token ids pack to almost nothing, so values are weighed by the batch, which is all that memory holds.
    for group in map(metadata.row_group, groups):
        values = sum(group.column(k).num_values for k in range(metadata.num_columns))
        check_expansion(_SLOT_BYTES * values * BATCH_ROWS // max(group.num_rows, BATCH_ROWS), size)
    for group, chunk in chunks:
        if _is_coded(chunk) and chunk.total_uncompressed_size * chunk.num_values > MAX_EXPANSION * size:
            names = [chunk.path_in_schema]
            with pyarrow.parquet.ParquetFile(path, metadata=metadata, read_dictionary=names) as coded:
                for batch in coded.iter_batches(BATCH_ROWS, [group], names, use_threads=False):
                    check_expansion(sum(map(_decoded_bytes, batch.columns)), size)


def _is_coded(chunk: Any) -> bool:
    """Whether it is a dictionary of texts and short codes. Its stated size then counts each text only once."""
    if chunk.physical_type != "BYTE_ARRAY" or not chunk.has_dictionary_page:
        return False
    codes = chunk.total_compressed_size - (chunk.data_page_offset - chunk.dictionary_page_offset)
    return codes < 4 * chunk.num_values + 2**14


def arrow_batches(path: Path) -> Iterator[Any]:
    import pyarrow

    size = path.stat().st_size
    with pyarrow.OSFile(str(path)) as file:
        check_expansion(sum(_stated_bytes(part.body) for part in pyarrow.ipc.MessageReader.open_stream(file)), size)
        file.seek(0)
        rows = 0
        for batch in pyarrow.ipc.open_stream(file):
            batch.validate(full=True)  # Arrow trusts offsets, and a damaged one would crash the process
            rows += len(batch)
            check_expansion(rows * _VALUE_BYTES, size)
            for start in range(0, len(batch), BATCH_ROWS):
                piece = batch.slice(start, BATCH_ROWS)
                check_expansion(sum(map(_decoded_bytes, piece.columns)), size)
                yield piece


def _stated_bytes(body: Any) -> int:
    """In a compressed Arrow message, each buffer is its full length in 8 bytes, and then a frame."""
    data = memoryview(body or b"")
    if not _FRAME.match(data, 8) and data[:8].tobytes() != _NOT_COMPRESSED:
        return len(data)
    starts = (frame.start() for frame in _FRAME.finditer(data, 8) if frame.start() % 8 == 0)
    lengths = (int.from_bytes(data[start - 8 : start], "little") for start in starts)
    return sum(length for length in lengths if length < 2**48)  # a larger one is data that looks like a frame


def _decoded_bytes(array: Any) -> int:
    """What an array adds when its dictionaries and lists are written out."""
    import pyarrow.compute
    from pyarrow import types

    kind = array.type
    if types.is_struct(kind):
        return sum(map(_decoded_bytes, array.flatten()))
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return _decoded_bytes(array.flatten())
    if types.is_dictionary(kind) and kind.value_type in ("string", "large_string", "binary", "large_binary"):
        lengths = pyarrow.compute.binary_length(array.dictionary).take(array.indices)
        return pyarrow.compute.sum(lengths).as_py() or 0
    return len(array) * _VALUE_BYTES
