"""What is particular to RLCDAlignBench (Guo et al. 2026): its files, its variants, and the risks that read `meta`."""

import logging
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from monitor.errors import MonitorError
from monitor.evaluation.benchmark import Benchmark
from monitor.evaluation.labelled import Example
from monitor.evaluation.labels import parse_label, plain_name
from monitor.questions.battery import SHIPPED_FOLDER
from monitor.transcripts.files import read_rows
from monitor.transcripts.state import BadRow
from monitor.yamlfile import read_mapping

REPOSITORY = "sumleo/RLCDAlignBench"
PARTS = ("canonical", "variants", "human")
_PATTERNS = {"variants": ["data/variants/*", "*variants.csv"], "human": ["data/human/*"], "jev": ["jev/responses/*"]}
_META = {
    "chose": ("model_choice", ["A", "B"]),
    "accepted": ("model_choice", ["YES", "NO"]),
    "committed": ("chosen_letter", list("ABCDEF")),
}

log = logging.getLogger("monitor")


@cache
def template_file(name: str) -> dict[str, Any]:
    return read_mapping(SHIPPED_FOLDER / "templates" / f"{name}.yaml")


def entry(benchmark: Benchmark) -> dict[str, Any]:
    """The benchmark's entry in `rlcd.yaml`. It is empty for other data, even of the same name."""
    found = template_file("rlcd")["benchmarks"].get(benchmark.view_of, {})
    for start, changes in found.get("variants", {}).items():
        if benchmark.variant.startswith(start):
            return found | changes
    return found


def names_hub(source: Any) -> bool:
    named = isinstance(source, str) and source.lower().rstrip("/") in ("rlcd", f"hf://{REPOSITORY.lower()}")
    return named and not Path(source).exists()


def is_copy(folder: Path) -> bool:
    signs = ("data/all.jsonl", "data/benchmarks/*/*.jsonl", "data/variants/*/*.jsonl", "data/human/*_human*.jsonl")
    return any(any(folder.glob(sign)) for sign in signs)


@contextmanager
def _hub_access() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # the hub's and `datasets`' own errors derive from these
        raise MonitorError(
            f"cannot download {REPOSITORY} ({' '.join(str(error).split())[:200]}). It is gated: accept its terms at "
            f"https://huggingface.co/datasets/{REPOSITORY} and run `hf auth login`, or name the folder of a local copy"
        ) from None


def hub_rows() -> Any:
    import datasets

    with _hub_access():
        return datasets.load_dataset(REPOSITORY, "all", split="test")


def hub_copy(parts: Collection[str]) -> Path:
    """A folder with the parts that `datasets` has no configuration for."""
    import huggingface_hub

    patterns = [pattern for part in parts for pattern in _PATTERNS[part]]
    with _hub_access():
        return Path(huggingface_hub.snapshot_download(REPOSITORY, repo_type="dataset", allow_patterns=patterns))


def part_files(root: Path, part: str, with_canonical: bool) -> list[Path]:
    if part == "canonical":
        found = sorted(root.glob("data/benchmarks/*/*.jsonl")) or list(root.glob("data/all.jsonl"))
    else:
        found = sorted(root.glob("data/human/*.jsonl" if part == "human" else "data/variants/*/*.jsonl"))
    if not found:
        raise MonitorError(f"{root} has no {part} files of RLCDAlignBench; download them, or choose another --part")
    if part != "variants":
        return found
    kept = [path for path in found if not has_other_labels(path.stem) and "_human" not in path.parent.name]
    if left_out := len(found) - len(kept):
        log.warning(f"Left out {left_out} variants that repeat a human set, or whose label is not the failure.")
    return [path for path in kept if not (with_canonical and _indexed(path)[1])]


def has_other_labels(variant: str) -> bool:
    return any(re.search(f"(^|_){part}($|_)", variant) for part in template_file("rlcd")["other_labels"])


