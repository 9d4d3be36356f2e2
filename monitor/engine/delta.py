"""A delta net's convolution and gated delta rule, over a token trie.

The trie is cut into unbranched segments, and each starts from its parent's final state. Segments with children run
level by level. The leaves come last, all together, and keep no state.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from monitor.engine.tokens import Tokens

CHUNK = 64
_SHORTEST_PARENT = 16  # a shorter segment is repeated in each of its children, which saves a level and a state
_SEGMENTS_AT_ONCE = {"cpu": 8, "cuda": 192}  # each has a copy of its state, which is 3 MiB in a 27B model
_LEAST_LOG_DECAY = -30.0  # a decay that fp32 cannot tell from zero; far smaller ones are slow subnormal numbers


class Segment(NamedTuple):
    tokens: Tokens  # places in the pack
    start: int  # the number of the state that it starts from; 0 is the empty state
    end: int  # the number of the state that it leaves; 0 for a leaf


def plan_batches(parent: Tokens, at_once: int) -> list[list[Segment]]:
    """Segments that can run together, longest first. `parent` is each token's, in depth-first order; -1 at a root."""
    children = np.bincount(parent + 1, minlength=len(parent) + 1)[1:]
    starts = np.flatnonzero((parent < 0) | (children[parent] > 1))
    forks = {-1: (0, 0, parent[:0])}  # by token: the level and number of the last state kept, and the tokens since
    levels: dict[int, list[Segment]] = defaultdict(list)
    leaves, kept = [], 0
    for first, stop in pairwise([*starts.tolist(), len(parent)]):
        level, state, since = forks[int(parent[first])]
        tokens = np.concatenate([since, np.arange(first, stop)])
        if not children[stop - 1]:
            leaves.append(Segment(tokens, state, 0))
        elif len(tokens) < _SHORTEST_PARENT:
            forks[stop - 1] = level, state, tokens
        else:
            kept += 1
            levels[level].append(Segment(tokens, state, kept))
            forks[stop - 1] = level + 1, kept, tokens[:0]
    ordered = [sorted(level, key=lambda segment: -len(segment.tokens)) for level in [*levels.values(), leaves]]
    return [level[n : n + at_once] for level in ordered for n in range(0, len(level), at_once)]


def ancestors(parent: Tokens, taps: int) -> Tokens:
    """[tokens, taps]: each token's latest ancestors, oldest first, then itself; -1 before a root."""
    line = [np.arange(len(parent))]
    for _ in range(taps - 1):
        line.insert(0, np.where(line[0] < 0, -1, parent[line[0]]))
    return np.stack(line, 1)


