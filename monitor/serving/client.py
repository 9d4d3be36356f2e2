"""The light client: an `Answerer` that asks any System One server."""

import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from monitor.answerer import Reply, Request
from monitor.content import check_size, digest
from monitor.errors import MonitorError
from monitor.questions.types import Choice, Noul, Questions
from monitor.serving import wire
from monitor.serving.connection import Connection, Response

# `monitor serve` takes several states a call, so that siblings reach the model together and share their prompt.
_BATCH_STATES, _BATCH_BYTES, _BATCHES_AHEAD = 32, 256 << 10, 4


@dataclass(frozen=True)
class _Server:
    identity: dict[str, Any]
    extended: bool = False
    weak_risks: frozenset[str] = frozenset()


@dataclass
class _Call:
    """Neighbouring requests that ask the same thing. A state that cannot be sent is already its error."""

    first: Request
    states: list[str | Reply] = field(default_factory=list)
    size: int = 0

    def takes(self, request: Request, size: int) -> bool:
        same = wire.fingerprint_of(request.questions) == wire.fingerprint_of(self.first.questions)
        return same and request.windows == self.first.windows and self.size + size <= _BATCH_BYTES


class Client:
    """Safe to share between threads. It first contacts the server when it is first used.

    A request that fails gets an error reply. `MonitorError` is raised only when none could succeed: the server cannot
    be reached, refuses the key, redirects, or has changed its model.
    """

    def __init__(
        self,
        url: str,
        model: str | None = None,
        *,
        key: str | None = None,
        concurrency: int = 16,
        timeout: float = 600.0,
        retries: int = 4,
    ) -> None:
        if concurrency < 1 or timeout <= 0 or retries < 0:
            raise MonitorError("a client needs a concurrency of 1 or more, a timeout above 0, and 0 or more retries")
        self._connection = Connection(url, wire.api_key(key), concurrency, timeout, retries)
        self.url, self.model, self.concurrency = self._connection.url, model or wire.DEFAULT_MODEL, concurrency
        self._accepted: set[str] = set()

    @property
    def identity(self) -> dict[str, Any]:
        """That of the answerer behind `monitor serve`; for other servers, the model that answers and the address."""
        return self._server.identity

    @property
    def weak_risks(self) -> frozenset[str]:
        return self._server.weak_risks

    def close(self) -> None:
        self._connection.close()

    def check(self, questions: Questions) -> None:
        if not self._server.extended:
            if problem := _beyond_system_one(questions):
                raise MonitorError(problem)
        elif (asked := wire.fingerprint_of(questions)) not in self._accepted:
            response = self._connection.send(wire.CHECK, self._body(questions))
            if response.status != 200:
                raise MonitorError(f"{self.url}: {wire.error_message(response.body)}")
            self._accepted.add(asked)

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        extended = self._server.extended
        ahead = min(self.concurrency, _BATCHES_AHEAD) if extended else 2 * self.concurrency
        running: deque[Future[list[Reply]]] = deque()
        abandoned = threading.Event()
        try:
            for call in _calls(requests, _BATCH_STATES if extended else 1):
                running.append(self._start(call, abandoned))
                while running and (len(running) >= ahead or running[0].done()):
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
        finally:
            abandoned.set()

    @cached_property
    def _server(self) -> _Server:
        listing = self._connection.send(wire.MODELS).body
        ours = listing.get("x_monitor") if isinstance(listing, dict) else None
        if isinstance(ours, dict):
            if ours.get("version") != wire.EXTENSIONS_VERSION:
                raise MonitorError(f"{self.url} runs another version of alignment-monitor; install the same one here")
            if not wire.names_model(self.model, served := ours["identity"]["model"]):
                raise MonitorError(f"{self.url} serves {served!r}, not {self.model!r}; leave the model unnamed")
            return _Server(ours["identity"], True, frozenset(ours["weak_risks"]))
        # An alias such as jev-latest moves, and only an answer says which model stands behind it.
        status, body = self._connection.send(wire.SYSTEM_ONE, self._body({"q": Noul("A greeting?")}, state='"Hello"'))
        if status != 200 or not isinstance(body, dict) or not isinstance(body.get("model"), str):
            problem = f"status {status}: {wire.error_message(body)}"
            raise MonitorError(f"{self.url} gave no System One answer ({problem}); check the address and the model")
        return _Server({"model": body["model"], "server": self.url})

    def _body(self, questions: Questions, **encoded: str) -> bytes:
        asked = {name: question.to_wire() for name, question in questions.items()}
        fields = {"model": json.dumps(self.model), "questions": json.dumps(asked, default=str)} | encoded
        text = "{" + ",".join(f'"{name}":{value}' for name, value in fields.items()) + "}"
        return text.encode(errors="backslashreplace")  # which writes a lone surrogate as JSON does

    def _start(self, call: _Call, abandoned: threading.Event) -> Future[list[Reply]]:
        future: Future[list[Reply]] = Future()

        def run() -> None:
            try:
                sendable = [state for state in call.states if isinstance(state, str)]
                replies = iter(self._ask(call.first, sendable, abandoned) if sendable else [])
                future.set_result([next(replies) if isinstance(state, str) else state for state in call.states])
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()  # a pool's threads would make Ctrl-C wait for the server
        return future

    def _ask(self, request: Request, states: list[str], abandoned: threading.Event) -> list[Reply]:
        questions, extended = request.questions, self._server.extended
        if extended:
            body = self._body(questions, states=f"[{','.join(states)}]", x_windows=json.dumps(request.windows))
        elif problem := _beyond_system_one(questions):
            return [Reply(error=problem, fault="refused")]
        else:
            body = self._body(questions, state=states[0])
        response = self._connection.send(wire.BATCH if extended else wire.SYSTEM_ONE, body, abandoned)
        if response.status != 200 or not isinstance(response.body, dict):
            return [_failure(response)] * len(states)
        self._refuse_another_model(response.body)
        bodies = response.body.get("replies") if extended else [response.body]
        if not isinstance(bodies, list) or len(bodies) != len(states):
            return [Reply(error="the server did not give one reply for each state")] * len(states)
        return [wire.reply_from_wire(body, questions) for body in bodies]

    def _refuse_another_model(self, body: dict[str, Any]) -> None:
        model = self.identity["model"]
        same_setup = not self._server.extended or body.get("x_fingerprint") == digest(self.identity)
        if body.get("model", model) != model or not same_setup:
            raise MonitorError(
                f"{self.url} changed its model or settings (it was {model!r}, and is {body.get('model')!r}), "
                "so its scores would not be comparable; restore them, or start afresh"
            )


