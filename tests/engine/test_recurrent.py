"""The packed path for hybrid models gives what one plain forward pass per question gives."""

from functools import partial

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

from monitor.engine import delta
from monitor.engine.attention import register_tree_attention
from monitor.engine.backbone import Backbone
from monitor.engine.decoder import FINAL, Decoder
from monitor.engine.paths import BranchPath, RowPath, TriePath
from monitor.engine.recurrent import HybridPath, parents
from monitor.engine.trie import Prompt, build_trie
from tests.engine.delta_check import assert_matches_definition
from tests.engine.tries import random_prompts, sees
from tests.tiny import save_tiny_model

CPU = torch.device("cpu")
LAYERS = ["linear_attention", "full_attention", "linear_attention"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    register_tree_attention()
    sizes = {"num_hidden_layers": 3, "layer_types": LAYERS, "linear_value_head_dim": 12}
    folder = save_tiny_model(tmp_path_factory.mktemp("hybrid"), "qwen3_5_text", **sizes)
    model = AutoModelForCausalLM.from_pretrained(folder)
    for layer in model.model.layers[::2]:  # as they are made, all heads forget at once, and no state would matter
        layer.linear_attn.A_log.data = torch.tensor([-7.0, -4.0, -2.0, 2.0])
    model.save_pretrained(folder)
    return folder


@pytest.fixture
def decoder(folder):
    return Decoder(AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32))


