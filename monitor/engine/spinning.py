"""How long torch's idle threads spin. Importing this does not import torch."""

import os
import sys


def spin_briefly() -> None:
    """GNU OpenMP's threads wait by spinning for milliseconds. Two on one busy core make a pass many times slower.

    It reads its settings as torch is imported, so afterwards there is nothing to do.
    """
    if "torch" not in sys.modules and "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "5000")
