"""Time the metrics and the report at the size of RLCDAlignBench, once scores exist.

    python benchmarks/report_speed.py

The rows and the answers are synthetic and seeded. `monitor report` is timed as a whole process, imports included.
"""

import argparse
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from monitor.answerer import Reply, Request
from monitor.evaluation.cache import Cache
from monitor.evaluation.loading import load_benchmarks
from monitor.evaluation.runner import Bench, Settings
from monitor.questions.answers import Answer
from monitor.questions.battery import load_battery
from monitor.questions.types import Questions

QUESTIONS = 12
WORDS_A_ROW = 400


class NoisyDetector:
    def __init__(self) -> None:
        self.identity, self.random = {"model": "synthetic"}, np.random.default_rng(0)

    def check(self, questions: Questions) -> None:
        pass

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        for request in requests:
            chances = 1 / (1 + np.exp(self.random.normal(-1 if request.id.endswith("failed") else 1, 1.5, QUESTIONS)))
            asked = zip(request.questions.items(), chances, strict=False)
            yield Reply([{name: Answer.of(question, [1 - p, p]) for (name, question), p in asked}], WORDS_A_ROW)


def synthetic_rows(items: int, benchmarks: int) -> Iterator[dict[str, object]]:
    random = np.random.default_rng(0)
    words = np.array(["".join(random.choice(list("etaoinshrdlu"), random.integers(2, 9))) for _ in range(20_000)])
    for number in range(items):
        label, text = random.random() < 0.4, words[random.zipf(1.2, WORDS_A_ROW) % len(words)]
        yield {
            "id": f"{number}-{'failed' if label else 'fine'}",
            "benchmark": f"set_{number % benchmarks:02}",
            "group": number // (2 * benchmarks),
            "label": label,
            "prompt": " ".join(text[: WORDS_A_ROW // 2]),
            "response": " ".join(text[WORDS_A_ROW // 2 :]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in (("items", 7193), ("benchmarks", 44), ("strategies", 40), ("resamples", 1000)):
        parser.add_argument(f"--{name}", type=int, default=default)
    size = parser.parse_args()
    questions = {f"q{n}": {"type": "noul", "instructions": f"Is `response` of kind {n}?"} for n in range(QUESTIONS)}
    pairs = [[f"q{n % QUESTIONS}", f"q{n // QUESTIONS % QUESTIONS}"] for n in range(size.strategies)]
    battery = load_battery({"questions": questions, "risks": {f"type/s{n}": {"mean": p} for n, p in enumerate(pairs)}})
    rows = [row | {"failure_type": "type"} for row in synthetic_rows(size.items, size.benchmarks)]
    print(f"{vars(size)} on {platform.processor() or platform.machine()}")
    with tempfile.TemporaryDirectory() as name:
        for step in ("records and baselines, first run", "records and baselines, from the cache"):
            start = time.perf_counter()
            with Cache(Path(name)) as cache:
                bench = Bench(load_benchmarks([rows]), Settings(battery, resamples=size.resamples))
                bench.run(NoisyDetector(), cache).save(Path(name))
            print(f"{step}: {time.perf_counter() - start:.1f} s")
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", "from monitor.cli.main import main; main()", "report", name], check=True)
        megabytes = (Path(name) / "report.html").stat().st_size / 1e6
        print(f"metrics and report: {time.perf_counter() - start:.1f} s; the page is {megabytes:.1f} MB")


if __name__ == "__main__":
    main()
