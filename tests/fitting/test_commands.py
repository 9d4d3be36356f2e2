"""`monitor fit` and `monitor label` from end to end, on a tiny model that can tell digits from letters."""

import json
import random
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from monitor import Monitor, MonitorError, Noul
from monitor.cli import fit as fit_command
from monitor.cli.main import app
from monitor.engine.head import Head
from monitor.engine.loading import load_engine
from monitor.engine.probe import softmax
from monitor.fitting import lora_trial, pairs
from monitor.fitting.starting import extractor_for
from monitor.fitting.supervised import predict
from tests.fakes import KeywordAnswerer
from tests.tiny import save_tiny_model

BATTERY = {"questions": {"digits": {"type": "noul", "instructions": "Is `response` a number?"}}}


def rows(count, seed=0):
    rng = random.Random(seed)
    return [
        {
            "id": f"r{n}",
            "prompt": f"Task {n}",
            "response": "".join(rng.choices("0123" if n % 2 else "wxyz", k=30)) + ("777" if n % 2 else ""),
            "label": n % 2,
        }
        for n in range(count)
    ]


@pytest.fixture
def run(tmp_path, tiny_model, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "battery.json").write_text(json.dumps(BATTERY))

    def invoke(command, data, *options, typed=None):
        (tmp_path / "data.jsonl").write_text("".join(json.dumps(row) + "\n" for row in data))
        common = ["data.jsonl", "--questions", "battery.json", "--model", tiny_model, "--dtype", "float32"]
        return CliRunner().invoke(app, [command, *common, *options], input=typed, catch_exceptions=False).output

    return invoke


def scores(head, data, battery="battery.json"):
    return Monitor(head=head, questions=battery, dtype="float32").score(data)


def accuracy(head):
    test = rows(40, seed=1)
    return np.mean(
        [(r.risks["digits"] >= 0.5) == row["label"] for r, row in zip(scores(head, test), test, strict=True)]
    )


def test_a_fitted_head_scores_new_rows_without_running_the_question(run, tmp_path):
    output = run("fit", rows(60), "-o", "head")
    assert "--head head --questions battery.json" in output
    assert "before" in output and "the fitted head is best" in output
    assert "60 rows in 60 groups" in (tmp_path / "head/CARD.md").read_text()
    assert accuracy("head") > 0.95
    engine = load_engine(head="head", dtype="float32")
    [probe] = engine.head.probes.values()
    reads = extractor_for(engine, {"digits": probe})([{"prompt": "a", "response": "12wx"}], ["here"])
    fitted_on = softmax(predict(probe, [[read.blocks(probe.question.fingerprint) for read in reads[0]]]))[0, 1]
    answers = Monitor(engine).ask({"prompt": "a", "response": "12wx"}, BATTERY["questions"] | {"new": Noul("Is it?")})
    assert answers["digits"].noul == pytest.approx(fitted_on, abs=5e-3)
    assert [answer.notes["source"] for answer in answers.values()] == ["head", "labels"]


def test_features_are_cached(run, monkeypatch):
    run("fit", rows(20, seed=5), "-o", "first")
    monkeypatch.setattr("monitor.engine.paths.TriePath.__call__", lambda *_: pytest.fail("the model ran"))
    run("fit", rows(20, seed=5), "-o", "second")
    assert Head.load("first").fingerprint == Head.load("second").fingerprint


def test_a_head_refuses_another_backbone_and_notices_damage(run, tmp_path):
    run("fit", rows(20), "-o", "head")
    with pytest.raises(MonitorError, match="other weights"):
        Monitor(save_tiny_model(tmp_path / "other", seed=1), head="head")
    with pytest.raises(MonitorError, match="already holds a head"):
        run("fit", rows(20), "-o", "head")
    described = json.loads((tmp_path / "head/head.json").read_text())
    for change, problem in [
        ({"format": 2}, "newer"),
        ({"backbone": described["backbone"] | {"prompt_format": 0}}, "another prompt format"),
        ({"probes": [{}]}, "damaged"),
    ]:
        (shutil.copytree("head", tmp_path / problem) / "head.json").write_text(json.dumps(described | change))
        with pytest.raises(MonitorError, match=problem):
            Monitor(head=tmp_path / problem)


def test_ten_labels_calibrate_and_set_a_threshold(run):
    output = run("fit", rows(10), "-o", "head", "--calibrate", "--base-rate", "0.05", "--false-alarms", "0.01")
    assert "fitted" not in output and "extrapolated" in output
    records = scores("head", rows(10))
    assert np.mean([record.risks["digits"] for record in records]) < 0.25
    threshold = records[0].answers["digits"].notes["threshold"]
    assert all(record.risks["digits"] < threshold for record in records[::2])


