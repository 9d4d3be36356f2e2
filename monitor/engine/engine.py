"""The local answerer: requests become prompts, prompts become features, and a head turns those into answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
import torch

from monitor.answerer import Reply, Request
from monitor.engine import pooling
from monitor.engine.ahead import Ahead
from monitor.engine.backbone import Backbone
from monitor.engine.decoder import FINAL
from monitor.engine.head import Head
from monitor.engine.labels import Asked, LabelHead
from monitor.engine.paths import Features
from monitor.engine.probe import Probe, joint_peaks, softmax
from monitor.engine.tokens import Encoder
from monitor.engine.transfer import is_busy
from monitor.engine.trie import SIBLING_TOKENS, Prompt, shared_length
from monitor.engine.windows import TooLong, Window, state_windows
from monitor.errors import MonitorError
from monitor.questions.answers import Answer
from monitor.questions.types import Noul, Question, Questions

OUT_OF_MEMORY = "out of memory on this state alone; use a smaller model or dtype, or a device with more memory"
OVERFLOWED = "the model's numbers overflowed on this state; use --dtype bfloat16 or float32"

_PACKS_AHEAD = 4  # prompts are sorted by prefix within this many packs' worth of tokens
_MAX_PACKS_AHEAD = 32  # and a run of siblings is followed this far
_MAX_REQUESTS_AHEAD = 4096
_KEPT_QUESTION_TOKENS = 1_000_000
_POLL_SECONDS = 0.001


@dataclass
class _Job:
    """A prompt, the questions that it answers, and where its answers go."""

    prompt: Prompt
    window: Window
    asked: dict[str, Asked]  # the questions that have branches, in the branches' order
    fitted: dict[str, Probe]
    layers: frozenset[int]
    answers: dict[str, Answer]
    error: str | None = OUT_OF_MEMORY  # until the backbone has run it

    def read(self, features: Features | None, answers: dict[str, Answer | None]) -> None:
        """`features` are for the probes, if there are any. `answers` are those of the label tokens."""
        if features and all(answers.values()):
            shared, rows = pooling.state_blocks(self.window, pooling.pooled_arrays(features)), branch_rows(self.asked)
            peaks = joint_peaks(list(self.fitted.values()), shared)
            for (name, probe), its_peaks in zip(self.fitted.items(), peaks, strict=True):
                own = pooling.question_blocks(features, rows[name], answers.get(name)) if name in rows else {}
                answers[name] = head_answer(probe, shared | own, its_peaks)
        self.answers.update({name: answer for name, answer in answers.items() if answer})
        self.error = None if all(answers.values()) else OVERFLOWED


@dataclass
class _Work:
    names: list[str]
    reply: Reply
    jobs: list[_Job] = field(default_factory=list)

    def finish(self) -> Reply:
        if error := next((job.error for job in self.jobs if job.error), None):
            return Reply(error=error)
        self.reply.windows[:] = [{name: answers[name] for name in self.names} for answers in self.reply.windows]
        return self.reply


_Fetched = Iterator[tuple[_Job, Features | None, dict[str, Answer | None]]]


@dataclass
class _Backlog:
    """The host's work on what the device was given."""

    packs: list[_Fetched] = field(default_factory=list)
    works: list[_Work] = field(default_factory=list)

    def clear(self) -> Iterator[Reply]:
        while self.packs:
            for job, features, answers in self.packs.pop():
                job.read(features, answers)
        works, self.works = self.works, []
        return (work.finish() for work in works)


