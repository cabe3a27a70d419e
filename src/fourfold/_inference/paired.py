"""Differences between two models' labels on the same cases, for any metric of the table."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.cache import Cache
from fourfold._core.design import Design
from fourfold._core.policy import Policy
from fourfold._core.scalars import minimum, quietly
from fourfold._formulas.cells import TableMetric
from fourfold._inference import mover
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, percentiles
from fourfold._inference.proportions import effective_size
from fourfold._inference.tables import TableEstimates
from fourfold._summaries.draws import draws
from fourfold._summaries.table import EVERYONE, NEGATIVES, POSITIVES, TN, TP, Tables, cell_of, summed
from fourfold._summaries.tally import tally

# The eight joint cells, numbered 4·truth + 2·a + b.
_TRUTH, _A, _B = np.unravel_index(np.arange(8), (2, 2, 2))
_DISAGREE = _A != _B
_CELL = cell_of(_TRUTH, _A), cell_of(_TRUTH, _B)
_TO_TABLES = np.stack([np.eye(4)[cell].T for cell in _CELL], axis=1)
"""From the joint cells to the four cells of each model."""


class _Around(NamedTuple):
    """The joint cells with cases added where the models disagree."""

    tables: Array
    """Both models' tables: as counted, with those cases, then with each joint cell nudged up, and down."""
    totals: Array
    added_squares: Array
    """The squared weights of the added cases."""


def _shift(value: float, counted: Array) -> float:
    """How far the difference between the models' own answers is from that between their tables as counted."""
    shift = float(value - (counted[0] - counted[1]))
    return shift if math.isfinite(shift) else 0.0


@dataclass(frozen=True)
class PairedLabels:
    joint: Array
    """Each tallied row's joint cell."""
    design: Design
    policy: Policy
    prevalence: float | None
    cache: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    @classmethod
    def of_rows(
        cls, truth: Array, a: Array, b: Array, design: Design, policy: Policy, prevalence: float | None
    ) -> "PairedLabels":
        (truth, a, b), summed = tally([(truth, 2), (a, 2), (b, 2)], design)
        return cls(4 * truth + 2 * a + b, summed, policy, prevalence)

    @cached_property
    def totals(self) -> Array:
        return np.bincount(self.joint, self.design.totals(), 8)

    @cached_property
    def _alone(self) -> list[TableEstimates]:
        """Each model by itself, with its default intervals."""
        policy = replace(self.policy, interval="auto")
        return [
            TableEstimates(Tables.of_rows(cell[self.joint], self.design), policy, self.prevalence) for cell in _CELL
        ]

    @cached_property
    def _classes(self) -> tuple[Array, Array]:
        """For the negatives and the positives: what one independent case weighs, and their number of clusters."""
        if self.design.plain:
            return np.ones(2), np.full(2, np.inf)
        weights, clusters = [], []
        for part, whole in ((TN,), NEGATIVES), ((TP,), POSITIVES):
            shares = [model.tables.share(part, whole) for model in self._alone]
            size = minimum(*map(effective_size, shares))
            weights.append(shares[0].whole / size if size > 0 else self.totals.sum() / self.design.units())
            clusters.append(np.inf if shares[0].by_cluster is None else shares[0].by_cluster.clusters)
        return np.array(weights), np.array(clusters, float)

    @quietly
    def difference(self, metric: TableMetric, value: float) -> Bounds:
        """a − b. `value` is the difference between the models' own answers, which the interval is centred to fit."""
        if self.policy.interval == "none" or math.isnan(value):
            return Bounds(value)
        drawn = self.policy.interval == "bootstrap"
        bounds = self._percentiles(metric, value) if drawn else self._adjusted(metric, value)
        span = metric.range[1] - metric.range[0]
        return clipped(bounds, -span, span)

    def _percentiles(self, metric: TableMetric, value: float) -> Bounds:
        a, b = metric.at(_TO_TABLES @ self._draws(), self.prevalence)
        return percentiles(value, a - b + _shift(value, metric.at(_TO_TABLES @ self.totals, self.prevalence)))

    def _draws(self) -> Array:
        def draw() -> Array:
            if self.design.units() < 2:
                return np.full((8, 1), np.nan)
            batches = draws([(self.joint, 8)], self.design, self.policy.resamples, self.policy.seed)
            return np.concatenate([batch for (batch,) in batches]).T

        return self.cache.fetch("draws", draw)

    def _around(self, extra: float) -> _Around:
        one_case = self._classes[0][_TRUTH]
        added = extra * _DISAGREE * one_case
        totals = self.totals + added
        steps = np.diag(1e-5 * totals)
        joint = np.column_stack([self.totals, totals, totals[:, None] + steps, totals[:, None] - steps])
        return _Around(_TO_TABLES @ joint, totals, added * one_case)

    def _adjusted(self, metric: TableMetric, value: float) -> Bounds:
        """The delta method after adding a case to each cell of disagreement, as Bonett and Price (2012) do."""
        # A proportion of all cases has only two such cells: a right and b wrong, and the reverse.
        extra = 0.5 if metric.proportion and metric.proportion[1] == EVERYONE and not self.prevalence else 1
        tables, totals, added_squares = self.cache.fetch(extra, lambda: self._around(extra))
        values = metric.at(tables, self.prevalence)
        shift = _shift(value, values[:, 0])
        gradients = np.where(totals > 0, (values[:, 2:10] - values[:, 10:]) / (2e-5 * totals), 0)
        gradients -= (gradients @ totals / totals.sum())[:, None]

        def variance(gradient: Array) -> Any:
            return self.design.variance(gradient[self.joint]) + added_squares @ gradient**2

        error = np.sqrt(variance(gradients[0] - gradients[1]))
        if metric.shape in ("ratio", "odds"):
            errors = np.sqrt([variance(each) for each in gradients])
            return self._of_ratios(metric, value, shift, (errors @ errors - error**2) / (2 * errors.prod()))
        centre, freedom = values[0, 1] - values[1, 1] + shift, math.inf
        if self.design.cluster is not None:
            sizes = np.abs(gradients * totals).reshape(2, 2, 4).sum((0, 2))
            freedom = self._classes[1][sizes > 1e-7 * sizes.sum()].min(initial=np.inf) - 1

        def limits(level: Level) -> Limits:
            reach = error * (level.z if math.isinf(freedom) else level.t(freedom))
            return centre - reach, centre + reach

        return Bounds(value, "paired-adjusted", limits)

    def _of_ratios(self, metric: TableMetric, value: float, shift: float, correlation: float) -> Bounds:
        """Ratios are too skewed for a symmetric interval, so their own limits are joined with their correlation."""
        own = [model.bounds(metric) for model in self._alone]

        def limits(level: Level) -> Limits:
            a, b = (mover.Part(each.value, *each.at(level)) for each in own)
            low, high = mover.difference(a, b, correlation)
            return low + shift, high + shift

        return Bounds(value, "paired-mover", limits)

    def mcnemar(self, metric: TableMetric) -> float | None:
        """McNemar's exact p-value, for a proportion whose denominator both models share, among plain cases."""
        if not self.design.plain or metric.proportion is None:
            return None
        part, whole = metric.proportion
        if whole not in (POSITIVES, NEGATIVES, EVERYONE) or (self.prevalence and metric.depends_on_prevalence):
            return None
        from scipy.special import betainc

        a, b = summed(_TO_TABLES, part)
        fewer, more = sorted([self.totals @ (a > b), self.totals @ (b > a)])
        return 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))