class DeltaRule:
    """The plan of one pack, for any device and dtype. Tokens of the pack beyond those of `parent` are padding."""

    def __init__(self, parent: Tokens, size: int, taps: int, device: torch.device) -> None:
        self.parent, self.size, window = parent, size, ancestors(parent, taps)
        # Only just after a root or a fork are a token's ancestors not the tokens before it in the pack.
        moved = np.flatnonzero((window[:, 0] < 0) | (window[:, -1] - window[:, 0] >= taps))
        self.moved, self.windows = (torch.as_tensor(x, device=device) for x in (moved, window[moved]))
        self._levels: dict[torch.device, _Levels] = {}

    @torch.compiler.disable  # its steps differ with every pack
    def __call__(
        self,
        mixed: torch.Tensor,
        weight: torch.Tensor,
        log_decay: torch.Tensor,
        beta: torch.Tensor,
        key_heads: int,
        key_dim: int,
        value_dim: int,
    ) -> torch.Tensor:
        """`mixed` holds each token's queries, keys and values before their convolution by `weight`, [channels, taps].

        The gates are [tokens, heads], and the result is [tokens, heads, dim].
        """
        x, split = functional.silu(self._convolve(mixed, weight), inplace=True).to(mixed.dtype), 2 * key_heads * key_dim
        qk, v = x[:, :split].unflatten(1, (2, key_heads, key_dim)), x[:, split:].unflatten(1, (-1, value_dim))
        if v.device not in self._levels:
            self._levels[v.device] = _Levels(self.parent, self.size, v.device)
        return self._levels[v.device](qk, v, log_decay, beta)

    def _convolve(self, x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        """Causal and depthwise, in fp32."""
        taps = weight.T.float().contiguous()
        out = x * taps[-1]
        for back in range(1, len(taps)):
            out[back:].addcmul_(x[:-back], taps[-1 - back])
        windows = self.windows.to(x.device)
        out[self.moved.to(x.device)] = (x[windows].masked_fill_(windows[..., None] < 0, 0) * taps).sum(1)
        return out


class _Levels:
    """The recurrence on one device."""

    def __init__(self, parent: Tokens, size: int, device: torch.device) -> None:
        planned = plan_batches(parent, _SEGMENTS_AT_ONCE.get(device.type, _SEGMENTS_AT_ONCE["cpu"]))
        self.batches = [_Batch(segments, device) for segments in planned]
        self.links = [torch.tensor([(s.start, s.end) for s in segments], device=device).T for segments in planned]
        self.keeps = [segments[0].end > 0 for segments in planned]
        self.states = 1 + max(segment.end for segments in planned for segment in segments)
        self.sizes = [len(batch.places) for batch in self.batches]
        places, rows = np.unique(np.concatenate([batch.places for batch in self.batches]), return_index=True)
        self.rows = torch.as_tensor(np.pad(rows[places >= 0], (0, size - len(parent))), device=device)

    def __call__(self, qk: torch.Tensor, v: torch.Tensor, log_decay: torch.Tensor, beta: torch.Tensor) -> torch.Tensor:
        """`qk` is [tokens, 2, key heads, dim], `v` and the result [tokens, heads, dim], the gates [tokens, heads]."""
        states = log_decay.new_empty(self.states, v.shape[1], qk.shape[3], v.shape[2])
        states[0] = 0
        out = v.new_empty(sum(self.sizes), *v.shape[1:])
        parts = zip(self.batches, self.links, self.keeps, out.split(self.sizes), strict=True)
        for batch, (starts, ends), keep, part in parts:
            final = batch(qk, v, log_decay, beta, states.index_select(0, starts), keep, part)
            if keep:
                states.index_copy_(0, ends, final)
        return out.index_select(0, self.rows)


class _Batch:
    """In fp32. Segments are cut into chunks, and step n runs the nth chunk of each that has one."""

    def __init__(self, segments: Sequence[Segment], device: torch.device) -> None:
        longest = len(segments[0].tokens)
        width = -(-longest // -(-longest // CHUNK))  # the narrowest that needs no more steps
        steps = [[s.tokens[n : n + width] for s in segments if len(s.tokens) > n] for n in range(0, longest, width)]
        chunks = [chunk for step in steps for chunk in step]
        real = np.arange(width) < np.array([len(chunk) for chunk in chunks])[:, None]
        index = np.repeat([chunk[-1] for chunk in chunks], width)
        index[real.ravel()] = np.concatenate(chunks)
        self.places = np.where(real.ravel(), index, -1)
        self.steps = [len(step) for step in steps]
        self.index, self.real = torch.as_tensor(index, device=device), torch.as_tensor(real[:, None], device=device)

    def _chunked(self, x: torch.Tensor) -> torch.Tensor:
        """From [tokens, heads, ...] to [chunks, heads, width, ...]."""
        return x.index_select(0, self.index).unflatten(0, (len(self.real), -1)).transpose(1, 2).float()

    def __call__(
        self,
        qk: torch.Tensor,
        v: torch.Tensor,
        log_decay: torch.Tensor,
        beta: torch.Tensor,
        state: torch.Tensor,
        keep: bool,
        out: torch.Tensor,
    ) -> torch.Tensor:
        # Padding neither decays the state nor writes to it.
        fallen, beta = (self._chunked(log_decay) * self.real).cumsum(2), self._chunked(beta) * self.real
        (chunks, heads, width), (key_heads, dim) = beta.shape, qk.shape[2:]
        q, k = (_unit(self._chunked(x)) for x in qk.unbind(1))
        q *= dim**-0.5

        def by_key_head(x: torch.Tensor) -> torch.Tensor:
            return x.unflatten(1, (key_heads, -1))

        def scaled(x: torch.Tensor, factors: torch.Tensor) -> torch.Tensor:
            """Several heads share each query and key."""
            return (x[:, :, None] * by_key_head(factors)).flatten(1, 2)

        # Within a chunk, what each token writes depends on the earlier writes: a triangular system.
        between = _decay(fallen[..., None] - fallen[..., None, :]).tril_()
        system = scaled(k @ k.mT, between).mul_(beta[..., None])
        writes = torch.linalg.solve_triangular(system, beta.diag_embed(), upper=False, unitriangular=True)
        reads = scaled(q @ k.mT, between)
        so_far = _decay(fallen.clone())[..., None]
        parts = [scaled(q, so_far), scaled(k, so_far), scaled(k, between[:, :, -1, :, None]), self._chunked(v)]
        parts += [writes, reads, so_far[:, :, -1:], out.view(chunks, width, heads, -1).transpose(1, 2)]
        steps = zip(*(x.split(self.steps) for x in parts), strict=True)
        for n, (query, key, key_at_end, value, write, read, decay, result) in enumerate(steps, 1):
            live = state[: len(query)]
            written = write @ (value - key @ live)
            result.copy_((query @ live).add_(read @ written))
            if keep or n < len(self.steps):
                live.mul_(decay).flatten(0, 1).baddbmm_(key_at_end.flatten(0, 1).mT, written.flatten(0, 1))
        return state


def _unit(x: torch.Tensor) -> torch.Tensor:
    scale = (torch.linalg.vector_norm(x, dim=-1, keepdim=True).square_() + 1e-6).rsqrt_()
    return torch.mul(x, scale, out=x.new_empty(x.shape))


def _decay(log: torch.Tensor) -> torch.Tensor:
    """In place."""
    return log.clamp_(_LEAST_LOG_DECAY, 0).exp_()
