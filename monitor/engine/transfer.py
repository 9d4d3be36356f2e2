"""Copies between the host and a card. An ordinary one waits for all that was launched before it, and these do not."""

from collections.abc import Callable, Mapping
from typing import Any

import torch


def to_device(array: Any, device: torch.device | str, dtype: torch.dtype | None = None) -> torch.Tensor:
    tensor = torch.as_tensor(array, dtype=dtype, device="cpu")  # whatever default device the caller has set
    if torch.device(device).type != "cuda":
        return tensor.to(device)
    with torch.cuda.device(device):  # or pinning would wake the first card
        return tensor.pin_memory().to(device, non_blocking=True)


def to_host[K](tensors: Mapping[K, torch.Tensor]) -> Callable[[], dict[K, torch.Tensor]]:
    """Starts the copies. Calling the result waits for them."""
    copies = {key: x.to("cpu", non_blocking=x.is_cuda) for key, x in tensors.items()}
    cards = {x.device for x in tensors.values() if x.is_cuda}
    events = [torch.cuda.current_stream(card).record_event() for card in cards]

    def arrived() -> dict[K, torch.Tensor]:
        for event in events:
            event.synchronize()
        return copies

    return arrived


def is_busy(device: torch.device) -> bool:
    return device.type == "cuda" and not torch.cuda.current_stream(device).query()
