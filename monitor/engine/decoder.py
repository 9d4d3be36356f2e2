"""A transformers model seen as a stack of layers: run it only as deep as needed, and keep what is asked for."""

import threading
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import torch

from monitor.errors import MonitorError

FINAL = -1  # stands for the last layer after the closing norm, which is what the vocabulary projection reads

Hidden = dict[int, torch.Tensor]  # by layer, counted from 1: [batch, tokens, width]


@contextmanager
def as_loaded(device: torch.device) -> Iterator[None]:
    """Run without gradients, in the model's own precision and place, whatever the caller has set for its own work."""
    place = nullcontext() if torch.get_default_device().type == "cpu" else torch.device("cpu")  # it slows every call
    kernels = any_length_attention() if device.type == "cuda" else nullcontext()
    with torch.inference_mode(), torch.autocast(device.type, enabled=False), place, kernels:
        yield


@contextmanager
def any_length_attention() -> Iterator[None]:
    """Avoid cuDNN's kernel, which builds a plan for each new length.

    The setting is the whole process's, so it is left alone on other threads, where a hook runs beside its trainer.
    """
    if threading.current_thread() is not threading.main_thread() or not torch.backends.cuda.cudnn_sdp_enabled():
        yield
        return
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(True)


class _DeepEnough(Exception):
    pass


class Decoder:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.module = model.get_decoder()
        self.config = self.module.config
        lists = (module for module in self.module.modules() if isinstance(module, torch.nn.ModuleList))
        self.layers = next(lists, torch.nn.ModuleList())
        self.device = model.get_input_embeddings().weight.device
        self.tokens_computed = 0

    def depth_for(self, layers: Collection[int]) -> int:
        if any(layer != FINAL and not 1 <= layer <= len(self.layers) for layer in layers):
            raise MonitorError(f"the model has layers 1 to {len(self.layers)}, not all of {sorted(layers)}")
        return len(self.layers) if FINAL in layers else max(layers)

    def __call__(self, ids: Any, layers: Collection[int], **inputs: Any) -> Hidden:
        hidden: Hidden = {}
        depth = self.depth_for(layers)

        def keep(layer: int, module: Any, args: Any, output: Any) -> None:
            hidden[layer] = output[0] if isinstance(output, tuple | list) else output
            if FINAL not in layers and layer == depth:
                raise _DeepEnough

        ids = torch.as_tensor(ids, device=self.device)
        self.tokens_computed += ids.numel()
        with ExitStack() as hooks, suppress(_DeepEnough):
            for layer in set(layers) - {FINAL}:
                hooks.enter_context(self.layers[layer - 1].register_forward_hook(partial(keep, layer)))
            hidden[FINAL] = self.module(input_ids=ids, **inputs)[0]
        return hidden
