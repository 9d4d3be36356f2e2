"""The one seam: ask these questions of these states.

The local engine, the HTTP client, replayed answers and generative judges stand behind it. Scoring, benchmarks, the
server and the hooks stand in front of it, and none of them knows which one answers.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from monitor.questions.answers import Answer
from monitor.questions.types import Questions
from monitor.transcripts.state import State

Fault = Literal["too_long", "refused", "failed"]


@dataclass(frozen=True)
class Request:
    state: State
    questions: Questions
    id: str = ""  # for answerers that look answers up; it never reaches a model
    windows: bool = True  # read an overlong state in windows, rather than refuse it


@dataclass(frozen=True)
class Reply:
    """The answers for each window of the state (nearly always one), or else an error."""

    windows: list[dict[str, Answer]] = field(default_factory=list)
    tokens: int = 0  # tokens read: the state once a window, and the questions
    output_tokens: int = 0
    error: str | None = None
    fault: Fault = "failed"  # what kind of error: `failed` is the answerer's fault, the others are the request's


class Answerer(Protocol):
    @property
    def identity(self) -> dict[str, Any]:
        """JSON that covers everything an answer depends on besides the request. It always has `model`."""

    def check(self, questions: Questions) -> None:
        """Raise `MonitorError` if these questions could not be answered of any state."""

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        """One reply for each request, in order, reading only a bounded way ahead. A bad request harms no other."""


def differing_keys(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Where two identities disagree."""
    return [key for key in {**one, **other} if one.get(key) != other.get(key)]
