"""Attention over a trie of whole samples, for training on CUDA."""

from functools import partial

import numpy as np
import torch
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from monitor.engine.attention import BlockAttention
from monitor.engine.trie import Trie


class CausalAttention:
    """Each stem as a plain causal row, which fused kernels run in linear memory. The trie must have no branches.

    With a mask, the backward pass would keep a weight for every pair of tokens: several GB a layer for one long reply.
    """

    def __init__(self, trie: Trie, device: torch.device) -> None:
        self.windowed = BlockAttention(trie, device)  # a window bounds its memory
        self.lengths = [len(stem) for stem in trie.stems]
        places = np.concatenate(trie.stems)
        first = np.unique(places, return_index=True)[1]
        self.places, self.first = (torch.as_tensor(x, device=device) for x in (places, first))

    def __call__(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float, window: int) -> torch.Tensor:
        """Takes and returns [tokens, heads, dim]."""
        if 0 < window < max(self.lengths):
            return self.windowed(q, k, v, scale, window)
        # The rows repeat what siblings share, so they are made again for the backward pass, and not kept.
        return checkpoint(self._in_rows, q, k, v, scale, use_reentrant=False, preserve_rng_state=False)

    def _in_rows(self, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, scale: float) -> torch.Tensor:
        # The only fused kernel for fp32 and for wide heads cannot share a key head.
        k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
        rows = (x.index_select(0, self.places).transpose(0, 1)[None].split(self.lengths, 2) for x in (q, k, v))
        attend = partial(functional.scaled_dot_product_attention, is_causal=True, scale=scale)
        attended = [attend(query, key, value)[0].transpose(0, 1) for query, key, value in zip(*rows, strict=True)]
        return torch.cat(attended).index_select(0, self.first)
