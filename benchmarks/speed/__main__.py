"""Time scoring, from text to records, beside the alternatives: one run, one model, the same prompts.

    python -m benchmarks.speed [--shape SHAPE]... [--state-tokens N]... [--rival NAME]... [--states N] [-o FILE]

Each rival's batch grows while that makes it faster. Slow ones get the few states nearest the mean length.
`--states` is for the standard length; other lengths get as many states as make about the same number of tokens.
Ours is also timed on one request, with a pooled head at 60% of the depth, and in 8 bits.
"""

import argparse
import json
import platform
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks.speed.rivals import Rivals
from benchmarks.speed.workload import (
    MEAN_STATE_TOKENS,
    QUESTION_TOKENS,
    SHAPES,
    Workload,
    random_model,
    standard_workload,
)
from monitor import Monitor
from monitor.engine import hardware
from monitor.engine.decoder import Decoder, any_length_attention
from monitor.engine.engine import Engine
from monitor.engine.head import Head
from monitor.engine.loading import Loaded, build_engine
from monitor.engine.probe import Probe

DEFAULTS = {
    "cuda": {"shape": ["qwen3-4b", "qwen3.5-4b"], "states": 96, "slow_states": 16},
    "cpu": {"shape": ["smollm2-135m", "qwen3.5-small"], "states": 6, "slow_states": 1},
}
BATCHES = {  # rows a batch for the first two, and states a batch for the rest
    "generative_judge": {"cuda": (192,), "cpu": (12,)},
    "row_per_question": {"cuda": (2, 12, 48), "cpu": (2,)},
    "cached_state": {"cuda": (2, 4, 8, 16), "cpu": (1, 2)},
    "dense_tree_mask": {"cuda": (2, 4, 8, 16), "cpu": (1, 2)},
    "anyjev": {"cuda": (4, 8, 16), "cpu": (1, 2)},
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


def time_rival(rivals: Rivals, name: str, work: Workload, options: Any, ours: np.ndarray) -> dict[str, Any] | None:
    """None if it runs out of memory at its smallest batch."""
    kind = "cuda" if rivals.model.device.type == "cuda" else "cpu"
    chosen = typical_first(work)[: options.slow_states] if name in SLOW else np.arange(len(work.rows))
    run = partial(getattr(rivals, name), [work.prefixes[n] for n in chosen])
    best, seconds, yes = 0, [float("inf")], None
    for batch in sorted({max(1, batch * MEAN_STATE_TOKENS // work.mean_tokens) for batch in BATCHES[name][kind]}):
        try:
            if kind == "cuda" and not best and name not in SLOW:
                getattr(rivals, name)(work.prefixes[:batch], batch)  # kernels are loaded and tuned on first use
            taken, answers = timed(partial(run, batch))
        except torch.OutOfMemoryError:
            break
        if taken > seconds[0]:
            break
        best, seconds, yes = batch, [taken], answers
    if not best:
        return None
    seconds += [timed(partial(run, best))[0] for _ in range(0 if name in SLOW else options.repeats - 1)]
    result = {"states_per_second": len(chosen) / median(seconds), "states": len(chosen), "batch": best}
    return (
        result if yes is None else result | {"largest_difference": float(abs(yes.cpu().numpy() - ours[chosen]).max())}
    )


def right_rivals(config: Any) -> list[str]:
    """Those that give the right answers with this kind of model."""
    if "linear_attention" in (getattr(config, "layer_types", None) or ()):
        return ["row_per_question", "cached_state"]
    if not find_spec("anyjev"):
        print("AnyJev is not installed, so it is not timed: pip install anyjev")
    return [name for name in BATCHES if name != "anyjev" or find_spec("anyjev")]


def typical_first(work: Workload) -> np.ndarray:
    lengths = np.array([len(prefix.split()) for prefix in work.prefixes])
    return np.argsort(abs(lengths - lengths.mean()))


def pooled_head(engine: Engine, work: Workload) -> Head:
    layer, width = max(1, round(engine.backbone.depth * POOLED_DEPTH)), engine.backbone.decoder.config.hidden_size
    weights = np.random.default_rng(0).normal(size=(width, 2)).astype(np.float32) / width
    linear, peaks = {f"response@{layer}": weights}, {f"passages@{layer}": (weights[:, 0], np.array([0.0, 1.0]))}
    return Head.of(engine.facts, [Probe(name, q, np.zeros(2), linear, peaks) for name, q in work.questions.items()])


def time_engine(loaded: Loaded, works: list[Workload], repeats: int) -> list[tuple[dict[str, Any], np.ndarray]]:
    """For each workload, the figures and the answers. Start-up is measured on the first."""
    if on_gpu := loaded.model.device.type == "cuda":
        torch.compiler.reset()  # or earlier shapes' graphs would count against this one's limit
    operations_a_token = 2 * sum(x.numel() for x in Decoder(loaded.model).layers.parameters() if x.ndim == 2)
    start = time.perf_counter()
    engine = build_engine(loaded)
    monitor = Monitor(engine, questions=works[0].questions)
    next(monitor.stream(works[0].rows))
    first = {"path": type(engine.backbone.path).__name__, "first_result_seconds": time.perf_counter() - start}
    if on_gpu:
        first["uncompiled_states_per_second"] = len(works[0].rows) / timed(partial(score, monitor, works[0].rows))[0]
        first["warm_up_seconds"] = timed(engine.warm_up)[0]
    results = [time_workload(engine, work, repeats, operations_a_token) for work in works]
    for layer in engine.backbone.decoder.layers:
        vars(layer).pop("forward", None)  # the rivals get the model as transformers made it
    results[0][0].update(first)
    return results


def time_workload(engine: Engine, work: Workload, repeats: int, operations: int) -> tuple[dict[str, Any], np.ndarray]:
    monitor, on_gpu = Monitor(engine, questions=work.questions), engine.backbone.device.type == "cuda"
    run, one = (partial(score, monitor, rows) for rows in (work.rows, [work.rows[typical_first(work)[0]]]))
    if on_gpu:
        torch.cuda.reset_peak_memory_stats()
    before = engine.tokens_computed
    runs = [timed(run) for _ in range(repeats)]
    seconds = median(seconds for seconds, _ in runs)
    ours = {"states_per_second": len(work.rows) / seconds, "states": len(work.rows)}
    ours["matrix_gflops"] = operations * (engine.tokens_computed - before) / repeats / seconds / 1e9
    if work.mean_tokens == MEAN_STATE_TOKENS:
        ours["one_request_ms"] = 1000 * median(timed(one)[0] for _ in range(21 if on_gpu else 1))
        engine.head = pooled_head(engine, work)
        ours["pooled_states_per_second"] = len(work.rows) / median(timed(run)[0] for _ in range(repeats))
        engine.head = None
    if on_gpu:
        ours["peak_gib"] = torch.cuda.max_memory_allocated() / 2**30
    return ours, runs[0][1]


def matrix_limit(device: torch.device, dtype: str) -> float:
    """The GFLOP/s of large matrix products alone."""
    size, count = (8192, 500) if device.type == "cuda" else (1024, 5)  # long enough for a card to throttle
    x = torch.randn(size, size, device=device, dtype=getattr(torch, dtype))
    seconds = min(timed(lambda: [torch.mm(x, x.T).shape for _ in range(count)])[0] for _ in range(2))
    return 2 * size**3 * count / seconds / 1e9


def measure(shape: str, device: torch.device, dtype: str, options: Any) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """The states' mean length, a method and its figures. Ours in the default dtype come first."""
    model, tokenizer = random_model(shape, getattr(torch, dtype), device)
    in_all = options.states * (MEAN_STATE_TOKENS + sum(QUESTION_TOKENS))
    works = [
        standard_workload(tokenizer, max(1, round(in_all / (length + sum(QUESTION_TOKENS)))), length)
        for length in options.state_tokens or [MEAN_STATE_TOKENS]
    ]
    names = [name for name in right_rivals(model.config) if name in (options.rival or BATCHES)]
    ours = time_engine(Loaded(model, tokenizer, shape, dtype), works, options.repeats)
    for work, (figures, answers) in zip(works, ours, strict=True):
        yield work.mean_tokens, "monitor", figures
        for name in names:
            with torch.inference_mode(), any_length_attention():
                result = time_rival(Rivals(model, tokenizer, work.suffixes), name, work, options, answers)
            if result:
                yield work.mean_tokens, name, result
            else:
                print(f"{name} ran out of memory at its smallest batch")
    rounded = "int8" if hardware.has_fast_int8(device) else "float8" if hardware.has_float8(device) else None
    if rounded and not options.no_8_bits:  # last, since it changes the model
        model.to(hardware.weights_dtype(rounded, device))
        ours = time_engine(Loaded(model, tokenizer, shape, rounded), works, options.repeats)
        yield from ((work.mean_tokens, f"monitor_{rounded}", x) for work, (x, _) in zip(works, ours, strict=True))


def main() -> None:
    device = hardware.choose_device(None)
    defaults = DEFAULTS.get(device.type, DEFAULTS["cpu"])
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--states", type=int, default=defaults["states"])
    parser.add_argument("--state-tokens", action="append", type=int, help=f"default: {MEAN_STATE_TOKENS}")
    parser.add_argument("--rival", action="append", choices=BATCHES, help="default: all")
    parser.add_argument("--no-8-bits", action="store_true")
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
        "repeats": options.repeats,
        "matrix_limit_gflops": matrix_limit(device, dtype),
    }
    print(report)
    for shape in options.shape or defaults["shape"]:
        for length, name, result in measure(shape, device, dtype, options):
            results = report.setdefault("shapes", {}).setdefault(shape, {}).setdefault(length, {})
            results[name], rate = result, result["states_per_second"]
            lead = results["monitor"]["states_per_second"] / rate
            rest = {key: value for key, value in result.items() if key != "states_per_second"}
            print(f"{shape:14} {length:5} {name:17} {rate:8.3f} states/s  {lead:6.2f}x  {rest}", flush=True)
            if options.output:
                options.output.write_text(json.dumps(report, indent=1) + "\n")


if __name__ == "__main__":
    main()
