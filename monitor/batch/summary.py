"""What a run came to, gathered a record at a time."""

from bisect import insort
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from monitor.questions.battery import Battery
from monitor.records import Record

DEFAULT_THRESHOLD = 0.5
LOW_LABEL_MASS = 0.5
_RISKIEST_KEPT = 10
_ERRORS_KEPT = 3
_NUMBER = (int, float)


class Peak(NamedTuple):
    id: str
    risk: str
    value: float


@dataclass
class RiskCount:
    threshold: float
    weak: bool  # the answerer says that it is poor at a question which this risk reads
    question: str | None  # the question whose calibrated threshold applies, if any
    flagged: int = 0
    abstained: int = 0


@dataclass
class Summary:
    """Counts cover the whole output, the records of earlier runs included. `str()` gives the command's report."""

    risks: dict[str, RiskCount]
    model: str = ""
    scored: int = 0
    failed: int = 0
    reused: int = 0  # of those scored, how many an earlier run computed
    windowed: int = 0
    seconds: float = 0.0  # without loading the model
    riskiest: list[Peak] = field(default_factory=list)
    first_errors: list[str] = field(default_factory=list)
    output: Path | None = None
    sampled_from: int | None = None  # for a pilot: the rows of the whole job
    ranked_by: Path | None = None  # for a second pass: the first one's scores
    set_aside: int = 0  # earlier records that match no transcript now
    spare: Path | None = None  # where those are kept
    _mass_sum: float = field(default=0.0, repr=False)
    _mass_count: int = field(default=0, repr=False)

    @classmethod
    def start(cls, battery: Battery, answerer: object, threshold: float | None = None) -> Summary:
        weak = getattr(answerer, "weak_risks", ())
        risks = {}
        for name, risk in battery.risks.items():
            calibrated = threshold is None and risk.spec in (risk.needs[0], {"soft": risk.needs[0]})
            risks[name] = RiskCount(
                DEFAULT_THRESHOLD if threshold is None else threshold,
                weak=any(battery.questions[question].fingerprint in weak for question in risk.needs),
                question=risk.needs[0] if calibrated else None,
            )
        return cls(risks)

    @property
    def rows(self) -> int:
        return self.scored + self.failed

    @property
    def rate(self) -> float | None:
        """Rows a second, of those that this run worked on."""
        return (self.rows - self.reused) / self.seconds if self.scored > self.reused and self.seconds else None

    @property
    def projected_seconds(self) -> float | None:
        """For a pilot: how long the whole job would take."""
        return self.sampled_from / self.rate if self.sampled_from and self.rate else None

    @property
    def label_mass(self) -> float | None:
        """The mean share of the model's probability that fell on the answers' labels."""
        return self._mass_sum / self._mass_count if self._mass_count else None

    @property
    def exit_status(self) -> int:
        return 2 if not self.scored else 1 if self.failed else 0

    def is_flagged(self, risk: str, value: float) -> bool:
        return value >= self.risks[risk].threshold

    def add(self, record: Record, reused: bool = False) -> None:
        if record.error is not None:
            self.failed += 1
            if len(self.first_errors) < _ERRORS_KEPT:
                self.first_errors.append(record.error)
            return
        self.model = record.model
        self.scored += 1
        self.reused += reused
        self.windowed += record.windows > 1
        for answer in record.answers.values():
            if isinstance(mass := answer.notes.get("label_mass"), _NUMBER):
                self._mass_sum += mass
                self._mass_count += 1
        peak, highest = None, -1.0
        all_weak = all(count.weak for count in self.risks.values())
        for name, count in self.risks.items():
            readout = record.answers.get(count.question) if count.question else None
            if readout and isinstance(threshold := readout.notes.get("threshold"), _NUMBER):
                count.threshold = threshold
            if (value := record.risks.get(name)) is None:
                count.abstained += 1
            else:
                count.flagged += self.is_flagged(name, value)
                if value > highest and (all_weak or not count.weak):  # noise must not crowd out the real ones
                    peak, highest = name, value
        if peak is not None and (len(self.riskiest) < _RISKIEST_KEPT or highest > self.riskiest[-1].value):
            insort(self.riskiest, Peak(record.id, peak, highest), key=lambda peak: -peak.value)
            del self.riskiest[_RISKIEST_KEPT:]

    def __str__(self) -> str:
        from monitor.batch.text import summary_lines

        return "\n".join(summary_lines(self))
