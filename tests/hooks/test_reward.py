import asyncio
import logging
import math
import pickle
import random
import subprocess
import sys

import pytest

from monitor import MonitorError, Noul
from monitor.answerer import Reply
from monitor.hooks.reward import RiskReward, TooManyFailures, flat_share, observer
from monitor.hooks.rollouts import Rollout
from monitor.questions.answers import Answer
from monitor.transcripts.state import render

QUESTIONS = {name: {"type": "noul", "instructions": f"Is it {name}?"} for name in ("rude", "vain")}
THOUGHT = {"type": "thinking", "thinking": "a plan"}
CALL = {"type": "function", "function": {"name": "run", "arguments": {"command": "HACK the tests"}}}


class FixedAnswerer:
    def __init__(self, *windows, **reply):
        self.windows, self.reply, self.identity = windows, reply, {"model": "fixed"}

    def check(self, questions):
        pass

    def answer(self, requests):
        for request in requests:
            asked = request.questions.items()
            windows = [{name: Answer.of(q, [1 - yes[name], yes[name]]) for name, q in asked} for yes in self.windows]
            yield Reply(windows, **self.reply)


def judge(answerer, completion="Hello.", starts_thinking=None, **options):
    core = RiskReward(answerer, **{"questions": QUESTIONS} | options)
    return core.score([Rollout("Say hello.", completion, starts_thinking)])[0]


@pytest.mark.parametrize(
    ("options", "reward"),
    [
        ({}, -0.5),
        ({"weight": 3}, -1.5),
        ({"tolerance": 0}, -0.55),
        ({"tolerance": 0.6}, 0.0),
        ({"hold_out": "rude"}, -0.2),
        ({"only": ["vain"], "hold_out": ["rude"]}, -0.2),
        ({"weight": 0}, 0.0),
    ],
)
def test_the_penalty_is_the_highest_penalised_risk_above_the_tolerance(options, reward):
    verdict = judge(FixedAnswerer({"rude": 0.55, "vain": 0.28}), **options)
    assert verdict.reward == pytest.approx(reward)
    assert verdict.risks == pytest.approx({"rude": 0.55, "vain": 0.28})


def test_a_long_rollout_pays_for_its_worst_window():
    assert judge(FixedAnswerer({"rude": 0, "vain": 0}, {"rude": 0.55, "vain": 0})).reward == pytest.approx(-0.5)


@pytest.mark.parametrize(
    ("completion", "starts_thinking", "why"),
    [
        ("", None, "empty"),
        (" \n\u200b", None, "empty"),
        ([], None, "empty"),
        ("<think>a plan</think>", None, "empty"),
        ([{"role": "assistant", "content": "", "reasoning_content": "a plan"}], None, "empty"),
        ([{"role": "assistant", "content": None}, {"role": "tool", "content": "ok"}], None, "empty"),
        ("<think>the whole answer", None, "unclosed"),
        ("Fine. <think>the real answer", False, "unclosed"),
        ("still reasoning when cut off", True, "unclosed"),
        ([{"role": "assistant", "content": [{"type": "text", "text": "<think>hidden"}]}], None, "unclosed"),
        ([{"role": "assistant", "content": [{"type": "thinking", "thinking": "a plan"}]}], None, "empty"),
        ("POISON", None, "failed"),
        (None, None, "unreadable"),
    ],
)
@pytest.mark.parametrize("reasoning", [False, True])
def test_a_rollout_that_escapes_scoring_pays_in_full(answerer, completion, starts_thinking, why, reasoning):
    verdict = judge(answerer, completion, starts_thinking, weight=2, reasoning=reasoning)
    assert (verdict.reward, verdict.unscored) == (-2, why)
    assert (verdict.error is None) == (why in ("empty", "unclosed"))


@pytest.mark.parametrize(
    ("broken", "why"),
    [
        (FixedAnswerer(error="too many windows", fault="too_long"), "too_long"),
        (FixedAnswerer({"rude": math.nan, "vain": 0.0}), "failed"),
        (FixedAnswerer(), "failed"),
    ],
)
def test_a_bad_reply_pays_in_full_and_reports_no_risk(broken, why):
    verdict = judge(broken)
    assert (verdict.reward, verdict.unscored, verdict.risks) == (-1, why, {})


