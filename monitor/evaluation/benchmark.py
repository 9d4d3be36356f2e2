"""A benchmark: labelled rows that are measured together."""

from dataclasses import dataclass, field
from typing import Any

from monitor.evaluation.labelled import Example


@dataclass(frozen=True)
class Benchmark:
    name: str
    examples: list[Example]
    failure_type: str | None = None
    track: str = "main"
    canonical: bool = True  # variants, training splits and human-labelled sets are measured, but join no median
    view_of: str | None = None  # the RLCDAlignBench benchmark that these rows belong to, if any
    variant: str = ""
    sources: list[str] = field(default_factory=list)
    arm_of: str | None = None  # the benchmark from which an ablation made this one

    @property
    def usable(self) -> list[Example]:
        """The rows worth scoring."""
        return [example for example in self.examples if example.error is None and example.label is not None]

    def about(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("name", "examples")}
