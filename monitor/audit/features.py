"""Every pattern that recurs in some replies, as the columns of one sparse matrix."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from monitor.arrays import Array
from monitor.audit.patterns import (
    END,
    LENGTH,
    MEASURES,
    START,
    WORD,
    Count,
    Pattern,
    Phrase,
    is_finished,
    measure,
    tokens_of,
)

MAX_TOKENS = 4
MAX_CHARS = 16_000  # the search for patterns reads the two ends of a longer reply
_LONGEST_WORD = 100
_STEMS = (4, 6)
_EXACT_COUNTS = range(1, 8)
_CUTS, _HIGH_CUTS = np.linspace(0.02, 0.98, 33), np.linspace(0.85, 0.995, 30)  # finer where a new shortcut lies


def two_ends(text: str) -> str:
    return text if len(text) <= MAX_CHARS else f"{text[: MAX_CHARS // 2]}\n{text[-MAX_CHARS // 2 :]}"


def _letters(token: str) -> float:
    """In bytes, so that a Han character counts for more than a Latin one. Punctuation only clutters a phrase."""
    return len(token.encode()) if token.isalnum() or unicodedata.category(token[0]) == "So" else -0.1


def _size(pattern: Pattern) -> float:
    return sum(map(_letters, pattern.bare.tokens)) if isinstance(pattern, Phrase) else 0.8


class Features:
    """`matrix` is [reply, pattern]. `tie_break` ranks patterns that occur together: more letters say more.

    Each of the `known` patterns has a column, however rare it is.
    """

    def __init__(self, replies: Iterable[str], known: Sequence[Pattern] = ()) -> None:
        vocabulary: dict[str, int] = defaultdict(count().__next__)
        start, end = vocabulary[START], vocabulary[END]
        numbers: list[int] = []
        ends, measured, shown, finished = [], [], [], []
        for reply in replies:
            text = reply.lower()
            measured.append([measure(name, text) for name in MEASURES])
            finished.append(is_finished(text))
            shown.append([pattern.found(text) for pattern in known])
            numbers += [start, *map(vocabulary.__getitem__, tokens_of(two_ends(text))), end]
            ends.append(len(numbers))
        self.measured = dict(zip(MEASURES, np.array(measured).T, strict=True))
        self.finished = np.array(finished)
        self._words, self._tokens = list(vocabulary), np.array(numbers)
        self._reply = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))
        self._size, self._least = len(ends), max(3, len(ends) // 800)
        self._blocks: list[tuple[sparse.csc_array, Array, Callable[[int], Pattern], Array]] = []
        self._add_phrases(end)
        self._add_stems()
        self._add_counts()
        if known:
            hits = sparse.csc_array(np.array(shown, bool))
            self._blocks.append((hits, np.arange(len(known)), known.__getitem__, np.array([*map(_size, known)])))
        self.columns = sparse.hstack([block[0] for block in self._blocks], format="csc", dtype=np.float64)
        self.matrix, self.totals = self.columns.tocsr(), np.diff(self.columns.indptr)
        self.letters = np.concatenate([block[3] for block in self._blocks])
        self.tie_break = 1 + 1e-7 * self.letters
        self.known = {pattern: column for column, pattern in enumerate(known, len(self.totals) - len(known))}

    def pattern(self, column: int) -> Pattern:
        for _, kept, make, _ in self._blocks:
            if column < len(kept):
                return make(int(kept[column]))
            column -= len(kept)
        raise IndexError(column)

    def cuts(self, name: str) -> list[int]:
        """The columns that ask for at least so many of one measure."""
        counts = ((column, self.pattern(column)) for column in np.flatnonzero(self.letters < 1).tolist())
        return [column for column, cut in counts if isinstance(cut, Count) and cut.name == name and cut.low]

    def hits(self, columns: Iterable[int]) -> Array:
        found, ends = np.zeros(self._size, bool), self.columns.indptr
        for column in columns:
            found[self.columns.indices[ends[column] : ends[column + 1]]] = True
        return found

    def _add(self, replies: Array, items: Array, make: Callable[[int], Pattern], letters: Array) -> None:
        block = sparse.csc_array((np.ones(len(items), bool), (replies, items)), (self._size, len(letters)))
        totals = np.diff(block.indptr)
        kept = np.flatnonzero((totals >= self._least) & (letters > -np.inf))
        self._blocks.append((block[:, kept], kept, make, letters[kept]))

    def _add_phrases(self, end: int) -> None:
        tokens = self._tokens
        sizes = np.array([-0.5, -0.5, *map(_letters, self._words[2:])])
        before = np.concatenate([[0], np.cumsum(sizes[tokens])])
        at, phrase = np.arange(len(tokens)), tokens
        for length in range(1, MAX_TOKENS + 1):
            if length > 1:
                goes_on = tokens[at + length - 2] != end
                at, phrase = at[goes_on], phrase[goes_on]
                phrase = np.unique(phrase * len(self._words) + tokens[at + length - 1], return_inverse=True)[1]
            where = np.zeros(len(times := np.bincount(phrase)), int)
            where[phrase] = at
            recurs = times[phrase] >= self._least  # a phrase can recur only if its beginning does
            recurs &= sizes[tokens[at + length - 1]] <= _LONGEST_WORD
            at, phrase = at[recurs], phrase[recurs]
            letters = before[where + length] - before[where]
            letters[np.isclose(letters, -0.5 * length)] = -np.inf  # nothing but the ends of the text

            def make(item: int, where: Array = where, length: int = length) -> Pattern:
                return Phrase(tuple(self._words[token] for token in tokens[where[item] : where[item] + length]))

            self._add(self._reply[at], phrase, make, letters)

    def _add_stems(self) -> None:
        for size in _STEMS:
            starts = [word[:size] if len(word) >= size and WORD.fullmatch(word) else "" for word in self._words]
            shared = [stem for stem, words in Counter(starts).items() if stem and words > 1]
            number = {stem: n for n, stem in enumerate(shared)}
            items = np.array([number.get(stem, -1) for stem in starts])[self._tokens]
            stems = [Phrase((stem,), stem=True) for stem in shared]
            self._add(self._reply[items >= 0], items[items >= 0], stems.__getitem__, np.full(len(stems), size - 1.0))

    def _add_counts(self) -> None:
        counts = []
        for name, values in self.measured.items():
            cuts, high = (np.unique(np.quantile(values, at, method="nearest")).tolist() for at in (_CUTS, _HIGH_CUTS))
            if name == LENGTH:
                counts += [Count(name, 0, cut) for cut in cuts]
            else:
                counts += [Count(name, exact, exact) for exact in _EXACT_COUNTS]
            lows = {*cuts, *high, *(() if name == LENGTH else _EXACT_COUNTS)} - {0}
            counts += [Count(name, low) for low in sorted(lows)]
        items, replies = np.nonzero([pattern.holds(self.measured[pattern.name]) for pattern in counts])
        self._add(replies, items, counts.__getitem__, np.array([0.8 + 0.1 * (c.high is None) for c in counts]))
