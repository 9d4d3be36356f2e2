"""Small packs on CUDA are replayed from graphs: launching their kernels one by one takes longer than running them."""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import torch

from monitor.engine.decoder import Hidden
from monitor.engine.paths import TriePath

log = logging.getLogger("monitor")

_LARGEST_PACK = 2048
_MOST_GRAPHS = 64
_TOLERANCE = 0.01


class _Recorded(NamedTuple):
    replay: Callable[[], None]
    inputs: list[torch.Tensor]  # which a replay reads
    hidden: Hidden  # which it writes. The replay of any other graph may overwrite them.


class ReplayedPath(TriePath):
    """For the kernel, whose packs come in few sizes, and whose plan is nothing but tensors."""

    def __init__(self, path: TriePath) -> None:
        super().__init__(path.decoder, path.attention, path.multiple)
        self.recorded: dict[tuple[int, frozenset[int]], _Recorded | None] = {}
        self._has_failed = False

    def forward(
        self, ids: torch.Tensor, position: torch.Tensor, tree: Any, layers: Collection[int], **_: Any
    ) -> Hidden:
        key, inputs, eagerly = (len(ids), frozenset(layers)), [ids, position, *tree.plan], super().forward
        if recorded := self.recorded.get(key):
            for kept, given in zip(recorded.inputs, inputs, strict=True):
                kept.copy_(given)
            recorded.replay()
            self.decoder.tokens_computed += len(ids)
            return recorded.hidden
        hidden = eagerly(ids, position, tree, layers)
        if key in self.recorded:  # a size that comes only once is not worth recording
            if not self._has_failed and all(x.isfinite().all() for x in hidden.values()):  # or no replay would match
                self.recorded[key] = self._record(lambda: eagerly(ids, position, tree, layers), inputs, hidden)
        elif len(ids) <= _LARGEST_PACK and len(self.recorded) < _MOST_GRAPHS:
            self.recorded[key] = None
        return hidden

    def _record(self, run: Callable[[], Hidden], inputs: list[torch.Tensor], expected: Hidden) -> _Recorded | None:
        counted = self.decoder.tokens_computed
        try:
            capturing, replay = self._new_graph()
            with capturing:
                hidden = run()
            replay()
            errors = [(hidden[layer] - x).float().norm() / x.float().norm() for layer, x in expected.items()]
            if all(error <= _TOLERANCE for error in errors):
                return _Recorded(replay, inputs, hidden)
            problem = "a replay's results differ"
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        finally:
            self.decoder.tokens_computed = counted
        log.warning("Recording no more CUDA graphs, which would answer small requests sooner (%s)", problem[:200])
        self._has_failed = True
        return None

    def _new_graph(self) -> tuple[AbstractContextManager[Any], Callable[[], None]]:
        graph = torch.cuda.CUDAGraph()
        return self._capturing(graph), graph.replay

    @contextmanager
    def _capturing(self, graph: torch.cuda.CUDAGraph) -> Iterator[None]:
        """On its own, torch would wake the first card, and stay on the side stream after a failure."""
        card = self.decoder.device
        with (
            torch.cuda.device(card),
            torch.cuda.stream(torch.cuda.current_stream(card)),
            torch.cuda.graph(graph, *self._pool_and_stream, capture_error_mode="thread_local"),
        ):
            yield

    @cached_property
    def _pool_and_stream(self) -> tuple[Any, Any]:
        return torch.cuda.graph_pool_handle(), torch.cuda.Stream(self.decoder.device)
