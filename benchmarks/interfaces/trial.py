"""What the cases share: the model, the data, and ways to time a command and its alternatives."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig

from benchmarks.interfaces import limits, with_llama_cpp
from benchmarks.interfaces.figures import CACHED, LLAMA_CACHED, LLAMA_STATE_ONLY, STATE_ONLY, TREE_MASK, Timing
from benchmarks.interfaces.workloads import Pool
from benchmarks.llama_cpp import gguf_file
from monitor import MonitorError
from monitor.content import digest
from monitor.engine import hardware
from monitor.engine.decoder import FINAL
from monitor.engine.engine import Engine
from monitor.engine.loading import load_engine
from monitor.questions.battery import load_battery
from monitor.questions.types import Questions
from monitor.transcripts.state import State

MONITOR = str(Path(sys.executable).with_name("monitor"))
READING_ONLY = (STATE_ONLY, LLAMA_STATE_ONLY)
_METHODS = {CACHED: "cached_state", TREE_MASK: "dense_tree_mask", STATE_ONLY: "state"}
# As the engine does for itself: no questions to the Hub, and freed memory is kept.
_TUNING = {"HF_HUB_OFFLINE": "1", "MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(512 << 20)}


@dataclass(frozen=True)
class Prompts:
    """The tokens that the engine reads. An alternative is told which states are siblings: those of a family."""

    families: list[list[list[int]]]
    questions: list[list[int]]
    layers: int  # how deep the engine goes
    branches: bool  # whether it runs the questions' tokens
    batch_tokens: int = 1024

    @property
    def states(self) -> list[list[int]]:
        return [state for family in self.families for state in family]

    def first(self, count: int) -> Prompts:
        remaining = iter(self.states[:count])
        return replace(self, families=[kept for its in self.families if (kept := list(islice(remaining, len(its))))])


def timed_process(*command: Any, given: str = "", env: dict[str, str] | None = None) -> tuple[float, str]:
    """Its wall time and what it printed."""
    words, started = list(map(str, command)), time.perf_counter()
    done = subprocess.run(words, input=given, capture_output=True, text=True, env=os.environ | (env or {}))
    if done.returncode:
        raise MonitorError(f"`{' '.join(words)}` ended with status {done.returncode}: {done.stderr[-1500:]}")
    return time.perf_counter() - started, done.stdout


@dataclass
class Trial:
    data: list[Path]
    model: str | None
    gguf: str
    seed: int
    scale: float
    folder: Path

    def __post_init__(self) -> None:
        self.known = hardware.known_model(self.model) if self.model else hardware.SMALL
        self.model_option = ["--model", self.model] if self.model else []
        self.timed: dict[str, tuple[Timing, Any]] = {}

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.data, self.seed)

    @cached_property
    def engine(self) -> Engine:
        return load_engine(self.model, any_question=True)

    @cached_property
    def config(self) -> Any:
        return AutoConfig.from_pretrained(self.known.name, revision=self.known.revision)

    @cached_property
    def rates(self) -> dict[str, float]:
        return limits.product_rates()

    @property
    def best_dtype(self) -> str:
        return max(("float32", "bfloat16"), key=self.rates.__getitem__)

    @cached_property
    def llama_file(self) -> Path | None:
        """None without llama.cpp, or for a model in a folder, which is not converted."""
        usable = shutil.which("llama-server") and not os.path.isdir(self.known.name)
        return gguf_file(self.known.name, self.gguf) if usable else None

    def scaled(self, count: int, least: int = 1) -> int:
        return max(least, round(count * self.scale))

    def size(self, state: State) -> int:
        """Its own tokens, without the instructions."""
        return sum(len(window.tokens) - len(self.engine.encoder.opening) for window in self.engine.windows(state))

    def write(self, name: str, rows: Iterable[dict[str, Any]]) -> Path:
        (path := self.folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    def prompts(self, states: Sequence[State], unfitted: Questions | None = None, siblings: int = 0) -> Prompts:
        """For the default battery and head, or for `unfitted` questions and no head."""
        engine, depth, questions = self.engine, self.config.num_hidden_layers, unfitted or load_battery().questions
        fitted = engine.head and not unfitted
        probes = [engine.head.probes[question.fingerprint] for question in questions.values()] if fitted else []
        layers = max((depth if n == FINAL else n for probe in probes for n in probe.layers), default=depth)
        size = siblings or len(states)
        families = [
            [window.tokens.tolist() for state in states[start : start + size] for window in engine.windows(state)]
            for start in range(0, len(states), size)
        ]
        asked = [engine.ask_as_tokens(question).branches[0].tolist() for question in questions.values()]
        return Prompts(families, asked, layers, not probes or any(probe.reads_answer for probe in probes))

    def work(self, prompts: Prompts, branches: bool | None = None) -> limits.Work:
        endings = prompts.questions if (prompts.branches if branches is None else branches) else [[]]
        whole = (state + ending for state in prompts.states for ending in endings)
        return limits.least_work(whole, self.config, prompts.layers)

    def limits(self, prompts: Prompts) -> dict[str, float]:
        return self.work(prompts).limits(self.rates)

    def alternatives(
        self, prompts: Prompts, names: Iterable[str], first: int | None = None, answers: Any = None, warm: bool = False
    ) -> dict[str, Timing]:
        """Each on the `first` states. Answers are held to those given, or else to the first alternative's."""
        timings, part = {}, prompts.first(first or len(prompts.states))
        for name in names:
            if name in (LLAMA_CACHED, LLAMA_STATE_ONLY) and not self.llama_file:
                continue
            asks = name not in READING_ONLY
            share = self.work(part, asks).operations / self.work(prompts, asks).operations
            if (key := digest([name, vars(part)])) not in self.timed:  # several cases have the same states
                self.timed[key] = self._time(name, part)
            timing, yes = self.timed[key]
            if yes is not None and answers is not None:
                timing = replace(timing, difference=float(abs(np.array(yes) - answers[: len(yes)]).max()))
            answers = yes if answers is None else answers
            timings[name] = Timing(timing.working / share, 0.0 if warm else timing.starting, share, timing.difference)
        return timings

    def with_transformers(self, method: str, **job: Any) -> tuple[float, dict[str, Any]]:
        job |= {"method": method, "model": self.known.name, "revision": self.known.revision, "dtype": self.best_dtype}
        module = "benchmarks.interfaces.with_transformers"
        seconds, printed = timed_process(sys.executable, "-m", module, given=json.dumps(job), env=_TUNING)
        return seconds, json.loads(printed)

    def _time(self, name: str, prompts: Prompts) -> tuple[Timing, Any]:
        if name in _METHODS:
            seconds, result = self.with_transformers(_METHODS[name], **vars(prompts))
        else:
            assert self.llama_file
            depth, asks = self.config.num_hidden_layers, name == LLAMA_CACHED
            model = with_llama_cpp.cut(self.llama_file, depth if asks else prompts.layers, depth, self.folder / "cut")
            labels = [self.engine.encoder.backend.token_to_id(word) for word in ("No", "Yes")]
            asked = [[state + question for question in prompts.questions] for state in prompts.states]
            trees, started = asked if asks else list(map(sorted, prompts.families)), time.perf_counter()
            result = with_llama_cpp.run(model, trees, labels, torch.get_num_threads(), alone=prompts.batch_tokens == 1)
            seconds, result["yes"] = time.perf_counter() - started, result["yes"] if asks else None
        return Timing(result["working"], seconds - result["working"]), result["yes"]
