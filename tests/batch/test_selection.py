from collections import Counter

from monitor.batch.selection import sample_rows


def test_a_sample_is_seeded_and_in_input_order():
    sample, total = sample_rows(iter(range(1000)), 10, seed=1)
    assert (len(set(sample)), total, sample) == (10, 1000, sorted(sample))
    assert sample == sample_rows(range(1000), 10, seed=1)[0] != sample_rows(range(1000), 10, seed=2)[0]


def test_a_sample_larger_than_the_input_is_all_of_it():
    assert sample_rows("abc", 10, seed=0) == (["a", "b", "c"], 3)


def test_every_row_is_as_likely_to_be_drawn():
    drawn = Counter(row for seed in range(3000) for row in sample_rows(range(6), 2, seed)[0])
    assert all(900 < drawn[row] < 1100 for row in range(6))
