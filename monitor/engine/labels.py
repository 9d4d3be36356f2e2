"""The plainest head: ask the question, and read the model's own probabilities of the label tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, islice, product
from string import ascii_lowercase, ascii_uppercase

import numpy as np
import torch
from numpy.typing import NDArray

from monitor.engine.decoder import as_loaded
from monitor.engine.tokens import Encoder, Tokens
from monitor.engine.transfer import to_device, to_host
from monitor.engine.vocabulary import Vocabulary
from monitor.engine.windows import TooLong
from monitor.errors import MonitorError
from monitor.questions.answers import Answer
from monitor.questions.types import MAX_OPTIONS, Choice, Noul, Question
from monitor.questions.wording import option_orders, question_text

MAX_QUESTION_TOKENS = 65_536  # over all of its orders


@dataclass(frozen=True)
class Asked:
    """A question as tokens: a branch for each order of its options."""

    question: Question
    branches: list[Tokens]
    label_ids: Tokens  # every spelling of every label, label by label
    label_starts: Tokens
    places: Tokens  # [branches, outcomes]: the label that stands for each outcome

    @cached_property
    def tokens(self) -> int:
        return sum(map(len, self.branches))


class LabelHead:
    def __init__(self, encoder: Encoder, vocabulary: Vocabulary, temperature: float = 1.0) -> None:
        self.encoder, self.vocabulary, self.temperature = encoder, vocabulary, temperature

    def prepare(self, question: Question) -> Asked:
        count = len(question.outcomes)
        labels, orders = ["No", "Yes"] if isinstance(question, Noul) else question.outcomes, [list(range(count))]
        if isinstance(question, Choice):
            labels, orders = self._option_labels[:count], option_orders(question)
        ids = [sorted(self._spellings(label)) for label in labels]
        if len(ids) < count or not all(ids):
            raise MonitorError(
                f"this model's vocabulary has no single token for each of a {question.type}'s {count} outcomes; "
                "use fewer options or another model"
            )
        branches: list[Tokens] = []
        for order in orders:
            text = question_text(question, labels, order)
            branches.append(np.concatenate([self.encoder.encode(text), self.encoder.closing]))
            if len(branches[0]) * len(orders) > MAX_QUESTION_TOKENS:
                raise TooLong(f"a question is over {MAX_QUESTION_TOKENS:,} tokens; shorten it or use fewer orders")
        starts = np.cumsum([0, *map(len, ids[:-1])])
        return Asked(question, branches, np.concatenate(ids), starts, np.argsort(orders, axis=1))

    def answers(self, asked: Sequence[Asked], final: torch.Tensor) -> Iterator[Answer | None]:
        """From the final hidden state of each branch in turn. None where the model gave no finite number.

        The device is given its work at once. Waiting for it, and the host's work, are left to the iteration.
        """
        ids = np.unique(np.concatenate([one.label_ids for one in {id(one): one for one in asked}.values()]))
        with as_loaded(final.device):
            read = to_host(dict(enumerate(self.vocabulary.read(final, to_device(ids, final.device)))))

        def each() -> Iterator[Answer | None]:
            logits, totals = (x.numpy().astype(np.float64) for x in read().values())
            by_branch, starts = logits - totals[:, None], accumulate((len(one.branches) for one in asked), initial=0)
            for one, start in zip(asked, starts, strict=False):
                yield self._answer(one, by_branch[start : start + len(one.branches), ids.searchsorted(one.label_ids)])

        return each()

    def _answer(self, asked: Asked, log_probabilities: NDArray[np.float64]) -> Answer | None:
        if not np.isfinite(log_probabilities).all():
            return None
        by_label = np.logaddexp.reduceat(log_probabilities, asked.label_starts, axis=1)
        by_outcome = by_label[np.arange(len(by_label))[:, None], asked.places]
        weights = np.exp((by_outcome - by_outcome.max(1, keepdims=True)) / self.temperature)
        by_order = weights / weights.sum(1, keepdims=True)
        mean = by_order.mean(0)
        notes = {"source": "labels", "label_mass": min(1.0, float(np.exp(by_label).sum()) / len(by_label))}
        if len(by_order) > 1:
            notes["flip_rate"] = float((by_order.argmax(1) != mean.argmax()).mean())
        return Answer.of(asked.question, mean, **notes)

    def _spellings(self, label: str) -> set[int]:
        # Two-letter labels keep their case: "as" and "As" are words, or other labels.
        cases = {label} if len(label) == 2 and label != "No" else {label, label.lower(), label.upper()}
        return set().union(*map(self.encoder.spellings, cases))

    @cached_property
    def _option_labels(self) -> list[str]:
        pairs = chain(product(ascii_uppercase, repeat=2), product(ascii_uppercase, ascii_lowercase))
        candidates = chain(ascii_uppercase, (label for label in map("".join, pairs) if label not in ("NO", "No")))
        return list(islice((label for label in candidates if len(self.encoder.encode(label)) == 1), MAX_OPTIONS))
