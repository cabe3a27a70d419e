"""Differences between two models of several classes or labels on the same cases."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fourfold._core.arrays import quotient
from fourfold._formulas.measures import ClassMetric
from fourfold._formulas.table_metrics import SENSITIVITY
from fourfold._inference.bounds import Bounds, clipped, fading, percentiles
from fourfold._inference.classes import (
    ClassEstimates,
    around,
)
from fourfold._inference.mover import independent
from fourfold._inference.paired import PairedLabels
from fourfold._inference.paired_scores import carriers_of


@dataclass(frozen=True)
class PairedClasses:
    """Two models on the same rows, in the same order."""

    a: ClassEstimates
    b: ClassEstimates

    def difference(self, metric: ClassMetric) -> Bounds:
        a, b = self.a, self.b
        value = a.bounds(metric).value - b.bounds(metric).value
        if a.policy.interval == "none" or not math.isfinite(value):
            return Bounds(value)
        first, second = a.measure(metric), b.measure(metric)
        span = metric.range[1] - metric.range[0]
        with np.errstate(all="ignore"):
            if a.is_drawn(first):
                return clipped(percentiles(value, a.drawn(first) - b.drawn(second)), -span, span)
            if (table := self._right(metric)) is not None:
                return table.difference(SENSITIVITY, value)
            gaps = a.rows.centred(first.influence() - second.influence())
            variance, carriers = a.variance(gaps), carriers_of(a.rows.design, gaps, 0.0)
            if a.is_of_top_class(metric):
                own = a.variance(first.influence()), b.variance(second.influence())
                correlation = quotient(sum(own) - variance, 2 * math.prod(own) ** 0.5)
                # A likeness that few cases vouch for is not relied on.
                correlation = min(correlation, correlation * carriers / (carriers + 5))
                return replace(independent(a.bounds(metric), b.bounds(metric), correlation), method="paired-mover")
            # As if each model had won one more case from the other: few cases show too few disagreements.
            unseen, freedom = a.reach(first) ** 2 + b.reach(second) ** 2, a.units - 1
            if not (first.basis and first.drawn):
                if first.basis and first.shape == "counted":
                    # Average precision hangs on the few cases at the top. It is also too high by about (1 − P)/m in
                    # each class, and over many classes that adds up while the noise cancels.
                    unseen = unseen / 2 + (value * np.count_nonzero(first.basis().weights) / a.sizes(first).whole) ** 2
                else:
                    # Where many cases carry the difference, little has gone unseen, unless in one class of an average.
                    unseen *= fading(carriers, 5)
                if variance > 0:
                    freedom = min(freedom, (2 + 2 * carriers) * (1 + unseen / variance))
        return clipped(Bounds(value, "paired-adjusted", around(value, variance + unseen, freedom)), -span, span)

    def mcnemar(self, metric: ClassMetric) -> float | None:
        defined = not any(math.isnan(each.bounds(metric).value) for each in (self.a, self.b))
        table = self._right(metric) if defined else None
        return None if table is None else table.mcnemar(SENSITIVITY)

    def _right(self, metric: ClassMetric) -> PairedLabels | None:
        """Who is right in each case, where the metric is the share of such cases."""
        first, second = self.a.measure(metric), self.b.measure(metric)
        if first.right is None or second.right is None or first.of_share or not self.a.is_proportion(first):
            return None
        rights = (each.view(np.uint8) for each in (np.ones_like(first.right), first.right, second.right))
        return PairedLabels.of_rows(next(rights), next(rights), next(rights), self.a.rows.design, self.a.policy, None)
