"""Attention over a token trie on CUDA: one Triton kernel that visits only the key blocks a query block can see."""

from functools import cache
from typing import Any

import numpy as np
import torch
import triton
import triton.language as tl
from torch.nn import functional

from monitor.engine.transfer import to_device
from monitor.engine.trie import Trie

QUERY_BLOCK = 128
KEY_BLOCK = 64
_LEAST_TILE = 16  # that `tl.dot` multiplies
LAUNCH_OPTIONS = {"enable_fp_fusion": True}  # left unsaid, Triton 3.9 warns, and 3.10 is to stop fusing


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
        counts = (np.append(x.sum(1), 0) for x in (whole, visible))  # a length of 1 would be compiled apart
        parts = (trie.subtree_end, trie.position, key_blocks.ravel(), *counts)
        self.plan = [to_device(part, device, torch.int32) for part in parts]

    def __call__(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, window: int) -> torch.Tensor:
        return tree_attention(q, k, v, self.plan, scale, window)


@triton.jit
def _accumulate(scores, values, peak, total, out, PRECISION: tl.constexpr):  # type: ignore[no-untyped-def]
    """One step of the online softmax, in base 2."""
    new_peak = tl.maximum(peak, tl.max(scores, 1))
    weights = tl.exp2(scores - new_peak[:, None])
    decay = tl.exp2(peak - new_peak)
    out = tl.dot(weights.to(values.dtype), values, out * decay[:, None], input_precision=PRECISION)
    return new_peak, total * decay + tl.sum(weights, 1), out


@triton.jit(do_not_specialize=["blocks_stride"])
def _kernel(  # type: ignore[no-untyped-def]
    Q, K, V, OUT, END, POSITION, BLOCKS, WHOLE, VISIBLE,
    q_stride, k_stride, v_stride, blocks_stride, scale,
    HEADS: tl.constexpr, GROUP: tl.constexpr, DIM: tl.constexpr, WINDOW: tl.constexpr,
    QUERIES: tl.constexpr, QUERY_TILES: tl.constexpr, KEYS: tl.constexpr, KEY_TILES: tl.constexpr,
    WIDE: tl.constexpr, PRECISION: tl.constexpr,
):  # fmt: skip
    """A planned block is cut into tiles of `QUERIES` by `KEYS`, so that wide heads fit in shared memory."""
    head, tile = tl.program_id(0), tl.program_id(1)
    block = tile // QUERY_TILES
    if WIDE:
        q_stride, k_stride, v_stride = (
            tl.cast(q_stride, tl.int64),
            tl.cast(k_stride, tl.int64),
            tl.cast(v_stride, tl.int64),
        )
    i = tile * QUERIES + tl.arange(0, QUERIES)
    d = tl.arange(0, DIM)
    q = tl.load(Q + i[:, None] * q_stride + head * DIM + d[None, :])
    K += head // GROUP * DIM + d[:, None]
    V += head // GROUP * DIM + d[None, :]
    BLOCKS += block * blocks_stride
    scale *= 1.4426950408889634  # log2(e)

    peak = tl.full([QUERIES], -1e30, tl.float32)  # finite, so a hidden block gives no NaN
    total = tl.zeros([QUERIES], tl.float32)
    out = tl.zeros([QUERIES, DIM], tl.float32)
    first_masked = tl.load(WHOLE + block) * KEY_TILES
    if WINDOW:  # wholly visible keys are the queries' ancestors in order, so only the last can be near enough
        first_masked = tl.maximum(first_masked - (WINDOW + KEYS - 1) // KEYS, 0)
    else:
        for n in range(first_masked):
            j = (tl.load(BLOCKS + n // KEY_TILES) * KEY_TILES + n % KEY_TILES) * KEYS + tl.arange(0, KEYS)
            scores = tl.dot(q, tl.load(K + j[None, :] * k_stride), input_precision=PRECISION) * scale
            peak, total, out = _accumulate(scores, tl.load(V + j[:, None] * v_stride), peak, total, out, PRECISION)
    for n in range(first_masked, tl.load(VISIBLE + block) * KEY_TILES):
        j = (tl.load(BLOCKS + n // KEY_TILES) * KEY_TILES + n % KEY_TILES) * KEYS + tl.arange(0, KEYS)
        sees = (j[None, :] <= i[:, None]) & (i[:, None] < tl.load(END + j)[None, :])
        if WINDOW:
            sees &= tl.load(POSITION + i)[:, None] - tl.load(POSITION + j)[None, :] < WINDOW
        scores = tl.dot(q, tl.load(K + j[None, :] * k_stride), input_precision=PRECISION) * scale
        scores = tl.where(sees, scores, float("-inf"))
        peak, total, out = _accumulate(scores, tl.load(V + j[:, None] * v_stride), peak, total, out, PRECISION)

    out /= total[:, None]
    tl.store(OUT + (i[:, None].to(tl.int64) * HEADS + head) * DIM + d[None, :], out.to(q.dtype))


@cache
def _shared_bytes(device: torch.device) -> int:
    """What one program may use. Triton's interpreter, on a CPU, is given the tiles of a small card."""
    return torch.cuda.get_device_properties(device).shared_memory_per_block_optin if device.type == "cuda" else 0


def has_large_shared_memory(device: torch.device) -> bool:
    """As an A100 and an H100 have, and Ada and consumer cards do not."""
    return _shared_bytes(device) > 160 * 2**10


def tile_size(size: int) -> int:
    return max(_LEAST_TILE, triton.next_power_of_2(size))


def _tiling(dim: int, element_bytes: int, is_large: bool) -> tuple[int, int, int, int]:
    """Queries and keys in a tile, warps and pipeline stages: the most that registers and shared memory hold."""
    query_bytes = 2**16 if is_large else 2**15
    most = QUERY_BLOCK if element_bytes == 2 else 32  # exact fp32 products run in registers, not on tensor cores
    queries = max(_LEAST_TILE, min(most, query_bytes // (dim * element_bytes)))
    warps = 4 if queries * dim <= 2**13 else 8
    return queries, max(_LEAST_TILE, queries // 2), warps, 3 if dim * element_bytes <= 256 else 2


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
    queries, keys, warps, stages = _tiling(dim, q.element_size(), has_large_shared_memory(q.device))
    wide = tokens * max(x.stride(0) for x in (q, k, v)) >= 2**31
    with torch.cuda.device_of(q):  # Triton launches on the current card, wherever its tensors are
        _kernel[heads, tokens // queries](
            q, k, v, out, *plan,
            q.stride(0), k.stride(0), v.stride(0), tokens // KEY_BLOCK, scale,
            heads, heads // k.shape[1], dim, window, queries, QUERY_BLOCK // queries, keys, KEY_BLOCK // keys, wide,
            "ieee" if q.dtype == torch.float32 else None, num_warps=warps, num_stages=stages, **LAUNCH_OPTIONS,
        )  # fmt: skip
    return out[..., :true_dim].contiguous()


@tree_attention.register_fake
def _(q: torch.Tensor, *_: Any) -> torch.Tensor:
    return q.new_empty(q.shape)
