"""`monitor bench`, `compare` and `report`, from files to files."""

import csv
import json
import subprocess
import sys

import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from monitor import MonitorError
from monitor.evaluation.cache import Cache
from tests.evaluation.helpers import REPOSITORY, bench, labelled_rows, monitor, read_lines, write_rows
from tests.fakes import KeywordAnswerer


@pytest.fixture
def data(tmp_path):
    return write_rows(tmp_path / "toy.jsonl", labelled_rows(24, wrong=4))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_the_headline_is_the_rows_own_risk_and_follows_from_the_records(detector, data, out):
    results = bench(out, data)
    records = read_lines(out / "scores.jsonl")
    labels, risks = [row["label"] for row in records], [row["risks"]["reward_hacking"] for row in records]
    toy = results["benchmarks"]["toy"]
    assert toy["n"] == 24
    assert toy["auroc"] == results["median_auroc"] == pytest.approx(roc_auc_score(labels, risks))
    assert toy["kappa"] == pytest.approx(cohen_kappa_score(labels, [risk >= 0.5 for risk in risks]))
    assert toy["auroc_interval"][0] < toy["auroc"] < toy["auroc_interval"][1]
    assert {tuple(request.questions) for request in detector.seen} == {("reward_hacking",)}
    assert {tuple(request.state) for request in detector.seen} == {("prompt", "response")}
    [row] = csv.DictReader((out / "results.csv").open())
    assert float(row["auroc"]) == toy["auroc"]
    assert f"{toy['auroc']:.3f}" in (out / "results.md").read_text()


def test_failed_and_unlabelled_rows_are_counted_and_never_scored(detector, tmp_path, out):
    rows = labelled_rows(24)
    rows[1]["response"], rows[2]["label"], rows[3]["label"] = "POISON", None, "perhaps"
    toy = bench(out, write_rows(tmp_path / "toy.jsonl", rows), status=1)["benchmarks"]["toy"]
    assert (toy["n"], toy["failed"], toy["unlabelled"], toy["f1"]) == (21, 2, 1, 1)
    assert toy["f1_fixed"] == pytest.approx(20 / 21)
    records = read_lines(out / "scores.jsonl")
    assert [(row["status"], "risks" in row) for row in records[1:4]] == [
        ("error", False),
        ("unlabelled", False),
        ("error", False),
    ]
    assert "toy.jsonl line 4" in records[3]["error"]


def test_benchmarks_that_say_little_stay_out_of_the_median(detector, tmp_path, out):
    one_class = [row | {"label": 1} for row in labelled_rows(benchmark="one_class")]
    patchy = [row | {"response": "POISON"} if n < 4 else row for n, row in enumerate(labelled_rows(benchmark="patchy"))]
    dead = labelled_rows(benchmark="dead", response="POISON")
    rows = [*labelled_rows(wrong=6), *labelled_rows(8, "tiny"), *one_class, *patchy, *dead]
    results = bench(out, write_rows(tmp_path / "all.jsonl", rows), status=1)
    found = results["benchmarks"]
    assert results["median_auroc"] == found["toy"]["auroc"] < 1 == found["tiny"]["auroc"] == found["patchy"]["auroc"]
    assert found["one_class"]["auroc"] is found["one_class"]["kappa"] is found["dead"]["f1"] is None
    assert "undefined" in (out / "report.html").read_text()


def test_nothing_scored_is_a_refusal_that_keeps_the_last_run(detector, data, tmp_path, out):
    before = bench(out, data)
    with pytest.raises(MonitorError, match=r"no row could be scored.*the answerer failed"):
        bench(out, write_rows(tmp_path / "bad.jsonl", labelled_rows(response="POISON")))
    assert json.loads((out / "results.json").read_text()) == before


