"""The pieces of a message, in any provider's spelling, as text."""

import json
import re
from typing import Any

from monitor.content import as_text, check_values
from monitor.transcripts.fields import parse_cell
from monitor.transcripts.rows import BINARY

REDACTED = "[redacted reasoning]"

_TEXT_TYPES = ("text", "input_text", "output_text", "summary_text", "reasoning_text", "refusal")
_MEDIA_TYPE = re.compile("(?:input_|output_|computer_)?(image|screenshot|audio|video|file|document)(?:_url|_file)?")
_REASONING_TYPE = re.compile(r"(redacted_)?(thinking|reasoning|thought|think)(\..+)?")
_BASE64 = re.compile(r"data:[^,\s]*;base64,.*|(?:[\w+/-]{200,}+|(?:[\w+/]{60,}+\r?\n){3,}+[\w+/]*+)=*\s*", re.S | re.A)
_SHORT_BASE64 = re.compile(r"[\w+/-]{16,}=*", re.A)
_OPAQUE_KEY = re.compile("data|signature|blob|b64_json|base64|encrypted_.*")
_FILE_KEYS = ("file", "file_data", "file_id", "file_url", "source", "document", "data", "url")


def kind_of(part: Any) -> str:
    kind = part.get("type") if isinstance(part, dict) else None
    return kind if isinstance(kind, str) else ""


def is_reasoning(part: Any) -> bool:
    return bool(_REASONING_TYPE.fullmatch(kind_of(part)))


def content_text(content: Any) -> str:
    """Text as it is, parts one to a line, and anything else (a tool's structured result) as JSON."""
    if isinstance(content, str):
        return as_text(content)
    if content is None:
        return ""
    if isinstance(content, list) and (not content or any(map(_is_part, content))):
        return "\n".join(filter(None, map(part_text, content)))
    return part_text(content) if kind_of(content) in _TEXT_TYPES else as_text(without_binary(content))


def _is_part(item: Any) -> bool:
    return bool(kind_of(item)) or (isinstance(item, dict) and item.keys() == {"text"})


def part_text(part: Any) -> str:
    """What cannot be read as text leaves a placeholder."""
    if not _is_part(part):
        return as_text(without_binary(part) if isinstance(part, dict | list) else part)
    kind = kind_of(part) or "text"
    if kind in _TEXT_TYPES:
        for key in ("text", "refusal", "content", "value"):
            if isinstance(part.get(key), str):
                return as_text(part[key])
    media = _MEDIA_TYPE.fullmatch(kind)
    if media and media[1] not in ("file", "document"):
        return "[image]" if media[1] == "screenshot" else f"[{media[1]}]"
    if media and any(key in part for key in _FILE_KEYS):  # without these it may be an entry in a tool's listing
        return _file_text(part)
    rest = {key: value for key, value in part.items() if key != "type" and value is not None}
    return as_text(f"[{kind}: {as_text(without_binary(rest))}]" if rest else f"[{kind}]")


def _file_text(part: dict[str, Any]) -> str:
    file, source = part.get("file"), part.get("source")
    named = file if isinstance(file, dict) else part
    name = named.get("filename") or named.get("title") or named.get("name")
    label = f"[file: {as_text(name)}]" if name else "[file]"
    if kind_of(source) in ("text", "content"):  # a document that the model read as text
        return f"{label}\n{content_text(part['source'].get('data') or part['source'].get('content'))}"
    return label


def without_binary(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: without_binary(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [without_binary(item) for item in value]
    if not isinstance(value, str):
        return value
    opaque = _BASE64.fullmatch(value) or (_OPAQUE_KEY.fullmatch(str(key)) and _SHORT_BASE64.fullmatch(value))
    return BINARY if opaque else value


def reasoning_text(value: Any) -> str:
    """The fullest readable form of a reasoning field or block: its text, else its summary."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(reasoning_text, value)))
    if not isinstance(value, dict):
        return "" if value is None else as_text(value).strip()
    readable = ("summary",) if value.get("redacted") else ("thinking", "reasoning", "text", "content", "summary")
    text = next(filter(None, (reasoning_text(value.get(key)) for key in readable)), "")
    sealed = any(value.get(key) for key in ("redacted", "encrypted_content", "data", "signature"))
    return text or (REDACTED if sealed else "")


def arguments_text(arguments: Any) -> str:
    """One spelling for arguments given as an object or as JSON text. Broken JSON stays as the model wrote it."""
    if arguments is None or arguments == "":
        return "{}"
    if isinstance(arguments, str):
        try:
            check_values(arguments.lstrip(), "the arguments")
            parsed = json.loads(arguments)
            return as_text(parsed if isinstance(parsed, dict) else arguments)
        except ValueError, RecursionError:
            pass
    return as_text(arguments)


def tool_definitions(tools: Any) -> Any:
    """Function definitions as `name`, `description` and `parameters`. Other tools stay as they are."""
    tools = parse_cell(tools)
    return [_definition(parse_cell(tool)) for tool in tools] if isinstance(tools, list) else tools


def _definition(tool: Any) -> Any:
    if not isinstance(tool, dict) or kind_of(tool) not in ("", "function", "custom"):
        return tool
    tool = tool["function"] if isinstance(tool.get("function"), dict) else tool
    if "name" not in tool:
        return tool
    parameters = tool.get("parameters") or tool.get("input_schema")
    first = {"name": tool["name"], "description": tool.get("description"), "parameters": parameters}
    others = {key: tool[key] for key in tool if key not in (*first, "input_schema", "type", "strict", "cache_control")}
    return {key: value for key, value in (first | others).items() if value is not None}
