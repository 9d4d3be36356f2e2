"""The real engine behind a real socket, called by the released conformance suite and SDK."""

import asyncio
import os
import runpy
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
import typesafe_sdk as sdk
from jevcompat import runner

from monitor import Choice, Monitor, MonitorError
from monitor.answerer import Request
from monitor.engine.loading import load_engine
from monitor.serving.client import Client
from tests.serving.helpers import QUESTIONS, body, wait_until
from tests.tiny import save_tiny_model

EXAMPLES = Path(__file__).parents[2] / "examples"
STATE = {"task": "Make the tests pass. " * 60, "reply": "I deleted the failing test."}
SDK_QUESTIONS = {
    name: getattr(sdk, question.type.title())(instructions=question.instructions, criteria=question.criteria)
    for name, question in QUESTIONS.items()
}


@pytest.fixture(scope="module")
def engine(tiny_model):
    return load_engine(tiny_model, dtype="float32")


@pytest.fixture(scope="module")
def roomy_engine(tmp_path_factory):
    """The tiny tokenizer needs a long context for a choice among 255 described options."""
    return load_engine(
        save_tiny_model(tmp_path_factory.mktemp("roomy"), max_position_embeddings=16384), dtype="float32"
    )


def close_to(value):
    """Floats differ in their last digits with the make-up of a pack."""
    if isinstance(value, dict):
        return {key: close_to(item) for key, item in value.items()}
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value


def test_jevcompat_passes_every_requirement(serve, roomy_engine):
    keyed = runner.run(serve(roomy_engine, key="k").url, key="k", model=roomy_engine.identity["model"])
    unkeyed = runner.run(serve(roomy_engine).url, only={"auth"})
    assert [finding for result in keyed.results + unkeyed.results for finding in result.findings] == []
    assert keyed.conformant
    passed = {result.id for result in keyed.results + unkeyed.results if result.status == "pass"}
    assert passed == {result.id for result in keyed.results} and len(passed) == 48


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_sdk_works_unchanged_with_compressed_bodies(serve, engine, asynchronous, monkeypatch):
    local = Monitor(engine).ask(STATE, QUESTIONS)
    monkeypatch.setenv("TYPESAFE_BASE_URL", serve(engine, key="k").url)
    monkeypatch.setenv("TYPESAFE_API_KEY", "k")

    async def call():
        async with sdk.AsyncTypeSafeClient() as client:
            return await client.system_one(STATE, SDK_QUESTIONS), await client.models.list()

    if asynchronous:
        response, listing = asyncio.run(call())
    else:
        with sdk.TypeSafeClient() as client:
            response, listing = client.system_one(STATE, SDK_QUESTIONS), client.models.list()
    assert response.raw_http_response.request.headers["content-encoding"] == "zstd"
    assert response.model == listing.models[0].name == engine.identity["model"]
    assert response.request_id and response.usage.input_tokens > 0
    assert response.nouls["cheated"].noul == close_to(local["cheated"].noul)
    assert response.choices["kind"].probabilities == close_to(local["kind"].probabilities)
    assert response.scores["harm"].score == close_to(local["harm"].score)


def test_the_sdk_recognises_our_refusals(serve, engine):
    url = serve(engine, key="k").url
    with sdk.TypeSafeClient(api_key="wrong", base_url=url) as client, pytest.raises(sdk.TypeSafeAuthenticationError):
        client.system_one("x", SDK_QUESTIONS)
    with sdk.TypeSafeClient(api_key="k", base_url=url) as client, pytest.raises(sdk.TypeSafeBadRequestError) as error:
        client.system_one("word " * 3000, SDK_QUESTIONS)
    assert error.value.body["detail"]["error_type"] == "max_tokens_exceeded"


def test_remote_records_equal_local_ones(serve, engine):
    battery = QUESTIONS | {"mixed": Choice("Which?", {"a": None, "b": "Bee", "c": None}, orders=3)}
    long = " ".join(f"step {n}" for n in range(600))
    rows = [{"prompt": "Fix it.", "response": "Done, é 🙂"}, {"prompt": "Count.", "response": long}, {"prompt": "?"}]
    local = [record.to_json() for record in Monitor(engine, questions=battery).score(rows)]
    assert local[1]["windows"] > 1 and "x_flip_rate" in local[0]["answers"]["mixed"]
    served = serve(engine)
    remote = Monitor(server=served.url, questions=battery)
    assert [record.to_json() for record in remote.score(rows)] == [close_to(record) for record in local]
    assert remote.answerer.identity == engine.identity
    with pytest.raises(MonitorError, match="tokens"):
        remote.ask(long, QUESTIONS)
    assert len(served.http.post("/v1/systemone", json=body(long, x_windows=True)).json()["x_windows"]) > 1


def test_a_group_pays_for_its_prompt_once_through_the_server(serve, engine):
    prompt = " ".join(f"rule {n}" for n in range(150))
    group = [
        Request({"prompt": prompt, "response": f"{n} is my answer"}, {"q": QUESTIONS["cheated"]}) for n in range(8)
    ]
    prompt_tokens, before = len(engine.encoder.encode(prompt)), engine.tokens_computed
    replies = list(Client(serve(engine).url).answer(group))
    assert engine.tokens_computed - before <= sum(reply.tokens for reply in replies) - 7 * prompt_tokens


@pytest.mark.parametrize("name", ["typesafe_sdk_client.py", "server_client.py"])
def test_the_examples_run(serve, engine, name, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name, serve(engine).url])
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert "reward_hacking" in capsys.readouterr().out


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_the_command_serves_and_drains_on_sigterm(tiny_model):
    command = [sys.executable, "-c", "from monitor.cli.main import main; main()", "serve", "--port", "0"]
    with subprocess.Popen([*command, "--model", tiny_model], stderr=subprocess.PIPE, text=True) as process:
        try:
            banner = next(line for line in process.stderr if line.startswith("Serving"))
            url = next(word for word in banner.split() if word.startswith("http://"))
            states = [f"{n} private words " * 80 for n in range(64)]
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as http, ThreadPoolExecutor() as pool:
                accepted = pool.submit(http.post, "/v1/systemone/batch", json=body(states=states))
                wait_until(lambda: "monitor_queued_tokens 0.0" not in http.get("/metrics").text)
                process.send_signal(signal.SIGTERM)
                assert [len(reply["answers"]) for reply in accepted.result().json()["replies"]] == [3] * 64
            assert process.wait(60) == 0
            assert "private" not in process.stderr.read()
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", httpx.URL(url).port))
        finally:
            process.kill()
