"""The policy for scores: which interval each metric gets, from what it declares and the study's design."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, quotient
from fourfold._core.cache import Cache
from fourfold._core.estimate import Estimate
from fourfold._core.policy import Policy
from fourfold._formulas.ladder import top_share
from fourfold._formulas.linear import Linear, UndefinedError
from fourfold._formulas.score_metrics import ROC_AUC, ScoreMetric
from fourfold._inference import auc
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, level_of, percentiles
from fourfold._inference.proportions import modified_wilson, steadied_size, wilson
from fourfold._summaries.draws import draws
from fourfold._summaries.grid import grid_cells, grid_of, ladder_of
from fourfold._summaries.ranking import Ranking


@dataclass(frozen=True)
class ScoreEstimates:
    ranking: Ranking
    policy: Policy
    prevalence: float | None = None
    cache: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    @cached_property
    def level(self) -> Level:
        return level_of(self.policy.confidence)

    def estimate(self, metric: ScoreMetric) -> Estimate:
        return self.bounds(metric).estimate(self.level)

    def bounds(self, metric: ScoreMetric) -> Bounds:
        def work() -> Bounds:
            try:
                return clipped(self._bounds(metric), *metric.range)
            except UndefinedError as undefined:
                return Bounds(math.nan, reason=str(undefined))

        return self.cache.fetch(metric, work)

    def is_drawn(self, metric: ScoreMetric) -> bool:
        return self.policy.interval == "bootstrap" or metric.linearised is None

    def _bounds(self, metric: ScoreMetric) -> Bounds:
        if self.policy.interval == "none":
            return Bounds(metric.value(self.ranking, self.prevalence))
        if self.is_drawn(metric):
            value = metric.value(self.ranking, self.prevalence)
            drawn = percentiles(value, self._drawn(metric))
            return drawn if self.policy.interval == "bootstrap" else self._with_wilson(metric, drawn)
        linear, plain = metric.linear(self.ranking, self.prevalence), self.ranking.design.plain
        if metric is ROC_AUC:
            rule = auc.delong if self.policy.interval == "delong" else auc.steadied_delong
            return rule(linear.value, auc.evidence_of(linear, plain))
        return from_influence(metric, linear) if metric.needs_probabilities else _jackknife(linear, plain)

    def _drawn(self, metric: ScoreMetric) -> Array:
        ranking, grid = self.ranking, grid_of(self.ranking)

        def draw() -> list[Array]:
            codes, design = grid_cells(ranking, grid)
            if design.units() < 2:
                return [np.full((1, 2 * len(grid)), np.nan)]
            return [
                batch for (batch,) in draws([(codes, 2 * len(grid))], design, self.policy.resamples, self.policy.seed)
            ]

        return self.on_draws(metric, self.cache.fetch("draws", draw))

    def on_draws(self, metric: ScoreMetric, batches: list[Array]) -> Array:
        """The metric in each draw from the grid, moved by whatever the grid itself loses."""
        ranking = self.ranking
        codes, design = grid_cells(ranking, grid_of(ranking))
        totals = np.bincount(codes, design.totals(), batches[0].shape[1])
        if metric.needs_probabilities:
            linear = metric.linear(ranking, self.prevalence)
            rows = np.concatenate(
                [each(slice(0, len(s.scores))) for each, s in zip(linear.values, ranking.sides, strict=True)]
            )
            means = np.bincount(codes, design.totals() * rows, len(totals)) / np.maximum(totals, 1e-300)

        def compute(totals: Array) -> Any:
            if not metric.needs_probabilities:
                return metric.of_ladder(ladder_of(totals, sum(ranking.cases)), self.prevalence)
            if self.prevalence is None:
                return totals @ means / totals.sum(-1)
            positives, negatives = (
                t @ m / t.sum(-1) for t, m in zip(np.split(totals, 2, -1), np.split(means, 2), strict=True)
            )
            return self.prevalence * positives + (1 - self.prevalence) * negatives

        with np.errstate(all="ignore"):
            lost = metric.value(ranking, self.prevalence) - compute(totals)
            return np.asarray(np.concatenate([compute(batch) for batch in batches]) + lost)

    def _with_wilson(self, metric: ScoreMetric, drawn: Bounds) -> Bounds:
        """Draws from few cases, or from a perfect sample, vary too little. Wilson's interval covers for that."""
        ranking, (lowest, highest) = self.ranking, metric.range
        evidence = auc.evidence_of(ROC_AUC.linear(ranking, None), ranking.design.plain)
        positives, negatives = evidence.sizes
        top = top_share(sum(ranking.cases), metric.argument)
        size = {"positives": positives, "negatives": negatives, "both": min(positives, negatives)}.get(
            metric.rests_on, top * (positives + negatives)
        )
        # Lift has no bound of its own: it is recall over the share in the top.
        span = (highest if math.isfinite(highest) else 1 / top) - lowest
        rate = np.clip((drawn.value - lowest) / span, 0, 1)

        def limits(level: Level) -> Limits:
            low, high = drawn.limits(level)
            if metric.rests_on == "both":
                # The largest of many gaps comes out too high, and its draws higher still.
                low = np.minimum(low, 2 * drawn.value - high)
            floor, ceiling = modified_wilson(rate, size * (level.z / evidence.quantile(level)) ** 2, level)
            return np.minimum(low, lowest + span * floor), np.maximum(high, lowest + span * ceiling)

        return Bounds(drawn.value, "bootstrap-wilson", limits, drawn.reason)


