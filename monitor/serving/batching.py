"""Gathers requests from many threads or coroutines into shared `answer` calls on one worker thread."""

import asyncio
import logging
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import batched
from typing import Any

from monitor.answerer import Answerer, Reply, Request
from monitor.content import as_text
from monitor.engine.spinning import dismiss_idle_threads
from monitor.errors import MonitorError
from monitor.questions.types import Questions
from monitor.serving.wire import fingerprint_of

log = logging.getLogger("monitor")

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_QUESTION = 8  # the prompt's own words
_PACKS_PER_BATCH, _LEAST_BATCH_TOKENS = 4, 32_768  # enough for a group of siblings, whatever the size of a pack
_BATCHES_IN_QUEUE = 4
_LINGER_SHARE, _LONGEST_LINGER = 0.04, 0.02
_LONE_LINGERS = 2  # one lone batch may be only the end of a step
_REQUESTS_AHEAD = _CHECKS_REMEMBERED = 1024


class Busy(MonitorError):
    def __init__(self, retry_after: float) -> None:
        super().__init__(f"the queue is full; try again in {retry_after:.1f} s")
        self.retry_after = retry_after


def estimate_tokens(request: Request) -> int:
    """From the length of the text, since only the worker may touch the tokenizer."""
    characters = len(as_text(request.state))
    for name, question in request.questions.items():
        wording = len(as_text(question.instructions or "")) + len(as_text(question.criteria or ""))
        characters += len(name) + wording * getattr(question, "orders", 1)
    return characters // _CHARACTERS_PER_TOKEN + _TOKENS_PER_QUESTION * len(request.questions)


def describe_failure(error: Exception) -> str:
    """For the log: the error's type and traceback, without its message, which may quote a transcript."""
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"


@dataclass(eq=False)
class _Job:
    """Requests that came together, and so go to the answerer together."""

    requests: Sequence[Request]
    count: int
    tokens: int
    arrived: float = field(default_factory=time.monotonic)
    future: Future[list[Reply]] = field(default_factory=Future)
    replies: dict[int, Reply] = field(default_factory=dict)


