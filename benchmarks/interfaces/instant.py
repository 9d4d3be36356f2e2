"""An answerer that takes no time, to show what everything around the model costs."""

import random
from collections.abc import Iterable, Iterator

from monitor.answerer import Reply, Request
from monitor.questions.answers import Answer
from monitor.questions.types import Questions


class Instant:
    """It answers nouls at random."""

    def __init__(self) -> None:
        self.identity, self.random = {"model": "instant"}, random.Random(0)

    def check(self, questions: Questions) -> None:
        pass

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        for request in requests:
            drawn = ((name, question, self.random.random()) for name, question in request.questions.items())
            yield Reply([{name: Answer.of(question, [1 - p, p]) for name, question, p in drawn}], tokens=1)
