"""A batch job from end to end: check everything, then load the model, then stream."""

import gc
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from monitor.answerer import Answerer, Reply, Request
from monitor.batch.inputs import as_paths, lasting_names, refuse_input_as_output
from monitor.batch.lines import Scored
from monitor.batch.resume import OPENING_ROWS, Row, peek, score_new, state_digests
from monitor.batch.scorefile import ScoreFile
from monitor.batch.selection import pick_rows, riskiest_in, sample_rows
from monitor.batch.sidecar import identify
from monitor.batch.summary import Summary
from monitor.collector import frozen
from monitor.errors import NO_TRANSCRIPTS, MonitorError
from monitor.paths import PathLike
from monitor.questions.battery import Battery
from monitor.questions.types import Questions
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import BadRow

Watcher = Callable[[Scored, Summary], None]

LONG_JOB_ROWS = 2000


@dataclass(frozen=True)
class Job:
    inputs: Any
    battery: Battery
    output: PathLike | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)  # the keywords of `read_transcripts`
    overwrite: bool = False
    threshold: float | None = None
    sample: int | None = None
    seed: int = 0
    top: int | None = None
    ranked_by: PathLike | None = None
    also_read: Sequence[str] = ()  # other files that the output must not replace

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise MonitorError(f"--threshold is a number from 0 to 1, not {self.threshold}")
        for name, count in (("sample", self.sample), ("top", self.top)):
            if count is not None and count < 1:
                raise MonitorError(f"--{name} is a number of rows, 1 or more, not {count}")
        if (self.top is None) != (self.ranked_by is None):
            raise MonitorError("--top N and --ranked-by SCORES go together: the N riskiest of an earlier score file")
        if self.sample and self.top:
            raise MonitorError("--sample and --top each choose the rows; use one")

    @property
    def selection(self) -> str | None:
        return "sample" if self.sample else "top" if self.top else None

    @property
    def excluded(self) -> list[PathLike]:
        """Score files that may lie in an input folder. The shell may have sent standard output there too."""
        return [self.output or "/dev/stdout", *filter(None, [self.ranked_by])]


def run_job(job: Job, load: Callable[[str | None], Answerer], watch: Watcher | None = None) -> Summary:
    """`load` is called only once the inputs and the output are known to be good, with the dtype of a resumed run."""
    output, ranked_by = (None if path is None else Path(path).expanduser() for path in (job.output, job.ranked_by))
    inputs, paths = as_paths(job.inputs)
    if output:
        refuse_input_as_output(output, paths, [*job.also_read, *filter(None, [ranked_by])])
    names = lasting_names(paths)
    with ExitStack() as stack:
        file = stack.enter_context(ScoreFile(output, job.overwrite, job.selection)) if output else None
        if file:
            file.check_identity(identify(job.battery, job.reading))
        wanted = riskiest_in(ranked_by, job.top, job.battery.risks) if job.top and ranked_by else {}
        rows: Iterable[Row] = read_transcripts(inputs, **job.reading, exclude=job.excluded)
        population = None
        if job.sample:
            rows, population = sample_rows(rows, job.sample, job.seed)
        elif ranked_by:
            rows = pick_rows(rows, wanted, ranked_by)
        rows, needs_model = _check_opening(rows, file, names)

        answerer = load(file.dtype if file else None) if needs_model else _NoModel()
        if job.sample and hasattr(answerer, "warm_up"):
            answerer.warm_up()  # or the projection would multiply the time that compiling takes
        summary = Summary.start(job.battery, answerer, job.threshold)
        summary.output, summary.sampled_from, summary.ranked_by = output, population, ranked_by
        started = time.perf_counter()
        results = score_new(answerer, job.battery, rows, job.reading, file, names, job.selection)
        for scored in stack.enter_context(closing(results)):
            summary.add(scored.record, scored.reused)
            summary.seconds = time.perf_counter() - started
            if summary.rows == LONG_JOB_ROWS:
                gc.collect()
                stack.enter_context(frozen())
            if watch:
                watch(scored, summary)
        if file and file.set_aside:
            summary.set_aside, summary.spare = file.set_aside, file.spare
    return summary


def _check_opening(rows: Iterable[Row], file: ScoreFile | None, names: list[str]) -> tuple[Iterator[Row], bool]:
    """All the rows, and whether any may need a model. A live stream is not read past its first good row."""
    resuming = file is not None and not file.earlier.empty
    opening, rest = peek(rows, to_first_transcript=not resuming)
    if not opening:
        raise MonitorError(NO_TRANSCRIPTS)
    errors = [row.error for row in opening if isinstance(row, BadRow)]
    hopeless = len(errors) == len(opening) < OPENING_ROWS
    if file and resuming:
        if hopeless:
            raise MonitorError(f"no row could be read, so {file.path} is left as it was. {errors[0]}")
        file.check_input(names, state_digests(opening))
    return rest, not hopeless


class _NoModel:
    """Stands in when every row is bad: their error records are not worth a download."""

    @property
    def identity(self) -> dict[str, Any]:
        return {"model": None}

    def check(self, questions: Questions) -> None:
        pass

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        return (Reply(error="no model was loaded") for _ in requests)
