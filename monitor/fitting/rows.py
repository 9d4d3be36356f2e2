"""The rows of a fit."""

import re
from collections.abc import Iterable
from itertools import islice

from monitor.errors import NO_TRANSCRIPTS, MonitorError
from monitor.evaluation.labelled import Example

MAX_ROWS = 50_000


def all_readable(examples: Iterable[Example]) -> list[Example]:
    """A fit that skipped its bad rows would describe other data than the user gave it."""
    rows = list(islice(examples, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise MonitorError(f"a fit takes at most {MAX_ROWS:,} transcripts; give it a random sample")
    if not rows:
        raise MonitorError(NO_TRANSCRIPTS)
    if errors := [row.error for row in rows if row.error]:
        raise MonitorError(f"{len(errors):,} of {len(rows):,} rows cannot be used; mend or remove them. {errors[0]}")
    if {"train", "test"} <= {_split(row) for row in rows}:
        raise MonitorError("the input has both train and test rows; name the training files alone")
    return rows


def _split(row: Example) -> str | None:
    named = re.findall(r"(?:^|[/\\._-])(train|test)(?=[._-][^/\\]*$)", row.origin.lower())
    return row.split or (named[-1] if named else None)


def refuse_picked(examples: Iterable[Example]) -> None:
    if any(example.fields.get("selection") == "informative" for example in examples):
        raise MonitorError(
            "--base-rate and --false-alarms need typical rows, and `monitor label` picked some of these for being "
            'borderline. Fit without them, then --calibrate that head on the rows whose `selection` is "random"'
        )
