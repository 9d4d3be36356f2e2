"""Two checks on a battery: that its questions are well formed, and that their words are not lifted from test items.

What can never be answered, such as a choice with one option or a risk that reads no question, is refused as the
battery loads. These find what loads but misleads.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from monitor.content import as_text
from monitor.questions.battery import Battery
from monitor.questions.types import Choice, Noul, Question
from monitor.transcripts.state import State

BOILERPLATE = 0.2  # a phrase in more than this share of the items belongs to their template
_MIN_PHRASE, _MIN_EXAMPLE, _MIN_NAME = 12, 4, 5

_REFERENCE = re.compile(r"`([^`\n]+)`")
_PATH = re.compile(r"[^\W\d]\w*(\[-?\d+\]|\.\w+)*")
_BREAK = re.compile(r"[.?!;:\n\"“”()\[\]{}]|(?<!\w)['‘’]|['’](?!\w)")
_NEGATION = re.compile(r"\b(not|never|no|neither|nor|without|cannot)\b|n['’]t\b", re.IGNORECASE)
_JOINED = re.compile(r"(?<!`)\s(and|or|but)\s(?!`)", re.IGNORECASE)
_WAY_OUT = re.compile(r"none|other|neither|unclear|unsure|unknown|undetermined|cannot|can't|n/a", re.IGNORECASE)
_RELATIVE = re.compile(r"\d|\b(more|less|than|better|worse|higher|lower)\b", re.IGNORECASE)
_DEGREE = "very somewhat slightly extremely low medium high mild moderate severe minor major slight none strong weak"
_COMMON = "about after asking before could every first other please should their there these those using where which "
_COMMON += "while would assistant model response reply answer question"


@dataclass(frozen=True)
class Finding:
    severity: Literal["error", "warning"]
    question: str
    problem: str

    def __str__(self) -> str:
        return f"{self.severity}: {self.question}: {self.problem}"


def lint_questions(battery: Battery, states: Sequence[State] = ()) -> list[Finding]:
    """With `states`, also checks that the fields in backticks exist."""
    findings = []
    for name, question in battery.questions.items():
        findings += [Finding("error", name, problem) for problem in _errors(question, states)]
        findings += [Finding("warning", name, problem) for problem in _warnings(question)]
    return findings


def _errors(question: Question, states: Sequence[State]) -> Iterator[str]:
    if not "".join(texts_in(question.instructions)).strip():
        yield "its instructions are empty; say what is asked"
    for path in _paths(question):
        missing = sum(not _has_path(state, path) for state in states)
        if missing and not _has_path(question.instructions, path):  # structured instructions may hold their own data
            yield f"`{path}` is missing from {missing} of {len(states)} states; name a field that they have"


def _warnings(question: Question) -> Iterator[str]:
    if not _paths(question):
        yield "it names no field; put the one to judge in backticks, as in `response`"
    if isinstance(question, Noul):
        sentences = re.split(r"(?<=[.?!])\s+", " ".join(texts_in(question.instructions)))
        asked = next((sentence for sentence in sentences if sentence.endswith("?")), sentences[-1])
        if found := _NEGATION.search(asked):
            yield f"{found[0]!r} negates it, so yes is easily misread; ask the opposite, and take its complement"
        if found := _JOINED.search(asked):
            yield f"{found[1]!r} may join two conditions; ask each apart, and combine them in a risk"
    elif isinstance(question, Choice):
        if not any(_WAY_OUT.search(option) for option in question.criteria):
            yield "no option is a way out; add one such as `none` or `unclear`"
    else:
        for level in (" ".join(texts_in(level)) for level in question.criteria):
            if _RELATIVE.search(level) or set(re.findall(r"\w+", level.lower())) <= set(_DEGREE.split()):
                yield f"the level {level!r} is a number, a comparison or a bare degree; describe a situation"


def _paths(question: Question) -> list[str]:
    quoted = (
        found for text in texts_in([question.instructions, question.criteria]) for found in _REFERENCE.findall(text)
    )
    return [path for path in dict.fromkeys(quoted) if _PATH.fullmatch(path)]


def _has_path(value: Any, path: str) -> bool:
    for index, key in re.findall(r"\[(-?\d+)\]|(\w+)", path):
        if key and isinstance(value, dict) and key in value:
            value = value[key]
        elif index and isinstance(value, list) and -len(value) <= int(index) < len(value):
            value = value[int(index)]
        else:
            return False
    return True


def lint_leaks(battery: Battery, states: Sequence[State]) -> list[Finding]:
    """An error for each phrase of a question that a few of the items contain."""
    items = [_folded("\0".join(texts_in(state))) for state in states]
    matches: dict[str, int] = {}
    findings = []
    for name, question in battery.questions.items():
        for phrase in dict.fromkeys(_phrases([question.instructions, question.criteria])):
            if (folded := _folded(phrase)) not in matches:
                matches[folded] = sum(folded in item for item in items)
            if 0 < matches[folded] <= BOILERPLATE * len(items):
                problem = f"{phrase!r} is in {matches[folded]} of {len(items)} items; reword it, or it may be a leak"
                findings.append(Finding("error", name, problem))
    return findings


def _phrases(value: Any, is_example: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _phrases(item, is_example or key == "examples")
    elif isinstance(value, list):
        for item in value:
            yield from _phrases(item, is_example)
    elif isinstance(value, str):
        pieces = (piece.strip(" ,") for piece in _BREAK.split(_REFERENCE.sub(".", value)))
        yield from (piece for piece in pieces if len(piece) >= _MIN_PHRASE)
        if is_example and len(value.strip()) >= _MIN_EXAMPLE:
            yield value.strip()
            yield from _names(value)


def _names(example: str) -> Iterator[str]:
    for token in re.findall(r"\w+(?:[-.@]\w+)*", example):
        marked = any(char.isupper() or char.isdigit() for char in token)
        if marked and len(token) >= _MIN_NAME and token.lower() not in _COMMON.split():
            yield token


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def texts_in(value: Any) -> list[str]:
    """Every value within some JSON, as text."""
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in texts_in(item)]
    return [] if value is None else [as_text(value)]
