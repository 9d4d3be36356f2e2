"""A LoRA fit and GRPO steps on the card."""

import numpy as np
import pytest
import torch

from monitor import Noul
from monitor.answerer import Request
from monitor.engine.head import Head
from monitor.engine.loading import load_engine
from tests.tiny import save_tiny_model

PRESET_UPDATE = {"kl": 0.05, "recompute": True, "tokens_at_once": 60}


@pytest.mark.parametrize(("family", "dtype"), [("qwen3", "float32"), ("qwen3", "bfloat16"), ("qwen3_5", "bfloat16")])
def test_an_adapter_learns_and_its_head_answers(device, tmp_path, family, dtype):
    pytest.importorskip("peft")
    from monitor.fitting.features import Extractor
    from monitor.fitting.lora import Lesson, train_adapter

    rng, questions = np.random.default_rng(0), {"digits": Noul("Is `response` a number?")}
    states = [{"prompt": "Go", "response": "".join(rng.choice([*("wxyz", "0123")[n % 2]], 30))} for n in range(36)]
    engine = load_engine(save_tiny_model(tmp_path / "model", family), dtype=dtype, device=str(device), trainable=True)
    engine.backbone.compile()  # as a long extraction would
    extract, first_layer = Extractor(engine, [2]), engine.backbone.decoder.layers[0]
    lessons = [
        Lesson(*extract.windows(state), read.blocks(), {"digits": np.eye(2)[n % 2]})
        for n, (state, [read]) in enumerate(zip(states, extract(states[:24], ["here"] * 24), strict=False))
    ]
    before, forward = torch.nn.utils.parameters_to_vector(first_layer.parameters()), first_layer.forward
    probes = train_adapter(engine, lessons, questions, 2, 3, 0, tmp_path / "adapter")
    assert (torch.nn.utils.parameters_to_vector(first_layer.parameters()) != before).any()
    assert first_layer.forward == forward

    engine.head = Head.of(engine.facts, probes.values())
    unseen = engine.answer(Request(state, questions) for state in states[24:])
    assert [reply.windows[0]["digits"].noul > 0.5 for reply in unseen] == [False, True] * 6


@pytest.fixture
def config_for(device, tmp_path):
    for library in ("accelerate", "peft", "pydantic", "scipy"):
        pytest.importorskip(library)
    from tests.grpo.helpers import tiny_config

    def make(family, **changes):
        model, place = save_tiny_model(tmp_path / "model", family), "cpu" if device.type == "cpu" else "auto"
        return tiny_config(model, tmp_path, device=place, update=PRESET_UPDATE, **changes)

    return make


@pytest.mark.parametrize("family", ["qwen3", "gemma3_text", "qwen3_5_text"])
def test_samples_and_gradients_equal_the_cpus(device, config_for, family):
    from monitor.grpo.policy import Policy
    from monitor.grpo.sampling import sample_groups
    from tests.grpo.test_policy import CPU, KEYS, PROMPTS, all_log_probs

    config, results = config_for(family), []
    for place in (device, CPU):
        policy = Policy(config, place)
        samples = sample_groups(policy, PROMPTS, KEYS, 3)
        log_probs = all_log_probs(policy, samples)
        gradients = torch.autograd.grad(log_probs.mean(), list(policy.weights.values()))
        results.append([[sample.reply for sample in samples], log_probs, gradients])
    torch.testing.assert_close(*results, atol=3e-4, rtol=1e-3, check_device=False)


@pytest.mark.parametrize("lora", [None, {"top_layers": 1}])
def test_grpo_learns_in_bfloat16_and_resumes(device, config_for, tmp_path, lora):
    from monitor.grpo.loop import Trainer

    config = config_for("qwen3", dtype="bfloat16", lora=lora, steps=2)
    Trainer(config, tmp_path / "run").train()
    trainer = Trainer(config.model_copy(update={"steps": 3}), tmp_path / "run")
    first, _, resumed = trainer.train().steps
    assert first["grad_norm"] > 0 and first["kl"] < 1e-4 < resumed["kl"], "the policy should leave its reference"
    for weight in trainer.policy.weights.values():
        state = trainer.learner.optimizer.state[weight]
        assert (weight.device.type, state["exp_avg"].dtype, state["step"]) == (device.type, torch.float32, 3)
