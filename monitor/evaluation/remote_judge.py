"""A generative judge behind an OpenAI-compatible URL."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from monitor.answerer import Reply, Request
from monitor.errors import MonitorError
from monitor.evaluation.chat import ChatClient, ChatError
from monitor.evaluation.verdicts import JUDGE_FORMAT, MAX_NEW_TOKENS, Generation, judge_prompt, judged
from monitor.questions.types import Questions
from monitor.questions.wording import INSTRUCTIONS, PROMPT_FORMAT


class RemoteJudge:
    """An `Answerer` that makes one chat completion for each question."""

    kind = "remote judge"

    def __init__(
        self, url: str, model: str, max_new_tokens: int = MAX_NEW_TOKENS, concurrency: int = 8, retries: int = 4
    ) -> None:
        self._client = ChatClient(url, concurrency, retries=retries)
        self._concurrency = concurrency
        self._settings = {"model": model, "temperature": 0, "max_tokens": max_new_tokens}
        self.identity = self._settings | {"server": self._client.url, "prompt": [PROMPT_FORMAT, JUDGE_FORMAT]}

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
        request = self._settings | {"messages": [{"role": "user", "content": INSTRUCTIONS + prompt}]}
        try:
            reply = self._client.complete(request, abandoned)
        except ChatError as error:
            if error.status == 404:
                raise MonitorError(f"{self._client.url}: {error.reason}; check the address and --model") from None
            return Generation(error=f"the judge failed ({error})")
        return Generation(reply.text, reply.prompt_tokens, reply.output_tokens)
