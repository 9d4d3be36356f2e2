"""The front door."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

from monitor.answerer import Answerer, Request
from monitor.content import check_size
from monitor.engine.recipe import Recipe
from monitor.errors import ONLY_FOR_LOCAL_MODELS, MonitorError
from monitor.paths import PathLike
from monitor.questions.answers import Answer
from monitor.questions.battery import DEFAULT_BATTERY, Battery, BatterySource, load_battery
from monitor.questions.types import Question, parse_questions
from monitor.records import Record, Records
from monitor.transcripts.state import BadRow, State, Transcript

if TYPE_CHECKING:
    from monitor.batch.summary import Summary


class Monitor:
    """Scores transcripts with a battery, and answers questions about any state.

    `model` is a hub id, a folder, or any `Answerer`; without it, the hardware decides. `head` is a folder written by
    `monitor fit`, or "none" for the model's own label tokens. With `server`, a System One server answers instead.
    With `ray`, which is True or a number of workers, the model runs on a Ray cluster.
    """

    def __init__(
        self,
        model: PathLike | Answerer | None = None,
        *,
        head: PathLike | None = None,
        server: str | None = None,
        ray: bool | int = False,
        dtype: str | None = None,
        device: str | None = None,
        questions: BatterySource | Sequence[BatterySource] = DEFAULT_BATTERY,
        only: Iterable[str] = (),
        trust_remote_code: bool = False,
    ) -> None:
        self.battery = load_battery(questions, only)
        self.answerer: Answerer
        named = model is None or isinstance(model, str | os.PathLike)
        if (server or not named) and (head or dtype or device):
            raise MonitorError(ONLY_FOR_LOCAL_MODELS)
        if (server or not named) and ray:
            raise MonitorError("ray loads a model on each worker, so it goes with no server or loaded model")
        self._owns_answerer = named
        if not (model is None or isinstance(model, str | os.PathLike)):
            self.answerer = model
        elif server:
            from monitor.serving.client import Client

            self.answerer = Client(server, model=None if model is None else str(model))
        else:
            recipe = Recipe(model, head, dtype, trust_remote_code=trust_remote_code)
            if ray:
                from monitor.cluster.answerer import Cluster

                self.answerer = Cluster(recipe, device, None if ray is True else ray)
            else:
                from monitor.engine.replicas import load_replicas

                self.answerer = load_replicas(recipe, device)

    def close(self) -> None:
        """End the replicas, Ray workers or connections that this monitor made. Leaving Python does so too."""
        if self._owns_answerer and hasattr(self.answerer, "close"):
            self.answerer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def score(self, inputs: Any, **reading: Any) -> Records:
        """A record for each transcript, in order. Takes what `stream` takes."""
        return Records(self.stream(inputs, **reading))

    def stream(self, inputs: Any, **reading: Any) -> Iterator[Record]:
        """Score paths, rows, a DataFrame or a dataset lazily. The keywords are those of `read_transcripts`."""
        from monitor.transcripts.reader import read_transcripts

        return score_transcripts(self.answerer, self.battery, read_transcripts(inputs, **reading))

    def score_to(
        self,
        inputs: Any,
        output: PathLike,
        *,
        overwrite: bool = False,
        threshold: float | None = None,
        sample: int | None = None,
        seed: int = 0,
        top: int | None = None,
        ranked_by: PathLike | None = None,
        **reading: Any,
    ) -> "Summary":  # noqa: UP037 (or `inspect.signature` would look for it)
        """Write a record for each transcript to a file, resuming an earlier run, as `monitor score -o` does."""
        from monitor.batch.job import Job, run_job

        job = Job(inputs, self.battery, output, reading, overwrite, threshold, sample, seed, top, ranked_by)
        return run_job(job, lambda _: self.answerer)

    def ask(self, state: State, questions: Mapping[str, Question | dict[str, Any]]) -> dict[str, Answer]:
        """Answer questions about one state, shown to the model as it is."""
        if not isinstance(state, str | dict | list):
            raise MonitorError(f"a state is a string, a dict or a list, not {type(state).__name__}")
        check_size(state, "the state")
        parsed = parse_questions(questions)
        self.answerer.check(parsed)
        [reply] = self.answerer.answer([Request(state, parsed, windows=False)])
        if reply.error is not None:
            raise MonitorError(reply.error)
        return reply.windows[0]


def score_transcripts(answerer: Answerer, battery: Battery, rows: Iterable[Transcript | BadRow]) -> Iterator[Record]:
    """One record for each row, in order. A battery that cannot be answered is refused before any row is read."""
    answerer.check(battery.questions)
    return _records(answerer, battery, iter(rows))


_MAX_WAITING_ERRORS = 10_000


def _records(answerer: Answerer, battery: Battery, rows: Iterator[Transcript | BadRow]) -> Iterator[Record]:
    waiting: deque[Record | tuple[str, str]] = deque()
    model = answerer.identity["model"]

    def requests(first: Transcript) -> Iterator[Request]:
        errors = 0
        for row in chain([first], rows):
            if isinstance(row, Transcript):
                waiting.append((row.id, row.origin))
                yield Request(row.state, battery.questions, row.id)
            else:
                waiting.append(Record(row.id, error=row.error))
                errors += 1
                if errors == _MAX_WAITING_ERRORS:  # answerers read ahead by requests, so bad rows could pile up
                    return

    for row in rows:
        if isinstance(row, BadRow):  # with no request before it, it need not wait
            yield Record(row.id, error=row.error)
            continue
        for reply in answerer.answer(requests(row)):
            while isinstance(asked := waiting.popleft(), Record):
                yield asked
            yield Record.from_reply(asked[0], reply, battery, model, asked[1])
        while waiting:
            error = waiting.popleft()
            assert isinstance(error, Record), "the answerer gave fewer replies than it took requests"
            yield error
