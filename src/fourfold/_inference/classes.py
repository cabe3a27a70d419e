"""The policy for several classes or labels: which interval each of their metrics gets."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array, dot
from fourfold._core.cache import Cache
from fourfold._core.design import Design
from fourfold._core.policy import Policy
from fourfold._formulas.linear import UndefinedError
from fourfold._formulas.measures import Basis, ClassMetric, Measure
from fourfold._formulas.score_metrics import SCORE_METRICS
from fourfold._formulas.table_metrics import SENSITIVITY
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, fading, percentiles
from fourfold._inference.proportions import PROPORTION_RULES, clopper_pearson, effective_size, rule_name, steadied_size
from fourfold._inference.scores import ScoreEstimates
from fourfold._inference.tables import TableEstimates
from fourfold._summaries.class_scores import ClassScores
from fourfold._summaries.classes import ClassRows, LabelSets
from fourfold._summaries.draws import draws
from fourfold._summaries.table import FN, FP, TP, Tables

_MOST_KEPT_DRAWS = 1 << 23


class Sizes(NamedTuple):
    """How much evidence a metric has, as numbers of independent cases."""

    whole: float
    """That of a single proportion which would be as uncertain."""
    grain: float
    """The most of the metric's scale that one case can move it by."""
    variance: float = math.nan
    """What its classes' own values lead one to expect, on a scale from 0 to 1."""