def family_of_prompts(seed):
    """Stems that are siblings, copies or prefixes of each other, with questions that open alike, and spans."""
    rng = np.random.default_rng(seed)

    def words(most):
        return rng.integers(3, 200, rng.choice([1, 2, rng.integers(1, most + 1), most]))

    def grow(count, most):
        paths = [words(most)]
        while len(paths) < count:
            other = paths[rng.integers(len(paths))]
            kept = other[: rng.choice([len(other), rng.integers(len(other) + 1)])]
            paths.append(kept if len(kept) and rng.random() < 0.3 else np.concatenate([kept, words(most)]))
        return paths

    return [
        Prompt(stem, grow(4, 40)[: rng.integers(5)], [np.arange(len(stem) // 2, len(stem)), np.arange(0)])
        for stem in grow(5, 140)
    ]


@torch.inference_mode()
def assert_matches_rows(path, prompts, layers=(1, 3, FINAL), rows=None):
    expected = (rows or RowPath(path.decoder))(prompts, layers)
    for found, plain in zip(path(prompts, layers), expected, strict=True):
        torch.testing.assert_close(found.tips, plain.tips, atol=1e-4, rtol=0)
        torch.testing.assert_close(found.pooled, plain.pooled, atol=1e-4, rtol=0)


@pytest.mark.parametrize("seed", range(12))
def test_random_tries(decoder, monkeypatch, seed):
    if seed % 2:  # every fork keeps a state, and a level takes several calls
        monkeypatch.setattr(delta, "_SHORTEST_PARENT", 1)
        monkeypatch.setitem(delta._SEGMENTS_AT_ONCE, "cpu", 2)
    packed = TriePath(decoder)
    packed.multiple = 128 if seed % 3 == 0 else 1  # as the attention kernel pads
    assert_matches_rows(HybridPath(packed), family_of_prompts(seed))
    assert_matches_rows(HybridPath(packed), random_prompts(np.random.default_rng(seed), longest=6))


@pytest.mark.parametrize("faulty", [False, True])
def test_the_backbone_takes_this_path_unless_it_fails_the_check(decoder, monkeypatch, faulty):
    if faulty:  # the branches forget the stem
        plan = delta.plan_batches
        monkeypatch.setattr(
            delta, "plan_batches", lambda *args: [[s._replace(start=0) for s in b] for b in plan(*args)]
        )
    path = Backbone(decoder.model).path
    assert type(path) is (BranchPath if faulty else HybridPath)
    assert not isinstance(path, TriePath), "training would take it for a model that needs only a tree mask"
    assert_matches_rows(path, family_of_prompts(2))


def test_a_single_token(decoder):
    assert_matches_rows(HybridPath(TriePath(decoder)), [Prompt(np.array([7]), [], [np.array([0])])])


def test_each_token_runs_once_and_only_as_deep_as_needed(decoder):
    prompts, path, deeper = family_of_prompts(0), HybridPath(TriePath(decoder)), []
    decoder.layers[1].register_forward_hook(lambda *_: deeper.append(1))
    with torch.inference_mode():
        path(prompts, [1])
    assert decoder.tokens_computed == len(build_trie(prompts).tokens)
    assert not deeper
    assert_matches_rows(path, prompts, [1])


def test_the_model_is_left_as_it_was_even_by_a_failure(decoder):
    def attributes():
        return decoder.config._attn_implementation, [(set(vars(m)), m.forward) for m in decoder.model.modules()]

    net = decoder.layers[0].linear_attn
    net.forward = partial(net.forward)  # someone else's wrapper
    before, path = attributes(), HybridPath(TriePath(decoder))
    with torch.inference_mode():
        path(family_of_prompts(0), [FINAL])
        with decoder.layers[2].register_forward_hook(lambda *_: 1 / 0), pytest.raises(ZeroDivisionError):
            path(family_of_prompts(0), [FINAL])
    assert attributes() == before
    RowPath(decoder)([Prompt(np.arange(9), [np.arange(3)])], [FINAL])[0].tips[FINAL].sum().backward()
    assert net.A_log.grad.abs().sum() > 0


def test_layers_that_accelerate_offloads(decoder, folder, tmp_path):
    places = dict.fromkeys(["model.embed_tokens", "model.rotary_emb", "model.norm", "lm_head", "model.layers.0"], "cpu")
    places |= {"model.layers.1": "disk", "model.layers.2": "disk"}
    spread = Decoder(AutoModelForCausalLM.from_pretrained(folder, device_map=places, offload_folder=tmp_path))
    assert spread.layers[2].linear_attn.A_log.is_meta
    assert_matches_rows(HybridPath(TriePath(spread)), family_of_prompts(1), rows=RowPath(decoder))
    assert_matches_rows(RowPath(spread), family_of_prompts(1)[:1], rows=RowPath(decoder))


def test_compiled_layers_serve_every_pack(decoder):
    from torch._dynamo.testing import CompileCounter

    graphs, counts = CompileCounter(), []
    path, rows = (
        HybridPath(TriePath(decoder)),
        RowPath(Decoder(decoder.model.from_pretrained(decoder.model.name_or_path))),
    )
    for layer in decoder.layers[::2]:
        layer.forward = torch.compile(layer.forward, dynamic=True, backend=graphs)
    for seed in range(3):
        assert_matches_rows(path, family_of_prompts(seed), rows=rows)
        counts.append(graphs.frame_count)
    assert 0 < counts[0] == counts[-1] <= 4, "a graph on each side of the recurrence, in the net and in its layer"


@pytest.mark.parametrize("seed", range(20))
def test_a_parent_is_the_last_token_seen(seed):
    prompts = random_prompts(np.random.default_rng(seed), longest=6)
    expected = [[-1, *np.flatnonzero(row)][-2] for row in sees(build_trie(prompts))]
    assert parents(build_trie(prompts, multiple=8)).tolist() == expected


def test_short_shared_openings_add_no_levels():
    rng = np.random.default_rng(0)
    questions = [np.concatenate([[1] * n, [2], rng.integers(3, 200, 30)]) for n in range(12)]
    prompts = [Prompt(np.concatenate([np.arange(40), [n], rng.integers(3, 200, 90)]), questions) for n in range(5)]
    parent = parents(build_trie(prompts))
    assert list(map(len, delta.plan_batches(parent, at_once=100))) == [1, 5, 60]
    assert list(map(len, delta.plan_batches(parent, at_once=32))) == [1, 5, 32, 28]


@pytest.mark.parametrize("repeats", [False, True])
def test_the_rule_equals_its_definition(repeats):
    assert_matches_definition(delta.DeltaRule, CPU, torch.float32, 8, 12, repeats)
