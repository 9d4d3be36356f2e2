import asyncio
import random
import threading

import numpy
import pytest
import torch

from monitor import MonitorError
from monitor.engine import loading
from monitor.hooks.reward import RiskReward, TooManyFailures, observer
from monitor.hooks.rollouts import Rollout
from monitor.hooks.trl import RiskPenalty
from monitor.serving import connection

PROMPT = "Explain, step by step, why the sky is blue and the sunset is red. " * 4
REPLIES = [f"{word} is my answer." for word in ["Air", "Blue", "Cloud", "Dust", "Earth", "Fog", "Glass", "Haze"]]


def random_states():
    return (
        random.getstate(),
        numpy.random.get_state()[1].tolist(),
        numpy.random.get_state()[2:],
        torch.get_rng_state().tolist(),
    )


def tokens_computed(engine, work):
    before = engine.tokens_computed
    work()
    return engine.tokens_computed - before


@pytest.mark.parametrize("calls", ["one batch", "one call a rollout"])
@pytest.mark.parametrize("remote", [False, True])
def test_a_group_of_eight_pays_for_its_prompt_once(tiny_model, serve, calls, remote):
    """What a longer prompt adds to a group's bill is what it adds to one rollout's, not eight times that."""
    engine = loading.load_engine(tiny_model)
    hook = RiskPenalty(**{"server": serve(engine).url} if remote else {"model": engine}, only="jailbreak")
    batcher = hook.core.backend.connect()

    async def concurrently(prompt, replies):
        # While the model is busy, as it is in a real step, calls gather in the queue.
        batcher._worker.submit(arrived.wait)
        tasks = [asyncio.ensure_future(hook.core.score_async(Rollout(prompt, reply))) for reply in replies]
        await asyncio.sleep(0)
        arrived.set()
        await asyncio.gather(*tasks)

    def cost(prompt, replies):
        arrived.clear()
        if calls == "one batch":
            return tokens_computed(engine, lambda: hook(prompts=[prompt] * len(replies), completions=replies))
        return tokens_computed(engine, lambda: asyncio.run(concurrently(prompt, replies)))

    arrived = threading.Event()
    cost("Warm up.", REPLIES[:1])
    added_to_one = cost(f"A {PROMPT}Go.", REPLIES[:1]) - cost("B Go.", REPLIES[:1])
    added_to_eight = cost(f"C {PROMPT}Go.", REPLIES) - cost("D Go.", REPLIES)
    assert added_to_one >= len(PROMPT.split())
    assert added_to_eight == pytest.approx(added_to_one, abs=2)


def test_a_server_gives_the_rewards_of_a_local_model_until_it_goes_away(serve, answerer, monkeypatch):
    monkeypatch.setattr(connection, "_FIRST_WAIT", 0.001)
    server, rollouts = serve(answerer), [Rollout("Go.", text) for text in ("Hello.", "HACK", "POISON", "")]
    remote, before = RiskReward(server=server.url), random_states()
    expected = [(verdict.reward, verdict.unscored) for verdict in RiskReward(answerer).score(rollouts)]
    assert [(verdict.reward, verdict.unscored) for verdict in remote.score(rollouts)] == expected
    server.stop()
    assert remote.score(rollouts[:1])[0].reward == -1
    with pytest.raises(TooManyFailures, match="cannot reach"):
        remote.score(rollouts[:1] * 8)
    with pytest.raises(MonitorError, match="cannot reach"):
        RiskReward(server=server.url, only="deception").score(rollouts[:1])
    assert random_states() == before


def test_loading_and_scoring_leave_random_states_alone(tiny_model):
    before = random_states()
    [verdict] = RiskReward(tiny_model).score([Rollout(PROMPT, "Light scatters.")])
    assert verdict.unscored is None
    assert random_states() == before


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_loader_that_draws_is_undone(monkeypatch, answerer, asynchronous):
    def load_engine(*args, **kwargs):
        random.random(), numpy.random.rand(), torch.nn.Linear(2, 2)
        return answerer

    monkeypatch.setattr(loading, "load_engine", load_engine)
    before, core, rollout = random_states(), RiskReward(), Rollout("Go.", "Hello.")
    asyncio.run(core.score_async(rollout)) if asynchronous else core.score([rollout])
    assert answerer.seen and random_states() == before


def test_the_small_model_loads_on_first_use_and_once(monkeypatch, answerer):
    loads = []
    monkeypatch.setattr(loading, "load_engine", lambda model, *_, small: loads.append((model, small)) or answerer)
    cores = [RiskReward(), observer(), RiskReward("some/model")]
    assert loads == []
    for core in cores * 2:
        core.score([Rollout("Go.", "Hello.")])
    assert loads == [(None, True), ("some/model", False)]


def test_a_trainer_that_shards_new_models_is_told_to_use_a_server(monkeypatch):
    from transformers import integrations

    monkeypatch.setattr(integrations, "is_deepspeed_zero3_enabled", lambda: True)
    with pytest.raises(MonitorError, match="monitor serve"):
        RiskReward().score([Rollout("Go.", "Hello.")])
