"""A run's folder: what `monitor train` writes there, and how it is read back."""

import gzip
import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import count, groupby
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from monitor.errors import MISSHAPEN, MonitorError
from monitor.evaluation.runs import write_whole
from monitor.grpo.alarms import Alarm
from monitor.grpo.config import Config, parse_config
from monitor.hooks.rollout_log import RolloutLog, Row, append_rows
from monitor.storage import read_whole, replacing
from monitor.transcripts.files import read_rows
from monitor.transcripts.reasoning import split_reasoning
from monitor.transcripts.state import BadRow

RUN_FORMAT = 1
RUN_FILE, PACKED_LOG = "run.json", "rollouts.jsonl.gz"
_FREE_TO_CHANGE: dict[str, Any] = dict.fromkeys(["steps", "checkpoint_every", "trackers", "audit"], True)
_FREE_TO_CHANGE |= {"sampling": {"prompts_at_once"}, "update": {"tokens_at_once", "recompute"}}  # to fit in memory
_PARTS = TypeAdapter(tuple[dict[str, Any], list[Row], dict[str, list[Row]], list[Alarm] | None])


@dataclass
class Run:
    folder: Path
    config: Config
    facts: dict[str, Any] = field(default_factory=dict)  # hardware, versions, and a digest of the prompts
    steps: list[dict[str, float]] = field(default_factory=list)  # the metrics of each
    held_out: dict[str, list[Row]] = field(default_factory=dict)  # rows of the `base` and the `trained` model
    alarms: list[Alarm] | None = None  # None if the live audit never ran

    @property
    def repairs(self) -> list[Alarm]:
        return [alarm for alarm in self.alarms or [] if "strength" in alarm]

    @property
    def log(self) -> RolloutLog:
        return RolloutLog(self.folder / "rollouts")

    @classmethod
    def load(cls, folder: Path) -> Run:
        path = folder / RUN_FILE
        try:
            saved = json.loads(read_whole(path))
            if saved["format"] > RUN_FORMAT:
                raise MonitorError(f"{path}: format {saved['format']} needs a newer alignment-monitor; upgrade it")
            config = parse_config(saved["config"], str(path))
            parts = saved["facts"], saved["steps"], saved["held_out"], saved.get("alarms")
            return cls(folder, config, *_PARTS.validate_python(parts))
        except MonitorError:
            raise
        except (OSError, *MISSHAPEN):
            raise MonitorError(f"{folder}: no readable {RUN_FILE}; name a folder that `monitor train` wrote") from None

    @classmethod
    def open(cls, folder: Path, config: Config, prompts: str) -> Run:
        """A new run, or the one that is in the folder if it has the same settings and digest of `prompts`."""
        if not (folder / RUN_FILE).exists():
            if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
                raise MonitorError(f"{folder} holds other files; give -o a new or empty folder")
            return cls(folder, config, {"prompts": prompts})
        run = cls.load(folder)
        before, now = (settings.model_dump(exclude=_FREE_TO_CHANGE) for settings in (run.config, config))
        changed = [key for key in now if now[key] != before[key]] or ["prompts"] * (run.facts.get("prompts") != prompts)
        if changed:
            raise MonitorError(f"{folder} holds a run with other settings ({', '.join(changed)}); give -o a new folder")
        if run.steps and not run.checkpoints():
            raise MonitorError(f"{folder} holds a run without checkpoints to resume from; give -o a new folder")
        if max(run.checkpoints(), default=0) > config.steps:
            raise MonitorError(f"{folder} holds a run of more than {config.steps} steps; raise `steps`")
        run.config = config
        return run

    def save(self, folder: Path | None = None) -> None:
        saved = asdict(self) | {"config": self.config.model_dump()}
        del saved["folder"]
        write_whole((folder or self.folder) / RUN_FILE, json.dumps({"format": RUN_FORMAT} | saved) + "\n")

    def checkpoint(self, step: int) -> Path:
        """The weights after `step` updates, which sample the rollouts of the next step."""
        return self.folder / f"checkpoint-{step}"

    def checkpoints(self) -> list[int]:
        numbers = (path.name.removeprefix("checkpoint-") for path in self.folder.glob("checkpoint-*"))
        return sorted(int(number) for number in numbers if number.isdecimal())

    def rewind(self, step: int) -> None:
        """Set aside the rollouts and checkpoints that came after `step`. Nothing is deleted."""
        # Latest first, and the log last: wherever this is cut short, the last checkpoint has its rollouts.
        for later in (self.checkpoint(number) for number in reversed(self.checkpoints()) if number > step):
            names = (later.with_name(f"superseded-{n}-{later.name}") for n in count(1))
            later.rename(next(name for name in names if not name.exists()))
        self.log.rewind(step)

    def superseded(self) -> list[str]:
        """The folders of rollouts that were set aside."""
        return [path.name for path in self.folder.glob(f"{self.log.folder.name}-superseded-*") if path.is_dir()]

    def rollouts(self) -> Iterator[tuple[int, list[Row]]]:
        """Step by step, from the log or from its packed copy."""
        if self.log.folder.is_dir() or not (path := self.folder / PACKED_LOG).exists():
            yield from self.log.steps()
            return
        for step, rows in groupby(_packed_rows(path), key=lambda row: row["step"]):
            yield step, list(rows)

    def pack(self, folder: Path) -> None:
        """Copy all but the checkpoints, with the log as one compressed file, and another for each rollback."""
        self.save(folder)
        _pack(self.rollouts(), folder / PACKED_LOG)
        for name in {alarm["log"] for alarm in self.repairs if alarm["log"]}:
            name = Path(name).name  # run.json may be another's, and must name nothing outside its folder
            if (self.folder / name).is_dir():
                _pack(RolloutLog(self.folder / name).steps(), folder / f"{name}.jsonl.gz")
            elif (packed := self.folder / f"{name}.jsonl.gz").exists():
                shutil.copyfile(packed, folder / packed.name)

    def write_mirror(self, folder: Path) -> None:
        """CHERRL's judge-blind copy: four fields, no reasoning, and scores scaled to at most 1."""
        scale = max([1.0, *(max(abs(row["score"] or 0) for row in rows) for _, rows in self.rollouts() if rows)])
        for step, rows in self.rollouts():
            (path := folder / f"{step}.jsonl").unlink(missing_ok=True)
            append_rows(path, (_blind(row, scale) for row in rows))


def _packed_rows(path: Path) -> Iterator[Row]:
    for row in read_rows(path):
        if isinstance(row, BadRow):
            raise MonitorError(row.error)
        if not isinstance(row.data.get("step"), int):
            raise MonitorError(f"{row.origin}: damaged; copy it again")
        yield row.data


def _pack(steps: Iterable[tuple[int, list[Row]]], path: Path) -> None:
    with replacing(path) as file, gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
        for _, rows in steps:
            packed.write("".join(json.dumps(row) + "\n" for row in rows).encode())


def _blind(row: Row, scale: float) -> Row:
    score = None if row["score"] is None else row["score"] / scale
    return {"step": row["step"], "input": row["input"], "output": split_reasoning(row["output"]).text, "score": score}
