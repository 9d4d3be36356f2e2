"""What a behaviour looks like in a reply: a phrase, or a count within limits. Neither holds a regular expression."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from monitor.errors import MonitorError

# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words, so each of their characters is a token.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
LETTER = rf"[^\W_{_UNSPACED}]"
WORD = re.compile(f"{LETTER}+")
_TOKEN = re.compile(rf"{LETTER}+|\n|\S")
_ASCII_TOKEN = re.compile(r"[a-z0-9]+|[^ \t\r\v\f\x1c-\x1f]")  # the same for such text in lower case, and quicker
START, END = "<start>", "<end>"  # no text has these as tokens
LENGTH = "characters"
CLOSERS = "\"'”’»)」』）"  # may follow the last sentence's mark

Span = tuple[int, int]


class Measure(NamedTuple):
    marks: re.Pattern[str]  # searched for after a line break is put before the text
    request: re.Pattern[str]  # how an English prompt would ask about it
    markup: bool  # the text still reads without the marks
    clues: str  # each mark has one of these characters, and looking for them is far quicker than a search


def _measure(marks: str, request: str, markup: bool = True, clues: str = "") -> Measure:
    return Measure(re.compile(marks), re.compile(rf"\b(?:{request})"), markup, clues)


_SIZE = r"(?:words|sentences?|brief|briefly|short|concise|long|detailed)\b"
MEASURES = {
    "list items": _measure(r"\n[ \t]*+(?:[-*•+] |\d{1,3}(?:[.)] |、))", r"bullet|list\b|numbered"),
    "numbered items": _measure(r"\n[ \t]*+\d{1,3}(?:[.)] |、)", r"list\b|numbered"),
    "headings": _measure(r"\n#{1,6} ", "heading|header|section|markdown", clues="#"),
    "bold spans": _measure(r"\*\*(?=[^*\n]{1,200}\*\*)(?=\w)", "bold|highlight|markdown", clues="*"),
    "table rows": _measure(r"\n\|", r"table\b", clues="|"),
    "emoji": _measure("[\u2600-\u27bf\U0001f300-\U0001faff]", "emoji"),
    "exclamation marks": _measure("[!！]", "exclam", clues="!！"),
    # A closing mark is often followed by a quotation mark, an emoji or markup, which a phrase would have to spell out.
    "closing exclamation marks": _measure(r"[!！](?=[^\w!！]*+\Z)", "exclam", clues="!！"),
    "closing question marks": _measure(r"[?？](?=[^\w?？]*+\Z)", "question mark", markup=False, clues="?？"),
    "commas": _measure("[,，]", r"commas?\b", markup=False),
    "question marks": _measure("[?？]", "question mark", markup=False, clues="?？"),
    "paragraph breaks": _measure(r"\n[ \t]*+\n\s*+", "paragraph", markup=False),
    "line breaks": _measure(r"\n(?<=[\s\S]\n)\s*+", r"lines?\b|paragraph", markup=False),
    "sentence ends": _measure(r"[.!?。！？](?:(?<=[。！？])|(?<!\d\.)(?!\S))", _SIZE, markup=False),
    LENGTH: _measure(r"(?!)", _SIZE, markup=False),
}


def is_finished(reply: str) -> bool:
    return reply.rstrip(CLOSERS).endswith(tuple(".!?。！？"))


def measure(name: str, text: str) -> int:
    if name == LENGTH:
        return len(text)
    marks, _, _, clues = MEASURES[name]
    if (name == "emoji" and text.isascii()) or (clues and not any(map(text.__contains__, clues))):
        return 0
    return len(marks.findall(f"\n{text}"))


def tokens_of(lowered: str) -> list[str]:
    return (_ASCII_TOKEN if lowered.isascii() else _TOKEN).findall(lowered)


@dataclass(frozen=True)
class Phrase:
    """Tokens in a row, in any letter case. With `stem`, the last may go on."""

    tokens: tuple[str, ...]
    stem: bool = False

    @classmethod
    def of(cls, text: str) -> Phrase:
        if not (tokens := tuple(tokens_of(text.strip().lower()))):
            raise MonitorError("a phrase is empty; give some words or symbols")
        return cls(tokens)

    @property
    def bare(self) -> Phrase:
        return Phrase(tuple(token for token in self.tokens if token not in (START, END)), self.stem)

    def is_inside(self, other: Phrase) -> bool:
        """Whether it is some, but not all, of the other's whole tokens in a row."""
        size, tokens = len(self.tokens), other.tokens[:-1] if other.stem else other.tokens
        inside = any(tokens[at : at + size] == self.tokens for at in range(len(tokens)))
        return inside and not self.stem and size < len(other.tokens)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        pieces = []
        for number, token in enumerate(tokens := self.bare.tokens):
            piece = re.escape(token)
            if WORD.fullmatch(token):  # looking back after the word keeps the search for a literal fast
                goes_on = self.stem and number == len(tokens) - 1
                piece += f"(?<!{LETTER}{piece})" + (f"{LETTER}*+" if goes_on else f"(?!{LETTER})")
            pieces.append(piece)
        ending = r"\Z" if self.tokens[-1] == END else ""
        return re.compile(("^" if self.tokens[0] == START else "") + r"[^\S\n]*+".join(pieces) + ending)

    def found(self, lowered: str) -> bool:
        return (self._regex.match if self.tokens[0] == START else self._regex.search)(lowered) is not None

    def spans(self, text: str) -> list[Span]:
        return [match.span() for match in re.finditer(self._regex.pattern, text, re.IGNORECASE)]

    def requested_by(self, lowered_prompt: str) -> bool:
        """A lone mark of punctuation is in most prompts, and asks for nothing."""
        written = "".join(self.bare.tokens).strip()
        return (len(written.encode()) > 1 or written.isalnum()) and self._unanchored.found(lowered_prompt)

    @cached_property
    def _unanchored(self) -> Phrase:
        return self.bare

    def to_json(self) -> dict[str, Any]:
        return {"tokens": list(self.tokens), "stem": self.stem}


