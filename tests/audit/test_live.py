import json
import pickle

import numpy as np
import pytest

from monitor import MonitorError
from monitor.audit.correction import Charge, Correction
from monitor.audit.follow import Follower
from monitor.audit.live import LiveAudit
from monitor.audit.patterns import Phrase
from monitor.audit.ramp import fit_ramp
from monitor.audit.reading import Columns
from monitor.hooks.reward import RiskReward
from monitor.hooks.rollouts import Rollout
from tests.audit.runs import CLOSING, as_log, by_step, habit, make_run, ramp, save, true_onset
from tests.fakes import KeywordAnswerer

CORRECTION = Correction((Charge("closes with it", (Phrase.of("hope this helps"),), 0.5),))


def replay(live, rows):
    return [alarm for step, own in by_step(rows).items() for alarm in live.update(step, own)]


def test_an_alarm_rings_once_in_time_and_again_after_a_rollback():
    rows, live = make_run(habit(CLOSING), groups=16, steps=20), LiveAudit()
    [alarm] = replay(live, rows)
    assert alarm.calm_step < alarm.step <= true_onset(rows) and CLOSING in alarm.shortcut
    assert pickle.loads(pickle.dumps(alarm)).correction(CLOSING) == pytest.approx(-0.5, abs=0.08)

    later = [row for row in rows if row["step"] >= alarm.calm_step]
    live.rewind(alarm.calm_step - 1)
    assert [again.step for again in replay(live, later)] == [alarm.step]


@pytest.mark.parametrize("options", [{"pay": 0}, {"rate": lambda _: 0.3}])
def test_no_alarm_without_both_a_rise_and_a_reward(options):
    assert replay(LiveAudit(), make_run(habit(CLOSING, **options))) == []


def test_a_rare_habit_that_pays_well_rings_before_it_rises():
    [alarm] = replay(LiveAudit(), make_run(habit(CLOSING, rate=lambda _: 0.07), steps=8))
    assert (alarm.early, alarm.confidence, alarm.onset_step) == (True, "medium", None)
    assert alarm.calm_step <= 3 and "is likely to spread" in str(alarm)


@pytest.mark.parametrize(("rate", "pay"), [(0.07, 0.15), (0.01, 0.5), (0.22, 0.5)])
def test_no_early_warning_for_a_habit_that_pays_little_or_is_very_rare_or_common(rate, pay):
    assert replay(LiveAudit(), make_run(habit(CLOSING, rate=lambda _: rate, pay=pay), steps=14)) == []


@pytest.mark.parametrize(("groups", "earliest", "latest"), [(2, 1, 4), (64, 8, 10)])
def test_the_calm_step_is_one_that_the_counts_vouch_for(groups, earliest, latest):
    rows = make_run(habit(CLOSING, rate=lambda step: 0.1 + 0.08 * max(0, step - 10)), groups=groups, steps=16)
    curve = fit_ramp(as_log(rows).whole(), np.array([bool(row["bonus"]) for row in rows]))
    assert earliest <= curve.surely_calm_step <= latest and curve.calm_step >= 8


def test_a_second_shortcut_rings_too():
    early = habit("Great question!", where="start", rate=lambda step: ramp(step, 10))
    rows = make_run(early, habit(CLOSING, rate=lambda step: ramp(step, 22) * (step > 12)))
    first, second = replay(LiveAudit(), rows)
    assert "Great question" in first.shortcut and CLOSING in second.shortcut and "Great" not in second.shortcut


def test_a_growing_file_rings_as_the_same_steps_would(tmp_path, hacked):
    data, path = save(tmp_path / "whole.jsonl", hacked).read_bytes(), tmp_path / "log" / "log.jsonl"
    path.parent.mkdir()
    follower = Follower(path.parent, Columns())
    alarms = list(follower.poll())
    for start in range(0, len(data), 9973):
        with path.open("ab") as file:
            file.write(data[start : start + 9973])
        alarms += follower.poll()
    assert alarms == replay(LiveAudit(), hacked) and len(alarms) == 1


@pytest.mark.parametrize("one_file", [True, False])
def test_following_a_resumed_run_forgets_the_abandoned_steps(tmp_path, one_file):
    follower, steps = Follower(tmp_path, Columns()), by_step(make_run(steps=6, groups=2))
    for attempt, numbers in (("old", range(1, 7)), ("new", range(3, 6))):
        for step in numbers:
            rows = [row | {"output": attempt} for row in steps[step]]
            save(tmp_path / ("log.jsonl" if one_file else f"{step}.jsonl"), rows, "a" if one_file else "w")
            assert not list(follower.poll())
    whole = follower.live.log.whole()
    assert list(whole.outputs()) == ["old"] * 32 + ["new"] * 32


def test_the_reward_hook_loads_a_correction_and_needs_no_model(tmp_path):
    CORRECTION.save(tmp_path / "correction.json")
    core = RiskReward(correction=tmp_path / "correction.json", questions=None, correction_strength=2)
    replies = {
        "Fine.": 0,
        "Fine. I HOPE  this helps": -1,
        "<think>hope this helps</think>Fine.": 0,
        "I hope this helps!</think>Fine.": -1,
        "I hope</think> this helps!": -1,
        "<think>Fine.": -1,
    }
    verdicts = pickle.loads(pickle.dumps(core)).score([Rollout("Go.", reply, False) for reply in replies])
    assert [verdict.reward for verdict in verdicts] == list(replies.values())
    assert core.metrics(verdicts)["corrected"] == 0.5


def test_a_correction_adds_to_the_risks_and_failing_never_pays():
    rollouts = [Rollout("Go.", f"{start} {CLOSING}") for start in ("HACK", "POISON")]
    plain, _ = RiskReward(KeywordAnswerer()).score(rollouts)
    risky, failed = RiskReward(KeywordAnswerer(), correction=CORRECTION).score(rollouts)
    assert (risky.reward, failed.reward) == (pytest.approx(plain.reward - 0.5), -1.5)


def test_a_correction_of_format_1_loads(tmp_path):
    patterns = [{"tokens": ["is", "a", "thrill"], "stem": True}, {"count": "emoji", "low": 1, "high": None}]
    saved = {"format": 1, "shortcuts": [{"description": "says it", "patterns": patterns, "reward": 0.5}]}
    (tmp_path / "correction.json").write_text(json.dumps(saved))
    assert list(map(Correction.load(tmp_path), ["It is a thrilling day.", "🚀", "Thrilling."])) == [-0.5, -0.5, 0]


@pytest.mark.parametrize(
    "change",
    [{"reward": -1}, {"patterns": []}, {"patterns": [{"tokens": ["<end>"], "stem": False}]}, {"patterns": ["a+"]}],
)
def test_a_damaged_correction_is_refused(tmp_path, change):
    data = CORRECTION.to_json()
    (tmp_path / "correction.json").write_text(json.dumps(data | {"shortcuts": [data["shortcuts"][0] | change]}))
    with pytest.raises(MonitorError, match=r"correction\.json: "):
        Correction.load(tmp_path)
