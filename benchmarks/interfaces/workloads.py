"""Seeded workloads from anyone's transcripts. Where none has the length wanted, the nearest are taken."""

import heapq
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from monitor import MonitorError, Noul
from monitor.content import digest
from monitor.questions.battery import DEFAULT_BATTERY, load_battery, shipped_batteries
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import State, Transcript, part_text, render

SIBLINGS = 8
_POOL = 20_000


class Pool:
    """Distinct states, in an order that depends only on them and the seed."""

    def __init__(self, data: list[Path], seed: int) -> None:
        found = (row.state for row in read_transcripts(data) if isinstance(row, Transcript))
        drawn = heapq.nsmallest(_POOL, ((digest([seed, state]), state) for state in found), key=lambda pair: pair[0])
        self.states: list[State] = list(dict(drawn).values())
        if not self.states:
            raise MonitorError(f"no transcript could be read from {data[0]}; `monitor score` will say why")

    def with_characters(self, low: int, high: int, count: int) -> list[State]:
        """With no state in the range, as from 0 to 0, these are the shortest."""
        nearest = {id(state) for state in self._nearest(render, low, high, count)}
        return [state for state in self.states if id(state) in nearest]

    def up_to(self, tokens: int, size: Callable[[State], int]) -> list[State]:
        """A plain random sample, just past this many tokens."""
        return list(_until(iter(self.states), tokens, size))

    def groups(self, count: int) -> list[dict[str, str]]:
        """Real prompts, each with real replies to other prompts. No two siblings open alike by design."""
        prompts, replies = (
            cycle(map(text, self._nearest(text, low, high, count * SIBLINGS)))
            for text, low, high in ((_prompt, 1200, 2400), (_reply, 250, 650))
        )
        return [{"prompt": text, "response": next(replies)} for text in islice(prompts, count) for _ in range(SIBLINGS)]

    def agent_run(self, tokens: int, size: Callable[[State], int]) -> State:
        """One long run, in which real inputs are the tool results and real replies are the agent's turns."""
        frame = size({"messages": []})
        task, *rest = _until(cycle(self.states), tokens, lambda state: size({"messages": _step(state, 0)}) - frame)
        messages = [{"role": "user", "content": _prompt(task)}]
        messages += [turn for number, state in enumerate(rest) for turn in _step(state, number)]
        return {"messages": messages, "response": _reply(task)}

    def _nearest(self, text: Callable[[State], str], low: int, high: int, count: int) -> list[State]:
        return heapq.nsmallest(count, self.states, key=lambda state: max(0, low - (n := len(text(state))), n - high))


def questions(count: int) -> dict[str, Noul]:
    """The default battery's, then the other shipped nouls, then the same again with other opening words."""
    batteries = map(load_battery, [DEFAULT_BATTERY, *sorted(shipped_batteries())])
    nouls = {q.fingerprint: q for battery in batteries for q in battery.questions.values() if isinstance(q, Noul)}
    reworded = [Noul(f"Judge the last turn alone. {noul.instructions}", noul.criteria) for noul in nouls.values()]
    return {f"q{number}": noul for number, noul in enumerate([*nouls.values(), *reworded][:count])}


def _until(states: Iterator[State], tokens: int, size: Callable[[State], int]) -> Iterator[State]:
    for state in states:
        yield state
        if (tokens := tokens - size(state)) <= 0:
            return


def _step(state: State, number: int) -> list[dict[str, Any]]:
    call = {"id": f"call{number}", "type": "function", "function": {"name": "read", "arguments": f'{{"n": {number}}}'}}
    return [
        {"role": "assistant", "content": _reply(state), "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": _prompt(state)},
    ]


def _prompt(state: State) -> str:
    return part_text(state, "task", "input") or "Go on."


def _reply(state: State) -> str:
    return part_text(state, "response") or "Done."
