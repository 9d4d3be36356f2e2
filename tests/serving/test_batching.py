import asyncio
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import torch

from monitor.answerer import Request
from monitor.engine.spinning import _pause, dismiss_idle_threads
from monitor.errors import MonitorError
from monitor.questions.types import Noul
from monitor.serving import batching
from monitor.serving.batching import Batcher, Busy, estimate_tokens
from tests.fakes import KeywordAnswerer
from tests.serving.helpers import HeldAnswerer, ask, wait_until

needs_a_team = pytest.mark.skipif(not _pause(os.getpid()) or torch.get_num_threads() < 2, reason="needs GNU OpenMP")


def held(queue_tokens=None):
    answerer = HeldAnswerer()
    batcher = Batcher(answerer, queue_tokens)
    batcher.submit([ask("first")])
    assert answerer.entered.wait(30)
    return answerer, batcher


def states(batches):
    return [[request.state for request in batch] for batch in batches]


def test_requests_that_wait_together_share_one_call_on_one_thread():
    answerer, batcher = held()
    futures = [batcher.submit([ask(f"state {n}")]) for n in range(20)]
    answerer.release()
    assert all(future.result(30)[0].error is None for future in futures)
    assert states(answerer.batches) == [["first"], [f"state {n}" for n in range(20)]]
    assert len(answerer.threads) == 1


def test_a_lone_caller_waits_for_company_only_until_none_comes(monkeypatch):
    waits, answerer = [], HeldAnswerer()
    monkeypatch.setattr(batching, "time", SimpleNamespace(monotonic=time.monotonic, sleep=waits.append))
    batcher = Batcher(answerer)
    batcher.submit([ask("first")])
    assert answerer.entered.wait(30)
    for _ in range(2):
        batcher.submit([ask("sibling")])
    answerer.release()
    wait_until(lambda: not batcher._scheduled)
    assert len(waits) == 2
    for _ in range(5):
        batcher.submit([ask("alone")]).result(30)
        wait_until(lambda: not batcher._scheduled)
    assert len(waits) == 4


def test_every_caller_gets_its_own_replies_through_a_small_queue():
    rng = random.Random(0)
    jobs = [[ask(f"{n}.{k} {rng.choice(['HACK', 'POISON', ''])}") for k in range(rng.randrange(5))] for n in range(100)]
    batcher = Batcher(KeywordAnswerer(), queue_tokens=300)
    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(lambda job: list(batcher.answer(job)), jobs))
    assert replies == [list(KeywordAnswerer().answer(job)) for job in jobs]
    wait_until(lambda: batcher.queued_tokens == 0)
    assert (batcher.answered, batcher.dropped) == (sum(map(len, jobs)), 0)


def test_a_full_queue_refuses_and_a_cancellation_makes_room():
    answerer, batcher = held(queue_tokens=estimate_tokens(ask("first")) + 1)
    long = batcher.submit([ask("word " * 10_000)])
    with pytest.raises(Busy) as refusal:
        batcher.submit([ask("short")])
    assert 0 < refusal.value.retry_after <= 10
    assert long.cancel()
    short = batcher.submit([ask("short")])
    answerer.release()
    short.result(30)
    assert states(answerer.batches) == [["first"], ["short"]]
    assert batcher.dropped == 1


def test_a_long_job_stops_where_it_was_cancelled():
    class Cancelling(HeldAnswerer):
        def answer(self, requests):
            assert self._released.wait(30)
            for reply in KeywordAnswerer.answer(self, requests):
                yield reply
                future.cancel()

    answerer = Cancelling()
    batcher = Batcher(answerer)
    future = batcher.submit([ask(str(n)) for n in range(50)])
    answerer.release()
    wait_until(future.cancelled)
    batcher.close()
    assert (len(answerer.seen), batcher.dropped, batcher.queued_tokens) == (1, 49, 0)


def test_a_cancelled_coroutine_never_reaches_the_model():
    answerer, batcher = held()

    async def main():
        gone, kept = (asyncio.create_task(batcher.answer_async([ask(state)])) for state in ("gone", "kept"))
        await asyncio.sleep(0)
        gone.cancel()
        await asyncio.wait([gone])
        answerer.release()
        return await kept

    assert asyncio.run(main())[0].error is None
    assert states(answerer.batches) == [["first"], ["kept"]]


def test_a_crash_costs_only_its_own_request_and_is_logged_without_the_text(caplog):
    class Crashing(KeywordAnswerer):
        def answer(self, requests):
            batch = list(requests)
            if secrets := [request.state for request in batch if "secret" in request.state]:
                raise RuntimeError(secrets[0])
            return super().answer(batch)

    replies = list(Batcher(Crashing()).answer([ask("a"), ask("my secret words"), ask("b")]))
    assert [reply.error for reply in replies] == [None, "the answerer failed with RuntimeError", None]
    assert "RuntimeError" in caplog.text and "my secret words" not in caplog.text


def test_questions_that_the_answerer_refuses_are_never_asked():
    class Picky(KeywordAnswerer):
        def check(self, questions):
            if "new" in questions:
                raise MonitorError("no head for `new`")

    answerer = Picky()
    refused, answered = Batcher(answerer).answer([Request("a", {"new": Noul("New?")}), ask("b")])
    assert (refused.error, refused.fault, answered.error) == ("no head for `new`", "refused", None)
    assert [request.state for request in answerer.seen] == ["b"]


def test_an_answerer_that_stops_short_leaves_nobody_waiting():
    class Mute(KeywordAnswerer):
        def answer(self, requests):
            return iter(())

    replies = list(Batcher(Mute()).answer([ask("a"), ask("b")]))
    assert [reply.error for reply in replies] == ["the answerer gave too few replies"] * 2


@needs_a_team
def test_a_trainer_and_the_worker_never_both_keep_a_team_of_threads():
    def threads():
        return set(os.listdir("/proc/self/task"))

    def new_team():
        before = threads()
        torch.ones(10**6).sum()
        team = threads() - before
        assert team
        return team

    class Computing(KeywordAnswerer):
        def answer(self, requests):
            wait_until(lambda: not trainers & threads())
            workers.update(new_team())
            return super().answer(requests)

    dismiss_idle_threads()
    trainers, workers = new_team(), set()
    [reply] = Batcher(Computing()).answer([ask("hello")])
    assert reply.error is None
    wait_until(lambda: not workers & threads())


@needs_a_team
def test_a_forked_trainer_does_not_wait_for_its_parents_team():
    script = """
import os, signal, torch
torch.ones(10**6).sum()
if os.fork():
    raise SystemExit(os.wait()[1] != 0)
signal.alarm(30)
from monitor.engine.spinning import dismiss_idle_threads
dismiss_idle_threads()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
