"""The n-gram counts of scikit-learn's `CountVectorizer`, with the columns in another order.

It builds and sorts a string for every n-gram, which was half the time of the baselines. Here an n-gram is a number.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from monitor.arrays import Array

_WORD = re.compile(r"\w\w+")


def word_counts(texts: Sequence[str]) -> Any:
    """Word 1- and 2-grams."""
    words, owners, _ = _numbered(_WORD.findall(text.lower()) for text in texts)
    return _run_counts(words, owners, len(texts), range(1, 3))


def character_counts(texts: Sequence[str]) -> Any:
    """Character 3- to 5-grams within words that have a space at each end. Each distinct word is read once."""
    words, owners, distinct = _numbered(text.lower().split() for text in texts)
    padded = [f" {word} " for word in distinct]
    letters = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    of_word = np.arange(len(padded)).repeat([len(word) for word in padded])
    return _counts(owners, words, len(texts)) @ _run_counts(letters, of_word, len(padded), range(3, 6))


def _numbered(texts: Iterable[list[str]]) -> tuple[Array, Array, list[str]]:
    """Each word's number, the text that it is in, and the distinct words."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    coded = [np.fromiter(map(numbers.__getitem__, words), np.int64, len(words)) for words in texts]
    return np.concatenate(coded), np.arange(len(coded)).repeat([len(words) for words in coded]), list(numbers)


def _run_counts(symbols: Array, owners: Array, rows: int, lengths: range) -> Any:
    """How often each owner has each run of symbols. A run is numbered by its last symbol and the run before that."""
    starts, runs, base = np.arange(len(symbols)), symbols, symbols.max(initial=0) + 1
    blocks = []
    following = np.append(owners, -1)
    for length in range(1, lengths.stop):
        if length > 1:
            fits = following[starts + length - 1] == owners[starts]
            starts = starts[fits]
            runs = np.unique(runs[fits] * base + symbols[starts + length - 1], return_inverse=True)[1]
        if length in lengths:
            blocks.append(_counts(owners[starts], runs, rows))
    return sparse.hstack(blocks, format="csr")


def _counts(owners: Array, columns: Array, rows: int) -> Any:
    return sparse.csr_matrix((np.ones(len(owners)), (owners, columns)), (rows, columns.max(initial=-1) + 1))
