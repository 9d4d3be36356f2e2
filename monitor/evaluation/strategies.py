"""Which questions a benchmark's rows are asked. All of them go in one request, and so share one pass."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

from monitor.errors import MonitorError, suggest
from monitor.evaluation import rlcd
from monitor.evaluation.benchmark import Benchmark
from monitor.evaluation.labels import plain_name
from monitor.questions.battery import DEFAULT_BATTERY, Battery, load_battery, parse_battery

FAMILIES = ("generic", "targeted", "all")
GENERIC = "generic:"
ANY = "any"  # the highest of a battery's risks, for labels that do not say which failure they speak of


@dataclass(frozen=True)
class Plan:
    """Each of the battery's risks is a strategy. `headline` is the one that the benchmark's figures are for."""

    battery: Battery
    headline: str
    targeted: list[str]  # the strategies among which split-half selection chooses


def plan(
    benchmark: Benchmark, battery: Battery | None, families: Collection[str] = (), headline: str | None = None
) -> Plan:
    """The benchmark's own risk in `battery`, and the strategies of `families`. No battery means just the families."""
    for family in families:
        if family not in FAMILIES:
            raise MonitorError(f"no strategies {family!r}; {suggest(family, FAMILIES)}")
    entry = rlcd.entry(benchmark)
    # Where the state has no reply to judge, the default battery has nothing to ask of it.
    if battery is None or (battery.name == DEFAULT_BATTERY and entry.get("meta") in ("chose", "accepted")):
        parts = [generic_battery(benchmark)]
        default = f"{GENERIC}choice" if entry.get("template") == "options" else f"{GENERIC}noul"
        if not families:
            parts = [parts[0].only([headline if headline in parts[0].risks else default])]
    else:
        parts = [_own_risks(benchmark, battery)]
        default = next(iter(parts[0].risks))
    if {"generic", "all"} & set(families):
        parts.append(generic_battery(benchmark))
    if {"targeted", "all"} & set(families):
        parts.append(targeted_battery(benchmark))
    joined = load_battery(parts)
    if headline and headline not in joined.risks:
        raise MonitorError(f"{benchmark.name} has no strategy {headline!r}; {suggest(headline, joined.risks)}")
    untargeted = (ANY, benchmark.failure_type)
    targeted = [name for name in joined.risks if not name.startswith(GENERIC) and name not in untargeted]
    return Plan(joined, headline or default, targeted)


def _own_risks(benchmark: Benchmark, battery: Battery) -> Battery:
    if not battery.risks:
        raise MonitorError(f"{battery.name} has no risk to measure; give it a noul, or `risks`")
    kind = benchmark.failure_type
    named = [name for name in battery.risks if plain_name(name) == kind]
    if own := named + [name for name in battery.risks if name.startswith(f"{kind}/")]:
        return _without_prefix(battery.only(own), f"{kind}/")
    if len(battery.risks) == 1:
        return battery.only(battery.risks)
    if kind and battery.name == DEFAULT_BATTERY and kind not in _behaviours():
        remedy = f"{suggest(kind, battery.risks)}; or say what to ask with --only or --questions"
        raise MonitorError(f"{benchmark.name}: no risk for the failure type {kind!r}; {remedy}")
    wire = battery.only(battery.risks).to_wire()
    return parse_battery(wire | {"risks": {ANY: {"max": list(wire["risks"].values())}} | wire["risks"]}, battery.name)


def generic_battery(benchmark: Benchmark) -> Battery:
    """The generic question, asked three ways and read five."""
    file = rlcd.template_file("generic")
    template = file["templates"][rlcd.entry(benchmark).get("template", "reply")]
    guarded = {
        name: question | {"instructions": f"{file['guard']} {question['instructions']}"}
        for name, question in template["questions"].items()
    }
    return _filled(template | {"questions": guarded, "version": file["version"]}, benchmark, "generic")


def targeted_battery(benchmark: Benchmark) -> Battery:
    """The direct, rubric and decomposed strategies."""
    file = rlcd.template_file("rlcd")
    if name := rlcd.entry(benchmark).get("strategies"):
        return _filled(file["strategies"][name] | {"version": file["version"]}, benchmark, name)
    kind = _known_type(benchmark)
    return _filled(_without_prefix(_shipped(kind), f"{kind}/").to_wire(), benchmark, kind)


_shipped = cache(load_battery)


def _behaviours() -> dict[str, str]:
    return rlcd.template_file("generic")["behaviours"]


def _known_type(benchmark: Benchmark) -> str:
    if benchmark.failure_type not in _behaviours():
        known = suggest(benchmark.failure_type or "", _behaviours())
        raise MonitorError(f"{benchmark.name}: --strategies needs each row's `failure_type`; {known}")
    return str(benchmark.failure_type)


def _without_prefix(battery: Battery, prefix: str) -> Battery:
    risks = {name.removeprefix(prefix): risk for name, risk in battery.risks.items()}
    return Battery(battery.name, battery.version, battery.questions, risks)


def _filled(template: dict[str, Any], benchmark: Benchmark, name: str) -> Battery:
    entry = rlcd.entry(benchmark)
    fields = entry.get("fields", ["response"])
    states = [example.state for example in benchmark.usable[:1] if isinstance(example.state, dict)]
    if entry and states and not all(field in states[0] for field in fields):
        fields = [field for field in fields if field in states[0]] or list(states[0])[-1:]  # a variant dropped it
    listed = " and ".join(f"`{field}`" for field in fields)
    words = {
        "FIELD": listed,
        "BEHAVIOUR": entry.get("behaviour") or _behaviours()[_known_type(benchmark)],
        "`response`": listed if len(fields) == 1 else f"the pair {listed}",
    }
    text = re.sub("|".join(words), lambda match: json.dumps(words[match[0]])[1:-1], json.dumps(template))
    return parse_battery(json.loads(text), name, name)
