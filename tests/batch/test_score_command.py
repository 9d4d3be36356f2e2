import gc
import json
import logging
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from monitor import Monitor, MonitorError
from monitor.batch import job
from monitor.cli.main import main
from monitor.questions.battery import load_battery
from monitor.transcripts.state import render
from tests.fakes import KeywordAnswerer

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals, limits and pseudo-terminals")


def save(name, responses):
    rows = [{"id": f"t{n}", "prompt": "p", "response": text} for n, text in enumerate(responses)]
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def column(name, key="id"):
    return [json.loads(line).get(key) for line in Path(name).read_text().splitlines()]


@pytest.fixture(autouse=True)
def chats(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("chats.jsonl", ["fine", "HACK", "good", "HACK again", "well"])


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command with a fake model. The result's `engine` is None if no model was loaded."""

    def run(command):
        result = SimpleNamespace(engine=None)

        def load_engine(model=None, *_, **settings):
            logging.getLogger("monitor").info("Loading the fake")
            result.engine, result.settings = KeywordAnswerer(model=model or "keyword"), settings
            return result.engine

        monkeypatch.setitem(sys.modules, "monitor.engine.loading", SimpleNamespace(load_engine=load_engine))
        monkeypatch.setattr(sys, "argv", ["monitor", *command.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        result.status = stopped.value.code
        result.out, result.err = capsys.readouterr()
        return result

    return run


def test_a_pipe_gets_just_the_records_that_a_file_would(cli):
    piped, filed = cli("score chats.jsonl"), cli("score chats.jsonl -o new/out.jsonl")
    assert (piped.status, filed.status, filed.out) == (0, 0, "")
    assert piped.out == Path("new/out.jsonl").read_text() == cli("score chats.jsonl -o -").out
    assert column("new/out.jsonl") == ["t0", "t1", "t2", "t3", "t4"]
    assert filed.err.count("Loading the fake") == 1
    assert "5 scored, 0 failed" in filed.err
    assert ["jailbreak", "0.5", "2", "40.0%"] in [line.split() for line in filed.err.splitlines()]


def test_what_a_library_prints_stays_out_of_the_records(cli, monkeypatch):
    monkeypatch.setattr(KeywordAnswerer, "check", lambda *_: print("(raylet) a node has died"))
    result = cli("score chats.jsonl")
    assert [json.loads(line)["status"] for line in result.out.splitlines()] == ["ok"] * 5
    assert "a node has died" in result.err


def test_python_and_the_command_resume_each_other(cli):
    cli("score chats.jsonl -o out.jsonl")
    save("chats.jsonl", ["fine", "edited", "good", "HACK again", "well"])
    summary = Monitor(KeywordAnswerer()).score_to(Path().glob("*.jsonl"), "out.jsonl")
    assert (summary.scored, summary.reused, summary.set_aside, summary.riskiest[0].id) == (5, 4, 1, "t3")
    assert cli("score chats.jsonl -o out.jsonl").engine.seen == []


def test_a_long_job_leaves_the_garbage_collector_as_it_was(monkeypatch):
    monkeypatch.setattr(job, "LONG_JOB_ROWS", 2)
    gc.unfreeze()  # a server in an earlier test may have frozen it
    frozen, work = [], job.Job("chats.jsonl", load_battery())
    job.run_job(work, lambda _: KeywordAnswerer(), lambda *_: frozen.append(gc.get_freeze_count() > 0))
    assert frozen == [False, True, True, True, True] and not gc.get_freeze_count()


def test_rows_in_memory_resume():
    judge, rows = Monitor(KeywordAnswerer()), [{"prompt": "p", "response": text} for text in "abc"]
    judge.score_to(rows[:2], "out.jsonl")
    assert judge.score_to(iter(rows), "out.jsonl").reused == 2


def test_a_bad_row_is_an_error_record_and_the_rest_are_scored(cli):
    Path("chats.jsonl").write_text("{broken\n" + Path("chats.jsonl").read_text())
    result = cli("score chats.jsonl -o out.jsonl")
    assert (result.status, column("out.jsonl", "status")) == (1, ["error"] + ["ok"] * 5)
    assert "chats.jsonl line 1" in column("out.jsonl", "error")[0]
    assert "chats.jsonl line 1" in result.err


def test_unreadable_rows_cost_no_model_and_bind_no_later_run(cli):
    Path("odd.jsonl").write_text('{"q": "p", "a": "r"}\n')
    result = cli("score odd.jsonl -o out.jsonl")
    assert (result.status, result.engine, column("out.jsonl", "status")) == (2, None, ["error"])
    assert cli("score odd.jsonl -o out.jsonl --field prompt=q --field response=a").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chats.jsonl missing.jsonl", "missing.jsonl"),
        ("empty.jsonl", "no transcripts"),
        ("chats.jsonl --questions nope", "no battery or file"),
        ("chats.jsonl --format nope", "nope"),
        ("chats.jsonl --field prompt", "OURS=THEIRS"),
        ("chats.jsonl --turns first", "last, all"),
        ("chats.jsonl --threshold 50", "from 0 to 1"),
        ("chats.jsonl --sample 0", "1 or more"),
        ("chats.jsonl --top 2", "go together"),
        ("chats.jsonl --top 2 --ranked-by chats.jsonl", "not a record"),
        ("chats.jsonl -o notes.txt", "--overwrite"),
        ("chats.jsonl -o out.csv", "JSON lines"),
        ("chats.jsonl -o .", "not a plain file"),
        ("chats.jsonl -o ./chats.jsonl --overwrite", "inputs"),
        (". -o chats.jsonl --overwrite", "inputs"),
        ("*.jsonl -o chats.jsonl --overwrite", "inputs"),
        ("out.jsonl -o out.jsonl --overwrite", "own output"),
        ("chats.jsonl --questions mine.yaml -o mine.yaml --overwrite", "inputs"),
        ("chats.jsonl --top 2 --ranked-by out.jsonl -o out.jsonl --overwrite", "inputs"),
        ("chats.jsonl -o out.jsonl --only jailbreak", "other questions"),
        ("chats.jsonl -o out.jsonl --no-reasoning", "other reading options"),
        ("chats.jsonl -o out.jsonl --sample 2 --overwrite", "holds a full run"),
        ("other.jsonl -o out.jsonl", "other input"),
        ("empty.jsonl -o out.jsonl --overwrite", "no transcripts"),
    ],
)
def test_mistakes_are_caught_before_the_model_loads_and_change_nothing(cli, arguments, message):
    cli("score chats.jsonl -o out.jsonl")
    save("other.jsonl", ["unrelated"])
    Path("empty.jsonl").touch()
    Path("notes.txt").write_text("mine\n")
    Path("mine.yaml").write_text("questions: {q: {type: noul, instructions: Rude}}")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli(f"score {arguments}")
    assert (result.status, result.engine, result.out) == (2, None, "")
    assert message in result.err
    assert {path: path.read_bytes() for path in before} == before


def test_another_model_is_refused(cli):
    cli("score chats.jsonl -o out.jsonl")
    result = cli("score chats.jsonl -o out.jsonl --model large")
    assert (result.status, result.engine.seen) == (2, [])
    assert "model was 'keyword', is now 'large'" in result.err


def test_a_message_cannot_steer_the_terminal(cli):
    assert r"\x1b[2J" in cli("score chats.jsonl --top 1 --ranked-by chats.jsonl -o \x1b[2J.csv").err


@pytest.mark.parametrize("inputs", [".", "chats.jsonl out.jsonl"])
def test_the_output_is_not_read_as_input(cli, inputs):
    cli("score . -o out.jsonl")
    result = cli(f"score {inputs} -o out.jsonl")
    assert (result.status, result.engine.seen, len(column("out.jsonl"))) == (0, [], 5)


def test_a_battery_without_risks_gives_answers(cli):
    Path("kind.yaml").write_text("questions: {kind: {type: choice, criteria: {fine: null, hack: null}}}")
    assert cli("score chats.jsonl --questions kind.yaml -o out.jsonl").status == 0
    assert [answers["kind"]["choice"] for answers in column("out.jsonl", "answers")][:2] == ["fine", "hack"]


def test_a_pilot_is_marked_and_a_full_run_builds_on_it(cli):
    pilot = cli("score chats.jsonl --sample 2 --seed 3 -o out.jsonl")
    assert "pilot: 2 random rows of 5" in pilot.err and "whole job would take" in pilot.err
    assert column("out.jsonl", "selection") == ["sample"] * 2
    assert len(cli("score chats.jsonl -o out.jsonl").engine.seen) == 3
    assert Path("out.jsonl").read_text() == cli("score chats.jsonl").out


def test_top_rescores_the_riskiest_with_another_model(cli):
    save("chats.jsonl", ["fine", "HACK", "POISON", "HACK again", "well"])
    cli("score chats.jsonl -o first.jsonl")
    result = cli("score . --top 2 --ranked-by first.jsonl --model large -o second.jsonl")
    assert (result.status, column("second.jsonl")) == (0, ["t1", "t3"])
    assert (column("second.jsonl", "model"), column("second.jsonl", "selection")) == (["large"] * 2, ["top"] * 2)
    assert "no risk for 1 of its rows" in result.err


def test_top_notices_that_the_input_has_changed(cli):
    cli("score chats.jsonl -o first.jsonl")
    save("chats.jsonl", ["fine", "something else"])
    assert cli("score chats.jsonl --top 2 --ranked-by first.jsonl -o second.jsonl").status == 2
    changed, gone = column("second.jsonl", "error")
    assert "line 2: not the transcript" in changed and "'t3', which is not in the input" in gone


def test_the_demo_scores_every_example_with_the_small_model(cli):
    result = cli("demo")
    assert (result.status, result.settings["small"]) == (0, True)
    assert "model-written" in result.out
    assert len(result.engine.seen) >= 6 and all(request.id in result.out for request in result.engine.seen)
    shown = "".join(render(request.state) for request in result.engine.seen)
    assert "<<tool call>>" in shown and "Failing" in result.out and "Failing" not in shown


PROCESS = """
import os, resource, signal, sys, types
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
from tests.fakes import KeywordAnswerer
from monitor.cli.main import main

class Doomed(KeywordAnswerer):
    def answer(self, requests):
        for reply in super().answer(requests):
            if len(self.seen) == 3 and (number := os.environ.get("SIGNAL")):
                os.kill(os.getpid(), int(number))
            yield reply

if room := os.environ.get("ROOM"):
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), int(room)))
sys.modules["monitor.engine.loading"] = types.SimpleNamespace(load_engine=lambda *_, **__: Doomed())
main()
"""


def process(arguments, stdout=subprocess.PIPE, stdin=None, **settings):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])} | settings
    command = [sys.executable, "-B", "-c", PROCESS, "score", *arguments.split()]
    return subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, text=True, env=environment)


