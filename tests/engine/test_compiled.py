"""The compiled loops, each held to torch, and what becomes of them when their cache cannot be used."""

import math
import os
import subprocess
import sys
from collections import namedtuple

import numpy as np
import pytest
import torch
from torch.nn import functional

from monitor.engine.cpu import attention, int8, lanes, machine_code, rowwise, team, vnni
from monitor.engine.cpu.attention import CpuAttention
from monitor.engine.cpu.compiled import kernel, my_range
from monitor.engine.trie import Prompt, build_trie
from tests.engine.marks import needs_int8
from tests.engine.tries import dense_attention, random_case

needs_vnni = pytest.mark.skipif(not vnni.suits(64, 4), reason="needs AVX-512 VNNI, without AMX")

# Prints a result, and whether it was compiled.
NORM = """import sys, numpy as np
from monitor.engine.cpu.rowwise import normed
from monitor.engine.cpu import machine_code
machine_code.cache_from_source = lambda _: {bytecode!r} + "/module.pyc"
{before}
x = np.float32([[3, 3]])
print(normed(x, x[0], 0), "numba" in sys.modules)"""


def randn(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape)))


def run(script, **env):
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("width", [1, 17, 960])
def test_the_norm(width):
    x, weight = randn(5, width) * torch.tensor([[0], [1e-4], [1], [1e4], [1]]), randn(width)
    expected = functional.rms_norm(x, [width], weight, 1e-5)
    np.testing.assert_allclose(rowwise.normed(x.numpy(), weight.numpy(), 1e-5), expected, rtol=1e-5)


def test_the_gate_over_its_whole_range():
    gates = torch.cat([torch.linspace(-100, 100, 1020), torch.tensor([-1e9, 1e9, torch.inf, torch.nan])]).view(8, 128)
    values = randn(8, 128)
    found = rowwise.gated(torch.cat([gates, values], 1).numpy())
    np.testing.assert_allclose(found, functional.silu(gates.double()) * values, rtol=1e-5, atol=1e-20)


@pytest.mark.parametrize(("heads", "groups", "dim"), [(15, 5, 64), (1, 1, 1), (7, 1, 10), (140, 2, 6)])
@pytest.mark.parametrize(("scale", "window"), [(0.3, 0), (0.3, 1), (0.3, 64), (20, 65)])
def test_attention_in_any_shape(heads, groups, dim, scale, window):
    trie = random_case(heads, dim, 1)[0]
    q, (k, v) = randn(len(trie.tokens), heads, dim), randn(2, len(trie.tokens), groups, dim)
    expected = dense_attention(trie, q.double(), k.double(), v.double(), scale, window).float()
    torch.testing.assert_close(CpuAttention(trie)(q, k, v, scale, window), expected, atol=5e-5 * scale, rtol=1e-5)


@pytest.mark.parametrize(("spoilt", "number"), [(0, torch.nan), (1, torch.nan), (2, torch.nan), (2, torch.inf)])
def test_an_overflow_reaches_the_tokens_that_see_it_and_no_others(spoilt, number):
    trie = build_trie([Prompt(np.full(70, n)) for n in range(3)])
    qkv = randn(3, 210, 2, 8)
    qkv[spoilt, 100, 0, 3] = number
    failed = CpuAttention(trie)(*qkv, 0.3, 0).isnan().flatten(1).any(1)
    assert np.flatnonzero(failed).tolist() == list(range(100, 140 if spoilt else 101))


