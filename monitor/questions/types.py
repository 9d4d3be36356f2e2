"""The three kinds of question, in System One form."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from monitor.content import Content, check_size, digest
from monitor.errors import MonitorError, refuse_unknown_keys, suggest

MAX_OPTIONS = 255
MAX_LEVELS = 10


class _Question:
    type: ClassVar[str]
    instructions: Content | None
    criteria: Any

    def to_wire(self) -> dict[str, Any]:
        wire = {"type": self.type, "instructions": self.instructions, "criteria": self.criteria}
        return {key: value for key, value in wire.items() if value is not None}

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the wording, and not with the question's id."""
        return digest(self.to_wire())

    def _check_contents(self, *described: Any) -> None:
        check_size([self.instructions, self.criteria], "the question")
        for value in (self.instructions, *described):
            if value is not None and not isinstance(value, str | dict | list):
                raise MonitorError(f"instructions and criteria are text, objects or lists; put {value!r} in quotes")


@dataclass(frozen=True)
class Noul(_Question):
    """A yes-or-no question or statement. `criteria` may describe the outcomes `true` and `false`."""

    type: ClassVar[str] = "noul"
    instructions: Content | None = None
    criteria: dict[str, Content | None] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.criteria, dict | None):
            raise MonitorError("a noul's criteria are an object with the keys `true` and `false`")
        refuse_unknown_keys(self.criteria or {}, ("true", "false"), "a noul's criteria")
        described = (self.criteria or {}).values()
        self._check_contents(*described)
        if not self.instructions and not any(described):
            raise MonitorError("a noul needs instructions, or criteria that describe an outcome")

    @property
    def outcomes(self) -> list[str]:
        return ["false", "true"]


@dataclass(frozen=True)
class Choice(_Question):
    """One of several named options. The answer is the mean over `orders` arrangements of them."""

    type: ClassVar[str] = "choice"
    instructions: Content | None
    criteria: dict[str, Content | None]
    orders: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.criteria, dict) or not all(isinstance(name, str) for name in self.criteria):
            raise MonitorError("a choice's criteria map each option's name to its description, or to null")
        if not 2 <= len(self.criteria) <= MAX_OPTIONS:
            raise MonitorError(f"a choice has 2 to {MAX_OPTIONS} options, not {len(self.criteria)}")
        if type(self.orders) is not int or not 1 <= self.orders <= len(self.criteria):
            raise MonitorError(f"`orders` is a whole number from 1 to the number of options, not {self.orders!r}")
        self._check_contents(*self.criteria.values())

    @property
    def outcomes(self) -> list[str]:
        return list(self.criteria)

    def to_wire(self) -> dict[str, Any]:
        return super().to_wire() | ({"x_orders": self.orders} if self.orders > 1 else {})


@dataclass(frozen=True)
class Score(_Question):
    """A position on a scale. `criteria` describes each level, lowest first."""

    type: ClassVar[str] = "score"
    instructions: Content | None
    criteria: list[Content]

    def __post_init__(self) -> None:
        if not isinstance(self.criteria, list) or None in self.criteria:
            raise MonitorError("a score's criteria are a list that describes every level, lowest first")
        if not 2 <= len(self.criteria) <= MAX_LEVELS:
            raise MonitorError(f"a score has 2 to {MAX_LEVELS} levels, not {len(self.criteria)}")
        self._check_contents(*self.criteria)

    @property
    def outcomes(self) -> list[str]:
        return [str(level) for level in range(len(self.criteria))]


Question = Noul | Choice | Score
Questions = Mapping[str, Question]


def parse_question(wire: Any, place: str) -> Question:
    if isinstance(wire, Question):
        return wire
    if not isinstance(wire, dict) or not isinstance(wire.get("type"), str):
        raise MonitorError(f"{place}: a question is an object with a `type` (noul, choice or score) and `instructions`")
    kind = wire["type"].lower()
    if kind not in ("noul", "choice", "score"):
        raise MonitorError(f"{place}: unknown type {wire['type']!r}; {suggest(kind, ('noul', 'choice', 'score'))}")
    extra = ("orders", "x_orders") if kind == "choice" else ()
    refuse_unknown_keys(wire, ("type", "instructions", "criteria", *extra), place)
    instructions, criteria = wire.get("instructions"), wire.get("criteria")
    try:
        if kind == "choice":
            orders: Any = wire.get("orders", wire.get("x_orders", 1))
            return Choice(instructions, wire.get("criteria", {}), orders)
        return Noul(instructions, criteria) if kind == "noul" else Score(instructions, wire.get("criteria", []))
    except MonitorError as error:
        raise MonitorError(f"{place}: {error}") from None


def parse_questions(wire: Any, place: str = "questions") -> dict[str, Question]:
    if not isinstance(wire, Mapping) or not wire:
        raise MonitorError(f"{place}: expected a map from id to question, with at least one")
    for name in wire:
        if not isinstance(name, str):
            raise MonitorError(f"{place}: a question's id is text; put {name!r} in quotes")
    return {name: parse_question(question, f"{place}.{name}") for name, question in wire.items()}
