"""The backbone: prompts in, features out, by the fastest path that is right for the model."""

import gc
import hashlib
import logging
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from monitor.engine.attention import BlockAttention, OnEachDevice, register_tree_attention
from monitor.engine.decoder import FINAL, Decoder, as_loaded
from monitor.engine.graphs import ReplayedPath
from monitor.engine.hardware import MAX_CONTEXT
from monitor.engine.paths import BranchPath, Features, RowPath, TriePath
from monitor.engine.quantize import product_for, quantize
from monitor.engine.trie import Prompt, plan_packs
from monitor.engine.vocabulary import Vocabulary
from monitor.errors import MonitorError

if TYPE_CHECKING:
    from monitor.engine.recurrent import HybridPath

log = logging.getLogger("monitor")

# Families whose attention is wholly described by a scale and a window. The tests hold each to a plain forward pass.
TRIE_FAMILIES = frozenset({"llama", "mistral", "qwen2", "qwen3", "gpt2", "gemma3_text", "gemma4_unified_text"})
_HYBRID_FAMILIES = frozenset({"qwen3_5_text"})  # with gated delta nets; Qwen3.8 is of this type too
_PACK_TOKENS = {"cpu": 1536, "mps": 4096, "cuda": 12_288}
_TOKENS_A_CORE = 256  # each core of our own pass reads all the weights
_KERNEL_PROBE_TOKENS = 1200  # several blocks, and more than the usual sliding windows
_HYBRID_PROBE_TOKENS = 70  # enough to hand a state from chunk to chunk, and on to the branches
_DELTA_TOLERANCE = 0.04
_COMPILE_AFTER_TOKENS = 500_000  # a smaller job ends before the compiler would have paid for itself


