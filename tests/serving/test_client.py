import json
import random
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, islice

import httpx
import pytest
from jevcompat.mock import MockConfig, make_server

from monitor import Choice, Monitor, MonitorError, Noul
from monitor.answerer import Request
from monitor.serving import connection
from monitor.serving.client import Client
from tests.fakes import KeywordAnswerer
from tests.serving.helpers import QUESTIONS, HeldAnswerer, ask, wait_until

NOUL = {"q": Noul("Is it?")}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(connection, "_FIRST_WAIT", 0.001)


@pytest.fixture
def start():
    servers = []

    def start(server):
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_address[1]}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def scripted(start):
    """A plain System One server. `respond(state)` gives the status, body and headers, or None to hang up."""

    def scripted(respond, heard=None):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send(404, {}, {})

            def do_POST(self):
                state = json.loads(self.rfile.read(int(self.headers["content-length"])))["state"]
                if response := answer(0.5) if state == "Hello" else respond(state):
                    self.send(*response)

            def send(self, status, body, headers):
                if heard is not None:
                    heard.append(self.headers.get("authorization"))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        return start(ThreadingHTTPServer(("127.0.0.1", 0), Handler))

    return scripted


def answer(noul, model="jev-1"):
    return 200, {"model": model, "answers": {"q": {"type": "noul", "noul": noul}}, "usage": {"input_tokens": 3}}, {}


def one(client, state="x", questions=NOUL):
    [reply] = client.answer([Request(state, questions)])
    return reply


def test_the_client_and_the_batcher_are_light():
    heavy = "{'torch', 'fastapi', 'starlette', 'pydantic', 'numpy'}"
    code = f"import sys, monitor.serving.client, monitor.serving.batching; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_another_implementation_answers_every_type(start, monkeypatch):
    url = start(make_server(MockConfig(key="k"), host="127.0.0.1", port=0))
    with pytest.raises(MonitorError, match="set MONITOR_API_KEY"):
        Monitor(server=url).ask("x", QUESTIONS)
    monkeypatch.setenv("MONITOR_API_KEY", "k\n")
    monitor = Monitor(server=url)
    answers = monitor.ask({"task": "t", "reply": "r"}, QUESTIONS)
    assert {name: list(a.probabilities) for name, a in answers.items()} == {n: q.outcomes for n, q in QUESTIONS.items()}
    assert monitor.answerer.identity == {"model": "jevcompat-mock-0.1", "server": url}
    with pytest.raises(MonitorError, match="would ignore"):
        monitor.ask("x", {"q": Choice("Which?", {"a": None, "b": None}, orders=2)})


def test_replies_keep_their_order_and_concurrency_is_bounded(scripted):
    active, peaks = set(), []

    def respond(state):
        active.add(state)
        peaks.append(len(active))
        time.sleep(random.Random(state).uniform(0.01, 0.04))
        active.remove(state)
        return answer(int(state) / 100)

    replies = Client(scripted(respond), concurrency=4).answer(Request(str(n), NOUL) for n in range(30))
    assert [reply.windows[0]["q"].noul for reply in replies] == [n / 100 for n in range(30)]
    assert 1 < max(peaks) <= 4


def test_it_reads_only_a_bounded_way_ahead(keyword_server):
    numbers = count()
    replies = Client(keyword_server.url).answer(ask(str(n)) for n in numbers)
    assert len(list(islice(replies, 10))) == 10
    replies.close()
    assert next(numbers) <= 128


def test_a_busy_server_is_waited_for_as_long_as_it_asks(scripted):
    script = [(429, {}, {"retry-after": "0.2"}), (529, {}, {"retry-after-ms": "100"}), answer(0.25)]
    times = []
    client = Client(scripted(lambda _: times.append(time.monotonic()) or script.pop(0)), retries=0)
    assert one(client).windows[0]["q"].noul == 0.25
    assert times[1] - times[0] >= 0.2 and times[2] - times[1] >= 0.1


def test_a_wait_beyond_the_timeout_is_an_error_at_once(scripted):
    assert "429" in one(Client(scripted(lambda _: (429, {}, {"retry-after": "86400"})))).error


def test_retry_after_may_be_a_date_or_nonsense():
    def read(value):
        return connection.retry_after(httpx.Headers({"retry-after": value}), 7)

    assert 50 < read(formatdate(time.time() + 60, usegmt=True)) <= 60
    assert (read("soon"), read(""), read("-5")) == (7, 7, 0.01)


def test_failures_are_retried_and_then_reported(scripted):
    script = [None, (503, {}, {}), answer(0.25), *[(500, {"error": {"message": "broken"}}, {})] * 3]
    client = Client(scripted(lambda _: script.pop(0)), retries=2)
    assert one(client).error is None
    assert one(client).error == "the server answered 500: broken"
    assert not script


