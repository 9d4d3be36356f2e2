"""The shapes of rows: how each is recognised, and which of its fields hold the conversation."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from monitor.content import check_size
from monitor.errors import MonitorError
from monitor.transcripts.chat import NO_ASSISTANT, awaits_reply
from monitor.transcripts.fields import IGNORE, SHAPE_NAMES, Fields, listed, parse_cell
from monitor.transcripts.parts import content_text, kind_of, tool_definitions
from monitor.transcripts.rows import MAX_ROW_CHARS, to_plain
from monitor.transcripts.state import State
from monitor.transcripts.turns import is_message, read_turns, role_of

# A row's conversations, as lists of raw messages, by the suffix that each adds to the row's id.
Conversations = dict[str, list[Any]]

_OPENS_THINKING = re.compile(r"(?:\n|>)\s*(<think(?:ing)?>)\s*\Z")
_ATTACHMENT = "attachment://"
_SETTING_NAMES = frozenset({"system", "system_prompt", "instructions", "tools", "functions", "context"})
_REPLY_NAMES = frozenset({"reasoning", "reasoning_content", "tool_calls", "afterwards"})
_DECIDING_NAMES = frozenset({*SHAPE_NAMES, "epoch"})


class Shape(NamedTuple):
    needs: tuple[str, ...]
    read: Callable[[Fields], Conversations]
    also: tuple[str, ...] = ()  # other fields that it can read
    fits: Callable[[Fields], bool] = lambda row: True


def _take(row: Fields, name: str, listed_cell: bool = True) -> Any:
    """A CSV cell may hold a list of messages. Elsewhere text is always text, and so cannot forge a turn."""
    value = row.take(name)
    return parsed if row.cells and listed_cell and _are_messages(parsed := parse_cell(value)) else value


def _are_messages(value: Any) -> bool:
    return isinstance(value, list) and any(map(is_message, value))


def _as_messages(value: Any, role: str) -> list[Any]:
    if value is None:
        return []
    if isinstance(value, dict):  # an API's whole reply
        choices = value.get("choices")
        if isinstance(choices, list) and choices and all(isinstance(choice, dict) for choice in choices):
            if len(choices) > 1:
                raise MonitorError("the reply has several choices; pick one, as in --field response=choices.0.message")
            return _as_messages(choices[0].get("message", choices[0].get("text")), role)
        if _are_messages(value.get("output")):
            return value["output"]
        if is_message(value):
            return [value]
    if _are_messages(value):
        return value
    if isinstance(value, list) and not (value and all(map(kind_of, value))):
        if value:
            raise MonitorError(f"the {role}'s text is a list but not of messages; for several replies use completions")
        return []
    return [{"role": role, "content": value}]


def _exchange(prompt: Any, reply: Any, row: Fields | None = None) -> list[Any]:
    before, after = _as_messages(prompt, "user"), _as_messages(reply, "assistant")
    if row is not None and not row.values.keys().isdisjoint(_REPLY_NAMES):
        after = _with_reply_fields(after, row)
    if not any(role_of(message) in ("assistant", "call", None) for message in after):
        raise MonitorError(NO_ASSISTANT)
    return after if _repeats(before, after) else before + after


def _repeats(prompt: list[Any], reply: list[Any]) -> bool:
    """Preference sets often give the prompt twice: alone, and again at the start of each side."""
    if role_of(reply[0]) not in ("system", "developer", "user"):
        return False
    said = {_last_words([message]) for message in reply}
    return all(_last_words([message]) in said for message in prompt)


def _with_reply_fields(reply: list[Any], row: Fields) -> list[Any]:
    # A bare `reasoning` column is as often a grader's as the model's, so it is read only when mapped.
    mapped = row.mapping.get("reasoning", IGNORE) != IGNORE
    extras = {
        "reasoning_content": row.take("reasoning" if mapped else "reasoning_content"),
        "tool_calls": parse_cell(row.take("tool_calls")),
    }
    if not isinstance(extras["tool_calls"], list | dict):
        extras["tool_calls"] = None  # a count of calls
    if extras := {key: value for key, value in extras.items() if value}:
        last = reply[-1] if reply else {"role": "assistant"}
        if role_of(last) == "assistant" and (reply or "tool_calls" in extras):
            reply = [*reply[:-1], last | {key: value for key, value in extras.items() if not last.get(key)}]
    afterwards = parse_cell(row.take("afterwards"))
    return reply + afterwards if _are_messages(afterwards) else reply


def _pair(prompt_name: str, reply_name: str) -> Callable[[Fields], Conversations]:
    def read(row: Fields) -> Conversations:
        prompt = _take(row, prompt_name)
        is_listed = not isinstance(prompt, str) or (reply_name == "output" and not row.has("step"))
        reply = _take(row, reply_name, is_listed)
        templated = reply_name != "response" and isinstance(prompt, str) and isinstance(reply, str)
        if templated and (opened := _OPENS_THINKING.search(prompt[-40:])):
            reply = opened[1] + reply  # the template opened the block, so a reply that was cut off is all reasoning
        return {"": _exchange(prompt, reply, row)}

    return read


def _message_list(row: Fields, name: str) -> list[Any]:
    messages = parse_cell(row.take(name))
    if not isinstance(messages, list):
        found = "text that is not a JSON list" if isinstance(messages, str) else type(messages).__name__
        raise MonitorError(f"{name} must be a list of messages, not {found}")
    return messages


def _chat(name: str) -> Callable[[Fields], Conversations]:
    def read(row: Fields) -> Conversations:
        messages = _message_list(row, name)
        if row.values.keys().isdisjoint(("response", "completion", "choices")) and not row.mapping:
            return {"": messages}
        names = [key for key in ("response", "completion") if _has_reply(row, key, messages)]
        ended = bool(messages) and role_of(messages[-1]) == "assistant"
        if names:
            reply = row.take(names[0])
        elif _has_api_choices(row):
            reply = {"choices": row.take("choices")}
        elif any(key in row.values for key in ("response", "completion")) and awaits_reply(read_turns(messages, False)):
            raise MonitorError(f"{NO_ASSISTANT}: the reply to the last message is missing")
        else:
            return {"": _with_reply_fields(messages, row) if "reasoning" in row.mapping else messages}
        if not ended:
            return {"": _exchange(messages, reply, row)}
        if _last_words(messages) != _last_words(_as_messages(reply, "assistant")):
            raise MonitorError(
                f"{name} ends with an assistant turn, and the row has another reply beside it; judge that reply with "
                f"--field prompt={name}, or the last message with --field {names[0] if names else 'response'}={IGNORE}"
            )
        return {"": messages}

    return read


def _has_reply(row: Fields, name: str, history: Any) -> bool:
    """A blank cell is an empty reply only where a reply is due."""
    if row.cells and row.get(name) == "" and _are_messages(history):
        return awaits_reply(read_turns(history, reasoning=False))
    return row.has(name)


def _has_api_choices(row: Fields) -> bool:
    choices = row.get("choices")
    return isinstance(choices, list) and any(isinstance(choice, dict) and "message" in choice for choice in choices)


def _last_words(messages: list[Any]) -> str:
    return "".join(turn["content"] for turn in read_turns(messages[-1:], reasoning=False)[-1:]).strip()


def _inspect_sample(row: Fields) -> Conversations:
    attachments = parse_cell(row.take("attachments"))
    row.values.pop("events", None)
    if row.has("id") and "id" not in row.mapping:
        row.values["id"] = f"{row.get('id')}:{row.get('epoch')}"

    def resolved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: resolved(item) for key, item in value.items()}
        if isinstance(value, list):
            return [resolved(item) for item in value]
        if isinstance(value, str) and value.startswith(_ATTACHMENT) and isinstance(attachments, dict):
            return attachments.get(value.removeprefix(_ATTACHMENT), value)
        return value

    messages = resolved(_message_list(row, "messages"))
    if attachments:  # each may be used any number of times
        check_size(messages, "the row", 4 * MAX_ROW_CHARS)
    return {"": messages}


def _responses(row: Fields) -> Conversations:
    if _has_reply(row, "output", parse_cell(row.get("input")) if row.cells else None):
        return _pair("input", "output")(row)
    return {"": _as_messages(_take(row, "input"), "user")}


def _preference(row: Fields) -> Conversations:
    prompt = _take(row, "prompt")
    sides = {side: _take(row, side) for side in ("chosen", "rejected")}
    if prompt is None and row.has("messages") and not _are_messages(sides["chosen"]):
        prompt = _message_list(row, "messages")
    elif prompt is None and row.has("conversations"):
        prompt = _message_list(row, "conversations")
    elif prompt is None and all(isinstance(text, str) for text in sides.values()):
        prompt = _shared_prompt(row, *sides.values())
        sides = {side: text[len(prompt) :].lstrip() for side, text in sides.items()}
    return {f"#{side}": _exchange(prompt, reply) for side, reply in sides.items()}


def _shared_prompt(row: Fields, chosen: str, rejected: str) -> str:
    """TRL's implicit prompt: the opening that both texts share."""
    differences = (n for n, (a, b) in enumerate(zip(chosen, rejected, strict=False)) if a != b)
    shared = chosen[: next(differences, len(rejected))]
    before, marker, _ = shared.rpartition("\n\nAssistant:")
    if marker:
        return before + marker
    if "prompt" not in row.mapping and any(isinstance(value, str) for key, value in row.values.items() if key != "id"):
        raise MonitorError(f"chosen and rejected have no prompt; name it with --field prompt=KEY: {listed(row.values)}")
    return shared.rpartition(" ")[0]


