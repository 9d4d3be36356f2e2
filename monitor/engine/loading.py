"""Load a model, by hub id or folder, and put an engine together."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError
from safetensors.torch import load_file
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import cached_file, find_adapter_config_file
from transformers.utils import logging as transformers_logging

from monitor.content import digest
from monitor.engine import hardware
from monitor.engine.backbone import Backbone, tensors_fingerprint, weights_fingerprint
from monitor.engine.engine import Engine
from monitor.engine.head import SHIPPED, Head
from monitor.engine.llama import Llama, is_plain_llama
from monitor.engine.quantize import PRODUCTS
from monitor.engine.tokens import Encoder
from monitor.errors import MonitorError
from monitor.questions.wording import PROMPT_FORMAT

log = logging.getLogger("monitor")

Folder = str | os.PathLike[str]


@dataclass
class Loaded:
    model: Any
    tokenizer: Any
    name: str
    dtype: str
    weights: str | None = None  # their fingerprint, if it was taken before an adapter was merged


def load_engine(
    model: Folder | None = None,
    head: Folder | None = None,
    dtype: str | None = None,
    device: str | None = None,
    *,
    small: bool = False,
    any_question: bool = False,
    trainable: bool = False,
    trust_remote_code: bool = False,
) -> Engine:
    """With `small`, the default is the small model whatever the hardware. `any_question` lifts its refusals.

    With `trainable`, the model is one that takes an adapter and has gradients.
    """
    no_head = isinstance(head, str) and head.lower() == "none"
    given = None if head is None or no_head else Head.load(head)
    name = given.backbone["model"] if given and model is None else model
    # A head that was fitted and measured in int8, as the shipped one was, runs in int8.
    fitted_in_int8 = given.backbone["dtype"] == "int8" if given else model is None and not no_head
    automatic = str(dtype or "auto").lower() == "auto" and not trainable
    if automatic and fitted_in_int8 and hardware.has_fast_int8(hardware.choose_device(device)):
        dtype = "int8"
    lean = not (trainable or (given and given.adapter))
    loaded = load_model(name, dtype, device, small=small, lean=lean, trust_remote_code=trust_remote_code)
    engine = build_engine(loaded, given)
    is_small = engine.facts["model"] == hardware.SMALL.name
    if head is None:
        shipped = Head.load(SHIPPED)
        if not (mismatch := shipped.mismatch(engine.facts)):
            engine.head = shipped
        elif is_small:
            raise MonitorError(f"the shipped head was fitted with {mismatch}; reinstall, or use --head none")
    engine.fitted_only = model is None and is_small and engine.head is not None and not any_question
    return engine


def build_engine(loaded: Loaded, head: Head | None = None) -> Engine:
    encoder, model = Encoder(loaded.tokenizer), loaded.model
    facts: dict[str, Any] = {
        "model": loaded.name,
        "weights": loaded.weights or weights_fingerprint(model),
        "template": digest([encoder.opening.tolist(), encoder.closing.tolist()]),
        "prompt_format": PROMPT_FORMAT,
        "dtype": loaded.dtype,
        "temperature": hardware.known_model(loaded.name).temperature,
    }
    if head and (mismatch := head.mismatch(facts)):
        raise MonitorError(
            f"the head was fitted on {head.backbone['model']}, with {mismatch} than {loaded.name} has here; "
            "leave out --model, or fit a head for this model with `monitor fit`"
        )
    if head and head.adapter:
        model, facts["adapter"] = merge_adapter(model, head.adapter), head.adapter.name
    engine = Engine(Backbone(model, loaded.dtype if loaded.dtype in PRODUCTS else None), encoder, facts)
    engine.head = head
    return engine


def load_model(
    model: Folder | None = None,
    dtype: str | None = None,
    device: str | None = None,
    *,
    small: bool = False,
    lean: bool = False,
    trust_remote_code: bool = False,
) -> Loaded:
    """A transformers model, unless `lean` allows one that is faster on a CPU and serves only the backbone."""
    place = hardware.choose_device(device)
    dtype = hardware.choose_dtype(dtype, place)
    if model is not None:
        known = hardware.known_model(os.path.expanduser(model))
    else:
        known = hardware.SMALL if small else hardware.default_model(place, dtype)
    spread = str(device).lower() == hardware.SPREAD
    log.info("Using %s on %s in %s%s", known.name, "all cards" if spread else place, dtype, _download_note(known))
    if place.type == "cpu":
        hardware.reuse_freed_memory()
    torch_dtype = hardware.weights_dtype(dtype, place)
    with _loading(known.name, place):
        found = _load_llama(known, torch_dtype) if lean and place.type == "cpu" and not trust_remote_code else None
        loaded, tokenizer, weights = found or _load(known, torch_dtype, place, spread, trust_remote_code)
    return Loaded(loaded, tokenizer, known.name, dtype, weights)


def merge_adapter(model: Any, adapter: Folder) -> Any:
    from peft import PeftModel

    with _loading(str(adapter), model.device):
        cached_file(adapter, "adapter_model.safetensors")  # without it, peft would load a pickle
        adapted = PeftModel.from_pretrained(model, adapter)
        if adapted.active_peft_config.is_prompt_learning:
            raise ValueError("a prompt-learning adapter cannot be merged into the weights")
        return adapted.merge_and_unload()


def _load_llama(known: hardware.KnownModel, dtype: torch.dtype) -> tuple[Llama, Any, str] | None:
    source = {"revision": known.revision, "trust_remote_code": False}
    if find_adapter_config_file(known.name, revision=known.revision):
        return None
    config = AutoConfig.from_pretrained(known.name, **source)
    optional = {"revision": known.revision, "_raise_exceptions_for_missing_entries": False}
    if config.model_type != "llama" or not (path := cached_file(known.name, "model.safetensors", **optional)):
        return None
    if not is_plain_llama(config, tensors := load_file(path)):
        return None
    if os.path.isdir(known.name):  # the file is mapped, and a trainer may write over it before a layer is first used
        tensors = {name: x.clone() for name, x in tensors.items()}
    tokenizer = AutoTokenizer.from_pretrained(known.name, config=config, **source)
    weights = tensors_fingerprint(x for name, x in tensors.items() if name.startswith("model."))
    return Llama(config, tensors, dtype, Encoder(tokenizer).opening), tokenizer, weights


def _load(
    known: hardware.KnownModel, dtype: torch.dtype, device: torch.device, spread: bool, trust: bool
) -> tuple[Any, Any, str | None]:
    from transformers import AutoModelForCausalLM  # seconds of imports, which a lean model never needs

    source = {"revision": known.revision, "trust_remote_code": trust}
    if adapter := find_adapter_config_file(known.name, revision=known.revision):
        base = json.loads(Path(adapter).read_bytes()).get("base_model_name_or_path")
        if not base or base == known.name:
            raise ValueError("the adapter's base_model_name_or_path names no other model")
        model, tokenizer, weights = _load(hardware.known_model(base), dtype, device, spread, trust)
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


@contextmanager
def _loading(name: str, device: torch.device) -> Iterator[None]:
    """Leave the caller's random state alone, show downloads but no other bars, and name the model in an error."""
    hook = transformers_logging.set_tqdm_hook(lambda make, args, options: make(*args, **options | {"disable": True}))
    try:
        with torch.random.fork_rng([device] if device.type == "cuda" else []):
            yield
    except MonitorError:
        raise
    except torch.OutOfMemoryError:
        raise MonitorError(f"{name} does not fit in the free memory of {device}; use a smaller model") from None
    except (OSError, ValueError, ImportError, RuntimeError, SafetensorError) as error:
        raise MonitorError(
            f"could not load the model {name}: {' '.join(str(error).split())[:400]} "
            "Give the hub id or folder of a causal language model with safetensors weights."
        ) from error
    finally:
        transformers_logging.set_tqdm_hook(hook)


def _download_note(known: hardware.KnownModel) -> str:
    if known.download_gb is None:
        return ""
    names = ("model.safetensors", "model.safetensors.index.json")
    cached = any(isinstance(try_to_load_from_cache(known.name, name, revision=known.revision), str) for name in names)
    return "" if cached else f"; downloading about {known.download_gb:g} GB first"
