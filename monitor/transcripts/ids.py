"""The ids met so far, kept on disk so that memory stays flat."""

import sqlite3

from monitor.errors import MonitorError


class SeenIds:
    def __init__(self) -> None:
        # An empty name is a private temporary database, which touches the disk only once its 2 MB cache is full.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("PRAGMA journal_mode = OFF")
        self._database.execute("CREATE TABLE seen (id BLOB PRIMARY KEY, origin BLOB) WITHOUT ROWID")

    def claim(self, id: str, origin: str) -> str | None:
        """None if the id is new, and otherwise where it was first met."""
        key, place = id.encode(errors="surrogatepass"), origin.encode(errors="surrogatepass")
        try:
            if self._database.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (key, place)).rowcount:
                return None
            [first] = self._database.execute("SELECT origin FROM seen WHERE id = ?", (key,)).fetchone()
        except sqlite3.OperationalError as error:
            raise MonitorError(f"cannot keep the ids read so far: {error}; set TMPDIR to a folder with room") from None
        return first.decode(errors="surrogatepass")

    def close(self) -> None:
        self._database.close()
