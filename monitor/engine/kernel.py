"""Attention over a token trie on CUDA: one Triton kernel that visits only the key blocks a query block can see."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
import triton
import triton.language as tl
from torch.nn import functional
from triton.tools.tensor_descriptor import TensorDescriptor

from monitor.engine.transfer import to_device
from monitor.engine.trie import Trie

QUERY_BLOCK = 64
KEY_BLOCK = 64
_LEAST_TILE = 16  # that `tl.dot` multiplies


class KernelAttention:
    """The plan of one pack, whose length is a multiple of `QUERY_BLOCK`."""

    def __init__(self, trie: Trie, device: torch.device) -> None:
        size = len(trie.tokens)
        assert size % QUERY_BLOCK == 0, "the kernel would leave the last rows unwritten"
        ends = trie.subtree_end.reshape(-1, KEY_BLOCK)
        first_query, first_key = np.arange(0, size, QUERY_BLOCK)[:, None], np.arange(0, size, KEY_BLOCK)[None, :]
        visible = (first_key < first_query + QUERY_BLOCK) & (ends.max(1) > first_query)
        whole = (first_key + KEY_BLOCK <= first_query) & (ends.min(1) >= first_query + QUERY_BLOCK)
        key_blocks = np.argsort(-(visible.astype(np.int8) + whole), axis=1, kind="stable")  # wholly visible first
        lists = (np.append(x, 0) for x in (key_blocks, whole.sum(1), visible.sum(1)))  # a length of 1 is compiled apart
        parts = (trie.subtree_end, trie.position, *lists)
        self.plan = [to_device(part, device, torch.int32) for part in parts]

    def __call__(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, window: int) -> torch.Tensor:
        return tree_attention(q, k, v, self.plan, scale, window)


@triton.jit
def _tile(X, stride, row, column, ROWS: tl.constexpr, DIM: tl.constexpr, TMA: tl.constexpr):  # type: ignore[no-untyped-def]
    if TMA:
        tile = X.load([row, column])
    else:
        X += row.to(tl.int64) * stride + column
        tile = tl.load(X + (tl.arange(0, ROWS)[:, None] * stride + tl.arange(0, DIM)[None, :]))
    return tile


@triton.jit
def _accumulate(  # type: ignore[no-untyped-def]
    q, K, V, END, POSITION, i, first_key, column, k_stride, v_stride, scale, peak, total, out,
    KEYS: tl.constexpr, MASKED: tl.constexpr, WINDOW: tl.constexpr, PRECISION: tl.constexpr, TMA: tl.constexpr,
):  # fmt: skip
    """One step of the online softmax, in base 2."""
    k = _tile(K, k_stride, first_key, column, KEYS, q.shape[1], TMA)
    scores = tl.dot(q, k.T, input_precision=PRECISION)
    if MASKED:
        j = first_key + tl.arange(0, KEYS)
        sees = (j[None, :] <= i[:, None]) & (i[:, None] < tl.load(END + j)[None, :])
        if WINDOW:
            sees &= tl.load(POSITION + i)[:, None] - tl.load(POSITION + j)[None, :] < WINDOW
        scores = tl.where(sees, scores, float("-inf"))
    new_peak = tl.maximum(peak, tl.max(scores, 1) * scale)
    weights = tl.exp2(scores * scale - new_peak[:, None])
    decay = tl.exp2(peak - new_peak)
    v = _tile(V, v_stride, first_key, column, KEYS, q.shape[1], TMA)
    out = tl.dot(weights.to(v.dtype), v, out * decay[:, None], input_precision=PRECISION)
    return new_peak, total * decay + tl.sum(weights, 1), out


@triton.jit(do_not_specialize=["blocks_stride"])
def _kernel(  # type: ignore[no-untyped-def]
    Q, K, V, OUT, END, POSITION, BLOCKS, WHOLE, VISIBLE,
    q_stride, k_stride, v_stride, blocks_stride, scale,
    HEADS: tl.constexpr, GROUP: tl.constexpr, DIM: tl.constexpr, WINDOW: tl.constexpr, TOGETHER: tl.constexpr,
    QUERIES: tl.constexpr, QUERY_TILES: tl.constexpr, KEYS: tl.constexpr, KEY_TILES: tl.constexpr,
    PRECISION: tl.constexpr, TMA: tl.constexpr,
):  # fmt: skip
    """A planned block is cut into tiles of `QUERIES` by `KEYS`, so that wide heads fit in shared memory.

    `TOGETHER` heads that read the same keys share a tile.
    """
    tile = tl.num_programs(1) - 1 - tl.program_id(1)  # later queries see more, and should not be left for last
    block, rows = tile // QUERY_TILES, tl.arange(0, QUERIES * TOGETHER)
    i, head = tile * QUERIES + rows // TOGETHER, tl.program_id(0) * TOGETHER + rows % TOGETHER
    d = tl.arange(0, DIM)
    q = tl.load(Q + (i.to(tl.int64) * q_stride + head * DIM)[:, None] + d[None, :])
    column = tl.program_id(0) * TOGETHER // GROUP * DIM
    BLOCKS += block * blocks_stride
    scale *= 1.4426950408889634  # log2(e)

    peak = tl.full([QUERIES * TOGETHER], -1e30, tl.float32)  # finite, so a hidden block gives no NaN
    total = tl.zeros([QUERIES * TOGETHER], tl.float32)
    out = tl.zeros([QUERIES * TOGETHER, DIM], tl.float32)
    first, first_masked = 0, tl.load(WHOLE + block) * KEY_TILES
    if WINDOW:  # wholly visible keys are the queries' ancestors in order, so only the last can be near enough
        first_masked = tl.maximum(first_masked - (WINDOW + KEYS - 1) // KEYS, 0)
        first = first_masked
    for masked in tl.static_range(1 if WINDOW else 0, 2):
        stop = tl.load(VISIBLE + block) * KEY_TILES if masked else first_masked
        for n in range(first_masked if masked else first, stop):
            first_key = (tl.load(BLOCKS + n // KEY_TILES) * KEY_TILES + n % KEY_TILES) * KEYS
            peak, total, out = _accumulate(
                q, K, V, END, POSITION, i, first_key, column, k_stride, v_stride, scale, peak, total, out,
                KEYS, masked, WINDOW, PRECISION, TMA,
            )  # fmt: skip

    out /= total[:, None]
    tl.store(OUT + ((i.to(tl.int64) * HEADS + head) * DIM)[:, None] + d[None, :], out.to(q.dtype))


@cache
def _shared_bytes(device: torch.device) -> int:
    """What one program may use. Triton's interpreter, on a CPU, is given the tiles of a small card."""
    return torch.cuda.get_device_properties(device).shared_memory_per_block_optin if device.type == "cuda" else 0


