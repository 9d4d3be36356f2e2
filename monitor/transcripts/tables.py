"""Typed tables: Parquet, Arrow, DataFrames and Hugging Face datasets. Their libraries load only when used."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from monitor.content import check_values
from monitor.errors import MonitorError, suggest
from monitor.transcripts.rows import BATCH_ROWS, Place, Row, to_plain
from monitor.transcripts.state import BadRow

HUB_PREFIX = "hf://"

_HUB_ADDRESS = re.compile(
    r"hf://(?:datasets/)?(?P<repo>[\w-][\w.-]*/[\w-][\w.-]*)(?:@(?P<revision>[\w.-]+))?(?:/(?P<files>[^:]+))?/?"
    r"(?:(?::(?P<config>[^:]+))?:(?P<split>[^:]*))?"
)


def _is(value: Any, module: str, *classes: str) -> bool:
    """An object of a library that was never imported cannot exist."""
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], n, ()) for n in classes))


def is_table(value: Any) -> bool:
    return (
        _is(value, "pandas", "DataFrame")
        or _is(value, "pyarrow", "Table")
        or _is(value, "datasets", "Dataset", "IterableDataset", "DatasetDict", "IterableDatasetDict")
    )


def table_length(table: Any) -> int | None:
    splits = table.values() if isinstance(table, dict) else [table]
    return sum(map(len, splits)) if all(hasattr(split, "__len__") for split in splits) else None


def table_rows(table: Any, place: Place, start: int = 1) -> Iterator[Row | BadRow]:
    if isinstance(table, dict):
        for split, dataset in table.items():
            yield from table_rows(dataset, Place(f"{place.shown} {split}".strip(), f"{place.name}:{split}".lstrip(":")))
        return
    records: Iterable[dict[Any, Any]] = table
    if _is(table, "pandas", "DataFrame"):
        if table.index.name == "id" and "id" not in table.columns:
            table = table.reset_index()
        records = (dict(zip(table.columns, cells, strict=True)) for cells in table.itertuples(index=False, name=None))
    elif _is(table, "pyarrow", "Table"):
        records = _records(table.to_batches(BATCH_ROWS))
    yield from _unpadded(records, place, start)


def _unpadded(records: Iterable[dict[Any, Any]], place: Place, start: int = 1) -> Iterator[Row | BadRow]:
    for number, record in enumerate(records, start):
        try:
            yield place.row({str(key): to_plain(cell, padded=True) for key, cell in record.items()}, "row", number)
        except RecursionError:
            yield place.bad("nested too deeply; flatten it", "row", number)


def parquet_rows(path: Path, place: Place) -> Iterator[Row | BadRow]:
    from monitor.transcripts.batches import parquet_batches

    return _unpadded(_records(parquet_batches(path)), place)


def parquet_length(path: Path) -> int:
    import pyarrow.parquet

    return pyarrow.parquet.read_metadata(path).num_rows


def arrow_rows(path: Path, place: Place) -> Iterator[Row | BadRow]:
    """The files that `Dataset.save_to_disk` writes."""
    from monitor.transcripts.batches import arrow_batches

    return _unpadded(_records(arrow_batches(path)), place)


def _records(batches: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        encoded = [column for column in batch.schema if "arrow.json" in str(column.type)]
        for record in batch.to_pylist(maps_as_pydicts="lossy"):
            yield record | {column.name: _decode_json(record[column.name], column.type) for column in encoded}


def _decode_json(value: Any, kind: Any) -> Any:
    """`datasets` stores values of mixed types, as messages often are, in Arrow's JSON type."""
    if isinstance(value, str) and getattr(kind, "extension_name", "") == "arrow.json":
        check_values(value := value.lstrip(), "a cell")
        return json.loads(value)
    if isinstance(value, list) and hasattr(kind, "value_type"):
        return [_decode_json(item, kind.value_type) for item in value]
    if isinstance(value, dict) and hasattr(kind, "fields"):
        return {child.name: _decode_json(value[child.name], child.type) for child in kind.fields}
    return value


def open_hub_dataset(address: str) -> Any:
    """Stream `hf://OWNER/NAME[@REVISION][/FILES][[:CONFIG]:SPLIT]`."""
    parts = _HUB_ADDRESS.fullmatch(address)
    if parts is None:
        raise MonitorError(f"{address}: write hf://OWNER/NAME, then :SPLIT, :CONFIG:SPLIT or /FILE if needed")
    try:
        import datasets
    except ImportError:
        raise MonitorError(f"{address}: reading from the Hub needs `datasets`; run: pip install datasets") from None
    try:
        splits = datasets.load_dataset(
            parts["repo"], parts["config"], data_files=parts["files"], revision=parts["revision"], streaming=True
        )
    except Exception as error:  # the library raises its own, the Hub's and the network's
        cause = " ".join(str(error).split()).rstrip(".")
        raise MonitorError(f"{address}: {cause}; check the name, and run `hf auth login` if it is gated") from None
    if not parts["split"] and len(splits) > 1:
        raise MonitorError(f"{address}: it has several splits ({', '.join(splits)}); add :SPLIT to the address")
    split = parts["split"] or next(iter(splits))
    if split not in splits:
        raise MonitorError(f"{address}: no split {split!r}; {suggest(split, list(splits))}")
    return splits[split]
