"""`monitor compare`: two runs on the same rows."""

from pathlib import Path
from typing import Annotated

import typer

First = Annotated[Path, typer.Argument(metavar="RUN_A", help="A folder from `monitor bench`.")]
Second = Annotated[Path, typer.Argument(metavar="RUN_B", help="Another. Changes and ratios are from A to B.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="DIR", help="Also write comparison.html, .json, .csv and .md.")
]


def command(first: First, second: Second, output: Output = None) -> None:
    """Compare two benchmark runs, with paired intervals and cost ratios."""
    from monitor.evaluation.paired import compare
    from monitor.evaluation.runs import load_run
    from monitor.reporting.comparison_report import differences, remarks, write_comparison
    from monitor.reporting.tables import as_lines
    from monitor.terminal import printable

    comparison = compare(load_run(first), load_run(second), [str(first), str(second)])
    if output:
        write_comparison(comparison, output)
    typer.echo("\n".join([*as_lines(differences(comparison)), "", *map(printable, remarks(comparison))]))
