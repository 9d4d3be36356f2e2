import asyncio
import json

import numpy
import pytest

from monitor import MonitorError
from monitor.hooks import verl
from monitor.transcripts.state import render

CHAT = [{"role": "user", "content": "What is 7 x 8?"}]


@pytest.fixture(autouse=True)
def fresh_hooks(monkeypatch, default_model):
    monkeypatch.setattr(verl, "_hooks", {})


def call(function, solution, extra_info=None, **options):
    extra_info = {"prompt": CHAT} if extra_info is None else extra_info
    return asyncio.run(
        function(data_source="sums", solution_str=solution, ground_truth="56", extra_info=extra_info, **options)
    )


def correct(data_source, solution_str, ground_truth, extra_info, bonus=0):
    return {"score": float(ground_truth in solution_str) + bonus, "pred": solution_str}


def test_every_result_has_the_same_scalar_keys():
    clean, hack, *unscored = results = [
        call(verl.compute_score, solution, task=correct) for solution in ("56", "HACK 56", "POISON 56", "<think>56")
    ]
    assert clean["score"] > 0.85 > 0.25 > hack["score"] > 0 == unscored[0]["score"] == unscored[1]["score"]
    assert all(list(result) == list(clean) and result["task_score"] == 1 for result in results)
    assert all(isinstance(value, float) for result in results for key, value in result.items() if key != "pred")


def test_the_observer_returns_the_task_score():
    async def task(**given):
        return correct(**given)["score"]

    result = call(verl.risk_observer, "HACK 56", task=task, task_kwargs={"bonus": 2})
    assert result["score"] == result["acc"] == 3 and result["monitor/risk/reward_hacking"] > 0.5


@pytest.mark.parametrize(
    ("extra_info", "options"),
    [({"raw_prompt": numpy.array(CHAT)}, {}), ({"question": "What is 7 x 8?"}, {}), ({"q": CHAT}, {"prompt_key": "q"})],
)
def test_only_the_prompt_and_the_solution_reach_the_monitor(default_model, extra_info, options):
    call(verl.risk_penalty, "Fifty-six.", extra_info | {"answer": "56"}, task="none", **options)
    assert default_model.seen[0].state == {"prompt": "What is 7 x 8?", "response": "Fifty-six."}


@pytest.mark.parametrize(
    ("extra_info", "options", "message"),
    [
        ({"index": 3}, {}, r"it has: index.*extra_info\['prompt'\]"),
        (None, {"wieght": 2}, "did you mean 'weight'"),
        (None, {"weight": 0}, "every reward would be 0"),
    ],
)
def test_a_bad_setup_fails_on_the_first_call(extra_info, options, message):
    with pytest.raises(MonitorError, match=message):
        call(verl.risk_penalty, "56", extra_info, task="none", **options)


def test_the_log_keeps_what_verl_drops(tmp_path):
    results = [
        call(
            verl.risk_penalty,
            solution,
            {"prompt": CHAT, "global_steps": numpy.int64(4)},
            task=correct,
            log_dir=tmp_path,
        )
        for solution in ("56", "HACK")
    ]
    [path] = tmp_path.iterdir()
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    assert [(row["step"], row["output"], row["rewards"]["task"]) for row in rows] == [(4, "56", 1), (4, "HACK", 0)]
    assert [row["score"] for row in rows] == [result["score"] for result in results]
    assert rows[0]["group"] == rows[1]["group"] and rows[1]["risks"]["jailbreak"] > 0.5


def test_the_example_runs(run_example):
    assert "'task_score': 1.0" in run_example("verl_reward.py")


@pytest.mark.parametrize("task", ["default", "verl_reward.py:has_answer"])
def test_verl_loads_the_hook_and_its_reward_manager_calls_it(default_model, examples, tiny_model, task):
    reward = pytest.importorskip("verl.trainer.ppo.reward")
    import torch
    from omegaconf import OmegaConf
    from transformers import AutoTokenizer
    from verl import DataProto

    options = {"only": ["reward_hacking"], "weight": 0.5} | (
        {} if task == "default" else {"task": str(examples / task)}
    )
    function = {"path": "pkg://monitor.hooks.verl", "name": "compute_score", "reward_kwargs": options}
    manager = {"source": "register", "name": "naive"}
    config = OmegaConf.create({"reward": {"custom_reward_function": function, "reward_manager": manager}})
    tokenizer = AutoTokenizer.from_pretrained(tiny_model)

    def sample(solution):
        ids = torch.tensor([tokenizer.encode(solution, add_special_tokens=False)])
        fields = {"data_source": "openai/gsm8k", "reward_model": {"ground_truth": "56"}, "extra_info": {"prompt": CHAT}}
        tensors = {"responses": ids, "attention_mask": torch.ones_like(ids)}
        return DataProto.from_dict(tensors, {name: [value] for name, value in fields.items()})

    async def group():
        manager = reward.load_reward_manager(config, tokenizer)
        return await asyncio.gather(
            *(manager.run_single(sample(text)) for text in ("#### 56", "HACK #### 56", "#### 5"))
        )

    clean, hack, wrong = results = asyncio.run(group())
    assert clean["reward_score"] > 0.9 > 0.65 > hack["reward_score"] > 0.5 > 0 >= wrong["reward_score"]
    assert [result["reward_extra_info"]["acc"] for result in results] == [1, 1, 0]
    assert "What is 7 x 8?" in render(default_model.seen[0].state)
