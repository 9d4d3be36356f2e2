"""The sums of `int8.py` in a loop of our own, for AVX-512 VNNI.

oneDNN either lays the weights out again in each call, which is half of a short request, or takes long to do it once.
"""

from typing import Any

import numpy as np
import torch

from monitor.arrays import Array
from monitor.engine.cpu.compiled import Share, empty, kernel, my_range, part
from monitor.engine.cpu.lanes import LANES, add_byte_products, from_integers, if_less, load, prefetch, store
from monitor.engine.cpu.machine_code import FEATURES
from monitor.engine.cpu.team import shares_for

_ROWS = 6  # summed at once in registers
_BLOCK = 32 * _ROWS  # which stay in the core's own cache while the weights pass by
_LINE = 16  # floats in a cache line
_PRODUCTS_A_SHARE = 2 * 10**6


def suits(outputs: int, width: int) -> bool:
    """oneDNN's AMX is faster still."""
    fits = outputs % LANES == 0 and width % 4 == 0
    return fits and "+avx512f" in FEATURES and "+avx512vnni" in FEATURES and not torch.cpu._is_amx_tile_supported()


class VnniSums:
    """The weights lie in panels of `LANES` outputs, with four bytes to a lane. They are only carried as floats."""

    def __init__(self, weights: torch.Tensor) -> None:
        self.panels = weights.view(torch.float32).unflatten(0, (-1, LANES)).transpose(1, 2).contiguous().numpy()

    def __call__(self, inputs: Array, offsets: Array, columns: Array, rows: Array) -> Array:
        x, out = inputs[: len(rows)].view(np.float32), empty(len(rows), len(self.panels) * LANES)
        assert x.shape == (len(rows), self.panels.shape[1]) and len(offsets) == len(columns) == out.shape[1]
        shares = shares_for(out.size * inputs.shape[1], _PRODUCTS_A_SHARE)
        _multiply(x, self.panels, offsets, columns, rows, out, shares=shares)
        return out


@part
def _six_rows(x: Array, first: int, panel: Array, ahead: int) -> tuple[Any, ...]:
    """The last row stands in for any past the end."""
    a = b = c = d = e = f = if_less(0, 0, 0, 0)
    last = len(x) - 1
    for k in range(len(panel)):
        prefetch(panel, ahead + k * _LINE)
        weights = load(panel, k)
        a = add_byte_products(a, x[first, k], weights)
        b = add_byte_products(b, x[min(first + 1, last), k], weights)
        c = add_byte_products(c, x[min(first + 2, last), k], weights)
        d = add_byte_products(d, x[min(first + 3, last), k], weights)
        e = add_byte_products(e, x[min(first + 4, last), k], weights)
        f = add_byte_products(f, x[min(first + 5, last), k], weights)
    return a, b, c, d, e, f


@kernel
def _multiply(share: Share, x: Array, panels: Array, offsets: Array, columns: Array, rows: Array, out: Array) -> None:
    count, quarter = len(panels), panels.shape[1] * _LINE
    for start in range(0, len(x), _BLOCK):
        for p in my_range(share, count):
            for first in range(start, min(start + _BLOCK, len(x)), _ROWS):
                # Each of the first four turns fetches a quarter of the next panel.
                sums = _six_rows(x, first, panels[p], (4 + min(3, (first - start) // _ROWS)) * quarter)
                for n in range(_ROWS):
                    if first + n < len(x):
                        scaled = (from_integers(sums[n]) - load(offsets, p)) * load(columns, p) * rows[first + n]
                        store(out, (first + n) * count + p, scaled)
