"""Matrix products in 8-bit integers, for CPUs.

Inputs are scaled per token, so batch mates do not set each other's scale. A few input channels are far larger than
the rest and would take the whole range, so inputs and weights are first rotated by a block Hadamard matrix, which
spreads them out and leaves the product unchanged.
"""

import math
from functools import cache

import torch

_ROTATION_BLOCK = 32
_INPUT_RANGE = 127
_WEIGHT_RANGE = 90  # short of 127, since processors without VNNI add pairs of products in 16 bits
_ZERO = 128


@cache
def _hadamard(size: int) -> torch.Tensor:
    matrix = torch.ones(1, 1, dtype=torch.float32)
    while len(matrix) < size:
        matrix = torch.kron(matrix.new_tensor([[1, 1], [1, -1]]), matrix)
    return matrix / math.sqrt(size)


def _rotated(x: torch.Tensor, limit: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Rows rotated and scaled to reach `limit`, and the scale of each."""
    rotation = _hadamard(math.gcd(x.shape[1], _ROTATION_BLOCK))
    rows = (x.reshape(-1, len(rotation)) @ rotation).view(x.shape)
    scales = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-12).div_(limit)
    return rows.mul_(1 / scales), scales


class Int8Product:
    """Multiplies fp32 [tokens, width] by a weight's transpose."""

    def __init__(self, weight: torch.Tensor) -> None:
        rows, scales = _rotated(weight, _WEIGHT_RANGE)
        self.__setstate__((rows.round_().to(torch.int8), scales.flatten()))

    def __getstate__(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Packed weights can be neither copied nor pickled."""
        return self.weights[0].to_dense().T, self.weights[1]

    def __setstate__(self, state: tuple[torch.Tensor, torch.Tensor]) -> None:
        integers, scales = state
        packed = torch.ops.onednn.qlinear_prepack(integers.contiguous(), [1024, integers.shape[1]])
        self.weights = packed, scales, torch.zeros(len(scales), dtype=torch.long)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        rows, scales = _rotated(x, _INPUT_RANGE)
        integers = rows.add_(_ZERO + 0.5).to(torch.uint8)
        return torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, _ZERO, *self.weights, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(scales)
