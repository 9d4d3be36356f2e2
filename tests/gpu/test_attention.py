"""The Triton kernel against a dense mask, in each of its tilings."""

import os

import pytest
import torch

HALF_CASES = [(8, 0), (64, 0), (96, 66), (128, 0), (256, 0), (256, 34), (512, 0)]


@pytest.mark.parametrize(
    ("dtype", "dim", "window"),
    [
        *[(torch.bfloat16, dim, window) for dim, window in HALF_CASES],
        (torch.float16, 128, 130),
        (torch.float32, 128, 0),
        (torch.float32, 512, 18),
    ],
    ids=str,
)
def test_the_kernel_equals_a_dense_mask(device, dtype, dim, window):
    if device.type != "cuda" and (dtype == torch.bfloat16 or not os.environ.get("TRITON_INTERPRET")):
        pytest.skip("a CPU needs TRITON_INTERPRET=1, which has no bfloat16")
    from tests.engine.kernel_check import assert_matches_dense

    assert_matches_dense(device, dtype, dim, window, heads=4)
