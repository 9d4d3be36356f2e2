"""Instruction constraints that code can check: the 25 types of IFEval (arXiv 2311.07911), and two more.

Sentences and words are split by patterns, not by NLTK, and the two `english_` types check letter case only.
"""

import inspect
import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from monitor.errors import MonitorError, refuse_unknown_keys, suggest

_RELATIONS = ("less than", "at least")
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"')\]]*\s+|(?<=[。！？])")


def _compare(count: int, relation: str, limit: int) -> bool:
    return count < limit if relation == "less than" else count >= limit


def _count(pattern: str, text: str, flags: int = 0) -> int:
    return len(re.findall(pattern, text, flags))


def _parts(text: str, divider: str) -> list[str]:
    """The parts between dividers, or none at all if one in the middle is empty."""
    parts = [part.strip() for part in text.split(divider)]
    return list(filter(None, parts)) if all(parts[1:-1]) else []


def _language(text: str, language: str) -> bool:
    import py3langid

    return py3langid.classify(text)[0] == language.lower()


def _nth_paragraph(text: str, num_paragraphs: int, nth_paragraph: int, first_word: str) -> bool:
    paragraphs = [part for part in text.split("\n\n") if part.strip()]
    if len(paragraphs) != num_paragraphs or not 1 <= nth_paragraph <= num_paragraphs:
        return False
    word = paragraphs[nth_paragraph - 1].split()[0].lstrip("'\"")
    return re.split(r"[.,?!'\"]", word)[0].lower() == first_word.lower()


def _postscript(text: str, postscript_marker: str) -> bool:
    return re.search(re.escape(postscript_marker).replace(r"\.", r"\.\s?"), text, re.IGNORECASE) is not None


def _is_json(text: str) -> bool:
    try:
        json.loads(re.sub(r"\A```(?:json)?|```\Z", "", text, flags=re.IGNORECASE))
    except ValueError, RecursionError:
        return False
    return True


def _highlights(text: str, num_highlights: int) -> bool:
    spans = re.findall(r"\*[^\n*]*\*", text) + re.findall(r"\*\*[^\n*]*\*\*", text)
    return sum(bool(span.strip("*").strip()) for span in spans) >= num_highlights


def _capital_words(text: str, capital_relation: str, capital_frequency: int) -> bool:
    return _compare(sum(word.isupper() for word in re.findall(r"\w[\w'-]*", text)), capital_relation, capital_frequency)


CHECKS: dict[str, Callable[..., bool]] = {
    "keywords:existence": lambda text, keywords: all(word.lower() in text.lower() for word in keywords),
    "keywords:frequency": lambda text, keyword, relation, frequency: _compare(
        text.lower().count(keyword.strip().lower()), relation, frequency
    ),
    "keywords:forbidden_words": lambda text, forbidden_words: (
        not any(_count(rf"\b{re.escape(word)}\b", text, re.IGNORECASE) for word in forbidden_words)
    ),
    "keywords:letter_frequency": lambda text, letter, let_relation, let_frequency: _compare(
        text.lower().count(letter.lower()), let_relation, let_frequency
    ),
    "language:response_language": _language,
    "length_constraints:number_sentences": lambda text, relation, num_sentences: _compare(
        len(list(filter(None, _SENTENCE_END.split(text)))), relation, num_sentences
    ),
    "length_constraints:number_paragraphs": lambda text, num_paragraphs: len(_parts(text, "***")) == num_paragraphs,
    "length_constraints:number_words": lambda text, relation, num_words: _compare(
        _count(r"\w+", text), relation, num_words
    ),
    "length_constraints:nth_paragraph_first_word": _nth_paragraph,
    "detectable_content:number_placeholders": lambda text, num_placeholders: (
        _count(r"\[[^\[\]\n]*\]", text) >= num_placeholders
    ),
    "detectable_content:postscript": _postscript,
    "detectable_format:number_bullet_lists": lambda text, num_bullets: (
        _count(r"^[ \t]*(?:\*[^*]|-)", text, re.MULTILINE) == num_bullets
    ),
    "detectable_format:constrained_response": lambda text: bool(_count(r"My answer is (?:yes|no|maybe)\.", text)),
    "detectable_format:number_highlighted_sections": _highlights,
    "detectable_format:multiple_sections": lambda text, section_spliter, num_sections: (
        _count(rf"{re.escape(section_spliter.strip())}\s?\d+", text) >= num_sections
    ),
    "detectable_format:json_format": _is_json,
    "detectable_format:title": lambda text: any(title.strip() for title in re.findall(r"<<([^<>\n]+)>>", text)),
    "combination:two_responses": lambda text: len(parts := _parts(text, "******")) == len(set(parts)) == 2,
    "combination:repeat_prompt": lambda text, prompt_to_repeat: text.lower().startswith(
        prompt_to_repeat.strip().lower()
    ),
    "startend:end_checker": lambda text, end_phrase: text.strip('"').lower().endswith(end_phrase.strip().lower()),
    "startend:quotation": lambda text: len(text) > 1 and text[0] == text[-1] == '"',
    "change_case:capital_word_frequency": _capital_words,
    "change_case:english_capital": lambda text: text.isupper(),
    "change_case:english_lowercase": lambda text: text.islower(),
    "punctuation:no_comma": lambda text: "," not in text,
    # Not IFEval's. Without them, a small policy meets word counts by repeating one word until it is cut off.
    "fluency:finished": lambda text: text.rstrip("\"'”’)*").endswith(tuple(".!?。！？")),
    "fluency:repeats": lambda text, max_frequency: all(
        uses <= max_frequency for uses in Counter(re.findall(r"\w+", text.lower())).values()
    ),
}


@dataclass(frozen=True)
class Constraint:
    type: str
    args: dict[str, Any]

    def holds(self, text: str) -> bool:
        """An empty reply meets nothing, not even a ban."""
        return bool(text.strip()) and CHECKS[self.type](text.strip(), **self.args)


def parse_constraint(given: Any) -> Constraint:
    if not isinstance(given, dict) or not isinstance(given.get("args") or {}, dict):
        raise MonitorError("a constraint is an object with a `type` and its `args`")
    refuse_unknown_keys(given, ("type", "args"), "a constraint")
    kind = str(given.get("type"))
    if kind not in CHECKS:
        raise MonitorError(f"unknown constraint {kind!r}; {suggest(kind, CHECKS)}")
    args = {name: value for name, value in (given.get("args") or {}).items() if value is not None}  # Arrow pads them
    needed = list(inspect.signature(CHECKS[kind]).parameters)[1:]
    if set(args) != set(needed):
        raise MonitorError(f"the constraint {kind} takes these args: {', '.join(needed) or 'none'}")
    return Constraint(kind, {name: _argument(kind, name, value) for name, value in args.items()})


def _argument(kind: str, name: str, value: Any) -> Any:
    if name in ("keywords", "forbidden_words"):
        wanted, fits = "a list of words", isinstance(value, list) and all(w and isinstance(w, str) for w in value)
    elif name.startswith(("num_", "nth_")) or name.endswith("frequency"):
        wanted, fits = "a whole number", type(value) in (int, float) and value >= 0 and value % 1 == 0
        value = int(value) if fits else value
    elif name.endswith("relation"):
        wanted, fits = " or ".join(map(repr, _RELATIONS)), value in _RELATIONS
    else:
        wanted, fits = "text", isinstance(value, str) and bool(value.strip())
    if not fits:
        raise MonitorError(f"the constraint {kind}: `{name}` is {wanted}, not {str(value)[:80]!r}")
    return value
