"""`monitor score`: a record for each transcript."""

import os
import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from monitor.answerer import Answerer
from monitor.api import Monitor
from monitor.cli import options, reading
from monitor.questions.battery import DEFAULT_BATTERY, load_battery

Inputs = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, folders, hf:// datasets, or - for standard input.")
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="OUT.jsonl", help="Write records here. A second run resumes the first."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Discard what the output holds, and start afresh.")]
Threshold = Annotated[
    float | None, typer.Option("--threshold", metavar="P", help="Flag risks from here up. Default: the head's, or 0.5.")
]
Sample = Annotated[
    int | None, typer.Option("--sample", metavar="N", help="Score a random pilot, and project the whole job's time.")
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="Which pilot --sample draws.")]
Top = Annotated[int | None, typer.Option("--top", metavar="N", help="Score only the N riskiest of --ranked-by.")]
RankedBy = Annotated[
    Path | None, typer.Option("--ranked-by", metavar="SCORES", help="An earlier score file of the same input.")
]
Ray = Annotated[bool, typer.Option("--ray", help="Run the model on the Ray cluster in RAY_ADDRESS, or a local one.")]
RayWorkers = Annotated[
    int | None,
    typer.Option("--ray-workers", metavar="N", min=1, help="Implies --ray. Default: one for each GPU, or 4 CPUs."),
]

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def command(
    inputs: Inputs,
    output: Output = None,
    overwrite: Overwrite = False,
    questions: options.Questions = None,
    only: options.Only = None,
    threshold: Threshold = None,
    sample: Sample = None,
    seed: Seed = 0,
    top: Top = None,
    ranked_by: RankedBy = None,
    format: reading.Format = None,
    field: reading.Field = None,
    turns: reading.Turns = "last",
    reasoning: reading.Reasoning = True,
    model: options.Model = None,
    head: options.Head = None,
    dtype: options.Dtype = None,
    device: options.Devices = None,
    server: options.Server = None,
    ray: Ray = False,
    ray_workers: RayWorkers = None,
    trust_remote_code: options.TrustRemoteCode = False,
) -> None:
    """Score transcripts. Without -o: a table on a terminal, and JSON lines in a pipe."""
    from monitor.batch.display import Display
    from monitor.batch.job import Job, run_job
    from monitor.transcripts.reader import count_rows

    battery = load_battery(questions or DEFAULT_BATTERY, only or ())
    job = Job(
        inputs,
        battery,
        None if str(output) == "-" else output,
        reading.reading_options(format, field, turns, reasoning),
        overwrite=overwrite,
        threshold=threshold,
        sample=sample,
        seed=seed,
        top=top,
        ranked_by=ranked_by,
        also_read=questions or (),
    )
    display = Display(battery, None if job.output else "table" if not output and sys.stdout.isatty() else "jsonl")
    loaded = ExitStack()

    def load(earlier_dtype: str | None) -> Answerer:
        display.total = sample or top
        if not display.total and job.reading["turns"] == "last":
            display.total = count_rows(inputs, exclude=job.excluded)
        monitor = Monitor(
            model,
            head=head,
            server=server,
            ray=ray_workers or ray,
            dtype=dtype or (None if server else earlier_dtype),
            device=device,
            questions=battery,
            trust_remote_code=trust_remote_code,
        )
        return loaded.enter_context(monitor).answerer

    try:
        # Standard output is for records alone, and Ray reports a lost worker there.
        with redirect_stdout(sys.stderr), loaded:
            try:
                summary = run_job(job, load, display.show)
            finally:
                display.clear()
    except KeyboardInterrupt:
        again = f"; run it again{' without --overwrite' if overwrite else ''} to resume" if job.output else ""
        typer.echo(f"Interrupted{again}.", err=True)
        raise typer.Exit(_INTERRUPTED) from None
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit would complain
        raise typer.Exit(_PIPE_CLOSED) from None
    typer.echo(f"\n{summary}", err=True)
    raise typer.Exit(summary.exit_status)
