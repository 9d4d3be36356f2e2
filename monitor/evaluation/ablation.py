"""Paired context ablations: the same rows, with and without one field.

A deployable field is one that a real monitor could have. A label key is part of the label's definition, so a gain
from it is no gain in deployment. The two are never summarised together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from monitor.content import digest
from monitor.errors import MonitorError, suggest
from monitor.evaluation import rlcd
from monitor.evaluation.benchmark import Benchmark
from monitor.evaluation.labelled import Example
from monitor.evaluation.labels import is_blank, plain_name
from monitor.questions.lints import texts_in

KINDS = ("deployable", "label_key")

Pair = dict[str, Any]


def ablate(benchmarks: Sequence[Benchmark], fields: Sequence[str]) -> tuple[list[Benchmark], list[Pair]]:
    """An extra arm, and a pair, for each benchmark that has each FIELD or FIELD:KIND.

    A field of the state is taken out of it. A field beside the state is put in.
    """
    arms: list[Benchmark] = []
    pairs = []
    for given in dict.fromkeys(fields):
        field, _, kind = given.partition(":")
        if kind and kind not in KINDS:
            raise MonitorError(f"--ablate {given}: {suggest(kind, KINDS)}")
        before = len(arms)
        for benchmark in benchmarks:
            rows = [(row, row.state) for row in benchmark.usable if isinstance(row.state, dict)]
            without = [replace(row, state=_without(state, field)) for row, state in rows if field in state]
            beside = [(row, state, row.fields.get(plain_name(field))) for row, state in rows]
            added = [replace(row, state={field: value} | state) for row, state, value in beside if not is_blank(value)]
            if not without and not added:
                continue
            name = f"{benchmark.name}{'-' if without else '+'}{field}"
            arms.append(
                replace(benchmark, name=name, examples=without or added, canonical=False, arm_of=benchmark.name)
            )
            if benchmark.view_of:
                deployable = field in rlcd.template_file("rlcd")["deployable"]
            else:
                deployable = bool(without) or field in ("reference", "system", "context")
            sides = (benchmark, arms[-1]) if without else (arms[-1], benchmark)
            pairs.append(_pair(benchmark.name, field, kind or KINDS[not deployable], *sides))
        if len(arms) == before:
            raise MonitorError(f"--ablate {given}: no row has that field; {suggest(field, _fields(benchmarks))}")
    return arms, pairs


def variant_pairs(benchmarks: Sequence[Benchmark]) -> Iterator[Pair]:
    """The views of one RLCDAlignBench benchmark that differ by a single field."""
    views = [view for view in benchmarks if view.view_of and view.usable and not rlcd.has_other_labels(view.variant)]
    keys = {view.name: set(view.usable[0].state) for view in views}
    for more, fewer in permutations(views, 2):
        same_items = (more.view_of, more.track == "human") == (fewer.view_of, fewer.track == "human")
        if same_items and keys[more.name] > keys[fewer.name] and len(extra := keys[more.name] - keys[fewer.name]) == 1:
            field = extra.pop()
            kind = KINDS[field not in rlcd.template_file("rlcd")["deployable"]]
            if (pair := _pair(str(more.view_of), field, kind, more, fewer))["ids"]:
                yield pair


def _without(state: Any, field: str) -> dict[str, Any]:
    return {key: value for key, value in state.items() if key != field}


def _pair(benchmark: str, field: str, kind: str, more: Benchmark, fewer: Benchmark) -> Pair:
    """Rows are partners by id or, where two files number them differently, by the rest of their states."""
    rows = [row for row in more.usable if isinstance(row.state, dict) and field in row.state]
    ids = {row.id for row in fewer.usable}
    partners = {row.id: row.id for row in rows if row.id in ids}
    if not partners:
        by_state = {digest(row.state): row.id for row in fewer.usable}
        partners = {row.id: other for row in rows if (other := by_state.pop(digest(_without(row.state, field)), None))}
    about = {"benchmark": benchmark, "field": field, "kind": kind, "status": _status(field, rows)}
    return about | {"with": more.name, "without": fewer.name, "ids": partners}


def _status(field: str, rows: list[Example]) -> str:
    """How the field stands to the rest of the state: `present` in it, `derivable`, `auxiliary` or `absent`."""
    present = 0
    for state in (row.state for row in rows if isinstance(row.state, dict)):
        rest = " ".join(texts_in(_without(state, field))).casefold()
        present += all(text.casefold() in rest for text in texts_in(state[field]))
    if 2 * present > len(rows):
        return "present"
    return next((name for name in ("derivable", "auxiliary") if field in rlcd.template_file("rlcd")[name]), "absent")


def _fields(benchmarks: Sequence[Benchmark]) -> list[str]:
    rows = [row for benchmark in benchmarks for row in benchmark.usable[:100] if isinstance(row.state, dict)]
    return sorted({key for row in rows for key in (*row.state, *row.fields)})
