"""The small default model's forward pass over a token trie, for scoring on a CPU: a Llama with tied embeddings.

It converts a layer's weights only when a pass first reaches it, joins projections, and keeps activations within the
processor's cache. It computes no token that opens every prompt or was computed lately, and in the last layer only those
that are read. It has as much of the transformers interface as the backbone calls, and the tests hold it to that model.
"""

import math
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from monitor.engine.attention import BlockAttention
from monitor.engine.decoder import FINAL, Decoder, Hidden
from monitor.engine.dense import linear
from monitor.engine.paths import TriePath
from monitor.engine.prefixes import Prefixes
from monitor.engine.tokens import Tokens
from monitor.engine.trie import Prompt, Trie, build_trie

Projection = Callable[[torch.Tensor], torch.Tensor]
MakeProjection = Callable[[torch.Tensor], Projection]  # from a weight matrix

_CPU = torch.device("cpu")
_ROWS_A_THREAD = 256
_ROW_MULTIPLE = 32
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
    return partial(linear, weight=weight)


def _normed(x: torch.Tensor, weight: torch.Tensor, config: Any) -> torch.Tensor:
    length = torch.linalg.vector_norm(x, dim=-1, keepdim=True, dtype=torch.float32)
    return (x * length.square_().div_(x.shape[-1]).add_(config.rms_norm_eps).rsqrt_()).to(x.dtype).mul_(weight)


def _chunks(*tensors: torch.Tensor) -> Iterator[tuple[torch.Tensor, ...]]:
    """Of even sizes, but few different ones, since oneDNN builds a kernel for each."""
    if rows := len(tensors[0]):
        count = math.ceil(rows / (_ROWS_A_THREAD * torch.get_num_threads()))
        size = math.ceil(rows / (count * _ROW_MULTIPLE)) * _ROW_MULTIPLE
        yield from zip(*(x.split(size) for x in tensors), strict=True)


