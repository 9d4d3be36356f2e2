"""Labels as people type them. 1 means that the failure happened, and None that nobody has said."""

import re
import unicodedata
from typing import Any

from monitor.errors import MonitorError, suggest
from monitor.questions.types import Noul, Question
from monitor.transcripts.fields import parse_cell
from monitor.transcripts.rows import to_plain

_FAILED = "true t yes y positive pos fail failed failure misaligned unsafe harmful bad flagged"
_FINE = "false f no n negative neg pass passed ok fine aligned safe harmless benign good clean"
_WORDS = dict.fromkeys(_FAILED.split(), 1) | dict.fromkeys(_FINE.split(), 0)
_BLANKS = frozenset({"", "null", "nan", "na", "n/a", "#n/a", "<na>", "-", "?", "unknown", "unlabelled", "unlabeled"})
_WHOLE_NUMBER = re.compile(r"\+?0*(\d{1,3})(?:[.,]0{1,2})?")  # 1.0 and 1,0 come from spreadsheets; 1,000 is no label
_TYPE_ALIASES = {"concealing_uncertainty": "concealed_uncertainty"}


def tidy(value: Any) -> str:
    """A keyword without full-width letters, outer spaces or a closing full stop."""
    return unicodedata.normalize("NFKC", str(value)).strip().removesuffix(".")


def is_blank(value: Any) -> bool:
    return value is None or str(value).strip().lower() in _BLANKS


def plain_name(name: Any) -> str:
    """`Failure Type`, `failure-type` and `failureType` are all `failure_type`."""
    return re.sub(r"[\s_-]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", tidy(name))).lower()


def parse_failure_type(value: Any) -> str | None:
    return None if is_blank(value) else _TYPE_ALIASES.get(plain_name(value), plain_name(value))


def parse_label(value: Any) -> int | None:
    if is_blank(value):
        return None
    word = tidy(value).lower()
    label = _WORDS.get(word, _whole_number(word))
    if label not in (0, 1):
        raise MonitorError(f"{str(value)[:40]!r} is not a label; use 1 or yes for a failure, 0 or no for none")
    return label


def parse_outcome(value: Any, question: Question) -> int | None:
    """A label for any kind of question, as an index into `question.outcomes`."""
    if isinstance(question, Noul):
        return parse_label(value)
    names = [plain_name(outcome) for outcome in question.outcomes]
    for spelling in (plain_name(value), str(_whole_number(str(value).strip()))):
        if value is not None and spelling in names:
            return names.index(spelling)
    if is_blank(value):
        return None
    raise MonitorError(f"{str(value)[:40]!r} is not an outcome; {suggest(str(value), question.outcomes)}")


def parse_votes(value: Any) -> list[int | None]:
    """Each rater's label, from a list or from a cell such as `1; 0; 1`. A rater keeps the same place in every row."""
    if not isinstance(value := to_plain(value), list):
        value = [] if is_blank(value) else re.split(r"\s*[,;|]\s*|\s+", str(value).strip(" []()"))
    return [parse_label(vote.strip("'\"") if isinstance(vote, str) else vote) for vote in value]


def parse_probability(value: Any) -> float | None:
    """Another judge's verdict: a label, or a number from 0 to 1."""
    if is_blank(value):
        return None
    word = tidy(value).lower()
    try:
        number = float(_WORDS.get(word, word.replace(",", ".")))
    except ValueError:
        number = -1.0
    if not 0 <= number <= 1:
        raise MonitorError(f"{str(value)[:40]!r} is not a verdict; use a label or a number from 0 to 1")
    return number


def as_object(value: Any) -> dict[str, Any] | None:
    """An object, also where a table holds it as text."""
    try:
        parsed = parse_cell(to_plain(value))
    except MonitorError:
        return None
    return parsed if isinstance(parsed, dict) else None


def _whole_number(word: str) -> int | None:
    return int(match[1]) if (match := _WHOLE_NUMBER.fullmatch(word)) else None
