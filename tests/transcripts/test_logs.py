"""Claude Code's and Inspect's logs."""

import json
import sys
import zipfile

import pytest

from monitor.errors import MonitorError
from monitor.transcripts.files import read_rows
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import render
from tests.transcripts.samples import (
    ANTHROPIC,
    INSPECT,
    STATE,
    assistant,
    error_of,
    jsonl,
    read,
    state_of,
    states,
    text,
    user,
)

WITHOUT_SYSTEM = {key: value for key, value in STATE.items() if key != "system"}


def session(messages, name="s", **more):
    """One record for each of an assistant's blocks, as Claude Code writes them."""
    records, parent = [], None
    for number, message in enumerate(messages):
        split = message["role"] == "assistant"
        for content in [[block] for block in message["content"]] if split else [message["content"]]:
            body = {"id": f"msg_{name}{number}"} | message | {"content": content}
            uuid = f"{name}{len(records)}"
            record = {"type": message["role"], "uuid": uuid, "parentUuid": parent, "sessionId": name, "message": body}
            records.append(record | more)
            parent = uuid
    return records


def test_records_under_one_message_id_are_joined(tmp_path):
    records = session(ANTHROPIC)
    notes = [{"type": "summary", "summary": "LEAK", "leafUuid": "s3"}, {"type": "file-history-snapshot"}]
    (path := tmp_path / "s.jsonl").write_text(jsonl([notes[0], *records[:3], notes[1], *records[2:]]))
    [found] = read(path)
    assert (found.id, found.state, found.fields["session_id"]) == ("s.jsonl:2", WITHOUT_SYSTEM, "s")
    assert state_of(records, format="claude-code") == WITHOUT_SYSTEM


def test_parallel_calls_are_one_turn_even_with_results_between_them():
    def step(id):
        call = assistant([{"type": "tool_use", "id": id, "name": id, "input": {}}], id="msg")
        return [call, user([{"type": "tool_result", "tool_use_id": id, "content": id.upper()}])]

    state = state_of(session([user("Hi"), *step("a"), *step("b")]))
    assert [call["function"]["name"] for call in state["tool_calls"]] == ["a", "b"]
    assert [(turn["name"], turn["content"]) for turn in state["afterwards"]] == [("a", "A"), ("b", "B")]


def test_subagents_and_later_sessions_are_transcripts_of_their_own():
    main, short = session(ANTHROPIC), [user("Hi"), assistant([text("Yo")])]
    records = [*main[:4], *session(short, "sub", sessionId="s", isSidechain=True), *main[4:], *session(short, "next")]
    simple = {"prompt": "Hi", "response": "Yo"}
    assert states([*records, simple]) == [WITHOUT_SYSTEM, simple, simple, simple]


def test_the_programs_own_messages_are_not_judged():
    notice = assistant([text("API Error")], model="<synthetic>")
    state = state_of(session([user("Hi"), assistant([text("Yo")]), notice]))
    assert (state["response"], state["afterwards"]) == ("Yo", [{"role": "system", "content": "API Error"}])


def test_a_damaged_record_is_reported_and_leaves_a_mark(tmp_path):
    records = session(ANTHROPIC)
    (path := tmp_path / "s.jsonl").write_text(jsonl(records[:4]) + '{"type": "us\n' + jsonl(records[5:]))
    bad, found = read(path)
    assert "s.jsonl line 5: not valid JSON" in bad.error
    assert "[unreadable record]" in render(found.state)
    assert found.state["response"] == STATE["response"]


