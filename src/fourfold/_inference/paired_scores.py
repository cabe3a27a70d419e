"""Differences between two models' scores on the same cases, for any metric of scores."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from fourfold._core.arrays import Array, block_sum, dot
from fourfold._core.cache import Cache
from fourfold._core.design import Design
from fourfold._formulas.linear import NO_VALUES, Linear
from fourfold._formulas.score_metrics import ROC_AUC, ScoreMetric
from fourfold._inference import auc
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, fading, percentiles
from fourfold._inference.influence import flattening, freedom_of, variance_of
from fourfold._inference.mover import independent
from fourfold._inference.scores import ScoreEstimates
from fourfold._summaries.draws import draws
from fourfold._summaries.grid import grid_of, steps_of
from fourfold._summaries.moments import Moments
from fourfold._summaries.ranking import Ranking, Side


@dataclass(frozen=True)
class PairedScores:
    """Both rankings must be `paired`, so that they know their rows' common order."""

    a: ScoreEstimates
    b: ScoreEstimates
    cache: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    def difference(self, metric: ScoreMetric) -> Bounds:
        a, b = self.a.bounds(metric), self.b.bounds(metric)
        value = a.value - b.value
        if self.a.policy.interval == "none" or not math.isfinite(value):
            return Bounds(value, reason=a.reason or b.reason)
        if self.a.policy.interval == "bootstrap":
            bounds = percentiles(value, self._drawn(metric))
        elif self.a.is_drawn(metric):
            bounds = self._from_draws(metric, value, independent(a, b))
        else:
            bounds = self._from_influence(metric, value, independent(a, b))
        span = metric.range[1] - metric.range[0]
        return clipped(bounds, -span, span)

    def _from_draws(self, metric: ScoreMetric, value: float, unpaired: Bounds) -> Bounds:
        """Draws smooth over the steps of a curve, so their percentiles lie off centre. Only their spread is used."""
        drawn, evidence = self._drawn(metric), self.a.evidence
        drawn = drawn[~np.isnan(drawn)]
        evidence = evidence._replace(variance=float(drawn.var(ddof=1)) if len(drawn) > 1 else math.nan)
        cases = min(evidence.sizes.min(), 5 * self.a.beyond(metric))
        return _widened(_symmetric(value, "paired-bootstrap", evidence), unpaired, fading(cases, 15))

    def _from_influence(self, metric: ScoreMetric, value: float, unpaired: Bounds) -> Bounds:
        ranking = self.a.ranking
        a, b = (metric.linear(model.ranking, model.prevalence) for model in (self.a, self.b))
        gap, gaps = gap_of(a, ranking, b, self.b.ranking)
        designs = [side.design for side in ranking.unsorted]
        if metric.needs_probabilities:
            errors = min(self.a.errors, self.b.errors)
            unseen = flattening(metric, a.value, self.a.errors) ** 2 + flattening(metric, b.value, self.b.errors) ** 2
            evidence = auc.Evidence(variance_of(gap) + unseen, gap.scales, freedom_of(gap, errors))
            # The unpaired interval is about √errors cases wide, so this adds about one case where none differs.
            share = 1 / ((1 + max(map(carriers_of, designs, gaps, gap.moments.means)) ** 2) * (1 + errors) ** 0.5)
            paired = _symmetric(value, "paired-influence", evidence)
            if metric.name == "log_loss":
                paired = _skewed(paired, self.a.bounds(metric), self.b.bounds(metric))
            return _widened(paired, unpaired, share)
        evidence = auc.evidence_of(gap, ranking.design.plain)
        if metric is ROC_AUC and self.a.policy.interval == "delong":
            return auc.delong(value, evidence)
        carriers = min(map(carriers_of, designs, gaps, gap.moments.means))
        if metric is ROC_AUC or evidence.freedom is None or not carriers:
            method = "paired-delong" if metric is ROC_AUC else "paired-jackknife"
            return _symmetric(value, method, _steadied(evidence, carriers))
        # Without the jackknife, the few cases at the top tell average precision's variance badly.
        evidence = _steadied(evidence._replace(freedom=min(evidence.freedom, 2 + 2 * carriers)), carriers)
        return _skewed(_symmetric(value, "paired-jackknife", evidence), self.a.bounds(metric), self.b.bounds(metric))

    def _drawn(self, metric: ScoreMetric) -> Array:
        def draw() -> list[list[Array]]:
            keys = []
            for ranking in self.a.ranking, self.b.ranking:
                grid = grid_of(ranking)
                steps = [_steps_in_row_order(side, grid) for side in ranking.sides]
                keys.append((np.concatenate([steps[0], steps[1] + len(grid)]).astype(np.intp), 2 * len(grid)))
            design = self.a.ranking.joined_design()
            if design.units() < 2:
                return [[np.full((1, size), np.nan) for _, size in keys]]
            return list(draws(keys, design, self.a.policy.resamples, self.a.policy.seed))

        first, second = zip(*self.cache.fetch("draws", draw), strict=True)
        a, b = self.a.on_draws(metric, list(first)), self.b.on_draws(metric, list(second))
        # Many draws tie, and rounding must not put them all on one side of 0.
        return np.where(np.abs(a - b) < 1e-13, 0, a - b)


