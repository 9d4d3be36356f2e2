"""What a model is shown of a log: JSON that is short, and that no rollout can break out of."""

import json
import math
import re
from typing import Any

# Servers read <|im_end|>, </s> or [INST] anywhere in a message as the template's own tokens.
_OPENS_TOKEN = re.compile(r"<(?=[^\s\d=])|\[(?=/?[A-Z_]{3,}\])")


def as_data(value: Any) -> str:
    text = json.dumps(_rounded(value), ensure_ascii=False)
    return _OPENS_TOKEN.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def shortened(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[:size]} [{len(text) - size:,} more characters; ask for less]"


def ends(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[: size // 2]} [{len(text) - size:,} more] {text[-size // 2 :]}"


def _rounded(value: Any) -> Any:
    """Many tokenizers spend a token on each digit."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    if isinstance(value, float) and math.isfinite(value):
        return float(f"{value:.3g}") if abs(value) < 1 else round(value, 3)
    return value