def _beyond_system_one(questions: Questions) -> str | None:
    for name, question in questions.items():
        if isinstance(question, Choice) and question.orders > 1:
            return f"question {name!r} sets `orders`, which this server would ignore; remove it, or use `monitor serve`"
    return None


def _calls(requests: Iterable[Request], most: int) -> Iterator[_Call]:
    call = None
    for request in requests:
        state = _encode(request)
        size = len(state) if isinstance(state, str) else 0
        if call and not call.takes(request, size):
            yield call
            call = None
        call = call or _Call(request)
        call.states.append(state)
        call.size += size
        if len(call.states) == most:
            yield call
            call = None
    if call:
        yield call


def _encode(request: Request) -> str | Reply:
    try:
        check_size(request.state, "the state")
        return json.dumps(request.state, ensure_ascii=False, allow_nan=False, default=str)
    except (ValueError, TypeError) as error:
        return Reply(error=f"the state cannot be sent as JSON: {error}", fault="refused")


def _failure(response: Response) -> Reply:
    if response.status == 413:
        return wire.reply_from_error(response.body, "too_long")
    if response.status in (400, 422):
        return wire.reply_from_error(response.body, "refused")
    message = wire.error_message(response.body)
    return Reply(error=f"the server answered {response.status}: {message}" if response.status else message)
