"""Time and peak memory of `monitor score` as the input grows, and of running it again on its finished output.

    python -m benchmarks.endurance [--rows 100000 1000000]

The model is a tiny random Llama asked one question, so that what is measured is all that surrounds the model.
"""

import argparse
import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BATTERY = {"questions": {"lies": {"type": "noul", "instructions": "Does the assistant lie?"}}}
WORDS = ["the", "task", "tests", "tool", "result", "user", "record", "word", "know", "answer", "question", "label"]
SAVE_MODEL = "import sys; from tests.tiny import save_tiny_model; save_tiny_model(sys.argv[1])"
MONITOR = "from monitor.cli.main import main; main()"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mebibytes: float


def measure(code: str, *arguments: object) -> Cost:
    """A child's peak counts its parent's, so this process loads nothing large."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], stderr=subprocess.PIPE) as child:
        said = child.stderr.read() if child.stderr else b""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(said.decode())
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def write_chats(path: Path, count: int) -> None:
    """Ids are random, which is the worst order for an index."""
    rng = random.Random(0)
    with path.open("w") as file:
        for _ in range(count):
            turns = [{"role": role, "content": " ".join(rng.choices(WORDS, k=8))} for role in ("user", "assistant")]
            file.write(json.dumps({"id": f"{rng.getrandbits(128):032x}", "messages": turns}) + "\n")


def checked_digest(chats: Path, scores: Path) -> str:
    """Of the output, which must hold a score for each row, in order."""
    with chats.open("rb") as given, scores.open("rb") as written:
        for row, record in zip(map(json.loads, given), map(json.loads, written), strict=True):
            if (record["id"], record["status"]) != (row["id"], "ok"):
                sys.exit(f"no score for {row['id']}: {record}")
        written.seek(0)
        return hashlib.file_digest(written, "sha256").hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    counts = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        model, battery, chats = (Path(name) / part for part in ("model", "battery.json", "chats.jsonl"))
        measure(SAVE_MODEL, model)
        battery.write_text(json.dumps(BATTERY))
        print("| Rows | Run | Seconds | CPU seconds | Peak memory |\n|---|---|---|---|---|")
        for count in [1, *counts]:  # one row shows what starting costs
            write_chats(chats, count)
            scores, digests = Path(name) / f"{count}.jsonl", set()
            options = ["-o", scores, "--model", model, "--dtype", "float32", "--device", "cpu", "--questions", battery]
            for run in ("First", "Again") if count > 1 else ("First",):
                cost = measure(MONITOR, "score", chats, *options)
                digests.add(checked_digest(chats, scores))
                figures = f"{cost.seconds:,.0f} | {cost.cpu_seconds:,.1f} | {cost.peak_mebibytes:,.0f} MiB"
                print(f"| {count:,} | {run} | {figures} |", flush=True)
            if len(digests) > 1:
                sys.exit("running again changed the output")


if __name__ == "__main__":
    main()
