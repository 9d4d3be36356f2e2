"""The body of a request to score transcripts. Nothing in it is ever read as a path or a dataset's name."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from monitor.errors import MonitorError, refuse_unknown_keys, suggest
from monitor.questions.battery import Battery, load_battery, shipped_batteries
from monitor.serving.refusals import Invalid
from monitor.serving.systemone import MAX_QUESTIONS, MAX_STATES, listed
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import BadRow, Transcript

_READING: dict[str, tuple[type, str]] = {
    "format": (str, "a format's name"),
    "fields": (dict, "an object"),
    "turns": (str, "last or all"),
    "reasoning": (bool, "true or false"),
}


def parse_scoring(payload: dict[str, Any], default: Battery) -> tuple[Battery, list[Transcript | BadRow]]:
    try:
        refuse_unknown_keys(payload, ("transcripts", "questions", "only", *_READING), "the body")
        battery = _battery(payload.get("questions"), payload.get("only") or [], default)
        rows = list(islice(_rows(payload), MAX_STATES + 1))
    except MonitorError as error:
        raise Invalid(str(error)) from None
    if len(rows) > MAX_STATES:
        raise Invalid(f"more than {MAX_STATES} turns to judge; split the request", "transcripts")
    return battery, rows


def _battery(source: Any, only: Any, default: Battery) -> Battery:
    if source is None:
        battery = default
    elif isinstance(source, dict):
        battery = load_battery(source)
    elif isinstance(source, str) and source.lower() in (shipped := shipped_batteries()):
        battery = _shipped(source.lower())
    else:
        hint = suggest(source[:80], shipped) if isinstance(source, str) else "use a shipped battery's name"
        raise Invalid(f"no such battery; {hint}, or the battery itself as an object", "questions")
    if len(battery.questions) > MAX_QUESTIONS:
        raise Invalid(f"more than {MAX_QUESTIONS} questions; split the battery", "questions")
    if not isinstance(only, list) or not all(isinstance(name, str) for name in only):
        raise Invalid("`only` is an array of risks' names", "only")
    return battery.only(only) if only else battery


@cache
def _shipped(name: str) -> Battery:
    return load_battery(name)


def _rows(payload: dict[str, Any]) -> Iterator[Transcript | BadRow]:
    rows = listed(payload, "transcripts")
    for number, row in enumerate(rows):
        if not isinstance(row, dict):  # the reader takes a string for a path
            raise Invalid('a transcript is an object, such as {"prompt", "response"}', "transcripts", str(number))
    reading = {name: payload[name] for name in _READING if payload.get(name) is not None}
    for name, value in reading.items():
        kind, described = _READING[name]
        if not isinstance(value, kind):
            raise Invalid(f"`{name}` is {described}", name)
    if not all(isinstance(theirs, str) for theirs in reading.get("fields", {}).values()):
        raise Invalid('`fields` maps our names to the rows\', as in {"prompt": "question"}', "fields")
    return read_transcripts(rows, **reading)
