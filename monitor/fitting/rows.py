"""The rows of a fit."""

from collections.abc import Iterable
from itertools import islice

from monitor.errors import MonitorError
from monitor.evaluation.labelled import Example

MAX_ROWS = 50_000


def all_readable(examples: Iterable[Example]) -> list[Example]:
    """A fit that skipped its bad rows would describe other data than the user gave it."""
    rows = list(islice(examples, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise MonitorError(f"a fit takes at most {MAX_ROWS:,} transcripts; give it a random sample")
    if not rows:
        raise MonitorError("there are no transcripts in the input; check the path")
    if errors := [row.error for row in rows if row.error]:
        raise MonitorError(f"{len(errors):,} of {len(rows):,} rows cannot be used; mend or remove them. {errors[0]}")
    if {"train", "test"} <= {_split(row) for row in rows}:
        raise MonitorError("the input has both train and test rows; name the training files alone")
    return rows


def _split(row: Example) -> str | None:
    return row.split or next((split for split in ("train", "test") if f".{split}." in row.origin), None)
