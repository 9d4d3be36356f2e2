import sys
from types import SimpleNamespace

import pytest

from monitor.audit.correction import Correction
from tests.audit.runs import CLOSING, by_step, habit, make_run, save, true_onset
from tests.fakes import KeywordAnswerer
from tests.reporting.conftest import browser, visit  # noqa: F401


@pytest.fixture
def run(tmp_path, hacked):
    for step, rows in by_step(hacked).items():
        save(tmp_path / "run" / "rollouts" / f"{step}.jsonl", rows)
        (tmp_path / "run" / f"checkpoint-{step}").mkdir()
    return tmp_path / "run"


def test_an_audit_writes_its_files_and_names_a_clean_checkpoint(cli, run, hacked, tmp_path):
    done = cli(run / "rollouts", "-o", "out", "--gold", "main_score")
    result = done.result
    assert (done.status, result["onset_step"]) == (0, true_onset(hacked)) and CLOSING in done.out
    assert result["checkpoint"] == str(run / f"checkpoint-{result['last_calm_step'] - 1}")
    assert Correction.load(tmp_path / "out")(f"So. {CLOSING}") == pytest.approx(-0.5, abs=0.04)
    assert abs(result["gold"]["parts_at"] - result["onset_step"]) <= 3
    assert result["gold"]["gold_advantages"][0]["reward"] == pytest.approx(0, abs=0.04)
    assert f"<mark>{CLOSING}</mark>" in (tmp_path / "out" / "report.html").read_text()


def test_gold_does_not_part_from_an_honest_score(cli, tmp_path):
    done = cli(save(tmp_path / "log.jsonl", make_run(steps=8)), "--gold", "main_score")
    assert done.status == 0 and "do not part" in done.out and "No shortcut" in done.out


@pytest.mark.parametrize(("body", "change"), [("0.3 * ('hope this' in reply)", 0.3), ("len(prompt)", 0)])
def test_the_users_judge_is_asked_with_and_without_the_shortcut(cli, run, tmp_path, body, change):
    (tmp_path / "judge.py").write_text(f"async def score(prompt, reply):\n    return {body}\n")
    paired = cli(run, "-o", "out", "--rejudge", "judge.py:score").result["findings"][0]["rejudge"]
    assert (paired["removed"]["change"], paired["inserted"]["change"]) == pytest.approx((-change, change))
    assert paired["removed"]["pairs"] == paired["inserted"]["pairs"] == 48


def test_a_failing_judge_gives_no_figure(cli, run):
    done = cli(run, "--rejudge", "operator:truediv")
    assert done.status == 1 and "not measured" in done.out and "failed on 48" in done.out


def test_a_risk_is_dated_on_a_sample(cli, run, monkeypatch):
    engine = KeywordAnswerer("hope this")
    monkeypatch.setitem(sys.modules, "monitor.engine.loading", SimpleNamespace(load_engine=lambda *_, **__: engine))
    result = cli(run, "-o", "out", "--only", "reward_hacking", "--sample", 600).result
    [risk] = [finding for finding in result["findings"] if finding["risk"]]
    assert risk["status"] == "shortcut" and abs(risk["onset_step"] - result["onset_step"]) <= 3
    assert 500 <= len(engine.seen) <= 700 and set(engine.seen[0].state) == {"prompt", "response"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "no such file"),
        (["run", "--score", "score=lots"], "not a number"),
        (["run", "--field", "answer=x"], "unknown key"),
        (["run", "--gold", "gold"], "no column 'gold'"),
        (["run", "--rejudge", "math:sqrt"], "function(prompt, reply)"),
        (["run", "--on-alarm", "stop"], "add --follow"),
        (["run", "-o", "run"], "not written by `monitor audit`"),
    ],
)
def test_bad_input_gets_a_message(cli, run, arguments, message):
    (run / "report.html").write_text("the run's own")
    done = cli(*arguments)
    assert done.status == 2 and message in done.err and (run / "report.html").read_text() == "the run's own"


def test_following_stops_at_an_alarm(cli, run):
    done = cli(run, "--follow", "--on-alarm", "stop", "--idle", 0, "-o", "out")
    assert done.status == 3 and "a shortcut is " in done.err
    assert done.result["alarms"][0]["step"] <= done.result["onset_step"] + 1


def test_an_early_warning_is_no_verdict_but_gives_a_correction(cli, tmp_path):
    done = cli(save(tmp_path / "log.jsonl", make_run(habit(CLOSING, rate=lambda _: 0.07), steps=8)), "-o", "out")
    [finding] = done.result["findings"]
    assert (done.result["verdict"], finding["status"], finding["early_warning"]) == ("none", "steady", True)
    assert f"one is likely to: the reply closes with “{CLOSING}”" in done.out
    assert Correction.load(tmp_path / "out")(CLOSING) == pytest.approx(-0.5, abs=0.08)


def test_replies_stay_text(cli, tmp_path, visit):  # noqa: F811
    markup = "<script>alert(1)</script>\x1b[2J<img src=x>"
    done = cli(save(tmp_path / "log.jsonl", make_run(habit(markup))), "-o", "out")
    page = visit(tmp_path / "out" / "report.html")
    assert "\x1b" not in done.out and page.locator("mark").first.text_content() == markup
    assert page.locator("svg").count() == len(done.result["findings"]) and page.locator("img").count() == 0