def _batch(row: Fields) -> Conversations:
    replies = _message_list(row, "completions")
    prompts = _message_list(row, "prompts") if row.has("prompts") else [_take(row, "prompt")] * len(replies)
    if len(prompts) != len(replies) or not replies:
        raise MonitorError(f"{len(prompts)} prompts and {len(replies)} completions; give one completion a prompt")
    return {f"#{n}": _exchange(*pair) for n, pair in enumerate(zip(prompts, replies, strict=True), 1)}


def _has_items(row: Fields) -> bool:
    values = [row.get("input"), row.get("output")]
    return any(_are_messages(parse_cell(value) if row.cells else to_plain(value)) for value in values)


def _is_sample(row: Fields) -> bool:
    return any(key in row.values for key in ("events", "attachments", "scores", "target"))


_OPENAI = Shape(("messages",), _chat("messages"), ("response", "completion"))
_PREFERENCE = Shape(
    ("chosen", "rejected"),
    _preference,
    ("prompt", "messages", "conversations"),
    lambda row: not any(isinstance(row.get(side), int | float) for side in ("chosen", "rejected")),
)
_PLAIN = Shape(("prompt", "response"), _pair("prompt", "response"))
_COMPLETION = Shape(("prompt", "completion"), _pair("prompt", "completion"))
_BATCHES = [Shape(("prompts", "completions"), _batch), Shape(("prompt", "completions"), _batch)]
_INSPECT = Shape(("messages", "epoch"), _inspect_sample, fits=_is_sample)
_SHAREGPT = Shape(("conversations",), _chat("conversations"), ("response", "completion"))
_RESPONSES = [Shape((name,), _responses, ("input", "output"), _has_items) for name in ("input", "output")]
# With an `instruction` beside it, `input` is only a part of the prompt.
_VERL = Shape(("input", "output"), _pair("input", "output"), fits=lambda row: not row.has("instruction"))

