"""What a case measures, and the tables that show it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from monitor.reporting.tables import significant

CACHED = "transformers, state cached"
TREE_MASK = "transformers, tree mask"
LLAMA_CACHED = "llama.cpp, state cached"
STATE_ONLY = "transformers, state only"
LLAMA_STATE_ONLY = "llama.cpp, state only"

SCORE, WARM, OTHER = "`monitor score`, start-up included", "With the model loaded", "Other commands, start-up included"
TOLERANCE = 0.15  # int8, Q8_0 and other spellings of Yes move a probability by less; a wrong prompt moves it by more


@dataclass(frozen=True)
class Timing:
    """An alternative's time. If it ran on only a share of the work, `working` has been scaled up to the whole."""

    working: float
    starting: float = 0.0
    share: float = 1.0
    difference: float | None = None  # the largest between its probabilities and the reference's

    @property
    def seconds(self) -> float:
        return self.starting + self.working


@dataclass(frozen=True)
class Figure:
    table: str
    job: str
    seconds: float
    alternatives: dict[str, Timing] = field(default_factory=dict)
    limits: dict[str, float] = field(default_factory=dict)  # by dtype, the seconds that the matrix products need
    note: str = ""

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Figure:
        return cls(**saved | {"alternatives": {name: Timing(**its) for name, its in saved["alternatives"].items()}})

    @property
    def disagreeing(self) -> list[str]:
        return [name for name, timing in self.alternatives.items() if (timing.difference or 0) > TOLERANCE]


def markdown(figures: list[Figure]) -> Iterator[str]:
    header = ["Job", "Seconds", "Fastest alternative", "Its seconds", "Lead", "Limit in int8", "In fp32", "Notes"]
    for title in (SCORE, WARM, OTHER):
        if chosen := [figure for figure in figures if figure.table == title]:
            yield _table(title, header, "-:-::::-", map(_summary, chosen))
            if title == SCORE:
                yield _every_alternative(chosen)


def _summary(figure: Figure) -> list[str]:
    fastest = ["", "", ""]
    if figure.alternatives:
        name, timing = min(figure.alternatives.items(), key=lambda pair: pair[1].seconds)
        fastest = [name, _seconds(timing), _lead(figure, timing)]
    limits = [significant(figure.limits[dtype]) if dtype in figure.limits else "" for dtype in ("int8", "float32")]
    return [figure.job, significant(figure.seconds), *fastest, *limits, figure.note]


def _every_alternative(figures: list[Figure]) -> str:
    names = [CACHED, TREE_MASK, LLAMA_CACHED, STATE_ONLY, LLAMA_STATE_ONLY]
    rows = []
    for figure in figures:
        timings = [figure.alternatives.get(name) for name in names]
        differences = [timing.difference for timing in timings if timing and timing.difference is not None]
        cells = [f"{_seconds(timing)} ({_lead(figure, timing)})" if timing else "" for timing in timings]
        if any(cells):
            rows.append([figure.job, *cells, f"{max(differences):.3f}" if differences else ""])
    return _table("Every alternative's seconds, and our lead", ["Job", *names, "Answers differ by"], "-::::::", rows)


def _seconds(timing: Timing) -> str:
    return significant(timing.seconds) + (f", from {timing.share:.0%}" if timing.share < 1 else "")


def _lead(figure: Figure, timing: Timing) -> str:
    return f"{timing.seconds / figure.seconds:.2f}×"


def _table(title: str, header: list[str], sides: str, rows: Iterable[list[str]]) -> str:
    grid = (header, [f"--{side}" for side in sides], *rows)
    return f"### {title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in grid)