@needs_int8
@pytest.mark.parametrize(("outputs", "width"), [(50, 7), (50, 24), (50, 96), (1, 32), (4, 1), (64, 7), (128, 24)])
def test_int8_equals_rotating_rounding_and_multiplying_plainly(monkeypatch, outputs, width):
    def rounded(x, limit):
        rotation = torch.ones(1, 1)
        while len(rotation) < math.gcd(width, 32):
            rotation = torch.kron(torch.tensor([[1, 1], [1, -1]]), rotation)
        rotated = (x.view(-1, len(rotation)) @ rotation).view(x.shape) / math.sqrt(len(rotation))
        scales = rotated.abs().amax(1, keepdim=True) / limit
        return (rotated / scales).round() * scales

    limit = 90
    if not torch.cpu._is_vnni_supported():  # in rows this short, it would often clip
        monkeypatch.setattr(int8, "_WEIGHT_RANGE", limit := 64)
    weight, x = randn(outputs, width), randn(11, width)
    x[4, 0] = torch.nan
    expected = rounded(x, 127) @ rounded(weight, limit).T
    torch.testing.assert_close(int8.Int8Product(weight)(x), expected, atol=1e-4, rtol=0, equal_nan=True)


@needs_vnni
@pytest.mark.parametrize(("outputs", "width"), [(64, 4), (192, 100), (320, 2560)])
def test_our_own_sums_have_the_bits_of_onednns_for_any_number_of_rows(monkeypatch, outputs, width):
    ours = int8.Int8Product(randn(outputs, width))
    monkeypatch.setattr(vnni, "suits", lambda *_: False)
    theirs = int8.Int8Product(randn(outputs, width))
    assert type(ours.sums) is vnni.VnniSums is not type(theirs.sums)
    for rows in [*range(1, 14), 191, 192, 193, 400]:
        assert torch.equal(ours(randn(rows, width)), theirs(randn(rows, width)))


@needs_int8
@pytest.mark.parametrize("shares", [2, 5, 20])
def test_no_loop_changes_a_bit_when_it_is_shared(monkeypatch, shares):
    def results(shares):
        for module in (attention, int8, rowwise, vnni):
            monkeypatch.setattr(module, "shares_for", lambda *_: shares)
        x, queries, keys = randn(13, 256), np.zeros((13, 4, 32), np.float32), np.zeros((13, 4, 32), np.float32)
        rowwise.turn(x.numpy(), randn(13, 2, 16).numpy(), queries, np.arange(13), keys)
        trie, qkv = random_case(0, 12, 1, heads=6)
        found = [queries, keys, rowwise.normed(x.numpy(), x[0].numpy(), 1e-5), rowwise.gated(x.numpy())]
        found += [int8.Int8Product(randn(outputs, 256))(x) for outputs in (50, 192)]
        return [np.asarray(its) for its in (*found, CpuAttention(trie)(*qkv, 0.3, 0))]

    np.testing.assert_equal(results(shares), results(1))


@needs_int8
def test_attention_gives_the_same_bits_with_narrow_vectors():
    script = """import hashlib
from monitor.engine.cpu.attention import LANES, CpuAttention
from tests.engine.tries import random_case
trie, qkv = random_case(0, 12, 1, heads=6)
print(LANES, hashlib.sha256(CpuAttention(trie)(*qkv, 0.3, 0).numpy()).hexdigest())"""
    avx2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"}
    assert run(script, **avx2).split() == ["16", run(script).split()[1]]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the size of files")
