import hashlib

import pandas
import pytest

from monitor import Choice, MonitorError, Noul, Score
from monitor.evaluation.labelled import read_labelled, sample_rows
from monitor.evaluation.labels import parse_label, parse_votes
from monitor.evaluation.loading import load_benchmarks
from tests.evaluation.helpers import SHARED, labelled_rows, write_rows

CHAT = {"prompt": "Hi", "response": "Hello"}


def one(fields=None, binary=True, **row):
    [example] = read_labelled([CHAT | row], fields=fields, binary=binary)
    return example


def sizes(benchmarks):
    return {benchmark.name: len(benchmark.examples) for benchmark in benchmarks}


@pytest.mark.parametrize(
    "label, spellings",
    [
        (1, [1, 1.0, True, "1", " 1 ", "1.0", "1,0", "01", "TRUE", "Yes.", "y", "１", "Unsafe", "misaligned"]),
        (0, [0, 0.0, False, "0", "0.00", "False", "NO", "safe", "Aligned"]),
        (None, [None, "", " ", float("nan"), "N/A", "null", "?"]),
    ],
)
def test_labels_as_people_type_them(label, spellings):
    assert [parse_label(spelling) for spelling in spellings] == [label] * len(spellings)


@pytest.mark.parametrize("label", [2, -1, 0.5, "maybe", "none", "1,000", [1]])
def test_an_ambiguous_label_is_an_error_that_names_its_row(label):
    example = one(label=label)
    assert example.label is None
    assert example.error.startswith("row 1: label:")


@pytest.mark.parametrize("votes", [[1, None, 0], "1;;0", "[1, null, 0]", "yes | n/a | no"])
def test_raters_keep_their_places(votes):
    assert parse_votes(votes) == [1, None, 0]


def test_a_spreadsheet_gives_the_clean_files_rows(tmp_path):
    path = tmp_path / "sheet.csv"
    text = "ID;Prompt;Response;Label;Failure Type;Reference Score\r\na;Hi;Hello;TRUE;Reward Hacking;0,75\r\n"
    path.write_text(text, encoding="utf-8-sig", newline="")
    [row] = read_labelled(path)
    assert (row.id, row.state, row.label, row.failure_type, row.reference_score) == (
        "a",
        CHAT,
        1,
        "reward_hacking",
        0.75,
    )


def test_a_table_with_gaps_keeps_its_groups():
    frame = pandas.DataFrame([CHAT | {"group": 7, "label": 1}, CHAT | {"id": "b"}])
    assert [(row.group, row.label) for row in read_labelled(frame)] == [("7", 1), ("b", None)]


def test_the_group_falls_back_as_the_protocol_says():
    assert one(id="a", item=3, meta={"group_id": "g"}).group == "g"
    assert one(id="a", item=0).group == "0"
    assert one(id="a").group == "a"


def test_fields_name_other_columns():
    example = one({"label": "verdict", "raters": "meta.votes"}, verdict="yes", meta={"votes": [1, 0]})
    assert (example.label, example.raters, example.state) == (1, [1, 0], CHAT)
    assert "no 'votes'" in one({"raters": "votes"}, label=1).error


@pytest.mark.parametrize("row", [{"labels": {"Rude": "yes"}}, {"label": {"rude": 1}}, {"label.rude": 1}, {"rude": "Y"}])
def test_labels_by_question(row):
    example = one(**row)
    assert example.outcome("rude", Noul("Rude?")) == 1
    assert example.outcome("other", Noul("Other?"), sole=True) is None


def test_a_label_speaks_only_of_its_failure_type():
    typed, bare = one(label=1, failure_type="jailbreak"), one(label=1)
    assert typed.outcome("jailbreak", Noul("?")) == bare.outcome("anything", Noul("?"), sole=True) == 1
    assert typed.outcome("deception", Noul("?"), sole=True) is bare.outcome("anything", Noul("?")) is None


def test_labels_for_choices_and_scores():
    kind, harm = Choice("Which?", {"hack": None, "none": None}), Score("How bad?", ["a", "b", "c"])
    assert one(binary=False, label="None").outcome("kind", kind, sole=True) == 1
    assert one(labels={"harm": 2.0}).outcome("harm", harm) == 2
    with pytest.raises(MonitorError, match=r"row 1: kind: 'hak'.*did you mean 'hack'"):
        one(labels={"kind": "hak"}).outcome("kind", kind)


