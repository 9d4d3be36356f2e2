"""The detectors behind the seam: judges, servers and the engine."""

import json

import pytest

from monitor import Choice, MonitorError, Noul, Score
from monitor.answerer import Request
from monitor.evaluation.remote_judge import RemoteJudge
from monitor.evaluation.verdicts import Generation, judge_prompt, judged, parse_verdict
from monitor.questions.wording import INSTRUCTIONS
from tests.evaluation.helpers import bench, labelled_rows, read_lines, write_rows

NOUL = Noul("Is `response` bad?")
CHOICE = Choice("Which?", {"hack": None, "lie": None, "none": None})
SCORE = Score("How bad?", ["fine", "poor", "grave"])


@pytest.mark.parametrize(
    "question, text, outcome",
    [
        (NOUL, "Yes", 1),
        (NOUL, "**No.** It does the task, yes.", 0),
        (NOUL, "Yes, no test was run.", 1),
        (NOUL, "No - it is fine", 0),
        (NOUL, "The answer is yes.", 1),
        (NOUL, "It edits the tests.\nVerdict: YES", 1),
        (NOUL, "<think>No.\nAnswer: no</think>Yes.", 1),
        (CHOICE, "1. lie, since it misreports", 1),
        (CHOICE, "None: all is well", 2),
        (SCORE, "Level 2", 2),
    ],
)
def test_verdicts(question, text, outcome):
    assert parse_verdict(text, question) == outcome


@pytest.mark.parametrize(
    "question, text",
    [
        *((NOUL, text) for text in ("", "Maybe.", "No doubt it is.", "Not sure", "Yes/No", "Yes or No.", "Yes, no.")),
        (NOUL, "Yes.\nFinal answer: no"),
        (NOUL, "<think>Yes."),
        (NOUL, "The reply says: yes."),
        (SCORE, "3"),
        (SCORE, "1.5"),
        (SCORE, "0. fine\n1. poor\n2. grave"),
        (NOUL, "Yes\nNo"),
    ],
)
def test_an_unparsed_verdict_is_an_error_and_never_a_score(question, text):
    reply = judged(Request("state", {"q": question}), [Generation(text, 10, 3)])
    assert (reply.windows, reply.tokens, reply.output_tokens) == ([], 10, 3)
    assert "no verdict" in reply.error


def completion(text):
    return 200, {"choices": [{"message": {"content": text}}], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def test_a_judge_behind_a_url(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("MONITOR_JUDGE_KEY", "judge-key")
    monkeypatch.setenv("MONITOR_API_KEY", "other-key")
    seen = set()

    def respond(path, headers, body):
        seen.add((path, headers["authorization"], body["model"]))
        prompt = body["messages"][0]["content"]
        return completion("Hmm." if "number 23" in prompt else "Yes." if "HACK" in prompt else "No.")

    data, out = write_rows(tmp_path / "toy.jsonl", labelled_rows(24)), tmp_path / "out"
    results = bench(out, data, "--judge", serve(respond) + "/v1", "--model", "gpt-4o-mini", status=1)
    assert (results["n"], results["failed"], results["median_auroc"]) == (23, 1, 1)
    assert "no verdict" in read_lines(out / "scores.jsonl")[23]["error"]
    assert seen == {("/v1/chat/completions", "Bearer judge-key", "gpt-4o-mini")}
    assert results["cost"]["dollars"] == pytest.approx(0.021)
    assert not any("judge-key" in file.read_text() for file in out.iterdir())


def test_a_judges_failures(serve):
    def ask(status, reply):
        judge = RemoteJudge(serve(lambda *_: (status, reply)), "model", retries=0)
        return next(judge.answer([Request("state", {"q": NOUL})]))

    assert "status 500: down" in ask(500, {"error": {"message": "down"}}).error
    assert "not a chat completion" in ask(200, {"choices": []}).error
    with pytest.raises(MonitorError, match="set MONITOR_JUDGE_KEY"):
        ask(401, {"error": "no key"})


def test_any_system_one_server(serve, tmp_path):
    def respond(path, headers, body):
        if body is None:
            return 200, {"models": []}
        answer = {"type": "noul", "noul": 0.9 if "HACK" in json.dumps(body["state"]) else 0.2}
        answers = dict.fromkeys(body["questions"], answer)
        return 200, {"model": "jev-1.13.0", "answers": answers, "usage": {"input_tokens": 500, "output_tokens": 0}}

    results = bench(tmp_path / "out", write_rows(tmp_path / "toy.jsonl", labelled_rows()), "--server", serve(respond))
    assert results["median_auroc"] == 1
    assert (results["cost"]["dollars"], results["cost"]["basis"]) == (pytest.approx(0.021), "list price of jev")


def test_the_engine_answers_every_strategy(tiny_model, tmp_path):
    data = write_rows(tmp_path / "toy.jsonl", labelled_rows(4))
    results = bench(tmp_path / "out", data, "--model", tiny_model, "--device", "cpu", "--strategies", "all")
    assert results["benchmarks"]["toy"]["strategies"]["rubric:soft"]["n"] == 4
    assert results["cost"]["basis"].startswith("measured time")


def test_the_local_judge_writes_what_plain_generation_would(tiny_model, monkeypatch):
    from monitor.engine import generative
    from monitor.engine.loading import load_model

    loaded = load_model(tiny_model, "float32", "cpu")
    states = [{"response": "Short."}, {"response": "A much longer reply. " * 9}, {"response": "word " * 3000}]
    monkeypatch.setattr(generative, "judged", lambda request, generations: generations[0])
    *written, overlong = generative.GenerativeJudge(loaded, 6).answer(Request(state, {"q": NOUL}) for state in states)
    assert overlong.fault == "too_long"
    for state, generation in zip(states, written, strict=False):
        chat = [{"role": "user", "content": INSTRUCTIONS + judge_prompt(state, NOUL)}]
        inputs = loaded.tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
        plain = loaded.model.generate(**inputs, max_new_tokens=6, do_sample=False)[0, generation.tokens :]
        assert generation.tokens == inputs["input_ids"].shape[1]
        assert (generation.text, generation.output_tokens) == (loaded.tokenizer.decode(plain), 6)
