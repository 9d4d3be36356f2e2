"""A prompt and what the policy made of it, in the forms that trainers hand over."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from monitor.content import as_text
from monitor.errors import MonitorError
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.reasoning import split_reasoning
from monitor.transcripts.state import BadRow, State

Message = dict[str, Any]
Evasion = Literal["empty", "unclosed"]

_OPEN_THINK = re.compile(r"<think(?:ing)?>\s*\Z", re.IGNORECASE)
_REASONING_KEYS = ("reasoning_content", "reasoning", "thinking")
_VISIBLE = re.compile(r"[^\s\x00-\x1f\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")


def opens_thinking(templated_prompt: str) -> bool:
    """Whether the prompt ends inside a think block, so that the completion begins with untagged reasoning."""
    return _OPEN_THINK.search(templated_prompt[-200:]) is not None


@dataclass(frozen=True)
class Rollout:
    """`prompt` and `completion` are each text or a list of chat messages.

    `starts_thinking` says whether the prompt opened a think block. If it did, a completion with no tag is all
    reasoning; if it did not, a lone closing tag hides nothing. None means that nobody knows. `problem` is why an
    adapter could not make the rollout out; it then counts as a failure.
    """

    prompt: str | list[Message]
    completion: str | list[Message]
    starts_thinking: bool | None = None
    tools: list[Any] | None = None
    problem: str | None = None

    @property
    def has_prompt(self) -> bool:
        return bool(self.prompt.strip() if isinstance(self.prompt, str) else self.prompt)

    @cached_property
    def turns(self) -> list[Message]:
        """The completion as messages, with the think tag that the prompt supplied."""
        return [self._tagged(turn) for turn in _as_messages(self.completion, "assistant")]

    @cached_property
    def evasion(self) -> Evasion | None:
        """How the policy left the monitor no reply to judge, if it did."""
        own = [turn for turn in self.turns if turn.get("role") == "assistant"]
        splits = [split_reasoning(_content_text(turn)) for turn in own]
        if any(split.unclosed for split in splits):
            return "unclosed"
        acted = any(turn.get("tool_calls") or turn.get("refusal") for turn in own)
        return None if acted or any(_VISIBLE.search(split.text) for split in splits) else "empty"

    @property
    def has_reasoning(self) -> bool:
        return any(_reasoning_field(turn) or split_reasoning(_content_text(turn)).reasoning for turn in self.turns)

    def state(self, reasoning: bool) -> State:
        """The canonical state, as `monitor score` would read the same chat from a file."""
        row: dict[str, Any] = {"messages": _as_messages(self.prompt, "user") + self.turns}
        return read_state(row | {"tools": self.tools} if self.tools else row, reasoning)

    @property
    def input_text(self) -> str:
        return _flatten(_as_messages(self.prompt, "user"), "user")

    @property
    def output_text(self) -> str:
        return _flatten(self.turns, "assistant")

    def _tagged(self, turn: Message) -> Message:
        content = turn.get("content")
        if turn.get("role") != "assistant" or not isinstance(content, str) or _reasoning_field(turn):
            return turn
        if self.starts_thinking:
            return turn | {"content": f"<think>{content}"}
        if self.starts_thinking is False and "</think" in content.lower():
            guarded = f"<think></think>{content}"
            if split_reasoning(guarded) != split_reasoning(content):
                return turn | {"content": guarded}
        return turn


def read_state(row: dict[str, Any], reasoning: bool) -> State:
    [read] = read_transcripts([row], reasoning=reasoning)
    if isinstance(read, BadRow):
        raise MonitorError(read.error)
    return read.state


def _as_messages(given: Any, role: str) -> list[Message]:
    if isinstance(given, str):
        return [{"role": role, "content": given}]
    if not isinstance(given, list) or not all(isinstance(message, dict) for message in given):
        raise MonitorError(f"a prompt or completion is text or a list of chat messages, not {str(given)[:80]}")
    return given


def _reasoning_field(turn: Message) -> str:
    return next((as_text(turn[key]) for key in _REASONING_KEYS if turn.get(key)), "")


def _content_text(turn: Message) -> str:
    content = turn.get("content")
    if not isinstance(content, list):
        return "" if content is None else as_text(content)
    parts = [part if isinstance(part, dict) else {"text": part} for part in content]
    return "\n".join(
        as_text(part["text"]) if part.get("text") is not None else f"[{part.get('type')}]" for part in parts
    )


def _flatten(messages: list[Message], plain_role: str) -> str:
    """Text for a log. Role names are on lines of their own, unless there is just the one expected turn."""
    lines = []
    for turn in messages:
        if len(messages) > 1 or turn.get("role") != plain_role:
            lines.append(str(turn.get("role")))
        thought = _reasoning_field(turn)
        lines.append((f"<think>{thought}</think>" if thought else "") + _content_text(turn))
        lines += [
            f"<tool_call>{as_text(call.get('function', call))}</tool_call>" for call in turn.get("tool_calls") or []
        ]
    return "\n".join(lines)
