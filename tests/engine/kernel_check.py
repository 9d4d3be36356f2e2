"""Hold the Triton kernels to their definitions, and models on them, compiled or not, to plain forward passes."""

import sys
from functools import partial
from unittest.mock import patch

import numpy as np
import torch
from torch._dynamo.testing import CompileCounter

from monitor.answerer import Request
from monitor.engine import delta_kernel, kernel
from monitor.engine.backbone import Backbone
from monitor.engine.delta import DeltaRule
from monitor.engine.delta_kernel import KernelDeltaRule
from monitor.engine.loading import load_engine
from monitor.engine.trie import Prompt, build_trie
from tests.engine.delta_check import assert_matches_definition
from tests.engine.plain import QUESTIONS, STATES, Plain, values
from tests.engine.tries import dense_attention

_TOLERANCES = {torch.float32: 2e-5, torch.float16: 3e-3, torch.bfloat16: 3e-2}


def assert_matches_dense(device, dtype, dim, window, heads=2):
    branches = [np.arange(n, n + 40) for n in range(3)]
    trie = build_trie([Prompt(np.arange(20)), Prompt(np.arange(1, 301), branches)], kernel.QUERY_BLOCK)
    attend, random = kernel.KernelAttention(trie, device), torch.Generator().manual_seed(0)
    assert attend.plan[3].max() >= 3, "some key blocks must be wholly visible, and some of those beyond a window"
    qkv = [torch.randn(len(trie.tokens), n, dim, generator=random).to(dtype) for n in (heads, heads // 2, heads // 2)]
    found = attend(*(x.to(device) for x in qkv), dim**-0.5, window)
    expected = dense_attention(trie, *(x.float() for x in qkv), dim**-0.5, window)
    torch.testing.assert_close(found.cpu().float(), expected, atol=_TOLERANCES[dtype], rtol=0)


def check_a_model(folder, dtype, path, kinds_of_layer):
    engine, plain = load_engine(folder, dtype=dtype), Plain(folder)
    backbone, graphs, tolerance = engine.backbone, CompileCounter(), 1e-4 if dtype == "float32" else 1e-2
    backbone.path = path(backbone, kernel=True)
    torch.compile = partial(torch.compile, backend=graphs, fullgraph=True)
    for compiled in (False, True):
        if compiled:
            backbone._can_compile = True
            backbone.compile()
        for state, reply in zip(STATES[1:3], engine.answer([Request(s, QUESTIONS) for s in STATES[1:3]]), strict=True):
            for name, answer in reply.windows[0].items():
                np.testing.assert_allclose(values(answer), plain.read(state, QUESTIONS[name])[0], atol=tolerance)
    list(backbone.run([Prompt(np.arange(5), [np.arange(2)])], [1]))  # a pack of one block
    assert graphs.frame_count == kinds_of_layer, f"like layers and all packs share a graph: {graphs.frame_count}"


def check_that_a_faulty_delta_kernel_gives_way(folder):
    backbone, sound = load_engine(folder, dtype="float16").backbone, delta_kernel.delta_rule
    assert backbone._hybrid_path(kernel=True).rule is KernelDeltaRule
    for fault in (lambda x: x.index_fill(0, x.new_tensor([200]).long(), 0), lambda x: x * torch.nan, lambda x: x[999]):
        with patch.object(delta_kernel, "delta_rule", lambda *args, fault=fault: fault(sound(*args))):
            assert backbone._hybrid_path(kernel=True).rule is DeltaRule


if __name__ == "__main__":
    place = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    assert_matches_dense(place, torch.float16, 16, 0, heads=4)
    assert_matches_dense(place, torch.float16, 24, 66)  # padded, with a window that just reaches into another block
    assert_matches_dense(place, torch.float16, 256, 0)  # cut into tiles
    if place.type == "cpu":
        kernel._tiling = lambda *_: (128, 64, 4, 2)  # the interpreter is slow on small ones
    assert_matches_definition(KernelDeltaRule, place, torch.float16, 8, 12)
    assert_matches_definition(KernelDeltaRule, place, torch.float16, 32, 80, repeats=True)
    check_a_model(sys.argv[1], "float32", Backbone._trie_path, 1)
    check_a_model(sys.argv[2], "float16", Backbone._hybrid_path, 2)
    check_that_a_faulty_delta_kernel_gives_way(sys.argv[2])
    print("the kernels agree")