class Batcher:
    """Makes any answerer safe to share, and is an `Answerer` itself.

    `answer` and `answer_async` wait for room in the queue; `submit` raises `Busy` instead. Whatever the answerer raises
    comes back as error replies. Work is accepted while the queue holds under `queue_tokens`, whatever its own size, so
    long requests are not starved by short ones. With `owns_process`, no caller computes with torch between batches.
    """

    def __init__(self, answerer: Answerer, queue_tokens: int | None = None, owns_process: bool = False) -> None:
        self._batch_tokens = max(_LEAST_BATCH_TOKENS, _PACKS_PER_BATCH * getattr(answerer, "pack_tokens", 0))
        self.answerer, self._owns_process = answerer, owns_process
        self.queue_tokens = queue_tokens or _BATCHES_IN_QUEUE * self._batch_tokens
        self.queued_tokens = 0  # waiting or being answered
        self.batches = self.answered = self.failed = self.dropped = 0
        self.busy_seconds = 0.0
        self._seconds_per_token = 0.001
        self._waiting: dict[_Job, None] = {}
        self._passed: set[str] = set()
        self._scheduled = False
        self._lone_batches = 0  # in a row
        self._lock = threading.Lock()
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="monitor-batcher")

    @property
    def identity(self) -> dict[str, Any]:
        return self.answerer.identity

    def check(self, questions: Questions) -> None:
        self.submit_check(questions).result()

    def submit_check(self, questions: Questions) -> Future[None]:
        """Questions that passed before pass at once, without waiting for the batch in hand."""
        if (fingerprint := fingerprint_of(questions)) not in self._passed:
            return self._worker.submit(self._check, questions, fingerprint)
        passed: Future[None] = Future()
        passed.set_result(None)
        return passed

    def run_on_worker(self, work: Callable[[], object]) -> None:
        """For warming up, since torch keeps thread pools and CUDA handles for each thread."""
        self._worker.submit(work).result()

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        for batch in batched(requests, _REQUESTS_AHEAD, strict=False):
            while isinstance(future := self._offer(batch), Busy):
                time.sleep(future.retry_after)
            try:
                yield from future.result()
            finally:
                future.cancel()

    async def answer_async(self, requests: Sequence[Request]) -> list[Reply]:
        """Cancelling the caller drops whatever has not been started."""
        while isinstance(future := self._offer(requests), Busy):
            await asyncio.sleep(future.retry_after)
        return await asyncio.wrap_future(future)

    def submit(self, requests: Sequence[Request]) -> Future[list[Reply]]:
        """Queue all of these or none. Cancelling the future drops whatever has not been started."""
        self.refuse_if_full()
        job = _Job(requests, len(requests), sum(map(estimate_tokens, requests)))
        if not requests:
            job.future.set_result([])
            return job.future
        dismiss_idle_threads()
        with self._lock:
            self.refuse_if_full()
            self._schedule()
            self._waiting[job] = None
            self.queued_tokens += job.tokens
        job.future.add_done_callback(lambda _: self._release(job))
        return job.future

    def refuse_if_full(self) -> None:
        excess = self.queued_tokens - self.queue_tokens
        if excess >= 0:
            until_room = (excess + min(self._batch_tokens, self.queue_tokens) / 2) * self._seconds_per_token
            raise Busy(min(10.0, max(0.05, until_room)))

    def close(self) -> None:
        """Drop what is still waiting, and let the batch in hand end."""
        with self._lock:
            waiting = list(self._waiting)
        for job in waiting:
            job.future.cancel()
        self._worker.shutdown()

    def _offer(self, requests: Sequence[Request]) -> Future[list[Reply]] | Busy:
        try:
            return self.submit(requests)
        except Busy as busy:
            return busy

    def _schedule(self) -> None:
        if not self._scheduled:
            self._worker.submit(self._run_batch)
            self._scheduled = True

    def _release(self, job: _Job) -> None:
        with self._lock:
            self._waiting.pop(job, None)
            self.queued_tokens -= job.tokens
            self.dropped += job.count - len(job.replies)
        job.requests = ()  # the future's callback refers to the job, so only the cycle collector would free these

    def _run_batch(self) -> None:
        """One batch a turn, so that checks get their turn in between."""
        self._linger()
        jobs, tokens = [], 0
        with self._lock:
            for job in self._waiting:
                if tokens >= self._batch_tokens:
                    break
                jobs.append(job)
                tokens += job.tokens
            for job in jobs:
                del self._waiting[job]
        if jobs:
            started = time.monotonic()
            self.batches += 1
            self._answer([(job, n, request) for job in jobs for n, request in enumerate(job.requests)])
            seconds = time.monotonic() - started
            self.busy_seconds += seconds
            self._seconds_per_token = seconds / max(tokens, 1)
        with self._lock:
            self._scheduled = False
            self._lone_batches = 0 if len(jobs) > 1 or self._waiting else self._lone_batches + 1
            if self._waiting:
                self._schedule()
        if not (self._scheduled or self._owns_process):
            dismiss_idle_threads()

    def _linger(self) -> None:
        """Give a lone request's siblings a moment to arrive: a small share of the time that it will take anyway.

        A caller who waits for each reply before the next request would gain nothing, and so soon stops waiting.
        """
        with self._lock:
            oldest = next(iter(self._waiting), None)
        if oldest and self._lone_batches < _LONE_LINGERS and self.queued_tokens < self._batch_tokens:
            linger = min(_LONGEST_LINGER, _LINGER_SHARE * oldest.tokens * self._seconds_per_token)
            time.sleep(max(0.0, oldest.arrived + linger - time.monotonic()))

    def _answer(self, items: list[tuple[_Job, int, Request]]) -> None:
        handed: deque[tuple[_Job, int]] = deque()

        def still_wanted(accepted: list[tuple[_Job, int, Request]]) -> Iterator[Request]:
            for job, n, request in accepted:
                if not job.future.cancelled():
                    handed.append((job, n))
                    yield request

        try:
            for reply in self.answerer.answer(still_wanted(self._accepted(items))):
                self._deliver(*handed.popleft(), reply)
            problem, isolate = "the answerer gave too few replies", True
        except MonitorError as error:  # about the set-up, so asking again would not help
            problem, isolate = str(error), False
        except Exception as error:
            problem, isolate = f"the answerer failed with {type(error).__name__}", True
            log.error("the answerer failed with %s", describe_failure(error))
        for job, n, request in items:
            if n in job.replies or job.future.cancelled():
                continue
            if isolate and len(items) > 1:
                self._answer([(job, n, request)])
            else:
                self._deliver(job, n, Reply(error=problem))

    def _accepted(self, items: list[tuple[_Job, int, Request]]) -> list[tuple[_Job, int, Request]]:
        """Refuse the requests whose questions the answerer cannot answer, and return the others."""
        accepted = []
        for job, n, request in items:
            try:
                self._check(request.questions, fingerprint_of(request.questions))
                accepted.append((job, n, request))
            except MonitorError as error:
                self._deliver(job, n, Reply(error=str(error), fault="refused"))
        return accepted

    def _check(self, questions: Questions, fingerprint: str) -> None:
        if fingerprint not in self._passed:
            self.answerer.check(questions)
            if len(self._passed) >= _CHECKS_REMEMBERED:
                self._passed.clear()
            self._passed.add(fingerprint)

    def _deliver(self, job: _Job, n: int, reply: Reply) -> None:
        self.answered += 1
        self.failed += reply.error is not None
        job.replies[n] = reply
        # The future stays pending until now, so that it can be cancelled half way through a long job.
        if len(job.replies) == job.count and job.future.set_running_or_notify_cancel():
            job.future.set_result([job.replies[n] for n in range(job.count)])
