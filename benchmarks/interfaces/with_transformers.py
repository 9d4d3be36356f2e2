"""The transformers alternatives. Each runs as a process of its own, which reads a job and prints its result as JSON."""

import copy
import json
import sys
import time
from collections.abc import Iterator
from typing import Any

import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from benchmarks.interfaces.prefixes import shared_prefix
from benchmarks.speed.rivals import Rivals

_WORTH_CACHING = 1 / 10  # of a row: a cache needs a mask, which makes attention slower


def read_states(model: Any, states: list[list[int]], batch_tokens: int) -> torch.Tensor:
    """For a probe, the mean hidden state of each state past the prefix that all share. That prefix runs once."""
    shared = shared_prefix([state[:-1] for state in states]) if len(states) > 1 else []
    opened = model(torch.tensor([shared]), use_cache=True) if shared else {}
    cache_name = "cache" if "cache" in opened else "past_key_values"
    means = torch.empty(len(states), model.config.hidden_size)
    for batch in _batches([len(state) - len(shared) for state in states], batch_tokens):
        width = len(states[batch[-1]])
        known, past = 0, {}
        if len(shared) >= _WORTH_CACHING * width:
            known, past = len(shared), {cache_name: copy.deepcopy(opened[cache_name])}
            past[cache_name].batch_repeat_interleave(len(batch))
        ids = torch.tensor([states[n][known:] + [0] * (width - len(states[n])) for n in batch])  # padded on the right
        hidden = model(ids, use_cache=bool(past), **past).last_hidden_state
        for n, row in zip(batch, hidden, strict=True):
            means[n] = row[len(shared) - known : len(states[n]) - known].mean(0)
    return means


def _batches(lengths: list[int], batch_tokens: int) -> Iterator[list[int]]:
    """Rows of like length, the longest last."""
    batch: list[int] = []
    for n in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and ((len(batch) + 1) * lengths[n] > batch_tokens or lengths[n] > 1.25 * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(n)
    yield batch


@torch.inference_mode()
def run(job: dict[str, Any]) -> dict[str, Any]:
    source, dtype, method = {"revision": job["revision"]}, getattr(torch, job["dtype"]), job["method"]
    tokenizer = AutoTokenizer.from_pretrained(job["model"], **source)
    maker, cut = (AutoModel, {"num_hidden_layers": job["layers"]}) if method == "state" else (AutoModelForCausalLM, {})
    model = maker.from_pretrained(job["model"], dtype=dtype, **cut, **source)
    if method == "load":
        return {"working": 0.0, "yes": None}
    model(torch.tensor([[0]]))  # what a first pass costs is start-up, and must not be scaled up with the work
    prefixes = tokenizer.decode([state for family in job["families"] for state in family])
    started, yes = time.perf_counter(), None
    if method == "state":
        for family in job["families"]:
            read_states(model, family, job["batch_tokens"])
    else:
        rivals = Rivals(model, tokenizer, tokenizer.decode(job["questions"]))
        yes = getattr(rivals, method)(prefixes, 1).tolist()  # larger batches are no faster on a CPU
    return {"working": time.perf_counter() - started, "yes": yes}


if __name__ == "__main__":
    print(json.dumps(run(json.load(sys.stdin))))
