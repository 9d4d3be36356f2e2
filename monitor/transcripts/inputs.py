"""Whatever a caller hands over, as raw rows, and an estimate of how many there will be."""

import io
import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from monitor.errors import MonitorError
from monitor.paths import PathLike
from monitor.transcripts.files import Finder, Source, suffix_of
from monitor.transcripts.inspect_logs import is_inspect_log
from monitor.transcripts.rows import Place, Row, to_plain
from monitor.transcripts.sessions import join_conversations
from monitor.transcripts.state import BadRow, Transcript
from monitor.transcripts.tables import HUB_PREFIX, is_table, parquet_length, table_length, table_rows
from monitor.transcripts.textfiles import text_rows

_MEMORY = Place()
_SAMPLE_BYTES = 4 * 2**20
_SAMPLE_FILES = 16


def _is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)


def _items(inputs: Any) -> Iterable[Any]:
    if _is_path(inputs) or isinstance(inputs, Mapping | Transcript) or is_table(inputs):
        return [inputs]
    if isinstance(inputs, bytes | io.IOBase) or not isinstance(inputs, Iterable):
        raise MonitorError(f"cannot read {type(inputs).__name__}; give paths, rows, a DataFrame or a dataset")
    return inputs


def input_rows(inputs: Any, exclude: Iterable[PathLike] = ()) -> Iterator[Row | BadRow | Transcript]:
    """Paths in a list are checked, and folders listed, at the call. A generator's are when it yields them."""
    items, finder = _items(inputs), Finder(exclude)
    found: dict[PathLike, list[Source]] = {}
    if isinstance(items, Sequence):
        found = {path: finder.sources(path) for path in dict.fromkeys(filter(_is_path, items))}
        if found and len(found) == len(items) and not any(found.values()):
            raise MonitorError(f"{os.fspath(items[0])}: this is the run's own output; write the output elsewhere")
    return _rows(items, finder, found)


def _rows(
    items: Iterable[Any], finder: Finder, found: dict[PathLike, list[Source]]
) -> Iterator[Row | BadRow | Transcript]:
    count = 0  # of rows held in memory, which are numbered throughout

    def numbered(group: Iterable[Any]) -> Iterator[Row | BadRow]:
        nonlocal count
        for item in group:
            if type(item) is not dict and is_table(item):
                for row in table_rows(item, _MEMORY, count + 1):
                    count += 1
                    yield row
            else:
                count += 1
                yield _MEMORY.row(to_plain(item) if hasattr(item, "model_dump") else item, "row", count)

    def kind(item: Any) -> str:
        return "path" if _is_path(item) else "read" if isinstance(item, Transcript | BadRow) else "row"

    for what, group in groupby(items, kind):
        if what == "row":
            yield from join_conversations(numbered(group))
        elif what == "read":
            yield from group
        else:
            for path in group:
                for source in found[path] if path in found else finder.sources(path):
                    yield from join_conversations(source.rows())


def count_rows(inputs: Any, *, exclude: Iterable[PathLike] = ()) -> int | None:
    """About how many rows there are: exact for small inputs, and None where counting would be slow or use them up."""
    try:
        items = _items(inputs)
        return _count(items, Finder(exclude)) if isinstance(items, Sequence) else None
    except MonitorError, OSError, ImportError, ValueError, EOFError:
        return None  # reading will say what is wrong


def _count(items: Sequence[Any], finder: Finder) -> int | None:
    total = 0
    alike: dict[tuple[str, str], list[Path]] = defaultdict(list)
    for item in items:
        if not _is_path(item):
            if (length := table_length(item) if is_table(item) else 1) is None:
                return None
            total += length
            continue
        if os.fspath(item).startswith(HUB_PREFIX):
            return None
        for source in finder.sources(item, quiet=True):
            path = source.path
            if path is None or not path.is_file() or is_inspect_log(path) or suffix_of(path) == ".arrow":
                return None
            if suffix_of(path) == ".parquet":
                total += parquet_length(path)
            else:
                alike[suffix_of(path), path.suffix].append(path)
    return total + sum(map(_estimate, alike.values()))


def _estimate(paths: list[Path]) -> int:
    """Count the rows in the first bytes of a few files of one kind, and scale up by size."""
    chosen = paths[:: math.ceil(len(paths) / _SAMPLE_FILES)]
    rows = sum(_estimate_file(path, _SAMPLE_BYTES // len(chosen)) for path in chosen)
    return round(rows * _size(paths) / (_size(chosen) or 1))


def _estimate_file(path: Path, budget: int) -> float:
    rows = 0
    with path.open("rb") as file:
        try:
            for _ in join_conversations(text_rows(file, _MEMORY, suffix_of(path))):
                rows += 1
                if budget < file.tell() < _size([path]):
                    return rows * _size([path]) / file.tell()
        except Exception:  # as in reading, the unreadable rest is one bad row
            rows += 1
    return rows


def _size(paths: list[Path]) -> int:
    return sum(path.stat().st_size for path in paths)
