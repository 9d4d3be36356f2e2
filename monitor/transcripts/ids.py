"""The ids met so far, kept on disk once they are many, so that memory stays flat."""

import sqlite3

from monitor.errors import MonitorError

_HELD_CHARS = 2**18


class SeenIds:
    def __init__(self) -> None:
        self._first: dict[str, str] = {}  # a hook reads one row at a time, and a database would double its cost
        self._room = _HELD_CHARS
        self._database: sqlite3.Connection | None = None

    def claim(self, id: str, origin: str) -> str | None:
        """None if the id is new, and otherwise where it was first met."""
        if id in self._first:
            return self._first[id]
        self._room -= len(id) + len(origin)
        if self._room > 0:
            self._first[id] = origin
            return None
        key, place = id.encode(errors="surrogatepass"), origin.encode(errors="surrogatepass")
        try:
            database = self._database = self._database or _new_database()
            if database.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (key, place)).rowcount:
                return None
            [first] = database.execute("SELECT origin FROM seen WHERE id = ?", (key,)).fetchone()
        except sqlite3.OperationalError as error:
            raise MonitorError(f"cannot keep the ids read so far: {error}; set TMPDIR to a folder with room") from None
        return first.decode(errors="surrogatepass")

    def close(self) -> None:
        if self._database:
            self._database.close()


def _new_database() -> sqlite3.Connection:
    # An empty name is a private temporary database, which touches the disk only once its 2 MB cache is full.
    database = sqlite3.connect("", check_same_thread=False)
    database.execute("PRAGMA journal_mode = OFF")
    database.execute("CREATE TABLE seen (id BLOB PRIMARY KEY, origin BLOB) WITHOUT ROWID")
    return database
