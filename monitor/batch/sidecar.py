"""What a score file was computed with. It is kept beside the file, so that every line of the file is a record."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from monitor.answerer import differing_keys
from monitor.content import digest
from monitor.errors import MISSHAPEN, MonitorError
from monitor.questions.battery import Battery
from monitor.records import RECORD_FORMAT
from monitor.storage import read_whole, replace_file

SIDECAR_FORMAT = 1
_READING_DEFAULTS: dict[str, Any] = {"format": None, "fields": {}, "reasoning": True, "turns": "last"}

Identity = dict[str, dict[str, Any]]


def identify(battery: Battery, reading: Mapping[str, Any], answerer: Mapping[str, Any] | None = None) -> Identity:
    """All that a record depends on besides its state. The answerer's part can wait until the model is loaded."""
    identity = {
        "records": {"format": RECORD_FORMAT},
        "questions": {"fingerprint": battery.fingerprint},
        "reading options": _READING_DEFAULTS | {key: value for key, value in reading.items() if value is not None},
    }
    if answerer is not None:
        identity["model"] = dict(answerer)
    return json.loads(json.dumps(identity, sort_keys=True, default=str))


def difference(before: Identity, now: Identity) -> str | None:
    """The first part of `now` that is not as it was before, in words."""
    for part, values in now.items():
        old = before.get(part, {})
        if changed := differing_keys(old, values):
            details = "; ".join(f"{key} was {old.get(key)!r}, is now {values.get(key)!r}" for key in changed)
            return f"{'another' if part == 'model' else 'other'} {part} ({details})"
    return None


def run_stamp(identity: Identity) -> str:
    return digest(identity)


def read_sidecar(path: Path) -> dict[str, Any]:
    """Nothing if it is lost or damaged: the stamps on the records still keep runs apart."""
    try:
        sidecar = json.loads(read_whole(path))
        if sidecar["format"] > SIDECAR_FORMAT:
            raise MonitorError(f"{path} is in format {sidecar['format']}, which needs a newer alignment-monitor")
        parts, inputs = sidecar.get("identity", {}).values(), sidecar.get("inputs", [])
        is_whole = all(isinstance(part, dict) for part in parts) and inputs == [str(name) for name in inputs]
    except MonitorError:
        raise
    except (FileNotFoundError, *MISSHAPEN):
        return {}
    return sidecar if is_whole else {}


def write_sidecar(path: Path, contents: Mapping[str, Any]) -> None:
    replace_file(path, json.dumps({"format": SIDECAR_FORMAT, **contents}, indent=1, default=str).encode() + b"\n")
