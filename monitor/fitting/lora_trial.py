"""Is an adapter worth keeping? It costs too much to cross-validate, so all is judged on a fifth of the groups."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from monitor.arrays import Array
from monitor.errors import MonitorError
from monitor.evaluation.labelled import Example
from monitor.fitting.comparison import Outcome, compare
from monitor.fitting.features import Extractor, candidate_layers
from monitor.fitting.lora import Lesson, train_adapter
from monitor.fitting.starting import labelled_features
from monitor.fitting.supervised import Fitter, Labelled, out_of_fold, predict, recalibrate
from monitor.fitting.targets import Targets

_MIN_ROWS = 50


def try_adapter(
    extract: Extractor,
    examples: Sequence[Example],
    targets: Mapping[str, Targets],
    data: Mapping[str, Labelled],
    fitters: Mapping[str, Mapping[str, Fitter]],
    epochs: int,
    seed: int,
    folder: Path,
) -> tuple[dict[str, Outcome], Path | None]:
    """The outcomes with the adapter and its folder, or those without it and None. The engine keeps the adapter."""
    engine, layer, is_test = extract.engine, max(candidate_layers(extract.engine)), _held_out(data, seed)
    lessons: dict[tuple[int, int], Lesson] = {}
    for name, its in data.items():
        for n in np.flatnonzero(~is_test[name]).tolist():
            row = targets[name].rows[n]
            for k, window in enumerate(extract.windows(examples[row].state)):
                lessons.setdefault((row, k), Lesson(window, its.windows[n][k], {})).targets[name] = its.targets[n]
    questions = {name: its["before"](data[name]).question for name, its in fitters.items()}
    draft = folder / ".adapter.partial"
    probes = train_adapter(engine, list(lessons.values()), questions, layer, epochs, seed, draft)
    adapter = folder / f"adapter-{hashlib.sha256((draft / 'adapter_model.safetensors').read_bytes()).hexdigest()[:16]}"
    engine.facts["adapter"] = adapter.name
    unseen = {name: Targets(t.rows[is_test[name]], t.distributions[is_test[name]]) for name, t in targets.items()}
    adapted = labelled_features(Extractor(engine, [layer]), examples, probes, unseen)

    frozen, tuned = {}, {}
    for name, its in data.items():
        train, test = its[np.flatnonzero(~is_test[name])], its[np.flatnonzero(is_test[name])]
        held_out = {label: predict(fit(train), test.windows) for label, fit in fitters[name].items()}
        calibrate = partial(recalibrate, probes[name])
        with_lora = out_of_fold(calibrate, adapted[name], seed)
        report = compare(held_out | {"lora": with_lora}, test.targets, test.groups)
        best = compare(held_out, test.targets, test.groups)["chosen"]
        frozen[name] = Outcome(fitters[name][best](its), held_out[best], test.targets, report | {"chosen": best})
        tuned[name] = Outcome(calibrate(adapted[name]), with_lora, test.targets, report | {"chosen": "lora"})
    if _loss(tuned) >= _loss(frozen):  # one adapter serves every question, so it wins or loses as a whole
        shutil.rmtree(draft)
        return frozen, None
    shutil.rmtree(adapter, ignore_errors=True)
    return tuned, draft.rename(adapter)


def _held_out(data: Mapping[str, Labelled], seed: int) -> dict[str, Array]:
    groups = np.unique(np.concatenate([its.groups for its in data.values()]))
    held = np.random.default_rng(seed).permutation(groups)[: len(groups) // 5]
    is_test = {name: np.isin(its.groups, held) for name, its in data.items()}
    for name, test in is_test.items():
        if len(test) < _MIN_ROWS or test.all() or len(set(data[name].groups[test])) < 2:
            raise MonitorError(f"{name}: --lora needs {_MIN_ROWS} labels in ten groups or more; fit without it")
    return is_test


def _loss(outcomes: Mapping[str, Outcome]) -> float:
    return sum(o.report["candidates"][o.report["chosen"]]["log_loss"] for o in outcomes.values())
