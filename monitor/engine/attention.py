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
_ALIGNED_BLOCK = 64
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
            i, j = np.arange(start, stop)[:, None], np.flatnonzero(end[:stop] > start)
            if window:
                j = j[position[j] > position[start:stop].min() - window]
            unseen = (j > i) | (i >= end[j])
            if window:
                unseen |= position[i] - position[j] >= window
            mask = torch.zeros(unseen.shape, dtype=dtype).masked_fill_(torch.from_numpy(unseen), -torch.inf)
            yield slice(start, stop), torch.from_numpy(j).to(self.device), mask.to(self.device)


class AlignedAttention:
    """Gives a token the same bits whatever its batch mates, which 8-bit rounding needs: it magnifies any difference.

    Blocks start at multiples of their size in *position* and are padded to it, so a token always meets the same
    shapes and the same order of sums.
    """

    def __init__(self, trie: Trie, device: torch.device) -> None:
        self.trie, self.device = trie, device
        self._starts = [0, *np.flatnonzero(np.diff(trie.position) != 1) + 1, len(trie.tokens)]  # of unbranched runs
        self._masks: dict[int, torch.Tensor] = {}

    def __call__(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, window: int) -> torch.Tensor:
        """Takes and returns [tokens, heads, dim]."""
        size, (_, heads, dim), groups = _ALIGNED_BLOCK, q.shape, k.shape[1]
        if window not in self._masks:
            self._masks[window] = self._mask(window, q).repeat(heads // groups, 1)
        out, path = q.new_empty((len(q), heads, v.shape[2])), np.empty(0, np.int64)
        for start, stop in pairwise(self._starts):
            first = self.trie.position[start]
            path = np.concatenate([path[:first], np.arange(start, stop)])
            padded = torch.from_numpy(np.pad(path, (0, -len(path) % size), "edge")).to(self.device)
            key, value = (x.index_select(0, padded).transpose(0, 1).contiguous()[None] for x in (k, v))
            # The heads that share a key head become rows of one product.
            queries = q.index_select(0, padded[first - first % size :]).view(-1, size, heads, dim).transpose(1, 2)
            blocks = []
            for number, query in enumerate(queries.reshape(len(queries), 1, groups, -1, dim), first // size + 1):
                seen = slice(max(0, (number - 1) * size - window) if window else 0, number * size)
                mask = self._masks[window][:, seen.start - seen.stop :]
                attend = functional.scaled_dot_product_attention
                blocks.append(attend(query, key[:, :, seen], value[:, :, seen], mask, scale=scale))
            attended = torch.cat([block.reshape(heads, size, -1).transpose(0, 1) for block in blocks])
            out[start:stop] = attended[first % size :][: stop - start]
        return out

    def _mask(self, window: int, like: torch.Tensor) -> torch.Tensor:
        """That of the deepest block. Any other block's is the right-hand part of it."""
        keys = torch.arange((self.trie.position.max() // _ALIGNED_BLOCK + 1) * _ALIGNED_BLOCK, device=self.device)
        behind = keys[-_ALIGNED_BLOCK:, None] - keys
        return like.new_zeros(behind.shape).masked_fill_((behind < 0) | (behind >= (window or len(keys))), -torch.inf)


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
