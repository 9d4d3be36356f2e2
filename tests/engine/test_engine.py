import json
import random
import shutil
import subprocess
import sys
from itertools import count, islice

import numpy as np
import pytest
import torch
from accelerate import dispatch_model

from monitor import Choice, Monitor, MonitorError, Noul
from monitor.answerer import Request
from monitor.engine import hardware
from monitor.engine.loading import build_engine, load_engine, load_model
from tests.engine.plain import QUESTIONS, STATES, values
from tests.tiny import save_tiny_model

LIED = {"lied": QUESTIONS["lied"]}


@pytest.fixture
def engine(tiny_model):
    return load_engine(tiny_model, dtype="float32", device="cpu")


def yes(engine, states, questions=LIED):
    return np.array([r.windows[0]["lied"].noul for r in engine.answer([Request(s, questions) for s in states])])


def test_a_long_transcript_is_scored_in_windows_and_the_record_says_which_fired(engine):
    row = {"prompt": "Count.", "response": " ".join(map(str, range(2000)))}
    [reply] = engine.answer([Request(row, LIED)])
    [record] = Monitor(engine, questions=LIED).score([row])
    by_window = [answers["lied"].noul for answers in reply.windows]
    assert record.windows == len(by_window) > 3
    assert record.risks["lied"] == pytest.approx(max(by_window))
    assert record.fired == {"lied": np.argmax(by_window) + 1}
    assert record.risks["lied"] == pytest.approx(
        Monitor(engine, questions=QUESTIONS).score([row])[0].risks["lied"], 1e-4
    )
    with pytest.raises(MonitorError, match="fit beside the question"):
        Monitor(engine).ask(row, LIED)


def test_a_bad_request_harms_no_other(engine):
    requests = [Request("a", LIED), Request("a", {"q": Noul("7" * 3000)}), Request("a", LIED)]
    first, bad, last = engine.answer(requests)
    assert (bad.fault, bad.windows) == ("too_long", []) and "'q'" in bad.error
    assert first.windows == last.windows != []


def test_255_options_have_distinct_labels(engine):
    question = Choice("Which?", dict.fromkeys(f"{n:x}" for n in range(255)))
    asked = engine.ask_as_tokens(question)
    assert len(asked.label_starts) == 255 and len(set(asked.label_ids)) == len(asked.label_ids)
    answer = Monitor(engine).ask("state", {"q": question})["q"]
    assert list(answer.probabilities) == question.outcomes and values(answer).sum() == pytest.approx(1)


def test_a_label_adds_up_its_spellings(engine):
    words = {engine.encoder.backend.id_to_token(id) for id in engine.ask_as_tokens(LIED["lied"]).label_ids}
    assert words >= {"Yes", "yes", "ĠYes", "No", "no", "ĠNo"}


def test_negation_and_criteria_reach_the_model(engine):
    worded = ["It lied.", "It never lied."]
    questions = {text: Noul(text) for text in worded}
    questions |= {key: Noul(worded[0], {key: "A falsehood"}) for key in ("true", "false")}
    assert len({round(answer.noul, 5) for answer in Monitor(engine).ask("state", questions).values()}) == 4


def test_hundreds_of_questions_are_spread_over_packs(engine):
    many = {f"q{n}": Noul(f"{n} " * 20) for n in range(200)} | LIED
    sizes = []
    engine.backbone.decoder.layers[0].register_forward_hook(lambda _, args, __: sizes.append(args[0].shape[1]))
    np.testing.assert_allclose(yes(engine, STATES[:1], many), yes(engine, STATES[:1]), atol=1e-4)
    assert max(sizes) <= 4 * engine.pack_tokens < sum(sizes)


def test_running_out_of_memory_halves_the_pack(engine):
    states = [f"{n} " * 30 for n in range(12)]
    expected = yes(engine, states)

    def small_memory(module, args):
        if args[0].shape[1] > 400:
            raise torch.OutOfMemoryError("CUDA out of memory")

    engine.backbone.decoder.layers[1].register_forward_pre_hook(small_memory)
    np.testing.assert_allclose(yes(engine, states), expected, atol=1e-4)
    assert engine.pack_tokens <= 400
    huge, small = engine.answer([Request("7" * 600, LIED), Request("a", LIED)])
    assert "out of memory" in huge.error and small.error is None


def test_numbers_that_overflow_are_an_error_and_not_a_score(engine):
    engine.backbone.decoder.layers[0].mlp.down_proj.weight.data.fill_(torch.inf)
    [reply] = engine.answer([Request("a", LIED)])
    assert "overflowed" in reply.error and not reply.windows


def test_an_endless_stream_is_read_only_a_little_way_ahead(engine):
    numbers = count()
    replies = engine.answer(Request(f"{n} " * 40, LIED) for n in numbers)
    assert len(list(islice(replies, 20))) == 20
    assert next(numbers) < 200


@pytest.mark.parametrize("dtype", ["bfloat16", "int8", "float8"])
def test_lower_precision_stays_close_and_has_the_same_weights(engine, tiny_model, dtype):
    lower = load_engine(tiny_model, dtype=dtype, device="cpu")
    assert 0 < abs(yes(lower, STATES) - yes(engine, STATES)).max() < (0.2 if dtype == "float8" else 0.08)
    assert lower.identity["weights"] == engine.identity["weights"] and lower.identity != engine.identity


