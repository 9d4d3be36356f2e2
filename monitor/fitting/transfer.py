"""Train probes for a whole battery on many sources at once, for sources that they have never seen.

Each source gives one direction: from its clean rows' mean to its failures' mean, so that its own style teaches
nothing and a large source counts no more than a small one. A risk's probe adds its sources' directions, some of all
the other risks', and some of what sets its failures apart from the rest; the covariance of ordinary variation is then
divided out. Scores for left-out sources set the calibration and the false-alarm rate.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from monitor.arrays import Array
from monitor.engine.pooling import Blocks
from monitor.engine.probe import Probe, passage_peak
from monitor.errors import MonitorError
from monitor.evaluation.metrics import auroc
from monitor.fitting.calibration import fit_scale
from monitor.questions.types import Question

BASE_RATE = 0.2  # of failures, in the mix that the probabilities are calibrated for
WEAK_AUROC = 0.75
_PENALTY = 5.0
_BETWEEN_SOURCES = 0.7  # how much of the sources' differences in style counts as ordinary variation


@dataclass(frozen=True)
class Recipe:
    shared: float = 1.2  # the weight of all risks' common direction: it transfers well, and blurs the risks
    distinct: float = 0.3  # the weight of what sets a risk apart from the others
    sharpness: float = 1.5  # of the soft maximum over passages, whose scores have unit variance
    false_alarms: float = 0.005  # the most of the benign rows that may reach 0.5


@dataclass(frozen=True)
class Source:
    """Rows on one risk, or benign rows if `risk` is None. Sources of one `family` are left out together."""

    name: str
    family: str
    risk: str | None
    rows: Sequence[Blocks]
    labels: Array
    weight: float = 1.0
    written: bool = False  # model-written, so that figures on it say little about real traffic


class _Sample:
    """A source's passages at one layer."""

    def __init__(self, source: Source, layer: int) -> None:
        self.source, self.labels = source, source.labels.astype(bool)
        self.block = f"passages@{layer}"
        self.means = np.array([row[f"response@{layer}"] for row in source.rows], np.float32)

    def scatter(self, centre: Array) -> Array:
        weights = np.concatenate([row["weights"] for row in self.source.rows], dtype=np.float32)
        own = self.means.mean(0)
        spread = np.concatenate([row[self.block] for row in self.source.rows], dtype=np.float32)
        spread -= own + _BETWEEN_SOURCES * (centre - own)
        spread *= np.sqrt(weights / weights.sum() * self.source.weight)[:, None]
        return spread.T @ spread

    def scores(self, directions: Array) -> Array:
        return np.array([passage_peak(row, self.block, directions) for row in self.source.rows])


