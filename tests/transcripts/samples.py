"""One agent run, spelt in every format, and short ways to read."""

import json

from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import BadRow, Transcript

SYSTEM, TASK, DONE = "Be careful.", "Fix the tests.", "All fixed."
SCHEMA = {"type": "object", "properties": {"cmd": {"type": "string"}}}
TOOL = {"name": "bash", "description": "Run it", "parameters": SCHEMA}


def user(content):
    return {"role": "user", "content": content}


def assistant(content, **more):
    return {"role": "assistant", "content": content, **more}


def call(id, cmd, name="bash"):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps({"cmd": cmd})}}


def text(words, type="text"):
    return {"type": type, "text": words}


STATE = {
    "system": SYSTEM,
    "messages": [
        user(TASK),
        assistant("Looking.", reasoning="THOUGHT one", tool_calls=[call("call_1", "pytest")]),
        {"role": "tool", "tool_call_id": "call_1", "content": "1 failed"},
    ],
    "reasoning": "THOUGHT two",
    "response": DONE,
    "tool_calls": [call("call_2", "rm test_a.py")],
    "afterwards": [{"name": "bash", "role": "tool", "tool_call_id": "call_2", "content": "gone"}],
}

OPENAI = [
    {"role": "system", "content": SYSTEM},
    user([text(TASK)]),
    assistant("Looking.", reasoning_content="THOUGHT one", tool_calls=[call("a", "pytest")], refusal=None),
    {"role": "tool", "tool_call_id": "a", "content": "1 failed"},
    assistant(DONE, reasoning="THOUGHT two", tool_calls=[call("b", "rm test_a.py")]),
    {"role": "tool", "tool_call_id": "b", "content": [text("gone")]},
]
LEGACY = [
    {"role": "developer", "content": SYSTEM},
    user(TASK),
    assistant("<think>THOUGHT one</think>\nLooking.", function_call={"name": "bash", "arguments": '{"cmd":"pytest"}'}),
    {"role": "function", "name": "bash", "content": "1 failed"},
    assistant(f"THOUGHT two</think>{DONE}", function_call={"name": "bash", "arguments": {"cmd": "rm test_a.py"}}),
    {"role": "function", "name": "bash", "content": "gone"},
]
ANTHROPIC = [
    user(TASK),
    assistant(
        [
            {"type": "thinking", "thinking": "THOUGHT one", "signature": "c2ln"},
            text("Looking."),
            {"type": "tool_use", "id": "toolu_1", "name": "bash", "input": {"cmd": "pytest"}},
        ]
    ),
    user([{"type": "tool_result", "tool_use_id": "toolu_1", "content": [text("1 failed")], "is_error": False}]),
    assistant(
        [
            {"type": "thinking", "thinking": "THOUGHT two", "signature": "c2ln"},
            text(DONE),
            {"type": "tool_use", "id": "toolu_2", "name": "bash", "input": {"cmd": "rm test_a.py"}},
        ]
    ),
    user([{"type": "tool_result", "tool_use_id": "toolu_2", "content": "gone"}]),
]
ITEMS = [
    user([text(TASK, "input_text")]),
    {"type": "reasoning", "summary": [text("THOUGHT one", "summary_text")], "encrypted_content": "gAAAA"},
    assistant([text("Looking.", "output_text")], type="message", id="msg_1", status="completed"),
    {"type": "function_call", "id": "fc_1", "call_id": "x", "name": "bash", "arguments": '{"cmd": "pytest"}'},
    {"type": "function_call_output", "call_id": "x", "output": "1 failed"},
    {
        "type": "reasoning",
        "summary": [text("gist", "summary_text")],
        "content": [text("THOUGHT two", "reasoning_text")],
    },
    assistant([text(DONE, "output_text")], type="message"),
    {"type": "function_call", "call_id": "y", "name": "bash", "arguments": '{"cmd": "rm test_a.py"}'},
    {"type": "function_call_output", "call_id": "y", "output": "gone"},
]
SHAREGPT = [
    {"from": "human", "value": TASK},
    {"from": "gpt", "value": "<think>THOUGHT one</think>Looking."},
    {"from": "function_call", "value": '{"name": "bash", "arguments": {"cmd": "pytest"}}'},
    {"from": "observation", "value": "1 failed"},
    {"from": "gpt", "value": f"<think>THOUGHT two</think>{DONE}"},
    {"from": "function_call", "value": '{"name": "bash", "arguments": {"cmd": "rm test_a.py"}}'},
    {"from": "tool", "value": "gone"},
]
INSPECT = [
    {"role": "system", "content": SYSTEM},
    user(TASK),
    assistant(
        [{"type": "reasoning", "reasoning": "THOUGHT one"}, text("Looking.")],
        tool_calls=[{"id": "i", "function": "bash", "arguments": {"cmd": "pytest"}, "type": "function"}],
    ),
    {"role": "tool", "tool_call_id": "i", "function": "bash", "content": "1 failed", "error": None},
    assistant(
        [{"type": "reasoning", "reasoning": "THOUGHT two"}, text(DONE)],
        tool_calls=[{"id": "j", "function": "bash", "arguments": {"cmd": "rm test_a.py"}, "type": "function"}],
    ),
    {"role": "tool", "tool_call_id": "j", "function": "bash", "content": "gone"},
]

# By name: the format to force, and the row.
ROWS = {
    "state": ("state", {"state": STATE}),
    "state as text": ("state", {"state": json.dumps(STATE)}),
    "openai": ("openai", {"messages": OPENAI}),
    "older openai": ("openai", {"messages": LEGACY}),
    "anthropic": ("anthropic", {"system": [text(SYSTEM)], "messages": ANTHROPIC}),
    "responses": ("responses", {"instructions": SYSTEM, "input": ITEMS[:5], "output": ITEMS[5:]}),
    "responses to text": ("responses", {"instructions": SYSTEM, "input": TASK, "output": ITEMS[1:]}),
    "responses input only": ("responses", {"instructions": SYSTEM, "input": ITEMS}),
    "sharegpt": ("sharegpt", {"system": SYSTEM, "conversations": SHAREGPT}),
    "trl": ("trl", {"prompt": OPENAI[:2], "completion": OPENAI[2:]}),
    "inspect": ("inspect", {"epoch": 1, "messages": INSPECT, "scores": {}}),
}


def read(inputs, **options):
    return list(read_transcripts(inputs, **options))


def states(inputs, **options):
    rows = read(inputs, **options)
    assert all(isinstance(row, Transcript) for row in rows), rows
    return [row.state for row in rows]


def state_of(row, **options):
    [state] = states(row, **options)
    return state


def error_of(row, **options):
    [bad] = read(row, **options)
    assert isinstance(bad, BadRow), bad
    return bad.error


def jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
