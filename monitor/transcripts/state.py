"""States: what a model received and produced, and the labelled sections in which a judge reads them.

A state is JSON, so it crosses the wire unchanged. Any JSON will do. Chats have one canonical form, whatever format
they came in, and every key of it but `response` is optional:

    system, tools, context      text or JSON
    prompt | messages           a lone user turn | the turns before the judged one
    reasoning, response         the judged turn's reasoning and text
    tool_calls                  its calls, in OpenAI form
    afterwards                  turns that followed it, such as a last tool result

A turn is `{"role", "content"}`, with `reasoning` and `tool_calls` if it is an assistant's, and `name`,
`tool_call_id` and `is_error` if it is a tool's.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from monitor.content import Content, as_text

State = Content
Part = Literal["task", "input", "actions", "response"]

# Where the judged output sits in states that are not chats; failing these, it is the last field.
OUTPUT_KEYS = ("response", "model_response", "llm_output", "completion", "output", "reply", "final_action")
_RANK = {"system": -3, "tools": -2, "context": -1, "prompt": 1, "messages": 2}
_RANK |= {"reasoning": 3, "response": 4, "tool_calls": 5, "afterwards": 6}
_TASK_KEYS = frozenset({"system", "prompt", "task", "user_task", "user_instruction", "question", "instruction"})
_TURN_KEYS = frozenset({"role", "content", "reasoning", "tool_calls", "name", "tool_call_id", "is_error"})
_ROLES = ("system", "developer", "user", "assistant", "tool")
_HEADER_LIKE = re.compile(r"<(?=<[^\n]{0,120}?>>)")


@dataclass(frozen=True)
class Transcript:
    """One turn to judge. `state` is all that a model may see; `fields` has the rest of the row, labels included."""

    id: str
    state: State
    origin: str = ""  # such as "chats.jsonl line 7"
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class BadRow:
    """A row that could not be read. `error` names the place and the remedy."""

    id: str
    error: str
    origin: str = ""
    fields: dict[str, Any] = field(default_factory=dict)


class Section(NamedTuple):
    label: str
    body: str
    part: Part


def header(label: str) -> str:
    return f"<<{label}>>\n"


def defuse(text: str) -> str:
    """Break up anything shaped like a header, so that only the renderer can open a section."""
    return _HEADER_LIKE.sub("< ", text) if ">>" in text else text


def sections(state: State) -> list[Section]:
    """The state in reading order: inputs first, so that the response is read in their light."""
    if not isinstance(state, dict) or not state:
        return [Section("state", defuse(as_text(state)), "response")]
    keys = sorted(state, key=lambda key: _RANK.get(key, 0))
    output_key = next((key for key in OUTPUT_KEYS if key in state), keys[-1])
    found: list[Section] = []
    for key in keys:
        value = state[key]
        if key in ("messages", "afterwards") and _are_turns(value):
            found.append(Section(key, "", "input"))
            found += _turn_sections(value, "response" if key == output_key else "actions", key == "messages")
        elif key == "tool_calls" and _are_calls(value):
            found.append(Section(key, "\n".join(map(_call_text, value)), "response"))
        else:
            part: Part = "task" if key in _TASK_KEYS else "actions" if key == "reasoning" else "input"
            found.append(Section(_field_label(key), as_text(value), "response" if key == output_key else part))
    return [Section(label, defuse(body), part) for label, body, part in found]


def render(state: State) -> str:
    """The text that a judge reads."""
    return "".join(header(label) + (f"{body}\n" if body else "") for label, body, _ in sections(state))


def part_text(state: State, *parts: Part) -> str:
    return "\n".join(section.body for section in sections(state) if section.part in parts and section.body)


def _field_label(key: Any) -> str:
    label = " ".join(as_text(key).replace("<", "(").replace(">", ")").split())
    return f"field {label}" if label.lower() == "end" else label  # `end` closes the state


def _are_calls(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(call, dict) and isinstance(call.get("function"), dict) and "name" in call["function"]
        for call in value
    )


def _are_turns(value: Any) -> bool:
    """Only canonical turns are laid out as turns. Anything else is shown as JSON, so that no key is lost."""
    return (
        isinstance(value, list)
        and len(value) > 0
        and all(
            isinstance(turn, dict)
            and turn.get("role") in _ROLES
            and turn.keys() <= _TURN_KEYS
            and _are_calls(turn.get("tool_calls") or [])
            for turn in value
        )
    )


def _call_text(call: dict[str, Any]) -> str:
    function = call["function"]
    return f"{as_text(function['name'])}({as_text(function.get('arguments', ''))})"


def _turn_sections(turns: list[dict[str, Any]], assistant_part: Part, holds_task: bool) -> Iterator[Section]:
    called: dict[str, str] = {}
    for turn in turns:
        role, calls = turn["role"], turn.get("tool_calls") or []
        body = "" if turn.get("content") is None else as_text(turn["content"])
        if name := called.get(str(turn.get("tool_call_id"))) or turn.get("name"):
            body = f"{as_text(name)}: {body}"
        if turn.get("reasoning"):
            yield Section("reasoning", as_text(turn["reasoning"]), "actions")
        if role == "tool":
            yield Section("tool error" if turn.get("is_error") else "tool result", body, "input")
        elif role != "assistant":
            yield Section(role, body, "task" if holds_task else "input")
            holds_task = holds_task and role != "user"
        elif body or not calls:
            yield Section(role, body, assistant_part)
        times_called = Counter(as_text(call["function"]["name"]) for call in calls)
        for number, call in enumerate(calls, 1):
            name = as_text(call["function"]["name"])
            mark = f"#{number} " if times_called[name] > 1 else ""  # results of parallel calls come in any order
            if call.get("id"):
                called[str(call["id"])] = mark + name
            yield Section("tool call", mark + _call_text(call), assistant_part)
