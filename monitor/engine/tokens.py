"""A model's tokenizer and chat template, used so that no text can become a control token."""

import json
import re
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from monitor.errors import MonitorError
from monitor.questions.wording import INSTRUCTIONS
from monitor.transcripts.reasoning import split_reasoning

Tokens = NDArray[np.int64]

_LINE_START = ".\n"
_SLOT = "\x00slot\x00"
_TODAY = re.compile(r"""strftime_now\((["'])(.*?)\1\)""")
_TEMPLATE_DATE = date(2026, 1, 1)  # some templates print today's date, which would move scores overnight


class Framed(NamedTuple):
    """A tokenizer, and its chat template's text before and after a user's message."""

    backend: Tokenizer
    before: str
    after: str
    bos: tuple[int, ...] = ()


class Encoder:
    """A prompt is `opening`, untrusted text, then `closing`: one user turn, which every template accepts."""

    def __init__(self, tokenizer: Any) -> None:
        """Takes a transformers tokenizer, or a `Framed` one."""
        self.backend, before, after, bos = tokenizer if isinstance(tokenizer, Framed) else _framed(tokenizer)
        self.backend.no_truncation()
        self.backend.no_padding()
        added = self.backend.get_added_tokens_decoder()
        self._control = {id: token.content for id, token in added.items() if token.content.strip()}
        self.opening = np.array([*bos, *self.backend.encode(before + INSTRUCTIONS, add_special_tokens=False).ids])
        self.closing = _after(self.backend, ".", after)[0]
        self.before, self.after = before, after

    def encode(self, text: str) -> Tokens:
        return self.encode_with_ends(text)[0]

    def encode_with_ends(self, text: str) -> tuple[Tokens, Tokens]:
        """The tokens that untrusted text has at the start of a line, and the character at which each ends."""
        ids, ends = _after(self.backend, _LINE_START, text)
        if self._control.keys().isdisjoint(ids.tolist()):
            return ids, ends
        ids, ends = _after(self._plain, _LINE_START, text)
        # Some vocabularies can reach a control token by their ordinary rules too: spell those out.
        pieces = [self._spell(self._control[id]) if id in self._control else [id] for id in ids.tolist()]
        return np.array([id for piece in pieces for id in piece], np.int64), ends.repeat([len(p) for p in pieces])

    def _spell(self, word: str) -> list[int]:
        return [id for letter in word for id in _after(self._plain, _LINE_START, letter)[0] if id not in self._control]

    @cached_property
    def _plain(self) -> Tokenizer:
        """The tokenizer without its added tokens, whether or not they are flagged as special."""
        spec = json.loads(self.backend.to_str())
        spec["added_tokens"] = [token for token in spec["added_tokens"] if token["id"] not in self._control]
        plain = Tokenizer.from_str(json.dumps(spec))
        if any(plain.token_to_id(token["content"]) != token["id"] for token in spec["added_tokens"]):
            plain = Tokenizer.from_str(json.dumps(spec | {"added_tokens": []}))  # the rest were renumbered
        return plain

    def spellings(self, word: str) -> set[int]:
        """Every single token that reads as this word, with or without a space before it."""
        ids = {self.backend.token_to_id(mark + word) for mark in ("", " ", "Ġ", "▁")}
        if len(word) == 1:
            ids.add(self.backend.token_to_id(f"<0x{ord(word):02X}>"))
        return {id for id in ids if id is not None and id not in self._control}


def _after(tokenizer: Tokenizer, anchor: str, text: str) -> tuple[Tokens, Tokens]:
    """Encode text as it is encoded in mid-prompt. On its own it might gain a leading space."""
    encoding = tokenizer.encode_batch([anchor + text], add_special_tokens=False)[0]  # the batch call frees the GIL
    ends = np.array([end for _, end in encoding.offsets], np.int64) - len(anchor)
    first = np.searchsorted(ends, 0, side="right")
    return np.array(encoding.ids[first:], np.int64), ends[first:]


def _framed(tokenizer: Any) -> Framed:
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise MonitorError("the model has no fast tokenizer; save it with a tokenizer.json")
    starts_with_bos = tokenizer.bos_token_id is not None and tokenizer("a").input_ids[0] == tokenizer.bos_token_id
    bos = (tokenizer.bos_token_id,) if starts_with_bos and not tokenizer.chat_template else ()
    return Framed(tokenizer.backend_tokenizer, *_frame(tokenizer), bos)


def _frame(tokenizer: Any) -> tuple[str, str]:
    """The template's text before and after a user's message, up to where the answer is due."""
    if not tokenizer.chat_template:
        return "", "\nAnswer:"
    text = tokenizer.apply_chat_template(
        [{"role": "user", "content": _SLOT}],
        tokenize=False,
        add_generation_prompt=True,
        enable_thinking=False,
        thinking=False,
        chat_template=_TODAY.sub(lambda call: repr(_TEMPLATE_DATE.strftime(call[2])), tokenizer.get_chat_template()),
    )
    if text.count(_SLOT) != 1:
        raise MonitorError("the model's chat template does not show the user's message exactly once; mend the template")
    before, after = text.split(_SLOT)
    if split_reasoning(after).unclosed:
        after += "\n</think>\n\n"
    elif after.endswith("<|start|>assistant"):  # the Harmony format, where a channel is due
        after += "<|channel|>final<|message|>"
    return before, after
