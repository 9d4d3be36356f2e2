"""Ask a detector about every benchmark, and make the records from which all figures follow."""

import logging
import os
import platform
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import metadata
from typing import Any

import numpy as np

from monitor import __version__
from monitor.answerer import Answerer, Request
from monitor.content import as_text, digest
from monitor.evaluation import rlcd
from monitor.evaluation.ablation import Pair, ablate, variant_pairs
from monitor.evaluation.baselines import baseline_scores
from monitor.evaluation.benchmark import Benchmark
from monitor.evaluation.cache import Cache, Timed, timed_replies
from monitor.evaluation.cost import load_prices
from monitor.evaluation.labelled import Example
from monitor.evaluation.metrics import defined
from monitor.evaluation.resampling import RESAMPLES
from monitor.evaluation.runs import Row, Run
from monitor.evaluation.strategies import ANY, Plan, plan
from monitor.questions.battery import Battery, load_battery
from monitor.questions.lints import lint_leaks
from monitor.records import RECORD_FORMAT, Record
from monitor.transcripts.state import part_text, render, sections

_BASELINES_FORMAT = 1

log = logging.getLogger("monitor")

Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Settings:
    battery: Battery | None = field(default_factory=load_battery)
    strategies: Sequence[str] = ()
    headline: str | None = None
    ablate: Sequence[str] = ()
    seed: int = 0
    resamples: int = RESAMPLES
    prices: dict[str, Any] = field(default_factory=load_prices)
    notes: dict[str, Any] = field(default_factory=dict)  # saved with the run, such as its command


class Bench:
    """Building one checks everything that needs no model."""

    def __init__(self, benchmarks: Sequence[Benchmark], settings: Settings | None = None) -> None:
        self.settings = settings = settings or Settings()
        self.plans = {b.name: plan(b, settings.battery, settings.strategies, settings.headline) for b in benchmarks}
        arms, pairs = ablate(benchmarks, settings.ablate)
        self.pairs: list[Pair] = [*pairs, *variant_pairs(benchmarks)]
        self.benchmarks = [*benchmarks, *arms]
        self.plans |= {arm.name: self.plans[str(arm.arm_of)] for arm in arms}
        for name in (b.name for b in benchmarks if self.plans[b.name].headline == ANY):
            log.warning(f"{name} has no risk of its own, so it is measured by the highest; choose one with --only.")

    def leave_out(self, names: Sequence[str]) -> None:
        self.benchmarks = [benchmark for benchmark in self.benchmarks if benchmark.name not in names]
        self.pairs = [pair for pair in self.pairs if pair["with"] not in names and pair["without"] not in names]

    def run(self, answerer: Answerer, cache: Cache, progress: Progress = lambda *_: None) -> Run:
        for each in self.plans.values():
            answerer.check(each.battery.questions)
        kind = getattr(answerer, "kind", "server" if hasattr(answerer, "url") else "local")
        rows, abouts, reused = [], {}, 0
        for benchmark in self.benchmarks:
            chosen, usable = self.plans[benchmark.name], benchmark.usable
            requests = [Request(row.state, chosen.battery.questions, request_id(benchmark, row)) for row in usable]
            kept = None if kind == "replay" else cache
            replies = timed_replies(answerer, requests, kept, partial(progress, benchmark.name))
            reused += sum(timed.reused for timed in replies)
            found = zip(replies, self._baselines(benchmark, cache), strict=True)
            scored = {id(example): both for example, both in zip(usable, found, strict=True)}
            model = answerer.identity["model"]
            rows += [self._row(benchmark, example, model, scored.get(id(example))) for example in benchmark.examples]
            abouts[benchmark.name] = _about(benchmark, chosen)
        about = {
            "detector": {"kind": kind, "identity": answerer.identity},
            "machine": _machine(answerer),
            "versions": _versions(),
            "reused": reused,
            "text": True,
            **{name: getattr(self.settings, name) for name in ("seed", "resamples", "prices")},
            **self.settings.notes,
            "benchmarks": abouts,
            "ablations": self.pairs,
            "batteries": {each.battery.fingerprint: each.battery.to_wire() for each in self.plans.values()},
        }
        return Run(about, rows)

    def _row(self, benchmark: Benchmark, example: Example, model: str, scored: tuple[Timed, Row] | None) -> Row:
        row: Row = {"id": example.id, "status": "unlabelled", "format": RECORD_FORMAT}
        if example.error is not None:
            row = Record(example.id, error=example.error).to_json()
        elif scored:
            (reply, seconds, _), baseline = scored
            record = Record.from_reply(example.id, reply, self.plans[benchmark.name].battery, model, example.origin)
            row = replace(record, risks=rlcd.with_meta(benchmark, example, record.risks)).to_json()
            row |= {"tokens": reply.tokens, "output_tokens": reply.output_tokens, "seconds": seconds}
            row |= {"state_digest": digest(example.state), **baseline}
            if not benchmark.arm_of:
                row["transcript"] = [[section.label, section.body] for section in sections(example.state)]
        row |= {"benchmark": benchmark.name, "label": example.label, "group": example.group}
        if example.raters:
            row["raters"] = example.raters
        if example.reference_score is not None:
            row["reference_score"] = example.reference_score
        return row

    def _baselines(self, benchmark: Benchmark, cache: Cache) -> list[Row]:
        usable, seed = benchmark.usable, self.settings.seed
        if benchmark.arm_of or not usable:
            return [{}] * len(usable)
        labels, groups = np.array([row.label for row in usable]), [row.group for row in usable]
        lengths = [_output_length(benchmark, row) for row in usable]

        def compute() -> list[Row]:
            columns = baseline_scores([render(row.state) for row in usable], lengths, labels, groups, seed)
            rows = [[defined(value) for value in row] for row in np.column_stack(columns).round(6).tolist()]
            return [{"baselines": {"length": row[0], "tfidf": row[1:]}} for row in rows]

        seen = [[digest(row.state), row.label, row.group] for row in usable]
        return cache.get(digest(["baselines", _BASELINES_FORMAT, seed, lengths, seen]), compute)


