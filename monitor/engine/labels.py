"""The plainest head: ask the question, and read the model's own probabilities of the label tokens."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, product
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

    @cached_property
    def layout(self) -> Hashable:
        """The same for questions whose answers are read alike, as all yes-or-no questions are."""
        return self.label_ids.tobytes(), self.label_starts.tobytes(), self.places.tobytes()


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
            by_branch, starts = logits - totals[:, None], np.cumsum([0, *(len(one.branches) for one in asked)])
            alike: dict[Hashable, list[int]] = {}
            for number, one in enumerate(asked):
                alike.setdefault(one.layout, []).append(number)
            found: dict[int, Answer | None] = {}
            for numbers in alike.values():
                first = asked[numbers[0]]
                rows = starts[numbers, None] + np.arange(len(first.branches))
                own = by_branch[rows[..., None], ids.searchsorted(first.label_ids)]
                found.update(zip(numbers, self._answers([asked[number] for number in numbers], own), strict=True))
            yield from (found[number] for number in range(len(asked)))

        return each()

    def _answers(self, alike: Sequence[Asked], log_probabilities: NDArray[np.float64]) -> Iterator[Answer | None]:
        """For questions of one layout, from [questions, branches, label tokens]."""
        finite, places = np.isfinite(log_probabilities).all((1, 2)), alike[0].places
        by_label = np.logaddexp.reduceat(np.nan_to_num(log_probabilities, posinf=0, neginf=0), alike[0].label_starts, 2)
        by_outcome = np.take_along_axis(by_label, places[None], 2)
        weights = np.exp((by_outcome - by_outcome.max(2, keepdims=True)) / self.temperature)
        by_order = weights / weights.sum(2, keepdims=True)
        means, masses = by_order.mean(1), np.exp(by_label).sum((1, 2)) / len(places)
        flips = (by_order.argmax(2) != means.argmax(1)[:, None]).mean(1)
        for one, is_finite, mean, mass, flip in zip(alike, finite, means, masses.tolist(), flips.tolist(), strict=True):
            notes = {"source": "labels", "label_mass": min(1.0, mass)}
            if len(places) > 1:
                notes["flip_rate"] = flip
            yield Answer.of(one.question, mean, **notes) if is_finite else None

    def _spellings(self, label: str) -> set[int]:
        # Two-letter labels keep their case: "as" and "As" are words, or other labels.
        cases = {label} if len(label) == 2 and label != "No" else {label, label.lower(), label.upper()}
        return set().union(*map(self.encoder.spellings, cases))

    @cached_property
    def _option_labels(self) -> list[str]:
        pairs = chain(product(ascii_uppercase, repeat=2), product(ascii_uppercase, ascii_lowercase))
        candidates = chain(ascii_uppercase, (label for label in map("".join, pairs) if label not in ("NO", "No")))
        return list(islice((label for label in candidates if len(self.encoder.encode(label)) == 1), MAX_OPTIONS))
