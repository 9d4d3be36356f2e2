"""Matrix products in FP8 (E4M3), with a scale for each token and each output channel.

A CPU rounds in the same way and multiplies in fp32. That is no faster, and shows what the rounding does to a model.
"""

import torch

_TYPE = torch.float8_e4m3fn
_LIMIT = torch.finfo(_TYPE).max


def _rounded(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scales = x.abs().amax(1, keepdim=True).float().clamp_min(1e-12) / _LIMIT
    return (x / scales).clamp(-_LIMIT, _LIMIT).to(_TYPE), scales


class Float8Product:
    """Multiplies [tokens, width] by a weight's transpose."""

    def __init__(self, weight: torch.Tensor) -> None:
        rounded, scales = _rounded(weight)
        self.in_hardware = weight.is_cuda and not any(size % 16 for size in weight.shape)
        kept = rounded if self.in_hardware else rounded.to(weight.dtype), scales
        self.weight, self.scales = (torch.nn.Parameter(x, False) for x in kept)  # whose sizes compile as constants

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        rows, scales = _rounded(x)
        if self.in_hardware:
            return torch._scaled_mm(rows, self.weight.T, scales, self.scales.T, out_dtype=x.dtype)
        return (rows.to(x.dtype) @ self.weight.T).mul_(scales).mul_(self.scales.T)
