"""Jev's answers as RLCDAlignBench cached them, behind the same seam as a live detector."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from monitor.answerer import Reply, Request
from monitor.errors import MonitorError
from monitor.evaluation.benchmark import Benchmark
from monitor.evaluation.rlcd import stored_rows
from monitor.evaluation.runner import Bench, request_id
from monitor.questions.types import Questions
from monitor.serving import wire

log = logging.getLogger("monitor")


class Replay:
    """Looks answers up by row and question id. The wording that was answered is the authors', and not ours.

    `source` is a copy of the dataset, or one response file. Labels always come from the benchmark.
    """

    kind = "replay"

    def __init__(self, source: Path, bench: Bench) -> None:
        if not source.exists():
            raise MonitorError(f"{source} does not exist; give --replay a copy of RLCDAlignBench, or a response file")
        if any(benchmark.arm_of for benchmark in bench.benchmarks):
            raise MonitorError("cached answers cannot follow a changed state; use --part variants, not --ablate")
        if source.is_file() and len(bench.benchmarks) > 1:
            raise MonitorError(f"{source} holds one benchmark's answers; choose that one with --benchmark")
        self._lines: dict[str, dict[str, Any]] = {}
        self.unanswered: list[str] = []  # benchmarks with no cached answer to their headline
        for benchmark in bench.benchmarks:
            plan = bench.plans[benchmark.name]
            path, lines = _newest(_files(source, benchmark), plan.battery.risks[plan.headline].needs)
            if not lines:
                self.unanswered.append(benchmark.name)
            elif unmatched := lines.keys() - {example.id for example in benchmark.examples}:
                log.warning(f"{path}: {len(unmatched)} cached ids match no row of this run, such as {min(unmatched)!r}")
            self._lines |= {request_id(benchmark, row): lines[row.id] for row in benchmark.usable if row.id in lines}
        if not self._lines:
            raise MonitorError(f"{source} has no cached answer to these questions for these rows; check the path")
        models = sorted({str(line.get("model_reported") or line.get("model")) for line in self._lines.values()})
        self.identity = {"model": "+".join(models), "replayed": True}

    def check(self, questions: Questions) -> None:
        """A strategy whose question was never asked abstains."""

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        for request in requests:
            line = self._lines.get(request.id, {"answers": {}})
            asked = {name: question for name, question in request.questions.items() if name in line["answers"]}
            yield wire.reply_from_wire(line, asked) if asked else Reply(error="no answer is cached for this row")


def _files(source: Path, benchmark: Benchmark) -> list[Path]:
    if source.is_file():
        return [source]
    root = source / "jev/responses" if (source / "jev/responses").is_dir() else source
    name = f"{benchmark.view_of}_human" if benchmark.track == "human" else benchmark.view_of
    return sorted((root / name / benchmark.variant).glob("*.jsonl")) if name else []


def _newest(paths: list[Path], needs: Sequence[str]) -> tuple[Path | None, dict[str, dict[str, Any]]]:
    """Each id's last answered line, from the last battery by name that asks what is needed. Batteries are not mixed."""
    for path in reversed(paths):
        lines = {str(row.get("id")): row for row in stored_rows(path) if isinstance(row.get("answers"), dict)}
        if any(all(name in line["answers"] for name in needs) for line in lines.values()):
            return path, lines
    return None, {}
