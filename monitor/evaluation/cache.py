"""Replies and baselines that earlier runs paid for. The file holds digests and numbers, and no transcript text."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from monitor.answerer import Answerer, Reply, Request
from monitor.batch.lines import Appender
from monitor.content import digest
from monitor.errors import MISSHAPEN, MonitorError
from monitor.questions.answers import Answer
from monitor.storage import locked, writing

CACHE_FORMAT = 1


class Cache:
    """An append-only file of JSON lines, so that a killed run keeps what it had. A key's last line counts."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"bench-cache-{CACHE_FORMAT}.jsonl"
        self.values: dict[str, Any] = {}

    def __enter__(self) -> Cache:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            stack.enter_context(
                locked(
                    self.path.with_suffix(".lock"), f"another run is using {self.path}; wait, or name another --cache"
                )
            )
            self._file = stack.enter_context(closing(Appender(self.path)))
            try:
                with self.path.open("rb") as file:
                    self.values = {line["key"]: line["value"] for line in map(json.loads, file)}
            except MISSHAPEN:
                raise MonitorError(f"{self.path} is damaged; delete it, and its rows will be scored again") from None
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def put(self, key: str, value: Any) -> None:
        with writing(self.path):
            self._file.write(json.dumps({"key": key, "value": value}).encode() + b"\n")
        self.values[key] = value

    def get(self, key: str, compute: Callable[[], Any]) -> Any:
        if key not in self.values:
            self.put(key, compute())
        return self.values[key]


class Timed(NamedTuple):
    reply: Reply
    seconds: float
    reused: bool


def timed_replies(
    answerer: Answerer, requests: Sequence[Request], cache: Cache | None, progress: Callable[[int, int], None]
) -> list[Timed]:
    """A reply for each request, asking only for those that are new. Failures are not kept, so a rerun retries them."""
    keys = [_key(answerer, request) if cache else str(number) for number, request in enumerate(requests)]
    found = {key: _kept(cache, key) for key in keys if cache and key in cache.values}
    new = {key: request for key, request in zip(keys, requests, strict=True) if key not in found}
    if not new:
        return [found[key] for key in keys]
    getattr(answerer, "warm_up", lambda: None)()
    start = last = time.perf_counter()
    for done, (key, reply) in enumerate(zip(new, answerer.answer(new.values()), strict=True), 1):
        now = time.perf_counter()
        found[key], last = Timed(reply, now - last, reused=False), now
        if cache and reply.error is None:
            cache.put(key, _to_json(found[key]))
        progress(done, len(new))
    # Replies come in batches, whose first bears the whole wait. Shared out by tokens, any subset adds up fairly.
    sizes = {key: 1 + found[key].reply.tokens + found[key].reply.output_tokens for key in new}
    per_token = (last - start) / sum(sizes.values())
    for key, size in sizes.items():
        found[key] = found[key]._replace(seconds=size * per_token)
        if cache and found[key].reply.error is None:
            cache.put(f"{key} seconds", found[key].seconds)
    return [found[key] for key in keys]


def _key(answerer: Answerer, request: Request) -> str:
    asked = {name: question.fingerprint for name, question in request.questions.items()}
    return digest([sorted(answerer.identity.items()), asked]) + digest(request.state)


def _to_json(timed: Timed) -> dict[str, Any]:
    reply = timed.reply
    windows = [{name: vars(answer) for name, answer in window.items()} for window in reply.windows]
    return {"windows": windows, "tokens": [reply.tokens, reply.output_tokens], "seconds": timed.seconds}


def _kept(cache: Cache, key: str) -> Timed:
    value = cache.values[key]
    windows = [{name: Answer(**answer) for name, answer in window.items()} for window in value["windows"]]
    return Timed(Reply(windows, *value["tokens"]), cache.values.get(f"{key} seconds", value["seconds"]), reused=True)
