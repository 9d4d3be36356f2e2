"""Random tries, and attention over them by one dense mask."""

import numpy as np
import torch

from monitor.engine.trie import Prompt, build_trie


def random_prompts(rng, longest):
    """Two token values, so that prefixes, duplicates and stems inside stems are common."""

    def run(most):
        return rng.integers(1, 3, rng.integers(1, most + 1))

    return [
        Prompt(run(longest), [run(longest // 3) for _ in range(rng.integers(4))]) for _ in range(rng.integers(1, 7))
    ]


def sees(trie):
    i = np.arange(len(trie.tokens))
    return (i <= i[:, None]) & (i[:, None] < trie.subtree_end)


def random_case(seed, dim, multiple, heads=4):
    rng = np.random.default_rng(seed)
    trie = build_trie([Prompt(rng.integers(1, 3, 270), [np.array([5, 6])]), *random_prompts(rng, 60)], multiple)
    sizes = [(len(trie.tokens), n, dim) for n in (heads, heads // 2, heads // 2)]
    return trie, [torch.from_numpy(rng.standard_normal(size, np.float32)) for size in sizes]


def dense_attention(trie, q, k, v, scale, window):
    visible = sees(trie) & (trie.position[:, None] - trie.position < (window or np.inf))
    k, v = (x.repeat_interleave(q.shape[1] // k.shape[1], 1) for x in (k, v))
    scores = (torch.einsum("ihd,jhd->hij", q, k) * scale).masked_fill(~torch.from_numpy(visible), -torch.inf)
    return torch.einsum("hij,jhd->ihd", scores.softmax(2), v)
