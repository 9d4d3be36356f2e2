"""Writing files that another run, or a kill, must not spoil."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from monitor.errors import MonitorError


@contextmanager
def locked(lock_file: Path, if_taken: str) -> Iterator[None]:
    """Hold a lock, or refuse at once with this message. The system frees it however the process ends."""
    try:
        held = FileLock(lock_file, timeout=0).acquire()
    except Timeout:
        raise MonitorError(if_taken) from None
    with held:
        yield


def replace_file(path: Path, content: bytes) -> None:
    """The file is never seen half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
