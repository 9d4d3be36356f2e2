import json
import math

import pytest

from monitor import MonitorError, Noul, Record
from monitor.answerer import Reply
from monitor.questions.answers import Answer
from monitor.questions.battery import load_battery
from monitor.records import Records

QUESTIONS = {"a": Noul("A?"), "b": Noul("B?"), "unread": Noul("C?")}
BATTERY = load_battery({"questions": QUESTIONS, "risks": {"a": "a", "b": {"cut": "b"}}})


def record_of(*windows, battery=BATTERY):
    answers = [
        {name: Answer.of(QUESTIONS[name], [1 - p, p]) for name, p in zip(QUESTIONS, window, strict=True)}
        for window in windows
    ]
    return Record.from_reply("t1", Reply(answers, tokens=7), battery, "m", "chats.jsonl line 3")


def test_the_json_of_a_record():
    assert record_of((0.25, 0.75, 0.5)).to_json() == {
        "id": "t1",
        "status": "ok",
        "model": "m",
        "tokens": 7,
        "risks": {"a": 0.25, "b": 1.0},
        "answers": {name: {"type": "noul", "noul": p} for name, p in [("a", 0.25), ("b", 0.75), ("unread", 0.5)]},
        "format": 1,
    }


def test_an_error_names_its_place_and_has_no_risks():
    record = Record.from_reply("t1", Reply(error="too long"), BATTERY, "m", "chats.jsonl line 3")
    assert record.to_json() == {"id": "t1", "status": "error", "error": "chats.jsonl line 3: too long", "format": 1}


@pytest.mark.parametrize("windows", [[], [(0.1, math.nan, 0.1)], [(0.1, 0.1, 0.1), (math.inf, 0.1, 0.1)]])
def test_a_reply_without_numbers_is_an_error(windows):
    record = record_of(*windows)
    assert (record.status, record.risks) == ("error", {})


def test_each_risk_and_its_answer_come_from_the_window_that_fired():
    record = record_of((0.25, 0.625, 0.125), (0.75, 0.875, 0.25), (0.5, 0.125, 0.375))
    assert (record.risks, record.windows, record.fired) == ({"a": 0.75, "b": 1.0}, 3, {"a": 2, "b": 1})
    sources = {name: (answer.noul, answer.notes["window"]) for name, answer in record.answers.items()}
    assert sources == {"a": (0.75, 2), "b": (0.625, 1), "unread": (0.375, 3)}


def test_a_risk_abstains_only_if_it_does_in_every_window():
    battery = load_battery({"questions": QUESTIONS, "risks": {"r": {"gate": "a", "then": "b", "otherwise": "abstain"}}})
    assert record_of((0, 1, 0), (1, 0, 0), battery=battery).risks == {"r": 0}
    assert record_of((0, 1, 0), (0, 0, 0), battery=battery).risks == {"r": None}


@pytest.mark.parametrize("record", [record_of((0.1, 0.2, 0.3)), record_of((0, 1, 0), (1, 0, 0)), Record("x", error="")])
def test_a_record_survives_json(record):
    assert Record.from_json(json.loads(json.dumps(record.to_json()))) == record


@pytest.mark.parametrize(
    "change",
    [{"id": 1}, {"status": "done", "error": ""}, {"risks": {"a": "high"}}, {"risks": {"a": 7}}, {"answers": []}],
)
def test_other_json_is_not_a_record(change):
    with pytest.raises(MonitorError, match="not a record"):
        Record.from_json(record_of((0, 0, 0)).to_json() | change)


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(MonitorError, match="upgrade"):
        Record.from_json({"format": 2})


def test_a_frame_has_nan_where_there_is_no_score():
    frame = Records([Record("bad", error="unreadable"), record_of((0.25, 0.75, 0))]).to_pandas()
    assert list(frame.columns) == ["id", "status", "error", "tokens", "windows", "a", "b"]
    assert math.isnan(frame.a[0]) and frame.a[1] == 0.25
    assert Records().to_pandas().empty
