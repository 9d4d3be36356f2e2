"""Choose the device, the dtype and the default model from the hardware."""

import ctypes
import os
import platform
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import torch

from monitor.engine.recipe import option_word
from monitor.errors import MonitorError, suggest
from monitor.paths import PathLike
from monitor.yamlfile import read_mapping

EIGHT_BIT = ("int8", "float8")
_DTYPES = ("float32", "bfloat16", "float16", *EIGHT_BIT)
_ALIASES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16", "fp8": "float8"}
SPREAD = "spread"  # in place of a device: one model over all the cards
WORKING_GIB = 3  # left free on each card for activations


@dataclass(frozen=True)
class KnownModel:
    name: str
    download_gb: float | None = None
    gpu_gib: float = 0
    temperature: float = 1.0
    revision: str | None = None
    frame: tuple[str, str] = ("", "")


_TABLE = read_mapping(files("monitor") / "models.yaml")
DEFAULTS = [KnownModel(**entry) for entry in _TABLE["defaults"]]
SMALL = DEFAULTS[-1]
MAX_CONTEXT: int = _TABLE["max_context"]


def known_model(name: str) -> KnownModel:
    return next((model for model in DEFAULTS if model.name.lower() == name.lower()), KnownModel(name))


def default_model(device: torch.device, dtype: str) -> KnownModel:
    free = free_gib(device) if device.type == "cuda" else 0
    return next(model for model in DEFAULTS if _default_gib(model, dtype) <= free)


def _default_gib(model: KnownModel, dtype: str) -> float:
    return model.gpu_gib * (2 if dtype == "float32" else 1)


def free_gib(card: torch.device | str) -> float:
    return torch.cuda.mem_get_info(card)[0] / 2**30


def cards() -> list[str]:
    return [f"cuda:{n}" for n in range(torch.cuda.device_count())] if torch.cuda.is_available() else []


def devices_for(model: PathLike | None, dtype: str | None, device: str | None) -> list[str]:
    """A device for each replica: those named, or else every card that has room, or else one model spread over all."""
    wanted = option_word(device)
    if wanted == SPREAD:
        return [SPREAD]
    if wanted != "auto" or len(cards()) < 2:
        return [str(choose_device(name)) for name in wanted.split(",")]
    free = {card: free_gib(card) for card in cards()}
    roomiest = max(free, key=free.__getitem__)
    dtype = choose_dtype(dtype, torch.device(roomiest))
    if model is None:
        needed = max(_default_gib(default_model(torch.device(roomiest), dtype), dtype), WORKING_GIB)
        return [card for card in free if free[card] >= needed] or [roomiest]
    if (count := _parameter_count(os.path.expanduser(model))) is None:
        return [roomiest]
    needed = count * weights_dtype(dtype, torch.device(roomiest)).itemsize / 2**30 + WORKING_GIB
    return [card for card in free if free[card] >= needed] or [SPREAD]


def placement(device: torch.device, spread: bool) -> dict[str, Any]:
    """The options of `from_pretrained` that put a model on one card, or on all of them and nowhere else."""
    if not spread:
        return {"device_map": device} if device.type == "cuda" else {}
    room = {n: int(max(0, free_gib(card) - WORKING_GIB) * 2**30) for n, card in enumerate(cards())}
    return {"device_map": "balanced", "max_memory": room}


def _parameter_count(name: str) -> int | None:
    """From the model's configuration alone. None where that is not enough, which loading will explain if it must."""
    from transformers import AutoConfig, AutoModelForCausalLM

    try:
        config = AutoConfig.from_pretrained(name, revision=known_model(name).revision, trust_remote_code=False)
        with torch.device("meta"):
            return AutoModelForCausalLM.from_config(config, trust_remote_code=False).num_parameters()
    except OSError, ValueError, ImportError:
        return None


def choose_device(name: str | None) -> torch.device:
    present = cards() + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    wanted = option_word(name)
    if wanted == SPREAD and not cards():
        raise MonitorError("--device spread needs NVIDIA GPUs, and this machine has none; leave it out")
    if wanted in ("auto", "cuda", SPREAD) and present[0] == "cuda:0":
        wanted = f"cuda:{torch.cuda.current_device()}"  # a trainer sets this to its rank's own card
    if wanted != "auto" and wanted not in present:
        raise MonitorError(f"this machine has no device {name!r}; {suggest(wanted, present)}")
    return torch.device(present[0] if wanted == "auto" else wanted)


def choose_dtype(name: str | None, device: torch.device, prefer_int8: bool = False) -> str:
    wanted = option_word(name).removeprefix("torch.")
    wanted = _ALIASES.get(wanted, wanted)
    if wanted == "auto" and prefer_int8 and has_fast_int8(device):
        return "int8"
    if wanted == "auto":
        return "bfloat16" if _has_fast_bfloat16(device) else "float32"
    if wanted not in _DTYPES:
        raise MonitorError(f"unknown dtype {name!r}; {suggest(wanted, _DTYPES)}")
    if wanted == "int8" and device.type != "cpu":
        raise MonitorError("int8 runs on the CPU only; add --device cpu, or use --dtype bfloat16")
    if wanted == "float8" and device.type != "cpu" and not has_float8(device):
        raise MonitorError("float8 needs an NVIDIA GPU of the Ada or Hopper generation or later; use --dtype bfloat16")
    return wanted


def weights_dtype(dtype: str, device: torch.device) -> torch.dtype:
    """What a model is loaded in. The 8-bit types then replace only its linear layers."""
    if dtype in EIGHT_BIT:
        return torch.float32 if device.type == "cpu" else torch.bfloat16
    return getattr(torch, dtype)


def has_fast_int8(device: torch.device) -> bool:
    capable = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return device.type == "cpu" and capable and torch.backends.mkldnn.is_available()


def has_float8(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 9)


def _has_fast_bfloat16(device: torch.device) -> bool:
    """Where it is emulated, it is several times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    if device.type == "mps":
        return torch.backends.mps.is_macos_or_newer(14, 0)
    return torch.cpu._is_avx512_bf16_supported()


def reuse_freed_memory() -> None:
    """By default glibc hands each activation back to the kernel, and the next one faults its pages in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
        ctypes.CDLL(None).mallopt(trim_threshold, 512 << 20)
