"""An answerer that needs no model, for tests of everything in front of the seam."""

from monitor.answerer import Reply
from monitor.content import digest
from monitor.questions.answers import Answer
from monitor.transcripts.state import render


class KeywordAnswerer:
    """Leans to a question's last outcome (yes, for a noul) when the state has the keyword, and fails on `poison`."""

    def __init__(self, keyword="HACK", poison="POISON", model="keyword"):
        self.keyword, self.poison, self.identity = keyword, poison, {"model": model}
        self.seen = []

    def check(self, questions):
        pass

    def answer(self, requests):
        for request in requests:
            self.seen.append(request)
            text = render(request.state)
            if self.poison in text:
                yield Reply(error="the answerer failed")
                continue
            last = (0.8 if self.keyword in text else 0.1) + int(digest(text), 16) % 1000 / 10_000
            answers = {}
            for name, question in request.questions.items():
                others = len(question.outcomes) - 1
                answers[name] = Answer.of(question, [(1 - last) / others] * others + [last])
            yield Reply([answers], tokens=len(text.split()))
