import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode
from transformers import AutoModel

from benchmarks.interfaces import __main__ as runner
from benchmarks.interfaces import limits, warm, with_transformers, workloads
from benchmarks.interfaces.figures import CACHED, OTHER, SCORE, STATE_ONLY, TREE_MASK, Figure, Timing, markdown
from benchmarks.interfaces.trial import Trial
from monitor import Monitor, MonitorError
from monitor.transcripts.state import render


@pytest.fixture
def trial(tiny_model, tmp_path, monkeypatch):
    """Its alternatives run in this process, and are said to take one second to start and two to work."""
    rows = [{"prompt": f"Task {n}. " * (1 + n % 7), "response": f"{n} is the answer."} for n in range(30)]
    (data := tmp_path / "chats.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    def here(self, method, **job):
        job |= {"method": method, "model": tiny_model, "revision": None, "dtype": "float32"}
        return 3.0, with_transformers.run(job) | {"working": 2.0}

    monkeypatch.setattr(Trial, "with_transformers", here)
    monkeypatch.setattr("monitor.engine.hardware._has_fast_bfloat16", lambda _: False)  # so ours is fp32 too
    monkeypatch.setattr(limits, "_SHAPES", [(8, 32, 32)])
    monkeypatch.setattr(limits, "_SECONDS_A_SHAPE", 0)
    return Trial([data], tiny_model, "Q8_0", seed=0, scale=0.1, folder=tmp_path)


@pytest.mark.parametrize("batch_tokens", [1, 1024])
@pytest.mark.parametrize("shared", [0, 2, 30])
def test_the_state_only_alternative_equals_plain_passes(tiny_model, shared, batch_tokens):
    model, random = AutoModel.from_pretrained(tiny_model), np.random.default_rng(0)
    states = [[5] * shared + [10 + n, *random.integers(200, size=n).tolist()] for n in (9, 40, 10, 11, 0, 45)]
    with torch.inference_mode():
        plain = torch.stack([model(torch.tensor([state]))[0][0, shared:].mean(0) for state in states])
        assert torch.allclose(with_transformers.read_states(model, states, batch_tokens), plain, atol=1e-4)


def test_the_limit_counts_what_a_pass_multiplies_and_each_prefix_once(tiny_model):
    model = AutoModel.from_pretrained(tiny_model, attn_implementation="eager")
    with FlopCounterMode(display=False) as counter:
        model(torch.arange(20)[None])
    counted = {str(operation): count for operation, count in counter.get_flop_counts()["Global"].items()}
    work = limits.least_work([list(range(20))], model.config, 2)
    assert work.linear == counted["aten.mm"]
    assert work.attention == pytest.approx(counted["aten.bmm"] * 21 / 40, rel=0.02)  # the causal half
    shared = limits.least_work([[1, 2, 3], [7], [1, 2, 4, 5], [1, 2, 3]], model.config, 2)
    assert (shared.tokens, shared.attention) == (6, work.attention / 210 * (1 + 2 + 3 + 3 + 4 + 1))


def test_alternatives_get_the_engines_prompts_and_a_part_is_scaled_and_marked(trial, monkeypatch):
    # The alternatives read one spelling of each label.
    monkeypatch.setattr(
        trial.engine.labels, "_spellings", lambda word: {trial.engine.encoder.backend.token_to_id(word)}
    )
    states, asked = trial.pool.states[:4], workloads.questions(3)
    prompts = trial.prompts(states, asked)
    records = Monitor(trial.engine, questions=asked).score([{"state": state} for state in states])
    risks = np.array([list(record.risks.values()) for record in records])
    timings = trial.alternatives(prompts, [CACHED, TREE_MASK, STATE_ONLY], first=2, answers=risks)
    assert timings[CACHED].difference < 1e-4 and timings[TREE_MASK].difference < 1e-4
    assert all(0.3 < t.share < 0.8 and t.seconds == pytest.approx(1 + 2 / t.share) for t in timings.values())
    figure = Figure(SCORE, "job", 1.0, timings)
    assert f"from {timings[CACHED].share:.0%}" in "".join(markdown([figure])) and not figure.disagreeing
    assert replace(figure, alternatives=trial.alternatives(prompts, [CACHED], 2, risks + 0.2)).disagreeing == [CACHED]


def test_the_lead_is_over_the_fastest_alternative():
    figure = Figure(OTHER, "job", 2.0, {"slow": Timing(9.0), "quick": Timing(2.0, starting=1.0)}, {"int8": 0.5})
    assert next(markdown([figure])).splitlines()[-1] == "| job | 2 | quick | 3 | 1.50× | 0.5 |  |  |"


def test_workloads_come_from_any_data(trial):
    pool = trial.pool
    assert pool.states == workloads.Pool(trial.data, 0).states != workloads.Pool(trial.data, 1).states
    lengths = sorted(len(render(state)) for state in pool.states)
    assert sorted(len(render(state)) for state in pool.with_characters(0, 0, 5)) == lengths[:5]
    assert len({row["prompt"] for row in pool.groups(2)}) == 2 and len(pool.groups(2)) == 16
    assert trial.size(pool.agent_run(1200, trial.size)) == pytest.approx(1200, rel=0.2)
    assert len({question.fingerprint for question in workloads.questions(100).values()}) == 100


def test_every_hook_is_timed_on_rollouts_that_it_scored(trial):
    figures = list(warm.hooks(trial))
    assert {"TRL", "verl", "OpenRLHF", "`Monitor.score`"} <= {figure.job.split()[0].rstrip(",") for figure in figures}
    assert all(figure.alternatives[STATE_ONLY].seconds == 2 for figure in figures)
    with pytest.raises(MonitorError, match="not scored"):
        warm._seconds(lambda: [True, False])


def test_a_run_resumes_and_keeps_to_one_setting(trial, monkeypatch, tmp_path):
    ran, output = [], tmp_path / "speed.json"

    def case(trial):
        ran.append(len(ran))
        if ran == [0]:
            raise MonitorError("it broke")
        yield Figure(OTHER, "job", ran[-1])

    def run(trial, *names):
        report = json.loads(output.read_text()) if output.exists() else {"cases": {}}
        failed = runner.run_cases(trial, list(names), report, output)
        return failed, {name: saved[0]["seconds"] for name, saved in json.loads(output.read_text())["cases"].items()}

    monkeypatch.setattr(runner, "CASES", {"a": case, "b": case})
    monkeypatch.setattr(runner.gc, "freeze", lambda: None)
    assert run(trial) == (["a"], {"b": 1})
    assert run(trial) == run(trial) == ([], {"a": 2, "b": 1})
    assert run(trial, "b") == ([], {"a": 2, "b": 3})
    with pytest.raises(MonitorError, match="another seed"):
        run(replace(trial, seed=1))
