"""A metric of several classes on one study: its value, and what any interval for it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from fourfold._core.arrays import Array, dot, quotient
from fourfold._core.scalars import clip, quietly
from fourfold._formulas.linear import UndefinedError
from fourfold._formulas.metric import Metric
from fourfold._summaries.classes import ClassRows
from fourfold._summaries.table import CellSet

Terms = Callable[[Array], Sequence[Any]]
"""From cells along the first axis and classes along the last, some numbers for each class."""
_EACH_CELL = np.eye(4)[..., None]


class Basis(NamedTuple):
    """The cases that an average over classes rests on."""

    weights: Array
    """Each class's share in the average."""
    proportions: Sequence[tuple[CellSet, CellSet]]
    """A class's value is known as well as the least certain of these."""
    values: Array | None = None
    """Each class's value, where it varies as a proportion does."""


class Working(NamedTuple):
    """A formula with a study's numbers put in."""

    pattern: str
    numbers: Sequence[float]


def mean_over_classes(values: Array, sizes: Array | None) -> Working:
    """Of many classes, only the first few and the last are written."""
    places = list(range(len(values))) if len(values) <= 8 else [*range(6), -1]
    terms = ["{}" if sizes is None else "{} × {}"] * len(places)
    if len(places) < len(values):
        terms.insert(-1, "…")
    numbers = values[places] if sizes is None else np.column_stack([sizes, values])[places].ravel()
    return Working(f"({' + '.join(terms)}) / {{}}", [*numbers, len(values) if sizes is None else sizes.sum()])


@dataclass(frozen=True)
class Measure:
    value: float
    influence: Callable[[], Array]
    """For each row, the fall in the value when one of its cases is left out, or per unit of weight."""
    scale: tuple[float, float]
    """The ends between which the value behaves like a proportion."""
    drawn: Callable[[Array], Array] | None = None
    """The value in each bootstrap draw, from the rows' totals."""
    basis: Callable[[], Basis] | None = None
    """None where all cases count alike."""
    shape: Literal["counted", "smooth"] = "smooth"
    """A counted metric is never surer than a proportion of its cases would be."""
    right: Array | None = None
    """Where the metric depends only on the share of rows that are right: which rows are."""
    of_share: Callable[[Any], Any] | None = None
    """The metric from that share, if it is not the share itself."""
    working: Working | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassMetric(Metric):
    measure: Callable[[Any, Any], Measure]
    """Takes the metric and the rows. Raises `UndefinedError` where there is no value."""
    needs: Literal["classes", "order", "labels", "scores", "probabilities"] | None = None
    """None for a metric of several classes and of several labels alike."""


def mean_of(rows: ClassRows, values: Array, scale: tuple[float, float], used: Array | None = None) -> Measure:
    """The mean of a value per row, over the rows that are `used`."""
    totals = rows.design.totals()
    counts = np.ones(len(totals)) if used is None else used.astype(float)
    whole = dot(totals, counts)
    if not whole:
        raise UndefinedError("its formula gives 0/0 in every row")
    weighed = counts * values
    summed, unit = dot(totals, weighed), rows.design.unit
    value = float(clip(summed / whole, *scale))
    return Measure(
        value,
        lambda: counts * (values - value) / (whole - rows.step * (whole > 1)),
        scale,
        lambda drawn: quotient(dot(drawn, weighed), dot(drawn, counts)),
        right=values if values.dtype == bool and used is None else None,
        working=Working("{} / {}", (summed * unit, whole * unit)),
    )


def of_sums(rows: ClassRows, terms: Terms, combine: Callable[..., Any], undefined: str) -> Measure:
    """A function of sums over the classes.

    Leaving a case out takes a true negative from every class but the few that its row is listed for. So the whole
    jackknife costs one pass over the classes and one over the rows.
    """
    cells = rows.tables.cells

    @quietly
    def computed(cells: Array) -> Any:
        return combine(*(each.sum(-1) for each in terms(cells)))

    @quietly
    def influence() -> Array:
        steps = np.where(cells > 0, -1.0 if rows.step else _small_steps(cells), 0)
        share = rows.step or 1e-7 * rows.design.total()
        sums = []
        for before, after in zip(terms(cells), terms(cells[:, None] + _EACH_CELL * steps), strict=True):
            falls = np.where(steps != 0, (after - before) / steps, 0)
            listed = np.bincount(rows.entries.row, (falls - falls[-1]).take(rows.places), rows.design.size)
            sums.append(before.sum() - share * (falls[-1].sum() + listed))
        without = combine(*sums)
        # A metric that a single case keeps defined owes all its value to that case.
        return np.asarray((value - np.where(np.isnan(without), 0, without)) / share)

    value = float(computed(cells))
    if value != value:
        raise UndefinedError(undefined)
    return Measure(value, influence, (0.0, 1.0), lambda drawn: computed(rows.drawn_cells(drawn)))


def _small_steps(cells: Array) -> Array:
    """For each cell, a step that is small beside it, or if it is nearly empty, beside its table's least margin."""
    margins = cells[[0, 1, 0, 2]] + cells[[2, 3, 1, 3]]
    return np.asarray(1e-7 * np.maximum(cells, np.where(margins > 0, margins, np.inf).min(0)))
