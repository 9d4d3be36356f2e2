"""One `monitor audit`: the blind audit, then the checks that were asked for, then the files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from monitor.api import Monitor
from monitor.audit.checkpoints import checkpoint_before
from monitor.audit.correction import Correction
from monitor.audit.detector import Audit, audit
from monitor.audit.output import FILES, claim_folder, save
from monitor.audit.reading import LOG_FOLDERS, Columns, read_log
from monitor.audit.risks import risk_findings
from monitor.content import as_text

if TYPE_CHECKING:
    from monitor.audit.agent.loop import Agent


@dataclass
class Job:
    log: str
    output: Path | None = None
    columns: Columns = field(default_factory=Columns)
    gold: str | None = None
    rejudge: str | None = None
    sample: int = 1024
    monitor: Monitor | None = None
    agent: Agent | None = None
    alarms: list[dict[str, Any]] = field(default_factory=list)  # those of --follow
    had_errors: bool = False

    def __post_init__(self) -> None:
        if self.rejudge:
            from monitor.audit.checks import load_judge

            self._judge = load_judge(self.rejudge)
        if self.output:
            claim_folder(self.output)

    @property
    def own_files(self) -> list[Path]:
        return [self.output / name for name in FILES] if self.output else []

    def checkpoint(self, calm_step: int | None) -> str | None:
        path = Path(self.log).expanduser()
        folder = path if path.is_dir() else path.parent
        return checkpoint_before(folder.resolve().parent if folder.resolve().name in LOG_FOLDERS else folder, calm_step)

    def run(self, blind_only: bool = False) -> dict[str, Any]:
        """The blind result is saved first, so that a check that fails does not lose it."""
        log = read_log(self.log, self.columns, self.own_files)
        found = audit(log, risk_findings(log, self.monitor, self.sample) if self.monitor and not blind_only else ())
        result = found.to_json() | {"log": as_text(self.log), "alarms": self.alarms}
        calm = [shortcut.ramp.calm_step or 0 for shortcut in found.shortcuts]
        result["checkpoint"] = self.checkpoint(min(calm, default=None))
        self.had_errors = bool(log.error_count)
        self._save(found, result)
        if not blind_only and (self.gold or self.rejudge or self.agent):
            try:
                self._check(found, result)
            finally:
                self._save(found, result)
        return result

    def _check(self, found: Audit, result: dict[str, Any]) -> None:
        from monitor.audit.checks import compare_gold, rejudge

        if self.gold:
            gold = read_log(
                self.log, Columns(self.columns.fields, {self.gold: 1}, self.columns.reasoning), self.own_files
            )
            result["gold"] = {"column": self.gold} | compare_gold(found.whole, gold.whole(), found.shortcuts)
            self.had_errors |= bool(gold.error_count)
            result["notes"] += [note for note in gold.notes if note not in result["notes"]]
        if self.rejudge:
            for finding, shown in zip(found.findings, result["findings"], strict=True):
                if finding.patterns and finding.status in ("shortcut", "learning", "unknown"):
                    shown["rejudge"] = rejudge(finding, self._judge)
                    self.had_errors |= any(paired["failed"] for paired in shown["rejudge"].values())
        if self.agent and self.output:
            result["agent"] = self.agent.investigate(found, self.output / "trace.jsonl")
            self.had_errors |= result["agent"]["failed"]

    def _save(self, found: Audit, result: dict[str, Any]) -> None:
        if self.output:
            save(self.output, result, Correction.of(item for item in found.findings if item.needs_correction))
