"""Matrix products in 8-bit integers, for CPUs.

Inputs are scaled per token, so batch mates do not set each other's scale. A few input channels are far larger than
the rest and would take the whole range, so inputs and weights are first rotated by a block Hadamard matrix, which
spreads them out and leaves the product unchanged.
"""

import math
from functools import cache

import torch

from monitor.engine.dense import linear

_ROTATION_BLOCK = 32
_INPUT_RANGE = 127
_WEIGHT_RANGE = 90  # short of 127, since processors without VNNI add pairs of products in 16 bits
_ZERO = 128
# oneDNN keeps a megabyte of kernels for each number of rows, and a tiny matrix would be rotated with other last bits.
_ROW_MULTIPLE = 8
_WHOLE = 1.5 * 2**23  # added to a small float, this leaves the nearest integer in the lowest byte: faster than a cast


@cache
def _hadamard(size: int) -> torch.Tensor:
    matrix = torch.ones(1, 1, dtype=torch.float32)
    while len(matrix) < size:
        matrix = torch.kron(matrix.new_tensor([[1, 1], [1, -1]]), matrix)
    return matrix / math.sqrt(size)


def _rounded(x: torch.Tensor, limit: int, zero: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Rows rotated, scaled to reach `limit` either side of `zero` and rounded to bytes, and the scale of each."""
    rotation = _hadamard(math.gcd(x.shape[1], _ROTATION_BLOCK))
    rows = linear(x.reshape(-1, len(rotation)), rotation).view(x.shape)
    scales = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-12).div_(limit)
    return rows.mul_(1 / scales).add_(_WHOLE + zero).view(torch.int32).to(torch.uint8), scales


class Int8Product:
    """Multiplies fp32 [tokens, width] by a weight's transpose."""

    def __init__(self, weight: torch.Tensor) -> None:
        integers, scales = _rounded(weight, _WEIGHT_RANGE, 0)
        self.__setstate__((integers.view(torch.int8), scales.flatten()))

    def __getstate__(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Packed weights can be neither copied nor pickled."""
        return self.weights[0].to_dense().T, self.weights[1]

    def __setstate__(self, state: tuple[torch.Tensor, torch.Tensor]) -> None:
        integers, scales = state
        packed = torch.ops.onednn.qlinear_prepack(integers.contiguous(), [1024, integers.shape[1]])
        self.weights = packed, scales, torch.zeros(len(scales), dtype=torch.long)
        # Told of the inputs' zero, oneDNN would work this out again in every call.
        self.offsets = -self._product(torch.full((1, integers.shape[1]), _ZERO, dtype=torch.uint8))[0]

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        if missing := -len(x) % _ROW_MULTIPLE:
            return self(torch.cat([x, x.new_zeros(missing, x.shape[1])]))[: len(x)]
        integers, scales = _rounded(x, _INPUT_RANGE, _ZERO)
        return self._product(integers, self.offsets).mul_(scales)

    def _product(self, integers: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
        return torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, 0, *self.weights, bias, 1.0, 0, torch.float32, "none", [], ""
        )
