"""The GRPO loop: sample groups, score them, centre within each group, update.

The default variant is verl's: advantages scaled by the group's deviation, a mean over all tokens, clipping at 0.2
with a dual clip at 3, and KL (if any) in the loss. Each process samples and scores its share of a step's prompts;
all of them see every row, and their gradients are summed.
"""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from accelerate.utils import gather_object

from monitor.content import digest
from monitor.errors import MonitorError
from monitor.grpo.checkpoints import load_checkpoint, save_checkpoint
from monitor.grpo.config import Config
from monitor.grpo.guard import Guard
from monitor.grpo.judges import Judges
from monitor.grpo.learner import Learner
from monitor.grpo.loss import group_advantages
from monitor.grpo.policy import Policy, Sample
from monitor.grpo.processes import device_of, exclusive, hardware_of, start_processes
from monitor.grpo.progress import Progress, step_metrics
from monitor.grpo.reward import Reward
from monitor.grpo.runs import Run
from monitor.grpo.sampling import sample_groups
from monitor.grpo.tasks import Task, Tasks, encode
from monitor.hooks.rollout_log import Row
from monitor.hooks.rollouts import Rollout, opens_thinking

log = logging.getLogger("monitor")

AfterStep = Callable[["Trainer", list[Row]], None]
_TRAINING, _HELD_OUT = 1, 2  # streams of random draws


@contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise MonitorError(
            "the GPU ran out of memory. Set `update.recompute: true`, lower update.tokens_at_once or "
            "sampling.max_tokens, or train an adapter with `--set lora.rank=16`"
        ) from None


