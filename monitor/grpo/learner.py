"""Turn scored samples into optimizer steps, on one process or many."""

import math
from statistics import fmean
from typing import Any

import numpy as np
import torch

from monitor.errors import MonitorError
from monitor.grpo.loss import token_losses, token_weights
from monitor.grpo.policy import Policy, Sample


class Learner:
    def __init__(self, policy: Policy, accelerator: Any) -> None:
        self.policy, self.accelerator, self.settings = policy, accelerator, policy.config.update
        self.optimizer = torch.optim.AdamW(
            policy.weights.values(),
            lr=self.settings.learning_rate,
            betas=(self.settings.betas[0], self.settings.betas[1]),
            weight_decay=self.settings.weight_decay,
            fused=True,
        )

    def update(self, samples: dict[int, Sample], advantages: np.ndarray, lengths: np.ndarray) -> dict[str, float]:
        """`advantages` and `lengths` cover the whole step. `samples` are this process's, by their place in it."""
        settings, sampling = self.settings, self.policy.config.sampling
        size = (settings.prompts or sampling.prompts) * sampling.group
        batches = [range(start, start + size) for start in range(0, len(lengths), size)]
        weights = np.concatenate(
            [token_weights(lengths[rows], settings.average, sampling.max_tokens) for rows in batches]
        )
        # Without a KL term, a reply with no advantage has no gradient, so it is not run.
        useful = [[n for n in rows if n in samples and (advantages[n] or settings.kl)] for rows in batches]
        packs = [[[rows[n] for n in pack] for pack in self.policy.packs([samples[n] for n in rows])] for rows in useful]

        packed = {pack[0]: [samples[n] for n in pack] for batch in packs for pack in batch}  # by a pack's first row
        with torch.no_grad():  # before any update; the first mini-batch supplies its own
            old = {pack[0]: self.policy.log_probs(packed[pack[0]]) for batch in packs[1:] for pack in batch}
        reference = {}
        if settings.kl:
            reference = dict(zip(packed, self.policy.reference_log_probs(list(packed.values())), strict=True))

        metrics = []
        for batch in packs * settings.passes:
            totals = torch.zeros(2, device=self.policy.device)
            for pack in batch:
                log_probs = self.policy.log_probs(packed[pack[0]])
                advantage, weight = (log_probs.new_tensor(x[pack].repeat(lengths[pack])) for x in (advantages, weights))
                before = old.setdefault(pack[0], log_probs.detach())
                losses, kl = token_losses(log_probs, before, reference.get(pack[0]), advantage, settings)
                loss = (losses * weight).sum()
                loss.backward()
                totals += torch.stack([loss, (kl * weight).sum()]).detach()
            metrics.append([*self.accelerator.reduce(totals, "sum").tolist(), self._step()])
        means = dict(zip(("loss", "kl", "grad_norm"), map(fmean, zip(*metrics, strict=True)), strict=True))
        return {name: value for name, value in means.items() if name != "kl" or settings.kl}

    def _step(self) -> float:
        """Processes run different numbers of packs, so gradients are summed here, and not during the backward pass."""
        weights = list(self.policy.weights.values())
        for weight in weights:
            if weight.grad is None:
                weight.grad = torch.zeros_like(weight)
            if self.accelerator.num_processes > 1:
                weight.grad = self.accelerator.reduce(weight.grad, "sum")
        norm = float(torch.nn.utils.clip_grad_norm_(weights, self.settings.max_grad_norm))
        if not math.isfinite(norm):
            raise MonitorError("the gradient is not finite; lower update.learning_rate, or set `dtype: float32`")
        self.optimizer.step()
        self.optimizer.zero_grad()
        return norm
