"""Compile the kernels for a card that need not be present, exactly as they would be launched there.

`python -m tests.engine.kernel_build` builds attention for every card, head size, dtype and window, in two minutes.
"""

import re
import subprocess
import tempfile
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import product
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import torch
import triton
from triton.backends.compiler import GPUTarget

from monitor.engine import delta_kernel, kernel
from monitor.engine.recurrent import parents
from monitor.engine.trie import Prompt, build_trie

SHARED_BYTES = {80: 166_912, 89: 101_376, 90: 232_448}  # that one block may use, by compute capability; 86 is as 89
_TRIE = build_trie([Prompt(np.arange(300))], kernel.QUERY_BLOCK)


class Build(NamedTuple):
    shared: int
    registers: int
    spilled: int  # bytes of stack
    products: str  # the instruction that multiplies
    pipelined: bool
    fused: bool  # a product and a sum may be one instruction


def build(card, dim, dtype, window):
    plan = kernel.KernelAttention(_TRIE, "cpu").plan
    q, k = (torch.empty(len(plan[0]), count, dim, dtype=dtype) for count in (32, 8))
    with _only_compiling(card, kernel._kernel) as built:
        kernel.tree_attention(q, k, k, plan, 0.1, window)
    return _describe(*built)


def build_delta(card):
    """Its three kernels, in the sizes of Qwen3.5-27B."""
    size = len(_TRIE.tokens)
    rule, gates = delta_kernel.KernelDeltaRule(parents(_TRIE), size, 4, "cpu"), torch.empty(size, 48)
    mixed, weight = torch.empty(size, 10_240).bfloat16(), torch.empty(10_240, 4).bfloat16()
    with _only_compiling(card, delta_kernel._convolve, delta_kernel._within_chunks, delta_kernel._walk) as built:
        rule(mixed, weight, gates, gates.bfloat16(), 16, 128, 128)
    return list(map(_describe, built))


@contextmanager
def _only_compiling(card, *kernels):
    driver = SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda _: 0,
        get_current_target=lambda: GPUTarget("cuda", card, 32),
    )

    def compile_only(run, *args, **options):
        built.append(run(*args, **options | {"warmup": True}))

    built = []
    with ExitStack() as patches:
        patches.enter_context(patch.object(triton.runtime.driver, "_active", driver))
        patches.enter_context(patch.object(kernel, "_shared_bytes", lambda _: SHARED_BYTES[card]))
        for jit in kernels:
            patches.enter_context(patch.object(jit, "device_caches", defaultdict(jit.create_binder)))
            patches.enter_context(patch.object(jit, "run", partial(compile_only, jit.run)))
        yield built


def _describe(compiled):
    with tempfile.NamedTemporaryFile() as cubin:
        cubin.write(compiled.asm["cubin"])
        cubin.flush()
        usage = subprocess.check_output([triton.knobs.nvidia.cuobjdump.path, "-res-usage", cubin.name], text=True)
    registers, spilled = map(int, re.search(r"REG:(\d+) STACK:(\d+)", usage).groups())
    ptx = compiled.asm["ptx"]
    products = next(name for name in ("wgmma", "mma.sync", "fma") if name in ptx)
    fused = compiled.metadata.enable_fp_fusion
    return Build(compiled.metadata.shared, registers, spilled, products, "cp.async" in ptx, fused)


if __name__ == "__main__":
    for case in product(SHARED_BYTES, [64, 128, 256, 512], [torch.bfloat16, torch.float32], [0, 1024]):
        print(*case, found := build(*case), flush=True)
        assert found.shared <= SHARED_BYTES[case[0]]
