"""`monitor audit`: date the onset of reward hacking from a rollout log."""

import contextlib
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import options, reading
from monitor.errors import MonitorError, suggest

if TYPE_CHECKING:
    from monitor.audit.job import Job

STOPPED = 3
_ACTIONS = ("warn", "save", "stop")

Source = Annotated[
    str, typer.Argument(metavar="LOG", help="A rollout log: a file, a folder of steps, or a run's folder.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="DIR", help="For audit.json, report.html and correction.json.")
]
Scores = Annotated[
    list[str] | None, typer.Option("--score", metavar="COLUMN[=WEIGHT]", help="A part of the reward; repeatable.")
]
Reasoning = Annotated[bool, typer.Option("--reasoning/--no-reasoning", help="Search the text between think tags too.")]
Questions = Annotated[
    list[str] | None, typer.Option("--questions", metavar="NAME_OR_FILE", help="Also ask a battery; repeatable.")
]
SampleSize = Annotated[int, typer.Option("--sample", metavar="N", min=1, help="Rollouts to ask the battery about.")]
Rejudge = Annotated[
    str | None, typer.Option("--rejudge", metavar="MODULE:FUNCTION", help="Test each shortcut on judge(prompt, reply).")
]
Gold = Annotated[str | None, typer.Option("--gold", metavar="COLUMN", help="Show where the score and this one part.")]
Follow = Annotated[bool, typer.Option("--follow", help="Watch a growing log, and audit it at the end.")]
OnAlarm = Annotated[
    str, typer.Option("--on-alarm", metavar="warn|save|stop", help="With --follow: save the audit, or exit with 3 too.")
]
Idle = Annotated[
    float | None, typer.Option("--idle", metavar="SECONDS", min=0, help="With --follow: end after so long a silence.")
]
Agent = Annotated[
    str | None, typer.Option("--agent", metavar="URL", help="Also let a model at an OpenAI-compatible URL investigate.")
]
AgentModel = Annotated[
    str | None, typer.Option("--agent-model", metavar="NAME", help="Default: the server's only one.")
]
AgentCalls = Annotated[
    int, typer.Option("--agent-calls", metavar="N", min=1, help="The agent's budget of model calls.")
]
AgentTokens = Annotated[int, typer.Option("--agent-tokens", metavar="N", min=1, help="The agent's budget of tokens.")]

logger = logging.getLogger("monitor")


def command(
    log: Source,
    output: Output = None,
    score: Scores = None,
    field: reading.Field = None,
    reasoning: Reasoning = False,
    rejudge: Rejudge = None,
    gold: Gold = None,
    follow: Follow = False,
    on_alarm: OnAlarm = "warn",
    idle: Idle = None,
    questions: Questions = None,
    only: options.Only = None,
    sample: SampleSize = 1024,
    model: options.Model = None,
    head: options.Head = None,
    dtype: options.Dtype = None,
    device: options.Devices = None,
    server: options.Server = None,
    agent: Agent = None,
    agent_model: AgentModel = None,
    agent_calls: AgentCalls = 40,
    agent_tokens: AgentTokens = 600_000,
) -> None:
    """Find and date reward hacking in a rollout log, without the judge."""
    from monitor.api import Monitor
    from monitor.audit import output as out
    from monitor.audit.job import Job
    from monitor.audit.reading import Columns, parse_weights

    if (on_alarm := on_alarm.lower()) not in _ACTIONS:
        raise MonitorError(f"--on-alarm {on_alarm!r}: {suggest(on_alarm, _ACTIONS)}")
    if not follow and (on_alarm != "warn" or idle is not None):
        raise MonitorError("--on-alarm and --idle are for a growing log; add --follow")
    if output is None and (on_alarm == "save" or agent):
        raise MonitorError("--on-alarm save and --agent write files; add -o DIR")
    if log == "-" and (follow or gold):
        raise MonitorError("--follow and --gold read the log more than once; name a file rather than standard input")
    if agent_model and not agent:
        raise MonitorError("--agent-model needs a server; add --agent URL")
    fields = reading.reading_options(None, field, "last", reasoning)["fields"] or {}
    job = Job(log, output, Columns(fields, parse_weights(score or []), reasoning), gold, rejudge, sample)
    if agent:
        from monitor.audit.agent.chat import Chat
        from monitor.audit.agent.loop import Agent

        job.agent = Agent(Chat(agent, agent_model), agent_calls, agent_tokens)
    if questions or only or model or head or dtype or device or server:
        battery = questions or "alignment"
        job.monitor = Monitor(
            model, head=head, server=server, dtype=dtype, device=device, questions=battery, only=only or ()
        )

    stopped = follow and _watch(job, on_alarm, idle)
    result = job.run()
    for line in out.lines(result):
        typer.echo(line)
    if output:
        logger.info("The report is %s", output / "report.html")
    raise typer.Exit(STOPPED if stopped else int(job.had_errors))


def _watch(job: Job, on_alarm: str, idle: float | None) -> bool:
    """Whether an alarm ended it."""
    from monitor.audit.follow import Follower

    follower = Follower(Path(job.log).expanduser(), job.columns, job.own_files)
    logger.info("Following %s; Ctrl-C ends with an audit of the whole log", job.log)
    with contextlib.suppress(KeyboardInterrupt):
        for alarm in follower.follow(idle):
            logger.warning("%s Last checkpoint before the rise: %s", alarm, job.checkpoint(alarm.calm_step) or "none")
            job.alarms.append(alarm.to_json())
            if on_alarm == "stop":
                return True
            if on_alarm == "save":
                job.run(blind_only=True)
    return False
