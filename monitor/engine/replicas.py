"""A copy of the model on each device, behind one `Answerer`.

The first copy runs on the caller's thread, just as a lone engine does. The others are processes, because tokenizing,
packing and reading heads for several fast cards is more than one interpreter can do. They start when a job proves long
enough, and take chunks as they become ready. Whatever they do not answer, the first copy does.
"""

import logging
import os
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from monitor.answerer import Answerer, Reply, Request, differing_keys
from monitor.collector import making_no_garbage
from monitor.engine.chunks import in_chunks
from monitor.engine.process import Child, Lost
from monitor.engine.recipe import Recipe, option_word
from monitor.engine.spinning import spin_briefly
from monitor.questions.types import Questions

if TYPE_CHECKING:
    from monitor.engine.engine import Engine

log = logging.getLogger("monitor")

SHORT_JOB_CHUNKS = 2  # a job of no more than this starts no process
CHUNKS_AHEAD = 3  # for each process that is ready
PATIENCE_SECONDS = 120.0  # then the first copy, which is idle, answers a chunk that another is stuck on
_WARM_UP_SECONDS = 1800.0


def load_replicas(recipe: Recipe, device: str | None = None) -> Engine | Replicas:
    """A plain engine where there is one device to use, and otherwise `Replicas`."""
    spin_briefly()
    with making_no_garbage():
        import_module("monitor.engine.loading")
    devices = _devices(recipe, device)
    first = recipe.load(devices[0])
    if len(devices) == 1:
        return first
    import torch

    copy = recipe.pinned(first.identity, first.fitted_only)
    threads = max(1, torch.get_num_threads() // len(devices))
    others = [(str(name), partial(copy.load, name, threads)) for name in devices[1:]]
    share_cores = partial(torch.set_num_threads, threads) if devices[0] == "cpu" and "cpu" in devices[1:] else None
    return Replicas(first, others, share_cores)


def _devices(recipe: Recipe, device: str | None) -> Sequence[str | None]:
    automatic = option_word(device) == "auto"
    if "," not in str(device) and (not automatic or in_trainer()):
        return [device]
    from monitor.engine import hardware
    from monitor.engine.head import Head

    model = recipe.model
    if model is None and recipe.head_folder is not None and len(hardware.cards()) > 1:
        model = Head.load(recipe.head_folder).backbone["model"]
    return hardware.devices_for(model, recipe.dtype, device)


def in_trainer() -> bool:
    """Whether the other cards belong to a trainer, or to the other ranks of a job."""
    if "LOCAL_RANK" in os.environ:
        return True
    if any(os.environ.get(size, "1") != "1" for size in ("WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")):
        return True
    distributed, accelerate = sys.modules.get("torch.distributed"), sys.modules.get("accelerate.state")
    if distributed and distributed.is_available() and distributed.is_initialized():
        return True
    return bool(accelerate and accelerate.is_initialized())


@dataclass(eq=False)
class _Chunk:
    requests: list[Request]
    replies: Future[list[Reply] | None] = field(default_factory=Future)  # None: the process that took it failed


class _Backlog:
    """Chunks that nobody has taken yet, oldest first."""

    def __init__(self) -> None:
        self.closed = False
        self._chunks: dict[_Chunk, None] = {}
        self._changed = threading.Condition()

    def add(self, chunk: _Chunk) -> None:
        with self._changed:
            self._chunks[chunk] = None
            self._changed.notify()

    def withdraw(self, chunk: _Chunk) -> bool:
        with self._changed:
            return self._chunks.pop(chunk, True) is None

    def take(self) -> _Chunk | None:
        with self._changed:
            self._changed.wait_for(lambda: self._chunks or self.closed)
            if self.closed:
                return None
            del self._chunks[chunk := next(iter(self._chunks))]
            return chunk

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()


class _Replica:
    """A process, and the thread that hands it chunks."""

    def __init__(self, device: str, load: Callable[[], Answerer], identity: dict[str, Any], backlog: _Backlog) -> None:
        self.device, self.child, self.ready = device, Child(load), False
        self.settled = threading.Event()  # it is ready, or never will be
        self._identity, self._backlog = identity, backlog

    def start(self, warm: bool) -> None:
        try:
            self.child.start()
        except OSError as error:
            self._give_up(error)
        else:
            threading.Thread(target=self._run, args=[warm], daemon=True, name="monitor-replica").start()

    def _run(self, warm: bool) -> None:
        chunk = None
        try:
            if changed := differing_keys(self.child.load(warm), self._identity):
                raise Lost(f"it differs from the first in its {' and '.join(changed)}")
            self.ready = True
            self.settled.set()
            while chunk := self._backlog.take():
                chunk.replies.set_result(self.child.answer(chunk.requests))
        except Exception as error:
            self._give_up(error)
            if chunk:
                chunk.replies.set_result(None)
        finally:
            self.child.release()

    def _give_up(self, error: Exception) -> None:
        self.ready = False
        if not self._backlog.closed:
            log.warning("Going on without the replica on %s: %s", self.device, error)
        self.settled.set()


class Replicas:
    """Not thread-safe, like an engine. `others` are devices, each with a picklable function that loads its copy."""

    def __init__(
        self,
        first: Any,
        others: Sequence[tuple[str, Callable[[], Answerer]]],
        on_start: Callable[[], object] | None = None,
    ) -> None:
        self.first, self._on_start, self._started = first, on_start, False
        self._backlog = _Backlog()
        self._others = [_Replica(device, load, first.identity, self._backlog) for device, load in others]
        self.close = weakref.finalize(self, _stop, self._backlog, self._others, os.getpid())

    @property
    def identity(self) -> dict[str, Any]:
        return self.first.identity

    @property
    def weak_risks(self) -> set[str]:
        return self.first.weak_risks

    @property
    def device(self) -> Any:
        return self.first.backbone.device

    @property
    def working(self) -> int:
        """How many copies take work now."""
        return 1 + sum(other.ready for other in self._others)

    @property
    def tokens_computed(self) -> int:
        return self.first.tokens_computed + sum(other.child.tokens_computed for other in self._others)

    @property
    def pack_tokens(self) -> int:
        """A pack on each device."""
        return self.first.pack_tokens * (1 + len(self._others))

    def warm_up(self) -> None:
        """Wait for every copy, as a server and a timing need."""
        self._start(warm=True)
        self.first.warm_up()
        for other in self._others:
            if not other.settled.wait(_WARM_UP_SECONDS):
                other.child.kill()

    def check(self, questions: Questions) -> None:
        self.first.check(questions)

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        pending: deque[_Chunk] = deque()
        try:
            for number, share in enumerate(in_chunks(requests, self.first.pack_tokens, 1 + len(self._others))):
                if number == SHORT_JOB_CHUNKS:
                    self._start(warm=False)
                pending.append(chunk := _Chunk(share))
                if number:
                    self._backlog.add(chunk)
                else:  # kept back, so that a lone request never pays for a trip to another process
                    kept = chunk
                while pending and (len(pending) > CHUNKS_AHEAD * (self.working - 1) or pending[0].replies.done()):
                    yield from self._oldest(pending, kept)
            while pending:
                yield from self._oldest(pending, kept)
        finally:
            for chunk in pending:
                self._backlog.withdraw(chunk)

    def _oldest(self, pending: deque[_Chunk], kept: _Chunk) -> list[Reply]:
        """The first chunk's replies. While another copy works on those, this one takes later chunks."""
        oldest, replies = pending.popleft(), None
        if oldest is not kept and not self._backlog.withdraw(oldest):
            for chunk in pending:
                if not oldest.replies.done() and self._backlog.withdraw(chunk):
                    chunk.replies.set_result(list(self.first.answer(chunk.requests)))
            with suppress(TimeoutError):
                replies = oldest.replies.result(PATIENCE_SECONDS)
        return list(self.first.answer(oldest.requests)) if replies is None else replies

    def _start(self, warm: bool) -> None:
        if self._started or self._backlog.closed:
            return
        self._started = True
        log.info("Adding replicas on %s", ", ".join(other.device for other in self._others))
        if self._on_start:
            self._on_start()
        for other in self._others:
            other.start(warm)


def _stop(backlog: _Backlog, others: list[_Replica], owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        backlog.close()
        for other in others:
            other.ready = False
            other.child.kill()
