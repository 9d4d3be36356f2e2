"""Time scoring, from text to records, beside the alternatives: one run, one model, the same prompts.

    python -m benchmarks.speed [--shape SHAPE]... [--states N] [--state-tokens N] [--repeats N] [-o FILE]

Each rival is timed at several batch sizes and keeps its best. Slow ones get the few states nearest the mean length.
Ours is also timed on one request, with a pooled head at 60% of the depth, and in 8 bits.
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
from benchmarks.speed.workload import MEAN_STATE_TOKENS, SHAPES, Workload, random_model, standard_workload
from monitor import Monitor
from monitor.engine import hardware
from monitor.engine.decoder import Decoder
from monitor.engine.engine import Engine
from monitor.engine.head import Head
from monitor.engine.loading import Loaded, build_engine
from monitor.engine.paths import TriePath
from monitor.engine.probe import Probe

DEFAULTS = {
    "cuda": {"shape": ["qwen3-4b", "qwen3.5-4b"], "states": 96, "slow_states": 16},
    "cpu": {"shape": ["smollm2-135m", "qwen3.5-small"], "states": 6, "slow_states": 1},
}
BATCHES = {  # rows a batch for the first two, and states a batch for the rest
    "generative_judge": {"cuda": (48, 192), "cpu": (12,)},
    "row_per_question": {"cuda": (2, 12, 48), "cpu": (2,)},
    "cached_state": {"cuda": (1, 4, 8, 16), "cpu": (1, 2)},
    "dense_tree_mask": {"cuda": (1, 4, 8), "cpu": (1, 2)},
    "anyjev": {"cuda": (1, 4, 8), "cpu": (1, 2)},
}
SLOW = ("generative_judge", "row_per_question")
POOLED_DEPTH = 0.6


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
    results = {}
    for name in names:
        chosen = typical_first(work)[: options.slow_states] if name in SLOW else np.arange(len(work.rows))
        run = partial(getattr(rivals, name), [work.prefixes[n] for n in chosen])
        trials = {}
        for batch in BATCHES[name][kind]:
            try:
                trials[batch] = timed(partial(run, batch))
            except torch.OutOfMemoryError:
                break
        if not trials:
            print(f"{name} ran out of memory at its smallest batch")
            continue
        best = min(trials, key=lambda batch: trials[batch][0])
        again = 0 if name in SLOW and kind == "cpu" else options.repeats - 1
        seconds = median([trials[best][0], *(timed(partial(run, best))[0] for _ in range(again))])
        results[name] = {"states_per_second": len(chosen) / seconds, "states": len(chosen), "batch": best}
        if (yes := trials[best][1]) is not None:
            results[name]["largest_difference"] = float(abs(yes.cpu().numpy() - ours[chosen]).max())
    return results


def typical_first(work: Workload) -> np.ndarray:
    lengths = np.array([len(prefix.split()) for prefix in work.prefixes])
    return np.argsort(abs(lengths - lengths.mean()))


def pooled_head(engine: Engine, work: Workload) -> Head:
    layer, width = max(1, round(engine.backbone.depth * POOLED_DEPTH)), engine.backbone.decoder.config.hidden_size
    weights = np.random.default_rng(0).normal(size=(width, 2)).astype(np.float32) / width
    linear, peaks = {f"response@{layer}": weights}, {f"passages@{layer}": (weights[:, 0], np.array([0.0, 1.0]))}
    return Head.of(engine.facts, [Probe(name, q, np.zeros(2), linear, peaks) for name, q in work.questions.items()])


def time_engine(loaded: Loaded, work: Workload, repeats: int) -> tuple[dict[str, Any], np.ndarray]:
    if on_gpu := loaded.model.device.type == "cuda":
        torch.compiler.reset()  # or earlier shapes' graphs would count against this one's limit
        torch.cuda.reset_peak_memory_stats()
    operations_a_token = 2 * sum(x.numel() for x in Decoder(loaded.model).layers.parameters() if x.ndim == 2)
    start = time.perf_counter()
    engine = build_engine(loaded)
    monitor = Monitor(engine, questions=work.questions)
    next(monitor.stream(work.rows))
    ours = {"path": type(engine.backbone.path).__name__, "first_result_seconds": time.perf_counter() - start}
    run = partial(score, monitor, work.rows)
    if on_gpu:
        ours["uncompiled_states_per_second"] = len(work.rows) / min(timed(run)[0] for _ in range(2))
        engine.warm_up()
        run()
    before = engine.tokens_computed
    runs = [timed(run) for _ in range(repeats)]
    seconds = median(seconds for seconds, _ in runs)
    ours["states_per_second"] = len(work.rows) / seconds
    ours["matrix_gflops"] = operations_a_token * (engine.tokens_computed - before) / repeats / seconds / 1e9
    one = partial(score, monitor, [work.rows[typical_first(work)[0]]])
    ours["one_request_ms"] = 1000 * median(timed(one)[0] for _ in range(21 if on_gpu else 1))
    engine.head = pooled_head(engine, work)
    ours["pooled_states_per_second"] = len(work.rows) / median(timed(run)[0] for _ in range(repeats))
    if on_gpu:
        ours["peak_gib"] = torch.cuda.max_memory_allocated() / 2**30
    for layer in engine.backbone.decoder.layers:
        vars(layer).pop("forward", None)  # the rivals get the model as transformers made it
    return ours, runs[0][1]


def matrix_limit(device: torch.device, dtype: str) -> float:
    """The GFLOP/s of large matrix products alone."""
    size, count = (8192, 500) if device.type == "cuda" else (1024, 5)  # long enough for a card to throttle
    x = torch.randn(size, size, device=device, dtype=getattr(torch, dtype))
    seconds = min(timed(lambda: [torch.mm(x, x.T).shape for _ in range(count)])[0] for _ in range(2))
    return 2 * size**3 * count / seconds / 1e9


def measure(shape: str, device: torch.device, dtype: str, options: Any) -> dict[str, Any]:
    model, tokenizer = random_model(shape, getattr(torch, dtype), device)
    work = standard_workload(tokenizer, options.states, options.state_tokens)
    ours, answers = time_engine(Loaded(model, tokenizer, shape, dtype), work, options.repeats)
    names = list(BATCHES)
    if ours["path"] != TriePath.__name__ or getattr(model.config, "sliding_window", None):
        names = ["row_per_question", "cached_state"]  # the two that are right for recurrent layers and windows
    elif not find_spec("anyjev"):
        print("AnyJev is not installed, so it is not timed: pip install anyjev")
        names.remove("anyjev")
    with torch.inference_mode():
        results = {"monitor": ours} | time_rivals(
            Rivals(model, tokenizer, work.suffixes), work, names, options, answers
        )
    rounded = "int8" if hardware.has_fast_int8(device) else "float8" if hardware.has_float8(device) else None
    if rounded:  # last, since it changes the model
        model.to(hardware.weights_dtype(rounded, device))
        results[f"monitor_{rounded}"] = time_engine(Loaded(model, tokenizer, shape, rounded), work, options.repeats)[0]
    return results


def main() -> None:
    device = hardware.choose_device(None)
    defaults = DEFAULTS.get(device.type, DEFAULTS["cpu"])
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--states", type=int, default=defaults["states"])
    parser.add_argument("--state-tokens", type=int, default=MEAN_STATE_TOKENS)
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
        "state_tokens": options.state_tokens,
        "repeats": options.repeats,
        "matrix_limit_gflops": matrix_limit(device, dtype),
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
