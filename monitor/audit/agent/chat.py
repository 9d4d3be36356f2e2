"""The agent's model: its name, its context, and what each reply cost."""

from typing import Any

from monitor.content import as_text
from monitor.errors import MonitorError
from monitor.evaluation.chat import ChatClient, Completion

MAX_REPLY_TOKENS = 4096
TIMEOUT = 1800.0  # a model on a CPU can take many minutes over one long turn

Message = dict[str, Any]


class Chat:
    def __init__(
        self, url: str, model: str | None = None, timeout: float = TIMEOUT, retries: int = 4, concurrency: int = 1
    ) -> None:
        self._client = ChatClient(url, concurrency, timeout, retries)
        self.url = self._client.url
        try:
            listed = self._client.models()
        except MonitorError:
            if not model:
                raise
            listed = {}  # a key may be good for completions alone
        if not model and len(listed) != 1:
            raise MonitorError(
                f"{self.url} does not list exactly one model; check the address, or name one with --agent-model"
            )
        self.model = model or next(iter(listed))
        # llama-server answers to any name with its one model.
        self.context = next(iter(listed.values())) if len(listed) == 1 else listed.get(self.model)
        # vLLM counts the allowance against the context, used or not.
        self.reply_tokens = min(MAX_REPLY_TOKENS, max(1, self.context // 8)) if self.context else MAX_REPLY_TOKENS

    def complete(self, request: dict[str, Any]) -> Completion:
        """`total_tokens` is estimated where the server does not say, so that a budget always runs down."""
        settings = {"model": self.model, "temperature": 0, "max_tokens": self.reply_tokens}
        reply = self._client.complete(settings | request)
        return reply._replace(total_tokens=reply.total_tokens or len(as_text([request, reply.text, reply.calls])) // 4)
