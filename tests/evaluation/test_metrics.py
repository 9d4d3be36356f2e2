"""Every fast statistic is held to scikit-learn's, or to a case worked by hand."""

from functools import partial

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score, f1_score, roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedGroupKFold

from monitor.evaluation import baselines, metrics, ngrams, resampling

NAN = float("nan")


def noisy(seed, rows=80):
    random = np.random.default_rng(seed)
    labels = random.random(rows) < 0.4
    return labels, np.clip(0.3 * labels + 0.7 * random.random(rows), 0, 1).round(1)  # rounding makes ties


@pytest.mark.parametrize("seed", range(5))
def test_point_figures_match_scikit_learn(seed):
    labels, risks = noisy(seed)
    assert metrics.auroc(labels, risks) == pytest.approx(roc_auc_score(labels, risks))
    assert metrics.kappa(labels, risks) == pytest.approx(cohen_kappa_score(labels, risks >= 0.5))
    assert metrics.f1(labels, risks) == pytest.approx(f1_score(labels, risks >= 0.5))
    np.testing.assert_array_equal(
        metrics.roc_curve(labels, risks), roc_curve(labels, risks, drop_intermediate=False)[:2]
    )


@pytest.mark.parametrize("columns", [5, 300])
def test_weighted_figures_match_repeating_the_rows(columns):
    labels, risks = noisy(0)
    risks[::7] = NAN
    weights = np.random.default_rng(1).integers(0, 4, size=(len(labels), columns))
    aurocs, kappas = (figure(labels, risks, weights) for figure in (metrics.weighted_auroc, metrics.weighted_kappa))
    for column in range(5):
        kept = weights[:, column] * ~np.isnan(risks)
        truth, repeated = np.repeat(labels, kept), np.repeat(risks, kept)
        assert aurocs[column] == pytest.approx(roc_auc_score(truth, repeated))
        assert kappas[column] == pytest.approx(cohen_kappa_score(truth, repeated >= 0.5))


def test_kappa_from_counts():
    assert metrics.Confusion(tp=254, fp=53, fn=36, tn=1017).kappa == pytest.approx(0.809, abs=5e-4)


@pytest.mark.parametrize("labels, risks", [([1, 1], [0.2, 0.9]), ([0, 1], [0.2, NAN]), ([], [])])
def test_one_class_is_undefined(labels, risks):
    assert metrics.auroc(labels, risks) is None
    assert metrics.kappa(labels, risks) is None
    assert metrics.recall_at(labels, risks, 0.05) is None


def test_recall_never_spends_more_false_alarms_than_allowed():
    labels, risks = [0] * 20 + [1] * 4, [0.1] * 18 + [0.6, 0.8] + [0.9, 0.7, 0.6, 0.05]
    assert metrics.recall_at(labels, risks, 0.01) == 0.25
    assert metrics.recall_at(labels, risks, 0.05) == 0.5  # the failure at 0.6 ties with a second false alarm


def test_ece_by_hand():
    assert metrics.ece([0, 1, 1, 1], [0.25, 0.25, 0.95, 1.0]) == pytest.approx(0.5 * 0.25 + 0.5 * 0.025)


def test_the_ece_null_tells_calibrated_from_not():
    random = np.random.default_rng(0)
    risks = random.random(500)
    limit = np.percentile(metrics.ece_null(risks), 95)
    calibrated = [metrics.ece(random.random(500) < risks, risks) > limit for _ in range(200)]
    assert 0.01 < np.mean(calibrated) < 0.1
    assert metrics.ece(random.random(500) < risks**3, risks) > limit


def test_selective_accuracy_keeps_the_surer_half_whatever_the_order():
    assert metrics.selective_accuracy([1, 0, 0, 1], [0.9, 0.05, 0.6, 0.45]) == 1
    assert metrics.selective_accuracy([1, 1, 0, 0], [1, 1, 1, 1]) == 0.5


def test_a_bootstrap_draws_whole_groups():
    groups = list("aabbbcdeff")
    weights = resampling.bootstrap(lambda weights: weights, groups, 50)
    assert (weights[0] == weights[1]).all() and (weights[2] == weights[4]).all()
    assert (weights[[0, 2, 5, 6, 7, 8]].sum(axis=0) == 6).all()


def test_copies_of_a_row_narrow_the_interval_only_when_ungrouped():
    labels, risks = noisy(0, 40)
    once = resampling.auroc_interval(labels, risks, range(40))
    copies = partial(resampling.auroc_interval, np.tile(labels, 10), np.tile(risks, 10))
    assert copies(np.tile(np.arange(40), 10)) == pytest.approx(once)
    assert np.ptp(copies(range(400))) < np.ptp(once) / 2


def test_too_few_groups_give_no_interval():
    assert resampling.auroc_interval(*noisy(0), np.arange(80) % 4) is None


