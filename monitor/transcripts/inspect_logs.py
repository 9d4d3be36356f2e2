"""Inspect's logs, through its own models."""

import copy
import importlib.util
import json
import logging
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from pathlib import Path
from typing import Any

from monitor.content import check_size
from monitor.errors import MonitorError
from monitor.transcripts.expansion import VALUE_BYTES, check_expansion, most_unpacked
from monitor.transcripts.rows import Place, Row
from monitor.transcripts.state import BadRow

_JSON_LOG = re.compile(rb'\s*\{\s*"version"\s*:\s*\d+\s*,\s*"status"\s*:\s*"\w+"\s*,\s*"eval"\s*:')
_SAMPLE_MEMBER = re.compile(r"samples/(.*)_epoch_(\d+)\.json", re.DOTALL)
_STORED_LOG = {"deserializing": True}  # tells Inspect's models to make up no ids
_EVENTS = ("events", "events_data", "timelines", "error_retries")  # most of a sample, and none of its transcript
_KEPT = {"epoch", "messages", "target", "scores", "metadata", "error"}
_MOST_VALUES = 2**24  # in a sample, however small its archive: up to 1 GiB once parsed

log = logging.getLogger("monitor")


class _TooManyValues(MonitorError):
    pass


def is_inspect_log(path: Path) -> bool:
    if path.suffix.lower() == ".json" and path.is_file():
        with path.open("rb") as file:
            return bool(_JSON_LOG.match(file.read(256)))
    return path.suffix.lower() == ".eval"


def require_inspect(place: str = "") -> None:
    if importlib.util.find_spec("inspect_ai") is None:
        raise MonitorError(f"{place}an Inspect log needs Inspect; in a clone, run: pip install '.[inspect]'")


def inspect_rows(path: Path, place: Place) -> Iterator[Row | BadRow]:
    """A row for each sample and epoch. Ids hold the log's name, since every log numbers its samples alike."""
    require_inspect()
    from inspect_ai.log import resolve_sample_attachments

    count, most_chars = 0, most_unpacked(path.stat().st_size)
    for run, sample in (_archived_samples if path.suffix.lower() == ".eval" else _json_samples)(path, place):
        count += 1
        if isinstance(sample, BadRow):
            yield sample
            continue
        data = {"id": f"{place.name}:{sample.id}", "sample_id": sample.id, "task": run.task, "model": run.model}
        data |= resolve_sample_attachments(sample, True).model_dump(mode="json", include=_KEPT)
        origin, id = _origin_and_id(place, sample.id, sample.epoch)
        try:
            check_size(data, "the row", most_chars)  # an attachment may be used any number of times
        except MonitorError as error:
            yield BadRow(id, f"{origin}: {error}", origin)
        else:
            yield Row(data, origin, id, checked=True)
    if not count:
        raise MonitorError("the log holds no samples; run the evaluation again with sample logging on")


def _origin_and_id(place: Place, sample: object, epoch: object) -> tuple[str, str]:
    return f"{place.shown} sample {sample} epoch {epoch}", f"{place.name}:{sample}:{epoch}"


def _json_samples(path: Path, place: Place) -> Iterator[tuple[Any, Any]]:
    from inspect_ai.log import read_eval_log

    whole = read_eval_log(str(path.resolve()), format="json")
    _note_status(whole.status, place)
    order = _planned_order(whole.eval)
    for sample in sorted(whole.samples or [], key=lambda sample: order(str(sample.id), sample.epoch)):
        yield whole.eval, sample


def _archived_samples(path: Path, place: Place) -> Iterator[tuple[Any, Any]]:
    """Inspect's own reader unpacks a sample whatever its size, and lists the whole archive again for each one."""
    from inspect_ai.log import EvalSample, EvalSpec

    size = path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        check_expansion(sum(member.file_size for member in archive.infolist()), size)
        names = dict.fromkeys(archive.namelist())  # a sample that was run again is there twice, and the last counts
        header = _member(archive, "header.json" if "header.json" in names else "_journal/start.json", size)
        _note_status(header.get("status", "started"), place)
        run = EvalSpec.model_validate(header["eval"], context=_STORED_LOG)
        order = _planned_order(run)
        for name in sorted(filter(None, map(_SAMPLE_MEMBER.fullmatch, names)), key=lambda n: order(n[1], int(n[2]))):
            try:
                stored = {key: value for key, value in _member(archive, name[0], size).items() if key not in _EVENTS}
            except _TooManyValues as error:
                origin, id = _origin_and_id(place, *name.groups())
                yield run, BadRow(id, f"{origin}: {error}", origin)
            else:
                yield run, EvalSample.model_validate(stored, context=_STORED_LOG)
        others = (name for name in names if name.startswith("samples/") and not _SAMPLE_MEMBER.fullmatch(name))
        if unread := next((name for name in others if not name.endswith("/")), None):
            raise MonitorError(f"{unread[:200]} is a sample in another layout; give the log as Inspect first wrote it")


def _member(archive: zipfile.ZipFile, name: str, archive_size: int) -> Any:
    """No more is unpacked than the size that it states."""
    about = archive.getinfo(name)
    if about.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with archive.open(about) as file:
            data = file.read(about.file_size)
    elif about.compress_type == zipfile.ZIP_ZSTANDARD:  # which zipfile would unpack without a limit
        packed = copy.copy(about)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, about.compress_size
        del packed.CRC
        with archive.open(packed) as file, zstd.open(file) as unpacked:
            data = unpacked.read(about.file_size)
    else:
        raise MonitorError(f"{name[:200]} is not compressed as Inspect does it; write the log again with Inspect")
    if zlib.crc32(data) != about.CRC:
        raise zipfile.BadZipFile(f"{name[:200]} does not match its checksum")
    # `[],` is 20 times as large parsed. Yet a long run's events may each repeat its history, which packs very well.
    if sum(map(data.count, b",[{")) > (most := max(_MOST_VALUES, most_unpacked(archive_size) // VALUE_BYTES)):
        raise _TooManyValues(f"it holds over {most:,} values; if you trust it, use `inspect log convert --to json`")
    return json.loads(data)


def _planned_order(run: Any) -> Callable[[str, int], tuple[float, int]]:
    """The dataset's order, and then samples that were added during the run, as they were stored."""
    ranks = {id: rank for rank, id in enumerate(dict.fromkeys(map(str, run.dataset.sample_ids or [])))}
    epochs = run.config.epochs or 1
    return lambda id, epoch: (ranks[id], epoch) if id in ranks and 0 < epoch <= epochs else (math.inf, 0)


def _note_status(status: str, place: Place) -> None:
    if status != "success":
        log.warning("%r did not finish (%s); reading the samples that it has", place.shown, status)
