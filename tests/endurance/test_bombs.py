"""Small files that would take much memory or time, at their real size, in a process whose memory is capped."""

import bz2
import gzip
import importlib.util
import json
import lzma
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from monitor import MonitorError, content
from monitor.grpo.config import load_config
from monitor.grpo.runs import Run
from monitor.transcripts.files import read_rows
from tests.endurance import readers
from tests.endurance.children import ROUNDS, in_child

MIB = 2**20
CAP, MOST_MEBIBYTES, MOST_SECONDS = 3 * 2**30, 400, 20  # Arrow reserves much that it never touches
DEEP = b'{"id": ' + b"[" * 100_000 + b"]" * 100_000 + b"}\n"


def gzipped(opening, repeated, mebibytes, ending=b""):
    piece = gzip.compress(repeated * (MIB // len(repeated)))
    return gzip.compress(opening) + piece * mebibytes + gzip.compress(ending)


def one_text_many_times():
    return pa.DictionaryArray.from_arrays(np.zeros(2000, np.int32), ["x" * 16 * MIB])


def parquet(column):
    options = {"compression": "zstd", "dictionary_pagesize_limit": 2**30, "store_schema": False}
    return lambda path: pq.write_table(pa.table({"prompt": column()}), path, write_statistics=False, **options)


def arrow(column, compression):
    def write(path):
        table = pa.table({"prompt": column()})
        with pa.ipc.new_stream(path, table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as stream:
            stream.write_table(table)

    return write


def inspect_log(path):
    if not importlib.util.find_spec("inspect_ai"):
        pytest.skip("needs Inspect")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("header.json", bytes(130 * MIB))


def aliases(scalar, width, levels):
    lines = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * width)}]\n" for n in range(1, levels + 1))
    return f"a0: &a0 {scalar}\n{''.join(lines)}".encode()


def merges():
    keys = ", ".join(f"k{n}: 1" for n in range(5000))
    return f"a: &a {{{keys}}}\nb: {{<<: [{', '.join(['*a'] * 20_000)}]}}\n".encode()


def written(make):
    return lambda path: path.write_bytes(make())


UNPACKS, NESTED, VALUES = "over 500 times its size", "nested ", "more than 2,000,000 values"
ROW_BOMBS = {
    "zeros.jsonl.gz": (written(lambda: gzipped(b"", b"\0", 4096)), UNPACKS),
    "short-lines.jsonl.gz": (written(lambda: gzipped(b"", b"{}\n", 1024)), UNPACKS),
    "long-line.jsonl.gz": (written(lambda: gzipped(b'{"prompt": "', b"x", 100)), "longer than"),
    "lists.jsonl.gz": (written(lambda: gzipped(b'{"prompt": [', b"[],", 60, b"1]}\n")), VALUES),
    "lists.json.gz": (written(lambda: gzipped(b'[{"prompt": [', b"{},", 60, b"1]}]")), VALUES),
    "deep.jsonl": (written(lambda: DEEP), NESTED),
    "deep.json": (written(lambda: b"[" + DEEP + b"]"), NESTED),
    "columns.csv.gz": (written(lambda: gzipped(b"prompt,response", b",", 60)), "a row has more than"),
    "cells.csv.gz": (written(lambda: gzipped(b"prompt,response\n", b"a," * 999 + b'"\n",', 100)), "a row has more"),
    "zstd.jsonl": (written(lambda: pa.compress(bytes(MIB), "zstd", asbytes=True) * 4096), "unpack it first"),
    "bz2.jsonl": (written(lambda: bz2.compress(bytes(MIB)) * 4096), "unpack it first"),
    "xz.jsonl": (written(lambda: lzma.compress(bytes(MIB), preset=0) * 4096), "unpack it first"),
    "zip.eval": (inspect_log, UNPACKS),
    "one-text.parquet": (parquet(one_text_many_times), UNPACKS),
    "one-text-listed.parquet": (parquet(lambda: pa.ListArray.from_arrays([0, 2000], one_text_many_times())), UNPACKS),
    "runs.parquet": (parquet(lambda: pa.ListArray.from_arrays([0, 2 * 10**7], np.zeros(2 * 10**7, bool))), UNPACKS),
    "one-text.arrow": (arrow(one_text_many_times, "zstd"), UNPACKS),
    "zstd.arrow": (arrow(lambda: ["x" * 130 * MIB], "zstd"), UNPACKS),
    "nulls.arrow": (arrow(lambda: pa.Array.from_buffers(pa.null(), 10**9, [None]), None), UNPACKS),
}
SETTINGS_BOMBS = {
    "aliases.yaml": (lambda: aliases("x", 40, 8), VALUES),
    "long-aliases.yaml": (lambda: aliases("x" * 10**5, 100, 3), "characters once written out"),
    "merges.yaml": (merges, VALUES),
    "values.yaml": (lambda: b"a: [" + b"1," * 8_000_000 + b"]", VALUES),
    "deep.yaml": (lambda: DEEP, NESTED),
    "number.yaml": (lambda: b"a: 1" + b":1" * 200_000, "too long"),
    "large.yaml": (lambda: b"#" * 17 * MIB, "larger than 16 MiB"),
    "deep.json": (lambda: DEEP, NESTED),
}
SLOW = {"lists.json.gz", "merges.yaml", "values.yaml"}  # seconds each, so only in a longer run


