"""One Ray Data pipeline that the driver feeds as it reads: a mailbox, a source that drains it, and a pool of actors."""

import asyncio
import logging
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import pyarrow
import ray
import ray.data
from ray.data.block import BlockMetadata
from ray.exceptions import RayError

from monitor.cluster.connection import Plan
from monitor.cluster.worker import HEARTBEAT_SECONDS, Outcome, Worker, as_block, from_block
from monitor.errors import MonitorError

log = logging.getLogger("monitor")

NO_WORKER_SECONDS = 600.0  # time for a cluster to add a node
PATIENCE_SECONDS = 15.0  # beyond three times the slowest call, before a call is sent to another worker as well
RESTARTS = 3  # for each worker, over one call: Ray would retry for ever a chunk that kills its worker
_CLOSING_SECONDS = 30.0


class _Mailbox:
    def __init__(self) -> None:
        self._messages: asyncio.Queue[tuple[int, bytes]] = asyncio.Queue()
        self._last_beat, self._starts = time.monotonic(), 0

    async def put(self, number: int, message: bytes) -> None:
        self._messages.put_nowait((number, message))

    async def get(self) -> tuple[int, bytes]:
        return await self._messages.get()

    async def beat(self, first: bool) -> None:
        self._last_beat = time.monotonic()
        self._starts += first

    async def health(self) -> tuple[float, int]:
        """The seconds since any worker was heard from, and how often one has started."""
        return time.monotonic() - self._last_beat, self._starts


class Mailed(ray.data.Datasource):
    def __init__(self, mailbox: Any) -> None:
        super().__init__()
        self._mailbox = mailbox

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, parallelism: int, *_: Any, **__: Any) -> list[ray.data.ReadTask]:
        mailbox = self._mailbox

        def read() -> Iterator[pyarrow.Table]:
            while True:
                yield as_block(*ray.get(mailbox.get.remote()))

        unknown = BlockMetadata(num_rows=None, size_bytes=None, input_files=None, exec_stats=None)
        return [ray.data.ReadTask(read, unknown)]


@dataclass(eq=False)
class Call:
    number: int
    message: bytes
    outcome: Future[Outcome] = field(default_factory=Future)


class Pipeline:
    """Calls are answered in any order, and at least once. The caller bounds how many are open."""

    def __init__(self, load: Callable[[], Any], plan: Plan) -> None:
        self.plan, self.sent = plan, 0
        self._numbers = count()
        self._open: dict[int, Call] = {}
        self._newest_answered, self._slowest = -1, 0.0
        self._failure: str | None = None
        self._lock = threading.Lock()
        # On the driver's node, so that the loss of any other costs only its workers.
        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        self._mailbox: Any = ray.remote(_Mailbox).options(num_cpus=0, label_selector=here).remote()
        calls = ray.data.read_datasource(Mailed(self._mailbox), override_num_blocks=1, num_cpus=0, label_selector=here)
        context = calls.context
        context.target_max_block_size = 1  # pass each chunk on at once, rather than gather a large block
        # Ray Data collects from the source ten times a second, and by default lets it get only two blocks ahead.
        context._max_num_blocks_in_streaming_gen_buffer = 2 * plan.workers
        context.execution_no_progress_timeout_s = -1  # a `Monitor` may lie idle
        context.max_consecutive_actor_init_deaths = RESTARTS * plan.workers
        context.memory_usage_poll_interval_s = None
        context.enable_progress_bars = context.print_on_execution_start = False
        outcomes = calls.map_batches(
            Worker,
            fn_constructor_args=(load, self._mailbox),
            batch_size=1,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=plan.workers, max_tasks_in_flight_per_actor=2),
            num_cpus=plan.cores,
            num_gpus=plan.gpus,
        )
        self._collector = threading.Thread(target=self._collect, args=[outcomes], daemon=True, name="monitor-ray")
        self._collector.start()

    def submit(self, function: Callable[[Any, Any], Any], argument: Any) -> Call:
        call = Call(next(self._numbers), pickle.dumps((function, argument)))
        with self._lock:
            if self._failure:
                raise MonitorError(self._failure)
            self._open[call.number] = call
        self._send(call)
        return call

    def wait(self, call: Call) -> Outcome:
        """Ray retries a call only on the worker that died, which may never come back, so late ones are sent again."""
        patience, starts_before = PATIENCE_SECONDS + 3 * self._slowest, None
        while True:
            with suppress(TimeoutError):
                return call.outcome.result(min(patience, NO_WORKER_SECONDS))
            starts = self._starts()
            starts_before = max(starts, self.plan.workers) if starts_before is None else starts_before
            if starts - starts_before >= RESTARTS * self.plan.workers:
                raise MonitorError(
                    "Ray's workers keep dying, most likely for lack of memory; "
                    "use fewer --ray-workers or a smaller model, or see Ray's logs"
                )
            with self._lock:
                late = [each for n, each in self._open.items() if n <= max(call.number, self._newest_answered)]
            for each in late:
                self._send(each)
            patience *= 2

    def forget(self, call: Call) -> None:
        with self._lock:
            self._open.pop(call.number, None)

    def close(self) -> None:
        """Without its mailbox the source fails, and Ray Data then stops the actors, busy or not."""
        self._failure = "this monitor has been closed; make another"
        if ray.is_initialized():
            ray.kill(self._mailbox)
            self._collector.join(_CLOSING_SECONDS)

    def _send(self, call: Call) -> None:
        self.sent += 1
        self._mailbox.put.remote(call.number, call.message)

    def _starts(self) -> int:
        """How often a worker has started. Raises if there has long been none."""
        try:
            seconds, starts = ray.get(self._mailbox.health.remote())
        except RayError as error:
            raise MonitorError(self._failure or _stopped(error)) from None
        if seconds >= NO_WORKER_SECONDS:
            raise MonitorError(
                f"Ray has placed none of {self.plan} for {seconds:.0f} s; "
                "see what holds the cluster with `ray status`, then run again, which resumes"
            )
        if seconds >= max(PATIENCE_SECONDS, 2 * HEARTBEAT_SECONDS):
            log.info("Waiting for Ray to place a worker; `ray status` shows what is free")
        return starts

    def _collect(self, outcomes: ray.data.Dataset) -> None:
        failure = "the Ray pipeline ended early; run again, which resumes"
        try:
            for bundle in outcomes.iter_internal_ref_bundles():  # `iter_batches` would hold results back
                for block in ray.get(bundle.block_refs):
                    for number, outcome in from_block(block):
                        self._deliver(number, outcome)
        except Exception as error:
            failure = _stopped(error)
        with self._lock:
            self._failure = self._failure or failure
            for call in self._open.values():
                call.outcome.set_exception(MonitorError(self._failure))
            self._open.clear()

    def _deliver(self, number: int, outcome: Outcome) -> None:
        with self._lock:
            self._newest_answered = max(self._newest_answered, number)
            self._slowest = max(self._slowest, outcome.seconds)
            if call := self._open.pop(number, None):
                call.outcome.set_result(outcome)


def _stopped(error: BaseException) -> str:
    while error.__cause__ and str(error.__cause__).strip():
        error = error.__cause__
    lines = str(error).strip().splitlines() or [""]
    return (
        f"Ray stopped with {type(error).__name__} ({lines[-1][:300]}); see that every node has this version of "
        "alignment-monitor and memory for the model, then run again, which resumes"
    )
