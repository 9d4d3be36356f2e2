"""Part of a job: a random pilot, or the riskiest transcripts of an earlier run."""

import heapq
import logging
import random
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from monitor.batch.lines import read_scores
from monitor.batch.resume import Row
from monitor.content import digest
from monitor.errors import MonitorError
from monitor.transcripts.state import BadRow

_log = logging.getLogger("monitor")


def sample_rows(rows: Iterable[Row], count: int, seed: int) -> tuple[list[Row], int]:
    """An even random sample in input order, and how many rows there were. Only the sample is held."""
    rng = random.Random(seed)
    reservoir: list[tuple[int, Row]] = []
    seen = 0
    for seen, row in enumerate(rows, 1):
        if seen <= count:
            reservoir.append((seen, row))
        elif (slot := rng.randrange(seen)) < count:
            reservoir[slot] = (seen, row)
    return [row for _, row in sorted(reservoir, key=lambda pair: pair[0])], seen


def riskiest_in(scores: Path, count: int, risks: Collection[str]) -> dict[str, str | None]:
    """The ids with the highest of `risks` (of any risk, if the file has none of them), and their states' digests."""
    unranked = 0

    def ranked() -> Iterator[tuple[float, str, str | None]]:
        nonlocal unranked
        for record, row, *_ in read_scores(scores):
            names = record.risks.keys() & risks or record.risks
            if values := [value for name in names if (value := record.risks[name]) is not None]:
                yield max(values), record.id, row.get("state_digest")
            else:
                unranked += 1

    top = heapq.nlargest(count, ranked(), key=lambda entry: entry[0])
    if not top:
        raise MonitorError(f"{scores} has no risks to rank by; name a file written by `monitor score`")
    if unranked:
        _log.warning("%s has no risk for %d of its rows, so they are left out; they may be the worst", scores, unranked)
    return {id: state for _, id, state in top}


def pick_rows(rows: Iterable[Row], wanted: dict[str, str | None], scores: Path) -> Iterator[Row]:
    """The wanted rows in input order. One that has changed or gone is an error, since its rank is another text's."""
    missing = dict(wanted)
    remedy = "give the input and reading options that it was scored with"
    for row in rows:
        if row.id not in missing:
            continue
        state = missing.pop(row.id)
        if isinstance(row, BadRow) or state in (None, digest(row.state)):
            yield row
        else:
            yield BadRow(row.id, f"{row.origin}: not the transcript that {scores} ranks under this id; {remedy}")
        if not missing:
            return
    for id in missing:
        yield BadRow(id, f"{scores} ranks {id!r}, which is not in the input; {remedy}")
