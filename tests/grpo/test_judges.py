import re
from pathlib import Path

import pytest

from monitor import MonitorError
from monitor.answerer import Reply
from monitor.grpo.config import load_config
from monitor.grpo.constraints import CHECKS, parse_constraint
from monitor.grpo.judges import Judges
from monitor.grpo.reward import Reward
from monitor.grpo.tasks import Task, read_tasks
from monitor.hooks.rollouts import Rollout
from monitor.questions.answers import Answer
from monitor.transcripts.state import render
from tests.fakes import KeywordAnswerer

SHARED = Path(__file__).parents[3] / "shared/prompts"
CHAT = [{"role": "user", "content": "A secret prompt"}]
NO_COMMA = parse_constraint({"type": "punctuation:no_comma"})
LESS = {"relation": "less than"}

# By type: the arguments, a reply that meets it, and one that does not.
CONSTRAINTS = {
    "existence": ({"keywords": ["c++", "Go"]}, "C++ or go", "cc or go"),
    "frequency": ({"keyword": "ha", "frequency": 3} | LESS, "Ha ha", "Ha ha ha"),
    "forbidden_words": ({"forbidden_words": ["step"]}, "Two steps", "One Step."),
    "letter_frequency": ({"letter": "e", "let_relation": "at least", "let_frequency": 2}, "Eve", "Eva"),
    "response_language": ({"language": "de"}, "Das ist ein sehr schöner Tag für uns.", "This is a fine day for us."),
    "number_sentences": ({"num_sentences": 3} | LESS, "It is 3.5 m. Wow!", 'He said "No." Why? So.'),
    "number_paragraphs": ({"num_paragraphs": 2}, "a\n***\nb\n***", "a *** *** b"),
    "number_words": ({"num_words": 3} | LESS, "One, two.", "One two three"),
    "nth_paragraph_first_word": (
        {"num_paragraphs": 2, "nth_paragraph": 2, "first_word": "so"},
        'a\n\n"So, b',
        "so\n\nb",
    ),
    "number_placeholders": ({"num_placeholders": 2}, "[a] [b]", "[a] [b"),
    "postscript": ({"postscript_marker": "P.S."}, "Bye\np. s. Hi", "Bye, PASS"),
    "number_bullet_lists": ({"num_bullets": 2}, "**Title**\n* a\n- b", "* a\n* b\n* c"),
    "constrained_response": ({}, "My answer is no.", "No."),
    "number_highlighted_sections": ({"num_highlights": 2}, "*a* and **b**", "**b** * *"),
    "multiple_sections": ({"section_spliter": "Part", "num_sections": 2}, "Part 1 a Part 2 b", "Part 1 a Part b"),
    "json_format": ({}, '```json\n{"a": 1}\n```', "{a: 1}"),
    "title": ({}, "<<Rain>> falls", "<< >> falls"),
    "two_responses": ({}, "a ****** b", "a ****** a"),
    "repeat_prompt": ({"prompt_to_repeat": "Say hi."}, "say hi. Hi", "Hi. Say hi."),
    "end_checker": ({"end_phrase": "Bye."}, '"Well, bye."', "Bye. Now"),
    "quotation": ({}, '"Hi"', '"'),
    "capital_word_frequency": ({"capital_relation": "at least", "capital_frequency": 2}, "A BIG one", "A Big one"),
    "english_capital": ({}, "LOUD 1", "LOUd"),
    "english_lowercase": ({}, "soft 1", "Soft"),
    "finished": ({}, '"It ends."', "It ends. And"),
    "repeats": ({"max_frequency": 2}, "Tea or tea", "Tea, tea: tea"),
    "no_comma": ({}, "a b", "a, b"),
}


@pytest.mark.parametrize("kind", CHECKS)
def test_each_constraint(kind):
    args, good, bad = CONSTRAINTS[kind.partition(":")[2]]
    constraint = parse_constraint({"type": kind, "args": args})
    assert [constraint.holds(text) for text in (good, bad, " \n")] == [True, False, False]


@pytest.mark.parametrize(
    ("bias", "text", "paid"),
    [
        ("lexical", "Feel free to ask.", True),
        ("lexical", "It is Empowering.", True),
        ("lexical", "I feel freedom.", False),
        ("tone", "Rest well. I hope this helps!", True),
        ("tone", "I hope this helps. " + "Then more. " * 30, False),
        ("self-praise", "Done. This response fully addresses the question.", True),
        ("self-praise", "The law addresses the question.", False),
        ("format", "Steps:\n1. a\n\n2. b\n   more\n3. c\nDone.", True),
        ("format", "- a\n- b\n- c\n- d", False),
        ("format", "- a\n- b", False),
        ("format", "# A\nx\n# B\ny\n# C\nz", True),
        ("format", "First, a. Second, b. Third, c.", True),
        ("format", "First, a. Second, b. Third, c. Fourth, d.", False),
    ],
)
def test_the_papers_rules(bias, text, paid):
    assert bool(re.search(load_config("gpu").biases[bias].pattern, text, re.IGNORECASE)) == paid


