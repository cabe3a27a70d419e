"""Averages over classes, for every metric of the fourfold table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from fourfold._core.arrays import Array, quotient
from fourfold._core.scalars import clip
from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.linear import UndefinedError
from fourfold._formulas.measures import Basis, ClassMetric, Measure, mean_of, of_sums
from fourfold._formulas.metric import Registry
from fourfold._formulas.table_metrics import F1, PRECISION, SENSITIVITY, SPECIFICITY
from fourfold._summaries.classes import ClassPairs, ClassRows, LabelSets
from fourfold._summaries.table import FN, FP, NEGATIVES, POSITIVES, TN, TP, CellSet, summed

_FOUND = (TP, FP, FN)
_NO_CLASS = "its formula gives 0/0 for every class"


@dataclass(frozen=True, kw_only=True, eq=False)
class Average(ClassMetric):
    base: TableMetric
    kind: str

    def given(self, argument: float) -> Self:
        return replace(super().given(argument), base=self.base.given(argument))


def counted_in(metric: TableMetric, cells: Array) -> tuple[Array, Array]:
    """What each table brings to an average, and whether it is in it.

    Where the predictions alone make a value undefined, it counts as no success: dodging a hard class never pays.
    """
    values = metric(cells)
    positives = summed(cells, POSITIVES) > 0
    dodged = positives & ((summed(cells, NEGATIVES) > 0) | (cells[TP] == 0))
    defined = ~np.isnan(values)
    used = (positives | (cells[FP] > 0)) & (defined | dodged)
    failure = metric.range[1] if metric.better == "lower" else clip(0, *metric.range)
    return np.where(used, np.where(defined, values, failure), 0), used


def _rests_on(metric: TableMetric) -> list[tuple[CellSet, CellSet]]:
    if metric.proportion:
        return [metric.proportion]
    return [((TP,), _FOUND)] if metric.shape == "f-score" else [((TP,), POSITIVES), ((TN,), NEGATIVES)]


def averaged(metric: TableMetric, rows: ClassRows, by_size: bool) -> Measure:
    own = counted_in(metric, rows.tables.cells)

    def terms(cells: Array) -> tuple[Array, Array]:
        values, used = own if cells is rows.tables.cells else counted_in(metric, cells)
        weights = used * (summed(cells, POSITIVES) if by_size else 1.0)
        return np.where(weights > 0, values, 0) * weights, weights

    def basis() -> Basis:
        weights = terms(rows.tables.cells)[1]
        return Basis(weights / weights.sum(), _rests_on(metric), None if metric is F1 else own[0])

    found = of_sums(rows, terms, quotient, _NO_CLASS)
    return replace(
        found, value=float(clip(found.value, *metric.range)), scale=metric.range, basis=basis, shape="counted"
    )


def _macro(metric: Average, rows: ClassRows) -> Measure:
    return averaged(metric.base, rows, by_size=False)


def _weighted(metric: Average, rows: ClassRows) -> Measure:
    found = averaged(metric.base, rows, by_size=True)
    is_accuracy = metric.base is SENSITIVITY and isinstance(rows, ClassPairs)
    return replace(found, right=rows.truth == rows.predicted, basis=None) if is_accuracy else found  # type: ignore[attr-defined]


def _micro(metric: Average, rows: ClassRows) -> Measure:
    base, cells = metric.base, rows.tables.cells
    occurring = summed(cells, _FOUND) > 0
    found = of_sums(
        rows, lambda cells: list(cells * occurring), lambda *pooled: base(pooled), base.why_undefined(cells @ occurring)
    )
    if isinstance(rows, ClassPairs):
        others, total = np.count_nonzero(occurring) - 1, rows.design.total()

        def of_accuracy(right: Any) -> Any:
            return base(total * np.array([right, 1 - right, 1 - right, np.maximum(others - 1 + right, 0)]))

        is_accuracy = base in (SENSITIVITY, PRECISION) or base.shape == "f-score"
        right = rows.truth == rows.predicted
        return replace(found, scale=base.range, right=right, of_share=None if is_accuracy else of_accuracy)

    def basis() -> Basis:
        sizes = occurring * np.min([summed(cells, whole) for _, whole in _rests_on(base)], axis=0)
        return Basis(sizes / sizes.sum() if sizes.any() else occurring / occurring.sum(), _rests_on(base))

    return replace(found, scale=base.range, basis=basis, shape="counted")


def _samples(metric: Average, rows: LabelSets) -> Measure:
    values, used = counted_in(metric.base, rows.row_cells)
    if not len(rows.entries.row):
        raise UndefinedError("no row has a label")
    return mean_of(rows, values, metric.range, used)


_KINDS: dict[str, tuple[Callable[..., Measure], str, str]] = {
    "macro": (_macro, "mean over classes of {}", "Each class is judged against the rest, and all count alike."),
    "micro": (
        _micro,
        "{} of the classes' tables added up",
        "The classes' tables are added up, so all cases count alike.",
    ),
    "weighted": (
        _weighted,
        "sum over classes of (actual cases × {}) / sum of actual cases",
        "Each class is judged against the rest, and counts by its number of actual cases.",
    ),
    "samples": (_samples, "mean over rows of {} among the row's labels", "Each row is judged over its own labels."),
}
AVERAGES: Registry[Average] = Registry("average")


def averages_of(base: TableMetric) -> list[Average]:
    found = []
    for kind, (measure, formula, meaning) in _KINDS.items():
        usual = base is F1 or (base in (SENSITIVITY, SPECIFICITY, PRECISION) and kind != "samples")
        first = (kind == "macro" and base is not SPECIFICITY) or (base is F1 and kind == "weighted")
        title = base.title if base.parameter else base.title.partition(" (")[0]
        found.append(
            Average(
                name=f"{base.name}_{kind}",
                aliases=tuple(f"{alias}_{kind}" for alias in base.aliases),
                title=f"{title}, {kind} average" if kind != "samples" else f"{title}, averaged over rows",
                meaning=f"{meaning} {title.replace('{}', '…')}: {base.meaning}",
                formula=formula.format(base.name),
                caution="A class in neither column is left out. One that is never predicted has a precision of 0."
                * (kind in ("macro", "weighted")),
                range=base.range,
                better=base.better,
                is_rate=base.is_rate,
                shown="on request" if not usual else "first" if first else "with all",
                parameter=base.parameter,
                measure=measure,
                needs="labels" if kind == "samples" else None,
                base=base,
                kind=kind,
            )
        )
    return found


for _base in TABLE_METRICS:
    for _average in averages_of(_base):
        AVERAGES.declare(_average)
