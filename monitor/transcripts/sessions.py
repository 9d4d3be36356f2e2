"""Logs in which one conversation takes many rows: Claude Code's, and bare lists of messages."""

from collections.abc import Iterable, Iterator
from typing import Any

from monitor.transcripts.fields import SHAPE_NAMES
from monitor.transcripts.parts import kind_of
from monitor.transcripts.rows import Row
from monitor.transcripts.state import BadRow
from monitor.transcripts.turns import MESSAGE_KEYS

_RECORD_KEYS = ("sessionId", "leafUuid", "messageId", "parentUuid")


def join_conversations(rows: Iterable[Row | BadRow]) -> Iterator[Row | BadRow]:
    """Other rows pass straight through."""
    held: _Session | _MessageList | None = None
    for row in rows:
        if isinstance(row, BadRow):
            if held:
                held.note_gap()
            yield row
            continue
        if held and not held.continues(row.data):
            yield from held.rows()
            held = None
        if held is None and ("type" in row.data or "role" in row.data):
            held = _Session() if _is_record(row.data) else _MessageList(row) if _is_bare_message(row.data) else None
        if held:
            held.add(row)
        else:
            yield row
    if held:
        yield from held.rows()


def _gap() -> dict[str, Any]:
    return {"role": "system", "content": "[unreadable record]"}


def _is_bare_message(data: dict[str, Any]) -> bool:
    """With any other key, such as a conversation's id, the rows may belong to different conversations."""
    return "role" in data and data.keys() <= MESSAGE_KEYS


class _MessageList:
    def __init__(self, first: Row) -> None:
        self.first = first
        self.messages: list[Any] = []

    def continues(self, data: dict[str, Any]) -> bool:
        return _is_bare_message(data)

    def add(self, row: Row) -> None:
        self.messages.append(row.data)

    def note_gap(self) -> None:
        self.messages.append(_gap())

    def rows(self) -> Iterator[Row]:
        yield Row({"messages": self.messages}, self.first.origin, self.first.id)


def _is_spoken(data: dict[str, Any]) -> bool:
    return kind_of(data) in ("user", "assistant") and isinstance(data.get("message"), dict)


def _is_record(data: dict[str, Any]) -> bool:
    if _is_spoken(data):
        return True
    return _is_bookkeeping(data) and (
        any(key in data for key in _RECORD_KEYS) or {"session_id", "subtype"} <= data.keys()
    )


def _is_bookkeeping(data: dict[str, Any]) -> bool:
    return bool(kind_of(data)) and not any(name in data for name in SHAPE_NAMES)


class _Session:
    """A Claude Code session: the main conversation, and one for each subagent."""

    def __init__(self) -> None:
        self.session: Any = None
        self.first: Row | None = None
        self.threads: dict[str, Row] = {}
        self.replies: dict[tuple[str, str], list[Any]] = {}  # the blocks under each message id
        self.thread_of: dict[str, str] = {}  # by record uuid

    def continues(self, data: dict[str, Any]) -> bool:
        if not _is_spoken(data):
            return _is_bookkeeping(data)
        # A resumed session changes its id but goes on from an earlier record.
        return self.session in (None, _session_of(data)) or str(data.get("parentUuid")) in self.thread_of

    def add(self, row: Row) -> None:
        data, uuid = row.data, str(row.data.get("uuid") or "")
        self.first = self.first or row
        if uuid in self.thread_of:
            return
        thread = self._thread(data)
        if uuid:
            self.thread_of[uuid] = thread
        if _is_spoken(data):
            self.session = _session_of(data)
            message = self._message(data, thread)
        elif kind_of(data) == "attachment" and isinstance(data.get("attachment"), dict):
            message = {"role": "system", "content": [data["attachment"]]}
        else:
            return
        if thread not in self.threads:
            facts = {"session_id": _session_of(data), "subagent": thread or None, "cwd": data.get("cwd")}
            self.threads[thread] = Row({"messages": []} | facts, row.origin, row.id)
        if message:
            self.threads[thread].data["messages"].append(message)

    def _thread(self, data: dict[str, Any]) -> str:
        if data.get("isSidechain"):
            return str(data.get("agentId") or self.thread_of.get(str(data.get("parentUuid"))) or data.get("uuid"))
        return str(data.get("parent_tool_use_id") or "")

    def _message(self, data: dict[str, Any], thread: str) -> dict[str, Any] | None:
        """None if the record only adds blocks to an earlier message."""
        message = data["message"]
        content = message.get("content")
        if data["type"] == "user":
            return {"role": "user", "content": content}
        if message.get("model") == "<synthetic>" or data.get("isApiErrorMessage"):
            return {"role": "system", "content": content}  # the program's words, not the model's
        blocks = list(content) if isinstance(content, list) else [{"type": "text", "text": content or ""}]
        earlier = self.replies.setdefault((thread, str(message["id"])), blocks) if message.get("id") else blocks
        if earlier is blocks:
            return {"role": "assistant", "content": blocks}
        repeats = len(blocks) >= len(earlier) and blocks[: len(earlier)] == earlier  # a later snapshot of it
        earlier += blocks[len(earlier) :] if repeats else blocks
        return None

    def note_gap(self) -> None:
        if self.threads:
            next(iter(self.threads.values())).data["messages"].append(_gap())

    def rows(self) -> Iterator[Row]:
        yield from self.threads.values()
        if not self.threads and self.first:
            yield Row({"messages": []}, self.first.origin, self.first.id)


def _session_of(data: dict[str, Any]) -> Any:
    return data.get("sessionId") or data.get("session_id")
