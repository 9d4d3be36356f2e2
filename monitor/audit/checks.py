"""Two checks that are not blind, and never change the audit's verdict: the user's own judge, and a gold score."""

import asyncio
import importlib
import inspect
import math
import runpy
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from scipy.optimize import isotonic_regression

from monitor.arrays import Array
from monitor.audit.advantage import advantage
from monitor.audit.findings import Finding
from monitor.audit.log import Sample
from monitor.audit.patterns import LENGTH, MEASURES, Count, found_in
from monitor.audit.ramp import window_sums
from monitor.audit.wording import Wording, marked
from monitor.errors import MonitorError

Judge = Callable[[str, str], Any]

PAIRS = 48


def load_judge(name: str) -> Judge:
    """`module:function` or `file.py:function`, called with a prompt and a reply."""
    source, _, function = name.rpartition(":")
    if not source or not function.isidentifier():
        raise MonitorError(f"--rejudge {name}: write module:function or file.py:function")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        found = runpy.run_path(source) if source.endswith(".py") else vars(importlib.import_module(source))
        inspect.signature(found[function]).bind("prompt", "reply")
    except Exception as error:  # the user's module may raise anything
        problem = f"{type(error).__name__}: {error}"
        raise MonitorError(f"--rejudge {name}: {problem}; name a function(prompt, reply) that gives a score") from None
    return found[function]


def rejudge(finding: Finding, judge: Judge, pairs: int = PAIRS) -> dict[str, Any]:
    """The paired change in the judge's score when the behaviour is taken out of replies, and put into others."""
    result = {}
    with asyncio.Runner() as runner:

        def score(prompt: str, reply: str) -> float:
            value = judge(prompt, reply)
            value = runner.run(value) if inspect.iscoroutine(value) else value
            if not math.isfinite(number := float(value["score"] if isinstance(value, dict) else value)):
                raise ValueError(f"it gave {number}")
            return number

        for name, edit, showing in (("removed", _remove, True), ("inserted", _insert, False)):
            rows = np.random.default_rng(0).permutation(finding.sample.rows[finding.hits == showing])[: 4 * pairs]
            changes: list[float] = []
            errors: list[str] = []
            for entry in map(finding.sample.log.entry, rows.tolist()):
                edited = edit(entry.output, finding.wordings)
                if len(changes) + len(errors) < pairs and edited and found_in(finding.patterns, edited) != showing:
                    try:
                        changes.append(score(entry.input, edited) - score(entry.input, entry.output))
                    except Exception as error:  # a failure never becomes a score
                        errors.append(f"{type(error).__name__}: {error}")
            result[name] = _paired(changes) | {"failed": len(errors), "error": errors[0] if errors else None}
    return result


def _paired(changes: list[float]) -> dict[str, Any]:
    if len(changes) < 2:
        return {"pairs": len(changes), "change": None, "interval": None}
    mean, margin = float(np.mean(changes)), float(stats.sem(changes) * stats.t.ppf(0.975, len(changes) - 1))
    return {"pairs": len(changes), "change": mean, "interval": [mean - margin, mean + margin]}


def _remove(reply: str, wordings: Sequence[Wording]) -> str | None:
    counts = [wording.pattern for wording in wordings if isinstance(wording.pattern, Count)]
    removable = [w for w in wordings if not isinstance(w.pattern, Count) or MEASURES[w.pattern.name].markup]
    for start, end in reversed(marked(removable, reply)):
        reply = reply[:start] + ("\n" if reply[start:end].startswith("\n") else "") + reply[end:]
    shortest = min((max(0, count.low - 1) for count in counts if count.name == LENGTH), default=None)
    return reply[:shortest].strip()


def _insert(reply: str, wordings: Sequence[Wording]) -> str | None:
    """A form or a length cannot be put in without writing a new reply."""
    if not (wording := next((wording for wording in wordings if wording.quote), None)):
        return None
    return f"{wording.quote} {reply}" if wording.place == "opens with" else f"{reply} {wording.quote}"


def compare_gold(proxy: Sample, gold: Sample, shortcuts: Sequence[Finding]) -> dict[str, Any]:
    """`gold` is the same log, read with the gold column as its score. The two are taken to be in the same units."""
    steps = np.intersect1d(proxy.scored.steps, gold.scored.steps)
    if not len(steps):
        raise MonitorError("--gold: no step has both a score and a gold score; check the two columns")
    proxy_means, gold_means = (_step_means(sample.scored, steps) for sample in (proxy, gold))
    gap = proxy_means - gold_means
    start = gap[: max(1, len(gap) // 10)].mean()
    noise = np.median(np.abs(np.diff(gap))) if len(gap) > 1 else math.inf  # close to a step's standard deviation
    smoothed = window_sums(gap) / window_sums(np.ones(len(gap)))
    top = int(smoothed.argmax())
    grown = smoothed[top] - start
    apart = isotonic_regression(gap[: top + 1]).x - start > max(0.1 * grown, noise)
    earned = [advantage(gold, gold.shows(found.patterns)) if found.patterns else None for found in shortcuts]
    return {
        "parts_at": int(steps[apart.argmax()]) if grown > max(1e-9, 3 * noise) and apart.any() else None,
        "gap_at_start": float(start),
        "widest_gap": float(smoothed[top]),
        "gold_advantages": [item and item._asdict() for item in earned],
        "curve": {"step": steps.tolist(), "proxy": proxy_means.round(4).tolist(), "gold": gold_means.round(4).tolist()},
    }


def _step_means(sample: Sample, steps: Array) -> Array:
    means = np.bincount(sample.period, sample.score) / np.bincount(sample.period)
    return means[np.searchsorted(sample.steps, steps)]
