"""Metrics that are formulas over the four cells: how they are computed, and what follows from a formula."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from fourfold._core import wording
from fourfold._core.arrays import Array
from fourfold._core.scalars import clip, quietly
from fourfold._formulas.expression import Expression
from fourfold._formulas.metric import Metric, Registry
from fourfold._summaries.table import CELLS, FN, FP, NEGATIVES, POSITIVES, TN, TP, CellSet, summed

_CELL_NAMED = {name: cell for cell, name in enumerate(CELLS)}
_MARGINS = {
    POSITIVES: "no case is actually positive",
    NEGATIVES: "no case is actually negative",
    (TP, FP): "no case was predicted positive",
    (FN, TN): "no case was predicted negative",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class TableMetric(Metric):
    """Its `formula` is over TP, FP, FN, TN, its parameter, and metrics declared before it."""

    shape: Literal["any", "f-score", "ratio", "odds"] = "any"
    """Shapes that have an interval of their own. A proportion is recognised from its formula."""
    function: Callable[..., Any] | None = None
    """Computes the metric from tp, fp, fn and tn, where `formula` only describes it."""

    @cached_property
    def expression(self) -> Expression:
        return Expression(self.formula)

    @quietly
    def __call__(self, cells: Any) -> Any:
        """The value for cells along the first axis: one table, or one per threshold, class, group or draw."""
        return clip(self._computed(cells), *self.range)

    def _computed(self, cells: Any) -> Any:
        if self.function is not None:
            return self.function(**dict(zip(CELLS, cells, strict=True)))
        return self.expression({name: self.term(name, cells) for name in self.expression.names})

    def term(self, name: str, cells: Any) -> Any:
        """The value of one name in the formula."""
        if name in _CELL_NAMED:
            return cells[_CELL_NAMED[name]]
        if self.parameter and name == self.parameter.name:
            return self.argument
        return TABLE_METRICS[name]._computed(cells)

    @cached_property
    def proportion(self) -> tuple[CellSet, CellSet] | None:
        """The cells of the part and of the whole, if the metric is a proportion."""
        fraction = None if self.function else self.expression.as_fraction()
        if fraction is None or not set(fraction[0]) < set(fraction[1]) <= set(CELLS):
            return None
        part, whole = (tuple(sorted(map(CELLS.index, names))) for names in fraction)
        return (part, whole) if all(len(set(each)) == len(each) for each in (part, whole)) else None

    @cached_property
    def depends_on_prevalence(self) -> bool:
        tables = np.array([[37.0, 5], [11, 41], [7, 19], [53, 3]])
        return not np.allclose(self(tables), self(at_prevalence(tables, 0.0123)), rtol=1e-9, atol=0, equal_nan=True)

    def at(self, cells: Any, prevalence: float | None) -> Any:
        """The value in a population with this prevalence, or as counted."""
        return self(
            at_prevalence(cells, prevalence) if prevalence is not None and self.depends_on_prevalence else cells
        )

    def why_undefined(self, cells: Array) -> str:
        empty = [margin for margin in _MARGINS if summed(cells, margin) == 0]
        if self.proportion and self.proportion[1] in empty:
            empty = [self.proportion[1]]
        return wording.joined([_MARGINS[margin] for margin in empty]) or "its formula gives 0/0 for this table"


TABLE_METRICS: Registry[TableMetric] = Registry("table")


def from_rates(prevalence: Any, sensitivity: Any, specificity: Any, total: Any = 1.0) -> Array:
    """The cells of a table with these rates."""
    positives, negatives = total * prevalence, total * (1 - prevalence)
    cells = (
        positives * sensitivity,
        negatives * (1 - specificity),
        positives * (1 - sensitivity),
        negatives * specificity,
    )
    return np.array(np.broadcast_arrays(*cells) if np.ndarray in map(type, cells) else cells)


@quietly
def at_prevalence(cells: Any, prevalence: Any) -> Array:
    """The cells with each class reweighted to a prevalence. The total stays."""
    tp, fp, fn, tn = np.asarray(cells)
    total, actual, other = tp + fp + fn + tn, tp + fn, fp + tn
    positives, negatives = total * prevalence, total * (1 - prevalence)
    return np.array(
        [positives * (tp / actual), negatives * (fp / other), positives * (fn / actual), negatives * (tn / other)]
    )
