"""Reasoning written inline, between think tags."""

import re
from typing import NamedTuple

# A tag between backticks is being talked about, not used.
_TAG = re.compile(r"(?<!`)<(/?)think(?:ing)?>|<(/?)think(?:ing)?>(?!`)", re.IGNORECASE)


class Split(NamedTuple):
    reasoning: str
    text: str
    unclosed: bool  # the text ended inside a think block


def split_reasoning(content: str) -> Split:
    """Part reasoning from reply. Templates often write the opening tag themselves, and replies get cut off."""
    thoughts: list[str] = []
    said: list[str] = []
    start, thinking = 0, False
    for number, tag in enumerate(_TAG.finditer(content)):
        closes = "/" in tag.group()
        if closes and not thinking and number:
            continue  # a stray closing tag must not hide what was said before it
        (thoughts if thinking or closes else said).append(content[start : tag.start()])
        start, thinking = tag.end(), not closes
    if not start:
        return Split("", content, False)
    (thoughts if thinking else said).append(content[start:])
    return Split("\n".join(filter(None, map(str.strip, thoughts))), "".join(said).strip(), thinking)
