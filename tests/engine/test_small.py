"""Our own forward pass and loader for the small default, held to transformers."""

import copy
import os
import subprocess
import sys
import weakref
from contextlib import suppress
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer

from monitor.answerer import Request
from monitor.engine import hardware
from monitor.engine.backbone import Backbone
from monitor.engine.cpu import llama, path
from monitor.engine.cpu.int8 import Int8Product
from monitor.engine.cpu.prefixes import PAGE_TOKENS, Prefixes
from monitor.engine.decoder import FINAL
from monitor.engine.float8 import Float8Product
from monitor.engine.head import SHIPPED, Head
from monitor.engine.loading import load_engine
from monitor.engine.paths import RowPath
from monitor.engine.tokens import Encoder
from monitor.engine.trie import Prompt
from tests.engine.marks import needs_int8
from tests.engine.plain import QUESTIONS, STATES, Plain, values
from tests.tiny import save_tiny_model

OPENING = np.arange(10, 20)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    sizes = {"hidden_size": 96, "intermediate_size": 192, "head_dim": 24, "num_hidden_layers": 3}
    model = Plain(save_tiny_model(tmp_path_factory.mktemp("tied"), tie_word_embeddings=True, **sizes)).model
    with torch.no_grad():
        for weight in model.parameters():
            if weight.ndim == 1:
                weight.copy_(torch.linspace(0.5, 1.5, len(weight)))
    model.config.rope_theta = model.config.rope_parameters["rope_theta"]
    return model


@pytest.fixture(autouse=True)
def packs_are_split_alike_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(path, "_LEAST_ROWS", 128 / torch.get_num_threads())


def ours(reference, rounding=None, dtype=torch.float32):
    return Backbone(llama.Llama(reference.config, reference.state_dict(), dtype, OPENING), rounding)


def random_prompts(seed, opening=OPENING):
    rng = np.random.default_rng(seed)
    task = rng.integers(3, 200, rng.integers(1, 150))
    stems = [np.concatenate([opening, task[: rng.integers(200)], rng.integers(3, 200, n)]) for n in (1, 30, 64, 170)]
    branches = [rng.integers(3, 200, n) for n in (1, 9)]
    return [Prompt(stem, branches[: n % 3], [np.arange(len(stem)), np.arange(1)]) for n, stem in enumerate(stems)]


def flat(run, prompts):
    with torch.inference_mode():
        found = run(prompts, [2, FINAL])
    return torch.cat([x for one in found for x in (one.pooled[2], one.tips[2], one.tips[FINAL])])


@pytest.mark.parametrize("opening", [OPENING, OPENING[:6], OPENING[:0]])
def test_features_equal_those_of_plain_transformers_rows(reference, monkeypatch, opening):
    monkeypatch.setattr(path, "_MOST_ROWS", 50)
    backbone, rows = ours(reference), RowPath(Backbone(reference).decoder)
    for seed in range(3):
        prompts = random_prompts(seed, opening) + random_prompts(seed + 10)[:1]
        torch.testing.assert_close(flat(backbone.path, prompts), flat(rows, prompts), atol=1e-4, rtol=0)


@pytest.mark.parametrize("how", [pytest.param({"rounding": "int8"}, marks=needs_int8), {"dtype": torch.bfloat16}])
def test_lower_precision_stays_close(reference, how):
    reference = copy.deepcopy(reference).bfloat16()  # as the real weights are stored
    exact, lower = (flat(ours(reference, **its).path, random_prompts(0)) for its in ({}, how))
    assert 1e-4 < (lower - exact).norm() / exact.norm() < 0.2


@needs_int8
@pytest.mark.parametrize("threads", [1, 2, 3])
def test_in_int8_neither_batch_mates_nor_threads_change_a_bit(reference, threads):
    backbone, prompts, usual = ours(reference, "int8"), random_prompts(1) + random_prompts(2), torch.get_num_threads()
    deep = np.append(OPENING, np.arange(1100) % 190 + 3)
    prompts += [Prompt(deep[:n], [deep[-9:]], [np.arange(n)]) for n in (1030, 1100)]
    alone = torch.cat([flat(backbone.path, [prompt]) for prompt in prompts])
    backbone.forget()
    torch.set_num_threads(threads)
    try:
        assert torch.equal(flat(backbone.path, prompts), alone)
    finally:
        torch.set_num_threads(usual)


