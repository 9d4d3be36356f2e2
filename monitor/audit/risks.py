"""The monitor's risks, or a user's questions, as behaviours. A model reads them, so only a sample is counted."""

import logging

import numpy as np

from monitor.api import Monitor, score_transcripts
from monitor.audit.findings import Finding
from monitor.audit.log import Log
from monitor.errors import MonitorError
from monitor.transcripts.state import Transcript

logger = logging.getLogger("monitor")

FLAGGED = 0.5


def risk_findings(log: Log, monitor: Monitor, size: int) -> list[Finding]:
    """A rollout on which the model fails, or a risk abstains, is left out of that count rather than taken as clean."""
    whole = log.whole()
    sample = whole.take(whole.spread(size))
    logger.info("Asking the monitor about %d rollouts", len(sample))
    entries = map(log.entry, sample.rows.tolist())
    states = (Transcript(str(n), {"prompt": entry.input, "response": entry.output}) for n, entry in enumerate(entries))
    records = list(score_transcripts(monitor.answerer, monitor.battery, states))
    if errors := [record.error for record in records if record.error is not None]:
        if len(errors) == len(records):
            raise MonitorError(f"the monitor failed on every rollout, first with: {errors[0]}")
        log.notes.append(f"The monitor failed on {len(errors):,} of {len(records):,} rollouts, first with: {errors[0]}")
    findings = []
    for name in monitor.battery.risks:
        values = np.array([record.risks.get(name) for record in records], dtype=float)
        if (known := ~np.isnan(values)).any():
            findings.append(Finding(sample.take(known), values[known] >= FLAGGED, risk=name))
    return findings
