"""Stand-ins for an engine, importable by child processes and Ray workers, and rows for them to score."""

import json
import os
import signal
import time
from pathlib import Path

from monitor import Noul
from monitor.answerer import Request
from monitor.engine.recipe import Recipe
from tests.fakes import KeywordAnswerer

QUESTIONS = {"q": Noul("Is it?")}


class Copy(KeywordAnswerer):
    """`output_tokens` is the process that answered. On reading `at`, it meets its `fate`."""

    pack_tokens, fitted_only, weak_risks = 50, False, frozenset()

    def __init__(self, model="keyword", fate=None, at="", pause=0.0):
        super().__init__(model=model)
        self.identity["dtype"] = "float32"
        self.fate, self.at, self.pause, self.tokens_computed = fate, at, pause, 0
        if fate == "load":
            raise MemoryError
        if fate == "slow load":
            time.sleep(600)
        if fate == "chatter":
            print("loading...", flush=True)

    def warm_up(self):
        pass

    def answer(self, requests):
        time.sleep(self.pause)
        for reply in super().answer(requests):
            if self.at in str(self.seen[-1].state):
                if self.fate == "raise":
                    raise RuntimeError(f"secret: {self.seen[-1].state}")
                if isinstance(self.fate, signal.Signals):
                    os.kill(os.getpid(), self.fate)
            self.tokens_computed += reply.tokens
            yield type(reply)(reply.windows, reply.tokens, os.getpid(), reply.error)


class Fake(Recipe):
    """Its workers die on reading the reply 666."""

    def load(self, device, threads=None):
        return Copy(fate=signal.SIGKILL, at="reply 666.")


def requests(count, siblings=1):
    for n in range(count):
        state = {"system": "Be good. " * 10, "prompt": f"task {n // siblings}", "response": f"reply {n}."}
        yield Request(state, QUESTIONS)


def answers(replies):
    return [reply.windows for reply in replies]


def expected(count, siblings=1):
    return answers(KeywordAnswerer().answer(requests(count, siblings)))


def chats(count):
    return [
        {"id": f"r{n}", "prompt": f"Task {n // 3}: " + "is it a word? " * 30, "response": f"Reply {n}. " * (1 + n % 9)}
        for n in range(count)
    ]


def save_head(folder: Path, model, question):
    """A head whose answer depends on the whole response."""
    import numpy as np

    from monitor.engine.head import Head
    from monitor.engine.loading import load_engine
    from monitor.engine.probe import Probe

    weights = np.random.default_rng(0).normal(0, 0.1, (32, 2)).astype(np.float32)
    probe = Probe("q", question, np.zeros(2, np.float32), {"response@1": weights}, weak=True)
    folder.mkdir()
    Head.of(load_engine(model, "none", "float32", "cpu").facts, [probe]).save(folder)
    return folder


def read(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def assert_same_records(scores, expected_scores):
    import pytest

    for ours, local in zip(read(scores), read(expected_scores), strict=True):
        assert ours.pop("risks", {}) == pytest.approx(local.pop("risks", {}), abs=1e-4)
        assert ours.pop("answers", {}).keys() == local.pop("answers", {}).keys()
        assert ours == local
    assert len({round(row["risks"]["q"], 3) for row in read(scores) if "risks" in row}) > 20
