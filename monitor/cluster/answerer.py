"""An `Answerer` whose engines are the actors of a Ray Data pipeline."""

import atexit
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from monitor.answerer import Reply, Request, differing_keys
from monitor.cluster import worker
from monitor.cluster.connection import check_options, connected, plan_workers
from monitor.engine.chunks import in_chunks
from monitor.engine.recipe import Recipe
from monitor.errors import MonitorError
from monitor.questions.types import Questions

if TYPE_CHECKING:
    from monitor.cluster.pipeline import Call, Pipeline

log = logging.getLogger("monitor")

CHUNKS_AHEAD = 4  # for each worker
CHUNKS_PER_PIPELINE = 100_000  # Ray Data keeps statistics of every block until its pipeline ends


class Cluster:
    """Ready as soon as one worker has loaded the model. Not thread-safe. `close` frees the cluster."""

    def __init__(self, recipe: Recipe, device: str | None = None, workers: int | None = None) -> None:
        kind = check_options(device, workers)
        self._parcel = worker.Parcel.of(recipe)
        self._hosts: set[str] = set()  # those that have answered
        self._held = ExitStack()
        try:
            self._held.enter_context(connected())
            import ray.data

            chatter = logging.getLogger("ray.data")
            self._held.callback(chatter.setLevel, chatter.level)
            chatter.setLevel(logging.CRITICAL)
            self._plan = plan_workers([node["Resources"] for node in ray.nodes() if node["Alive"]], kind, workers)
            log.info("Starting %s", self._plan)
            self._pipeline = self._start()
            self._held.callback(lambda: self._pipeline.close())
            atexit.register(self.close)  # after Ray's own handler, so that it runs before it
            about: worker.About = self._call(worker.describe, None)
        except BaseException:
            self.close()
            raise
        self.identity, self.weak_risks, self._pack_tokens = about.identity, about.weak_risks, about.pack_tokens
        self._parcel = replace(self._parcel, recipe=recipe.pinned(about.identity, about.fitted_only))
        log.info("Using %s in %s", self.identity["model"], self.identity["dtype"])

    def close(self) -> None:
        atexit.unregister(self.close)
        self._held.close()

    def check(self, questions: Questions) -> None:
        if problem := self._call(worker.refusal, questions):
            raise MonitorError(problem)

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        pending: deque[Call] = deque()
        try:
            for chunk in in_chunks(requests, self._pack_tokens, self._plan.workers):
                if self._pipeline.sent >= CHUNKS_PER_PIPELINE:
                    while pending:
                        yield from self._value(pending.popleft())
                    self._pipeline.close()
                    self._pipeline = self._start()
                pending.append(self._pipeline.submit(worker.answer, chunk))
                while pending and (len(pending) >= CHUNKS_AHEAD * self._plan.workers or pending[0].outcome.done()):
                    yield from self._value(pending.popleft())
            while pending:
                yield from self._value(pending.popleft())
        finally:
            for call in pending:
                self._pipeline.forget(call)

    def _start(self) -> Pipeline:
        from monitor.cluster.pipeline import Pipeline

        return Pipeline(partial(self._parcel.load, self._plan.device, math.ceil(self._plan.cores)), self._plan)

    def _call(self, function: Callable[[Any, Any], Any], argument: Any) -> Any:
        return self._value(self._pipeline.submit(function, argument))

    def _value(self, call: Call) -> Any:
        outcome = self._pipeline.wait(call)
        if outcome.problem:
            raise MonitorError(f"the Ray worker on {outcome.host} {outcome.problem}")
        if self._hosts and (changed := differing_keys(self.identity, outcome.identity)):
            key = changed[0]
            raise MonitorError(
                f"the Ray worker on {outcome.host} has the {key} {outcome.identity.get(key)!r} where the first had "
                f"{self.identity.get(key)!r}; name --model and --dtype, and give every node the same files"
            )
        if self._hosts and outcome.host not in self._hosts:
            log.info("The node %s has joined in", outcome.host)
        self._hosts.add(outcome.host)
        return outcome.value
