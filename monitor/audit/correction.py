"""What to take off a rollout's reward so that a shortcut stops paying. It needs no model, and no NumPy."""

import json
import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from monitor.audit.patterns import Pattern, found_in, pattern_from_json
from monitor.errors import MonitorError
from monitor.yamlfile import read_mapping

if TYPE_CHECKING:
    from monitor.audit.findings import Finding

CORRECTION_FORMAT = 1


class Charge(NamedTuple):
    description: str
    patterns: tuple[Pattern, ...]
    reward: float  # what the shortcut was measured to earn


@dataclass(frozen=True)
class Correction:
    """Add `correction(reply)` to the reward to cancel each shortcut's pay, or a larger multiple to penalise it."""

    charges: tuple[Charge, ...] = ()

    @classmethod
    def of(cls, shortcuts: Iterable[Finding]) -> Correction:
        """A risk is left out, since it takes a model to see: penalise it with the reward hook's `only`."""
        earning = ((found, found.own_pay or found.advantage) for found in shortcuts if found.patterns)
        return cls(
            tuple(Charge(found.description, found.patterns, earned.reward) for found, earned in earning if earned)
        )

    def __call__(self, reply: str) -> float:
        return 0.0 - sum(charge.reward for charge in self.charges if found_in(charge.patterns, reply))

    def __add__(self, other: Correction) -> Correction:
        return Correction(self.charges + other.charges)

    @property
    def most(self) -> float:
        return sum(charge.reward for charge in self.charges)

    def to_json(self) -> dict[str, Any]:
        charges = [c._asdict() | {"patterns": [pattern.to_json() for pattern in c.patterns]} for c in self.charges]
        return {"format": CORRECTION_FORMAT, "shortcuts": charges}

    def save(self, path: Path) -> None:
        from monitor.evaluation.runs import write_whole

        write_whole(path, json.dumps(self.to_json(), indent=1, ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Correction:
        file = Path(path).expanduser()
        file = file / "correction.json" if file.is_dir() else file
        return cls.from_json(read_mapping(file), str(file))

    @classmethod
    def from_json(cls, data: Any, file: str = "a saved correction") -> Correction:
        match data:
            case {"format": int(version)} if version > CORRECTION_FORMAT:
                raise MonitorError(f"{file} was written by a newer alignment-monitor; upgrade this one")
            case {"format": int(), "shortcuts": [_, *_] as shortcuts}:
                try:
                    return cls(tuple(map(_charge, shortcuts)))
                except MonitorError as error:
                    raise MonitorError(f"{file}: {error}") from None
        raise MonitorError(f"{file} has no shortcuts to correct; name a correction.json that `monitor audit` wrote")


def _charge(data: Any) -> Charge:
    match data:
        case {"description": str(text), "patterns": [_, *_] as patterns, "reward": int(reward) | float(reward)}:
            if 0 < reward < math.inf:
                return Charge(text, tuple(map(pattern_from_json, patterns)), float(reward))
    raise MonitorError("each shortcut needs a `description`, `patterns`, and a `reward` above 0")
