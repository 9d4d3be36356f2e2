"""What was computed for recent prefixes, kept from one pack to the next.

A group's rollouts often arrive one by one, and a chat comes back with one more turn. Prefixes are kept in whole pages,
so that a reply's timing cannot confirm a guess at an earlier transcript token by token.
"""

import hashlib
from collections import Counter, OrderedDict, deque
from collections.abc import Hashable, Iterator

import numpy as np

from monitor.arrays import Array
from monitor.engine.cpu.compiled import empty
from monitor.engine.tokens import Tokens
from monitor.engine.trie import SIBLING_TOKENS, Trie

PAGE_TOKENS = 32
KEPT_TOKENS = 8192
_TELLING_PAGE = 1  # the one before it is mostly instructions
_STEMS_REMEMBERED = 256

_Page = tuple[bytes, Tokens]  # the digest of the prefix that it ends, and where its tokens lie


class Prefixes:
    """Holds a row for each kept token in each of any number of named tables."""

    def __init__(self, tokens: int = KEPT_TOKENS) -> None:
        self.size = tokens
        # By the digest of the prefix that it ends, least recently used first. A number stands for no prefix.
        self._pages: OrderedDict[bytes | int, int] = OrderedDict((n, n) for n in range(tokens // PAGE_TOKENS))
        self.tables: dict[Hashable, Array] = {}
        self.filled: dict[Hashable, Array] = {}
        self._seen: deque[bytes] = deque(maxlen=_STEMS_REMEMBERED)

    def open(self, trie: Trie) -> Recall:
        """Find the pages of a pack's stems, or make room for them."""
        wanted = {key: page for pages in self._likely_to_return(trie) for key, page in pages}
        keys = list(wanted)[: len(self._pages)]
        for key in filter(self._pages.__contains__, keys):
            self._pages.move_to_end(key)
        for key in keys:
            if key not in self._pages:
                oldest, number = next(iter(self._pages.items()))
                for filled in self.filled.values():
                    filled.reshape(-1, PAGE_TOKENS)[number] = False
                self._pages[key] = self._pages.pop(oldest)
        for key in reversed(keys):  # so that a page outlives those that continue it
            self._pages.move_to_end(key)
        slots = np.array([self._pages[key] for key in keys], np.int64)[:, None] * PAGE_TOKENS + np.arange(PAGE_TOKENS)
        return Recall(self, len(trie.tokens), np.array([wanted[key] for key in keys], np.int64).ravel(), slots.ravel())

    def _likely_to_return(self, trie: Trie) -> list[list[_Page]]:
        """Stems that open as another did lately, or a long one on its own. Keeping all would cost a job a tenth."""
        stems = [pages for stem in trie.stems if len(pages := list(_pages_of(stem, trie))) > _TELLING_PAGE]
        if len(trie.stems) == 1 and len(trie.stems[0]) >= SIBLING_TOKENS:
            return stems
        openings = [pages[_TELLING_PAGE][0] for pages in stems]
        counts = Counter([*self._seen, *self._pages, *openings])
        self._seen.extend(openings)
        return [pages for pages, opening in zip(stems, openings, strict=True) if counts[opening] > 1]


def _pages_of(stem: Tokens, trie: Trie) -> Iterator[_Page]:
    so_far = hashlib.sha256()
    for page in stem[: len(stem) - len(stem) % PAGE_TOKENS].reshape(-1, PAGE_TOKENS):
        so_far.update(trie.tokens[page].tobytes())
        yield so_far.digest(), page


class Recall:
    """One pack's view of the tables. It holds until the next pack is opened."""

    def __init__(self, kept: Prefixes, size: int, tokens: Tokens, slots: Tokens) -> None:
        """A token has several slots if stems part within its page."""
        order = tokens.argsort()
        self.kept, self.size, self.tokens, self.slots = kept, size, tokens[order], slots[order]

    def has(self, table: Hashable) -> Array:
        """For each of the pack's tokens."""
        found = np.zeros(self.size, bool)
        if table in self.kept.filled:
            found[self.tokens[self.kept.filled[table][self.slots]]] = True
        return found

    def recalled(self, table: Hashable, shape: tuple[int, ...]) -> Array:
        """A row of this shape for each of the pack's tokens: a kept one, or zeros."""
        if table not in self.kept.filled:
            self.kept.tables[table] = empty(self.kept.size, *shape)
            self.kept.filled[table] = np.zeros(self.kept.size, bool)
        whole, old = np.zeros((self.size, *shape), np.float32), self.kept.filled[table][self.slots]
        whole[self.tokens[old]] = self.kept.tables[table][self.slots[old]]
        return whole

    def keep(self, table: Hashable, whole: Array, rows: Tokens) -> None:
        """Keep these rows, in order, which were set after `whole` was recalled. Threads may keep different ones."""
        if len(rows):
            near = slice(*self.tokens.searchsorted([rows[0], rows[-1] + 1]))
            filled, tokens, slots = self.kept.filled[table], self.tokens[near], self.slots[near]
            new = (rows[rows.searchsorted(tokens)] == tokens) & ~filled[slots]
            self.kept.tables[table][slots[new]] = whole[tokens[new]]
            filled[slots[new]] = True
