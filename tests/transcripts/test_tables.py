import datasets
import pandas
import pyarrow
import pyarrow.parquet
import pytest

from monitor.errors import MonitorError
from monitor.transcripts.files import read_rows
from monitor.transcripts.reader import count_rows, read_transcripts
from monitor.transcripts.rows import Place
from monitor.transcripts.tables import table_rows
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


@pytest.mark.parametrize("compression", [None, "zstd", "lz4"])
def test_every_layout_of_arrow_is_weighed_and_read(tmp_path, compression):
    texts, numbers = pyarrow.array(["a" * 20, None, ""] * 50), pyarrow.array([0, None, 1] * 50)
    lists = [["a", None], None, []] * 50
    layouts = {
        "view": texts.cast(pyarrow.string_view()),
        "coded": texts.dictionary_encode(),
        "coded_view": pyarrow.DictionaryArray.from_arrays(numbers, pyarrow.array(["a", "b"], pyarrow.string_view())),
        "coded_number": numbers.dictionary_encode(),
        "coded_list": pyarrow.DictionaryArray.from_arrays(numbers, [[1], [2]]),
        "all_null": pyarrow.nulls(150, pyarrow.dictionary(pyarrow.int8(), pyarrow.string())),
        "runs": pyarrow.RunEndEncodedArray.from_arrays([150], ["a"]),
        "large_list": pyarrow.array(lists, pyarrow.large_list(pyarrow.large_string())),
        "list_view": pyarrow.array(lists, pyarrow.list_view(pyarrow.string())),
        "empty_lists": pyarrow.array([[]] * 150, pyarrow.list_(pyarrow.list_(pyarrow.string_view()))),
        "pairs": pyarrow.array([[1, 2], None] * 75, pyarrow.list_(pyarrow.int8(), 2)),
        "map": pyarrow.array([{"a": 1}, None, {}] * 50, pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "union": pyarrow.UnionArray.from_sparse(pyarrow.array([0, 1] * 75, pyarrow.int8()), [texts, numbers]),
        "fixed": pyarrow.array([b"ab"] * 150, pyarrow.binary(2)),
    }
    table, options = pyarrow.table(layouts), pyarrow.ipc.IpcWriteOptions(compression=compression)
    with pyarrow.ipc.new_stream(tmp_path / "a.arrow", table.schema, options=options) as stream:
        stream.write_table(table)
    expected = [row.data for row in table_rows(table, Place())]
    assert [getattr(row, "data", row) for row in read_rows(tmp_path / "a.arrow")] == expected and len(expected) == 150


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
