"""Batches of rows from Parquet and Arrow files, each weighed before it becomes Python objects."""

import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.compute
import pyarrow.parquet
from pyarrow import types

from monitor.transcripts.expansion import MAX_EXPANSION, VALUE_BYTES, check_expansion
from monitor.transcripts.rows import BATCH_ROWS

_SLOT_BYTES = 8  # of a small number in a list
_TEXTS = ("string", "large_string", "binary", "large_binary")
_VIEWS = ("string_view", "binary_view")


def parquet_batches(path: Path) -> Iterator[Any]:
    size = path.stat().st_size
    with pyarrow.parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        # A damaged entry in the footer aborts the process when it is looked at, but is an error when no rows are read.
        for group in range(file.num_row_groups):
            next(file.reader.iter_batches(0, [group], use_threads=False), None)
        _check_footer(path, file.metadata, size)
        yield from _weighed(file.iter_batches(BATCH_ROWS, use_threads=False), size)


def arrow_batches(path: Path) -> Iterator[Any]:
    size = path.stat().st_size
    with pyarrow.OSFile(str(path)) as file:
        check_expansion(sum(map(_buffer_bytes, pyarrow.ipc.MessageReader.open_stream(file))), size)
        file.seek(0)
        yield from _weighed(_slices(pyarrow.ipc.open_stream(file), size), size)


def _slices(batches: Iterable[Any], size: int) -> Iterator[Any]:
    rows = 0
    for batch in batches:
        check_expansion((rows := rows + len(batch)) * VALUE_BYTES, size)
        batch.validate(full=True)  # Arrow trusts offsets, and a damaged one would crash the process
        yield from (batch.slice(start, BATCH_ROWS) for start in range(0, len(batch), BATCH_ROWS))


def _weighed(batches: Iterable[Any], size: int) -> Iterator[Any]:
    for batch in batches:
        _check_batch(batch, size)
        yield batch


def _check_batch(batch: Any, size: int) -> None:
    check_expansion(sum(map(_decoded_bytes, batch.columns)), size)


def _check_footer(path: Path, metadata: Any, size: int) -> None:
    """By the footer, before any page is unpacked."""
    groups = range(metadata.num_row_groups)
    chunks = [(n, metadata.row_group(n).column(k)) for n in groups for k in range(metadata.num_columns)]
    check_expansion(sum(max(c.total_uncompressed_size, c.num_values) for _, c in chunks), size)
    check_expansion(metadata.num_rows * VALUE_BYTES, size)
    # Padded token ids pack to almost nothing, so values are weighed by the batch, which is all that memory holds.
    for group in map(metadata.row_group, groups):
        values = sum(group.column(k).num_values for k in range(metadata.num_columns))
        check_expansion(_SLOT_BYTES * values * BATCH_ROWS // max(group.num_rows, BATCH_ROWS), size)
    for group, chunk in chunks:
        if _is_coded(chunk) and chunk.total_uncompressed_size * chunk.num_values > MAX_EXPANSION * size:
            names = [chunk.path_in_schema]
            with pyarrow.parquet.ParquetFile(path, metadata=metadata, read_dictionary=names) as coded:
                for batch in coded.iter_batches(BATCH_ROWS, [group], names, use_threads=False):
                    _check_batch(batch, size)


def _is_coded(chunk: Any) -> bool:
    """Whether it is a dictionary of texts and short codes. Its stated size then counts each text only once."""
    if chunk.physical_type != "BYTE_ARRAY" or not chunk.has_dictionary_page:
        return False
    codes = chunk.total_compressed_size - (chunk.data_page_offset - chunk.dictionary_page_offset)
    return codes < 4 * chunk.num_values + 2**14


def _buffer_bytes(message: Any) -> int:
    """What Arrow will set aside for a message. A compressed buffer opens with its full length, and is held to it."""
    if message.type not in ("record batch", "dictionary"):
        return 0
    about = message.metadata.to_pybytes()
    batch = _child(about, struct.unpack_from("<I", about)[0], 2)  # Message.header
    if message.type == "dictionary":
        batch = _child(about, batch, 1)  # DictionaryBatch.data
    if not (listed := _child(about, batch, 2)):  # RecordBatch.buffers
        return 0
    end = listed + 4 + 16 * struct.unpack_from("<I", about, listed)[0]
    buffers = list(struct.iter_unpack("<QQ", about[listed + 4 : end]))
    if not _child(about, batch, 3) and b"ARROW:experimental_compression" not in about:  # RecordBatch.compression
        return sum(length for _, length in buffers)
    return sum(max(length, *struct.unpack_from("<q", message.body, start)) for start, length in buffers if length)


def _child(flatbuffer: bytes, table: int, field: int) -> int:
    """Where a table's field points, or 0 without it. pyarrow verifies a message's header, but does not show it."""
    fields = table - struct.unpack_from("<i", flatbuffer, table)[0]
    has_slot = 4 + 2 * field < struct.unpack_from("<H", flatbuffer, fields)[0]
    offset = struct.unpack_from("<H", flatbuffer, fields + 4 + 2 * field)[0] if has_slot else 0
    return offset and table + offset + struct.unpack_from("<I", flatbuffer, table + offset)[0]


def _decoded_bytes(array: Any) -> int:
    """About what an array takes in Python, where a value that it shares is written out at each use."""
    kind, count = array.type, len(array)
    if isinstance(kind, pyarrow.BaseExtensionType):
        return _decoded_bytes(array.storage)
    if kind in _TEXTS or kind in _VIEWS:
        return count * _SLOT_BYTES + int(_text_lengths(array).sum())
    if types.is_struct(kind):
        return count * VALUE_BYTES + sum(_decoded_bytes(array.field(n)) for n in range(kind.num_fields))
    if types.is_fixed_size_list(kind):
        return count * VALUE_BYTES + _decoded_bytes(array.flatten())
    if types.is_list(kind) or types.is_large_list(kind) or types.is_map(kind):
        start, end = (array.offsets[n].as_py() if count else 0 for n in (0, count))
        return count * VALUE_BYTES + _decoded_bytes(array.values[start:end])
    if types.is_dictionary(kind) and (kind.value_type in _TEXTS or kind.value_type in _VIEWS):
        return count * _SLOT_BYTES + int(_text_lengths(array.dictionary)[array.indices.drop_null().to_numpy()].sum())
    if types.is_dictionary(kind) and types.is_primitive(kind.value_type):
        return count * _SLOT_BYTES
    # In the rarer layouts, each value is taken to be as large as all that it could point to.
    if types.is_dictionary(kind):
        return count * (_SLOT_BYTES + _decoded_bytes(array.dictionary))
    if types.is_union(kind):
        return count * (_SLOT_BYTES + sum(_decoded_bytes(array.field(n)) for n in range(kind.num_fields)))
    if kind.num_fields:  # runs, and views of lists
        return count * (VALUE_BYTES + _decoded_bytes(array.values))
    return count * max(_SLOT_BYTES, kind.byte_width if types.is_fixed_size_binary(kind) else 0)


def _text_lengths(texts: Any) -> Any:
    if texts.type in _TEXTS:
        return pyarrow.compute.binary_length(texts).fill_null(0).to_numpy()
    return np.frombuffer(texts.buffers()[1] or b"", np.uint32)[4 * texts.offset :: 4][
        : len(texts)
    ]  # a view opens with it