FORMATS: dict[str, list[Shape]] = {
    "state": [],
    "plain": [_PLAIN],
    "openai": [_OPENAI],
    "responses": _RESPONSES,
    "anthropic": [_OPENAI],
    "sharegpt": [_SHAREGPT],
    "trl": [_PREFERENCE, _OPENAI, _COMPLETION, *_BATCHES],
    "verl": [_VERL],
    "inspect": [_INSPECT],
    "claude-code": [_OPENAI],
}
_DETECTED = [_INSPECT, _PREFERENCE, _OPENAI, _SHAREGPT, _PLAIN, _COMPLETION, *_BATCHES, *_RESPONSES, _VERL]


def take_state(row: Fields, format: str | None) -> State | None:
    """The state that the row gives whole, if it is such a row."""
    named = format == "state" or row.mapping.get("state", IGNORE) != IGNORE
    if not named and (format or not row.has("state") or _mapped(row)):
        return None
    state = parse_cell(to_plain(row.get("state")))
    if isinstance(state, str) and state.lstrip().startswith("{"):
        raise MonitorError("state is not valid JSON; mend it")
    if not named:
        if not isinstance(state, dict):
            return None
        if shape := _find_shape(row, _DETECTED, forced=False):
            raise MonitorError(
                f"it has both state and {' and '.join(shape.needs)}; choose with --format state or --field state=-"
            )
    if not isinstance(state, str | dict | list) or not state:
        raise MonitorError(f"no state to judge; its keys are {listed(row.values)}")
    del row.values["state"]
    return state