def gap_of(a: Linear, first: Ranking, b: Linear, second: Ranking) -> tuple[Linear, list[Array]]:
    """The difference between two models' metrics, and the values of its positives and negatives in row order."""
    gaps = a.in_row_order(first)
    for own, side, values in zip(gaps, second.sides, b.values, strict=True):
        own -= side.in_row_order(values)
    moments = Moments.of([side.design for side in first.unsorted], [each.__getitem__ for each in gaps])
    return replace(a, value=a.value - b.value, moments=moments, values=NO_VALUES), gaps


def _widened(paired: Bounds, unpaired: Bounds, share: float) -> Bounds:
    """Few cases show too few of the models' disagreements, so the limits move toward those of unpaired results."""

    def limits(level: Level) -> Limits:
        (low, high), (floor, ceiling) = paired.at(level), unpaired.at(level)
        low, high = low - share * np.fmax(low - floor, 0), high + share * np.fmax(ceiling - high, 0)
        return np.where(np.isnan(floor), np.nan, low), np.where(np.isnan(ceiling), np.nan, high)

    return replace(paired, limits=limits, reason=paired.reason or unpaired.reason)


def _skewed(paired: Bounds, a: Bounds, b: Bounds) -> Bounds:
    """Each model's interval leans toward its unseen mistakes. The difference inherits that, most from the less sure."""

    def limits(level: Level) -> Limits:
        (low, high), first, second = paired.at(level), a.at(level), b.at(level)
        one, other = (a.value - first[0]) ** 2, (b.value - second[0]) ** 2
        lean = (one * (sum(first) / 2 - a.value) - other * (sum(second) / 2 - b.value)) / np.maximum(one, other)
        return low + np.fmin(lean, 0), high + np.fmax(lean, 0)

    return replace(paired, limits=limits)


def _steps_in_row_order(side: Side, grid: Array) -> Array:
    steps = steps_of(side, grid)
    return side.in_row_order(lambda _, rows: steps[rows])


def carriers_of(design: Design, gaps: Array, centre: float) -> float:
    """About how many independent cases, or clusters, carry the variance of the models' difference."""

    def sums(squares: Array, copies: Array | None) -> Array:
        return np.array([squares.sum(), dot(squares, squares if copies is None else squares / copies)])

    def of_rows(rows: slice) -> Array:
        squares = np.square(gaps[rows] - centre)
        own = design.take(rows)
        return sums(squares if design.bare else squares * own.square_totals(), own.cases)

    if design.cluster is None:
        total, fourth = block_sum(of_rows, design.size)
    else:
        total, fourth = sums(design.per_cluster(design.totals() * (gaps - centre)) ** 2, design.copies)
    return float(total**2 / fourth) if total > 1e-24 * design.total() and fourth > 0 else 0.0


def _steadied(evidence: auc.Evidence, carriers: float) -> auc.Evidence:
    """Adds variance where only a few cases carry the models' disagreement, and more may have gone unseen."""
    with np.errstate(all="ignore"):
        extra = 0.5 * (evidence.sizes**-2.0).sum() * fading(carriers, 5)
    return evidence._replace(variance=evidence.variance + extra)


def _symmetric(value: float, method: str, evidence: auc.Evidence) -> Bounds:
    return replace(auc.delong(value, evidence), method=method)
