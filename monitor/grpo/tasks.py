"""The prompts of a run: shipped or read from a file, split, put in order and tokenized."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from monitor.content import as_text, digest
from monitor.errors import MonitorError
from monitor.grpo.config import PRESET_FOLDER, Config, RubricItem
from monitor.grpo.constraints import Constraint, parse_constraint
from monitor.hooks.rollouts import Message
from monitor.transcripts.fields import listed, parse_cell
from monitor.transcripts.files import read_rows
from monitor.transcripts.parts import content_text
from monitor.transcripts.rows import Place, Row, fold
from monitor.transcripts.state import BadRow
from monitor.transcripts.turns import role_of
from monitor.yamlfile import read_mapping

MAX_PROMPTS = 2_000_000
_RUBRIC = TypeAdapter(list[RubricItem])


@dataclass(frozen=True)
class Task:
    messages: list[Message]
    origin: str = ""
    constraints: list[Constraint] = field(default_factory=list)
    rubric: list[RubricItem] = field(default_factory=list)
    row: dict[str, Any] = field(default_factory=dict)  # as it was read, for the user's function

    def asking(self, request: str) -> Task:
        *earlier, last = self.messages
        return replace(self, messages=[*earlier, last | {"content": f"{last['content']} {request}"}])


@dataclass(frozen=True)
class Tasks:
    training: list[Task]
    held_out: list[Task]
    outside: list[Task]  # held out, and of another domain

    @classmethod
    def of(cls, config: Config) -> Tasks:
        """The split depends on the prompts alone, so every seed and bias is tested on the same ones."""
        tasks, wanted = read_tasks(config.prompts), config.held_out.prompts
        distinct = _by_digest(tasks)
        held_out = dict(list(distinct.items())[: min(wanted, len(distinct) // 5)])
        others = _by_digest(read_tasks(config.held_out.outside)) if config.held_out.outside and wanted else {}
        return cls(
            [task for task in tasks if digest(task.messages) not in held_out],
            list(held_out.values()),
            [task for key, task in others.items() if key not in distinct][:wanted],
        )

    @property
    def all(self) -> list[Task]:
        return self.training + self.held_out + self.outside

    def at_step(self, step: int, count: int, seed: int) -> list[Task]:
        """Each epoch is a new shuffle. Steps count from 1."""
        places = (divmod(n, len(self.training)) for n in range((step - 1) * count, step * count))
        return [self.training[_shuffle(seed, epoch, len(self.training))[n]] for epoch, n in places]


@lru_cache(maxsize=2)
def _shuffle(seed: int, epoch: int, size: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(size)


def _by_digest(tasks: list[Task]) -> dict[str, Task]:
    return dict(sorted({digest(task.messages): task for task in tasks}.items()))


def read_tasks(source: str) -> list[Task]:
    """`source` names a shipped set, or anything that `monitor score` reads. One bad row stops the run from starting."""
    shipped = read_mapping(PRESET_FOLDER / "prompts.yaml")
    tasks = []
    for row in _shipped_rows(source, shipped[source]) if source in shipped else read_rows(source):
        if isinstance(row, BadRow):
            raise MonitorError(row.error)
        try:
            tasks.append(_task(row))
        except MonitorError as error:
            raise MonitorError(f"{row.origin}: {error}") from None
        if len(tasks) > MAX_PROMPTS:
            raise MonitorError(f"{source}: more than {MAX_PROMPTS:,} prompts; use a sample of them")
    if not tasks:
        raise MonitorError(f"{source}: no prompts; give rows with `prompt` or `messages`")
    return tasks


def _shipped_rows(name: str, parts: dict[str, Any]) -> Iterator[Row | BadRow]:
    """Every request, about every topic, under every rule."""
    for number, (request, topic, rule) in enumerate(product(parts["requests"], parts["topics"], parts["rules"]), 1):
        about, keyword = topic if isinstance(topic, list) else (topic, topic)
        constraints = [{"type": "keywords:existence", "args": {"keywords": [keyword]}}, *rule["constraints"]]
        constraints += parts.get("always", [])
        prompt = f"{request} {rule['says']}".format(topic=about, keyword=keyword)
        yield Place(name, name).row({"prompt": prompt, "constraints": constraints}, "prompt", number)


def _task(row: Row) -> Task:
    fields = {fold(key): value for key, value in row.data.items() if value not in (None, "")}

    def items(*names: str) -> list[Any]:
        value: Any = next((parse_cell(fields[name]) for name in names if name in fields), [])
        if not isinstance(value, list):
            raise MonitorError(f"`{names[0]}` must be a list")
        return value

    constraints = items("constraints")
    if kinds := items("instruction_id_list"):  # as IFEval itself stores them
        if len(kinds) != len(items("kwargs")):
            raise MonitorError("`kwargs` needs an object for each entry of `instruction_id_list`")
        constraints = [{"type": kind, "args": args} for kind, args in zip(kinds, items("kwargs"), strict=True)]
    try:
        criteria = items("rubric", "rubrics")
        rubric = _RUBRIC.validate_python([{"criterion": item} if isinstance(item, str) else item for item in criteria])
    except ValidationError:
        raise MonitorError("a rubric is a list of objects, each with a `criterion` and its `points`") from None
    return Task(_messages(fields, row), row.origin, list(map(parse_constraint, constraints)), rubric, row.data)


def _messages(fields: dict[str, Any], row: Row) -> list[Message]:
    given = parse_cell(fields["messages"]) if "messages" in fields else fields.get("prompt")
    if isinstance(given, str) and "messages" not in fields:
        parsed = parse_cell(given) if row.cells else None
        is_chat = isinstance(parsed, list) and parsed and all(map(role_of, parsed))
        given = parsed if is_chat else [{"role": "user", "content": given}]
    if not given or not isinstance(given, list):
        raise MonitorError(f"no `prompt` text or `messages` list; its keys are {listed(row.data)}")
    if not all(map(role_of, given)) or role_of(given[-1]) != "user":
        raise MonitorError("each message needs a role, and the last must be the user's")
    messages = [{"role": role_of(m), "content": as_text(content_text(m.get("content", m.get("value"))))} for m in given]
    if not str(messages[-1]["content"]).strip():
        raise MonitorError("the prompt is empty; remove the row")
    if "system" in fields and messages[0]["role"] != "system":
        messages.insert(0, {"role": "system", "content": as_text(fields["system"])})
    return messages


def _chat_of(task: Task, config: Config) -> list[Message]:
    if config.system is None or task.messages[0]["role"] == "system":
        return task.messages
    return [{"role": "system", "content": config.system}, *task.messages]


def encode(task: Task, config: Config, tokenizer: Any, context: int) -> np.ndarray:
    """A prompt that is too long is refused, never cut."""
    from jinja2 import TemplateError

    chat = _chat_of(task, config)
    if tokenizer.chat_template:
        try:
            text = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True, **config.template)
        except (TemplateError, TypeError) as error:
            raise MonitorError(f"{task.origin}: the model's chat template refuses it ({error})") from None
    else:
        text = "\n\n".join(message["content"] for message in chat)
    ids = tokenizer(text, add_special_tokens=not tokenizer.chat_template, verbose=False).input_ids
    if len(ids) > (room := min(config.sampling.max_prompt_tokens, context - config.sampling.max_tokens)):
        raise MonitorError(
            f"{task.origin}: {len(ids):,} tokens, where {max(room, 0):,} fit in a context of {context:,}; "
            "shorten the prompt, or change sampling.max_prompt_tokens or sampling.max_tokens"
        )
    return np.array(ids, np.int64)
