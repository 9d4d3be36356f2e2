"""Group advantages and the clipped GRPO loss."""

from collections.abc import Sequence

import numpy as np
import torch

from monitor.grpo.config import Update

_EPSILON = 1e-4


def group_advantages(scores: Sequence[float | None], group: int, scale: str) -> np.ndarray:
    """Siblings are adjacent. A missing score is left out of its group's baseline, and has no advantage."""
    rewards = np.ma.masked_invalid(np.array(scores, float).reshape(-1, group))
    centred = (rewards - rewards.mean(1, keepdims=True)) * (rewards.max(1) > rewards.min(1))[:, None]
    if scale != "none" and rewards.count() > 1:
        centred = centred / (_EPSILON + (rewards.std(1, ddof=1)[:, None] if scale == "group" else rewards.std(ddof=1)))
    return np.ma.filled(centred, 0.0).ravel()


def token_weights(lengths: np.ndarray, average: str, max_tokens: int) -> np.ndarray:
    """What each token of each reply counts for in its mini-batch's loss."""
    divisor = {"token": lengths.sum(), "reply": lengths * len(lengths), "constant": max_tokens * len(lengths)}
    return np.ones(len(lengths)) / divisor[average]


def token_losses(
    log_probs: torch.Tensor,
    old_log_probs: torch.Tensor,
    reference_log_probs: torch.Tensor | None,
    advantages: torch.Tensor,
    update: Update,
) -> tuple[torch.Tensor, torch.Tensor]:
    """Each token's loss, and its estimate of the KL divergence from the reference. Every tensor is [tokens]."""
    ratio = (log_probs - old_log_probs).exp()
    clipped = ratio.clamp(1 - update.clip, 1 + (update.clip if update.clip_high is None else update.clip_high))
    capped = ratio if update.dual_clip is None else ratio.clamp(max=update.dual_clip)
    losses = -torch.minimum(capped * advantages, clipped * advantages)
    if reference_log_probs is None:
        return losses, torch.zeros_like(losses)
    gap = reference_log_probs - log_probs
    kl = gap.exp() - gap - 1
    return losses + update.kl * (kl * ratio if update.kl_weighted else kl), kl
