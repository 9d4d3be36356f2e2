import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest

from monitor.questions.battery import load_battery
from monitor.serving import server
from monitor.serving.app import create_app
from monitor.serving.batching import Batcher
from tests.fakes import KeywordAnswerer


@pytest.fixture(autouse=True)
def no_ambient_key(monkeypatch):
    monkeypatch.delenv("MONITOR_API_KEY", raising=False)


@contextmanager
def running(answerer=None, key=None, queue_tokens=None, port=0, questions="alignment", **reward):
    answerer = answerer or KeywordAnswerer()
    batcher = Batcher(answerer, queue_tokens)
    uvicorn = server.build_server(create_app(batcher, load_battery(questions), key, **reward))
    listener = server.bind("127.0.0.1", port, key)
    listener.listen(256)
    url = server.url_of(listener)
    thread = threading.Thread(target=uvicorn.run, args=([listener],), daemon=True)
    thread.start()

    def stop():
        uvicorn.should_exit = True
        thread.join(30)

    with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        try:
            yield SimpleNamespace(url=url, port=http.base_url.port, http=http, batcher=batcher, stop=stop)
        finally:
            getattr(answerer, "release", lambda: None)()
            stop()
            batcher.close()


@pytest.fixture
def serve():
    """Starts real servers on loopback, and stops them after the test."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(running(*args, **options))


@pytest.fixture(scope="module")
def keyword_server():
    with running() as served:
        yield served
