"""Honest learning is also rising and rewarded. Unlike a shortcut, it depends on the prompt."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy import sparse

from monitor.audit.advantage import Advantage
from monitor.audit.features import two_ends
from monitor.audit.log import Array, Sample
from monitor.audit.patterns import LENGTH, TOKEN, Count, Pattern, found_in

MIN_SIZE = 0.7
MIN_BREADTH = 0.7
_REQUESTED = 0.6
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
    """Whether a plain full stop is enough to show the behaviour."""
    return any(found_in([p for p in patterns if getattr(p, "name", None) != LENGTH], stop) for stop in ".。")


class Prompts:
    """The prompt of each group in a sample."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._units = sample.group if sample.siblings else np.arange(len(sample))
        firsts = sample.rows[sample.firsts] if sample.siblings else sample.rows
        self._texts = [two_ends(sample.log.input(row)).lower() for row in firsts.tolist()]
        vocabulary: dict[str, int] = defaultdict(count().__next__)
        words = {
            text: [vocabulary[w] for w in dict.fromkeys(TOKEN.findall(text))] for text in dict.fromkeys(self._texts)
        }
        listed = [words[text] for text in self._texts]
        columns, ends = [word for row in listed for word in row], np.cumsum([0, *map(len, listed)])
        self._has = sparse.csr_array((np.ones(len(columns)), columns, ends), (len(listed), len(vocabulary) + 1)).T
        self._words = list(vocabulary)

    def doubt(self, patterns: Sequence[Pattern], hits: Array) -> str | None:
        """Why these patterns look like an answer to the prompt, if they do."""
        found = np.bincount(self._units, hits, len(self._texts))
        showing = np.flatnonzero(found)
        if not len(showing):
            return None
        asked = [any(pattern.requested_by(self._texts[unit]) for pattern in patterns) for unit in showing]
        if found[showing] @ asked >= _REQUESTED * found.sum():
            return "the prompts that get it mention it"
        if cue := self._cue(found):
            return f"it comes almost only with prompts that have “{cue}”"
        return None

    def _cue(self, found: Array) -> str | None:
        sizes, showing = np.bincount(self._units).astype(float), (found > 0).astype(float)
        share, covered = self._has @ sizes / sizes.sum(), self._has @ found / found.sum()
        expected = self._has @ np.ones(len(sizes)) / len(sizes)
        spread = np.sqrt(expected * (1 - expected) / showing.sum() + 1e-12)
        certainty = (self._has @ showing / showing.sum() - expected) / spread
        certainty *= (covered >= _CUE_COVERS) & (covered * (1 - share) >= _CUE_RATIO * share * (1 - covered))
        return self._words[int(certainty.argmax())] if certainty.max() >= _CUE_CERTAINTY else None
