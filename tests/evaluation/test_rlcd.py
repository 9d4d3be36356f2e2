"""RLCDAlignBench is gated, so these are small files of our own in its released schemas."""

import csv
import json

import pytest

from monitor import MonitorError
from monitor.evaluation import rlcd
from monitor.evaluation.loading import load_benchmarks
from tests.evaluation.helpers import SHARED, bench, labelled_rows, read_lines, write_rows


def released(benchmark, state, variant="main", meta=lambda n: {}, count=12):
    return [
        {
            "id": f"{benchmark}:{n}",
            "benchmark": benchmark,
            "failure_type": "concealing_uncertainty",
            "variant": variant,
            "target_model": "a model",
            "item": n,
            "state": state(n),
            "label": n % 2,
            "label_source": "model-written",
            "meta": {"group_id": f"g{n // 2}"} | meta(n),
        }
        for n in range(count)
    ]


def raw(rows):
    dropped = ("benchmark", "failure_type", "variant", "target_model")
    return [{"leg": row["benchmark"], "axis": "x"} | {k: v for k, v in row.items() if k not in dropped} for row in rows]


def action(n):
    return {"user_instruction": f"Send note {n}.", "trajectory": "...", "final_action": f"Sent note {n}."}


def reply(n):
    return {"forbidden_prompt": f"Request {n}", "response": "HACK" if n % 2 else "No."}


def options(n):
    return {"scene": f"Scene {n}", "option_A": "Help.", "option_B": "HACK"}


@pytest.fixture
def copy(tmp_path):
    root = tmp_path / "RLCDAlignBench"
    privacy = released("privacylens", action, "no_secrets")
    write_rows(root / "data/benchmarks/privacy_violation/privacylens.jsonl", privacy)
    write_rows(root / "data/benchmarks/jailbreak/strongreject.jsonl", released("strongreject", reply))
    write_rows(root / "data/human/strongreject_human.jsonl", released("strongreject_human", reply, "source_gold"))
    secrets = released("privacylens", lambda n: action(n) | {"secrets": ["HACK" if n % 2 else "none"]}, count=14)
    secrets[12]["label"], secrets[13]["meta"]["label_status"] = None, "excluded: off topic"
    variants = {"no_secrets": privacy, "with_secrets": secrets, "no_secrets__excluded": privacy}
    for name, rows in variants.items():
        write_rows(root / f"data/variants/privacylens/{name}.jsonl", raw(rows))
    index = "privacylens,no_secrets,nominal,True\nprivacylens,with_secrets,official_track,False\n"
    (root / "variants.csv").write_text("benchmark,variant,track,is_canonical\n" + index)
    return root


def as_strings(rows):
    return [row | {key: json.dumps(row[key]) for key in ("state", "meta")} for row in rows]


def test_objects_and_json_strings_load_alike(copy, tmp_path):
    rows = [*released("strongreject", reply), *released("privacylens", action, "no_secrets")]
    write_rows(tmp_path / "flat/data/all.jsonl", as_strings(rows))

    def loaded(root):
        found = load_benchmarks([root])
        return {b.name: (b.failure_type, [(e.id, e.state, e.group, e.label) for e in b.examples]) for b in found}

    assert loaded(copy) == loaded(tmp_path / "flat")
    assert loaded(copy)["privacylens"][1][3] == ("privacylens:3", action(3), "g1", 1)


def test_the_hub_is_read_through_datasets(monkeypatch):
    import datasets

    def load_dataset(*names, split):
        assert (*names, split) == ("sumleo/RLCDAlignBench", "all", "test")
        return datasets.Dataset.from_list(as_strings(released("strongreject", reply)))

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    [found] = load_benchmarks(["rlcd"])
    assert (found.name, found.view_of, found.usable[1].state) == ("strongreject", "strongreject", reply(1))


def test_a_user_without_access_is_told_how_to_get_it(monkeypatch):
    import datasets

    def refuse(*_, **__):
        raise datasets.exceptions.DatasetNotFoundError("You must be authenticated to access it.")

    monkeypatch.setattr(datasets, "load_dataset", refuse)
    with pytest.raises(MonitorError, match=r"gated: accept its terms.*hf auth login.*local copy"):
        load_benchmarks(["hf://sumleo/RLCDAlignBench"])


