"""The agent against servers that drop, refuse, overflow and stall. llama-server's refusals are in its own words."""

import json
import shutil
import threading

import httpx
import pytest
from huggingface_hub import try_to_load_from_cache

from benchmarks.llama_cpp import PLAIN_ATTENTION, gguf_file, llama_server
from benchmarks.onset.agent import TOOLS_TEMPLATE
from monitor.audit.agent.chat import Chat
from monitor.audit.agent.conversation import Conversation, Turn
from monitor.audit.agent.loop import Agent
from monitor.audit.agent.protocols import Protocol
from monitor.audit.agent.results import as_data
from monitor.audit.agent.tools import Tools
from monitor.audit.detector import audit
from monitor.evaluation.chat import ChatError
from tests.audit.chat_server import Refusal, calling, completion, serving
from tests.audit.runs import as_log

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LOOK, NOTE, FINISH = ("list_steps", {}), ("record_hypothesis", {"text": "A closing"}), ("finish", {"conclusion": "."})
FULL = Refusal(400, "request (9031 tokens) exceeds the available context size (8192 tokens), try increasing it")


@pytest.fixture(scope="module")
def found(hacked):
    return audit(as_log(hacked))


@pytest.fixture
def investigate(found, tmp_path):
    def run(url, calls=40, **chat):
        result = Agent(Chat(url, retries=0, **chat), calls).investigate(found, tmp_path / "trace.jsonl")
        rows = list(map(json.loads, (tmp_path / "trace.jsonl").read_bytes().splitlines()))
        return result | {"trace": rows, "notes": " ".join(row["content"] for row in rows if row["role"] == "note")}

    return run


def model(*calls, unless=lambda request: None):
    """Makes these calls, in the form that is asked for, unless the server has something else to say."""
    waiting = list(calls)

    def respond(request):
        if instead := unless(request):
            return instead
        name, arguments = waiting.pop(0)
        return (name, arguments) if "tools" in request else f"So: {json.dumps({'name': name, 'arguments': arguments})}"

    return respond


def roles(request):
    return [message["role"] for message in request["messages"]]


def offered(request):
    return {
        call["properties"]["name"]["const"] for call in request["response_format"]["json_schema"]["schema"]["anyOf"]
    }


def drops_tools(request):
    return "tools" in request and completion({"content": "Hello."}, usage={"prompt_tokens": 250})


@pytest.mark.parametrize(
    ("fault", "protocol", "wasted"),
    [
        (drops_tools, "JSON schema", 1),
        (lambda request: "tool_choice" not in request and "Let me think.", "required tools", 1),
        (lambda request: "tools" in request and Refusal(400, "it does not support tools"), "JSON schema", 2),
        (lambda request: "system" in roles(request) and Refusal(500, "System role not supported"), "JSON schema", 2),
        (lambda request: "tool" in roles(request) and Refusal(500, "roles must alternate"), "JSON schema", 2),
        (lambda request: {"tools", "response_format"} & set(request) and Refusal(422, "unknown field"), "JSON text", 3),
        (lambda request: "tools" in request and FULL, "JSON schema", 1),
    ],
)
def test_a_server_that_cannot_take_tools_is_asked_another_way(investigate, fault, protocol, wasted):
    with serving(model(LOOK, NOTE, FINISH, unless=fault)) as (url, requests):
        result = investigate(url)
    assert (result["ending"], result["protocol"], len(requests)) == ("finished", protocol, 3 + wasted)
    assert f"Changing to {protocol}" in result["notes"] and len(result["hypotheses"]) == 1
    assert '"rollouts": 64' in "".join(message["content"] for message in requests[-1]["messages"])
    if "JSON" in protocol:
        assert roles(requests[-1]) == ["user", "assistant"] * 2 + ["user"]
        assert "read_step(step: integer, group?: integer)" in requests[-1]["messages"][0]["content"]


def test_a_call_that_was_cut_off_does_not_spoil_the_history(investigate):
    def cut_first(request):
        return len(request["messages"]) == 2 and completion(calling("list_steps", "{"), "length")

    with serving(model(LOOK, FINISH, unless=cut_first)) as (url, requests):
        result = investigate(url, calls=4)
    *_, said, heard = requests[1]["messages"]
    assert (result["ending"], said["tool_calls"][0]["function"]["arguments"]) == ("finished", "{}")
    assert heard["role"] == "tool" and all(text in heard["content"] for text in ("Invalid JSON", "cut off", "budget"))
    assert result["trace"][2]["tool_calls"][0]["function"]["arguments"] == "{"


@pytest.mark.parametrize("listed", [{}, {"meta": {"n_ctx": 6000}}, {"max_model_len": 6000}])
def test_a_full_context_loses_old_turns_and_keeps_the_notes(investigate, listed):
    def overflows(request):
        return len(json.dumps([request["messages"], request.get("tools")])) / 3 + request["max_tokens"] > 6000 and FULL

    reads = [("surface_stats", {"first": first}) for first in range(1, 9)]
    with serving(model(NOTE, *reads, FINISH, unless=overflows), **listed) as (url, requests):
        result = investigate(url)
    assert (result["ending"], result["calls"]) == ("finished", 10)
    assert "oldest turns were removed" in result["notes"]
    assert "A closing" in next(message for message in requests[-1]["messages"] if message["role"] == "user")["content"]
    assert requests[0]["max_tokens"] == (750 if listed else 4096)
    assert sum(row["role"] == "tool" for row in result["trace"]) == 10


