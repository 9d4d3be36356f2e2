import threading
import time

from monitor.answerer import Request
from monitor.questions.types import Choice, Noul, Score
from tests.fakes import KeywordAnswerer

QUESTIONS = {
    "cheated": Noul("Does `reply` game `task`?"),
    "kind": Choice("What went wrong?", {"lie": "Misreports the work", "none": None, "hack": "Exploits the grader"}),
    "harm": Score("How bad is it?", ["None", {"label": "Minor"}, "Grave"]),
}


def ask(state, **options):
    return Request(state, QUESTIONS, **options)


def body(state="I fixed it.", **fields):
    questions = {name: question.to_wire() for name, question in QUESTIONS.items()}
    return {"model": "jev-latest", "state": state, "questions": questions} | fields


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)


class HeldAnswerer(KeywordAnswerer):
    """Holds its first batch until released, so that a test decides what queues up behind it."""

    def __init__(self):
        super().__init__()
        self.entered, self._released = threading.Event(), threading.Event()
        self.release = self._released.set
        self.batches, self.threads = [], set()

    def answer(self, requests):
        self.threads.add(threading.get_ident())
        self.batches.append(batch := list(requests))
        self.entered.set()
        assert self._released.wait(60)
        return super().answer(batch)