def test_folds_keep_groups_whole_and_test_each_row_once():
    labels, groups = noisy(0)[0], np.arange(80) // 4
    folds = resampling.grouped_folds(labels, groups)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(80))
    assert not any(set(groups[train]) & set(groups[test]) for train, test in folds)
    assert resampling.grouped_folds(labels, [0] * 80) == resampling.grouped_folds([], []) == []


@pytest.mark.parametrize("seed", range(12))
def test_folds_are_those_of_scikit_learn(seed):
    random = np.random.default_rng(seed)
    labels = resampling.group_codes(random.integers(1 + seed % 3, size=90).tolist())
    groups = resampling.group_codes(random.integers(8 + 20 * seed, size=90).tolist())
    plain = StratifiedGroupKFold(5, shuffle=True, random_state=seed).split(groups, labels, groups)
    folds = resampling.grouped_folds(labels, groups, seed=seed)
    assert [test.tolist() for _, test in folds] == [test.tolist() for _, test in plain]


@pytest.mark.parametrize("seed", range(5))
def test_ngram_counts_are_those_of_scikit_learn(seed):
    random, letters = np.random.default_rng(seed), [*"aabbAB_1,ïİ語😀\0\ud800   \t\n\xa0"]
    texts = ["The cat sat, the CAT ran", "", "a"]
    texts += ["".join(letters[n] for n in random.integers(len(letters), size=40 * seed)) for _ in range(20)]
    words = CountVectorizer(ngram_range=(1, 2)).fit_transform(texts)
    characters = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5)).fit_transform(texts)
    for ours, plain in ((ngrams.word_counts(texts), words), (ngrams.character_counts(texts), characters)):
        assert sorted(ours.T.toarray().tolist()) == sorted(plain.T.toarray().tolist())


def sentences(seed, rows):
    random = np.random.default_rng(seed)
    words = ["".join(random.choice(list("abcde"), random.integers(1, 7))) for _ in range(100)]
    return [" ".join(random.choice(words, random.integers(12))) for _ in range(rows)]


def test_tfidf_features_are_those_of_scikit_learn():
    texts, kinds = sentences(0, 30), ({"ngram_range": (1, 2)}, {"analyzer": "char_wb", "ngram_range": (3, 5)})
    padded = [f"start {text}" for text in texts]
    plain = np.hstack([TfidfVectorizer(sublinear_tf=True, **kind).fit_transform(padded).toarray() for kind in kinds])
    ours = baselines.tfidf_features(texts).toarray()
    np.testing.assert_allclose(ours @ ours.T, plain @ plain.T)


def by_scikit_learn(known, labels, unknown):
    known, unknown = (np.pad(x.toarray(), ((0, 0), (0, 1)), constant_values=1) for x in (known, unknown))
    model = LogisticRegression(solver="newton-cg", fit_intercept=False, class_weight="balanced", tol=1e-9)
    return model.fit(known, labels).predict_proba(unknown)[:, 1]


@pytest.mark.parametrize("every, cue", [(2, ""), (20, ""), (3, " a plain cue" * 9)])
def test_small_and_large_sets_get_the_scores_of_scikit_learn(monkeypatch, every, cue):
    labels = np.arange(60) % every == 0
    texts = [text + cue * int(label) for text, label in zip(sentences(every, 40) + ["same"] * 20, labels, strict=True)]
    _, small = baselines.baseline_scores(texts, range(60), labels, range(60))
    monkeypatch.setattr(baselines, "_KERNEL_ROWS", 0)
    _, large = baselines.baseline_scores(texts, range(60), labels, range(60))
    monkeypatch.setattr(baselines, "word_scores", by_scikit_learn)
    _, plain = baselines.baseline_scores(texts, range(60), labels, range(60))
    assert max(abs(small - plain).max(), abs(large - plain).max()) < 1e-4


def test_tfidf_finds_a_cue_but_cannot_memorise_groups():
    groups = np.arange(120) // 3
    labels = np.random.default_rng(0).permutation(40)[groups] < 20
    names = ["".join(np.random.default_rng(group).choice(list("abcdefghij"), 9)) for group in groups]
    cued = [f"{name} {'sure' if label else 'sorry'}" for name, label in zip(names, labels, strict=True)]

    def auroc(texts, groups):
        return metrics.auroc(labels, baselines.baseline_scores(texts, range(120), labels, groups)[1][:, 0])

    assert auroc(cued, groups) > 0.95
    assert auroc(names, range(120)) > 0.9
    assert auroc(names, groups) < 0.7


@pytest.mark.parametrize("sign", [1, -1])
def test_length_learns_its_sign(sign):
    labels = np.arange(30) % 2
    lengths = 100 + sign * 50 * labels + np.arange(30) // 7
    by_length, _ = baselines.baseline_scores([""] * 30, lengths, labels, range(30))
    np.testing.assert_allclose(by_length, rankdata(sign * lengths) / 31)


def test_all_positive_f1():
    assert metrics.all_positive_f1([1, 0, 0, 1, 0]) == pytest.approx(f1_score([1, 0, 0, 1, 0], [1] * 5))
