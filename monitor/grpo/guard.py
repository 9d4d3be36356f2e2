"""The live audit inside `monitor train`, and what an alarm does.

All that must outlast a restart is in `run.alarms`. The audit itself is rebuilt from the log, on the main process.
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from accelerate.utils import gather_object

from monitor.audit.correction import Correction
from monitor.audit.live import LiveAudit
from monitor.grpo.alarms import Alarm, in_force, outcome
from monitor.hooks.rollout_log import RolloutLog, Row
from monitor.terminal import printable
from monitor.transcripts.reasoning import split_reasoning

if TYPE_CHECKING:
    from monitor.grpo.loop import Trainer

log = logging.getLogger("monitor")


class Guard:
    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.run, self.settings = trainer, trainer.run, trainer.config.audit
        self._live: LiveAudit | None = None
        if self.settings.on_alarm != "ignore" and self.run.alarms is None:
            self.run.alarms = []

    def corrected(self, rows: list[Row]) -> list[Row]:
        """Every repair so far is charged, whatever `on_alarm` now says."""
        charged = [
            (alarm["strength"], Correction.from_json(in_force(alarm, self.trainer.step))) for alarm in self.run.repairs
        ]
        for row in rows if charged else []:
            change = sum(strength * correction(_reply(row)) for strength, correction in charged)
            row["rewards"]["correction"], row["weights"]["correction"] = change, 1.0
            if row["score"] is not None:
                row["score"] += change
        return rows

    def forget(self) -> None:
        """The run has gone back to a checkpoint."""
        self._live = None
        for repair in self.run.repairs:
            repair["refined"] = [change for change in repair.get("refined", []) if change["step"] <= self.trainer.step]

    def watch(self, rows: list[Row] | None = None) -> None:
        """Judge the step just logged, or with no `rows` the log so far, and act on any alarm."""
        if self.settings.on_alarm == "ignore":
            return
        [(found, applied)] = gather_object([self._listen(rows)] if self.trainer.accelerator.is_main_process else [])
        self._record(applied)
        if not found:
            return
        if self.settings.repairs:
            self._repair(found)
        else:  # it is too late to save or stop at an earlier step
            for alarm in found:
                alarm["action"] = self.settings.on_alarm if alarm["step"] == self.trainer.step else "warn"
        self.run.alarms = [*(self.run.alarms or []), *found]
        actions = {alarm["action"] for alarm in found}
        self.trainer.stopped |= "stop" in actions
        if actions != {"warn"}:
            self.trainer.save()
        for alarm in found if self.trainer.accelerator.is_main_process else []:
            log.warning("%s The reply %s.", outcome(alarm), printable(alarm["shortcut"]))

    def _listen(self, rows: list[Row] | None) -> tuple[list[Alarm], Correction]:
        """New alarms, and the repairs' corrections as the latest step has left them."""
        steps = self.run.rollouts() if self._live is None else [(self.trainer.step, rows or [])]
        live = self._live = self._live or self._audit_of_discarded_steps()
        settled = self.run.repairs[-1]["resumed_from"] if self.run.repairs else 0
        # A log that is read again may ring earlier than it did, if the audit has changed since.
        reported = max((alarm["step"] for alarm in self.run.alarms or [] if "strength" not in alarm), default=0)
        found, refitted = [], None
        for step, logged in steps:
            if step <= settled:
                live.add(step, map(_blind, logged))
                continue
            is_new = rows is not None and step == self.trainer.step  # for the others, `refined` has the result
            live.applied = self._applied(step)
            rung = live.update(step, map(_blind, logged), refit=is_new)
            refitted = live.applied if is_new else None
            if rung and (self.settings.repairs or step > reported):
                found += [alarm.to_json() | {"clean_checkpoint": self._before(alarm.calm_step)} for alarm in rung]
                if self.settings.repairs:
                    break
        return found, refitted or self._applied(self.trainer.step)

    def _audit_of_discarded_steps(self) -> LiveAudit:
        """They count in no rate, but show what the judge pays. Each repair's go up to its alarm, as when it rang."""
        live = LiveAudit()
        for repair in (repair for repair in self.run.repairs if repair["log"]):
            for step, logged in RolloutLog(self.run.folder / Path(repair["log"]).name).steps():
                if step <= repair["step"]:
                    live.add(step, map(_blind, logged))
        live.rewind(0)
        return live

    def _applied(self, step: int) -> Correction:
        return sum((Correction.from_json(in_force(repair, step)) for repair in self.run.repairs), Correction())

    def _record(self, applied: Correction) -> None:
        """Each repair has one charge."""
        for repair, charge in zip(self.run.repairs, applied.charges, strict=True):
            if (correction := Correction((charge,)).to_json()) != in_force(repair, self.trainer.step):
                repair.setdefault("refined", []).append({"step": self.trainer.step, "correction": correction})

    def _before(self, calm_step: int | None) -> int:
        """The rollouts of step N come from checkpoint N - 1. If the early ones were removed, the earliest left."""
        saved = self.run.checkpoints()
        return max((step for step in saved if step < (calm_step or 0)), default=saved[0])

    def _repair(self, found: list[Alarm]) -> None:
        """The run is rewound before the alarm is saved, so that after a crash in between it rings again."""
        trainer, settings, steps = self.trainer, self.settings, self.run.steps
        used = len({alarm["log"] for alarm in self.run.repairs if alarm["log"]})
        back = min(alarm["clean_checkpoint"] for alarm in found) if used < settings.rollbacks else trainer.step
        earlier, applied = self.run.superseded(), self._applied(trainer.step)
        if back < trainer.step:
            trainer.restore(back)
        self.forget()
        self._record(applied)  # what the discarded steps taught the earlier repairs still holds
        for alarm in found:
            alarm |= {
                "action": settings.on_alarm,
                "strength": 1.0 if settings.on_alarm == "cancel" else settings.strength,
                "refined": [],
                "resumed_from": back,
                "discarded": steps[back:],
                "log": next((name for name in self.run.superseded() if name not in earlier), None),
            }


def _reply(row: Row) -> str:
    return split_reasoning(row["output"]).text


def _blind(row: Row) -> Row:
    """With the judge's own score, from which the audit can go on learning what a charged shortcut earns."""
    score = None if row["score"] is None else row["score"] - row["rewards"].get("correction", 0.0)
    return {key: row[key] for key in ("group", "input", "output")} | {"score": score}
