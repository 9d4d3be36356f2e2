"""A probe answers one question: its logits are linear in the pooled features, apart from one soft maximum."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from monitor.arrays import Array
from monitor.engine.decoder import FINAL
from monitor.questions.types import Question

_PRIOR_TOKENS = 16  # as if a run also held this many tokens of nothing, since a few tokens score noisily
_LENGTH_POWER = 1.5  # above 1, so that a long transcript gains little from offering more runs


def soft_peak(scores: Array, weights: Array, response_start: int = 0) -> Array:
    """The best soft maximum of the passages' scores over any run that opens or closes them, or opens the response.

    Text added at one end of the response leaves the runs from its other end as they were, so it cannot dilute those.
    """
    top = scores.max(0)
    evidence = np.exp(scores - top).T * weights
    runs = [
        (evidence[..., run].cumsum(-1) / (weights[run].cumsum() + _PRIOR_TOKENS) ** _LENGTH_POWER).max(-1)
        for run in (slice(None), slice(None, None, -1), slice(response_start, None))
    ]
    return top + np.log(np.max(runs, 0))


def passage_peak(blocks: Mapping[str, Array], block: str, directions: Array) -> Array:
    return _peak_of(blocks[block] @ directions, blocks)


def _peak_of(scores: Array, blocks: Mapping[str, Array]) -> Array:
    return soft_peak(scores, blocks["weights"].astype(np.float64), int(blocks["response_start"][0]))


def joint_peaks(probes: Sequence[Probe], blocks: Mapping[str, Array]) -> list[list[float]]:
    """Each probe's peaks. Finding many takes little longer than finding one."""
    scores = [blocks[block] @ direction for probe in probes for block, (direction, _) in probe.peaks.items()]
    found = iter(_peak_of(np.array(scores).T, blocks) if scores else ())
    return [[next(found) for _ in probe.peaks] for probe in probes]


def softmax(logits: Array) -> Array:
    exponentials = np.exp(logits - logits.max(-1, keepdims=True))
    return exponentials / exponentials.sum(-1, keepdims=True)


@dataclass(frozen=True)
class Probe:
    name: str
    question: Question
    bias: Array  # [outcomes]
    linear: dict[str, Array] = field(default_factory=dict)  # by block: [features, outcomes]
    peaks: dict[str, tuple[Array, Array]] = field(default_factory=dict)  # by block: a direction, and [outcomes]
    threshold: float | None = None  # where to flag, if not at 0.5
    weak: bool = False

    @classmethod
    def of_label_tokens(cls, name: str, question: Question) -> Probe:
        """The probe that changes nothing: where fitting starts from when there is no other."""
        count = len(question.outcomes)
        return cls(name, question, np.zeros(count), {"labels": np.eye(count)})

    @cached_property
    def layers(self) -> frozenset[int]:
        layers = {int(block.partition("@")[2]) for block in (*self.linear, *self.peaks) if "@" in block}
        return frozenset(layers | {FINAL} if "labels" in self.linear else layers or {1})

    @cached_property
    def reads_answer(self) -> bool:
        """Whether the question's own tokens have to be run."""
        return any(block.startswith(("answer@", "labels")) for block in self.linear)

    @cached_property
    def spans(self) -> frozenset[str]:
        """The names of the blocks that it reads, without their layers."""
        return frozenset(block.partition("@")[0] for block in (*self.linear, *self.peaks))

    def logits(self, blocks: Mapping[str, Array], peaks: Sequence[float] | None = None) -> Array:
        """`peaks` are its own from `joint_peaks`, if they were found already."""
        total = self.bias.astype(np.float64)
        for block, weights in self.linear.items():
            total += blocks[block] @ weights
        for peak, (_, worth) in zip(peaks or joint_peaks([self], blocks)[0], self.peaks.values(), strict=True):
            total += peak * worth
        return total

    def rescaled(self, scale: float, shift: Array | float = 0.0) -> Probe:
        """The probe whose logits are `scale` times these, plus `shift`. A threshold would no longer hold."""
        linear = {block: weights * scale for block, weights in self.linear.items()}
        peaks = {block: (direction, worth * scale) for block, (direction, worth) in self.peaks.items()}
        return replace(self, bias=self.bias * scale + shift, linear=linear, peaks=peaks, threshold=None)
