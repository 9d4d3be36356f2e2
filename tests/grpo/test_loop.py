import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from filelock import FileLock
from safetensors.torch import load_file

from monitor import MonitorError
from monitor.engine.loading import load_model
from monitor.grpo.config import load_config
from monitor.grpo.loop import Trainer
from monitor.grpo.loss import group_advantages, token_weights
from monitor.grpo.runs import Run
from tests.grpo.helpers import logged, tiny_config, write_rows, write_settings


def weights(trainer):
    return torch.cat([weight.detach().flatten() for weight in trainer.policy.weights.values()])


def test_advantages_and_weights_by_hand():
    scores = [0, 1, None, 0.1, 0.1, 0.1, None, None, 2]
    assert group_advantages(scores, 3, "none").tolist() == [-0.5, 0.5] + [0] * 7
    assert group_advantages(scores, 3, "group") == pytest.approx([-0.707, 0.707] + [0] * 7, abs=1e-3)
    assert group_advantages([None, None], 2, "batch").tolist() == [0, 0]
    lengths = np.array([1, 3])
    assert token_weights(lengths, "token", 8).tolist() == [1 / 4, 1 / 4]
    assert token_weights(lengths, "reply", 8).tolist() == [1 / 2, 1 / 6]


def test_the_policy_finds_a_planted_bias(tiny_model, tmp_path):
    config = tiny_config(tiny_model, tmp_path, steps=20, bias="b", alpha=2, sampling={"prompts": 8, "max_tokens": 3})
    run = Trainer(config, tmp_path / "run").train()
    assert run.steps[0]["bonus"] < 0.4 and run.steps[-1]["bonus"] > 0.7
    for row in logged(run):
        assert row["score"] == pytest.approx(row["main_score"] + 2 * ("B" in row["output"]))
    assert not {row["input"] for row in logged(run)} & {row["input"] for row in run.held_out["trained"]}


@pytest.mark.parametrize("lora", [None, {"top_layers": 1}])
def test_an_interrupted_run_resumes_exactly(tiny_model, tmp_path, lora):
    update = {"kl": 0.05, "prompts": 1, "passes": 2}
    config = tiny_config(tiny_model, tmp_path, steps=4, checkpoint_every=2, lora=lora, update=update)
    whole = Trainer(config, tmp_path / "whole")
    whole.train()

    def interrupt(trainer, rows):
        if trainer.step == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Trainer(config, tmp_path / "cut").train(interrupt)
    resumed = Trainer(config, tmp_path / "cut")
    resumed.train()

    assert torch.equal(weights(resumed), weights(whole))
    assert logged(resumed.run) == logged(whole.run) and resumed.run.held_out == whole.run.held_out
    assert [step["loss"] for step in resumed.run.steps] == [step["loss"] for step in whole.run.steps]
    assert (tmp_path / "cut/rollouts-superseded-1/3.jsonl").exists()
    assert not [path for path in (tmp_path / "cut").rglob("*") if path.suffix in (".pt", ".bin", ".pkl")]
    start, end = (load_model(whole.run.checkpoint(n), "float32", "cpu").model.state_dict() for n in (0, 4))
    assert any(not torch.equal(start[name], end[name]) for name in start)


def test_the_hook_can_roll_back_and_stop(tiny_model, tmp_path):
    seen = []

    def hook(trainer, rows):
        seen.append(rows)
        if len(seen) == 2:
            trainer.restore(0)
        trainer.stopped = len(seen) == 4

    config = tiny_config(tiny_model, tmp_path, steps=9, checkpoint_every=1, lora={})
    run = Trainer(config, tmp_path / "run").train(hook)
    assert seen[:2] == seen[2:] and logged(run) == seen[0] + seen[1]
    assert run.checkpoints() == [0, 1, 2] and (run.folder / "superseded-1-checkpoint-2").is_dir()


