"""`monitor lint`: check questions before trusting their answers."""

from collections import defaultdict
from typing import Annotated

import typer

from monitor.cli import labelled, options, reading
from monitor.errors import MonitorError
from monitor.questions.battery import DEFAULT_BATTERY, load_battery
from monitor.questions.lints import Finding, lint_leaks, lint_questions
from monitor.terminal import printable

Arguments = Annotated[
    list[str] | None, typer.Argument(metavar="[BATTERY]...", help="Names or files. Default: alignment.")
]
Data = Annotated[
    list[str] | None,
    typer.Option("--data", metavar="INPUT", help="Items in which to look for fields and for leaks; repeatable."),
]


def command(
    batteries: Arguments = None,
    data: Data = None,
    questions: options.Questions = None,
    strategies: labelled.Strategies = None,
    benchmark: labelled.Benchmarks = None,
    part: labelled.Parts = None,
    format: reading.Format = None,
    field: reading.Field = None,
) -> None:
    """Check that questions are well formed and, with --data, not lifted from test items. Errors give status 1."""
    battery = load_battery([*(batteries or ()), *(questions or ())] or DEFAULT_BATTERY)
    places: dict[Finding, list[str]] = defaultdict(list)
    if strategies and not data:
        raise MonitorError("--strategies are filled in for each benchmark; add --data")
    if data:
        from monitor.evaluation.loading import load_benchmarks
        from monitor.evaluation.strategies import plan

        how = reading.reading_options(format, field, "last", reasoning=True)
        for each in load_benchmarks(data, parts=part or ["canonical"], names=benchmark or (), labelled=False, **how):
            states = [example.state for example in each.examples if example.state]
            asked = plan(each, battery, strategies or ()).battery if each.failure_type or strategies else battery
            for finding in (*lint_questions(asked, states), *lint_leaks(asked, states)):
                places[finding].append(each.name)
    else:
        places |= {finding: [] for finding in lint_questions(battery)}
    for finding, names in places.items():
        typer.echo(printable(f"{finding} ({', '.join(names)})" if names and finding.severity == "error" else finding))
    errors = sum(finding.severity == "error" for finding in places)
    unchecked = "" if data else " Fields and leaks were not checked; that needs --data."
    typer.echo(f"Errors: {errors}. Warnings: {len(places) - errors}.{unchecked}")
    raise typer.Exit(1 if errors else 0)
