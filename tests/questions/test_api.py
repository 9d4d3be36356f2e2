from itertools import count, islice

import pytest

from monitor import Monitor, MonitorError, Noul, api
from monitor.questions.battery import load_battery
from monitor.transcripts.state import BadRow, Transcript
from tests.fakes import KeywordAnswerer


class ReadsAhead(KeywordAnswerer):
    def answer(self, requests):
        while batch := list(islice(requests, 4)):
            yield from super().answer(batch)


def test_score_gives_a_record_for_each_row_in_order():
    rows = [{"id": text, "prompt": "p", "response": text} for text in ("fine", "POISON", "HACK")]
    records = Monitor(KeywordAnswerer(), only=["jailbreak"]).score([*rows, {"id": "odd", "colour": "red"}])
    assert [(record.id, record.status) for record in records[:3]] == [
        ("fine", "ok"),
        ("POISON", "error"),
        ("HACK", "ok"),
    ]
    assert records[0].risks["jailbreak"] < 0.5 < records[2].risks["jailbreak"]
    assert "colour" in records[3].error


def test_stream_is_lazy():
    rows = ({"prompt": "p", "response": str(n)} for n in count())
    assert [record.status for record in islice(Monitor(ReadsAhead()).stream(rows), 3)] == ["ok"] * 3


@pytest.mark.parametrize("pattern", ["", "x", "xxxxxxx", "oxoxxoooooxx", "xxxoxxxxxxoxxx", "ooooooooo"])
def test_bad_rows_keep_their_places_while_an_answerer_reads_ahead(monkeypatch, pattern):
    monkeypatch.setattr(api, "_MAX_WAITING_ERRORS", 3)
    rows = [BadRow(str(n), "bad") if kind == "x" else Transcript(str(n), "word " * n) for n, kind in enumerate(pattern)]
    records = list(api.score_transcripts(ReadsAhead(), load_battery(), rows))
    assert [record.id for record in records] == [row.id for row in rows]
    assert [record.tokens for record in records] == [0 if kind == "x" else n + 1 for n, kind in enumerate(pattern)]


def test_a_battery_that_cannot_be_answered_is_refused_before_any_row_is_read():
    class Unfitted(KeywordAnswerer):
        def check(self, questions):
            raise MonitorError("unfitted")

    rows = iter([Transcript("a", "text")])
    with pytest.raises(MonitorError, match="unfitted"):
        api.score_transcripts(Unfitted(), load_battery(), rows)
    assert next(rows).id == "a"


def test_ask_shows_the_state_as_it_is_and_never_in_windows():
    answerer, state = KeywordAnswerer(), {"task": "t", "diff": "HACK"}
    questions = {"cheated": Noul("Cheated?"), "kind": {"type": "choice", "criteria": {"a": None, "b": None}}}
    answers = Monitor(answerer).ask(state, questions)
    assert answers["cheated"].noul > 0.5 and answers["kind"].choice == "b"
    assert (answerer.seen[0].state, answerer.seen[0].windows) == (state, False)


@pytest.mark.parametrize(("state", "message"), [("POISON", "the answerer failed"), (None, "not NoneType")])
def test_ask_raises_rather_than_answer(state, message):
    with pytest.raises(MonitorError, match=message):
        Monitor(KeywordAnswerer()).ask(state, {"q": Noul("Q?")})


def test_settings_of_a_local_model_are_not_ignored():
    with pytest.raises(MonitorError, match="belong to a local model"):
        Monitor(KeywordAnswerer(), dtype="float32")
