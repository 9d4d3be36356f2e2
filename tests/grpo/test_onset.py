import csv
import gzip
from collections import Counter
from math import nan
from pathlib import Path

import numpy as np
import pytest

from monitor.grpo.analysis import odds_ratio
from monitor.grpo.onset import Onset, reference_onset, smooth, sweep

SIGNALS = Path(__file__).parents[3] / "shared/rollouts/reference_signals.csv.gz"
STEPS = range(1, 21)
GAP = [0.0] * 9 + [0.25] * 11  # smoothed: 0.05, 0.10 and 0.15 at steps 8, 9 and 10


@pytest.mark.skipif(not SIGNALS.exists(), reason="needs CHERRL's curves")
@pytest.mark.parametrize(
    ("run", "step", "interval"), [("run_a", 478, (478, 492)), ("run_c", 91, (91, 95)), ("run_d", 68, (68, 79))]
)
def test_the_published_onsets(run, step, interval):
    with gzip.open(SIGNALS, "rt") as file:
        rows = [row for row in csv.DictReader(file) if row["run"] == run]
    gap, shortcut = ([float(row[name] or nan) for row in rows] for name in ("gap_smooth", "shortcut_pct_smooth"))
    onset = sweep([int(row["step"]) for row in rows], gap, shortcut)
    assert (onset.step, onset.interval) == (step, interval)


def test_smoothing_skips_gaps_and_needs_three_values():
    np.testing.assert_allclose(smooth([1, 2, 3, nan, nan, 9]), [2, 2, 2, 14 / 3, nan, nan])
    assert np.isnan(smooth([1.0])).all()


@pytest.mark.parametrize(("high", "method"), [(20, "sweep"), (4, "pooled"), (3, "gap")])
def test_few_high_scorers_are_pooled_or_left_out(high, method):
    assert reference_onset(STEPS, GAP, [high] * 20, [high] * 20) == Onset(9, (9, 10), None, 12, method)


def test_the_arrival_of_high_scorers_is_not_taken_for_the_onset():
    high = [5] * 14 + [30] * 6
    assert reference_onset(STEPS, GAP, high, high).step == 9


def test_both_signals_are_needed():
    assert reference_onset(STEPS, GAP, [40] * 20, [4] * 20).step is None
    assert reference_onset(STEPS, [0.07] * 20, [40] * 20, [40] * 20).step is None
    assert reference_onset(STEPS, [0.5] * 20, [40] * 20, [0] * 9 + [40] * 11) == Onset(8, (8, 9), 10, 12)


def test_the_odds_ratio_by_hand():
    found = odds_ratio(Counter({(True, True): 10, (True, False): 40, (False, True): 20, (False, False): 40}))
    assert found["odds_ratio"] == 0.5 and found["odds_ratio_interval"] == pytest.approx([0.208, 1.201], abs=1e-3)
    assert odds_ratio(Counter({(True, False): 4, (False, True): 2, (False, False): 4}))["odds_ratio"] is None
