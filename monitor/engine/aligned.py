"""Attention over a token trie that gives a token the same bits whatever its batch mates.

8-bit rounding needs that, since it magnifies any difference. Blocks of queries start at fixed *positions* and are
padded to a fixed size, so a token always meets matrices of the same shapes and the same order of sums.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
import torch
from torch.nn import functional

from monitor.engine.tokens import Tokens
from monitor.engine.trie import Trie

_DEEP = 1024
_LARGEST_BLOCK = 64
_STACKED_DEPTH, _STACK = 256, 8

_Span = tuple[int, int]  # a block's positions


class AlignedAttention:
    """`rows` are the tokens that have queries, in order, if not all do."""

    shallow_edges = (*range(0, 256, 16), *range(256, _DEEP, 32))  # small, or a short chat would be mostly padding

    def __init__(self, trie: Trie, device: torch.device, rows: Tokens | None = None) -> None:
        self.position, self.device = trie.position, device
        self._starts = np.flatnonzero(np.diff(trie.position, prepend=-2, append=-2) != 1)  # of unbranched runs
        self._masks: dict[int, torch.Tensor] = {}
        rows = np.arange(len(trie.tokens)) if rows is None else rows
        deep_edges = range(_DEEP, max(_DEEP, trie.position.max()) + _LARGEST_BLOCK + 1, _LARGEST_BLOCK)
        edges, position = np.array([*self.shallow_edges, *deep_edges]), trie.position[rows]
        run, edge = self._starts.searchsorted(rows, "right") - 1, edges.searchsorted(position, "right") - 1
        opens = (np.diff(run, prepend=-1) != 0) | (np.diff(edge, prepend=-1) != 0)
        runs, firsts, stops = run[opens], edges[edge[opens]], edges[edge[opens] + 1]
        self._depth = int(stops.max(initial=0))
        self._deep: dict[int, list[_Span]] = defaultdict(list)  # by run
        shallow: dict[int, list[_Span]] = defaultdict(list)
        for its_run, first, stop in zip(runs.tolist(), firsts.tolist(), stops.tolist(), strict=True):
            (shallow if stop <= _STACKED_DEPTH else self._deep)[its_run].append((first, stop))
        self._stacks = self._stacked(shallow)
        order = np.argsort(np.minimum(stops, _STACKED_DEPTH + 1), kind="stable")  # the stacks, then the deep blocks
        ends = np.empty_like(stops)
        ends[order] = (stops - firsts)[order].cumsum()
        places = (ends - stops)[opens.cumsum() - 1] + position  # in the blocks, laid end to end
        sources = np.zeros(ends.max(initial=0), np.int64)
        sources[places] = np.arange(len(rows))
        self._places, self._sources = (torch.from_numpy(x).to(device) for x in (places, sources))

    def __call__(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, window: int) -> torch.Tensor:
        """Takes and returns [tokens, heads, dim]."""
        groups, sharing = k.shape[1], q.shape[1] // k.shape[1]
        if window not in self._masks:
            self._masks[window] = self._mask(window, q).repeat_interleave(sharing, 0)
        # The heads that share a key head become rows of one product.
        padded = q.index_select(0, self._sources).unflatten(1, (groups, sharing)).transpose(0, 1).flatten(1, 2)
        blocks, done = [], 0
        for paths, spans in chain(self._stacks, ((path[None], spans) for path, spans in self._paths(self._deep))):
            ancestors, stacked = torch.from_numpy(paths.ravel()).to(self.device), (1, groups * len(paths), -1)
            key, value = (x.index_select(0, ancestors).transpose(0, 1).contiguous() for x in (k, v))
            key, value = (x.view(*stacked, x.shape[2]) for x in (key, value))
            for first, stop in spans:
                start, done = done, done + (stop - first) * sharing * len(paths)
                queries = padded[:, start:done].reshape(*stacked, q.shape[2])
                attended = self._attend(queries, key, value, first, stop, scale, window)
                blocks.append(attended.reshape(groups, -1, v.shape[2]))
        attended = torch.cat(blocks, 1).unflatten(1, (-1, sharing)).transpose(0, 1)
        return attended.flatten(1, 2).index_select(0, self._places)

    def _paths(self, blocks: dict[int, list[_Span]]) -> Iterator[tuple[Tokens, list[_Span]]]:
        """For each run that has blocks, the token at each position up to their end. The next one overwrites it."""
        path = np.zeros(max(self._depth, self.position.max() + 1), np.int64)
        for run, (start, stop) in enumerate(pairwise(self._starts[: max(blocks, default=-1) + 2])):
            path[self.position[start] : self.position[stop - 1] + 1] = np.arange(start, stop)
            if spans := blocks.get(run):
                path[self.position[stop - 1] + 1 : spans[-1][1]] = start  # no stranger: the mask would not hide a NaN
                yield path[: spans[-1][1]], spans

    def _stacked(self, blocks: dict[int, list[_Span]]) -> list[tuple[Tokens, list[_Span]]]:
        """Shallow blocks take less time than a call does, so those of several runs share one."""
        alike: dict[_Span, list[Tokens]] = defaultdict(list)
        for path, spans in self._paths(blocks):
            for span in spans:
                alike[span].append(path[: span[1]].copy())
        return [
            (np.stack(paths[start : start + _STACK]), [span])
            for span, paths in sorted(alike.items())
            for start in range(0, len(paths), _STACK)
        ]

    def _attend(
        self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, first: int, stop: int, scale: float, window: int
    ) -> torch.Tensor:
        mask = self._masks[window][-q.shape[2] :]
        if window or first < _DEEP:
            seen = slice(max(0, first - window) if window else 0, stop)
            mask = mask[:, seen.start - stop :]
            return functional.scaled_dot_product_attention(q, k[:, :, seen], v[:, :, seen], mask, scale=scale)
        # Only the block's own keys need a mask, and a long one would push the keys out of the cache.
        attend = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
        far, far_total = attend(q, k[:, :, :first], v[:, :, :first], scale=scale)
        near, near_total = attend(
            q, k[:, :, first:stop], v[:, :, first:stop], attn_mask=mask[:, first - stop :], scale=scale
        )
        share = (far_total - near_total).exp_().add_(1).reciprocal_()[..., None]
        return near.sub_(far).mul_(share).add_(far)

    def _mask(self, window: int, like: torch.Tensor) -> torch.Tensor:
        """That of the deepest block. Any other block's is the bottom right-hand part of it."""
        keys = torch.arange(self._depth if window else min(self._depth, _DEEP), device=self.device)
        behind = keys[-_LARGEST_BLOCK:, None] - keys
        return like.new_zeros(behind.shape).masked_fill_((behind < 0) | (behind >= (window or len(keys))), -torch.inf)


class Bfloat16Attention(AlignedAttention):
    """Plain products, which go to oneDNN. Their logits are rounded too, so it suits only a model with small ones."""

    dtype = torch.bfloat16
    shallow_edges = (*range(0, 256, 32), *range(256, _DEEP, _LARGEST_BLOCK))  # here a call costs more than padding

    def _attend(
        self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, first: int, stop: int, scale: float, window: int
    ) -> torch.Tensor:
        assert not window
        logits = torch.bmm(q[0] * scale, k[0, :, :stop].contiguous().mT)
        logits[:, :, first:].add_(self._masks[window][-q.shape[2] :, first - stop :])
        return torch.bmm(torch.softmax(logits, -1, out=logits), v[0, :, :stop])[None]