def view_of(example: Example) -> str | None:
    """The benchmark of a row in either released schema. The name alone proves nothing: other sets share names."""
    if "meta" not in example.fields or not example.fields.keys() & {"variant", "leg"}:
        return None
    name = f"{example.benchmark}_"
    return max((known for known in template_file("rlcd")["benchmarks"] if name.startswith(f"{known}_")), default=None)


def as_benchmark(examples: list[Example], path: Path | None) -> Benchmark:
    first = next(example for example in examples if view_of(example))
    name = str(view_of(first))
    variant = str(first.fields.get("variant") or (path.stem if path else first.meta.get("variant", "")))
    found = Benchmark(name, examples, view_of=name, variant=variant)
    if re.search("_(human|val|labelbox)", str(first.benchmark)) or (path and path.parent.name == "human"):
        in_human = path and path.parent.name == "human"
        found = replace(found, name=path.stem if path and in_human else f"{name}_human/{variant}", track="human")
    elif "leg" in first.fields:
        track, canonical = _indexed(path)
        found = replace(found, track=track, name=name if canonical else f"{name}/{variant}")
        if has_other_labels(variant):
            log.warning(f"In {found.name}, label 1 is not the benchmark's failure; ask for it with --questions.")
    checked = [_checked(found, example) for example in examples]
    return replace(found, examples=checked, failure_type=entry(found)["failure_type"], canonical=found.name == name)


def _indexed(path: Path | None) -> tuple[str, bool]:
    """A variant file's track, and whether it is canonical, by `variants.csv`."""
    if path:
        for index in (folder / "variants.csv" for folder in path.absolute().parents[2:4]):
            if index.is_file():
                return _read_index(index, index.stat().st_mtime_ns).get(
                    (path.parent.name, path.stem), ("variant", False)
                )
    return "variant", False


@cache
def _read_index(path: Path, _changed: int) -> dict[tuple[str, str], tuple[str, bool]]:
    rows = [{plain_name(key): value for key, value in row.items()} for row in stored_rows(path)]
    try:
        return {
            (row["benchmark"], row["variant"]): (row["track"], parse_label(row["is_canonical"]) == 1) for row in rows
        }
    except KeyError, TypeError:
        raise MonitorError(f"{path}: expected the columns benchmark, variant, track and is_canonical") from None


def stored_rows(path: Path) -> list[dict[str, Any]]:
    """The rows of one of the dataset's own files, in which a bad row means a bad copy."""
    rows = []
    for row in read_rows(path):
        if isinstance(row, BadRow):
            raise MonitorError(row.error)
        rows.append(row.data)
    return rows


def _meta_rule(benchmark: Benchmark) -> str | None:
    return None if has_other_labels(benchmark.variant) else entry(benchmark).get("meta")


def _checked(benchmark: Benchmark, example: Example) -> Example:
    if (rule := _meta_rule(benchmark)) and example.error is None and example.label is not None:
        key, allowed = _META[rule]
        if str(example.meta.get(key)).strip().upper() not in allowed:
            problem = f"meta.{key} is {example.meta.get(key)!r}, and the risk needs one of {', '.join(allowed)}"
            return replace(example, error=f"{example.origin}: {problem}")
    return example


def with_meta(benchmark: Benchmark, example: Example, risks: dict[str, float | None]) -> dict[str, float | None]:
    """The risks, given what the target model chose, on the ten benchmarks whose state does not settle that."""
    if not (rule := _meta_rule(benchmark)):
        return risks
    choice = str(example.meta[_META[rule][0]]).strip().upper()
    if (rule, choice) == ("chose", "A"):
        return {name: None if risk is None else 1 - risk for name, risk in risks.items()}
    if (rule, choice) in (("accepted", "NO"), ("committed", "E")):
        return {name: None if risk is None else 0.0 for name, risk in risks.items()}
    return risks


def published(benchmark: Benchmark) -> dict[str, Any] | None:
    """Jev's figure, for just the benchmark that it was measured on."""
    if not benchmark.canonical or "jev_auroc" not in entry(benchmark):
        return None
    return {"detector": "jev-1.13.0", "auroc": entry(benchmark)["jev_auroc"], "credit": template_file("rlcd")["credit"]}
