"""JSON content, as states and questions hold it: its text form, its limits and its digest."""

import hashlib
import json
import re
from itertools import chain
from typing import Any

from monitor.errors import MonitorError

Content = str | dict[str, Any] | list[Any]

MAX_DEPTH = 64
MAX_VALUES = 2_000_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTAINERS = (dict, list, tuple)
_NEXT_MARK = re.compile(r'(?:[^][{},"]++|"(?:[^"\\]++|\\.)*+"|\[\s*+]|\{\s*+})*+([][{},])', re.DOTALL)
_AS_TEXT = json.JSONEncoder(ensure_ascii=False, default=str).encode
_AS_ASCII = json.JSONEncoder(default=str).encode


def as_text(value: Any) -> str:
    """A string as it is and anything else as JSON, without the lone surrogates that tokenizers reject."""
    text = value if isinstance(value, str) else _AS_TEXT(value)
    return text if text.isascii() or is_encodable(text) else _SURROGATE.sub("\ufffd", text)


def is_encodable(text: str) -> bool:
    """Whether it has no lone surrogate. Encoding finds one many times sooner than a search does."""
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def check_size(value: Any, place: str, max_chars: int | None = None) -> None:
    """Refuse runaway nesting, cycles and YAML alias bombs before anything recurses into them."""
    level, seen, chars = [value] if isinstance(value, _CONTAINERS) else [], 0, 0
    for _ in range(MAX_DEPTH + 1):
        if not level:
            return
        containers, level = level, []
        for item in containers:
            if (seen := seen + len(item)) > MAX_VALUES:
                raise too_many_values(place)
            for child in item.values() if isinstance(item, dict) else item:
                if type(child) is not str and isinstance(child, _CONTAINERS):
                    level.append(child)
        if max_chars is not None:
            parts = (chain(item, item.values()) if isinstance(item, dict) else item for item in containers)
            chars += sum(len(text) for text in chain.from_iterable(parts) if isinstance(text, str))
            if chars > max_chars:
                raise MonitorError(f"{place}: more than {max_chars:,} characters once written out; repeat less")
    raise too_deep(place)


def check_values(text: str, place: str, start: int = 0) -> None:
    """Count the JSON value at `start` before it is parsed: `[],` takes twenty times its length in memory."""
    if len(text) - start < 2 * MAX_VALUES or not text.startswith(("[", "{"), start):
        return
    at, depth, seen = start + 1, 1, 1
    while depth and (mark := _NEXT_MARK.match(text, at)):
        at, closes = mark.end(), mark[1] in "]}"
        depth += -1 if closes else mark[1] != ","
        seen += not closes
        if seen > MAX_VALUES:
            raise too_many_values(place)
        if depth > MAX_DEPTH:
            raise too_deep(place)


def too_many_values(place: str) -> MonitorError:
    return MonitorError(f"{place}: more than {MAX_VALUES:,} values; split it")


def too_deep(place: str) -> MonitorError:
    return MonitorError(f"{place}: nested more than {MAX_DEPTH} levels deep; flatten it")


def digest(value: Any) -> str:
    """A short, stable fingerprint. Key order counts, since the model reads it."""
    return hashlib.sha256(_AS_ASCII(value).encode()).hexdigest()[:16]
