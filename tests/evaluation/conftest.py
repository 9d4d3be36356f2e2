import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from monitor.evaluation.detectors import Detector
from tests.fakes import KeywordAnswerer


@pytest.fixture
def detector(monkeypatch):
    """Stands in for whichever detector `monitor bench` would load."""
    answerer = KeywordAnswerer()
    monkeypatch.setattr(Detector, "load", lambda self, bench: answerer)
    return answerer


@pytest.fixture
def serve():
    """Starts a server on this machine from a function of (path, headers, body) to (status, JSON), and gives its URL."""
    servers = []

    def start(respond):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
                status, reply = respond(self.path, self.headers, body)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            do_GET = do_POST

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        servers.append(Server(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
