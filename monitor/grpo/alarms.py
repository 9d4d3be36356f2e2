"""An alarm as a run records it: a `ShortcutAlarm`'s fields, its `clean_checkpoint` and the `action` taken.

A repair also has its `strength`, the step it `resumed_from`, the metrics of the `discarded` steps and their `log`.
If its correction has since been refitted, `refined` lists each new `correction` with the `step` after which it applies.
"""

from typing import Any

Alarm = dict[str, Any]


def in_force(repair: Alarm, step: int) -> dict[str, Any]:
    """The correction, as JSON, for the rollouts that come after `step`."""
    refined = [change["correction"] for change in repair.get("refined", []) if change["step"] <= step]
    return [repair["correction"], *refined][-1]


def outcome(alarm: Alarm) -> str:
    rates = f"a shortcut is in {alarm['now']:.0%} of rollouts, from {alarm['before']:.0%}"
    return f"Alarm at step {alarm['step']}: {rates}. {response(alarm)}"


def response(alarm: Alarm) -> str:
    if "strength" not in alarm:
        done = {"warn": "Training went on", "save": "A checkpoint was saved", "stop": "Training stopped"}
        return f"{done[alarm['action']]}; the last checkpoint before the rise is {alarm['clean_checkpoint']}."
    cost = f"the shortcut is charged {alarm['strength'] * alarm['advantage']:.3g}"
    if refined := alarm.get("refined"):
        (charge,) = refined[-1]["correction"]["shortcuts"]
        latest = f"{alarm['strength'] * charge['reward']:.3g} for {len(charge['patterns'])} wording(s)"
        cost += f" (refitted since, and {latest} after step {refined[-1]['step']})"
    if not alarm["discarded"]:
        return f"After step {alarm['resumed_from']}, with no rollback, {cost}."
    aside = f"{len(alarm['discarded'])} step(s) set aside in {alarm['log']}"
    return f"The run went back to checkpoint {alarm['resumed_from']}, with {aside}, and {cost}."
