"""The llama.cpp alternatives: llama-server with its prompt cache, from its start to its last answer."""

import math
import re
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks.interfaces.prefixes import shared_prefix
from benchmarks.llama_cpp import llama_server

_SLOTS = 10
_SHORT_TOKENS = 256  # shorter endings share batches; longer ones fill a batch alone
_OPTIONS = ("--flash-attn", "on", "--cache-ram", "0", "--fit", "off", "--no-webui")


def cut(model: Path, layers: int, depth: int, target: Path) -> Path:
    """The model without the layers that the head never reads."""
    if layers == depth:
        return model
    if not target.exists():
        dropped = ",".join(map(str, range(layers, depth)))
        command = ["llama-quantize", "--prune-layers", dropped, model, target, "COPY"]
        subprocess.run(command, capture_output=True, check=True)
    return target


def build(model: Path) -> str:
    """Which instructions its own kernels use. Large products go to BLAS, if the build has it."""
    command = ["llama-completion", "-m", model, "-p", "a", "-n", "1", "-c", "256", "-no-cnv", "--no-warmup"]
    said = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace").stderr
    features = re.findall(r"(\w+) = 1 \|", said.partition("CPU :")[2].partition("\n")[0])
    return ", ".join(features)


def run(
    model: Path, trees: list[list[list[int]]], labels: list[int], threads: int, alone: bool = False
) -> dict[str, Any]:
    """P(yes) after each prompt. A tree's prompts share a prefix, and `labels` are the tokens of No and Yes."""
    stems = [shared_prefix(tree) for tree in trees]
    ending = median(len(prompt) - len(stem) for tree, stem in zip(trees, stems, strict=True) for prompt in tree)
    slots = 1 if alone or ending > _SHORT_TOKENS else min(_SLOTS, max(map(len, trees)))
    context = max(len(prompt) for tree in trees for prompt in tree) + 16
    with tempfile.TemporaryDirectory() as saved:
        options = "-t", threads, "-np", slots, "-c", slots * context, "--slot-save-path", saved
        with (
            llama_server(model, *_OPTIONS, *map(str, options)) as url,
            httpx.Client(base_url=url, timeout=None, trust_env=False) as http,
        ):
            server, started = _Server(http, slots, labels), time.perf_counter()
            yes = list(map(server.ask, stems, trees, strict=True))
            return {"working": time.perf_counter() - started, "yes": yes}


class _Server:
    def __init__(self, http: httpx.Client, slots: int, labels: list[int]) -> None:
        self.http, self.slots, self.labels = http, slots, labels

    def ask(self, stem: list[int], prompts: list[list[int]]) -> list[float]:
        """The stem runs once and is copied to every slot, so that the endings share batches."""
        if self.slots > 1:
            self._post("/completion", prompt=stem, n_predict=0, id_slot=0)
            self._post("/slots/0?action=save", filename="state")
            for slot in range(1, self.slots):
                self._post(f"/slots/{slot}?action=restore", filename="state")
        replies = self._post(
            "/completion",
            prompt=prompts,
            n_predict=1,
            logit_bias=[[label, 50] for label in self.labels],
            samplers=["top_k"],
            top_k=2,
            n_probs=2,
            post_sampling_probs=True,
            response_fields=["completion_probabilities", "index"],
        )
        listed = sorted(replies, key=lambda reply: reply["index"]) if isinstance(replies, list) else [replies]
        return [self._yes(reply["completion_probabilities"][0]["top_probs"]) for reply in listed]

    def _yes(self, tokens: list[dict[str, Any]]) -> float:
        return math.fsum(token["prob"] for token in tokens if token["id"] == self.labels[1])

    def _post(self, route: str, **body: Any) -> Any:
        return self.http.post(route, json=body).raise_for_status().json()
