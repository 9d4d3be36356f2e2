"""What Triton makes of the kernels for real cards, which needs none of them."""

import pytest
import torch

pytest.importorskip("triton")

from tests.engine.kernel_build import SHARED_BYTES, build, build_delta


@pytest.mark.parametrize(
    ("card", "dim", "dtype", "window", "products"),
    [
        (90, 128, torch.bfloat16, 0, "wgmma"),
        (89, 256, torch.bfloat16, 1024, "mma.sync"),
        (80, 64, torch.float32, 0, "fma"),
    ],
)
def test_the_kernel_suits_the_card(card, dim, dtype, window, products):
    found = build(card, dim, dtype, window)
    assert found.shared <= SHARED_BYTES[card] and not found.spilled
    assert found.products == products and found.pipelined


@pytest.mark.parametrize(("card", "products"), [(89, "mma.sync"), (90, "wgmma")])
def test_the_delta_kernels_suit_the_card(card, products):
    found = build_delta(card)
    assert max(one.shared for one in found) <= SHARED_BYTES[card]
    assert [one.products for one in found] == ["fma", products, products]


def test_the_kernels_fuse_whatever_tritons_default(monkeypatch):
    monkeypatch.setenv("TRITON_DEFAULT_FP_FUSION", "0")
    assert all(one.fused for one in [build(90, 128, torch.bfloat16, 0), *build_delta(90)])
