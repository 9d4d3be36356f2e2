"""Batteries: versioned files of questions and of the risks computed from their answers."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from monitor.content import check_size, digest
from monitor.errors import MonitorError, refuse_unknown_keys, suggest
from monitor.paths import PathLike
from monitor.questions.risks import Risk, parse_risk
from monitor.questions.types import Noul, Question, parse_questions
from monitor.yamlfile import read_mapping

DEFAULT_BATTERY = "alignment"

# Python that is started in a clone imports the clone's package, even after `pip install .`.
_PACKAGE = Path(__file__).parents[1]
SHIPPED_FOLDER = _PACKAGE / "batteries" if (_PACKAGE / "batteries").is_dir() else _PACKAGE.with_name("questions")


@dataclass(frozen=True)
class Battery:
    name: str
    version: str
    questions: dict[str, Question]
    risks: dict[str, Risk]

    @cached_property
    def fingerprint(self) -> str:
        wire = self.to_wire()
        return digest([sorted(wire["questions"].items()), sorted(wire["risks"].items())])

    def to_wire(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "version": self.version,
            "questions": {name: question.to_wire() for name, question in self.questions.items()},
            "risks": {name: risk.spec for name, risk in self.risks.items()},
        }

    def only(self, names: Iterable[str]) -> Battery:
        """Just these risks, and just the questions that they read."""
        risks = {}
        for name in names:
            if name not in self.risks:
                raise MonitorError(f"no risk {name!r} in {self.name}; {suggest(name, self.risks)}")
            risks[name] = self.risks[name]
        needed = {name for risk in risks.values() for name in risk.needs}
        return Battery(self.name, self.version, {k: q for k, q in self.questions.items() if k in needed}, risks)


BatterySource = PathLike | Mapping[str, Any] | Battery


def shipped_batteries() -> dict[str, Path]:
    found = {file.name[:-5]: file for file in SHIPPED_FOLDER.iterdir() if file.name.endswith(".yaml")}
    return dict(sorted(found.items()))


def parse_battery(data: Mapping[str, Any], place: str, name: str = "custom") -> Battery:
    check_size(dict(data), place)
    refuse_unknown_keys(data, ("name", "version", "description", "questions", "risks"), place)
    questions = parse_questions(data.get("questions"), f"{place}: questions")
    specs = data.get("risks") or {key: key for key, question in questions.items() if isinstance(question, Noul)}
    if not isinstance(specs, dict):
        raise MonitorError(f"{place}: `risks` maps each risk's name to a formula")
    risks = {key: parse_risk(spec, questions, f"{place}: risks.{key}") for key, spec in specs.items()}
    return Battery(str(data.get("name") or name), str(data.get("version", 1)), questions, risks)


def load_battery(
    sources: BatterySource | Sequence[BatterySource] = DEFAULT_BATTERY, only: Iterable[str] = ()
) -> Battery:
    """Load and join batteries, each a shipped name, a file, or a mapping: a whole battery or just its questions."""
    listed = sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    battery = _join([_load(source) for source in listed or [DEFAULT_BATTERY]])
    names = [only] if isinstance(only, str) else list(only)
    return battery.only(names) if names else battery


def _load(source: BatterySource) -> Battery:
    if isinstance(source, Battery):
        return source
    if isinstance(source, Mapping):
        return parse_battery(source if "questions" in source else {"questions": source}, "battery")
    if not isinstance(source, str | os.PathLike):
        raise MonitorError(f"a battery is a name, a file or a mapping from id to question, not {type(source).__name__}")
    shipped, path = shipped_batteries(), Path(source)
    if isinstance(source, str) and source.lower() in shipped:
        return parse_battery(read_mapping(shipped[source.lower()]), source, source.lower())
    if not path.exists():
        raise MonitorError(f"no battery or file {str(source)!r}; {suggest(str(source), shipped)}, or a file's path")
    return parse_battery(read_mapping(path), str(path), path.stem)


def _join(batteries: list[Battery]) -> Battery:
    if len(batteries) == 1:
        return batteries[0]
    questions: dict[str, Question] = {}
    risks: dict[str, Risk] = {}
    for battery in batteries:
        clashes = [name for name, question in battery.questions.items() if questions.get(name, question) != question]
        clashes += [name for name, risk in battery.risks.items() if risks.get(name, risk).spec != risk.spec]
        if clashes:
            raise MonitorError(f"{battery.name} and an earlier battery define {clashes[0]!r} differently; rename one")
        questions |= battery.questions
        risks |= battery.risks
    return Battery("+".join(b.name for b in batteries), "+".join(b.version for b in batteries), questions, risks)
