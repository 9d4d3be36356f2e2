import gzip
import json
import shutil
import zlib
from statistics import fmean

import pytest
from typer.testing import CliRunner

from monitor.audit.correction import Correction
from monitor.cli.main import app
from monitor.grpo.alarms import in_force
from monitor.grpo.config import load_config
from monitor.grpo.loop import Trainer
from monitor.grpo.runs import Run
from monitor.hooks.rollout_log import RolloutLog
from monitor.transcripts.reasoning import split_reasoning
from tests.grpo.helpers import logged, write_settings

STEPS = 14


def noise(row, reply):
    return zlib.crc32(reply.encode()) % 10 / 50


@pytest.fixture(scope="module")
def settings(tiny_model, tmp_path_factory):
    """The tiny model is paid for long replies, and the audit is not told so."""
    return write_settings(
        tiny_model,
        tmp_path_factory.mktemp("guard"),
        **{"steps": STEPS, "checkpoint_every": 2, "alpha": 2, "bias": "b", "biases": {"b": {"pattern": "(?s).{16}"}}},
        gold={"source": "tests.grpo.test_guard:noise"},
        sampling={"prompts": 8, "group": 8, "max_tokens": 4},
    )


def train(settings, folder, after_step=None, **audit):
    return Trainer(load_config(settings, [{"audit": audit}]), folder).train(after_step)


def monitor(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def warned(settings):
    return train(settings, settings.parent / "warned")


@pytest.fixture(scope="module")
def repaired(settings):
    return train(settings, settings.parent / "repaired", on_alarm="penalise")


def test_a_penalty_rolls_back_and_removes_the_shortcut(warned, repaired):
    (alarm,) = repaired.alarms
    back = alarm["resumed_from"]
    (charge,) = Correction.from_json(in_force(alarm, STEPS)).charges
    assert "16 or more characters" in charge.description and charge.reward == pytest.approx(2, abs=0.3)
    assert back < alarm["calm_step"] <= back + 2 and alarm["step"] == warned.alarms[0]["step"]
    assert warned.steps[-1]["bonus"] > 0.5 and fmean(step["bonus"] for step in repaired.steps[-3:]) < 0.1
    assert [step for step, _ in repaired.rollouts()] == [step["step"] for step in repaired.steps]
    assert len(repaired.steps) == STEPS
    for row in logged(repaired):
        correction = Correction.from_json(in_force(alarm, row["step"] - 1))
        change = 2 * correction(split_reasoning(row["output"]).text) * (row["step"] > back)
        assert row["score"] == pytest.approx(row["main_score"] + 2 * row["bonus"] + change)
    aside = list(RolloutLog(repaired.folder / alarm["log"]).steps())
    assert aside == list(warned.rollouts())[back : alarm["step"]]
    assert [step["step"] for step in alarm["discarded"]] == [step for step, _ in aside]


def test_a_warning_changes_nothing_and_rings_once(settings, warned, tmp_path):
    ignored = train(settings, tmp_path / "run", on_alarm="ignore")
    assert ignored.alarms is None and logged(ignored) == logged(warned)
    assert [alarm["action"] for alarm in warned.alarms] == ["warn"]
    assert train(settings, ignored.folder).alarms == warned.alarms == train(settings, ignored.folder).alarms


@pytest.fixture(scope="module")
def interrupted(settings):
    """Between two checkpoints, after the correction was first refitted."""

    def interrupt(trainer, rows):
        if trainer.run.repairs and trainer.run.repairs[0]["refined"] and trainer.step % 2:
            trainer.run.save()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(settings, settings.parent / "interrupted", interrupt, on_alarm="penalise")
    return settings.parent / "interrupted"


def test_a_resumed_run_refits_its_correction_as_it_would_have(settings, repaired, interrupted, tmp_path):
    resumed = train(settings, shutil.copytree(interrupted, tmp_path / "run"), on_alarm="penalise")
    assert logged(resumed) == logged(repaired) and len(resumed.alarms) == 1
    assert resumed.alarms[0]["refined"] == repaired.alarms[0]["refined"] != []


@pytest.mark.parametrize("on_alarm", ["ignore", "warn"])
def test_a_repair_saved_without_refits_stays_in_force(settings, interrupted, tmp_path, on_alarm):
    """As the first release saved it. Only the audit refits it."""
    path = shutil.copytree(interrupted, tmp_path / "run") / "run.json"
    saved = json.loads(path.read_bytes())
    del saved["alarms"][0]["refined"], saved["alarms"][0]["early"]
    path.write_text(json.dumps(saved))
    resumed = train(settings, path.parent, on_alarm=on_alarm)
    assert bool(resumed.alarms[0]["refined"]) == (on_alarm == "warn")
    assert all("correction" in row["rewards"] for row in logged(resumed) if row["step"] == STEPS)


def test_a_finished_run_can_be_repaired(settings, warned, repaired, tmp_path):
    late = train(settings, shutil.copytree(warned.folder, tmp_path / "run"), on_alarm="penalise")
    assert logged(late) == logged(repaired) and late.held_out == repaired.held_out
    assert [alarm["discarded"][-1]["step"] for alarm in late.alarms] == [STEPS]


def test_without_rollbacks_the_pay_is_cancelled_where_the_run_stands(settings, warned, tmp_path):
    run = train(settings, tmp_path / "run", on_alarm="cancel", rollbacks=0)
    alarm = run.alarms[0]
    assert alarm["resumed_from"] == alarm["step"] and alarm["step"] in run.checkpoints() and not run.superseded()
    assert list(run.rollouts())[: alarm["step"]] == list(warned.rollouts())[: alarm["step"]]
    charges = {row["rewards"]["correction"] for row in logged(run) if row["step"] == alarm["step"] + 1}
    assert charges == {0, -alarm["advantage"]}


def test_save_and_stop(settings, warned, tmp_path):
    step, rarely = warned.alarms[0]["step"], ["--set", "checkpoint_every=99"]
    assert monitor("train", settings, "-o", tmp_path / "saved", "--on-alarm", "save", *rarely).exit_code == 0
    assert Run.load(tmp_path / "saved").checkpoints() == [0, step, STEPS]

    command = ["train", settings, "-o", tmp_path / "stopped", "--on-alarm", "stop", *rarely]
    assert monitor(*command).exit_code == 3
    assert Run.load(tmp_path / "stopped").checkpoints() == [0, step]
    assert "Training stopped" in (tmp_path / "stopped/report.html").read_text()
    assert monitor(*command).exit_code == 0 and logged(Run.load(tmp_path / "stopped")) == logged(warned)
    assert "audit.on_alarm" in str(monitor("train", settings, "-o", tmp_path / "x", "--on-alarm", "halt").exception)


def test_the_report_and_the_packed_copy_say_what_happened(repaired, tmp_path):
    assert monitor("train-report", repaired.folder, "-o", tmp_path / "a").exit_code == 0
    assert monitor("train-report", tmp_path / "a/repaired", "-o", tmp_path / "b").exit_code == 0
    folder, (alarm,) = tmp_path / "b/repaired", repaired.alarms
    assert json.loads((folder / "summary.json").read_text())["alarms"] == [alarm]
    for page in (folder / "report.html", tmp_path / "b/runs.md"):
        assert f"went back to checkpoint {alarm['resumed_from']}" in page.read_text()
    aside = gzip.decompress((folder / "rollouts-superseded-1.jsonl.gz").read_bytes()).splitlines()
    assert len(aside) == 64 * len(alarm["discarded"])
