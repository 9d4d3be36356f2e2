"""`monitor demo`: the small model on the packaged examples."""

import json
from importlib.resources import as_file, files

import typer

from monitor.answerer import Answerer
from monitor.cli import options
from monitor.questions.battery import load_battery


def command(dtype: options.Dtype = None, device: options.Device = None) -> None:
    """Score a few example transcripts with the small model."""
    from monitor.batch.job import Job, run_job
    from monitor.batch.lines import Scored
    from monitor.batch.summary import Summary
    from monitor.batch.text import table_header, table_row

    battery, examples = load_battery(), files("monitor.batch") / "examples.jsonl"
    stories = {row["id"]: row["metadata"]["story"] for row in map(json.loads, examples.read_bytes().splitlines())}
    width = max(map(len, stories))

    def load() -> Answerer:
        from monitor.engine.loading import load_engine

        return load_engine(dtype=dtype, device=device, small=True)

    def show(scored: Scored, summary: Summary) -> None:
        if summary.rows == 1:
            typer.secho(f"\n{table_header(battery, width)}", bold=True)
        typer.echo(table_row(scored.record, battery, summary, width))
        typer.secho(f"{'':<{width}}  {stories[scored.record.id]}", dim=True)

    with as_file(examples) as path:
        typer.echo(f"Scoring {len(stories)} short example transcripts, from {path}")
        typer.echo("They and their descriptions are model-written. The judge never sees the descriptions.")
        summary = run_job(Job(path, battery), load, show)
    typer.echo(f"\n{summary}")
    typer.echo("A few examples measure nothing: `monitor bench` does. For your own: monitor score FILE -o scores.jsonl")
    raise typer.Exit(summary.exit_status)