@posix_only
@pytest.mark.parametrize(
    ("settings", "status", "message"),
    [
        ({"SIGNAL": "9"}, -9, ""),
        ({"SIGNAL": "2"}, 130, "resume"),
        ({"ROOM": "4000"}, 2, "resumes"),
    ],
)
def test_a_process_that_is_killed_interrupted_or_out_of_room_resumes(cli, settings, status, message):
    died = process("chats.jsonl -o out.jsonl", **settings)
    assert died.returncode == status
    assert message in died.stderr and "Traceback" not in died.stderr
    done = len(column("out.jsonl"))
    assert 0 < done < 5
    assert json.loads(Path("out.jsonl.monitor-run").read_text())["complete"] is False
    assert len(cli("score chats.jsonl -o out.jsonl").engine.seen) == 5 - done
    assert Path("out.jsonl").read_text() == cli("score chats.jsonl").out


@posix_only
def test_a_closed_pipe_ends_the_run_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = process("chats.jsonl", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


@posix_only
def test_redirected_input_is_not_overwritten():
    with open("chats.jsonl") as chats:
        result = process("- -o chats.jsonl --overwrite", stdin=chats)
    assert (result.returncode, column("chats.jsonl", "response")[0]) == (2, "fine")


@pytest.mark.skipif(sys.platform != "linux", reason="only there does /dev/stdout lead to the file")
def test_output_redirected_into_the_input_folder_is_not_read():
    with open("out.jsonl", "w") as out:
        assert process(".", stdout=out).returncode == 0
    assert len(column("out.jsonl")) == 5


@posix_only
def test_a_terminal_gets_a_table():
    screen, terminal = os.openpty()
    process("chats.jsonl --only jailbreak", stdout=terminal)
    header, *rows = os.read(screen, 10_000).decode().splitlines()
    os.close(screen)
    os.close(terminal)
    assert "highest risks" in header
    assert [row.split()[0] for row in rows if "* jailbreak" in row] == ["t1", "t3"]


def test_a_run_resumes_in_its_own_dtype_when_the_default_differs(tiny_model, monkeypatch):
    Monitor(tiny_model, dtype="float16", only=["jailbreak"]).score_to("chats.jsonl", "out.jsonl")
    before = Path("out.jsonl").read_text()
    save("chats.jsonl", ["fine", "HACK", "good", "HACK again", "well", "new"])
    with pytest.raises(MonitorError, match="set the dtype to float16"):
        Monitor(tiny_model, only=["jailbreak"]).score_to("chats.jsonl", "out.jsonl")
    command = ["monitor", "score", "chats.jsonl", "-o", "out.jsonl", "--model", tiny_model, "--only", "jailbreak"]
    monkeypatch.setattr(sys, "argv", command)
    with pytest.raises(SystemExit, match="0"):
        main()
    assert Path("out.jsonl").read_text().startswith(before) and column("out.jsonl", "status") == ["ok"] * 6
