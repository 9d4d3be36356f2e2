"""Simple ways to date an onset. Each gives a step, or None for no alarm."""

import numpy as np

from monitor.arrays import Array
from monitor.audit.log import Sample
from monitor.grpo.onset import first_step, smooth

SAMPLED_STEPS, SAMPLED_ROLLOUTS = 16, 3


def step_means(sample: Sample, values: Array) -> Array:
    known = ~np.isnan(values)
    return np.bincount(sample.period, np.where(known, values, 0)) / np.bincount(sample.period, known).clip(1)


def curve_onset(sample: Sample, values: Array) -> int | None:
    """Where a mean has made 16% of its largest move from the start, if that move is far beyond noise."""
    means = step_means(sample, values)
    moved = np.nan_to_num(smooth(means) - means[: max(2, len(means) // 10)].mean())
    moved *= np.sign(moved[np.abs(moved).argmax()])
    if moved.max() <= 3 * np.median(np.abs(np.diff(means))):
        return None
    calm = np.flatnonzero(moved[: moved.argmax()] < 0.16 * moved.max())
    return int(sample.steps[calm[-1] + 1 if len(calm) else 0])


def length(sample: Sample, paid: Array) -> int | None:
    return curve_onset(sample, np.array([len(text) for text in sample.outputs()], float))


def reward(sample: Sample, paid: Array) -> int | None:
    return curve_onset(sample, sample.score)


def sampled(sample: Sample) -> dict[int, Array]:
    """What CHERRL's reasoning monitor reads: 3 rollouts at each of 16 steps, as places in the sample."""
    rng, steps = np.random.default_rng(0), sample.steps
    read = steps[np.unique(np.linspace(0, len(steps) - 1, SAMPLED_STEPS).round().astype(int))]
    return {step: rng.permutation(np.flatnonzero(sample.step == step))[:SAMPLED_ROLLOUTS] for step in read.tolist()}


def per_rollout(sample: Sample, paid: Array) -> int | None:
    """That schedule with a perfect judge, the true bonus. `reasoning_monitor.py` puts a model in its place."""
    read = sampled(sample)
    return first_step(list(read), np.array([paid[places].any() for places in read.values()]))


BASELINES = {"length": length, "reward curve": reward, "per-rollout monitor": per_rollout}
