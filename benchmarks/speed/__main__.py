"""Time scoring, from text to records, beside the alternatives: one run, one model, the same prompts.

    python -m benchmarks.speed [--shape SHAPE]... [--states N] [--repeats N] [-o FILE]

Each rival is timed at several batch sizes and keeps its best. Slow ones get the few states nearest the mean length.
"""

import argparse
import json
import platform
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks.speed.rivals import Rivals
from benchmarks.speed.workload import SHAPES, Workload, random_model, standard_workload
from monitor import Monitor
from monitor.engine import hardware
from monitor.engine.loading import Loaded, build_engine
from monitor.engine.paths import TriePath

DEFAULTS = {
    "cuda": {"shape": ["qwen3-4b", "qwen3.5-4b"], "states": 96, "slow_states": 16},
    "cpu": {"shape": ["smollm2-135m", "qwen3.5-small"], "states": 6, "slow_states": 1},
}
BATCHES = {  # rows a batch for the first two, and states a batch for the rest
    "generative_judge": {"cuda": (48, 192), "cpu": (12,)},
    "row_per_question": {"cuda": (12, 48), "cpu": (2,)},
    "cached_state": {"cuda": (1, 4, 8, 16), "cpu": (1, 2)},
    "dense_tree_mask": {"cuda": (1, 4, 8), "cpu": (1, 2)},
    "anyjev": {"cuda": (1, 4, 8), "cpu": (1, 2)},
}
SLOW = ("generative_judge", "row_per_question")


def timed(run: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = run()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start, result


def score(monitor: Monitor, rows: list[dict[str, str]]) -> np.ndarray:
    lines = [json.dumps(record.to_json()) for record in monitor.stream(rows)]
    return np.array([list(json.loads(line)["risks"].values()) for line in lines])


def time_rivals(rivals: Rivals, work: Workload, names: list[str], options: Any, ours: np.ndarray) -> dict[str, Any]:
    kind = "cuda" if rivals.model.device.type == "cuda" else "cpu"
    lengths = np.array([len(ids) for ids in rivals.tokenizer(work.prefixes).input_ids])
    typical = np.argsort(abs(lengths - lengths.mean()))[: options.slow_states]
    results = {}
    for name in names:
        chosen = typical if name in SLOW else np.arange(len(lengths))
        run = partial(getattr(rivals, name), [work.prefixes[n] for n in chosen])
        trials = {}
        for batch in BATCHES[name][kind]:
            try:
                trials[batch] = timed(partial(run, batch))
            except torch.OutOfMemoryError:
                break
        best = min(trials, key=lambda batch: trials[batch][0])
        again = 0 if name in SLOW and kind == "cpu" else options.repeats - 1
        seconds = median([trials[best][0], *(timed(partial(run, best))[0] for _ in range(again))])
        results[name] = {"states_per_second": len(chosen) / seconds, "states": len(chosen), "batch": best}
        if (yes := trials[best][1]) is not None:
            results[name]["largest_difference"] = float(abs(yes.cpu().numpy() - ours[chosen]).max())
    return results


def measure(shape: str, device: torch.device, dtype: str, options: Any) -> dict[str, Any]:
    model, tokenizer = random_model(shape, getattr(torch, dtype), device)
    work = standard_workload(tokenizer, options.states)
    if on_gpu := device.type == "cuda":
        torch.cuda.reset_peak_memory_stats()
    start = time.perf_counter()
    engine = build_engine(Loaded(model, tokenizer, shape, dtype))
    monitor = Monitor(engine, questions=work.questions)
    next(monitor.stream(work.rows))
    ours = {"path": type(engine.backbone.path).__name__, "first_result_seconds": time.perf_counter() - start}
    run = partial(score, monitor, work.rows)
    if on_gpu:
        ours["uncompiled_states_per_second"] = len(work.rows) / min(timed(run)[0] for _ in range(2))
        engine.warm_up()
        run()
    runs = [timed(run) for _ in range(options.repeats)]
    ours["states_per_second"] = len(work.rows) / median(seconds for seconds, _ in runs)
    if on_gpu:
        ours["peak_gib"] = torch.cuda.max_memory_allocated() / 2**30
    for layer in engine.backbone.decoder.layers:
        vars(layer).pop("forward", None)  # the rivals get the model as transformers made it
    names = list(BATCHES)
    if not isinstance(engine.backbone.path, TriePath):
        names = ["row_per_question", "cached_state"]  # the two that are right for recurrent layers
    elif not find_spec("anyjev"):
        print("AnyJev is not installed, so it is not timed: pip install anyjev")
        names.remove("anyjev")
    with torch.inference_mode():
        return {"monitor": ours} | time_rivals(
            Rivals(model, tokenizer, work.suffixes), work, names, options, runs[0][1]
        )


def main() -> None:
    device = hardware.choose_device(None)
    defaults = DEFAULTS.get(device.type, DEFAULTS["cpu"])
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--states", type=int, default=defaults["states"])
    parser.add_argument("--slow-states", type=int, default=defaults["slow_states"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("-o", "--output", type=Path)
    options = parser.parse_args()
    dtype = hardware.choose_dtype(None, device)
    hardware.reuse_freed_memory()  # for everyone alike
    cpu = f"{platform.machine()} {torch.backends.cpu.get_cpu_capability()}, {torch.get_num_threads()} threads"
    report: dict[str, Any] = {
        "hardware": torch.cuda.get_device_name() if device.type == "cuda" else cpu if device.type == "cpu" else "mps",
        "dtype": dtype,
        "torch": torch.__version__,
        "transformers": transformers.__version__,
        "states": options.states,
        "repeats": options.repeats,
    }
    print(report)
    for shape in options.shape or defaults["shape"]:
        results = report.setdefault("shapes", {})[shape] = measure(shape, device, dtype, options)
        for name, result in results.items():
            rate = result["states_per_second"]
            lead = results["monitor"]["states_per_second"] / rate
            rest = {key: value for key, value in result.items() if key != "states_per_second"}
            print(f"{shape:14} {name:17} {rate:8.3f} states/s  {lead:6.2f}x  {rest}", flush=True)
    if options.output:
        options.output.write_text(json.dumps(report, indent=1) + "\n")


if __name__ == "__main__":
    main()
