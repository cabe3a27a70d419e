"""Differences between two models' labels on the same cases, for any metric of the table."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.cache import Cache
from fourfold._core.design import Design
from fourfold._core.policy import Policy
from fourfold._formulas.cells import TableMetric
from fourfold._inference import mover
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, percentiles
from fourfold._inference.proportions import effective_size
from fourfold._inference.tables import TableEstimates
from fourfold._summaries.draws import draws
from fourfold._summaries.table import EVERYONE, NEGATIVES, POSITIVES, TN, TP, Tables, cell_of
from fourfold._summaries.tally import tally

# The eight joint cells, numbered 4·truth + 2·a + b.
_TRUTH, _A, _B = np.unravel_index(np.arange(8), (2, 2, 2))
_DISAGREE = _A != _B
_CELL = cell_of(_TRUTH, _A), cell_of(_TRUTH, _B)
_TO_TABLE = [np.eye(4)[cell].T for cell in _CELL]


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
        weights, clusters = [], []
        for part, whole in ((TN,), NEGATIVES), ((TP,), POSITIVES):
            shares = [model.tables.share(part, whole) for model in self._alone]
            size = np.minimum(*map(effective_size, shares)).item()
            weights.append(shares[0].whole.item() / size if size > 0 else self.totals.sum() / self.design.units())
            clusters.append(np.inf if shares[0].by_cluster is None else shares[0].by_cluster.clusters.item())
        return np.array(weights), np.array(clusters, float)

    def difference(self, metric: TableMetric, value: float) -> Bounds:
        """a − b. `value` is the difference between the models' own answers, which the interval is centred to fit."""
        if self.policy.interval == "none" or np.isnan(value):
            return Bounds(value)
        with np.errstate(all="ignore"):
            a, b = self._values(metric, self.totals)
            shift = value - (a - b) if np.isfinite(value - (a - b)) else 0.0
            if self.policy.interval == "bootstrap":
                bounds = percentiles(value, np.subtract(*self._values(metric, self._draws())) + shift)
            else:
                bounds = self._adjusted(metric, value, shift)
        span = metric.range[1] - metric.range[0]
        return clipped(bounds, -span, span)

    def _values(self, metric: TableMetric, totals: Array) -> list[Any]:
        return [metric.at(to_table @ totals, self.prevalence) for to_table in _TO_TABLE]

    def _draws(self) -> Array:
        def draw() -> Array:
            if self.design.units() < 2:
                return np.full((8, 1), np.nan)
            batches = draws([(self.joint, 8)], self.design, self.policy.resamples, self.policy.seed)
            return np.concatenate([batch for (batch,) in batches]).T

        return self.cache.fetch("draws", draw)

    def _adjusted(self, metric: TableMetric, value: float, shift: float) -> Bounds:
        """The delta method after adding a case to each cell of disagreement, as Bonett and Price (2012) do."""
        one_case, clusters = self._classes
        # A proportion of all cases has only two such cells: a right and b wrong, and the reverse.
        added = _DISAGREE * (
            0.5 if metric.proportion and metric.proportion[1] == EVERYONE and not self.prevalence else 1
        )
        totals = self.totals + added * one_case[_TRUTH]
        steps = np.diag(1e-5 * totals)
        centres = np.array(self._values(metric, totals))
        up, down = (np.array(self._values(metric, totals[:, None] + sign * steps)) for sign in (1, -1))
        gradients = np.where(totals > 0, (up - down) / (2 * steps.diagonal()), 0)
        gradients -= (gradients @ totals / totals.sum())[:, None]

        def variance(gradient: Array) -> Any:
            return self.design.variance(gradient[self.joint]) + added @ (one_case[_TRUTH] * gradient) ** 2

        error = np.sqrt(variance(gradients[0] - gradients[1]))
        if metric.shape in ("ratio", "odds"):
            errors = np.sqrt([variance(each) for each in gradients])
            return self._of_ratios(metric, value, shift, (errors @ errors - error**2) / (2 * errors.prod()))
        sizes = np.abs(gradients * totals).reshape(2, 2, 4).sum((0, 2))
        freedom = clusters[sizes > 1e-7 * sizes.sum()].min(initial=np.inf) - 1
        centre = centres[0] - centres[1] + shift

        def limits(level: Level) -> Limits:
            reach = error * (level.z if np.isinf(freedom) else level.t(freedom))
            return centre - reach, centre + reach

        return Bounds(value, "paired-adjusted", limits)

    def _of_ratios(self, metric: TableMetric, value: float, shift: float, correlation: float) -> Bounds:
        """Ratios are too skewed for a symmetric interval, so their own limits are joined with their correlation."""
        own = [model.bounds(metric) for model in self._alone]

        def limits(level: Level) -> Limits:
            a, b = (mover.Part(each.value, *each.at(level)) for each in own)
            low, high = mover.difference(a, b, correlation)
            return low[0] + shift, high[0] + shift

        return Bounds(value, "paired-mover", limits)

    def mcnemar(self, metric: TableMetric) -> float | None:
        """McNemar's exact p-value, for a proportion whose denominator both models share, among plain cases."""
        if not self.design.plain or metric.proportion is None:
            return None
        part, whole = metric.proportion
        if whole not in (POSITIVES, NEGATIVES, EVERYONE) or (self.prevalence and metric.depends_on_prevalence):
            return None
        from scipy.special import betainc

        a, b = (np.isin(cell, part) for cell in _CELL)
        fewer, more = sorted([self.totals[a & ~b].sum(), self.totals[b & ~a].sum()])
        return 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))
