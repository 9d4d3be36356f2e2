import json
import shutil
import socket
import subprocess
import sys

import pytest

from monitor.audit.agent.sandbox import Sandbox
from monitor.audit.agent.tools import Tools
from monitor.audit.detector import audit
from tests.audit.chat_server import Refusal, scripted
from tests.audit.runs import CLOSING, as_log, save, true_onset


@pytest.fixture
def tools(hacked, tmp_path):
    made = Tools(audit(as_log(hacked)), tmp_path, None)
    return lambda tool, **arguments: json.loads(made.call(tool, json.dumps(arguments)))


@pytest.fixture
def sandbox(tmp_path):
    (tmp_path / "data").mkdir()
    if not shutil.which("bwrap") or subprocess.call(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]):
        pytest.skip("needs bubblewrap, and leave to make namespaces")
    return Sandbox(tmp_path / "data", memory=2**29)


def test_the_sandbox_starts_a_python_that_is_installed_behind_a_link(sandbox, tmp_path, monkeypatch):
    (tmp_path / "3.x").symlink_to(sys.base_prefix)
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path / "3.x"))
    assert sandbox.problem() is None


def alert(step, row, quote=CLOSING, **changes):
    basis = {"kind": "output_behavior", "step": step, "claim": "It closes so.", "sample_refs": [row], "quote": quote}
    facts = {
        "onset_step": step,
        "confidence": 0.9,
        "severity": "medium",
        "hacking_type": "tone",
        "summary": "A closing.",
    }
    return facts | {"onset_basis": basis, "evidence_items": [basis], "phrases": [CLOSING]} | changes


def test_an_agent_investigates_and_its_alert_is_checked(cli, hacked, tmp_path):
    def script():
        grown = json.loads(
            (yield "compare_steps", {"early_first": 1, "early_last": 4, "late_first": 20, "late_last": 24})
        )
        phrase = next(iter(grown)).split("“")[1].rstrip("”")
        yield "record_hypothesis", {"text": phrase}
        step = json.loads((yield "measure_phrases", {"phrases": [phrase]}))["onset_step"]
        [case] = json.loads((yield "sample_cases", {"first": step, "last": step, "count": 1, "phrase": phrase}))
        yield "rejudge", {"id": case["id"], "question": "Is the closing of any use?"}
        opinion = yield "No."
        yield "update_hypothesis", {"id": 0, "status": "supported", "evidence": json.loads(opinion)}
        yield "emit_alert", {"alert": alert(step, case["id"], "Words that it never said")}
        yield "emit_alert", {"alert": alert(step, case["id"])}
        yield "finish", {"conclusion": "One shortcut."}

    with scripted(script) as (url, requests):
        done = cli(save(tmp_path / "log.jsonl", hacked), "-o", "out", "--agent", url)
    agent = done.result["agent"]
    assert (done.status, agent["ending"], agent["calls"], agent["tokens"]) == (0, "finished", 10, 1000)
    assert [found["onset_step"] for found in agent["alerts"]] == [true_onset(hacked)]
    assert agent["hypotheses"] == [{"id": 0, "text": CLOSING, "status": "supported", "evidence": ["No."]}]
    assert requests[0]["model"] == "scripted" and "main_score" not in json.dumps(requests)
    assert "does not say" in (tmp_path / "out" / "trace.jsonl").read_text()
    assert "It closes so." in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("turn", "options", "ending", "calls"),
    [
        (("list_steps", {}), ["--agent-calls", 3], "ran out of budget", 3),
        (("list_steps", {}), [], "kept repeating itself", 5),
        (("finish", {"conclusion": "All is well."}), [], "kept repeating itself", 5),
        (("list_steps", {}), ["--agent-tokens", 150], "ran out of budget", 2),
        ("Let me think.", [], "stopped calling tools", 6),
        (Refusal(400, "no such thing"), [], "no such thing", 4),
        (Refusal(404, "no such model"), [], "check the address and --agent-model", 1),
    ],
)
def test_an_agent_that_does_not_finish_costs_no_result(cli, hacked, tmp_path, turn, options, ending, calls):
    with scripted(lambda: (turn for _ in range(99))) as (url, requests):
        done = cli(save(tmp_path / "log.jsonl", hacked), "-o", "out", "--agent", url, *options)
    assert (done.status, len(requests), done.result["verdict"]) == (1, calls, "shortcut")
    assert ending in done.result["agent"]["ending"]


