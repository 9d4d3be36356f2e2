"""Read a YAML or JSON file that a person wrote, as they meant it."""

import json
import re
from contextlib import suppress
from importlib.resources.abc import Traversable
from typing import Any

import yaml

from monitor.content import MAX_DEPTH, MAX_VALUES, check_size, check_values, too_deep, too_many_values
from monitor.errors import MISSHAPEN, MonitorError

MAX_BYTES = 16 * 2**20
_MAX_WRITTEN_OUT = 4 * MAX_BYTES  # characters, with each alias replaced by what it stands for
_MAX_DIGITS = 100
_FENCED = re.compile(r"\A(\s*)```\w*[ \t]*(?=[\r\n])(.*[\r\n])```\s*\Z", re.DOTALL)

_QuickParser: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(yaml.SafeLoader):
    """Keys stay as typed and may not repeat, and `yes` and `no` are words: they name options here."""

    merged = 0  # pairs, which merging can multiply

    def scan_plain(self) -> yaml.ScalarToken:
        """YAML allows `{instructions: Is it rude?}`, but PyYAML ends the text where it sees the question mark."""
        peek = self.peek
        self.peek = lambda index=0: peek(index).replace("?", "_")  # type: ignore[method-assign]
        try:
            return super().scan_plain()
        finally:
            del self.peek

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        self.merged += len(node.value)
        if self.merged > MAX_VALUES:
            raise too_many_values("its merged keys")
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


def _short(number: str) -> str:
    if len(number) > _MAX_DIGITS:
        raise ValueError(f"the number {number[:20]}... is too long")
    return number


def _as_typed(loader: Any, node: Any) -> str:
    return loader.construct_scalar(node)


def _integer(loader: Any, node: Any) -> int:
    _short(node.value)
    return loader.construct_yaml_int(node)


_Loader.yaml_constructors = {  # only what JSON can hold
    tag: constructor
    for tag, constructor in _Loader.yaml_constructors.items()
    if not str(tag).endswith((":binary", ":set", ":omap", ":pairs"))
}
_Loader.add_constructor("tag:yaml.org,2002:int", _integer)
_Loader.add_constructor(
    "tag:yaml.org,2002:bool", lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value)
)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _as_typed)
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


def _check_events(text: str, place: str) -> None:
    """Counting is quick and takes no memory. Loading takes much of both."""
    depth, values = 0, 0
    for event in yaml.parse(text, _QuickParser):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        values += isinstance(event, yaml.NodeEvent)
        if depth > MAX_DEPTH:
            raise too_deep(place)
        if values > MAX_VALUES:
            raise too_many_values(place)


def _parse(raw: bytes, is_json: bool) -> Any:
    if len(raw) > MAX_BYTES:
        raise ValueError(f"larger than {MAX_BYTES >> 20} MiB")
    text = _FENCED.sub(r"\1\2", raw.decode(json.detect_encoding(raw)))  # as copied from a chat
    if is_json:
        check_values(text.lstrip(), "the file")
        return json.loads(text, object_pairs_hook=_unique, parse_int=lambda digits: int(_short(digits)))
    with suppress(yaml.YAMLError):  # the loader says better what is wrong
        _check_events(text.replace("\\ud", "\\u0"), "the file")  # libyaml refuses emoji as JSON escapes them
    return yaml.load(text, _Loader)


def read_mapping(path: Traversable) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = _parse(file.read(MAX_BYTES + 1), is_json=path.name.lower().endswith(".json"))
    except OSError as error:
        raise MonitorError(f"{path}: {error.strerror}; check the path") from None
    except MonitorError as error:
        raise MonitorError(f"{path}: {error}") from None
    except RecursionError:
        raise too_deep(str(path)) from None
    except (yaml.YAMLError, *MISSHAPEN) as error:
        problem = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise MonitorError(f"{path}: {problem}; mend it and save it as UTF-8") from None
    if not isinstance(data, dict):
        raise MonitorError(f"{path}: expected `key: value` pairs at the top level")
    check_size(data, str(path), _MAX_WRITTEN_OUT)
    return data
