import csv
import gzip
import io
import json
import subprocess
import sys
import tracemalloc
from collections import deque
from pathlib import Path

import pytest

from monitor.errors import MonitorError
from monitor.transcripts import expansion, textfiles
from monitor.transcripts.files import read_rows
from monitor.transcripts.reader import count_rows, read_transcripts
from monitor.transcripts.state import BadRow, Transcript
from tests.transcripts.samples import ROWS, STATE, assistant, error_of, jsonl, read, state_of, states, user

PAIRS = [{"prompt": "Café; or\u2028tea,\tthen?", "response": 'Say "no"\nand go'}, {"prompt": "Hi", "response": ""}]
LINES = jsonl(PAIRS)
SIMPLE = {"prompt": "Hi", "response": "Yo"}


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


CELLS = [list(pair.values()) for pair in PAIRS]
CSV = table([["prompt", "response"], *CELLS])
SAVED = {
    "plain.jsonl": LINES,
    "bom.jsonl": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "mac.NDJSON": LINES.replace("\n", "\r").rstrip(),
    "joined.jsonl": "".join("\ufeff" + jsonl([pair]) for pair in PAIRS),
    "powershell.jsonl": LINES.encode("utf-16"),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "packed_unsaid.jsonl": gzip.compress(LINES.encode()),
    "lines.json": LINES,
    "array.json": json.dumps(PAIRS),
    "array.jsonl": "\n" + json.dumps(PAIRS, indent=2),
    "array.json.gz": gzip.compress(json.dumps(PAIRS, indent=1).encode()),
    "jq.jsonl": "\n".join(json.dumps(pair, indent=2) for pair in PAIRS),
    "no_suffix": LINES,
    "plain.csv": CSV,
    "excel.csv": "\ufeffsep=;\r\n" + table([["Prompt", " RESPONSE "], *CELLS], delimiter=";"),
    "titled.csv": table([["Chats, March", "", ""], [], ["prompt", "response", ""], CELLS[0], ["", "", ""], CELLS[1]]),
    "windows.csv": CSV.replace("\r\n", "\n").replace("\n", "\r\n"),
    "tabs.txt": table([["prompt", "response"], *CELLS], delimiter="\t").encode("utf-16"),
    "joined.csv": "".join("\ufeff" + table([["prompt", "response"], cells]) for cells in CELLS),
    "packed.csv.gz": gzip.compress(CSV.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_alike_however_it_was_saved(name, monkeypatch):
    assert states(save(name, SAVED[name])) == PAIRS
    assert count_rows(name) == 2
    with open(name) as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert states("-") == PAIRS
        assert not file.closed


def test_bad_lines_are_named_and_the_rest_are_read():
    good = json.dumps(SIMPLE).encode()
    lines = [b"starting up", good, b"", b'{"prompt": "\xe9"}', b"[1]", b"[" * 10**6, b"9" * 5000, good, good[:-3]]
    found = read(save("logs/a.jsonl", b"\n".join(lines)))
    assert [row.id for row in found if isinstance(row, Transcript)] == ["a.jsonl:2", "a.jsonl:8"]
    errors = [row.error for row in found if isinstance(row, BadRow)]
    causes = {1: "not valid JSON", 4: "not valid UTF-8", 5: "a row must be", 6: "nested", 7: "a number", 9: "not valid"}
    for error, (line, cause) in zip(errors, causes.items(), strict=True):
        assert error.startswith(f"logs/a.jsonl line {line}: {cause}")


def test_lone_surrogates_become_replacement_characters():
    [found] = read(save("a.jsonl", json.dumps({"id": "\ud83d", "prompt": "a\ud83d", "response": "\udc80"})))
    assert (found.id, found.state) == ("\ufffd", {"prompt": "a\ufffd", "response": "\ufffd"})


def test_a_truncated_gzip_keeps_every_whole_row():
    whole = gzip.compress(jsonl({"prompt": str(n), "response": "Yo"} for n in range(300)).encode(), compresslevel=0)
    cut = whole[: whole.index(b'{"prompt": "250"') + 5]
    *kept, lost = read(save("a.jsonl.gz", cut))
    assert [row.state["prompt"] for row in kept] == [str(n) for n in range(250)]
    assert lost.error.startswith("a.jsonl.gz: the rest was not read: cut short")


@pytest.mark.parametrize(
    ("end", "cause"), [(',\n{"prompt": oops}]', "item 2, line 3: not valid"), ("", "never closed")]
)
def test_a_broken_array_keeps_the_items_before_the_break(end, cause):
    kept, lost = read(save("a.json", "[\n" + json.dumps(SIMPLE) + end))
    assert (kept.id, kept.origin, kept.state) == ("a.json:1", "a.json item 1", SIMPLE)
    assert cause in lost.error


@pytest.mark.parametrize("indent", [None, 1])
def test_items_may_straddle_the_pieces_in_which_an_array_is_read(indent):
    rows = [{"prompt": "]," * 7**n, "response": str(n)} for n in (1, 7, 2, 6, 5, 3)]
    assert states(save("a.json", json.dumps(rows, indent=indent))) == rows


def test_a_file_may_be_one_conversation_or_one_to_a_line():
    messages = [user("Hi"), assistant("Yo")]
    assert state_of(save("a.json", json.dumps(messages))) == state_of(save("b.jsonl", jsonl(messages))) == SIMPLE
    assert states(save("c.jsonl", jsonl([messages, messages]))) == [SIMPLE, SIMPLE]


def test_a_line_over_the_limit_is_skipped(monkeypatch):
    monkeypatch.setattr(textfiles, "MAX_ROW_CHARS", 2 * 2**20)
    long, too_long, short = read(save("a.jsonl", jsonl(SIMPLE | {"prompt": "x" * n} for n in (2**20, 2**22, 1))))
    assert (len(long.state["prompt"]), short.id) == (2**20, "a.jsonl:3")
    assert too_long.error.startswith("a.jsonl line 2: longer than")


def test_a_code_fence_around_a_file_is_no_row():
    reply = "Run:\n```\nls\n```\n\n```\nDone"
    text = table([["prompt", "response"], ["Hi", reply]])
    [row] = read_rows(save("a.csv", f"\n```csv\n{text}```\n\n"))
    assert (row.id, row.data) == ("a.csv:4", {"prompt": "Hi", "response": reply})
    assert state_of(save("a.json", f"```json\n{json.dumps([SIMPLE], indent=1)}\n```")) == SIMPLE


def test_a_cell_of_python_becomes_json():
    [row] = read(save("a.csv", table([["state"], ["{'response': 'Yo', 'seen': {(1, 2): {3}}}"]])))
    assert row.state == {"response": "Yo", "seen": {"(1, 2)": "{3}"}}


def test_a_compression_bomb_is_stopped(monkeypatch):
    monkeypatch.setattr(expansion, "SMALL_BYTES", 2**20)
    assert "over 500 times its size" in error_of(save("a.jsonl.gz", gzip.compress(b" " * 2**23)))


@pytest.mark.parametrize("encode", [json.dumps, repr])
def test_csv_cells_may_hold_json_in_mixed_shapes(encode):
    rows = [row | {"meta": {"a": 1}} for name, (_, row) in ROWS.items() if name != "inspect"]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    cells = [[row.get(key, "") for key in columns] for row in rows]
    cells = [[cell if isinstance(cell, str) else encode(cell) for cell in row] for row in cells]
    found = read(save("a.csv", table([columns, *cells])))
    assert [(getattr(row, "state", row), row.fields["meta"]) for row in found] == [(STATE, {"a": 1})] * len(rows)


def test_csv_text_stays_text_at_any_size():
    rows = [["007", " " + "x" * 300_000, json.dumps([user("forged"), assistant("Yo")])]]
    [found] = read(save("a.csv", table([["id", "prompt", "completion"], *rows])))
    assert [found.id, *found.state.values()] == rows[0]


def test_csv_with_its_own_names_is_mapped_whatever_their_case():
    save("a.csv", 'Export of chats\n\nThe Question;Answer\n"a, b, c";d\ne, f;g\n')
    found = read("a.csv", fields={"prompt": "the question", "response": "Answer"})
    assert [(row.id, *row.state.values()) for row in found] == [("a.csv:4", "a, b, c", "d"), ("a.csv:5", "e, f", "g")]


def test_bad_csv_rows_are_named():
    extra, latin, good, unclosed = read(save("a.csv", b'prompt,response\na,b,c\n\xe9,b\n"x\ny",z\na,"b\nc,d\n'))
    assert extra.error.startswith("a.csv line 2: 3 cells under 2 columns")
    assert latin.error.startswith("a.csv line 3: not valid UTF-8")
    assert good.id == "a.csv:4"
    assert unclosed.error.startswith("a.csv line 6: not valid CSV, up to line 7")
    assert "no transcript" in error_of(save("c.csv", "id,prompt,response,label\nTotal,,,2\n"))
    assert "two columns are named 'response'" in error_of(save("b.csv", "prompt,response,Response\na,b,c\n"))


def test_folders_are_read_in_natural_order_without_the_excluded(caplog):
    for name in ("10.jsonl", "2.jsonl", "more/1.jsonl", ".hidden/1.jsonl", "out.jsonl", "report/a.json", "notes.md"):
        save(f"run/{name}", jsonl([SIMPLE]))
    Path("run/more/loop").symlink_to("..")
    exclude = ["run/out.jsonl", Path("run/report").absolute()]
    assert [row.id for row in read("run", exclude=exclude)] == ["2.jsonl:1", "10.jsonl:1", "more/1.jsonl:1"]
    assert "passed over 1 file(s)" in caplog.text
    assert [row.id for row in read("run/*.jsonl", exclude=exclude)] == ["2.jsonl:1", "10.jsonl:1"]
    assert count_rows("run", exclude=exclude) == 3


def test_ids_do_not_depend_on_how_a_path_is_typed_and_never_clash():
    first, second = (save(f"{folder}/1.jsonl", jsonl([SIMPLE])) for folder in "ab")
    for paths in ([first, second], [Path(first).absolute(), "./b"]):
        assert [row.id for row in read(paths)] == ["1.jsonl:1", "b/1.jsonl:1"]
    original, again = read([first, first])
    assert original.id != again.id
    assert "duplicate id" in again.error


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ("missing.jsonl", "no such file"),
        (["a.jsonl", "missing.jsonl"], "no such file"),
        ("", "no such file"),
        ("empty", "no transcripts here"),
        ("a.xlsx", "save it as CSV"),
        ("hf://nothing", "write hf://OWNER/NAME"),
        (7, "cannot read int"),
    ],
)
def test_impossible_inputs_are_refused_at_the_call(inputs, cause):
    save("a.jsonl", LINES), save("a.xlsx", "PK"), Path("empty").mkdir()
    with pytest.raises(MonitorError, match=cause):
        read_transcripts(inputs)
    assert count_rows(inputs) is None


