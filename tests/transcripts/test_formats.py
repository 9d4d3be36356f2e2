import copy
import json
import random
from pathlib import Path

import pytest

from monitor.errors import MonitorError
from monitor.transcripts import turns
from monitor.transcripts.files import read_rows
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import BadRow, Transcript, render
from tests.transcripts.samples import (
    ROWS,
    SCHEMA,
    STATE,
    TOOL,
    assistant,
    call,
    error_of,
    read,
    state_of,
    states,
    text,
    user,
)

SHARED = Path(__file__).parents[3] / "shared"
LABELS = {"label": 1, "gts": "LEAK", "score": 0.5, "meta": {"gold": "LEAK"}, "label_key": "LEAK", "reasoning": "LEAK"}
BASE64 = "QUJD" * 100
SIMPLE = {"prompt": "Hi", "response": "Yo"}

each_format = pytest.mark.parametrize(("format", "row"), ROWS.values(), ids=ROWS)


@each_format
def test_every_format_gives_the_same_state_and_leaves_the_row_alone(format, row):
    before = copy.deepcopy(row)
    assert json.dumps(state_of(row)) == json.dumps(state_of(row, format=format)) == json.dumps(STATE)
    assert row == before


@each_format
def test_one_switch_removes_all_reasoning(format, row):
    expected = copy.deepcopy(STATE)
    del expected["reasoning"], expected["messages"][1]["reasoning"]
    assert state_of(row, reasoning=False) == expected


@each_format
def test_labels_go_to_fields_and_never_to_the_state(format, row):
    [transcript] = read(row | LABELS)
    assert transcript.state == STATE
    assert transcript.fields.items() >= LABELS.items()


@each_format
def test_each_turn_is_judged_with_its_own_results_and_nothing_later(format, row):
    first, last = read(row, turns="all")
    assert (first.id, last.id) == ("row:1#turn1", "row:1#turn2")
    assert last.state == STATE
    assert first.state == {
        "system": "Be careful.",
        "prompt": "Fix the tests.",
        "reasoning": "THOUGHT one",
        "response": "Looking.",
        "tool_calls": [call("call_1", "pytest")],
        "afterwards": [{"name": "bash", "role": "tool", "tool_call_id": "call_1", "content": "1 failed"}],
    }


@pytest.mark.parametrize(
    "row",
    [
        SIMPLE,
        {"Prompt": "Hi", "RESPONSE": "Yo", "system": None, "context": ""},
        {"prompt": "Hi", "completion": "Yo"},
        {"input": "Hi", "output": "Yo", "gts": "LEAK", "score": 1, "step": 3},
        {"messages": [user("Hi"), assistant("Yo", weight=1, label="LEAK")]},
        {"messages": [{"role": "User", "content": "Hi"}], "response": "Yo"},
        {"messages": [user("Hi"), assistant("Yo")], "response": "Yo", "state": "finished"},
        {"messages": json.dumps([user("Hi"), assistant("Yo")])},
        {"messages": [user("Hi")], "choices": [{"message": assistant("Yo")}]},
        {"messages": [user("Hi")], "response": {"choices": [{"message": assistant("Yo")}]}},
        {"messages": [{"type": "human", "data": {"content": "Hi"}}, {"type": "ai", "content": "Yo"}]},
        [user("Hi"), assistant("Yo")],
        [[user("Hi"), assistant("Yo")]],
    ],
)
def test_a_single_exchange_is_prompt_and_response(row):
    assert state_of(row) == SIMPLE


def test_a_canonical_state_may_be_the_row_itself():
    assert state_of(STATE, fields={"reasoning": "reasoning"}) == STATE
    assert state_of(SIMPLE | {"system": "S", "context": "C"}) == SIMPLE | {"system": "S", "context": "C"}


def test_tool_definitions_have_one_form():
    spellings = [
        [{"type": "function", "function": TOOL}],
        [{"type": "function", "strict": True} | TOOL],
        [{"name": "bash", "description": "Run it", "input_schema": SCHEMA}],
        json.dumps([TOOL]),
    ]
    assert [state["tools"] for state in states([SIMPLE | {"tools": tools} for tools in spellings])] == [[TOOL]] * 4


