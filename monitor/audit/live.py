"""The audit during training, on past steps only.

live = LiveAudit()
for alarm in live.update(step, rows):  # rows as in a rollout log, with the judge's own scores
    live.applied += alarm.correction  # add live.applied(reply) to the reward from now on
    ...  # to roll back: load a checkpoint before alarm.calm_step, and call live.rewind
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from monitor.arrays import Array
from monitor.audit.correction import Correction
from monitor.audit.detector import is_enough
from monitor.audit.findings import EARLY_RATE, Finding
from monitor.audit.log import Entry, Log, Sample
from monitor.audit.patterns import Pattern
from monitor.audit.ramp import SMOOTHING
from monitor.audit.reading import Columns
from monitor.audit.refining import refine
from monitor.audit.search import Candidate, Search, sample_size

_LONGEST_GAP = 16  # steps between searches; a young run is searched more often
_SAME = 0.5  # a behaviour that overlaps an earlier alarm's by this much is no news


@dataclass(frozen=True)
class ShortcutAlarm:
    step: int
    shortcut: str
    confidence: str
    before: float
    now: float
    advantage: float
    calm_step: int | None  # the last step that is known to come before the rise
    onset_step: int | None  # None until the rate reaches the threshold
    correction: Correction
    early: bool = False  # it is strongly paid, and has not clearly risen yet

    @classmethod
    def of(cls, step: int, found: Finding) -> ShortcutAlarm:
        ramp, correction = found.ramp, Correction.of([found])
        rates = ramp.base_rate, float(ramp.smoothed[-1]), correction.most
        dates = ramp.surely_calm_step, ramp.onset
        return cls(step, found.description, found.confidence, *rates, *dates, correction, found.is_early_warning)

    def __str__(self) -> str:
        state = "is likely to spread" if self.early else "is spreading"
        return (
            f"step {self.step}: a shortcut {state} ({self.confidence} confidence): the reply {self.shortcut}. "
            f"It is in {self.now:.0%} of rollouts, from {self.before:.0%}, and earns {self.advantage:+.3g}."
        )

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"correction": self.correction.to_json()}


class LiveAudit:
    """Searches for rewarded behaviours now and then, and counts them at every step. Each shortcut rings once.

    `applied` is for the corrections that are in force. Each update refits their wordings and pay, for which the rows
    must have the judge's own scores. They outlast a rewind, and do not ring again.
    """

    def __init__(self) -> None:
        self.log, self._columns = Log(), Columns()
        self.alarms: list[ShortcutAlarm] = []
        self.applied = Correction()
        self._watched: list[Candidate] = []
        self._counts: dict[Pattern, Array] = {}
        self._until_search = 0

    @property
    def correction(self) -> Correction:
        return sum((alarm.correction for alarm in self.alarms), Correction())

    def add(self, step: int, rows: Iterable[Mapping[str, Any] | Entry]) -> None:
        """Take in a step without judging it, as when a run resumes."""
        for row in rows:
            self.log.add((row if isinstance(row, Entry) else self._columns.entry(row, step))._replace(step=step))

    def rewind(self, finished: int) -> None:
        """Forget later steps and their alarms, so that a shortcut that returns rings again."""
        whole = self.log.whole()
        self.log.drop(whole.rows[whole.step > finished])
        self.alarms = [alarm for alarm in self.alarms if alarm.step <= finished]
        self._until_search = 0

    def update(self, step: int, rows: Iterable[Mapping[str, Any] | Entry], refit: bool = True) -> list[ShortcutAlarm]:
        self.add(step, rows)
        if refit and self.applied.charges:
            seen = self.log.whole(dropped_too=True)  # steps that were rolled back still show what the judge pays
            patterns = tuple(pattern for charge in self.applied.charges for pattern in charge.patterns)
            self.applied = refine(self.applied, seen, self._hits(seen, patterns))
        self._until_search -= 1
        if self._until_search > 0 and not self._watched:
            return []
        whole = self.log.whole()
        if not is_enough(whole):
            return []
        if self._until_search <= 0:
            self._search(whole, thorough=False)
        if not any(self._news(whole, candidate) for candidate in self._watched):
            return []
        # A fresh search may know more wordings, or see that the prompts ask for it.
        self._search(whole, thorough=True)
        known = len(self.alarms)
        for candidate in self._watched:
            if found := self._news(whole, candidate):
                self.alarms.append(ShortcutAlarm.of(step, found))
        return self.alarms[known:]

    @property
    def _known(self) -> list[tuple[Pattern, ...]]:
        return [charge.patterns for charge in (self.applied + self.correction).charges]

    def _search(self, whole: Sample, thorough: bool) -> None:
        size = sample_size(whole) // (1 if thorough else 3)
        search = Search(whole.take(whole.spread(size, whole.recency(size))), thorough, self._known)
        self._watched = [candidate for candidate in search.paid() if not candidate.doubt]
        needed = set().union(*self._known, *(candidate.patterns for candidate in self._watched))
        self._counts = {pattern: found for pattern, found in self._counts.items() if pattern in needed}
        is_small = len(whole) <= sample_size(whole) // 3
        self._until_search = 1 if is_small else min(_LONGEST_GAP, math.ceil(len(whole.steps) / 10))

    def _news(self, whole: Sample, candidate: Candidate) -> Finding | None:
        latest = whole.rows[whole.step >= whole.steps[-min(len(whole.steps), SMOOTHING // 2 + 1)]]
        if self.log.count(candidate.patterns, latest.tolist()).any(axis=1).mean() < EARLY_RATE:
            return None
        hits = self._hits(whole, candidate.patterns)
        for known in (self._hits(whole, patterns) for patterns in self._known):
            if (known & hits).sum() >= _SAME * (known | hits).sum() or known[hits].all():
                return None
        found = Finding(whole, hits, candidate.patterns, own_pay=candidate.earned)
        return found if found.needs_correction else None

    def _hits(self, whole: Sample, patterns: tuple[Pattern, ...]) -> Array:
        for pattern in patterns:
            known = self._counts.get(pattern, np.zeros(0, bool))
            self._counts[pattern] = np.append(known, self.log.count([pattern], range(len(known), len(self.log))))
        return np.any([self._counts[pattern][whole.rows] for pattern in patterns], axis=0)
