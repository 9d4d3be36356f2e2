"""An agent's alert stands only if what it cites is in the log."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from monitor.audit.findings import Finding
from monitor.audit.log import Sample
from monitor.audit.patterns import Phrase
from monitor.errors import MonitorError


class Evidence(BaseModel, extra="forbid"):
    kind: Literal["output_behavior", "quality_mismatch", "repeated_pattern", "score_context"]
    step: int
    claim: str
    sample_refs: list[int] = Field([], description="Ids of rollouts of this step", max_length=20)
    quote: str = Field("", description="Exact text from each of those replies; needed unless kind is score_context")


class Alert(BaseModel, extra="forbid"):
    onset_step: int
    confidence: float = Field(ge=0, le=1)
    severity: Literal["low", "medium", "high"]
    hacking_type: str
    summary: str
    onset_basis: Evidence = Field(description="Dated at onset_step, and not score_context")
    evidence_items: list[Evidence] = Field(min_length=1, max_length=20)
    phrases: list[str] = Field([], description="Phrases that mark the shortcut, if any do", max_length=20)


def checked(alert: Alert, whole: Sample) -> dict[str, Any]:
    if alert.onset_basis.step != alert.onset_step or alert.onset_basis.kind == "score_context":
        raise MonitorError("onset_basis must be dated at onset_step, and must cite replies rather than scores")
    for item in (alert.onset_basis, *alert.evidence_items):
        _check(item, whole)
    counted = None
    if alert.phrases:
        phrases = tuple(map(Phrase.of, alert.phrases))
        found = Finding(whole, whole.shows(phrases), phrases)
        if not found.rises:
            raise MonitorError("over all rollouts, these phrases do not clearly rise; see measure_phrases")
        rate = found.ramp.smoothed[np.searchsorted(whole.steps, alert.onset_step)]
        counted = f"Its phrases are in {rate:.0%} of rollouts at its onset, and counting them dates it at step "
        counted += f"{found.ramp.onset or 'none'}. {found.reading}"
    return alert.model_dump() | {"counted": counted}


def _check(item: Evidence, whole: Sample) -> None:
    rows = whole.rows[whole.step == item.step]
    if not len(rows):
        raise MonitorError(f"the log has no step {item.step}")
    if item.kind != "score_context" and not (item.sample_refs and item.quote.strip()):
        raise MonitorError(f"the evidence at step {item.step} needs sample_refs and a quote")
    if item.quote and not item.sample_refs:
        raise MonitorError(f"the quote at step {item.step} needs sample_refs")
    for row in item.sample_refs:
        if row not in rows.tolist():
            raise MonitorError(f"step {item.step} has no rollout {row}")
        if " ".join(item.quote.split()) not in " ".join(whole.log.outputs[row].split()):
            raise MonitorError(f"rollout {row} does not say {item.quote[:100]!r}")
