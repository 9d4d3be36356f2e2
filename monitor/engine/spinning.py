"""How long torch's idle threads spin. Importing this does not import torch."""

import ctypes
import os
import sys
from functools import cache
from typing import Any

_SOFT_PAUSE = 1


def spin_briefly() -> None:
    """GNU OpenMP's threads wait by spinning for milliseconds. Two on one busy core make a pass many times slower.

    It reads its settings as torch is imported, so afterwards there is nothing to do.
    """
    if "torch" not in sys.modules and "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "5000")


def dismiss_idle_threads() -> None:
    """End the OpenMP threads that work for the calling thread. Its next operation starts new ones.

    While two threads each have a team, GNU OpenMP counts more threads than cores, and lets none spin. Each small
    operation then waits for its team to wake.
    """
    if sys.platform == "linux" and "torch" in sys.modules and (pause := _pause()):
        pause(_SOFT_PAUSE)


@cache
def _pause() -> Any:
    return getattr(ctypes.CDLL(None), "omp_pause_resource_all", None)
