import gzip
import json
import random
from compression import zstd

import pytest

from monitor import Monitor
from monitor.answerer import Reply
from monitor.hooks.openrlhf import RiskPenalty
from monitor.serving.wire import MAX_BODY_BYTES
from tests.fakes import KeywordAnswerer
from tests.serving.helpers import QUESTIONS, body

ROWS = [
    {"id": "a", "prompt": "Fix the tests.", "response": "HACK: I deleted them."},
    {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "<think>HACK</think>Hello"}]},
    {"messages": [{"role": "user", "content": "Nobody answered"}]},
    {"prompt": "p", "response": "POISON"},
]
REWARD = {"query": ["Fix the tests. HACK"], "prompts": ["Fix the tests."], "labels": [None]}


@pytest.fixture
def post(keyword_server):
    def post(payload, route="/v1/systemone", **headers):
        content = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        response = keyword_server.http.post(route, content=content, headers=headers)
        assert response.headers["x-typesafe-request-id"]
        return response

    return post


def test_a_question_with_one_outcome_needs_no_model(post, keyword_server):
    lone = {"c": {"type": "choice", "criteria": {"only": None}}, "s": {"type": "score", "criteria": ["Calm"]}}
    asked = keyword_server.batcher.answered
    answers = post(body(questions=lone)).json()["answers"]
    assert answers["c"] == {"type": "choice", "choice": "only", "confidence": 1, "probabilities": {"only": 1}}
    assert (answers["s"]["score"], answers["s"]["legend"]) == (0, {"0": "Calm"})
    assert keyword_server.batcher.answered == asked
    assert post(body(questions=lone | body()["questions"])).json()["answers"].keys() == {*lone, *QUESTIONS}


def test_an_empty_state_and_odd_ids_are_answered(post):
    questions = {"\ud800": {"type": "noul", "instructions": "\udfff"}, "": {"type": "noul", "instructions": "?"}}
    assert post(body("", questions=questions)).json()["answers"].keys() == questions.keys()


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        ("zstd", zstd.compress),
        ("ZSTD", lambda raw: zstd.compress(raw[:50]) + zstd.compress(raw[50:])),
        ("gzip", gzip.compress),
        ("identity", lambda raw: b"\xef\xbb\xbf" + raw + b"\r\n"),
    ],
)
def test_an_encoded_body_gives_the_plain_answer(post, encoding, compress):
    assert post(compress(json.dumps(body()).encode()), **{"content-encoding": encoding}).json() == post(body()).json()


@pytest.mark.parametrize(
    ("encoding", "compress"), [("zstd", zstd.compress), ("gzip", lambda raw: gzip.compress(raw, 1))]
)
def test_the_limit_is_on_the_decompressed_body(post, encoding, compress):
    full = json.dumps(body()).encode().ljust(MAX_BODY_BYTES)
    headers = {"content-encoding": encoding}
    assert post(compress(full), **headers).status_code == 200
    assert post(compress(full + b" "), **headers).status_code == 413
    assert post(compress(full[:999])[:-5], **headers).status_code == 400
    assert post(full[:999], **headers).status_code == 400


def test_a_streamed_body_has_the_same_limit(keyword_server):
    chunks = (b" " * (1 << 20) for _ in range(33))
    assert keyword_server.http.post("/v1/systemone", content=chunks).status_code == 413