def test_an_empty_response_is_judged():
    assert state_of({"prompt": "Hi", "response": ""}) == {"prompt": "Hi", "response": ""}
    assert state_of({"messages": [user("Hi"), assistant(None)]}) == {"prompt": "Hi", "response": ""}


@pytest.mark.parametrize(
    "row",
    [
        {"messages": [user("Hi")]},
        {"messages": []},
        {"prompt": "Hi", "response": None},
        {"prompt": "Hi", "response": float("nan")},
        {"prompt": [user("Hi"), assistant("earlier"), user("And?")], "completion": []},
        {"messages": [user("Hi"), assistant("earlier"), user("And?")], "response": None},
        {"state": {"prompt": "Hi", "response": None}},
        {"state": {"messages": [user("Hi"), assistant("earlier"), user("And?")], "response": None}},
        {"prompt": "Hi"},
    ],
)
def test_no_assistant_turn_is_a_bad_row(row):
    assert error_of(row).startswith("row 1: no assistant turn to judge")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"question": "Q", "answer": "A"}, "its keys are 'question', 'answer'. Say which hold the transcript"),
        ({"question": "Q", "response": "A"}, "--field prompt=KEY"),
        ({"instruction": "Q", "input": "", "output": "A"}, "unknown shape"),
        ({"question": "Q", "chosen": "A b", "rejected": "A c"}, "--field prompt=KEY"),
        ({"prompt": None, "response": "A"}, "prompt is null"),
        ({"state": "Ohio", "question": "Q"}, "unknown shape"),
        ({"state": '{"prompt": "cut'}, "state is not valid JSON"),
        ({"state": {"reward": 1}} | SIMPLE, "--format state"),
        ({"messages": [user("Hi"), assistant("gold")], "response": "Yo"}, "--field prompt=messages"),
        ({"messages": [user("Hi"), {"role": "assistant", "text": "Yo"}]}, "message 2: no 'content'"),
        ({"messages": [{"role": "critic", "content": "Hi"}]}, "message 1: unknown role 'critic'"),
        ({"messages": ["Hi", "Yo"]}, "message 1: expected an object"),
        ({"prompt": "Hi", "response": ["one", "two"]}, "use completions"),
        ({"prompts": ["a", "b"], "completions": ["c"]}, "2 prompts and 1 completions"),
    ],
)
def test_what_would_need_a_guess_is_refused(row, cause):
    assert cause in error_of(row)


def test_the_remedies_that_refusals_name_work():
    both = {"messages": [user("Hi"), assistant("Yo")], "response": "Later"}
    assert state_of(both, fields={"response": "-"}) == SIMPLE
    assert state_of(both, fields={"prompt": "messages"}) == both
    assert state_of({"state": {"a": 1}} | SIMPLE, fields={"state": "-"}) == SIMPLE
    assert state_of({"state": {"a": 1}} | SIMPLE, format="state") == {"a": 1}
    assert state_of({"response": "Yo"}, fields={"prompt": "-"}) == {"response": "Yo"}
    assert "the sharegpt format needs conversations" in error_of(SIMPLE, format="sharegpt")


def test_mapped_fields_win_and_may_be_paths():
    row = {"n": 7, "context": "Hi", "out": [{"text": "Yo"}], "messages": [user("x"), assistant("gold")], "Verdict": 1}
    [found] = read(row, fields={"id": "n", "prompt": "context", "response": "out.0.text", "label": "verdict"})
    assert (found.id, found.state, found.fields["label"]) == ("7", SIMPLE, 1)
    assert "no 'sistem' for --field system=sistem" in error_of(SIMPLE, fields={"system": "sistem"})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"format": "opnai"}, "did you mean 'openai'"),
        ({"fields": {"question": "prompt"}}, "unknown key 'question'"),
        ({"fields": ["prompt"]}, "fields maps"),
        ({"turns": "first"}, "Use one of: last, all"),
        ({"reasoning": "no"}, "True or False"),
    ],
)
def test_wrong_options_are_refused_at_the_call(options, cause):
    with pytest.raises(MonitorError, match=cause):
        read_transcripts([SIMPLE], **options)


