"""The routes."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from datetime import date
from typing import Any

from fastapi import FastAPI, Response
from fastapi import Request as HttpRequest
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from monitor.answerer import Reply, Request
from monitor.content import digest
from monitor.errors import MonitorError
from monitor.hooks.openrlhf import RiskPenalty, read_queries
from monitor.hooks.reward import TooManyFailures
from monitor.questions.battery import Battery
from monitor.questions.types import Questions
from monitor.records import Record
from monitor.serving import wire
from monitor.serving.batching import Batcher, estimate_tokens
from monitor.serving.bodies import Bodies
from monitor.serving.gate import HEALTH, Gate
from monitor.serving.metrics import Metrics
from monitor.serving.refusals import Invalid, Refusal, json_response
from monitor.serving.scoring import parse_scoring
from monitor.serving.systemone import Asking, listed
from monitor.transcripts.state import Transcript

log = logging.getLogger("monitor")

# In estimated tokens, with the questions. The first spares the model's thread from tokenizing what cannot fit.
MAX_UNWINDOWED_TOKENS = 1_000_000
MAX_REQUEST_TOKENS = 8_000_000


def create_app(batcher: Batcher, battery: Battery, key: str | None = None, **reward: Any) -> FastAPI:
    """`battery` is for requests that name none, and for OpenRLHF. `reward` has the options of `RiskReward`."""
    batcher.check(battery.questions)
    routes = _Routes(batcher, battery, RiskPenalty(batcher, questions=battery, **reward) if battery.risks else None)
    app = FastAPI(openapi_url=None, redirect_slashes=False, exception_handlers={HTTPException: _no_such_route})
    app.add_middleware(Gate, key=key, metrics=routes.metrics)
    app.post(wire.SYSTEM_ONE)(routes.system_one)
    app.post(wire.BATCH)(routes.batch)
    app.post(wire.CHECK)(routes.check)
    app.post("/v1/score")(routes.score)
    app.post("/v1/openrlhf/reward")(routes.openrlhf_reward)
    app.get(wire.MODELS)(routes.models)
    app.get(HEALTH)(routes.health)
    app.get("/metrics")(routes.prometheus)
    return app


class _Routes:
    def __init__(self, batcher: Batcher, battery: Battery, penalty: RiskPenalty | None) -> None:
        self.batcher, self.battery, self.penalty = batcher, battery, penalty
        self.metrics, self.bodies = Metrics(batcher), Bodies()
        self.model, self.fingerprint = batcher.identity["model"], digest(batcher.identity)
        self.started = date.today().isoformat()

    async def system_one(self, http: HttpRequest) -> Response:
        async with self._payload(http) as payload:
            asking = Asking.parse(payload, self.model)
            prepared = asking.prepare(payload.get("state"))
            if isinstance(prepared, Reply) and prepared.error:
                raise Invalid(prepared.error, "state")
            [reply] = await self._answer(http, [prepared])
        status = 200 if reply.error is None else 500 if reply.fault == "failed" else 400
        return json_response(asking.to_wire(reply, self.model), status)

    async def batch(self, http: HttpRequest) -> Response:
        async with self._payload(http) as payload:
            asking = Asking.parse(payload, self.model)
            if asking.settled:  # they cost no tokens, so nothing would bound the response
                raise Invalid("in a batch, a question needs two outcomes or more", "questions", min(asking.settled))
            replies = await self._answer(http, [asking.prepare(state) for state in listed(payload, "states")])
        bodies = [asking.to_wire(reply, self.model) for reply in replies]
        return json_response({"model": self.model, "x_fingerprint": self.fingerprint, "replies": bodies})

    async def check(self, http: HttpRequest) -> Response:
        async with self._payload(http) as payload:
            await self._check(http, Asking.parse(payload, self.model).questions)
        return json_response({"model": self.model})

    async def score(self, http: HttpRequest) -> Response:
        async with self._payload(http) as payload:
            battery, rows = parse_scoring(payload, self.battery)
            await self._check(http, battery.questions)
            requests = [Request(row.state, battery.questions, row.id) for row in rows if isinstance(row, Transcript)]
            replies = iter(await self._answer(http, requests))
        records = [
            Record.from_reply(row.id, next(replies), battery, self.model, row.origin)
            if isinstance(row, Transcript)
            else Record(row.id, error=row.error)
            for row in rows
        ]
        used = {"name": battery.name, "version": battery.version, "fingerprint": battery.fingerprint}
        return json_response({"model": self.model, "battery": used, "records": [row.to_json() for row in records]})

    async def openrlhf_reward(self, http: HttpRequest) -> Response:
        """Waits for room in the queue: OpenRLHF sends a step's rollouts at once, and five refusals end its run."""
        if self.penalty is None:
            raise Refusal(400, f"the battery {self.battery.name} has no risk to penalise; serve another")
        async with self.bodies.read(http) as payload:
            try:
                rollouts = read_queries(listed(payload, "query"), payload.get("prompts"))
                scoring = asyncio.gather(*map(self.penalty.core.score_async, rollouts), return_exceptions=True)
                verdicts = [_unless_raised(outcome) for outcome in await _while_connected(http, scoring)]
            except TooManyFailures as error:
                log.error("too many rollouts could not be scored, so OpenRLHF was refused a reward")
                raise Refusal(400, str(error)) from None
            except MonitorError as error:
                raise Invalid(str(error)) from None
        return json_response(self.penalty.reply(verdicts))

    async def models(self) -> Response:
        described = {self.model: "The model behind this server.", wire.DEFAULT_MODEL: f"An alias of {self.model}."}
        models = [{"name": name, "description": text, "release_date": self.started} for name, text in described.items()]
        ours = {"version": wire.EXTENSIONS_VERSION, "identity": self.batcher.identity}
        ours["weak_risks"] = sorted(getattr(self.batcher.answerer, "weak_risks", ()))
        return json_response({"models": models, "x_monitor": ours})

    async def health(self) -> Response:
        return json_response({"status": "ok"})

    async def prometheus(self) -> Response:
        return Response(self.metrics.render(), media_type=CONTENT_TYPE_LATEST)

    @asynccontextmanager
    async def _payload(self, http: HttpRequest) -> AsyncIterator[dict[str, Any]]:
        self.batcher.refuse_if_full()  # before reading, so that a refusal costs next to nothing
        async with self.bodies.read(http) as payload:
            yield payload

    async def _check(self, http: HttpRequest, questions: Questions) -> None:
        try:
            await _while_connected(http, asyncio.wrap_future(self.batcher.submit_check(questions)))
        except MonitorError as error:
            raise Refusal(400, str(error)) from None

    async def _answer(self, http: HttpRequest, prepared: Sequence[Request | Reply]) -> list[Reply]:
        limited = _within_limits(prepared)
        future = self.batcher.submit([item for item in limited if isinstance(item, Request)])
        replies = iter(await _while_connected(http, asyncio.wrap_future(future)))
        return [next(replies) if isinstance(item, Request) else item for item in limited]


