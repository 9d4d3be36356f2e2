"""A Llama layer's steps between its matrix products, each in one pass over fp32 rows."""

from functools import partial

import numpy as np

from monitor.arrays import Array
from monitor.engine.cpu.compiled import LOG2_E, Share, empty, kernel, my_range, power_of_two
from monitor.engine.cpu.lanes import LANES, load, store
from monitor.engine.cpu.team import shares_for
from monitor.engine.tokens import Tokens


def normed(x: Array, weight: Array, epsilon: float) -> Array:
    assert weight.shape == x.shape[1:]
    _norm(x, weight, np.float32(epsilon), out := empty(*x.shape), shares=shares_for(x.size))
    return out


@partial(kernel, any_order=True)
def _norm(share: Share, x: Array, weight: Array, epsilon: np.float32, out: Array) -> None:
    for row in my_range(share, len(x)):
        squares = np.float32(0)
        for n in range(len(weight)):
            squares += x[row, n] * x[row, n]
        scale = np.float32(1) / np.sqrt(squares / np.float32(len(weight)) + epsilon)
        for n in range(len(weight)):
            out[row, n] = x[row, n] * scale * weight[n]


def turn(heads: Array, turns: Array, queries: Array, places: Tokens, keys_and_values: Array) -> None:
    """Part a projection into `queries` and those `places` of `keys_and_values`. `turns` are cosines and sines."""
    (rows, count, dim), others = queries.shape, keys_and_values.shape[1]
    assert turns.shape == (len(places), 2, dim // 2) and len(places) == rows and keys_and_values.shape[2] == dim
    heads = heads.reshape(rows, count + others, dim)
    _turn(heads, turns, queries, places, keys_and_values, shares=shares_for(heads.size))


@kernel
def _turn(share: Share, heads: Array, turns: Array, queries: Array, places: Tokens, keys_and_values: Array) -> None:
    count, half = queries.shape[1], turns.shape[2]
    for row in my_range(share, len(heads)):
        for head in range(heads.shape[1]):
            given = heads[row, head]
            out = queries[row, head] if head < count else keys_and_values[places[row], head - count]
            if head >= count + keys_and_values.shape[1] // 2:
                for n in range(len(given)):
                    out[n] = given[n]
                continue
            for n in range(half):
                out[n] = given[n] * turns[row, 0, n] - given[np.uint64(half + n)] * turns[row, 1, n]
            for n in range(half):
                out[np.uint64(half + n)] = given[np.uint64(half + n)] * turns[row, 0, n] + given[n] * turns[row, 1, n]


def gated(gates_and_values: Array) -> Array:
    """SiLU of each row's first half, times its second."""
    rows, width = gates_and_values.shape
    assert width % (2 * LANES) == 0
    _gate(gates_and_values, out := empty(rows, width // 2), shares=shares_for(rows * width))
    return out


@kernel
def _gate(share: Share, x: Array, out: Array) -> None:
    half = out.shape[1] // LANES
    for row in my_range(share, len(x)):
        for n in range(half):
            gate, value = load(x, 2 * row * half + n), load(x, (2 * row + 1) * half + n)
            store(out, row * half + n, gate * value / (1 + power_of_two(gate * -LOG2_E)))
