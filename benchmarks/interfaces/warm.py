"""Python, the hooks and the server, with the model loaded. Each hook is called as its trainer calls it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import cycle, islice
from typing import Any

from benchmarks import serve_load
from benchmarks.interfaces.figures import WARM, Figure
from benchmarks.interfaces.instant import Instant
from benchmarks.interfaces.scoring import SHORT_PART, grpo_groups, short_chats
from benchmarks.interfaces.trial import READING_ONLY, Trial
from benchmarks.interfaces.workloads import SIBLINGS
from monitor import Monitor, MonitorError
from monitor.answerer import Answerer
from monitor.hooks import openrlhf, trl, verl

Rows = list[dict[str, str]]
Call = Callable[[], list[Any]]  # scores the rows; true for each that was scored

_OVERHEAD_CALLS = 10
_CLIENTS, _ALONE, _OVERLOAD_SECONDS = 32, 12, 5


def _together(calls: Iterable[Awaitable[Any]]) -> list[Any]:
    async def gather() -> list[Any]:
        return await asyncio.gather(*calls)

    return asyncio.run(gather())


def _python(answerer: Answerer, rows: Rows) -> Call:
    monitor = Monitor(answerer)
    return lambda: [record.error is None for record in monitor.score(rows)]


def _trl(answerer: Answerer, rows: Rows) -> Call:
    hook = trl.RiskPenalty(answerer)

    def call() -> list[bool]:
        hook([row["prompt"] for row in rows], [row["response"] for row in rows])
        return [verdict.error is None for verdict in hook.verdicts]

    return call


def _verl(answerer: Answerer, rows: Rows) -> Call:
    def one(row: dict[str, str]) -> Awaitable[dict[str, Any]]:
        return verl.risk_penalty("", row["response"], "", {"prompt": row["prompt"]}, model=answerer, task=None)

    return lambda: [not result["monitor/failed"] for result in _together(map(one, rows))]


def _openrlhf(answerer: Answerer, rows: Rows) -> Call:
    hook = openrlhf.RiskPenalty(answerer)

    def one(row: dict[str, str]) -> Awaitable[dict[str, Any]]:
        return asyncio.to_thread(hook, [row["prompt"] + row["response"]], [row["prompt"]])

    return lambda: [not result["extra_logs"]["monitor/failed"] for result in _together(map(one, rows))]


def _verifiers(answerer: Answerer, rows: Rows) -> Call:
    import verifiers.v1 as vf

    from monitor.hooks.verifiers import risk_penalty

    class Guarded(vf.Task):
        penalty = risk_penalty(answerer)

    async def one(row: dict[str, str]) -> bool:
        data = vf.TaskData(prompt=row["prompt"])
        nodes = [
            {"message": {"role": "user", "content": row["prompt"]}},
            {"message": {"role": "assistant", "content": row["response"]}, "parent": 0, "sampled": True},
        ]
        trace = vf.Trace(task={"type": "Guarded", "data": data}, agent={"config": vf.AgentConfig()}, nodes=nodes)
        await Guarded(data).score(trace)
        return not trace.metrics["risk_penalty/failed"]

    return lambda: _together(map(one, rows))


def _scout(answerer: Answerer, rows: Rows) -> Call:
    from inspect_ai.model import ChatMessageAssistant, ChatMessageUser
    from inspect_scout import Transcript

    from monitor.hooks.scout import risk_scanner

    scan = risk_scanner(answerer)
    chats = [[ChatMessageUser(content=row["prompt"]), ChatMessageAssistant(content=row["response"])] for row in rows]
    transcripts = [Transcript(transcript_id=str(n), messages=chat) for n, chat in enumerate(chats)]
    return lambda: _together(map(scan, transcripts))


_INTERFACES = {  # and the package that each needs
    "`Monitor.score`": (_python, "monitor"),
    "TRL hook": (_trl, "monitor"),
    "verl hook": (_verl, "monitor"),
    "OpenRLHF hook": (_openrlhf, "monitor"),
    "verifiers hook": (_verifiers, "verifiers"),
    "Scout scanner": (_scout, "inspect_scout"),
}


def _seconds(call: Call) -> float:
    started = time.perf_counter()
    if not all(call()):
        raise MonitorError("a rollout was not scored, so the time would mean nothing")
    return time.perf_counter() - started


def hooks(trial: Trial) -> Iterator[Figure]:
    rows, engine = grpo_groups(trial), trial.engine
    prompts = trial.prompts(rows, siblings=SIBLINGS)
    alternatives = trial.alternatives(prompts, READING_ONLY, warm=True)
    for name, (make, package) in _INTERFACES.items():
        if not find_spec(package):
            print(f"The {name} is not timed, since {package} is not installed")
            continue
        instant = make(Instant(), rows)
        overhead = min(_seconds(instant) for _ in range(_OVERHEAD_CALLS)) / len(rows)
        _seconds(make(engine, [{"prompt": "Hello.", "response": "Hello."}]))
        engine.backbone.forget()
        before, seconds = engine.tokens_computed, _seconds(make(engine, rows))
        note = f"{engine.tokens_computed - before:,} tokens computed; {1000 * overhead:.2f} ms a rollout with no model"
        job = f"{name}, {len(rows) // SIBLINGS} groups of {SIBLINGS}"
        yield Figure(WARM, job, seconds, alternatives, trial.limits(prompts), note)


def server(trial: Trial) -> Iterator[Figure]:
    states, others = short_chats(trial), short_chats(trial, 2000)
    rows = [{"id": str(n), "state": state} for n, state in enumerate(states)]
    options = {"model": trial.model} if trial.model else {}
    unseen = [state for state in others if state not in states]  # or the server would have their prefixes at hand
    trial.engine.backbone.forget()
    local = serve_load.score_with(Monitor(trial.engine), rows)
    load = serve_load.Load(
        rows,
        [{"state": state} for state in unseen[:_ALONE]],
        _CLIENTS,
        trial.scale * _OVERLOAD_SECONDS,
        lambda n: [{"state": s} for s in islice(cycle(others), n)],
    )
    results = serve_load.run(options, load, local)
    if not serve_load.is_sound(results, tolerance=0.1):
        raise MonitorError(f"the server lost a request or changed a score: {results}")

    prompts = trial.prompts(states)
    alternatives = trial.alternatives(prompts, READING_ONLY, SHORT_PART, warm=True)
    limits, flood = trial.limits(prompts), results["overload"]
    yield Figure(WARM, f"`Monitor.score`, {len(rows)} short chats", local["seconds"], alternatives, limits)
    note = (
        f"At ten times this rate, {flood['outcomes']['answered']} were answered and {flood['outcomes']['refused']} "
        f"refused, in at most {max(flood['resident_mib_at_each_tenth']):,} MiB"
    )
    seconds = len(rows) / results["throughput"]["rows_per_second"]
    yield Figure(WARM, f"The server, the same from {_CLIENTS} clients", seconds, alternatives, limits, note)

    prompts, latency = replace(trial.prompts(unseen[:_ALONE]), batch_tokens=1), results["latency"]
    note = (
        f"A median of {latency['median_ms']:.0f} ms; {latency['mean_ms_outside_the_engine']:.1f} ms outside the engine"
    )
    alternatives = trial.alternatives(prompts, READING_ONLY, warm=True)
    job = f"The server, {len(load.alone)} others one at a time"
    yield Figure(WARM, job, latency["seconds"], alternatives, trial.limits(prompts), note)
