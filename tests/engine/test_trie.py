import os
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
import torch

from monitor.engine import attention
from monitor.engine.cpu.attention import CpuAttention
from monitor.engine.trie import Prompt, build_trie, plan_packs
from tests.engine.tries import dense_attention, random_case, random_prompts, sees
from tests.tiny import save_tiny_model


@pytest.mark.parametrize("seed", range(60))
def test_each_token_sees_exactly_its_own_prefix(seed):
    prompts = random_prompts(np.random.default_rng(seed), longest=6)
    trie = build_trie(prompts, multiple=8)
    visible = sees(trie)
    assert len(trie.tokens) % 8 == 0
    assert (visible.sum(1) - 1 == trie.position).all()
    for prompt, stem, tips in zip(prompts, trie.stems, trie.tips, strict=True):
        assert np.flatnonzero(visible[stem[-1]]).tolist() == stem.tolist()
        assert trie.tokens[stem].tolist() == prompt.stem.tolist()
        for branch, tip in zip(prompt.branches, tips, strict=True):
            assert trie.tokens[visible[tip]].tolist() == [*prompt.stem, *branch]


@pytest.mark.parametrize("seed", range(20))
def test_each_distinct_prefix_is_laid_out_once(seed):
    prompts = [Prompt(np.append(p.stem, 9), p.branches) for p in random_prompts(np.random.default_rng(seed), 6)]
    paths = [(*p.stem, *branch) for p in prompts for branch in [(), *p.branches]]
    assert len(build_trie(prompts).tokens) == len({path[: n + 1] for path in paths for n in range(len(path))})


def test_packs_keep_to_the_budget_and_keep_siblings_together():
    rng = np.random.default_rng(0)
    tasks = [rng.integers(0, 1000, 200) for _ in range(3)]
    siblings = [Prompt(np.append(tasks[n % 3], rng.integers(0, 1000, 50))) for n in range(24)]
    assert sorted(map(sorted, plan_packs(siblings, 300))) == [list(range(n, 24, 3)) for n in range(3)]
    strangers = [Prompt(rng.integers(0, 1000, 100)) for _ in range(10)]
    assert list(map(len, plan_packs(strangers, 300))) == [3, 3, 3, 1]


@pytest.mark.parametrize(("window", "kept"), [(0, 2**26), (40, 2**26), (0, 0)])
def test_block_attention_equals_a_dense_mask(monkeypatch, window, kept):
    monkeypatch.setattr(attention, "_KEPT_MASK_ELEMENTS", kept)
    for seed in range(4):
        trie, qkv = random_case(seed, dim=8, multiple=1)
        attend = attention.BlockAttention(trie, torch.device("cpu"))
        for _ in range(2):
            torch.testing.assert_close(attend(*qkv, 0.3, window), dense_attention(trie, *qkv, 0.3, window))


@pytest.mark.parametrize("window", [0, 40, 100])
def test_compiled_attention_equals_a_dense_mask(window):
    for seed in range(4):
        trie, qkv = random_case(seed, dim=8, multiple=1)
        attend = attention.OnEachDevice(CpuAttention, trie, None)
        torch.testing.assert_close(attend(*qkv, 0.3, window), dense_attention(trie, *qkv, 0.3, window))


@pytest.mark.parametrize("window", [0, 100])
def test_tokens_attend_at_any_depth_and_on_a_cpu_some_can_alone(window):
    rng, generator = np.random.default_rng(0), torch.Generator().manual_seed(0)
    stem = rng.integers(0, 1000, 1200)
    trie = build_trie([Prompt(np.append(stem[:n], rng.integers(0, 1000, 70))) for n in (0, 250, 1000, 1200)])
    q, k, v = (torch.randn(len(trie.tokens), heads, 8, generator=generator) for heads in (4, 2, 2))
    expected = dense_attention(trie, q, k, v, 0.3, window)
    torch.testing.assert_close(attention.BlockAttention(trie, torch.device("cpu"))(q, k, v, 0.3, window), expected)
    for share in (1, 0.5, 0.005):
        rows = np.flatnonzero(rng.random(len(q)) < share)
        torch.testing.assert_close(CpuAttention(trie, rows=rows)(q[rows], k, v, 0.3, window), expected[rows])


@pytest.mark.skipif(not find_spec("triton"), reason="Triton is for Linux only")
def test_the_kernels(tiny_model, tmp_path):
    """Triton reads its interpreter switch at import, hence a process of its own."""
    env = os.environ | ({} if torch.cuda.is_available() else {"TRITON_INTERPRET": "1"})
    command = [sys.executable, "-m", "tests.engine.kernel_check", tiny_model, save_tiny_model(tmp_path, "qwen3_5_text")]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.stdout.endswith("the kernels agree\n"), done.stderr
