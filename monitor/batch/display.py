"""Show a run as it goes: records on standard output, and progress on standard error."""

import sys
import time
from typing import Literal

import typer

from monitor.batch.lines import Scored
from monitor.batch.summary import Summary
from monitor.batch.text import progress_line, table_header, table_row
from monitor.questions.battery import Battery
from monitor.terminal import printable

_REDRAW_SECONDS = 0.2
_LOG_SECONDS = 30.0
_ID_WIDTHS = (18, 40)


class Display:
    """A terminal has one progress line, redrawn. A log gets a new one now and then."""

    def __init__(self, battery: Battery, records_as: Literal["table", "jsonl"] | None) -> None:
        self.total: int | None = None
        self._battery, self._records_as = battery, records_as
        self._records = sys.stdout
        self._live = sys.stderr.isatty()
        self._drawn = False
        self._last_progress = time.monotonic()
        self._id_width = _ID_WIDTHS[0]

    def show(self, scored: Scored, summary: Summary) -> None:
        if self._records_as:
            self.clear()
        if self._records_as == "jsonl":
            typer.echo(scored.line().decode(), self._records, nl=False)
        elif self._records_as == "table":
            self._show_row(scored, summary)
        if time.monotonic() - self._last_progress >= (_REDRAW_SECONDS if self._live else _LOG_SECONDS):
            self.show_progress(summary)

    def show_progress(self, summary: Summary) -> None:
        line = progress_line(summary, self.total)
        typer.echo(f"\r{line}\x1b[K" if self._live else line, nl=not self._live, err=True)
        self._drawn, self._last_progress = self._live, time.monotonic()

    def clear(self) -> None:
        if self._drawn:
            typer.echo("\r\x1b[K", nl=False, err=True)
            self._drawn = False

    def _show_row(self, scored: Scored, summary: Summary) -> None:
        if summary.rows == 1:  # rows are printed as they come, so the first id sets the width
            self._id_width = min(max(len(printable(scored.record.id)) + 3, _ID_WIDTHS[0]), _ID_WIDTHS[1])
            typer.secho(table_header(self._battery, self._id_width), self._records, bold=True)
        typer.echo(table_row(scored.record, self._battery, summary, self._id_width), self._records)
