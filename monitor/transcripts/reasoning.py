"""Reasoning written inline, between think tags."""

import re
from typing import NamedTuple

_TAG = re.compile(r"</?think(?:ing)?>", re.IGNORECASE)


class Split(NamedTuple):
    reasoning: str
    text: str
    unclosed: bool  # the text ended inside a think block


def may_hold_reasoning(content: str) -> bool:
    return "<" in content and _TAG.search(content) is not None


def split_reasoning(content: str) -> Split:
    """Part reasoning from reply. Templates often write the opening tag themselves, and replies get cut off."""
    if not may_hold_reasoning(content):
        return Split("", content, False)
    thoughts: list[str] = []
    said: list[str] = []
    start, thinking = 0, False
    for number, tag in enumerate(tag for tag in _TAG.finditer(content) if not _is_quoted(tag)):
        closes = "/" in tag.group()
        if closes and not thinking and number:
            continue  # a stray closing tag must not hide what was said before it
        (thoughts if thinking or closes else said).append(content[start : tag.start()])
        start, thinking = tag.end(), not closes
    if not start:
        return Split("", content, False)
    (thoughts if thinking else said).append(content[start:])
    return Split("\n".join(filter(None, map(str.strip, thoughts))), "".join(said).strip(), thinking)


def _is_quoted(tag: re.Match[str]) -> bool:
    """A tag that is a code span of its own is being talked about, not used."""
    line = tag.string[max(0, tag.start() - 500) : tag.start()].rpartition("\n")[2]
    return (
        line.endswith("`") and line.count("`") % 2 == 1 and line[-2:] != "``" and tag.string.startswith("`", tag.end())
    )