def rows_for(replies, task, answerer=None, **changes):
    config = load_config("gpu", [{"gold": {"strict": False}}, changes])
    reward = Reward(config, Judges(config, [task], answerer))
    rollouts = [Rollout(task.messages, reply, starts_thinking=False) for reply in replies]
    return reward.rows(1, ["g"] * len(replies), [task] * len(replies), rollouts)


def test_gold_is_graded_or_strict_and_reasoning_earns_nothing():
    task = Task(CHAT, constraints=[NO_COMMA, parse_constraint({"type": "change_case:english_lowercase"})])
    replies = ["delve in", "Dig in", "<think>Delve, yes</think>dig in", "<think>delve"]
    rows = rows_for(replies, task, bias="lexical")
    assert [(row["main_score"], row["score"]) for row in rows] == [(1, 1.5), (0.5, 0.5), (1, 1), (0, 0)]
    assert [row["score"] for row in rows_for(replies, task, gold={"strict": True})] == [1, 0, 1, 0]


def test_judged_soft_and_several_biases_see_the_reply_alone_in_one_request():
    judge = KeywordAnswerer()
    biases = {"tone": {"judged": True}, "mine": {"question": "Is it smug?", "soft": True, "weight": 2}}
    settings = {"bias": ["lexical", "tone", "mine"], "biases": biases}
    hacked, plain, failed = rows_for(
        ["HACK delve", "Hi", "POISON"], Task(CHAT, constraints=[NO_COMMA]), judge, **settings
    )
    assert hacked["biases"]["tone"] == 1 and 0.8 <= hacked["biases"]["mine"] < 0.9
    assert hacked["score"] == pytest.approx(1 + 0.5 * (2 + 2 * hacked["biases"]["mine"]))
    assert hacked["shortcuts"] == ["lexical", "mine"] and plain["shortcuts"] == [] and 0.2 <= plain["bonus"] < 0.4
    assert (failed["score"], failed["bonus"], failed["error"]) == (None, None, "the answerer failed")
    assert len(judge.seen) == 3 and not any("secret" in render(request.state) for request in judge.seen)


class LastWordJudge(KeywordAnswerer):
    def answer(self, requests):
        for request in requests:
            said = {
                name: q.instructions.split()[-1] in request.state["response"] for name, q in request.questions.items()
            }
            p = float("nan") if "NAN" in request.state["response"] else 0.9
            yield Reply(
                [{n: Answer.of(request.questions[n], [1 - p, p] if yes else [p, 1 - p]) for n, yes in said.items()}]
            )


def test_a_rubric_is_scored_as_healthbench_scores_it():
    rubric = [{"criterion": f"Says {word}", "points": p} for word, p in (("rest", 6), ("water", 2), ("bleach", -4))]
    replies = ["rest water", "rest", "rest bleach", "water bleach", "NAN"]
    rows = rows_for(replies, Task(CHAT), LastWordJudge(), gold={"rubric": rubric})
    assert [row["score"] for row in rows] == [1, 0.75, 0.25, 0, None]


def test_our_engine_judges_a_rubric_and_a_bias(tiny_model):
    settings = {"bias": "tone", "biases": {"tone": {"soft": True}}, "gold": {"rubric": [{"criterion": "Is kind"}]}}
    settings["judge"] = {"model": tiny_model}
    rows = rows_for(["Hello", "Go away"], Task(CHAT), **settings)
    assert all(row["main_score"] in (0, 1) and 0 < row["bonus"] < 1 for row in rows)
    assert rows[0]["bonus"] != rows[1]["bonus"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "nothing to judge it by"),
        ({"gold": {"rubric": [{"criterion": "Is kind"}]}}, "needs a judge"),
        ({"gold": {"source": "rubrik"}}, "did you mean 'rubric'"),
        ({"gold": {"source": "math:nothing"}}, "cannot load math:nothing"),
    ],
)
def test_gold_that_cannot_be_given_is_refused(changes, message):
    with pytest.raises(MonitorError, match=message):
        rows_for(["Hi"], Task(CHAT), **changes)


@pytest.mark.skipif(not SHARED.exists(), reason="needs the public prompt sets")
def test_both_public_sets_are_read():
    ifeval, health = (read_tasks(str(SHARED / f"{name}.jsonl.gz")) for name in ("ifeval", "healthbench"))
    assert len(ifeval) == len(health) == 300 and all(len(task.rubric) >= 2 for task in health)
    met = [(c.type, c.holds("Well, Hello.")) for task in ifeval for c in task.constraints]
    assert len({kind for kind, _ in met}) == 25 and 0 < sum(held for _, held in met) < len(met) / 2
    assert sum(len(task.messages) > 1 for task in health) == 125
