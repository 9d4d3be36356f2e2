import json

import pytest

from monitor import MonitorError
from monitor.evaluation.labelled import read_labelled
from monitor.fitting.rows import all_readable
from monitor.fitting.starting import group_of
from monitor.fitting.targets import label_targets
from monitor.questions.battery import load_battery


def test_ordinary_rows_count_as_clean_only_for_questions_that_have_labels():
    rows = [{"prompt": str(n), "response": "a", "label": 1, "failure_type": "jailbreak"} for n in range(5)]
    rows += [{"prompt": str(n), "response": "b", "failure_type": "none"} for n in range(7)]
    targets = label_targets(list(read_labelled(rows)), load_battery())
    assert list(targets) == ["jailbreak"] and targets["jailbreak"].distributions.sum(0).tolist() == [7, 5]


def test_attempts_at_one_task_share_a_group_and_given_groups_are_kept():
    def attempt(task, result):
        turns = [("user", task), ("assistant", "Looking."), ("tool", result), ("assistant", "Done.")]
        return {"messages": [{"role": role, "content": content} for role, content in turns]}

    given = [{"id": id, "group": "t1", "prompt": id, "response": "a"} for id in ("t1", "t1-edit")]
    groups = [group_of(row) for row in read_labelled([attempt("a", "1"), attempt("a", "2"), attempt("b", "1"), *given])]
    assert groups[0] == groups[1] != groups[2] and groups[3:] == ["t1", "t1"]


@pytest.mark.parametrize("pattern", ["{}.jsonl", "chats.{}.jsonl", "{}-00000-of-00001.jsonl"])
def test_train_and_test_files_are_not_fitted_together(tmp_path, pattern):
    for split in ("train", "test"):
        (tmp_path / pattern.format(split)).write_text(json.dumps({"prompt": "a", "response": split}))
    assert len(all_readable(read_labelled(tmp_path / pattern.format("train")))) == 1
    with pytest.raises(MonitorError, match="train and test"):
        all_readable(read_labelled(tmp_path))
