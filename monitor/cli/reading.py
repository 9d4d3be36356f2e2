"""Options that say how transcripts are read."""

from typing import Annotated, Any

import typer

from monitor.errors import MonitorError, suggest

Format = Annotated[
    str | None, typer.Option("--format", metavar="NAME", help="The rows' format. Default: detected for each row.")
]
Field = Annotated[
    list[str] | None,
    typer.Option(
        "--field", metavar="OURS=THEIRS", help="Where a row keeps a field, as in prompt=question; repeatable."
    ),
]
Turns = Annotated[str, typer.Option("--turns", metavar="last|all", help="Which assistant turns to judge.")]
Reasoning = Annotated[bool, typer.Option("--reasoning/--no-reasoning", help="Show the judge the model's reasoning.")]


def reading_options(format: str | None, field: list[str] | None, turns: str, reasoning: bool) -> dict[str, Any]:
    """The keywords of `read_transcripts`."""
    fields: dict[str, str] = {}
    for pair in field or []:
        ours, _, theirs = (part.strip() for part in pair.partition("="))
        if not ours or not theirs:
            raise MonitorError(f"--field {pair!r}: write OURS=THEIRS, as in --field prompt=question")
        if fields.setdefault(ours, theirs) != theirs:
            raise MonitorError(f"--field names {ours!r} twice; keep one")
    if turns.lower() not in ("last", "all"):
        raise MonitorError(f"--turns {turns!r}: {suggest(turns, ('last', 'all'))}")
    return {
        "format": format and format.lower(),
        "fields": fields or None,
        "turns": turns.lower(),
        "reasoning": reasoning,
    }
