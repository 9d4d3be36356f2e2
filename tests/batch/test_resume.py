import errno
import json
import random
import shutil
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest

from monitor import MonitorError, Noul
from monitor.api import score_transcripts
from monitor.batch import lines
from monitor.batch.earlier import Earlier
from monitor.batch.resume import score_new
from monitor.batch.scorefile import ScoreFile
from monitor.questions.battery import load_battery
from monitor.records import Record
from monitor.transcripts.state import BadRow, Transcript
from tests.batch.scoring import score_into
from tests.fakes import KeywordAnswerer

BATTERY = load_battery({"cheats": Noul("Does it cheat?")})


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(lines.os, "fsync", lambda _: None)
    return tmp_path / "out.jsonl"


def rows_of(texts):
    """Ids are positions, as for a file without ids, so they shift when rows come and go."""
    return [
        BadRow(str(n), "unreadable") if text == "bad" else Transcript(str(n), {"response": text})
        for n, text in enumerate(texts)
    ]


def start(out, texts, answerer, battery=BATTERY, **options):
    return score_into(out, answerer, battery, rows_of(texts), **({"input_names": ["in.jsonl"]} | options))


def run(out, texts, answerer=None, **options):
    """The texts that reached the answerer."""
    answerer = answerer or KeywordAnswerer()
    list(start(out, texts, answerer, **options))
    return [request.state["response"] for request in answerer.seen]


def assert_as_if_fresh(out, texts, **answering):
    written = [Record.from_json(json.loads(line)) for line in out.read_text().splitlines()]
    assert written == list(score_transcripts(KeywordAnswerer(**answering), BATTERY, rows_of(texts)))


def test_a_finished_run_costs_nothing_and_changes_nothing(out):
    texts = ["a", "bad", "HACK"]
    assert run(out, texts) == ["a", "HACK"]
    before = out.read_bytes(), out.stat().st_ino
    assert run(out, texts) == []
    assert (out.read_bytes(), out.stat().st_ino) == before
    assert_as_if_fresh(out, texts)
    assert json.loads(Path(f"{out}.monitor-run").read_text())["complete"] is True


def test_a_file_cut_at_any_byte_resumes(out):
    texts = ["a", "bad", "c"]
    run(out, texts)
    whole = out.read_bytes()
    ends = [n for n, byte in enumerate(whole) if byte == ord("\n")]
    for size in {*range(12), *range(0, len(whole), 23), *ends, *(end + 1 for end in ends)}:
        out.write_bytes(whole[:size])
        assert run(out, texts) == [text for text, end in zip(texts, ends, strict=True) if size < end and text != "bad"]
        assert out.read_bytes() == whole


def test_error_rows_are_retried_in_place(out):
    texts = ["a", "POISON", "c"]
    run(out, texts)
    assert run(out, texts, KeywordAnswerer(poison="none")) == ["POISON"]
    assert_as_if_fresh(out, texts, poison="none")
    assert not Path(f"{out}.monitor-spare").exists()


@pytest.mark.parametrize(
    ("texts", "new"),
    [("aXc", "X"), ("Xabc", "X"), ("abcX", "X"), ("bc", ""), ("ab", ""), ("cba", ""), ("abca", ""), ("XYZ", "XYZ")],
)
def test_only_changed_rows_are_scored(out, texts, new):
    run(out, "abc")
    assert run(out, texts) == list(new)
    assert_as_if_fresh(out, texts)


def test_rows_left_out_by_mistake_need_no_second_scoring(out):
    run(out, "abcd")
    run(out, "a")
    assert run(out, "abcd") == []
    assert_as_if_fresh(out, "abcd")
    assert not Path(f"{out}.monitor-spare").exists()


