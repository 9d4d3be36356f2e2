"""Attention over a token trie in fp32, in which a token's result depends on no token but its ancestors.

Each head of each query has a vector lane of its own, and meets its keys in blocks that start at fixed *positions*. So
its sums have the same order whatever shares its tile.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import torch

from monitor.arrays import Array
from monitor.engine.cpu.compiled import LOG2_E, Share, empty, kernel, part, power_of_two
from monitor.engine.cpu.lanes import LANES, if_less, load, store
from monitor.engine.cpu.team import shares_for
from monitor.engine.tokens import Tokens
from monitor.engine.trie import Trie

_ROWS = 4  # of a product, summed at once in registers
_KEYS = 64  # in a block
_SPAN = 64  # queries of one unbranched run, which share a copy of each block
_PAIRS_A_SHARE = 500  # of a query and a key
_LOWEST = -1e30
_PLACE, _TOP, _TOTAL = range(3)  # for each lane: its position, and its softmax so far


class _Plan(NamedTuple):
    rows: Tokens
    position: Tokens  # of each row
    bounds: Tokens  # of the spans, among the rows
    subtree_end: Tokens


class _Scratch(NamedTuple):
    """Each has one more axis in front, for the shares."""

    path: Tokens  # the token at each position, down to the span's last
    queries: Array  # [tiles, dim, LANES]
    sums: Array  # the same
    lanes: Array  # [tiles, 3, LANES]
    keys: Array  # [_KEYS, dim]
    values: Array  # the same
    weights: Array  # [_KEYS, LANES]


class CpuAttention:
    """`rows` are the tokens that have queries, in order, if not all do."""

    def __init__(self, trie: Trie, device: torch.device | None = None, rows: Tokens | None = None) -> None:
        rows = np.arange(len(trie.tokens)) if rows is None else rows
        run = np.cumsum(rows >= np.append(0, trie.subtree_end[rows[:-1]]))  # in one, each row is below the last
        starts = np.flatnonzero((np.arange(len(run)) - run.searchsorted(run)) % _SPAN == 0)
        self.plan = _Plan(rows, trie.position[rows], np.append(starts, len(run)), trie.subtree_end)
        self.pairs = int(self.plan.position.sum())
        self._scratch: dict[tuple[int, ...], _Scratch] = {}

    def __call__(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, window: int) -> torch.Tensor:
        """Takes and returns [tokens, heads, dim]."""
        queries, keys_and_values = (x.float().contiguous().numpy() for x in (q, torch.cat([k, v], 1)))
        return torch.from_numpy(self.joined(queries, keys_and_values, scale, window)).to(q.dtype)

    def joined(self, q: Array, keys_and_values: Array, scale: float, window: int = 0) -> Array:
        out, groups, size = empty(*q.shape), keys_and_values.shape[1] // 2, len(self.plan.subtree_end)
        assert len(q) == len(self.plan.rows) and keys_and_values.shape == (size, 2 * groups, q.shape[2])
        shares = shares_for(self.pairs, _PAIRS_A_SHARE)
        scratch = self._scratch_for(shares, math.ceil(_SPAN * q.shape[1] / (groups * LANES)), q.shape[2])
        _attend(q, keys_and_values, np.float32(scale * LOG2_E), window or size, self.plan, scratch, out, shares=shares)
        return out

    def _scratch_for(self, shares: int, tiles: int, dim: int) -> _Scratch:
        if (key := (shares, tiles, dim)) not in self._scratch:
            dim += -dim % _ROWS
            shapes = [(tiles, dim, LANES)] * 2 + [(tiles, 3, LANES), (_KEYS, dim), (_KEYS, dim), (_KEYS, LANES)]
            zeros = (torch.zeros(shares, *shape, dtype=torch.float32).numpy() for shape in shapes)
            self._scratch[key] = _Scratch(np.empty((shares, len(self.plan.subtree_end)), np.int64), *zeros)
        return self._scratch[key]


@part
def _find_path(last: int, subtree_end: Tokens, path: Tokens) -> None:
    token = position = 0
    while token <= last:
        if subtree_end[token] > last:
            path[position] = token
            token, position = token + 1, position + 1
        else:
            token = subtree_end[token]


@part
def _copy_key(token: Array, group: int, key: Array, value: Array) -> None:
    """A value that is not finite spoils its key instead. The mask hides that, where a weight of 0 would not."""
    keys, values = token[group], token[len(token) // 2 + group]
    for d in range(len(keys)):
        spoilt = values[d] - values[d]
        key[d], value[d] = keys[d] + spoilt, values[d] if spoilt == 0 else np.float32(0)


@part
def _product(out: Array, kept: Any, a: Array, b: Array, rows: int, depth: int) -> None:
    """`out = out * kept + a[:rows, :depth] @ b[:depth]`, with `rows` rounded up. None keeps nothing."""
    for r in range(0, rows, _ROWS):
        if kept is None:
            first = second = third = fourth = if_less(0, 0, 0, 0)
        else:
            first, second = load(out, r) * kept, load(out, r + 1) * kept
            third, fourth = load(out, r + 2) * kept, load(out, r + 3) * kept
        for k in range(depth):
            row = load(b, k)
            first += a[r, k] * row
            second += a[r + 1, k] * row
            third += a[r + 2, k] * row
            fourth += a[r + 3, k] * row
        store(out, r, first)
        store(out, r + 1, second)
        store(out, r + 2, third)
        store(out, r + 3, fourth)


@part
def _soften(weights: Array, lanes: Array, start: int, count: int, window: int) -> Any:
    """Turn a block's logits into weights. Returns how much to keep of the sums of earlier blocks."""
    top, behind = load(lanes, _TOP), load(lanes, _PLACE) - start
    for key in range(count):
        logits = if_less(behind, 0, -np.inf, if_less(behind, window, load(weights, key), -np.inf))
        store(weights, key, logits)
        top, behind = if_less(top, logits, logits, top), behind - 1
    kept = power_of_two(load(lanes, _TOP) - top)
    total = load(lanes, _TOTAL) * kept
    for key in range(count):
        weight = power_of_two(load(weights, key) - top)
        store(weights, key, weight)
        total += weight
    store(lanes, _TOP, top)
    store(lanes, _TOTAL, total)
    return kept


