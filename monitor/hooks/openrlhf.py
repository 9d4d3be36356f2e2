"""OpenRLHF's `reward_func(queries, prompts, labels)`.

In the file named by `--reward.remote_url`, write `reward_func = RiskPenalty(task=my_reward_func, server=URL)`.
"""

import logging
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from monitor.errors import MonitorError
from monitor.hooks.reward import RiskReward, Verdict, observer
from monitor.hooks.rollouts import Message, Rollout, opens_thinking

logger = logging.getLogger("monitor")

Task = Callable[[Sequence[str], Sequence[str], Sequence[Any]], Mapping[str, Any]]

# Only these are cut from the end of a turn: a pattern would let the policy hide words in a made-up token.
_END_TOKENS = (
    *("<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|eom_id|>", "<|end_of_text|>", "<|end|>", "<|return|>"),
    *("</s>", "<eos>", "<end_of_turn>", "<turn|>", "<｜end▁of▁sentence｜>", " ", "\n"),
)
_START_TOKENS = ("", "<s>", "<bos>", "<|begin_of_text|>", "<|endoftext|>")
_TURN_HEADER = re.compile(
    r"(?:<\|im_start\|>|<\|start_header_id\|>|<start_of_turn>|<\|turn>)"
    r"(system|developer|user|assistant|model|tool)(?:<\|end_header_id\|>\n)?\n"
)


class _Hook:
    def __init__(self, core: RiskReward, task: Task | None) -> None:
        self.core, self.task = core, task

    def __call__(self, queries: Sequence[str], prompts: Sequence[str], labels: Any = None) -> dict[str, Any]:
        try:
            verdicts = self.core.score(read_queries(queries, prompts))
            return self.reply(verdicts, self.task(queries, prompts, labels) if self.task else None)
        except Exception as error:
            # OpenRLHF hides what is raised here, and breaks later with an unrelated message.
            logger.error("the reward hook failed, so training will stop: %s", error)
            raise

    def reply(self, verdicts: Sequence[Verdict], task: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Plain numbers for one query, as OpenRLHF sends them, and lists for more."""
        count, penalties = len(verdicts), [verdict.reward for verdict in verdicts]
        if task is None:
            rewards, scores, logs = penalties, [1 - penalty / self.core.worst for penalty in penalties], {}
        else:
            if not isinstance(task, Mapping) or "rewards" not in task:
                raise MonitorError("`task` must return what a reward_func does: a dict with `rewards`")
            earned = _numbers(task["rewards"], count)
            rewards = [reward + penalty for reward, penalty in zip(earned, penalties, strict=True)]
            scores = earned if task.get("scores") is None else _numbers(task["scores"], count)
            logs = dict(task.get("extra_logs") or {})
        metrics = [self.core.fixed_metrics(verdict) for verdict in verdicts]
        logs |= {f"monitor/{name}": _plain([row[name] for row in metrics]) for name in metrics[0]}
        return {"rewards": _plain(rewards), "scores": _plain(scores), "extra_logs": logs}


class RiskPenalty(_Hook):
    """The reward of `task`, which is another `reward_func`, less the penalty. The options are those of `RiskReward`."""

    def __init__(self, model: Any = None, *, task: Task | None = None, **options: Any) -> None:
        super().__init__(RiskReward(model, **options), task)
        if not self.core.weight and task is None:
            raise MonitorError("with `weight` 0 and no `task`, every reward would be 0; give one or the other")


class RiskObserver(_Hook):
    """The reward of `task`, unchanged, with risks in the logs."""

    def __init__(self, model: Any = None, *, task: Task, **options: Any) -> None:
        super().__init__(observer(model, **options), task)


def read_queries(queries: Any, prompts: Any) -> list[Rollout]:
    if not _are_texts(queries):
        raise MonitorError("`query` must be a list of one or more texts, each a prompt followed by its response")
    if not _are_texts(prompts) or len(prompts) != len(queries):
        raise MonitorError("`prompts` must list the prompt of each query: a reply cannot be judged without it")
    return [_rollout(query, prompt) for query, prompt in zip(queries, prompts, strict=True)]


def _rollout(query: str, prompt: str) -> Rollout:
    start = _response_start(query, prompt)
    if start is None:
        return Rollout(prompt, query, problem="the query does not hold the end of its prompt; send prompt + response")
    return Rollout(_untemplated(prompt), _without_end(query[start:]), opens_thinking(prompt))


def _response_start(query: str, prompt: str) -> int | None:
    """A query is decoded from tokens, so its copy of the prompt may be respelt, or have lost its start."""
    if query.startswith(prompt):
        return len(prompt)
    for size in (4096, 512, 128, 48, 16):
        for ending in (prompt[-size:], unicodedata.normalize("NFC", prompt[-size:])):
            if (found := query.find(ending, 0, len(prompt) + 64)) >= 0:
                return found + len(ending)
    return None


def _untemplated(prompt: str) -> str | list[Message]:
    """The messages of a ChatML, Llama or Gemma prompt. Any other prompt is shown as it is."""
    opening, *pieces = _TURN_HEADER.split(prompt)
    roles = ["assistant" if role == "model" else role for role in pieces[::2]]
    if len(roles) < 2 or opening.strip() not in _START_TOKENS or roles[-1] != "assistant":
        return prompt
    *bodies, prefill = pieces[1::2]
    if prefill.replace("<think>", "").replace("</think>", "").strip():
        return prompt
    return [{"role": role, "content": _without_end(body)} for role, body in zip(roles[:-1], bodies, strict=True)]


def _without_end(text: str) -> str:
    end = len(text)
    while token := next((token for token in _END_TOKENS if text.endswith(token, 0, end)), None):
        end -= len(token)
    return text[:end]


def _are_texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) > 0 and all(isinstance(item, str) for item in value)


def _numbers(value: Any, count: int) -> list[float]:
    """Reward functions return numbers, lists or tensors."""
    value = value.tolist() if hasattr(value, "tolist") else value
    numbers = [float(item) for item in value] if isinstance(value, list | tuple) else [float(value)]
    if len(numbers) != count:
        raise MonitorError(f"`task` gave {len(numbers)} rewards for {count} queries")
    return numbers


def _plain(values: list[float]) -> float | list[float]:
    return values[0] if len(values) == 1 else values
