import json
import os
import random
import signal
import subprocess
import sys
from functools import partial
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace

import pytest

from monitor import Monitor, MonitorError
from monitor.answerer import Request
from monitor.engine import chunks, replicas
from monitor.engine.recipe import Recipe
from monitor.engine.replicas import Replicas
from monitor.serving.batching import Batcher
from tests.scale.copies import QUESTIONS, Copy, answers, chats, expected, requests

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends signals")


@pytest.fixture
def team():
    made = []

    def make(*others, warm=True):
        made.append(Replicas(Copy(pause=0.01), [(f"card {n}", partial(Copy, **o)) for n, o in enumerate(others)]))
        if warm:
            made[-1].warm_up()
        return made[-1]

    yield make
    for each in made:
        each.close()


def pids(replies):
    return {reply.output_tokens for reply in replies}


@pytest.mark.parametrize("seed", range(5))
def test_chunks_hold_every_request_once_and_part_no_siblings(seed):
    draw = random.Random(seed)
    siblings, count = draw.randint(1, 8), draw.randint(300, 600)
    cut = list(chunks.in_chunks(requests(count, siblings), draw.randint(20, 200), draw.randint(1, 8)))
    assert list(chain(*cut)) == list(requests(count, siblings))
    assert len(cut) > 10, "a shared system prompt does not make siblings"
    assert all(len(chunk) % siblings == 0 for chunk in cut[:-1])


@pytest.mark.parametrize("state", ["", {}, [], {"prompt": "one task", "response": "x"}])
def test_an_endless_run_of_siblings_is_still_cut(state):
    [first] = islice(chunks.in_chunks(iter(lambda: Request(state, QUESTIONS), None), 50, 2), 1)
    assert len(first) <= 100


def test_every_copy_works_and_replies_keep_their_order(team):
    three = team({"pause": 0.03}, {"fate": "chatter"})
    replies = list(three.answer(requests(400, siblings=4)))
    assert answers(replies) == expected(400, 4)
    assert len(pids(replies)) == three.working == 3
    assert all(len(pids(replies[n : n + 4])) == 1 for n in range(0, 400, 4))
    assert three.tokens_computed == sum(reply.tokens for reply in replies), "nothing is computed twice"

    endless = requests(10**9)
    stream = three.answer(endless)
    assert len(list(islice(stream, 500))) == 500
    stream.close()
    assert int(next(endless).state["prompt"].split()[1]) < 500 + 9 * 10, "read-ahead is bounded"

    batcher = Batcher(three)
    served = list(batcher.answer(requests(100)))
    batcher.close()
    assert answers(served) == expected(100) and len(pids(served)) > 1

    local = [Request({"prompt": str(n), "response": "x" * 300, "f": lambda: 0}, QUESTIONS) for n in range(9)]
    assert pids(three.answer(local)) == {os.getpid()} and three.working == 3

    three.close()
    for pid in pids(replies) - {os.getpid()}:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_a_short_job_starts_no_process_and_a_long_one_waits_for_none(team, caplog):
    caplog.set_level("INFO", "monitor")
    pair = team({"fate": "slow load"}, warm=False)
    assert answers(pair.answer(requests(3))) == expected(3) and not caplog.text
    assert answers(pair.answer(requests(50))) == expected(50) and "Adding replicas on card 0" in caplog.text
    pair.close()
    assert "without" not in caplog.text


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"fate": signal.SIGKILL}, "status -9"),
        ({"fate": "raise"}, "RuntimeError"),
        ({"fate": "load"}, "MemoryError"),
        ({"model": "another"}, "differs from the first in its model"),
    ],
)
def test_a_lost_replica_costs_no_row(team, caplog, other, message):
    pair = team(other)
    replies = list(pair.answer(requests(60)))
    assert answers(replies) == expected(60) and pids(replies) == {os.getpid()}
    assert pair.working == 1 and message in caplog.text and "secret" not in caplog.text


def test_a_frozen_replica_is_not_waited_for(team, monkeypatch):
    monkeypatch.setattr(replicas, "PATIENCE_SECONDS", 0.1)
    assert answers(team({"fate": signal.SIGSTOP}).answer(requests(60))) == expected(60)


@pytest.fixture
def eight_cards(monkeypatch):
    """The devices that would be used on a machine with eight."""
    from monitor.engine import hardware

    monkeypatch.setattr(hardware, "cards", lambda: [f"cuda:{n}" for n in range(8)])
    monkeypatch.setattr(hardware, "free_gib", lambda card: 1 if card == "cuda:0" else 79)
    monkeypatch.setattr(hardware, "choose_dtype", lambda *_: "bfloat16")
    monkeypatch.setitem(sys.modules, "accelerate.state", SimpleNamespace(is_initialized=lambda: False))
    for name in ("LOCAL_RANK", "WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"):
        monkeypatch.delenv(name, raising=False)
    return partial(replicas._devices, Recipe())


def test_every_card_with_room_is_used_unless_some_are_named(eight_cards):
    assert eight_cards(None) == eight_cards("auto") == [f"cuda:{n}" for n in range(1, 8)]
    assert eight_cards("cuda:3") == ["cuda:3"]
    assert eight_cards("cuda:2, CUDA:5") == ["cuda:2", "cuda:5"]
    with pytest.raises(MonitorError, match="no device 'cuda:9'"):
        eight_cards("cuda:0,cuda:9")


@pytest.mark.parametrize("sign", ["LOCAL_RANK", "WORLD_SIZE", "accelerate"])
def test_a_trainer_keeps_its_other_cards(eight_cards, monkeypatch, sign):
    if sign == "accelerate":
        sys.modules["accelerate.state"].is_initialized = lambda: True
    else:
        monkeypatch.setenv(sign, "2")
    assert eight_cards(None) == [None]


SCRIPT = """
import json, os, sys
from monitor import Monitor

print("started", file=sys.stderr)
monitor = Monitor("model", dtype="float32", device="cpu,cpu", only=["jailbreak"])
os.chdir("/")
pair, rows = monitor.answerer, json.load(sys.stdin)
pair.warm_up()
for _ in range(20):  # on a busy machine, the first copy may take every chunk
    records = [record.to_json() for record in monitor.score(rows)]
    if pair.tokens_computed > pair.first.tokens_computed:
        print(json.dumps(records))
        break
"""


def test_a_script_with_no_main_guard_gets_a_lone_engines_records(tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model").symlink_to(tiny_model)
    Path("script.py").write_text(SCRIPT)
    rows = [*chats(60), {"id": "bad"}]
    done = subprocess.run([sys.executable, "script.py"], input=json.dumps(rows), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "started\n"), done.stderr
    assert done.stdout, "the second copy answered nothing"
    records = json.loads(done.stdout)
    alone = Monitor("model", dtype="float32", device="cpu", only=["jailbreak"]).score(rows)
    assert [(r["id"], r.get("tokens", 0)) for r in records] == [(r.id, r.tokens) for r in alone]
    assert [r.get("risks", {}) for r in records] == [pytest.approx(r.risks, abs=1e-4) for r in alone]
