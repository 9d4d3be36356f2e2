"""Matrix products in 8-bit integers, for CPUs.

Inputs are scaled per token, so batch mates do not set each other's scale. A few input channels are far larger than
the rest and would take the whole range, so inputs and weights are first rotated by a block Hadamard matrix, which
spreads them out and leaves the product unchanged.
"""

import math

import numpy as np
import torch

from monitor.arrays import Array
from monitor.engine.cpu import vnni
from monitor.engine.cpu.compiled import WHOLE, Share, empty, kernel, my_range, part
from monitor.engine.cpu.team import shares_for

_ROTATION_BLOCK = 32
_INPUT_RANGE = 127
# Processors without VNNI add pairs of products in 16 bits. At 90 they seldom clip, which costs less than coarser steps.
_WEIGHT_RANGE = 90
_ZERO = 128
_ROW_MULTIPLE = 8  # oneDNN keeps a megabyte of kernels for each number of rows


class Int8Product:
    """Multiplies fp32 [tokens, width] by a weight's transpose. Several threads may call it at once."""

    def __init__(self, weight: torch.Tensor) -> None:
        (outputs, width), (integers, scales) = weight.shape, _rounded(weight, _WEIGHT_RANGE, 0)
        kind = vnni.VnniSums if vnni.suits(outputs, width) else _OneDnnSums
        self.sums = kind(torch.from_numpy(integers[:outputs].view(np.int8)))
        self.scales = scales / np.float32(_block(weight))  # each of the two rotations lengthens a row by its root
        # Told of the inputs' zero, oneDNN would work this out again in every call.
        ones = np.ones(outputs, np.float32)
        self.offsets = self.sums(np.full((1, width), _ZERO, np.uint8), 0 * ones, ones, ones[:1])[0]

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        integers, scales = _rounded(x, _INPUT_RANGE, _ZERO)
        return torch.from_numpy(self.sums(integers, self.offsets, self.scales, scales))


class _OneDnnSums:
    def __init__(self, weights: torch.Tensor) -> None:
        self.packed = torch.ops.onednn.qlinear_prepack(weights.contiguous(), [1024, weights.shape[1]])
        self.unscaled = torch.ones(len(weights), dtype=torch.float32), torch.zeros(len(weights), dtype=torch.long)

    def __reduce__(self) -> tuple[type, tuple[torch.Tensor]]:
        """Packed weights can be neither copied nor pickled."""
        return _OneDnnSums, (self.packed.to_dense().T,)

    def __call__(self, inputs: Array, offsets: Array, columns: Array, rows: Array) -> Array:
        """The products of unsigned inputs and the weights, less `offsets`, times the scales of `columns` and `rows`."""
        sums = torch.ops.onednn.qlinear_pointwise.default(
            torch.from_numpy(inputs), 1.0, 0, self.packed, *self.unscaled, None, 1.0, 0, torch.float32, "none", [], ""
        ).numpy()[: len(rows)]
        _rescale(sums, offsets, columns, rows, shares=shares_for(sums.size))
        return sums


def _block(x: torch.Tensor) -> int:
    return math.gcd(x.shape[1], _ROTATION_BLOCK)


def _rounded(x: torch.Tensor, limit: int, zero: int) -> tuple[Array, Array]:
    """Rows rotated, scaled to reach `limit` either side of `zero` and rounded to bytes, and the scale of each."""
    (rows, width), steps = x.shape, _block(x).bit_length() - 1
    integers, scales = np.empty((rows + -rows % _ROW_MULTIPLE, width), np.uint8), np.empty(rows, np.float32)
    scratch = empty(shares := shares_for(rows * width), 2, width)
    _round(x.contiguous().numpy(), steps, np.float32(limit), WHOLE + zero, scratch, integers, scales, shares=shares)
    return integers, scales


@part
def _mix_neighbours(row: Array, out: Array) -> None:
    """Sums, then differences. Each repeat doubles the block of a Hadamard matrix, in an order that both sides share."""
    half = len(row) // 2
    for n in range(half):
        even, odd = row[np.uint64(2 * n)], row[np.uint64(2 * n + 1)]  # unsigned, or Numba would test for the end
        out[n], out[np.uint64(half + n)] = even + odd, even - odd


@kernel
def _round(
    share: Share, x: Array, steps: int, limit: np.float32, shift: np.float32, scratch: Array, out: Array, scales: Array
) -> None:
    for number in my_range(share, len(x)):
        row = x[number]
        for step in range(steps):
            _mix_neighbours(row, scratch[share[0], step % 2])
            row = scratch[share[0], step % 2]
        largest = np.float32(1e-12).view(np.uint32)  # as integers, sizes keep their order and NaN is the largest
        for n in range(len(row)):
            largest = max(largest, np.float32(abs(row[n])).view(np.uint32))
        scales[number] = np.uint32(largest).view(np.float32) / limit
        inverse = np.float32(1) / scales[number]
        for n in range(len(row)):
            out[number, n] = np.float32(row[n] * inverse + shift).view(np.int32)


@kernel
def _rescale(share: Share, sums: Array, offsets: Array, columns: Array, rows: Array) -> None:
    for row in my_range(share, len(rows)):
        scale = rows[row]
        for n in range(len(columns)):
            sums[row, n] = (sums[row, n] - offsets[n]) * columns[n] * scale
