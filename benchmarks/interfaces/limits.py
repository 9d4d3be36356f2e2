"""The hardware's limit: the matrix products that a job needs, at the best rate that this machine reaches."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import torch

from benchmarks.interfaces.prefixes import shared_prefix

_SHAPES = ((512, 1024, 2560), (1024, 1024, 1024))  # rows, inputs, outputs
_SECONDS_A_SHAPE = 0.4
_ROUNDS = 4  # a shared machine may lend only one core for seconds on end


class Work(NamedTuple):
    tokens: int
    linear: float  # operations, of which a multiply-add is two
    attention: float

    @property
    def operations(self) -> float:
        return self.linear + self.attention

    def limits(self, rates: dict[str, float]) -> dict[str, float]:
        """Beside int8 weights, attention is in whichever of fp32 and bf16 is faster."""
        attending = self.attention / max(rates["float32"], rates["bfloat16"])
        return {"int8": self.linear / rates["int8"] + attending, "float32": self.operations / rates["float32"]}


def least_work(prompts: Iterable[list[int]], config: Any, layers: int) -> Work:
    """For a model in Llama's form, with each distinct prefix computed once."""
    tokens = pairs = 0
    previous: list[int] = []
    for prompt in sorted(prompts):
        known, size = len(shared_prefix([previous, prompt])), len(prompt)
        tokens += size - known
        pairs += (size * (size + 1) - known * (known + 1)) // 2
        previous = prompt
    queries, keys = (heads * config.head_dim for heads in (config.num_attention_heads, config.num_key_value_heads))
    weights = config.hidden_size * (2 * queries + 2 * keys + 3 * config.intermediate_size)
    return Work(tokens, 2.0 * layers * weights * tokens, 4.0 * layers * queries * pairs)


def product_rates() -> dict[str, float]:
    """Operations a second, by dtype: the best single product, by any route that torch has."""
    rates: dict[str, float] = {}
    for rows, inputs, outputs in _SHAPES * _ROUNDS:
        for dtype, product in _products(torch.randn(rows, inputs), torch.randn(outputs, inputs)):
            rates[dtype] = max(rates.get(dtype, 0.0), 2 * rows * inputs * outputs / _quickest(product))
    return rates


def _products(x: torch.Tensor, weight: torch.Tensor) -> list[tuple[str, Callable[[], Any]]]:
    linear, onednn = torch.nn.functional.linear, torch.ops.onednn
    packed = onednn.qlinear_prepack((weight * 16).to(torch.int8), list(x.shape))
    operands = (x.abs() * 16).to(torch.uint8), 1.0, 0, packed, torch.ones(len(weight)), torch.zeros(len(weight)).long()
    return [
        ("float32", partial(linear, x, weight)),
        ("float32", partial(linear, x.to_mkldnn(), weight.to_mkldnn())),
        ("bfloat16", partial(linear, x.bfloat16(), weight.bfloat16())),
        ("int8", partial(onednn.qlinear_pointwise, *operands, None, 1.0, 0, torch.float32, "none", [], "")),
    ]


def _quickest(run: Callable[[], Any]) -> float:
    times: list[float] = []
    while len(times) < 2 or sum(times) < _SECONDS_A_SHAPE:
        started = time.perf_counter()
        run()
        times.append(time.perf_counter() - started)
    return min(times)
