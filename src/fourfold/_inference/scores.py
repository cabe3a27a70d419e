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
from fourfold._core.scalars import quietly
from fourfold._formulas.ladder import precision_at, top_share
from fourfold._formulas.linear import UndefinedError
from fourfold._formulas.score_metrics import ROC_AUC, SCORE_METRICS, ScoreMetric
from fourfold._inference import auc
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, fading, level_of, percentiles, toward
from fourfold._inference.influence import (
    from_influence,
    from_jackknife,
)
from fourfold._inference.proportions import modified_wilson, steadied_size
from fourfold._summaries.draws import draws
from fourfold._summaries.grid import grid_cells, grid_of, ladder_of
from fourfold._summaries.ladder import Ladder
from fourfold._summaries.ranking import Ranking

_USUAL = level_of(0.95)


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
        return (
            from_influence(metric, linear, self.errors) if metric.needs_probabilities else from_jackknife(linear, plain)
        )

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
                [each(s, slice(0, len(s.scores))) for each, s in zip(linear.values, ranking.sides, strict=True)]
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

    @cached_property
    def errors(self) -> float:
        """How many independent, outright mistakes the probabilities' squared errors add up to."""
        moments = SCORE_METRICS["brier"].linear(self.ranking, self.prevalence).moments
        return float(np.nansum(moments.means * moments.cluster_sizes))

    @cached_property
    def evidence(self) -> auc.Evidence:
        """What the design leaves of each class, judged by the ranking as a whole."""
        return auc.evidence_of(ROC_AUC.linear(self.ranking, None), self.ranking.design.plain, by_class=True)

    def beyond(self, metric: ScoreMetric) -> float:
        """Where one class places the cut, its cases expected beyond it. With few, no draw shows how far it may lie."""
        if metric.parameter is None or metric.parameter.name == "top":
            return math.inf
        allowed = metric.argument if metric.parameter.name == "fpr" else 1 - metric.argument
        positives, negatives = self.evidence.sizes
        return float(max(allowed * (negatives if metric.rests_on == "positives" else positives), 0.05))

    @quietly
    def _with_wilson(self, metric: ScoreMetric, drawn: Bounds) -> Bounds:
        """Draws from few cases, or from a perfect sample, vary too little. Wilson's interval covers for that."""
        ranking, (lowest, highest) = self.ranking, metric.range
        ladder, evidence = ranking.ladder, self.evidence
        positives, negatives = evidence.sizes
        parameter = metric.parameter.name if metric.parameter else None
        top = top_share(sum(ranking.cases), metric.argument)
        size = {"positives": positives, "negatives": negatives, "both": min(positives, negatives)}.get(
            metric.rests_on, top * (positives + negatives)
        )
        # Lift has no bound of its own: it is recall over the share in the top.
        span = (highest if math.isfinite(highest) else 1 / top) - lowest
        rate = np.clip((drawn.value - lowest) / span, 0, 1)
        beyond = self.beyond(metric)
        if parameter == "top":
            precision = precision_at(ladder.at_prevalence(self.prevalence), metric.argument)
            if precision > rate:
                # Where the top is smaller than the positives, recall is its precision on another scale.
                span, rate, size = span * rate / precision, min(precision, 1), top * (positives + negatives)
        if ranking.design.cluster is not None and metric.rests_on != "both":
            # That size is a cautious guess, from the AUC's design effect. Draws that vary less tell of a larger one.
            spread = quotient(np.ptp(drawn.limits(_USUAL)), 2 * _USUAL.z * span)
            size = np.fmax(size, steadied_size(rate, spread**2, size))
        size_below = 1 / (1 / size + 1 / (2 * beyond) ** 2)
        rarest, halfway = min(size * min(rate, 1 - rate), beyond), 5 if parameter == "top" else 15

        def limits(level: Level) -> Limits:
            stretch = evidence.quantile(level) / level.z
            own = drawn.value + stretch * (np.array(drawn.limits(level)) - drawn.value)
            floor = modified_wilson(rate, size_below / stretch**2, level)[0]
            ceiling = modified_wilson(rate, size / stretch**2, level)[1]
            low, high = toward(
                (own[0], own[1]), (lowest + span * floor, lowest + span * ceiling), fading(rarest, halfway)
            )
            if metric.rests_on == "both":
                # The largest of many gaps comes out too high, by a term in n^(−2/3), and its draws higher still.
                low = np.minimum(low, 2 * drawn.value - own[1])
                low = low - (highest - low) * (1 / positives + 1 / negatives) ** (2 / 3) * level.z / 4
            elif parameter == "fpr":
                # A negative that outranks every positive adds no area. The better the curve, the less draws show that.
                low = lowest + (low - lowest) * beyond / (beyond + level.z * rate)
            elif parameter in ("specificity", "sensitivity"):
                floor, ceiling = _next_grades(ladder, evidence, metric, level)
                low, high = np.fmin(low, floor), np.fmax(high, ceiling)
            return low, high

        return Bounds(drawn.value, "bootstrap-wilson", limits, drawn.reason)


def _next_grades(ladder: Ladder, evidence: auc.Evidence, metric: ScoreMetric, level: Level) -> Limits:
    """Among ties the rate jumps from grade to grade, so limits hold each next grade that may be the true one."""
    fewer = (level.z / evidence.quantile(level)) ** 2
    if ladder.fp_above is ladder.fp:
        return np.nan, np.nan
    rates, tied = (ladder.tp / ladder.positives, 1 - ladder.fp / ladder.negatives), ladder.fp > ladder.fp_above
    step = 1 if metric.rests_on == "positives" else -1
    (own, other), (size, other_size) = rates[::step], [each * fewer for each in evidence.sizes[::step]]
    keeps = other >= metric.argument - 1e-12
    floor: Any = np.nan
    ceiling: Any = np.nan
    # From the worst rate to the best: rungs ascend by score, which lowers sensitivity and raises specificity.
    kept, rest = np.flatnonzero(keeps)[::-step], np.flatnonzero(~keeps)[::-step]
    if len(rest) and tied[rest[0]]:
        may_keep = modified_wilson(other[rest[0]], other_size, level)[1] >= metric.argument
        ceiling = np.where(may_keep, modified_wilson(own[rest[0]], size, level)[1], np.nan)
    if len(kept) > 1 and tied[kept[-1]]:
        may_fail = modified_wilson(other[kept[-1]], other_size, level)[0] < metric.argument
        floor = np.where(may_fail, modified_wilson(own[kept[-2]], size, level)[0], np.nan)
    return floor, ceiling
