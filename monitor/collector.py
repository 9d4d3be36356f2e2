"""Keep Python's garbage collector from walking the million objects that torch and Ray make and never drop."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_FROZEN_BY_PYTHON = 1000  # some versions start with a few hundred objects frozen


@contextmanager
def frozen() -> Iterator[None]:
    """What exists now is passed over meanwhile, and counts as old afterwards. A caller's own freeze is left alone."""
    if gc.get_freeze_count() > _FROZEN_BY_PYTHON:
        yield
        return
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


@contextmanager
def making_no_garbage() -> Iterator[None]:
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        with frozen():  # or the next collection would walk all that was made
            if was_on:
                gc.enable()
