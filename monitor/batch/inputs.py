"""Keep a job's output apart from its inputs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from monitor.batch.lines import read_scores
from monitor.errors import MonitorError


def as_paths(inputs: Any) -> tuple[Any, list[str]]:
    """The inputs, still unread, and the paths among them."""
    if isinstance(inputs, str | os.PathLike):
        inputs = [inputs]
    elif isinstance(inputs, Iterator):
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


def without_output(inputs: Any, paths: Sequence[str], output: Path, also_read: Iterable[str | Path]) -> Any:
    """Refuse an output that the job reads. Its own scores, swept up by `*.jsonl` on a second run, are left out."""
    if not output.is_file():
        return inputs
    named = [path for path in paths if _same_file(path, output)]
    within = any(output.resolve().is_relative_to(name) for name in lasting_names([p for p in paths if p != "-"]))
    if (
        any(_same_file(path, output) for path in also_read)
        or ((named or within) and not _holds_scores(output))
        or (named and len(named) == len(paths))
    ):
        raise MonitorError(f"{output} is one of this run's inputs, so it cannot be the output; name another")
    if not named:
        return inputs
    return [item for item in inputs if not (isinstance(item, str | os.PathLike) and os.fspath(item) in named)]


def _same_file(path: str | Path, output: Path) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(os.fstat(0) if path == "-" else Path(path).expanduser().stat(), output.stat())
    return False


def _holds_scores(path: Path) -> bool:
    with suppress(MonitorError):
        return all("run" in scored.row for scored in islice(read_scores(path), 1))
    return False