class Engine:
    """Not thread-safe. With `fitted_only`, a question that the head was not fitted for is refused."""

    def __init__(self, backbone: Backbone, encoder: Encoder, facts: dict[str, Any]) -> None:
        self.backbone, self.encoder = backbone, encoder
        self.head: Head | None = None
        self.fitted_only = False
        self.facts = facts
        self.overlaps = backbone.device.type != "cpu"  # the device works on while the host does something else
        self.labels = LabelHead(encoder, backbone.vocabulary, facts["temperature"])
        self._asked: dict[str, Asked] = {}
        self._asked_tokens = 0

    @property
    def identity(self) -> dict[str, Any]:
        return self.facts | {"head": self.head.fingerprint if self.head else None}

    @property
    def weak_risks(self) -> set[str]:
        return {key for key, probe in self.head.probes.items() if probe.weak} if self.head else set()

    @property
    def tokens_computed(self) -> int:
        return self.backbone.decoder.tokens_computed

    @property
    def pack_tokens(self) -> int:
        return self.backbone.pack_tokens

    def warm_up(self) -> None:
        self.backbone.warm_up()
        question = next(iter(self.head.probes.values())).question if self.head else Noul("Is this a greeting?")
        list(self.answer([Request("Hello.", {"warm_up": question})]))

    def check(self, questions: Questions) -> None:
        self._plan(questions)

    def answer(self, requests: Iterable[Request]) -> Iterator[Reply]:
        """A GPU is given each pack before the last one's answers are worked out and sent, which keeps it busy."""
        batches, backlog = Ahead(self._batches(requests)), _Backlog()
        for batch in batches:
            if not self.overlaps:
                batches.start()
            try:
                for jobs, features in self._packs([job for work in batch for job in work.jobs]):
                    batches.start()  # on a GPU, no sooner, or it would contend with the launches for the interpreter
                    yield from backlog.clear()
                    backlog.packs.append(self._fetch(jobs, features))
            except Exception:
                yield from backlog.clear()  # the last batch's replies are whole
                raise
            backlog.works += batch
            while is_busy(self.backbone.device) and not batches.wait(_POLL_SECONDS):
                pass
            if not (self.overlaps and batches.is_ready):
                yield from backlog.clear()

    def ask_as_tokens(self, question: Question) -> Asked:
        if (asked := self._asked.get(question.fingerprint)) is None:
            if self._asked_tokens > _KEPT_QUESTION_TOKENS:
                self._asked, self._asked_tokens = {}, 0
            asked = self._asked[question.fingerprint] = self.labels.prepare(question)
            self._asked_tokens += asked.tokens
        return asked

    def windows(self, state: Any, longest_branch: int = 0, split: bool = True) -> list[Window]:
        """Questions of ordinary length all get the same windows, so that none moves another's answer."""
        reserved = max(longest_branch, self.backbone.context // 8) if split else longest_branch
        return state_windows(self.encoder, state, self.backbone.context - reserved, split)

    def _plan(self, questions: Questions) -> tuple[dict[str, Asked], dict[str, Probe]]:
        """The questions that need branches, and those that the head answers. A question can be both."""
        probes = self.head.probes if self.head else {}
        fitted = {name: probes[q.fingerprint] for name, q in questions.items() if q.fingerprint in probes}
        if self.fitted_only and len(fitted) < len(questions):
            name = next(name for name in questions if name not in fitted)
            raise MonitorError(
                f"no head was fitted for the question {name!r} as it is worded, and the small default model is near "
                "chance without one. Fit a head with `monitor fit`, name a larger model with --model, or use --server"
            )
        asked = {
            name: self.ask_as_tokens(question)
            for name, question in questions.items()
            if name not in fitted or fitted[name].reads_answer
        }
        for name, one in asked.items():
            if max(map(len, one.branches)) + len(self.encoder.opening) >= self.backbone.context:
                raise TooLong(f"the question {name!r} fills the model's {self.backbone.context:,} tokens; shorten it")
        return asked, fitted

    def _prepare(self, request: Request) -> _Work:
        try:
            asked, fitted = self._plan(request.questions)
            longest = max((len(branch) for one in asked.values() for branch in one.branches), default=0)
            windows = self.windows(request.state, longest, request.windows)
        except MonitorError as error:
            return _Work([], Reply(error=str(error), fault="too_long" if isinstance(error, TooLong) else "refused"))
        tokens = sum(len(window.tokens) + sum(one.tokens for one in asked.values()) for window in windows)
        work = _Work(list(request.questions), Reply([{} for _ in windows], tokens))
        for window, answers in zip(windows, work.reply.windows, strict=True):
            for number, share in enumerate(_shares(asked, max(self.pack_tokens, len(window.tokens)))):
                read = {name: p for name, p in fitted.items() if (name in share if name in asked else number == 0)}
                layers = frozenset([FINAL] if share.keys() - read.keys() else []).union(
                    *(p.layers for p in read.values())
                )
                work.jobs.append(_Job(_prompt(window, share, read), window, share, read, layers, answers))
        return work

    def _batches(self, requests: Iterable[Request]) -> Iterator[list[_Work]]:
        batch: list[_Work] = []
        packs, size, previous = 1, 0, np.empty(0, np.int64)  # the first batch is short, for an early first result
        for request in requests:
            work = self._prepare(request)
            stem = work.jobs[0].prompt.stem if work.jobs else previous[:0]
            allowed = _MAX_PACKS_AHEAD if shared_length(previous, stem) >= SIBLING_TOKENS else packs
            size += work.reply.tokens
            if batch and (size > allowed * self.pack_tokens or len(batch) == _MAX_REQUESTS_AHEAD):
                yield batch
                batch, packs, size = [], _PACKS_AHEAD, work.reply.tokens
            batch.append(work)
            previous = stem
        if batch:
            yield batch

    def _packs(self, jobs: list[_Job]) -> Iterator[tuple[list[_Job], list[Features]]]:
        for layers in dict.fromkeys(job.layers for job in jobs):  # no job runs deeper for a batch mate's sake
            alike = [job for job in jobs if job.layers == layers]
            for pack, features in self.backbone.run([job.prompt for job in alike], layers):
                yield [alike[index] for index in pack], features

    def read_labels(
        self, asked: list[dict[str, Asked]], features: list[Features], wanted: list[set[str]]
    ) -> Iterator[dict[str, Answer | None]]:
        """For each prompt, the label tokens' answers to the wanted questions, in one projection for them all."""
        places = [(n, name, rows) for n, its in enumerate(asked) for name, rows in branch_rows(its).items()]
        places = [(n, name, rows) for n, name, rows in places if name in wanted[n]]
        answers: Iterator[Answer | None] = iter(())
        if places:
            final = torch.cat([features[n].tips[FINAL][rows] for n, _, rows in places])
            answers = self.labels.answers([asked[n][name] for n, name, _ in places], final)
        return ({name: next(answers) for name in its if name in wanted[n]} for n, its in enumerate(asked))

    def _fetch(self, jobs: list[_Job], features: list[Features]) -> _Fetched:
        """Ask the device for all that the jobs' answers need. Only the iteration waits for it."""
        wanted = [{n for n in job.asked if n not in job.fitted or FINAL in job.fitted[n].layers} for job in jobs]
        by_labels = self.read_labels([job.asked for job in jobs], features, wanted)
        copies = [found.to_host() if job.fitted else None for job, found in zip(jobs, features, strict=True)]
        return zip(jobs, (arrived() if arrived else None for arrived in copies), by_labels, strict=True)


def _prompt(window: Window, asked: dict[str, Asked], fitted: dict[str, Probe]) -> Prompt:
    branches = [branch for one in asked.values() for branch in one.branches]
    spans = pooling.spans(window, frozenset().union(*(probe.spans for probe in fitted.values()))) if fitted else []
    # Nothing depends on the tokens after the last that is read.
    stop = None if branches else max((span[-1] + 1 for span in spans if len(span)), default=None)
    return Prompt(window.tokens[:stop], branches, spans)


def head_answer(probe: Probe, blocks: pooling.Blocks, peaks: list[float] | None = None) -> Answer | None:
    if not np.isfinite(logits := probe.logits(blocks, peaks)).all():
        return None
    notes = {} if probe.threshold is None else {"threshold": probe.threshold}
    return Answer.of(probe.question, softmax(logits), source="head", **notes)


def branch_rows(asked: dict[str, Asked]) -> dict[str, slice]:
    stops = accumulate(len(one.branches) for one in asked.values())
    return {name: slice(stop - len(one.branches), stop) for (name, one), stop in zip(asked.items(), stops, strict=True)}


def _shares(asked: dict[str, Asked], budget: int) -> list[dict[str, Asked]]:
    """Hundreds of questions are spread over several prompts, so that no pack outgrows memory."""
    shares: list[dict[str, Asked]] = [{}]
    size = 0
    for name, one in asked.items():
        size += one.tokens
        if shares[-1] and size > budget:
            shares.append({})
            size = one.tokens
        shares[-1][name] = one
    return shares
