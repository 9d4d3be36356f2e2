"""Hold the Triton kernel to a dense mask, and a model that runs on it, compiled or not, to plain forward passes."""

import sys
from functools import partial

import numpy as np
import torch
from torch._dynamo.testing import CompileCounter

from monitor.answerer import Request
from monitor.engine.kernel import QUERY_BLOCK, KernelAttention
from monitor.engine.loading import load_engine
from monitor.engine.paths import TriePath
from tests.engine.plain import QUESTIONS, STATES, Plain, values
from tests.engine.tries import dense_attention, random_case

device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
for dim, window in [(16, 0), (24, 40), (256, 0)]:  # as it is; padded and windowed; split into tiles
    trie, qkv = random_case(dim, dim, QUERY_BLOCK, heads=2 if dim > 24 else 4)
    found = KernelAttention(trie, device)(*(x.to(device) for x in qkv), dim**-0.5, window)
    torch.testing.assert_close(found.cpu(), dense_attention(trie, *qkv, dim**-0.5, window))

engine, plain = load_engine(sys.argv[1], dtype="float32"), Plain(sys.argv[1])
engine.backbone.path = TriePath(engine.backbone.decoder, kernel=True)
graphs = CompileCounter()
torch.compile = partial(torch.compile, backend=graphs, fullgraph=True)
for compiled in (False, True):
    if compiled:
        engine.backbone._can_compile = True
        engine.backbone.compile()
    for state, reply in zip(STATES[1:3], engine.answer([Request(s, QUESTIONS) for s in STATES[1:3]]), strict=True):
        for name, answer in reply.windows[0].items():
            np.testing.assert_allclose(values(answer), plain.read(state, QUESTIONS[name])[0], atol=1e-4)
assert graphs.frame_count == 1, f"every layer and pack size should share one graph, not {graphs.frame_count}"
print("the kernel agrees")
