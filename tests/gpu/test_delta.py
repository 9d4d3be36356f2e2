"""The delta net's Triton kernels against the recurrence, token by token."""

import pytest
import torch

from tests.engine.delta_check import assert_matches_definition


@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize(
    ("dtype", "key_dim", "value_dim"), [(torch.bfloat16, 128, 128), (torch.float16, 64, 160)], ids=str
)
def test_the_kernels_equal_the_definition(device, dtype, key_dim, value_dim, repeats):
    if device.type != "cuda":
        pytest.skip("tests/engine runs them in Triton's interpreter")
    from monitor.engine.delta_kernel import KernelDeltaRule

    assert_matches_definition(KernelDeltaRule, device, dtype, key_dim, value_dim, repeats)
