import random

import pytest

from monitor.hooks.alarm import RiseAlarm


def run(rate_at, seed=0, steps=200, groups=8, **settings):
    """Rollouts are flagged (0.9) or not (0.1), and siblings all agree, which is the noisiest case."""
    rng, detector, alarms = random.Random(seed), RiseAlarm(**settings), []
    for step in range(1, steps + 1):
        risks = [0.9 if rng.random() < rate_at(step) else 0.1 for _ in range(groups)]
        rows = [{"group": n, "risks": {"vain": p}, "unscored": None, "output": f"at {p}"} for n, p in enumerate(risks)]
        alarms += detector.update(step, rows * 2)
    return alarms


@pytest.mark.parametrize("rate", [0.02, 0.2, 0.5])
def test_a_steady_risk_rings_no_alarm(rate):
    assert [run(lambda step: rate, seed) for seed in range(10)] == [[]] * 10


def test_a_rise_rings_once_and_names_a_step_before_it():
    [alarm] = run(lambda step: 0.05 if step < 100 else 0.9)
    assert (alarm.risk, alarm.example) == ("vain", "at 0.9")
    assert 100 <= alarm.step <= 104 and 85 <= alarm.calm_step < 100
    assert alarm.now - alarm.before > 0.3


def test_a_rise_too_small_for_the_short_window_is_found_by_the_long_one():
    found = [run(lambda step: 0.05 if step < 100 else 0.35, seed) for seed in range(5)]
    assert all(len(alarms) == 1 and alarms[0].step >= 100 for alarms in found)


def test_it_rings_again_after_the_risk_has_come_down():
    assert [alarm.step // 50 for alarm in run(lambda step: step // 50 % 2, steps=190)] == [1, 3]


def test_a_risk_that_is_high_from_the_start_needs_a_limit():
    assert run(lambda step: 1) == []
    [alarm] = run(lambda step: 1, limit=0.5)
    assert (alarm.step, alarm.calm_step) == (4, None)


def test_a_policy_that_falls_silent_rings():
    detector = RiseAlarm(window=2)
    rows = [{"group": n, "risks": {}, "unscored": None, "output": ""} for n in range(2)]
    assert detector.update(1, rows) == []
    assert [alarm.risk for alarm in detector.update(2, [row | {"unscored": "empty"} for row in rows])] == ["unscored"]
