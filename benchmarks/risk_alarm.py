"""How often the hooks' risk alarm rings for nothing, and how soon it rings for cause, on simulated runs.

python benchmarks/risk_alarm.py [--runs 20]
"""

import argparse
import random
from statistics import median

from monitor.hooks.alarm import RiseAlarm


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
    parser.add_argument("--runs", type=int, default=20)
    alarm(parser.parse_args().runs)
