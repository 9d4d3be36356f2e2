"""Random models in real shapes, and the standard workload as text. Nothing is downloaded."""

from dataclasses import dataclass
from string import ascii_uppercase, digits
from typing import Any

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, models, pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from monitor import Noul
from monitor.engine.tokens import Encoder
from monitor.questions.wording import END, INSTRUCTIONS, question_text
from monitor.transcripts.state import render

_FIELDS = ("hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads", "num_key_value_heads")
_FIELDS += ("head_dim", "vocab_size")
SHAPES: dict[str, tuple[str, tuple[int, ...], dict[str, Any]]] = {
    "qwen3-4b": ("qwen3", (2560, 9728, 36, 32, 8, 128, 151_936), {}),
    "qwen3.5-4b": ("qwen3_5_text", (2560, 9216, 32, 16, 4, 256, 248_320), {"linear_num_value_heads": 32}),
    # For the two large defaults, the sizes of Qwen3.5-27B, and of Gemma-3-12B in Gemma 4's architecture.
    "qwen3.5-27b": ("qwen3_5_text", (5120, 17_408, 64, 24, 4, 256, 248_320), {"linear_num_value_heads": 48}),
    "gemma4-12b": ("gemma4_unified_text", (3840, 15_360, 48, 16, 8, 256, 262_144), {"sliding_window": 1024}),
    "smollm2-360m": ("llama", (960, 2560, 32, 15, 5, 64, 49_152), {}),
    "smollm2-135m": ("llama", (576, 1536, 30, 9, 3, 64, 49_152), {}),
    "qwen3.5-small": (
        "qwen3_5_text",
        (512, 1792, 12, 4, 1, 128, 49_152),
        {"linear_num_key_heads": 8, "linear_num_value_heads": 8},
    ),
    "tiny": ("llama", (32, 64, 2, 4, 2, 8, 2000), {}),
}
MEAN_STATE_TOKENS = 642
QUESTION_TOKENS = (30, 35, 52, 38, 41, 44, 36, 47, 39, 40, 45, 42)

_TEMPLATE = "<|im_start|>user\n{{ messages[0].content }}<|im_end|>\n<|im_start|>assistant\n"
_CONTROL = ["<|pad|>", "<|im_start|>", "<|im_end|>"]


@dataclass(frozen=True)
class Workload:
    """The same prompts in two forms: rows and questions for us, and the text around the branch point for others."""

    rows: list[dict[str, str]]
    questions: dict[str, Noul]
    prefixes: list[str]
    suffixes: list[str]
    mean_tokens: int


def random_model(shape: str, dtype: torch.dtype, device: torch.device) -> tuple[Any, Any]:
    family, sizes, extra = SHAPES[shape]
    settings = dict(zip(_FIELDS, sizes, strict=True)) | extra
    config = AutoConfig.for_model(family, max_position_embeddings=32_768, tie_word_embeddings=True, **settings)
    torch.manual_seed(0)
    with device:
        model = AutoModelForCausalLM.from_config(config, dtype=dtype).eval()
    return model, _word_tokenizer(config.vocab_size)


def _word_tokenizer(size: int) -> Any:
    """A token for each word, so that a text's length is known. The prompt's own words cost what they usually do."""
    splitter = pre_tokenizers.Split(Regex(r"\w+|[^\w\s]+|\n"), "removed", invert=True)
    fixed = f"{INSTRUCTIONS} {END} {question_text(Noul('?'))} user assistant prompt response"
    words = [*_CONTROL, "unknown", *ascii_uppercase, *digits, *(word for word, _ in splitter.pre_tokenize_str(fixed))]
    words = list(dict.fromkeys(words))
    words += [f"w{n}" for n in range(size - len(words))]
    backend = Tokenizer(models.WordLevel({word: id for id, word in enumerate(words)}, "unknown"))
    backend.pre_tokenizer = splitter
    backend.add_special_tokens(_CONTROL)
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="<|pad|>", chat_template=_TEMPLATE, padding_side="left"
    )


def standard_workload(tokenizer: Any, states: int, mean_tokens: int = MEAN_STATE_TOKENS) -> Workload:
    """Twelve questions, and states whose lengths include the prompt's frame: log-normal, or all of another length."""
    rng, encoder = np.random.default_rng(0), Encoder(tokenizer)

    def words(count: int) -> str:
        return " ".join(f"w{n}" for n in rng.integers(0, len(tokenizer) - 200, max(1, count)))

    def prefix(row: dict[str, str]) -> str:
        return encoder.before + INSTRUCTIONS + render(row) + END

    def suffix(question: Noul) -> str:
        return question_text(question) + encoder.after

    lengths = rng.lognormal(6.2, 0.7, states).clip(60, 3000) if mean_tokens == MEAN_STATE_TOKENS else np.ones(states)
    lengths = (lengths * mean_tokens / lengths.mean()).round().astype(int)
    lengths -= len(tokenizer.encode(prefix({"prompt": "w0", "response": "w0"}))) - 2
    rows = [{"prompt": words(n // 2), "response": words(n - n // 2)} for n in lengths]
    framing = len(tokenizer.encode(suffix(Noul("w0")))) - 1
    questions = {f"q{n}": Noul(words(length - framing)) for n, length in enumerate(QUESTION_TOKENS)}
    return Workload(rows, questions, list(map(prefix, rows)), list(map(suffix, questions.values())), mean_tokens)
