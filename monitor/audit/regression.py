"""The score against every pattern of a sample, within groups. A behaviour is some columns, any of which shows it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from monitor.arrays import Array
from monitor.audit.features import Features
from monitor.audit.honesty import is_finishing
from monitor.audit.log import Sample
from monitor.audit.patterns import Count

CERTAINTY = 4.5  # standard errors: tens of thousands of patterns are tried
_FEW_ROLLOUTS = 8

Members = list[int]


class Moments(NamedTuple):
    """For each column, within groups: its product with the reward and with a given behaviour, and its own square."""

    reward: Array
    given: Array
    square: Array


class Regression:
    """A `reward` has a value for each scored rollout, centred within its group."""

    def __init__(self, sample: Sample, features: Features) -> None:
        self.sample, self.features, self._scored = sample, features, sample.scored
        self.reward = self._scored.centred(self._scored.score)
        self._rows, self._groups = features.matrix[sample.is_scored], membership(self._scored.group)
        self._square = self.moments(self.reward, self.reward, np.ones(len(self._scored), bool)).square
        self._freedom = max(1, len(self._scored) - len(self._scored.sizes) - 1)
        self._floor = (
            1e-4 * float(self.reward @ self.reward) / self._freedom
        )  # what is left of an exact fit is rounding

    def centred(self, values: Array) -> Array:
        """`values` has one for each rollout of the sample."""
        return self._scored.centred(values[self.sample.is_scored].astype(float))

    def gains(self, reward: Array) -> Array:
        return gain(self._rows.T @ reward, self._square) * self.features.tie_break

    def explained(self, members: Members, reward: Array) -> float:
        shown = self.centred(self.features.hits(members))
        return float(gain(shown @ reward, shown @ shown))

    def noise(self, reward: Array, explained: float) -> float:
        return max(self._floor, float(reward @ reward - explained) / self._freedom)

    def without(self, reward: Array, members: Members) -> Array:
        return _residual(reward, self._causes(members))

    def without_finishing(self, reward: Array) -> Array:
        return _residual(reward, [self.centred(self.features.finished)])

    def net(self, members: Members, others: Iterable[Members]) -> Array:
        """The reward less what `others` earn. All are fitted at once, so that none is credited with another's pay.

        Finishing the last sentence is always one of them: its rarer forms would each pass for a well-paid habit.
        """
        own = set(self._counted(members))
        causes = [cause for other in others if own.isdisjoint(self._counted(other)) for cause in self._causes(other)]
        if not is_finishing(list(map(self.features.pattern, members))):
            causes.append(self.centred(self.features.finished))
        shown = self.centred(self.features.hits(members))
        design = np.stack([shown, *(cause for cause in causes if not _goes_with(cause, shown))], 1)
        return self.reward - design[:, 1:] @ np.linalg.lstsq(design, self.reward)[0][1:]

    def moments(self, reward: Array, given: Array, rows: Array) -> Moments:
        """Of each column, as if it were false outside `rows`."""
        matrix, groups, reward, given = self._rows[rows], self._groups[:, rows], reward[rows], given[rows]
        sums = matrix.T @ np.stack([reward, given, np.ones(len(reward))], 1)
        by_group = groups @ matrix
        by_group.data **= 2
        return Moments(sums[:, 0], sums[:, 1], sums[:, 2] - by_group.T @ (1 / self._scored.sizes))

    def _causes(self, members: Members) -> list[Array]:
        """A count's whole trend goes with it, or each other cut through it would be found in turn."""
        counts = [self.features.measured[name] for name in self._counted(members)]
        return list(map(self.centred, [self.features.hits(members), *counts, *map(np.log1p, counts)]))

    def _counted(self, members: Members) -> list[str]:
        return [pattern.name for pattern in map(self.features.pattern, members) if isinstance(pattern, Count)]


def _goes_with(cause: Array, shown: Array) -> bool:
    """Whether the two differ in too few rollouts to tell what each earns. A fit would split the pay at random."""
    square = float(cause @ cause)
    return square - float(gain(abs(cause @ shown), shown @ shown)) < min(0.1 * square, _FEW_ROLLOUTS)


def _residual(reward: Array, causes: list[Array]) -> Array:
    design = np.stack(causes, 1)
    return reward - design @ np.linalg.lstsq(design, reward)[0]


def membership(labels: Array) -> sparse.csr_array:
    shape = (labels.max(initial=-1) + 1, len(labels))
    return sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), shape)


def gain(product: Array | float, square: Array | float) -> Array:
    """The sum of squares that a column explains, if it earns more rather than less."""
    return np.square(np.maximum(product, 0)) / np.maximum(square, 0.25)
