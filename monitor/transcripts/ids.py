"""The ids met so far, kept on disk so that memory stays flat."""

import sqlite3


class SeenIds:
    def __init__(self) -> None:
        # An empty name is a private temporary database, which touches the disk only once its 2 MB cache is full.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("PRAGMA journal_mode = OFF")
        self._database.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, origin TEXT) WITHOUT ROWID")

    def claim(self, id: str, origin: str) -> str | None:
        """None if the id is new, and otherwise where it was first met."""
        if self._database.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (id, origin)).rowcount:
            return None
        return self._database.execute("SELECT origin FROM seen WHERE id = ?", (id,)).fetchone()[0]

    def close(self) -> None:
        self._database.close()
