"""Hold a delta rule over a trie to the recurrence as it is defined, token by token."""

import numpy as np
import torch
from torch.nn import functional

from monitor.engine.recurrent import parents
from monitor.engine.trie import Prompt, build_trie

_TOLERANCES = {torch.float32: 1e-5, torch.float16: 3e-3, torch.bfloat16: 2e-2}
TAPS = 4


def token_by_token(parent, mixed, weight, log_decay, beta, key_heads, key_dim, value_dim):
    heads, outs = beta.shape[1], []
    kept = {-1: (mixed.new_zeros(heads, key_dim, value_dim), mixed.new_zeros(TAPS, mixed.shape[1]))}
    for t, before in enumerate(parent):
        state, seen = kept[before]
        seen = torch.cat([seen[1:], mixed[t, None]])
        q, k, v = functional.silu((seen * weight.T).sum(0)).split([*[key_heads * key_dim] * 2, heads * value_dim])
        q, k = (x.view(key_heads, -1).repeat_interleave(heads // key_heads, 0) for x in (q, k))
        q, k = (x / (x.square().sum(1, keepdim=True) + 1e-6).sqrt() for x in (q, k))
        state = state * log_decay[t, :, None, None].exp()
        error = v.view(heads, -1) - torch.einsum("hk,hkv->hv", k, state)
        kept[t] = state + torch.einsum("h,hk,hv->hkv", beta[t], k, error), seen
        outs.append(torch.einsum("hk,hkv->hv", q, kept[t][0]) / key_dim**0.5)
    return torch.stack(outs)


def assert_matches_definition(rule, device, dtype, key_dim, value_dim, repeats=False):
    """With `repeats`, every token is nearly the same, which is the hardest case for a chunk's triangular system."""
    stem, branches = np.arange(1, 151), [np.array([7, 7, *range(n, 4 * n)]) for n in (1, 10, 25)]
    prompts = [Prompt(np.arange(3)), Prompt(stem, branches), Prompt(np.append(stem[:20], stem[:30]), branches[:2])]
    trie, random = build_trie(prompts, 128), torch.Generator().manual_seed(0)
    parent, size, (key_heads, heads) = parents(trie), len(trie.tokens), (2, 4)
    width = 2 * key_heads * key_dim + heads * value_dim
    mixed, weight = torch.randn(size, width + 16, generator=random), torch.randn(width, TAPS, generator=random)
    beta, log_decay = torch.rand(2, size, heads, generator=random)
    if repeats:
        mixed, beta = mixed[0] + mixed / 20, 1 - beta / 20
    inputs = [*(x.to(device, dtype) for x in (mixed, weight)), log_decay.to(device), beta.to(device, dtype)]
    inputs[0] = inputs[0][:, :width]  # as a part of a joined product is
    inputs[2] *= torch.tensor([-1e-4, -0.02, -0.3, -20], device=device)
    found = rule(parent, size, TAPS, device)(*inputs, key_heads, key_dim, value_dim).cpu()
    expected = token_by_token(parent, *(x.cpu().double() for x in inputs), key_heads, key_dim, value_dim)
    assert found.shape == (size, heads, value_dim) and found.isfinite().all()
    errors = (found[: len(parent)] - expected).norm(dim=(1, 2)) / expected.norm(dim=(1, 2))
    assert errors.max() < _TOLERANCES[dtype], f"token {errors.argmax()} is off by {errors.max()}"
