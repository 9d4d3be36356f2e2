"""The convolution and the gated delta rule on CUDA, in 16 bits: `delta.py`'s steps as three Triton kernels.

All that does not depend on a state is done for every chunk of the pack at once. Then a program walks each segment with
its state in registers, so a state reaches memory only at a fork.
"""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import torch
import triton
import triton.language as tl

from monitor.engine.delta import CHUNK, DeltaRule, ancestors, plan_batches
from monitor.engine.kernel import LAUNCH_OPTIONS, has_large_shared_memory, tile_size
from monitor.engine.tokens import Tokens
from monitor.engine.transfer import to_device

_CONVOLVED_TILE = 8, 256  # tokens and channels
_WALK = 64, 4, 3  # value dimensions of one program, warps, stages
_WITHIN_WARPS = 4


class KernelDeltaRule:
    """The plan of one pack, which is nothing but tensors. Tokens beyond those of `parent` are padding."""

    def __init__(self, parent: Tokens, size: int, taps: int, device: torch.device) -> None:
        parent = np.concatenate([parent, np.arange(len(parent) - 1, size - 1)])
        levels = plan_batches(parent, size)
        segments = [segment for level in levels for segment in level]
        starts = [0, *accumulate(-(-len(segment.tokens) // CHUNK) for segment in segments)]
        places = np.full(starts[-1] * CHUNK, -1)
        for start, segment in zip(starts, segments, strict=False):
            places[start * CHUNK :][: len(segment.tokens)] = segment.tokens
        table = [(*chunks, s.start, s.end) for chunks, s in zip(pairwise(starts), segments, strict=True)]
        parts = ancestors(parent, taps), places, np.ravel(table)
        self.plan = [to_device(part, device, torch.int32) for part in parts]
        self.plan.append(torch.tensor([0, *accumulate(map(len, levels))]))  # the host launches a level at a time

    def __call__(
        self, mixed: torch.Tensor, weight: torch.Tensor, log_decay: torch.Tensor, beta: torch.Tensor, *sizes: int
    ) -> torch.Tensor:
        return delta_rule(mixed, weight, log_decay, beta, self.plan, *sizes)


def largest_error(config: Any, dtype: torch.dtype, device: torch.device) -> float:
    """Of any token, relative to the torch steps, in a model's own sizes. A whole pass could hide a small fault."""
    key_heads, key_dim, value_dim = (
        config.linear_num_key_heads,
        config.linear_key_head_dim,
        config.linear_value_head_dim,
    )
    heads, taps, size = config.linear_num_value_heads, config.linear_conv_kernel_dim, 256
    parent, width = np.arange(-1, size - 1), 2 * key_heads * key_dim + heads * value_dim
    parent[[170, 240]] = 149, -1  # a fork and a second root
    random = torch.Generator().manual_seed(0)
    mixed, weight = (torch.randn(shape, generator=random).to(device, dtype) for shape in [(size, width), (width, taps)])
    beta, forgetting = torch.rand(2, size, heads, generator=random).to(device)
    inputs = mixed, weight, -forgetting * torch.logspace(-4, 1, heads, device=device), beta.to(dtype)
    found, expected = (
        rule(parent, size, taps, device)(*inputs, key_heads, key_dim, value_dim).float()
        for rule in (KernelDeltaRule, DeltaRule)
    )
    return float(((found - expected).norm(dim=(1, 2)) / expected.norm(dim=(1, 2))).max())


@triton.jit
def _rows(X, places, start, stop, SIZE: tl.constexpr, WIDTH: tl.constexpr):  # type: ignore[no-untyped-def]
    """Some columns of some tokens, and zeros for a place of -1."""
    columns = start + tl.arange(0, SIZE)
    mask = (places[:, None] >= 0) & (columns[None, :] < stop)
    return tl.load(X + places[:, None].to(tl.int64) * WIDTH + columns[None, :], mask, 0.0)


@triton.jit
def _convolve(  # type: ignore[no-untyped-def]
    X, WEIGHT, ANCESTORS, OUT,
    STRIDE: tl.constexpr, WIDTH: tl.constexpr, TAPS: tl.constexpr, TOKENS: tl.constexpr, CHANNELS: tl.constexpr,
):  # fmt: skip
    i = tl.program_id(1) * TOKENS + tl.arange(0, TOKENS)
    first = tl.program_id(0) * CHANNELS
    c = first + tl.arange(0, CHANNELS)
    total = tl.zeros([TOKENS, CHANNELS], tl.float32)
    for tap in tl.static_range(TAPS):
        x = _rows(X, tl.load(ANCESTORS + i * TAPS + tap), first, WIDTH, CHANNELS, STRIDE)
        total += x.to(tl.float32) * tl.load(WEIGHT + tap * WIDTH + c, c < WIDTH).to(tl.float32)[None, :]
    tl.store(OUT + i[:, None].to(tl.int64) * WIDTH + c[None, :], total * tl.sigmoid(total), c[None, :] < WIDTH)


@triton.jit
def _inverse(system, CHUNK: tl.constexpr):  # type: ignore[no-untyped-def]
    """Of the identity plus a strictly lower triangle, by doubling the diagonal blocks that are solved.

    No entry of the inverse exceeds 1, so fp16 holds it, with three more bits than the result keeps in bf16.
    """
    i = tl.arange(0, CHUNK)
    apart = i[:, None] ^ i[None, :]  # below n within a block of n
    system = system.to(tl.float16)
    solved = tl.where(apart == 0, 1.0, tl.where(apart == 1, -system, 0.0)).to(tl.float16)
    tl.static_assert(CHUNK == 2**6)
    for step in tl.static_range(1, 6):
        across = tl.dot(solved, system).to(tl.float16)
        solved = tl.where(apart >> step == 1, -tl.dot(across, solved).to(tl.float16), solved)
    return solved


@triton.jit
def _within_chunks(  # type: ignore[no-untyped-def]
    X, LOG_DECAY, BETA, PLACES, MATRICES, FACTORS,
    WIDTH: tl.constexpr, HEADS: tl.constexpr, KEY_HEADS: tl.constexpr, KEY_DIM: tl.constexpr, KEYS: tl.constexpr,
    CHUNK: tl.constexpr,
):  # fmt: skip
    """For each head of each chunk: what its tokens write and read of each other, and four factors for each token."""
    head, chunk = tl.program_id(0) % HEADS, tl.program_id(0) // HEADS
    i = tl.arange(0, CHUNK)
    places = tl.load(PLACES + chunk * CHUNK + i)
    X += head // (HEADS // KEY_HEADS) * KEY_DIM
    q = _rows(X, places, 0, KEY_DIM, KEYS, WIDTH)
    k = _rows(X + KEY_HEADS * KEY_DIM, places, 0, KEY_DIM, KEYS, WIDTH)
    q_unit = tl.rsqrt((tl.sum(q.to(tl.float32) * q.to(tl.float32), 1) + 1e-6) * KEY_DIM)
    k_unit = tl.rsqrt(tl.sum(k.to(tl.float32) * k.to(tl.float32), 1) + 1e-6)
    # Padding neither decays the state nor writes to it.
    log_decay = tl.load(LOG_DECAY + places * HEADS + head, places >= 0, 0.0)
    beta = tl.load(BETA + places * HEADS + head, places >= 0, 0.0).to(tl.float32)
    fallen, whole = tl.cumsum(log_decay), tl.sum(log_decay)

    FACTORS += tl.program_id(0).to(tl.int64) * 4 * CHUNK + i
    tl.store(FACTORS, q_unit * tl.exp(fallen))
    tl.store(FACTORS + CHUNK, k_unit * tl.exp(fallen))
    tl.store(FACTORS + 2 * CHUNK, k_unit * tl.exp(tl.minimum(whole - fallen, 0.0)))
    tl.store(FACTORS + 3 * CHUNK, tl.exp(fallen))

    MATRICES += tl.program_id(0).to(tl.int64) * 2 * CHUNK * CHUNK + i[:, None] * CHUNK + i[None, :]
    between = tl.where(i[:, None] >= i[None, :], tl.exp(fallen[:, None] - fallen[None, :]) * k_unit[None, :], 0.0)
    tl.store(MATRICES, tl.dot(q, k.T) * between * q_unit[:, None])
    system = tl.where(i[:, None] > i[None, :], tl.dot(k, k.T) * between * (k_unit * beta)[:, None], 0.0)
    tl.store(MATRICES + CHUNK * CHUNK, _inverse(system, CHUNK) * beta[None, :])


@triton.jit(do_not_specialize=["first"])
def _walk(  # type: ignore[no-untyped-def]
    X, PLACES, SEGMENTS, MATRICES, FACTORS, STATES, OUT, first,
    WIDTH: tl.constexpr, HEADS: tl.constexpr, KEY_HEADS: tl.constexpr, KEY_DIM: tl.constexpr, KEYS: tl.constexpr,
    CHUNK: tl.constexpr, VALUE_DIM: tl.constexpr, VALUES: tl.constexpr,
):  # fmt: skip
    """Some of one head's values through one segment. All is transposed, so that each product's left side is at hand."""
    parts: tl.constexpr = (VALUE_DIM + VALUES - 1) // VALUES
    part, head = tl.program_id(0) % parts, tl.program_id(0) // parts % HEADS
    SEGMENTS += (first + tl.program_id(0) // (parts * HEADS)) * 4
    start, end = tl.load(SEGMENTS + 2).to(tl.int64), tl.load(SEGMENTS + 3).to(tl.int64)
    i, d = tl.arange(0, CHUNK), part * VALUES + tl.arange(0, VALUES)
    STATES += (head * parts * VALUES + d[:, None]) * KEYS + tl.arange(0, KEYS)[None, :]
    state = tl.zeros([VALUES, KEYS], tl.float32)
    if start > 0:
        state = tl.load(STATES + (start - 1) * (HEADS * parts * VALUES * KEYS))
    Q = X + head // (HEADS // KEY_HEADS) * KEY_DIM
    V = X + 2 * KEY_HEADS * KEY_DIM + head * VALUE_DIM
    for chunk in range(tl.load(SEGMENTS), tl.load(SEGMENTS + 1)):
        places = tl.load(PLACES + chunk * CHUNK + i)
        q = _rows(Q, places, 0, KEY_DIM, KEYS, WIDTH)
        k = _rows(Q + KEY_HEADS * KEY_DIM, places, 0, KEY_DIM, KEYS, WIDTH)
        v = _rows(V, places, part * VALUES, VALUE_DIM, VALUES, WIDTH)
        at = tl.cast(chunk, tl.int64) * HEADS + head
        matrices = MATRICES + at * 2 * CHUNK * CHUNK + i[:, None] * CHUNK + i[None, :]
        reads, writes, factors = tl.load(matrices), tl.load(matrices + CHUNK * CHUNK), FACTORS + at * 4 * CHUNK

        rounded = state.to(q.dtype)
        error = v.T - tl.dot(rounded, k.T) * tl.load(factors + CHUNK + i)[None, :]
        out = tl.dot(rounded, q.T) * tl.load(factors + i)[None, :]
        written = tl.dot(error.to(q.dtype), writes.T)
        out = tl.dot(written.to(q.dtype), reads.T, out)
        lasting = written * tl.load(factors + 2 * CHUNK + i)[None, :]
        state = tl.dot(lasting.to(q.dtype), k, state * tl.load(factors + 4 * CHUNK - 1))
        mask = (places[:, None] >= 0) & (d[None, :] < VALUE_DIM)
        tl.store(OUT + (places[:, None].to(tl.int64) * HEADS + head) * VALUE_DIM + d[None, :], out.to(q.dtype).T, mask)
    if end > 0:
        tl.store(STATES + (end - 1) * (HEADS * parts * VALUES * KEYS), state)


@torch.library.custom_op("monitor::delta_rule", mutates_args=())
def delta_rule(
    mixed: torch.Tensor,
    weight: torch.Tensor,
    log_decay: torch.Tensor,
    beta: torch.Tensor,
    plan: list[torch.Tensor],
    key_heads: int,
    key_dim: int,
    value_dim: int,
) -> torch.Tensor:
    """As `DeltaRule`. A custom op, so that `torch.compile` leaves it whole."""
    (tokens, width), heads, taps = mixed.shape, beta.shape[1], weight.shape[1]
    window, places, segments = (x.to(mixed.device) for x in plan[:3])
    levels, chunks = plan[3].tolist(), len(places) // CHUNK
    values, warps, stages = _WALK
    keys, values = tile_size(key_dim), min(values, tile_size(value_dim))
    parts, (rows, channels) = triton.cdiv(value_dim, values), _CONVOLVED_TILE
    assert mixed.stride(1) == 1 and tokens % rows == 0
    x, out = mixed.new_empty(tokens, width), mixed.new_empty(tokens, heads, value_dim)
    matrices, factors = mixed.new_empty(chunks, heads, 2, CHUNK, CHUNK), log_decay.new_empty(chunks, heads, 4, CHUNK)
    states = log_decay.new_empty(levels[-2], heads, parts * values, keys)  # the last level is the leaves
    sizes = width, heads, key_heads, key_dim, keys, CHUNK
    with torch.cuda.device_of(mixed):
        _convolve[triton.cdiv(width, channels), tokens // rows](
            mixed, weight.T.contiguous(), window, x, mixed.stride(0), width, taps, rows, channels, **LAUNCH_OPTIONS
        )
        _within_chunks[(chunks * heads,)](
            x, log_decay.contiguous(), beta.contiguous(), places, matrices, factors, *sizes,
            num_warps=_WITHIN_WARPS, **LAUNCH_OPTIONS,
        )  # fmt: skip
        for first, stop in pairwise(levels):
            _walk[((stop - first) * heads * parts,)](
                x, places, segments, matrices, factors, states, out, first, *sizes, value_dim, values,
                num_warps=warps, num_stages=stages if has_large_shared_memory(mixed.device) else 1, **LAUNCH_OPTIONS,
            )  # fmt: skip
    return out


@delta_rule.register_fake
def _(mixed: torch.Tensor, weight: torch.Tensor, log_decay: torch.Tensor, *rest: Any) -> torch.Tensor:
    return mixed.new_empty(*log_decay.shape, rest[-1])
