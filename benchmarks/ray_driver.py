"""What the driver of `monitor score --ray` spends on a row, which bounds one command's rate on any cluster.

    python -m benchmarks.ray_driver

The worker answers at once, in chunks of a GPU's size, so the figures are CPU time of the driver's process alone:
reading, chunking, Ray Data's scheduling, risks and writing.
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from monitor import Monitor
from monitor.answerer import Reply, Request
from monitor.cluster.answerer import Cluster
from monitor.engine.recipe import Recipe
from monitor.questions.answers import Answer

WORDS = 520  # about 2,600 characters, or the standard workload's 642 tokens


class Instant(Recipe):
    """A recipe that is its own engine."""

    pack_tokens, weak_risks = 12_288, frozenset()

    @property
    def identity(self) -> dict[str, Any]:
        return {"model": "instant", "dtype": "float32"}

    def load(self, device: str | None, threads: int | None = None) -> Any:
        return self

    def check(self, questions: object) -> None:
        pass

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        for request in requests:
            answers = {}
            for name, question in request.questions.items():
                weights = [random.random() for _ in question.outcomes]
                answers[name] = Answer.of(question, [weight / sum(weights) for weight in weights], source="head")
            yield Reply([answers], 642)


def write_chats(path: Path, rows: int) -> None:
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=4)) for _ in range(5000)]
    with path.open("w") as file:
        for number in range(rows):
            prompt, response = (" ".join(draw.choices(words, k=WORDS // 2)) for _ in range(2))
            print(json.dumps({"id": str(number), "prompt": prompt, "response": response}), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder, closing(Cluster(Instant(), "cpu", workers=1)) as cluster:
        chats, scores = Path(folder, "chats.jsonl"), Path(folder, "scores.jsonl")
        write_chats(chats, rows)
        for name in ("new", "resumed"):
            started = time.process_time()
            summary = Monitor(cluster).score_to(chats, scores)
            seconds = (time.process_time() - started) / summary.scored
            print(f"{name}: {seconds * 1000:.2f} ms of CPU a row, or {1 / seconds:,.0f} rows a second")
        print(f"bytes a row: {chats.stat().st_size / rows:,.0f} in, {scores.stat().st_size / rows:,.0f} out")


if __name__ == "__main__":
    main()
