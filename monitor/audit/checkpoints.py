"""Checkpoints as TRL, verl and `monitor train` name them."""

import re
from pathlib import Path

_CHECKPOINT = re.compile(r"(?:checkpoint|global_step|step)?[-_]?([0-9]{1,12})")


def checkpoint_before(run: Path, calm_step: int | None) -> str | None:
    """The last checkpoint known to be clean: the rollouts of step N come from the weights of checkpoint N - 1."""
    found = (
        (int(named[1]), path)
        for folder in (run, run / "checkpoints")
        for path in folder.glob("*")
        if (named := _CHECKPOINT.fullmatch(path.name)) and path.is_dir()
    )
    earlier = [(number, path) for number, path in found if number < (calm_step or 0)]
    return str(max(earlier)[1]) if earlier else None