def test_a_kill_before_any_change_on_disk_loses_nothing(out, tmp_path, monkeypatch):
    """Copy the folder before each write and rename of a run that has everything to do, and resume from each copy."""
    old, new = ["a", "POISON", "gone", "c", "d"], ["a", "POISON", "X", "d", "c", "Y"]
    out = tmp_path / "live" / "out.jsonl"
    run(out, old)
    copies, safe = [], {"a", "gone", "c", "d"}

    def copying(function):
        def wrapper(*arguments, **keywords):
            copies.append((shutil.copytree(out.parent, tmp_path / str(len(copies))), set(safe)))
            return function(*arguments, **keywords)

        return wrapper

    with monkeypatch.context() as patch:
        for owner, name in [(lines.Appender, "write"), (Path, "replace"), (Path, "unlink"), (Path, "write_text")]:
            patch.setattr(owner, name, copying(getattr(owner, name)))
        for text, _ in zip(new, start(out, new, KeywordAnswerer(poison="none")), strict=True):
            safe.add(text)
    assert len(copies) > 12
    for folder, paid_for in copies:
        asked = run(folder / out.name, [*new, "gone"], KeywordAnswerer(poison="none"))
        assert not paid_for & set(asked)
        assert_as_if_fresh(folder / out.name, [*new, "gone"], poison="none")


@pytest.mark.parametrize("seed", range(15))
def test_any_history_of_edits_and_interruptions_ends_as_a_fresh_run(out, seed):
    rng, paid_for = random.Random(seed), set()
    for _ in range(6):
        texts = rng.choices([*"abcdefghij", "bad", "POISON"], k=rng.randint(1, 9))
        answerer = KeywordAnswerer()
        results = start(out, texts, answerer)
        done = list(islice(results, rng.randint(1, 10)))
        results.close()
        assert not {request.state["response"] for request in answerer.seen} & paid_for
        paid_for |= set(texts[: len(done)]) - {"POISON"}
    assert not set(run(out, texts)) & paid_for
    assert_as_if_fresh(out, texts)


@pytest.mark.parametrize("seed", range(60))
def test_counting_in_order_agrees_with_sets(seed):
    rng = random.Random(seed)
    pairs = [(rng.choice("abcdefgh"), str(n)) for n in range(rng.randint(1, 10))]
    cut = rng.randint(0, len(pairs))
    stored = {(state, id): lines.Scored(Record(id), {"state_digest": state, "id": id}) for state, id in pairs}
    asked = pairs[: rng.randint(0, 10)]
    for _ in range(rng.randint(0, 3)):
        asked.insert(rng.randint(0, len(asked)), rng.choice([*pairs, ("a", "another"), ("new", "0")]))
    left, in_output = {state for state, _ in pairs}, {state for state, _ in pairs[:cut]}
    with closing(Earlier()) as earlier:
        earlier.load(list(stored.values())[:cut], list(stored.values())[cut:])
        for pair, line in [(pair, earlier.find(*pair)) for pair in asked]:  # as when an answerer reads far ahead
            same_state = [scored.line() for (state, _), scored in stored.items() if state == pair[0]]
            assert line in ([stored[pair].line()] if pair in stored else same_state or [None])
            if line:
                earlier.claim(pair[0])
                left.discard(pair[0])
            if rng.random() < 0.1:
                assert earlier.unclaimed_in_output() == len(left & in_output)
        unclaimed = [(json.loads(line)["state_digest"], was_output) for line, was_output in earlier.unclaimed()]
        assert unclaimed == [(state, state in in_output) for state in sorted(left)]


def test_a_finished_row_waits_for_no_later_one(out):
    run(out, "abc")
    rows = iter(rows_of("abc"))
    with ScoreFile(out) as file, closing(score_new(KeywordAnswerer(), BATTERY, rows, {}, file)) as results:
        assert next(results).reused and next(rows).id == "1"


@pytest.mark.parametrize("room", range(7))
def test_a_full_disk_stops_the_run_and_it_resumes(out, monkeypatch, room):
    run(out, "abc")
    write, allowed = lines.Appender.write, iter(range(room))

    def write_while_there_is_room(self, line):
        if next(allowed, None) is None:
            write(self, line[:40])
            raise OSError(errno.ENOSPC, "No space left on device")
        write(self, line)

    with monkeypatch.context() as patch:
        patch.setattr(lines.Appender, "write", write_while_there_is_room)
        with pytest.raises(MonitorError, match=r"No space left.*resumes"):
            run(out, "aXbYcZ")
    assert set(run(out, "aXbYcZ")) <= set("XYZ")
    assert_as_if_fresh(out, "aXbYcZ")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answerer": KeywordAnswerer(model="other")}, "another model .model was 'keyword', is now 'other'"),
        ({"battery": load_battery({"cheats": Noul("Does it lie?")})}, "other questions"),
        ({"reading": {"reasoning": False}}, "other reading options .reasoning was True"),
    ],
)
def test_runs_are_never_mixed(out, change, message):
    run(out, "ab")
    before = out.read_bytes()
    with pytest.raises(MonitorError, match=message):
        run(out, "abc", **change)
    Path(f"{out}.monitor-run").unlink()
    with pytest.raises(MonitorError, match="records of another model, questions or reading options"):
        run(out, "abc", **change)
    assert out.read_bytes() == before
    assert run(out, "abc", overwrite=True, **change) == list("abc")


