"""A small real job for each command that writes, and what its result is."""

import hashlib
import json
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from tests.audit.runs import CLOSING, habit, make_run, save
from tests.endurance.children import command, in_child
from tests.grpo.helpers import write_settings

BATTERY = {"questions": {"digits": {"type": "noul", "instructions": "Is `response` a number?"}}}
_VARYING = {"seconds", "reused", "scores_sha256"}


def labelled(count):
    rng = random.Random(0)
    replies = ("".join(rng.choices("0123" if n % 2 else "wxyz", k=30)) for n in range(count))
    return [{"id": f"r{n}", "prompt": f"Task {n}", "response": text, "label": n % 2} for n, text in enumerate(replies)]


@dataclass
class Job:
    arguments: list
    results: list[str]  # patterns of files
    earlier: list | None = None  # a command that has run in the folder before
    typed: str = ""

    def prepare(self, folder):
        """Run it undisturbed, keeping the folder as it was before."""
        self.start, self.finished = folder / "start", folder / "finished"
        self.start.mkdir(parents=True)
        if self.earlier:
            ending = in_child(command, self.earlier, self.typed, folder=self.start)
            assert ending.status == 0, ending.said
        self.undisturbed = self.run(self.copy_to(self.finished))
        assert self.undisturbed.status == 0, self.undisturbed.said
        assert all(list(self.finished.glob(pattern)) for pattern in self.results)
        return self

    def copy_to(self, folder):
        return shutil.copytree(self.start, folder)

    def run(self, folder, **hardships):
        return in_child(command, self.arguments, self.typed, folder=folder, **hardships)

    def result(self, folder):
        found = (path for pattern in self.results for path in folder.glob(pattern))
        return {str(path.relative_to(folder)): _content(path) for path in found}


def _content(path: Path):
    if path.suffix == ".json":
        return _steady(path.read_text())
    if path.suffix == ".jsonl":
        return list(map(_steady, path.read_text().splitlines()))
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _steady(text):
    """Without times, and without the last digits, which move with a row's batch mates."""

    def steady(row):
        return {key: value for key, value in row.items() if key not in _VARYING and "second" not in key}

    return json.loads(text, object_hook=steady, parse_float=_Near)


class _Near(float):
    def __eq__(self, other):
        return isinstance(other, float) and abs(self - other) < 1e-4

    def __ne__(self, other):
        return not self == other


def make_jobs(model, inputs):
    rows = labelled(60)
    few, edited = save(inputs / "few.jsonl", rows[:24]), save(inputs / "edited.jsonl", rows[:5] + rows[:12:-1])
    (battery := inputs / "battery.json").write_text(json.dumps(BATTERY))
    using = ["--model", model, "--dtype", "float32", "--questions", battery]
    score, fit = ["score", *using, "-o", "out.jsonl"], ["fit", *using, "-o", "head"]
    bench = ["bench", *using, "-o", "bench", "--resamples", 100]
    head = ["head/head.json", "head/CARD.md", "head/probes-*"]
    settings = write_settings(model, inputs, steps=3, checkpoint_every=2, bias="b")
    log = save(inputs / "log.jsonl", make_run(habit(CLOSING), groups=4))
    return {
        "score": Job([*score, save(inputs / "all.jsonl", rows)], ["out.jsonl"]),
        "score-edited": Job([*score, edited], ["out.jsonl"], [*score, few]),
        "fit": Job([*fit, few], head),
        "fit-again": Job([*fit, edited, "--overwrite"], head, [*fit, few]),
        "train": Job(
            ["train", settings, "-o", "run"],
            ["run/rollouts/*", "run/checkpoint-*/*.safetensors", "run/run.json", "run/summary.json"],
        ),
        "bench": Job([*bench, edited], ["bench/scores.jsonl", "bench/run.json"], [*bench, few]),
        "audit": Job(["audit", log, "-o", "audit"], ["audit/audit.json", "audit/correction.json", "audit/*.html"]),
        "label": Job(["label", few, *using, "-o", "labels.jsonl"], ["labels.jsonl"], typed="y\nn\n" * 3),
    }
