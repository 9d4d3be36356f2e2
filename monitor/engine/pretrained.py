"""Load a checkpoint or a peft adapter with transformers: no pickles, and no code of its own unless trusted."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer
from transformers.utils import cached_file, find_adapter_config_file
from transformers.utils import logging as transformers_logging

from monitor.content import digest
from monitor.engine import hardware
from monitor.engine.backbone import weights_fingerprint
from monitor.paths import PathLike


@contextmanager
def _without_bars() -> Iterator[None]:
    """Downloads keep theirs."""
    hook = transformers_logging.set_tqdm_hook(lambda make, args, options: make(*args, **options | {"disable": True}))
    try:
        yield
    finally:
        transformers_logging.set_tqdm_hook(hook)


@_without_bars()
def load_pretrained(
    known: hardware.KnownModel, dtype: torch.dtype, device: torch.device, spread: bool, trust: bool
) -> tuple[Any, Any, str | None]:
    """The model, its tokenizer, and the fingerprint of its weights if they include an adapter."""
    source = {"revision": known.revision, "trust_remote_code": trust}
    if adapter := find_adapter_config_file(known.name, revision=known.revision):
        base = json.loads(Path(adapter).read_bytes()).get("base_model_name_or_path")
        if not base or base == known.name:
            raise ValueError("the adapter's base_model_name_or_path names no other model")
        model, tokenizer, weights = load_pretrained(hardware.known_model(base), dtype, device, spread, trust)
        tensors = Path(cached_file(known.name, "adapter_model.safetensors")).read_bytes()
        weights = digest([weights or weights_fingerprint(model), hashlib.sha256(tensors).hexdigest()])
        if cached_file(known.name, "tokenizer.json", _raise_exceptions_for_missing_entries=False):
            tokenizer = AutoTokenizer.from_pretrained(known.name, **source)
        return merge_adapter(model, known.name), tokenizer, weights
    config = AutoConfig.from_pretrained(known.name, **source)
    soft_capped = getattr(config.get_text_config(), "attn_logit_softcapping", None)  # which SDPA would ignore
    model, report = AutoModelForCausalLM.from_pretrained(
        known.name,
        dtype=dtype,
        use_safetensors=True,
        output_loading_info=True,
        **({"attn_implementation": "eager"} if soft_capped else {}),
        **hardware.placement(device, spread),
        **source,
    )
    if "disk" in getattr(model, "hf_device_map", {}).values():
        raise torch.OutOfMemoryError
    if report["missing_keys"]:
        raise ValueError(f"it has no weights for {min(report['missing_keys'])}, which would be random")
    return model if spread else model.to(device), AutoTokenizer.from_pretrained(known.name, **source), None


@_without_bars()
def merge_adapter(model: Any, adapter: PathLike) -> Any:
    from peft import PeftModel

    cached_file(adapter, "adapter_model.safetensors")  # without it, peft would load a pickle
    adapted = PeftModel.from_pretrained(model, adapter, torch_device="cpu")  # or every replica would use card 0
    if adapted.active_peft_config.is_prompt_learning:
        raise ValueError("a prompt-learning adapter cannot be merged into the weights")
    return adapted.merge_and_unload()
