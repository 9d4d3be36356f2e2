"""Reads a log while a trainer writes it, and feeds each finished step to the live audit."""

import logging
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from monitor.audit.live import LiveAudit, ShortcutAlarm
from monitor.audit.log import Entry
from monitor.audit.reading import MAX_STEP, Columns, entries, log_sources
from monitor.errors import MonitorError
from monitor.storage import end_of_last_line
from monitor.transcripts.files import Source
from monitor.transcripts.rows import Row
from monitor.transcripts.state import BadRow
from monitor.transcripts.textfiles import text_rows

logger = logging.getLogger("monitor")

POLL_SECONDS = 2.0
_TAIL = 256
_AGAIN = MAX_STEP + 1  # as a file's latest step, it makes the next row count as going back


@dataclass
class _Progress:
    stamp: tuple[int, int, int] = (0, 0, 0)  # inode, size and time of the last look
    offset: int = 0  # bytes taken from JSON Lines, and rows from anything else
    tail: bytes = b""  # the last bytes taken, which tell a file that grew from one that was written again
    step: int | None = None


class Follower:
    """A step is finished once a later one has begun. Bad rows are passed over: the closing audit reports them."""

    def __init__(self, path: Path, columns: Columns, exclude: Iterable[Path] = ()) -> None:
        self.path, self.columns, self.exclude = path, columns, list(exclude)
        self.live = LiveAudit()
        self.changed = False  # in the latest poll
        self._files: dict[Path, _Progress] = {}
        self._waiting: dict[int, list[Entry]] = {}
        self._fed: int | None = None

    def follow(self, idle: float | None) -> Iterator[ShortcutAlarm]:
        """Until nothing has been written for `idle` seconds."""
        last_change = time.monotonic()
        while True:
            yield from self.poll()
            last_change = time.monotonic() if self.changed else last_change
            if idle is not None and time.monotonic() - last_change >= idle:
                yield from self._feed(unfinished=0)
                return
            time.sleep(min(POLL_SECONDS, idle or POLL_SECONDS))

    def poll(self) -> Iterator[ShortcutAlarm]:
        self.changed = False
        try:
            sources = log_sources(self.path, self.exclude, quiet=True)
        except MonitorError:
            if not self.path.is_dir():
                raise
            return  # the trainer has written nothing yet
        for source in sources:
            assert source.path is not None
            try:
                self._read(source, source.path, self._files.setdefault(source.path, _Progress()))
            except FileNotFoundError:
                continue  # a resumed run has just set it aside
            if len(self._waiting) > 1 and not source.path.name.startswith(("worker", "rank")):
                yield from self._feed()
        yield from self._feed()

    def _read(self, source: Source, path: Path, progress: _Progress) -> None:
        facts = path.stat()
        if progress.stamp == (stamp := (facts.st_ino, facts.st_size, facts.st_mtime_ns)):
            return
        progress.stamp, self.changed = stamp, True
        if path.suffix.lower() == ".jsonl":
            rows = self._new_lines(source, path, progress)
        else:
            rows = self._new_rows(source, progress)
        for entry in entries(rows, path, self.columns):
            if isinstance(entry, Entry):
                if progress.step is not None and entry.step < progress.step:
                    self._go_back(entry.step)
                progress.step = entry.step
                if self._fed is None or entry.step > self._fed:
                    self._waiting.setdefault(entry.step, []).append(entry)
        if self._waiting:
            self.columns.check_used()

    def _new_lines(self, source: Source, path: Path, progress: _Progress) -> Iterator[Row | BadRow]:
        with path.open("rb") as file:
            file.seek(progress.offset - len(progress.tail))
            if file.read(len(progress.tail)) != progress.tail:
                progress.offset, progress.tail, progress.step = file.seek(0), b"", _AGAIN
            start, end = progress.offset, end_of_last_line(file)
            if end > start:
                last = file.seek(max(0, end - _TAIL))
                progress.offset, progress.tail = end, file.read(end - last)
                file.seek(start)
                yield from text_rows(file, source.place, ".jsonl", size=end - start)

    def _new_rows(self, source: Source, progress: _Progress) -> Iterator[Row | BadRow]:
        """Other kinds of file are written whole, so a changed one is a new attempt at its steps."""
        rows = list(source.rows())
        if rows and isinstance(rows[-1], Row):
            progress.step = None if progress.step is None else _AGAIN
            yield from rows

    def _go_back(self, step: int) -> None:
        if step in self._waiting and max(self._waiting) == step + 1 and (self._fed is None or self._fed < step):
            return  # a straggler
        self._waiting = {earlier: rows for earlier, rows in self._waiting.items() if earlier < step}
        if self._fed is not None and step <= self._fed:
            logger.info("The log goes back to step %d, so the later steps are forgotten", step)
            self.live.rewind(step - 1)
            self._fed = step - 1

    def _feed(self, unfinished: int = 1) -> Iterator[ShortcutAlarm]:
        for step in sorted(self._waiting)[: max(0, len(self._waiting) - unfinished)]:
            self._fed = step
            yield from self.live.update(step, self._waiting.pop(step))
