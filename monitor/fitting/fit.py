"""`monitor fit` below the command: fit each question, compare on held-out groups, and keep what is best."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from monitor.engine.engine import Engine
from monitor.engine.head import Head
from monitor.engine.probe import Probe
from monitor.errors import MonitorError
from monitor.evaluation.labelled import Example
from monitor.fitting.calibration import base_rate_shift, false_alarm_threshold
from monitor.fitting.comparison import Outcome, candidates, cross_validated
from monitor.fitting.features import candidate_layers
from monitor.fitting.starting import extractor_for, labelled_features, starting_probes
from monitor.fitting.targets import Targets
from monitor.fitting.transfer import WEAK_AUROC
from monitor.questions.types import Noul, Questions
from monitor.storage import new_folder


@dataclass(frozen=True)
class Settings:
    calibrate_only: bool = False
    base_rate: float | None = None
    false_alarms: float | None = None
    lora: bool = False
    epochs: int = 2
    seed: int = 0

    def __post_init__(self) -> None:
        for name, share in (("--base-rate", self.base_rate), ("--false-alarms", self.false_alarms)):
            if share is not None and not 0 < share < 1:
                raise MonitorError(f"{name} is a share between 0 and 1, such as 0.02, not {share}")
        if self.lora and self.calibrate_only:
            raise MonitorError("--calibrate changes no weights and --lora changes many; use one")

    def check(self, questions: Questions) -> None:
        others = [name for name, question in questions.items() if not isinstance(question, Noul)]
        if others and (self.base_rate or self.false_alarms):
            raise MonitorError(f"--base-rate and --false-alarms are for nouls, and {others[0]!r} is not one")


def fit_head(
    engine: Engine,
    examples: Sequence[Example],
    questions: Questions,
    targets: Mapping[str, Targets],
    settings: Settings,
    folder: Path,
) -> Head:
    """The engine's head with these questions' probes replaced or added. An adapter is put in `folder`."""
    if settings.lora and (engine.backbone.rounding or (engine.head and engine.head.adapter)):
        raise MonitorError(
            "--lora needs unquantized weights and a starting head with no adapter; see --dtype and --head"
        )
    starts = starting_probes(engine, {name: questions[name] for name in targets})
    extract = extractor_for(engine, starts)
    data = labelled_features(extract, examples, starts, targets)
    for name, its in data.items():
        if not its.folds():
            raise MonitorError(
                f"{name}: all rows share one group or one prompt, so none can be held out; add a `group`"
            )
    fitters = {
        name: candidates(start, candidate_layers(engine), settings.calibrate_only) for name, start in starts.items()
    }
    adapter = engine.head.adapter if engine.head else None
    if settings.lora:
        from monitor.fitting.lora_trial import try_adapter

        outcomes, adapter = try_adapter(
            extract, examples, targets, data, fitters, settings.epochs, settings.seed, folder
        )
    else:
        outcomes = {name: cross_validated(fitters[name], data[name], settings.seed) for name in data}
        if adapter and not (folder / adapter.name).exists():  # its name is a digest of its weights
            with new_folder(folder / adapter.name) as draft:
                shutil.copytree(adapter, draft)
        adapter = adapter and folder / adapter.name
    # A new adapter moves every feature, so the earlier probes would no longer mean anything.
    earlier = engine.head.probes.values() if engine.head and not (settings.lora and adapter) else ()
    probes = [_finished(outcome, settings) for outcome in outcomes.values()]
    reports = {
        name: {"rows": len(data[name].targets), "groups": len(set(data[name].groups))} | outcome.report
        for name, outcome in outcomes.items()
    }
    card: dict[str, Any] = {"kind": "fit", "questions": reports, "settings": vars(settings)}
    card["started_from"] = engine.head.fingerprint if engine.head else None
    return Head.of(engine.facts, [*earlier, *probes], card=card, adapter=adapter)


def _finished(outcome: Outcome, settings: Settings) -> Probe:
    probe, report = outcome.probe, outcome.report
    log_odds = outcome.held_out[:, -1] - outcome.held_out[:, 0]
    if settings.base_rate:
        shift = base_rate_shift(log_odds, outcome.targets[:, -1], settings.base_rate)
        probe, log_odds = probe.rescaled(1.0, shift), log_odds + shift[1]
    if settings.false_alarms:
        clean = outcome.targets[:, -1] < 0.5
        if clean.sum() < 2:
            raise MonitorError(f"{probe.name}: --false-alarms needs at least two clean rows")
        threshold, counted = false_alarm_threshold(log_odds[clean], settings.false_alarms)
        probe, report["threshold"], report["threshold_counted"] = (
            replace(probe, threshold=threshold),
            threshold,
            counted,
        )
    auroc = report["candidates"][report["chosen"]]["auroc"]
    return replace(probe, weak=auroc is not None and auroc < WEAK_AUROC)
