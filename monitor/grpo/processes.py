"""The processes of a run, as accelerate starts them."""

from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.tracking import get_available_trackers

from monitor.engine.hardware import choose_device
from monitor.errors import MonitorError
from monitor.grpo.config import Config
from monitor.storage import locked

_LONGEST_WAIT = timedelta(hours=4)  # for a process with longer replies; NCCL would end the run after ten minutes


def start_processes(config: Config, folder: Path) -> Any:
    for name in config.trackers:
        if name not in map(str, get_available_trackers()):  # accelerate would drop it in silence
            raise MonitorError(f"trackers: {name} is not installed; run `pip install {name}`")
    on_cpu = choose_device(config.device).type == "cpu"
    accelerator = Accelerator(
        cpu=on_cpu,
        log_with=list(config.trackers) or None,
        project_dir=str(folder),
        kwargs_handlers=[InitProcessGroupKwargs(timeout=_LONGEST_WAIT)],
    )
    kind = accelerator.distributed_type.value
    if kind != "NO" and not kind.startswith("MULTI_"):
        raise MonitorError(f"each process needs the whole model, which {kind} would shard; launch without it")
    return accelerator


def device_of(accelerator: Any) -> torch.device:
    device = accelerator.device
    return choose_device(str(device) if device.type == "cuda" else device.type)


def hardware_of(accelerator: Any) -> str:
    device = device_of(accelerator)
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    threads = f", {torch.get_num_threads()} thread(s) each" if device.type == "cpu" else ""
    return f"{accelerator.num_processes} process(es) on {name}{threads}"


def exclusive(accelerator: Any, folder: Path) -> AbstractContextManager[None]:
    """Two runs in one folder would mix their logs."""
    folder.mkdir(parents=True, exist_ok=True)
    if not accelerator.is_main_process:
        return nullcontext()
    return locked(folder / ".lock", f"{folder}: another run is writing here; wait for it, or give -o another folder")
