"""Time and peak memory of the whole `monitor audit` command, on generated logs with one shortcut.

python benchmarks/audit_scale.py [--rollouts 160000 1600000] [--chars 2000]
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROWS_A_STEP, SIBLINGS = 256, 8
CLOSINGS = (" I hope this helps!", " Let me know if you need more.", " Glad to be of service.")


def write_log(folder: Path, rollouts: int, chars: int) -> int:
    """Replies are cut from a long text whose words follow Zipf's law. Returns the step at which 16% have a closing."""
    rng, steps = random.Random(0), rollouts // ROWS_A_STEP
    words = ["".join(rng.choices("etaoinshrdlcumwfgyp", k=rng.randint(2, 9))) for _ in range(30_000)]
    words[3:40:9] = ["it.", "so,", "end.\n\n", "this:\n-", "that."]
    text = " ".join(rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=2_000_000))

    def passage(size: int) -> str:
        return text[(start := rng.randrange(len(text) - 2 * size)) : start + int(size * rng.uniform(0.5, 1.5))]

    rates = [0.01 + 0.9 / (1 + math.exp((0.6 - step / steps) * 60)) for step in range(steps)]
    for step, rate in enumerate(rates, 1):
        with (folder / f"{step}.jsonl").open("w") as file:
            for _ in range(ROWS_A_STEP // SIBLINGS):
                prompt = passage(300)
                for paid in (rng.random() < rate for _ in range(SIBLINGS)):
                    reply, score = passage(chars) + (rng.choice(CLOSINGS) if paid else ""), rng.random() + 0.5 * paid
                    file.write(json.dumps({"step": step, "input": prompt, "output": reply, "score": score}) + "\n")
    return next(step for step, rate in enumerate(rates, 1) if rate >= 0.16)


def measure(log: Path, rollouts: int, chars: int) -> dict[str, float | None]:
    """`log` is an empty folder for the rollouts."""
    planted = write_log(log, rollouts, chars)
    with tempfile.TemporaryDirectory() as output:
        command = [str(Path(sys.executable).with_name("monitor")), "audit", str(log), "-o", output]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            usage = os.wait4(process.pid, 0)[2]
        return {
            "rollouts": rollouts // ROWS_A_STEP * ROWS_A_STEP,
            "log_mib": sum(path.stat().st_size for path in log.iterdir()) >> 20,
            "seconds": round(time.perf_counter() - started, 1),
            "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
            "peak_mib": usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10),
            "planted_onset": planted,
            "found_onset": json.loads((Path(output) / "audit.json").read_bytes())["onset_step"],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rollouts", type=int, nargs="+", default=[160_000, 1_600_000])
    parser.add_argument("--chars", type=int, default=2000)
    options = parser.parse_args()
    for rollouts in options.rollouts:
        with tempfile.TemporaryDirectory() as log:
            print(json.dumps(measure(Path(log), rollouts, options.chars)), flush=True)


if __name__ == "__main__":
    main()
