"""Rows read a CPU second, and peak memory, on a generated JSON Lines file, beside bare `json.loads`.

python benchmarks/reading.py [--rows 1000000]
"""

import argparse
import json
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import Transcript


def report(name: str, rows: Iterable[object], count: int, kind: type) -> None:
    started = time.process_time()
    assert sum(isinstance(row, kind) for row in rows) == count
    rate = count / (time.process_time() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{name:18}{rate:10,.0f} rows/s   peak so far {peak:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    count, rng = parser.parse_args().rows, random.Random(0)
    messages = [{"role": role, "content": "word " * 40} for role in ("system", "user", "assistant")]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "chats.jsonl"
        with path.open("w") as file:
            for _ in range(count):
                file.write(json.dumps({"id": f"{rng.getrandbits(128):x}", "messages": messages, "label": 0}) + "\n")
        with path.open() as file:
            report("json.loads", map(json.loads, file), count, dict)
        report("read_transcripts", read_transcripts(path), count, Transcript)


if __name__ == "__main__":
    main()
