import pytest
import yaml

from monitor import Choice, MonitorError, Noul, Score
from monitor.questions.answers import Answer
from monitor.questions.risks import parse_risk

QUESTIONS = {
    "a": Noul("A?"),
    "b": Noul("B?"),
    "kind": Choice("Which?", {"hack": None, "lie": None, "none": None}),
    "harm": Score("How bad?", ["None", "Minor", "Grave"]),
}
PROBABILITIES = {"a": [0.2, 0.8], "b": [0.7, 0.3], "kind": [0.5, 0.3, 0.2], "harm": [0.1, 0.6, 0.3]}
ANSWERS = {name: Answer.of(QUESTIONS[name], values) for name, values in PROBABILITIES.items()}


def risk(formula):
    return parse_risk(yaml.safe_load(formula), QUESTIONS, "risks.r")


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("a", 0.8),
        ("{hard: a}", 1),
        ("{hard: b}", 0),
        ("{soft: a, options: [false]}", 0.2),
        ("harm", 0.6),
        ("{hard: harm}", 0.5),
        ("{soft: harm, options: [1, 2]}", 0.9),
        ("{soft: kind, options: [hack, lie]}", 0.8),
        ("{soft: kind, options: [lie, lie]}", 0.3),
        ("{hard: kind, options: hack}", 1),
        ("{hard: kind, options: [lie]}", 0),
        ("{soft: kind, options: [lie], abstain_on: [hack]}", None),
        ("{soft: kind, options: [lie], abstain_on: [none]}", 0.3),
        ("{soft: kind, options: [lie], min_confidence: 0.3}", None),
        ("{soft: kind, options: [lie], min_confidence: 0.2}", 0.3),
        ("{max: [a, b]}", 0.8),
        ("{min: [a, b]}", 0.3),
        ("{mean: [a, b]}", 0.55),
        ("{product: [a, {complement: b}, 0.5]}", 0.28),
        ("{difference: [b, a]}", 0.25),
        ("{share: [a, b]}", 8 / 11),
        ("{share: [{hard: b}, 0]}", None),
        ("{cut: b}", 0),
        ("{cut: b, at: 0.3}", 1),
        ("{gate: a, then: b}", 0.3),
        ("{gate: b, then: a}", 0),
        ("{gate: b, then: a, at: 0.3}", 0.8),
        ("{gate: b, then: a, otherwise: harm}", 0.6),
        ("{gate: b, then: a, otherwise: abstain}", None),
        ("{mean: [a, {gate: b, then: a, otherwise: abstain}]}", None),
        ("{rubric: [{met: a, points: 3}, {met: harm, points: 1}, {met: b, points: -2}]}", 0.6),
        ("{rubric: [{met: b, points: 1}, {met: a, points: -5}]}", 0),
    ],
)
def test_formulas_against_values_worked_out_on_paper(formula, value):
    assert risk(formula)(ANSWERS) == pytest.approx(value)


def test_a_hard_noul_says_yes_at_one_half():
    assert risk("{hard: a}")({"a": Answer.of(QUESTIONS["a"], [0.5, 0.5])}) == 1


def test_a_missing_answer_gives_no_partial_value():
    mean = risk("{mean: [b, a, b]}")
    assert mean.needs == ("b", "a")
    assert mean({"a": ANSWERS["a"]}) is None


def test_nan_is_not_a_risk_of_zero():
    assert risk("a")({"a": Answer.of(QUESTIONS["a"], [float("nan")] * 2)}) is None


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("__import__('os').getcwd()", "no question"),
        ("a * b", "no question"),
        ("harms", "did you mean 'harm'"),
        ("kind", "say which options count"),
        ("{soft: a, options: []}", "say which options count"),
        ("{soft: kind, options: [lies]}", "did you mean 'lie'"),
        ("{soft: a, option: [true]}", "did you mean 'options'"),
        ("{max: [a], min: [b]}", "exactly one of"),
        ("{1: a}", "exactly one of"),
        ("{max: []}", "takes a list"),
        ("{share: [a]}", "list of two"),
        ("{gate: a}", "needs `then`"),
        ("{cut: a, at: 50}", "from 0 to 1"),
        ("{max: [a, .nan]}", "from 0 to 1"),
        ("0.5", "reads no question"),
        ("{rubric: [{met: a}]}", "is a list of"),
        ("{rubric: [{met: a, points: -1}]}", "above zero"),
        ("{rubric: [{met: a, points: .inf}]}", "finite"),
    ],
)
def test_a_bad_formula_is_refused_by_name(formula, message):
    with pytest.raises(MonitorError, match=rf"^risks\.r: .*{message}"):
        risk(formula)
