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
from fourfold._formulas.linear import Linear, UndefinedError
from fourfold._formulas.score_metrics import ROC_AUC, SCORE_METRICS, ScoreMetric
from fourfold._inference import auc
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, level_of, percentiles
from fourfold._inference.proportions import modified_wilson, steadied_size, wilson
from fourfold._summaries.draws import draws
from fourfold._summaries.grid import grid_cells, grid_of, ladder_of
from fourfold._summaries.ranking import Ranking

_USUAL = level_of(0.95)
_SLOPE = SCORE_METRICS["calibration_slope"]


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
        return from_influence(metric, linear, self.errors) if metric.needs_probabilities else _jackknife(linear, plain)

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
        evidence = self.evidence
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
            precision = precision_at(ranking.ladder.at_prevalence(self.prevalence), metric.argument)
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
            low, high = _toward((own[0], own[1]), (lowest + span * floor, lowest + span * ceiling), rarest, halfway)
            if metric.rests_on == "both":
                # The largest of many gaps comes out too high, by a term in n^(−2/3), and its draws higher still.
                low = np.minimum(low, 2 * drawn.value - own[1])
                low = low - (highest - low) * (1 / positives + 1 / negatives) ** (2 / 3) * level.z / 4
            elif parameter == "fpr":
                # A negative that outranks every positive adds no area. The better the curve, the less draws show that.
                low = lowest + (low - lowest) * beyond / (beyond + level.z * rate)
            elif parameter in ("specificity", "sensitivity"):
                floor, ceiling = self._next_grades(metric, level)
                low, high = np.fmin(low, floor), np.fmax(high, ceiling)
            return low, high

        return Bounds(drawn.value, "bootstrap-wilson", limits, drawn.reason)

    def _next_grades(self, metric: ScoreMetric, level: Level) -> Limits:
        """Among ties the rate jumps from grade to grade, so limits hold each next grade that may be the true one."""
        ladder, fewer = self.ranking.ladder, (level.z / self.evidence.quantile(level)) ** 2
        if ladder.fp_above is ladder.fp:
            return np.nan, np.nan
        rates, tied = (ladder.tp / ladder.positives, 1 - ladder.fp / ladder.negatives), ladder.fp > ladder.fp_above
        step = 1 if metric.rests_on == "positives" else -1
        (own, other), (size, other_size) = rates[::step], [each * fewer for each in self.evidence.sizes[::step]]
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


def _toward(own: Limits, wider: Limits, cases: float, halfway: float) -> Limits:
    """Limits moved out to wider ones: all the way while they rest on few cases, and hardly once on many."""
    share = 1 / (1 + (cases / halfway) ** 2)
    return own[0] - share * np.maximum(own[0] - wider[0], 0), own[1] + share * np.maximum(wider[1] - own[1], 0)


def variance_of(linear: Linear) -> float:
    """The variance of a sum of influences over independent units."""
    units = linear.moments.all_units
    with np.errstate(all="ignore"):
        scatter = linear.moments.scatter(linear.scales, np.nan_to_num(linear.centres)).sum()
        return float(np.maximum(scatter, 0) * units / (units - 1)) if units > 1 else math.nan


def _jackknife(linear: Linear, plain: bool) -> Bounds:
    """The jackknife on the logit scale, moved toward Wilson's interval on the positives where those are few."""
    value, moments, evidence = linear.value, linear.moments, auc.evidence_of(linear, plain)
    variance = variance_of(linear)
    if plain:
        variance *= (1 - 1 / moments.all_units) ** 2
    else:
        evidence = evidence._replace(freedom=moments.units[0] - 1)

    def limits(level: Level) -> Limits:
        quantile = evidence.quantile(level)
        low, high = auc.on_logit_scale(value, quantile * variance**0.5)
        size = evidence.sizes[0]
        if not plain:
            # The influence function misses what the jackknife shows: a negative at the very top costs about ln(m)/m.
            low = low * size / (size + np.log1p(size) * level.z / 2)
        cautious = wilson(value, size * (level.z / quantile) ** 2, level)
        return _toward((low, high), cautious, size * min(value, 1 - value), 15)

    return Bounds(value, "jackknife-wilson", limits)


