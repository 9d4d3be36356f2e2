"""The model being trained, and the log-probabilities that it gives to replies.

Prompts and replies go into one token trie, so siblings share their prompt's forward and backward pass. Where only
the top layers are adapted, the frozen ones below are not run again: sampling has already computed their output.
"""

import copy
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.utils.checkpoint import checkpoint

from monitor.engine import hardware
from monitor.engine.attention import TREE_ATTENTION, BlockAttention
from monitor.engine.backbone import Backbone
from monitor.engine.decoder import FINAL
from monitor.engine.loading import load_model
from monitor.engine.paths import TriePath
from monitor.engine.tokens import Tokens
from monitor.engine.trie import Prompt, build_trie, plan_packs
from monitor.errors import MonitorError
from monitor.grpo.attention import CausalAttention
from monitor.grpo.config import Config, Lora

# Families in which a layer passes nothing upward but its output.
_SEPARABLE = frozenset({"llama", "mistral", "qwen2", "qwen3", "gemma3_text"})
_LOGITS_AT_ONCE = {"cpu": 7 * 2**20, "cuda": 2**28}


@dataclass(frozen=True)
class Sample:
    prompt: Tokens
    reply: Tokens  # with its end token, if it ended
    frozen: tuple[torch.Tensor, torch.Tensor] | None = None  # the frozen layers' output: the prompt's, the reply's

    @property
    def inputs(self) -> Tokens:
        return np.concatenate([self.prompt, self.reply[:-1]])


