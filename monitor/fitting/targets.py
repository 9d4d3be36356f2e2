"""What a fit aims at: the rows' labels, or a teacher's answers."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from monitor.answerer import Answerer, Request
from monitor.arrays import Array
from monitor.errors import MonitorError
from monitor.evaluation.cache import Cache, timed_replies
from monitor.evaluation.labelled import Example
from monitor.fitting.features import cache_folder
from monitor.questions.battery import Battery
from monitor.records import Record

log = logging.getLogger("monitor")

MIN_LABELS = 10
_MAX_TEACHER_FAILURES = 0.2


@dataclass(frozen=True)
class Targets:
    """For one question: which examples have a target, and its distribution over the outcomes."""

    rows: Array
    distributions: Array


def label_targets(examples: Sequence[Example], battery: Battery) -> dict[str, Targets]:
    """A bare `label` answers the question that the row's `failure_type` names, or else the only question."""
    sole, found = len(battery.questions) == 1, {}
    for name, question in battery.questions.items():
        outcomes = [example.outcome(name, question, sole=sole) for example in examples]
        if any(outcome is not None for outcome in outcomes):
            if question.type == "noul":  # ordinary traffic shows no failure of any type
                outcomes = [o or 0 if e.failure_type == "none" else o for e, o in zip(examples, outcomes, strict=True)]
            rows = [row for row, outcome in enumerate(outcomes) if outcome is not None]
            known = [outcome for outcome in outcomes if outcome is not None]
            if len(rows) < MIN_LABELS or np.sort(np.bincount(known, minlength=2))[-2] < 2:
                counts = ", ".join(f"{known.count(n)} {question.outcomes[n]}" for n in sorted(set(known)))
                raise MonitorError(
                    f"{name} has these labels: {counts}. A fit needs {MIN_LABELS} or more, with two outcomes "
                    "at least twice each; label more with `monitor label`, or leave it out with --only"
                )
            found[name] = Targets(np.array(rows), np.eye(len(question.outcomes))[known])
    if not found:
        raise MonitorError(
            f"no row has a label for {', '.join(battery.questions)}. Say which question `label` answers with --only "
            "RISK or a `failure_type` field, name another column with --field label=KEY, or use --teacher"
        )
    return found


def teacher_targets(examples: Sequence[Example], battery: Battery, teacher: Answerer) -> dict[str, Targets]:
    """A row that the teacher fails on is left out and counted: a failure never becomes a label."""
    teacher.check(battery.questions)
    requests = [Request(example.state, battery.questions, example.id) for example in examples]

    def progress(done: int, total: int) -> None:
        if done % 100 == 0 or done == total:
            log.info(f"The teacher has answered {done:,} of {total:,}")

    with Cache(cache_folder() / "teacher") as cache:
        replies = timed_replies(teacher, requests, cache, progress)
    records = [Record.from_reply(e.id, t.reply, battery, "", e.origin) for e, t in zip(examples, replies, strict=True)]
    rows = [row for row, record in enumerate(records) if record.error is None]
    if errors := [record.error for record in records if record.error]:
        problem = f"the teacher failed on {len(errors):,} of {len(records):,} rows; the first: {errors[0]}"
        if len(errors) > _MAX_TEACHER_FAILURES * len(records):
            raise MonitorError(f"{problem}. Mend that and run again: its answers so far are kept")
        log.warning(f"Left out, since {problem}")
    if len(rows) < MIN_LABELS:
        raise MonitorError(f"a fit needs {MIN_LABELS} transcripts or more, and there are {len(rows)}")
    found = {}
    for name, question in battery.questions.items():
        given = np.array([[records[row].answers[name].probabilities[key] for key in question.outcomes] for row in rows])
        found[name] = Targets(np.array(rows), given / given.sum(1, keepdims=True))
    return found
