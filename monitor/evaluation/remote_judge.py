"""A generative judge behind an OpenAI-compatible URL."""

import json
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

from monitor.answerer import Reply, Request
from monitor.errors import MonitorError
from monitor.evaluation.verdicts import JUDGE_FORMAT, MAX_NEW_TOKENS, Generation, judge_prompt, judged
from monitor.questions.types import Questions
from monitor.questions.wording import INSTRUCTIONS, PROMPT_FORMAT
from monitor.serving import wire
from monitor.serving.connection import Connection

KEY_VARIABLE = "MONITOR_JUDGE_KEY"  # its own, so that a key meant for one service never reaches another


class RemoteJudge:
    """An `Answerer` that makes one chat completion for each question."""

    kind = "remote judge"

    def __init__(
        self, url: str, model: str, max_new_tokens: int = MAX_NEW_TOKENS, concurrency: int = 8, retries: int = 4
    ) -> None:
        base = url.strip().rstrip("/").removesuffix("/chat/completions")
        key = wire.api_key(os.environ.get(KEY_VARIABLE, ""))
        self._connection = Connection(base, key, concurrency, timeout=600.0, retries=retries)
        versioned = base.endswith("/v1") or not urlsplit(self._connection.url).path
        self._route = "/v1/chat/completions" if versioned else "/chat/completions"
        self._concurrency = concurrency
        self._settings = {"model": model, "temperature": 0, "max_tokens": max_new_tokens}
        self.identity = self._settings | {"server": self._connection.url, "prompt": [PROMPT_FORMAT, JUDGE_FORMAT]}

    def check(self, questions: Questions) -> None:
        """Any question can be put in words."""

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        running: deque[tuple[Request, list[Future[Generation]]]] = deque()
        abandoned = threading.Event()

        def oldest() -> Reply:
            request, futures = running.popleft()
            return judged(request, [future.result() for future in futures])

        with ThreadPoolExecutor(self._concurrency) as pool:
            try:
                for request in requests:
                    prompts = [judge_prompt(request.state, question) for question in request.questions.values()]
                    running.append((request, [pool.submit(self._generate, prompt, abandoned) for prompt in prompts]))
                    if len(running) > 2 * self._concurrency:
                        yield oldest()
                while running:
                    yield oldest()
            finally:
                abandoned.set()

    def _generate(self, prompt: str, abandoned: threading.Event) -> Generation:
        body = json.dumps(self._settings | {"messages": [{"role": "user", "content": INSTRUCTIONS + prompt}]}).encode()
        try:
            status, reply = self._connection.send(self._route, body, abandoned)
        except MonitorError as error:
            message = str(error).replace(wire.KEY_VARIABLE, KEY_VARIABLE).removesuffix(", or start `monitor serve`")
            raise MonitorError(message) from None
        if status == 404:
            raise MonitorError(f"{self._connection.url}: {wire.error_message(reply)}; check the address and --model")
        if status != 200:
            return Generation(error=f"the judge answered with status {status}: {wire.error_message(reply)}")
        return _generation(reply)


def _generation(reply: Any) -> Generation:
    try:
        usage = reply.get("usage") or {}
        tokens = int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0)
        return Generation(str(reply["choices"][0]["message"]["content"] or ""), *tokens)
    except (AttributeError, LookupError, TypeError, ValueError):
        return Generation(error=f"not a chat completion: {str(reply)[:200]}")