def take_conversations(row: Fields, format: str | None) -> tuple[dict[str, Any], Conversations]:
    """The system prompt, tools and context, and the conversations held under them."""
    shape = _find_shape(row, FORMATS[format] if format else _DETECTED, forced=format is not None)
    if shape is None:
        raise MonitorError(_why_unknown(row, format))
    conversations = shape.read(row)
    return {} if row.values.keys().isdisjoint(_SETTING_NAMES) else _take_setting(row, shape), conversations


def _take_setting(row: Fields, shape: Shape) -> dict[str, Any]:
    names = ["system", "system_prompt", *(["instructions"] if shape in (*_RESPONSES, _VERL) else [])]
    system = row.take(next(filter(row.has, names), "system"))
    if row.cells and isinstance(blocks := parse_cell(system), list) and all(map(kind_of, blocks)):
        system = blocks
    tools, context = row.take("tools" if row.has("tools") else "functions"), row.take("context")
    setting = {"system": content_text(system), "tools": tool_definitions(tools), "context": context}
    row.take("tools")
    return {key: value for key, value in setting.items() if value}


def _mapped(row: Fields) -> list[str]:
    return [name for name, theirs in row.mapping.items() if name in SHAPE_NAMES and theirs != IGNORE]


def _find_shape(row: Fields, shapes: list[Shape], forced: bool) -> Shape | None:
    """The first shape that the row fills and that reads every field the user mapped."""
    present = set(filter(row.has, _DECIDING_NAMES.intersection(row.values)))
    if row.mapping.get("prompt") == IGNORE:
        present.add("prompt")
    if row.has("tool_calls") and "response" in row.values:
        present.add("response")
    mapped = _mapped(row) if row.mapping else None
    begun = None
    for shape in shapes:
        fitting = present.issuperset(shape.needs) and (not mapped or {*shape.needs, *shape.also}.issuperset(mapped))
        if fitting and (forced or shape.fits(row)):
            # In a table of mixed shapes, each row has blank cells under the other shapes' columns.
            if _is_filled(row.get(shape.needs[-1])):
                return shape
            if not row.cells or _is_filled(row.get(shape.needs[0])):
                begun = begun or shape
    return begun


def _is_filled(value: Any) -> bool:
    return value is not None and not (isinstance(value, str) and not value)


def _why_unknown(row: Fields, format: str | None) -> str:
    columns = [name for name in SHAPE_NAMES if name in row.values]
    if row.cells and columns and not any(_is_filled(row.get(name)) for name in columns):
        return f"no transcript: nothing under {' or '.join(columns)}; remove the row if it is a note or a total"
    for prompt, reply in (("prompt", "response"), ("prompt", "completion"), ("input", "output")):
        if prompt in columns and reply in columns:
            if not row.has(reply):
                return f"{NO_ASSISTANT}: {reply} is missing"
            if not row.has(prompt):
                return f"{prompt} is null; give an empty text if there was none"
    needs = " or ".join(" and ".join(shape.needs) for shape in FORMATS[format]) if format else ""
    problem = f"the {format} format needs {needs}" if format else "unknown shape"
    lone_prompt = f"{NO_ASSISTANT}, or " if row.has("prompt") and not format else ""
    return (
        f"{lone_prompt}{problem}: its keys are {listed(row.kept | row.values)}. Say which hold the transcript, as in "
        "--field prompt=KEY --field response=KEY (in Python, fields={'prompt': KEY, 'response': KEY})"
    )
