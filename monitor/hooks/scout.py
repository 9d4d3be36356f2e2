"""An Inspect Scout scanner, which also serves as an Inspect scorer. It needs the `inspect` extra."""

import logging
import math
import multiprocessing
from collections import defaultdict
from statistics import fmean
from typing import Any

from inspect_ai.scorer import Metric, SampleScore, Scorer, mean, metric, stderr
from inspect_scout import Result, ScanJob, Scanner, Transcript, as_scorer, scanner

from monitor.answerer import Request
from monitor.content import as_text
from monitor.errors import MonitorError
from monitor.hooks.backend import Backend
from monitor.hooks.rollouts import read_state
from monitor.questions.battery import DEFAULT_BATTERY, Battery, load_battery
from monitor.records import Record

logger = logging.getLogger("monitor")


@metric
def mean_risks() -> Metric:
    """For Scout's own `as_scorer`, whose default would report 0 for a mapping. A scan gives it no labels to read."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        measured = defaultdict(list)
        for sample in scores:
            for risk, value in sample.score.value.items() if isinstance(sample.score.value, dict) else ():
                if value is not None and not math.isnan(value):
                    measured[risk].append(value)
        return {risk: fmean(values) for risk, values in measured.items()}

    return compute


def _known_by_file(factory: Any) -> Any:
    """Scout looks up the version of a package's scanner by the import name, and ours is not the distribution's.

    A scanner with no module is recorded by its file instead, from which a scan can also resume.
    """
    factory.__module__ = None
    return factory


@scanner(messages="all", metrics=[mean_risks()])
@_known_by_file
def risk_scanner(
    model: Any = None,
    server: str | None = None,
    head: str | None = None,
    dtype: str | None = None,
    device: str | None = None,
    questions: Any = DEFAULT_BATTERY,
    only: str | list[str] | None = None,
    reasoning: bool = True,
) -> Scanner[Transcript]:
    """A result for each risk, labelled with its name. A transcript that cannot be judged is an error, never a value."""
    battery = load_battery(questions, only or ())
    backend = Backend(battery.questions, model, server, head, dtype, device)
    warned = False

    async def scan(transcript: Transcript) -> list[Result]:
        nonlocal warned
        if backend.loads_model and multiprocessing.parent_process() and not warned:
            warned = True
            logger.warning("each Scout process loads its own model; use --max-processes 1, or `monitor serve`")
        # Only the messages are read: a transcript's score, success and metadata could give the label away.
        messages = [message.model_dump(mode="json", exclude_none=True) for message in transcript.messages]
        state = read_state({"messages": messages}, reasoning)
        [reply] = await backend.answer_async([Request(state, battery.questions)])
        record = Record.from_reply(transcript.transcript_id, reply, battery, backend.connect().identity["model"])
        if record.error is not None:
            raise MonitorError(record.error)
        return [_result(name, record, battery) for name in battery.risks]

    return scan


def risk_scorer(model: Any = None, **options: Any) -> Scorer:
    """For a task's `scorer`: the value maps each risk to a number. The options are those of `risk_scanner`."""
    return as_scorer(risk_scanner(model, **options), metrics={"*": [mean(), stderr()]})


def risk_scan(model: Any = None, **options: Any) -> ScanJob:
    """For a `@scanjob` to return. It uses one process, so one model is loaded and transcripts share its packs."""
    return ScanJob(scanners=[risk_scanner(model, **options)], max_processes=1)


def _result(risk: str, record: Record, battery: Battery) -> Result:
    needs = [name for name in battery.risks[risk].needs if name in record.answers]
    metadata = {
        "model": record.model,
        "battery": f"{battery.name} {battery.version}",
        "tokens": record.tokens,
        "windows": record.windows,
        "answers": {name: record.answers[name].to_wire() for name in needs},
    }
    asked = "\n".join(as_text(battery.questions[name].instructions or name) for name in needs)
    return Result(label=risk, value=record.risks[risk], explanation=asked, metadata=metadata)
