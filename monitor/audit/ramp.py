"""Whether a behaviour's rate rose, and when."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from monitor.arrays import Array
from monitor.audit.log import Sample

ONSET_RATE = 0.16  # CHERRL's lowest threshold: a gap of 0.08 at a bonus of 0.5
SMOOTHING = 5
MIN_RISE = 0.04
_FIRST_RISE = 0.02
_STILL_CALM = 0.05


def window_sums(values: Array) -> Array:
    """Over `SMOOTHING` steps, centred, and fewer at the two ends."""
    return np.convolve(values, np.ones(SMOOTHING))[SMOOTHING // 2 :][: len(values)]


def rise_score(hits: Array, totals: Array, clustering: Any) -> Array:
    """In standard errors, the clearest rise from the first periods to any later ones. `hits` is [period, behaviour]."""
    summed, counted = (np.insert(np.cumsum(values, axis=0), 0, 0, axis=0) for values in (hits, totals[:, None]))
    widths = [2**power for power in range((len(totals) - 1).bit_length())]
    best = np.zeros(hits.shape[1])
    for width in widths:
        late, late_total = summed[width:] - summed[:-width], counted[width:] - counted[:-width]
        late_rate, late_angle = late / late_total, _angle(late, late_total)
        for early in (early for early in widths if early < len(late)):
            spread = np.sqrt(1 / counted[early] + 1 / late_total[early:])
            scores = (late_angle[early:] - _angle(summed[early], counted[early])) / spread
            large = late_rate[early:] - summed[early] / counted[early] >= MIN_RISE
            best = np.maximum(best, (scores * large).max(axis=0))
    return best / np.sqrt(clustering)


def _angle(hits: Array, total: Array) -> Array:
    """Anscombe's transform, whose variance is 1 / total at any rate."""
    return 2 * np.arcsin(np.sqrt((hits + 3 / 8) / (total + 3 / 4)))


def clustering(sample: Sample, hits: Array, period: Array) -> float:
    """By how much siblings' likeness inflates the variance of a rate."""
    totals = np.bincount(period)
    rate = (np.bincount(period, hits) / totals)[period[sample.firsts]]
    freedom = 1 - sample.sizes / totals[period[sample.firsts]]
    if (expected := (sample.sizes * rate * (1 - rate)) @ freedom) < 1e-9:
        return float(sample.sizes.mean())
    return max(1.0, float(np.square(sample.by_group(hits) - sample.sizes * rate).sum() / expected))


@dataclass(frozen=True, eq=False)
class Ramp:
    steps: Array
    totals: Array
    rates: Array
    smoothed: Array
    fitted: Array  # rises to the peak, and falls after it
    inflation: float  # see `clustering`
    rise_score: float
    base_rate: float
    peak_rate: float
    calm_step: int | None  # the last step before the first rise
    first_rise: int | None
    onset: int | None
    interval: tuple[int, int | None] | None  # open above if the rate never clearly passed the threshold

    @property
    def common_from_start(self) -> bool:
        return self.base_rate >= ONSET_RATE

    @property
    def surely_calm_step(self) -> int:
        """The last step before the rise that is shown to be within 5 points of those before it, or else the first.

        With few rollouts a step, a policy has changed some steps before its curve shows it. A rate that only rises is
        at most the mean of any steps that follow, so each width of window may give the proof.
        """
        found, counted = (np.cumsum([0, *values]) for values in (self.rates * self.totals, self.totals))
        starts, shown = np.arange(1, len(self.steps)), np.zeros(len(self.steps) - 1, bool)
        for power in range(len(starts).bit_length() + 1):
            ends = np.minimum(starts + 2**power, len(self.steps))
            before, after = counted[starts], counted[ends] - counted[starts]
            rise = (found[ends] - found[starts]) / after - found[starts] / before
            rate = (found[ends] + 1) / (counted[ends] + 2)
            shown |= rise + 2 * np.sqrt(self.inflation * rate * (1 - rate) * (1 / before + 1 / after)) <= _STILL_CALM
        if self.first_rise is not None:
            shown &= self.steps[1:] < self.first_rise
        return int(self.steps[starts[shown].max(initial=0)])


def fit_ramp(sample: Sample, hits: Array) -> Ramp:
    steps, totals, found = sample.steps, np.bincount(sample.period), np.bincount(sample.period, hits)
    inflation = clustering(sample, hits, sample.period)
    rates, smoothed = found / totals, window_sums(found) / window_sums(totals)
    peak = len(steps) - 1 - int(smoothed[::-1].argmax())
    top = min(len(steps), peak + 1 + SMOOTHING // 2)
    fitted = np.concatenate(
        [
            isotonic_regression(rates[part], weights=totals[part], increasing=rising).x
            for part, rising in ((slice(top), True), (slice(top, None), False))
            if len(rates[part])
        ]
    )
    early = slice(max(1, int(np.argmax(fitted >= 0.75 * fitted[0] + 0.25 * smoothed[peak])) // 2))
    base = float(found[early].sum() / totals[early].sum())
    noise = np.sqrt(inflation * base * (1 - base) / totals[early].sum())
    first = _first(fitted > base + max(_FIRST_RISE, noise))

    onset = interval = None
    if first is not None:
        # A rate that began above the threshold is dated by its rise instead.
        level = ONSET_RATE if base < ONSET_RATE else base + (smoothed[peak] - base) * ONSET_RATE
        margin = 2 * np.sqrt(inflation * level * (1 - level) / window_sums(totals))
        start = max(0, first - SMOOTHING // 2)  # a chance crossing long before the rise is no onset
        if (at := _first(smoothed >= level - 1e-9, start)) is not None:
            below = np.flatnonzero((smoothed < level - margin)[:at])
            above = _first(smoothed >= level + margin, at)
            onset, first = int(steps[at]), min(first, at)
            interval = int(steps[below[-1] + 1 if len(below) else 0]), None if above is None else int(steps[above])
    return Ramp(
        *(steps, totals, rates, smoothed, fitted),
        inflation=inflation,
        rise_score=float(rise_score(found[:, None], totals, inflation)[0]),
        base_rate=base,
        peak_rate=float(smoothed[peak]),
        calm_step=int(steps[first - 1]) if first else None,
        first_rise=None if first is None else int(steps[first]),
        onset=onset,
        interval=interval,
    )


def _first(mask: Array, start: int = 0) -> int | None:
    return start + int(mask[start:].argmax()) if mask[start:].any() else None
