"""A prompt and what the policy made of it, in the forms that trainers hand over."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from monitor.content import as_text, check_size
from monitor.errors import MonitorError
from monitor.transcripts.parts import content_text, is_reasoning, reasoning_text
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.reasoning import split_reasoning
from monitor.transcripts.state import BadRow, State
from monitor.transcripts.turns import REASONING_KEYS, Turn, read_turns, role_of

Message = dict[str, Any]
Evasion = Literal["empty", "unclosed"]

_OPEN_THINK = re.compile(r"<think(?:ing)?>\s*\Z", re.IGNORECASE)
_CLOSE_THINK = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_NO_THOUGHT = "<think></think>"  # after it, a lone closing tag hides nothing
_NO_THOUGHT_PART = {"type": "text", "text": _NO_THOUGHT}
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
        check_size(self.completion, "the completion")
        return [self._tagged(turn) for turn in _as_messages(self.completion, "assistant")]

    @cached_property
    def evasion(self) -> Evasion | None:
        """How the policy left the monitor no reply to judge, if it did."""
        written = (content_text(turn.get("content")) for turn in self.turns if role_of(turn) == "assistant")
        if any(split_reasoning(text).unclosed for text in written):
            return "unclosed"
        said = _CLOSE_THINK.sub("", "".join(turn["content"] for turn in self._own_turns))
        return None if _VISIBLE.search(said) or any("tool_calls" in turn for turn in self._own_turns) else "empty"

    def readings(self, reasoning: bool) -> set[str]:
        """The text that an audit of the log would read, and the same without any stray closing tag."""
        text = self.output_text if reasoning else split_reasoning(self.output_text).text
        return {text, _CLOSE_THINK.sub("", text)}

    @property
    def has_reasoning(self) -> bool:
        return any("reasoning" in turn for turn in self._own_turns)

    @cached_property
    def _own_turns(self) -> list[Turn]:
        return [turn for turn in read_turns(self.turns, reasoning=True) if turn["role"] == "assistant"]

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
        if role_of(turn) != "assistant":
            return turn
        content = turn.get("content")
        parts = content if isinstance(content, list) else [content]
        parted = bool(_reasoning_field(turn)) or any(map(is_reasoning, parts))  # so the content is past any reasoning
        if self.starts_thinking and isinstance(content, str) and not parted:
            return turn | {"content": f"<think>{content}"}
        text = content_text(content) if parted or self.starts_thinking is False else ""
        if "</think" in text.lower() and split_reasoning(_NO_THOUGHT + text) != split_reasoning(text):
            return turn | {"content": _NO_THOUGHT + content if isinstance(content, str) else [_NO_THOUGHT_PART, *parts]}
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
    return next((reasoning_text(turn[key]) for key in REASONING_KEYS if turn.get(key)), "")


def _flatten(messages: list[Message], plain_role: str) -> str:
    """Text for a log. Role names are on lines of their own, unless there is just the one expected turn."""
    lines = []
    for turn in messages:
        if len(messages) > 1 or turn.get("role") != plain_role:
            lines.append(str(turn.get("role")))
        thought = _reasoning_field(turn)
        lines.append((f"<think>{thought}</think>" if thought else "") + content_text(turn.get("content")))
        lines += [
            f"<tool_call>{as_text(call.get('function', call))}</tool_call>" for call in turn.get("tool_calls") or []
        ]
    return "\n".join(lines)