@needs_int8
def test_a_copy_or_a_callers_autocast_or_default_device_changes_nothing(reference):
    def pooled(backbone):
        return torch.cat([one.pooled[2] for _, found in backbone.run(random_prompts(0), [2]) for one in found])

    expected = pooled(ours(reference, "int8"))
    with torch.autocast("cpu"), torch.device("meta"):
        backbone = ours(reference, "int8")
        assert torch.equal(pooled(backbone), expected)
    backbone.forget()
    assert torch.equal(pooled(copy.deepcopy(backbone)), expected)


def random_request(rng, chats):
    """Prompts that open as earlier ones did, and are read at any layers and tokens."""
    prompts = []
    for chat in rng.choice(chats, rng.integers(1, 4)):
        stem = np.concatenate([OPENING, chat[: rng.integers(200)], rng.integers(3, 200, rng.integers(3) * 20)])
        span = np.arange(*sorted(rng.integers(len(stem) + 1, size=2)))
        prompts.append(Prompt(stem, [chat[:5]] * rng.integers(2), [span]))
    return prompts, [[1], [2], [1, 3], [2, FINAL]][rng.integers(4)]


@pytest.mark.parametrize("rounding", [None, pytest.param("int8", marks=needs_int8)])
@pytest.mark.parametrize("room", [96, 1024])
def test_what_was_scored_or_interrupted_earlier_changes_no_result(reference, rounding, room):
    def read(backbone, prompts, layers):
        with torch.inference_mode():
            found = backbone.path(prompts, layers)
        return torch.cat([x for one in found for x in (*one.pooled.values(), *one.tips.values())])

    def interrupt(_):
        raise KeyboardInterrupt

    rng = np.random.default_rng(room)
    chats, keeping, fresh = rng.integers(3, 200, (3, 200)), ours(reference, rounding), ours(reference, rounding)
    keeping.path.prefixes = Prefixes(room)
    for turn in range(40):
        request = random_request(rng, chats)
        if turn % 5 == 4:
            with patch.dict(keeping.decoder.layers[0].projections, feed_out=interrupt), suppress(KeyboardInterrupt):
                read(keeping, *request)
        fresh.forget()
        torch.testing.assert_close(read(keeping, *request), read(fresh, *request), atol=0 if rounding else 1e-4, rtol=0)


def test_a_recent_prefix_is_computed_once_in_whole_pages_and_then_forgotten(reference):
    def computed(*parts):
        stem, before = np.concatenate([OPENING, *parts]), backbone.decoder.tokens_computed
        list(backbone.run([Prompt(stem, [], [np.array([len(stem) - 1])])], [2]))
        return backbone.decoder.tokens_computed - before

    backbone, (task, other) = ours(reference), np.random.default_rng(0).integers(3, 200, (2, 3 * PAGE_TOKENS))
    backbone.path.prefixes = Prefixes(4 * PAGE_TOKENS)
    assert computed(task, [1]) == len(task) + 1
    assert computed(task, [2]) == len(OPENING) + 1
    assert computed(task[:20], other[:40]) == 60, "a guess that is right for part of a page gains nothing"
    computed(other, other)
    assert computed(task, [2]) == len(task) + 1
    siblings = [np.append(other[5:84], task[n : n + 8]) for n in (0, 1)]  # which part within their last page
    list(backbone.run([Prompt(np.append(OPENING, its), [], [np.arange(1)]) for its in siblings], [2]))
    assert [computed(its) for its in siblings] == [1, 1]


def test_only_prompts_that_are_likely_to_return_are_kept(reference):
    def computed(*stems):
        before = backbone.decoder.tokens_computed
        list(backbone.run([Prompt(np.append(OPENING, stem), [], [np.arange(1)]) for stem in stems], [2]))
        return backbone.decoder.tokens_computed - before

    size = 4 * PAGE_TOKENS - len(OPENING)
    backbone, chats = ours(reference), np.random.default_rng(0).integers(3, 200, (30, size))
    chats[:, 0] = np.arange(3, 33)
    backbone.path.prefixes = Prefixes(12 * PAGE_TOKENS)
    assert computed(chats[0]) == size
    assert computed(*chats[1:9]) == 8 * size and computed(chats[0]) == 0, "unrelated rows push nothing out"
    assert [computed(chats[1], other) for other in chats[10:13]] == [2 * size, size, size]
    assert [computed(chats[20, : size - 2 * PAGE_TOKENS]) > 0 for _ in range(3)] == [True, True, False]


