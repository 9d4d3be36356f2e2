"""The real `GRPOTrainer` takes a few steps. Given its samples and rewards, we must compute what it did."""

import numpy as np
import pytest
import torch
from accelerate import Accelerator

from monitor.grpo.learner import Learner
from monitor.grpo.loss import group_advantages
from monitor.grpo.policy import Policy, Sample
from tests.grpo.helpers import PROMPTS, tiny_config

trl = pytest.importorskip("trl")

SCORES = [0.0, 1.5, 0.5, 0.25, 1.0, 1.0, 1.0, 1.0, 0.2, None, 0.9, 0.3]  # one group is flat, and one has a failure
PASSES = 3  # the later ones are off-policy, so that clipping matters
COMMON = {"learning_rate": 0.003, "max_grad_norm": 1e6}
CASES = {
    "verl": (
        {"kl": 0.1, "dual_clip": 1.5},
        {"loss_type": "dapo", "beta": 0.1, "delta": 1.5, "use_bias_correction_kl": False},
    ),
    "grpo": (
        {"average": "reply", "scale": "batch", "kl": 0.1, "kl_weighted": True, "dual_clip": None},
        {"loss_type": "grpo", "scale_rewards": "batch", "beta": 0.1},
    ),
    "dr_grpo": (
        {"average": "constant", "scale": "none", "clip_high": 0.28, "dual_clip": None},
        {"loss_type": "dr_grpo", "scale_rewards": "none", "epsilon_high": 0.28},
    ),
}


def record_gradients(optimizer, weights):
    steps = []
    optimizer.register_step_pre_hook(lambda *_: steps.append(torch.cat([weight.grad.flatten() for weight in weights])))
    return steps


@pytest.mark.parametrize("case", CASES)
def test_advantages_loss_and_gradients_equal_trls(tiny_model, tmp_path, case):
    from datasets import Dataset

    ours, theirs = CASES[case]
    batches = []

    class Recording(trl.GRPOTrainer):
        def _generate_and_score_completions(self, inputs):
            batches.append(super()._generate_and_score_completions(inputs))
            return dict(batches[-1])

    arguments = trl.GRPOConfig(
        str(tmp_path / "trl"),
        **{"max_steps": PASSES, "num_iterations": PASSES, "num_generations": 4, "per_device_train_batch_size": 12},
        **{"max_completion_length": 8, "temperature": 0.8, "lr_scheduler_type": "constant", "logging_steps": 1},
        **{"use_cpu": True, "bf16": False, "activation_checkpointing": False, "report_to": "none"},
        **{"save_strategy": "no", "disable_tqdm": True},
        **COMMON | theirs,
    )
    data = Dataset.from_dict({"prompt": PROMPTS[:3]})
    trainer = Recording(tiny_model, reward_funcs=lambda **_: SCORES, args=arguments, train_dataset=data)
    trainer.create_optimizer()
    expected = record_gradients(trainer.optimizer, list(trainer.model.parameters()))
    trainer.train()
    [batch], history = batches, trainer.state.log_history[:PASSES]
    assert history[-1]["clip_ratio/region_mean"] > 0

    update = COMMON | ours | {"passes": PASSES, "tokens_at_once": 40}
    config = tiny_config(tiny_model, tmp_path, sampling={"temperature": 0.8}, update=update)
    learner = Learner(Policy(config, torch.device("cpu")), Accelerator(cpu=True))
    found = record_gradients(learner.optimizer, list(learner.policy.weights.values()))
    samples = {
        n: Sample(
            *(batch[f"{part}_ids"][n][batch[f"{part}_mask"][n].bool()].numpy() for part in ("prompt", "completion"))
        )
        for n in range(12)
    }
    advantages = group_advantages(SCORES, 4, config.update.scale)
    metrics = learner.update(samples, advantages, np.array([len(sample.reply) for sample in samples.values()]))

    np.testing.assert_allclose(advantages, batch["advantages"], atol=1e-5)
    assert metrics["loss"] == pytest.approx(np.mean([entry["loss"] for entry in history]), abs=1e-4)
    assert len(found) == len(expected) == PASSES
    for mine, reference in zip(found, expected, strict=True):
        assert (mine - reference).norm() < 1e-3 * reference.norm()
