"""Score only what is new."""

import json
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from monitor.answerer import Answerer
from monitor.api import score_transcripts
from monitor.batch.lines import Scored
from monitor.batch.scorefile import ScoreFile
from monitor.batch.sidecar import identify, run_stamp
from monitor.content import digest
from monitor.questions.battery import Battery
from monitor.records import Record
from monitor.transcripts.state import BadRow, Transcript

Row = Transcript | BadRow

OPENING_ROWS = 200


def score_new(
    answerer: Answerer,
    battery: Battery,
    rows: Iterable[Row],
    reading: Mapping[str, Any],
    file: ScoreFile | None = None,
    input_names: Sequence[str] = (),
    selection: str | None = None,
) -> Generator[Scored]:
    """Bring a score file, if any, up to date, yielding a result for each row, in order. Read it to the end.

    Only states that the file has no score for reach the answerer. `reading` holds the options that the rows were read
    with. `input_names` says where they came from: under the same names, even wholly changed rows count as an edit.
    """
    identity = identify(battery, reading, answerer.identity)
    stamps = {"run": run_stamp(identity)} | ({"selection": selection} if selection else {})
    found: deque[tuple[dict[str, str], bytes | None]] = deque()

    def unscored() -> Iterator[Row]:
        for row in rows:
            if isinstance(row, BadRow):
                found.append(({}, None))
                yield row
                continue
            state = digest(row.state)
            line = file.earlier.find(state, row.id) if file else None
            found.append(({"state_digest": state}, line))
            yield BadRow(row.id, "scored already") if line else row  # a bad row keeps its place and costs nothing

    def results(records: Iterator[Record]) -> Iterator[Scored]:
        for record in records:
            state, line = found.popleft()
            if line is None:
                yield Scored(record, record.to_json() | state | stamps)
            else:
                before = json.loads(line)
                row = {key: value for key, value in before.items() if key != "selection"} | {"id": record.id} | stamps
                yield Scored(Record.from_json(row), row, True, line if row == before else b"")

    if file:
        file.check_identity(identity)
    scored = results(score_transcripts(answerer, battery, unscored()))
    about = {"identity": identity, "inputs": list(input_names), "selection": selection, "battery": battery.to_wire()}
    yield from file.write(scored, about) if file else scored


def peek(rows: Iterable[Row], to_first_transcript: bool = False) -> tuple[list[Row], Iterator[Row]]:
    """The opening rows, and all the rows."""
    rest = iter(rows)
    opening = []
    for row in islice(rest, OPENING_ROWS):
        opening.append(row)
        if to_first_transcript and isinstance(row, Transcript):
            break
    return opening, chain(opening, rest)


def state_digests(rows: Iterable[Row]) -> Iterator[str]:
    return (digest(row.state) for row in rows if isinstance(row, Transcript))
