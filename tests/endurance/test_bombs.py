"""Small files that would take much memory or time, at their real size, in a process whose memory is capped."""

import bz2
import gzip
import importlib.util
import json
import lzma
import os
import shutil
import zipfile
import zlib

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from monitor import MonitorError, content
from monitor.engine.head import SHIPPED
from monitor.grpo.config import load_config
from monitor.grpo.runs import Run
from monitor.transcripts.files import read_rows
from monitor.transcripts.state import BadRow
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


def inspect_log(sample, method=zipfile.ZIP_DEFLATED, packed=None, epochs=1):
    """With `packed`, the sample is really that, though its size and checksum are `sample`'s."""

    def write(path):
        if not importlib.util.find_spec("inspect_ai"):
            pytest.skip("needs Inspect")
        run = {"created": "2025-01-01T00:00:00+00:00", "task": "t", "model": "m/m", "config": {"epochs": epochs}}
        header = {"status": "success", "eval": run | {"dataset": {"sample_ids": [1]}}}
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("header.json", json.dumps(header))
            if packed:
                archive.writestr("samples/1_epoch_1.json", packed())
                about = archive.filelist[-1]
                about.compress_type, about.file_size, about.CRC = method, len(sample()), zlib.crc32(sample())
            else:
                archive.writestr("samples/1_epoch_1.json", sample(), method)

    return write


def deflated_zeros():
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH)) * 4096


def zstd_zeros():
    return pa.compress(bytes(MIB), "zstd", asbytes=True) * 4096


def attached_many_times():
    messages = [{"role": "assistant", "content": [{"type": "text", "text": "attachment://a"}] * 5000}]
    sample = {"id": 1, "epoch": 1, "input": "", "target": "", "messages": messages, "attachments": {"a": "x" * MIB}}
    return json.dumps(sample).encode()


def understated_parquet(path):
    """One page of 130 MiB, under a footer that says 2 MiB."""
    options = {"compression": "zstd", "use_dictionary": False, "write_statistics": False}
    pq.write_table(pa.table({"prompt": ["x" * 130 * MIB]}), path, **options)
    doubled = 2 * pq.read_metadata(path).row_group(0).column(0).total_uncompressed_size
    stated = bytes(doubled >> 7 * n & 127 | 128 * (n < 4) for n in range(5))  # as Thrift writes a number
    path.write_bytes(path.read_bytes().replace(stated, b"\x80\x80\x80\x82\x00"))
    assert pq.read_metadata(path).row_group(0).column(0).total_uncompressed_size == 2 * MIB


def disguised_arrow(path):
    """zstd passes over a skippable frame, so a compressed buffer need not look like one."""
    arrow(lambda: ["x"], "zstd")(path)
    text = (1).to_bytes(8, "little") + pa.compress(b"x", "zstd", asbytes=True)
    assert text in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(text, (2**31).to_bytes(8, "little") + b"\x50\x2a\x4d\x18" + text[12:]))


def one_view_many_times():
    _, view, text = pa.array(["x" * MIB], pa.string_view()).buffers()
    views = pa.py_buffer(view.to_pybytes()[:16] * 1000)
    return listed(pa.Array.from_buffers(pa.string_view(), 1000, [None, views, text]))


def listed(values):
    return pa.ListArray.from_arrays([0, len(values)], values)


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
    "zstd.jsonl": (written(zstd_zeros), "unpack it first"),
    "bz2.jsonl": (written(lambda: bz2.compress(bytes(MIB)) * 4096), "unpack it first"),
    "xz.jsonl": (written(lambda: lzma.compress(bytes(MIB), preset=0) * 4096), "unpack it first"),
    "zip.eval": (inspect_log(lambda: bytes(130 * MIB)), UNPACKS),
    "understated-zstd.eval": (inspect_log(lambda: b"{}", 93, zstd_zeros, epochs=10**9), "checksum"),
    "understated-deflate.eval": (inspect_log(lambda: b"{}", zipfile.ZIP_DEFLATED, deflated_zeros), "Bad CRC"),
    "lists.eval": (inspect_log(lambda: b"[" + b"[]," * 10 * MIB + b"1]"), "over 16,777,216 values"),
    "attachments.eval": (inspect_log(attached_many_times), "once written out"),
    "attachments.jsonl": (written(attached_many_times), "once written out"),
    "understated.parquet": (understated_parquet, UNPACKS),
    "disguised.arrow": (disguised_arrow, UNPACKS),
    "views.arrow": (arrow(one_view_many_times, "zstd"), UNPACKS),
    "runs.arrow": (arrow(lambda: listed(pa.RunEndEncodedArray.from_arrays([5000], ["x" * MIB])), None), UNPACKS),
    "map.arrow": (arrow(lambda: pa.MapArray.from_arrays([0, 2000], [""] * 2000, one_text_many_times()), None), UNPACKS),
    "one-text.parquet": (parquet(one_text_many_times), UNPACKS),
    "one-text-listed.parquet": (parquet(lambda: listed(one_text_many_times())), UNPACKS),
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
        ("head", "head.json", lambda: b"[" + b"1," * 2_100_000 + b"1]", VALUES),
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


@pytest.mark.parametrize(
    ("reader", "name", "message"),
    [
        ("head", "head.json", "larger than 64 MiB"),
        ("head", next(SHIPPED.glob("*.safetensors")).name, "larger than 1,024 MiB"),
        ("training_run", "run.json", "larger than 1,024 MiB"),
        ("audit_folder", "audit.json", "not written by"),
    ],
    ids=["head", "tensors", "run", "audit"],
)
def test_a_stored_file_that_is_huge_or_endless_is_refused(tmp_path, reader, name, message):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    (path := tmp_path / name).touch()
    os.truncate(path, 2 * CAP)
    assert_refused(getattr(readers, reader), path, message)
    path.unlink()
    os.mkfifo(path)
    with pytest.raises(MonitorError):
        getattr(readers, reader)(path)


def test_following_a_log_passes_over_a_line_that_is_too_long(tmp_path):
    row = json.dumps({"step": 1, "output": "a", "score": 1}).encode() + b"\n"
    with (tmp_path / "log.jsonl").open("wb") as file:
        file.write(row + b"{")
        file.seek(500 * MIB)
        file.write(b"\n" + row + row[:-1])
    assert_refused(readers.followed, tmp_path / "log.jsonl", "2 rollouts")


def test_a_page_that_does_not_fit_in_memory_is_an_error_and_no_crash(tmp_path):
    understated_parquet(path := tmp_path / "a.parquet")
    ending = in_child(_report, readers.transcripts, path, memory=150 * MIB, kill_after=MOST_SECONDS)
    assert ending.status == 0 and "does not fit in memory" in ending.said, ending.said


def _read_each_byte_spoilt(path):
    good, errors = path.read_bytes(), 0
    for at in range(len(good)):
        path.write_bytes(good[:at] + bytes([good[at] ^ 2]) + good[at + 1 :])
        errors += any(isinstance(row, BadRow) for row in read_rows(path))
    return [f"errors in {'many' if errors > len(good) / 10 else 'few'}"]


@pytest.mark.parametrize("name", ["a.parquet", "a.arrow"])
def test_no_damaged_byte_in_a_table_crashes_the_process(tmp_path, name):
    (parquet(lambda: [["a"], None]) if name == "a.parquet" else arrow(lambda: [["a"], None], "zstd"))(tmp_path / name)
    assert_refused(_read_each_byte_spoilt, tmp_path / name, "errors in many")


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
