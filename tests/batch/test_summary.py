import pytest

from monitor import Choice, Noul, Record
from monitor.answerer import Reply
from monitor.batch.summary import Summary
from monitor.batch.text import duration, progress_line, table_row
from monitor.questions.answers import Answer
from monitor.questions.battery import load_battery
from tests.fakes import KeywordAnswerer

QUESTIONS = {"a": Noul("A?"), "b": Noul("B?")}
RISKS = {"a": "a", "b": {"soft": "b"}, "both": {"gate": "a", "then": "b", "otherwise": "abstain"}}
BATTERY = load_battery({"questions": QUESTIONS, "risks": RISKS})


def record(id, a, b, **notes):
    answers = {name: Answer.of(QUESTIONS[name], [1 - p, p], **notes) for name, p in [("a", a), ("b", b)]}
    return Record.from_reply(id, Reply([answers]), BATTERY, "m")


def summarise(*records, threshold=None, weak=()):
    answerer = KeywordAnswerer()
    answerer.weak_risks = {QUESTIONS[name].fingerprint for name in weak}
    summary = Summary.start(BATTERY, answerer, threshold)
    for each in records:
        summary.add(each)
    return summary


def flags(summary):
    return {name: count.flagged for name, count in summary.risks.items()}


def test_counts_leave_failures_and_abstentions_out_of_the_shares():
    summary = summarise(record("x", 0.5, 0.7), record("y", 0.1, 0.9), Record("z", error="line 3: bad"))
    assert (summary.scored, summary.failed, summary.exit_status) == (2, 1, 1)
    lines = [line.split() for line in str(summary).splitlines()]
    assert ["a", "0.5", "1", "50.0%"] in lines
    assert ["both", "0.5", "1", "100.0%", "1", "abstained"] in lines
    assert ["error:", "line", "3:", "bad"] in lines


def test_a_heads_threshold_applies_only_to_its_plain_readout_and_yields_to_the_users():
    calibrated = record("x", 0.6, 0.3, threshold=0.2)
    assert flags(summarise(calibrated)) == {"a": 1, "b": 1, "both": 0}
    assert flags(summarise(calibrated, threshold=0.5)) == {"a": 1, "b": 0, "both": 0}
    assert flags(summarise(calibrated, threshold=0)) == {"a": 1, "b": 1, "both": 1}


def test_the_ten_riskiest_come_first_with_ties_in_input_order():
    summary = summarise(*(record(str(n), 0, n % 13 / 20) for n in range(26)))
    assert [peak.id for peak in summary.riskiest] == ["12", "25", "11", "24", "10", "23", "9", "22", "8", "21"]
    assert summary.riskiest[0] == ("12", "b", 0.6)


def test_weak_risks_are_marked_and_do_not_rank():
    records = record("noise", 0.1, 0.99), record("real", 0.8, 0.1)
    summary = summarise(*records, weak=["b"])
    assert [name for name, count in summary.risks.items() if count.weak] == ["b", "both"]
    assert summary.riskiest[0].id == "real"
    assert "do not rely" in str(summary) and "do not rely" not in str(summarise(*records))
    assert "0.99* b (weak)" in table_row(records[0], BATTERY, summary, 5)
    assert summarise(*records, weak=["a", "b"]).riskiest[0].id == "noise"


@pytest.mark.parametrize(("notes", "warned"), [({"label_mass": 0.1}, True), ({"label_mass": 0.9}, False), ({}, False)])
def test_a_bad_read_is_warned_of(notes, warned):
    assert ("warning: only 10%" in str(summarise(record("x", 0.1, 0.1, **notes)))) == warned


def test_ids_and_errors_cannot_steer_a_terminal():
    text = "é\x1b[2J\r\n\x9b\u202e\ud800"
    records = record(text, 0.9, 0.9), Record("y", error=text)
    summary = summarise(*records)
    for shown in (str(summary), *(table_row(each, BATTERY, summary, 5) for each in records)):
        assert r"é\x1b[2J\r\n\x9b\u202e\ud800" in shown
        assert all(line.isprintable() for line in shown.split("\n"))


def test_the_table_shows_answers_that_no_risk_reads():
    kind = Choice("Which?", {"hack": None, "none": None})
    battery = load_battery({"kind": kind})
    only_answers = Record("x", answers={"kind": Answer.of(kind, [0.75, 0.25])})
    assert table_row(only_answers, battery, Summary.start(battery, None), 2) == "x   kind=hack (0.75)"


def test_rate_and_projection_count_only_this_runs_work():
    summary = Summary({}, scored=1100, reused=1000, seconds=50, sampled_from=36_000)
    assert progress_line(summary, 2300) == "1,100 of about 2,300 rows, 2 a second, 10 min left"
    assert progress_line(summary, 900) == progress_line(summary, None) == "1,100 rows, 2 a second"
    assert "about 5 h 0 min" in str(summary)
    assert Summary({}, scored=5, reused=5, seconds=1, sampled_from=100).projected_seconds is None


def test_durations():
    assert [duration(seconds) for seconds in (0.26, 45, 600, 3599)] == ["0.3 s", "45 s", "10 min", "1 h 0 min"]
