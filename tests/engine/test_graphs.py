"""Replays, on a CPU. Like a CUDA graph, a recording repeats operations on the same memory, with no model code."""

from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
import torch
from torch.nn import functional
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from monitor.engine.backbone import TRIE_FAMILIES
from monitor.engine.decoder import FINAL
from monitor.engine.graphs import ReplayedPath
from monitor.engine.loading import load_engine
from monitor.engine.paths import RowPath, TriePath
from monitor.engine.trie import Prompt
from tests.tiny import save_tiny_model

_NEED_THE_HOST = {"_local_scalar_dense", "nonzero", "is_nonzero", "equal", "item", "lift_fresh", "masked_select"}


class Recording(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.steps = []

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        assert operation.overloadpacket.__name__ not in _NEED_THE_HOST, f"CUDA cannot record {operation}"
        step = partial(operation, *args, **kwargs or {})
        self.steps.append((step, result := step()))
        return result

    @contextmanager
    def capturing(self):
        with patch("torch.cuda.is_current_stream_capturing", lambda: True), self:  # transformers asks
            yield

    def replay(self):
        for step, result in self.steps:
            for kept, new in zip(tree_leaves(result), tree_leaves(step()), strict=True):
                if isinstance(kept, torch.Tensor) and kept.data_ptr() != new.data_ptr():
                    kept.copy_(new)


class PlannedAttention:
    """Like the kernel, it knows nothing of a pack but the tensors in `plan`."""

    def __init__(self, trie, device):
        self.plan = [torch.tensor(trie.subtree_end), torch.tensor(trie.position)]

    def __call__(self, q, k, v, scale, window):
        (end, position), i = self.plan, torch.arange(len(q))
        seen = (i <= i[:, None]) & (i[:, None] < end) & (position[:, None] - position < (window or len(q)))
        heads_first = (x.transpose(0, 1) for x in (q, k, v))
        attended = functional.scaled_dot_product_attention(*heads_first, seen, scale=scale, enable_gqa=True)
        return attended.transpose(0, 1)


def replayed(folder, replay=Recording.replay):
    decoder = load_engine(folder, dtype="float32", device="cpu").backbone.decoder
    path = ReplayedPath(TriePath(decoder, PlannedAttention, multiple=64))
    path._new_graph = lambda: ((recording := Recording()).capturing(), partial(replay, recording))
    return path


@torch.inference_mode()
def assert_equals_rows(path, turns):
    """Returns how often the model itself was run."""
    rng, runs, kept = np.random.default_rng(0), [], []
    with path.decoder.layers[0].register_forward_hook(lambda *_: runs.append(1)):
        for turn in range(turns):
            stem = rng.integers(3, 200, rng.integers(10, 50) + turn % 2 * 64)
            prompt = Prompt(stem, list(rng.integers(3, 200, (2, rng.integers(1, 6)))), [np.arange(turn + 1)])
            layers = [1] if turn % 4 == 3 else [1, FINAL]
            kept.append((prompt, layers, path([prompt], layers)[0]))
    assert path.decoder.tokens_computed == turns * 96
    for prompt, layers, found in kept:  # afterwards, since a later replay must not change earlier features
        torch.testing.assert_close(vars(found), vars(RowPath(path.decoder)([prompt], layers)[0]), atol=1e-4, rtol=0)
    return len(runs)


@pytest.mark.parametrize("family", sorted(name.replace("unified_text", "unified") for name in TRIE_FAMILIES))
def test_a_replay_gives_each_new_pack_its_own_features(tmp_path, family, caplog):
    runs = assert_equals_rows(replayed(save_tiny_model(tmp_path, family)), turns=16)
    assert "CUDA graphs" not in caplog.text
    assert runs == 3 * 3, "each of three kinds of pack runs twice, and once more to be recorded"


def _wrong(recording):
    for _, result in recording.steps:
        if isinstance(result, torch.Tensor) and result._base is None and result.shape[:2] == (1, 64):
            result.zero_()


def _refused(recording):
    raise RuntimeError("operation not permitted when stream is capturing")


@pytest.mark.parametrize(("replay", "said"), [(_wrong, "results differ"), (_refused, "not permitted")])
def test_a_graph_that_fails_is_not_used_and_no_other_is_tried(tiny_model, caplog, replay, said):
    assert assert_equals_rows(replayed(tiny_model, replay), turns=8) == 8 + 1
    assert caplog.text.count(said) == 1


def test_a_pack_that_overflows_is_not_recorded_and_later_ones_are(tiny_model, caplog):
    path = replayed(tiny_model)
    with torch.inference_mode():
        path.decoder.model.get_input_embeddings().weight[1] = torch.inf
        for _ in range(3):
            path([Prompt(np.arange(20), [np.array([5])])], [1, FINAL])
    path.decoder.tokens_computed = 0
    assert assert_equals_rows(path, turns=16) == 3 * 3 - 1
    assert "CUDA graphs" not in caplog.text