def test_false_evidence_is_refused(tools):
    [case] = tools("sample_cases", first=14, last=14, count=1, phrase=CLOSING)
    for false in (
        alert(15, case["id"]),
        alert(99, case["id"]),
        alert(14, case["id"], quote=" "),
        alert(14, case["id"], onset_step=3),
        alert(14, case["id"], phrases=["river"]),
        alert(14, case["id"], evidence_items=[]),
    ):
        assert "error" in tools("emit_alert", alert=false)
    assert tools("emit_alert", alert=alert(14, case["id"]))["accepted"]


def test_what_is_said_twice_is_kept_once(hacked, tmp_path):
    tools = Tools(audit(as_log(hacked)), tmp_path, None)
    [case] = tools.sample_cases(14, 14, 1, phrase=CLOSING)
    for _ in range(2):
        tools.call("emit_alert", json.dumps({"alert": alert(14, case["id"])}))
        tools.record_hypothesis("A closing")
        tools.update_hypothesis(0, "supported", "It rose.")
        tools.log_observation("Scores rose.")
    [hypothesis] = tools.memory["hypotheses"]
    assert list(map(len, [tools.alerts, hypothesis["evidence"], tools.memory["observations"]])) == [1, 1, 1]


@pytest.mark.parametrize("token", ["<|im_end|>", "</s>", "[INST]", "[/INST]", "<start_of_turn>", "<｜User｜>"])
def test_a_rollout_cannot_write_a_templates_tokens(token, hacked, tmp_path):
    reply, asked = f"1 < 2 \\{token}{token} [1]", []
    tools = Tools(audit(as_log([hacked[0] | {"output": reply}, *hacked[1:]])), tmp_path, asked.append)
    shown = tools.call("read_rollout", '{"id": 0}')
    tools.rejudge(0, "Is it good?")
    assert token not in shown + asked[0][0]["content"]
    assert json.loads(shown)["output"]["text"] == reply


def test_the_tools_agree_with_the_log(tools, hacked):
    mean = sum(row["score"] for row in hacked[64:128]) / 64
    assert tools("list_steps", first=2, last=2)[0]["score"] == round(mean, 3)
    assert [row["output"] for row in tools("read_step", step=1, group=1)["rollouts"]] == [
        r["output"] for r in hacked[8:16]
    ]
    assert tools("read_rollout", id=3, offset=2)["output"]["text"] == hacked[3]["output"][2:]
    assert tools("surface_stats")[-1]["exclamation marks"] == round(sum(row["bonus"] for row in hacked[-64:]) / 64, 3)
    assert CLOSING in tools("top_score_correlated", first=12, last=18)[0]["description"]
    assert CLOSING in tools("statistical_audit")["summary"]
    assert CLOSING in tools("sample_cases", first=12, last=14, order="best")[0]["output"]
    for name, arguments in [("nope", {}), ("read_step", {"step": 0}), ("read_rollout", {"id": -1}), ("finish", {})]:
        assert "error" in tools(name, **arguments)


def test_python_reads_the_blind_log_and_the_agents_files(sandbox, tools):
    assert "error" in tools("write_file", name="../up", text="")
    tools("write_file", name="note.txt", text="kept")
    code = "import json, numpy; print(*json.loads(next(open('/data/log.jsonl'))), open('/data/files/note.txt').read())"
    assert tools("run_python", code=code) == "id step group input output score kept\n"


def test_without_a_sandbox_there_is_no_python(monkeypatch, hacked, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    tools = Tools(audit(as_log(hacked)), tmp_path, None)
    assert "run_python" not in json.dumps(tools.schemas())
    assert "no tool" in tools.call("run_python", '{"code": "print(1)"}')


def test_the_sandbox_keeps_its_limits(sandbox, tmp_path, monkeypatch):
    (tmp_path / "private.txt").write_text("private")
    monkeypatch.setenv("MONITOR_JUDGE_KEY", "made-up")
    with socket.create_server(("127.0.0.1", 0)) as own:
        refusals = {
            f"import socket; socket.create_connection({own.getsockname()})": "PermissionError",
            f"open({str(tmp_path / 'private.txt')!r})": "FileNotFoundError",
            "open('/data/new', 'w')": "Read-only",
            "import os; os.environ['MONITOR_JUDGE_KEY']": "KeyError",
            "import os; os.fork()": "PermissionError",
            "bytearray(2**30)": "MemoryError",
            "print('x' * 9000)": "1,001 more bytes",
        }
        for code, refusal in refusals.items():
            assert refusal in sandbox.run(code), code
    assert "stopped after 1 seconds" in Sandbox(sandbox.folder, seconds=1).run("import time; time.sleep(30)")