def has_large_shared_memory(device: torch.device) -> bool:
    """As an A100 and an H100 have, and Ada and consumer cards do not."""
    return _shared_bytes(device) > 160 * 2**10


def tile_size(size: int) -> int:
    return max(_LEAST_TILE, triton.next_power_of_2(size))


class _Tiling(NamedTuple):
    rows: int  # queries times heads
    keys: int
    warps: int
    stages: int
    tma: bool  # whether Hopper's copy engine loads the keys and values


def _tiling(dim: int, element_bytes: int, device: torch.device) -> _Tiling:
    """The most that registers and shared memory hold."""
    query_bytes = 2**16 if has_large_shared_memory(device) else 2**15
    most = 128 if element_bytes == 2 else 32  # exact fp32 products run in registers, not on tensor cores
    rows = max(_LEAST_TILE, min(most, query_bytes // (dim * element_bytes)))
    warps = 4 if rows * dim <= 2**13 else 8
    tma = element_bytes == 2 and _shared_bytes(device) > 200 * 2**10  # elsewhere Triton's stand-in for it spills
    return _Tiling(rows, max(_LEAST_TILE, rows // 2), warps, 3 if dim * element_bytes <= 256 else 2, tma)


@torch.library.custom_op("monitor::tree_attention", mutates_args=())
def tree_attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, plan: list[torch.Tensor], scale: float, window: int
) -> torch.Tensor:
    """Takes and returns [tokens, heads, dim]. A custom op, so that `torch.compile` leaves it whole."""
    tokens, heads, true_dim = q.shape
    dim = tile_size(true_dim)
    if dim != true_dim:
        q, k, v = (functional.pad(x, (0, dim - true_dim)) for x in (q, k, v))
    q, k, v = (x if x.stride()[1:] == (dim, 1) else x.contiguous() for x in (q, k, v))
    out = q.new_empty(q.shape)
    tiling, group = _tiling(dim, q.element_size(), q.device), heads // k.shape[1]
    together = 2 if group % 2 == 0 else 1
    queries = min(QUERY_BLOCK, tiling.rows // together)
    keys, values = (TensorDescriptor.from_tensor(x.flatten(1), [tiling.keys, dim]) if tiling.tma else x for x in (k, v))
    with torch.cuda.device_of(q):  # Triton launches on the current card, wherever its tensors are
        _kernel[heads // together, tokens // queries](
            q, keys, values, out, *plan, q.stride(0), k.stride(0), v.stride(0), tokens // KEY_BLOCK, scale,
            heads, group, dim, window, together, queries, QUERY_BLOCK // queries, tiling.keys, KEY_BLOCK // tiling.keys,
            "ieee" if q.dtype == torch.float32 else None, tiling.tma,
            num_warps=max(4, tiling.warps * queries * together // tiling.rows), num_stages=tiling.stages,
        )  # fmt: skip
    return out[..., :true_dim].contiguous()


@tree_attention.register_fake
def _(q: torch.Tensor, *_: Any) -> torch.Tensor:
    return q.new_empty(q.shape)
