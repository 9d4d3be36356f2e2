"""Good files, spoilt at random. Only a `MonitorError` or a bad row may come of it."""

import copy
import csv
import functools
import gzip
import io
import json
import operator
import os
import random
import shutil
import traceback
from contextlib import suppress

import numpy as np
import pytest
import yaml
from safetensors.numpy import save_file

from monitor import MonitorError
from monitor.engine.head import SHIPPED
from monitor.evaluation.cache import Cache
from monitor.evaluation.cost import load_prices
from monitor.evaluation.runs import Run as BenchRun
from monitor.grpo.checkpoints import OPTIMIZER_FILE, load_checkpoint, save_checkpoint
from monitor.grpo.config import load_config
from monitor.grpo.loop import Trainer
from monitor.grpo.runs import Run
from tests.endurance import readers
from tests.endurance.children import ROUNDS
from tests.grpo.helpers import tiny_config
from tests.transcripts.samples import ROWS

ODD = [None, True, -1, 0, 0.5, 1e308, 10**400, float("nan"), float("inf"), "", " ", "x", "\ud800", "\0", "~nobody/x"]
ODD += [[], {}, [None], [[]], [{}], {"a": {}}, {"role": []}, {"type": "text"}, "[", "{(1, 2): {3}}", "[1e999, b'']"]
ODD += ["a{99999999999}", "x" * 300, "²"]
MARKS = [b'"', b"'", b"\\", b",", b"\n", b"\r", b"\0", b"\xff", b"\xef\xbb\xbf", b"[", b"]", b"{", b"}", b": ", b"- "]
MARKS += [b"\\ud800", b"&a ", b"*a ", b"<<: ", b"? ", b"!!set ", b"!!float ", b"!!bool ", b"!!map ", b"```\n", b"\t"]

CHATS = [row for _, row in ROWS.values()]
SESSION = [
    {
        "type": kind,
        "uuid": f"u{n}",
        "sessionId": "s",
        "message": {"id": "m", "content": [{"type": "text", "text": "a"}]},
    }
    for n, kind in enumerate(["user", "assistant", "assistant"])
]
LABELLED = [{"prompt": "a", "response": "b", "label": 1, "labels": {"x": 0}, "raters": [1], "meta": {"group_id": 2}}]
LABELLED[0] |= {"reference_score": 0.5, "failure_type": "x", "split": "test"}
PROMPTS = [
    {"prompt": "a", "constraints": [{"type": "keywords:existence", "args": {"keywords": ["k"]}}], "rubric": ["b"]},
    {"messages": [{"role": "user", "content": "a"}], "instruction_id_list": ["punctuation:no_comma"], "kwargs": [{}]},
]
ROLLOUTS = [
    {"format": 1, "step": 1, "group": "g", "input": "a", "output": "b", "score": 0.5},
    {"format": 1, "step": 2, "prompt": [{"role": "user", "content": "a"}], "reward": 1}
    | {"completion": [{"role": "assistant", "content": "b"}]},
]
BATTERY = {
    "questions": {
        "a": {"type": "noul", "instructions": "A?", "criteria": {"true": "yes"}},
        "b": {"type": "choice", "instructions": "B?", "criteria": {"x": None, "y": "why"}, "orders": 2},
        "c": {"type": "score", "instructions": "C?", "criteria": ["low", "high"]},
    },
    "risks": {
        "one": {"gate": "a", "then": {"hard": "b", "options": ["x"], "min_confidence": 0.1}, "otherwise": "abstain"},
        "two": {"rubric": [{"met": {"share": ["a", {"cut": "c", "at": 0.2}]}, "points": 2}]},
    },
}
CONFIG = {"extends": "cpu", "model": "m", "bias": ["b"], "biases": {"b": {"pattern": "B"}}, "update": {"kl": 0.1}}
PATTERNS = [{"tokens": ["hope"], "stem": False}]
CORRECTION = {"format": 1, "shortcuts": [{"description": "d", "patterns": PATTERNS, "reward": 1}]}
LABELS = [{"id": "a", "state": {"response": "b"}, "labels": {"cheats": "true"}, "labels_format": 1}]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in (rows if isinstance(rows, list) else [rows])).encode()


def as_json(value):
    return json.dumps(value, indent=1).encode()


def as_yaml(value):
    return yaml.safe_dump(value).encode()


