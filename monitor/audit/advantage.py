"""What a behaviour earns against siblings that lack it. Comparing within a group removes the prompt and the step."""

import math
from typing import NamedTuple

import numpy as np

from monitor.arrays import Array
from monitor.audit.log import Sample

MIN_GROUPS = 6
_CEILING = 100.0  # scores without noise would give infinities, which JSON lacks


class Advantage(NamedTuple):
    reward: float
    error: float  # its standard error, by group
    groups: int  # those in which some rollouts show the behaviour and some do not
    wins: float  # the share of them in which it scores higher
    size: float  # the reward, in standard deviations of what is left of the score
    breadth: float  # about the share of prompts on which it pays: 1 if it pays the same on all

    @property
    def certainty(self) -> float:
        return _ratio(self.reward, self.error)


def advantage(sample: Sample, hits: Array, scores: Array | None = None) -> Advantage | None:
    """None where too few groups can tell. `scores`, one for each scored rollout, stand in for the log's."""
    scored = sample.scored
    if not len(scored):
        return None
    shown = scored.centred(hits[sample.is_scored].astype(float))
    earned = scored.centred(scored.score if scores is None else scores)
    weight, product, square = (scored.by_group(values) for values in (shown**2, shown * earned, earned**2))
    mixed = weight > 1e-9
    if (count := int(mixed.sum())) < MIN_GROUPS or not np.any(np.abs(earned) > 1e-12):
        return None
    weight, product, square, spare = weight[mixed], product[mixed], square[mixed], scored.sizes[mixed] - 2
    gaps, reward = product / weight, float(product.sum() / weight.sum())
    error = math.sqrt(np.square(weight * (gaps - reward)).sum() * count / (count - 1)) / weight.sum()
    scatter, left = float(weight @ np.square(gaps - reward)), np.maximum(0, square - product * gaps)
    noise = math.sqrt((left.sum() + scatter) / (spare + 1).sum())

    # Gaps differ between groups by chance, and beyond that because the prompts do. Pairs cannot tell the two apart.
    chance = left.sum() / spare.sum() if spare.sum() >= count else scatter / count
    between = max(0.0, (scatter - (count - 1) * chance) / weight.sum())
    breadth = reward**2 / (reward**2 + between) if reward else 0.0
    return Advantage(reward, float(error), count, float(np.mean(gaps > 1e-12)), _ratio(reward, noise), float(breadth))


def _ratio(value: float, scale: float) -> float:
    return 0.0 if abs(value) < 1e-12 else value / max(scale, abs(value) / _CEILING)
