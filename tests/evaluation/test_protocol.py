"""Thresholds, selection, agreement and cost, on cases worked by hand or by a slow, obvious method."""

import hashlib
import runpy

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from monitor import MonitorError
from monitor.evaluation import thresholds
from monitor.evaluation.agreement import judge_agreement, rater_agreement
from monitor.evaluation.cost import costs, load_prices
from monitor.evaluation.figures import benchmark_status, split_half_auroc
from monitor.evaluation.metrics import auroc
from monitor.evaluation.resampling import median_interval, wilcoxon_p
from monitor.evaluation.runs import Scores, hashed_group
from tests.evaluation.helpers import REPOSITORY, SHARED


def test_cross_validated_f1_matches_the_protocol_step_by_step():
    random = np.random.default_rng(0)
    labels, groups = random.random(90) < 0.4, [f"g{n // 3}" for n in range(90)]
    risks = 0.15 * labels + 0.3 * random.random(90)
    odd = np.array([int(hashlib.sha1(group.encode()).hexdigest(), 16) % 2 == 1 for group in groups])
    flags = np.zeros(90, dtype=bool)
    for fold in (odd, ~odd):
        step = max(range(1, 20), key=lambda n: (f1_score(labels[fold], risks[fold] >= n / 20), -abs(n - 10)))
        flags[~fold] = risks[~fold] >= step / 20
    for named in (groups, [hashed_group(group) for group in groups]):
        found = thresholds.cross_validated_f1(labels, risks, thresholds.sha1_folds(named))
        assert found == pytest.approx(f1_score(labels, flags))
    assert thresholds.cross_validated_f1(labels, risks, labels) is None


def test_tied_thresholds_go_to_the_one_nearest_a_half():
    labels = np.array([False, True])
    assert thresholds.best_threshold(labels, np.array([0.1, 0.9])) == 0.5
    assert thresholds.best_threshold(labels, np.array([0.02, 0.31])) == 0.3


def test_ten_labels_mend_a_shifted_threshold():
    labels = np.arange(100) % 2 == 1
    risks = np.where(labels, 0.3, 0.1)
    assert thresholds.few_label_f1(labels, risks, [str(n) for n in range(100)]) > 0.95
    assert thresholds.few_label_f1(labels, risks, ["one group"] * 100) is None


def test_split_half_selection_finds_signal_and_is_not_fooled_by_luck():
    labels, groups = np.arange(100) % 2 == 1, [str(n) for n in range(100)]
    noises = [list(np.random.default_rng(seed).random((30, 100))) for seed in range(8)]
    assert np.mean([max(auroc(labels, risks) for risks in noise) for noise in noises]) > 0.6
    assert np.mean([split_half_auroc(labels, noise, groups) for noise in noises]) == pytest.approx(0.5, abs=0.04)
    assert split_half_auroc(labels, [*noises[0], labels * 1.0], groups) == 1


def test_wilcoxon():
    assert wilcoxon_p([0.1, 0.2, 0.3, 0.4, 0.5]) == pytest.approx(2 / 2**5)
    assert wilcoxon_p([0.0, 0.0]) is wilcoxon_p([]) is None


def test_the_medians_interval_reflects_both_benchmarks_and_rows():
    assert median_interval([np.array([0.7])] * 5) == (0.7, 0.7)
    assert median_interval([np.array([value]) for value in (0.5, 0.7, 0.9)]) == (0.5, 0.9)
    assert median_interval([np.linspace(0, 1, 1001)], 5000) == pytest.approx((0.025, 0.975), abs=0.01)


@pytest.mark.parametrize(
    "positives, rows, coverage, status",
    [(4, 50, 1, "degenerate"), (5, 50, 1, "ok"), (5, 51, 1, "skewed"), (25, 50, 0.89, "low coverage")],
)
def test_status(positives, rows, coverage, status):
    assert benchmark_status(np.arange(rows) < positives, coverage) == status