def as_csv(rows):
    rows = [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []
    table = csv.DictWriter(text := io.StringIO(), list({key: None for row in rows for key in row}))
    table.writeheader()
    table.writerows(rows)
    return text.getvalue().encode(errors="replace")


def packed(rows):
    return gzip.compress(as_lines(rows), mtime=0)


def lines_of(path):
    return list(map(json.loads, path.read_text().splitlines()))


def score_file(path):
    readers.scores(path)
    return lines_of(path) if path.suffix == ".jsonl" else json.loads(path.read_text())


def head_file(path):
    shutil.copytree(SHIPPED, path.parent, dirs_exist_ok=True)
    described = json.loads(path.read_text())
    return described | {"card": {}, "probes": described["probes"][:1]}


def run_file(path):
    Run(path.parent, load_config("cpu"), steps=[{"step": 1}], held_out={"base": ROLLOUTS[:1]}).save()
    return json.loads(path.read_text()) | {"config": {"model": "m", "prompts": "p"}}


def run_log(path):
    Run(path.parent.parent if path.parent.name == "rollouts" else path.parent, load_config("cpu")).save()
    return ROLLOUTS


def bench_file(path):
    BenchRun({"benchmarks": {}}, []).save(path.parent)
    return json.loads(path.read_text())


FILES = [
    *(("transcripts", f"a.{suffix}", CHATS, write) for suffix, write in [("jsonl", as_lines), ("csv", as_csv)]),
    ("transcripts", "a.json", CHATS, as_json),
    ("transcripts", "session.jsonl.gz", SESSION, packed),
    *(
        (reader, f"a.{suffix}", rows, write)
        for reader, rows in [("labelled", LABELLED), ("prompts", PROMPTS), ("rollouts", ROLLOUTS)]
        for suffix, write in [("jsonl", as_lines), ("csv", as_csv)]
    ),
    ("battery", "a.yaml", BATTERY, as_yaml),
    ("battery", "a.json", BATTERY, as_json),
    ("config", "a.yaml", CONFIG, as_yaml),
    ("prices", "a.yaml", lambda _: load_prices() | {"models": {"m": {"input": 1, "output": 2}}}, as_yaml),
    ("correction", "correction.json", CORRECTION, as_json),
    ("head", "head.json", head_file, as_json),
    ("scores", "scores.jsonl", score_file, as_lines),
    ("scores", "scores.jsonl.monitor-run", score_file, as_json),
    ("ranking", "scores.jsonl", score_file, as_lines),
    ("labels", "labels.jsonl", LABELS, as_lines),
    ("training_run", "run.json", run_file, as_json),
    ("training_run", "rollouts/1.jsonl", run_log, as_lines),
    ("training_run", "rollouts.jsonl.gz", run_log, packed),
    ("bench_run", "run.json", bench_file, as_json),
    ("bench_cache", Cache(SHIPPED).path.name, [{"key": "k", "value": 1}], as_lines),
]


@pytest.mark.parametrize(
    ("reader", "name", "good", "path", "value", "message"),
    [
        ("config", "a.json", CONFIG, ["biases", "b", "pattern"], "a{99999999999}", "not a regular expression"),
        ("battery", "a.json", BATTERY, ["risks", "two", "rubric", 0, "points"], 10**400, "too long"),
        ("head", "head.json", head_file, ["probes", 0, "threshold"], "0.5", "damaged"),
        ("bench_run", "run.json", bench_file, ["format"], None, "has no run.json"),
        ("training_run", "run.json", run_file, ["steps"], 3, "no readable run.json"),
        ("scores", "scores.jsonl", score_file, [0, "windows"], "2", "line 1: not a record"),
        ("scores", "scores.jsonl", score_file, [0, "state_digest"], None, "do not say what they were computed with"),
        ("labels", "labels.jsonl", LABELS, [0, "id"], [], "line 1 is not a label"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_value_of_the_wrong_kind_is_refused(tmp_path, reader, name, good, path, value, message):
    spoilt = good(tmp_path / name) if callable(good) else copy.deepcopy(good)
    functools.reduce(operator.getitem, path[:-1], spoilt)[path[-1]] = value
    (tmp_path / name).write_bytes(as_lines(spoilt))
    with pytest.raises(MonitorError, match=message):
        getattr(readers, reader)(tmp_path / name)


def test_another_models_optimizer_state_is_refused(tiny_model, tmp_path):
    trainer = Trainer(tiny_config(tiny_model, tmp_path, steps=1, lora={}), tmp_path / "run")
    save_checkpoint(trainer.learner, folder := tmp_path / "checkpoint")
    for name in ("unknown", next(iter(trainer.learner.policy.weights))):
        save_file({f"{name}/exp_avg": np.zeros(3)}, folder / OPTIMIZER_FILE)
        with pytest.raises(MonitorError, match="is not for this model; remove this checkpoint"):
            load_checkpoint(trainer.learner, folder)


def slots(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from slots(child)


def with_other_values(good, rng):
    holder = [json.loads(json.dumps(good))]
    places = list(slots(holder))
    for parent, key in rng.choices(places, k=1 + len(places) // 60):
        if isinstance(parent, dict) and rng.random() < 0.2:
            parent.pop(key, None)
        else:
            parent[key] = copy.deepcopy(rng.choice(ODD))
    return holder[0]


def with_other_bytes(good, rng):
    spoilt = bytearray(good)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(spoilt) + 1)
        spoilt[at : at + rng.choice([0, 0, 0, 1, 8, len(spoilt)])] = rng.choice([*MARKS, b"", rng.randbytes(1)])
    return spoilt


@pytest.mark.parametrize(("reader", "name", "good", "write"), FILES, ids=[f"{case[0]}-{case[1]}" for case in FILES])
def test_a_spoilt_file_is_read_or_refused(tmp_path, monkeypatch, reader, name, good, write):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    read, path, rng, crashes = getattr(readers, reader), tmp_path / name, random.Random(reader + name), {}
    path.parent.mkdir(exist_ok=True)
    good = good(path) if callable(good) else good
    path.write_bytes(clean := write(good))
    assert not read(path)
    for turn in range(24 * ROUNDS):
        path.write_bytes(write(with_other_values(good, rng)) if turn % 3 else with_other_bytes(clean, rng))
        try:
            with suppress(MonitorError):
                read(path)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            crashes[f"{place.filename}:{place.lineno}"] = f"turn {turn}: {error!r:.200}"
    assert not crashes, json.dumps(crashes, indent=1)
