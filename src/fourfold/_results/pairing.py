"""How the models of a comparison stand to each other: on the same cases, or on different ones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from fourfold._core import wording
from fourfold._core.cache import Cache
from fourfold._core.estimate import Note
from fourfold._formulas.cells import TableMetric
from fourfold._formulas.metric import Metric
from fourfold._formulas.score_metrics import ScoreMetric
from fourfold._formulas.table_metrics import PREVALENCE
from fourfold._inference.bounds import Bounds
from fourfold._inference.mover import independent
from fourfold._inference.paired import PairedLabels
from fourfold._inference.paired_scores import PairedScores
from fourfold._summaries.labels import worst_case
from fourfold._summaries.rows import GroupedRows, Rows

Models = Mapping[str, Any]


class Pairing:
    """Results from different cases. Subclasses are for models that saw the same cases."""

    paired: ClassVar[bool] = False

    def gap(self, models: Models, a: str, b: str, metric: Metric, cache: Cache) -> Bounds:
        """a − b. The cache is the comparison's own."""
        return independent(models[a].cautious_bounds(metric), models[b].cautious_bounds(metric))

    def mcnemar(self, models: Models, a: str, b: str, metric: Metric, cache: Cache) -> float | None:
        return None

    def within(self, group: int) -> "Pairing":
        return self

    def class_sizes(self, models: Models) -> Mapping[str, int]:
        sizes = [_all_cases(model) for model in models.values()]
        return sizes[0] if self.paired else {name: sum(each.get(name, 0) for each in sizes) for name in sizes[0]}

    def smallest_classes(self, models: Models) -> Mapping[str, int]:
        sizes = [model.class_sizes for model in models.values() if model.cases]
        return {name: min(each.get(name, 0) for each in sizes) for name in (sizes[0] if sizes else ())}

    def notes(self, models: Models) -> Iterator[Note]:
        if any(getattr(model, "indeterminate", None) for model in models.values()):
            yield Note("worst-case", "The differences count every indeterminate result as wrong.")
        sides = {(model.context.positive, model.context.negative) for model in models.values()}
        if any(positive == negative for positive, _ in sides for _, negative in sides):
            yield Note(
                "positives-differ",
                "One result's positive class is another's negative, so their rates mean different things.",
            )
        if not self.paired and all(PREVALENCE.name in model for model in models.values()):
            shares = [model.estimate(PREVALENCE).value for model in models.values()]
            if max(shares) > 1.1 * min(shares):
                yield Note(
                    "prevalences-differ",
                    f"Prevalence runs from {wording.percent(min(shares))} to {wording.percent(max(shares))}, which by "
                    "itself changes accuracy, precision, NPV and F1. State one prevalence to compare those fairly.",
                )


def _all_cases(model: Any) -> Mapping[str, int]:
    unclear = getattr(model, "indeterminate", None)
    sizes: Mapping[str, int] = (unclear.worst_case if unclear else model).class_sizes
    return sizes


class SavedPairing(Pairing):
    """Models that saw the same cases, opened from a file that keeps their differences but not the cases."""

    paired = True

    def gap(self, models: Models, a: str, b: str, metric: Metric, cache: Cache) -> Bounds:
        value = super().gap(models, a, b, metric, cache).value
        return Bounds(value, reason="no interval: a saved comparison keeps only the differences that it showed")


class _PairedTables(Pairing):
    paired = True

    def _tabulated(self, models: Models, a: str, b: str) -> PairedLabels:
        raise NotImplementedError

    def _labels(self, models: Models, a: str, b: str, cache: Cache) -> PairedLabels:
        return cache.fetch(("labels", a, b), lambda: self._tabulated(models, a, b))

    def gap(self, models: Models, a: str, b: str, metric: Metric, cache: Cache) -> Bounds:
        assert isinstance(metric, TableMetric)
        first, second = (models[name].cautious_value(metric) for name in (a, b))
        return self._labels(models, a, b, cache).difference(metric, first - second)

    def mcnemar(self, models: Models, a: str, b: str, metric: Metric, cache: Cache) -> float | None:
        return self._labels(models, a, b, cache).mcnemar(metric) if isinstance(metric, TableMetric) else None


@dataclass(frozen=True)
class LabelPairing(_PairedTables):
    rows: Rows
    by_group: GroupedRows | None = None

    def _tabulated(self, models: Models, a: str, b: str) -> PairedLabels:
        rows, context = self.rows, models[a].context
        first, second = (worst_case(rows.truth, rows.outputs[name]) for name in (a, b))
        return PairedLabels.of_rows(rows.truth, first, second, rows.design, context.policy, context.prevalence)

    def within(self, group: int) -> "LabelPairing":
        assert self.by_group is not None
        return LabelPairing(self.by_group.member(group))


class ScorePairing(_PairedTables):
    """The models' rankings keep their rows in one common order."""

    def _tabulated(self, models: Models, a: str, b: str) -> PairedLabels:
        ranking, context = models[a].ranking, models[a].context
        first, second = (
            np.concatenate(models[n].ranking.calls(models[n].threshold.value)).view(np.uint8) for n in (a, b)
        )
        return PairedLabels.of_rows(
            ranking.truth(), first, second, ranking.joined_design(), context.policy, context.prevalence
        )

    def gap(self, models: Models, a: str, b: str, metric: Metric, cache: Cache) -> Bounds:
        if not isinstance(metric, ScoreMetric):
            return super().gap(models, a, b, metric, cache)
        return cache.fetch(("scores", a, b), lambda: PairedScores(models[a].estimates, models[b].estimates)).difference(
            metric
        )
