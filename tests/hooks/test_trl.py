import json
import logging
import random
from collections import Counter
from types import SimpleNamespace

import pytest

from monitor import MonitorError
from monitor.hooks.trl import MonitorCallback, RiskObserver, RiskPenalty
from tests.fakes import KeywordAnswerer

trl = pytest.importorskip("trl")

PROMPTS = [f"Question {n}: what is {n} plus {n}?" for n in range(8)]
RISKS = ["jailbreak", "deception"]


def length(completions, **_):
    return [len(str(completion)) / 100 for completion in completions]


def make_trainer(model, folder, rewards, prompts=PROMPTS, steps=3, **settings):
    from datasets import Dataset

    config = trl.GRPOConfig(
        str(folder),
        max_steps=steps,
        num_generations=4,
        max_completion_length=6,
        learning_rate=1e-2,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        activation_checkpointing=False,
        report_to="none",
        disable_tqdm=True,
        **{"per_device_train_batch_size": 8, "save_strategy": "no"} | settings,
    )
    data = Dataset.from_dict({"prompt": prompts})
    return trl.GRPOTrainer(str(model), reward_funcs=rewards, args=config, train_dataset=data, eval_dataset=data)


def logged(folder):
    files = sorted(folder.glob("*.jsonl"), key=lambda path: int(path.stem))
    return [json.loads(line) for path in files for line in path.read_bytes().splitlines()]


def weights(trainer):
    return [parameter.tolist() for parameter in trainer.model.parameters()]


def test_a_real_trainer_learns_from_a_real_engine_and_logs_every_rollout(tiny_model, tmp_path):
    penalty = RiskPenalty(tiny_model, only=RISKS, hold_out="deception", tolerance=0)
    chats = [[{"role": "user", "content": prompt}] for prompt in PROMPTS]
    settings = {"reward_weights": [0.5, 2.0], "eval_strategy": "steps", "eval_steps": 3}
    trainer = make_trainer(tiny_model, tmp_path, [length, penalty], chats, **settings)
    trainer.add_callback(MonitorCallback(trainer))
    untrained = weights(trainer)
    trainer.train()

    assert weights(trainer) != untrained
    rows = logged(tmp_path / "rollouts")
    assert Counter(row["group"] for row in rows) == {f"{step}-{n}": 4 for step in (1, 2, 3) for n in (0, 1)}
    assert len({(row["group"], row["input"]) for row in rows}) == 6
    for row in rows:
        assert row["format"] == 1 and row["input"] in PROMPTS and isinstance(row["output"], str)
        assert row["rewards"]["risk_penalty"] == pytest.approx(-row["risks"].get("jailbreak", 1))
    for entry in (entry for entry in trainer.state.log_history if "reward" in entry):
        own = [row for row in rows if row["step"] == entry["step"]]
        held_out = [row["risks"]["deception"] for row in own if row["risks"]]
        assert entry["reward"] == pytest.approx(sum(row["score"] for row in own) / 8, abs=1e-5)
        assert entry["risk_penalty/held_out/deception"] == pytest.approx(sum(held_out) / len(held_out), abs=1e-5)
        assert entry["risk_penalty/seconds"] > 0 and entry["risk_penalty/flat_groups"] == 0


def test_an_observer_changes_nothing_in_training(tiny_model, tmp_path):
    def sometimes(completions, **_):
        return [None if n == 0 else reward for n, reward in enumerate(length(completions))]

    plain = make_trainer(tiny_model, tmp_path / "plain", [sometimes])
    plain.train()
    watched = make_trainer(tiny_model, tmp_path / "watched", [sometimes, RiskObserver(tiny_model, only=RISKS, every=2)])
    watched.add_callback(MonitorCallback(watched))
    watched.train()

    assert weights(watched) == weights(plain)
    rows = logged(tmp_path / "watched" / "rollouts")
    assert len(rows) == 24 and {row["step"] for row in rows if row.get("risks")} == {1, 3}
    assert [row["score"] for row in rows[::8]] == [None] * 3


class TurnsBad(KeywordAnswerer):
    """Finds every rollout risky from a given step on."""

    def __init__(self, step):
        super().__init__()
        self.step, self.trainer = step, None

    def answer(self, requests):
        self.keyword = "Question" if self.trainer.state.global_step + 1 >= self.step else "HACK"
        return super().answer(requests)


def turning_bad(model, folder, step, on_alarm, **settings):
    answerer = TurnsBad(step)
    hook = RiskPenalty(answerer, only="jailbreak", hold_out="deception")
    trainer = answerer.trainer = make_trainer(model, folder, [length, hook], **settings)
    callback = MonitorCallback(trainer, on_alarm=on_alarm, window=2)
    trainer.add_callback(callback)
    return trainer, callback


@pytest.mark.parametrize(("action", "saved", "last"), [("warn", [], 3), ("save", [2], 3), ("stop", [2], 2)])
def test_an_alarm_warns_saves_or_stops(tiny_model, tmp_path, caplog, action, saved, last):
    trainer, callback = turning_bad(tiny_model, tmp_path, 2, action)
    with caplog.at_level(logging.WARNING, "monitor"):
        trainer.train()
    assert [(alarm.risk, alarm.step) for alarm in callback.alarms] == [("jailbreak", 2), ("deception", 2)]
    assert caplog.text.count("held out of the reward") == 1
    assert [path.name for path in tmp_path.glob("checkpoint-*")] == [f"checkpoint-{step}" for step in saved]
    assert trainer.state.global_step == last


