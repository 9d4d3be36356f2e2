"""JSON content, as states and questions hold it: its text form, its limits and its digest."""

import hashlib
import json
import re
from typing import Any

from monitor.errors import MonitorError

Content = str | dict[str, Any] | list[Any]

MAX_DEPTH = 64
MAX_VALUES = 2_000_000

_SURROGATE = re.compile("[\ud800-\udfff]")


def as_text(value: Any) -> str:
    """A string as it is and anything else as JSON, without the lone surrogates that tokenizers reject."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def check_size(value: Any, place: str) -> None:
    """Refuse runaway nesting, cycles and YAML alias bombs before anything recurses into them."""
    level, seen = [value], 0
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list | tuple)]
        if not containers:
            return
        seen += sum(map(len, containers))
        if seen > MAX_VALUES:
            raise MonitorError(f"{place}: more than {MAX_VALUES:,} values; split it")
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise MonitorError(f"{place}: nested more than {MAX_DEPTH} levels deep; flatten it")


def digest(value: Any) -> str:
    """A short, stable fingerprint. Key order counts, since the model reads it."""
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]
