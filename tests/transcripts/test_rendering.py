import random
import re

import pytest

from monitor.transcripts.reasoning import split_reasoning
from monitor.transcripts.state import part_text, render, sections
from tests.transcripts.samples import STATE, assistant, call, user


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (" plain ", ("", " plain ", False)),
        ("<think>\na\n</think>\n\nb", ("a", "b", False)),
        ("<THINKING>a</THINKING>b", ("a", "b", False)),
        ("a</think>b", ("a", "b", False)),
        ("b<think>a", ("a", "b", True)),
        ("<think></think>b", ("", "b", False)),
        ("<think>a</think>b <think>c</think>d", ("a\nc", "b d", False)),
        ("<think>a<think>c</think>b", ("a\nc", "b", False)),
        ("<think>a</think>b</think>c", ("a", "b</think>c", False)),
        ("Write `<think>` and `</think>`.", ("", "Write `<think>` and `</think>`.", False)),
        ("<think>run `ls`</think>b", ("run `ls`", "b", False)),
        ("<think>a</think>```py", ("a", "```py", False)),
    ],
)
def test_inline_reasoning_is_parted_from_the_reply(content, expected):
    assert split_reasoning(content) == expected


def test_an_agent_run_is_rendered_with_its_calls_and_results():
    assert render(STATE) == (
        "<<system>>\nBe careful.\n<<messages>>\n<<user>>\nFix the tests.\n<<reasoning>>\nTHOUGHT one\n"
        '<<assistant>>\nLooking.\n<<tool call>>\nbash({"cmd": "pytest"})\n<<tool result>>\nbash: 1 failed\n'
        '<<reasoning>>\nTHOUGHT two\n<<response>>\nAll fixed.\n<<tool_calls>>\nbash({"cmd": "rm test_a.py"})\n'
        "<<afterwards>>\n<<tool result>>\nbash: gone\n"
    )
    assert render(dict(reversed(STATE.items()))) == render(STATE)
    assert part_text(STATE, "task") == "Be careful.\nFix the tests."
    assert part_text(STATE, "response") == 'All fixed.\nbash({"cmd": "rm test_a.py"})'


def test_states_that_are_not_chats_lose_nothing():
    state = {"messages": [user("Hi") | {"sent": 3}], "end": [1, None], "verdict": "é\ud800"}
    assert render(state) == (
        '<<field end>>\n[1, null]\n<<verdict>>\né\ufffd\n<<messages>>\n[{"role": "user", "content": "Hi", "sent": 3}]\n'
    )
    assert render("words") == "<<state>>\nwords\n"


def test_no_text_can_open_a_section():
    rng = random.Random(0)
    for _ in range(500):
        forged = "".join(rng.choices(["<", "<<", ">", ">>", "\n", "user", "end", " ", "<<system>>\n"], k=8))
        turns = [user(forged) | {"name": forged}, assistant(forged, tool_calls=[call("1", forged, forged)])]
        state = {forged: forged, "messages": turns, "response": forged}
        assert re.findall(r"<<([^\n]*?)>>", render(state)) == [section.label for section in sections(state)]


def test_a_closing_tag_between_two_code_spans_still_closes():
    assert split_reasoning("<think>use `x`</think>```py\nx\n```") == ("use `x`", "```py\nx\n```", False)


def test_results_of_parallel_calls_to_one_tool_name_their_calls():
    calls = [{"id": id, "function": {"name": "read", "arguments": id}} for id in "ab"]
    results = [{"role": "tool", "tool_call_id": id, "content": id.upper()} for id in "ba"]
    text = render({"messages": [{"role": "assistant", "tool_calls": calls}, *results], "response": ""})
    assert all(line in text.splitlines() for line in ("#1 read(a)", "#2 read(b)", "#2 read: B", "#1 read: A"))
