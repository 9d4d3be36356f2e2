"""A vector of `LANES` floats for compiled loops. Numba alone keeps sums in memory, and vectorises short loops poorly.

Vectors take `+`, `-`, `*` and `/`. A number beside one stands for that number in every lane. The functions here say
what each operation means; `compiler.py` has its instructions.
"""

from typing import Any

import numpy as np

from monitor.arrays import Array
from monitor.engine.cpu.machine_code import FEATURES

# Four vectors of sums fill half of the registers.
LANES = 64 if "+avx512f" in FEATURES else 16


def load(array: Array, number: int) -> Any:
    """An array is taken as a row of vectors, whatever its shape."""
    return array.reshape(-1, LANES)[number].copy()


def store(array: Array, number: int, vector: Any) -> None:
    array.reshape(-1, LANES)[number] = vector


def if_less(a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return np.where(a < b, np.float32(then), np.float32(otherwise))


def as_exponent(vector: Any) -> Any:
    """The floats whose exponents are this vector's lowest bits."""
    return (vector.view(np.int32) << 23).view(np.float32)


def prefetch(array: Array, number: int) -> None:
    """Start to bring this float's cache line nearer. It need not lie within the array."""


def add_byte_products(sums: Any, unsigned: Any, signed: Any) -> Any:
    """For AVX-512 VNNI alone. A lane's bits are an integer in `sums`, and four bytes in the other two."""
    products = np.full(LANES, unsigned).view(np.uint8) * signed.view(np.int8).astype(np.int32)
    return (sums.view(np.int32) + products.reshape(LANES, 4).sum(1, np.int32)).view(np.float32)


def from_integers(vector: Any) -> Any:
    return vector.view(np.int32).astype(np.float32)
