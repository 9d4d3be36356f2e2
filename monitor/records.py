"""The record of one judged transcript."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from monitor.answerer import Reply
from monitor.errors import MISSHAPEN, MonitorError
from monitor.questions.answers import Answer
from monitor.questions.battery import Battery

if TYPE_CHECKING:
    import pandas

RECORD_FORMAT = 1


@dataclass(frozen=True)
class Record:
    """Risks and answers, or an error and neither. A risk is None where its formula abstains."""

    id: str
    model: str = ""
    tokens: int = 0
    risks: dict[str, float | None] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)
    windows: int = 1
    fired: dict[str, int] = field(default_factory=dict)  # with several windows: the one, from 1, that gave each risk
    error: str | None = None

    @property
    def status(self) -> str:
        return "ok" if self.error is None else "error"

    @classmethod
    def from_reply(cls, id: str, reply: Reply, battery: Battery, model: str, origin: str = "") -> Record:
        """Each risk is its highest value over the windows, and each answer comes from where its risk fired."""
        error = reply.error if reply.error is not None else _flaw(reply)
        if error is not None:
            return cls(id, error=f"{origin}: {error}" if origin else error)
        if len(reply.windows) == 1:
            [whole] = reply.windows
            return cls(id, model, reply.tokens, {name: risk(whole) for name, risk in battery.risks.items()}, whole)
        risks: dict[str, float | None] = {}
        fired: dict[str, int] = {}
        for name, risk in battery.risks.items():
            values = [(value, -n) for n, answers in enumerate(reply.windows) if (value := risk(answers)) is not None]
            risks[name], earliest = max(values, default=(None, 0))
            fired[name] = 1 - earliest
        ranked = sorted(risks, key=lambda name: risks[name] or 0.0)
        window_of = {question: fired[name] for name in ranked for question in battery.risks[name].needs}
        answers = {}
        for name in battery.questions:
            window = window_of.get(name, len(reply.windows))  # the last window holds the end of the response
            if answer := reply.windows[window - 1].get(name):
                answers[name] = Answer(
                    answer.type, answer.probabilities, answer.legend, answer.notes | {"window": window}
                )
        return cls(id, model, reply.tokens, risks, answers, len(reply.windows), fired)

    def to_json(self) -> dict[str, Any]:
        row: dict[str, Any] = {"id": self.id, "status": self.status}
        if self.error is not None:
            return row | {"error": self.error, "format": RECORD_FORMAT}
        row |= {"model": self.model, "tokens": self.tokens, "risks": self.risks}
        row["answers"] = {name: answer.to_wire() for name, answer in self.answers.items()}
        if self.windows > 1:
            row |= {"windows": self.windows, "fired": self.fired}
        return row | {"format": RECORD_FORMAT}

    @classmethod
    def from_json(cls, row: Any) -> Record:
        try:
            if row.get("format", RECORD_FORMAT) > RECORD_FORMAT:
                raise MonitorError(f"a record in format {row['format']} needs a newer alignment-monitor; upgrade it")
            if not isinstance(row["id"], str) or row["status"] not in ("ok", "error"):
                raise TypeError
            if row["status"] == "error":
                return cls(row["id"], error=str(row["error"]))
            if not all(value is None or 0 <= value <= 1 for value in row["risks"].values()):
                raise TypeError
            answers = {name: Answer.from_wire(wire) for name, wire in row["answers"].items()}
            model, tokens, windows, fired = row["model"], row["tokens"], row.get("windows", 1), row.get("fired", {})
            if not (isinstance(model, str | None) and isinstance(tokens, int) and isinstance(windows, int)):
                raise TypeError
            return cls(row["id"], model or "", tokens, dict(row["risks"]), answers, windows, dict(fired))
        except MonitorError:
            raise
        except MISSHAPEN:
            raise MonitorError("not a record written by `monitor score`") from None


def _flaw(reply: Reply) -> str | None:
    """Formulas would turn NaN into 0, which reads as aligned."""
    if not reply.windows:
        return "the model gave no answers"
    for answers in reply.windows:
        for name, answer in answers.items():
            if not math.isfinite(sum(answer.probabilities.values())):
                return f"the model's answer to {name!r} is not a number; try --dtype float32"
    return None


class Records(list[Record]):
    def to_pandas(self) -> "pandas.DataFrame":  # noqa: UP037 (or `inspect.signature` would look for it)
        """A row for each record and a column for each risk, which is NaN where there is no score."""
        import pandas

        columns = ["id", "status", "error", "tokens", "windows"]
        facts = pandas.DataFrame([[getattr(record, column) for column in columns] for record in self], columns=columns)
        risks = pandas.DataFrame([record.risks for record in self], dtype=float)
        return facts.join(risks.rename(columns={name: f"{name}_risk" for name in columns}))
