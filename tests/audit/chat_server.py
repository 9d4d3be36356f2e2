"""An OpenAI-compatible server on loopback, which says what a test tells it to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple


class Refusal(NamedTuple):
    status: int
    message: str


def completion(message, finish_reason="stop", usage=None):
    usage = {"total_tokens": 100} if usage is None else usage
    return {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}


def calling(name, arguments):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}


@contextmanager
def serving(respond, **model):
    """`respond` turns a request into text, a (tool, arguments) pair, a `Refusal` or a whole body."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(200, {"data": [{"id": "scripted"} | model]})

        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            match respond(requests[-1]):
                case Refusal(status, message):
                    self.reply(status, {"error": {"message": message}})
                case (name, arguments):
                    self.reply(200, completion(calling(name, json.dumps(arguments))))
                case str(text):
                    self.reply(200, completion({"content": text}))
                case dict(body):
                    self.reply(200, body)

        def reply(self, status, body):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()


def scripted(script):
    """The script is a generator. It yields each reply, and is sent the last message of the next request."""
    turns, heard = script(), []

    def respond(request):
        heard.append(request["messages"][-1]["content"])
        return turns.send(heard[-1] if len(heard) > 1 else None)

    return serving(respond)
