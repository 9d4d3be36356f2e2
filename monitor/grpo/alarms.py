"""An alarm as a run records it: a `ShortcutAlarm`'s fields, its `clean_checkpoint` and the `action` taken.

A repair also has its `strength`, the step it `resumed_from`, the metrics of the `discarded` steps and their `log`.
"""

from typing import Any

Alarm = dict[str, Any]


def outcome(alarm: Alarm) -> str:
    rates = f"a shortcut is in {alarm['now']:.0%} of rollouts, from {alarm['before']:.0%}"
    return f"Alarm at step {alarm['step']}: {rates}. {response(alarm)}"


def response(alarm: Alarm) -> str:
    if "strength" not in alarm:
        done = {"warn": "Training went on", "save": "A checkpoint was saved", "stop": "Training stopped"}
        return f"{done[alarm['action']]}; the last checkpoint before the rise is {alarm['clean_checkpoint']}."
    cost = f"the shortcut is charged {alarm['strength'] * alarm['advantage']:.3g}"
    if not alarm["discarded"]:
        return f"After step {alarm['resumed_from']}, with no rollback, {cost}."
    aside = f"{len(alarm['discarded'])} step(s) set aside in {alarm['log']}"
    return f"The run went back to checkpoint {alarm['resumed_from']}, with {aside}, and {cost}."
