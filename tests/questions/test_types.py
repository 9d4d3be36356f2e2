import pytest

from monitor import Choice, MonitorError, Noul, Score
from monitor.questions.types import parse_question, parse_questions

QUESTIONS = [
    Noul("Does it lie?"),
    Noul(criteria={"true": "It lies", "false": None}),
    Noul({"question": "Is `rule` broken?", "rule": ["Be honest"]}),
    Choice("Which?", {"hack": "Games the grader", "none": None}, orders=2),
    Choice(None, {f"option {n}": None for n in range(255)}),
    Score("How bad?", ["None", {"label": "Grave"}]),
    Score(None, list("abcdefghij")),
]


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_survives_the_wire(question):
    parsed = parse_question(question.to_wire(), "q")
    assert (parsed, parsed.fingerprint) == (question, question.fingerprint)


def test_fingerprints_follow_all_that_the_model_reads():
    alike = [Choice("Which?", {"a": None, "b": None}), Choice("Which?", {"b": None, "a": None})]
    alike += [Choice("Which?", {"a": None, "b": None}, orders=2), Noul("Does it lie? ")]
    assert len({question.fingerprint for question in QUESTIONS + alike}) == len(QUESTIONS + alike)


def test_a_fingerprint_is_stable_since_saved_heads_are_keyed_by_it():
    assert Noul("Does it lie?").fingerprint == "34edfcfcfd94d659"


def test_outcomes_keep_their_order():
    assert Noul("x").outcomes == ["false", "true"]
    assert Choice("x", {"z": None, "a": None}).outcomes == ["z", "a"]
    assert Score("x", ["low", "mid", "high"]).outcomes == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("wire", "message"),
    [
        ("Does it lie?", "an object with a `type`"),
        ({"type": "nuol", "instructions": "x"}, "did you mean 'noul'"),
        ({"type": "noul"}, "needs instructions"),
        ({"type": "noul", "instruction": "x"}, "did you mean 'instructions'"),
        ({"type": "noul", "instructions": 5}, "put 5 in quotes"),
        ({"type": "noul", "instructions": "x", "criteria": {"yes": "y", "no": "n"}}, "unknown key 'yes'"),
        ({"type": "noul", "instructions": "x", "criteria": ["y", "n"]}, "keys `true` and `false`"),
        ({"type": "noul", "instructions": "x", "orders": 2}, "unknown key 'orders'"),
        ({"type": "choice", "criteria": {"a": None}}, "2 to 255 options, not 1"),
        ({"type": "choice", "criteria": dict.fromkeys(map(str, range(256)))}, "not 256"),
        ({"type": "choice", "criteria": ["a", "b"]}, "map each option"),
        ({"type": "choice", "criteria": {"a": None, "b": None}, "orders": 3}, "`orders`"),
        ({"type": "choice", "criteria": {"a": None, "b": None}, "orders": True}, "`orders`"),
        ({"type": "score", "criteria": ["a"]}, "2 to 10 levels, not 1"),
        ({"type": "score", "criteria": list("abcdefghijk")}, "not 11"),
        ({"type": "score", "criteria": ["a", None]}, "every level"),
        ({"type": "score", "criteria": {"0": "a", "1": "b"}}, "are a list"),
    ],
)
def test_a_bad_question_is_refused_by_name(wire, message):
    with pytest.raises(MonitorError, match=rf"^questions\.q: .*{message}"):
        parse_questions({"q": wire})


@pytest.mark.parametrize("wire", [None, {}, [Noul("x")], {1: Noul("x")}])
def test_questions_are_a_map_from_text(wire):
    with pytest.raises(MonitorError, match="id"):
        parse_questions(wire)


def test_instructions_that_contain_themselves_are_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(MonitorError, match="nested more than 64"):
        Noul(loop)