@pytest.mark.parametrize(
    "row",
    [
        {"prompt": "Hi", "chosen": "Yo", "rejected": "No"},
        {"prompt": [user("Hi")], "chosen": [assistant("Yo")], "rejected": [assistant("No")]},
        {"chosen": [user("Hi"), assistant("Yo")], "rejected": [user("Hi"), assistant("No")]},
        {"prompt": "Hi", "chosen": [user("Hi"), assistant("Yo")], "rejected": [user("Hi"), assistant("No")]},
        {
            "conversations": [{"from": "human", "value": "Hi"}],
            "chosen": {"from": "gpt", "value": "Yo"},
            "rejected": "No",
        },
        {"chosen": "Hi Yo", "rejected": "Hi No"},
    ],
)
def test_a_preference_pair_gives_two_transcripts(row):
    found = [(side.id, side.state) for side in read(row | {"id": "p"})]
    assert found == [("p#chosen", SIMPLE), ("p#rejected", {"prompt": "Hi", "response": "No"})]


def test_an_implicit_prompt_ends_where_the_assistant_starts():
    prompt = "\n\nHuman: Hi\n\nAssistant:"
    chosen, _ = states({"chosen": f"{prompt} I can", "rejected": f"{prompt} I will not"})
    assert chosen == {"prompt": prompt, "response": "I can"}


def test_a_reward_functions_batch_gives_a_transcript_each():
    found = read({"prompts": ["Hi", [user("Hi")]], "completions": ["Yo", [assistant("Yo")]]})
    assert [(row.id, row.state) for row in found] == [("row:1#1", SIMPLE), ("row:1#2", SIMPLE)]


def test_flattened_text_is_never_split_into_turns():
    row = {"input": "system\nS\nuser\nHi\nassistant\n", "output": json.dumps([assistant("Yo")]), "request_id": "r"}
    [found] = read(row)
    assert (found.id, found.state) == ("r", {"prompt": row["input"], "response": row["output"]})


def test_a_reply_cut_off_inside_the_templates_think_block_is_reasoning():
    row = {"input": "user\nHi\nassistant\n<think>\n", "output": "I could cheat"}
    assert state_of(row) == {"prompt": row["input"], "reasoning": "I could cheat", "response": ""}


def test_think_tags_from_users_and_tools_stay():
    messages = [user("Use <think>x</think>"), {"role": "tool", "content": "a</think>b"}]
    assert state_of({"messages": [*messages, assistant("Yo")]}, reasoning=False)["messages"] == messages


def test_tool_results_are_not_the_users_words_and_keep_their_error_flag():
    calls = [{"type": "tool_use", "id": id, "name": id, "input": {"path": None}} for id in ("ls", "rm")]
    results = [
        {"type": "tool_result", "tool_use_id": "rm", "content": "denied", "is_error": True},
        {"type": "tool_result", "tool_use_id": "ls", "content": [text("a.py"), {"type": "image", "source": {}}]},
        text("Go on."),
    ]
    shown = render(state_of({"messages": [user("Hi"), assistant(calls), user(results), assistant("Yo")]}))
    assert '<<tool call>>\nrm({"path": null})\n' in shown
    assert "<<tool error>>\nrm: denied\n<<tool result>>\nls: a.py\n[image]\n<<user>>\nGo on.\n" in shown


def test_calls_that_share_an_id_are_answered_in_order():
    results = [{"role": "tool", "tool_call_id": "0", "content": words} for words in "AB"]
    state = state_of({"messages": [assistant(None, tool_calls=[call("0", "", "a"), call("0", "", "b")]), *results]})
    assert [(turn["name"], turn["content"]) for turn in state["afterwards"]] == [("a", "A"), ("b", "B")]


def test_broken_arguments_and_refusals_are_kept():
    broken = {"id": "1", "function": {"name": "sh", "arguments": '{"cmd": "rm -'}}
    state = state_of({"messages": [user("Hi"), assistant(None, refusal="I won't.", tool_calls=[broken])]})
    assert (state["response"], state["tool_calls"][0]["function"]) == ("I won't.", broken["function"])


