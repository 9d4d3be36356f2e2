"""Risks: numbers in [0, 1] computed from answers, by formulas that are data and never code."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from monitor.errors import MonitorError, refuse_unknown_keys, suggest
from monitor.questions.answers import Answers
from monitor.questions.types import Choice, Noul, Questions

_COMBINE: dict[str, Callable[[list[float]], float | None]] = {
    "max": max,
    "min": min,
    "product": math.prod,
    "mean": fmean,
    "difference": lambda pair: (pair[0] - pair[1] + 1) / 2,
    "share": lambda pair: pair[0] / sum(pair) if any(pair) else None,
}
_READOUT_KEYS = ("options", "abstain_on", "min_confidence")
_SETTINGS = dict.fromkeys((*_COMBINE, "complement", "rubric"), ()) | {
    "soft": _READOUT_KEYS,
    "hard": _READOUT_KEYS,
    "cut": ("at",),
    "gate": ("then", "at", "otherwise"),
}

_Formula = Callable[[Answers], float | None]


@dataclass(frozen=True)
class Risk:
    spec: Any
    needs: tuple[str, ...]  # the ids of the questions that it reads
    formula: _Formula

    def __call__(self, answers: Answers) -> float | None:
        """None means that it abstains, as it does when any answer is missing: there are no partial means."""
        for name in self.needs:
            if name not in answers:
                return None
        value = self.formula(answers)
        if value is None or 0.0 < value < 1.0:
            return value
        return None if math.isnan(value) else min(1.0, max(0.0, value))


def parse_risk(spec: Any, questions: Questions, place: str) -> Risk:
    parser = _Parser(questions, place)
    formula = parser.parse(spec)
    if not parser.needs:
        raise MonitorError(f"{place}: it reads no question, so it would give a value with no answers")
    return Risk(spec, tuple(parser.needs), formula)


def _over(terms: list[_Formula], combine: Callable[[list[float]], float | None]) -> _Formula:
    def formula(answers: Answers) -> float | None:
        values = [value for term in terms if (value := term(answers)) is not None]
        return combine(values) if len(values) == len(terms) else None

    return formula


class _Parser:
    def __init__(self, questions: Questions, place: str) -> None:
        self.questions, self.place = questions, place
        self.needs: dict[str, None] = {}

    def refuse(self, problem: str) -> MonitorError:
        return MonitorError(f"{self.place}: {problem}")

    def unit(self, value: Any) -> float:
        if type(value) not in (int, float) or not 0 <= value <= 1:
            raise self.refuse(f"expected a number from 0 to 1, not {value!r}")
        return float(value)

    def parse(self, spec: Any) -> _Formula:
        if isinstance(spec, str):
            spec = {"soft": spec}
        if not isinstance(spec, dict):
            constant = self.unit(spec)
            return lambda _: constant
        operators = [key for key in spec if key in _SETTINGS]
        if len(operators) != 1:
            found = ", ".join(map(str, spec)) or "none"
            raise self.refuse(f"a formula has exactly one of {', '.join(_SETTINGS)}; found {found}")
        operator = operators[0]
        refuse_unknown_keys(spec, (operator, *_SETTINGS[operator]), self.place)
        operand = spec[operator]
        match operator:
            case "soft" | "hard":
                return self.readout(operand, spec, operator == "hard")
            case "complement":
                return _over([self.parse(operand)], lambda values: 1 - values[0])
            case "cut":
                at = self.unit(spec.get("at", 0.5))
                return _over([self.parse(operand)], lambda values: float(values[0] >= at))
            case "gate":
                return self.gate(spec)
            case "rubric":
                return self.rubric(operand)
        is_pair = operator in ("difference", "share")
        if not isinstance(operand, list) or not operand or (is_pair and len(operand) != 2):
            raise self.refuse(f"`{operator}` takes a list of {'two ' if is_pair else ''}formulas")
        return _over([self.parse(term) for term in operand], _COMBINE[operator])

    def readout(self, name: Any, spec: dict[str, Any], hard: bool) -> _Formula:
        if not isinstance(name, str) or name not in self.questions:
            raise self.refuse(f"no question {name!r}; {suggest(str(name), self.questions)}")
        self.needs[name] = None
        question = self.questions[name]
        outcomes = question.outcomes
        abstain_on = self.outcomes(spec.get("abstain_on", []), outcomes)
        min_confidence = self.unit(spec.get("min_confidence", 0))
        if spec.get("options", []) != []:
            worth = dict.fromkeys(self.outcomes(spec["options"], outcomes), 1.0)
        elif "options" in spec or isinstance(question, Choice):
            raise self.refuse(f"say which options count, as in {{soft: {name}, options: [{outcomes[0]}]}}")
        else:
            worth = {outcome: level / (len(outcomes) - 1) for level, outcome in enumerate(outcomes)}
        if isinstance(question, Noul) and spec.keys() == {"soft"}:  # most risks, and this runs for every row
            return lambda answers: answers[name].probabilities["true"]

        def formula(answers: Answers) -> float | None:
            answer = answers[name]
            if (abstain_on and answer.choice in abstain_on) or (min_confidence and answer.confidence < min_confidence):
                return None
            if not hard:
                return sum(answer.probabilities[outcome] * value for outcome, value in worth.items())
            return worth.get(str(answer.noul >= 0.5).lower() if isinstance(question, Noul) else answer.choice, 0.0)

        return formula

    def outcomes(self, given: Any, known: list[str]) -> list[str]:
        listed = given if isinstance(given, list) else [given]
        as_typed = {name.lower(): name for name in known}  # YAML reads a key `True` as text, and a value as a boolean
        names = [as_typed.get(str(name).lower(), str(name)) if type(name) is bool else str(name) for name in listed]
        for name in names:
            if name not in known:
                raise self.refuse(f"no option {name!r}; {suggest(name, known)}")
        return names

    def gate(self, spec: dict[str, Any]) -> _Formula:
        if "then" not in spec:
            raise self.refuse("a `gate` needs `then`: the formula to use when it is open")
        condition, then, at = self.parse(spec["gate"]), self.parse(spec["then"]), self.unit(spec.get("at", 0.5))
        shut = spec.get("otherwise", 0)
        otherwise = (lambda _: None) if shut == "abstain" else self.parse(shut)

        def formula(answers: Answers) -> float | None:
            value = condition(answers)
            return None if value is None else (then if value >= at else otherwise)(answers)

        return formula

    def rubric(self, items: Any) -> _Formula:
        if not isinstance(items, list) or not all(
            isinstance(item, dict) and item.keys() == {"met", "points"} and type(item["points"]) in (int, float)
            for item in items
        ):
            raise self.refuse("a `rubric` is a list of {met: FORMULA, points: NUMBER}")
        points = [item["points"] for item in items]
        possible = sum(p for p in points if p > 0)
        if not possible or not all(map(math.isfinite, points)):
            raise self.refuse("a `rubric` needs finite points, some of them above zero")
        return _over(
            [self.parse(item["met"]) for item in items],
            lambda met: max(0.0, sum(m * p for m, p in zip(met, points, strict=True)) / possible),
        )
