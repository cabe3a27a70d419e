"""Intervals of metrics of scores from the influence of each row."""

import math
from typing import Any

import numpy as np

from fourfold._core.arrays import quotient
from fourfold._formulas.linear import Linear
from fourfold._formulas.score_metrics import SCORE_METRICS, ScoreMetric
from fourfold._inference import auc
from fourfold._inference.bounds import Bounds, Level, Limits, fading, toward
from fourfold._inference.proportions import steadied_size, wilson

_SLOPE = SCORE_METRICS["calibration_slope"]


def variance_of(linear: Linear) -> float:
    """The variance of a sum of influences over independent units."""
    units = linear.moments.all_units
    with np.errstate(all="ignore"):
        scatter = linear.moments.scatter(linear.scales, np.nan_to_num(linear.centres)).sum()
        return float(np.maximum(scatter, 0) * units / (units - 1)) if units > 1 else math.nan


def from_jackknife(linear: Linear, plain: bool) -> Bounds:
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
        return toward((low, high), cautious, fading(size * min(value, 1 - value), 15))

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