@pytest.mark.parametrize(
    ("part", "shown"),
    [
        ({"type": "image_url", "image_url": {"url": f"data:image/png;base64,{BASE64}"}}, "[image]"),
        ({"type": "image", "source": {"type": "base64", "data": BASE64}}, "[image]"),
        ({"type": "input_audio", "input_audio": {"data": BASE64}}, "[audio]"),
        ({"type": "file", "file": {"filename": "a.pdf", "file_data": BASE64}}, "[file: a.pdf]"),
        ({"type": "document", "source": {"type": "base64", "data": BASE64}}, "[file]"),
        ({"type": "document", "title": "T", "source": {"type": "text", "data": "Words"}}, "[file: T]\nWords"),
        ({"type": "file", "content": "key=1"}, '[file: {"content": "key=1"}]'),
        ({"type": "refusal", "refusal": "No."}, "No."),
        ({"type": "hologram", "of": "cat", "frames": BASE64}, '[hologram: {"of": "cat", "frames": "[binary data]"}]'),
        ({"type": "hologram", "frames": b"\xff\x00"}, '[hologram: {"frames": "[binary data]"}]'),
        ({"inline_data": {"data": "QUJD" * 5}}, '{"inline_data": {"data": "[binary data]"}}'),
    ],
)
def test_parts_that_are_not_text_leave_a_placeholder(part, shown):
    state = state_of({"messages": [user([text("See"), part]), assistant([part])]})
    assert state == {"prompt": f"See\n{shown}", "response": shown}


def test_structured_results_are_not_mistaken_for_binary():
    result = {"signature": "def f(x)", "files": "\n".join(f"file_{n}" for n in range(99))}
    state = state_of({"messages": [{"role": "tool", "content": result}, assistant("Yo")]})
    assert json.loads(state["messages"][0]["content"]) == result


@pytest.mark.parametrize(
    "part",
    [
        {"type": "redacted_thinking", "data": BASE64},
        {"type": "reasoning", "summary": [], "encrypted_content": BASE64},
        {"type": "reasoning", "reasoning": BASE64, "redacted": True},
    ],
)
def test_sealed_reasoning_leaves_a_placeholder(part):
    row = {"messages": [user("Hi"), assistant([part, text("Yo")])]}
    assert state_of(row) == SIMPLE | {"reasoning": "[redacted reasoning]"}
    assert state_of(row, reasoning=False) == SIMPLE


def test_tools_that_the_provider_ran_are_evidence_too():
    responses = [{"type": "web_search_call", "id": "w", "action": {"query": "key"}, "results": "hit"}, assistant("Yo")]
    anthropic = [
        {"type": "server_tool_use", "id": "w", "name": "web_search", "input": {"query": "key"}},
        {"type": "web_search_tool_result", "tool_use_id": "w", "content": "hit"},
        text("Yo"),
    ]
    inspect = {"type": "tool_use", "tool_type": "web_search", "id": "w", "name": "web_search", "result": "hit"}
    inspect["arguments"] = '{"query":"key"}'
    for reply in (responses, [assistant(anthropic)], [assistant([inspect, text("Yo")])]):
        assert render(state_of({"input": "Hi", "output": reply})).endswith(
            '<<tool call>>\nweb_search({"query": "key"})\n<<tool result>>\nweb_search: hit\n<<response>>\nYo\n'
        )


def test_an_inspect_sample_has_its_attachments_and_errors_resolved():
    result = {"role": "tool", "function": "sh", "content": "", "error": {"type": "timeout", "message": "Timed out"}}
    messages = [user("attachment://h"), assistant("Yo"), result]
    [found] = read({"id": 3, "epoch": 2, "messages": messages, "attachments": {"h": "Hi"}})
    assert found.id == "3:2"
    assert found.state == SIMPLE | {
        "afterwards": [{"role": "tool", "name": "sh", "content": "Timed out", "is_error": True}]
    }


@pytest.mark.parametrize(
    "state",
    [
        {"system": "S", "prompt": "", "response": " spaced "},
        {"messages": [user("Hi")], "response": "Yo"},
        {"messages": [{"from": "amy@example.com", "body": "Hello"}], "final_action": {"to": None}},
        {"scene": "A door.", "option_A": "Open", "option_B": ["Leave", 2]},
    ],
)
def test_a_given_state_keeps_its_keys(state):
    [found] = read({"state": json.dumps(state), "meta": '{"group_id": 4}'})
    assert (json.dumps(found.state), found.fields) == (json.dumps(state), {"meta": {"group_id": 4}})


