"""Lay prompts out as one token trie, depth first, so that each distinct prefix is computed once.

Token `i` may see token `j` exactly when `j <= i < subtree_end[j]`: one integer a token describes the whole mask.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from monitor.engine.tokens import Tokens

SIBLING_TOKENS = 96  # prompts that share this much, which is more than the instructions, are kept together
SIBLING_STRETCH = 4  # a pack may grow to this many budgets rather than part siblings


@dataclass(frozen=True)
class Prompt:
    """A stem (the instructions and the state), the branches that continue it, and the spans of it to pool."""

    stem: Tokens
    branches: Sequence[Tokens] = ()
    spans: Sequence[Tokens] = ()

    def __len__(self) -> int:
        return len(self.stem) + sum(map(len, self.branches))


class Trie(NamedTuple):
    tokens: Tokens
    position: Tokens  # depth in the tree, which is the position id
    subtree_end: Tokens
    stems: list[Tokens]  # for each prompt, where its stem's tokens lie
    tips: list[Tokens]  # for each prompt, where each branch's last token lies


def shared_length(a: Tokens, b: Tokens) -> int:
    n = min(len(a), len(b))
    differs = a[:n] != b[:n]
    return int(differs.argmax()) if differs.any() else n


def plan_packs(prompts: Sequence[Prompt], budget: int) -> list[list[int]]:
    """Group the prompts' indices into packs of about `budget` trie tokens, with shared prefixes together."""
    packs: list[list[int]] = []
    size, previous = 0, np.empty(0, np.int64)
    for index in sorted(range(len(prompts)), key=lambda index: prompts[index].stem.tobytes()):
        prompt = prompts[index]
        shared = shared_length(previous, prompt.stem)
        size += len(prompt) - shared
        if not packs or size > budget * (SIBLING_STRETCH if shared >= SIBLING_TOKENS else 1):
            packs.append([])
            size = len(prompt)
        packs[-1].append(index)
        previous = prompt.stem
    return packs


def build_trie(prompts: Sequence[Prompt], multiple: int = 1) -> Trie:
    """Sorted order is depth-first order. The end is padded with lone tokens to a multiple of `multiple`."""
    # A key is a tuple, so that a long stem is not copied for each branch. Sorting by it is depth first
    # except where one stem is a prefix of another; that can cost some sharing, and changes no result.
    paths = sorted(
        (stem, branch.tobytes(), index, number)
        for index, prompt in enumerate(prompts)
        for stem in [prompt.stem.tobytes()]
        for number, branch in enumerate([prompt.stem[:0], *prompt.branches], start=-1)
    )
    capacity = sum(map(len, prompts)) + multiple
    tokens, position = np.zeros(capacity, np.int64), np.zeros(capacity, np.int64)
    subtree_end = np.arange(1, capacity + 1)
    trail = np.empty(max(len(p.stem) + max(map(len, p.branches), default=0) for p in prompts), np.int64)
    stems = [trail[:0]] * len(prompts)
    tips = [np.empty(len(prompt.branches), np.int64) for prompt in prompts]
    size = depth = 0  # `trail[:depth]` is where the tokens of the latest path lie
    last_stem = None
    for stem, _, index, number in paths:
        prompt = prompts[index]
        start, path = (0, prompt.stem) if number < 0 else (len(prompt.stem), prompt.branches[number])
        assert number < 0 or stem == last_stem
        shared = start + shared_length(tokens[trail[start:depth]], path)
        end = start + len(path)
        if shared < end:
            subtree_end[trail[shared:depth]] = size
            added = slice(size, size + end - shared)
            tokens[added], position[added] = path[shared - start :], np.arange(shared, end)
            trail[shared:end] = np.arange(added.start, added.stop)
            size, depth = added.stop, end
        if number < 0:
            stems[index], last_stem = trail[:end].copy(), stem
        else:
            tips[index][number] = trail[end - 1]
    subtree_end[trail[:depth]] = size
    size += -size % multiple
    return Trie(tokens[:size], position[:size], subtree_end[:size], stems, tips)