@pytest.mark.parametrize(
    ("status", "detail", "fault"),
    [
        (400, {"error_type": "max_tokens_exceeded"}, "too_long"),
        (422, [{"msg": "no"}], "refused"),
        (413, "", "too_long"),
    ],
)
def test_a_refusal_is_not_retried(scripted, status, detail, fault):
    script = [(status, {"detail": detail}, {})]
    reply = one(Client(scripted(lambda _: script.pop())))
    assert (reply.fault, reply.windows) == (fault, []) and reply.error


@pytest.mark.parametrize(
    "answers",
    [
        None,
        {},
        {"q": {"type": "noul", "noul": 0.5}},
        {"q": {"type": "choice", "probabilities": {"a": 0.5, "c": 0.5}}},
        {"q": {"type": "choice", "probabilities": {"a": 1.0}}},
        {"q": {"type": "choice", "probabilities": {"a": 0.9, "b": 0.9}}},
        {"q": {"type": "choice", "probabilities": {"a": float("nan"), "b": 1}}},
    ],
)
def test_an_answer_that_does_not_fit_its_question_is_never_a_score(scripted, answers):
    client = Client(scripted(lambda _: (200, {"model": "jev-1", "answers": answers}, {})))
    reply = one(client, questions={"q": Choice("Which?", {"a": None, "b": None})})
    assert reply.error and not reply.windows


def test_neither_key_nor_state_follows_a_redirect_or_goes_to_a_proxy(scripted, monkeypatch):
    heard_there, heard_here = [], []
    elsewhere = scripted(lambda _: answer(0.5), heard_there)
    monkeypatch.setenv("http_proxy", elsewhere)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    url = scripted(lambda _: (307, {}, {"location": f"{elsewhere}/v1/systemone"}), heard_here)
    with pytest.raises(MonitorError, match="redirects"):
        one(Client(url, key="secret"))
    assert set(heard_here) == {"Bearer secret"} and not heard_there


def test_a_moved_alias_stops_the_run(scripted):
    with pytest.raises(MonitorError, match="changed its model"):
        one(Client(scripted(lambda _: answer(0.5, model="jev-2"))))


def test_a_server_that_stops_or_comes_back_different_stops_the_run(serve):
    first = serve()
    client = Client(first.url)
    assert client.identity == {"model": "keyword"}
    first.stop()
    with pytest.raises(MonitorError, match="cannot reach"):
        one(client)
    other = KeywordAnswerer()
    other.identity["dtype"] = "int8"
    serve(other, port=first.port)
    with pytest.raises(MonitorError, match="changed its model or settings"):
        one(client)


def test_a_model_that_is_not_served_is_refused(keyword_server):
    assert one(Client(keyword_server.url, "keyword")).error is None
    with pytest.raises(MonitorError, match="serves 'keyword', not 'other'"):
        one(Client(keyword_server.url, "other"))


def test_a_bad_state_harms_no_other(keyword_server):
    states = ["a \ud800 é", {"n": float("nan")}, "POISON", None, "HACK"]
    replies = list(Client(keyword_server.url).answer(map(ask, states)))
    assert [reply.error and reply.fault for reply in replies] == [None, "refused", "failed", "refused", None]
    assert "a \ud800 é" in [request.state for request in keyword_server.batcher.answerer.seen]


def test_neighbours_travel_together_unless_they_ask_different_things(serve):
    answerer = HeldAnswerer()
    answerer.release()
    served = serve(answerer)
    requests = [*(ask(str(n)) for n in range(8)), Request("8", NOUL), Request("9", NOUL, windows=False)]
    replies = list(Client(served.url, concurrency=1).answer(requests))
    assert [list(reply.windows[0]) for reply in replies] == [list(request.questions) for request in requests]
    assert answerer.batches == [requests[:8], requests[8:9], requests[9:]]


def test_it_rides_out_our_full_queue(serve):
    answerer = HeldAnswerer()
    served = serve(answerer, queue_tokens=1)
    replies = []
    thread = threading.Thread(target=lambda: replies.extend(Client(served.url, retries=0).answer([ask("x")] * 100)))
    thread.start()
    wait_until(lambda: 'status="429"' in served.http.get("/metrics").text)
    answerer.release()
    thread.join(30)
    assert [reply.error for reply in replies] == [None] * 100


@pytest.mark.parametrize(
    "typed", ["127.0.0.1:9", " http://127.0.0.1:9/ ", "HTTP://127.0.0.1:9/v1", "127.0.0.1:9/v1/systemone"]
)
def test_an_address_as_people_type_it(typed):
    assert Client(typed).url == "http://127.0.0.1:9"


@pytest.mark.parametrize(
    "typed", ["", "host.invalid", "ftp://localhost", "http://me:secret@localhost", "http://localhost:x"]
)
def test_a_bad_address_is_refused_without_its_password(typed):
    with pytest.raises(MonitorError, match="address") as error:
        Client(typed)
    assert "secret" not in str(error.value)
