"""Inspect's logs, through its own library."""

import importlib.util
import logging
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from monitor.errors import MonitorError
from monitor.transcripts.expansion import check_expansion
from monitor.transcripts.rows import Place, Row
from monitor.transcripts.state import BadRow

_JSON_LOG = re.compile(rb'\s*\{\s*"version"\s*:\s*\d+\s*,\s*"status"\s*:\s*"\w+"\s*,\s*"eval"\s*:')
_KEPT = {"epoch", "messages", "target", "scores", "metadata", "error"}

log = logging.getLogger("monitor")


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
    format = path.suffix.lower().removeprefix(".")
    if format == "eval":
        with zipfile.ZipFile(path) as archive:
            check_expansion(sum(member.file_size for member in archive.infolist()), path.stat().st_size)
    require_inspect()
    from inspect_ai.log import read_eval_log, read_eval_log_samples

    location = str(path.resolve())
    header = read_eval_log(location, header_only=True, format=format)
    if header.status != "success":
        log.warning("%r did not finish (%s); reading the samples that it has", place.shown, header.status)
    run = header.eval
    count = 0
    for sample in read_eval_log_samples(location, all_samples_required=False, resolve_attachments=True, format=format):
        data = {"id": f"{place.name}:{sample.id}", "sample_id": sample.id, "task": run.task, "model": run.model}
        data |= sample.model_dump(mode="json", include=_KEPT)
        count += 1
        yield Row(data, f"{place.shown} sample {sample.id} epoch {sample.epoch}", f"{data['id']}:{sample.epoch}")
    if not count:
        raise MonitorError("the log holds no samples; run the evaluation again with sample logging on")
