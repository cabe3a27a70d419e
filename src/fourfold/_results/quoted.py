"""The result of a test that is known only by its quoted rates."""

import math
from collections.abc import Iterator

import numpy as np

from fourfold._core.errors import InputError
from fourfold._core.estimate import Estimate, Note
from fourfold._formulas.cells import TableMetric, at_prevalence
from fourfold._formulas.metric import Metric
from fourfold._formulas.table_metrics import (
    SENSITIVITY,
    SPECIFICITY,
)
from fourfold._inference.bounds import Bounds
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult, Counts
from fourfold._results.context import Context
from fourfold._results.entries import Record, entries, labels_entry
from fourfold._summaries.labels import LabelSummary
from fourfold._summaries.table import Tables


class QuotedResult(BinaryResult):
    """A test known only by its quoted rates. There are no cases, so there are no counts and no intervals."""

    def __init__(self, context: Context, sensitivity: float, specificity: float) -> None:
        cells = np.array([[sensitivity], [1 - specificity], [1 - sensitivity], [specificity]]) * 500
        super().__init__(context, LabelSummary(Tables(np.zeros((4, 1), np.int64), cells)))

    @property
    def counts(self) -> Counts:
        raise InputError("Quoted rates have no counts. For whole people at the prevalence, see `frequencies`.")

    @property
    def as_counted(self) -> None:
        return None

    def bounds(self, metric: Metric) -> Bounds:
        assert isinstance(metric, TableMetric)
        if self.context.prevalence is None and metric.depends_on_prevalence:
            return Bounds(math.nan, reason="it depends on the prevalence, and none was given")
        value = super().value(metric)
        reason = metric.why_undefined(self.estimates.cells[:, 0]) if math.isnan(value) else None
        return Bounds(value, reason=reason or "no interval: quoted rates come without their cases")

    def _estimate(self, metric: Metric) -> Estimate:
        return Result._estimate(self, metric)

    def value(self, metric: TableMetric) -> float:
        return float(self.bounds(metric).value)

    def worked(self, metric: Metric) -> list[str]:
        from fourfold._results.documents.working import worked_on_cells

        assert isinstance(metric, TableMetric)
        if math.isnan(self.value(metric)):
            return []
        cells, frequencies = self.estimates.cells[:, 0], self.frequencies
        if frequencies is None:
            return worked_on_cells(metric, cells, "those of 500 positives and 500 negatives")
        cells = at_prevalence(cells, self.context.prevalence) * (frequencies.people / cells.sum())
        return worked_on_cells(metric, cells.round(9), f"those of {frequencies.people:,} people")

    def _own_notes(self) -> Iterator[Note]:
        return (note for note in super()._own_notes() if note.code != "few-cases")

    def _details(self) -> Record:
        found = {**labels_entry(self.context), "metrics": entries(self.metrics)}
        found["quoted"] = {metric.name: self.value(metric) for metric in (SENSITIVITY, SPECIFICITY)}
        if frequencies := self.frequencies:
            found["natural_frequencies"] = frequencies.to_dict()
        return found
