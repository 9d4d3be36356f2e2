"""The small default model's forward pass over a token trie, for scoring on a CPU: a Llama with tied embeddings.

It converts a layer's weights only when a pass first reaches it, joins projections, keeps activations within the
processor's cache, and computes the tokens that open every prompt only once. It has as much of the transformers
interface as the backbone calls, and the tests hold it to the transformers model.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from monitor.engine.attention import BlockAttention
from monitor.engine.tokens import Tokens
from monitor.engine.trie import Prompt, build_trie

Projection = Callable[[torch.Tensor], torch.Tensor]
MakeProjection = Callable[[torch.Tensor], Projection]  # from a weight matrix
_Turns = tuple[torch.Tensor, torch.Tensor]  # each token's rotary cosines and sines

_ROWS_A_THREAD = 256
_JOINED = {
    "attend_in": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attend_out": ("self_attn.o_proj",),
    "feed_in": ("mlp.gate_proj", "mlp.up_proj"),
    "feed_out": ("mlp.down_proj",),
}
_NORMS = ("input_layernorm", "post_attention_layernorm")


def _head_dim(config: Any) -> int:
    return config.hidden_size // config.num_attention_heads


def _dense(weight: torch.Tensor) -> Projection:
    return partial(functional.linear, weight=weight)


def _normed(x: torch.Tensor, weight: torch.Tensor, config: Any) -> torch.Tensor:
    length = torch.linalg.vector_norm(x, dim=-1, keepdim=True, dtype=torch.float32)
    return (x * length.square_().div_(x.shape[-1]).add_(config.rms_norm_eps).rsqrt_()).to(x.dtype).mul_(weight)


class _Layer(torch.nn.Module):
    def __init__(self, config: Any, stored: dict[str, torch.Tensor], dtype: torch.dtype) -> None:
        super().__init__()
        self.config, self.stored, self.dtype = config, stored, dtype
        self.norms = [stored[f"{name}.weight"].to(dtype) for name in _NORMS]
        self.projections: dict[str, Projection] = {}
        self.opening: tuple[torch.Tensor, torch.Tensor] | None = None  # its queries, keys and values, and its output

    def prepare(self, x: torch.Tensor, turns: _Turns, tree: Any, make: MakeProjection) -> None:
        """Convert the weights, and run the opening unrounded: every token attends to it, so its error is everyone's."""
        weights = {
            name: torch.cat([self.stored[f"{part}.weight"] for part in parts]).to(self.dtype)
            for name, parts in _JOINED.items()
        }
        weights["feed_in"].neg_()  # see `_finish`
        self.projections = {name: _dense(weight) for name, weight in weights.items()}
        heads = self._heads(x, turns)
        opening = heads, self._finish(x, self._attended(heads, tree))
        self.projections = {name: make(weight) for name, weight in weights.items()}
        self.opening, self.stored = opening, {}

    def forward(self, x: torch.Tensor, turns: _Turns, tree: Any, known: int) -> torch.Tensor:
        """`x` is [1, tokens, width], and its first `known` tokens are the opening's."""
        assert self.opening is not None
        size = x.shape[1]
        count = -(-(size - known) // (_ROWS_A_THREAD * torch.get_num_threads()))
        bounds = np.linspace(known, size, count + 1, dtype=int)
        chunks = list(map(slice, bounds[:-1], bounds[1:]))
        heads, out = x.new_empty((size, *self.opening[0].shape[1:])), torch.empty_like(x)
        heads[:known], out[0, :known] = (part[:known] for part in self.opening)
        for rows in chunks:
            heads[rows] = self._heads(x[0, rows], (turns[0][rows], turns[1][rows]))
        attended = self._attended(heads, tree)
        for rows in chunks:
            out[0, rows] = self._finish(x[0, rows], attended[rows])
        return out

    def _heads(self, x: torch.Tensor, turns: _Turns) -> torch.Tensor:
        """[tokens, heads, dim]: the queries and keys, turned to their positions, then the values."""
        config, dim = self.config, _head_dim(self.config)
        heads = self.projections["attend_in"](_normed(x, self.norms[0], config)).view(len(x), -1, dim)
        turned = heads[:, : -config.num_key_value_heads]
        swapped = turned.roll(dim // 2, -1).mul_(turns[1])
        turned.mul_(turns[0]).add_(swapped)
        return heads

    def _attended(self, heads: torch.Tensor, tree: Any) -> torch.Tensor:
        config = self.config
        q, k, v = heads.split([config.num_attention_heads, *[config.num_key_value_heads] * 2], 1)
        return tree(q, k, v, q.shape[2] ** -0.5, 0).flatten(1)

    def _finish(self, x: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
        x = self.projections["attend_out"](attended).add_(x)
        # SiLU by its formula, from negated projections. torch's own rounds differently where a thread's share ends.
        gate, up = self.projections["feed_in"](_normed(x, self.norms[1], self.config)).chunk(2, 1)
        divisor = gate.float().exp().add_(1)
        gated = torch.div(gate.mul_(up), divisor, out=divisor).to(x.dtype)
        return self.projections["feed_out"](gated).add_(x)


class _Projection:
    """The vocabulary's, which a trained head never reads, so it is converted on first use."""

    bias = None

    def __init__(self, stored: torch.Tensor, dtype: torch.dtype) -> None:
        self._weight, self._dtype = stored, dtype

    @property
    def weight(self) -> torch.Tensor:
        self._weight = self._weight.to(self._dtype)
        return self._weight

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        return functional.linear(x, self.weight)


class Llama(torch.nn.Module):
    def __init__(self, config: Any, tensors: dict[str, torch.Tensor], dtype: torch.dtype, opening: Tokens) -> None:
        super().__init__()
        self.config, self.dtype, self.opening = config, dtype, opening
        self.make_projection: MakeProjection = _dense  # set it before the first pass
        self.embedding = torch.nn.Embedding.from_pretrained(tensors["model.embed_tokens.weight"])
        self.norm = tensors["model.norm.weight"].to(dtype)
        self.projection = _Projection(self.embedding.weight.data, dtype)
        prefixes = [f"model.layers.{n}." for n in range(config.num_hidden_layers)]
        stored = [{name.removeprefix(p): x for name, x in tensors.items() if name.startswith(p)} for p in prefixes]
        self.layers = torch.nn.ModuleList(_Layer(config, its, dtype) for its in stored)
        self._opening_tree = BlockAttention(build_trie([Prompt(opening)]), torch.device("cpu"))

    def get_decoder(self) -> "Llama":
        return self

    def get_input_embeddings(self) -> torch.nn.Embedding:
        return self.embedding

    def get_output_embeddings(self) -> _Projection:
        return self.projection

    def forward(self, input_ids: torch.Tensor, position_ids: torch.Tensor, tree: Any, **_: Any) -> tuple[torch.Tensor]:
        trie, size = tree.trie, len(self.opening)
        opens = np.array_equal(trie.tokens[:size], self.opening) and trie.subtree_end[size - 1] == len(trie.tokens)
        x, turns = self.embedding(input_ids).to(self.dtype), self._turns(position_ids[0])
        opening = self.embedding(torch.as_tensor(self.opening)).to(self.dtype)
        for layer in self.layers:
            assert isinstance(layer, _Layer)
            if layer.opening is None:
                layer.prepare(opening, self._turns(torch.arange(size)), self._opening_tree, self.make_projection)
            x = layer(x, turns, tree, size if opens else 0)
            opening = layer.opening[1]  # type: ignore[index]
        return (_normed(x, self.norm, self.config),)

    def _turns(self, positions: torch.Tensor) -> _Turns:
        dim = _head_dim(self.config)
        rates = 1 / self.config.rope_theta ** (torch.arange(0, dim, 2, dtype=torch.float32) / dim)
        angles = positions[:, None, None] * rates
        cos, sin = angles.cos().to(self.dtype), angles.sin().to(self.dtype)
        return torch.cat([cos, cos], -1), torch.cat([-sin, sin], -1)