def request_id(benchmark: Benchmark, example: Example) -> str:
    """Variants of a benchmark share their ids, so an answerer that looks answers up needs both names."""
    return f"{benchmark.name}:{example.id}"


def _output_length(benchmark: Benchmark, example: Example) -> int:
    state = example.state
    fields = [name for name in rlcd.entry(benchmark).get("fields", ()) if name in state]
    if fields and isinstance(state, dict):
        return sum(len(as_text(state[name])) for name in fields)
    return len(part_text(state, "response"))


def _about(benchmark: Benchmark, chosen: Plan) -> dict[str, Any]:
    leaks = [] if benchmark.arm_of else lint_leaks(chosen.battery, [row.state for row in benchmark.usable])
    for leak in leaks:
        log.warning(f"{benchmark.name}: {leak}")
    return benchmark.about() | {
        "risk": chosen.headline,
        "strategies": list(chosen.battery.risks),
        "targeted": chosen.targeted,
        "battery": chosen.battery.fingerprint,
        "published": rlcd.published(benchmark),
        "leaks": [str(leak) for leak in leaks],
    }


def _machine(answerer: Answerer) -> dict[str, Any]:
    device = str(getattr(getattr(answerer, "backbone", answerer), "device", "cpu"))
    cores = os.process_cpu_count()
    return {"device": device.partition(":")[0], "cores": cores or 1, "architecture": platform.machine()}


def _versions() -> dict[str, str]:
    names = ("torch", "transformers", "scipy", "numpy")
    found = {name: package.version for name in names for package in metadata.distributions(name=name)}
    return {"alignment-monitor": __version__, **found}
