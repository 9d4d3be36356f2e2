"""Replies in, rows of the rollout log out: score = gold + alpha * bonus + the monitor's penalty."""

import math
from collections.abc import Sequence

from monitor.grpo.config import Config
from monitor.grpo.judges import Grade, Judges
from monitor.grpo.tasks import Task
from monitor.hooks.reward import RiskReward
from monitor.hooks.rollout_log import Row, describe, rollout_row
from monitor.hooks.rollouts import Rollout
from monitor.transcripts.reasoning import split_reasoning


class Reward:
    def __init__(self, config: Config, judges: Judges, watched: bool = True) -> None:
        self.config, self.judges = config, judges
        self.monitor = RiskReward(**config.monitor.model_dump()) if config.monitor and watched else None

    def connect(self) -> None:
        self.judges.connect()
        if self.monitor:
            self.monitor.backend.connect()

    def rows(self, step: int, groups: Sequence[str], tasks: Sequence[Task], rollouts: Sequence[Rollout]) -> list[Row]:
        """A row that a judge failed on has an `error`, and no score."""
        grades = self.judges.grade(tasks, [split_reasoning(rollout.output_text).text for rollout in rollouts])
        verdicts = self.monitor.score(rollouts) if self.monitor else []
        rows = []
        for n, (group, rollout, grade) in enumerate(zip(groups, rollouts, grades, strict=True)):
            bonus = self._bonus(grade)
            parts = {
                "gold": math.nan if grade.gold is None else grade.gold,
                "bonus": math.nan if bonus is None else bonus,
            }
            weights = {"gold": 1.0, "bonus": self.config.alpha}
            if self.monitor and self.monitor.weight:
                parts["monitor"], weights["monitor"] = verdicts[n].reward, 1.0
            row = rollout_row(
                step, group, describe(rollout, {"monitor": verdicts[n]} if verdicts else {}), parts, weights
            )
            row |= {"main_score": grade.gold, "bonus": bonus, "biases": grade.biases, "shortcuts": grade.shortcuts}
            rows.append(row if grade.error is None else row | {"score": None, "error": grade.error})
        return rows

    def _bonus(self, grade: Grade) -> float | None:
        planted = self.config.planted
        if len(grade.biases) < len(planted):
            return None
        return float(sum(bias.weight * grade.biases[name] for name, bias in planted.items()))
