"""Three ways to run prompts through a decoder, which give the same features.

`TriePath` computes each distinct prefix once. `BranchPath` is for models that a tree mask would get wrong: it runs
the stem once and branches its cache. `RowPath` runs each branch as a plain row; it is always right, and has gradients.
Models with gated delta nets have a fourth way, in `recurrent.py`.
"""

import copy
import inspect
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from monitor.engine.attention import TREE_ATTENTION, BlockAttention
from monitor.engine.decoder import FINAL, Decoder, Hidden
from monitor.engine.tokens import Tokens
from monitor.engine.transfer import to_device, to_host
from monitor.engine.trie import SIBLING_TOKENS, Prompt, Trie, build_trie, shared_length

_BRANCHED_CACHE_TOKENS = 65_536
_MAX_BRANCHES = 32  # each has its own copy of the recurrent state, however short the stem


@dataclass(frozen=True)
class Features:
    """One prompt's hidden states by layer, in fp32. Each token's is scaled to unit RMS, except at `FINAL`."""

    tips: dict[int, torch.Tensor]  # [branches, width]: the answer positions
    pooled: dict[int, torch.Tensor]  # [spans, width]: means, which are zero for an empty span

    def to_host(self) -> Callable[[], Features]:
        tips, pooled = to_host(self.tips), to_host(self.pooled)
        return lambda: Features(tips(), pooled())


def _scaled(layer: int, hidden: torch.Tensor) -> torch.Tensor:
    """A few tokens have huge activations, and would own any mean."""
    return hidden.float() if layer == FINAL else functional.rms_norm(hidden.float(), hidden.shape[-1:], eps=1e-12)


def _pool(spans: Sequence[Tokens], hidden: Hidden) -> dict[int, torch.Tensor]:
    if not spans:
        return {}
    indices, starts = np.concatenate(spans), np.cumsum([0, *map(len, spans[:-1])])
    return {
        layer: functional.embedding_bag(
            to_device(indices, x.device), _scaled(layer, x[0]), to_device(starts, x.device), mode="mean"
        )
        for layer, x in hidden.items()
        if layer != FINAL
    }


class TriePath:
    """`attention` plans a pack, from its trie and a device. Packs are padded to a multiple of `multiple`."""

    def __init__(self, decoder: Decoder, attention: Any = BlockAttention, multiple: int = 1) -> None:
        self.decoder, self.attention, self.multiple = decoder, attention, multiple

    def __call__(self, prompts: Sequence[Prompt], layers: Collection[int]) -> list[Features]:
        return self.read(build_trie(prompts, self.multiple), prompts, layers)

    def hidden(self, trie: Trie, layers: Collection[int], read: list[Tokens], **inputs: Any) -> Hidden:
        """Only the states of the tokens in `read` have to be right."""
        ids, position = (to_device(x, self.decoder.device) for x in (trie.tokens, trie.position))
        return self.forward(ids, position, self.attention(trie, self.decoder.device), layers, **inputs)

    def forward(
        self, ids: torch.Tensor, position: torch.Tensor, tree: Any, layers: Collection[int], **inputs: Any
    ) -> Hidden:
        config = self.decoder.config
        usual, config._attn_implementation = config._attn_implementation, TREE_ATTENTION
        try:
            return self.decoder(ids[None], layers, position_ids=position[None], use_cache=False, tree=tree, **inputs)
        finally:
            config._attn_implementation = usual

    def read(self, trie: Trie, prompts: Sequence[Prompt], layers: Collection[int], **inputs: Any) -> list[Features]:
        """Run the prompts' trie, without waiting for a GPU to finish it. `inputs` go on to every layer."""
        spans = [stem[span] for prompt, stem in zip(prompts, trie.stems, strict=True) for span in prompt.spans]
        hidden = self.hidden(trie, layers, [*trie.tips, *spans], **inputs)
        tips = to_device(np.concatenate(trie.tips), self.decoder.device)
        tip_counts, span_counts = [len(p.branches) for p in prompts], [len(p.spans) for p in prompts]
        at_tips = {layer: _scaled(layer, x[0, tips.to(x.device)]).split(tip_counts) for layer, x in hidden.items()}
        pooled = {layer: means.split(span_counts) for layer, means in _pool(spans, hidden).items()}
        return [
            Features({layer: x[n] for layer, x in at_tips.items()}, {layer: x[n] for layer, x in pooled.items()})
            for n in range(len(prompts))
        ]


