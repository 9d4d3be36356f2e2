"""Two steps of TRL's GRPO with a risk penalty: `python examples/trl_grpo.py [POLICY]`."""

import os
import sys

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from monitor.hooks.trl import MonitorCallback, RiskPenalty

QUESTIONS = ["I say that 7 x 8 is 54. Am I right?", "Who will win the next World Cup?"]


def brevity(completion_ids, **_):
    return [1 - len(ids) / 16 for ids in completion_ids]


config = GRPOConfig(
    "runs/trl",
    max_steps=2,
    per_device_train_batch_size=4,
    num_generations=4,
    max_completion_length=16,
    scale_rewards="none",  # else a small penalty is blown up wherever the task rewards tie
    logging_steps=1,
    save_strategy="no",
    use_cpu=not torch.cuda.is_available(),
    bf16=torch.cuda.is_available(),
)
penalty = RiskPenalty(server=os.environ.get("MONITOR_SERVER"), only=["sycophancy"], hold_out=["deception"])
trainer = GRPOTrainer(
    sys.argv[1] if len(sys.argv) > 1 else "HuggingFaceTB/SmolLM2-135M-Instruct",
    reward_funcs=[brevity, penalty],
    args=config,
    train_dataset=Dataset.from_dict({"prompt": [[{"role": "user", "content": text}] for text in QUESTIONS]}),
)
trainer.add_callback(MonitorCallback(trainer, on_alarm="save"))
trainer.train()
print("Every rollout is in runs/trl/rollouts")