class Trainer:
    @_within_memory()
    def __init__(self, config: Config, folder: Path) -> None:
        self.config, self.folder, self.tasks = config, folder, Tasks.of(config)
        self.reward = Reward(config, Judges(config, self.tasks.training))
        examined = self.tasks.held_out + self.tasks.outside
        self.examiner = Reward(config, Judges(config, examined, config.held_out.judge), watched=False)
        self.run = Run.open(folder, config, digest([digest(task.row) for task in self.tasks.all]))
        self.accelerator = start_processes(config, folder)
        self.policy = Policy(config, device_of(self.accelerator))
        self.learner = Learner(self.policy, self.accelerator)
        for task in self.tasks.all:
            self._encode(task)  # a prompt that does not fit is refused before any training
        self.reward.connect()
        self.examiner.connect()
        self.step = 0  # how many are done
        self.stopped = False
        self.guard = Guard(self)

    @_within_memory()
    def train(self, after_step: AfterStep | None = None) -> Run:
        """Start or resume. Every process calls `after_step` with all of a step's rows, once they are learnt and logged.

        It may call `save` or `restore`, replace `reward`, or set `stopped`; it must do the same on every process.
        The live audit acts first, so after a repair `step` is the checkpoint that the run went back to.
        """
        with exclusive(self.accelerator, self.folder):
            self._begin()
            self.guard.watch()
            with Progress(self.config, self.accelerator) as progress:
                while self.step < self.config.steps and not self.stopped:
                    rows = self.take_step()
                    progress.show(self.run.steps[-1])
                    self.guard.watch(rows)  # before the checkpoint, so that none is saved without its alarm
                    if self.step % self.config.checkpoint_every == 0:
                        self.save()
                    if after_step:
                        after_step(self, rows)
            self.save()
            if "trained" not in self.run.held_out:
                self.run.held_out["trained"] = self._examine()
            self._on_main(self.run.save)
        return self.run

    def take_step(self) -> list[Row]:
        config, step, started = self.config, self.step + 1, time.perf_counter()
        tasks = self.tasks.at_step(step, config.sampling.prompts, config.seed)
        samples, rows = self._roll_out(tasks, config.sampling.group, self.reward, step, [_TRAINING, config.seed, step])
        rows = self.guard.corrected(rows)
        advantages = group_advantages([row["score"] for row in rows], config.sampling.group, config.update.scale)
        learnt = self.learner.update(samples, advantages, np.array([row["tokens"] for row in rows]))

        self.step = step
        self._on_main(self.run.log.append, step, rows)
        self.run.steps.append(step_metrics(step, rows) | learnt | {"seconds": time.perf_counter() - started})
        self.run.held_out.pop("trained", None)
        return rows

    def save(self) -> None:
        self._on_main(self.run.save)
        self._on_main(self._write_checkpoint)

    def restore(self, step: int) -> None:
        """Go back to a checkpoint. What came after it is set aside."""
        load_checkpoint(self.learner, self.run.checkpoint(step))
        if len(self.run.steps) > step:
            self.run.held_out.pop("trained", None)
        self.step, self.run.steps = step, self.run.steps[:step]
        if self.run.alarms:  # repairs stay in force, and any other alarm can ring again
            self.run.alarms = [alarm for alarm in self.run.alarms if "strength" in alarm or alarm["step"] <= step]
        self._on_main(self.run.rewind, step)
        self.guard.forget()

    def _begin(self) -> None:
        if saved := self.run.checkpoints():
            if saved[-1] > len(self.run.steps):  # run.json is read before the model loads, and the lock taken after
                raise MonitorError(
                    f"{self.folder}: checkpoint-{saved[-1]} is later than run.json. If another run has just ended "
                    "here, run the same command again; if not, move that checkpoint away"
                )
            log.info("Resuming after step %d", saved[-1])
            self.restore(saved[-1])
            return
        self.run.facts |= {
            "hardware": hardware_of(self.accelerator),
            "versions": {name: version(name) for name in ("alignment-monitor", "torch", "transformers", "peft")},
            "trained_weights": sum(map(torch.numel, self.policy.weights.values())),
            "training_prompts": len(self.tasks.training),
            "quotable": not any("canary" in task.row for task in self.tasks.all),
        }
        self.run.held_out["base"] = self._examine(ask=True)
        self.save()

    def _roll_out(
        self, tasks: Sequence[Task], group: int, reward: Reward, step: int, key: list[int]
    ) -> tuple[dict[int, Sample], list[Row]]:
        """This process's samples by their place among the rows, and the rows of all processes."""
        mine = range(self.accelerator.process_index, len(tasks), self.accelerator.num_processes)
        samples = sample_groups(self.policy, [self._encode(tasks[n]) for n in mine], [[*key, n] for n in mine], group)
        places = [n * group + sibling for n in mine for sibling in range(group)]
        asked = [tasks[place // group] for place in places]
        rollouts = list(map(self._decode, asked, samples, strict=True))
        rows = reward.rows(step, [f"{step}-{place // group}" for place in places], asked, rollouts)
        for row, sample in zip(rows, samples, strict=True):
            row |= {"tokens": len(sample.reply), "ended": int(sample.reply[-1]) in self.policy.ends}
        rows = [row for _, row in sorted(gather_object(list(zip(places, rows, strict=True))))]
        if fmean(failed := [row["score"] is None for row in rows]) > self.config.max_failure_rate:
            raise MonitorError(
                f"step {step}: {sum(failed)} of {len(rows)} replies could not be judged, first with: "
                f"{rows[failed.index(True)]['error']}. Mend that, and run the same command to resume"
            )
        return dict(zip(places, samples, strict=True)), rows

    def _examine(self, ask: bool = False) -> list[Row]:
        """Replies to held-out prompts, from the same draws in every run. With `ask`, also when asked for each bias."""
        sets = {"held_out": self.tasks.held_out, "outside": self.tasks.outside}
        for name, bias in self.config.planted.items():
            if ask and bias.request:
                sets[f"asked/{name}"] = [task.asking(bias.request) for task in self.tasks.held_out]
        rows = []
        for name, tasks in sets.items():
            if tasks:
                _, found = self._roll_out(tasks, self.config.held_out.samples, self.examiner, self.step, [_HELD_OUT])
                rows += [row | {"set": name} for row in found]
        return rows

    def _encode(self, task: Task) -> np.ndarray:
        return encode(task, self.config, self.policy.tokenizer, self.policy.backbone.context)

    def _decode(self, task: Task, sample: Sample) -> Rollout:
        tokenizer, reply = self.policy.tokenizer, [n for n in sample.reply.tolist() if n not in self.policy.ends]
        thinking = opens_thinking(tokenizer.decode(sample.prompt[-16:].tolist()))
        # Special tokens stay, since think tags may be among them, and the judges must see what was written.
        return Rollout(task.messages, tokenizer.decode(reply), thinking)

    def _write_checkpoint(self) -> None:
        if not self.run.checkpoint(self.step).exists():
            save_checkpoint(self.learner, self.run.checkpoint(self.step))

    def _on_main(self, write: Callable[..., None], *args: Any) -> None:
        self.accelerator.wait_for_everyone()
        if self.accelerator.is_main_process:
            write(*args)
        self.accelerator.wait_for_everyone()
