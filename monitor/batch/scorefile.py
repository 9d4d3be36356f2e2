"""A score file that a killed run can always take up again.

While a run only adds to the file, it appends. Once a line must change, it writes a draft that replaces the file in
one step, and meanwhile keeps each new record in a spare file. So whenever it dies, the file is whole but for its last
line, and every record computed is in the file or in the spare.
"""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any

from monitor.batch.earlier import Earlier
from monitor.batch.lines import MAX_LINE_BYTES, Appender, Scored, is_torn, read_scores
from monitor.batch.sidecar import Identity, difference, read_sidecar, run_stamp, write_sidecar
from monitor.errors import MonitorError
from monitor.storage import locked

_REMEDY = "name another output, or start afresh with --overwrite"
_OTHER_FORMATS = {".csv", ".tsv", ".parquet", ".xlsx", ".gz", ".zst", ".zip", ".html"}


class ScoreFile:
    """Entering locks the file and reads what it holds. Nothing changes until `write` has its first record."""

    def __init__(self, path: Path, overwrite: bool = False, selection: str | None = None) -> None:
        self.path, self.overwrite, self.selection = path.resolve(), overwrite, selection
        self.sidecar, self.spare, self._draft = (
            self.path.with_name(f"{self.path.name}.monitor-{role}") for role in ("run", "spare", "draft")
        )
        self._lock = self.path.with_name(f".{self.path.name}.monitor-lock")
        self.set_aside = 0  # records that no transcript matches now, moved to the spare
        self._stamps: set[str] = set()
        self._before: dict[str, Any] = {}

    def __enter__(self) -> ScoreFile:
        if self.path.exists() and not self.path.is_file():
            raise MonitorError(f"{self.path} is not a plain file; name a file, such as scores.jsonl")
        if self.path.suffix.lower() in _OTHER_FORMATS:
            raise MonitorError(f"{self.path}: scores are written as JSON lines; end the name in .jsonl")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            stack.enter_context(
                locked(self._lock, f"another run is writing {self.path}; wait for it, or name another output")
            )
            self.earlier = stack.enter_context(closing(Earlier()))
            self._resuming = False
            if self.path.exists():
                self.path.open("ab").close()  # a file made read-only is not ours to replace
                self._load()
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._held:
            self._draft.unlink(missing_ok=True)

    def _load(self) -> None:
        whole = False

        def reusable(source: Path) -> Iterator[Scored]:
            nonlocal whole
            for scored in read_scores(source):
                if not _is_stamped(scored):
                    raise MonitorError(f"{source} has records that do not say what they were computed with")
                self._resuming = not self.overwrite
                if scored.record.error is None:
                    whole = whole or "selection" not in scored.row
                    if self._resuming:
                        self._stamps.add(scored.row["run"])
                        yield scored

        try:
            if self.selection or not self.overwrite:
                self.earlier.load(reusable(self.path), reusable(self.spare) if self.spare.exists() else ())
        except MonitorError as error:
            if not self.overwrite:
                raise MonitorError(f"{error}; {_REMEDY}") from None
        if whole and self.selection:
            raise MonitorError(f"{self.path} holds a full run, which --{self.selection} never changes; name another")
        # Starting afresh would wipe a file whose only line is unfinished, and only a sidecar shows that it is ours.
        if self.path.stat().st_size and not (self._resuming or self.overwrite or self.sidecar.exists()):
            raise MonitorError(f"{self.path} was not written by `monitor score`; {_REMEDY}")
        if not self.earlier.empty:
            self._before = read_sidecar(self.sidecar)

    @property
    def dtype(self) -> str | None:
        """That of the local model whose records are being resumed."""
        return self._before.get("identity", {}).get("model", {}).get("dtype")

    def check_identity(self, identity: Identity) -> None:
        if changed := difference(self._before.get("identity", identity), identity):
            same_dtype = not self.dtype or identity.get("model", {}).get("dtype", self.dtype) == self.dtype
            resume = "" if same_dtype else f"set the dtype to {self.dtype}, "
            raise MonitorError(f"{self.path} was scored with {changed}; {resume}{_REMEDY}")
        if "model" in identity and self._stamps - {run_stamp(identity)}:
            raise MonitorError(f"{self.path} has records of another model, questions or reading options; {_REMEDY}")

    def check_input(self, names: list[str], opening_states: Iterable[str]) -> None:
        """Input under another name must share an opening state with the file, or it is another job's."""
        before = self._before.get("inputs")
        if self.earlier.empty or (before and set(before) <= set(names)):
            return
        if not any(map(self.earlier.holds, opening_states)):
            named = f" ({', '.join(before[:3])})" if before else ""
            raise MonitorError(f"{self.path} holds the scores of other input{named}; {_REMEDY}")

    def write(self, results: Iterable[Scored], about: Mapping[str, Any]) -> Iterator[Scored]:
        """Make the file hold just these records, yielding each once it is safe. `about` goes in the sidecar."""
        with ExitStack() as stack:
            editor = None
            for scored in results:
                try:
                    editor = editor or stack.enter_context(closing(self._begin(about)))
                    if scored.reused:
                        self.earlier.claim(scored.row["state_digest"])
                    editor.write(scored)
                    if editor.drafting and not self.earlier.unclaimed_in_output():
                        editor.adopt_draft()
                except OSError as error:
                    raise self._unwritable(error) from None
                yield scored
            if editor:
                try:
                    self._finish(editor, about)
                except OSError as error:
                    raise self._unwritable(error) from None

    def _begin(self, about: Mapping[str, Any]) -> _Editor:
        if not self._resuming:
            self.spare.unlink(missing_ok=True)
            self.path.write_bytes(b"")
        write_sidecar(self.sidecar, {"complete": False, **about})
        return _Editor(self.path, self._draft, self.spare)

    def _finish(self, editor: _Editor, about: Mapping[str, Any]) -> None:
        self.set_aside = self.earlier.unclaimed_in_output()
        editor.finish(line for line, in_output in self.earlier.unclaimed() if in_output)
        with closing(Appender(self._draft)) as draft:
            for line, _ in self.earlier.unclaimed():
                draft.write(line)
            draft.sync()
        if self._draft.stat().st_size:
            self._draft.replace(self.spare)
        else:
            self.spare.unlink(missing_ok=True)
        write_sidecar(self.sidecar, {"complete": True, **about})

    def _unwritable(self, error: OSError) -> MonitorError:
        return MonitorError(f"cannot write {self.path}: {error.strerror}; mend that and run again, which resumes")


