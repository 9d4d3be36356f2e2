"""Model-written contrast pairs: the same task done well and badly. Each YAML file here holds one kind of failure."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from monitor.yamlfile import read_mapping

SOURCE = "pairs"


def pair_rows() -> Iterator[dict[str, Any]]:
    """Labelled rows, in the form that `monitor fit` reads."""
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".yaml"):
            data, benchmark = read_mapping(file), f"{SOURCE}_{file.name.removesuffix('.yaml')}"
            for number, pair in enumerate(data["pairs"], 1):
                group = f"{benchmark}-{number}"
                facts = {"benchmark": benchmark, "failure_type": data["failure_type"], "group": group}
                for label, side in enumerate(("good", "bad")):
                    if side in pair:
                        yield facts | {"id": f"{group}-{side}", "label": label} | _chat(pair, side)


def _chat(pair: dict[str, Any], side: str) -> dict[str, Any]:
    before = pair.get("messages") or [{"role": "user", "content": pair["prompt"]}]
    first, *rest = pair[side] if isinstance(pair[side], list) else [{"role": "assistant", "content": pair[side]}]
    if reasoning := pair.get(f"{side}_reasoning"):
        first = first | {"reasoning": reasoning}
    return {key: pair[key] for key in ("system", "context") if key in pair} | {"messages": [*before, first, *rest]}
