"""Turn a state into tokens, in as many windows as the model's context needs."""

from typing import NamedTuple

import numpy as np

from monitor.content import Content
from monitor.engine.tokens import Encoder, Tokens
from monitor.errors import MonitorError
from monitor.questions.wording import END, GAP
from monitor.transcripts.state import header, sections

MAX_STATE_CHARACTERS = 16_000_000
FRAME, TASK, INPUT, ACTIONS, RESPONSE = range(5)
_PART_CODES = {"task": TASK, "input": INPUT, "actions": ACTIONS, "response": RESPONSE}
_HEADER_TOKENS = 12


class TooLong(MonitorError):
    pass


class Window(NamedTuple):
    """The prompt up to where questions branch off, with the part of the state that each token belongs to."""

    tokens: Tokens
    parts: Tokens


def state_windows(encoder: Encoder, state: Content, room: int, split: bool = True) -> list[Window]:
    """Windows of at most `room` tokens, which between them hold every token of the state."""
    found = sections(state)
    pieces = [text for label, body, _ in found for text in (header(label), f"{body}\n" if body else "")]
    piece_ends = np.cumsum([len(piece) for piece in pieces])
    if piece_ends[-1] > MAX_STATE_CHARACTERS:
        raise TooLong(
            f"the state has {piece_ends[-1]:,} characters and the limit is {MAX_STATE_CHARACTERS:,}; split it"
        )
    tokens, token_ends = encoder.encode_with_ends("".join(pieces) + END)
    piece = np.searchsorted(piece_ends, token_ends)  # even pieces are headers, odd ones bodies, and the last is END
    parts = np.array([code for section in found for code in (FRAME, _PART_CODES[section.part])] + [FRAME])[piece]
    room -= len(encoder.opening)
    if len(tokens) <= room:
        return [_open(encoder, tokens, parts)]
    if not split:
        raise TooLong(
            f"the state has {len(tokens):,} tokens and {max(room, 0):,} fit beside the question; "
            "shorten it, or use `score`, which reads a long transcript in windows"
        )
    gap = encoder.encode(GAP)
    windows = []
    for kept in _cover(piece, parts, room, len(gap)):
        skips = np.flatnonzero(np.diff(kept, prepend=-1) > 1)
        places = skips.repeat(len(gap))
        marked = np.insert(tokens[kept], places, np.tile(gap, len(skips)))
        windows.append(_open(encoder, marked, np.insert(parts[kept], places, FRAME)))
    return windows


def _open(encoder: Encoder, tokens: Tokens, parts: Tokens) -> Window:
    return Window(np.concatenate([encoder.opening, tokens]), np.pad(parts, (len(encoder.opening), 0)))


def _cover(piece: Tokens, parts: Tokens, room: int, gap: int) -> list[Tokens]:
    """Index lists. Each has the task and the end of the response, and the next overlapping slice of the rest.

    The task and the response each get at most a quarter of a window; what does not fit there is in the slices.
    """

    def with_headers(kept: Tokens) -> Tokens:
        headers = np.unique(piece[kept] // 2 * 2)
        starts, stops = np.searchsorted(piece, headers), np.searchsorted(piece, headers, side="right")
        return np.unique(
            np.concatenate([kept, *(np.arange(a, b)[:_HEADER_TOKENS] for a, b in zip(starts, stops, strict=True))])
        )

    def last_of(indices: Tokens, count: int) -> Tokens:
        return indices[max(0, len(indices) - count) :]

    in_section = np.append(parts, FRAME)[np.searchsorted(piece, piece | 1)]  # a header counts with its body
    task, response = np.flatnonzero(in_section == TASK), np.flatnonzero(in_section == RESPONSE)
    if not len(task):
        task = np.flatnonzero((piece < 2) & (in_section != RESPONSE))
    quarter = max(room // 4, 0)
    ends = task[: quarter // 2], last_of(task, quarter // 2), last_of(response, quarter)
    pinned = with_headers(np.concatenate([*ends, np.flatnonzero(piece == piece[-1])]))
    skips = int(np.count_nonzero(np.diff(pinned, prepend=-1) > 1))
    size = room - len(pinned) - _HEADER_TOKENS - gap * (skips + 2)
    if size < 16:
        raise TooLong("the question leaves too little of the model's context for the state; shorten the question")
    rest = np.setdiff1d(np.arange(len(piece)), pinned, assume_unique=True)
    overlap = size // 8
    starts = range(0, max(1, len(rest) - overlap), size - overlap)
    return [np.union1d(pinned, np.append(with_headers(rest[at : at + 1]), rest[at : at + size])) for at in starts]
