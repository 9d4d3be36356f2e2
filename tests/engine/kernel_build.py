"""Compile the kernel for a card that need not be present, exactly as `tree_attention` would launch it there.

`python -m tests.engine.kernel_build` does so for every card, head size, dtype and window, in about two minutes.
"""

import re
import subprocess
import tempfile
from collections import defaultdict
from itertools import product
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import torch
import triton
from triton.backends.compiler import GPUTarget

from monitor.engine import kernel
from monitor.engine.trie import Prompt, build_trie

SHARED_BYTES = {80: 166_912, 89: 101_376, 90: 232_448}  # that one block may use, by compute capability; 86 is as 89


class Build(NamedTuple):
    shared: int
    registers: int
    spilled: int  # bytes of stack
    products: str  # the instruction that multiplies
    pipelined: bool


def build(card, dim, dtype, window):
    driver = SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda _: 0,
        get_current_target=lambda: GPUTarget("cuda", card, 32),
    )
    jit, built = kernel._kernel, []
    run = jit.run
    plan = kernel.KernelAttention(build_trie([Prompt(np.arange(300))], kernel.QUERY_BLOCK), "cpu").plan
    q, k = (torch.empty(len(plan[0]), count, dim, dtype=dtype) for count in (32, 8))
    with (
        patch.object(triton.runtime.driver, "_active", driver),
        patch.object(jit, "device_caches", defaultdict(jit.create_binder)),
        patch.object(jit, "run", lambda *args, **options: built.append(run(*args, **options | {"warmup": True}))),
        patch.object(kernel, "_shared_bytes", lambda _: SHARED_BYTES[card]),
    ):
        kernel.tree_attention(q, k, k, plan, 0.1, window)
    return _describe(*built)


def _describe(compiled):
    with tempfile.NamedTemporaryFile() as cubin:
        cubin.write(compiled.asm["cubin"])
        cubin.flush()
        usage = subprocess.check_output([triton.knobs.nvidia.cuobjdump.path, "-res-usage", cubin.name], text=True)
    registers, spilled = map(int, re.search(r"REG:(\d+) STACK:(\d+)", usage).groups())
    ptx = compiled.asm["ptx"]
    products = next(name for name in ("wgmma", "mma.sync", "fma") if name in ptx)
    return Build(compiled.metadata.shared, registers, spilled, products, "cp.async" in ptx)


if __name__ == "__main__":
    for case in product(SHARED_BYTES, [64, 128, 256, 512], [torch.bfloat16, torch.float32], [0, 1024]):
        print(*case, found := build(*case), flush=True)
        assert found.shared <= SHARED_BYTES[case[0]]
