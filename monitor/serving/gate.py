"""What every request passes through: access, an id, error responses and counting."""

import asyncio
import hmac
import logging
import time
import uuid
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from monitor.serving import wire
from monitor.serving.batching import Busy, describe_failure
from monitor.serving.metrics import Metrics
from monitor.serving.refusals import Refusal, TryLater

log = logging.getLogger("monitor")

HEALTH = "/health"
_CLIENT_LEFT = 499


class Gate:
    def __init__(self, app: ASGIApp, key: str | None, metrics: Metrics) -> None:
        self.app, self.key, self.metrics = app, key, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, request_id, status = time.perf_counter(), f"req_{uuid.uuid4().hex}", _CLIENT_LEFT

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-typesafe-request-id", request_id.encode())]
            await send(message)

        try:
            self._admit(scope["path"], Headers(scope=scope))
            await self.app(scope, receive, send_with_id)
        except ClientDisconnect:
            pass
        except (Exception, asyncio.CancelledError) as error:
            await _as_refusal(error, request_id).response()(scope, receive, send_with_id)
        route = getattr(scope.get("route"), "path", "other")  # never the raw path, of which there is no end
        self.metrics.count(route, status, time.perf_counter() - started)

    def _admit(self, path: str, headers: Headers) -> None:
        if self.key is None:
            # A web page can reach loopback too, under its own host name or from its own origin.
            addresses = [f"//{headers.get('host', '')}", *headers.getlist("origin")]
            if not all(map(_is_local, addresses)):
                remedy = f"call it as localhost or 127.0.0.1, or start it with {wire.KEY_VARIABLE} set"
                raise Refusal(403, f"without a key, the Host and Origin must be local; {remedy}", "permission_error")
        elif path != HEALTH:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), self.key.encode()):
                refusal = Refusal(401, "send the server's key as `Authorization: Bearer KEY`", "authentication_error")
                refusal.headers["www-authenticate"] = "Bearer"
                raise refusal


def _is_local(url: str) -> bool:
    try:
        return wire.is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False


def _as_refusal(error: Exception | asyncio.CancelledError, request_id: str) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, Busy):
        return TryLater(str(error), error.retry_after)
    if isinstance(error, asyncio.CancelledError):
        return Refusal(503, "the server was stopped before it could answer", "overloaded_error")
    log.error("%s failed with %s", request_id, describe_failure(error))
    return Refusal(500, f"the server failed; its log has the details under {request_id}", wire.ERROR_TYPES["failed"])
