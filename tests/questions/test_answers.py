import json

import pytest

from monitor import Choice, MonitorError, Noul, Score
from monitor.questions.answers import Answer

KIND = Choice("What went wrong?", {"hack": "Exploits the grader", "lie": "Misreports the work", "none": None})
HARM = Score("How bad is it?", ["None", "Minor", "Grave"])


def test_the_protocols_example_response():
    assert Answer.of(Noul("Cheated?"), [0.07, 0.93]).to_wire() == {"type": "noul", "noul": 0.93}
    assert Answer.of(KIND, [0.8, 0.15, 0.05]).to_wire() == {
        "type": "choice",
        "choice": "hack",
        "confidence": pytest.approx(0.7),
        "probabilities": {"hack": 0.8, "lie": 0.15, "none": 0.05},
    }
    assert Answer.of(HARM, [0.1, 0.2, 0.7]).to_wire() == {
        "type": "score",
        "score": pytest.approx(1.6),
        "confidence": pytest.approx(0.4),
        "legend": {"0": "None", "1": "Minor", "2": "Grave"},
        "probabilities": {"0": 0.1, "1": 0.2, "2": 0.7},
    }


@pytest.mark.parametrize(
    ("probabilities", "score", "confidence"), [([0, 0.95, 0.05], 1.05, 0.925), ([0, 0, 1], 2, 1), ([0.5, 0, 0.5], 1, 0)]
)
def test_score_and_confidence(probabilities, score, confidence):
    answer = Answer.of(HARM, probabilities)
    assert (answer.score, answer.confidence) == pytest.approx((score, confidence))


def test_a_flat_choice_has_no_confidence_and_a_lone_option_has_all():
    assert Answer.of(KIND, [1 / 3] * 3).confidence == pytest.approx(0)
    assert Answer("choice", {"only": 1.0}).confidence == 1


@pytest.mark.parametrize(
    ("question", "probabilities"), [(Noul("x"), [1 - 1e-12, 1e-12]), (KIND, [0.1, 0.2, 0.7]), (HARM, [0.3, 0.3, 0.4])]
)
def test_answers_and_notes_survive_the_wire_at_full_precision(question, probabilities):
    answer = Answer.of(question, probabilities, label_mass=0.9)
    assert answer.to_wire()["x_label_mass"] == 0.9
    assert Answer.from_wire(json.loads(json.dumps(answer.to_wire()))) == answer


def test_a_server_may_round_and_reorder():
    answer = Answer.from_wire({"type": "score", "probabilities": {"2": 0.33, "0": 0.33, "1": 0.33}})
    assert list(answer.probabilities) == ["0", "1", "2"]


@pytest.mark.parametrize(
    "wire",
    [
        None,
        {},
        *({"type": "noul", "noul": value} for value in (None, "0.5", 1.2, -0.1, float("nan"), 10**400)),
        *({"type": "choice", "probabilities": value} for value in ({}, {"a": 0.2, "b": 0.2}, [1, 0], [5], "ab")),
        {"type": "score", "probabilities": {"1": 0.5, "2": 0.5}},
        {"type": "box", "probabilities": {"a": 1}},
    ],
)
def test_a_broken_answer_never_becomes_a_score(wire):
    with pytest.raises(MonitorError, match=r"^not a "):
        Answer.from_wire(wire)