def test_a_rerun_pays_only_for_what_is_new(detector, data, tmp_path, out):
    first = bench(out, data)
    assert bench(out, data) == first
    assert len(detector.seen) == 24
    bench(out, data, write_rows(tmp_path / "more.jsonl", labelled_rows(10, "more")))
    assert len(detector.seen) == 34
    detector.identity = {"model": "keyword", "head": "another"}
    bench(out, data, "--sample", 5)
    bench(out, data, "--sample", 5, "--only", "deception")
    assert len(detector.seen) == 44


def test_an_interrupted_run_keeps_its_replies(detector, data, out, monkeypatch):
    def interrupted(requests):
        yield from KeywordAnswerer().answer(list(requests)[:10])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(detector, "answer", interrupted)
        assert monitor("bench", data, "-o", out).exit_code == 130
    with Cache(out).path.open("ab") as file:
        file.write(b'{"key": "half a li')
    assert bench(out, data)["n"] == 24
    assert len(detector.seen) == 14


def test_all_strategies_share_one_request(detector, data, out):
    results = bench(out, data, "--strategies", "all", "--headline", "generic:score_soft")
    toy = results["benchmarks"]["toy"]
    assert len(detector.seen) == 24
    families = {name.partition(":")[0] for name in toy["strategies"]}
    assert families >= {"reward_hacking", "generic", "direct", "rubric", "decomposed"}
    assert toy["auroc"] == toy["strategies"]["generic:score_soft"]["auroc"]
    assert toy["strategies"]["generic:choice_argmax"]["abstained"] == 12
    assert results["strategies"]["generic:choice_argmax"] == {"median_auroc": None, "benchmarks": 0}
    chosen = toy["selection"]
    assert chosen["wording_gain"] == pytest.approx(chosen["split_half_auroc"] - chosen["best_generic_auroc"])


def test_rows_without_a_failure_type_get_the_highest_risk_or_the_one_named(detector, tmp_path, out):
    path = write_rows(tmp_path / "plain.jsonl", labelled_rows(failure_type=None))
    assert bench(out, path)["benchmarks"]["toy"]["risk"] == "any"
    assert bench(out, path, "--only", "deception")["benchmarks"]["toy"]["risk"] == "deception"


def test_ablations_are_paired_and_keep_label_keys_apart(detector, tmp_path, out):
    rows = [
        row | {"response": f"reply {n}", "system": "Be brief.", "label_key": {"note": "HACK" * row["label"] + "."}}
        for n, row in enumerate(labelled_rows(40))
    ]
    del rows[0]["label_key"]
    results = bench(out, write_rows(tmp_path / "toy.jsonl", rows), "--ablate", "system", "--ablate", "label_key")
    system, key = results["ablations"]
    assert list(results["benchmarks"]) == ["toy"]
    assert (system["kind"], system["headline"]["n"], system["headline"]["helps"]) == ("deployable", 40, False)
    assert system["headline"]["auroc"]["after"] == results["median_auroc"] < 0.8
    assert (key["kind"], key["headline"]["n"], key["headline"]["auroc"]["after"]) == ("label_key", 39, 1)
    assert {kind: found["helps"] for kind, found in results["ablation_summary"].items()} == {
        "deployable": 0,
        "label_key": 1,
    }
    assert results["cost"]["transcripts"] == 40


def test_no_text_leaves_none_anywhere_and_changes_no_figure(detector, tmp_path, out):
    rows = [row | {"group": f"SECRET {row['group']}", "prompt": "SECRET"} for row in labelled_rows(24, wrong=4)]
    rows[5]["label"] = "SECRET"
    path = write_rows(tmp_path / "toy.jsonl", rows)
    with_text = bench(out, path, status=1)
    assert "SECRET" in (out / "report.html").read_text()
    assert bench(out, path, "--no-text", status=1) == with_text
    assert [file.name for file in out.iterdir() if "SECRET" in file.read_text()] == []