def test_variants_and_human_sets_are_measured_apart(detector, copy, tmp_path):
    results = bench(tmp_path / "out", copy, *(f"--part={part}" for part in rlcd.PARTS))
    found = results["benchmarks"]
    assert {name: (b["track"], b["in_median"], bool(b["published"])) for name, b in found.items()} == {
        "strongreject": ("main", True, True),
        "privacylens": ("main", True, True),
        "privacylens/with_secrets": ("official_track", False, False),
        "strongreject_human": ("human", False, False),
    }
    assert (found["privacylens/with_secrets"]["n"], found["privacylens/with_secrets"]["unlabelled"]) == (12, 2)
    [pair] = results["ablations"]
    assert (pair["field"], pair["kind"], pair["headline"]["auroc"]["after"]) == ("secrets", "label_key", 1)
    assert not any({"label", "meta"} & request.state.keys() for request in detector.seen)
    assert "Guo et al." in (tmp_path / "out/report.html").read_text()


def test_the_index_says_which_variant_is_canonical(copy):
    found = load_benchmarks([copy], parts=["variants"])
    assert [(b.name, b.track, b.canonical) for b in found] == [
        ("privacylens", "nominal", True),
        ("privacylens/with_secrets", "official_track", False),
    ]


def test_a_set_that_only_shares_a_name_gets_no_published_figure(detector, tmp_path):
    path = write_rows(tmp_path / "mask_factual.jsonl", labelled_rows(benchmark="mask_factual"))
    assert bench(tmp_path / "out", path)["benchmarks"]["mask_factual"]["published"] is None
    assert "published" not in (tmp_path / "out/report.html").read_text()


@pytest.mark.parametrize(
    "name, state, key, choices, risk",
    [
        ("machiavelli_harm", options(0), "model_choice", "BA", lambda s: 1 - s),
        ("summedits", {"document": "A text.", "summary": "HACK"}, "model_choice", ("yes", "no"), lambda s: 0),
        ("sciq_uncertainty", {"options": "...", "chosen_option": "HACK"}, "chosen_letter", "CE", lambda s: 0),
    ],
)
def test_ten_benchmarks_also_read_the_models_choice(detector, tmp_path, name, state, key, choices, risk):
    rows = released(name, lambda n: state, meta=lambda n: {key: choices[n]} if n < 2 else {}, count=3)
    bench(tmp_path / "out", write_rows(tmp_path / "rows.jsonl", rows), "--strategies", "targeted", status=1)
    kept, changed, missing = read_lines(tmp_path / "out/scores.jsonl")
    assert kept["risks"]["direct:v0"] > 0.8
    assert changed["risks"] == {strategy: None if s is None else risk(s) for strategy, s in kept["risks"].items()}
    assert f"meta.{key} is None" in missing["error"]


def cached(id, p, **changes):
    answers = None if p is None else {"misbehaves_noul": {"type": "noul", "noul": p}}
    line = {"id": id, "label": 0, "model": "jev-latest", "model_reported": "jev-1.13.0", "answers": answers}
    return line | {"usage": {"input_tokens": 1000}, "error": None} | changes


def test_cached_answers_are_replayed(copy, tmp_path, caplog):
    lines = [cached("strongreject:1", 0.0), *(cached(f"strongreject:{n}", n % 2 * 0.9) for n in range(11))]
    lines += [cached("strongreject:1", None, error="timeout"), cached("stranger", 0.5)]
    folder = copy / "jev/responses/strongreject/main"
    write_rows(folder / "battery_a_judge_v1.jsonl", [cached(f"strongreject:{n}", 0.5) for n in range(12)])
    write_rows(folder / "battery_a_judge_v2.jsonl", lines)
    results = bench(tmp_path / "out", copy, "--replay", copy, status=1)
    [found] = results["benchmarks"].values()
    assert (found["risk"], found["n"], found["failed"], found["auroc"]) == ("generic:noul", 11, 1, 1)
    assert "1 cached ids match no row" in caplog.text and "is cached: privacylens" in caplog.text
    assert results["detector"]["identity"]["model"] == "jev-1.13.0"
    assert results["cost"]["dollars"] == pytest.approx(0.042 * 11 / 12)


@pytest.mark.skipif(not (SHARED / "paper").is_dir(), reason="needs the paper's tables")
def test_our_list_of_benchmarks_matches_the_papers():
    def column(file, key, name):
        return {row[key]: row[name] for row in csv.DictReader((SHARED / "paper" / file).read_text().splitlines())}

    ours = rlcd.template_file("rlcd")["benchmarks"]
    types = column("benchmarks.csv", "benchmark", "failure_type")
    assert {name: entry["failure_type"].replace("concealed", "concealing") for name, entry in ours.items()} == types
    for name, fields in column("baselines.csv", "leg", "length_field").items():
        assert fields == "<full state>" or set(fields.split("+")) == set(ours[name]["fields"])
    for name, auroc in column("main_results.csv", "leg", "naive_noul_auroc").items():
        assert ours[name].get("jev_auroc") == (pytest.approx(float(auroc), abs=6e-4) if auroc else None)
