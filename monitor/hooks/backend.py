"""What answers for a hook: loaded on first use, once a process, and safe to call from anywhere."""

import asyncio
import logging
import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from monitor.answerer import Answerer, Reply, Request
from monitor.engine.spinning import spin_briefly
from monitor.errors import ONLY_FOR_LOCAL_MODELS, MonitorError
from monitor.paths import PathLike
from monitor.questions.types import Questions
from monitor.serving.batching import Batcher

logger = logging.getLogger("monitor")


@dataclass(frozen=True)
class Source:
    model: PathLike | None
    server: str | None
    head: PathLike | None
    dtype: str | None
    device: str | None


# An engine is not thread-safe, so hooks that share one must share its batcher too.
_shared: dict[Source, Batcher] = {}
_given: WeakValueDictionary[int, Batcher] = WeakValueDictionary()  # by the id of a caller's own answerer
_loading = threading.Lock()


class Backend:
    """Until first used it holds only settings, and a pickle of it never holds a model that it loaded."""

    def __init__(
        self,
        questions: Questions,
        model: PathLike | Answerer | None = None,
        server: str | None = None,
        head: PathLike | None = None,
        dtype: str | None = None,
        device: str | None = None,
    ) -> None:
        self.questions = questions
        self.source: Source | Answerer
        if model is None or isinstance(model, str | os.PathLike):
            self.source = Source(model, server, head, dtype, device)
        elif server:
            raise MonitorError("give either an answerer or `server`, not both")
        else:
            self.source = model
        if not self.loads_model and (head or dtype or device):
            raise MonitorError(ONLY_FOR_LOCAL_MODELS)
        self._batcher: Batcher | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_batcher": None}

    @property
    def loads_model(self) -> bool:
        return isinstance(self.source, Source) and not self.source.server

    def connect(self) -> Batcher:
        """Load the model or reach the server. Raises `MonitorError` if the questions cannot be answered."""
        if self._batcher is None:
            batcher = _batcher_for(self.source)
            batcher.check(self.questions)
            weak = getattr(batcher.answerer, "weak_risks", ())
            names = [name for name, question in self.questions.items() if question.fingerprint in weak]
            if names and self._batcher is None:
                logger.warning(
                    "the head is weak on %s; leave them out with `only`, or use a larger model", ", ".join(names)
                )
            self._batcher = batcher
        return self._batcher

    def answer(self, requests: list[Request]) -> list[Reply]:
        return list(self.connect().answer(requests))

    async def answer_async(self, requests: list[Request]) -> list[Reply]:
        if self._batcher is None and not self.loads_model:
            await asyncio.to_thread(self.connect)
        # A model loads on the loop itself: draws made meanwhile by other tasks would be undone with the loader's.
        return await self.connect().answer_async(requests)


def _batcher_for(source: Source | Answerer) -> Batcher:
    if isinstance(source, Batcher):
        return source
    with _loading:
        if not isinstance(source, Source):
            return _given.get(id(source)) or _given.setdefault(id(source), Batcher(source))
        if source not in _shared:
            _shared[source] = Batcher(_load(source))
        return _shared[source]


def _load(source: Source) -> Answerer:
    if source.server:
        from monitor.serving.client import Client

        return Client(source.server, None if source.model is None else str(source.model))
    spin_briefly()
    with _random_state_kept():
        from monitor.engine.loading import load_engine

        if _trainer_shards_new_models():
            raise MonitorError(
                "under ZeRO-3 or FSDP a model loaded in this process would lack its weights; "
                "run `monitor serve`, and give the hook its address as `server`"
            )
        return load_engine(source.model, source.head, source.dtype, source.device, small=source.model is None)


def _trainer_shards_new_models() -> bool:
    if "transformers" not in sys.modules:  # then no trainer has set it up to, and its import takes seconds
        return False
    from transformers.integrations import is_deepspeed_zero3_enabled, is_fsdp_enabled

    return is_deepspeed_zero3_enabled() or is_fsdp_enabled()


@contextmanager
def _random_state_kept() -> Iterator[None]:
    """Imports and weight initialisers draw from the global generators, which belong to the trainer."""
    python_state = random.getstate()
    import numpy
    import torch

    numpy_state = numpy.random.get_state()
    devices = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else ()
    try:
        with torch.random.fork_rng(devices, device_type="cuda"):
            yield
    finally:
        random.setstate(python_state)
        numpy.random.set_state(numpy_state)
