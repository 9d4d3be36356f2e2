"""System One requests: checked, turned into `Request`s, and answered in kind."""

from dataclasses import dataclass, replace
from typing import Any

from monitor.answerer import Reply, Request
from monitor.content import check_size
from monitor.errors import MonitorError
from monitor.questions.answers import Answer
from monitor.questions.types import Question, parse_question
from monitor.serving import wire
from monitor.serving.bodies import TEXT_ONLY
from monitor.serving.refusals import Invalid, Refusal

MAX_QUESTIONS = 4096
MAX_STATES = 4096


@dataclass(frozen=True)
class Asking:
    """What a body asks of each of its states. A question with one outcome is `settled` without a model."""

    questions: dict[str, Question]
    settled: dict[str, Answer]
    windows: bool

    @classmethod
    def parse(cls, payload: dict[str, Any], served: str) -> Asking:
        model, given, windows = payload.get("model"), payload.get("questions"), payload.get("x_windows", False)
        if not isinstance(model, str):
            raise Invalid(f"`model` is required; use {wire.DEFAULT_MODEL!r}", "model")
        if not wire.names_model(model, served):
            raise Refusal(400, f"unknown model {model[:200]!r}; use {served!r} or {wire.DEFAULT_MODEL!r}")
        if payload.get("assets"):
            raise Refusal(400, TEXT_ONLY)
        if not isinstance(given, dict) or not 1 <= len(given) <= MAX_QUESTIONS:
            raise Invalid(f"`questions` maps ids to questions, from 1 to {MAX_QUESTIONS} of them", "questions")
        if not isinstance(windows, bool):
            raise Invalid("`x_windows` is true or false", "x_windows")
        asking = cls({}, {}, windows)
        for name, spec in given.items():
            try:
                parsed = _parse(spec, f"questions.{name}")
            except MonitorError as error:
                raise Invalid(str(error), "questions", name) from None
            if isinstance(parsed, Answer):
                asking.settled[name] = parsed
            else:
                asking.questions[name] = parsed
        return asking

    def prepare(self, state: Any) -> Request | Reply:
        """A request for the model, or the reply itself where no model is needed."""
        try:
            if not isinstance(state, str | dict | list):
                raise MonitorError("a state is required: a string, an object or an array")
            check_size(state, "the state")
        except MonitorError as error:
            return Reply(error=str(error), fault="refused")
        return Request(state, self.questions, windows=self.windows) if self.questions else Reply([{}])

    def to_wire(self, reply: Reply, model: str) -> dict[str, Any]:
        return wire.reply_to_wire(replace(reply, windows=[answers | self.settled for answers in reply.windows]), model)


def listed(payload: dict[str, Any], name: str) -> list[Any]:
    items = payload.get(name)
    if not isinstance(items, list) or not 1 <= len(items) <= MAX_STATES:
        raise Invalid(f"`{name}` is an array of 1 to {MAX_STATES} items", name)
    return items


def _parse(spec: Any, place: str) -> Question | Answer:
    kind, criteria = (spec.get("type"), spec.get("criteria")) if isinstance(spec, dict) else (None, None)
    if kind == "box":
        raise Refusal(400, TEXT_ONLY)
    # Our types need two outcomes, so a lone one is doubled in order to check the rest of the question.
    if kind == "choice" and isinstance(criteria, dict) and len(criteria) == 1:
        [option] = criteria
        parse_question(spec | {"criteria": criteria | {f"not {option}": None}}, place)
        return Answer("choice", {option: 1.0})
    if kind == "score" and isinstance(criteria, list) and len(criteria) == 1:
        parse_question(spec | {"criteria": criteria * 2}, place)
        return Answer("score", {"0": 1.0}, {"0": criteria[0]})
    return parse_question(spec, place)
