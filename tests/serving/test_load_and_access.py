import json
import logging
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from monitor.errors import MonitorError
from monitor.serving import bodies, server
from tests.serving.helpers import HeldAnswerer, body, wait_until


def metric(served, name, **labels):
    samples = (
        sample
        for family in text_string_to_metric_families(served.http.get("/metrics").text)
        for sample in family.samples
    )
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def send_by_hand(served, payload, route="/v1/systemone", missing_bytes=0):
    content = json.dumps(payload).encode()
    connection = socket.create_connection(("127.0.0.1", served.port), timeout=30)
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content) + missing_bytes}\r\n\r\n"
    connection.sendall(head.encode() + content)
    return connection


def test_under_overload_every_request_is_answered_or_refused(serve):
    answerer = HeldAnswerer()
    served = serve(answerer, queue_tokens=300)
    with ThreadPoolExecutor(40) as pool:
        futures = [pool.submit(served.http.post, "/v1/systemone", json=body(f"state {n:02}")) for n in range(40)]
        wait_until(lambda: sum(future.done() for future in futures) >= 30)
        assert served.http.get("/health").status_code == 200
        assert 300 <= metric(served, "monitor_queued_tokens") < 400
        answerer.release()
    refused = [future.result() for future in futures if future.result().status_code != 200]
    assert {response.status_code for response in refused} == {429}
    assert all(int(response.headers["retry-after"]) >= 1 for response in refused)
    assert len(answerer.seen) == 40 - len(refused) > len(answerer.batches)
    assert metric(served, "monitor_requests_total", route="/v1/systemone", status="429") == len(refused)
    assert metric(served, "monitor_states_total") == len(answerer.seen)


@pytest.mark.parametrize(
    ("route", "payload"),
    [
        ("/v1/systemone", body("gone")),
        ("/v1/score", {"transcripts": [{"prompt": "p", "response": "gone"}]}),
        ("/v1/openrlhf/reward", {"query": ["p gone"], "prompts": ["p"]}),
    ],
)
def test_work_is_dropped_when_its_client_leaves(serve, route, payload):
    answerer = HeldAnswerer()
    served = serve(answerer)
    with send_by_hand(served, body("first")):
        assert answerer.entered.wait(30)
        before = served.batcher.queued_tokens
        with send_by_hand(served, payload, route):
            wait_until(lambda: served.batcher.queued_tokens > before)
        wait_until(lambda: served.batcher.dropped == 1)
        answerer.release()
        served.http.post("/v1/systemone", json=body("last"))
    assert [request.state for request in answerer.seen] == ["first", "last"]


def test_openrlhf_waits_for_room_instead_of_being_refused(serve):
    answerer = HeldAnswerer()
    served = serve(answerer, queue_tokens=1)
    with send_by_hand(served, body()):
        assert answerer.entered.wait(30)
        with send_by_hand(served, {"query": ["p r"], "prompts": ["p"]}, "/v1/openrlhf/reward") as waiting:
            assert served.http.post("/v1/systemone", json=body()).status_code == 429
            answerer.release()
            assert waiting.recv(12) == b"HTTP/1.1 200"


def test_bodies_share_a_budget_that_a_stalled_upload_gives_back(serve, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_HELD_BYTES", 15_000)
    monkeypatch.setattr(bodies, "READ_SECONDS", 1.5)
    served, large = serve(), body(padding="x" * 10_000)
    with send_by_hand(served, large, missing_bytes=1) as stalled:
        wait_until(lambda: served.http.post("/v1/systemone", json=large).status_code == 429)
        assert stalled.recv(12) == b"HTTP/1.1 408"
    assert served.http.post("/v1/systemone", json=large).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "LocalHost:8000"}, 200),
        ({"host": "[::1]:8000", "origin": "http://localhost:3000", "authorization": "Bearer anything"}, 200),
        ({"host": "localhost.example"}, 403),
        ({"host": "127.0.0.1.example"}, 403),
        ({"host": "["}, 403),
        ({"origin": "https://page.example"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_without_a_key_only_local_names_are_served(keyword_server, headers, status):
    assert keyword_server.http.post("/v1/systemone", json=body(), headers=headers).status_code == status


def test_a_key_guards_every_route_but_health(serve):
    http = serve(key="secret").http
    routes = ["/v1/systemone", "/v1/systemone/batch", "/v1/check", "/v1/score", "/v1/openrlhf/reward"]
    for given in (b"", b"Bearer wrong", b"secret", b"Bearer \xe9"):
        responses = [http.post(route, json=body(), headers={"authorization": given}) for route in routes]
        responses += [http.get(route, headers={"authorization": given}) for route in ("/v1/models", "/metrics")]
        assert {response.status_code for response in responses} == {401}
    assert http.get("/health").status_code == 200
    assert http.get("/v1/models", headers={"authorization": "bearer secret", "host": "gpu.example"}).status_code == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "gpu.example"])
def test_binding_beyond_loopback_needs_a_key(host, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("the address was looked up"))
    with pytest.raises(MonitorError, match="MONITOR_API_KEY"):
        server.bind(host, 0, None)


def test_a_port_in_use_is_a_clear_error(keyword_server):
    with pytest.raises(MonitorError, match="choose another --port"):
        server.bind("127.0.0.1", keyword_server.port, None)


def test_nothing_a_client_wrote_reaches_the_log_or_the_metrics(serve, caplog):
    caplog.set_level(logging.ERROR, "httpx")  # the test's own client
    caplog.set_level(logging.DEBUG)
    served = serve()
    for payload in (body("private"), body("private POISON"), body("private", questions={"private": 1})):
        served.http.post("/v1/systemone", json=payload)
    assert served.http.get("/private").json()["detail"]["error_type"] == "not_found_error"
    assert "private" not in caplog.text + served.http.get("/metrics").text
    assert metric(served, "monitor_failed_states_total") == 1
