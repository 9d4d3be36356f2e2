"""Keep a job's output apart from its inputs."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from monitor.batch.lines import read_scores
from monitor.errors import MonitorError
from monitor.transcripts.files import Finder


def as_paths(inputs: Any) -> tuple[Any, list[str]]:
    """The inputs, still unread, and the paths among them."""
    if isinstance(inputs, str | os.PathLike):
        inputs = [inputs]
    elif isinstance(inputs, Iterator) and not isinstance(inputs, io.IOBase):
        first = list(islice(inputs, 1))
        inputs = chain(first, inputs)
        if first and isinstance(first[0], str | os.PathLike):
            inputs = list(inputs)
    listed = inputs if isinstance(inputs, list | tuple | set) else ()
    return inputs, [os.fspath(item) for item in listed if isinstance(item, str | os.PathLike)]


def lasting_names(paths: Sequence[str]) -> list[str]:
    """Names that will mean the same input on a later day. Standard input has none."""
    if "-" in paths:
        return []
    return [path if "://" in path else str(Path(path).expanduser().resolve()) for path in paths]


def refuse_input_as_output(output: Path, paths: Sequence[str], also_read: Iterable[str | Path]) -> None:
    """The job's own scores may lie among its inputs, and are skipped. Anything else there would be skipped and lost."""
    if not output.is_file():
        return
    protected: list[str | Path | None] = [*also_read]
    if "-" in paths:
        protected.append("-")
    if not _holds_scores(output):
        local = [path for path in paths if "://" not in path]
        protected += [source.path for path in local for source in Finder().sources(path, quiet=True)]
    if any(path and _same_file(path, output) for path in protected):
        raise MonitorError(f"{output} is one of this run's inputs, so it cannot be the output; name another")


def _same_file(path: str | Path, output: Path) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(os.fstat(0) if path == "-" else Path(path).expanduser().stat(), output.stat())
    return False


def _holds_scores(path: Path) -> bool:
    with suppress(MonitorError):
        return all("run" in scored.row for scored in islice(read_scores(path), 1))
    return False
