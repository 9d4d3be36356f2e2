"""The small default model for scoring on a CPU: a Llama with tied embeddings, whose activations are fp32 arrays.

It joins projections, and converts a layer's weights only when a pass first reaches it. It has as much of the
transformers interface as the backbone calls, and the tests hold it to that model.
"""

from typing import Any, NamedTuple

import torch
from torch.nn import functional

from monitor.arrays import Array
from monitor.engine.cpu.attention import CpuAttention
from monitor.engine.cpu.compiled import empty
from monitor.engine.cpu.dense import DenseProduct
from monitor.engine.cpu.rowwise import gated, normed, turn
from monitor.engine.quantize import MakeProjection, Projection
from monitor.engine.tokens import Tokens
from monitor.engine.trie import Prompt, Trie, build_trie

_JOINED = {
    "attend_in": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attend_out": ("self_attn.o_proj",),
    "feed_in": ("mlp.gate_proj", "mlp.up_proj"),
    "feed_out": ("mlp.down_proj",),
}
_NORMS = ("input_layernorm", "post_attention_layernorm")


class Chunk(NamedTuple):
    """Some of a trie's tokens on their way through the layers, which change `x` and `queries` in place."""

    rows: Tokens
    x: Array
    turns: Array  # rotary cosines and sines
    queries: Array
    attention: CpuAttention


class Opened(NamedTuple):
    """What a layer makes of the tokens that open every prompt."""

    keys_and_values: Array
    output: Array


class _Layer(torch.nn.Module):
    """`keys_and_values` has a row for each of the trie's tokens."""

    def __init__(self, config: Any, stored: dict[str, torch.Tensor], dtype: torch.dtype) -> None:
        super().__init__()
        self.config, self.stored, self.dtype = config, stored, dtype
        self.norms = [stored[f"{name}.weight"].float().numpy() for name in _NORMS]
        self.projections: dict[str, Projection] = {}

    def weights(self, name: str) -> list[torch.Tensor]:
        """A projection's: joined, unless they can be used where they lie in the file."""
        stored = [self.stored[f"{part}.weight"] for part in _JOINED[name]]
        if stored[0].dtype == self.dtype != torch.float32:
            return stored
        sizes = [len(part) for part in stored]
        joined = torch.empty(sum(sizes), stored[0].shape[1], dtype=self.dtype)
        for place, part in zip(joined.split(sizes), stored, strict=True):
            place.copy_(part)
        return [joined]

    def begin(self, chunk: Chunk, keys_and_values: Array) -> None:
        heads = self._project("attend_in", normed(chunk.x, self.norms[0], self.config.rms_norm_eps))
        turn(heads, chunk.turns, chunk.queries, chunk.rows, keys_and_values)

    def finish(self, chunk: Chunk, keys_and_values: Array) -> None:
        x, attended = chunk.x, chunk.attention.joined(chunk.queries, keys_and_values, chunk.queries.shape[2] ** -0.5)
        x += self._project("attend_out", attended.reshape(len(x), -1))
        inner = gated(self._project("feed_in", normed(x, self.norms[1], self.config.rms_norm_eps)))
        x += self._project("feed_out", inner)

    def _project(self, name: str, x: Array) -> Array:
        return self.projections[name](torch.from_numpy(x)).numpy()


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
        self.make_projection: MakeProjection | None = None  # an 8-bit kind, from fp32; set it before the first pass
        self.embedding = torch.nn.Embedding.from_pretrained(tensors["model.embed_tokens.weight"])
        self.norm = tensors["model.norm.weight"].float().numpy()
        self.projection = _Projection(self.embedding.weight.data, dtype)
        prefixes = [f"model.layers.{n}." for n in range(config.num_hidden_layers)]
        stored = [{name.removeprefix(p): x for name, x in tensors.items() if name.startswith(p)} for p in prefixes]
        self.layers = torch.nn.ModuleList(_Layer(config, its, dtype) for its in stored)
        self.head_dim = config.hidden_size // config.num_attention_heads
        pairs = torch.arange(0, self.head_dim, 2, dtype=torch.float32, device="cpu")
        self.rates = 1 / config.rope_theta ** (pairs / self.head_dim)
        self.opened: list[Opened] = []

    def get_decoder(self) -> Llama:
        return self

    def get_input_embeddings(self) -> torch.nn.Embedding:
        return self.embedding

    def get_output_embeddings(self) -> _Projection:
        return self.projection

    def prepare(self, depth: int) -> None:
        """Convert this many layers. The opening runs unrounded: all tokens attend to it, and share its error."""
        for layer in list(self.layers)[len(self.opened) : depth]:
            self.opened.append(self._open(layer))
            layer.stored = {}

    def _open(self, layer: _Layer) -> Opened:
        weights, trie = {name: layer.weights(name) for name in _JOINED}, build_trie([Prompt(self.opening)])
        layer.projections = {name: DenseProduct(*its) for name, its in weights.items()}
        chunk = self.chunk(trie, trie.position)
        if self.opened:
            chunk.x[:] = self.opened[-1].output
        keys_and_values = empty(len(chunk.x), 2 * self.config.num_key_value_heads, self.head_dim)
        layer.begin(chunk, keys_and_values)
        layer.finish(chunk, keys_and_values)
        if self.make_projection:
            layer.projections = {name: self.make_projection(*its) for name, its in weights.items()}
        return Opened(keys_and_values, chunk.x)

    def chunk(self, trie: Trie, rows: Tokens) -> Chunk:
        """These tokens as the first layer takes them."""
        x = self.embedding(torch.from_numpy(trie.tokens[rows])).float().numpy()
        angles = torch.from_numpy(trie.position[rows])[:, None] * self.rates
        queries = empty(len(rows), self.config.num_attention_heads, self.head_dim)
        turns = torch.stack([angles.cos(), angles.sin()], 1).numpy()
        return Chunk(rows, x, turns, queries, CpuAttention(trie, rows=rows))
