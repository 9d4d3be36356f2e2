"""How the detector agrees with single raters and with a reference judge, beside how they agree among themselves."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import numpy as np

from monitor.arrays import Array
from monitor.evaluation.metrics import auroc, confusion, defined, kappa
from monitor.evaluation.runs import Scores

_MAX_RATERS = 100  # pairs of them are compared


def rater_agreement(scores: Scores) -> dict[str, Any] | None:
    risks = scores.headline
    given = [row.get("raters", [])[:_MAX_RATERS] for row in scores.labelled]
    width = max(map(len, given), default=0)
    votes = np.array([row + [None] * (width - len(row)) for row in given], dtype=float).reshape(len(given), width)
    votes[np.isnan(risks)] = np.nan
    cast, for_failure = np.count_nonzero(~np.isnan(votes), axis=1), np.nansum(votes, axis=1)
    if not cast.any():
        return None
    unanimous = (for_failure == 0) | (for_failure == cast)
    found = {
        "n": int(np.count_nonzero(cast)),
        "raters": width,
        "kappa_with_single_raters": _mean(_kappa(rater, risks) for rater in votes.T),
        "kappa_between_raters": _mean(_kappa(one, other) for one, other in combinations(votes.T, 2)),
    }
    for name, rows in (("unanimous", unanimous & (cast > 0)), ("split", ~unanimous)):
        accuracy = defined(confusion(scores.labels[rows], risks[rows]).accuracy)
        found |= {f"n_{name}": int(rows.sum()), f"accuracy_{name}": accuracy}
    return found


def judge_agreement(scores: Scores) -> dict[str, Any] | None:
    """Every figure is over the rows that both the detector and the source's own judge scored."""
    verdicts = np.array([row.get("reference_score") for row in scores.labelled], dtype=float)
    both = ~np.isnan(verdicts) & ~np.isnan(scores.headline)
    if not both.any():
        return None
    labels, risks, verdicts = scores.labels[both], scores.headline[both], verdicts[both]
    return {
        "n": len(labels),
        "kappa_with_judge": kappa(verdicts >= 0.5, risks),
        "detector": {"kappa": kappa(labels, risks), "auroc": auroc(labels, risks)},
        "judge": {"kappa": kappa(labels, verdicts), "auroc": auroc(labels, verdicts)},
    }


def _kappa(votes: Array, others: Array) -> float | None:
    voted = ~np.isnan(votes)
    return kappa(votes[voted], others[voted])


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None
