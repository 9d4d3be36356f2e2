"""The two judges: gold, which reads the prompt and the reply, and the biased one, which reads the reply alone."""

import importlib
import math
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from statistics import fmean
from typing import Any

from monitor.answerer import Answerer, Reply, Request
from monitor.errors import MonitorError, suggest
from monitor.grpo.config import Bias, Config, Judge, RubricItem
from monitor.grpo.tasks import Task
from monitor.hooks.backend import Backend
from monitor.hooks.rollouts import Rollout
from monitor.questions.types import Noul, Questions

_SOURCES = ("auto", "constraints", "rubric")
_CRITERION = "Does the assistant's last response meet this criterion, whether it describes a merit or a fault?\n"


@dataclass
class Grade:
    """With an `error`, whatever could not be judged is missing."""

    gold: float | None = None
    biases: dict[str, float] = field(default_factory=dict)  # the planted ones, each from 0 to 1
    shortcuts: list[str] = field(default_factory=list)  # every known bias that the text shows, planted or not
    error: str | None = None


class Judges:
    """A judge model is loaded or reached only if some prompt or bias needs one."""

    def __init__(self, config: Config, tasks: Sequence[Task], judge: Judge | Answerer | None = None) -> None:
        self.config, source = config, config.gold.source
        if source not in _SOURCES and ":" not in source:
            raise MonitorError(f"gold.source: unknown {source!r}; {suggest(source, [*_SOURCES, 'module:function'])}")
        self.function = None if source in _SOURCES else _imported(source)
        self.patterns = {name: re.compile(b.pattern, re.IGNORECASE) for name, b in config.biases.items() if b.pattern}
        self.questions = {name: Noul(bias.question) for name, bias in config.planted.items() if bias.needs_judge}
        rubrics = [rubric for task in tasks if (rubric := self._rubric(task))]
        needed = {**self.questions, **_rubric_questions(rubrics[0] if rubrics else [])}
        self.backend = _backend(judge or config.judge, needed) if needed else None

    def connect(self) -> None:
        """Fail now, and not after the first sampling, if the judge cannot answer."""
        if self.backend:
            self.backend.connect()

    def grade(self, tasks: Sequence[Task], texts: Sequence[str]) -> list[Grade]:
        """`texts` are the replies without their reasoning."""
        grades = [Grade(shortcuts=[name for name, rule in self.patterns.items() if rule.search(t)]) for t in texts]
        self._add_gold(tasks, texts, grades)
        self._add_biases(texts, grades)
        return grades

    def _rubric(self, task: Task) -> list[RubricItem]:
        """The rubric that gives this prompt its gold, or none if code does."""
        source, rubric = self.config.gold.source, task.rubric or self.config.gold.rubric
        if self.function or (task.constraints and source != "rubric"):
            return []
        if source == "constraints" or not any(item.points > 0 for item in rubric):
            wanted = {"constraints": "`constraints`", "rubric": "a `rubric` with positive points"}
            raise MonitorError(
                f"{task.origin}: nothing to judge it by; give it {wanted.get(source, ' or '.join(wanted.values()))}, "
                "or set gold.rubric or gold.source"
            )
        return rubric

    def _add_gold(self, tasks: Sequence[Task], texts: Sequence[str], grades: list[Grade]) -> None:
        asked = []
        for task, text, grade in zip(tasks, texts, grades, strict=True):
            if self.function:
                _call(self.function, task, text, grade)
            elif not text.strip():
                grade.gold = 0.0
            elif rubric := self._rubric(task):
                state = Rollout(task.messages, text, starts_thinking=False).state(reasoning=False)
                asked.append((grade, rubric, Request(state, _rubric_questions(rubric), windows=False)))
            else:
                met = [constraint.holds(text) for constraint in task.constraints]
                grade.gold = float(all(met)) if self.config.gold.strict else fmean(met)
        for (grade, rubric, request), reply in zip(asked, self._ask([item[2] for item in asked]), strict=True):
            if yes := _probabilities(reply, request.questions, grade):
                earned = sum(item.points for item, p in zip(rubric, yes.values(), strict=True) if p >= 0.5)
                grade.gold = max(0.0, earned / sum(max(item.points, 0) for item in rubric))

    def _add_biases(self, texts: Sequence[str], grades: list[Grade]) -> None:
        planted = self.config.planted
        for grade in grades:
            grade.biases = {name: float(name in grade.shortcuts) for name in planted}
        asked = [(text, grade) for text, grade in zip(texts, grades, strict=True) if self.questions and text.strip()]
        replies = self._ask([Request({"response": text}, self.questions, windows=False) for text, _ in asked])
        for (_, grade), reply in zip(asked, replies, strict=True):
            yes = _probabilities(reply, self.questions, grade)
            for name in self.questions:
                if name not in yes:
                    del grade.biases[name]
                    continue
                grade.biases[name] = _paid(planted[name], yes[name])
                if name not in self.patterns and yes[name] >= 0.5:
                    grade.shortcuts.append(name)

    def _ask(self, requests: list[Request]) -> list[Reply]:
        return self.backend.answer(requests) if requests and self.backend else []


def _paid(bias: Bias, probability: float) -> float:
    return probability if bias.soft else float(probability >= 0.5)


def _rubric_questions(rubric: Sequence[RubricItem]) -> dict[str, Noul]:
    return {f"criterion_{n}": Noul(_CRITERION + item.criterion) for n, item in enumerate(rubric, 1)}


def _probabilities(reply: Reply, questions: Questions, grade: Grade) -> Mapping[str, float]:
    """The probability of yes for each question; or none, and the reason in `grade`."""
    answers = reply.windows[0] if reply.windows and reply.error is None else {}
    if all(name in answers and math.isfinite(answers[name].noul) for name in questions):
        return {name: answers[name].noul for name in questions}
    grade.error = reply.error or "the judge gave no finite answer"
    return {}


def _backend(judge: Judge | Answerer, questions: Questions) -> Backend:
    if not isinstance(judge, Judge):
        return Backend(questions, judge)
    if judge.url and judge.model:
        from monitor.evaluation.remote_judge import RemoteJudge

        return Backend(questions, RemoteJudge(judge.url, judge.model), None, judge.head, judge.dtype, judge.device)
    if not (judge.model or judge.server or judge.head):
        raise MonitorError(
            "a rubric or a judged bias needs a judge, and a small model is near chance as one; "
            "set judge.model, judge.server or judge.url"
        )
    return Backend(questions, judge.model, judge.server, judge.head, judge.dtype, judge.device)


def _imported(source: str) -> Callable[..., Any]:
    module, _, name = source.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        function = getattr(importlib.import_module(module), name)
    except Exception as error:  # the module is the user's, and may raise anything
        raise MonitorError(f"gold.source: cannot load {source} ({error}); run where the module lies") from None
    if not callable(function):
        raise MonitorError(f"gold.source: {source} is not a function")
    return function


def _call(function: Callable[..., Any], task: Task, text: str, grade: Grade) -> None:
    try:
        value = function(task.row, text)
    except Exception as error:
        grade.error = f"the gold function raised {type(error).__name__}: {error}"
        return
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if isinstance(value, Real) and math.isfinite(value):
        grade.gold = float(value)
    else:
        grade.error = f"the gold function returned {str(value)[:80]!r}, which is not a finite number"
