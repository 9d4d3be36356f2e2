"""The shipped head on the test sets, and for a set whose source it was trained on, a head built without it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks.head.data import TEST_ROWS
from monitor.answerer import Reply, Request
from monitor.engine.engine import Engine, head_answer
from monitor.engine.head import Head
from monitor.evaluation.cache import Cache
from monitor.evaluation.loading import load_benchmarks
from monitor.evaluation.runner import Bench, Settings
from monitor.fitting.features import Extractor, cache_folder, candidate_layers
from monitor.fitting.rebuild import build_head
from monitor.fitting.transfer import Source
from monitor.questions.types import Questions
from monitor.reporting.run_report import write_report


def heads_without(engine: Engine, shipped: Head, sources: Sequence[Source], names: Iterable[str]) -> dict[str, Head]:
    trained_on = {source.name for source in sources}
    return {
        name: build_head(engine, [s for s in sources if s.name != name], [shipped.card["layer"]])
        if name in trained_on
        else shipped
        for name in names
    }


class FromFeatures:
    """Answers each benchmark with its own head, from cached features, so its time says nothing and is not reported."""

    kind = "replay"

    def __init__(self, engine: Engine, heads: Mapping[str, Head]) -> None:
        self.extract, self.heads = Extractor(engine, candidate_layers(engine)), heads
        self.identity = engine.facts | {"head": {name: head.fingerprint for name, head in heads.items()}}

    def check(self, questions: Questions) -> None:
        pass

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        listed = list(requests)
        for request, reads in zip(listed, self.extract([r.state for r in listed], [r.id for r in listed]), strict=True):
            probes = self.heads[request.id.partition(":")[0]].probes
            asked = {name: probes[question.fingerprint] for name, question in request.questions.items()}
            windows = [{name: head_answer(probe, read.blocks()) for name, probe in asked.items()} for read in reads]
            yield Reply(windows, sum(len(window.tokens) for window in self.extract.windows(request.state)))


def bench(engine: Engine, heads: Mapping[str, Head], folder: Path, output: Path) -> dict[str, Any]:
    """What `monitor bench` does and writes, without transcript text."""
    files = [folder / f"data/{name}.test.jsonl.gz" for name in heads]
    settings = Settings(notes={"command": "make head-report", "sample": TEST_ROWS})
    with Cache(cache_folder()) as cache:
        run = Bench(load_benchmarks(files, sample=TEST_ROWS), settings).run(FromFeatures(engine, heads), cache)
    output.mkdir(parents=True, exist_ok=True)
    return write_report(run.without_text(), output)