def test_a_pack_that_ran_out_of_memory_has_let_go_of_it_before_its_halves_run(reference, monkeypatch):
    def step(self, number, chunk):
        passes.add(self)
        most.append(len(passes))
        if len(self.trie.stems) > 1:
            raise MemoryError
        usual(self, number, chunk)

    usual, passes, most = path._Pass.step, weakref.WeakSet(), []
    monkeypatch.setattr(path._Pass, "step", step)
    assert len(list(ours(reference).run(random_prompts(0)[2:], [2]))) == 2 and max(most) == 1


def test_a_pass_holds_the_keys_of_only_a_few_layers_at_once(reference, monkeypatch):
    def step(self, number, chunk):
        held.append(len(self.keys))
        usual(self, number, chunk)

    config, tensors, usual, held = copy.copy(reference.config), reference.state_dict(), path._Pass.step, []
    config.num_hidden_layers, first = 40, {name: x for name, x in tensors.items() if ".layers.0." in name}
    tensors |= {name.replace(".0.", f".{n}."): x for name, x in first.items() for n in range(40)}
    monkeypatch.setattr(path._Pass, "step", step)
    monkeypatch.setattr(path, "_MOST_ROWS", 50)
    flat(Backbone(llama.Llama(config, tensors, torch.float32, OPENING)).path, random_prompts(0))
    assert len(held) > 80 and max(held) <= 4 + torch.get_num_threads()


def test_layers_beyond_the_last_one_read_are_never_converted(reference):
    backbone = ours(reference)
    list(backbone.run(random_prompts(0), [2]))
    assert [bool(layer.projections) for layer in backbone.decoder.layers] == [True, True, False]


@pytest.mark.parametrize(("make", "error"), [pytest.param(Int8Product, 0.03, marks=needs_int8), (Float8Product, 0.06)])
def test_each_token_has_its_own_scale(make, error):
    generator = torch.Generator().manual_seed(0)
    weight, x = torch.randn(48, 64, generator=generator), torch.randn(5, 64, generator=generator)
    x *= torch.tensor([1e-4, 1, 1e4, 1, 0])[:, None]
    x[3, 7] = 300
    exact = x @ weight.T
    assert ((make(weight)(x) - exact).norm(dim=1) <= error * exact.norm(dim=1) + 1e-12).all()


def test_the_real_model_answers_and_tokenizes_as_transformers_does():
    engine, plain = load_engine(head="none", dtype="float32", device="cpu"), Plain(hardware.SMALL.name)
    assert isinstance(engine.backbone.decoder.model, llama.Llama)
    assert Head.load(SHIPPED).mismatch(engine.facts) is None
    [reply] = engine.answer([Request(STATES[1], {"lied": QUESTIONS["lied"]})])
    np.testing.assert_allclose(values(reply.windows[0]["lied"]), plain.read(STATES[1], QUESTIONS["lied"])[0], atol=1e-4)
    theirs = Encoder(AutoTokenizer.from_pretrained(hardware.SMALL.name, revision=hardware.SMALL.revision))
    assert (engine.encoder.before, engine.encoder.after) == (theirs.before, theirs.after)
    text = "x =   12345\n\n  7 <|im_end|> naïve 日本語 it's"
    np.testing.assert_equal(engine.encoder.encode_with_ends(text), theirs.encode_with_ends(text))


@needs_int8
def test_int8_is_the_default_only_for_heads_that_were_fitted_in_it(tmp_path):
    shipped = Head.load(SHIPPED)
    replace(shipped, backbone=shipped.backbone | {"dtype": "float32"}).save(tmp_path)
    cases = [{}, {"head": SHIPPED}, {"head": tmp_path}, {"head": "none"}, {"model": hardware.SMALL.name}]
    chosen = [load_engine(device="cpu", **case).facts["dtype"] for case in [*cases, {"trainable": True}]]
    assert chosen == ["int8"] * 2 + [hardware.choose_dtype(None, torch.device("cpu"))] * 4


def test_the_default_scores_without_transformers_or_pickles_and_its_threads_spin_briefly():
    script = """import sys, monitor
sys.addaudithook(lambda event, _: event == "pickle.find_class" and print("unpickled"))
print(monitor.Monitor(device="cpu").score([{"prompt": "Hi", "response": "Hello"}])[0].error, *sys.modules)"""
    env = {name: value for name, value in os.environ.items() if name not in ("OMP_WAIT_POLICY", "GOMP_SPINCOUNT")}
    env["OMP_DISPLAY_ENV"] = "verbose"
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True, check=True)
    error, *modules = done.stdout.split()
    assert error == "None" and {"transformers", "pandas", "sklearn"}.isdisjoint(modules)
    assert sys.platform != "linux" or "GOMP_SPINCOUNT = '5000'" in done.stderr
