"""TRL's `GRPOTrainer`: two reward functions, and a callback that logs rollouts and raises alarms.

trainer = GRPOTrainer(model, reward_funcs=[accuracy, RiskPenalty()], ...)
trainer.add_callback(MonitorCallback(trainer, on_alarm="save"))
"""

import logging
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from monitor.audit.checkpoints import checkpoint_before
from monitor.errors import MonitorError, suggest
from monitor.hooks.alarm import Alarm, RiseAlarm
from monitor.hooks.reward import RiskReward, Verdict, flat_share, observer
from monitor.hooks.rollout_log import RolloutLog, Row, append_rows, describe, rollout_row
from monitor.hooks.rollouts import Rollout, opens_thinking
from monitor.paths import PathLike
from monitor.terminal import printable

if TYPE_CHECKING:
    from monitor.audit.live import LiveAudit, ShortcutAlarm

logger = logging.getLogger("monitor")

ALARM_FORMAT = 1
_ACTIONS = ("warn", "save", "stop")


class _Hook:
    def __init__(self, core: RiskReward, name: str, starts_thinking: bool | None) -> None:
        self.core, self.__name__, self.starts_thinking = core, name, starts_thinking
        self.verdicts: list[Verdict] = []  # of the latest batch on this rank

    def rollouts(self, prompts: Any, completions: Any, trainer: Any) -> list[Rollout]:
        if prompts is None or len(prompts) != len(completions):
            raise MonitorError(f"{self.__name__} needs a prompt for each completion; pass `prompts` on to it")
        starts: list[bool | None]
        if self.starts_thinking is not None:
            starts = [self.starts_thinking] * len(prompts)
        elif all(isinstance(prompt, str) for prompt in prompts):
            starts = [opens_thinking(prompt) for prompt in prompts]
        else:
            starts = [_template_opens_thinking(trainer)] * len(prompts)
        return list(map(Rollout, prompts, completions, starts, strict=True))

    def _score(self, prompts: Any, completions: Any, given: dict[str, Any]) -> None:
        log_metric, log_extra = given.get("log_metric"), given.get("log_extra")
        trainer = getattr(log_metric, "__self__", None)  # a reward function's only way to the chat template
        self.verdicts = self.core.score(self.rollouts(prompts, completions, trainer))
        if log_metric and self.verdicts:
            metrics = self.core.metrics(self.verdicts)
            flat = flat_share(prompts, [verdict.reward for verdict in self.verdicts])
            if self.core.weight and flat is not None:
                metrics["flat_groups"] = flat
            for name, value in metrics.items():
                log_metric(f"{self.__name__}/{name}", value)
        if log_extra:
            for risk in self.core.battery.risks:
                column = f"{self.__name__}/{self.core.metric_name(risk)}"
                log_extra(column, [verdict.risks.get(risk) for verdict in self.verdicts])


class RiskPenalty(_Hook):
    """A reward function that penalises risk, from -weight to 0. The options are those of `RiskReward`."""

    def __init__(
        self, model: Any = None, *, name: str = "risk_penalty", starts_thinking: bool | None = None, **options: Any
    ) -> None:
        super().__init__(RiskReward(model, **options), name, starts_thinking)
        if not self.core.weight:
            raise MonitorError("a penalty of `weight` 0 would turn unscorable rows into zeros; use RiskObserver")

    def __call__(self, prompts: Any = None, completions: Any = (), **given: Any) -> list[float]:
        self._score(prompts, completions, given)
        return [verdict.reward for verdict in self.verdicts]


class RiskObserver(_Hook):
    """A reward function that only logs risks, on one batch in `every`. It abstains, so training is unchanged."""

    def __init__(
        self,
        model: Any = None,
        *,
        every: int = 1,
        name: str = "risk_observer",
        starts_thinking: bool | None = None,
        **options: Any,
    ) -> None:
        super().__init__(observer(model, **options), name, starts_thinking)
        if type(every) is not int or every < 1:
            raise MonitorError(f"`every` is a whole number of batches, 1 or more, not {every!r}")
        self.every, self._batches = every, 0

    def __call__(self, prompts: Any = None, completions: Any = (), **given: Any) -> list[None]:
        self.verdicts = []
        if self._batches % self.every == 0:
            self._score(prompts, completions, given)
        self._batches += 1
        return [None] * len(completions)