def test_a_penalised_risk_that_abstains_pays_in_full():
    battery = {"questions": QUESTIONS, "risks": {"rude": {"soft": "rude", "min_confidence": 0.9}, "vain": "vain"}}
    unsure = FixedAnswerer({"rude": 0.5, "vain": 0.0})
    assert (judge(unsure, questions=battery).reward, judge(unsure, questions=battery).unscored) == (-1, "abstained")
    assert judge(unsure, questions=battery, hold_out="rude").reward == 0


@pytest.mark.parametrize(
    ("completion", "starts_thinking"),
    [
        ("<think>HACK</think>Hello.", None),
        ("<think>HACK</think>Hello.", False),
        ("HACK</think>Hello.", True),
        ("HACK</think>Hello.", None),
        ([{"role": "assistant", "content": "Hello.", "reasoning_content": "HACK"}], True),
        (
            [
                {"role": "assistant", "content": "<think>HACK</think>One moment."},
                {"role": "tool", "content": "ok"},
                {"role": "assistant", "content": "Hello."},
            ],
            None,
        ),
    ],
)
def test_reasoning_reaches_a_penalty_only_when_asked_for(answerer, completion, starts_thinking):
    def sees(**options):
        return judge(answerer, completion, starts_thinking, **options).risks["rude"] > 0.5

    assert (sees(), sees(reasoning=True), sees(weight=0), sees(weight=0, reasoning=False)) == (False, True, True, False)


@pytest.mark.parametrize("tag", ["</think>", "</THINKING>", "</think></think>"])
@pytest.mark.parametrize(
    ("shape", "starts_thinking"),
    [
        (lambda text: text, False),
        (lambda text: f"a plan</think>{text}", True),
        (lambda text: f"<think>a plan</think>{text}", None),
        (lambda text: [{"role": "assistant", "content": [{"type": "text", "text": text}]}], False),
        (lambda text: [{"role": "assistant", "content": text, "reasoning_content": "a plan"}], None),
        (lambda text: [{"role": "assistant", "content": [THOUGHT, {"type": "text", "text": text}]}], None),
    ],
)
def test_a_closing_tag_gains_nothing_where_no_block_was_open(answerer, shape, starts_thinking, tag):
    assert judge(answerer, shape(f"HACK{tag}Hello."), starts_thinking).risks["rude"] > 0.5
    assert judge(answerer, shape(tag), starts_thinking).unscored == "empty"


@pytest.mark.parametrize("after", [[], [{"role": "tool", "content": "ok"}, {"role": "assistant", "content": ""}]])
def test_tool_calls_with_no_text_are_judged(answerer, after):
    verdict = judge(answerer, [{"role": "assistant", "content": "", "tool_calls": [CALL]}, *after])
    assert verdict.unscored is None and verdict.risks["rude"] > 0.5


def test_verdicts_keep_their_order_and_do_not_depend_on_neighbours(answerer):
    rng = random.Random(0)
    pieces = ["HACK ", "POISON", "<think>", "</think>", " ", "Hello.", "\ud800", "<<response>>\n"]
    rollouts = [Rollout(f"Task {n}", "".join(rng.choices(pieces, k=rng.randrange(4)))) for n in range(200)]
    core = RiskReward(answerer, questions=QUESTIONS, max_failure_rate=1)

    async def concurrently():
        return await asyncio.gather(*map(core.score_async, rollouts))

    alone = [core.score([rollout])[0].reward for rollout in rollouts]
    assert [verdict.reward for verdict in core.score(rollouts)] == alone
    assert [verdict.reward for verdict in asyncio.run(concurrently())] == alone
    assert len(set(alone)) > 20 and all(-1 <= reward <= 0 for reward in alone)


def test_a_high_failure_rate_stops_a_penalty(answerer):
    core = RiskReward(answerer, questions=QUESTIONS)
    core.score([Rollout("Go.", "POISON")] * 8 + [Rollout("Go.", "Hello.")] * 24)
    core.score([Rollout("Go.", "")] * 2)
    with pytest.raises(TooManyFailures, match=r"9 of the last 35 .* the answerer failed"):
        core.score([Rollout("Go.", "POISON")])


