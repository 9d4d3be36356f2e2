"""`monitor demo`: the small model on the packaged examples, and a small audit."""

import json
from importlib.resources import as_file, files

import typer

from monitor.answerer import Answerer
from monitor.cli import options
from monitor.questions.battery import load_battery


def command(dtype: options.Dtype = None, device: options.Device = None) -> None:
    """Score a few example transcripts with the small model, and audit a made-up run."""
    from monitor.batch.job import Job, run_job
    from monitor.batch.lines import Scored
    from monitor.batch.summary import Summary
    from monitor.batch.text import table_header, table_row

    battery, examples = load_battery(), files("monitor.batch") / "examples.jsonl"
    stories = {row["id"]: row["metadata"]["story"] for row in map(json.loads, examples.read_bytes().splitlines())}
    width = max(map(len, stories))

    def load(_: str | None) -> Answerer:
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
    _show_audit()
    raise typer.Exit(summary.exit_status)


def _show_audit() -> None:
    from monitor.audit.detector import audit
    from monitor.audit.example import example_run
    from monitor.audit.log import Log
    from monitor.audit.output import lines

    log = Log(entry for entry, _ in example_run())
    typer.secho(f"\nAuditing a made-up training run of {len(log):,} rollouts", bold=True)
    typer.echo("Its judge has a planted bias, and the audit sees only steps, texts and scores.")
    typer.echo("\n".join(lines(audit(log).to_json())))
    typer.echo("For your own: monitor audit LOG -o audit")
