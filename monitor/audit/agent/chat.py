"""Chat completions with tools, from an OpenAI-compatible server."""

import json
from typing import Any, NamedTuple

from monitor.errors import MonitorError
from monitor.evaluation.remote_judge import KEY_VARIABLE, RemoteJudge
from monitor.serving import wire

MAX_REPLY_TOKENS = 4096

Message = dict[str, Any]


class Completion(NamedTuple):
    message: Message
    tokens: int  # read and written; estimated where the server does not say


class Chat(RemoteJudge):
    """It shares the generative judge's address rules, key and retries."""

    def __init__(self, url: str, model: str | None = None) -> None:
        super().__init__(url, model or "", MAX_REPLY_TOKENS, concurrency=1)
        self.model = model or self._only_model()

    def complete(self, messages: list[Message], tools: list[dict[str, Any]] | None = None) -> Completion:
        request = self._settings | {"model": self.model, "messages": messages} | ({"tools": tools} if tools else {})
        reply = self._send(self._route, body := json.dumps(request).encode())
        try:
            given = reply["choices"][0]["message"]
            message: Message = {"role": "assistant", "content": str(given.get("content") or "")}
            if calls := given.get("tool_calls"):
                message["tool_calls"] = [_call(call, f"call_{len(messages)}_{n}") for n, call in enumerate(calls)]
            used = int((reply.get("usage") or {}).get("total_tokens") or 0)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise MonitorError(f"{self._connection.url} gave no chat completion: {str(reply)[:200]}") from None
        return Completion(message, used if used > 0 else (len(body) + len(json.dumps(message))) // 4)

    def _only_model(self) -> str:
        match self._send(self._route.replace("chat/completions", "models")):
            case {"data": [{"id": str(name)}]}:
                return name
        raise MonitorError(f"{self._connection.url} does not list exactly one model; name one with --agent-model")

    def _send(self, route: str, body: bytes | None = None) -> Any:
        try:
            status, reply = self._connection.send(route, body)
        except MonitorError as error:
            raise MonitorError(str(error).replace(wire.KEY_VARIABLE, KEY_VARIABLE).partition(", or start")[0]) from None
        if status != 200:
            problem = f"{self._connection.url} answered with status {status}: {wire.error_message(reply)}"
            raise MonitorError(f"{problem}; check the address and --agent-model, and that the model can call tools")
        return reply


def _call(call: Any, fallback_id: str) -> dict[str, Any]:
    arguments = call["function"].get("arguments") or "{}"
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    function = {"name": str(call["function"]["name"]), "arguments": text}
    return {"id": str(call.get("id") or fallback_id), "type": "function", "function": function}
