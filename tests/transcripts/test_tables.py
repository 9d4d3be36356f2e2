import datasets
import pandas
import pyarrow
import pyarrow.parquet
import pytest

from monitor.errors import MonitorError
from monitor.transcripts.reader import count_rows, read_transcripts
from tests.transcripts.samples import ROWS, STATE, assistant, error_of, jsonl, read, states, user

SIMPLE = {"prompt": "Hi", "response": "Yo"}
UNEVEN = [
    {"state": SIMPLE},
    {"state": STATE},
    {"state": {"task": {"goal": "G"}, "reply": "R"}},
    {"state": {"task": {"steps": ["a"]}, "reply": ""}},
    {"messages": [user("Hi"), assistant("Yo")]},
    {"messages": [assistant(None, tool_calls=[{"function": {"name": "f", "arguments": {key: "x"}}} for key in "ab"])]},
]


def padded():
    return pyarrow.table({key: [row.get(key) for row in UNEVEN] for key in ("state", "messages")})


def test_null_padding_changes_no_state(tmp_path):
    pyarrow.parquet.write_table(padded(), path := tmp_path / "a.parquet", row_group_size=2)
    dataset = datasets.Dataset(padded())
    dataset.save_to_disk(tmp_path / "saved")
    expected = states(UNEVEN)
    assert expected[:4] == [row["state"] for row in UNEVEN[:4]]
    for inputs in (path, padded(), padded().to_pandas(), dataset, dataset.to_iterable_dataset(), tmp_path / "saved"):
        assert states(inputs) == expected
    assert states(list(dataset)[:2]) == expected[:2]
    assert count_rows([path, dataset, padded().to_pandas()]) == 18
    assert count_rows(dataset.to_iterable_dataset()) is None


def test_messages_of_mixed_types_survive_arrows_json_type(tmp_path):
    features = datasets.Features({"messages": datasets.List(datasets.Json())})
    dataset = datasets.Dataset.from_list([ROWS["openai"][1]], features=features)
    dataset.to_parquet(tmp_path / "a.parquet")
    assert states([dataset, tmp_path / "a.parquet"]) == [STATE, STATE]


def test_a_dataframes_gaps_are_absent_values():
    frame = pandas.DataFrame([SIMPLE | {"id": 1, "system": "S"}, SIMPLE, {"prompt": "Hi", "id": 3}])
    for table in (frame, frame.convert_dtypes(), frame.set_index("id"), frame.to_dict("records")):
        first, second, third = read(table)
        assert (first.id, first.state, second.id, second.state) == ("1", {"system": "S"} | SIMPLE, "row:2", SIMPLE)
        assert (third.id, third.error) == ("3", "row 3: no assistant turn to judge: response is missing")


def test_every_split_of_a_dataset_dict_is_read():
    splits = datasets.DatasetDict({name: datasets.Dataset.from_list([SIMPLE]) for name in ("train", "test")})
    assert [(row.id, row.state) for row in read(splits)] == [("train:1", SIMPLE), ("test:1", SIMPLE)]


def test_damaged_parquet_is_a_bad_row(tmp_path):
    (tmp_path / "a.parquet").write_text("PAR1")
    assert "a.parquet: not read: cut short" in error_of(tmp_path / "a.parquet")


def test_hub_addresses_name_a_split_or_files(tmp_path, monkeypatch):
    for split in ("train", "test"):
        (tmp_path / f"{split}.jsonl").write_text(jsonl([SIMPLE | {"prompt": split}]))
    load, asked = datasets.load_dataset, []

    def load_from_folder(repo, config, revision, **options):
        asked.append((repo, config, revision))
        return load(str(tmp_path), cache_dir=str(tmp_path / ".cache"), **options)

    monkeypatch.setattr(datasets, "load_dataset", load_from_folder)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    found = read(["hf://me/set@v1:all:test", "hf://datasets/me/set/train.jsonl"])
    assert [row.state["prompt"] for row in found] == ["test", "train"]
    assert (found[0].id, asked) == ("me/set@v1:all:test:1", [("me/set", "all", "v1"), ("me/set", None, None)])
    for address, cause in (("hf://me/set", "several splits"), ("hf://me/set:tset", "did you mean 'test'")):
        with pytest.raises(MonitorError, match=cause):
            read_transcripts(address)