@dataclass(frozen=True)
class ClassEstimates:
    rows: ClassRows
    policy: Policy
    cache: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    def measure(self, metric: ClassMetric) -> Measure:
        return self.cache.fetch((metric, "measure"), lambda: metric.measure(metric, self.rows))

    def bounds(self, metric: ClassMetric) -> Bounds:
        def work() -> Bounds:
            try:
                with np.errstate(all="ignore"):
                    return clipped(self._bounds(metric), *metric.range)
            except UndefinedError as undefined:
                return Bounds(math.nan, reason=str(undefined))

        return self.cache.fetch(metric, work)

    def is_drawn(self, measure: Measure) -> bool:
        return self.policy.interval == "bootstrap" and measure.drawn is not None

    def is_proportion(self, measure: Measure) -> bool:
        return measure.right is not None and self.rows.as_counted is self.rows

    @staticmethod
    def is_of_top_class(metric: ClassMetric) -> bool:
        return metric.needs == "probabilities" and metric.better is None

    def _bounds(self, metric: ClassMetric) -> Bounds:
        measure = self.measure(metric)
        value, (lowest, highest) = measure.value, measure.scale
        if self.policy.interval == "none":
            return Bounds(value)
        if not math.isfinite(value):
            return Bounds(value, reason="no interval: one infinite term makes the whole infinite")
        if self.is_drawn(measure):
            return percentiles(value, self.drawn(measure))
        if measure.right is not None:
            return _through(value, self._share(measure.right), measure.of_share)
        if self.is_of_top_class(metric):
            # Whether the top class is right is a yes/no outcome, and its calibration is known as well as one's is.
            assert isinstance(self.rows, ClassScores)
            return ScoreEstimates(self.rows.top_ranking, Policy()).bounds(SCORE_METRICS[metric.name])
        influence = measure.influence()
        variance, sizes, units = self.variance(influence), self.sizes(measure), self.units
        method = "jackknife" if self.rows.step and measure.drawn else "influence"
        if measure.basis and measure.drawn and not self.rows.step and not isinstance(self.rows, LabelSets):
            # Each class's own rate uses up one case, which only the jackknife allows for by itself.
            variance /= max(1 - self.rows.classes / self.rows.design.kish(), 0.5)
        if math.isfinite(highest - lowest):
            span = highest - lowest
            rate = min(max((value - lowest) / span, 0), 1)
            size = _size(rate, variance / span**2, sizes, measure.shape)
            if measure.basis and measure.shape == "counted" and method == "influence":
                # The cap is then only a cautious guess, and gives way to the variance as each class shows its errors.
                share = fading(size * min(rate, 1 - rate) / np.count_nonzero(measure.basis().weights), 5)
                size = 1 / (share / size + (1 - share) / steadied_size(rate, variance / span**2, sizes.whole))
            bias = self._bias(metric, influence, variance)
            return Bounds(value, f"{method}-beta", _beta(rate, size, units, measure.scale, bias))
        freedom = min(units, sizes.whole) - 1
        if math.isfinite(lowest) and measure.basis is None and value >= lowest:
            return Bounds(value, f"{method}-gamma", _gamma(value, lowest, variance, self.reach(measure), units))
        if not variance > 1e-18 * value**2:
            return Bounds(value, method)
        return Bounds(value, method, around(value, variance, freedom, lowest))

    @cached_property
    def units(self) -> float:
        """The number of clusters, which sets the degrees of freedom; infinite without any."""
        return math.inf if self.rows.design.cluster is None else self.rows.design.units()

    def variance(self, influence: Array) -> float:
        design = self.rows.design
        variance = float(design.variance(self.rows.centred(influence)))
        return variance * (1 - self.rows.step / design.case_count())

    def _bias(self, metric: ClassMetric, influence: Array, variance: float) -> float:
        """Among many small classes, each one's bias adds up while their noise cancels."""
        rows, design, factor = self.rows, self.rows.design, 1.0
        if self.measure(metric).drawn is None or rows.as_counted is not rows:
            return 0.0
        if not rows.step:
            if design.kish() > 4 * rows.classes**2:
                return 0.0
            # Only the jackknife shows a bias. It is taken as if the cases were plain, and grows as weights thin them.
            factor, design = design.case_count() / design.kish(), Design(design.size, design.cases)
            influence = metric.measure(metric, replace(rows, design=design)).influence()
        bias = -float(design.sum_of(influence)) * (1 - 1 / design.case_count()) * factor
        # The jackknife's variance is generous enough to hold a small one.
        return math.copysign(max(abs(bias) - rows.step * variance**0.5 / 2, 0), bias)

    @cached_property
    def _everyone(self) -> Sizes:
        """At stated shares, a rare class's few cases stand for many, and its errors may have gone unseen."""
        rows, design = self.rows, self.rows.design
        size = design.kish()
        if design.cluster is not None:
            totals = design.per_cluster(design.totals())
            size = float(design.total() ** 2 / dot(totals, totals))
        if rows.as_counted is rows:
            return Sizes(size, 1 / size)
        cells, squares = rows.tables.cells, rows.tables.squares
        assert squares is not None
        heaviest = np.nanmax((squares[TP] + squares[FN]) / (cells[TP] + cells[FN]))
        return Sizes(min(size, float(design.total() / heaviest / 2)), 1 / size)

    def sizes(self, measure: Measure) -> Sizes:
        if measure.basis is None:
            return self._everyone
        weights, proportions, values = measure.basis()
        tables = self.rows.tables
        each = (self.cache.fetch(pair, lambda: effective_size(tables.share(*pair))) for pair in proportions)  # noqa: B023
        sizes = np.atleast_1d(np.fmax(np.min(list(each), axis=0), 1))
        whole, variance = 1 / (weights**2 @ (1 / sizes)) / self._clumping, math.nan
        if values is not None:
            rates = (sizes * (values - measure.scale[0]) / np.ptp(measure.scale) + 2) / (sizes + 4)
            variance = weights**2 @ (rates * (1 - rates) / sizes) * self._clumping
        return Sizes(float(whole), float((weights / sizes).max()) * self._clumping, float(variance))

    @cached_property
    def _clumping(self) -> float:
        """A row's labels may go wrong together. Until enough rows have gone wrong to show that, it is assumed."""
        rows = self.rows
        if not isinstance(rows, LabelSets) or not len(rows.entries.row):
            return 1.0
        cells, cases = rows.row_cells, rows.design.case_counts().astype(float)
        listed = cells[:3].sum(0)
        shown = min(dot(cases, cells[FP] + cells[FN] > 0), dot(cases, cells[TP] > 0))
        return float(1 + (dot(cases, listed**2) / dot(cases, listed) - 1) * fading(shown, 3))

    def reach(self, measure: Measure) -> float:
        """How far one more case could move the metric. Without a limit, the ln n that 1 case in n loses."""
        span, sizes = measure.scale[1] - measure.scale[0], self.sizes(measure)
        if math.isfinite(span):
            return sizes.grain * span
        if measure.basis:
            return sizes.grain * max(math.log1p(sizes.whole), abs(measure.value))
        # A cluster, or a heavily weighted case, is rarely as wrong as that. The rest of its weight loses 1.
        rows = self.rows.design.kish()
        return max(math.log1p(rows) / rows + 1 / sizes.whole - 1 / rows, abs(measure.value) * sizes.grain)

    def _share(self, right: Array) -> Bounds:
        def work() -> Bounds:
            rows, rule = self.rows, rule_name(self.policy.interval)
            if rows.as_counted is rows:
                tables = Tables.of_rows(np.where(right, TP, FN), rows.design)
                return TableEstimates(tables, self.policy).bounds(SENSITIVITY)
            total, units = rows.design.total(), self.units
            rate = min(rows.design.sum_of(right) / total, 1)
            # Reweighted, it is an average of the classes' sensitivities.
            cells = rows.tables.cells
            actual = cells[TP] + cells[FN]
            basis = Basis(actual / total, [((TP,), (TP, FN))], np.nan_to_num(cells[TP] / actual))
            sizes = self.sizes(Measure(rate, lambda: right, (0, 1), basis=lambda: basis))
            size = _size(rate, self.variance(right / total), sizes, "counted")
            return Bounds(
                rate, rule, lambda level: PROPORTION_RULES[rule](np.array(rate), _fewer(size, units, level), level)
            )

        return self.cache.fetch(right.tobytes(), work)

    def drawn(self, measure: Measure) -> Array:
        """The metric in each draw. Models that share their rows share the draws."""
        rows, policy = self.rows, self.policy
        design = rows.as_counted.design
        if design.units() < 2 or measure.drawn is None:
            return np.full(1, np.nan)
        batches: Iterable[Array] = (
            rows.restated(part)
            for (batch,) in draws([(np.arange(design.size), design.size)], design, policy.resamples, policy.seed)
            for part in np.array_split(batch, 1 + len(batch) * rows.classes // 10**6)
        )
        if design.size * policy.resamples <= _MOST_KEPT_DRAWS:
            batches = self.cache.fetch("draws", lambda: list(batches))
        return np.concatenate([measure.drawn(batch) for batch in batches])


def _size(rate: float, variance: float, sizes: Sizes, shape: str) -> float:
    """The number of cases in a proportion that is as uncertain as the metric."""
    if variance != variance:
        return math.nan
    if shape == "smooth":
        return float(steadied_size(rate, variance, sizes.whole))
    spread = rate * (1 - rate)
    most = max(sizes.whole, spread / sizes.variance) if sizes.variance > 0 else sizes.whole
    return min(most, spread / variance) if spread > 1e-12 and variance > 0 else most


def _fewer(size: float, units: float, level: Level) -> Any:
    """Few clusters tell their own variance badly, which Student's quantile allows for."""
    return np.asarray(size if math.isinf(units) else size * (level.z / level.t(np.array(units - 1))) ** 2)


def _beta(rate: float, size: float, units: float, scale: Sequence[float], bias: float) -> Callable[[Level], Limits]:
    def limits(level: Level) -> Limits:
        low, high = (
            scale[0] + (scale[1] - scale[0]) * each for each in clopper_pearson(rate, _fewer(size, units, level), level)
        )
        return low - max(bias, 0), high - min(bias, 0)

    return limits


def _gamma(value: float, lowest: float, variance: float, reach: float, units: float) -> Callable[[Level], Limits]:
    """For a sum of losses with a long tail: the upper limit allows for one more large loss (Fay and Feuer 1997)."""

    def limits(level: Level) -> Limits:
        from scipy.special import gammainccinv, gammaincinv

        mean, inflation = value - lowest, 1 / _fewer(1, units, level)
        own, widened = np.maximum(variance, (mean * 1e-6) ** 2) * inflation, (variance + reach**2) * inflation
        low = gammaincinv(mean**2 / own, level.alpha / 2) * own / mean if mean > 1e-100 else 0 * widened
        high = gammainccinv((mean + reach) ** 2 / widened, level.alpha / 2) * widened / (mean + reach)
        return lowest + low, lowest + high

    return limits


def around(value: float, variance: float, freedom: float, lowest: float = -math.inf) -> Callable[[Level], Limits]:
    """The value ± t standard errors; above a lowest value, on the log scale."""

    def limits(level: Level) -> Limits:
        reach = variance**0.5 * (level.z if math.isinf(freedom) else level.t(np.array(freedom)))
        if not -math.inf < lowest < value:
            return value - reach, value + reach
        factor = np.exp(reach / (value - lowest))
        return lowest + (value - lowest) / factor, lowest + (value - lowest) * factor

    return limits


def _through(value: float, share: Bounds, function: Callable[[Any], Any] | None) -> Bounds:
    """The least and the most that a function of a share comes to within the share's interval."""
    if function is None:
        return replace(share, value=value)

    def limits(level: Level) -> Limits:
        low, high = share.limits(level)
        found = function(np.linspace(low, high, 9))
        return np.fmin.reduce(found) + 0 * low, np.fmax.reduce(found) + 0 * high

    return Bounds(value, share.method, limits)
