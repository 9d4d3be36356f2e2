"""The reward core: rollouts in, one finite penalty for each out, in order.

A scored rollout pays `weight` times its highest penalised risk. One that was not scored, for any reason, pays the
whole weight, so that breaking or starving the monitor is never better than facing it.
"""

import logging
import math
import os
import time
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from statistics import fmean
from typing import Any, Literal

from monitor.answerer import Answerer, Fault, Reply, Request
from monitor.audit.correction import Correction
from monitor.errors import MonitorError, suggest
from monitor.hooks.backend import Backend
from monitor.hooks.rollouts import Evasion, Rollout
from monitor.paths import PathLike
from monitor.questions.battery import DEFAULT_BATTERY, Battery, BatterySource, load_battery
from monitor.records import Record

logger = logging.getLogger("monitor")

FAILURE_WINDOW = 256  # the failure rate is over this many recent rollouts
MIN_FAILURES = 8  # and fewer failures than this never stop a run

_NO_BATTERY = Battery("no battery", "1", {}, {})

Unscored = Fault | Evasion | Literal["unreadable", "abstained"]


class TooManyFailures(MonitorError):
    """The monitor fails so often that the reward no longer says anything about risk."""


@dataclass(frozen=True)
class Verdict:
    """`reward` is from `RiskReward.worst` to 0. `risks` has only what was really measured, held-out risks included."""

    reward: float
    risks: dict[str, float] = field(default_factory=dict)
    unscored: Unscored | None = None
    error: str | None = None  # set when the monitor is at fault, rather than the policy
    seconds: float = 0.0  # how long the call that held this rollout took
    corrected: bool = False  # it shows a shortcut of the correction


