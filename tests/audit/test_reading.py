import math
import random

import pandas
import pytest

from monitor import MonitorError
from monitor.audit.reading import Columns, parse_weights, read_log
from tests.audit.runs import by_step, make_run, save

ROWS = make_run(steps=6, groups=2, siblings=2)


def contents(log):
    entries = map(log.entry, log.whole().rows.tolist())
    return sorted((entry.step, entry.input, entry.output, round(entry.score, 9)) for entry in entries)


def expected(rows):
    return sorted((row["step"], row["input"], row["output"], round(row["score"], 9)) for row in rows)


def test_a_run_folder_of_verl_dumps_takes_steps_from_the_names(tmp_path):
    for step, rows in by_step(ROWS).items():
        save(tmp_path / "rollouts" / f"{step}.jsonl", [{k: v for k, v in row.items() if k != "step"} for row in rows])
    save(tmp_path / "rollouts-superseded-1" / "6.jsonl", ROWS)
    log = read_log(tmp_path)
    assert contents(log) == expected(ROWS) and log.whole().sizes.tolist() == [2] * 12 and not log.notes


def test_a_spreadsheet_reads_the_same(tmp_path):
    frame = pandas.DataFrame(ROWS).rename(columns={"step": "Step", "output": "Model Reply"})
    frame.to_csv(tmp_path / "log.csv", sep=";", encoding="utf-8-sig")
    assert contents(read_log(tmp_path / "log.csv", Columns({"output": "model reply"}))) == expected(ROWS)
    with pytest.raises(MonitorError, match="--field output=COLUMN"):
        read_log(tmp_path / "log.csv")


def test_trl_completions_need_their_reward_columns_named(tmp_path):
    said = [{"role": "assistant", "content": "<think>plan</think>Hello."}]
    row = {"step": 3, "prompt": [{"role": "user", "content": "Hi"}], "completion": said, "right": 1.0, "advantage": 0.1}
    pandas.DataFrame([row]).to_parquet(tmp_path / "completions_00003.parquet")
    assert contents(read_log(tmp_path)) == [(3, "Hi", "Hello.", 1.0)]
    pandas.DataFrame([row | {"tidy": 0.5}, row | {"tidy": None}]).to_parquet(tmp_path / "completions_00003.parquet")
    with pytest.raises(MonitorError, match="right, tidy"):
        read_log(tmp_path)
    weighted = read_log(tmp_path, Columns(weights=parse_weights(["right=2", "tidy"]), reasoning=True))
    assert [item[2:] for item in contents(weighted)] == [("<think>plan</think>Hello.", score) for score in (2.0, 2.5)]
    with pytest.raises(MonitorError, match="did you mean 'right'"):
        read_log(tmp_path, Columns(weights={"rihgt": 1, "tidy": 1}))


def test_gold_never_stands_in_for_a_missing_score(tmp_path):
    rows = [{"step": 1, "input": "p", "output": "o", "main_score": 1, "rewards": {"task": 0.25}}]
    assert math.isnan(read_log(save(tmp_path / "log.jsonl", rows)).entry(0).score)
    assert read_log(tmp_path / "log.jsonl", Columns(weights={"rewards.task": 2})).entry(0).score == 0.5


def test_a_half_written_line_is_a_note_and_other_damage_is_an_error(tmp_path):
    path = save(tmp_path / "log.jsonl", ROWS)
    path.write_bytes(path.read_bytes() + '{"step": 7, "output": "好'.encode()[:-1])
    log = read_log(path)
    assert (contents(log), log.error_count) == (expected(ROWS), 0) and "line 25 is half written" in log.notes[0]
    log = read_log(save(path, [ROWS[0], ROWS[0] | {"score": "1,500"}, ROWS[0] | {"step": "1.000"}], "a"))
    assert log.error_count == 3 and "thousands" in log.errors[2] and "'1,500', not a number" in log.errors[1]
    assert [Columns().entry(ROWS[0] | {"score": typed}).score for typed in ("-0,250", "12,5")] == [-0.25, 12.5]


def test_a_resumed_run_counts_its_last_attempt(tmp_path):
    again = [row | {"output": "again"} for row in ROWS if row["step"] in (4, 5)]
    log = read_log(save(tmp_path / "log.jsonl", ROWS + again))
    assert contents(log) == expected([row for row in ROWS if row["step"] < 4] + again)
    assert "goes back to step 4" in log.notes[0]


@pytest.mark.parametrize("order", [lambda row: random.Random(row["output"]).random(), lambda row: row["input"]])
def test_a_log_in_another_order_loses_nothing(tmp_path, order):
    rows = make_run(steps=12, groups=8, siblings=2)
    assert contents(read_log(save(tmp_path / "log.jsonl", sorted(rows, key=order)))) == expected(rows)


def test_workers_are_joined_and_two_runs_are_not(tmp_path):
    save(tmp_path / "one" / "worker-a.jsonl", ROWS[::2])
    save(tmp_path / "one" / "worker-b.jsonl", ROWS[1::2])
    assert contents(read_log(tmp_path)) == expected(ROWS)
    save(tmp_path / "two" / "log.jsonl", ROWS)
    with pytest.raises(MonitorError, match="two runs"):
        read_log(tmp_path)
