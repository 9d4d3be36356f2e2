"""Each family's engine on the card against plain rows on the CPU: as loaded, then compiled and replayed."""

import numpy as np
import pytest
import torch

from monitor.answerer import Request
from monitor.engine import hardware
from monitor.engine.float8 import Float8Product
from monitor.engine.loading import load_engine
from monitor.engine.paths import TriePath
from monitor.engine.recurrent import HybridPath
from tests.engine.plain import QUESTIONS, STATES, Plain, values
from tests.engine.test_equivalence import CASES, assert_matches_plain
from tests.tiny import save_tiny_model

each_family = pytest.mark.parametrize(("family", "settings", "path"), CASES, ids=[case[0] for case in CASES])


def before_and_after_warm_up(folder, dtype, device, path):
    engine = load_engine(folder, dtype=dtype, device=str(device))
    backbone, has_kernel = engine.backbone, device.type == "cuda" and path in (TriePath, HybridPath)
    assert backbone.device.type == device.type and isinstance(backbone.path, path)
    if has_kernel:
        assert getattr(backbone.path, "packed", backbone.path).attention.__name__ == "KernelAttention"
    if has_kernel and path is HybridPath and dtype != "float32":
        assert backbone.path.rule.__name__ == "KernelDeltaRule"
    yield engine
    engine.warm_up()
    yield engine
    if has_kernel:
        assert all(hasattr(layer.forward, "_torchdynamo_orig_callable") for layer in backbone.decoder.layers)
    if has_kernel and path is TriePath:
        assert any(backbone.path.recorded.values()), "no CUDA graph was recorded"


def probabilities(engine, together=True):
    requests = [Request(state, QUESTIONS) for state in STATES]
    replies = engine.answer(requests) if together else [reply for one in requests for reply in engine.answer([one])]
    return np.array([np.concatenate([values(answer) for answer in reply.windows[0].values()]) for reply in replies])


def assert_close(engine, expected, mean):
    for together in (True, False):  # a pack's size has to come again to be replayed
        assert abs(probabilities(engine, together) - expected).mean() < mean


@each_family
def test_float32(device, tmp_path, family, settings, path):
    plain = Plain(folder := save_tiny_model(tmp_path, family, **settings))
    for engine in before_and_after_warm_up(folder, "float32", device, path):
        assert_matches_plain(engine, plain, STATES, QUESTIONS)


@each_family
def test_bfloat16(device, tmp_path, family, settings, path):
    plain = Plain(folder := save_tiny_model(tmp_path, family, **settings))
    expected = np.array([np.concatenate([plain.read(state, q)[0] for q in QUESTIONS.values()]) for state in STATES])
    for engine in before_and_after_warm_up(folder, "bfloat16", device, path):
        assert_close(engine, expected, mean=0.02)  # a CPU is within 0.007


@pytest.fixture
def float8_device(device):
    return device if device.type == "cpu" or hardware.has_float8(device) else pytest.skip("needs Ada or Hopper")


@pytest.mark.parametrize("tokens", [1, 77, 1280])
def test_a_float8_product_equals_its_simulation(float8_device, tokens):
    torch.manual_seed(0)
    x, weight = (torch.randn(rows, 256).mul(torch.rand(rows, 1) + 0.1).bfloat16() for rows in (tokens, 96))
    product, simulated = Float8Product(weight.to(float8_device)), Float8Product(weight.float())(x.float())
    assert product.in_hardware == (float8_device.type == "cuda")
    assert (product(x.to(float8_device)).cpu() - simulated).norm() < 0.01 * simulated.norm()  # unrounded: 0.04


@pytest.mark.parametrize(("family", "path"), [("qwen3", TriePath), ("qwen3_5", HybridPath)])
def test_float8_answers_are_near_the_simulated_ones(float8_device, tmp_path, family, path):
    folder = save_tiny_model(tmp_path, family)
    expected = probabilities(load_engine(folder, dtype="float8", device="cpu"))
    for engine in before_and_after_warm_up(folder, "float8", float8_device, path):
        assert_close(engine, expected, mean=0.04)  # the simulation is in fp32, and spares the first token
