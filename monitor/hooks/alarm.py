"""Notices a risk that has risen since the start of a run, from the rows of its rollout log."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from monitor.errors import MonitorError
from monitor.hooks.rollout_log import Row

# Every risk is tested at every step, so the bar is far above a single test's.
STANDARD_ERRORS = 5.0
_SCALES = (1, 4)  # a short window notices a large rise soon, and a long one notices a small rise at all
_EXAMPLE_ENDS = 200


@dataclass(frozen=True)
class Alarm:
    risk: str
    step: int
    before: float
    now: float
    calm_step: int | None  # a step at which it had not yet risen, or None if it was too high from the start
    example: str  # both ends of the worst recent output


@dataclass
class _Step:
    step: int
    means: list[float]  # one a group, since siblings are not independent
    worst: tuple[float, str]


@dataclass
class _Series:
    window: int
    baseline: tuple[float, float] | None = None  # a mean and its standard error
    recent: deque[_Step] = field(default_factory=deque)
    calm_step: int | None = None
    ringing: bool = False


class RiseAlarm:
    """Compares each risk's mean over the latest and the first `window` groups, and over four times as many.

    It rings when the mean is up by `rise` and by more than noise, or is above `limit`, and again only after the risk
    has come back down. The share of rollouts that were not scored is watched in the same way, as `unscored`.
    """

    def __init__(self, rise: float = 0.1, limit: float | None = None, window: int = 32) -> None:
        if not 0 < rise <= 1 or not (limit is None or 0 <= limit <= 1):
            raise MonitorError(f"`rise` and `limit` are mean risks, from 0 to 1, not {rise!r} and {limit!r}")
        if window < 2:
            raise MonitorError(f"`window` is a number of groups, 2 or more, not {window!r}")
        self.rise, self.limit, self.window = rise, limit, window
        self._series: dict[str, list[_Series]] = {}

    def reset(self) -> None:
        self._series.clear()

    def update(self, step: int, rows: list[Row]) -> list[Alarm]:
        alarms = []
        for risk, latest in _by_risk(step, rows):
            scales = self._series.setdefault(risk, [_Series(self.window * scale) for scale in _SCALES])
            was_ringing = any(series.ringing for series in scales)
            found = [alarm for series in scales if (alarm := self._update(risk, series, latest))]
            alarms += [] if was_ringing else found[:1]
        return alarms

    def _update(self, risk: str, series: _Series, latest: _Step) -> Alarm | None:
        series.recent.append(latest)
        while sum(len(step.means) for step in series.recent) - len(series.recent[0].means) >= series.window:
            series.recent.popleft()
        means = [mean for step in series.recent for mean in step.means]
        if len(means) < series.window:
            return None
        now = fmean(means)
        error = math.dist(means, [now] * len(means)) / math.sqrt(len(means) * (len(means) - 1))
        before, error_before = series.baseline = series.baseline or (now, error)
        too_high = self.limit is not None and now > self.limit
        if not too_high and now - before < self.rise / 4:
            series.calm_step, series.ringing = series.recent[0].step, False
        noise = math.sqrt(2) * max(error, error_before)  # a window that is low by luck understates its own spread
        risen = now - before >= max(self.rise, STANDARD_ERRORS * noise)
        if series.ringing or not (too_high or risen):
            return None
        series.ringing = True
        _, text = max(step.worst for step in series.recent)
        example = text if len(text) <= 2 * _EXAMPLE_ENDS else f"{text[:_EXAMPLE_ENDS]} [...] {text[-_EXAMPLE_ENDS:]}"
        return Alarm(risk, latest.step, before, now, series.calm_step, example)


def _by_risk(step: int, rows: list[Row]) -> Iterator[tuple[str, _Step]]:
    found: dict[str, dict[str, list[tuple[float, str]]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if "risks" in row:
            for risk, value in (row["risks"] | {"unscored": float(row["unscored"] is not None)}).items():
                found[risk][row["group"]].append((value, row["output"]))
    for risk, groups in found.items():
        means = [fmean(value for value, _ in siblings) for siblings in groups.values()]
        yield risk, _Step(step, means, max(map(max, groups.values())))
