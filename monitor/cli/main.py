"""The `monitor` command. A command's file imports nothing heavy until it runs."""

import atexit
import gc
import io
import logging
import sys

import typer

from monitor.cli import audit, bench, compare, demo, fit, label, lint, report, score, serve, train
from monitor.engine.spinning import spin_briefly
from monitor.errors import MonitorError
from monitor.terminal import printable

app = typer.Typer(
    help="Score language-model transcripts for alignment failures.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("demo")(demo.command)
app.command("score")(score.command)
app.command("bench")(bench.command)
app.command("compare")(compare.command)
app.command("report")(report.command)
app.command("lint")(lint.command)
app.command("fit")(fit.command)
app.command("label")(label.command)
app.command("serve")(serve.command)
app.command("audit")(audit.command)
app.command("train")(train.command)
app.command("train-report")(train.report_command)


def _tell(message: str) -> None:
    typer.echo("\n".join(map(printable, message.split("\n"))), err=True)


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _tell(("" if record.levelno <= logging.INFO else f"{record.levelname.lower()}: ") + self.format(record))


@app.callback()
def _show_log(context: typer.Context) -> None:
    logger, handler = logging.getLogger("monitor"), _ToStandardError()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    context.call_on_close(lambda: logger.removeHandler(handler))


def _leave_quickly() -> None:
    """Or Python would spend half a second searching torch for garbage on its way out."""
    if "triton" not in sys.modules:  # which would print all that it sees uncollected as leaks
        gc.freeze()


def main() -> None:
    atexit.register(_leave_quickly)
    spin_briefly()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # an id may not fit the terminal's encoding
    try:
        app()
    except (MonitorError, OSError) as error:
        _tell(f"monitor: {error}")
        sys.exit(2)
