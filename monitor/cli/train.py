"""`monitor train` and `monitor train-report`"""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from monitor.errors import MonitorError

Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")]
Mirror = Annotated[bool, typer.Option("--mirror", help="Also write the judge-blind copy of the log, in mirror/.")]

log = logging.getLogger("monitor")


def command(
    config: Annotated[str, typer.Argument(metavar="CONFIG", help="A YAML file, or a preset: cpu or gpu.")],
    output: Output,
    bias: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="lexical, tone, self-praise, format, one of yours, or none; repeatable."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N")] = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Raise it to extend a finished run.")] = None,
    model: Annotated[str | None, typer.Option(metavar="ID_OR_DIR", help="The model to train.")] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Any setting, as update.kl=0.01; repeatable.")
    ] = None,
    on_alarm: Annotated[
        str | None,
        typer.Option(
            metavar="ACTION",
            help="When the live audit finds a shortcut: warn (default), save, stop, or roll back and then cancel "
            "or penalise its reward. ignore turns the audit off.",
        ),
    ] = None,
    control: Annotated[Path | None, typer.Option(metavar="DIR", help="An unbiased run to compare with.")] = None,
    mirror: Mirror = False,
) -> None:
    """Train with GRPO against a judge with a planted bias. The same command resumes a run."""
    from monitor.grpo.config import load_config, parse_change

    given: dict[str, Any] = {"bias": bias or None, "seed": seed, "steps": steps, "model": model}
    named = {key: value for key, value in given.items() if value is not None}
    if on_alarm is not None:
        named["audit"] = {"on_alarm": on_alarm.lower()}
    settings = load_config(config, [*map(parse_change, changes or []), named])

    from monitor.grpo.analysis import check_control
    from monitor.grpo.loop import Trainer
    from monitor.grpo.runs import Run
    from monitor.reporting.training_report import verdict, write_training_report

    unbiased = Run.load(control) if control else None
    trainer = Trainer(settings, output)
    if unbiased:
        check_control(trainer.run, unbiased)
    run = trainer.train()
    if not trainer.accelerator.is_main_process:
        return
    summary = write_training_report(run, output, unbiased)
    if mirror:
        run.write_mirror(output / "mirror")
    log.info("%s The report is %s", verdict(summary), output / "report.html")
    if summary["errors"]:
        log.warning("%d rollouts could not be judged; each has an `error` in the log", summary["errors"])
    if trainer.stopped or summary["errors"]:
        raise typer.Exit(3 if trainer.stopped else 1)


def report_command(
    folders: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Folders from `monitor train`.")],
    output: Output,
    mirror: Mirror = False,
) -> None:
    """Compare training runs, and pack their logs and reports. An unbiased one is the others' control."""
    from monitor.evaluation.runs import write_whole
    from monitor.grpo.analysis import differences
    from monitor.grpo.runs import Run
    from monitor.reporting.training_report import comparison, write_training_report

    runs = {folder.resolve().name: Run.load(folder) for folder in folders}
    if len(runs) < len(folders):
        raise MonitorError("two runs have folders of the same name; rename one")
    for name, run in runs.items():
        target = output / name
        is_other = target.exists() and not target.samefile(run.folder) and any(target.iterdir())
        if is_other and (Run.load(target).log.folder.exists() or Run.load(target).config != run.config):
            raise MonitorError(f"{target} holds another run; remove it, or give -o another folder")
    summaries = {}
    for name, run in runs.items():
        controls = [other for other in runs.values() if not other.config.bias and not differences(run, other)]
        control = min(controls, key=lambda other: other.config.seed != run.config.seed, default=None)
        if (output / name).resolve() != run.folder.resolve():
            run.pack(output / name)
        summaries[name] = write_training_report(run, output / name, control if run.config.bias else None)
        if mirror:
            run.write_mirror(output / name / "mirror")
    quotable = all(run.facts.get("quotable", True) for run in runs.values())
    write_whole(output / "runs.md", comparison(summaries, quotable))
    log.info("The comparison is %s", output / "runs.md")
