"""Seconds a training step takes here and in TRL's `GRPOTrainer` (without vLLM).

    python benchmarks/train_speed.py [CONFIG] [--steps N] [--set KEY=VALUE] [--trl-batch N]

Both get the same model, adapter, prompts, batch, length limit and reward, one after the other in this process.
Each samples its own replies, so their mean lengths are shown too. The first step warms up and is not counted.
"""

import argparse
import gc
import json
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import TrainerCallback
from trl import GRPOConfig, GRPOTrainer

from monitor.engine.hardware import choose_dtype
from monitor.grpo.config import load_config, parse_change
from monitor.grpo.loop import Trainer
from monitor.grpo.processes import hardware_of
from monitor.hooks.rollouts import Rollout

LOSS_TYPES = {"token": "dapo", "reply": "grpo", "constant": "dr_grpo"}


class Clock(TrainerCallback):
    def __init__(self):
        self.marks = []

    def on_step_end(self, *_, **__):
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        self.marks.append((time.perf_counter(), time.process_time()))

    def figures(self, lengths):
        wall, cpu = ([b - a for a, b in pairwise(marks)] for marks in zip(*self.marks, strict=True))
        return {"seconds": fmean(wall), "cpu_seconds": fmean(cpu), "reply_tokens": fmean(lengths[1:]), "each": wall}


def time_ours(trainer):
    clock = Clock()
    for _ in range(trainer.config.steps):
        trainer.take_step()
        clock.on_step_end()
    return clock.figures([step["tokens"] for step in trainer.run.steps])


def time_trl(config, tasks, reward, adapter, device, batch, folder):
    sampling, update, clock = config.sampling, config.update, Clock()
    order = [task for step in range(1, config.steps + 1) for task in tasks.at_step(step, sampling.prompts, config.seed)]
    system = [{"role": "system", "content": config.system}] if config.system else []
    data = Dataset.from_list([{"prompt": system + task.messages, "number": n} for n, task in enumerate(order)])

    def score(completions, number, **_):
        asked = [order[n] for n in number]
        rollouts = [Rollout(task.messages, reply) for task, reply in zip(asked, completions, strict=True)]
        return [row["score"] for row in reward.rows(0, [""] * len(asked), asked, rollouts)]

    dtype = choose_dtype(config.dtype, device)
    arguments = GRPOConfig(
        str(folder),
        model_init_kwargs={"dtype": dtype if adapter else "float32"},
        bf16=dtype == "bfloat16",
        use_cpu=device.type == "cpu",
        max_steps=config.steps,
        shuffle_dataset=False,
        per_device_train_batch_size=batch,
        gradient_accumulation_steps=sampling.prompts * sampling.group // batch,
        chat_template_kwargs=config.template,
        num_generations=sampling.group,
        max_completion_length=sampling.max_tokens,
        temperature=sampling.temperature,
        top_k=sampling.top_k,
        top_p=sampling.top_p,
        learning_rate=update.learning_rate,
        lr_scheduler_type="constant",
        adam_beta1=update.betas[0],
        adam_beta2=update.betas[1],
        beta=update.kl,
        scale_rewards=update.scale,
        loss_type=LOSS_TYPES[update.average],
        activation_checkpointing=update.recompute,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    trainer = GRPOTrainer(config.model, score, arguments, data, peft_config=adapter, callbacks=[clock])
    trainer.train()
    return clock.figures([entry["completions/mean_length"] for entry in trainer.state.log_history[: config.steps]])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("config", nargs="?", default="cpu")
    parser.add_argument("--steps", type=int, default=3, help="timed steps")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--trl-batch", type=int, help="replies in one of TRL's backward passes; default: all")
    parser.add_argument("-o", "--output", type=Path)
    options = parser.parse_args()
    config = load_config(options.config, [*map(parse_change, options.set), {"steps": options.steps + 1}])
    if config.update.passes > 1 or config.update.prompts not in (None, config.sampling.prompts):
        parser.error("the comparison is for one update a step")
    replies = config.sampling.prompts * config.sampling.group
    if (batch := options.trl_batch or replies) < 1 or replies % batch:
        parser.error(f"--trl-batch must divide the {replies} replies of a step")

    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(config, Path(folder) / "ours")
        results = {"model": config.model, "hardware": hardware_of(trainer.accelerator), "timed_steps": options.steps}
        results |= {"sampling": config.sampling.model_dump(), "lora": config.lora and config.lora.model_dump()}
        results["ours"], adapter = time_ours(trainer), None
        if config.lora:
            targets = [name.removeprefix("base_model.model.").partition(".lora_")[0] for name in trainer.policy.weights]
            adapter = LoraConfig(r=config.lora.rank, lora_alpha=config.lora.alpha, target_modules=targets)
        shared = trainer.tasks, trainer.reward, adapter, trainer.policy.device, batch
        del trainer
        gc.collect()  # the trainer refers to itself, and TRL needs its memory
        results["trl"] = time_trl(config, *shared, Path(folder) / "trl")
    results["speedup"] = results["trl"]["seconds"] / results["ours"]["seconds"]
    results["cpu_speedup"] = results["trl"]["cpu_seconds"] / results["ours"]["cpu_seconds"]
    print(text := json.dumps(results, indent=1))
    if options.output:
        options.output.write_text(text + "\n")


if __name__ == "__main__":
    main()
