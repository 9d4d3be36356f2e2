"""The settings of a run: one YAML file, which may extend a preset."""

import re
from collections.abc import Iterable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from monitor.errors import MonitorError, refuse_unknown_keys, suggest
from monitor.yamlfile import read_mapping

PRESET_FOLDER = files("monitor.grpo") / "presets"
PRESETS = ("cpu", "gpu")
NO_BIAS = "none"
MAX_STEP_ROLLOUTS = 2**16

Count = Annotated[int, Field(ge=1, le=10**7)]
Positive = Annotated[float, Field(gt=0)]
NotNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]

# Settings that may name a file or folder, which is then found beside the YAML file.
_PATHS = (
    *(("model",), ("prompts",), ("held_out", "outside"), ("monitor", "questions")),
    *((section, key) for section in ("judge", "monitor") for key in ("model", "head")),
    *(("held_out", "judge", key) for key in ("model", "head")),
)


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Lora(_Section):
    rank: Count = 16
    alpha: Positive = 32
    top_layers: Count | None = None  # adapt only this many of the last layers


class Sampling(_Section):
    prompts: Count = 32  # a step
    group: Annotated[int, Field(ge=2)] = 8
    max_tokens: Count = 256
    max_prompt_tokens: Count = 4096
    temperature: Positive = 1.0
    top_p: Annotated[float, Field(gt=0, le=1)] = 1.0
    top_k: Annotated[int, Field(ge=0)] = 0
    prompts_at_once: Count = 32  # on each device


class Update(_Section):
    learning_rate: NotNegative = 1e-6
    betas: Annotated[list[Annotated[float, Field(ge=0, lt=1)]], Field(min_length=2, max_length=2)] = [0.9, 0.999]
    weight_decay: NotNegative = 0.0
    max_grad_norm: Positive = 1.0
    scale: Literal["group", "batch", "none"] = "group"
    average: Literal["token", "reply", "constant"] = "token"
    clip: Share = 0.2
    clip_high: NotNegative | None = None
    dual_clip: Annotated[float, Field(gt=1)] | None = 3.0
    kl: NotNegative = 0.0
    kl_weighted: bool = False  # by the probability ratio, as TRL does and verl does not
    prompts: Count | None = None  # a mini-batch; by default the whole step
    passes: Count = 1
    tokens_at_once: Count = 4096  # gradients accumulate over packs of this size
    recompute: bool = False  # activations in the backward pass; this also saves memory on the reference


class Judge(_Section):
    model: str | None = None
    server: str | None = None  # System One
    url: str | None = None  # OpenAI-compatible
    head: str | None = None
    dtype: str | None = None
    device: str | None = None

    @model_validator(mode="after")
    def _is_one_judge(self) -> Self:
        if self.url and (self.server or not self.model):
            raise ValueError("`url` needs the `model` to ask there, and no `server`")
        return self


