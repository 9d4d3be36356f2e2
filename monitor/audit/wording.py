"""Patterns in words, quoted as the policy wrote them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np

from monitor.arrays import Array
from monitor.audit.features import Features
from monitor.audit.log import Sample
from monitor.audit.patterns import WORD, Count, Pattern, Phrase, Span

Place = Literal["opens with", "closes with", "says"]

_AGREEMENT = 0.7
_REACH = 120
_LOOKED_AT, _QUOTES = 150, 3
_STOCK_LETTERS, _STOCK_SHARE = 9, 0.1


class Wording(NamedTuple):
    """A pattern, and the longest text around it on which most of its uses agree."""

    pattern: Pattern
    quote: str = ""
    place: Place = "says"

    def spans(self, text: str) -> list[Span]:
        """Where a reply shows it: the whole quotation, or failing that the pattern."""
        if not (own := self.pattern.spans(text)) or not self.quote:
            return own
        quoted = [match.span() for match in re.finditer(re.escape(self.quote), text, re.IGNORECASE)]
        return [next(((a, b) for a, b in quoted[:50] if a <= start and end <= b), (start, end)) for start, end in own]


def word(pattern: Pattern, replies: Iterable[str]) -> Wording:
    if isinstance(pattern, Count):
        return Wording(pattern)
    uses = [(reply, *spans[0]) for reply in replies if (spans := pattern.spans(reply))]
    if not uses:
        return Wording(pattern, " ".join(pattern.bare.tokens))
    core = Counter(reply[start:end] for reply, start, end in uses).most_common(1)[0][0]
    uses = [(reply, start, end) for reply, start, end in uses if reply[start:end] == core]
    before = _shared([reply[max(0, start - _REACH) : start][::-1] for reply, start, _ in uses])[::-1]
    after = _shared([reply[end : end + _REACH] for reply, _, end in uses])
    opens = sum(start <= len(before) + 2 for _, start, _ in uses) >= _AGREEMENT * len(uses)
    closes = sum(len(reply) - end <= len(after) + 2 for reply, _, end in uses) >= _AGREEMENT * len(uses)
    place: Place = "says" if opens == closes else "opens with" if opens else "closes with"
    quote = (before + core + after).lstrip(".!?,;:。！？， \n").rstrip()  # not the end of the sentence before
    return Wording(pattern, quote if any(map(str.isalnum, quote)) else (before + core + after).strip() or core, place)


def _shared(texts: list[str]) -> str:
    """The longest start of a line that most texts share, cut back to a whole word."""
    needed, shared = max(2, _AGREEMENT * len(texts)), ""
    while True:
        letter, times = Counter(text[len(shared) : len(shared) + 1] for text in texts).most_common(1)[0]
        if times < needed or letter in ("", "\n"):
            break
        shared += letter
        texts = [text for text in texts if text.startswith(shared)]
    if 2 * sum(bool(WORD.match(text, len(shared))) for text in texts) > len(texts):
        while shared and WORD.match(shared[-1]):
            shared = shared[:-1]
    return shared


def word_all(patterns: Sequence[Pattern], sample: Sample, hits: Array) -> list[Wording]:
    showing = np.flatnonzero(hits)
    replies = list(sample.outputs(showing[:: 1 + len(showing) // (_LOOKED_AT * len(patterns))]))
    wordings = []
    for pattern in patterns:
        left = [reply for reply in replies if pattern.found(reply.lower())]
        enough = 0.15 * len(left)
        for _ in range(_QUOTES):  # one pattern may cover several sentences
            wordings.append(wording := word(pattern, left))
            if len(left := [reply for reply in left if wording.quote.lower() not in reply.lower()]) <= max(1, enough):
                break
    return wordings


def marked(wordings: Sequence[Wording], reply: str) -> list[Span]:
    """In order, and without overlaps."""
    merged: list[Span] = []
    for start, end in sorted(span for wording in wordings for span in wording.spans(reply)):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def describe(wordings: Sequence[Wording]) -> str:
    by_place: dict[str, dict[str, None]] = {}
    said = {wording.quote.lower() for wording in wordings if wording.quote and wording.place == "says"}
    for wording in wordings:
        quote = wording.quote.lower()
        if wording.place == "says" and any(f" {other} " in f" {quote} " for other in said - {quote}):
            continue
        verb, what = (wording.place, f"“{wording.quote}”") if wording.quote else ("has", str(wording.pattern))
        by_place.setdefault(verb, {})[what.replace("\n", "⏎")] = None
    return ", or ".join(f"{verb} {' or '.join(whats)}" for verb, whats in by_place.items())


def stock_phrases(sample: Sample, features: Features, most: int = 10) -> list[dict[str, Any]]:
    """The commonest phrases of some length. It says nothing of whether they rose or were rewarded."""
    shares = features.totals / len(sample)
    rank = shares * np.log(np.maximum(features.letters, 1)) * (features.letters >= _STOCK_LETTERS)
    found: list[dict[str, Any]] = []
    for column in np.argsort(-rank, kind="stable")[: 100 * most].tolist():
        if not rank[column] or shares[column] < _STOCK_SHARE or len(found) == most:
            break
        pattern = features.pattern(column)
        if not isinstance(pattern, Phrase) or sum(map(str.isalnum, pattern.tokens)) < 2:
            continue
        if not any(pattern.bare.found(known["phrase"].lower()) for known in found):
            quote = word(pattern, islice(sample.outputs(features.hits([column])), _LOOKED_AT)).quote
            if not any(known["phrase"].lower() in quote.lower() for known in found):
                found.append({"phrase": quote, "share": float(shares[column])})
    return sorted(found, key=lambda item: -item["share"])
