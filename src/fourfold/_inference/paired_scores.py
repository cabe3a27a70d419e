"""Differences between two models' scores on the same cases, for any metric of scores."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from fourfold._core.arrays import Array, in_blocks, in_parallel
from fourfold._core.cache import Cache
from fourfold._core.design import Design
from fourfold._formulas.linear import Linear
from fourfold._formulas.score_metrics import ROC_AUC, ScoreMetric
from fourfold._inference import auc
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, percentiles
from fourfold._inference.mover import independent
from fourfold._inference.scores import ScoreEstimates, freedom_of, variance_of
from fourfold._summaries.draws import draws
from fourfold._summaries.grid import grid_of, steps_of
from fourfold._summaries.moments import Moments, RowValues
from fourfold._summaries.ranking import Side


@dataclass(frozen=True)
class PairedScores:
    """Both rankings must be `paired`, so that they know their rows' common order."""

    a: ScoreEstimates
    b: ScoreEstimates
    cache: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    def difference(self, metric: ScoreMetric) -> Bounds:
        rows = sum(len(side.scores) for side in self.a.ranking.unsorted)
        a, b = in_parallel(lambda model: model.bounds(metric), [self.a, self.b], rows)
        value = a.value - b.value
        if self.a.policy.interval == "none" or not math.isfinite(value):
            return Bounds(value, reason=a.reason or b.reason)
        if self.a.is_drawn(metric):
            bounds = percentiles(value, self._drawn(metric))
            if self.a.policy.interval != "bootstrap":
                bounds = self._widened(bounds, independent(a, b))
        else:
            bounds = self._from_influence(metric, value)
        span = metric.range[1] - metric.range[0]
        return clipped(bounds, -span, span)

    def _from_influence(self, metric: ScoreMetric, value: float) -> Bounds:
        ranking = self.a.ranking
        a, b = (metric.linear(model.ranking, model.prevalence) for model in (self.a, self.b))
        gaps = [
            _in_row_order(first, a.values[k]) - _in_row_order(second, b.values[k])
            for k, (first, second) in enumerate(zip(ranking.sides, self.b.ranking.sides, strict=True))
        ]
        designs = [side.design for side in ranking.unsorted]
        values = gaps[0].__getitem__, gaps[1].__getitem__
        gap = replace(a, value=value, moments=Moments.of(designs, values), values=values)
        if metric.needs_probabilities:
            freedom = freedom_of(gap, min(self.a.errors, self.b.errors))
            return _symmetric(value, "paired-influence", auc.Evidence(variance_of(gap), gap.scales, freedom))
        evidence = auc.evidence_of(gap, ranking.design.plain)
        if metric is ROC_AUC and self.a.policy.interval == "delong":
            return auc.delong(value, evidence)
        return _symmetric(
            value, "paired-delong" if metric is ROC_AUC else "paired-jackknife", _steadied(evidence, gap, designs, gaps)
        )

    def _drawn(self, metric: ScoreMetric) -> Array:
        def draw() -> list[list[Array]]:
            keys = []
            for ranking in self.a.ranking, self.b.ranking:
                grid = grid_of(ranking)
                steps = [_in_row_order(side, steps_of(side, grid).__getitem__) for side in ranking.sides]
                keys.append((np.concatenate([steps[0], steps[1] + len(grid)]).astype(np.intp), 2 * len(grid)))
            design = self.a.ranking.joined_design()
            if design.units() < 2:
                return [[np.full((1, size), np.nan) for _, size in keys]]
            return list(draws(keys, design, self.a.policy.resamples, self.a.policy.seed))

        first, second = zip(*self.cache.fetch("draws", draw), strict=True)
        return np.asarray(self.a.on_draws(metric, list(first)) - self.b.on_draws(metric, list(second)))

    def _widened(self, drawn: Bounds, unpaired: Bounds) -> Bounds:
        """Few cases show too few of the models' disagreements, so the draws are moved toward the unpaired interval."""
        ranking = self.a.ranking
        fewer = auc.evidence_of(ROC_AUC.linear(ranking, None), ranking.design.plain).sizes.min()
        share = 1 / (1 + fewer / 10)

        def limits(level: Level) -> Limits:
            (low, high), (floor, ceiling) = drawn.at(level), unpaired.at(level)
            return low - share * np.fmax(low - floor, 0), high + share * np.fmax(ceiling - high, 0)

        return Bounds(drawn.value, "paired-bootstrap", limits, drawn.reason)


def _in_row_order(side: Side, values: RowValues) -> Array:
    order, found = side.order, np.empty(len(side.scores))
    assert order is not None

    def place(rows: slice) -> None:
        found[order[rows]] = values(rows)

    in_blocks(place, len(found))
    return found


def _steadied(evidence: auc.Evidence, gap: Linear, designs: list[Design], gaps: list[Array]) -> auc.Evidence:
    """Adds variance where only a few cases carry the models' disagreement, and more may have gone unseen."""
    carriers = []
    for design, values, centre in zip(designs, gaps, gap.moments.means, strict=True):
        centred = values - centre
        if design.cluster is None:
            squares = centred * centred if design.bare else centred**2 * design.square_totals()
            copies = design.cases
        else:
            squares, copies = design.per_cluster(design.totals() * centred) ** 2, design.copies
        total, fourth = squares.sum(), squares @ (squares if copies is None else squares / copies)
        carriers.append(total**2 / fourth if total > 1e-24 * design.total() and fourth > 0 else 0.0)
    with np.errstate(all="ignore"):
        extra = 0.5 * (evidence.sizes**-2.0).sum() / (1 + (min(carriers) / 5) ** 2)
    return evidence._replace(variance=evidence.variance + extra)


def _symmetric(value: float, method: str, evidence: auc.Evidence) -> Bounds:
    return replace(auc.delong(value, evidence), method=method)