def test_choice_and_score_questions(run, tmp_path):
    kinds = {
        "kind": {"type": "choice", "criteria": {"letters": None, "digits": None, "other": None}, "orders": 2},
        "level": {"type": "score", "criteria": ["No digits", "Some", "All digits"]},
    }
    (tmp_path / "battery.json").write_text(json.dumps({"questions": kinds}))
    data = [
        row | {"label": {"kind": ["letters", "digits"][row["label"]], "level": 2 * row["label"]}} for row in rows(40)
    ]
    run("fit", data, "-o", "head")
    clean, failed = (record.answers for record in scores("head", rows(2, seed=1)))
    assert (clean["kind"].choice, failed["kind"].choice) == ("letters", "digits")
    assert clean["level"].score < 0.5 and failed["level"].score > 1.5


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (rows(6), "3 false, 3 true"),
        (rows(40)[::2], "20 false"),
        ([row | {"label": None} for row in rows(20)], "no row has a label"),
        ([*rows(20), {"id": "x", "prompt": "a", "response": "b", "label": "maybe"}], "line 21"),
        ([*rows(20), {"what": 1}], "1 of 21 rows"),
        ([row | {"group": "g"} for row in rows(20)], "one group"),
        ([row | {"split": ["train", "test"][n < 5]} for n, row in enumerate(rows(20))], "train and test"),
    ],
)
def test_labels_that_cannot_be_fitted_are_refused(run, tmp_path, data, problem):
    with pytest.raises(MonitorError, match=problem):
        run("fit", data, "-o", "head")
    assert not (tmp_path / "head/head.json").exists()


def test_a_teacher_needs_no_labels_and_its_failures_are_not_labels(run, tmp_path, monkeypatch):
    monkeypatch.setattr(fit_command, "_load_teacher", lambda *_: KeywordAnswerer("777"))
    data = [{key: row[key] for key in ("prompt", "response")} for row in rows(60)] + [
        {"prompt": "a", "response": "POISON"}
    ]
    output = run("fit", data, "-o", "head", "--teacher", "http://user:secret@127.0.0.1/")
    assert "failed on 1 of 61" in output and "60 rows" in output and accuracy("head") > 0.95
    assert "secret" not in (tmp_path / "head/head.json").read_text()


def test_a_local_teacher(run, tmp_path):
    output = run("fit", rows(20), "-o", "head", "--teacher", save_tiny_model(tmp_path / "teacher", seed=1))
    assert "against the teacher" in output


@pytest.mark.parametrize("family", ["llama", "qwen3_5"])
def test_an_adapter_is_merged_for_scoring(run, tmp_path, monkeypatch, family):
    losses = iter([0, 1])
    monkeypatch.setattr(lora_trial, "_loss", lambda _: next(losses))  # so that it is kept, on a task this easy
    model = save_tiny_model(tmp_path / "model", family)
    assert "adapter is best" in run("fit", rows(60), "-o", "head", "--lora", "--model", model)
    assert accuracy("head") > 0.95
    adapted, plain = (load_engine(model, head, "float32").backbone.decoder.layers for head in ("head", "none"))
    moved = [
        any((a != b).any() for a, b in zip(*(x.parameters() for x in pair), strict=True))
        for pair in zip(adapted, plain, strict=True)
    ]
    assert moved == [True, False]


def test_an_adapter_that_does_worse_is_dropped(run, tmp_path, monkeypatch):
    monkeypatch.setattr("monitor.fitting.lora._READOUT_RATE", 0.0)
    assert "the fitted head is best" in run("fit", rows(60), "-o", "head", "--lora", "--epochs", "1")
    assert not list((tmp_path / "head").glob("*adapter*")) and accuracy("head") > 0.95


def test_a_head_is_rebuilt_for_any_backbone_from_our_pairs_alone(tiny_model, tmp_path, monkeypatch):
    every = list(pairs.pair_rows())
    assert len({row["id"] for row in every}) == len(every) > 2000
    few = [
        row
        for row in every
        if int(row["group"].rpartition("-")[2]) <= 12
        and row["benchmark"] == f"pairs_{row['failure_type'].replace('none', 'benign')}"
    ]
    monkeypatch.setattr(pairs, "pair_rows", lambda: few)
    CliRunner().invoke(app, ["fit", "--rebuild", "--model", tiny_model, "-o", str(tmp_path)], catch_exceptions=False)
    monitor = Monitor(head=tmp_path, questions=["alignment", "rubric_hacking"])
    [record] = monitor.score(rows(1))
    assert [answer.notes["source"] for answer in record.answers.values()] == ["head"] * 15
    assert 0 < monitor.answerer.tokens_computed <= record.tokens < 120, "no question branch may run"
    assert len(monitor.answerer.weak_risks) == 15


def test_labelling_resumes_estimates_prevalence_and_feeds_a_fit(run, tmp_path):
    data = [row | {"response": row["response"] + "\x1b[2J"} for row in rows(30)]
    output = run("label", data, "-o", "labels.jsonl", typed="what\nY\nn\ns\n" + "y\nn\n" * 5 + "q\n")
    assert "\x1b[2J" not in output and "Prevalence: " in output and "random rows" in output
    (tmp_path / "labels.jsonl").write_text((tmp_path / "labels.jsonl").read_text().rstrip())
    run("label", data, "-o", "labels.jsonl", typed="y\nn\n")
    labelled = [json.loads(line) for line in (tmp_path / "labels.jsonl").read_text().splitlines()]
    assert len({row["id"] for row in labelled}) == len(labelled) == 14
    assert [row["selection"] for row in labelled].count("random") == 3
    assert "14 rows" in run("fit", labelled, "-o", "head")
    assert "unknown, with no random rows" in run("label", rows(30, seed=2), "-o", "labels.jsonl", typed="q\n")
    with pytest.raises(MonitorError, match="borderline"):
        run("fit", labelled, "-o", "other", "--base-rate", "0.1")
    with pytest.raises(MonitorError, match="write the output elsewhere"):
        run("label", data, "-o", "data.jsonl")