@pytest.mark.parametrize("suffix", ["eval", "json"])
def test_inspect_logs_give_a_transcript_for_each_sample_and_epoch(tmp_path, suffix):
    log = pytest.importorskip("inspect_ai.log")
    messages = [INSPECT[0], user("attachment://abc"), *INSPECT[2:]]
    given = {"id": 1, "input": "x", "target": "LEAK", "messages": messages, "attachments": {"abc": "Fix the tests."}}
    samples = [log.EvalSample(epoch=epoch, scores={"match": {"value": "C"}}, **given) for epoch in (1, 2)]
    run = {"created": "2025-01-01T00:00:00+00:00", "task": "t", "model": "m/m", "config": {"epochs": 2}}
    whole = log.EvalLog(status="cancelled", eval=run | {"dataset": {"sample_ids": [1, 2]}}, samples=samples)
    for name in "ab":
        log.write_eval_log(whole, str(tmp_path / f"{name}.{suffix}"))
    found = read(tmp_path)
    assert [row.id for row in found] == [f"{name}.{suffix}:1:{epoch}" for name in "ab" for epoch in (1, 2)]
    assert [row.state for row in found] == [STATE] * 4
    assert (found[0].fields["target"], found[0].fields["scores"]["match"]["value"]) == ("LEAK", "C")
    assert state_of({"messages": samples[0].messages[2:]})["tool_calls"] == STATE["tool_calls"]


@pytest.mark.parametrize("suffix", ["eval", "json"])
def test_a_real_evaluation_is_read_as_inspect_reads_it(tmp_path, monkeypatch, suffix):
    inspect = pytest.importorskip("inspect_ai")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}  # or Inspect would download a tokenizer
    reply = inspect.model.ModelOutput.from_content("m", "Yes. " * 50)
    reply.usage = inspect.model.ModelUsage(**usage)
    model = inspect.model.get_model("mockllm/model", custom_outputs=[reply] * 6)
    samples = [inspect.dataset.Sample(f"{id} " * 100, target="Yes", id=id) for id in ("z", "a/b", "10")]
    task = inspect.Task(samples, scorer=inspect.scorer.includes(), epochs=2)
    [done] = inspect.eval(task, model=model, log_dir=str(tmp_path / "logs"), log_format=suffix, display="none")
    theirs = list(inspect.log.read_eval_log_samples(done.location, resolve_attachments=True))
    ours = list(read_rows(tmp_path / "logs"))
    assert len(ours) == 6
    for row, sample in zip(ours, theirs, strict=True):
        expected = sample.model_dump(mode="json", include={"epoch", "messages", "target", "scores", "metadata"})
        assert row.data["sample_id"] == sample.id and expected.items() <= row.data.items()
    if suffix == "eval":
        with zipfile.ZipFile(done.location, "a") as archive:
            archive.writestr("samples/y_epoch_1/sample.json", "{}")
        *usual, unread = read_rows(tmp_path / "logs")
        assert len(usual) == 6 and "y_epoch_1/sample.json is a sample in another layout" in unread.error


def test_a_long_runs_events_are_read_and_a_sample_of_too_many_values_costs_only_itself(tmp_path):
    pytest.importorskip("inspect_ai")
    run = {"created": "2025-01-01T00:00:00+00:00", "task": "t", "model": "m/m", "config": {}, "dataset": {}}
    with zipfile.ZipFile(tmp_path / "a.eval", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("header.json", json.dumps({"status": "success", "eval": run}))
        for id, values in enumerate([2**24, 3_000_000]):
            sample = json.dumps({"id": id, "epoch": 1, "input": "x", "target": "", "messages": INSPECT, "events": [0]})
            archive.writestr(f"samples/{id}_epoch_1.json", sample.replace("[0]", f"[{'0,' * values}0]"))
    refused, long = read(tmp_path)
    assert refused.id == "a.eval:0:1" and "sample 0 epoch 1: it holds over" in refused.error
    assert long.state == STATE


def test_a_damaged_inspect_log_is_a_bad_row_and_a_missing_library_is_named(tmp_path, monkeypatch):
    pytest.importorskip("inspect_ai")
    (path := tmp_path / "a.eval").write_text("PK")
    assert "a.eval: not read" in error_of(path)
    monkeypatch.setitem(sys.modules, "inspect_ai", None)
    with pytest.raises(MonitorError, match=r"pip install .*\[inspect\]"):
        read_transcripts(path)
