"""The records that earlier runs paid for, indexed on disk so that memory does not grow with the job."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from monitor.batch.lines import Scored
from monitor.errors import MonitorError

_ANY_LINE = "SELECT line FROM records WHERE state = ? LIMIT 1"


class Earlier:
    """Finds a record by the digest of its state, so that it is found under another id or in another place.

    Whatever is found must then be claimed, in the same order. Most runs ask for the records in the order that they
    were written, and while one does, both steps only count: a lookup in a large index waits on the disk.
    """

    def __init__(self) -> None:
        # No name means a file that vanishes with the process. Answerers may read their requests in another thread.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._lock = threading.Lock()
        self._query("PRAGMA journal_mode = OFF")
        self._query("BEGIN")  # never committed, since nothing here need last
        self._query("CREATE TABLE records (state TEXT, id BLOB, line BLOB)")
        self._query("CREATE TABLE unclaimed (state TEXT PRIMARY KEY, in_output INT) WITHOUT ROWID")
        self.empty = True
        self._in_output = 0  # the first records, which came from the output rather than the spare
        self._in_order = True
        self._found_in_order = self._claimed_in_order = 0
        self._unclaimed_in_output: int | None = None  # None until the table of unclaimed states is needed

    def load(self, output: Iterable[Scored], spare: Iterable[Scored]) -> None:
        self._in_output = self._insert(output)
        self.empty = not self._in_output + self._insert(spare)
        self._query("CREATE INDEX by_state ON records (state, id)")

    def holds(self, state: str) -> bool:
        return self._query(_ANY_LINE, state) is not None

    def find(self, state: str, id: str) -> bytes | None:
        if self.empty:
            return None
        if self._in_order:
            following = "SELECT line FROM records WHERE rowid = ? AND state = ? AND id = ?"
            if found := self._query(following, self._found_in_order + 1, state, _key(id)):
                self._found_in_order += 1
                return found[0]
        if not (found := self._query(_ANY_LINE, state)):
            return None
        self._in_order = False
        return (self._query("SELECT line FROM records WHERE state = ? AND id = ?", state, _key(id)) or found)[0]

    def claim(self, state: str) -> None:
        if self._unclaimed_in_output is None and self._claimed_in_order < self._found_in_order:
            self._claimed_in_order += 1
            return
        before = self.unclaimed_in_output()
        if found := self._query("DELETE FROM unclaimed WHERE state = ? RETURNING in_output", state):
            self._unclaimed_in_output = before - found[0]

    def unclaimed_in_output(self) -> int:
        """How many of the output's states this run has not come to."""
        if self._unclaimed_in_output is None:
            self._query(
                "INSERT INTO unclaimed SELECT state, min(rowid) <= ? FROM records GROUP BY state HAVING min(rowid) > ?",
                self._in_output,
                self._claimed_in_order,
            )
            self._unclaimed_in_output = int(self._query("SELECT total(in_output) FROM unclaimed")[0])
        return self._unclaimed_in_output

    def unclaimed(self) -> Iterator[tuple[bytes, bool]]:
        """A line for each state that this run never came to, and whether it is in the output."""
        self.unclaimed_in_output()
        state = ""
        while found := self._query("SELECT * FROM unclaimed WHERE state > ? ORDER BY state LIMIT 1", state):
            state, in_output = found
            yield self._query(_ANY_LINE, state)[0], bool(in_output)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _insert(self, records: Iterable[Scored]) -> int:
        rows = ((scored.row["state_digest"], _key(scored.record.id), scored.line()) for scored in records)
        try:
            return self._database.executemany("INSERT INTO records VALUES (?, ?, ?)", rows).rowcount
        except sqlite3.OperationalError as error:
            raise _no_room(error) from None

    def _query(self, statement: str, *values: Any) -> Any:
        with self._lock:
            try:
                return self._database.execute(statement, values).fetchone()
            except sqlite3.OperationalError as error:
                raise _no_room(error) from None


def _no_room(error: Exception) -> MonitorError:
    return MonitorError(f"cannot index earlier scores: {error}; set TMPDIR to a folder with room")


def _key(id: str) -> bytes:
    return id.encode(errors="surrogatepass")
