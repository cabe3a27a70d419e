"""The policy for fourfold tables: which interval each metric gets, from its shape and the study's design."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, quotient
from fourfold._core.cache import Cache
from fourfold._core.estimate import Estimate
from fourfold._core.policy import Policy
from fourfold._formulas.cells import TABLE_METRICS, TableMetric, at_prevalence, from_rates
from fourfold._formulas.table_metrics import LR_NEGATIVE, LR_POSITIVE, NPV, PRECISION, PREVALENCE
from fourfold._inference import odds
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, estimate_of, level_of, percentiles, stacked
from fourfold._inference.mover import Part, mover, ratio
from fourfold._inference.proportions import DEFAULT_RULE, PROPORTION_RULES, effective_size, rule_name
from fourfold._summaries.draws import draws
from fourfold._summaries.table import (
    EVERYONE,
    FN,
    FP,
    NEGATIVES,
    POSITIVES,
    TN,
    TP,
    CellSet,
    ClusterMoments,
    Tables,
    summed,
)

Rule = tuple[str, Callable[[Level], Limits]]
_RARE_CELL = 5


@dataclass(frozen=True)
class TableEstimates:
    """Every metric of any number of tables. Each is worked out for all tables at once, when first asked for."""

    tables: Tables
    policy: Policy
    prevalence: Any = None
    """The stated prevalence, taken as known: one for all tables, or one each."""
    optimism: tuple[float, float] | None = None
    """What to take off sensitivity and specificity, for a threshold chosen on these rows."""
    cache: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    @cached_property
    def level(self) -> Level:
        return level_of(self.policy.confidence)

    @cached_property
    def cells(self) -> Array:
        """The cells that the answers rest on, before any change of prevalence."""
        return self.corrected(self.tables.cells)

    def corrected(self, cells: Array) -> Array:
        if self.optimism is None:
            return cells
        positives, negatives = summed(cells, POSITIVES), summed(cells, NEGATIVES)
        tp = np.clip(cells[TP] - self.optimism[0] * positives, 0, positives)
        tn = np.clip(cells[TN] - self.optimism[1] * negatives, 0, negatives)
        return np.array([tp, negatives - tn, positives - tp, tn])

    def cells_for(self, metric: TableMetric) -> Array:
        """The cells that go into this metric's formula."""
        return at_prevalence(self.cells, self.prevalence) if self._restated(metric) else self.cells

    def as_counted(self) -> "TableEstimates":
        return self.cache.fetch("as counted", lambda: TableEstimates(self.tables, self.policy))

    def estimate(self, metric: TableMetric, table: int = 0) -> Estimate:
        def columns() -> tuple[Any, ...]:
            bounds = self.bounds(metric)
            return bounds.value.tolist(), *(limit.tolist() for limit in bounds.at(self.level)), bounds

        values, lows, highs, bounds = self.cache.fetch((metric, "columns"), columns)
        reason = bounds.reason if values[table] == values[table] else metric.why_undefined(self.cells[:, table])
        return estimate_of(values[table], lows[table], highs[table], bounds.method, reason)

    def bounds(self, metric: TableMetric) -> Bounds:
        return self.cache.fetch(metric, lambda: self._bounds(metric))

    def select(self, table: int) -> "TableEstimates":
        """Those of one table."""
        if len(self.tables) == 1:
            return self
        prevalence = self.prevalence if np.ndim(self.prevalence) == 0 else self.prevalence[table]
        return self.cache.fetch(table, lambda: replace(self, tables=self.tables.select(table), prevalence=prevalence))

    def _restated(self, metric: TableMetric) -> bool:
        return self.prevalence is not None and metric.depends_on_prevalence

    def _bounds(self, metric: TableMetric) -> Bounds:
        value = metric(self.cells_for(metric))
        if metric is PREVALENCE and self.prevalence is not None:
            value = np.broadcast_to(np.asarray(self.prevalence, float), value.shape)
            return Bounds(value, "stated", lambda level: (value, value))
        if self.policy.interval == "none":
            return Bounds(value)
        if self.policy.interval == "bootstrap" and not isinstance(self.tables.by_cluster, ClusterMoments):
            drawn = [percentiles(each, self.select(table)._drawn(metric)) for table, each in enumerate(value)]
            return clipped(stacked(drawn), *metric.range)
        method, limits = self._rule(metric)
        reason = (
            "no interval: the log method needs a case in each cell that it uses" if method.startswith("log") else None
        )
        return clipped(Bounds(value, method, limits, reason), *metric.range)

    def _rule(self, metric: TableMetric) -> Rule:
        if self._restated(metric):
            return self._bayes(metric) if metric in (PRECISION, NPV) else ("mover", partial(self._any, metric))
        if (proportion := metric.proportion) is not None:
            rule = rule_name(self.policy.interval)
            return rule, lambda level: self._part(*proportion, level, rule)[1:]
        if metric.shape in ("ratio", "odds") and self.policy.interval == "log":
            return "log", partial(self._log, metric)
        if metric.shape == "ratio":
            return "mover-ratio", lambda level: ratio(*(self._part(*each, level) for each in _ratio_of(metric)))
        if metric.shape == "odds":
            return "miettinen-nurminen", lambda level: odds.modified_score_interval(self._effective_cells(level), level)
        if metric.shape == "f-score":
            if metric.parameter is None:
                return f"{DEFAULT_RULE}-jaccard", partial(self._f_score, 0.5)
            return "mover-logit", partial(self._f_score, metric.argument**2 / (1 + metric.argument**2))
        return "mover", partial(self._any, metric)

    def _size(self, part: CellSet, whole: CellSet, level: Level) -> Any:
        share = self.tables.share(part, whole)
        size = effective_size(share, level)
        if self.optimism is None:
            return size
        return np.where(share.whole > 0, size / share.whole, 1 / self._mean_weight) * summed(self.cells, whole)

    @property
    def _mean_weight(self) -> Any:
        return self.tables.cells.sum(0) / self.tables.cases.sum(0)

    def _part(self, part: CellSet, whole: CellSet, level: Level, rule: str = DEFAULT_RULE) -> Part:
        def work() -> Part:
            p = summed(self.cells, part) / summed(self.cells, whole)
            return Part(p, *PROPORTION_RULES[rule](p, self._size(part, whole, level), level))

        return self.cache.fetch((part, whole, rule), work) if level is self.level else work()

    def _rates(self, level: Level) -> list[Part]:
        """Sensitivity and specificity. That of an absent class may be anything."""
        parts = self._part((TP,), POSITIVES, level), self._part((TN,), NEGATIVES, level)
        return [
            Part(*(np.where(np.isnan(part.value), free, each) for each, free in zip(part, (0.5, 0, 1), strict=True)))
            for part in parts
        ]

    def _any(self, metric: TableMetric, level: Level) -> Limits:
        total = self.cells.sum(0)

        def function(prevalence: Any, sensitivity: Any, specificity: Any) -> Any:
            return metric(from_rates(prevalence, sensitivity, specificity, total))

        if self._restated(metric):
            return mover(partial(function, self.prevalence), self._rates(level))
        if not metric.depends_on_prevalence:
            return mover(partial(function, 0.5), self._rates(level))
        parts = [self._part(POSITIVES, EVERYONE, level), *self._rates(level)]
        return self._with_rare_cells(metric, mover(function, parts), level)

    def _with_rare_cells(self, metric: TableMetric, limits: Limits, level: Level) -> Limits:
        """Where hardly a case of a class is called rightly, its share and its rate each hide the other's effect.

        So the interval also holds the tables in which that one cell's share of all cases is at its limits.
        """
        (low, high), total = limits, self.cells.sum(0)
        for cell in TP, TN:
            rare = self.cells[cell] / total * self._size((cell,), EVERYONE, level) <= _RARE_CELL + 1e-9
            if rare.any():
                share, *ends = self._part((cell,), EVERYONE, level)
                for end in ends:
                    cells = self.cells * ((1 - end) / (1 - share))
                    cells[cell] = end * total
                    moved = np.where(rare, metric(cells), np.nan)
                    low, high = np.where(moved < low, moved, low), np.where(moved > high, moved, high)
        return low, high

    def _bayes(self, metric: TableMetric) -> Rule:
        """Predictive values in a population follow from a likelihood ratio."""
        likelihood = self.bounds(LR_POSITIVE if metric is PRECISION else LR_NEGATIVE)
        prior = self.prevalence / (1 - self.prevalence)

        def limits(level: Level) -> Limits:
            low, high = (prior * each for each in likelihood.at(level))
            return (1 / (1 + 1 / low), 1 / (1 + 1 / high)) if metric is PRECISION else (1 / (1 + high), 1 / (1 + low))

        return f"{likelihood.method}-bayes", limits

    def _f_score(self, recall_share: float, level: Level) -> Limits:
        """logit F = logit J − ln c, for Jaccard's proportion J and the mean cost c of an error."""
        jaccard = self._part((TP,), (TP, FP, FN), level)
        centre, low, high = (np.log(each / (1 - each)) for each in jaccard)
        cost = least = most = np.log(0.5)
        if recall_share != 0.5:
            costs = np.log(
                recall_share * (missed := np.array(self._part((FN,), (FP, FN), level)))
                + (1 - recall_share) * (1 - missed)
            )
            cost = np.where(np.isnan(costs[0]), np.log(max(recall_share, 1 - recall_share)), costs[0])
            least, most = np.fmin(costs.min(0), cost), np.fmax(costs.max(0), cost)

        def beyond(own: Any, other: Any) -> Any:
            return np.where(np.isfinite(own), np.hypot(own, other) - own, 0)

        low, high = low - cost - beyond(centre - low, most - cost), high - cost + beyond(high - centre, cost - least)
        return 1 / (1 + np.exp(-low)), 1 / (1 + np.exp(-high))

    def _effective_cells(self, level: Level) -> Array:
        """The table that independent, equal cases with as much to tell would give."""
        positives, negatives = (
            quotient(self._size((cell,), whole, level), summed(self.cells, whole))
            for cell, whole in ((TP, POSITIVES), (TN, NEGATIVES))
        )
        return np.asarray(self.cells * np.array([positives, negatives, positives, negatives]))

    def _log(self, metric: TableMetric, level: Level) -> Limits:
        """Katz's interval for a ratio of proportions, and Woolf's for an odds ratio."""
        cells = self._effective_cells(level)
        if metric.shape == "odds":
            variance = (1 / cells).sum(0)
        else:
            variance = sum(1 / summed(cells, part) - 1 / summed(cells, whole) for part, whole in _ratio_of(metric))
        factor = np.where(np.isfinite(variance), np.exp(level.z * np.sqrt(variance)), np.nan)
        return metric(cells) / factor, metric(cells) * factor

    def _drawn(self, metric: TableMetric) -> Array:
        def draw() -> Array:
            cell, design = self.tables.rows(0)
            if design.units() < 2:
                return np.full((4, 1), np.nan)
            batches = draws([(cell, 4)], design, self.policy.resamples, self.policy.seed)
            return self.corrected(np.concatenate([batch for (batch,) in batches]).T)

        return np.asarray(metric.at(self.cache.fetch("draws", draw), self.prevalence))


def _ratio_of(metric: TableMetric) -> list[tuple[CellSet, CellSet]]:
    """The proportions above and below the line."""
    return [each for name in metric.expression.names if (each := TABLE_METRICS[name].proportion)]