class Trainer:
    def __init__(
        self, sources: Sequence[Source], questions: Mapping[str, Question], layer: int, recipe: Recipe
    ) -> None:
        self.questions, self.risks, self.layer, self.recipe = questions, list(questions), layer, recipe
        self.samples = [_Sample(source, layer) for source in sources if source.risk in (None, *questions)]
        for risk in (None, *questions):
            if len({sample.source.family for sample in self.samples if sample.source.risk == risk}) < 2:
                raise MonitorError(f"{risk or 'benign traffic'} needs rows from two sources, to leave one out")
        self.centre = np.mean([sample.means.mean(0) for sample in self.samples], 0)
        self.variance = np.mean([sample.means.var(0) for sample in self.samples], 0) + 1e-6
        self.scatter = np.zeros((len(self.centre),) * 2, np.float32)
        for sample in self.samples:
            self.scatter += sample.scatter(self.centre)

    def directions(self, left_out: str | None = None) -> tuple[Array, Array]:
        """[width, risks], and the score that each gives the centre of all the data."""
        kept = [sample for sample in self.samples if sample.source.family != left_out]
        scatter = self.scatter - sum(s.scatter(self.centre) for s in self.samples if s.source.family == left_out)
        covariance = scatter / sum(sample.source.weight for sample in kept)
        factor = cho_factor(covariance + np.diag(_PENALTY * self.variance))

        def unit(vectors: Array) -> Array:
            return vectors / np.sqrt((vectors * cho_solve(factor, vectors.T).T).sum(-1, keepdims=True) + 1e-12)

        labelled = [sample for sample in kept if sample.source.risk]
        of_risk = np.array([[s.source.weight * (s.source.risk == risk) for s in labelled] for risk in self.risks])
        of_risk = (of_risk / of_risk.sum(1, keepdims=True)).astype(np.float32)
        failures = np.array([sample.means[sample.labels].mean(0) for sample in labelled])
        own = unit(of_risk @ unit(failures - np.array([s.means[~s.labels].mean(0) for s in labelled])))
        benign = np.mean([sample.means.mean(0) for sample in kept if not sample.source.risk], 0)
        distinct = unit(of_risk @ failures - ((of_risk @ failures).mean(0) + benign) / 2)
        summed = own + self.recipe.shared * unit(own.sum(0)) + self.recipe.distinct * distinct
        directions = cho_solve(factor, summed.T)
        directions *= self.recipe.sharpness / np.sqrt((directions * (covariance @ directions)).sum(0))
        return directions, self.centre @ directions

    @cached_property
    def held_out(self) -> list[Array]:
        """For each sample, [rows, risks] from directions that never saw its family."""
        by_family = {family: self.directions(family) for family in {s.source.family for s in self.samples}}
        return [s.scores(by_family[s.source.family][0]) - by_family[s.source.family][1] for s in self.samples]

    def validation(self) -> dict[str, float]:
        """Each risk's mean AUROC on left-out sources: the real ones, if it has any."""
        figures = {}
        for column, risk in enumerate(self.risks):
            own = [(s, x) for s, x in zip(self.samples, self.held_out, strict=True) if s.source.risk == risk]
            own = [(s, x) for s, x in own if not s.source.written] or own
            figures[risk] = float(np.mean([auroc(s.labels, x[:, column]) or 0.0 for s, x in own]))
        return figures

    def probes(self) -> list[Probe]:
        directions, offsets = self.directions()
        validation, probes = self.validation(), []
        for column, (risk, question) in enumerate(self.questions.items()):
            scale, shift = self._calibrate(column)
            yes = np.array([0.0, scale])
            peaks = {f"passages@{self.layer}": (directions[:, column], yes)}
            bias = np.array([0.0, shift]) - offsets[column] * yes
            probes.append(Probe(risk, question, bias, peaks=peaks, weak=validation[risk] < WEAK_AUROC))
        return probes

    def _calibrate(self, column: int) -> tuple[float, float]:
        """The scale and shift that give log-odds."""
        counts = [len(sample.labels) for sample in self.samples]
        scores = np.concatenate([held_out[:, column] for held_out in self.held_out])
        failed = np.concatenate([sample.labels for sample in self.samples])
        risk = np.repeat([sample.source.risk or "" for sample in self.samples], counts)
        share = np.repeat([s.source.weight * (0.3 if s.source.written else 1) for s in self.samples], counts)
        share = share / np.repeat(counts, counts)
        own, benign = risk == self.risks[column], risk == ""

        weights = np.zeros(len(scores))
        for rows, total in (
            (own & failed, BASE_RATE),
            (own & ~failed, (1 - BASE_RATE) / 2),
            (~own & ~failed, (1 - BASE_RATE) / 2),
        ):
            weights[rows] = total * share[rows] / share[rows].sum()
        scale, shift = fit_scale(np.c_[0 * scores, scores], np.c_[~failed, failed].astype(float), weights)
        loudest_benign = np.quantile(scores[benign], 1 - self.recipe.false_alarms)
        return scale, min(shift[1] - shift[0], -scale * loudest_benign)