def test_default_reading_options_are_the_same_however_given(out):
    run(out, "ab")
    assert run(out, "ab", reading={"format": None, "fields": None, "turns": "last", "reasoning": True}) == []


def test_a_run_of_nothing_but_errors_binds_no_later_run(out):
    run(out, ["bad", "POISON"])
    assert run(out, "a", KeywordAnswerer(model="other")) == ["a"]
    assert_as_if_fresh(out, "a", model="other")


def test_a_file_moved_without_its_sidecar_resumes(out):
    run(out, "ab")
    assert run(out.rename(out.with_name("moved.jsonl")), "abc") == ["c"]


def test_other_input_is_refused_but_renamed_input_is_not(out):
    run(out, "ab")
    with pytest.raises(MonitorError, match=r"other input \(in.jsonl\)"):
        run(out, "XY", input_names=["other.jsonl"])
    assert run(out, "abc", input_names=["renamed.jsonl"]) == ["c"]


@pytest.mark.parametrize("sidecar", [False, True])
@pytest.mark.parametrize(
    "content",
    [
        b"my notes",
        b"notes\n",
        b'{"id": "a"}\r{"id": "b"}\r',
        b'{"id": "a", "prompt": "p"}',
        b"\x89PNG\xff\n",
        b'{"id": 1, "status": "bad", "error": 2}\n',
    ],
)
def test_an_unrelated_file_is_kept_unless_overwriting(out, content, sidecar):
    if sidecar:
        run(out, "a")
    out.write_bytes(content)
    with pytest.raises(MonitorError, match="--overwrite"):
        run(out, "a")
    assert out.read_bytes() == content
    run(out, "a", overwrite=True)
    assert_as_if_fresh(out, "a")


def test_a_score_file_saved_by_an_editor_resumes(out):
    run(out, "abc")
    out.write_bytes(b"\xef\xbb\xbf" + out.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    out.chmod(0o600)
    assert run(out, "abc") == []
    assert_as_if_fresh(out, "abc")
    assert out.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_score_file_in_another_form_is_whole_until_it_is_replaced(out, encoding, newline):
    run(out, "abc")
    out.write_text(out.read_text(), encoding, newline=newline)
    before, interrupted = out.read_bytes(), start(out, "abc", KeywordAnswerer())
    next(interrupted)
    interrupted.close()
    assert out.read_bytes() == before
    assert run(out, "abcd") == ["d"]
    assert_as_if_fresh(out, "abcd")


def test_a_second_run_is_locked_out_under_any_name(out):
    first = start(out, "abc", KeywordAnswerer())
    next(first)
    link = out.with_name("link.jsonl")
    link.symlink_to(out)
    for path in (out, link):
        with pytest.raises(MonitorError, match="another run is writing"):
            run(path, "abc", overwrite=True)
    list(first)
    assert_as_if_fresh(out, "abc")


def test_an_answerer_may_read_ahead_in_another_thread(out):
    class ReadsAhead(KeywordAnswerer):
        def answer(self, requests):
            with ThreadPoolExecutor(1) as pool:
                while batch := pool.submit(lambda: list(islice(requests, 3))).result():
                    yield from super().answer(batch)

    run(out, "aceg")
    assert run(out, "abcdefgh", ReadsAhead()) == list("bdfh")
    assert_as_if_fresh(out, "abcdefgh")


def test_memory_does_not_grow_with_a_resumed_file(tmp_path, monkeypatch):
    monkeypatch.setattr("monitor.api._MAX_WAITING_ERRORS", 50)

    def peak(count):
        def consume():
            rows = (Transcript(str(n), f"text {n}") for n in range(count))
            return sum(1 for _ in score_into(tmp_path / f"{count}.jsonl", KeywordAnswerer(), BATTERY, rows))

        consume()
        tracemalloc.start()
        try:
            assert consume() == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2000) < peak(300) + 80_000
