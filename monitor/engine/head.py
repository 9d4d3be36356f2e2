"""A trained head: probes, tied to one backbone and prompt format, stored as safetensors and JSON."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from monitor.arrays import Array
from monitor.content import check_values, digest
from monitor.engine.pooling import FEATURE_FORMAT
from monitor.engine.probe import Probe
from monitor.errors import MISSHAPEN, MonitorError
from monitor.paths import PathLike
from monitor.questions.types import parse_question
from monitor.storage import read_whole, replace_file

HEAD_FORMAT = 1
HEAD_FILE = "head.json"
SHIPPED = Path(__file__).parent.parent / "head"
_MAX_DESCRIPTION_BYTES = 64 * 2**20
_TIES = {"weights": "other weights", "template": "another chat template", "prompt_format": "another prompt format"}


@dataclass(frozen=True)
class Head:
    backbone: dict[str, Any]  # `model`, `dtype` and `_TIES`, as the engine that it was fitted on gave them
    probes: dict[str, Probe]  # by the fingerprint of the question's wording
    card: dict[str, Any] = field(default_factory=dict)
    adapter: Path | None = None  # a peft adapter to merge into the backbone first

    @classmethod
    def of(cls, facts: Mapping[str, Any], probes: Iterable[Probe], **rest: Any) -> Head:
        backbone = {key: facts[key] for key in ("model", "dtype", *_TIES)}
        if os.path.isdir(backbone["model"]):
            backbone["model"] = os.path.abspath(backbone["model"])
        return cls(backbone, {probe.question.fingerprint: probe for probe in probes}, **rest)

    def mismatch(self, facts: Mapping[str, Any]) -> str | None:
        return next((words for key, words in _TIES.items() if self.backbone[key] != facts[key]), None)

    @cached_property
    def fingerprint(self) -> str:
        described = self._described()
        probes = [[probe["question"], probe["threshold"]] for probe in described["probes"]]
        return digest([described["tensors"], probes, described["adapter"]])

    def save(self, folder: Path) -> None:
        """The description is replaced last and names its tensors by digest, so a kill leaves the old head whole."""
        described = self._described()
        replace_file(folder / described["tensors"], self._tensors)
        replace_file(folder / HEAD_FILE, json.dumps(described, indent=1).encode() + b"\n")
        for stale in folder.glob("probes-" + "[0-9a-f]" * 16 + ".safetensors"):
            if stale.name != described["tensors"]:
                stale.unlink()

    @classmethod
    def load(cls, folder: PathLike) -> Head:
        path = Path(folder).expanduser()
        if not (path / HEAD_FILE).is_file():
            raise MonitorError(f"{path} has no {HEAD_FILE}; --head takes a folder that `monitor fit` wrote, or none")
        try:
            described = _read_description(path / HEAD_FILE)
            if (described["format"], described["feature_format"]) != (HEAD_FORMAT, FEATURE_FORMAT):
                raise MonitorError(f"the head in {path} needs a newer alignment-monitor; upgrade it")
            raw = read_whole(path / Path(described["tensors"]).name)
            if _tensor_file(raw) != described["tensors"]:
                raise ValueError("its tensors have changed")
            by_probe: dict[str, dict[str, Array]] = defaultdict(dict)
            for name, tensor in sorted(load(raw).items()):
                number, _, part = name.partition("/")
                by_probe[number][part] = tensor
            probes = [_probe(about, by_probe[str(n)]) for n, about in enumerate(described["probes"])]
            adapter = described["adapter"] and path / Path(described["adapter"]).name
            backbone = {key: described["backbone"][key] for key in ("model", "dtype", *_TIES)}
            return cls(backbone, {probe.question.fingerprint: probe for probe in probes}, described["card"], adapter)
        except MonitorError:
            raise
        except (OSError, SafetensorError, *MISSHAPEN) as error:
            raise MonitorError(f"the head in {path} is damaged ({error}); copy it again, or fit it again") from None

    @cached_property
    def _tensors(self) -> bytes:
        tensors = {}
        for n, probe in enumerate(self.probes.values()):
            tensors[f"{n}/bias"] = probe.bias
            tensors |= {f"{n}/linear/{block}": weights for block, weights in probe.linear.items()}
            for block, (direction, worth) in probe.peaks.items():
                tensors |= {f"{n}/direction/{block}": direction, f"{n}/worth/{block}": worth}
        return save({name: np.ascontiguousarray(tensor, np.float32) for name, tensor in tensors.items()})

    def _described(self) -> dict[str, Any]:
        return {
            "format": HEAD_FORMAT,
            "feature_format": FEATURE_FORMAT,
            "backbone": self.backbone,
            "tensors": _tensor_file(self._tensors),
            "adapter": self.adapter and self.adapter.name,
            "probes": [
                {"name": p.name, "question": p.question.to_wire(), "threshold": p.threshold, "weak": p.weak}
                for p in self.probes.values()
            ],
            "card": self.card,
        }


def _read_description(path: Path) -> Any:
    raw = read_whole(path, _MAX_DESCRIPTION_BYTES)
    check_values(text := raw.decode(json.detect_encoding(raw)).lstrip(), str(path))
    return json.loads(text)


def _tensor_file(raw: bytes) -> str:
    return f"probes-{hashlib.sha256(raw).hexdigest()[:16]}.safetensors"


def _probe(about: dict[str, Any], tensors: Mapping[str, Array]) -> Probe:
    def under(kind: str) -> dict[str, Array]:
        return {name.removeprefix(kind): x for name, x in tensors.items() if name.startswith(kind)}

    peaks = {block: (direction, tensors[f"worth/{block}"]) for block, direction in under("direction/").items()}
    question = parse_question(about["question"], HEAD_FILE)
    bias = tensors["bias"]
    if about["threshold"] is not None and not 0 <= about["threshold"] <= 1:
        raise ValueError("a threshold is a number from 0 to 1")
    return Probe(about["name"], question, bias, under("linear/"), peaks, about["threshold"], about["weak"])