class Policy:
    def __init__(self, config: Config, device: torch.device) -> None:
        dtype = hardware.choose_dtype(config.dtype, device)
        # Weights that train stay in fp32: bfloat16 would round a small update away.
        loaded = load_model(config.model, dtype if config.lora else "float32", str(device))
        self.config, self.device, self.tokenizer = config, device, loaded.tokenizer
        self.autocast = partial(torch.autocast, device.type, torch.bfloat16, enabled=dtype == "bfloat16")
        self.attention = CausalAttention if device.type == "cuda" else BlockAttention
        if device.type == "cuda":
            torch.backends.cuda.enable_cudnn_sdp(False)  # it would build a plan for each new length: for every token
        self.backbone = Backbone(loaded.model)  # in eval mode, so there is no dropout
        self.shares_prefixes = isinstance(self.backbone.path, TriePath)
        self.model, self.frozen_layers, self._reference = loaded.model, 0, None
        if config.lora:
            self._add_adapter(config.lora)
        elif config.update.kl:
            self._reference = Backbone(copy.deepcopy(loaded.model).requires_grad_(False))
            self._park_reference()
        if self.shares_prefixes:  # only now, since on CUDA a new backbone checks itself against plain rows
            for backbone in filter(None, [self.backbone, self._reference]):
                backbone.decoder.config._attn_implementation = TREE_ATTENTION
        self.weights = {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}
        if config.update.recompute:
            for layer in self.backbone.decoder.layers:
                layer.forward = partial(_recomputed, layer.forward)
        ends = loaded.model.generation_config.eos_token_id
        listed = [self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])]
        self.ends = [token for token in listed if token is not None]

    def packs(self, samples: Sequence[Sample]) -> list[list[int]]:
        """Indices of the samples that go through the model together."""
        if not self.shares_prefixes:
            return [[index] for index in range(len(samples))]
        return plan_packs([Prompt(sample.inputs) for sample in samples], self.config.update.tokens_at_once)

    def log_probs(self, samples: Sequence[Sample], backbone: Backbone | None = None) -> torch.Tensor:
        """[reply tokens of one pack, end to end], at the sampling temperature."""
        backbone = backbone or self.backbone
        with self.autocast(cache_enabled=not self.config.update.recompute):  # the cache is a second copy of the weights
            hidden, places = self._hidden(samples, backbone)
            predicting = [place[len(sample.prompt) - 1 :] for sample, place in zip(samples, places, strict=True)]
            replies = np.concatenate([sample.reply for sample in samples])
            return self._read(backbone, hidden, np.concatenate(predicting), replies)

    @torch.no_grad()
    def reference_log_probs(self, packs: Sequence[Sequence[Sample]]) -> list[torch.Tensor]:
        if not self._reference:
            with self.model.disable_adapter():
                return [self.log_probs(samples) for samples in packs]
        self._reference.decoder.model.to(self.device)
        found = [self.log_probs(samples, self._reference) for samples in packs]
        self._park_reference()
        return found

    def _park_reference(self) -> None:
        """Where memory is short, it waits on the host, and so never shares a card with gradients or a cache."""
        if self._reference and self.config.update.recompute:
            self._reference.decoder.model.cpu()

    def _add_adapter(self, lora: Lora) -> None:
        from peft import LoraConfig, get_peft_model

        decoder = self.backbone.decoder
        below = max(0, len(decoder.layers) - (lora.top_layers or len(decoder.layers)))
        adapted = set(decoder.layers[below:].modules())
        linear = {module for module in adapted if type(module).__name__ in ("Linear", "Conv1D")}
        targets = [name for name, module in self.model.named_modules() if module in linear]
        settings = LoraConfig(task_type="CAUSAL_LM", r=lora.rank, lora_alpha=lora.alpha, target_modules=targets)
        torch.manual_seed(self.config.seed)
        try:
            self.model = get_peft_model(self.model, settings).eval()
        except ValueError as error:
            raise MonitorError(f"LoRA does not suit {self.config.model} ({error}); set `lora: null`") from None
        if self.shares_prefixes and decoder.config.model_type in _SEPARABLE:
            self.frozen_layers = below

    def _hidden(self, samples: Sequence[Sample], backbone: Backbone) -> tuple[torch.Tensor, list[Tokens]]:
        """Final states as [tokens, width], and where each sample's lie."""
        if not self.shares_prefixes:
            [sample] = samples
            hidden = backbone.decoder(sample.inputs[None], [FINAL], use_cache=False)[FINAL][0]
            return hidden, [np.arange(len(hidden))]
        trie = build_trie([Prompt(sample.inputs) for sample in samples])
        position, tree = torch.as_tensor(trie.position, device=self.device), self.attention(trie, self.device)
        with self._without_frozen_layers(samples, trie.stems, len(trie.tokens)):
            hidden = backbone.decoder(
                trie.tokens[None], [FINAL], position_ids=position[None], use_cache=False, tree=tree
            )
        return hidden[FINAL][0], trie.stems

    def _without_frozen_layers(
        self, samples: Sequence[Sample], places: list[Tokens], size: int
    ) -> AbstractContextManager[None]:
        kept = [sample.frozen for sample in samples if sample.frozen]
        if len(kept) < len(samples):
            return _replaced([], None)
        states = kept[0][0].new_empty(size, kept[0][0].shape[1])
        for parts, place in zip(kept, places, strict=True):
            states[place] = torch.cat(parts)
        return _replaced(self.backbone.decoder.layers[: self.frozen_layers], states[None])

    def _read(self, backbone: Backbone, hidden: torch.Tensor, places: Tokens, tokens: Tokens) -> torch.Tensor:
        """Logits are made once for each distinct place, a few rows at a time."""

        def chosen(states: torch.Tensor, rows: Tokens, columns: Tokens) -> torch.Tensor:
            logits, temperature = backbone.vocabulary.logits(states), self.config.sampling.temperature
            return (logits if temperature == 1 else logits / temperature).log_softmax(1)[rows, columns]

        read = partial(_recomputed, chosen) if self.config.update.recompute else chosen
        distinct, row_of = np.unique(places, return_inverse=True)
        budget = _LOGITS_AT_ONCE.get(self.device.type, _LOGITS_AT_ONCE["cpu"])
        at_once = max(1, budget // len(backbone.vocabulary.projection.weight))
        result = torch.empty(len(tokens), device=self.device)
        for number, states in enumerate(hidden[distinct].split(at_once)):
            wanted = np.flatnonzero(row_of // at_once == number)
            result[wanted] = read(states, row_of[wanted] % at_once, tokens[wanted])
        return result


def _recomputed(function: Any, *args: Any, **kwargs: Any) -> Any:
    if not torch.is_grad_enabled():
        return function(*args, **kwargs)
    return checkpoint(partial(function, **kwargs), *args, use_reentrant=False)


@contextmanager
def _replaced(layers: Any, output: torch.Tensor | None) -> Iterator[None]:
    usual = [layer.forward for layer in layers]
    for layer in layers:
        layer.forward = lambda *args, **kwargs: output
    try:
        yield
    finally:
        for layer, forward in zip(layers, usual, strict=True):
            layer.forward = forward
