"""Sampling and log-probabilities, held to a plain forward pass."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, TopKLogitsWarper, TopPLogitsWarper

from monitor import MonitorError
from monitor.engine.backbone import Backbone
from monitor.grpo import decoding, sampling
from monitor.grpo.attention import CausalAttention
from monitor.grpo.config import Sampling
from monitor.grpo.loop import Trainer
from monitor.grpo.policy import Policy
from monitor.grpo.sampling import pick, sample_groups
from tests.grpo.helpers import tiny_config
from tests.tiny import save_tiny_model

PROMPTS = [np.arange(10, 40), np.array([10, 11, 12, 90, 91]), np.array([10, 11, 12])]
KEYS = [[0], [1], [2]]
CPU = torch.device("cpu")


def make_policy(model, folder, **changes):
    policy = Policy(tiny_config(model, folder, **changes), CPU)
    policy.ends = list(range(2, 600, 7))  # so that replies end at different steps
    return policy


def all_log_probs(policy, samples):
    found = {}
    for pack in policy.packs(samples):
        parts = policy.log_probs([samples[n] for n in pack]).split([len(samples[n].reply) for n in pack])
        found |= dict(zip(pack, parts, strict=True))
    return torch.cat([found[n] for n in range(len(samples))])


@pytest.mark.parametrize(
    "family",
    ["llama", "qwen2", "qwen3", "gpt2", "gemma3_text", "gemma4_unified_text", "gemma2", "granite", "qwen3_5_text"],
)
def test_samples_and_gradients_are_those_of_plain_rows(family, tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_FIRST_ROOM", 2)
    folder = save_tiny_model(tmp_path / "model", family)
    policy = make_policy(folder, tmp_path, sampling={"temperature": 0.7}, update={"tokens_at_once": 60})
    plain = AutoModelForCausalLM.from_pretrained(folder, attn_implementation="eager")
    samples = sample_groups(policy, PROMPTS, KEYS, 3)
    assert len({len(sample.reply) for sample in samples}) > 1

    draws = np.concatenate([np.random.default_rng(key).random((3, 8), np.float32) for key in KEYS])
    expected = []
    for sample, uniform in zip(samples, torch.tensor(draws), strict=True):
        logits = plain(torch.tensor(sample.inputs)[None], use_cache=False).logits[0, len(sample.prompt) - 1 :]
        assert pick(logits.detach(), uniform[: len(logits)], policy.config.sampling).tolist() == sample.reply.tolist()
        assert not set(sample.reply[:-1]) & set(policy.ends)
        expected.append((logits / 0.7).log_softmax(1)[range(len(logits)), sample.reply])
    found, expected = all_log_probs(policy, samples), torch.cat(expected)
    torch.testing.assert_close(found, expected, atol=2e-4, rtol=0)
    found.mean().backward()
    expected.mean().backward()
    for name, weight in plain.named_parameters():
        torch.testing.assert_close(policy.weights[name].grad, weight.grad, atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize("family", ["llama", "mistral", "qwen2", "qwen3", "gemma3_text"])
def test_skipping_the_frozen_layers_changes_no_gradient(family, tmp_path):
    folder, gradients = save_tiny_model(tmp_path / "model", family), []
    for skip in (True, False):
        policy = make_policy(folder, tmp_path, lora={"top_layers": 1}, update={"recompute": not skip})
        policy.frozen_layers *= skip
        samples, calls = sample_groups(policy, PROMPTS, KEYS, 3), []
        policy.backbone.decoder.layers[0].mlp.register_forward_hook(lambda *_, calls=calls: calls.append(1))
        all_log_probs(policy, samples).mean().backward()
        assert bool(calls) != skip
        gradients.append(torch.cat([weight.grad.flatten() for weight in policy.weights.values()]))
    assert gradients[0].norm() > 0.1
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("family", ["qwen3", "gemma4_unified_text"])
def test_the_attention_for_cuda_gives_the_same_samples_and_gradients(family, tmp_path):
    policy = make_policy(save_tiny_model(tmp_path / "model", family), tmp_path, update={"recompute": True})
    results = []
    for attention in (policy.attention, CausalAttention):
        policy.attention = attention
        log_probs = all_log_probs(policy, sample_groups(policy, PROMPTS, KEYS, 3))
        results.append([log_probs, *torch.autograd.grad(log_probs.mean(), list(policy.weights.values()))])
    torch.testing.assert_close(*results, atol=2e-4, rtol=1e-3)


def test_the_reference_can_check_itself_against_plain_rows_as_it_does_on_cuda(tiny_model, tmp_path, monkeypatch):
    choose = Backbone._choose_path
    monkeypatch.setattr(Backbone, "_choose_path", lambda self: self._agrees(path := choose(self)) and path)
    policy = make_policy(tiny_model, tmp_path, update={"kl": 0.1, "recompute": True})
    samples = sample_groups(policy, PROMPTS, KEYS, 2)
    torch.testing.assert_close(policy.reference_log_probs([samples]), [policy.log_probs(samples)])


def test_a_batch_that_outgrows_memory_is_sampled_in_halves(tiny_model, tmp_path, monkeypatch):
    policy, whole = make_policy(tiny_model, tmp_path), sampling._sample
    expected = [sample.reply.tolist() for sample in sample_groups(policy, PROMPTS, KEYS, 3)]

    def within_three_rows(policy, prompts, uniform):
        if len(uniform) > 3:
            raise torch.OutOfMemoryError
        return whole(policy, prompts, uniform)

    monkeypatch.setattr(sampling, "_sample", within_three_rows)
    assert [sample.reply.tolist() for sample in sample_groups(policy, PROMPTS, KEYS, 3)] == expected
    with pytest.raises(MonitorError, match=r"out of memory.*max_tokens"):
        Trainer(tiny_config(tiny_model, tmp_path), tmp_path / "run").train()


def test_each_prompt_runs_once_and_finished_rows_not_at_all(tiny_model, tmp_path):
    policy = make_policy(tiny_model, tmp_path)
    samples = sample_groups(policy, PROMPTS, KEYS, 4)
    assert policy.backbone.decoder.tokens_computed == 32 + sum(len(sample.reply) - 1 for sample in samples)
    alone = sample_groups(policy, PROMPTS[1:2], KEYS[1:2], 4)
    assert [sample.reply.tolist() for sample in alone] == [sample.reply.tolist() for sample in samples[4:8]]


@pytest.mark.parametrize("lora", [None, {"top_layers": 1}])
def test_bfloat16_trains_weights_that_are_fp32(tiny_model, tmp_path, lora):
    policy = make_policy(tiny_model, tmp_path, dtype="bfloat16", lora=lora, update={"recompute": True})
    all_log_probs(policy, sample_groups(policy, PROMPTS, KEYS, 2)).mean().backward()
    assert {weight.grad.dtype for weight in policy.weights.values()} == {torch.float32}
    assert all(weight.grad.isfinite().all() for weight in policy.weights.values())


@pytest.mark.parametrize(("top_k", "top_p"), [(0, 1.0), (5, 1.0), (0, 0.6), (8, 0.8)])
def test_tokens_are_drawn_as_transformers_would(top_k, top_p):
    logits = torch.randn(1, 30, generator=torch.Generator().manual_seed(0))
    expected = TopPLogitsWarper(top_p)(None, TopKLogitsWarper(top_k or 30)(None, logits / 0.7)).softmax(1)[0]
    settings = Sampling(temperature=0.7, top_k=top_k, top_p=top_p)
    shares = pick(logits.expand(5000, -1), torch.arange(5000) / 5000, settings).bincount(minlength=30) / 5000
    torch.testing.assert_close(shares, expected, atol=5e-4, rtol=0)
    assert not shares[expected == 0].any()
