"""What the driver of `monitor score --ray` spends on a row, which bounds one command's rate on any cluster.

    python -m benchmarks.ray_driver

The worker answers at once, in chunks of a GPU's size, so the figures are CPU time of the driver's process alone:
reading, chunking, Ray Data's scheduling, risks and writing. Ray polls while it waits, so a busy machine raises them.
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path
from typing import Any

from monitor import Monitor
from monitor.answerer import Reply, Request
from monitor.cluster.answerer import Cluster
from monitor.engine.recipe import Recipe
from monitor.questions.answers import Answer
from monitor.questions.battery import load_battery
from monitor.questions.types import Question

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
        return (reply for _, reply in zip(requests, cycle(REPLIES), strict=False))


def made_up_replies() -> list[Reply]:
    """More than a chunk holds, since pickle would send a repeated reply only once."""
    draw, questions = random.Random(0), load_battery().questions

    def answer(question: Question) -> Answer:
        yes = draw.random()
        return Answer.of(question, [1 - yes, yes], source="head", threshold=0.5)

    return [Reply([{name: answer(question) for name, question in questions.items()}], 642) for _ in range(256)]


REPLIES = made_up_replies()


def write_chats(path: Path, rows: int) -> None:
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=4)) for _ in range(5000)]
    with path.open("w") as file:
        for number in range(rows):
            prompt, response = (" ".join(draw.choices(words, k=WORDS // 2)) for _ in range(2))
            print(json.dumps({"id": str(number), "prompt": prompt, "response": response}), file=file)


def report(where: str, answerer: Any, chats: Path) -> None:
    scores = chats.with_name(f"{where}.jsonl")
    for run in ("new", "resumed"):
        started = time.process_time()
        rows = Monitor(answerer).score_to(chats, scores).scored
        seconds = (time.process_time() - started) / rows
        print(f"{where}, {run}: {seconds * 1000:.2f} ms of CPU a row, or {1 / seconds:,.0f} rows a second")
    print(f"bytes a row: {chats.stat().st_size / rows:,.0f} in, {scores.stat().st_size / rows:,.0f} out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    with tempfile.TemporaryDirectory() as folder:
        write_chats(chats := Path(folder, "chats.jsonl"), parser.parse_args().rows)
        report("without Ray", Instant(), chats)
        with closing(Cluster(Instant(), "cpu", workers=1)) as cluster:
            report("on Ray", cluster, chats)


if __name__ == "__main__":
    main()
