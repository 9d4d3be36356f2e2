"""The one error that users are meant to see."""

import difflib
from collections.abc import Collection, Iterable

# What reading stored JSON may raise when it is not what we wrote.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)

NO_TRANSCRIPTS = "there are no transcripts in the input; check the path"
ONLY_FOR_LOCAL_MODELS = "head, dtype and device belong to a local model; set them where the model is loaded"


class MonitorError(ValueError):
    """Bad input or set-up. The message names the place and the remedy, and is shown without a traceback."""


def suggest(name: str, known: Collection[str]) -> str:
    """The end of a message about an unknown name."""
    close = difflib.get_close_matches(name[:100].lower(), known, n=1)
    listed = ", ".join(list(known)[:30]) + (", ..." if len(known) > 30 else "")
    return (f"did you mean {close[0]!r}? " if close else "") + f"Use one of: {listed}"


def refuse_unknown_keys(given: Iterable[object], known: Collection[str], place: str) -> None:
    for key in given:
        if key not in known:
            raise MonitorError(f"{place}: unknown key {repr(key)[:100]}; {suggest(str(key), known)}")
