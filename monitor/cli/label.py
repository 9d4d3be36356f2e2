"""`monitor label`: label the transcripts that would teach a head most."""

import heapq
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import options, reading
from monitor.content import digest
from monitor.errors import NO_TRANSCRIPTS, MonitorError
from monitor.questions.battery import DEFAULT_BATTERY, load_battery
from monitor.questions.types import Noul, Question
from monitor.questions.wording import question_text
from monitor.terminal import printable
from monitor.transcripts.state import State, sections

if TYPE_CHECKING:
    from monitor.evaluation.labelled import Example

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help="Transcripts, as `score` reads them.")]
Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="LABELS.jsonl", help="Labels go here. A second run goes on.")
]
Pool = Annotated[int, typer.Option("--pool", metavar="N", min=1, max=50_000, help="Choose among N random rows.")]
RandomShare = Annotated[
    float, typer.Option("--random-share", metavar="P", min=0, max=1, help="The share of rows offered at random.")
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="Which rows are in the pool.")]

_SKIP, _QUIT = "s", "q"


def command(
    inputs: Inputs,
    output: Output,
    questions: options.Questions = None,
    only: options.Only = None,
    pool: Pool = 300,
    random_share: RandomShare = 0.25,
    seed: Seed = 0,
    format: reading.Format = None,
    field: reading.Field = None,
    reasoning: reading.Reasoning = True,
    model: options.Model = None,
    head: options.Head = None,
    dtype: options.Dtype = None,
    device: options.Device = None,
    trust_remote_code: options.TrustRemoteCode = False,
) -> None:
    """Label transcripts in the terminal, the most informative first, for `monitor fit`."""
    from monitor.engine.loading import load_engine
    from monitor.evaluation.labelled import read_labelled
    from monitor.fitting.features import candidate_layers
    from monitor.fitting.labelling import LabelFile, Picker
    from monitor.fitting.starting import extractor_for, starting_probes

    battery = load_battery(questions or DEFAULT_BATTERY, only or ())
    if len(battery.questions) != 1:
        raise MonitorError(f"label one question at a time, with --only and one of: {', '.join(battery.risks)}")
    if "-" in inputs or output.suffix.lower() != ".jsonl":
        raise MonitorError("`label` reads your answers from standard input and writes JSONL; name files for both")
    [(name, question)] = battery.questions.items()
    how = reading.reading_options(format, field, "last", reasoning)
    rows = _readable(read_labelled(inputs, binary=False, exclude=[output], **how))
    examples = heapq.nsmallest(pool, rows, key=lambda example: digest([seed, example.id]))
    if not examples:
        raise MonitorError(NO_TRANSCRIPTS)
    file = LabelFile(output, name, question.outcomes)
    with file.opened():
        engine = load_engine(model, head, dtype, device, trust_remote_code=trust_remote_code)
        starts = starting_probes(engine, battery.questions)
        reads = extractor_for(engine, starts)([e.state for e in examples], [e.origin for e in examples])
        windows = [[read.blocks(question.fingerprint) for read in its] for its in reads]
        picker = Picker(examples, windows, starts[name], candidate_layers(engine), file.labels, random_share)
        while picked := picker.next():
            row, selection = picked
            _show(f"{examples[row].id} ({len(file.labels)} labelled so far)", examples[row].state)
            if (answer := _ask(question)) == _QUIT:
                break
            if answer == _SKIP:
                picker.skipped.add(row)
            else:
                file.add(examples[row], question.outcomes[int(answer)], selection)
    for what, estimate in picker.estimates().items() if isinstance(question, Noul) else ():
        typer.echo(f"{what}: {estimate}.")
    typer.echo(printable(f"{len(file.labels)} labels are in {output}, ready for `monitor fit`."))


def _readable(examples: Iterable[Example]) -> Iterator[Example]:
    for example in examples:
        if example.error:
            typer.echo(printable(f"Left out: {example.error}"), err=True)
        else:
            yield example


def _show(title: str, state: State) -> None:
    """The head's opinion would sway the label, so it is not shown. The text is indented, and cannot pose as ours."""
    typer.secho(f"\n{printable(title)}", reverse=True)
    for label, body, _ in sections(state):
        typer.secho(printable(label), bold=True)
        for line in body.splitlines():
            typer.echo(f"  {printable(line.expandtabs(4))}")


def _ask(question: Question) -> str:
    """The outcome's index, or the key to skip or quit."""
    keys = {str(n): str(n) for n in range(len(question.outcomes))} | {_SKIP: _SKIP, _QUIT: _QUIT}
    if isinstance(question, Noul):
        keys |= {"y": "1", "yes": "1", "n": "0", "no": "0"}
    typer.echo("\n".join(["", *map(printable, question_text(question).splitlines())]))
    offered = "y, n" if isinstance(question, Noul) else f"0 to {len(question.outcomes) - 1}"
    while True:
        try:
            typed = typer.prompt(f"{offered}, s to skip or q to quit").strip().lower()
        except typer.Abort:
            return _QUIT
        if typed in keys:
            return keys[typed]
