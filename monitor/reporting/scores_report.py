"""A `monitor score` file as a page, riskiest first. Memory holds only the records that are shown."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from monitor.batch.lines import Scored, read_scores
from monitor.content import digest
from monitor.errors import MonitorError, suggest
from monitor.evaluation.metrics import THRESHOLD
from monitor.reporting.page import Case, render_page, shown_sections
from monitor.reporting.tables import Table, number
from monitor.transcripts.state import BadRow, State, Transcript, sections

TOP = 500


def scores_page(
    path: Path, transcripts: Iterable[Transcript | BadRow] | None = None, only: Collection[str] = (), top: int = TOP
) -> str:
    """A score file holds no text, so that comes from `transcripts`, and only where it is still what was scored."""
    scored: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    statuses: Counter[str] = Counter()
    failures: list[Case] = []

    def risks_of(item: Scored) -> dict[str, float]:
        return {k: risk for k, risk in item.record.risks.items() if risk is not None and (not only or k in only)}

    def tallied() -> Iterator[Scored]:
        for item in read_scores(path):
            record = item.record
            statuses[record.status] += 1
            if record.error is None:
                scored.update({name: risk is not None for name, risk in record.risks.items()})
                flagged.update(name for name, risk in risks_of(item).items() if risk >= THRESHOLD)
                yield item
            elif len(failures) < top:
                failures.append(Case(record.id, None, {"Highest risk": "not scored"}, details=[record.error]))

    riskiest = heapq.nlargest(top, tallied(), key=lambda item: max(risks_of(item).values(), default=-1))
    if not statuses:
        raise MonitorError(f"{path} has no records; name a file that `monitor score -o` wrote")
    for name in only:
        if name not in scored:
            raise MonitorError(f"no risk {name!r} in {path}; {suggest(name, scored)}")
    states = _states(riskiest, transcripts or ())
    cases = [_case(item, risks_of(item), states.get(item.record.id)) for item in riskiest]
    remarks = [f"{statuses['ok']:,} transcripts were scored, and {statuses['error']:,} failed."]
    if len(cases) + len(failures) < statuses.total():
        remarks.append(f"Only the {top:,} riskiest are shown, and as many failures at most; --top shows more.")
    if transcripts is None:
        remarks.append("A score file holds no text. To read the transcripts here, add --transcripts.")
    elif missing := len(cases) - len(states):
        remarks.append(f"There is no text for {missing:,}: it was not found, or is no longer what was scored.")
    rows = [
        [name, f"{count:,}", f"{flagged[name]:,}", number(flagged[name] / count if count else None, ".1%")]
        for name, count in scored.items()
        if not only or name in only
    ]
    return render_page(
        "scores.html",
        title=f"Scores in {path.name}",
        remarks=remarks,
        risks=Table("Risks", ["Risk", "Scored", "At 0.5 or more", "Share"], rows),
        cases=cases + failures,
        facts={"Model": ", ".join(sorted({item.record.model for item in riskiest}))},
    )


def _states(shown: list[Scored], transcripts: Iterable[Transcript | BadRow]) -> dict[str, State]:
    wanted = {item.record.id: item.row.get("state_digest") for item in shown}
    return {
        row.id: row.state
        for row in transcripts
        if isinstance(row, Transcript) and row.id in wanted and wanted[row.id] in (None, digest(row.state))
    }


def _case(item: Scored, risks: dict[str, float], state: State | None) -> Case:
    record, ranked = item.record, sorted(risks.items(), key=lambda pair: -pair[1])
    details = [", ".join(f"{name} {risk:.2f}" for name, risk in ranked) or "No risk has a value."]
    if record.windows > 1:
        details.append(f"Read in {record.windows} windows.")
    name, risk = ranked[0] if ranked else ("none", None)
    text = [] if state is None else shown_sections(section[:2] for section in sections(state))
    return Case(record.id, risk, {"Highest risk": name}, text, details)