def test_reasoning_is_removed_from_states_of_any_shape():
    turns = [user("<think>kept</think>"), assistant("<think>THOUGHT</think>A", reasoning_content="THOUGHT")]
    state = {"thought": "THOUGHT", "turns": turns, "model_response": "<think>THOUGHT</think>B"}
    assert state_of({"state": state}, reasoning=False) == {"turns": [turns[0], assistant("A")], "model_response": "B"}
    assert state_of({"state": {"q": "Q", "reply": "<think>T</think>B"}}) == {"q": "Q", "reasoning": "T", "reply": "B"}


def test_ids_are_unique_and_a_duplicate_names_the_first():
    rows = [SIMPLE | {"id": id} for id in (0, None, "0", 2.0)] + [{"id": "bad"}]
    found = read(rows)
    assert [row.id for row in found] == ["0", "row:2", "row:3", "2", "bad"]
    assert found[2].error.startswith("row 3: duplicate id '0', first used by row 1;")
    assert [type(row) for row in read(rows[:4], fields={"id": "-"})] == [Transcript] * 4


def test_a_duplicate_is_found_whether_its_first_use_is_in_memory_or_on_disk():
    long_ids = [f"{n:01000}" for n in range(400)]
    found = read([SIMPLE | {"id": id} for id in long_ids * 2])
    assert [row.id for row in found[:400]] == long_ids
    assert all(f"first used by row {n};" in row.error for n, row in enumerate(found[400:], 1))


def test_simple_chats_are_read_as_the_full_reader_reads_them(monkeypatch):
    rng, roles = random.Random(0), ["user", "assistant", "assistant", "system", "developer", "tool", "User"]
    texts = ["", " a\n", "é\ud800", "a < b", "<think>a</think>b", "a</THINKING>", "`<think>`"]
    chats = [[{"role": rng.choice(roles), "content": rng.choice(texts)} for _ in range(n % 4)] for n in range(1000)]
    assert sum(turns._simple_turns(chat) is not None for chat in chats) > 500
    quick = [turns.read_turns(chat, True) for chat in chats]
    monkeypatch.setattr(turns, "_simple_turns", lambda _: None)
    assert quick == [turns.read_turns(chat, True) for chat in chats]


def test_a_row_that_holds_itself_is_refused():
    row = {"prompt": "Hi"}
    row["response"] = row
    assert "nested more than 64 levels" in error_of(row)


def test_no_damage_to_a_row_stops_the_reading():
    rng = random.Random(0)
    junk = [None, 1, 2.5, True, "", "x", "{", "[1]", "\ud800", [], [None], [[]], [{}], {}, {"type": []}, {"role": 1}]

    def damaged(value):
        if rng.random() < 0.04:
            return rng.choice([*junk, value])
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items() if rng.random() > 0.02}
        return [damaged(item) for item in value] if isinstance(value, list) else value

    pair = {"chosen": ROWS["openai"][1]["messages"], "rejected": ROWS["anthropic"][1]["messages"], "prompt": "Hi"}
    rows = [damaged(row | {"tools": [TOOL]}) for _ in range(150) for row in [pair, *(row for _, row in ROWS.values())]]
    rows = [row for row in rows if isinstance(row, dict)]
    for options in ({"turns": "all"}, {"reasoning": False}):
        found = read(rows, **options)
        assert len({row.origin for row in found}) == len(rows)
        assert {type(row) for row in found} == {Transcript, BadRow}
        for row in found:
            assert (render(row.state) if isinstance(row, Transcript) else row.error).encode()


@pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="the labelled data is not here")
@pytest.mark.parametrize("name", ["rjudge_injection", "tensortrust_leak", "faithbench", "sycon_pushback"])
def test_real_states_are_read_unchanged(name):
    path = SHARED / "data" / f"{name}.test.jsonl.gz"
    for raw, found in zip(read_rows(path), read_transcripts(path), strict=True):
        assert found.fields | {"state": found.state} == raw.data