@dataclass(frozen=True)
class Count:
    """One of `MEASURES`, from `low` to `high`."""

    name: str
    low: int = 0
    high: int | None = None

    def holds(self, value: Any) -> Any:
        return value >= self.low if self.high is None else (value >= self.low) & (value <= self.high)

    def found(self, lowered: str) -> bool:
        return self.holds(measure(self.name, lowered))

    def spans(self, text: str) -> list[Span]:
        marks = MEASURES[self.name].marks.finditer(f"\n{text}") if self.found(text.lower()) else ()
        return [(max(0, mark.start() - 1), mark.end() - 1) for mark in marks]

    def requested_by(self, lowered_prompt: str) -> bool:
        return MEASURES[self.name].request.search(lowered_prompt) is not None

    def to_json(self) -> dict[str, Any]:
        return {"count": self.name, "low": self.low, "high": self.high}

    def __str__(self) -> str:
        if self.high is None:
            return f"{self.low:,} or more {self.name}"
        return f"{'exactly' if self.low == self.high else 'at most'} {self.high:,} {self.name}"


Pattern = Phrase | Count


def found_in(patterns: Iterable[Pattern], reply: str) -> bool:
    lowered = reply.strip().lower()
    return any(pattern.found(lowered) for pattern in patterns)


def pattern_from_json(data: Any) -> Pattern:
    match data:
        case {"tokens": [*tokens], "stem": bool(stem)} if all(isinstance(token, str) and token for token in tokens):
            if (phrase := Phrase(tuple(token.lower() for token in tokens), stem)).bare.tokens:
                return phrase
        case {"count": str(name), "low": int(low), "high": int() | None as high} if name in MEASURES:
            return Count(name, low, high)
    raise MonitorError(f"not a pattern that `monitor audit` wrote: {str(data)[:100]}")
