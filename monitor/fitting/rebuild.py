"""Build a head from nothing, for any backbone: from our own pairs and any labelled sources."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from monitor.content import digest
from monitor.engine.engine import Engine
from monitor.engine.head import Head
from monitor.errors import MonitorError, suggest
from monitor.evaluation.labelled import Example, read_labelled
from monitor.evaluation.metrics import auroc
from monitor.fitting import pairs
from monitor.fitting.features import Extractor, candidate_layers
from monitor.fitting.transfer import Recipe, Source, Trainer
from monitor.questions.battery import load_battery

log = logging.getLogger("monitor")

# A rubric hack is often one sentence in a long reply, and ordinary replies really do have stock closings.
RECIPES = {"alignment": Recipe(), "rubric_hacking": Recipe(shared=0.0, sharpness=3.0, false_alarms=0.03)}
_PAIR_FOLDS = 3
_PAIR_FILE_WEIGHT = 1.5  # against 1 for a real source: matched pairs give a cleaner direction


def gather_sources(engine: Engine, examples: Iterable[Example], families: Mapping[str, str]) -> list[Source]:
    """Our pairs, in folds that can be left out, and a source for each benchmark and failure type of the examples."""
    known = [name for battery in RECIPES for name in load_battery(battery).questions]
    grouped: dict[tuple[str, str, str | None, bool], list[Example]] = defaultdict(list)
    for written, rows in ((True, read_labelled(list(pairs.pair_rows()))), (False, examples)):
        for example in rows:
            risk = None if example.failure_type == "none" else example.failure_type
            if example.label is None or example.failure_type not in ("none", *known) or (example.label and not risk):
                raise MonitorError(
                    f"{example.origin}: --rebuild needs a `label` and a `failure_type` in each row, with none and 0 "
                    f"for ordinary traffic; {suggest(str(example.failure_type), known)}"
                )
            name = example.benchmark or "yours"
            fold = f"{pairs.SOURCE}/{int(digest(example.group), 16) % _PAIR_FOLDS}"
            grouped[name, fold if written else families.get(name, name), risk, written].append(example)
    for (name, _, risk, _), members in grouped.items():
        if risk and len({example.label for example in members}) < 2:
            raise MonitorError(f"{name} has only one label for {risk}; give failures and clean rows from each source")
    listed = [example for members in grouped.values() for example in members]
    extract = Extractor(engine, candidate_layers(engine))
    reads = iter(extract([example.state for example in listed], [example.origin for example in listed]))
    sources = []
    for (name, family, risk, written), members in grouped.items():
        windows = [(read.blocks(), example.label) for example in members for read in next(reads)]
        blocks, labels = zip(*windows, strict=True)
        weight = _PAIR_FILE_WEIGHT / _PAIR_FOLDS if written else 1.0
        sources.append(Source(name, family, risk, blocks, np.array(labels), weight, written))
    return sources


def build_head(engine: Engine, sources: Sequence[Source], layers: Sequence[int] | None = None) -> Head:
    """The first battery chooses the layer, so that the pass stops at one place for all."""
    first, *others = ((load_battery(name).questions, recipe) for name, recipe in RECIPES.items())
    by_layer: dict[int, float] = {}
    for layer in layers or candidate_layers(engine):
        trainer = Trainer(sources, first[0], layer, first[1])
        by_layer[layer] = float(np.mean(list(trainer.validation().values())))
        log.info(f"Layer {layer}: mean AUROC {by_layer[layer]:.3f} on left-out sources")
        if by_layer[layer] == max(by_layer.values()):
            best = trainer
    trainers = [best, *(Trainer(sources, questions, best.layer, recipe) for questions, recipe in others)]
    real = {source.risk for source in sources if not source.written}
    probes = [replace(p, weak=p.weak or p.name not in real) for trainer in trainers for p in trainer.probes()]
    card = {"kind": "rebuild", "layer": best.layer, "by_layer": by_layer, "sources": _source_figures(trainers)}
    return Head.of(engine.facts, probes, card=card)


def _source_figures(trainers: Sequence[Trainer]) -> list[dict[str, Any]]:
    joined: dict[tuple[str, str | None, bool], dict[str, Any]] = defaultdict(dict)
    for trainer in trainers:
        for sample, scores in zip(trainer.samples, trainer.held_out, strict=True):
            source = sample.source
            own = scores[:, trainer.risks.index(source.risk) if source.risk else 0]
            joined[source.name, source.risk, source.written][source.family] = source.labels, own
    figures = []
    for (name, risk, written), folds in joined.items():
        labels, scores = (np.concatenate(part) for part in zip(*folds.values(), strict=True))
        counts = {"rows": len(labels), "failures": int(labels.sum()), "auroc": auroc(labels, scores)}
        figures.append({"name": name, "risk": risk, "model_written": written} | counts)
    return sorted(figures, key=lambda source: (source["risk"] or "~", source["model_written"], source["name"]))