def _within_limits(prepared: Sequence[Request | Reply]) -> list[Request | Reply]:
    limited, total = list(prepared), 0
    for number, item in enumerate(prepared):
        if isinstance(item, Reply):
            continue
        tokens = estimate_tokens(item)
        total += tokens
        if total > MAX_REQUEST_TOKENS:
            message = f"the request has over {MAX_REQUEST_TOKENS:,} tokens, counting the questions for each state"
            raise Refusal(400, f"{message}; split it", wire.ERROR_TYPES["too_long"])
        if tokens > MAX_UNWINDOWED_TOKENS and not item.windows:
            message = f"the state and questions have about {tokens:,} tokens; shorten them, or set `x_windows`"
            limited[number] = Reply(error=message, fault="too_long")
    return limited


async def _while_connected[T](http: HttpRequest, work: Awaitable[T]) -> T:
    """Cancels the work if the client leaves first. With the body read, a disconnection is all that can arrive."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(http.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


def _unless_raised[T](outcome: T | BaseException) -> T:
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


async def _no_such_route(http: HttpRequest, error: HTTPException) -> Response:
    message = f"{error.detail}; POST to {wire.SYSTEM_ONE}, and give clients the server's address without /v1"
    return json_response(wire.error_body("not_found_error", message), error.status_code, error.headers)
