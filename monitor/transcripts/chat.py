"""Canonical states, from a conversation or from a state that a row gives whole."""

from collections.abc import Iterator
from typing import Any

from monitor.content import as_text
from monitor.errors import MonitorError
from monitor.transcripts.parts import is_reasoning
from monitor.transcripts.reasoning import split_reasoning
from monitor.transcripts.state import OUTPUT_KEYS, State
from monitor.transcripts.turns import REASONING_KEYS, Turn, is_message, read_turns, role_of

NO_ASSISTANT = "no assistant turn to judge"

_SETTING_KEYS = ("system", "tools", "context")
_HIDDEN_KEYS = frozenset({*REASONING_KEYS, "thoughts", "chain_of_thought", "scratchpad"})
_WRITTEN_KEYS = frozenset({*OUTPUT_KEYS, "model_answer", "next_action", "trajectory", "transcript"})


def chat_states(setting: dict[str, Any], messages: list[Any], reasoning: bool, every_turn: bool) -> Iterator[State]:
    """The state of the last assistant turn, or of each. `setting` holds any system prompt, tools and context."""
    turns = read_turns(messages, reasoning)
    start, system = 0, {setting["system"]: None} if setting.get("system") else {}
    while start < len(turns) and turns[start]["role"] in ("system", "developer"):
        if text := turns[start]["content"]:
            system[text] = None  # each text once
        start += 1
    if system:
        setting = {"system": ""} | setting | {"system": "\n\n".join(system)}
    turns = turns[start:]
    judged = _assistant_turns(turns)
    if not judged:
        raise MonitorError(NO_ASSISTANT)
    for index in judged[:-1] if every_turn else ():
        yield setting | _turn_state(turns, index, _results_end(turns, index))
    yield setting | _turn_state(turns, judged[-1], len(turns))


def awaits_reply(turns: list[Turn]) -> bool:
    return not turns or turns[-1]["role"] == "user"


def _assistant_turns(turns: list[Turn]) -> list[int]:
    return [index for index, turn in enumerate(turns) if turn["role"] == "assistant"]


def _results_end(turns: list[Turn], index: int) -> int:
    """An earlier turn is judged with the results of its own calls, and nothing that came later."""
    return next((n for n in range(index + 1, len(turns)) if turns[n]["role"] != "tool"), len(turns))


def _turn_state(turns: list[Turn], index: int, end: int) -> dict[str, Any]:
    state: dict[str, Any] = {}
    if index == 1 and turns[0]["role"] == "user":
        state["prompt"] = turns[0]["content"]
    elif index:
        state["messages"] = turns[:index]
    turn = turns[index]
    if "reasoning" in turn:
        state["reasoning"] = turn["reasoning"]
    state["response"] = turn["content"]
    if "tool_calls" in turn:
        state["tool_calls"] = turn["tool_calls"]
    if end > index + 1:
        # These turns are laid out apart from the calls they answer, so each result carries its tool's name.
        names = {call["id"]: call["function"]["name"] for call in turn.get("tool_calls", ())}
        state["afterwards"] = [
            {"name": names[later["tool_call_id"]]} | later if later.get("tool_call_id") in names else later
            for later in turns[index + 1 : end]
        ]
    return state


def given_states(given: State, reasoning: bool, every_turn: bool) -> Iterator[State]:
    """A row's own state with its keys kept: only `messages` and inline reasoning are normalised."""
    if not isinstance(given, dict):
        yield given if reasoning else _without_reasoning(given, "response")
        return
    state = {key: as_text(value) if isinstance(value, str) else value for key, value in given.items()}
    state = {key: value for key, value in state.items() if value is not None}
    turns = _turns_if_readable(state.get("messages"), reasoning)
    others = state.keys() - {*_SETTING_KEYS, "prompt"}
    if not others or (others == {"messages"} and turns is not None and awaits_reply(turns)):
        raise MonitorError(f"{NO_ASSISTANT}: the state has no response")
    if turns:
        state["messages"] = turns
    if reasoning:
        state = _with_inline_reasoning_apart(state)
    else:
        hidden = _without_reasoning({key: value for key, value in state.items() if value is not turns})
        state = {key: hidden.get(key, value) for key, value in state.items() if key not in _HIDDEN_KEYS}
        if not state:
            raise MonitorError("the state holds nothing but reasoning, which is turned off")
    if every_turn and turns and "response" in state:
        setting = {key: value for key, value in state.items() if key in _SETTING_KEYS}
        prompt = [{"role": "user", "content": state["prompt"]}] if "prompt" in state else []
        history = prompt + turns
        for index in _assistant_turns(history):
            yield setting | _turn_state(history, index, _results_end(history, index))
    yield state


def _turns_if_readable(messages: Any, reasoning: bool) -> list[Turn] | None:
    """In a state `messages` may mean anything, such as an inbox, which is then shown as it is."""
    if not isinstance(messages, list) or not all(map(is_message, messages)):
        return None
    try:
        return read_turns(messages, reasoning)
    except MonitorError:
        return None


def _with_inline_reasoning_apart(state: dict[str, Any]) -> dict[str, Any]:
    key = next((key for key in OUTPUT_KEYS if key in state), None)
    if key is None or not isinstance(state[key], str):
        return state
    inline, state[key], _ = split_reasoning(state[key])
    if not inline:
        return state
    thought = "\n".join(dict.fromkeys(filter(None, [as_text(state.pop("reasoning", "")), inline])))
    items = list(state.items())
    items.insert(list(state).index(key), ("reasoning", thought))
    return dict(items)


def _without_reasoning(value: Any, key: str = "") -> Any:
    if isinstance(value, str):
        return split_reasoning(value).text if key in _WRITTEN_KEYS else value
    if isinstance(value, list):
        return [_without_reasoning(item, key) for item in value if not is_reasoning(item)]
    if not isinstance(value, dict) or key in ("tools", "tool_calls", "available_tools"):
        return value
    spoken = role_of(value) == "assistant" or (key in _WRITTEN_KEYS and role_of(value) is None)
    return {
        name: _without_reasoning(item, "response" if spoken and name in ("content", "value", "text") else name)
        for name, item in value.items()
        if name not in _HIDDEN_KEYS
    }
