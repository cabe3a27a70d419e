"""The policy for fourfold tables: which interval each metric gets, from its shape and the study's design."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import mul
from typing import Any

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.cache import Cache
from fourfold._core.estimate import Estimate
from fourfold._core.policy import Policy
from fourfold._core.scalars import anywhere, maximum, minimum, where
from fourfold._formulas.cells import TABLE_METRICS, TableMetric, at_prevalence, from_rates
from fourfold._formulas.table_metrics import LR_NEGATIVE, LR_POSITIVE, NPV, PRECISION, PREVALENCE
from fourfold._inference import odds
from fourfold._inference.bounds import (
    Bounds,
    Level,
    Limits,
    clipped,
    estimate_of,
    level_of,
    percentiles,
    stacked,
    within,
)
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

    @cached_property
    def _four(self) -> Array:
        """The same; of a single table, as four numbers. Its values and limits are then single numbers too."""
        return self.tables.squeezed(self.cells)

    def corrected(self, cells: Array) -> Array:
        if self.optimism is None:
            return cells
        positives, negatives = summed(cells, POSITIVES), summed(cells, NEGATIVES)
        tp = np.clip(cells[TP] - self.optimism[0] * positives, 0, positives)
        tn = np.clip(cells[TN] - self.optimism[1] * negatives, 0, negatives)
        return np.array([tp, negatives - tn, positives - tp, tn])

    def cells_for(self, metric: TableMetric) -> Array:
        """The cells that go into this metric's formula."""
        return at_prevalence(self._four, self.prevalence) if self._restated(metric) else self._four

    def estimate(self, metric: TableMetric, table: int = 0) -> Estimate:
        bounds = self.bounds(metric)
        if self._four.ndim == 1:
            value, low, high = map(float, (bounds.value, *bounds.at(self.level)))
        else:
            rows = self.cache.fetch((metric, "rows"), lambda: np.transpose([bounds.value, *bounds.at(self.level)]))
            value, low, high = rows[table].tolist()
        reason = bounds.reason if value == value else metric.why_undefined(self.cells[:, table])
        return estimate_of(value, low, high, bounds.method, reason)

    def value(self, metric: TableMetric, table: int = 0) -> float:
        """The metric without the work of its interval."""
        value = self.bounds(metric).value
        return float(value if self._four.ndim == 1 else value[table])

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
            value = np.full(value.shape, self.prevalence, float)[()]
            return Bounds(value, "stated", lambda level: (value, value))
        if self.policy.interval == "none":
            return Bounds(value)
        if self.policy.interval == "bootstrap" and not isinstance(self.tables.by_cluster, ClusterMoments):
            drawn = [percentiles(each, self.select(table)._drawn(metric)) for table, each in enumerate(value.flat)]
            return clipped(stacked(drawn) if len(drawn) > 1 else drawn[0], *metric.range)
        method, limits = self._rule(metric)
        reason = (
            "no interval: the log method needs a case in each cell that it uses" if method.startswith("log") else None
        )
        return Bounds(value, method, partial(within, limits, *metric.range), reason)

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
                return f"{DEFAULT_RULE}-jaccard", self._f1
            return "mover-logit", partial(self._f_score, metric.argument**2 / (1 + metric.argument**2))
        return "mover", partial(self._any, metric)

    def _size(self, part: CellSet, whole: CellSet, level: Level) -> Any:
        if self.tables.plain:
            return summed(self._four, whole)
        share = self.tables.share(part, whole)
        size = effective_size(share, level)
        if self.optimism is None:
            return size
        per_weight = self.tables.squeezed(self.tables.cases.sum(0) / self.tables.cells.sum(0))[()]
        return where(share.whole > 0, size / share.whole, per_weight) * summed(self._four, whole)

    def _part(self, part: CellSet, whole: CellSet, level: Level, rule: str = DEFAULT_RULE) -> Part:
        def work() -> Part:
            p = summed(self._four, part) / summed(self._four, whole)
            return Part(p, *PROPORTION_RULES[rule](p, self._size(part, whole, level), level))

        return self.cache.fetch((part, whole, rule), work) if level is self.level else work()

    def _rates(self, level: Level) -> list[Part]:
        """Sensitivity and specificity. That of an absent class may be anything."""
        parts = self._part((TP,), POSITIVES, level), self._part((TN,), NEGATIVES, level)
        return [
            Part(*(where(part.value != part.value, free, each) for each, free in zip(part, (0.5, 0, 1), strict=True)))
            for part in parts
        ]

    def _any(self, metric: TableMetric, level: Level) -> Limits:
        total = summed(self._four, EVERYONE)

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
        (low, high), total = limits, summed(self._four, EVERYONE)
        for cell in TP, TN:
            rare = self._four[cell] / total * self._size((cell,), EVERYONE, level) <= _RARE_CELL + 1e-9
            if anywhere(rare):
                share, *ends = self._part((cell,), EVERYONE, level)
                for end in ends:
                    cells = [each * ((1 - end) / (1 - share)) for each in self._four]
                    cells[cell] = end * total
                    moved = where(rare, metric(cells), np.nan)
                    low, high = where(moved < low, moved, low), where(moved > high, moved, high)
        return low, high

    def _bayes(self, metric: TableMetric) -> Rule:
        """Predictive values in a population follow from a likelihood ratio."""
        likelihood = self.bounds(LR_POSITIVE if metric is PRECISION else LR_NEGATIVE)
        prior = self.prevalence / (1 - self.prevalence)

        def limits(level: Level) -> Limits:
            low, high = (prior * each for each in likelihood.at(level))
            return (1 / (1 + 1 / low), 1 / (1 + 1 / high)) if metric is PRECISION else (1 / (1 + high), 1 / (1 + low))

        return f"{likelihood.method}-bayes", limits

    def _f1(self, level: Level) -> Limits:
        """F1 = 2J / (1 + J), for Jaccard's proportion J."""
        _, low, high = self._part((TP,), (TP, FP, FN), level)
        return 2 * low / (1 + low), 2 * high / (1 + high)

    def _f_score(self, recall_share: float, level: Level) -> Limits:
        """logit F = logit J − ln c, for the mean cost c of an error."""
        centre, low, high = (np.log(each / (1 - each)) for each in self._part((TP,), (TP, FP, FN), level))
        missed = self._part((FN,), (FP, FN), level)
        cost, *others = (np.log(recall_share * each + (1 - recall_share) * (1 - each)) for each in missed)
        cost = where(cost != cost, np.log(max(recall_share, 1 - recall_share)), cost)
        least, most = np.fmin(minimum(*others), cost), np.fmax(maximum(*others), cost)

        def beyond(own: Any, other: Any) -> Any:
            return where(abs(own) < np.inf, np.hypot(own, other) - own, 0)

        low, high = low - cost - beyond(centre - low, most - cost), high - cost + beyond(high - centre, cost - least)
        return 1 / (1 + np.exp(-low)), 1 / (1 + np.exp(-high))

    def _effective_cells(self, level: Level) -> list[Any]:
        """The table that independent, equal cases with as much to tell would give."""
        positives, negatives = (
            self._size((cell,), whole, level) / summed(self._four, whole)
            for cell, whole in ((TP, POSITIVES), (TN, NEGATIVES))
        )
        return [*map(mul, self._four, (positives, negatives, positives, negatives))]

    def _log(self, metric: TableMetric, level: Level) -> Limits:
        """Katz's interval for a ratio of proportions, and Woolf's for an odds ratio."""
        cells = self._effective_cells(level)
        if metric.shape == "odds":
            variance = sum(1 / cell for cell in cells)
        else:
            variance = sum(1 / summed(cells, part) - 1 / summed(cells, whole) for part, whole in _ratio_of(metric))
        factor = where(np.isfinite(variance), np.exp(level.z * np.sqrt(variance)), np.nan)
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
