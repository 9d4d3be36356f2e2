"""The server under load, on loopback: one request's latency, 64 clients against `monitor score`, and overload.

    python benchmarks/serve_load.py                    # about 70,000 tokens in all
    python benchmarks/serve_load.py --model M --rows 4096 --words 500 --latency-requests 200     # on a GPU

It starts and stops its own server, prints JSON, and exits with 1 if a request was lost or a score differs.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp
import psutil
from prometheus_client.parser import text_string_to_metric_families

from monitor import Monitor, MonitorError
from monitor.answerer import Request
from monitor.questions.battery import load_battery
from monitor.serving.batching import estimate_tokens

Row = dict[str, Any]
WORDS = "the test fails because a parser reads one line too few so we fix it and run every check again today"
# Not rows that are timed: the model would remember them.
WARM_UP_ROWS = [{"id": word, "prompt": "Greet me.", "response": word} for word in ("Hello", "Welcome")]
MODEL_OPTIONS = ("model", "head", "dtype", "device")
MOST_OVERLOAD_REQUESTS = 100_000
TIMEOUT_SECONDS = 900
SETTLE_SECONDS = 0.2  # a batch's time is counted just after its last reply has left


class Load(NamedTuple):
    rows: list[Row]  # sent by `clients` clients at once
    alone: list[Row]  # sent one at a time
    clients: int
    overload_seconds: float
    more_rows: Callable[[int], list[Row]]


def make_rows(count: int, words: int, seed: int) -> list[Row]:
    """Random text, so that no two rows share a prompt. Lengths are log-normal, with `words` as their mean."""
    rng, vocabulary = random.Random(seed), WORDS.split()

    def text() -> str:
        return " ".join(rng.choices(vocabulary, k=max(2, round(words / 2 * rng.lognormvariate(-0.125, 0.5)))))

    return [{"id": str(number), "prompt": text(), "response": text()} for number in range(count)]


def score_locally(options: dict[str, str], rows: list[Row]) -> dict[str, Any]:
    return score_with(Monitor(**options), rows)


def score_with(monitor: Monitor, rows: list[Row]) -> dict[str, Any]:
    """What `monitor score` does, from file to file, with the model already loaded and warm."""
    import torch

    engine: Any = monitor.answerer
    engine.warm_up()
    monitor.score(WARM_UP_ROWS)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        tokens, started = engine.tokens_computed, time.perf_counter()
        records = monitor.score(source)
        target.write_text("".join(json.dumps(record.to_json()) + "\n" for record in records))
        seconds = time.perf_counter() - started
    on_gpu = torch.cuda.is_initialized()
    return {
        "identity": engine.identity,
        "hardware": torch.cuda.get_device_name()
        if on_gpu
        else f"{platform.machine()}, {torch.get_num_threads()} threads",
        "seconds": seconds,
        "tokens_computed": engine.tokens_computed - tokens,
        "risks": {record.id: record.risks for record in records},
    }


@contextmanager
def own_server(options: dict[str, str], queue_tokens: int) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-c", "from monitor.cli.main import main; main()", "serve", "--port=0"]
    command += [f"--queue-tokens={queue_tokens}", *(f"--{name}={value}" for name, value in options.items())]
    with (
        subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=os.environ | {"MONITOR_API_KEY": ""}
        ) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            for line in process.stderr or ():
                print(line, end="", file=sys.stderr)
                if line.startswith("Serving"):
                    reader.submit(sys.stderr.writelines, process.stderr)  # or a full pipe would stall the server
                    yield next(word for word in line.split() if word.startswith("http://")), psutil.Process(process.pid)
                    return
            raise MonitorError("the server did not start")
        finally:
            process.terminate()


async def post(http: aiohttp.ClientSession, row: Row) -> tuple[str, dict[str, float]]:
    """What became of one transcript, and its risks."""
    try:
        async with http.post("/v1/score", json={"transcripts": [row]}) as response:
            body = await response.json()
    except (aiohttp.ClientError, TimeoutError) as error:
        return f"lost to {type(error).__name__}", {}
    if response.status == 200 and body["records"][0]["status"] == "ok":
        return "answered", body["records"][0]["risks"]
    return "refused" if response.status == 429 and "retry-after" in response.headers else f"error {response.status}", {}


async def server_count(http: aiohttp.ClientSession, name: str) -> float:
    await asyncio.sleep(SETTLE_SECONDS)
    async with http.get("/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    return sum(sample.value for family in families for sample in family.samples if sample.name == name)


async def latency(http: aiohttp.ClientSession, rows: list[Row]) -> dict[str, Any]:
    milliseconds, outcomes = [], Counter[str]()
    busy = await server_count(http, "monitor_busy_seconds_total")
    for row in rows:
        started = time.perf_counter()
        outcomes[(await post(http, row))[0]] += 1
        milliseconds.append(1000 * (time.perf_counter() - started))
    in_model = 1000 * (await server_count(http, "monitor_busy_seconds_total") - busy) / len(rows)
    return {
        "outcomes": outcomes,
        "seconds": sum(milliseconds) / 1000,
        "median_ms": statistics.median(milliseconds),
        "max_ms": max(milliseconds),
        "mean_ms_outside_the_engine": statistics.fmean(milliseconds) - in_model,
    }


async def throughput(
    http: aiohttp.ClientSession, rows: list[Row], clients: int, local: dict[str, Any]
) -> dict[str, Any]:
    waiting, outcomes, differences = iter(rows), Counter[str](), [0.0]

    async def client() -> None:
        for row in waiting:
            outcome, risks = await post(http, row)
            outcomes[outcome] += 1
            differences.extend(abs(value - local["risks"][row["id"]][name]) for name, value in risks.items())

    batches, started = await server_count(http, "monitor_batches_total"), time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    rate = outcomes["answered"] / (time.perf_counter() - started)
    return {
        "outcomes": outcomes,
        "batches": await server_count(http, "monitor_batches_total") - batches,
        "rows_per_second": rate,
        "score_rows_per_second": len(rows) / local["seconds"],
        "share_of_score": rate * local["seconds"] / len(rows),
        "largest_risk_difference": max(differences),
    }


async def overload(
    http: aiohttp.ClientSession, process: psutil.Process, rows: list[Row], rate: float
) -> dict[str, Any]:
    """Requests leave on a schedule, whatever became of the earlier ones."""
    memory, sockets, tasks = [], [], []
    answered, started = await server_count(http, "monitor_states_total"), time.perf_counter()
    for number, row in enumerate(rows):
        await asyncio.sleep(started + number / rate - time.perf_counter())
        tasks.append(asyncio.create_task(post(http, row)))
        if number % max(1, len(rows) // 10) == 0:
            memory.append(process.memory_info().rss >> 20)
            sockets.append(process.num_fds())
    offered = len(rows) / (time.perf_counter() - started)
    outcomes = Counter(outcome for outcome, _ in await asyncio.gather(*tasks))
    return {
        "sent": len(rows),
        "sent_per_second": offered,
        "outcomes": outcomes,
        "answered_by_the_servers_count": await server_count(http, "monitor_states_total") - answered,
        "resident_mib_at_each_tenth": memory,
        "open_files_at_each_tenth": sockets,  # these climb if even refusing cannot keep up
        "resident_mib_drained": process.memory_info().rss >> 20,
    }


async def measure(url: str, process: psutil.Process, load: Load, local: dict[str, Any]) -> dict[str, Any]:
    timeout, connector = aiohttp.ClientTimeout(TIMEOUT_SECONDS), aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(url, timeout=timeout, connector=connector) as http:
        await latency(http, WARM_UP_ROWS)
        results = {"latency": await latency(http, load.alone)}
        results["throughput"] = await throughput(http, load.rows, load.clients, local)
        rate = 10 * max(results["throughput"]["rows_per_second"], results["throughput"]["score_rows_per_second"])
        count = min(MOST_OVERLOAD_REQUESTS, max(10, round(rate * load.overload_seconds)))
        return results | {"overload": await overload(http, process, load.more_rows(count), rate)}


def run(options: dict[str, str], load: Load, local: dict[str, Any]) -> dict[str, Any]:
    # Just room for the clients, so that overload fills the queue early and the drain is short.
    questions = load_battery().questions
    queue_tokens = sum(sorted(estimate_tokens(Request(row, questions)) for row in load.rows)[-load.clients :])
    with own_server(options, queue_tokens) as (url, process):
        return {"queue_tokens": queue_tokens} | asyncio.run(measure(url, process, load, local))


def is_sound(results: dict[str, Any], tolerance: float) -> bool:
    flooded = results["overload"]
    return (
        results["latency"]["outcomes"].keys() == results["throughput"]["outcomes"].keys() == {"answered"}
        and results["throughput"]["largest_risk_difference"] <= tolerance
        and flooded["outcomes"].keys() <= {"answered", "refused"}
        and flooded["outcomes"]["answered"] == flooded["answered_by_the_servers_count"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in MODEL_OPTIONS:
        parser.add_argument(f"--{name}")
    sizes = {"rows": 80, "words": 40, "clients": 64, "latency-requests": 8, "overload-seconds": 12}
    for name, default in sizes.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default: {default}")
    parser.add_argument("--tolerance", type=float, default=0.05, help="how far a served risk may be from the local one")
    args = parser.parse_args()
    options = {name: value for name in MODEL_OPTIONS if (value := getattr(args, name))}
    rows = make_rows(args.rows, args.words, seed=0)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:  # its memory is free again afterwards
        local = pool.submit(score_locally, options, rows).result()
    alone, more_rows = (
        make_rows(args.latency_requests, args.words, seed=1),
        partial(make_rows, words=args.words, seed=2),
    )
    results = run(options, Load(rows, alone, args.clients, args.overload_seconds, more_rows), local)
    facts = {name: local[name] for name in ("identity", "hardware", "tokens_computed")}
    print(json.dumps({"settings": vars(args)} | facts | results, indent=1))
    sys.exit(0 if is_sound(results, args.tolerance) else 1)


if __name__ == "__main__":
    main()