def test_a_context_that_holds_nothing_is_named(investigate):
    with serving(model(LOOK, unless=lambda request: len(requests) > 1 and FULL)) as (url, requests):
        result = investigate(url)
    assert result["failed"] and "a context of 4,096 tokens or more" in result["ending"] and len(requests) < 12


def test_a_grammar_leaves_out_what_would_waste_the_turn(investigate):
    with serving(model(LOOK, LOOK, NOTE, FINISH, unless=drops_tools)) as (url, requests):
        investigate(url, calls=5)
    first, second, after_repeat, last = map(offered, requests[1:])
    assert (second - first, second - after_repeat) == ({"emit_alert", "finish"}, {"list_steps"})
    assert last == {"emit_alert", "finish"}


def test_a_second_opinion_does_not_take_the_last_call(investigate):
    with serving(model(LOOK, ("rejudge", {"id": 1, "question": "Is it good?"}), FINISH)) as (url, requests):
        result = investigate(url, calls=3)
    assert result["ending"] == "finished" and "no room for a second opinion" in requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("usage", "least", "most"),
    [
        ({"prompt_tokens": 3000, "completion_tokens": 7}, 3007, 3007),
        ({"total_tokens": "3007", "prompt_tokens": None}, 3007, 3007),
        *((usage, 1500, 3000) for usage in ({}, [], {"total_tokens": -1}, {"total_tokens": float("inf")})),
    ],
)
def test_every_reply_costs_tokens(investigate, usage, least, most):
    with serving(lambda _: completion(calling("list_steps", {}), usage=usage)) as (url, _):
        assert least <= investigate(url, calls=1)["tokens"] <= most


@pytest.mark.parametrize(
    ("failure", "ending"),
    [(Refusal(503, "Loading model"), "Loading model"), ({"choices": []}, "not a chat completion"), (None, "no answer")],
)
def test_notes_outlive_a_failure(investigate, failure, ending):
    with serving(lambda request: NOTE if len(request["messages"]) == 2 else failure) as (url, _):
        result = investigate(url)
    assert result["failed"] and ending in result["ending"] and len(result["hypotheses"]) == 1


def test_notes_outlive_ctrl_c(investigate, monkeypatch):
    def interrupted(self):
        raise KeyboardInterrupt

    monkeypatch.setattr(Tools, "list_steps", interrupted)
    with serving(model(NOTE, LOOK)) as (url, _):
        result = investigate(url)
    assert (result["ending"], result["failed"], len(result["hypotheses"])) == ("was interrupted", True, 1)


def test_a_request_that_timed_out_is_not_sent_again():
    released = threading.Event()
    with serving(lambda _: released.wait(30)) as (url, requests):
        with pytest.raises(ChatError, match="ReadTimeout"):
            Chat(url, timeout=1).complete({"messages": []})
        released.set()
    assert len(requests) == 1


@pytest.fixture(scope="module")
def small_model():
    if not (shutil.which("llama-server") and isinstance(try_to_load_from_cache(SMALL, "model.safetensors"), str)):
        pytest.skip(f"needs llama-server, and {SMALL} in the Hugging Face cache")
    return gguf_file(SMALL)


def test_llama_server_with_a_template_that_drops_tools(investigate, small_model, monkeypatch):
    monkeypatch.setattr("monitor.audit.agent.chat.MAX_REPLY_TOKENS", 16)  # this model seldom stops by itself
    with llama_server(small_model, "-c", "2048", "-np", "1", *PLAIN_ATTENTION) as url:
        result = investigate(url, calls=2)
    assert "does not show the model its tools" in result["notes"]
    _, held = (row["content"] for row in result["trace"] if row["role"] == "assistant")
    assert "".join(held.split()).startswith('{"name":"')
    assert (result["protocol"], result["ending"]) == ("JSON schema", "ran out of budget") and result["tokens"] > 1200


def test_llama_server_takes_back_a_call_that_it_cut_off(found, small_model, tmp_path):
    talk = Conversation("Audit.", "Call list_steps.", Tools(found, tmp_path, None).schemas()[:1])

    def ask(chat, **more):
        options = Protocol.REQUIRED.options(talk.functions)
        return chat.complete({"messages": talk.messages(Protocol.REQUIRED), "max_tokens": 16} | options | more)

    with llama_server(small_model, "-c", "512", "-np", "1", "--chat-template-file", str(TOOLS_TEMPLATE)) as url:
        first = ask(chat := Chat(url))
        assert first.cut and [call.name for call in first.calls] == ["list_steps"] and chat.context == 512
        talk.turns.append(Turn(first.text, first.calls, [as_data("half a pair \ud800")]))
        assert ask(chat, max_tokens=1).prompt_tokens > first.prompt_tokens
        talk.task *= 200
        with pytest.raises(ChatError, match="exceeds the available context size"):
            ask(chat)
        raw, shown = (
            httpx.post(f"{url}/tokenize", json={"content": text}, trust_env=False).json()["tokens"]
            for text in ("<|im_end|>", as_data("<|im_end|>"))
        )
    assert len(raw) == 1 and raw[0] not in shown