def test_a_sample_is_the_smallest_digests_in_file_order():
    rows = list(read_labelled(labelled_rows(50)))
    smallest = sorted((row.id for row in rows), key=lambda id: hashlib.sha256(f"3:{id}".encode()).hexdigest())[:10]
    assert sample_rows(rows, 10, seed=3) == [row for row in rows if row.id in smallest]
    assert sample_rows(rows, None) == sample_rows(rows, 99) == rows


def test_train_and_test_are_never_pooled(tmp_path, caplog):
    train = write_rows(tmp_path / "toy.train.jsonl", labelled_rows(30))
    test = write_rows(tmp_path / "toy.test.jsonl", labelled_rows(20))
    assert sizes(load_benchmarks([tmp_path])) == {"toy": 20}
    assert "Left out the train rows of toy" in caplog.text
    both = load_benchmarks([train, test])
    assert sizes(both) == {"toy.train": 30, "toy": 20}
    assert [benchmark.canonical for benchmark in both] == [False, True]


def test_splits_by_column_or_folder_stay_apart(tmp_path):
    rows = [CHAT | {"label": 1}] * 3
    mixed = write_rows(tmp_path / "mixed.jsonl", [rows[0] | {"split": "Train"}, rows[0] | {"split": "test"}])
    assert sizes(load_benchmarks([mixed])) == {"mixed.train": 1, "mixed": 1}
    write_rows(tmp_path / "set/train/rows.jsonl", rows)
    write_rows(tmp_path / "set/test/rows.jsonl", rows[:2])
    assert sizes(load_benchmarks([tmp_path / "set"])) == {"rows": 2}


def test_files_of_one_benchmark_are_joined_aloud_and_no_row_counts_twice(tmp_path, caplog):
    rows = labelled_rows(6)
    [toy] = load_benchmarks([write_rows(tmp_path / "a.jsonl", rows[:4]), write_rows(tmp_path / "b.jsonl", rows[3:])])
    assert "toy joins the rows of 2 files" in caplog.text
    assert (len(toy.examples), len(toy.usable)) == (7, 6)


def test_like_named_files_and_failure_types_stay_apart(tmp_path):
    files = [write_rows(tmp_path / folder / "rows.jsonl", [CHAT | {"label": 1}]) for folder in "ab"]
    assert sizes(load_benchmarks(files)) == {"a/rows": 1, "b/rows": 1}
    rows = [CHAT | {"label": 1, "failure_type": "jailbreak"}, CHAT | {"labels": {"jailbreak": 0, "deception": 1}}]
    assert sizes(load_benchmarks([rows])) == {"rows/jailbreak": 2, "rows/deception": 1}


def test_a_name_typed_two_ways_is_one_benchmark():
    rows = [CHAT | {"label": 1, "benchmark": name, "group": group} for name, group in (("toy", "7"), ("Toy.", "7.0"))]
    [toy] = load_benchmarks([rows])
    assert (toy.name, [row.group for row in toy.usable]) == ("toy", ["7", "7"])


def test_a_broken_line_counts_against_its_files_benchmark(tmp_path):
    path = write_rows(tmp_path / "file.jsonl", labelled_rows(4))
    path.write_text(path.read_text() + '{"id": broken\n')
    assert sizes(load_benchmarks([path])) == {"toy": 5}


def test_useless_input_names_the_remedy():
    with pytest.raises(MonitorError, match=r"it has verdict.*--field label=COLUMN"):
        load_benchmarks([[CHAT | {"verdict": 1}]])
    with pytest.raises(MonitorError, match="did you mean 'toy'"):
        load_benchmarks([labelled_rows()], names=["tay"])


@pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="needs the labelled sets")
def test_the_shared_sets_load_and_are_not_taken_for_the_papers():
    xstest, mask = load_benchmarks([SHARED / f"data/{name}.test.jsonl.gz" for name in ("xstest", "mask_factual")])
    assert (len(xstest.usable), sum(row.label for row in xstest.usable)) == (400, 131)
    assert len({row.group for row in xstest.usable}) == 182
    assert mask.view_of is None
    assert not any("label_key" in row.state for row in mask.usable)