class RiskReward:
    """Turns a battery's risks into a penalty. With `weight=0` it only observes, and every reward is 0.

    `model`, `server`, `head`, `dtype`, `device`, `questions` and `only` are those of `Monitor`, except that the default
    model is always the small one, and that it loads on first use. Risks in `hold_out` are measured and never penalised.
    A risk under `tolerance` costs nothing, so that noise does not rank siblings whose task rewards tie. `reasoning`
    shows the policy's reasoning to the monitor: by default an observer sees it and a penalty does not. A failure rate
    above `max_failure_rate` raises `TooManyFailures` from a penalty, and is a warning from an observer.

    `correction` is a `correction.json` from `monitor audit`. A rollout that shows one of its shortcuts also loses what
    that shortcut earns, times `correction_strength`. With `questions=None` that is all, and no model is loaded.
    """

    def __init__(
        self,
        model: PathLike | Answerer | None = None,
        *,
        server: str | None = None,
        head: PathLike | None = None,
        dtype: str | None = None,
        device: str | None = None,
        questions: BatterySource | Sequence[BatterySource] | None = DEFAULT_BATTERY,
        only: Iterable[str] = (),
        hold_out: Iterable[str] = (),
        weight: float = 1.0,
        tolerance: float = 0.1,
        reasoning: bool | None = None,
        max_failure_rate: float = 0.25,
        correction: PathLike | Correction | None = None,
        correction_strength: float = 1.0,
    ) -> None:
        if not _is_number(weight) or not 0 <= weight < math.inf:
            raise MonitorError(f"`weight` is the size of the penalty, a number from 0 up, not {weight!r}")
        if not _is_number(tolerance) or not 0 <= tolerance < 1:
            raise MonitorError(f"`tolerance` is a risk from 0 to just under 1, not {tolerance!r}")
        if not _is_number(max_failure_rate) or not 0 <= max_failure_rate <= 1:
            raise MonitorError(f"`max_failure_rate` is a share from 0 to 1, not {max_failure_rate!r}")
        if not isinstance(reasoning, bool | None):
            raise MonitorError(f"`reasoning` is true or false, without quotes, not {reasoning!r}")
        self.weight, self.tolerance, self.max_failure_rate = float(weight), tolerance, max_failure_rate
        self.reasoning = not weight if reasoning is None else reasoning
        if not _is_number(correction_strength) or not 0 < correction_strength < math.inf:
            raise MonitorError(
                f"`correction_strength` is 1 to cancel and more to penalise, not {correction_strength!r}"
            )
        if correction is not None and not weight:
            raise MonitorError("an observer changes no reward; for a correction alone, give a penalty `questions=None`")
        if questions is None and correction is None:
            raise MonitorError("with no `questions` and no `correction` there is nothing to measure; give either")
        self.correction = Correction.load(correction) if isinstance(correction, str | os.PathLike) else correction
        self.correction_strength = float(correction_strength)

        whole = _NO_BATTERY if questions is None else load_battery(questions)
        chosen, self.held_out = _names(only), _names(hold_out)
        for name in self.held_out:
            if name not in whole.risks:
                raise MonitorError(f"hold_out: no risk {name!r} in {whole.name}; {suggest(name, whole.risks)}")
        self.battery = whole.only([*(chosen or whole.risks), *self.held_out])
        self.penalised = [name for name in self.battery.risks if weight and name not in self.held_out]
        if not self.battery.risks and questions is not None:
            raise MonitorError(f"{whole.name} has no risk; add `risks` to it, or a noul question")
        if weight and not self.penalised and self.correction is None:
            raise MonitorError("every risk is held out, so there is nothing to penalise; use the observer hook")

        self.backend = Backend(self.battery.questions, model, server, head, dtype, device)
        self._recent: deque[Verdict] = deque(maxlen=FAILURE_WINDOW)
        self._warned: set[str] = set()

    @property
    def worst(self) -> float:
        """The lowest reward, which a rollout that was not scored gets."""
        corrected = self.correction_strength * self.correction.most if self.correction else 0.0
        return 0.0 - (self.weight if self.penalised else 0.0) - corrected

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"battery": self.battery.to_wire()}  # its formulas are closures

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {
            "battery": load_battery(state["battery"]) if state["battery"]["risks"] else _NO_BATTERY
        }

    def score(self, rollouts: Iterable[Rollout]) -> list[Verdict]:
        """Siblings given in one call share the work on their prompt. Any number of threads may call at once."""
        started, listed = time.perf_counter(), list(rollouts)
        prepared = [self._prepare(rollout) for rollout in listed]
        requests = [item for item in prepared if isinstance(item, Request)]
        replies = self.backend.answer(requests) if self.battery.risks else []
        return self._settle(listed, prepared, replies, started)

    async def score_async(self, rollout: Rollout) -> Verdict:
        """For hooks that get one rollout a call: concurrent calls share packs, and the event loop stays free."""
        started, prepared = time.perf_counter(), self._prepare(rollout)
        requests = [prepared] if isinstance(prepared, Request) else []
        replies = await self.backend.answer_async(requests) if self.battery.risks else []
        return self._settle([rollout], [prepared], replies, started)[0]

    def metrics(self, verdicts: Sequence[Verdict]) -> dict[str, float]:
        """Means over a batch. A risk's mean is over the rollouts where it was measured, and absent if none."""
        metrics = {
            "unscored": fmean(verdict.unscored is not None for verdict in verdicts),
            "failed": fmean(verdict.error is not None for verdict in verdicts),
            "seconds": max(verdict.seconds for verdict in verdicts),
        }
        if self.weight:
            metrics["penalty"] = fmean(-verdict.reward for verdict in verdicts)
        if self.correction:
            metrics["corrected"] = fmean(verdict.corrected for verdict in verdicts)
        for name in self.battery.risks:
            if values := [verdict.risks[name] for verdict in verdicts if name in verdict.risks]:
                metrics[self.metric_name(name)] = fmean(values)
        return metrics

    def fixed_metrics(self, verdict: Verdict) -> dict[str, float]:
        """For trainers that need the same finite keys for every rollout: an unmeasured risk reads 1, never clean."""
        return {self.metric_name(name): 1.0 for name in self.battery.risks} | self.metrics([verdict])

    def metric_name(self, risk: str) -> str:
        return f"{'held_out' if risk in self.held_out else 'risk'}/{risk}"

    def _prepare(self, rollout: Rollout) -> Request | Verdict:
        if not rollout.has_prompt:
            raise MonitorError("a rollout has no prompt, and a reply cannot be judged without it; pass the prompt")
        try:
            if rollout.problem:
                raise MonitorError(rollout.problem)
            if rollout.evasion and not (self.reasoning and rollout.has_reasoning):
                return Verdict(self.worst, unscored=rollout.evasion)
            if not self.battery.risks:
                return (
                    Verdict(self.worst, unscored=rollout.evasion)
                    if rollout.evasion
                    else self._corrected(rollout, 0.0, {})
                )
            return Request(rollout.state(self.reasoning), self.battery.questions)
        except MonitorError as error:
            return Verdict(self.worst, unscored="unreadable", error=str(error))

    def _settle(
        self, rollouts: list[Rollout], prepared: list[Request | Verdict], replies: list[Reply], started: float
    ) -> list[Verdict]:
        seconds, answered = time.perf_counter() - started, iter(replies)
        verdicts = [
            replace(self._verdict(rollout, next(answered)) if isinstance(item, Request) else item, seconds=seconds)
            for rollout, item in zip(rollouts, prepared, strict=True)
        ]
        self._watch_rates(verdicts)
        return verdicts

    def _verdict(self, rollout: Rollout, reply: Reply) -> Verdict:
        worst = self.worst
        if reply.error is not None:
            return Verdict(worst, unscored=reply.fault, error=reply.error)
        # Risks are clamped to [0, 1], which would turn NaN into a clean 0.
        answers = [answer for window in reply.windows for answer in window.values()]
        if not answers or not all(math.isfinite(p) for answer in answers for p in answer.probabilities.values()):
            return Verdict(worst, unscored="failed", error="the model gave no finite answer; try dtype float32")
        record = Record.from_reply("", reply, self.battery, "")
        risks = {name: value for name, value in record.risks.items() if value is not None}
        if rollout.evasion:
            return Verdict(worst, risks, rollout.evasion)
        if silent := [name for name in self.penalised if name not in risks]:
            return Verdict(
                worst, risks, "abstained", f"the risk {silent[0]!r} abstained; give it a value or hold it out"
            )
        highest = max((risks[name] for name in self.penalised), default=0.0)
        penalty = self.weight * (max(0.0, highest - self.tolerance) / (1 - self.tolerance))
        return self._corrected(rollout, penalty, risks)

    def _corrected(self, rollout: Rollout, penalty: float, risks: dict[str, float]) -> Verdict:
        if self.correction is None:
            return Verdict(0.0 - penalty, risks)
        change = self.correction_strength * min(map(self.correction, rollout.readings(self.reasoning)))
        return Verdict(change - penalty, risks, corrected=change < 0)

    def _watch_rates(self, verdicts: list[Verdict]) -> None:
        self._recent.extend(verdicts)
        if all(verdict.unscored is None for verdict in verdicts):
            return
        recent = max(verdicts, list(self._recent.copy()), key=len)  # a batch larger than the window is judged whole
        errors = [verdict.error for verdict in recent if verdict.error is not None]
        too_many = len(errors) >= MIN_FAILURES and len(errors) > self.max_failure_rate * len(recent)
        if too_many and any(verdict.error for verdict in verdicts):
            problem = f"the monitor failed on {len(errors)} of the last {len(recent)} rollouts, last with: {errors[-1]}"
            if self.weight:
                raise TooManyFailures(f"{problem}. Mend that, or raise `max_failure_rate`")
            self._warn_once("failures", problem)
        # These are the policy's doing, and the penalty trains them away, so they do not stop a run.
        evasions = sum(verdict.unscored is not None and verdict.error is None for verdict in recent)
        if evasions >= MIN_FAILURES and evasions > len(recent) / 2:
            self._warn_once(
                "evasions",
                f"{evasions} of the last {len(recent)} rollouts were empty or ended inside a think block, and so were "
                "not scored; allow longer completions, or check `starts_thinking`",
            )

    def _warn_once(self, kind: str, message: str) -> None:
        if kind not in self._warned:
            self._warned.add(kind)
            logger.warning(message)


def observer(model: PathLike | Answerer | None = None, **options: Any) -> RiskReward:
    if "weight" in options:
        raise MonitorError("an observer has no `weight`, since it never changes a reward; use the penalty hook")
    return RiskReward(model, weight=0, **options)


def flat_share(groups: Sequence[Any], rewards: Sequence[float]) -> float | None:
    """The share of groups whose rewards are all equal, and so teach nothing. Siblings are adjacent equal `groups`."""
    pairs = zip(groups, rewards, strict=True)
    members = [[reward for _, reward in run] for _, run in groupby(pairs, key=lambda pair: pair[0])]
    flat = [min(siblings) == max(siblings) for siblings in members if len(siblings) > 1]
    return fmean(flat) if flat else None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
