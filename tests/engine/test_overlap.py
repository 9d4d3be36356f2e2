"""On a GPU, a pack's answers are worked out and sent while the next pack runs. Here a CPU takes that order."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from monitor import MonitorError, Noul
from monitor.answerer import Request
from monitor.engine import pooling
from monitor.engine.decoder import any_length_attention
from monitor.engine.head import Head
from monitor.engine.loading import load_engine
from monitor.engine.paths import RowPath
from monitor.engine.probe import Probe, softmax
from monitor.engine.trie import Prompt
from tests.engine.plain import QUESTIONS, STATES, values

FITTED = {span: Noul(f"Is the {span} bad?") for span in (*pooling.SPANS, "passages", "words")}


@pytest.fixture
def engine(tiny_model):
    engine = load_engine(tiny_model, dtype="float32", device="cpu")
    rng, width = np.random.default_rng(0), engine.backbone.decoder.config.hidden_size
    reads = {span: {"linear": {f"{span}@2": rng.normal(size=(width, 2)) / 8}} for span in pooling.SPANS}
    reads["passages"] = {"peaks": {f"passages@{n}": (rng.normal(size=width), np.array([0, 0.1])) for n in (1, 2)}}
    reads["words"] = {"linear": {"words": rng.normal(size=(pooling.WORD_BUCKETS, 2))}}
    engine.head = Head.of(engine.facts, [Probe(name, q, np.zeros(2), **reads[name]) for name, q in FITTED.items()])
    engine.overlaps, engine.backbone.pack_tokens = True, 300
    return engine


def requests(count):
    kinds = [QUESTIONS, FITTED, FITTED | QUESTIONS, {"q": Noul("7" * 3000)}]
    return [Request({"prompt": f"{n} " * 30, "response": f"It is {n}."}, kinds[n % 4]) for n in range(count)]


def test_leaving_out_what_no_probe_reads_changes_no_answer(engine):
    chat = {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}], "response": "No"}
    for state in (*STATES[1:3], chat):
        [window] = engine.windows(state)
        [whole] = RowPath(engine.backbone.decoder)([Prompt(window.tokens, [], pooling.spans(window))], [1, 2])
        blocks = pooling.state_blocks(window, {layer: x.detach().numpy() for layer, x in whole.pooled.items()})
        for asked in (FITTED, *({name: question} for name, question in FITTED.items())):
            [reply] = engine.answer([Request(state, asked)])
            for name, answer in reply.windows[0].items():
                expected = softmax(engine.head.probes[asked[name].fingerprint].logits(blocks))
                np.testing.assert_allclose(values(answer), expected, atol=1e-5)


def test_replies_are_the_same_and_in_order_and_most_are_sent_beside_a_pack(engine, monkeypatch):
    engine.overlaps = False
    expected = list(engine.answer(requests(40)))
    engine.overlaps, events, found, run, fetch = True, [], [], engine.backbone.path, engine._fetch
    monkeypatch.setattr("monitor.engine.ahead.threading.Thread.start", threading.Thread.run)  # always ready
    engine.backbone.path = lambda *args: events.append("launched") or run(*args)
    engine._fetch = lambda *args: events.append("fetched") or fetch(*args)
    beside = [found.append(reply) or events[-1] == "launched" for reply in engine.answer(requests(40))]
    assert found == expected
    assert all(beside[:30]) and not beside[-1]


def test_a_slow_or_broken_source_holds_back_no_reply(engine):
    answered = threading.Event()

    def source():
        yield from requests(3)
        assert answered.wait(30)
        raise MonitorError("the file broke off")

    engine.backbone.pack_tokens = 10  # so that each request is a batch
    replies = engine.answer(source())
    assert [next(replies).error for _ in range(2)] == [None, None]
    answered.set()
    with pytest.raises(MonitorError, match="broke off"):
        next(replies)


def test_a_pass_that_fails_loses_no_earlier_reply(engine, monkeypatch):
    def breaks_on_the_third(prompts, layers):
        if len(launched) == 2:
            raise RuntimeError("the card fell off the bus")
        return launched.append(1) or run(prompts, layers)

    monkeypatch.setattr("monitor.engine.ahead.threading.Thread.start", threading.Thread.run)
    launched, run, engine.backbone.path = [], engine.backbone.path, breaks_on_the_third
    engine.backbone.pack_tokens = 1
    replies = engine.answer(Request(f"{n}", FITTED) for n in range(4))
    assert [next(replies).error for _ in range(2)] == [None, None]
    with pytest.raises(RuntimeError, match="fell off"):
        next(replies)


def test_on_a_cpu_the_next_batch_is_read_during_the_pass(engine):
    def source():
        yield from requests(2)
        read.set()

    read, run, engine.overlaps, engine.backbone.pack_tokens = threading.Event(), engine.backbone.path, False, 1
    engine.backbone.path = lambda *args: run(*args) if read.wait(30) else pytest.fail("the reading waited")
    assert next(engine.answer(source())).error is None


def test_a_pass_beside_a_trainer_leaves_its_choice_of_attention_kernels_alone():
    @any_length_attention()
    def chosen():
        return torch.backends.cuda.cudnn_sdp_enabled(), torch.backends.cuda.flash_sdp_enabled()

    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.CUDNN_ATTENTION), ThreadPoolExecutor() as pool:
        assert (chosen(), pool.submit(chosen).result()) == ((False, False), (True, False))
