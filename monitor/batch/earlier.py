"""The records that earlier runs paid for, indexed on disk so that memory does not grow with the job."""

import sqlite3
import threading
from collections.abc import Iterator
from typing import Any

from monitor.batch.lines import Scored
from monitor.errors import MonitorError


class Earlier:
    """Finds a record by the digest of its state, so that it is found under another id or in another place."""

    def __init__(self) -> None:
        # No name means a file that vanishes with the process. Answerers may read their requests in another thread.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._lock = threading.Lock()
        self._query("PRAGMA journal_mode = OFF")
        self._query("BEGIN")  # never committed, since nothing here need last
        self._query("CREATE TABLE records (state TEXT, id BLOB, line BLOB, PRIMARY KEY (state, id))")
        self._query("CREATE TABLE unclaimed (state TEXT PRIMARY KEY, in_output INT) WITHOUT ROWID")
        self.unclaimed_in_output = 0  # states that the output holds, and that this run has not come to
        self.empty = True

    def add(self, scored: Scored, in_output: bool) -> None:
        state = str(scored.row["state_digest"])
        self._query("INSERT OR IGNORE INTO records VALUES (?, ?, ?)", state, _key(scored.record.id), scored.line())
        if self._query("INSERT OR IGNORE INTO unclaimed VALUES (?, ?) RETURNING 1", state, in_output):
            self.unclaimed_in_output += in_output
        self.empty = False

    def find(self, state: str, id: str) -> bytes | None:
        if self.empty:
            return None
        found = self._query("SELECT line FROM records WHERE state = ? AND id = ?", state, _key(id))
        found = found or self._query("SELECT line FROM records WHERE state = ? LIMIT 1", state)
        return found[0] if found else None

    def claim(self, state: str) -> None:
        if found := self._query("DELETE FROM unclaimed WHERE state = ? RETURNING in_output", state):
            self.unclaimed_in_output -= found[0]

    def unclaimed(self) -> Iterator[tuple[bytes, bool]]:
        """A line for each state that this run never came to, and whether it is in the output."""
        state = ""
        while found := self._query("SELECT * FROM unclaimed WHERE state > ? ORDER BY state LIMIT 1", state):
            state, in_output = found
            yield self._query("SELECT line FROM records WHERE state = ? LIMIT 1", state)[0], bool(in_output)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _query(self, statement: str, *values: Any) -> Any:
        with self._lock:
            try:
                return self._database.execute(statement, values).fetchone()
            except sqlite3.OperationalError as error:
                raise MonitorError(f"cannot index earlier scores: {error}; set TMPDIR to a folder with room") from None


def _key(id: str) -> bytes:
    return id.encode(errors="surrogatepass")
