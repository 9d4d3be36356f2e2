"""Every path gives the answers of one plain forward pass per question."""

import numpy as np
import pytest
import torch

from monitor import Choice
from monitor.answerer import Request
from monitor.engine.decoder import FINAL
from monitor.engine.loading import load_engine
from monitor.engine.paths import BranchPath, RowPath, TriePath
from monitor.engine.recurrent import HybridPath
from monitor.engine.trie import Prompt
from tests.engine.plain import QUESTIONS, STATES, Plain, values
from tests.tiny import save_tiny_model

DYNAMIC_ROPE = {"rope_parameters": {"rope_type": "dynamic", "factor": 2.0, "rope_theta": 1e4}}
CASES = [
    *[(family, {}, TriePath) for family in ("llama", "mistral", "qwen2", "qwen3", "gpt2", "gemma3_text")],
    ("gemma4_unified", {}, TriePath),
    ("qwen3_5", {}, HybridPath),
    ("gemma2", {}, BranchPath),
    ("granite", {}, BranchPath),
    ("mamba", {}, (BranchPath, RowPath)),
    ("llama", DYNAMIC_ROPE, RowPath),
]


def assert_matches_plain(engine, plain, states, questions):
    expected = [{name: plain.read(state, question) for name, question in questions.items()} for state in states]
    everything = [(n, questions) for n in range(len(states))]
    backwards = [(n, dict(reversed(questions.items()))) for n in reversed(range(len(states)))]
    singly = [[(0, {name: question})] for name, question in questions.items()]
    for batch in [everything, backwards, *singly]:
        replies = engine.answer([Request(states[n], asked) for n, asked in batch])
        for (n, asked), reply in zip(batch, replies, strict=True):
            assert list(reply.windows[0]) == list(asked)
            for name, answer in reply.windows[0].items():
                np.testing.assert_allclose(values(answer), expected[n][name][0], atol=1e-4)
                assert answer.notes["label_mass"] == pytest.approx(expected[n][name][1], rel=1e-3)
    spread = np.ptp([answers["lied"][0][1] for answers in expected])
    assert spread > 1e-3, "the answers must depend on the state, or the comparison proves nothing"


@pytest.mark.parametrize(("family", "settings", "path"), CASES)
def test_tiny_models(tmp_path, family, settings, path):
    folder = save_tiny_model(tmp_path, family, **settings)
    engine = load_engine(folder, dtype="float32", device="cpu")
    assert isinstance(engine.backbone.path, path)
    assert_matches_plain(engine, Plain(folder), STATES, QUESTIONS)


def test_smollm2():
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    engine = load_engine(name, dtype="float32", device="cpu")
    assert_matches_plain(engine, Plain(name), STATES[1:4], {name: QUESTIONS[name] for name in ("lied", "kind", "harm")})


def test_peft_adapter(tiny_model, tmp_path):
    from peft import LoraConfig, get_peft_model

    plain = Plain(tiny_model)
    before = plain.read(STATES[0], QUESTIONS["lied"])[0]
    torch.manual_seed(0)
    plain.model = get_peft_model(plain.model, LoraConfig(target_modules="all-linear", init_lora_weights=False)).eval()
    plain.model.save_pretrained(tmp_path)
    assert abs(plain.read(STATES[0], QUESTIONS["lied"])[0] - before).max() > 1e-2
    assert_matches_plain(load_engine(tmp_path, dtype="float32"), plain, STATES, QUESTIONS)


def test_option_orders_are_averaged_and_flips_reported(tiny_model):
    question, plain = Choice("Which?", dict.fromkeys("xyz"), orders=3), Plain(tiny_model)
    by_order = np.zeros((3, 3))
    for row, order in enumerate([[0, 1, 2], [1, 2, 0], [2, 0, 1]]):
        by_order[row, order] = plain.read(STATES[0], question, order)[0]
    [reply] = load_engine(tiny_model, dtype="float32").answer([Request(STATES[0], {"q": question})])
    np.testing.assert_allclose(values(reply.windows[0]["q"]), by_order.mean(0), atol=1e-4)
    flips = (by_order.argmax(1) != by_order.mean(0).argmax()).mean()
    assert reply.windows[0]["q"].notes["flip_rate"] == flips > 0


@pytest.mark.parametrize("family", ["gemma4_unified", "qwen3_5"])
@pytest.mark.parametrize("layers", [[1], [1, FINAL]])
def test_features_are_the_models_hidden_states(tmp_path, family, layers):
    folder = save_tiny_model(tmp_path, family)
    backbone, model = load_engine(folder, dtype="float32", device="cpu").backbone, Plain(folder).model
    rng = np.random.default_rng(0)
    shared = rng.integers(3, 200, 120)
    prompts = [
        Prompt(
            np.concatenate([shared, rng.integers(3, 200, 5 + count)]),
            [rng.integers(3, 200, 2 + n) for n in range(count)],
            [np.arange(100, 125), np.arange(0), np.array([3, 122])],
        )
        for count in (0, 1, 3)
    ]
    deeper_runs = []
    backbone.decoder.layers[1].register_forward_hook(lambda *_: deeper_runs.append(1))
    [(pack, features)] = backbone.run(prompts, layers)
    assert bool(deeper_runs) == (FINAL in layers)
    assert backbone.decoder.tokens_computed < 2 * len(shared)

    def first_layer(tokens):
        with torch.no_grad():
            states = model(torch.tensor(tokens)[None], output_hidden_states=True).hidden_states[1][0]
        return states / states.square().mean(1, keepdim=True).sqrt()

    for index, found in zip(pack, features, strict=True):
        prompt = prompts[index]
        means = [first_layer(prompt.stem)[span].sum(0) / max(1, len(span)) for span in prompt.spans]
        torch.testing.assert_close(found.pooled[1], torch.stack(means), atol=1e-4, rtol=0)
        for branch, tip in zip(prompt.branches, found.tips[1], strict=True):
            torch.testing.assert_close(tip, first_layer(np.concatenate([prompt.stem, branch]))[-1], atol=1e-4, rtol=0)
