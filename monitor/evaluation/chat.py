"""A client of any OpenAI-compatible server, shared by the generative judge and the audit's agent."""

import json
import os
import threading
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from monitor.content import as_text
from monitor.errors import MonitorError
from monitor.serving import wire
from monitor.serving.connection import Connection, Response
from monitor.transcripts.reasoning import split_reasoning

KEY_VARIABLE = "MONITOR_JUDGE_KEY"  # its own, so that a key meant for one service never reaches another


class ChatError(MonitorError):
    """One request failed, and another may not. `status` is 0 if no answer came."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"status {status}: {reason}" if status not in (0, 200) else reason)
        self.status, self.reason = status, reason


class ToolCall(NamedTuple):
    id: str  # empty if the server gave none
    name: str
    arguments: str  # as the model wrote them, so perhaps not JSON


class Completion(NamedTuple):
    text: str
    calls: list[ToolCall]
    cut: bool  # it stopped at a limit on tokens
    prompt_tokens: int  # each count is 0 if the server does not say
    output_tokens: int
    total_tokens: int


class ChatClient:
    """Thread-safe. A fault that every request would meet, such as a wrong key, is a plain `MonitorError`."""

    def __init__(self, url: str, concurrency: int = 1, timeout: float = 600.0, retries: int = 4) -> None:
        base = url.strip().rstrip("/").removesuffix("/chat/completions")
        key = wire.api_key(os.environ.get(KEY_VARIABLE, ""))
        self._connection = Connection(base, key, concurrency, timeout=timeout, retries=retries)
        self.url = self._connection.url
        self._root = "/v1" if base.endswith("/v1") or not urlsplit(self.url).path else ""

    def complete(self, request: dict[str, Any], abandoned: threading.Event | None = None) -> Completion:
        status, reply = self._send("/chat/completions", as_text(request).encode(), abandoned)
        if status != 200:
            raise ChatError(status, wire.error_message(reply))
        try:
            choice = reply["choices"][0]
            message = choice["message"]
            calls = list(map(_call, message.get("tool_calls") or ()))
            read, written, total = (_count(reply, kind) for kind in ("prompt", "completion", "total"))
            cut = choice.get("finish_reason") == "length"
            return Completion(as_text(message.get("content") or ""), calls, cut, read, written, total or read + written)
        except AttributeError, LookupError, TypeError:
            raise ChatError(status, f"not a chat completion: {str(reply)[:200]}") from None

    def models(self) -> dict[str, int | None]:
        """The models that the server lists, each with its context in tokens if that is given."""
        match self._send("/models"):
            case 200, {"data": list(listed)}:
                return {str(each["id"]): _context(each) for each in listed if isinstance(each, dict) and "id" in each}
        return {}

    def _send(self, route: str, body: bytes | None = None, abandoned: threading.Event | None = None) -> Response:
        try:
            return self._connection.send(self._root + route, body, abandoned)
        except MonitorError as error:
            message = str(error).replace(wire.KEY_VARIABLE, KEY_VARIABLE).removesuffix(", or start `monitor serve`")
            raise MonitorError(message) from None


def held_to(schema: dict[str, Any]) -> dict[str, Any]:
    """The part of a request that asks for a reply in this JSON schema."""
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}


def object_in(text: str) -> dict[str, Any] | None:
    """The one JSON object in a reply, which may have reasoning, a code fence or prose around it."""
    said = split_reasoning(text).text if not text.lstrip().startswith("{") else text
    try:
        return json.loads(said[said.index("{") : said.rindex("}") + 1])
    except ValueError, RecursionError:
        return None


def _call(call: Any) -> ToolCall:
    function = call["function"]
    return ToolCall(str(call.get("id") or ""), as_text(function["name"]), as_text(function.get("arguments") or "{}"))


def _count(reply: Any, kind: str) -> int:
    try:
        return max(0, int(reply["usage"][f"{kind}_tokens"]))
    except LookupError, OverflowError, TypeError, ValueError:
        return 0


def _context(model: dict[str, Any]) -> int | None:
    match model:
        case {"meta": {"n_ctx": int(size)}} | {"max_model_len": int(size)} | {"context_length": int(size)} if size > 0:
            return size
    return None
