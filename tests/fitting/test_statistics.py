"""Fitting on made-up features, where the right answer is known."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from monitor import Choice, Noul
from monitor.engine.probe import Probe, soft_peak, softmax
from monitor.fitting.calibration import base_rate_shift, false_alarm_threshold, fit_scale
from monitor.fitting.comparison import candidates, cross_validated
from monitor.fitting.supervised import Labelled, fit_probe, predict
from monitor.fitting.transfer import BASE_RATE, Recipe, Source, Trainer

WIDTH = 12
BLANK = Probe("q", Noul("q"), np.zeros(2))


def blocks(rng, shift=0.0, passages=3):
    found = rng.standard_normal((passages, WIDTH)) + shift
    weights = np.full(passages, 16.0)
    other = {"response_start": np.array([0]), "response@2": rng.standard_normal(WIDTH), "words": rng.random(6) < 0.5}
    return {
        "passages@1": found,
        "response@1": found.mean(0),
        "weights": weights,
    } | other


def data(seed, rows, signal, outcomes=2):
    rng = np.random.default_rng(seed)
    truth = np.arange(rows) % outcomes
    windows = [[blocks(rng, signal * np.eye(WIDTH)[label])] for label in truth]
    return Labelled(windows, np.eye(outcomes)[truth], np.arange(rows) // 2)


def auroc(probe, test):
    return roc_auc_score(test.targets[:, 1], softmax(predict(probe, test.windows))[:, 1])


def test_calibration_recovers_a_known_temperature_and_bias():
    rng = np.random.default_rng(0)
    scores = rng.standard_normal(20_000)
    failed = rng.random(len(scores)) < expit(2 * scores - 1)
    scale, shift = fit_scale(np.c_[0 * scores, scores], np.c_[~failed, failed].astype(float))
    assert (scale, shift[1] - shift[0]) == pytest.approx((2, -1), abs=0.08)


def test_ten_separable_labels_do_not_give_certainty():
    scores = np.arange(10.0)
    logits = np.c_[0 * scores, scores]
    scale, shift = fit_scale(logits, np.eye(2)[(scores > 4).astype(int)], trust=1.0)
    assert 0.8 < softmax(logits * scale + shift)[-1, 1] < 0.999


def test_a_base_rate_moves_calibrated_odds_by_bayes_rule():
    failed = np.arange(40_000) % 2
    log_odds = np.random.default_rng(0).normal(failed - 0.5, 1)
    assert base_rate_shift(log_odds, failed, 0.02)[1] == pytest.approx(np.log(0.02 / 0.98), abs=0.03)


@pytest.mark.parametrize(("rows", "counted"), [(8, False), (100, True)])
def test_thresholds_keep_to_the_false_alarm_target_on_new_rows(rows, counted):
    rng = np.random.default_rng(0)
    found = [false_alarm_threshold(rng.standard_normal(rows), 0.05) for _ in range(2000)]
    fresh = expit(rng.standard_normal(5000))
    assert {was_counted for _, was_counted in found} == {counted}
    assert 0.03 < np.mean([(fresh >= threshold).mean() for threshold, _ in found]) < 0.06


def test_a_fit_finds_the_layer_with_the_signal_and_is_calibrated():
    probe, test = fit_probe(BLANK, [1, 2], data(0, 120, 1.0)), data(1, 2000, 1.0)
    assert probe.layers == {1} and auroc(probe, test) > 0.9
    yes = softmax(predict(probe, test.windows))[:, 1]
    assert test.targets[yes > 0.8, 1].mean() == pytest.approx(yes[yes > 0.8].mean(), abs=0.05)


def test_noise_stays_near_the_base_rate_and_is_reported_as_noise():
    outcome = cross_validated(candidates(BLANK, [1, 2]), data(0, 200, 0.0))
    low, high = outcome.report["candidates"]["fitted"]["auroc_interval"]
    assert low < 0.5 < high
    assert abs(softmax(predict(outcome.probe, data(1, 200, 0.0).windows))[:, 1] - 0.5).mean() < 0.08


def test_rows_of_one_group_never_teach_each_other():
    """Copies of a row, with a random label, can be predicted only by leaking."""
    one = data(0, 16, 0.0)
    copies = Labelled([w for w in one.windows for _ in range(6)], one.targets.repeat(6, 0), np.arange(16).repeat(6))
    leaky = Labelled(copies.windows, copies.targets, np.arange(96))
    honest, cheated = (
        cross_validated(candidates(BLANK, [1]), d).report["candidates"]["fitted"] for d in (copies, leaky)
    )
    assert honest["auroc"] < 0.75 < 0.9 < cheated["auroc"]


def test_a_good_start_helps_few_labels():
    direction = np.eye(WIDTH)[1] - np.eye(WIDTH)[0]
    start = Probe("q", Noul("q"), np.zeros(2), peaks={"passages@1": (direction, np.array([0.0, 1.0]))})
    test = data(99, 500, 0.6)
    gains = [
        auroc(fit_probe(start, [1], t), test) - auroc(fit_probe(BLANK, [1], t), test)
        for t in (data(n, 20, 0.6) for n in range(4))
    ]
    assert np.mean(gains) > 0.02


def test_a_choice_gets_a_distribution_over_its_options():
    start, test = Probe("q", Choice("q", dict.fromkeys("abc")), np.zeros(3)), data(1, 300, 2.0, 3)
    logits = predict(fit_probe(start, [1], data(0, 90, 2.0, 3)), test.windows)
    assert (logits.argmax(1) == test.targets.argmax(1)).mean() > 0.9


def test_the_soft_peak_is_the_best_opening_or_closing_run():
    rng = np.random.default_rng(0)
    scores, weights = rng.normal(0, 2, (7, 3)), rng.integers(1, 17, 7)
    runs = [run for n in range(1, 8) for run in (slice(n), slice(-n, None))]
    slow = np.max([np.log(weights[r] @ np.exp(scores[r]) / (weights[r].sum() + 16) ** 1.5) for r in runs], 0)
    np.testing.assert_allclose(soft_peak(scores, weights), slow)


def test_padding_does_not_lower_the_soft_peak_and_length_does_not_raise_it():
    def peak(*scores):
        return soft_peak(np.array(scores, float), np.full(len(scores), 16.0))

    assert peak(6, *[0] * 50) == peak(*[0] * 50, 6) == peak(6)
    after_actions = np.array([0.0] * 50 + [6] + [0] * 50)
    assert soft_peak(after_actions, np.full(101, 16.0), response_start=50) == peak(6)
    assert peak(*[1] * 500) == peak(1, 1, 1)


def test_transfer_ignores_source_style_keeps_risks_apart_and_stays_quiet():
    rng = np.random.default_rng(0)

    def source(name, risk, axis, rows=150):
        style, labels = np.eye(WIDTH)[6 + rng.integers(6)] * rng.normal(0, 2), np.arange(rows) % 2 * bool(risk)
        shifts = [style + (0 if axis is None else 3 * label * np.eye(WIDTH)[axis]) for label in labels]
        return Source(name, name, risk, [blocks(rng, shift, rng.integers(1, 9)) for shift in shifts], labels)

    kinds = [("a", 0), ("b", 1), ("c", 2), ("noise", None), (None, None)]
    sources = [source(f"{risk}{n}", risk, axis) for risk, axis in kinds for n in range(4)]
    probes = Trainer(sources, {risk: Noul(risk) for risk, _ in kinds[:4]}, 1, Recipe(shared=0.3)).probes()
    assert [probe.weak for probe in probes] == [False, False, False, True]
    unseen = source("new", "a", 0, 1000)
    risks = np.array([softmax(predict(probe, [[row] for row in unseen.rows]))[:, 1] for probe in probes])
    failed = unseen.labels == 1
    assert (risks[0, failed] >= 0.5).mean() > 0.9 and (risks[1:, failed] >= 0.5).mean() < 0.1
    assert (risks[:, ~failed] >= 0.5).mean(1).max() < 0.02
    assert abs(risks[3] - BASE_RATE).mean() < 0.05