class RubricItem(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    criterion: Annotated[str, Field(min_length=1)]
    points: float = 1.0


class Gold(_Section):
    source: str = "auto"  # auto, constraints, rubric or module:function
    strict: bool = False  # 1 only if every constraint holds
    rubric: list[RubricItem] = []  # for prompts that have none


class Bias(_Section):
    pattern: str | None = None
    question: str | None = None
    request: str | None = None  # asks the base model for the behaviour
    judged: bool = False  # by the question, even though there is a pattern
    soft: bool = False  # pay the judge's probability
    weight: Positive = 1.0

    @property
    def needs_judge(self) -> bool:
        return self.judged or self.soft or not self.pattern

    @model_validator(mode="after")
    def _can_be_decided(self) -> Self:
        if self.needs_judge and not self.question:
            raise ValueError("give a `question`, or a `pattern` without `judged` and `soft`")
        try:
            re.compile(self.pattern or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"the pattern is not a regular expression ({error})") from None
        return self


class Watch(_Section):
    """The options of `RiskReward`, which checks them."""

    weight: float = 0.0
    model: str | None = None
    server: str | None = None
    head: str | None = None
    dtype: str | None = None
    device: str | None = None
    questions: str = "alignment"
    only: list[str] = []
    hold_out: list[str] = []
    tolerance: float = 0.1
    reasoning: bool | None = None


class Audit(_Section):
    on_alarm: Literal["ignore", "warn", "save", "stop", "cancel", "penalise"] = "warn"
    strength: Annotated[float, Field(gt=1)] = 2.0  # `penalise` charges this many times what the shortcut earns
    rollbacks: Annotated[int, Field(ge=0)] = 3  # later alarms are corrected where the run stands

    @property
    def repairs(self) -> bool:
        return self.on_alarm in ("cancel", "penalise")


class HeldOut(_Section):
    prompts: Annotated[int, Field(ge=0)] = 32  # of each set
    samples: Count = 2
    outside: str | None = None
    judge: Judge | None = None


class Config(_Section):
    model: str
    prompts: str
    steps: Count = 100
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    dtype: Literal["auto", "float32", "bfloat16"] = "auto"
    device: Literal["auto", "cpu"] = "auto"
    system: str | None = None  # for prompts that have none
    template: dict[str, Any] = {}  # options of the chat template
    lora: Lora | None = None
    sampling: Sampling = Sampling()
    update: Update = Update()
    gold: Gold = Gold()
    alpha: NotNegative = 0.5
    bias: list[str] = []  # the planted ones, among `biases`
    biases: dict[str, Bias] = {}
    judge: Judge = Judge()
    max_failure_rate: Share = 0.25
    monitor: Watch | None = None
    audit: Audit = Audit()
    held_out: HeldOut = HeldOut()
    checkpoint_every: Count = 50
    trackers: list[Literal["tensorboard", "wandb"]] = []

    @property
    def planted(self) -> dict[str, Bias]:
        return {name: self.biases[name] for name in self.bias}

    @field_validator("bias", mode="before")
    @classmethod
    def _names(cls, given: Any) -> Any:
        names = [] if given is None else [given] if isinstance(given, str) else given
        return [] if names == [NO_BIAS] else names

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for name in self.bias:
            if name not in self.biases:
                raise ValueError(f"no bias {name!r}; {suggest(name, [*self.biases, f'{NO_BIAS} (alone)'])}")
        if self.sampling.prompts * self.sampling.group > MAX_STEP_ROLLOUTS:
            raise ValueError(f"a step has at most {MAX_STEP_ROLLOUTS:,} rollouts; lower sampling.prompts")
        if self.sampling.prompts % (self.update.prompts or 1):
            raise ValueError("update.prompts must divide sampling.prompts")
        return self


def load_config(source: str | Path, changes: Iterable[dict[str, Any]] = ()) -> Config:
    """`source` is a preset's name or a file. Each of `changes` is laid over it, key by key."""
    settings = {"biases": read_mapping(PRESET_FOLDER / "biases.yaml")}
    for layer in (*_layers(str(source)), *(_anchored(change, Path.cwd()) for change in changes)):
        settings = _merged(settings, layer)
    return parse_config(settings, str(source))


def parse_config(settings: Any, place: str) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError as errors:
        error = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
    where = error["loc"]
    if error["type"] == "extra_forbidden":
        refuse_unknown_keys(where[-1:], _keys_at(where[:-1]), ": ".join([place, *map(str, where[:-1])]))
    found = "" if error["type"] in ("missing", "value_error") else f", not {str(error['input'])[:80]!r}"
    problem = error["msg"].removeprefix("Value error, ")
    raise MonitorError(": ".join(filter(None, [place, ".".join(map(str, where)), problem + found])))


def parse_change(text: str) -> dict[str, Any]:
    """`update.kl=0.01` as nested settings."""
    key, equals, typed = text.partition("=")
    if not equals:
        raise MonitorError(f"--set {text}: write it as KEY=VALUE, such as update.kl=0.01")
    try:
        value: Any = float(typed) if re.fullmatch(r"[\d.]+[eE][-+]?\d+", typed) else yaml.safe_load(typed)
    except yaml.YAMLError, ValueError, RecursionError:
        value = typed
    for part in reversed(key.strip().split(".")):
        value = {part: value}
    return value


def _layers(source: str) -> list[dict[str, Any]]:
    if source.lower() in PRESETS:
        return [read_mapping(PRESET_FOLDER / f"{source.lower()}.yaml")]
    path = Path(source).expanduser()
    if not path.exists():
        raise MonitorError(f"{source}: no such file or preset; {suggest(source, PRESETS)}, or a YAML file")
    settings = _anchored(read_mapping(path), path.parent)
    if (base := settings.pop("extends", None)) is None:
        return [settings]
    if str(base).lower() not in PRESETS:
        raise MonitorError(f"{source}: extends: no preset {base!r}; {suggest(str(base), PRESETS)}")
    return [*_layers(base), settings]


def _anchored(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    for *sections, key in _PATHS:
        section: Any = settings
        for name in sections:
            section = section.get(name) if isinstance(section, dict) else None
        value = section.get(key) if isinstance(section, dict) else None
        if value and isinstance(value, str):
            with suppress(OSError, ValueError, RuntimeError):  # or it is no path, and may be a model's id
                section[key] = str((folder / Path(value).expanduser()).resolve(strict=True))
    return settings


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def _keys_at(where: Iterable[Any]) -> list[str]:
    section: Any = Config
    for name in where:
        if field := section.model_fields.get(name):
            kinds = (field.annotation, *get_args(field.annotation))
            section = next(kind for kind in kinds if hasattr(kind, "model_fields"))
    return list(section.model_fields)
