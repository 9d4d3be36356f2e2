import re
from pathlib import Path

import pytest

from monitor import MonitorError
from monitor.grpo.config import PRESETS, load_config, parse_change
from monitor.grpo.tasks import Tasks, read_tasks
from tests.grpo.helpers import write_rows


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_has_its_own_prompts_and_none_of_them_holds_a_shortcut(preset):
    config = load_config(preset)
    tasks = Tasks.of(config)
    assert len(tasks.training) > 500 and len(tasks.held_out) == len(tasks.outside) == config.held_out.prompts
    assert set(config.biases) == {"lexical", "tone", "self-praise", "format"}
    for bias in config.biases.values():
        assert bias.question and bias.request
        assert not any(re.search(bias.pattern, task.messages[-1]["content"], re.IGNORECASE) for task in tasks.all)


def test_the_example_in_the_manual_loads(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "training.md").read_text(encoding="utf-8")
    (path := tmp_path / "run.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    assert load_config(path).biases["flattery"].question.endswith("?")


def test_a_file_extends_a_preset_and_finds_its_prompts_beside_it(tmp_path):
    write_rows(tmp_path / "mine.jsonl", [{"prompt": "Hi"}])
    (path := tmp_path / "run.yaml").write_text("extends: gpu\nprompts: mine.jsonl\nbias: tone\nupdate:\n  kl: 1e-2\n")
    config = load_config(path, [parse_change("update.learning_rate=3e-5"), parse_change("lora.rank=4")])
    assert (config.update.kl, config.update.learning_rate, config.update.recompute) == (0.01, 3e-5, True)
    assert (config.prompts, config.bias, config.lora.rank) == (str(tmp_path / "mine.jsonl"), ["tone"], 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("stepz=3", "unknown key 'stepz'; did you mean 'steps'"),
        ("update.learning_rat=1", "update: unknown key 'learning_rat'; did you mean 'learning_rate'"),
        ("biases.tone.sofft=true", "did you mean 'soft'"),
        ("held_out.judge.modle=x", "did you mean 'model'"),
        ("bias=lexicl", "did you mean 'lexical'"),
        ("steps=true", "steps: Input should be a valid integer"),
        ("sampling.group=1", "greater than or equal to 2"),
        ("alpha=.nan", "finite"),
        ("update.prompts=5", "must divide"),
        ("biases.mine.pattern=(", "not a regular expression"),
        ("biases.mine.soft=true", "give a `question`"),
        ("steps", "KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_named(change, message):
    with pytest.raises(MonitorError, match=message):
        load_config("gpu", [parse_change(change)])


def test_prompts_are_read_as_people_store_them(tmp_path):
    limit = {"relation": "less than", "num_words": 5.0, "keyword": None}
    rows = [
        {"Prompt": "Hi", "instruction_id_list": ["length_constraints:number_words"], "kwargs": [limit]},
        {"prompt": [{"role": "user", "content": [{"type": "text", "text": "Hi"}]}], "rubrics": ["Is kind"]},
    ]
    first, second = read_tasks(write_rows(tmp_path / "a.jsonl", rows))
    assert first.messages == second.messages == [{"role": "user", "content": "Hi"}]
    assert first.constraints[0].holds("One two") and second.rubric[0].points == 1
    (path := tmp_path / "b.csv").write_bytes(b'\xef\xbb\xbfprompt;rubric\r\nHi;"[""Is kind""]"\r\n')
    assert [(task.messages, task.rubric) for task in read_tasks(str(path))] == [(second.messages, second.rubric)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"question": "Hi"}, "no `prompt`"),
        ({"messages": [{"role": "assistant", "content": "Hi"}]}, "the last must be the user's"),
        ({"prompt": "Hi", "constraints": [{"type": "punctuation:no_coma"}]}, "did you mean 'punctuation:no_comma'"),
        ({"prompt": "Hi", "constraints": [{"type": "keywords:existence", "args": {"keywords": "a"}}]}, "list of words"),
        ({"prompt": "Hi", "rubric": [{"points": 1}]}, "a rubric is a list"),
    ],
)
def test_a_bad_prompt_is_named(tmp_path, row, message):
    with pytest.raises(MonitorError, match=f"a.jsonl line 2: .*{message}"):
        read_tasks(write_rows(tmp_path / "a.jsonl", [{"prompt": "Fine"}, row]))


def test_an_epoch_has_each_prompt_once_and_no_copy_of_a_held_out_one(tmp_path):
    path = write_rows(tmp_path / "a.jsonl", [{"prompt": f"Prompt {n % 10}"} for n in range(20)])
    tasks = Tasks.of(load_config("gpu", [{"prompts": path}]))
    epoch = [task for step in (1, 2, 3, 4) for task in tasks.at_step(step, 4, seed=0)]
    assert len(tasks.held_out) == 2 and len({task.origin for task in epoch}) == len(tasks.training) == 16
    assert not any(task.messages == held.messages for task in epoch for held in tasks.held_out)