def freedom_of(linear: Linear, errors: float = math.inf) -> float:
    """Degrees of freedom: a mean's variance is known only as well as the rarer class and the `errors` show it."""
    moments, present = linear.moments, linear.moments.units > 0
    if moments.units[present].min() < 2 and (moments.products is not None or linear.within_classes):
        return 0.0
    return float(max(min(moments.cluster_sizes[present].min() - 1, 2 + errors), 1))


def from_influence(metric: ScoreMetric, linear: Linear, errors: float = math.inf) -> Bounds:
    """The interval from the influence function, on a scale that respects the metric's range."""
    value, (lowest, highest), moments = linear.value, metric.range, linear.moments
    if not math.isfinite(value):
        return Bounds(value, reason="no interval: a probability of exactly 0 or 1 was wrong, so the loss is infinite")
    variance, freedom, shares = variance_of(linear), freedom_of(linear, errors), linear.scales * moments.totals
    present = moments.units > 0
    units = quotient(1, (shares**2 / moments.cluster_sizes)[present].sum())
    rows = quotient(1, (shares**2 / moments.row_sizes)[present].sum())
    if value == lowest and metric.better is None:
        return Bounds(value, reason="no interval: the value is at the very end of its range")
    if variance == 0 and (metric.better is None or (lowest == -math.inf and value <= 0)):
        return Bounds(value, reason="no interval: every case errs alike, which tells nothing of the variance")

    def limits(level: Level) -> Limits:
        if math.isfinite(highest - lowest):
            size = steadied_size(value, variance, units) * (level.z / level.t(moments.all_units - 1)) ** 2
            return wilson(value, size, level)
        reach = level.t(freedom) * variance**0.5
        if math.isfinite(highest):
            # The scaled Brier score is 1 less a loss. Only a model with some skill is bold enough for a dear mistake,
            # and with a rare class, most of that skill shows in a few of its cases.
            ceiling = _loss_ceiling(1 - value, variance, max(value, 0) / (units * shares.prod()), reach, level)
            lopsided = 1 + level.z * np.ptp(moments.cluster_sizes**-0.5)
            return 1 - ceiling, 1 - _on_log_scale(1 - value, reach * lopsided)[0]
        if not math.isfinite(lowest):
            flatter = flattening(metric, value, errors) * level.z / 2
            return value - reach - np.maximum(flatter, 0), value + reach - np.minimum(flatter, 0)
        low, high = _on_log_scale(value, reach)
        # A whole cluster may go wrong, and one row in n may lose the ln n of a risk of 1/n.
        mistake = 1 / units + math.log1p(rows) / rows
        return low, _loss_ceiling(value, variance, mistake, reach, level) if metric.better else high

    return Bounds(value, "influence", limits)


def flattening(metric: ScoreMetric, value: float, errors: float) -> float:
    """How far one more confident mistake, which the sample may lack, would move a calibration slope toward 0."""
    return value / (1 + errors) if metric is _SLOPE else 0.0


def _on_log_scale(value: float, reach: Any) -> Limits:
    factor = np.exp(reach / (value or math.inf))
    return value / factor, value * factor


def _loss_ceiling(loss: float, variance: float, mistake: float, reach: Any, level: Level) -> Any:
    """A score limit, as for a Poisson count: a higher loss would come in lumps, and so would vary more.

    A lump is what the sample shows of one, plus half the cost of a confident `mistake`, which it may not show at all.
    """
    pull = level.z**2 / 2 * (variance / (loss or math.inf) + mistake / 2)
    return loss + pull + np.hypot(pull, reach)