def test_agreement_with_raters_and_the_judge():
    first, second, third = [1, 1, 0, 0, 1, 0], [1, 0, 0, 0, 1, 1], [1, 1, 0, 1, 1, 0]
    labels, flags, judge = first, [1, 0, 0, 1, 0, 0], [1, 1, 0, 0, 0, 0]
    rows = [
        {"label": label, "risks": {"r": 0.1 + 0.8 * flag}, "raters": votes, "reference_score": verdict}
        for label, flag, verdict, *votes in zip(labels, flags, judge, first, second, third, strict=True)
    ]
    rows.append({"label": 1, "raters": [0, 0, 1], "reference_score": 0})  # the detector failed on this one
    scores = Scores({"risk": "r", "strategies": ["r"]}, rows)
    raters, pairs = rater_agreement(scores), ((first, second), (first, third), (second, third))
    singles = [cohen_kappa_score(rater, flags) for rater in (first, second, third)]
    assert raters["kappa_with_single_raters"] == pytest.approx(np.mean(singles))
    assert raters["kappa_between_raters"] == pytest.approx(np.mean([cohen_kappa_score(*pair) for pair in pairs]))
    assert (raters["n_unanimous"], raters["accuracy_unanimous"], raters["accuracy_split"]) == (3, 2 / 3, 1 / 3)
    found = judge_agreement(scores)
    assert found["kappa_with_judge"] == pytest.approx(cohen_kappa_score(judge, flags))
    assert (found["n"], found["judge"]["kappa"]) == (6, pytest.approx(cohen_kappa_score(labels, judge)))


def cost_of(kind, model, tokens=2000):
    about = {"detector": {"kind": kind, "identity": {"model": model}}, "machine": {"device": "cpu", "cores": 4}}
    rows = [{"tokens": tokens, "output_tokens": 100, "seconds": 1.8}] * 3 + [{"status": "unlabelled"}]
    return costs(about | {"prices": load_prices()}, rows)


def test_a_local_model_is_priced_by_time_and_a_hosted_one_by_list():
    local = cost_of("local", "gpt-4o")
    assert local["measured"] == pytest.approx({"input_tokens": 2e6, "output_tokens": 1e5, "seconds": 1800})
    assert (local["dollars"], local["basis"]) == (pytest.approx(0.08), "measured time at $0.16 an hour")
    assert local["list_price_estimates"]["gpt-4o"] == pytest.approx(6)
    assert cost_of("remote judge", "gpt-4o-mini-2024-07-18")["dollars"] == pytest.approx(0.36)
    assert cost_of("replay", "jev-1.13.0")["measured"]["seconds"] is None


def test_an_unknown_price_is_not_zero():
    assert cost_of("server", "gpt-4o-audio")["dollars"] is cost_of("server", "jev", tokens=0)["dollars"] is None


@pytest.mark.parametrize(
    "text, problem",
    [
        ("machines: {gpu: 1}", "unknown key 'gpu'"),
        ("machines: {cpu: -1}", "machines.cpu is -1"),
        ("models: {mine: {input: 1}}", "models.mine.output"),
        ("models: [a]", "models should hold"),
        ("version: 2", "version 1"),
    ],
)
def test_a_bad_price_file_names_the_place(tmp_path, text, problem):
    (tmp_path / "prices.yaml").write_text(text)
    with pytest.raises(MonitorError, match=problem):
        load_prices(tmp_path / "prices.yaml")


@pytest.mark.skipif(not (SHARED / "paper").is_dir(), reason="needs the paper's tables")
def test_the_papers_figures_follow_from_its_tables():
    checks = runpy.run_path(str(REPOSITORY / "benchmarks/reproduce_paper.py"))["checks"](SHARED / "paper")
    assert [round(check.ours, check.decimals) for check in checks] == [38, 0.886, 0.132, 25, 31, 73, 62.9]
