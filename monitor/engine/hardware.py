"""Choose the device, the dtype and the default model from the hardware."""

import ctypes
import platform
from dataclasses import dataclass
from importlib.resources import files

import torch

from monitor.errors import MonitorError, suggest
from monitor.yamlfile import read_mapping

_DTYPES = ("float32", "bfloat16", "float16", "int8")
_ALIASES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}


@dataclass(frozen=True)
class KnownModel:
    name: str
    download_gb: float | None = None
    gpu_gib: float = 0
    temperature: float = 1.0
    revision: str | None = None


_TABLE = read_mapping(files("monitor") / "models.yaml")
DEFAULTS = [KnownModel(**entry) for entry in _TABLE["defaults"]]
SMALL = DEFAULTS[-1]
MAX_CONTEXT: int = _TABLE["max_context"]


def known_model(name: str) -> KnownModel:
    return next((model for model in DEFAULTS if model.name.lower() == name.lower()), KnownModel(name))


def default_model(device: torch.device, dtype: str) -> KnownModel:
    free_gib = torch.cuda.mem_get_info(device)[0] / 2**30 if device.type == "cuda" else 0
    return next(model for model in DEFAULTS if model.gpu_gib * (2 if dtype == "float32" else 1) <= free_gib)


def choose_device(name: str | None) -> torch.device:
    present = [f"cuda:{n}" for n in range(torch.cuda.device_count())] if torch.cuda.is_available() else []
    present += ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    wanted = str(name or "auto").lower()
    if wanted in ("auto", "cuda") and present[0] == "cuda:0":
        wanted = f"cuda:{torch.cuda.current_device()}"  # a trainer sets this to its rank's own card
    if wanted != "auto" and wanted not in present:
        raise MonitorError(f"this machine has no device {name!r}; {suggest(wanted, present)}")
    return torch.device(present[0] if wanted == "auto" else wanted)


def choose_dtype(name: str | None, device: torch.device) -> str:
    wanted = str(name or "auto").lower().removeprefix("torch.")
    wanted = _ALIASES.get(wanted, wanted)
    if wanted == "auto":
        return "bfloat16" if _has_fast_bfloat16(device) else "float32"
    if wanted not in _DTYPES:
        raise MonitorError(f"unknown dtype {name!r}; {suggest(wanted, _DTYPES)}")
    if wanted == "int8" and device.type != "cpu":
        raise MonitorError("int8 runs on the CPU only; add --device cpu, or use --dtype bfloat16")
    return wanted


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
