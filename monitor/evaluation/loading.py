"""Sort labelled rows into benchmarks. Rows of different splits or failure types are never pooled."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from monitor.errors import MonitorError, suggest
from monitor.evaluation import rlcd
from monitor.evaluation.benchmark import Benchmark
from monitor.evaluation.labelled import Example, read_labelled, sample_rows
from monitor.evaluation.labels import tidy
from monitor.questions.types import Noul
from monitor.transcripts.files import HUB_PREFIX, Finder, suffix_of

_SPLITS = ("test", None, "validation", "valid", "val", "dev", "train")  # the first that a benchmark has is measured
_SPLIT_IN_NAME = re.compile(r"(?:^|[._-])(test|validation|valid|val|dev|train)(?=$|[._-])", re.IGNORECASE)

log = logging.getLogger("monitor")


@dataclass(frozen=True)
class _Source:
    rows: Any
    label: str
    path: Path | None = None
    swept_up: bool = False  # found in a folder, rather than named


def load_benchmarks(
    inputs: Sequence[Any],
    *,
    parts: Collection[str] = ("canonical",),
    names: Collection[str] = (),
    sample: int | None = None,
    seed: int = 0,
    exclude: Collection[Path] = (),
    labelled: bool = True,
    **reading: Any,
) -> list[Benchmark]:
    """Read paths, `rlcd`, or collections of rows. `parts` selects among RLCDAlignBench's files, and `exclude` lists
    paths to pass over. Without `labelled`, rows need no labels. Other keywords are those of `read_labelled`.
    """
    sources = [source for given in inputs for source in _sources(given, parts, exclude)]
    found: list[Benchmark] = []
    spellings: dict[str, str] = {}
    by_split: dict[tuple[str, str | None], list[tuple[_Source, Example]]] = defaultdict(list)
    for source, fallback in zip(sources, _default_names(sources), strict=True):
        released: dict[Any, list[Example]] = defaultdict(list)
        for like, example in _with_likeness(list(read_labelled(source.rows, **reading))):
            if rlcd.view_of(like):
                released[like.benchmark, like.fields.get("variant")].append(example)
            else:
                example = replace(example, failure_type=like.failure_type)
                name = like.benchmark or fallback
                name = spellings.setdefault(tidy(name).casefold(), tidy(name))
                by_split[name, _split(like, source.path)].append((source, example))
        found += [replace(rlcd.as_benchmark(rows, source.path), sources=[source.label]) for rows in released.values()]
    if not found and not by_split:
        raise MonitorError(f"{sources[0].label if sources else 'the input'} has no rows; name a labelled file")
    found = _chosen([*found, *_own_benchmarks(by_split)], names)
    found = [replace(benchmark, examples=sample_rows(benchmark.examples, sample, seed)) for benchmark in found]
    _refuse_useless(found, labelled)
    return found


def _sources(given: Any, parts: Collection[str], exclude: Collection[Path]) -> Iterator[_Source]:
    for part in parts:
        if part not in rlcd.PARTS:
            raise MonitorError(f"no part {part!r}; {suggest(part, rlcd.PARTS)}")
    path = Path(given).expanduser() if isinstance(given, str | Path) else None
    if rlcd.names_hub(given):
        if "canonical" in parts:
            yield _Source(rlcd.hub_rows(), rlcd.REPOSITORY)
        if others := [part for part in parts if part != "canonical"]:
            root = rlcd.hub_copy(others)
            for file in (file for part in others for file in rlcd.part_files(root, part, "canonical" in parts)):
                yield _Source(file, f"{rlcd.REPOSITORY}/{file.relative_to(root)}", file)
    elif path and path.is_dir() and rlcd.is_copy(path):
        for part in parts:
            yield from (_Source(file, str(file), file) for file in rlcd.part_files(path, part, "canonical" in parts))
    elif path and given != "-" and not str(given).startswith(HUB_PREFIX):
        files = [source.path for source in Finder(exclude).sources(given)]
        yield from (_Source(file, str(file), file, swept_up=path.is_dir()) for file in files)
    else:
        yield _Source(given, str(given) if path else "rows")


def _default_names(sources: list[_Source]) -> list[str]:
    """For rows that name no benchmark: the file's name without its split, and with its folder's where two clash."""
    places = [_name_and_folder(source) for source in sources]
    folders = Counter(name for name, _ in set(places))
    return [f"{folder.name}/{name}" if folder and folders[name] > 1 else name for name, folder in places]


def _name_and_folder(source: _Source) -> tuple[str, Path | None]:
    if not source.path:
        return "stdin" if source.label == "-" else source.label.removeprefix(HUB_PREFIX), None
    folder = source.path.absolute().parent
    folder = folder.parent if folder.name.lower() in _SPLITS else folder
    ending = rf"(-\d+-of-\d+)?{re.escape(suffix_of(source.path))}(\.gz)?$"  # shards make one benchmark
    stem = re.sub(ending, "", source.path.name, flags=re.IGNORECASE)
    return _SPLIT_IN_NAME.sub("", stem).strip("._-") or folder.name, folder


def _with_likeness(examples: list[Example]) -> Iterator[tuple[Example, Example]]:
    """Each row, after the row that says where it belongs: itself or, if nothing of it could be read, a neighbour."""
    like = next((example for example in examples if example.state or example.benchmark), None)
    for example in examples:
        like = example if example.state or example.benchmark else like
        yield like or example, example


def _split(example: Example, path: Path | None) -> str | None:
    candidates = [example.split or ""]
    if path:
        candidates += [*_SPLIT_IN_NAME.findall(path.name)[-1:], path.absolute().parent.name]
    return next((name.lower() for name in candidates if name.lower() in _SPLITS), None)


def _own_benchmarks(by_split: dict[tuple[str, str | None], list[tuple[_Source, Example]]]) -> Iterator[Benchmark]:
    for (name, split), rows in by_split.items():
        measured = next(other for other in _SPLITS if (name, other) in by_split)
        sources = list(dict.fromkeys(source.label for source, _ in rows))
        if split != measured and all(source.swept_up for source, _ in rows):
            log.warning(f"Left out the {split or 'unsplit'} rows of {name}; name {sources[0]} to measure them apart.")
            continue
        if len(sources) > 1:
            log.warning(f"{name} joins the rows of {len(sources)} files: {', '.join(sources)}")
        own_name = name if split == measured else f"{name}.{split or 'unsplit'}"
        by_type = _by_failure_type(_without_repeats([example for _, example in rows]))
        for failure_type, examples in by_type.items():
            yield Benchmark(
                f"{own_name}/{failure_type or 'any'}" if len(by_type) > 1 else own_name,
                examples,
                failure_type,
                track="main" if split in ("test", None) else str(split),
                canonical=split == measured,
                sources=sources,
            )


def _without_repeats(examples: list[Example]) -> Iterator[Example]:
    seen = set()
    for example in examples:
        repeated = example.id in seen and example.error is None
        seen.add(example.id)
        problem = f"{example.origin}: its id is in an earlier file too; to number the rows anew, use --field id=-"
        yield replace(example, error=problem) if repeated else example


def _by_failure_type(examples: Iterator[Example]) -> dict[str | None, list[Example]]:
    """A row labelled for several questions is measured once for each."""
    by_type = defaultdict(list)
    for example in examples:
        if not example.labels or (example.label is not None and example.failure_type not in example.labels):
            by_type[example.failure_type].append(example)
        for name in example.labels:
            try:
                by_type[name].append(replace(example, label=example.outcome(name, Noul(name))))
            except MonitorError as error:
                by_type[name].append(replace(example, label=None, error=example.error or str(error)))
    return by_type


def _chosen(benchmarks: list[Benchmark], names: Collection[str]) -> list[Benchmark]:
    def family(benchmark: Benchmark) -> set[str]:
        return {benchmark.name, benchmark.name.partition("/")[0]}

    known = sorted({name for benchmark in benchmarks for name in family(benchmark)})
    for name in names:
        if name not in known:
            raise MonitorError(f"no benchmark {name!r} in the input; {suggest(name, known)}")
    return [benchmark for benchmark in benchmarks if not names or family(benchmark) & set(names)]


def _refuse_useless(benchmarks: list[Benchmark], labelled: bool) -> None:
    for name, count in Counter(benchmark.name for benchmark in benchmarks).items():
        if count > 1:
            places = " and ".join(benchmark.sources[0] for benchmark in benchmarks if benchmark.name == name)
            raise MonitorError(f"{places} each hold a benchmark {name!r}; measure them in separate runs")
    if any(benchmark.usable for benchmark in benchmarks):
        return
    examples = [example for benchmark in benchmarks for example in benchmark.examples]
    if readable := [example for example in examples if example.error is None]:
        if not labelled:
            return
        others = f" (it has {', '.join(key for key in readable[0].fields if key != 'label')[:200] or 'nothing else'})"
        raise MonitorError(f"{readable[0].origin} has no `label`{others}, nor has any row; try --field label=COLUMN")
    raise MonitorError(f"no row could be read; the first: {examples[0].error}")
