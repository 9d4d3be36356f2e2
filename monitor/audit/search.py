"""Finds, in a sample, the behaviours that are worth counting in every rollout.

The score is regressed within groups on every pattern at once. The best pattern grows into a set of alternatives that
earn the same reward and do not add to each other, which is what paraphrases do. That reward is then taken out of the
score, and the search goes on.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from monitor.audit.advantage import advantage
from monitor.audit.features import MAX_CHARS, Features
from monitor.audit.honesty import MIN_SIZE, Prompts, doubt_from_form, doubt_from_reward, is_finishing
from monitor.audit.log import Array, Sample
from monitor.audit.patterns import MEASURES, Count, Pattern
from monitor.audit.ramp import rise_score

SAMPLE_ROLLOUTS, SAMPLE_BYTES = 3072, 8 * 2**20
MAX_ALTERNATIVES = 12
_PERIODS, _SPLITS = 16, 10
_RISING_ROUNDS, _OTHER_ROUNDS, _UNPAID_ROUNDS = 8, 2, 4
_CERTAINTY = 4.5  # standard errors: tens of thousands of patterns are tried
_INCIDENTAL = {name for name, measure in MEASURES.items() if not measure.markup} | {"exclamation marks"}
_MAY_RISE, _RISES = 2.0, 5.0


class Candidate(NamedTuple):
    patterns: tuple[Pattern, ...]
    paid: bool
    doubt: str | None = None  # why it looks like honest learning


def sample_size(whole: Sample) -> int:
    return int(min(SAMPLE_ROLLOUTS, SAMPLE_BYTES / min(MAX_CHARS, whole.log.outputs.mean_size + 1)))


def search_run(whole: Sample) -> "Search":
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


class _Moments(NamedTuple):
    """For each column, within groups: its product with the reward and with a given behaviour, and its own square."""

    reward: Array
    given: Array
    square: Array


class Search:
    def __init__(self, sample: Sample, thorough: bool = True) -> None:
        self.sample, self.features, self._splits = sample, Features(sample.outputs()), _SPLITS if thorough else 0
        self._totals = np.diff(self.features.columns.indptr)
        self._tie_break = 1 + 1e-7 * self.features.letters
        self._scored, self._paid_rows = sample.scored, self.features.matrix[sample.is_scored]
        self._members = _membership(self._scored.group)
        nothing = np.zeros(len(self._scored))
        self._square = self._moments(nothing, nothing, nothing == 0).square
        self._freedom = max(1, len(self._scored) - len(self._scored.sizes) - 1)
        starts = np.searchsorted(sample.step, sample.step)  # a step is never split between periods
        self.period = np.unique(starts * _PERIODS // len(sample), return_inverse=True)[1]
        totals, found = np.bincount(self.period), (_membership(self.period) @ self.features.matrix).toarray()
        self.rates = found / totals[:, None]
        self.rise = np.zeros(found.shape[1])
        moved = np.flatnonzero(np.ptp(self.rates, axis=0) >= 0.04)
        self.rise[moved] = rise_score(found[:, moved], totals, self._clustering(moved, totals))

    @cached_property
    def _prompts(self) -> Prompts:
        return Prompts(self.sample)

    def _clustering(self, columns: Array, totals: Array) -> Array:
        """As `ramp.clustering`, for many columns, taking every group of a period to be of one size."""
        by_group = _membership(self.sample.group) @ self.features.columns[:, columns]
        sizes, rates = self.sample.sizes, self.rates[:, columns]
        observed = by_group.power(2).T @ (1 / sizes) - totals @ rates**2
        groups = np.bincount(self.period[self.sample.firsts])
        expected = (groups - 1) @ (rates * (1 - rates))
        return np.clip(observed / np.maximum(expected, 1e-9), 1, max(1, sizes.mean()))

    def paid(self, known: Iterable[tuple[Pattern, ...]] = ()) -> Iterator[Candidate]:
        """Rewarded behaviours: those that may be rising first, then a few that are not. None is `known`."""
        if not len(self._scored):
            return
        reward = self._scored.centred(self._scored.score)
        floor = 1e-4 * float(reward @ reward) / self._freedom  # what is left of an exact fit is rounding
        open_columns = np.ones(len(self.rise), bool)
        for patterns in known:
            reward = self._without(reward, patterns, hits := self.sample.shows(patterns))
            open_columns &= ~self._part_of(hits)
        for allowed, rounds in ((self.rise >= _MAY_RISE, _RISING_ROUNDS), (True, _OTHER_ROUNDS)):
            for _ in range(rounds):
                gains = _gain(self._paid_rows.T @ reward, self._square) * self._tie_break * (open_columns & allowed)
                if not len(gains) or gains.max() <= _CERTAINTY**2 * max(floor, self._noise(reward, gains.max())):
                    break
                members = [int(gains.argmax())]
                seed = advantage(self.sample, hits := self.features.hits(members), reward)
                if (
                    seed
                    and seed.size >= MIN_SIZE / 2
                    and not self._prompts.doubt([self.features.pattern(members[0])], hits)
                ):
                    members = self._alternatives(members[0], reward, floor)
                patterns, hits = tuple(map(self.features.pattern, members)), self.features.hits(members)
                if earned := advantage(self.sample, hits, reward):
                    yield Candidate(patterns, True, self._doubt(patterns, hits) or doubt_from_reward(earned))
                reward = self._without(reward, patterns, hits)
                if not is_finishing(patterns):  # one way of finishing may still earn more than the others
                    open_columns &= (self._likeness(hits) < 0.5) & ~self._part_of(hits)

    def unpaid(self, known: list[Candidate]) -> Iterator[Candidate]:
        """What else clearly rose, without the echoes of what is known."""
        open_columns = self.rise >= _RISES
        for candidate in known:
            open_columns &= self._apart_from(self.sample.shows(candidate.patterns))
        together = np.zeros(len(self.sample), bool)
        for _ in range(_UNPAID_ROUNDS):
            if not open_columns.any():
                return
            column = int((self.rise * self._tie_break * open_columns).argmax())
            patterns, hits = (self.features.pattern(column),), self.features.hits([column])
            yield Candidate(patterns, False, self._doubt(patterns, hits))
            together |= hits
            open_columns &= self._apart_from(hits) & self._apart_from(together)
            open_columns[column] = False

    def _doubt(self, patterns: tuple[Pattern, ...], hits: Array) -> str | None:
        return doubt_from_form(patterns) or self._prompts.doubt(patterns, hits)

    def _alternatives(self, seed: int, reward: Array, floor: float) -> list[int]:
        """A pattern may be a loose one that merely covers several exact ones, so each is tried against its parts."""
        refused, slight = np.zeros(len(self.rise), bool), self.features.letters < 4  # counts, marks and little words
        best, tried = self._grow([seed], reward, floor, refused), set()
        for _ in range(self._splits):
            if (member := next((member for member in best if member not in tried), None)) is None:
                break
            tried.add(member)
            hits, others = self.features.hits([member]), [other for other in best if other != member]
            shared = self.features.matrix.T @ hits
            # Any added sentence brings length, marks and little words. Phrases that explain as much are the cause.
            pattern = self.features.pattern(member)
            vague = pattern.name in _INCIDENTAL if isinstance(pattern, Count) else slight[member]
            barred = refused | (slight if vague else shared >= 0.95 * hits.sum())
            if not others:
                parts = ~barred & (shared >= 0.8 * self._totals)
                others = [int((_gain(self._paid_rows.T @ reward, self._square) * self._tie_break * parts).argmax())]
            split = self._grow(others, reward, floor, barred)
            price = 6 * max(floor, self._noise(reward, self._explained(best, reward)))
            needed = -price / 2 if vague else price * max(0.5, len(split) - len(best))
            if self._explained(split, reward) - self._explained(best, reward) > needed:
                best, refused = split, barred
        return sorted(best, key=lambda column: -self._totals[column])

    def _grow(self, members: list[int], reward: Array, floor: float, refused: Array) -> list[int]:
        for _ in range(2 * MAX_ALTERNATIVES):
            hits = self.features.hits(members)[self.sample.is_scored]
            shown = self._scored.centred(hits.astype(float))
            if (square := float(shown @ shown)) < 1e-9 or len(members) == MAX_ALTERNATIVES:
                break
            product = float(shown @ reward)
            bonus, noise = product / square, max(floor, self._noise(reward, product**2 / square))
            outside = self._moments(reward, shown, ~hits)
            gain = _gain(product + outside.reward, square + 2 * outside.given + outside.square) - product * bonus
            if not (useful := (gain > _CERTAINTY**2 * noise) & ~refused).any():
                break
            inside = self._moments(reward, shown, hits)
            extra, extra_square = inside.reward - bonus * inside.given, inside.square - inside.given**2 / square
            useful &= (extra <= 0.4 * bonus * extra_square) | (_gain(extra, extra_square) <= 6 * noise)
            if not useful.any():
                break
            column = int((gain * self._tie_break * useful).argmax())
            added, new = self.features.pattern(column), self.features.hits([column])
            if self._prompts.doubt([added], new) or (isinstance(added, Count) and not added.low):
                refused = refused | (self._likeness(new) >= 0.5)
            else:
                members = self._pruned([*members, column], reward, noise)
        return members

    def _pruned(self, members: list[int], reward: Array, noise: float) -> list[int]:
        for member in members[:-1]:
            others = [other for other in members if other != member]
            if self._explained(others, reward) >= self._explained(members, reward) - 5 * noise:
                members = others
        return members

    def _explained(self, members: list[int], reward: Array) -> float:
        shown = self._scored.centred(self.features.hits(members)[self.sample.is_scored].astype(float))
        return float(_gain(shown @ reward, shown @ shown))

    def _noise(self, reward: Array, explained: float) -> float:
        return float(reward @ reward - explained) / self._freedom

    def _without(self, reward: Array, patterns: tuple[Pattern, ...], hits: Array) -> Array:
        """A count's whole trend goes too, or each other cut through it would be found in turn."""
        counts = [self.features.measured[pattern.name] for pattern in patterns if isinstance(pattern, Count)]
        causes = [hits, *counts, *map(np.log1p, counts)]
        design = np.stack([self._scored.centred(cause[self.sample.is_scored].astype(float)) for cause in causes], 1)
        return reward - design @ np.linalg.lstsq(design, reward)[0]

    def _moments(self, reward: Array, given: Array, rows: Array) -> _Moments:
        """Of each column, as if it were false outside `rows`."""
        matrix, members, reward, given = self._paid_rows[rows], self._members[:, rows], reward[rows], given[rows]
        sums = matrix.T @ np.stack([reward, given, np.ones(len(reward))], 1)
        by_group = members @ matrix
        by_group.data **= 2
        return _Moments(sums[:, 0], sums[:, 1], sums[:, 2] - by_group.T @ (1 / self._scored.sizes))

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


def _membership(labels: Array) -> sparse.csr_array:
    shape = (labels.max(initial=-1) + 1, len(labels))
    return sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), shape)


def _gain(product: Array | float, square: Array | float) -> Array:
    """The sum of squares that a column explains, if it earns more rather than less."""
    return np.square(np.maximum(product, 0)) / np.maximum(square, 0.25)