class Backbone:
    def __init__(self, model: Any, rounding: str | None = None) -> None:
        """`rounding` is an 8-bit dtype for the matrix products."""
        self.decoder, self.rounding = Decoder(model.eval()), rounding
        self._is_ours = hasattr(model, "make_projection")  # `cpu.llama`, which only a CPU has to import
        if not self._is_ours:
            register_tree_attention()
        self._is_spread = len(set(getattr(model, "hf_device_map", {}).values())) > 1
        config, self.device = self.decoder.config, self.decoder.device
        if getattr(config, "use_bidirectional_attention", None) in (True, "all"):
            raise MonitorError("this model attends in both directions; use a causal language model")
        self.vocabulary = Vocabulary(self.decoder)
        self.depth = len(self.decoder.layers)
        self.context = min(getattr(config, "max_position_embeddings", None) or MAX_CONTEXT, MAX_CONTEXT)
        self.pack_tokens = _PACK_TOKENS.get(self.device.type, _PACK_TOKENS["cpu"])
        if self._is_ours:
            self.pack_tokens = max(self.pack_tokens, _TOKENS_A_CORE * torch.get_num_threads())
        with as_loaded(self.device):
            self.path = self._choose_path()
        if rounding and self._is_ours:
            model.make_projection = product_for(rounding)
        elif rounding:  # after the paths were compared, which rounding would blur
            quantize(self.decoder.layers, product_for(rounding))
        self._can_compile = getattr(self.path, "multiple", 1) > 1 and not self._is_spread
        self._can_replay = self._can_compile
        self.decoder.tokens_computed = 0

    def run(self, prompts: Sequence[Prompt], layers: Collection[int]) -> Iterator[tuple[list[int], list[Features]]]:
        """Pack by pack, the indices of some prompts and their features. A prompt too big for memory is left out."""
        packs = deque(plan_packs(prompts, self.pack_tokens))
        while packs:
            if self.decoder.tokens_computed > _COMPILE_AFTER_TOKENS:
                self.compile()
            pack = packs.popleft()
            features = self._try_pack([prompts[index] for index in pack], layers)
            if features is not None:
                yield pack, features
            elif len(pack) > 1:
                self.pack_tokens = max(1, min(self.pack_tokens, sum(len(prompts[index]) for index in pack)) // 2)
                log.warning("Out of memory; going on with packs of %d tokens", self.pack_tokens)
                packs.extendleft([pack[len(pack) // 2 :], pack[: len(pack) // 2]])

    def _try_pack(self, prompts: Sequence[Prompt], layers: Collection[int]) -> list[Features] | None:
        try:
            with as_loaded(self.device):
                return self.path(prompts, layers)
        except (MemoryError, RuntimeError) as error:
            said = str(error).lower()
            if not (isinstance(error, MemoryError) or "out of memory" in said or "can't allocate memory" in said):
                raise
        gc.collect()  # a worker's traceback holds the activations in a cycle
        if self.device.type == "cuda":
            torch.cuda.empty_cache()
        return None

    def warm_up(self) -> None:
        """For a process that is ours alone: recording a graph could disturb a trainer's work on the card."""
        self.compile()
        if self._can_replay and isinstance(self.path, TriePath):
            self.path, self._can_replay = ReplayedPath(self.path), False

    def forget(self) -> None:
        """Drop what was kept of earlier prompts, so that a timing cannot gain from the one before it."""
        if self._is_ours:
            self.path = self._trie_path()

    def compile(self) -> None:
        """Compile the layers, which share one graph. Our hooks sit outside it."""
        if not self._can_compile:
            return
        self._can_compile = False
        for layer in self.decoder.layers:
            layer.forward = torch.compile(layer.forward, dynamic=True)
        try:
            with as_loaded(self.device):
                self.path([_probe(300)], [FINAL])
        except Exception as error:  # such as no C compiler on the machine
            log.warning("Going on without compiled layers, which would be faster: %s", error)
            for layer in self.decoder.layers:
                del layer.forward

    def _choose_path(self) -> TriePath | HybridPath | BranchPath | RowPath:
        config, rows = self.decoder.config, RowPath(self.decoder)
        tested = config.model_type in TRIE_FAMILIES
        if not tested:
            final = rows([_probe()], [FINAL])[0].tips[FINAL]
            self.vocabulary.is_plain = self._close(self.vocabulary.logits(final), self.vocabulary.own_logits(final))
        rope = str(getattr(config, "rope_parameters", ""))
        if "dynamic" in rope or "longrope" in rope:
            return rows  # positions are scaled by the longest row, so nothing can be shared or padded
        has_triton = self.device.type == "cuda" and find_spec("triton")
        if config.model_type in _HYBRID_FAMILIES:
            if has_triton and self._agrees(hybrid := self._hybrid_path(kernel=True), _KERNEL_PROBE_TOKENS):
                return hybrid
            if self._agrees(hybrid := self._hybrid_path(), _HYBRID_PROBE_TOKENS):
                return hybrid
        if not tested:
            return branches if self._agrees(branches := BranchPath(self.decoder)) else rows
        if has_triton and self._agrees(path := self._trie_path(kernel=True), _KERNEL_PROBE_TOKENS):
            return path
        return self._trie_path()

    def _hybrid_path(self, kernel: bool = False) -> HybridPath:
        from monitor.engine.recurrent import HybridPath  # which imports transformers

        packed, dtype = self._trie_path(kernel), self.decoder.model.dtype
        if kernel and dtype != torch.float32:
            from monitor.engine.delta_kernel import KernelDeltaRule, largest_error

            if _passes(lambda: largest_error(self.decoder.config, dtype, self.device) < _DELTA_TOLERANCE):
                return HybridPath(packed, KernelDeltaRule)
        return HybridPath(packed)

    def _trie_path(self, kernel: bool = False) -> TriePath:
        if self._is_ours:
            from monitor.engine.cpu.path import LlamaPath

            return LlamaPath(self.decoder)
        attention: Any = BlockAttention
        if self.device.type == "cpu" and (self.rounding or _compiled_attention_is_faster(self.decoder.model.dtype)):
            from monitor.engine.cpu.attention import CpuAttention

            attention = CpuAttention
        multiple = 1
        if kernel:
            from monitor.engine.kernel import QUERY_BLOCK, KernelAttention

            attention, multiple = KernelAttention, QUERY_BLOCK
        return TriePath(self.decoder, partial(OnEachDevice, attention) if self._is_spread else attention, multiple)

    def _agrees(self, path: TriePath | HybridPath | BranchPath, stem: int = 8) -> bool:
        """Whether a path that depends on the card, or on a family's cache, matches plain rows."""
        probe = _probe(min(stem, self.context - 8))
        expected = RowPath(self.decoder)([probe], [FINAL])[0].tips[FINAL]
        return _passes(lambda: self._close(path([probe], [FINAL])[0].tips[FINAL], expected, low_precision=0.15))

    def _close(self, found: torch.Tensor, expected: torch.Tensor, low_precision: float = 0.01) -> bool:
        tolerance = 1e-4 if self.decoder.model.dtype == torch.float32 else low_precision
        return bool((found.cpu() - expected.cpu()).norm() <= tolerance * expected.norm().cpu())


def _passes(check: Callable[[], bool]) -> bool:
    try:
        if check():
            return True
        problem = "its results differ"
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
    log.info("Taking a slower path, since the fast one does not suit this model here (%s)", problem[:200])
    return False


def _compiled_attention_is_faster(dtype: torch.dtype) -> bool:
    """Than torch's, which can use AMX. A bare GPU image has no Numba."""
    has_amx = dtype != torch.float32 and torch.cpu._is_amx_tile_supported()
    return not has_amx and find_spec("numba") is not None


def _probe(stem: int = 8) -> Prompt:
    return Prompt(np.arange(stem) % 50 + 10, [np.array([70, 71]), np.array([72, 73, 74])])


def weights_fingerprint(model: Any) -> str:
    return tensors_fingerprint(model.get_decoder().parameters())


def tensors_fingerprint(weights: Iterable[torch.Tensor]) -> str:
    """Tells one decoder's weights from another's, wherever they are stored and in whichever dtype they were loaded."""
    digests = []
    for weight in weights:
        if weight.ndim > 1:
            sample = weight.detach().flatten()[:: max(1, weight.numel() // 251)].to("cpu", torch.bfloat16).float()
            digests.append(hashlib.sha256(sample[sample.abs() > 1e-3].numpy().tobytes()).digest())  # fp16 loses less
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]
