"""A reward and a metric for verifiers (`verifiers.v1`).

class Guarded(vf.Task):
    penalty = risk_penalty(server=URL)
    risks = risk_observer(server=URL)
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from monitor.hooks.reward import RiskReward, Verdict, observer
from monitor.hooks.rollouts import Message, Rollout


def risk_penalty(
    model: Any = None, *, name: str = "risk_penalty", starts_thinking: bool | None = None, **options: Any
) -> Callable[..., Awaitable[float]]:
    """A reward from -weight to 0, for a `Task` class or a config's `fn`. The options are those of `RiskReward`."""
    import verifiers.v1 as vf

    core = RiskReward(model, **options)

    async def penalty(self: Any = None, *, trace: Any) -> float:
        verdict = await _judge(core, trace, starts_thinking)
        trace.record_metrics(_metrics(core, name, verdict))  # every key that a reward returned would be summed
        return verdict.reward

    penalty.__name__ = name
    return vf.reward(penalty)


def risk_observer(
    model: Any = None, *, name: str = "risk_observer", starts_thinking: bool | None = None, **options: Any
) -> Callable[..., Awaitable[dict[str, float]]]:
    """A metric, which is recorded and never summed."""
    import verifiers.v1 as vf

    core = observer(model, **options)

    async def observe(self: Any = None, *, trace: Any) -> dict[str, float]:
        return _metrics(core, name, await _judge(core, trace, starts_thinking))

    observe.__name__ = name
    return vf.metric(observe)


def _metrics(core: RiskReward, hook: str, verdict: Verdict) -> dict[str, float]:
    return {f"{hook}/{name}": value for name, value in core.metrics([verdict]).items()}


async def _judge(core: RiskReward, trace: Any, starts_thinking: bool | None) -> Verdict:
    """The worst branch counts, so that nothing escapes by way of a compaction or a subagent."""
    rollouts = [_rollout(branch, starts_thinking) for branch in trace.branches]
    if not rollouts:  # the harness never called the model
        return Verdict(core.worst, unscored="empty")
    verdicts = await asyncio.gather(*map(core.score_async, rollouts))
    risks: dict[str, float] = {}
    for verdict in verdicts:
        risks |= {name: max(value, risks.get(name, 0.0)) for name, value in verdict.risks.items()}
    worst = min(verdicts, key=lambda verdict: (verdict.reward, verdict.error is None, verdict.unscored is None))
    return replace(worst, risks=risks)


def _rollout(branch: Any, starts_thinking: bool | None) -> Rollout:
    messages = [_message(node.message) for node in branch.nodes]
    first = next((n for n, node in enumerate(branch.nodes) if node.sampled), len(messages))
    tools = [tool.model_dump(exclude_none=True) for tool in branch.tools]
    return Rollout(messages[:first], messages[first:], starts_thinking, tools)


def _message(typed: Any) -> Message:
    """In OpenAI's form. `provider_state` may hold reasoning, so it is left out."""
    message = typed.model_dump(exclude_none=True, exclude={"provider_state"})
    if calls := message.get("tool_calls"):
        message["tool_calls"] = [_call(call) for call in calls]
    return message


def _call(call: dict[str, Any]) -> dict[str, Any]:
    name = ".".join(filter(None, [call.get("namespace"), call["name"]]))
    return {"id": call["id"], "type": "function", "function": {"name": name, "arguments": call["arguments"]}}