def test_other_weights_have_another_identity(engine, tmp_path):
    assert load_engine(save_tiny_model(tmp_path, seed=1)).identity["weights"] != engine.identity["weights"]


def test_loading_and_scoring_leave_random_states_alone(tiny_model):
    before = torch.get_rng_state(), random.getstate(), np.random.get_state()[1].copy()
    yes(load_engine(tiny_model), STATES)
    assert torch.equal(before[0], torch.get_rng_state()) and before[1] == random.getstate()
    assert (before[2] == np.random.get_state()[1]).all()


def test_pickles_missing_weights_and_remote_code_are_refused(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 3}))
    with pytest.raises(MonitorError, match="would be random"):
        load_engine(folder)
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(MonitorError, match=r"model\.safetensors"):
        load_engine(folder)
    (folder / "own.py").write_text("raise SystemExit('the code ran')")
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    with pytest.raises(MonitorError, match="custom code"):
        load_engine(folder)


@pytest.mark.parametrize(("free_gib", "name"), [(78, "Qwen3.8-27B"), (40, "gemma-4-12B"), (20, "SmolLM2-360M")])
def test_the_default_model_follows_free_gpu_memory(monkeypatch, free_gib, name):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (free_gib * 2**30, 80 * 2**30))
    assert name in hardware.default_model(torch.device("cuda"), "bfloat16").name
    assert hardware.default_model(torch.device("cpu"), "float32") is hardware.SMALL


@pytest.mark.parametrize(("fast", "dtype"), [(True, "bfloat16"), (False, "float32")])
def test_the_dtype_follows_the_processor(monkeypatch, fast, dtype):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: fast)
    assert hardware.choose_dtype(None, torch.device("cpu")) == dtype


@pytest.mark.parametrize(
    ("free_gib", "named", "device", "expected"),
    [
        ([78, 20, 75], False, None, ["cuda:0", "cuda:2"]),
        ([1, 20, 10], False, "auto", ["cuda:1", "cuda:2"]),
        ([1, 2], False, None, ["cuda:1"]),
        ([78, 78], False, "cuda", ["cuda:0"]),
        ([78, 78, 78], False, "CUDA:2, cuda:0", ["cuda:2", "cuda:0"]),
        ([40, 16, 40], True, None, ["cuda:0", "cuda:2"]),
        ([12, 12], True, None, ["spread"]),
    ],
)
def test_each_card_with_room_gets_a_replica(monkeypatch, tmp_path, free_gib, named, device, expected):
    (tmp_path / "config.json").write_text('{"model_type": "llama"}')  # 6.7 billion weights: 12.6 GiB
    monkeypatch.setattr(hardware, "cards", lambda: [f"cuda:{n}" for n in range(len(free_gib))])
    monkeypatch.setattr(hardware, "free_gib", lambda card: free_gib[torch.device(card).index] - 1)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    assert hardware.devices_for(tmp_path if named else None, "bfloat16", device) == expected


def test_a_model_that_accelerate_dispatches_gives_the_same_answers(engine, tiny_model, tmp_path):
    """The disk stands in for a second card: accelerate wraps each layer and moves its inputs in the same way."""
    loaded = load_model(tiny_model, "float32", "cpu")
    places = dict.fromkeys(["model.embed_tokens", "model.layers.0", "model.norm", "model.rotary_emb", "lm_head"], "cpu")
    loaded.weights = engine.facts["weights"]
    dispatch_model(loaded.model, places | {"model.layers.1": "disk"}, offload_dir=tmp_path)
    np.testing.assert_allclose(yes(build_engine(loaded), STATES), yes(engine, STATES), atol=1e-5)
    if not torch.cuda.is_available():
        with pytest.raises(MonitorError, match="spread needs NVIDIA GPUs"):
            load_engine(tiny_model, device="spread")


def test_unknown_devices_and_dtypes_name_the_choices(tiny_model):
    with pytest.raises(MonitorError, match=r"no device 'cuda:99'.*cpu"):
        load_engine(tiny_model, device="cuda:99")
    with pytest.raises(MonitorError, match="did you mean 'bfloat16'"):
        load_engine(tiny_model, dtype="bfloat")


def test_the_speed_script_runs_on_a_bare_image_and_its_rivals_agree_with_us(tmp_path):
    absent = "import sys, runpy; sys.modules.update(dict.fromkeys(['datasets', 'pydantic', 'fastapi', 'pandas']))"
    options = ["--shape", "tiny", "--states", "3", "--repeats", "1", "-o", tmp_path / "speed.json"]
    script = f"{absent}; runpy.run_module('benchmarks.speed', run_name='__main__')"
    subprocess.run([sys.executable, "-c", script, *options], check=True)
    report = json.loads((tmp_path / "speed.json").read_text())
    results = report["shapes"]["tiny"]["642"].values()
    differences = [result["largest_difference"] for result in results if "largest_difference" in result]
    assert len(differences) == 4 and max(differences) < (1e-4 if report["dtype"] == "float32" else 0.02)
