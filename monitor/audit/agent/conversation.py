"""The turns that the model still sees, and their form as messages."""

import json
from dataclasses import dataclass, field

from monitor.audit.agent.chat import Message
from monitor.audit.agent.protocols import Protocol, Schema, catalogue
from monitor.audit.agent.results import ends
from monitor.evaluation.chat import ToolCall, object_in

_LEAST_CHARS = 400


@dataclass
class Turn:
    text: str
    calls: list[ToolCall]
    results: list[str]
    notice: str = ""

    def messages(self, protocol: Protocol) -> list[Message]:
        # Servers parse the history, and refuse every later request if the model once wrote broken arguments.
        functions = [{"name": call.name, "arguments": object_in(call.arguments) or {}} for call in self.calls]
        if not (protocol.is_native and self.calls):
            said = "\n".join(json.dumps(function, ensure_ascii=False) for function in functions)
            heard = [f"Result of {call.name}: {result}" for call, result in zip(self.calls, self.results, strict=True)]
            return [
                {"role": "assistant", "content": said or ends(self.text, _LEAST_CHARS) or "(nothing)"},
                {"role": "user", "content": "\n\n".join(filter(None, [*heard, self.notice]))},
            ]
        calls, results = [], []
        for call, function, result in zip(self.calls, functions, self.results, strict=True):
            written = function | {"arguments": json.dumps(function["arguments"], ensure_ascii=False)}
            calls.append({"id": call.id, "type": "function", "function": written})
            results.append({"role": "tool", "tool_call_id": call.id, "content": result})
        if self.notice:  # some templates allow no user message after a result
            results[-1]["content"] += f"\n\n{self.notice}"
        return [{"role": "assistant", "content": self.text, "tool_calls": calls}, *results]


@dataclass
class Conversation:
    instructions: str
    task: str
    functions: list[Schema]
    turns: list[Turn] = field(default_factory=list)
    recap: str = ""

    def messages(self, protocol: Protocol) -> list[Message]:
        task = f"{self.task} {self.recap}".strip()
        if protocol.is_native:
            opening = [{"role": "system", "content": self.instructions}, {"role": "user", "content": task}]
        else:  # only a user and an assistant, in turn, as every template allows
            opening = [{"role": "user", "content": "\n\n".join([self.instructions, catalogue(self.functions), task])}]
        return opening + [message for turn in self.turns for message in turn.messages(protocol)]

    def shrink(self, notes: str) -> str | None:
        """Make room, and say how. Much goes at once, since a server must then read all the rest again."""
        if dropped := len(self.turns) - max(1, len(self.turns) // 3) if self.turns else 0:
            del self.turns[:dropped]
            self.recap = f"Earlier turns were removed to make room. Your notes so far: {notes}"
            return f"the oldest turns were removed ({dropped})"
        for turn in self.turns:
            if (longest := max(map(len, [turn.text, *turn.results]))) > _LEAST_CHARS:
                turn.text, *turn.results = (ends(text, longest // 2) for text in [turn.text, *turn.results])
                return "the last results were shortened"
        return None
