"""What runs in each of Ray Data's actors: an engine, and the calls that the driver makes of it."""

import os
import pickle
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

import pyarrow

from monitor.answerer import Reply, Request
from monitor.engine.process import describe_error
from monitor.engine.recipe import Recipe
from monitor.errors import MonitorError
from monitor.questions.types import Questions

HEARTBEAT_SECONDS = 5.0


@dataclass(frozen=True)
class Parcel:
    """A recipe with the files of its head, which only the driver may have."""

    recipe: Recipe
    folder: str  # the driver's, from which a model's folder may be named
    model_is_folder: bool  # on the driver
    head_files: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def of(cls, recipe: Recipe) -> Parcel:
        parcel = cls(recipe, os.getcwd(), recipe.model is not None and os.path.isdir(recipe.model))
        if recipe.head_folder is None:
            return parcel
        from monitor.engine.head import HEAD_FILE, Head

        head, folder = Head.load(recipe.head_folder), Path(recipe.head_folder).expanduser()
        files = [folder / HEAD_FILE, *folder.glob("*.safetensors"), *(head.adapter.glob("*.*") if head.adapter else ())]
        return replace(parcel, head_files={file.relative_to(folder).as_posix(): file.read_bytes() for file in files})

    def load(self, device: str, threads: int | None) -> Any:
        model = Path(self.folder, self.recipe.model or "")
        if self.model_is_folder and not model.is_dir():  # or its name might be taken for a hub id
            raise MonitorError(f"there is no folder {model}; put the model at that path on every node")
        if self.recipe.model and model.is_dir() and not os.path.isabs(self.recipe.model):
            os.chdir(self.folder)
        with tempfile.TemporaryDirectory() as head:
            for name, content in self.head_files.items():
                Path(head, name).parent.mkdir(exist_ok=True)
                Path(head, name).write_bytes(content)
            return (replace(self.recipe, head=head) if self.head_files else self.recipe).load(device, threads)


@dataclass(frozen=True)
class About:
    identity: dict[str, Any]
    fitted_only: bool
    weak_risks: frozenset[str]
    pack_tokens: int


@dataclass(frozen=True)
class Outcome:
    """What came of one call: its value, or a problem that ends the run."""

    value: Any = None
    problem: str | None = None
    identity: dict[str, Any] = field(default_factory=dict)
    host: str = field(default_factory=socket.gethostname)
    seconds: float = 0.0


def describe(engine: Any, _: None) -> About:
    return About(engine.identity, engine.fitted_only, frozenset(engine.weak_risks), engine.pack_tokens)


def refusal(engine: Any, questions: Questions) -> str | None:
    try:
        engine.check(questions)
    except MonitorError as error:
        return str(error)
    return None


def answer(engine: Any, requests: list[Request]) -> list[Reply]:
    return list(engine.answer(requests))


def as_block(number: int, message: bytes) -> pyarrow.Table:
    """A chunk is one row, so that Ray Data neither parts siblings nor needs a schema for states."""
    return pyarrow.table({"number": [number], "message": pyarrow.array([message], pyarrow.large_binary())})


def from_block(block: pyarrow.Table) -> list[tuple[int, Any]]:
    return [(row["number"], pickle.loads(row["message"])) for row in block.to_pylist()]


class Worker:
    def __init__(self, load: Callable[[], Any], mailbox: Any) -> None:
        threading.Thread(target=_beat, args=[mailbox], daemon=True).start()
        self._engine, self._problem = None, None
        try:
            self._engine = load()
        except Exception as error:  # raised here, it would reach the user inside several tracebacks
            self._problem = f"could not start: {error}"

    def __call__(self, block: pyarrow.Table) -> pyarrow.Table:
        [(number, call)] = from_block(block)
        return as_block(number, pickle.dumps(self._run(*call)))

    def _run(self, function: Callable[[Any, Any], Any], argument: Any) -> Outcome:
        if self._engine is None:
            return Outcome(problem=self._problem)
        started = time.monotonic()
        try:
            value = function(self._engine, argument)
        except Exception as error:
            return Outcome(problem=f"could not go on: {describe_error(error)}")
        return Outcome(value, identity=self._engine.identity, seconds=time.monotonic() - started)


def _beat(mailbox: Any) -> None:
    for number in count():
        mailbox.beat.remote(first=number == 0)
        time.sleep(HEARTBEAT_SECONDS)