def _report(reader, path):
    try:
        print(*reader(path) or ())
    except MonitorError as error:
        print(error)


def assert_refused(reader, path, message):
    ending = in_child(_report, reader, path, memory=CAP, kill_after=MOST_SECONDS)
    assert ending.status == 0 and message in ending.said, ending.said[-2000:]
    assert ending.mebibytes < MOST_MEBIBYTES and len(ending.said) < 2000


@pytest.mark.parametrize("name", [name for name in ROW_BOMBS if ROUNDS > 1 or name not in SLOW])
def test_a_bomb_of_rows_is_refused(tmp_path, name):
    write, message = ROW_BOMBS[name]
    write(tmp_path / name)
    assert_refused(readers.transcripts, tmp_path / name, message)


@pytest.mark.parametrize("name", [name for name in SETTINGS_BOMBS if ROUNDS > 1 or name not in SLOW])
def test_a_bomb_of_settings_is_refused(tmp_path, name):
    make, message = SETTINGS_BOMBS[name]
    (tmp_path / name).write_bytes(make())
    assert_refused(readers.battery, tmp_path / name, message)


@pytest.mark.parametrize(
    ("reader", "name", "make", "message"),
    [
        *((reader, "a.jsonl.gz", lambda: gzipped(b"", b"\n", 1024), UNPACKS) for reader in ("labelled", "prompts")),
        ("rollouts", "a.jsonl", lambda: b'{"step": 1, "output": ' + b"[" * 900 + b"]" * 900 + b"}\n", NESTED),
        *((reader, "a.yaml", lambda: aliases("x" * 10**5, 100, 3), "written out") for reader in ("config", "prices")),
        ("rollouts", "a.jsonl.gz", lambda: gzipped(b"", b"\n", 1024), UNPACKS),
        ("training_run", "rollouts.jsonl.gz", lambda: gzipped(b"", b"x", 4096), UNPACKS),
        ("training_run", "rollouts/1.jsonl", lambda: DEEP, "not a rollout log"),
        ("training_run", "run.json", lambda: DEEP, "no readable run.json"),
        ("bench_run", "run.json", lambda: DEEP, "has no run.json"),
        ("bench_cache", "bench-cache-1.jsonl", lambda: DEEP, "damaged"),
        ("correction", "correction.json", lambda: DEEP, NESTED),
        ("head", "head.json", lambda: DEEP, "damaged"),
        ("labels", "labels.jsonl", lambda: DEEP, "not a label"),
        ("scores", "scores.jsonl", lambda: DEEP, "not a record"),
        ("ranking", "scores.jsonl", lambda: b'{"id": "' + b"x" * 70 * MIB, "not a record"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_other_reader_refuses_too(tmp_path, reader, name, make, message):
    Run(tmp_path, load_config("cpu")).save()
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(make())
    assert_refused(getattr(readers, reader), tmp_path / name, message)


def test_tables_that_only_repeat_themselves_as_real_ones_do_are_read(tmp_path):
    system = "Be brief. " * 5000
    rows = [{"id": n, "messages": [{"role": "system", "content": system}]} for n in range(3000)]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet", row_group_size=2000)
    arrow(lambda: [system] * 300, "lz4")(tmp_path / "a.arrow")
    assert all(found.data == row for found, row in zip(read_rows(tmp_path / "a.parquet"), rows, strict=True))
    assert [row.data for row in read_rows(tmp_path / "a.arrow")] == [{"prompt": system}] * 300


@pytest.mark.parametrize("indent", [None, 1])
def test_values_are_counted_in_text_as_they_are_once_parsed(monkeypatch, indent):
    value = {"a": [1, [], {}, 'text with \\", [ and {'], "b,": {"c": [None, [2]]}}  # ten values
    text = " " + json.dumps(value, indent=indent) + ", [1, 2, 3]"
    monkeypatch.setattr(content, "MAX_VALUES", 10)
    content.check_size(value, "it")
    content.check_values(text, "it", 1)
    monkeypatch.setattr(content, "MAX_VALUES", 9)
    for check in (lambda: content.check_size(value, "it"), lambda: content.check_values(text, "it", 1)):
        with pytest.raises(MonitorError, match="more than 9 values"):
            check()


def test_a_table_with_padded_token_ids_is_no_bomb(tmp_path):
    padded = pa.FixedSizeListArray.from_arrays(np.zeros(400 * 8192, np.int32), 8192)
    pq.write_table(pa.table({"prompt": list(map(str, range(400))), "input_ids": padded}), tmp_path / "a.parquet")
    assert next(read_rows(tmp_path / "a.parquet")).data == {"prompt": "0", "input_ids": [0] * 8192}
