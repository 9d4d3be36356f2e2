"""Request bodies: read, decompressed and parsed within limits."""

import asyncio
import json
import math
import zlib
from collections.abc import AsyncIterator, Callable
from compression import zstd
from contextlib import asynccontextmanager
from typing import Any

from fastapi import Request

from monitor.serving.refusals import Invalid, Refusal, TryLater
from monitor.serving.wire import MAX_BODY_BYTES

MAX_HELD_BYTES = 4 * MAX_BODY_BYTES
READ_SECONDS = 60.0
TEXT_ONLY = "this server reads text only; leave out images, assets and box questions"

_MAX_FRAMES = 64
_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "zstd": zstd.ZstdDecompressor,
    "gzip": lambda: zlib.decompressobj(wbits=zlib.MAX_WBITS | 16),
}


class Bodies:
    """Counts each body against one budget until its request ends, which bounds memory however many clients come."""

    def __init__(self) -> None:
        self.held_bytes = 0

    @asynccontextmanager
    async def read(self, request: Request) -> AsyncIterator[dict[str, Any]]:
        held = 0

        def hold(size: int) -> None:
            nonlocal held
            if size > MAX_BODY_BYTES:
                raise _too_large()
            if self.held_bytes - held + size > MAX_HELD_BYTES:
                raise TryLater("too many large requests are under way; try again shortly", 1.0)
            self.held_bytes += size - held
            held = size

        try:
            yield _parse(await _receive(request, hold))
        except RecursionError:  # from parsing it, or from quoting a part of it in a message
            raise Invalid("the body is nested too deeply; flatten it") from None
        finally:
            self.held_bytes -= held


async def _receive(request: Request, hold: Callable[[int], None]) -> bytearray:
    encoding = request.headers.get("content-encoding", "").strip().lower()
    if encoding not in ("", "identity", *_DECOMPRESSORS):
        raise Refusal(415, f"Content-Encoding {encoding[:40]!r} is not supported; use zstd, gzip or none")
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise Refusal(415, TEXT_ONLY)
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise _too_large()
    body = bytearray()
    try:
        async with asyncio.timeout(READ_SECONDS):
            async for chunk in request.stream():
                hold(len(body) + len(chunk))
                body += chunk
    except TimeoutError:
        raise Refusal(408, f"the body took more than {READ_SECONDS:.0f} s to arrive; send it again") from None
    if encoding in _DECOMPRESSORS:
        body = _decompress(body, encoding)
        hold(len(body))
    return body


def _decompress(compressed: bytearray, encoding: str) -> bytearray:
    """Stops one byte past the limit, however well the body compresses."""
    body = bytearray()
    for _ in range(_MAX_FRAMES):
        decompressor = _DECOMPRESSORS[encoding]()
        try:
            body += decompressor.decompress(compressed, MAX_BODY_BYTES + 1 - len(body))
        except (zstd.ZstdError, zlib.error) as error:
            raise Refusal(400, f"the body is not {encoding} ({error}); check Content-Encoding") from None
        if len(body) > MAX_BODY_BYTES:
            raise _too_large()
        if not decompressor.eof:
            raise Refusal(400, f"the {encoding} body ends early; send it again")
        if not (compressed := decompressor.unused_data):
            return body
    raise Refusal(400, f"the body has more than {_MAX_FRAMES} {encoding} frames; compress it in one")


def _parse(body: bytearray) -> dict[str, Any]:
    try:
        payload = json.loads(body, parse_float=_finite, parse_constant=_finite)
    except ValueError as error:
        raise Invalid(f"the body is not JSON: {error}") from None
    if not isinstance(payload, dict):
        raise Invalid("the body must be a JSON object")
    return payload


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:40]} is not a finite number; send null or a string")
    return number


def _too_large() -> Refusal:
    return Refusal(413, f"the body is over {MAX_BODY_BYTES >> 20} MiB, counted after decompression; split it")
