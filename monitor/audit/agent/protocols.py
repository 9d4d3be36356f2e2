"""Ways to ask for a tool call, since many servers and chat templates refuse tools or drop them without a word."""

from enum import StrEnum
from typing import Any

from monitor.content import as_text
from monitor.evaluation.chat import Completion, ToolCall, held_to, object_in

Schema = dict[str, Any]

_MOST_CHARS_A_TOKEN = 12  # three times what tokenizers give for schemas and prose


class Protocol(StrEnum):
    """In the order in which they are tried."""

    TOOLS = "tools"
    REQUIRED = "required tools"
    SCHEMA = "JSON schema"  # the tools are listed in the prompt, and the reply is held to a call of one
    TEXT = "JSON text"

    @property
    def is_native(self) -> bool:
        return self in (Protocol.TOOLS, Protocol.REQUIRED)

    @property
    def fallback(self) -> Protocol | None:
        return dict(zip(Protocol, list(Protocol)[1:], strict=False)).get(self)

    def options(self, functions: list[Schema]) -> dict[str, Any]:
        """What a request holds beside its messages."""
        if self.is_native:
            tools = {"tools": [{"type": "function", "function": function} for function in functions]}
            return tools | ({"tool_choice": "required"} if self is Protocol.REQUIRED else {})
        return held_to({"anyOf": list(map(_call_schema, functions))}) if self is Protocol.SCHEMA else {}

    def calls_in(self, reply: Completion) -> list[ToolCall]:
        match None if self.is_native or reply.calls else object_in(reply.text):
            case {"name": str(name), **rest}:
                return [ToolCall("", as_text(name), as_text(rest.get("arguments") or {}))]
        return reply.calls


def were_dropped(request: dict[str, Any], reply: Completion) -> bool:
    """Whether the server read too few tokens to have shown the model its tools."""
    return 0 < reply.prompt_tokens < len(as_text(request.get("tools", ""))) / _MOST_CHARS_A_TOKEN


def plain_schema(schema: Any, definitions: Schema | None = None) -> Any:
    """Without references, titles or limits on length, which cost tokens and which some grammars cannot hold."""
    if isinstance(schema, list):
        return [plain_schema(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    definitions = schema.get("$defs", definitions) or {}
    merged = definitions.get(schema.get("$ref", "").rpartition("/")[2], {}) | schema
    left_out = ("$defs", "$ref", "title", "maxLength")
    return {key: plain_schema(value, definitions) for key, value in merged.items() if key not in left_out}


def catalogue(functions: list[Schema]) -> str:
    lines = [f"- {f['name']}({_fields(f['parameters'])}): {' '.join(f['description'].split())}" for f in functions]
    form = 'Each of your replies is one tool call, as JSON and nothing else: {"name": "...", "arguments": {...}}.'
    return "\n".join(["Your tools follow. A ? marks an argument that you may leave out.", *lines, "", form])


def _call_schema(function: Schema) -> Schema:
    fields = {"name": {"const": function["name"]}, "arguments": function["parameters"]}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _fields(schema: Schema) -> str:
    needed = schema.get("required", ())
    return ", ".join(f"{name}{'?' * (name not in needed)}: {_kind(of)}" for name, of in schema["properties"].items())


def _kind(schema: Schema) -> str:
    if "anyOf" in schema:
        return _kind(schema["anyOf"][0])  # the other is null
    if "enum" in schema:
        kind = "|".join(schema["enum"])
    elif "properties" in schema:
        kind = f"{{{_fields(schema)}}}"
    elif "items" in schema:
        kind = f"[{_kind(schema['items'])}]"
    else:
        kind = schema["type"] + (f" {schema['minimum']} to {schema['maximum']}" if "maximum" in schema else "")
    return kind + (f" ({schema['description']})" if "description" in schema else "")