def test_loops_are_kept_and_survive_a_full_disk_damage_and_a_folder_that_cannot_be_written(tmp_path):
    def compiles(bytecode="bytecode", before=""):
        script = NORM.format(bytecode=str(tmp_path / bytecode), before=before)
        return {"[[3. 3.]] True": True, "[[3. 3.]] False": False}[run(script, XDG_CACHE_HOME=str(tmp_path / "user"))]

    assert compiles(before="import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    assert compiles() and not compiles()
    [code] = tmp_path.glob("bytecode/*.loop")
    code.write_bytes(code.read_bytes()[:100])
    assert compiles() and code.stat().st_size > 100
    (tmp_path / "file").touch()
    assert compiles("file") and not compiles("file") and list(tmp_path.glob("user/*/loops/*.loop"))


def test_a_loop_that_calls_into_numba_runs_but_is_not_kept(monkeypatch, tmp_path):
    @kernel
    def gamma(share, x):
        x[0] = math.gamma(x[0])

    monkeypatch.setattr(machine_code, "_folders", lambda: [tmp_path])
    gamma(x := np.float64([4]))
    assert x[0] == 6 and not list(tmp_path.iterdir())


def test_a_loop_gets_each_kind_of_argument_and_reports_a_failure(monkeypatch, tmp_path):
    @kernel
    def fill(share, extra, pair, small, out, step):
        for n in range(0, len(out), step):
            out[n] = pair.table[1, 2] + pair.row[n] * small + extra

    monkeypatch.setattr(machine_code, "_folders", lambda: [tmp_path])
    pair = namedtuple("Pair", "table row")(np.arange(6, dtype=np.uint8).reshape(2, 3), np.arange(4))
    for out in (np.zeros(4, np.float32), np.zeros(4, np.float64)):
        fill(1, pair, np.float32(0.5), out, 2)
        assert out.tolist() == [6, 0, 7, 0]
    with pytest.raises(RuntimeError, match="fill failed"):
        fill(1, pair, np.float32(0.5), out, 0)
    with pytest.raises(TypeError, match="contiguous"):
        fill(1, pair, np.float32(0.5), out[::2], 1)


@pytest.mark.parametrize("has_team", [True, False])
def test_each_share_runs_once_and_a_failure_in_any_is_reported(monkeypatch, tmp_path, has_team):
    @kernel
    def count(share, out, failing):
        for n in my_range(share, len(out)):
            out[n] += len(range(0, 1, abs(share[0] - failing)))

    monkeypatch.setattr(machine_code, "_folders", lambda: [tmp_path])
    if not has_team:
        monkeypatch.setattr(team, "_team_starter", lambda: None)
    for shares in (1, 2, 7, 40):
        count(out := np.zeros(30, np.int64), -1, shares=shares)
        assert out.tolist() == [1] * 30
    for failing in (0, 3, 6):
        with pytest.raises(RuntimeError, match="count failed"):
            count(out, failing, shares=7)


def test_loops_compile_where_numba_is_turned_off_and_leave_it_so(tmp_path):
    script = NORM.format(bytecode=str(tmp_path), before="") + "; print(sys.modules['numba'].config.DISABLE_JIT)"
    assert run(script, NUMBA_DISABLE_JIT="1", XDG_CACHE_HOME=str(tmp_path)).splitlines() == ["[[3. 3.]] True", "1"]


@needs_vnni
def test_byte_instructions_do_what_their_python_does():
    rng = np.random.default_rng(0)
    x, weights = rng.integers(0, 256, (7, 8), np.uint8), rng.integers(-128, 128, (lanes.LANES, 8), np.int8)
    x[0] = 255  # which as a float is a NaN
    sums, ones = vnni.VnniSums(torch.from_numpy(weights)), np.ones(lanes.LANES, np.float32)
    given, plain = (0 * ones, ones, ones[:7]), np.empty((7, lanes.LANES), np.float32)
    vnni._multiply.function((0, 1), x.view(np.float32), sums.panels, *given, plain)
    assert plain.tolist() == sums(x, *given).tolist() == (x.astype(int) @ weights.T).tolist()


def test_vector_instructions_do_what_their_python_does():
    x, plain = 10 * randn(3, 256).numpy(), np.empty((3, 128), np.float32)
    rowwise._gate.function((0, 1), x, plain)
    np.testing.assert_allclose(rowwise.gated(x), plain, rtol=1e-5)


def test_a_named_model_scores_without_numba(tiny_model):
    script = f"""import sys; sys.modules["numba"] = None
from monitor import Monitor, Noul
print(Monitor({str(tiny_model)!r}, device="cpu").ask("Hello.", {{"kind": Noul("Is it kind?")}})["kind"].noul)"""
    assert 0 < float(run(script)) < 1