@kernel
def _attend(
    share: Share,
    q: Array,
    keys_and_values: Array,
    scale: np.float32,
    window: int,
    plan: _Plan,
    scratch: _Scratch,
    out: Array,
) -> None:
    """Takes each span with each key head in turn. The span's query heads fill the lanes of its tiles."""
    (rows, position, bounds, subtree_end), (mine, shares) = plan, share
    path, queries, sums, lanes = scratch.path[mine], scratch.queries[mine], scratch.sums[mine], scratch.lanes[mine]
    keys, values, weights = scratch.keys[mine], scratch.values[mine], scratch.weights[mine]
    groups, dim, spans = keys_and_values.shape[1] // 2, q.shape[2], len(bounds) - 1
    sharing = q.shape[1] // groups
    for item in range(mine, groups * spans, shares):
        group, first, stop = item // spans, bounds[item % spans], bounds[item % spans + 1]
        used, depth = (stop - first) * sharing, position[stop - 1] + 1
        tiles = (used + LANES - 1) // LANES
        _find_path(rows[stop - 1], subtree_end, path)
        for n in range(used):
            tile, lane, row, head = n // LANES, n % LANES, first + n // sharing, group * sharing + n % sharing
            lanes[tile, _PLACE, lane], lanes[tile, _TOP, lane], lanes[tile, _TOTAL, lane] = position[row], _LOWEST, 0
            for d in range(dim):
                queries[tile, d, lane] = q[row, head, d] * scale
        for n in range(tiles * sums.shape[1]):
            store(sums, n, 0)

        for start in range(max(0, position[first] - window + 1) // _KEYS * _KEYS, depth, _KEYS):
            for n in range(min(_KEYS, depth - start)):
                _copy_key(keys_and_values[path[start + n]], group, keys[n], values[n])
            for tile in range(tiles):
                deepest = position[first + (min(used, (tile + 1) * LANES) - 1) // sharing]
                count = min(_KEYS, deepest + 1 - start)
                if count > 0:
                    _product(weights, None, keys, queries[tile], count, dim)
                    kept = _soften(weights, lanes[tile], start, count, window)
                    _product(sums[tile], kept, values.T, weights, dim, count)

        for n in range(used):
            tile, lane, row, head = n // LANES, n % LANES, first + n // sharing, group * sharing + n % sharing
            inverse = np.float32(1) / lanes[tile, _TOTAL, lane]
            for d in range(dim):
                out[row, head, d] = sums[tile, d, lane] * inverse
