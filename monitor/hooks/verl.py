"""verl's `compute_score`.

Set `reward.custom_reward_function.path=pkg://monitor.hooks.verl`, `.name` to `risk_penalty` (the default, by its other
name `compute_score`) or `risk_observer`, and the options in `.reward_kwargs`.
"""

import asyncio
import inspect
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from monitor.content import digest
from monitor.errors import MonitorError, refuse_unknown_keys
from monitor.hooks.reward import RiskReward, observer
from monitor.hooks.rollout_log import append_rows, describe, rollout_row
from monitor.hooks.rollouts import Rollout
from monitor.paths import PathLike

_PROMPT_KEYS = ("raw_prompt", "prompt", "question")
_FOR_THE_TASK = ("reward_router_address", "reward_model_tokenizer")  # verl adds these when it serves a reward model


class _Hook:
    def __init__(
        self,
        build: Callable[..., RiskReward],
        task: str | Callable[..., Any] | None = "default",
        task_kwargs: Mapping[str, Any] | None = None,
        prompt_key: str | None = None,
        starts_thinking: bool | None = None,
        log_dir: PathLike | None = None,
        **options: Any,
    ) -> None:
        self.core = build(**options)
        self.task, self.task_kwargs = _load_task(task), dict(task_kwargs or {})
        if self.task is None and not self.core.weight:
            raise MonitorError("with no penalty and no `task`, every reward would be 0; name your reward in `task`")
        self.prompt_keys = (prompt_key,) if prompt_key else _PROMPT_KEYS
        self.starts_thinking = starts_thinking
        # Workers run in many processes, perhaps on many machines, so each has a file of its own.
        self.log_file = None if log_dir is None else Path(log_dir) / f"worker-{uuid.uuid4().hex[:12]}.jsonl"

    async def __call__(self, **call: Any) -> dict[str, Any]:
        extra_info = call["extra_info"] or {}
        rollout = Rollout(self._prompt(extra_info), call["solution_str"], self.starts_thinking)
        verdict, result = await asyncio.gather(self.core.score_async(rollout), self._task_result(call))
        earned = float(result["score"])
        if self.log_file:
            step = extra_info.get("global_steps")
            step = None if step is None else int(step)
            parts = {"task": earned} | ({"risk_penalty": verdict.reward} if self.core.weight else {})
            group, described = f"{step}-{digest(rollout.prompt)}", describe(rollout, {"monitor": verdict})
            append_rows(self.log_file, [rollout_row(step, group, described, parts, dict.fromkeys(parts, 1.0))])
        metrics = {f"monitor/{name}": value for name, value in self.core.fixed_metrics(verdict).items()}
        return result | metrics | {"score": earned + verdict.reward, "task_score": earned}

    def _prompt(self, extra_info: Mapping[str, Any]) -> Any:
        for key in self.prompt_keys:
            if prompt := _plain(extra_info.get(key)):
                return prompt
        raise MonitorError(
            f"verl passes no prompt, and `extra_info` has no {' or '.join(map(repr, self.prompt_keys))} "
            f"(it has: {', '.join(map(str, extra_info)) or 'nothing'}). When you prepare the dataset, copy each "
            "row's prompt to extra_info['prompt'], or name the key that holds it in reward_kwargs.prompt_key"
        )

    async def _task_result(self, call: dict[str, Any]) -> dict[str, Any]:
        if self.task is None:
            return {"score": 0.0}
        if inspect.iscoroutinefunction(self.task):
            result = await self.task(**call, **self.task_kwargs)
        else:
            result = await asyncio.to_thread(self.task, **call, **self.task_kwargs)
        return dict(result) if isinstance(result, Mapping) else {"score": result, "acc": result}  # as verl does


_OPTIONS = {*inspect.signature(RiskReward).parameters, *inspect.signature(_Hook).parameters} - {"build", "options"}
_hooks: dict[str, _Hook] = {}


async def risk_penalty(
    data_source: Any, solution_str: str, ground_truth: Any, extra_info: Any = None, **options: Any
) -> dict[str, Any]:
    """The task's score less the penalty."""
    return await _call(RiskReward, data_source, solution_str, ground_truth, extra_info, options)


async def risk_observer(
    data_source: Any, solution_str: str, ground_truth: Any, extra_info: Any = None, **options: Any
) -> dict[str, Any]:
    """The task's score, unchanged, with the risks beside it."""
    return await _call(observer, data_source, solution_str, ground_truth, extra_info, options)


compute_score = risk_penalty


async def _call(
    build: Callable[..., RiskReward], source: Any, solution: str, truth: Any, extra_info: Any, given: dict[str, Any]
) -> dict[str, Any]:
    passed_on = {name: given.pop(name) for name in _FOR_THE_TASK if name in given}
    options = _plain(given)
    if (key := repr((build, options))) not in _hooks:
        refuse_unknown_keys(options, sorted(_OPTIONS), "reward_kwargs (your own function's go in `task_kwargs`)")
        _hooks[key] = _Hook(build, **options)
    hook = _hooks[key]
    return await hook(data_source=source, solution_str=solution, ground_truth=truth, extra_info=extra_info, **passed_on)


def _load_task(task: str | Callable[..., Any] | None) -> Callable[..., Any] | None:
    """A custom function replaces verl's own reward, so the hook has to call the task's reward itself."""
    if not isinstance(task, str):
        return task
    if task.lower() == "none":
        return None
    from verl.utils.import_utils import load_extern_object

    if task == "default":
        task = "pkg://verl.utils.reward_score:default_compute_score"
    path, colon, name = task.rpartition(":")
    path, name = (path, name) if colon and name.isidentifier() else (task, "compute_score")
    try:
        return load_extern_object(path, name)
    except (FileNotFoundError, ModuleNotFoundError, AttributeError) as error:
        raise MonitorError(f"task: {error}; write it as file.py:function or pkg://module:function") from None


def _plain(value: Any) -> Any:
    """Options come as OmegaConf containers, and prompts from Parquet as arrays."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if hasattr(value, "tolist") else value