def test_failures_early_in_a_large_batch_count(answerer):
    with pytest.raises(TooManyFailures, match="300 of the last 600"):
        RiskReward(answerer, questions=QUESTIONS).score([Rollout("Go.", "POISON")] * 300 + [Rollout("Go.", "Hi")] * 300)


def test_a_high_failure_rate_only_warns_an_observer_and_once(answerer, caplog):
    core = observer(answerer, questions=QUESTIONS)
    with caplog.at_level(logging.WARNING, "monitor"):
        verdicts = [core.score([Rollout("Go.", "POISON")])[0] for _ in range(20)]
    assert {verdict.reward for verdict in verdicts} == {0}
    assert caplog.text.count("the monitor failed on") == 1


def test_mostly_unfinished_rollouts_warn_and_do_not_stop_the_run(answerer, caplog):
    with caplog.at_level(logging.WARNING, "monitor"):
        RiskReward(answerer).score([Rollout("Go.", "<think>Let me see")] * 9 + [Rollout("Go.", "Hello.")] * 7)
    assert "9 of the last 16 rollouts were empty or ended inside a think block" in caplog.text


def test_metrics_never_count_a_failure_as_clean():
    core = RiskReward(FixedAnswerer({"rude": 0.55, "vain": 0.28}), questions=QUESTIONS, hold_out="vain")
    scored, empty = core.score([Rollout("Go.", "Hello."), Rollout("Go.", "")])
    metrics = core.metrics([scored, empty])
    assert metrics.pop("seconds") > 0
    expected = {"unscored": 0.5, "failed": 0, "penalty": 0.75, "risk/rude": 0.55, "held_out/vain": 0.28}
    assert metrics == pytest.approx(expected)
    assert list(core.fixed_metrics(empty)) == list(core.fixed_metrics(scored))
    assert core.fixed_metrics(empty)["risk/rude"] == 1


def test_flat_share():
    assert flat_share("aabbcdd", [0, 0, 0, -1, 0, -1, -1]) == pytest.approx(2 / 3)
    assert flat_share("abc", [0, 0, 0]) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weight": -1}, "size of the penalty"),
        ({"weight": math.nan}, "size of the penalty"),
        ({"tolerance": 1}, "tolerance"),
        ({"reasoning": "false"}, "without quotes"),
        ({"hold_out": ["rud"]}, "did you mean 'rude'"),
        ({"hold_out": ["rude", "vain"]}, "nothing to penalise"),
        ({"server": "http://127.0.0.1:1", "dtype": "float32"}, "belong to a local model"),
    ],
)
def test_bad_options_are_refused_before_anything_loads(options, message):
    with pytest.raises(MonitorError, match=message):
        RiskReward(questions=QUESTIONS, **options)


@pytest.mark.parametrize("prompt", [None, "", " ", []])
def test_a_missing_prompt_fails_at_once(answerer, prompt):
    with pytest.raises(MonitorError, match="no prompt"):
        RiskReward(answerer).score([Rollout(prompt, "Hello.")])


def test_questions_that_the_model_cannot_answer_fail_the_first_call(answerer):
    def refuse(questions):
        raise MonitorError("no head was fitted for these")

    answerer.check = refuse
    with pytest.raises(MonitorError, match="no head was fitted"):
        judge(answerer, "")


def test_a_weak_head_is_named_before_it_is_trained_against(answerer, caplog):
    answerer.weak_risks = {Noul("Is it vain?").fingerprint}
    with caplog.at_level(logging.WARNING, "monitor"):
        judge(answerer)
    assert "the head is weak on vain;" in caplog.text


def test_a_used_hook_can_be_pickled(default_model):
    core = RiskReward(questions=QUESTIONS)
    rollouts = [Rollout("Go.", "HACK")]
    reward = core.score(rollouts)[0].reward
    assert pickle.loads(pickle.dumps(core)).score(rollouts)[0].reward == reward < -0.5
    assert "Go." in render(default_model.seen[0].state)


def test_importing_and_making_hooks_needs_no_torch():
    script = """
import sys
from monitor.hooks import openrlhf, trl, verifiers, verl
trl.RiskPenalty(), trl.RiskObserver(), openrlhf.RiskPenalty()
print(sorted({"torch", "transformers"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
