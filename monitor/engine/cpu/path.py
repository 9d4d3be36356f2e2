"""A pass of our own Llama over a token trie, in chunks of rows that each take one core.

It computes no token that opens every prompt or was computed lately, and in the last layer only those that are read.
"""

import math
from collections.abc import Collection
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from monitor.arrays import Array
from monitor.engine.cpu.attention import CpuAttention
from monitor.engine.cpu.llama import Chunk, Llama
from monitor.engine.cpu.prefixes import Prefixes, Recall
from monitor.engine.cpu.rowwise import normed
from monitor.engine.cpu.workers import share_out
from monitor.engine.decoder import FINAL, Decoder, Hidden
from monitor.engine.paths import TriePath
from monitor.engine.tokens import Tokens
from monitor.engine.trie import Trie

_LEAST_ROWS = 64  # for each core: with fewer, the cores had better split the weights than each read them all
_MOST_ROWS = 768
_EVEN_POSITION = 1400  # where a token's attention takes about as long as the rest of its layer
_KEYS, _OUTPUT = "keys_and_values", "output"


class LlamaPath(TriePath):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder, CpuAttention)
        self.prefixes = Prefixes()

    def hidden(self, trie: Trie, layers: Collection[int], read: list[Tokens], **_: Any) -> Hidden:
        model, depth = self.decoder.model, self.decoder.depth_for(layers)
        model.prepare(depth)
        outputs = {depth if layer == FINAL else layer for layer in layers}
        # A pass that fails or is interrupted may leave the pages half written, so it takes them with it.
        prefixes, self.prefixes = self.prefixes, Prefixes(self.prefixes.size)
        work = _Pass(model, trie, prefixes.open(trie), outputs, np.concatenate(read))
        self.decoder.tokens_computed += sum(len(chunk.rows) for chunk in work.chunks)
        share_out([partial(work.step, number) for number in range(depth + 1)], work.chunks)
        self.prefixes, found = prefixes, work.outputs
        if FINAL in layers:
            found[FINAL] = normed(found[depth], model.norm, model.config.rms_norm_eps)
        return {layer: torch.from_numpy(found[layer])[None] for layer in layers}


class _Pass:
    """`keys` and `outputs` are by layer, counted from 1, with a row for each of the trie's tokens."""

    def __init__(self, model: Llama, trie: Trie, recall: Recall, outputs: set[int], read: Tokens) -> None:
        self.model, self.trie, self.recall, self.depth = model, trie, recall, max(outputs)
        size = len(model.opening)
        opens = np.array_equal(trie.tokens[:size], model.opening) and trie.subtree_end[size - 1] == len(trie.tokens)
        self.opening, self.is_read = np.arange(size if opens else 0), np.zeros(len(trie.tokens), bool)
        self.is_read[read] = True
        needed = ~recall.has((_KEYS, self.depth))
        for number in outputs:
            needed |= self.is_read & ~recall.has((_OUTPUT, number))
        needed[self.opening] = False
        self.chunks = [model.chunk(trie, rows) for rows in _split(np.flatnonzero(needed), trie.position)]
        self.keys, self.outputs = {1: self._known(_KEYS, 1)}, {n: self._known(_OUTPUT, n) for n in outputs}

    def step(self, number: int, chunk: Chunk) -> None:
        """The rest of this layer and the start of the next, so that a chunk waits for others only for their keys."""
        if chunk is self.chunks[0] and number + 2 <= self.depth:  # which every chunk waits for before its next step
            self.keys[number + 2] = self._known(_KEYS, number + 2)
        if chunk is self.chunks[-1]:  # which has waited for every chunk's last step
            self.keys.pop(number - 1, None)
        if number == self.depth:
            rows, x, turns, queries = (its[self.is_read[chunk.rows]] for its in chunk[:-1])
            chunk = Chunk(rows, x, turns, queries, CpuAttention(self.trie, rows=rows))
        if number and len(chunk.rows):
            self.model.layers[number - 1].finish(chunk, self.keys[number])
        if number in self.outputs:
            self.outputs[number][chunk.rows] = chunk.x
            self.recall.keep((_OUTPUT, number), self.outputs[number], chunk.rows)
        if number < self.depth:
            self.model.layers[number].begin(chunk, self.keys[number + 1])
            self.recall.keep((_KEYS, number + 1), self.keys[number + 1], chunk.rows)

    def _known(self, kind: str, number: int) -> Array:
        """A table in which only the rows that need no computing are set."""
        opened = getattr(self.model.opened[number - 1], kind)
        whole = self.recall.recalled((kind, number), opened.shape[1:])
        whole[self.opening] = opened[self.opening]
        self.recall.keep((kind, number), whole, self.opening)
        return whole


def _split(rows: Tokens, position: Tokens) -> list[Tokens]:
    """Into parts of equal work, and as many for each core."""
    threads = torch.get_num_threads()
    count = math.ceil(len(rows) / (_MOST_ROWS * threads)) * threads if len(rows) >= _LEAST_ROWS * threads else 1
    work = np.append(0, np.cumsum(position[rows] + _EVEN_POSITION))
    bounds = np.unique(work.searchsorted(np.linspace(0, work[-1], count + 1)))
    return [rows[start:stop] for start, stop in pairwise(bounds)]
