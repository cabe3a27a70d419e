"""How models of several classes or labels stand to each other on the same cases."""

import math

from fourfold._core.cache import Cache
from fourfold._formulas.cells import TableMetric
from fourfold._formulas.measures import ClassMetric
from fourfold._formulas.metric import Metric
from fourfold._inference.bounds import Bounds
from fourfold._inference.paired import PairedLabels
from fourfold._inference.paired_classes import PairedClasses
from fourfold._results.classes import OfOneClass
from fourfold._results.pairing import Models, Pairing, ScorePairing


class ClassPairing(Pairing):
    """The models keep their rows in one common order."""

    paired = True

    def _tabulated(self, models: Models, a: str, b: str, metric: OfOneClass, cache: Cache) -> PairedLabels:
        def work() -> PairedLabels:
            first, second = (models[name].estimates_for().rows for name in (a, b))
            cells = [each.cells_of(models[a].labels.index(metric.label)) for each in (first, second)]
            truth, calls = 1 - cells[0] % 2, [1 - each // 2 for each in cells]
            context = models[a].classes[metric.label].context
            return PairedLabels.of_rows(truth, calls[0], calls[1], first.design, context.policy, context.prevalence)

        return cache.fetch(("class", a, b, metric.label), work)

    def gap(self, models: Models, a: str, b: str, metric: Metric, cache: Cache) -> Bounds:
        first, second = models[a], models[b]
        value = first.estimate(metric).value - second.estimate(metric).value
        if math.isnan(value):
            return Bounds(value)
        if isinstance(metric, ClassMetric):
            return PairedClasses(first.estimates_for(metric), second.estimates_for(metric)).difference(metric)
        assert isinstance(metric, OfOneClass)
        if isinstance(metric.base, TableMetric):
            return self._tabulated(models, a, b, metric, cache).difference(metric.base, value)
        return ScorePairing().gap(
            {name: models[name].scores[metric.label] for name in (a, b)}, a, b, metric.base, Cache()
        )

    def mcnemar(self, models: Models, a: str, b: str, metric: Metric, cache: Cache) -> float | None:
        if isinstance(metric, ClassMetric):
            return PairedClasses(models[a].estimates_for(metric), models[b].estimates_for(metric)).mcnemar(metric)
        assert isinstance(metric, OfOneClass)
        base = metric.base
        return self._tabulated(models, a, b, metric, cache).mcnemar(base) if isinstance(base, TableMetric) else None
