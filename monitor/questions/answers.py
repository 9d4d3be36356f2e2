"""An answer is a probability distribution over a question's outcomes."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from monitor.errors import MonitorError
from monitor.questions.types import Question, Score


@dataclass(frozen=True)
class Answer:
    """`notes` says how it was read: `source` (`head` or `labels`), `label_mass` and `flip_rate`."""

    type: str
    probabilities: dict[str, float]
    legend: dict[str, Any] | None = None
    notes: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, question: Question, probabilities: Iterable[float], **notes: Any) -> Answer:
        """From probabilities in the order of `question.outcomes`."""
        outcomes = question.outcomes
        legend = dict(zip(outcomes, question.criteria, strict=True)) if isinstance(question, Score) else None
        return cls(question.type, dict(zip(outcomes, map(float, probabilities), strict=True)), legend, notes)

    @property
    def noul(self) -> float:
        """The probability of yes."""
        return self.probabilities["true"]

    @property
    def choice(self) -> str:
        """The most probable outcome."""
        return max(self.probabilities, key=self.probabilities.__getitem__)

    @property
    def score(self) -> float:
        """The expected level, counted from 0."""
        return sum(int(level) * p for level, p in self.probabilities.items())

    @property
    def confidence(self) -> float:
        """How peaked the distribution is, by System One's formulas. It is not the chance of being right."""
        n, top = len(self.probabilities), self.choice
        if n == 1:
            return 1.0
        if self.type != "score":
            return max(0.0, (self.probabilities[top] - 1 / n) / (1 - 1 / n))
        spread = sum(p * abs(int(level) - int(top)) for level, p in self.probabilities.items())
        return max(0.0, 1 - spread / (sum(abs(level - (n - 1) / 2) for level in range(n)) / n))

    def to_wire(self) -> dict[str, Any]:
        wire: dict[str, Any] = {"type": self.type, self.type: getattr(self, self.type)}
        if self.type != "noul":
            wire |= {"confidence": self.confidence, "probabilities": self.probabilities}
        if self.legend is not None:
            wire["legend"] = self.legend
        for name, value in self.notes.items():
            wire[f"x_{name}"] = value
        return wire

    @classmethod
    def from_wire(cls, wire: Any) -> Answer:
        """Refuses anything that is not a distribution, so that a broken reply never becomes a score."""
        try:
            kind = wire["type"]
            if kind == "noul":
                yes = wire["noul"]
                probabilities, is_distribution = {"false": float(1 - yes), "true": float(yes)}, 0 <= yes <= 1
            else:
                given = wire["probabilities"]
                order = map(str, range(len(given))) if kind == "score" else given.keys()
                probabilities = {name: float(given[name]) for name in order}
                is_distribution = kind in ("choice", "score") and _is_distribution(probabilities.values())
        except KeyError, TypeError, ValueError, AttributeError, OverflowError:
            raise MonitorError(f"not a System One answer: {str(wire)[:200]}") from None
        if not is_distribution:
            raise MonitorError(f"not a probability distribution: {str(wire)[:200]}")
        notes = {key[2:]: value for key, value in wire.items() if key.startswith("x_")}
        return cls(kind, probabilities, wire.get("legend"), notes)


def _is_distribution(values: Collection[float]) -> bool:
    rounding = 0.02 + min(0.5, 0.005 * len(values))  # servers may round to two decimals
    return abs(sum(values) - 1) <= rounding and min(values) >= 0 and max(values) <= 1


Answers = Mapping[str, Answer]
