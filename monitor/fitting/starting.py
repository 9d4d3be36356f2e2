"""Where a fit starts: each question's present probe, and the features of the labelled rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from monitor.content import digest
from monitor.engine.engine import Engine
from monitor.engine.probe import Probe
from monitor.evaluation.labelled import Example
from monitor.fitting.features import Extractor, candidate_layers
from monitor.fitting.supervised import Labelled
from monitor.fitting.targets import Targets
from monitor.questions.types import Questions
from monitor.transcripts.state import sections


def starting_probes(engine: Engine, questions: Questions) -> dict[str, Probe]:
    known = engine.head.probes if engine.head else {}
    return {
        name: replace(known[q.fingerprint], name=name) if q.fingerprint in known else Probe.of_label_tokens(name, q)
        for name, q in questions.items()
    }


def extractor_for(engine: Engine, starts: Mapping[str, Probe]) -> Extractor:
    layers = {*candidate_layers(engine), *(layer for probe in starts.values() for layer in probe.layers)}
    return Extractor(engine, sorted(layers), {name: p.question for name, p in starts.items() if p.reads_answer})


def labelled_features(
    extract: Extractor, examples: Sequence[Example], probes: Mapping[str, Probe], targets: Mapping[str, Targets]
) -> dict[str, Labelled]:
    needed = sorted({row for its in targets.values() for row in its.rows})
    found = extract([examples[row].state for row in needed], [examples[row].origin for row in needed])
    reads = dict(zip(needed, found, strict=True))
    return {
        name: Labelled(
            [[read.blocks(probes[name].question.fingerprint) for read in reads[row]] for row in its.rows],
            its.distributions,
            np.array([group_of(examples[row]) for row in its.rows]),
        )
        for name, its in targets.items()
    }


def group_of(example: Example) -> str:
    """Without a `group`, attempts at one task form one, so that no fold is tested on a task that it was taught."""
    if example.has_group:
        return example.group
    found = sections(example.state)
    task = [section.body for section in found if section.part == "task" or section.label == "context"]
    task = task or [section.body for section in found if section.part == "input"]
    return digest(task) if any(task) else example.id