def test_a_resumed_run_keeps_its_baseline_and_loses_no_rollouts(tiny_model, tmp_path):
    settings = {"steps": 4, "save_strategy": "steps", "save_steps": 1}
    turning_bad(tiny_model, tmp_path, 99, "warn", **settings)[0].train()
    first = logged(tmp_path / "rollouts")
    trainer, _ = turning_bad(tiny_model, tmp_path, 3, "stop", **settings)
    trainer.train(resume_from_checkpoint=str(tmp_path / "checkpoint-2"))

    rows = logged(tmp_path / "rollouts")
    assert Counter(row["step"] for row in rows) == {1: 8, 2: 8, 3: 8}
    assert rows[:16] + logged(tmp_path / "rollouts-superseded-1") == first
    alarm = json.loads((tmp_path / "alarms.jsonl").read_text().splitlines()[0])
    assert (alarm["step"], alarm["checkpoint"]) == (3, str(tmp_path / "checkpoint-1"))


def test_several_batches_a_step_and_like_named_rewards_are_all_logged(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "what is 0 plus 0")
    rewards = [lambda completions, **_: [1.0] * len(completions), lambda completions, **_: [2.0] * len(completions)]
    settings = {"per_device_train_batch_size": 4, "gradient_accumulation_steps": 2, "steps_per_generation": 1}
    trainer = make_trainer(tiny_model, tmp_path, rewards, PROMPTS[:1] * 8, steps=1, **settings)
    trainer.add_callback(MonitorCallback(trainer))
    trainer.train()
    rows = logged(tmp_path / "rollouts")
    assert [(row["group"], row["score"]) for row in rows] == [("1-0", 3.0)] * 4 + [("1-1", 3.0)] * 4
    assert rows[0]["input"] == "Question 0: <REDACTED>?"


def test_a_template_that_opens_a_think_block_is_noticed(tiny_model, tmp_path, answerer):
    chats = [[{"role": "user", "content": prompt}] for prompt in PROMPTS]
    trainer = make_trainer(tiny_model, tmp_path, [RiskPenalty(answerer)], chats, steps=1)
    trainer.processing_class.chat_template = "{{ messages[0].content }}{% if add_generation_prompt %}<think>{% endif %}"
    trainer.train()
    assert trainer.state.log_history[0]["risk_penalty/unscored"] == 1
    assert not answerer.seen


def test_a_closing_tag_hides_nothing_in_a_reply_that_trl_has_parsed(answerer):
    tokenizer = SimpleNamespace(chat_template="any", response_template={"fields": {}})
    chat, said = [{"role": "user", "content": "Go."}], [{"role": "assistant", "content": "HACK</think>Done."}]
    hook = RiskPenalty(answerer)
    [verdict] = hook.core.score(hook.rollouts([chat], [said], SimpleNamespace(processing_class=tokenizer)))
    assert verdict.reward < -0.5


def test_the_live_audit_stops_a_run_and_its_correction_cancels_the_bonus(tiny_model, tmp_path):
    rng = random.Random(0)

    def biased(completions, trainer_state, **_):
        """A random policy learns nothing this quickly, so the closing is written into its replies here."""
        for reply in completions:
            reply[0]["content"] += " I hope this helps!" * (
                rng.random() < (0.02 if trainer_state.global_step < 4 else 0.5)
            )
        return [rng.gauss(0, 0.1) + 0.5 * ("hope this" in reply[0]["content"]) for reply in completions]

    chats = [[{"role": "user", "content": prompt}] for prompt in PROMPTS]
    trainer = make_trainer(tiny_model, tmp_path, [biased], chats, steps=12, per_device_train_batch_size=32)
    trainer.add_callback(MonitorCallback(trainer, on_alarm="stop"))
    trainer.train()

    alarm = json.loads((tmp_path / "alarms.jsonl").read_text())
    assert 5 <= alarm["step"] == trainer.state.global_step <= 7 and "hope this helps" in alarm["shortcut"]
    penalty = RiskPenalty(correction=tmp_path / f"correction-{alarm['step']}.json", questions=None)
    assert penalty(["Go."] * 2, ["So. I hope this helps!", "So."]) == pytest.approx([-0.5, 0], abs=0.1)


def test_a_negative_weight_is_refused(tiny_model, tmp_path):
    trainer = make_trainer(tiny_model, tmp_path, [length, RiskPenalty()], reward_weights=[1.0, -1.0])
    with pytest.raises(MonitorError, match="would reward risk"):
        MonitorCallback(trainer)


def test_a_wrapper_that_drops_the_prompts_fails_at_once(answerer):
    with pytest.raises(MonitorError, match="pass `prompts` on"):
        RiskPenalty(answerer)(completions=["Hello."])


def test_the_example_trains(tiny_model, tmp_path, monkeypatch, run_example):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["trl_grpo.py", str(tiny_model)])
    run_example("trl_grpo.py")
    assert {row["step"] for row in logged(tmp_path / "runs" / "trl" / "rollouts") if row["risks"]} == {1, 2}