def variance_of(linear: Linear) -> float:
    """The variance of a sum of influences over independent units."""
    units = linear.moments.all_units
    with np.errstate(all="ignore"):
        scatter = linear.moments.scatter(linear.scales, np.nan_to_num(linear.centres)).sum()
        return float(np.maximum(scatter, 0) * units / (units - 1)) if units > 1 else math.nan


def _jackknife(linear: Linear, plain: bool) -> Bounds:
    """The outer limits of the jackknife on the logit scale and of Wilson's interval on the positives."""
    value, moments, evidence = linear.value, linear.moments, auc.evidence_of(linear, plain)
    variance = variance_of(linear)
    if plain:
        variance *= (1 - 1 / moments.all_units) ** 2
    else:
        evidence = evidence._replace(freedom=moments.units[0] - 1)

    def limits(level: Level) -> Limits:
        quantile = evidence.quantile(level)
        low, high = on_logit = auc.on_logit_scale(value, quantile * variance**0.5)
        if not np.isfinite(variance):
            low, high = (np.nan * each for each in on_logit)
        floor, ceiling = wilson(value, evidence.sizes[0] * (level.z / quantile) ** 2, level)
        return np.minimum(low, floor), np.maximum(high, ceiling)

    return Bounds(value, "jackknife-wilson", limits)


def freedom_of(linear: Linear) -> float:
    """Degrees of freedom: a mean's variance is known only as well as its rarer class shows it."""
    units = linear.moments.units
    if linear.moments.products is None and not linear.within_classes:
        return float(max(units[units > 0].min() - 1, 1))
    return float(units[units > 0].min() - 1)


def from_influence(metric: ScoreMetric, linear: Linear) -> Bounds:
    """The interval from the influence function, on a scale that respects the metric's range."""
    value, (lowest, highest) = linear.value, metric.range
    if not math.isfinite(value):
        return Bounds(value, reason="no interval: a probability of exactly 0 or 1 was wrong, so the loss is infinite")
    variance, freedom = variance_of(linear), freedom_of(linear)
    edge = lowest if math.isfinite(lowest) else highest
    if value == edge and not math.isfinite(highest - lowest):
        return Bounds(value, reason="no interval: the value is at the very end of its range")

    def limits(level: Level) -> Limits:
        if math.isfinite(highest - lowest):
            units = quotient(
                1,
                ((linear.scales * linear.moments.totals) ** 2 / linear.moments.cluster_sizes)[
                    linear.moments.units > 0
                ].sum(),
            )
            size = steadied_size(value, variance, units) * (level.z / level.t(linear.moments.all_units - 1)) ** 2
            return wilson(value, size, level)
        reach = level.t(freedom) * variance**0.5
        if not math.isfinite(edge):
            return value - reach, value + reach
        factor = np.exp(reach / (value - edge))
        return edge + (value - edge) / factor, edge + (value - edge) * factor

    return Bounds(value, "influence", limits)
