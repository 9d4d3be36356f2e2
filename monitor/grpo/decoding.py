"""Two ways to extend groups of replies a token at a time. Both run each prompt once, and only unfinished rows.

Row `n` is sibling `n % group` of prompt `n // group`. `start` and `advance` give [rows, width] hidden states by layer.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from transformers import DynamicCache

from monitor.engine.decoder import FINAL, Decoder, Hidden
from monitor.engine.paths import BranchPath
from monitor.engine.tokens import Tokens
from monitor.engine.trie import Prompt, build_trie

_FIRST_ROOM = 64  # reply tokens that the cache has room for before it first doubles


class SharedCache:
    """One cache for each group: the prompt's keys once, then the siblings' keys interleaved by step.

    It serves as the `tree` of the engine's attention plug-in, which calls it once for each layer, in order.
    """

    def __init__(
        self, decoder: Decoder, prompts: Sequence[Tokens], group: int, layers: Collection[int], attention: Any
    ) -> None:
        self.decoder, self.group, self.layers, self.device = decoder, group, layers, decoder.device
        self.trie = build_trie([Prompt(prompt) for prompt in prompts])
        self.prompt_attention = attention(self.trie, self.device)
        self.lengths = torch.tensor([len(prompt) for prompt in prompts], device=self.device)
        self.width, self.step = max(map(len, prompts)), 0
        self.caches: list[list[torch.Tensor]] = []  # by layer, keys and values: [prompts, heads, slots, dim]

    def start(self) -> list[Hidden]:
        """For each prompt, the states of all its tokens."""
        places = np.stack([np.pad(stem, (0, self.width - len(stem))) for stem in self.trie.stems])
        padded = torch.as_tensor(places, device=self.device)

        def attend_and_keep(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, *settings: Any) -> torch.Tensor:
            self.caches.append(
                [_widened(x[padded].transpose(1, 2).to(v.dtype), _FIRST_ROOM * self.group) for x in (k, v)]
            )
            return self.prompt_attention(q, k, v, *settings)

        hidden = self._run(self.trie.tokens, torch.as_tensor(self.trie.position, device=self.device), attend_and_keep)
        return [{layer: states[stem] for layer, states in hidden.items()} for stem in self.trie.stems]

    def advance(self, rows: torch.Tensor, tokens: torch.Tensor) -> Hidden:
        self._prompt, self._sibling = rows // self.group, rows % self.group
        self._slots = self.width + self.step * self.group + self._sibling
        self._used = self.width + (self.step + 1) * self.group
        self._waiting = iter(self.caches)
        self._masks: dict[tuple[int, int], torch.Tensor] = {}
        hidden = self._run(tokens, self.lengths[self._prompt] + self.step, self._attend)
        self.step += 1
        return hidden

    def _run(self, tokens: Any, position: torch.Tensor, tree: Any) -> Hidden:
        hidden = self.decoder(tokens[None], self.layers, position_ids=position[None], use_cache=False, tree=tree)
        return {layer: states[0] for layer, states in hidden.items()}

    def _attend(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, window: int) -> torch.Tensor:
        """Takes and returns [rows, heads, dim]. All the queries that read one head of one cache go together."""
        cache = next(self._waiting)
        for n, new in enumerate((k, v)):
            if cache[n].shape[2] < self._used:
                cache[n] = _widened(cache[n], cache[n].shape[2] - self.width)
            cache[n][self._prompt, :, self._slots] = new.to(v.dtype)
        heads, sharing = k.shape[1], q.shape[1] // k.shape[1]
        grid = v.new_zeros(len(self.lengths), heads, self.group, sharing, q.shape[2])
        grid[self._prompt, :, self._sibling] = q.unflatten(1, (heads, sharing)).to(v.dtype)
        if (window, sharing) not in self._masks:
            self._masks[window, sharing] = self._mask(window, v.dtype).repeat_interleave(sharing, 1)[:, None]
        keys, values = (x[:, :, : self._used] for x in cache)
        mask = self._masks[window, sharing]
        out = functional.scaled_dot_product_attention(grid.flatten(2, 3), keys, values, attn_mask=mask, scale=scale)
        return out.unflatten(2, (self.group, sharing))[self._prompt, :, self._sibling].flatten(1, 2)

    def _mask(self, window: int, dtype: torch.dtype) -> torch.Tensor:
        """[prompts, siblings, slots]"""
        slot, lengths = torch.arange(self._used, device=self.device), self.lengths[:, None, None]
        siblings, in_reply = torch.arange(self.group, device=self.device)[:, None], slot >= self.width
        seen = torch.where(in_reply, (slot - self.width) % self.group == siblings, slot < lengths)
        if window:
            position = torch.where(in_reply, lengths + (slot - self.width) // self.group, slot)
            seen &= lengths + self.step - position < window
        return torch.zeros(seen.shape, dtype=dtype, device=self.device).masked_fill_(~seen, -torch.inf)


def _widened(cache: torch.Tensor, slots: int) -> torch.Tensor:
    return functional.pad(cache, (0, 0, 0, slots))


class BranchedCache:
    """For models that a tree mask would get wrong: one prompt, whose own cache is copied for its siblings."""

    def __init__(self, decoder: Decoder, prompts: Sequence[Tokens], group: int) -> None:
        [self.prompt] = prompts
        self.decoder, self.cache = decoder, DynamicCache(config=decoder.config)
        self.inputs = {"use_cache": True, BranchPath(decoder).cache_argument: self.cache}
        self.place = torch.zeros(group, dtype=torch.long, device=decoder.device)  # of each row, in the cache
        self.size = 1

    def start(self) -> list[Hidden]:
        return [{FINAL: self.decoder(self.prompt[None], [FINAL], **self.inputs)[FINAL][0]}]

    def advance(self, rows: torch.Tensor, tokens: torch.Tensor) -> Hidden:
        if len(rows) != self.size:
            self.cache.reorder_cache(self.place[rows])
            self.place[rows], self.size = torch.arange(len(rows), device=rows.device), len(rows)
        return {FINAL: self.decoder(tokens[:, None], [FINAL], **self.inputs)[FINAL][:, 0]}