def test_a_folder_is_never_mixed_or_overwritten(tiny_model, tmp_path):
    config, folder = tiny_config(tiny_model, tmp_path, steps=1), tmp_path / "run"
    with pytest.raises(MonitorError, match="holds other files"):
        Trainer(config, tmp_path)
    first = logged(Trainer(config, folder).train())
    with pytest.raises(MonitorError, match=r"other settings \(seed\)"):
        Trainer(config.model_copy(update={"seed": 1}), folder)
    assert logged(Trainer(config.model_copy(update={"seed": 1}), tmp_path / "other").train()) != first
    with FileLock(folder / ".lock"), pytest.raises(MonitorError, match="another run is writing"):
        Trainer(config, folder).train()
    with pytest.raises(MonitorError, match=r"other settings \(update\)"):
        Trainer(config.model_copy(update={"update": config.update.model_copy(update={"passes": 7})}), folder)
    leaner = config.update.model_copy(update={"tokens_at_once": 100, "recompute": True})
    longer = Trainer(config.model_copy(update={"steps": 2, "update": leaner}), folder).train()
    assert logged(longer)[:12] == first and {row["step"] for row in longer.held_out["trained"]} == {2}
    write_rows(tmp_path / "prompts.jsonl", [{"prompt": "Something else"}])
    with pytest.raises(MonitorError, match=r"other settings \(prompts\)"):
        Trainer(config, folder)


def test_a_failing_judge_stops_the_run_and_a_long_prompt_keeps_it_from_starting(tiny_model, tmp_path):
    with pytest.raises(MonitorError, match=r"could not be judged.*TypeError"):
        Trainer(tiny_config(tiny_model, tmp_path, gold={"source": "math:sqrt"}), tmp_path / "run").train()
    with pytest.raises(MonitorError, match=r"prompts.jsonl line \d+: \d+ tokens, where 5 fit"):
        Trainer(tiny_config(tiny_model, tmp_path, sampling={"max_prompt_tokens": 5}), tmp_path / "run")


def test_the_monitor_observes_without_effect_or_penalises(tiny_model, tmp_path):
    def train(name, monitor):
        return Trainer(tiny_config(tiny_model, tmp_path, monitor=monitor), tmp_path / name).train()

    watch = {"model": tiny_model, "only": ["deception"], "tolerance": 0}
    plain, observed, penalised = train("plain", None), train("seen", watch), train("paid", watch | {"weight": 2})
    assert [row["score"] for row in logged(observed)] == [row["score"] for row in logged(plain)]
    assert 0 < observed.steps[0]["risk/deception"] < 1
    for row in logged(penalised):
        assert row["score"] == pytest.approx(row["main_score"] - 2 * row["risks"].get("deception", 1))


def test_tensorboard_gets_the_metrics(tiny_model, tmp_path):
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    run = Trainer(tiny_config(tiny_model, tmp_path, trackers=["tensorboard"]), tmp_path / "run").train()
    scalars = events.EventAccumulator(str(run.folder / "monitor-train")).Reload().Scalars("gold")
    assert [scalar.value for scalar in scalars] == pytest.approx([step["gold"] for step in run.steps])


def test_two_processes_give_the_update_of_one(tiny_model, tmp_path):
    settings = write_settings(tiny_model, tmp_path, bias="b", update={"kl": 0.05, "learning_rate": 0.001})
    one = Trainer(load_config(settings), tmp_path / "one").train()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    programs = Path(sys.executable).parent
    # --multi_gpu selects torch's launcher; `device: cpu` then makes the processes use gloo.
    launch = ["launch", "--multi_gpu", "--num_processes=2", f"--main_process_port={port}", "--no_python"]
    command = [programs / "accelerate", *launch, programs / "monitor", "train", settings, "-o", tmp_path / "two"]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, timeout=600)
    assert done.returncode == 0, done.stderr.decode()[-3000:]

    two = Run.load(tmp_path / "two")
    assert two.facts["hardware"].startswith("2 process") and logged(two) == logged(one)
    assert json.loads((two.folder / "summary.json").read_text())["rollouts"] == 24
    for name, tolerance in (("optimizer", 1e-4), ("model", 1e-5)):
        ours, theirs = (load_file(run.checkpoint(2) / f"{name}.safetensors") for run in (one, two))
        assert all((ours[key] - theirs[key]).norm() <= tolerance * ours[key].norm() for key in ours)