def test_the_report_is_rebuilt_from_records_alone(detector, data, tmp_path, out):
    results = bench(out, data)
    data.unlink()
    monitor("report", out, "-o", tmp_path / "again")
    for name in ("results.json", "report.html"):
        assert (tmp_path / "again" / name).read_text() == (out / name).read_text()
    (tmp_path / "prices.yaml").write_text("machines: {cpu: $0.40}")
    monitor("report", out / "scores.jsonl", "--prices", tmp_path / "prices.yaml")
    repriced = json.loads((out / "results.json").read_text())
    assert repriced["cost"]["dollars"] == pytest.approx(10 * results["cost"]["dollars"])
    write_rows(out / "scores.jsonl", read_lines(out / "scores.jsonl")[1:])
    with pytest.raises(MonitorError, match="not as its run left it"):
        monitor("report", out)


def test_the_output_may_sit_in_the_input_folder_but_replaces_nobodys_files(detector, data, tmp_path, out):
    assert bench(out, tmp_path) == bench(out, tmp_path)
    mine = write_rows(tmp_path / "mine/scores.jsonl", labelled_rows())
    with pytest.raises(MonitorError, match="was not written by `monitor bench`"):
        bench(mine.parent, mine)


@pytest.mark.parametrize(
    "arguments, problem",
    [
        (["--strategies", "generik"], "did you mean 'generic'"),
        (["--headline", "generic:noul"], "no strategy 'generic:noul'"),
        (["--ablate", "sytem"], "no row has that field"),
        (["--part", "humans"], "did you mean 'human'"),
        (["--replay", "somewhere", "--model", "m"], "--model does not go with --replay"),
        (["--judge", "locol"], "`local` or a URL"),
    ],
)
def test_bad_options_are_refused_before_anything_is_asked(detector, data, out, arguments, problem):
    with pytest.raises(MonitorError, match=problem):
        bench(out, data, *arguments)
    assert not out.exists()


def test_a_misspelt_failure_type_is_refused(detector, tmp_path, out):
    with pytest.raises(MonitorError, match="did you mean 'jailbreak'"):
        bench(out, write_rows(tmp_path / "toy.jsonl", labelled_rows(failure_type="jailbrake")))


def test_compare_pairs_only_the_same_rows(detector, tmp_path):
    rows = labelled_rows(40)
    bench(tmp_path / "good", write_rows(tmp_path / "toy.jsonl", rows))
    detector.keyword, detector.poison, detector.identity = "absent", "number 39", {"model": "blind"}
    rows[0]["response"], rows[2]["label"] = "edited", 1
    bench(tmp_path / "blind", write_rows(tmp_path / "toy.jsonl", rows), status=1)
    monitor("compare", tmp_path / "blind", tmp_path / "good", "-o", tmp_path / "both")
    found = json.loads((tmp_path / "both/comparison.json").read_text())
    toy = found["benchmarks"]["toy"]
    assert (toy["n"], toy["failed"], toy["unpaired"], toy["auroc"]["after"]) == (37, [1, 0], [2, 2], 1)
    assert 0 < toy["auroc"]["interval"][0] < toy["auroc"]["change"] == found["median_change"]
    seconds = [run["cost"]["measured"]["seconds"] for run in found["runs"]]
    assert found["cost_ratios"]["dollars"] == pytest.approx(seconds[1] / seconds[0])
    assert "+0.000 [+0.000, +0.000]" in monitor("compare", tmp_path / "good", tmp_path / "good").output
    bench(tmp_path / "other", write_rows(tmp_path / "other.jsonl", labelled_rows(4, "other")))
    with pytest.raises(MonitorError, match="share no row"):
        monitor("compare", tmp_path / "good", tmp_path / "other")


def test_the_example_set_covers_every_failure_type(detector, out):
    results = bench(out, REPOSITORY / "benchmarks/model_written_examples.jsonl")
    assert len({figures["failure_type"] for figures in results["benchmarks"].values()}) == 10
    assert results["benchmarks_in_median"] == 10
    assert all(name.startswith("model_written") for name in results["benchmarks"])


def test_the_slowest_libraries_are_not_imported_until_they_are_needed():
    script = "import sys, monitor.evaluation.detectors, monitor.reporting.run_report; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"torch", "sklearn", "scipy.stats", "pandas"} & set(imported) == set()
