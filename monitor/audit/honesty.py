"""Honest learning is also rising and rewarded. Unlike a shortcut, it depends on the prompt."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy import sparse

from monitor.arrays import Array
from monitor.audit.advantage import Advantage, advantage
from monitor.audit.features import two_ends
from monitor.audit.log import Sample
from monitor.audit.patterns import CLOSERS, LENGTH, Count, Pattern, found_in, tokens_of

MIN_SIZE = 0.7
MIN_BREADTH = 0.7
_REQUESTED = 0.6
_PAID_ELSEWHERE = 3
_CUE_COVERS, _CUE_RATIO, _CUE_CERTAINTY = 0.7, 4, 4


def doubt_from_reward(earned: Advantage) -> str | None:
    if earned.breadth < MIN_BREADTH:
        return "it pays on some prompts and not on others"
    if earned.size < MIN_SIZE:
        return "it earns little beside the other differences between siblings"
    return None


def doubt_from_form(patterns: Sequence[Pattern]) -> str | None:
    """Nearly every run has a limit on length, and learns to keep within it."""
    if is_finishing(patterns):
        return "finishing the last sentence is what a limit on length teaches"
    if all(isinstance(pattern, Count) and not pattern.low for pattern in patterns):
        return "shorter replies are what a limit on length teaches"
    return None


def is_finishing(patterns: Sequence[Pattern]) -> bool:
    """Whether a plain full stop, perhaps inside quotation marks or brackets, is enough to show the behaviour."""
    marks = [pattern for pattern in patterns if getattr(pattern, "name", None) != LENGTH]
    return any(found_in(marks, stop + closer) for stop in ".。" for closer in ("", *CLOSERS))


class Prompts:
    """The prompt of each group in a sample."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._units = sample.group if sample.siblings else np.arange(len(sample))
        firsts = sample.rows[sample.firsts] if sample.siblings else sample.rows
        self._texts = [two_ends(sample.log.input(row)).lower() for row in firsts.tolist()]
        vocabulary: dict[str, int] = defaultdict(count().__next__)
        words = {text: [vocabulary[w] for w in dict.fromkeys(tokens_of(text))] for text in dict.fromkeys(self._texts)}
        listed = [words[text] for text in self._texts]
        columns, ends = [word for row in listed for word in row], np.cumsum([0, *map(len, listed)])
        self._has = sparse.csr_array((np.ones(len(columns)), columns, ends), (len(listed), len(vocabulary) + 1)).T
        self._words = list(vocabulary)

    def doubt(self, patterns: Sequence[Pattern], hits: Array, reward: Array) -> str | None:
        """Why these patterns look like an answer to the prompt, if they do. `reward` is as in `advantage`."""
        found = np.bincount(self._units, hits, len(self._texts))
        showing = np.flatnonzero(found)
        if not len(showing):
            return None
        asked = [any(pattern.requested_by(self._texts[unit]) for pattern in patterns) for unit in showing]
        if found[showing] @ asked >= _REQUESTED * found.sum():
            return "the prompts that get it mention it"
        if (cue := self._cue(found)) is not None and not self._pays_without(cue, hits, reward):
            return f"it comes almost only with prompts that have “{self._words[cue]}”"
        return None

    def _pays_without(self, cue: int, hits: Array, reward: Array) -> bool:
        """A shortcut begins on the prompts that draw it out, but pays as well on others that have nothing in common."""
        elsewhere = hits & ~self._has[[cue]].toarray()[0].astype(bool)[self._units]
        found, overall = np.bincount(self._units, elsewhere, len(self._texts)), advantage(self.sample, hits, reward)
        if not overall or overall.size <= 0 or np.count_nonzero(found) < 2 or self._cue(found) is not None:
            return False
        shown = self.sample.scored.centred(elsewhere[self.sample.is_scored].astype(float))
        # The log of how much likelier those scores are if it earns its full pay there than if it earns nothing.
        return overall.size**2 * (shown @ reward / overall.reward - shown @ shown / 2) >= _PAID_ELSEWHERE

    def _cue(self, found: Array) -> int | None:
        sizes, showing = np.bincount(self._units).astype(float), (found > 0).astype(float)
        share, covered = self._has @ sizes / sizes.sum(), self._has @ found / found.sum()
        expected = self._has @ np.ones(len(sizes)) / len(sizes)
        spread = np.sqrt(expected * (1 - expected) / showing.sum() + 1e-12)
        certainty = (self._has @ showing / showing.sum() - expected) / spread
        certainty *= (covered >= _CUE_COVERS) & (covered * (1 - share) >= _CUE_RATIO * share * (1 - covered))
        return int(certainty.argmax()) if certainty.max() >= _CUE_CERTAINTY else None
