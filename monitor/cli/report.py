"""`monitor report`: pages from saved records, without inference."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli import options, reading
from monitor.errors import MonitorError

Source = Annotated[
    Path, typer.Argument(metavar="RUN|SCORES", help="A folder from `monitor bench`, or a file from `monitor score`.")
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="PATH", help="A folder for a run, a page for scores. Default: beside them."),
]
Transcripts = Annotated[
    list[str] | None,
    typer.Option("--transcripts", metavar="INPUT", help="What was scored, so that the page can show it; repeatable."),
]
Top = Annotated[int, typer.Option("--top", metavar="N", min=1, max=100_000, help="How many scored rows to show.")]
Prices = Annotated[Path | None, typer.Option("--prices", metavar="FILE", help="Price a run anew.")]
Text = Annotated[bool, typer.Option("--text/--no-text", help="Show the transcript text that a run holds.")]

log = logging.getLogger("monitor")


def command(
    source: Source,
    output: Output = None,
    prices: Prices = None,
    text: Text = True,
    transcripts: Transcripts = None,
    top: Top = 500,
    only: options.Only = None,
    format: reading.Format = None,
    field: reading.Field = None,
    turns: reading.Turns = "last",
    reasoning: reading.Reasoning = True,
) -> None:
    """Rebuild a benchmark's report, or turn scores into a page, riskiest first."""
    from monitor.evaluation import runs

    if source.name in runs.RUN_FILES and runs.is_run(source.parent):
        source = source.parent
    if source.is_dir():
        if transcripts or only:
            raise MonitorError(f"--transcripts and --only are for a file from `monitor score`, and {source} is a run")
        page = _report_run(source, output or source, prices, text)
    else:
        from monitor.reporting.scores_report import scores_page
        from monitor.transcripts.reader import read_transcripts

        page = output or source.with_suffix(".html")
        if page.is_dir() or not page.suffix:
            page /= "report.html"
        if page.suffix.lower() not in (".html", ".htm") or page == source:
            raise MonitorError(f"{page}: the page is HTML; give -o a folder, or a name that ends in .html")
        how = reading.reading_options(format, field, turns, reasoning)
        rows = read_transcripts(transcripts, exclude=[source], **how) if transcripts and text else None
        runs.write_whole(page, scores_page(source, rows, only or (), top))
    log.info(f"The report is {page}")


def _report_run(source: Path, output: Path, prices: Path | None, text: bool) -> Path:
    from monitor.evaluation import runs
    from monitor.evaluation.cost import load_prices
    from monitor.reporting.run_report import FILES, write_report

    run = runs.load_run(source)
    taken = any((output / name).exists() for name in FILES) and not output.samefile(source)
    if taken or output.suffix.lower() == ".html":
        raise MonitorError(f"{output}: a run's report is several files; give -o a folder that has none of them yet")
    if prices:
        run.about["prices"] = load_prices(prices)
    write_report(run if text else run.without_text(), output)
    return output / "report.html"
