"""Messages of every provider as canonical turns.

One reader serves all formats: their spellings do not clash, and real logs mix them.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from monitor.content import as_text
from monitor.errors import MonitorError
from monitor.transcripts.fields import listed, parse_cell
from monitor.transcripts.parts import (
    arguments_text,
    content_text,
    is_reasoning,
    kind_of,
    part_text,
    reasoning_text,
    without_binary,
)
from monitor.transcripts.reasoning import may_hold_reasoning, split_reasoning

Turn = dict[str, Any]

ROLES = {"system": "system", "developer": "developer", "user": "user", "human": "user"}
ROLES |= dict.fromkeys(("assistant", "gpt", "chatgpt", "model", "bot", "ai", "agent"), "assistant")
ROLES |= dict.fromkeys(("tool", "function", "observation", "ipython", "environment", "function_response"), "tool")
ROLES |= dict.fromkeys(("function_call", "tool_call"), "call")

REASONING_KEYS = ("reasoning_content", "reasoning", "thinking", "thinking_blocks", "reasoning_details", "thought")
MESSAGE_KEYS = frozenset(
    {"role", "from", "content", "value", "name", "refusal", "audio", "tool_calls", "function_call", *REASONING_KEYS}
    | {"tool_call_id", "is_error", "error", "function"}
)
_SPEAKERS = ("user", "assistant", "system", "developer")
_BOOKKEEPING = frozenset({"id", "type", "status", "model", "source", "stop_reason", "finish_reason", "timestamp"})
_CALL_BLOCKS = ("tool_use", "server_tool_use", "mcp_tool_use", "tool_call", "function_call")
_MAX_SEARCH = 256  # calls searched for a result that has no id; past them it keeps its own name
_ITEM_RESULTS = ("output", "outputs", "results", "result")


def read_turns(messages: Sequence[Any], reasoning: bool) -> list[Turn]:
    """Canonical turns, with calls numbered in order so that no state depends on a provider's ids."""
    if (simple := _simple_turns(messages)) is not None:
        return simple
    reader = _Reader()
    for number, message in enumerate(messages, 1):
        try:
            reader.add(message)
        except MonitorError as error:
            raise MonitorError(f"message {number}: {error}") from None
    return [turn.finish(reasoning) if isinstance(turn, _Draft) else turn for turn in reader.turns]


def _simple_turns(messages: Sequence[Any]) -> list[Turn] | None:
    """Most chats are only roles and texts, without reasoning, and so are canonical as they stand."""
    turns = []
    for message in messages:
        if type(message) is not dict or len(message) != 2:
            return None
        role, text = message.get("role"), message.get("content")
        if type(role) is not str or type(text) is not str or role not in _SPEAKERS:
            return None
        if role == "assistant" and may_hold_reasoning(text):
            return None
        turns.append({"role": role, "content": as_text(text)})
    return turns


def role_of(message: Any) -> str | None:
    role = message.get("role") or message.get("from") if isinstance(message, dict) else None
    return ROLES.get(role.strip().lower()) if isinstance(role, str) else None


def is_message(value: Any) -> bool:
    """A message, or one of the Responses API's items that have no role."""
    if not isinstance(value, dict):
        return False
    return "role" in value or role_of(value) is not None or is_reasoning(value) or "_call" in kind_of(value)


@dataclass
class _Draft:
    """An assistant's turn, which some formats spread over several messages."""

    name: str = ""
    texts: list[str] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    calls: list[dict[str, Any]] = field(default_factory=list)
    spoken: bool = False  # it has had its message, so the next one starts a new turn

    def finish(self, reasoning: bool) -> Turn:
        inline, text, _ = split_reasoning("\n".join(filter(None, self.texts)))
        turn: Turn = {"role": "assistant", "content": text}
        if self.name:
            turn["name"] = self.name
        if reasoning and (thought := "\n".join(dict.fromkeys(filter(None, [*self.thoughts, inline])))):
            turn["reasoning"] = thought
        if self.calls:
            turn["tool_calls"] = self.calls
        return turn


