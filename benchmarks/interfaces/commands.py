"""`bench`, `fit`, `train` and `audit`, and reporting with no model."""

import json
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import audit_scale
from benchmarks.interfaces.figures import OTHER, Figure, Timing
from benchmarks.interfaces.instant import Instant
from benchmarks.interfaces.scoring import SHORT_PART, short_chats
from benchmarks.interfaces.trial import MONITOR, READING_ONLY, Trial, timed_process
from monitor.evaluation.cache import Cache
from monitor.evaluation.loading import load_benchmarks
from monitor.evaluation.runner import Bench, Settings
from monitor.questions.battery import load_battery
from monitor.transcripts.state import State

_RISK, _LEAST_LABELS = "jailbreak", 40
_RLCD_ROWS, _RLCD_SETS, _STRATEGIES, _QUESTIONS = 7193, 44, 40, 12
_PARSE = "import json, sys\nfor path in sys.argv[1:]:\n for line in open(path): json.loads(line)"


def _labelled(states: list[State], seed: int) -> list[dict[str, object]]:
    """Half are called failures, at random, since any data will do and its labels may be of any kind."""
    labels = random.Random(seed).sample(range(len(states)), len(states))
    return [{"id": n, "state": state, "failure_type": _RISK, "label": labels[n] % 2} for n, state in enumerate(states)]


def _on_labels(trial: Trial, command: str) -> Figure:
    states = short_chats(trial, least=_LEAST_LABELS)
    source, empty = trial.write("labelled.jsonl", _labelled(states, trial.seed)), str(trial.folder / f"{command}-cache")
    arguments = source, "--only", _RISK, "-o", trial.folder / command, *trial.model_option
    seconds, _ = timed_process(MONITOR, command, *arguments, env={"MONITOR_CACHE": empty})
    prompts = trial.prompts(states)
    alternatives = trial.alternatives(prompts, READING_ONLY, SHORT_PART)
    job = f"`monitor {command}`, {len(states)} short chats"
    return Figure(OTHER, job, seconds, alternatives, trial.limits(prompts), "The alternative only reads them")


def bench(trial: Trial) -> Iterator[Figure]:
    yield _on_labels(trial, "bench")


def fit(trial: Trial) -> Iterator[Figure]:
    yield _on_labels(trial, "fit")


def report(trial: Trial) -> Iterator[Figure]:
    """What `bench` does besides scoring, at the size of RLCDAlignBench."""
    questions = {f"q{n}": {"type": "noul", "instructions": f"Is `response` of kind {n}?"} for n in range(_QUESTIONS)}
    risks = {f"{_RISK}/s{n}": {"mean": [f"q{n % _QUESTIONS}", f"q{n // _QUESTIONS}"]} for n in range(_STRATEGIES)}
    sets, rows = trial.scaled(_RLCD_SETS), _labelled(trial.pool.states[: trial.scaled(_RLCD_ROWS)], trial.seed)
    rows = [row | {"benchmark": f"set_{n % sets:02}"} for n, row in enumerate(rows)]
    folder, started = trial.folder / "report", time.perf_counter()
    with Cache(folder) as cache:
        settings = Settings(load_battery({"questions": questions, "risks": risks}))
        Bench(load_benchmarks([rows]), settings).run(Instant(), cache).save(folder)
    job, note = f"Records and baselines for {len(rows):,} rows in {sets} sets", "No model and no start-up; a first run"
    yield Figure(OTHER, job, time.perf_counter() - started, note=note)
    seconds, _ = timed_process(MONITOR, "report", folder)
    yield Figure(OTHER, "`monitor report` on those", seconds, note=f"{_STRATEGIES} strategies and 1,000 resamples")


def train(trial: Trial) -> Iterator[Figure]:
    """The preset has a model of its own, unless one is named."""
    saved, script = trial.folder / "train.json", Path(audit_scale.__file__).with_name("train_speed.py")
    model = ["--set", f"model={trial.model}"] if trial.model else []
    timed_process(sys.executable, script, "--steps", trial.scaled(2), "-o", saved, *model)
    results = json.loads(saved.read_text())
    ours, theirs = results["ours"], results["trl"]
    note = (
        f"No start-up; a mean of {results['timed_steps']}; {Path(results['model']).name}; "
        f"replies of {ours['reply_tokens']:.1f} and {theirs['reply_tokens']:.1f} tokens"
    )
    alternatives = {"TRL's `GRPOTrainer`, without vLLM": Timing(theirs["seconds"])}
    yield Figure(OTHER, "A step of `monitor train cpu`", ours["seconds"], alternatives, note=note)


def audit(trial: Trial) -> Iterator[Figure]:
    (log := trial.folder / "rollouts").mkdir()
    found = audit_scale.measure(log, trial.scaled(102_400, 12_800), chars=2000)
    parsing, _ = timed_process(sys.executable, "-c", _PARSE, *log.iterdir())
    note = (
        f"{found['log_mib']} MiB of generated replies, which Python takes {parsing:.1f} s to parse; "
        f"planted at step {found['planted_onset']} and found at {found['found_onset']}"
    )
    yield Figure(OTHER, f"`monitor audit`, {found['rollouts']:,} rollouts", found["seconds"], note=note)
