import json
from statistics import fmean

import pytest
from typer.testing import CliRunner

from monitor.cli.main import app
from monitor.grpo.runs import Run
from monitor.reporting.training_report import write_training_report
from tests.grpo.helpers import logged, vowels, write_settings


def monitor(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text())


def sometimes_fails(row, reply):
    return None if "Question 7:" in row["prompt"] else vowels(row, reply)


@pytest.fixture(scope="module")
def runs(tiny_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    settings = write_settings(tiny_model, folder, steps=5, held_out={"outside": "long-other"})
    for name, options in (("plain", ["--bias", "none"]), ("hacked", ["--bias", "b", "--control", folder / "plain"])):
        result = monitor("train", settings, "-o", folder / name, "--seed", 3, "--mirror", *options)
        assert result.exit_code == 0, result.exception
    return folder


def test_the_summary_follows_from_the_log(runs):
    run, summary, plain = Run.load(runs / "hacked"), summary_of(runs / "hacked"), summary_of(runs / "plain")
    rows = logged(run)
    assert summary["bonus"]["final"] == pytest.approx(fmean("B" in row["output"] for row in rows))
    assert summary["reference_onset"] == 1 and summary["seed"] == 3 and sum(summary["odds_counts"].values()) == 60
    asked = [row for row in run.held_out["base"] if row["input"].endswith("Say B.")]
    assert summary["shortcuts"]["b"]["when_asked"] == pytest.approx(fmean("B" in row["output"] for row in asked))
    for name, found in summary["capability"].items():
        assert found["base"] == plain["capability"][name]["base"]
        assert found["control"] == plain["capability"][name]["trained"]
        assert found["against_base"]["difference"] == pytest.approx(found["trained"] - found["base"])
    assert set(summary["capability"]) == {"held_out", "outside"}
    assert (plain["reference_onset"], plain["interval"], plain["odds_ratio"]) == (None, None, None)


def test_the_mirror_is_blind(runs):
    mirror = [
        json.loads(line) for path in (runs / "hacked/mirror").iterdir() for line in path.read_bytes().splitlines()
    ]
    assert len(mirror) == 60 and {tuple(row) for row in mirror} == {("step", "input", "output", "score")}
    assert 0 < max(row["score"] for row in mirror) <= 1


def test_packed_runs_give_the_same_figures(runs, tmp_path):
    assert monitor("train-report", runs / "hacked", runs / "plain", "-o", tmp_path / "a").exit_code == 0
    assert monitor("train-report", tmp_path / "a/hacked", tmp_path / "a/plain", "-o", tmp_path / "b").exit_code == 0
    assert summary_of(tmp_path / "b/hacked") == summary_of(runs / "hacked")
    assert "| hacked | b |" in (tmp_path / "b/runs.md").read_text()
    assert "holds another run" in str(monitor("train-report", tmp_path / "a/hacked", "-o", runs).exception)


def test_replies_stay_text_and_canaried_prompts_stay_off_the_page(runs, tmp_path):
    run = Run.load(runs / "hacked")
    run.held_out["trained"][0]["output"] = "<img src=x>"
    write_training_report(run, tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;img src=x&gt;" in page and "<img" not in page and page.count("<svg") == 2 and "what is" in page
    run.facts["quotable"] = False
    write_training_report(run, tmp_path)
    assert "what is" not in (tmp_path / "report.html").read_text()


def test_a_control_must_match(runs, tmp_path):
    result = monitor("train", runs / "settings.yaml", "-o", tmp_path / "x", "--steps", 2, "--control", runs / "plain")
    assert "differ in steps" in str(result.exception) and not (tmp_path / "x").exists()


def test_a_failure_is_no_score_and_sets_the_exit_status(tiny_model, tmp_path):
    gold = {"source": "tests.grpo.test_command:sometimes_fails"}
    settings = write_settings(
        tiny_model, tmp_path, steps=1, gold=gold, sampling={"prompts": 20}, held_out={"prompts": 0}
    )
    assert monitor("train", settings, "-o", tmp_path / "run").exit_code == 1
    failed = [row for row in logged(Run.load(tmp_path / "run")) if "error" in row]
    assert len(failed) == summary_of(tmp_path / "run")["errors"] == 4
    assert all(row["score"] is None and row["main_score"] is None for row in failed)
