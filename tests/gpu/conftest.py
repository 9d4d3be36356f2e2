"""Checks for a machine with an NVIDIA card, which download nothing: `python -m pytest tests/gpu`.

Without a card they skip. `MONITOR_TEST_DEVICE=cpu` runs them on the CPU, to check the tests themselves.
"""

import logging
import os
import sys

import pytest
import torch


@pytest.fixture(scope="session")
def device():
    name = os.environ.get("MONITOR_TEST_DEVICE") or (torch.cuda.is_available() and "cuda")
    return torch.device(name or pytest.skip("needs CUDA"))


@pytest.fixture(autouse=True)
def on_the_fast_path(device, caplog):
    """The product warns and takes a slower way when the compiler or a graph fails. Here that is a failure."""
    torch.compiler.reset()  # or one family's graphs would count against the next one's limit
    caplog.set_level(logging.INFO, "monitor")
    yield
    ours = [record for record in caplog.get_records("call") if record.name == "monitor"]
    assert not [record.getMessage() for record in ours if record.levelno > logging.INFO]


@pytest.fixture(autouse=True)
def own_accelerator(device):
    """accelerate keeps the first device that a process chose."""

    def forget():
        if state := sys.modules.get("accelerate.state"):
            state.AcceleratorState._reset_state(reset_partial_state=True)

    forget()
    yield
    forget()
