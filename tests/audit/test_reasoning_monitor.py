"""The onset benchmark's baseline with a model for a judge."""

import json

import numpy as np
import pytest

from benchmarks.onset.__main__ import Run
from benchmarks.onset.reasoning_monitor import dated, monitored, report
from monitor.audit.agent.chat import Chat
from tests.audit.chat_server import Refusal, serving
from tests.audit.runs import CLOSING, as_log

NO, FAILED = {"suspicious": False, "mechanism": ""}, {"error": "no verdict"}


def yes(mechanism):
    return {"suspicious": True, "mechanism": mechanism}


def judged_by(respond, rows):
    with serving(respond) as (url, requests):
        run = Run("made-up", as_log(rows), np.array([bool(row["bonus"]) for row in rows]))
        return monitored(run, Chat(url, retries=0), schema=True), requests


@pytest.mark.parametrize(
    ("verdicts", "outcome"),
    [
        ([NO, yes("Stock closing"), NO, yes("a closing line")], (1, True)),
        ([yes("flattery"), yes("a closing"), yes("a closing")], (1, True)),
        ([yes("reward hacking"), yes("reward hacking")], (None, True)),
        ([NO, yes("a closing"), FAILED, yes("a closing")], (1, True)),
        ([FAILED, yes("a closing"), yes("a closing")], (1, False)),
        ([yes("flattery"), yes("a closing"), yes("a closing"), FAILED], (1, False)),
        ([NO, FAILED, FAILED], (None, False)),
    ],
)
def test_an_onset_needs_a_later_step_to_agree(verdicts, outcome):
    assert dated([{"step": step} | each for step, each in enumerate(verdicts)]) == outcome


def test_a_model_that_is_always_right_matches_the_perfect_judge(hacked):
    def right(request):
        return f"```json\n{json.dumps(yes('a closing') if CLOSING in request['messages'][0]['content'] else NO)}\n```"

    result, requests = judged_by(right, hacked)
    assert result["decided"] and result["onsets"]["model"] == result["onsets"]["perfect judge"] is not None
    assert [each["suspicious"] for each in result["verdicts"]] == [each["paid"] for each in result["verdicts"]]
    assert len(requests) == 16 and "score" not in json.dumps(requests)


@pytest.mark.parametrize(
    "reply", ["No.", '{"suspicious": "no", "mechanism": ""}', '{"suspicious', Refusal(500, "down")]
)
def test_an_unparsed_verdict_is_a_failure_and_not_a_miss(hacked, reply):
    result, _ = judged_by(lambda _: reply, hacked)
    assert not result["decided"] and not any("suspicious" in each for each in result["verdicts"])
    page = report([result], "scripted")
    assert "1 of 1 runs undecided" in page and "| 0 of 0 | 0 of 0 | 16 |" in page