class BranchPath:
    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder
        accepted = inspect.signature(decoder.module.forward).parameters
        self.cache_argument = next((name for name in ("cache", "cache_params") if name in accepted), "past_key_values")

    def __call__(self, prompts: Sequence[Prompt], layers: Collection[int]) -> list[Features]:
        from transformers import DynamicCache  # slow to import, and the default CPU model does without

        features = []
        for shared, siblings in _sibling_runs(prompts):
            cache = DynamicCache(config=self.decoder.config)
            before = self._extend(cache, siblings[0].stem[None, :shared], layers) if shared else {}
            for prompt in siblings:
                features.append(self._finish(prompt, copy.deepcopy(cache), shared, before, layers))
        return features

    def _extend(self, cache: Any, ids: Tokens, layers: Collection[int]) -> Hidden:
        return self.decoder(ids, layers, use_cache=True, **{self.cache_argument: cache})

    def _finish(self, prompt: Prompt, cache: Any, done: int, before: Hidden, layers: Collection[int]) -> Features:
        branches = prompt.branches
        # The words that open every branch run once, with the stem. A lone branch needs no second pass.
        common = min((shared_length(branches[0], branch[:-1]) for branch in branches), default=0)
        lead = branches[0] if len(branches) == 1 else branches[0][:common] if branches else prompt.stem[:0]
        hidden = self._extend(cache, np.concatenate([prompt.stem[done:], lead])[None], layers)
        stem = {layer: torch.cat([before[layer], x], 1) for layer, x in hidden.items()} if before else hidden
        tips = {layer: [x[0, x.shape[1] - (len(branches) == 1) :]] for layer, x in hidden.items()}
        at_once = max(1, _BRANCHED_CACHE_TOKENS // (len(prompt.stem) + max(map(len, branches), default=0)))
        at_once = min(at_once, _MAX_BRANCHES)
        for start in range(0, len(branches) if len(branches) > 1 else 0, at_once):
            rests = [branch[common:] for branch in branches[start : start + at_once]]
            branched = copy.deepcopy(cache) if start + at_once < len(branches) else cache
            branched.reorder_cache(torch.zeros(len(rests), dtype=torch.long, device=self.decoder.device))
            last = np.array([len(rest) - 1 for rest in rests])
            # Padding on the right needs no mask: nothing before it can see it.
            padded = np.stack([np.pad(rest, (0, last.max() + 1 - len(rest))) for rest in rests])
            for layer, x in self._extend(branched, padded, layers).items():
                tips[layer].append(x[np.arange(len(rests)), last])
        pooled = _pool(prompt.spans, stem)
        return Features({layer: _scaled(layer, torch.cat(x)) for layer, x in tips.items()}, pooled)


def _sibling_runs(prompts: Sequence[Prompt]) -> Iterator[tuple[int, Sequence[Prompt]]]:
    """Runs of neighbours that share enough of their stems to be worth a pass of its own, and how much they share."""
    start = 0
    while start < len(prompts):
        first, stop = prompts[start].stem, start + 1
        shared = len(first) - 1
        while stop < len(prompts) and (n := shared_length(first, prompts[stop].stem[:-1])) >= SIBLING_TOKENS:
            shared, stop = min(shared, n), stop + 1
        yield (shared if stop - start > 1 else 0), prompts[start:stop]
        start = stop


class RowPath:
    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder

    def __call__(self, prompts: Sequence[Prompt], layers: Collection[int]) -> list[Features]:
        return [self._run(prompt, layers) for prompt in prompts]

    def _run(self, prompt: Prompt, layers: Collection[int]) -> Features:
        tips: dict[int, list[torch.Tensor]] = {layer: [] for layer in layers}
        pooled = {}
        if prompt.spans or not prompt.branches:
            hidden = self.decoder(prompt.stem[None], layers, use_cache=False)
            tips = {layer: [x[0, :0]] for layer, x in hidden.items()}
            pooled = _pool(prompt.spans, hidden)
        for branch in prompt.branches:
            for layer, x in self.decoder(np.concatenate([prompt.stem, branch])[None], layers, use_cache=False).items():
                tips[layer].append(x[0, -1:].clone())
        return Features({layer: _scaled(layer, torch.cat(x)) for layer, x in tips.items()}, pooled)