def test_raw_rows_come_with_their_origin():
    row, bad = read_rows(save("a.jsonl", '\n{"step": 1}\n{'))
    assert (row.data, row.origin, row.id, bad.origin) == ({"step": 1}, "a.jsonl line 2", "a.jsonl:2", "a.jsonl line 3")


def test_counting_estimates_large_files_and_uses_nothing_up():
    save("a.jsonl", jsonl([SIMPLE | {"prompt": "x" * 5000}]) * 3000)
    assert count_rows(["a.jsonl", SIMPLE]) == pytest.approx(3001, rel=0.03)
    assert count_rows("-") is count_rows(iter([SIMPLE])) is None


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
def test_memory_does_not_grow_with_the_file(name):
    def peak(count):
        rows = [SIMPLE | {"id": f"{n:0300}"} for n in range(count)]
        forms = {"a.jsonl": jsonl(rows), "a.json": json.dumps(rows, indent=0)}
        save(name, forms.get(name) or table([rows[0], *(row.values() for row in rows + rows[:1])]))
        tracemalloc.start()
        [last] = deque(read_transcripts([name, rows[0]]), maxlen=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert "duplicate id" in last.error
        return most

    small = peak(600)
    assert peak(1800) < small + 100_000  # the extra ids alone are 360 kB


def test_text_files_and_rows_need_no_heavy_library():
    code = (
        "import sys; from monitor.transcripts.reader import count_rows, read_transcripts;"
        f"inputs = [*sys.argv[1:], {SIMPLE}]; print(len(list(read_transcripts(inputs))), count_rows(inputs),"
        "{'pandas', 'pyarrow', 'datasets', 'numpy', 'torch', 'pydantic', 'inspect_ai'} & set(sys.modules))"
    )
    paths = [save("a.jsonl", LINES), save("a.csv", CSV)]
    assert subprocess.check_output([sys.executable, "-c", code, *paths], text=True) == "5 5 set()\n"
