"""Linear layers in 8-bit integers, for CPUs.

Inputs are scaled per token, so batch mates do not set each other's scale. A few input channels are far larger than
the rest and would take the whole range, so inputs and weights are first rotated by a block Hadamard matrix, which
spreads them out and leaves the product unchanged.
"""

import math
import weakref
from functools import cached_property

import torch

from monitor.errors import MonitorError

_ROTATION_BLOCK = 32
_INPUT_RANGE = 127
_WEIGHT_RANGE = 90  # short of 127, since processors without VNNI add pairs of products in 16 bits
_ZERO = 128


def _hadamard(size: int) -> torch.Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / math.sqrt(size)


class _Quantizer:
    """Remembers its last input, which the query, key and value (or gate and up) projections share."""

    def __init__(self, width: int) -> None:
        self.rotation = _hadamard(math.gcd(width, _ROTATION_BLOCK))
        self._last: tuple[weakref.ref[torch.Tensor], torch.Tensor, torch.Tensor] | None = None

    def rotate(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Rotated rows, and the largest magnitude in each."""
        rows = (x.reshape(-1, len(self.rotation)) @ self.rotation).view(-1, x.shape[-1])
        return rows, torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min_(1e-12)

    def __call__(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        if self._last is None or self._last[0]() is not x:
            rows, peak = self.rotate(x)
            scale = peak / _INPUT_RANGE
            self._last = weakref.ref(x), rows.mul_(1 / scale).add_(_ZERO + 0.5).to(torch.uint8), scale
        return self._last[1:]


class Int8Linear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear, quantizer: _Quantizer) -> None:
        super().__init__()
        self.quantizer, self.exact = quantizer, linear

    @cached_property
    def _weights(self) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Packed, with scales and zero points. Layers beyond a head's never run, so never pay for this."""
        rows, peak = self.quantizer.rotate(self.exact.weight.detach())
        scales = (peak / _WEIGHT_RANGE).flatten()
        integers = rows.div_(scales[:, None]).round_().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(integers, [1024, rows.shape[1]])
        return packed, scales, torch.zeros(len(rows), dtype=torch.long)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        integers, scale = self.quantizer(x)
        out = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, _ZERO, *self._weights, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(scale)
        if self.exact.bias is not None:
            out += self.exact.bias
        out = out.view(*x.shape[:-1], -1)
        if x.ndim == 3:
            out[:, 0] = self.exact(x[:, 0])  # every token attends to the first, so its error would shift them all
        return out


def quantize(layers: torch.nn.Module) -> None:
    """Replace the linear layers of an fp32 CPU model, in place."""
    if not torch.backends.mkldnn.is_available():
        raise MonitorError("int8 needs a build of torch with oneDNN; use --dtype float32")
    quantizers: dict[int, _Quantizer] = {}
    for parent in list(layers.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear:
                quantizer = quantizers.setdefault(child.in_features, _Quantizer(child.in_features))
                setattr(parent, name, Int8Linear(child, quantizer))
