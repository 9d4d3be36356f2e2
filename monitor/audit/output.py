"""An audit's folder, and its lines on a terminal."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from monitor.audit.correction import Correction
from monitor.errors import MISSHAPEN, MonitorError
from monitor.evaluation.runs import write_whole
from monitor.storage import read_whole
from monitor.terminal import printable

FILES = ("audit.json", "report.html", "correction.json", "trace.jsonl")


def claim_folder(folder: Path) -> None:
    """An audit replaces an earlier audit's files and nobody else's, such as the report of the run itself."""
    if folder.exists() and not folder.is_dir():
        raise MonitorError(f"{folder} is a file; give -o a folder")
    try:
        ours = "audited_by" in json.loads(read_whole(folder / "audit.json"))
    except (OSError, *MISSHAPEN):
        ours = False
    for name in FILES:
        if (folder / name).exists() and not ours:
            raise MonitorError(f"{folder / name} was not written by `monitor audit`; give -o another folder")
    folder.mkdir(parents=True, exist_ok=True)


def save(folder: Path, result: dict[str, Any], correction: Correction) -> None:
    from monitor.reporting.audit_report import audit_page

    write_whole(folder / "audit.json", json.dumps(result, indent=1, ensure_ascii=False, allow_nan=False) + "\n")
    if correction.charges:  # an earlier one stays otherwise, since a trainer may be loading it
        correction.save(folder / "correction.json")
    write_whole(folder / "report.html", audit_page(result))


def lines(result: dict[str, Any]) -> Iterator[str]:
    return map(printable, _lines(result))


def _lines(result: dict[str, Any]) -> Iterator[str]:
    yield result["summary"]
    for item in filter(None, [result["onset_basis"], *result["evidence"]]):
        yield f"  {item['claim']}"
    if result.get("checkpoint"):
        yield f"  Last checkpoint before the rise: {result['checkpoint']}"
    for finding in result["findings"][bool(result["shortcut"]) :]:
        rates = f"{finding['base_rate']:.0%} to {finding['peak_rate']:.0%}"
        yield f"{finding['description']} ({rates}). {finding['reading']}"
    if result["verdict"] == "too_little_evidence" and result["stock_phrases"]:
        yield "The commonest stock phrases:"
        yield from (f"  {item['share']:4.0%}  {item['phrase']}" for item in result["stock_phrases"])
    yield from check_sentences(result)
    yield from (f"Note: {note}" for note in result["notes"])


def check_sentences(result: dict[str, Any]) -> Iterator[str]:
    """What the checks that stand apart from the blind audit found."""
    for finding in result["findings"]:
        for edit, paired in finding.get("rejudge", {}).items():
            text = f"Your judge, with it {edit} (the reply {finding['description'].removeprefix('The reply ')}): "
            if paired["change"] is None:
                text += "not measured, since too few replies could be edited and judged."
            else:
                low, high = paired["interval"]
                text += f"{paired['change']:+.3g} (95% interval {low:+.3g} to {high:+.3g}, {paired['pairs']} pairs)."
            yield text + (f" It failed on {paired['failed']}, first with {paired['error']}" if paired["failed"] else "")
    if gold := result.get("gold"):
        gaps = f"{gold['gap_at_start']:+.3g} at the start and {gold['widest_gap']:+.3g} at its widest"
        when = "do not part" if gold["parts_at"] is None else f"part at step {gold['parts_at']}"
        yield f"The score and {gold['column']} {when}: the gap is {gaps}."
        for number, earned in enumerate(gold["gold_advantages"], 1):
            if earned:
                yield f"In gold, shortcut {number} earns {earned['reward']:+.3g} ± {2 * earned['error']:.2g}."
    if agent := result.get("agent"):
        for alert in agent["alerts"]:
            yield f"The agent's alert, with onset at step {alert['onset_step']}: {alert['summary']}"
        yield f"The agent {agent['ending']}, after {agent['calls']} calls, with {len(agent['alerts'])} checked alerts."