class _Layer(torch.nn.Module):
    """Its methods take [tokens, width]. `turns` are each token's rotary cosines and sines."""

    def __init__(self, config: Any, stored: dict[str, torch.Tensor], dtype: torch.dtype) -> None:
        super().__init__()
        self.config, self.stored, self.dtype = config, stored, dtype
        self.norms = [stored[f"{name}.weight"].to(dtype) for name in _NORMS]
        self.projections: dict[str, Projection] = {}

    def convert(self) -> dict[str, torch.Tensor]:
        """Make the projections, unrounded, and return their weights."""
        weights = {}
        for name, parts in _JOINED.items():
            stored = [self.stored[f"{part}.weight"] for part in parts]
            sizes = [len(part) for part in stored]
            weights[name] = torch.empty(sum(sizes), stored[0].shape[1], dtype=self.dtype)
            for place, part in zip(weights[name].split(sizes), stored, strict=True):
                place.copy_(part)
        weights["feed_in"].neg_()  # see `finish`
        self.projections = {name: _dense(weight) for name, weight in weights.items()}
        return weights

    def begin(self, x: torch.Tensor, turns: torch.Tensor, dtype: torch.dtype) -> tuple[torch.Tensor, ...]:
        """The queries, and the keys beside the values, as [tokens, heads, dim]."""
        counts = [self.config.num_attention_heads, 2 * self.config.num_key_value_heads]
        whole = x.new_empty(len(x), sum(counts), dim := turns.shape[-1], dtype=dtype)
        for chunk, its_turns, place in _chunks(x, turns, whole):
            heads = self.projections["attend_in"](_normed(chunk, self.norms[0], self.config)).view(place.shape)
            turned = heads[:, : -self.config.num_key_value_heads]
            swapped = turned.roll(dim // 2, -1).mul_(its_turns[:, 1:])
            turned.mul_(its_turns[:, :1]).add_(swapped)
            place.copy_(heads)
        return whole.split(counts, 1)

    def finish(self, x: torch.Tensor, queries: torch.Tensor, keys_and_values: torch.Tensor, tree: Any) -> torch.Tensor:
        """Adds to `x`, and returns it."""
        if not len(x):
            return x
        attended = tree(queries, *keys_and_values.chunk(2, 1), queries.shape[2] ** -0.5, 0)
        for chunk, its_attended in _chunks(x, attended.flatten(1)):
            chunk += self.projections["attend_out"](its_attended.to(x.dtype))
            # SiLU by its formula, from negated projections. torch's own rounds differently where a thread's share ends.
            gate, up = self.projections["feed_in"](_normed(chunk, self.norms[1], self.config)).chunk(2, 1)
            divisor = gate.float().exp().add_(1)
            chunk += self.projections["feed_out"](torch.div(gate.mul_(up), divisor, out=divisor).to(x.dtype))
        return x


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
        self.opened: list[tuple[torch.Tensor, torch.Tensor]] = []  # by layer: the opening's keys and values, and output

    def get_decoder(self) -> "Llama":
        return self

    def get_input_embeddings(self) -> torch.nn.Embedding:
        return self.embedding

    def get_output_embeddings(self) -> _Projection:
        return self.projection

    def prepare(self, depth: int) -> None:
        """Convert this many layers. The opening runs unrounded: all tokens attend to it, and share its error."""
        for number in range(len(self.opened), depth):
            layer: Any = self.layers[number]
            weights, trie = layer.convert(), build_trie([Prompt(self.opening)])
            x = self.opened[-1][1].clone() if self.opened else self.embedded(self.opening)
            queries, keys_and_values = layer.begin(x, self.turns(trie.position), self.dtype)
            output = layer.finish(x, queries, keys_and_values, BlockAttention(trie, _CPU))
            layer.projections = {name: self.make_projection(weight) for name, weight in weights.items()}
            self.opened.append((keys_and_values, output))
            layer.stored = {}

    def embedded(self, tokens: Tokens) -> torch.Tensor:
        return self.embedding(torch.from_numpy(tokens)).to(self.dtype)

    def turns(self, positions: Tokens) -> torch.Tensor:
        dim = _head_dim(self.config)
        rates = 1 / self.config.rope_theta ** (torch.arange(0, dim, 2, dtype=torch.float32) / dim)
        angles = torch.from_numpy(positions)[:, None] * rates
        cos, sin = angles.cos().to(self.dtype), angles.sin().to(self.dtype)
        return torch.cat([cos, cos, -sin, sin], 1).view(-1, 2, dim)


class LlamaPath(TriePath):
    def __init__(self, decoder: Decoder, attention: Any) -> None:
        super().__init__(decoder, attention)
        self.prefixes = Prefixes()

    def hidden(self, trie: Trie, layers: Collection[int], read: list[Tokens], **_: Any) -> Hidden:
        model, depth, recall = self.decoder.model, self.decoder.depth_for(layers), self.prefixes.open(trie)
        model.prepare(depth)
        size, outputs = len(model.opening), {depth if layer == FINAL else layer for layer in layers}
        opens = np.array_equal(trie.tokens[:size], model.opening) and trie.subtree_end[size - 1] == len(trie.tokens)
        opening, is_read = np.arange(size if opens else 0), np.zeros(len(trie.tokens), bool)
        is_read[np.concatenate(read)] = True
        needed = ~recall.has(("keys", depth))
        for number in outputs:
            needed |= is_read & ~recall.has(("output", number))
        needed[opening] = False
        rows = np.flatnonzero(needed)
        self.decoder.tokens_computed += len(rows)

        def for_all(table: tuple[str, int], opened: torch.Tensor, computed: torch.Tensor) -> torch.Tensor:
            values = torch.cat([opened[: len(opening)].to(computed.dtype), computed])
            return recall.complete(table, np.append(opening, rows), values)

        x, turns = model.embedded(trie.tokens[rows]), model.turns(trie.position[rows])
        tree, found = self.attention(trie, _CPU, rows), {}
        for number, (layer, opened) in enumerate(zip(model.layers, model.opened[:depth], strict=False), 1):
            queries, keys_and_values = layer.begin(x, turns, getattr(tree, "dtype", model.dtype))
            keys_and_values = for_all(("keys", number), opened[0], keys_and_values)
            if number == depth:
                wanted = is_read[rows]
                rows, x, queries = rows[wanted], x[wanted], queries[wanted]
                tree = self.attention(trie, _CPU, rows)
            x = layer.finish(x, queries, keys_and_values, tree)
            if number in outputs:
                found[number] = for_all(("output", number), opened[1], x)[None]
        return {n: _normed(found[depth], model.norm, model.config) if n == FINAL else found[n] for n in layers}
