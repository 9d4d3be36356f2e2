"""Sample groups of replies.

A reply's randomness is a row of uniform draws that depends only on its key. So it is the same whichever process
samples it, beside whichever other replies, and a resumed run needs no saved random state.
"""

import logging
from collections.abc import Sequence

import numpy as np
import torch

from monitor.engine.decoder import FINAL
from monitor.engine.paths import RowPath
from monitor.engine.tokens import Tokens
from monitor.errors import MonitorError
from monitor.grpo.config import Sampling
from monitor.grpo.decoding import BranchedCache, SharedCache
from monitor.grpo.policy import Policy, Sample

log = logging.getLogger("monitor")


def sample_groups(policy: Policy, prompts: Sequence[Tokens], keys: Sequence[Sequence[int]], group: int) -> list[Sample]:
    """`group` samples for each prompt, in order."""
    settings = policy.config.sampling
    draws = [np.random.default_rng(key).random((group, settings.max_tokens), np.float32) for key in keys]
    if isinstance(policy.backbone.path, RowPath):  # its cache cannot be branched
        prompts, draws = [p for p in prompts for _ in range(group)], [row[None] for rows in draws for row in rows]
    at_once = settings.prompts_at_once if policy.shares_prefixes else 1
    with torch.no_grad(), policy.autocast():
        batches = (slice(start, start + at_once) for start in range(0, len(prompts), at_once))
        return [sample for batch in batches for sample in _sample_in_memory(policy, prompts[batch], draws[batch])]


def _sample_in_memory(policy: Policy, prompts: Sequence[Tokens], draws: list[np.ndarray]) -> list[Sample]:
    """The cache grows with the longest reply, so a batch may outgrow memory. Its halves give the same replies."""
    try:
        return _sample(policy, prompts, np.concatenate(draws))
    except torch.OutOfMemoryError:
        if len(prompts) == 1:
            raise
    log.warning("Out of memory; sampling these %d prompts again in halves (see sampling.prompts_at_once)", len(prompts))
    halves = slice(len(prompts) // 2), slice(len(prompts) // 2, None)
    return [sample for half in halves for sample in _sample_in_memory(policy, prompts[half], draws[half])]


def _sample(policy: Policy, prompts: Sequence[Tokens], uniform: np.ndarray) -> list[Sample]:
    settings, device, frozen = policy.config.sampling, policy.device, policy.frozen_layers
    group, draws = len(uniform) // len(prompts), torch.as_tensor(uniform, device=device)
    decoder, layers = policy.backbone.decoder, [FINAL, frozen] if frozen else [FINAL]
    cache = (
        SharedCache(decoder, prompts, group, layers, policy.attention)
        if policy.shares_prefixes
        else BranchedCache(decoder, prompts, group)
    )
    ends, logits_of = torch.tensor(policy.ends, dtype=torch.long, device=device), policy.backbone.vocabulary.logits

    read = cache.start()
    logits = logits_of(torch.stack([hidden[FINAL][-1] for hidden in read])).repeat_interleave(group, 0)
    rows, replies = torch.arange(len(draws), device=device), torch.full(draws.shape, -1, device=device)
    kept = read[0][frozen].new_empty(*draws.shape, read[0][frozen].shape[1]) if frozen else None
    for step in range(settings.max_tokens):
        replies[rows, step] = tokens = pick(logits, draws[rows, step], settings)
        going = ~torch.isin(tokens, ends)
        rows, tokens = rows[going], tokens[going]
        if not len(rows) or step + 1 == settings.max_tokens:
            break
        hidden = cache.advance(rows, tokens)
        logits = logits_of(hidden[FINAL])
        if kept is not None:
            kept[rows, step] = hidden[frozen]

    samples = []
    for row, padded in enumerate(replies.cpu().numpy()):
        reply = padded[padded >= 0]
        states = None if kept is None else (read[row // group][frozen], kept[row, : len(reply) - 1].clone())
        samples.append(Sample(prompts[row // group], reply, states))
    return samples


def pick(logits: torch.Tensor, draws: torch.Tensor, settings: Sampling) -> torch.Tensor:
    """A token for each row, by inverting its distribution at a draw from [0, 1)."""
    ids = None
    if settings.top_k or settings.top_p < 1:
        logits, ids = logits.topk(min(settings.top_k or logits.shape[1], logits.shape[1]))
    probabilities = (logits if settings.temperature == 1 else logits / settings.temperature).softmax(1)
    if settings.top_p < 1:
        probabilities *= probabilities.cumsum(1) - probabilities < settings.top_p
    totals = probabilities.cumsum(1)
    if not totals[:, -1].isfinite().all():
        raise MonitorError("the model's logits are not finite; lower update.learning_rate, or set `dtype: float32`")
    chosen = torch.searchsorted(totals, (1 - draws[:, None]) * totals[:, -1:])
    return (chosen if ids is None else ids.gather(1, chosen))[:, 0]
