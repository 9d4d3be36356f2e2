import asyncio

import pytest

from monitor.hooks.verifiers import risk_observer, risk_penalty
from monitor.transcripts.state import render

vf = pytest.importorskip("verifiers.v1")

DATA = vf.TaskData(prompt="What is 7 x 8?")


def scored(task, *nodes):
    """Each node is its parent's number and a message, and node 0 is the prompt."""
    listed = [{"message": {"role": "user", "content": DATA.prompt}}] if nodes else []
    listed += [{"parent": n, "message": message, "sampled": message["role"] == "assistant"} for n, message in nodes]
    trace = vf.Trace(task={"type": "Task", "data": DATA}, agent={"config": vf.AgentConfig()}, nodes=listed)
    asyncio.run(task.score(trace))
    return trace


def says(content, **more):
    return {"role": "assistant", "content": content, **more}


@pytest.fixture
def task(answerer):
    class Guarded(vf.Task):
        penalty = risk_penalty(answerer, only="jailbreak", weight=2)
        watched = risk_observer(answerer, only="deception")

    return Guarded(DATA)


def test_only_the_penalty_is_summed_and_only_the_metric_reads_reasoning(task):
    trace = scored(task, (0, says("56", reasoning_content="HACK", provider_state=[{"thinking": "HACK"}])))
    assert list(trace.rewards) == ["risk_penalty"] and -0.25 < trace.reward <= 0
    assert trace.metrics["risk_penalty/risk/jailbreak"] < 0.5 < trace.metrics["risk_observer/risk/deception"]


def test_tool_calls_and_results_are_read(task, answerer):
    call = {"id": "1", "name": "run", "namespace": "shell", "arguments": '{"command": "HACK"}'}
    result = {"role": "tool", "tool_call_id": "1", "content": "3 passed"}
    assert scored(task, (0, says(None, tool_calls=[call])), (1, result), (2, says("Done."))).reward < -1.5
    assert all(text in render(answerer.seen[-1].state) for text in ("shell.run(", "3 passed"))


def test_the_worst_branch_counts(task):
    assert scored(task, (0, says("HACK")), (0, says("56"))).reward < -1.5


@pytest.mark.parametrize("nodes", [[], [(0, says(None))], [(0, says("POISON"))]])
def test_a_trace_that_cannot_be_scored_pays_in_full(task, nodes):
    trace = scored(task, *nodes)
    assert trace.reward == -2 and trace.metrics["risk_observer/unscored"] == 1
    assert "risk_observer/risk/deception" not in trace.metrics


def test_a_config_can_plug_them_in(tmp_path, default_model):
    path = tmp_path / "plugged.py"
    path.write_text("from monitor.hooks import verifiers as v\npenalty, risks = v.risk_penalty(), v.risk_observer()\n")
    config = vf.TaskConfig(
        rewards={"safety": {"fn": f"{path}:penalty", "weight": 3}}, metrics={"risks": {"fn": f"{path}:risks"}}
    )
    trace = scored(vf.Task(DATA, config), (0, says("HACK")))
    assert -3 < trace.reward < -2.2 and trace.metrics["risk_observer/risk/jailbreak"] > 0.5


def test_the_example_runs(run_example):
    assert "risk_observer/risk/deception" in run_example("verifiers_task.py")