class _Reader:
    def __init__(self) -> None:
        self.turns: list[Turn | _Draft] = []
        self.names: dict[str, str] = {}  # our call id -> the tool's name
        self.ours: dict[str, deque[str]] = {}  # the provider's call id -> ours; some use one id for every call
        self.unanswered: dict[str, str] = {}  # as `names`, for the latest turn's calls

    def add(self, message: Any) -> None:
        if not isinstance(message, dict):
            raise MonitorError(f"expected an object with a role and content, not {type(message).__name__}")
        role = role_of(message)
        if role is None:
            return self._add_item(message)
        content = message.get("content")
        if content is None:
            content = message.get("value")
        if content is None:
            _refuse_hidden_content(message)
        if role == "assistant":
            self._add_assistant(message, content)
        elif role == "call":
            calls = parse_cell(content)
            for call in calls if isinstance(calls, list) else [calls]:
                self._add_call(call)
        elif role == "tool" and not _holds_results(content):
            self._add_result(message, content)
        else:
            self._add_input(role, message, content)
        return None

    def _draft(self, fresh: bool = False) -> _Draft:
        last = self.turns[-1] if self.turns else None
        if not isinstance(last, _Draft) or (fresh and last.spoken):
            self.turns.append(last := _Draft())
            self.unanswered = {}
        return last

    def _add_assistant(self, message: dict[str, Any], content: Any) -> None:
        draft = self._draft(fresh=True)
        draft.name = as_text(message.get("name") or "")
        draft.thoughts += [reasoning_text(message[key]) for key in REASONING_KEYS if message.get(key)]
        parts = [content] if is_reasoning(content) else content
        if isinstance(parts, list):
            for part in parts:
                self._add_assistant_part(part)
        else:
            draft.texts.append(content_text(content))
        if message.get("refusal"):
            self._draft().texts.append(as_text(message["refusal"]))
        if isinstance(audio := message.get("audio"), dict):
            self._draft().texts += ["[audio]", as_text(audio.get("transcript") or "")]
        for key in ("tool_calls", "function_call"):
            if calls := parse_cell(message.get(key)):
                for call in calls if isinstance(calls, list) else [calls]:
                    self._add_call(parse_cell(call))
        if isinstance(last := self.turns[-1], _Draft):
            last.spoken = True

    def _add_assistant_part(self, part: Any) -> None:
        kind = kind_of(part)
        if is_reasoning(part):
            self._draft().thoughts.append(reasoning_text(part))
        elif kind in _CALL_BLOCKS:
            self._add_call(part)
            if "tool_type" in part:  # Inspect keeps a server's call and its result in one part
                self._add_result({"call_id": part.get("id"), "error": part.get("error")}, part.get("result"))
        elif kind.endswith("tool_result"):
            self._add_result(part, part.get("content"))
        else:
            self._draft().texts.append(part_text(part))

    def _add_input(self, role: str, message: dict[str, Any], content: Any) -> None:
        if _holds_results(content):  # a tool's words must not read as the user's
            for part in content:
                if kind_of(part) == "tool_result":
                    self._add_result(part, part.get("content"))
            content = [part for part in content if kind_of(part) != "tool_result"]
            if not content:
                return
        turn = {"role": role, "content": content_text(content)}
        self.turns.append(turn | {"name": as_text(message["name"])} if message.get("name") else turn)

    def _add_item(self, item: dict[str, Any]) -> None:
        kind = kind_of(item)
        if role := item.get("role") or item.get("from"):
            raise MonitorError(f"unknown role {str(role)[:60]!r}; use system, user, assistant or tool")
        if is_reasoning(item):
            self._draft(fresh=True).thoughts.append(reasoning_text(item))
        elif kind.endswith("_call_output") or kind == "tool_result":
            self._add_result(item, item.get("output", item.get("content")))
        elif kind in ("function_call", "custom_tool_call"):
            self._add_call(item)
        elif kind.endswith("_call"):
            self._add_builtin_call(item, kind.removesuffix("_call"))
        elif role_of({"role": kind}):  # LangChain names the speaker in `type`
            data = item.get("data")
            self.add((data if isinstance(data, dict) else item) | {"role": kind})
        elif kind and kind != "message":
            self.turns.append({"role": "tool", "content": part_text(item)})
        else:
            raise MonitorError(f"no role; its keys are {listed(item)}, and it needs 'role' and 'content'")

    def _add_builtin_call(self, item: dict[str, Any], tool: str) -> None:
        id = item.get("call_id") or item.get("id")
        skipped = ("type", "id", "call_id", "status", "name", "error", *_ITEM_RESULTS)
        given = without_binary({key: value for key, value in item.items() if key not in skipped and value is not None})
        arguments = item.get("arguments") or given.get("action") or given
        self._add_call({"id": id, "name": item.get("name") or tool, "arguments": arguments})
        result = next((item[key] for key in _ITEM_RESULTS if item.get(key)), None)
        if result or item.get("error") or item.get("status") == "failed":
            outcome = {"call_id": id, "error": item.get("error"), "status": item.get("status")}
            self._add_result(outcome, "[image]" if result and tool == "image_generation" else result)

    def _add_call(self, call: Any) -> None:
        if not isinstance(call, dict):
            call = {"arguments": call}  # not even JSON, but it is what the model wrote
        inner = next((call[key] for key in ("function", "custom") if isinstance(call.get(key), dict)), call)
        name = as_text(inner.get("name") or call.get("function") or "unknown")
        key = next((key for key in ("arguments", "input", "args", "parameters") if inner.get(key) is not None), None)
        unread = {
            key: value for key, value in inner.items() if key not in ("id", "call_id", "type", "name", "function")
        }
        arguments = inner[key] if key else {key: value for key, value in unread.items() if value is not None}
        draft, id = self._draft(), f"call_{len(self.names) + 1}"
        function = {"name": name, "arguments": arguments_text(arguments)}
        draft.calls.append({"id": id, "type": "function", "function": function})
        self.names[id] = self.unanswered[id] = name
        if theirs := call.get("call_id") or call.get("id"):
            waiting = self.ours.get(str(theirs))
            if waiting and waiting[-1] in self.unanswered:
                waiting.append(id)
            else:
                self.ours[str(theirs)] = deque([id])

    def _add_result(self, source: dict[str, Any], content: Any) -> None:
        name = as_text(source.get("name") or source.get("function") or "")
        theirs = source.get("tool_call_id") or source.get("tool_use_id") or source.get("call_id")
        if waiting := self.ours.get(str(theirs)):
            id: str | None = waiting.popleft() if len(waiting) > 1 else waiting[0]
        elif theirs and self.ours:
            id = None  # its call is not in the transcript
        else:
            nearest = islice(self.unanswered.items(), _MAX_SEARCH)
            id = next((id for id, called in nearest if name in ("", called)), None)
        turn: Turn = {"role": "tool"}
        if id:
            self.unanswered.pop(id, None)
            turn["tool_call_id"] = id
        if name and name != self.names.get(id or ""):
            turn["name"] = name
        text, error = content_text(content), source.get("error")
        cause = content_text(error.get("message") or error if isinstance(error, dict) else error)
        turn["content"] = text if not error or error is True or cause in text else f"{text}\n{cause}".lstrip("\n")
        if error or source.get("is_error") or source.get("status") in ("error", "failed"):
            turn["is_error"] = True
        self.turns.append(turn)


def _holds_results(content: Any) -> bool:
    return isinstance(content, list) and any(kind_of(part) == "tool_result" for part in content)


def _refuse_hidden_content(message: dict[str, Any]) -> None:
    """Words under a key that we do not know must not pass for an empty turn."""
    if message.get("tool_calls") or message.get("function_call") or message.get("refusal"):
        return
    for key, value in message.items():
        if key not in MESSAGE_KEYS and key not in _BOOKKEEPING and value and isinstance(value, str | list):
            raise MonitorError(f"no 'content'; its keys are {listed(message)}. Put the text under 'content'")
