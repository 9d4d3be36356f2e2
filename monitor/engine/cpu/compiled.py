"""Loops that Numba compiles for this processor on first use.

A loop that treats each row alone gives a token the same bits whatever its batch mates. 8-bit rounding needs that, since
it magnifies any difference. No index is checked, so callers assert the shapes.
"""

import ctypes
import struct
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from monitor.arrays import Array
from monitor.collector import making_no_garbage
from monitor.engine.cpu.lanes import as_exponent, if_less
from monitor.engine.cpu.machine_code import Compiled, Entry, kept_or_made
from monitor.engine.cpu.team import run_shares

_NUMBERS = {int: "q", np.float32: "f"}
_start_of: Any = (ctypes.c_char * 0).from_buffer  # which refuses an array that is not contiguous
_parts: list[Callable[..., Any]] = []
_loading = threading.Lock()

Share = tuple[int, int]  # its number, and how many there are

WHOLE = np.float32(1.5 * 2**23)  # added to a small float, this leaves the nearest integer in the lowest bits
LOG2_E = np.float32(np.log2(np.e))


def empty(*shape: int) -> Array:
    """Of fp32. Unlike NumPy's own arrays, torch's start on a cache line, as fast vector loads need."""
    return torch.empty(shape, dtype=torch.float32).numpy()


class kernel:
    """Takes numbers, contiguous arrays and named tuples of arrays, and cannot allocate.

    It is run once for each of `shares`, side by side, and is told which as its first argument.

    With `any_order` a sum may be reordered, as it must be to use vectors. The order then depends on its length.
    """

    def __init__(self, function: Callable[..., None], *, any_order: bool = False) -> None:
        self.function, self._any_order = function, any_order
        self._entries: dict[tuple[Any, ...], tuple[Any, struct.Struct]] = {}

    def __call__(self, *arguments: Any, shares: int = 1) -> None:
        kinds, fields = _described(arguments)
        entry, layout = self._entries.get(kinds) or self._load(kinds, fields, arguments)
        if not run_shares(entry, layout.pack(*fields), shares):
            raise RuntimeError(f"the compiled loop {self.function.__name__} failed")

    def _load(self, kinds: tuple[Any, ...], fields: list[Any], arguments: tuple[Any, ...]) -> Any:
        def make() -> Compiled:
            with making_no_garbage():
                from monitor.engine.cpu.compiler import compile_loop

                return compile_loop(self.function, _parts, arguments, self._any_order)

        with _loading:
            if kinds not in self._entries:
                entry = Entry(kept_or_made([self.function.__module__, self.function.__qualname__, kinds], make))
                self._entries[kinds] = entry, struct.Struct("".join(_NUMBERS[type(field)] for field in fields))
        return self._entries[kinds]


def _described(arguments: tuple[Any, ...]) -> tuple[tuple[Any, ...], list[Any]]:
    """Their types, and their fields as Numba lays them out. An array's first two would name its owner."""
    kinds: list[Any] = []
    fields: list[Any] = []
    for value in arguments:
        if isinstance(value, np.ndarray):
            kinds += value.dtype, value.ndim
            fields += 0, 0, value.size, value.itemsize, ctypes.addressof(_start_of(value)), *value.shape, *value.strides
        elif isinstance(value, tuple):
            its_kinds, its_fields = _described(value)
            kinds += type(value), its_kinds
            fields += its_fields
        else:
            kinds.append(type(value))
            fields.append(value)
    return tuple(kinds), fields


def part[F: Callable[..., Any]](function: F) -> F:
    """For what only kernels call."""
    _parts.append(function)
    return function


@part
def my_range(share: Share, size: int) -> range:
    number, count = share
    return range(number * size // count, (number + 1) * size // count)


@part
def power_of_two(x: Any) -> Any:
    """Of a vector, to fp32's precision. It is 0 far below, finite far above, and NaN for NaN."""
    x = if_less(100, x, 100, x)
    shifted = x + (WHOLE + 127)
    fraction = x - (shifted - (WHOLE + 127))
    series = ((1.535336e-4 * fraction + 1.339887e-3) * fraction + 9.618437e-3) * fraction + 5.550332e-2
    series = ((series * fraction + 0.2402265) * fraction + 0.6931472) * fraction + 1
    return if_less(x, -64, 0, series * as_exponent(shifted))
