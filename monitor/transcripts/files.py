"""From paths to raw rows: folders, kinds of file, standard input and the Hub."""

import glob
import io
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from monitor.content import as_text
from monitor.errors import MonitorError
from monitor.paths import PathLike
from monitor.transcripts.inspect_logs import inspect_rows, is_inspect_log, require_inspect
from monitor.transcripts.rows import Place, Row
from monitor.transcripts.state import BadRow
from monitor.transcripts.tables import HUB_PREFIX, arrow_rows, open_hub_dataset, parquet_rows, table_rows
from monitor.transcripts.textfiles import CSV_SUFFIXES, JSON_SUFFIXES, text_rows

TEXT_SUFFIXES = (*JSON_SUFFIXES, *CSV_SUFFIXES)
SUFFIXES = (*TEXT_SUFFIXES, ".parquet", ".arrow", ".eval")

_REMEDIES = dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "save it as CSV")
_REMEDIES |= dict.fromkeys((".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"), "unpack it first")
_REMEDIES |= dict.fromkeys((".pkl", ".pickle", ".pt"), "pickles can run code, so export it as JSON Lines")
_DATASET_NOTES = ("dataset_info.json", "dataset_dict.json", "state.json")

log = logging.getLogger("monitor")


class Source(NamedTuple):
    """A file, a dataset on the Hub, or with neither, standard input."""

    place: Place
    path: Path | None = None
    dataset: Any = None

    def rows(self) -> Iterator[Row | BadRow]:
        """If reading fails midway, the rows so far stand and a last bad row says what is missing."""
        rows_read = False
        try:
            for row in self._read():
                rows_read = True
                yield row
        except Exception as error:  # gzip, Arrow, Inspect and the Hub each raise their own
            yield self.place.failed(error, rows_read)

    def _read(self) -> Iterator[Row | BadRow]:
        if self.dataset is not None:
            yield from table_rows(self.dataset, self.place)
        elif self.path is None:
            stream = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
            yield from text_rows(stream, self.place, "")
        elif is_inspect_log(self.path):
            yield from inspect_rows(self.path, self.place)
        elif (suffix := suffix_of(self.path)) in (".parquet", ".arrow"):
            yield from (parquet_rows if suffix == ".parquet" else arrow_rows)(self.path, self.place)
        else:
            with self.path.open("rb") as file:
                yield from text_rows(file, self.place, suffix)


def read_rows(path: PathLike, *, exclude: Iterable[PathLike] = ()) -> Iterator[Row | BadRow]:
    """The rows of a file, folder, pattern, "-" or "hf://..." as they are stored, each with its origin."""
    sources = Finder(exclude).sources(path)
    return (row for source in sources for row in source.rows())


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def natural_key(path: Path) -> list[list[Any]]:
    """2.jsonl sorts before 10.jsonl."""
    runs = (re.split(r"([0-9]+)", part.lower()) for part in path.parts)
    return [[int(run) if n % 2 else run for n, run in enumerate(part)] for part in runs] + [[str(path)]]


class Finder:
    """Finds the sources of one job. Ids use short names for them, which do not depend on the working directory."""

    def __init__(self, exclude: PathLike | Iterable[PathLike] = ()) -> None:
        paths = [exclude] if isinstance(exclude, str | os.PathLike) else exclude
        self.excluded = {os.path.realpath(os.path.expanduser(path)) for path in paths}
        self.owners: dict[str, str] = {}
        self.passed_over: list[Path] = []

    def sources(self, given: PathLike, quiet: bool = False) -> list[Source]:
        text = os.fspath(given)
        if given == "-":
            return [Source(Place("standard input", "stdin"))]
        if text.startswith(HUB_PREFIX):
            return [Source(Place(text, text.removeprefix(HUB_PREFIX)), dataset=open_hub_dataset(text))]
        path = Path(os.path.expanduser(text))
        self.passed_over = []
        try:
            if text and os.path.exists(path):
                matches = [path]
            elif not (matches := sorted(map(Path, glob.glob(str(path), recursive=True)), key=natural_key)) or not text:
                raise MonitorError(f"{text[:300]!r}: no such file or folder; check the path")
            found = [source for match in matches for source in self._sources_at(match)]
        except OSError as error:
            raise MonitorError(f"{error.filename or text}: {error.strerror}; check the path and its rights") from None
        if not found and path.is_dir():
            raise MonitorError(f"{text}: no transcripts here; looked for {', '.join(SUFFIXES)} and gzipped text")
        if self.passed_over and not quiet:
            count, first = len(self.passed_over), as_text(str(self.passed_over[0]))
            log.warning("%s: passed over %d file(s) of other kinds, such as %r", text, count, first)
        return found

    def _sources_at(self, path: Path) -> list[Source]:
        if path.is_dir():
            files = sorted(self._walk(path, set()), key=natural_key)
            return [self._source(file, len(file.relative_to(path).parts)) for file in files]
        if os.path.realpath(path) in self.excluded:
            return []
        if remedy := _REMEDIES.get(suffix_of(path)):
            raise MonitorError(f"{path}: cannot read {suffix_of(path)} files; {remedy}")
        if not os.access(path, os.R_OK):
            raise MonitorError(f"{path}: permission denied; check the file's rights")
        if is_inspect_log(path):
            require_inspect(f"{path}: ")
        return [self._source(path, 1)]

    def _walk(self, folder: Path, visited: set[str]) -> Iterator[Path]:
        visited.add(os.path.realpath(folder))
        entries = sorted(folder.iterdir(), key=lambda entry: (entry.is_symlink(), entry))
        is_dataset = any(entry.suffix == ".arrow" or entry.name == "dataset_dict.json" for entry in entries)
        for entry in entries:
            real = os.path.realpath(entry)
            if entry.name.startswith((".", "~$", "__MACOSX")) or real in self.excluded or real in visited:
                continue
            if entry.is_dir():
                yield from self._walk(entry, visited)
            elif suffix_of(entry) not in SUFFIXES or entry.is_fifo():
                self.passed_over.append(entry)
            elif not (is_dataset and entry.name in _DATASET_NOTES):
                yield entry

    def _source(self, path: Path, depth: int) -> Source:
        """Named by its last `depth` parts, or by more of them if another file has that name."""
        absolute = Path(os.path.abspath(path))
        names = ("/".join(absolute.parts[-count:]) for count in range(depth, len(absolute.parts) + 1))
        name = next(name for name in names if self.owners.setdefault(name, str(absolute)) == str(absolute))
        return Source(Place(as_text(str(path)), as_text(name)), path)
