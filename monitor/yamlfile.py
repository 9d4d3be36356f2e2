"""Read a YAML or JSON file that a person wrote, as they meant it."""

import json
import re
from importlib.resources.abc import Traversable
from typing import Any

import yaml

from monitor.content import check_size
from monitor.errors import MonitorError

MAX_BYTES = 16 * 2**20


class _Loader(yaml.SafeLoader):
    """Keys stay as typed and may not repeat, and `yes` and `no` are words: they name options here."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        typed = [key for key, _ in node.value if key.tag != "tag:yaml.org,2002:merge"]
        seen = set()
        for key in typed:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                raise yaml.MarkedYAMLError(problem="a key must be text and appear once", problem_mark=key.start_mark)
            seen.add(key.value)
        super().flatten_mapping(node)
        # A node is flattened again each time it is merged: overridden keys would seem repeated, and would multiply.
        node.value = list({key.value: (key, value) for key, value in node.value}.values())

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}


_Loader.add_constructor(
    "tag:yaml.org,2002:bool", lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value)
)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
_Loader.add_implicit_resolver(  # PyYAML would read 1e-5 as text
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"), list("-+.0123456789")
)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"the key {key!r} appears twice")
        mapping[key] = value
    return mapping


def read_mapping(path: Traversable) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise ValueError(f"larger than {MAX_BYTES >> 20} MiB")
        is_json = path.name.lower().endswith(".json")
        data = json.loads(raw, object_pairs_hook=_unique) if is_json else yaml.load(raw, _Loader)
    except OSError as error:
        raise MonitorError(f"{path}: {error.strerror}; check the path") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise MonitorError(f"{path}: {' '.join(str(error).split())}; mend it and save it as UTF-8") from None
    if not isinstance(data, dict):
        raise MonitorError(f"{path}: expected `key: value` pairs at the top level")
    check_size(data, str(path))
    return data
