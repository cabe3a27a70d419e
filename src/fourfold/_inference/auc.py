"""Intervals for the ROC AUC: DeLong's, steadied by a score interval where few pairs are out of order."""

from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array, quotient
from fourfold._core.scalars import single
from fourfold._formulas.linear import Linear
from fourfold._inference.bounds import Bounds, Level, Limits, crossing, fading, toward


class Evidence(NamedTuple):
    """What a design leaves of a ranking metric's certainty."""

    variance: float
    sizes: Array
    """The effective numbers of positives and of negatives."""
    freedom: float | None
    """Degrees of freedom; None where cases are independent and weigh the same."""

    def quantile(self, level: Level) -> Any:
        return level.z if self.freedom is None else level.t(self.freedom)


def evidence_of(linear: Linear, plain: bool, by_class: bool = False) -> Evidence:
    """DeLong's variance, which Obuchowski (1997) extends to clusters.

    `by_class` gives each class its own design effect, for a metric that can hang on one class alone.
    """
    moments = linear.moments
    with np.errstate(all="ignore"):
        scatter = moments.scatter(linear.scales, linear.centres)
        inflation = np.where(moments.units > 1, moments.units / (moments.units - 1), np.nan)
        between = 2 * scatter[0, 1] * quotient(moments.all_units, moments.all_units - 1)
        variance = float(np.maximum(inflation @ scatter.diagonal() + between, 0))
        if plain:
            return Evidence(variance, moments.totals, None)
        unclustered = moments.row_scatter(linear.scales, linear.centres)
        design_effect = inflation * scatter.diagonal() / unclustered if by_class else variance / unclustered.sum()
        sizes = np.fmin(np.fmax(moments.row_sizes / design_effect, moments.cluster_sizes), moments.row_sizes)
    return Evidence(variance, sizes, float(moments.units.min() - 1))


def delong(value: float, evidence: Evidence) -> Bounds:
    def limits(level: Level) -> Limits:
        reach = evidence.quantile(level) * evidence.variance**0.5
        return value - reach, value + reach

    return Bounds(value, "delong", limits)


def on_logit_scale(value: float, reach: Any) -> Limits:
    """An interval of value ± reach, carried over to the logit scale and back."""
    if value in (0, 1):
        return value + 0 * reach, value + 0 * reach
    factor = np.exp(reach / (value * (1 - value)))
    return value / (value + (1 - value) * factor), value / (value + (1 - value) / factor)


def steadied_delong(value: float, evidence: Evidence) -> Bounds:
    fewer, more = sorted(evidence.sizes.tolist())
    share = fading(fewer * min(value, 1 - value), 5)

    def limits(level: Level) -> Limits:
        low, high = on_logit_scale(value, evidence.quantile(level) * evidence.variance**0.5)
        critical = single(level.z) ** 2 / (fewer * more)

        def accepted(auc: float) -> bool:
            """Hanley and McNeil's variance, with the larger term given to the larger class."""
            a, b = (1 - auc) / (2 - auc), auc / (1 + auc)
            spread = auc * (1 - auc) * (1 + (fewer - 1) * min(a, b) + (more - 1) * max(a, b))
            return bool((value - auc) ** 2 <= critical * spread)

        return toward((low, high), (crossing(accepted, value, 0.0, 44), crossing(accepted, value, 1.0, 44)), share)

    return Bounds(value, "delong-score", limits)
