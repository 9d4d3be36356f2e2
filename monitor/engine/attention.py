"""Attention over a token trie, as a plug-in for unmodified transformers models."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from monitor.engine.trie import Trie

TREE_ATTENTION = "monitor_tree"
_BLOCK = 128
_KEPT_MASK_ELEMENTS = 2**26  # beyond this, masks are rebuilt at each layer, so that memory stays linear

_Block = tuple[slice, torch.Tensor, torch.Tensor]  # queries, the keys that any of them sees, and their mask


class BlockAttention:
    """For any device: each block of queries attends to its own ancestors and itself, not to the whole pack."""

    def __init__(self, trie: Trie, device: torch.device) -> None:
        self.trie, self.device = trie, device
        self._kept: dict[int, list[_Block]] = {}
        # A block that ran on into the next state would carry the last one's keys for nothing.
        climbs = np.flatnonzero(np.diff(trie.position) < -_BLOCK) + 1
        self._bounds = [
            at
            for start, stop in pairwise([0, *climbs, len(trie.tokens)])
            for at in np.linspace(start, stop, max(1, round((stop - start) / _BLOCK)), endpoint=False, dtype=int)
        ] + [len(trie.tokens)]

    def __call__(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, window: int) -> torch.Tensor:
        """Takes and returns [tokens, heads, dim]."""
        blocks: Iterable[_Block] = self._kept.get(window) or self._blocks(window, q.dtype)
        if self.trie.position.sum() < _KEPT_MASK_ELEMENTS:
            self._kept[window] = list(blocks)
            blocks = self._kept[window]
        out = q.new_empty((*q.shape[:2], v.shape[2]))
        for queries, keys, mask in blocks:
            gathered = q[queries], k.index_select(0, keys), v.index_select(0, keys)
            query, key, value = (x.transpose(0, 1)[None] for x in gathered)
            attended = functional.scaled_dot_product_attention(query, key, value, mask, scale=scale, enable_gqa=True)
            out[queries] = attended[0].transpose(0, 1)
        return out

    def _blocks(self, window: int, dtype: torch.dtype) -> Iterator[_Block]:
        position, end = self.trie.position, self.trie.subtree_end
        for start, stop in pairwise(self._bounds):
            i = np.arange(start, stop)[:, None]
            j = np.flatnonzero(end[:stop] > start)
            if window:
                j = j[position[j] > position[i].min() - window]
            unseen = (j > i) | (i >= end[j])
            if window:
                unseen |= position[i] - position[j] >= window
            mask = torch.zeros(unseen.shape, dtype=dtype).masked_fill_(torch.from_numpy(unseen), -torch.inf)
            yield slice(start, stop), torch.from_numpy(j).to(self.device), mask.to(self.device)


class OnEachDevice:
    """For a model whose layers lie on several devices: a plan of the pack on each."""

    def __init__(self, kind: Callable[[Trie, torch.device], Any], trie: Trie, _: torch.device) -> None:
        self.kind, self.trie = kind, trie
        self._plans: dict[torch.device, Any] = {}

    def __call__(self, q: torch.Tensor, *rest: Any) -> torch.Tensor:
        if q.device not in self._plans:
            self._plans[q.device] = self.kind(self.trie, q.device)
        return self._plans[q.device](q, *rest)


def _attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    tree: Any,
    scaling: float,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    q, k, v = (x[0].transpose(0, 1) for x in (query, key, value))
    return tree(q, k, v, scaling, sliding_window or 0)[None], None


def register_tree_attention() -> None:
    from transformers import AttentionInterface  # which imports all the modelling code

    AttentionInterface.register(TREE_ATTENTION, _attend)
