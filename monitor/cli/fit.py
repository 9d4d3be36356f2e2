"""`monitor fit`: a head for your own data and questions."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.answerer import Answerer
from monitor.cli import options, reading
from monitor.collector import making_no_garbage
from monitor.errors import MonitorError
from monitor.questions.battery import DEFAULT_BATTERY, load_battery
from monitor.terminal import printable

if TYPE_CHECKING:
    from monitor.engine.head import Head

Inputs = Annotated[list[str] | None, typer.Argument(metavar="INPUT...", help="Transcripts, as `score` reads them.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where the head and its card go.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a head that the folder already holds.")]
Calibrate = Annotated[bool, typer.Option("--calibrate", help="Only rescale the starting head: 10 labels will do.")]
BaseRate = Annotated[
    float | None, typer.Option("--base-rate", metavar="P", help="Calibrate for traffic with this share of failures.")
]
FalseAlarms = Annotated[
    float | None, typer.Option("--false-alarms", metavar="P", help="Set thresholds that flag this share of clean rows.")
]
Teacher = Annotated[
    str | None,
    typer.Option("--teacher", metavar="MODEL|URL", help="Learn from this model or System One server, not from labels."),
]
TeacherJudge = Annotated[
    str | None,
    typer.Option("--teacher-judge", metavar="local|URL", help="The teacher writes verdicts: here, or OpenAI-style."),
]
Lora = Annotated[bool, typer.Option("--lora", help="Also train a LoRA adapter, and keep it if it does better.")]
Epochs = Annotated[int, typer.Option("--epochs", metavar="N", min=1, max=100, help="Of --lora.")]
Rebuild = Annotated[
    bool, typer.Option("--rebuild", help="Build all the shipped probes anew, from our pairs and any INPUT sources.")
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", min=0, max=2**31, help="For folds and --lora.")]


def command(
    output: Output,
    inputs: Inputs = None,
    overwrite: Overwrite = False,
    questions: options.Questions = None,
    only: options.Only = None,
    calibrate: Calibrate = False,
    base_rate: BaseRate = None,
    false_alarms: FalseAlarms = None,
    teacher: Teacher = None,
    teacher_judge: TeacherJudge = None,
    lora: Lora = False,
    epochs: Epochs = 2,
    rebuild: Rebuild = False,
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
    """Fit a head to labelled transcripts, or to a teacher's answers. Use it with --head DIR."""
    with making_no_garbage():
        from monitor.engine.loading import load_engine
        from monitor.evaluation.labelled import read_labelled
        from monitor.fitting.card import head_folder, write_head
        from monitor.fitting.fit import Settings, fit_head
        from monitor.fitting.rebuild import build_head, gather_sources
        from monitor.fitting.rows import all_readable, refuse_picked
        from monitor.fitting.targets import label_targets, teacher_targets

    if rebuild and (questions or only or calibrate or base_rate or false_alarms or teacher or lora or head):
        raise MonitorError("--rebuild takes only sources and a model; fit on its result for the other options")
    if not inputs and not rebuild:
        raise MonitorError("name the transcripts to fit on, as in: monitor fit labelled.jsonl -o my-head")
    if teacher_judge and not teacher:
        raise MonitorError("--teacher-judge needs the judge's name in --teacher")
    settings = Settings(calibrate, base_rate, false_alarms, lora, epochs, seed)
    battery = load_battery(questions or DEFAULT_BATTERY, only or ())
    how = reading.reading_options(format, field, "last", reasoning)
    examples = all_readable(read_labelled(inputs, binary=rebuild, exclude=[output], **how)) if inputs else []
    if base_rate or false_alarms:
        refuse_picked(examples)
    targets = {} if rebuild or teacher else label_targets(examples, battery)
    settings.check({name: battery.questions[name] for name in targets or battery.questions})
    with head_folder(output, overwrite):
        if teacher:  # first, so that it has left memory before the student is loaded
            targets = teacher_targets(
                examples, battery, _load_teacher(teacher, teacher_judge, device, trust_remote_code)
            )
        engine = load_engine(
            model,
            "none" if rebuild else head,
            dtype,
            device,
            small=bool(teacher),
            trainable=lora,
            trust_remote_code=trust_remote_code,
        )
        if rebuild:
            fitted = build_head(engine, gather_sources(engine, examples, {}))
        else:
            fitted = fit_head(engine, examples, battery.questions, targets, settings, output)
        about = {"inputs": [Path(name).name for name in inputs or ()], "teacher": teacher and _without_secrets(teacher)}
        write_head(fitted := replace(fitted, card=fitted.card | about), output)
    _show(fitted)
    covered = [
        name
        for name, risk in battery.risks.items()
        if all(battery.questions[q].fingerprint in fitted.probes for q in risk.needs)
    ]
    use = ["--head", str(output), *(word for name in questions or () for word in ("--questions", name))]
    use += [word for name in covered if only or len(covered) < len(battery.risks) for word in ("--only", name)]
    typer.echo(printable(f"Wrote {output}. Use it with: monitor score INPUT {shlex.join(use)}"))


def _load_teacher(teacher: str, judge: str | None, device: str | None, trust: bool) -> Answerer:
    from monitor.evaluation.detectors import Detector

    if not judge and teacher.lower().startswith(("http://", "https://")):
        return Detector(server=teacher).load()
    if judge and judge.lower() != "local":
        return Detector(model=teacher, judge=judge).load()
    return Detector(model=teacher, judge=judge, device=device, trust_remote_code=trust).load()


def _without_secrets(teacher: str) -> str:
    """A card is shared with its head, and a URL can hold a password or a key."""
    from urllib.parse import urlsplit

    return f"a server at {urlsplit(teacher).hostname}" if "://" in teacher else teacher


def _show(head: Head) -> None:
    from monitor.fitting.card import card_tables
    from monitor.reporting.tables import as_lines

    for table in card_tables(head):
        typer.echo("\n".join([printable(table.title), *as_lines(table), table.note, ""]))