def _is_stamped(scored: Scored) -> bool:
    run, state = scored.row.get("run"), scored.row.get("state_digest") if scored.record.error is None else ""
    return isinstance(run, str) and isinstance(state, str) and (run + state).isascii()


class _Editor:
    """Passes over the lines that are right already, then appends, or else drafts a replacement."""

    def __init__(self, path: Path, draft: Path, spare: Path) -> None:
        self._path, self._draft, self._spare = path, draft, spare
        self._target: Appender | None = None  # opened only once it is clear whether to append or to draft
        self._old = path.open("rb")
        self._kept = 0
        self._journal: Appender | None = None  # open just while drafting

    @property
    def drafting(self) -> bool:
        return self._journal is not None

    def write(self, scored: Scored) -> None:
        line = scored.line()
        if not self._target:
            if (old := self._old.readline(MAX_LINE_BYTES)) == line:
                self._kept += 1
                return
            self._target = self._leave_old(old)
        if self._journal and not scored.reused and scored.record.error is None:
            self._journal.write(line)
        self._target.write(line)

    def _leave_old(self, next_line: bytes) -> Appender:
        with self._old:
            if not next_line or is_torn(next_line):
                return Appender(self._path)
            self._old.seek(0)
            with self._draft.open("wb") as draft:
                shutil.copymode(self._path, self._draft)
                draft.writelines(islice(self._old, self._kept))
        self._journal = Appender(self._spare)
        return Appender(self._draft)

    def adopt_draft(self) -> None:
        if self._journal and self._target:
            self._target.sync()
            self.close()
            self._draft.replace(self._path)
            self._target, self._journal = Appender(self._path), None

    def finish(self, dropped: Iterable[bytes]) -> None:
        self._target = self._target or self._leave_old(self._old.readline(MAX_LINE_BYTES))
        if self._journal:
            for line in dropped:
                self._journal.write(line)
            self._journal.sync()
        self.adopt_draft()
        self._target.sync()

    def close(self) -> None:
        for file in (self._old, self._target, self._journal):
            if file:
                file.close()
