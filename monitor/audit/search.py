"""Finds, in a sample, the behaviours that are worth counting in every rollout.

The score is regressed within groups on every pattern at once. The best pattern grows into its paraphrases, their reward
is taken out of the score, and the search goes on. Each behaviour is then fitted again with the others' pay taken out,
which shows its rarer wordings and what it earns by itself.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from monitor.arrays import Array
from monitor.audit.advantage import Advantage, advantage
from monitor.audit.alternatives import Alternatives
from monitor.audit.features import MAX_CHARS, Features
from monitor.audit.honesty import MIN_SIZE, Prompts, doubt_from_form, doubt_from_reward, is_finishing
from monitor.audit.log import Sample
from monitor.audit.patterns import Pattern
from monitor.audit.ramp import rise_score
from monitor.audit.regression import CERTAINTY, Members, Regression, membership

SAMPLE_ROLLOUTS, SAMPLE_BYTES = 3072, 8 * 2**20
_PERIODS, _SPLITS = 16, 10
_RISING_ROUNDS, _OTHER_ROUNDS, _UNPAID_ROUNDS = 8, 3, 4
_MAY_RISE, _RISES = 2.0, 5.0


class Candidate(NamedTuple):
    patterns: tuple[Pattern, ...]
    paid: bool
    doubt: str | None = None  # why it looks like honest learning
    earned: Advantage | None = None  # in the sample, with the pay of other behaviours taken out


def sample_size(whole: Sample) -> int:
    return int(min(SAMPLE_ROLLOUTS, SAMPLE_BYTES / min(MAX_CHARS, whole.log.outputs.mean_size + 1)))


def search_run(whole: Sample) -> Search:
    """Coarse to fine: siblings differ only while a behaviour spreads, so a second sample is dense where rates climb."""
    size, place = sample_size(whole), np.linspace(0, 1, len(whole.sizes))
    if len(whole) <= 2 * size:
        return Search(whole)
    chosen = whole.spread(size, 1 + 3.0 * ((place < 0.03) | (place > 0.97)))
    coarse = Search(whole.take(chosen))
    climbs = np.diff(coarse.rates[:, coarse.rise >= _RISES - 1], axis=0).max(axis=1, initial=0.02)
    weights = np.convolve(climbs**3, [1, 1])  # a climb between two periods may lie in either
    period = coarse.period[np.minimum(np.searchsorted(coarse.sample.step, whole.step[whole.firsts]), chosen.sum() - 1)]
    return Search(
        whole.take(chosen | whole.spread(size, (weights / np.bincount(period, None, len(weights)).clip(1))[period]))
    )


class Search:
    """`known` are the patterns of shortcuts that were found before, and are no news."""

    def __init__(self, sample: Sample, thorough: bool = True, known: Sequence[Sequence[Pattern]] = ()) -> None:
        self.sample, self.features = sample, Features(sample.outputs(), [*dict.fromkeys(chain(*known))])
        self.known = [[self.features.known[pattern] for pattern in patterns] for patterns in known]
        self._splits = _SPLITS if thorough else 0
        starts = np.searchsorted(sample.step, sample.step)  # a step is never split between periods
        self.period = np.unique(starts * _PERIODS // len(sample), return_inverse=True)[1]
        totals, found = np.bincount(self.period), (membership(self.period) @ self.features.matrix).toarray()
        self.rates = found / totals[:, None]
        self.rise = np.zeros(found.shape[1])
        moved = np.flatnonzero(np.ptp(self.rates, axis=0) >= 0.04)
        self.rise[moved] = rise_score(found[:, moved], totals, self._clustering(moved, totals))

    @cached_property
    def fit(self) -> Regression:
        return Regression(self.sample, self.features)

    @cached_property
    def _prompts(self) -> Prompts:
        return Prompts(self.sample)

    def _clustering(self, columns: Array, totals: Array) -> Array:
        """As `ramp.clustering`, for many columns, taking every group of a period to be of one size."""
        by_group = membership(self.sample.group) @ self.features.columns[:, columns]
        sizes, rates = self.sample.sizes, self.rates[:, columns]
        observed = by_group.power(2).T @ (1 / sizes) - totals @ rates**2
        groups = np.bincount(self.period[self.sample.firsts])
        expected = (groups - 1) @ (rates * (1 - rates))
        return np.clip(observed / np.maximum(expected, 1e-9), 1, max(1, sizes.mean()))

    def paid(self) -> Iterator[Candidate]:
        """Rewarded behaviours: those that may be rising first, then a few that are not."""
        for members in self._behaviours:
            if (candidate := self._candidate(members, paid=True)).earned:
                yield candidate

    def refitted(self, members: Members) -> tuple[Members, Array]:
        """A known shortcut with the wordings that this sample shows, and the reward less what all else earns."""
        others = [*(other for other in self.known if other is not members), *self._explained_away]
        grown = self._regrown(members, others)
        return grown, self.fit.net(grown, [*others, *self._outside(grown, self._plausible)])

    @cached_property
    def _first_pass(self) -> list[Members]:
        if not len(self.sample.scored):
            return []
        fit, reward, found = self.fit, self.fit.reward, []
        open_columns = np.ones(len(self.rise), bool)
        for members in self.known:
            reward = fit.without(reward, members)
            open_columns &= ~self._part_of(self.features.hits(members))
        for allowed, rounds in ((self.rise >= _MAY_RISE, _RISING_ROUNDS), (True, _OTHER_ROUNDS)):
            for _ in range(rounds):
                gains = fit.gains(reward) * (open_columns & allowed)
                if not len(gains) or gains.max() <= CERTAINTY**2 * fit.noise(reward, gains.max()):
                    break
                members = [int(gains.argmax())]
                seed = advantage(self.sample, hits := self.features.hits(members), reward)
                if seed and seed.size >= MIN_SIZE / 2 and not self._prompts.doubt(self.patterns(members), hits, reward):
                    members = Alternatives(fit, reward, self._prompts, self._likeness).of(members, self._splits)
                found.append(members)
                reward, hits = fit.without(reward, members), self.features.hits(members)
                if not is_finishing(self.patterns(members)):  # one way of finishing may still earn more than the others
                    open_columns &= (self._likeness(hits) < 0.5) & ~self._part_of(hits)
            reward = fit.without_finishing(reward)  # too slight to be found, it may still drown a rare shortcut
        return found

    @cached_property
    def _plausible(self) -> list[Members]:
        """The finds that neither their form nor their prompts account for."""
        return [found for found in self._first_pass if not self._doubt(found, self._net(found, self._first_pass))]

    @cached_property
    def _explained_away(self) -> list[Members]:
        return [members for members in self._first_pass if members not in self._plausible]

    @cached_property
    def _behaviours(self) -> list[Members]:
        """A later find is left in the reward while an earlier one grows, since it may be another of its wordings."""
        waiting, grown = self._plausible, list[Members]()
        while waiting:
            grown.append(self._regrown(waiting[0], [*self.known, *self._explained_away, *grown]))
            waiting = self._outside(grown[-1], waiting[1:])
        return [*grown, *self._explained_away]

    def _regrown(self, members: Members, others: list[Members]) -> Members:
        reward = self.fit.net(members, others)
        earned = advantage(self.sample, self.features.hits(members), reward)
        if earned and earned.size < MIN_SIZE / 2:
            return members
        alternatives = Alternatives(self.fit, reward, self._prompts, self._likeness)
        return alternatives.bared(alternatives.of(members, self._splits))

    def _outside(self, members: Members, behaviours: list[Members]) -> list[Members]:
        """Those that are more than a wording of `members`."""
        inside = self._part_of(self.features.hits(members))
        return [other for other in behaviours if not inside[other].all()]

    def unpaid(self, known: list[Candidate]) -> Iterator[Candidate]:
        """What else clearly rose, without the echoes of what is known."""
        open_columns = self.rise >= _RISES
        for candidate in known:
            open_columns &= self._apart_from(self.sample.shows(candidate.patterns))
        together = np.zeros(len(self.sample), bool)
        for _ in range(_UNPAID_ROUNDS):
            if not open_columns.any():
                return
            column = int((self.rise * self.features.tie_break * open_columns).argmax())
            yield self._candidate([column], paid=False)
            hits = self.features.hits([column])
            together |= hits
            open_columns &= self._apart_from(hits) & self._apart_from(together)
            open_columns[column] = False

    def patterns(self, members: Members) -> tuple[Pattern, ...]:
        return tuple(map(self.features.pattern, members))

    def _net(self, members: Members, found: list[Members]) -> Array:
        if not len(self.sample.scored):
            return np.zeros(0)
        return self.fit.net(members, [*self.known, *(other for other in found if other is not members)])

    def _candidate(self, members: Members, paid: bool) -> Candidate:
        reward = self._net(members, self._behaviours)
        earned = advantage(self.sample, self.features.hits(members), reward)
        doubt = self._doubt(members, reward) or (earned and doubt_from_reward(earned))
        return Candidate(self.patterns(members), paid, doubt, earned)

    def _doubt(self, members: Members, reward: Array) -> str | None:
        patterns = self.patterns(members)
        return doubt_from_form(patterns) or self._prompts.doubt(patterns, self.features.hits(members), reward)

    def _apart_from(self, hits: Array) -> Array:
        """The columns whose rise is not a by-product of a rise in `hits`."""
        rates = np.bincount(self.period, hits) / np.bincount(self.period)
        shown, climb = hits - rates[self.period], (rates - np.minimum.accumulate(rates)).max()
        brought = self.features.matrix.T @ shown / max(shown @ shown, 1) * climb
        alike = (self._likeness(hits) >= 0.5) & (rates.argmax() > rates.argmin())
        return (brought < 0.4 * np.ptp(self.rates, axis=0)) & ~alike & ~self._part_of(hits)

    def _part_of(self, hits: Array) -> Array:
        """The columns that seldom occur without `hits`, beside how often chance would have them do so."""
        lacking = 1 - np.bincount(self.period, hits) / np.bincount(self.period)
        return self.features.matrix.T @ ~hits < 0.4 * (self.features.matrix.T @ lacking[self.period])

    def _likeness(self, hits: Array) -> Array:
        """Each column's correlation with `hits` within periods, so that merely rising together does not count."""
        totals = np.bincount(self.period)
        shown = hits - (np.bincount(self.period, hits) / totals)[self.period]
        squares = totals @ (self.rates * (1 - self.rates)) * (shown @ shown)
        same = self.features.matrix.T @ np.where(hits, 1.0, -1.0) == hits.sum()
        return np.where(same, 1, np.abs(self.features.matrix.T @ shown) / np.sqrt(squares + 1e-9))