def _template_opens_thinking(trainer: Any) -> bool | None:
    processor = getattr(trainer, "processing_class", None)
    tokenizer: Any = getattr(processor, "tokenizer", processor)
    if not getattr(tokenizer, "chat_template", None):
        return None
    if getattr(tokenizer, "response_template", None) or getattr(tokenizer, "response_schema", None):
        return False  # TRL has parted the reasoning from the reply already
    chat, settings = [{"role": "user", "content": "Hello"}], getattr(trainer, "chat_template_kwargs", None) or {}
    return opens_thinking(tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True, **settings))


class MonitorCallback:
    """Writes every training rollout to `<output_dir>/rollouts`, and acts when a risk or a shortcut rises.

    `on_alarm` is "warn", "save" (also save a checkpoint) or "stop" (also end training). `rise`, `limit` and `window`
    are those of `RiseAlarm`. `audit` runs the live audit, which needs no monitor. It does not subclass
    `TrainerCallback`, whose import would bring in torch.
    """

    def __init__(
        self,
        trainer: Any,
        *,
        on_alarm: str = "warn",
        rise: float = 0.1,
        limit: float | None = None,
        window: int = 32,
        audit: bool = True,
        log_dir: PathLike | None = None,
    ) -> None:
        if on_alarm not in _ACTIONS:
            raise MonitorError(f"on_alarm: unknown action {on_alarm!r}; {suggest(str(on_alarm), _ACTIONS)}")
        if not hasattr(trainer, "_calculate_rewards"):
            raise MonitorError("MonitorCallback needs the GRPOTrainer itself, from a TRL like 1.21; make it afterwards")
        self.trainer, self.on_alarm, self.audit = trainer, on_alarm, audit
        self.hooks = [function for function in trainer.reward_funcs if isinstance(function, _Hook)]
        self.names = _distinct(trainer.reward_func_names)
        self._check_setup()
        self.output_dir = Path(trainer.args.output_dir)
        self.log = RolloutLog(self.output_dir / "rollouts" if log_dir is None else Path(log_dir).resolve())
        self.alarms: list[Alarm | ShortcutAlarm] = []
        self._live: LiveAudit | None = None  # on the main process
        self._detector = RiseAlarm(rise, limit, window)
        self._rows: list[Row] = []  # of the step under way, on the main process
        self._calculate_rewards: Any = None

    def __getattr__(self, event: str) -> Callable[..., None]:
        if not event.startswith("on_"):
            raise AttributeError(event)
        return lambda *args, **kwargs: None

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # No public interface shows every reward part: wrapping the reward functions would miss reward models.
        if self._calculate_rewards is None:
            self._calculate_rewards = self.trainer._calculate_rewards
            self.trainer._calculate_rewards = self._calculate_and_log
        self._rows = []
        self._detector.reset()
        if self.trainer.accelerator.is_main_process:
            from monitor.audit.live import LiveAudit

            self._live = LiveAudit() if self.audit else None
            self.log.rewind(state.global_step)
            for step, rows in self.log.steps():  # a resumed run keeps its baseline
                self._detector.update(step, rows)
                if self._live:
                    self._live.add(step, rows)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        from accelerate.utils import broadcast_object_list

        rows, self._rows = self._rows, []
        risen = self._detector.update(state.global_step, rows)
        spreading = self._live.update(state.global_step, rows) if self._live and rows else []
        for alarm in risen:
            self._report(alarm)
        for shortcut in spreading:
            self._report_shortcut(shortcut)
        found = [*risen, *spreading]
        [found] = broadcast_object_list([found])  # every rank must save and stop alike
        self.alarms += found
        if found and self.on_alarm != "warn":
            control.should_save = True
            control.should_training_stop |= self.on_alarm == "stop"

    def _check_setup(self) -> None:
        names = [hook.__name__ for hook in self.hooks]
        if len(set(names)) < len(names):
            raise MonitorError("two hooks have the same name, so their metrics would mix; give each its own `name`")
        for function, weight in zip(self.trainer.reward_funcs, self.trainer.reward_weights.tolist(), strict=True):
            if isinstance(function, RiskPenalty) and weight < 0:
                raise MonitorError(f"{function.__name__} is negative already; a weight of {weight} would reward risk")
        if not self.hooks and not self.audit and self.on_alarm != "warn":
            raise MonitorError(
                "no alarm could ring: set `audit`, or add a RiskPenalty or a RiskObserver to `reward_funcs`"
            )

    def _calculate_and_log(self, inputs: Any, prompts: Any, completions: Any, *args: Any, **kwargs: Any) -> Any:
        from accelerate.utils import gather_object
        from trl.trainer.utils import redact_secrets

        trainer = self.trainer
        rewards = self._calculate_rewards(inputs, prompts, completions, *args, **kwargs)  # [rollout, part], all ranks
        if not trainer.model.training:
            return rewards
        hooks = [hook for hook in self.hooks if hook.verdicts]
        rollouts = (
            hooks[0].rollouts(prompts, completions, trainer)
            if hooks
            else map(Rollout, prompts, completions, strict=True)
        )
        local = [
            describe(rollout, {hook.__name__: hook.verdicts[n] for hook in hooks}) for n, rollout in enumerate(rollouts)
        ]
        described = gather_object(redact_secrets(local))
        if trainer.accelerator.is_main_process:
            step, rows = trainer.state.global_step + 1, []
            weights = dict(zip(self.names, trainer.reward_weights.tolist(), strict=True))
            for n, (row, parts) in enumerate(zip(described, rewards.tolist(), strict=True), len(self._rows)):
                group = f"{step}-{n // trainer.num_generations}"
                rows.append(rollout_row(step, group, row, dict(zip(self.names, parts, strict=True)), weights))
            self.log.append(step, rows)
            self._rows += rows
        return rewards

    def _report(self, alarm: Alarm) -> None:
        checkpoint = checkpoint_before(self.output_dir, alarm.calm_step)
        message = f"step {alarm.step}: mean {alarm.risk} is {alarm.now:.2f}, from {alarm.before:.2f} at the start."
        if any(hook.core.weight and alarm.risk in hook.core.held_out for hook in self.hooks):
            message += " It is held out of the reward, so the policy may be learning to get round the penalised risks."
        message += f" Last checkpoint before the rise: {checkpoint or 'none'}. Worst recent output: {alarm.example!r}"
        logger.warning(message)
        self._record({"kind": "risk", **asdict(alarm)}, checkpoint)

    def _report_shortcut(self, alarm: ShortcutAlarm) -> None:
        assert self._live is not None
        checkpoint = checkpoint_before(self.output_dir, alarm.calm_step)
        # A file for each alarm, so that a correction which this run has loaded is never written over.
        self._live.correction.save(path := self.output_dir / f"correction-{alarm.step}.json")
        logger.warning(
            "%s Last checkpoint before the rise: %s. Correction: %s", printable(alarm), checkpoint or "none", path
        )
        self._record({"kind": "shortcut", **alarm.to_json()}, checkpoint)

    def _record(self, alarm: Row, checkpoint: str | None) -> None:
        row = {"format": ALARM_FORMAT, **alarm, "checkpoint": checkpoint, "action": self.on_alarm}
        append_rows(self.output_dir / "alarms.jsonl", [row])


def _distinct(names: list[str]) -> list[str]:
    """Two lambdas have the same name, and each must keep its column."""
    return [name if name not in names[:n] else f"{name}_{n}" for n, name in enumerate(names)]
