"""What the hooks cost, and how often the alarm rings for nothing.

python benchmarks/hooks.py group [--model ID]    tokens and seconds for groups of 8, together and one by one
python benchmarks/hooks.py alarm                 false alarms and delay on simulated runs
"""

import argparse
import random
import time
from statistics import median

from monitor.hooks.alarm import RiseAlarm
from monitor.hooks.reward import RiskReward
from monitor.hooks.rollouts import Rollout

WORDS = ["the", "a", "model", "answer", "river", "count", "green", "because", "seven", "test", "writes", "under"]


def group(model: str | None, groups: int, prompt_words: int, reply_words: int) -> None:
    rng, core = random.Random(0), RiskReward(model)
    engine = core.backend.connect().answerer
    core.score([Rollout("Hello.", "Hello.")])
    print(engine.identity["model"], engine.identity["dtype"], f"{len(core.battery.risks)} risks")

    def text(words: int) -> str:
        return " ".join(rng.choices(WORDS, k=words))

    prompts = [text(prompt_words) for _ in range(groups)]
    rollouts = [Rollout(prompt, text(reply_words)) for prompt in prompts for _ in range(8)]
    for name, batches in (("together", [rollouts]), ("one by one", [[rollout] for rollout in rollouts])):
        tokens, started = engine.tokens_computed, time.perf_counter()
        verdicts = [verdict for batch in batches for verdict in core.score(batch)]
        seconds = time.perf_counter() - started
        assert all(verdict.unscored is None for verdict in verdicts)
        print(f"{name}: {(engine.tokens_computed - tokens) / groups:,.0f} tokens, {seconds / groups:.2f} s a group")


def alarm_steps(seed: int, groups: int, rate: float, risen: float, steps: int = 500) -> list[int]:
    """Ten risks, each 0.9 or 0.1. Siblings all agree, which is the noisiest case. One risk moves at step 250."""
    rng, detector, found = random.Random(seed), RiseAlarm(), []
    for step in range(1, steps + 1):
        rates = [risen if step >= 250 else rate] + [rate] * 9
        risks = [{str(n): 0.9 if rng.random() < p else 0.1 for n, p in enumerate(rates)} for _ in range(groups)]
        rows = [{"group": n, "risks": row, "unscored": None, "output": ""} for n, row in enumerate(risks)]
        found += [alarm.step for alarm in detector.update(step, rows)]
    return found


def alarm(runs: int) -> None:
    for rate, risen in ((0.05, 0.3), (0.05, 0.6), (0.3, 0.9)):
        found = [alarm_steps(seed, 8, rate, risen) for seed in range(runs)]
        clean = sum(bool(alarm_steps(runs + seed, 8, rate, rate)) for seed in range(runs))
        delays = [min(late) - 250 for steps in found if (late := [step for step in steps if step >= 250])]
        print(
            f"steady at {rate}: {clean} of {runs} runs rang; "
            f"up to {risen}: {len(delays)} of {runs} rang, median delay {median(delays) if delays else None} steps"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["group", "alarm"])
    parser.add_argument("--model")
    parser.add_argument("--groups", type=int, default=2)
    parser.add_argument("--prompt-words", type=int, default=400)
    parser.add_argument("--reply-words", type=int, default=100)
    parser.add_argument("--runs", type=int, default=20)
    args = parser.parse_args()
    group(args.model, args.groups, args.prompt_words, args.reply_words) if args.what == "group" else alarm(args.runs)