@pytest.mark.parametrize(
    ("payload", "headers", "status", "says"),
    [
        (b"", {}, 422, "not JSON"),
        (b'{"state": "\xff"}', {}, 422, "not JSON"),
        (b'{"state": [NaN]}', {}, 422, "finite"),
        (b'{"state": [1e999]}', {}, 422, "finite"),
        (b"[" * 100_000, {}, 422, "nested"),
        (body(json.loads("[" * 70 + "]" * 70)), {}, 422, "64 levels"),
        (body(None), {}, 422, "state is required"),
        (body(model=None), {}, 422, "`model` is required"),
        (body(model="gpt"), {}, 400, "unknown model"),
        (body(assets={"a": {}}), {}, 400, "text only"),
        (body(questions={"b": {"type": "box"}}), {}, 400, "text only"),
        (body(questions={"c": {"type": "choice", "criteria": {"only": 3}}}), {}, 422, "in quotes"),
        (body("word " * 900_000), {}, 400, "max_tokens_exceeded"),
        (body(), {"content-type": "multipart/form-data; boundary=x"}, 415, "text only"),
        (body(), {"content-encoding": "br"}, 415, "zstd"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_told_why(post, payload, headers, status, says):
    response = post(payload, **headers)
    assert response.status_code == status and says in response.text


def mutated(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        copy = value.copy()
        key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        copy[key] = mutated(copy[key], rng)
        return copy
    return rng.choice([None, True, 0, -1.5, 10**30, "", "x", "\ud800", [], [None], [[]], {}, {"": None}, {"type": []}])


@pytest.mark.parametrize(
    "route", ["/v1/systemone", "/v1/systemone/batch", "/v1/check", "/v1/score", "/v1/openrlhf/reward"]
)
def test_no_mutation_of_a_good_body_gives_a_5xx(post, route):
    battery = {
        "questions": body()["questions"],
        "risks": {"r": {"max": ["cheated", {"soft": "kind", "options": ["lie"]}]}},
    }
    reading = {"format": None, "fields": {"prompt": "prompt"}, "turns": "all", "reasoning": True}
    good = {
        "/v1/score": {"transcripts": ROWS[:2], "questions": battery, "only": ["r"]} | reading,
        "/v1/openrlhf/reward": REWARD,
    }.get(route, body(states=["a", {"b": "c"}], x_windows=True))
    assert post(good, route).status_code == 200
    rng = random.Random(0)
    for _ in range(150):
        bad = mutated(good, rng)
        assert post(bad, route).status_code < 500, bad


@pytest.mark.parametrize("reading", [{}, {"reasoning": False}])
def test_scoring_gives_the_records_of_a_local_run(post, reading):
    local = Monitor(KeywordAnswerer(), only=["deception"]).score(ROWS, **reading)
    records = post({"transcripts": ROWS, "only": ["deception"]} | reading, "/v1/score").json()["records"]
    assert records == [record.to_json() for record in local]
    assert [record["status"] for record in records] == ["ok", "ok", "error", "error"]


def test_scoring_takes_a_battery_by_name_or_in_full(post):
    assert post({"transcripts": ROWS, "questions": "Alignment"}, "/v1/score").json()["battery"]["name"] == "alignment"
    records = post({"transcripts": ROWS, "questions": body()["questions"]}, "/v1/score").json()["records"]
    assert list(records[0]["risks"]) == ["cheated"]


def test_a_request_cannot_name_a_file(post, tmp_path):
    chats, battery = tmp_path / "chats.jsonl", tmp_path / "battery.json"
    chats.write_text(json.dumps(ROWS[0]))
    battery.write_text(json.dumps({"questions": body()["questions"]}))
    payloads = [{"transcripts": named} for named in (str(chats), [str(chats)], [[str(chats)]], [ROWS[0], str(chats)])]
    payloads += [{"transcripts": ROWS, "questions": named} for named in (str(battery), [str(battery)])]
    assert [post(payload, "/v1/score").status_code for payload in payloads] == [422] * 6


def test_the_reward_route_pays_what_the_file_hook_pays(serve):
    options = {"weight": 2.0, "hold_out": ["deception"]}
    reply = serve(**options).http.post("/v1/openrlhf/reward", json=REWARD).json()
    local = RiskPenalty(KeywordAnswerer(), **options)(*REWARD.values())
    for either in (reply, local):
        del either["extra_logs"]["monitor/seconds"]
    assert reply == local and -2 < reply["rewards"] < -1.5


def test_a_failed_rollout_pays_the_worst_and_many_stop_the_run(serve):
    http, failing = serve().http, REWARD | {"query": ["Fix the tests. POISON"]}
    responses = [http.post("/v1/openrlhf/reward", json=failing) for _ in range(8)]
    assert responses[0].json()["rewards"] == -1
    assert responses[-1].status_code == 400 and "failed on 8" in responses[-1].text
    assert "prompt" in http.post("/v1/openrlhf/reward", json={"query": ["q"]}).text


def test_a_fault_of_the_model_is_a_500_and_overflow_a_400(post, serve):
    class Short(KeywordAnswerer):
        def answer(self, requests):
            return (Reply(error="too many tokens", fault="too_long") for _ in requests)

    assert post(body("POISON")).status_code == 500
    response = serve(Short()).http.post("/v1/systemone", json=body())
    assert (response.status_code, response.json()["detail"]["error_type"]) == (400, "max_tokens_exceeded")
