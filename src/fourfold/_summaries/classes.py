"""What is kept of a study of several classes or labels: for each row, the classes in which it is no true negative."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from fourfold._core.arrays import Array, quotient
from fourfold._core.cache import Cache
from fourfold._core.design import Design
from fourfold._summaries.table import FN, FP, TN, TP, ClusterCells, Tables, cell_of
from fourfold._summaries.tally import cell_sums, renumbered, tally


class Entries(NamedTuple):
    """A row is listed at most once for a class, with the cell of that class's table that it falls in."""

    row: Array
    label: Array
    cell: Array


@dataclass(frozen=True)
class ClassRows(ABC):
    design: Design
    classes: int
    cache: Cache = field(default_factory=Cache, init=False, repr=False, compare=False)

    @property
    @abstractmethod
    def entries(self) -> Entries: ...

    @abstractmethod
    def take(self, rows: Array) -> Self: ...

    def merged(self) -> Self:
        """The same study in as few rows as possible. Its rows no longer line up with another model's."""
        return self

    def centred(self, values: Array) -> Array:
        """A value for each row, less its mean."""
        return np.asarray(values - self.design.sum_of(values) / self.design.total())

    @cached_property
    def step(self) -> float:
        """What the jackknife leaves out: one case, or with other designs an infinitely small share."""
        return float(self.design.plain and 1 < self.design.case_count() < 10**8)

    @cached_property
    def places(self) -> Array:
        """Each entry's position in the flattened cells of `tables`."""
        return np.asarray(self.entries.cell.astype(np.intp) * self.classes + self.entries.label)

    def cells_of(self, label: int) -> Array:
        """Each row's cell in one class's table."""
        row, labels, cell = self.entries
        cells, listed = np.full(self.design.size, TN, np.uint8), labels == label
        cells[row[listed]] = cell[listed]
        return cells

    @cached_property
    def tables(self) -> Tables:
        """Each class against the rest."""
        design, row = self.design, self.entries.row
        cases = np.zeros((4, self.classes), np.int64)
        np.add.at(cases.reshape(-1), self.places, design.case_counts()[row])
        cases[TN] = design.case_count() - cases.sum(0)

        def sums(values: Array) -> Array:
            found = np.bincount(self.places, values[row], cases.size).astype(float).reshape(4, -1)
            return _with_the_rest(found, values.sum(), cases[TN] > 0)

        cells, squares = cases.astype(float), None
        if design.weights is not None:
            cells, squares = sums(design.totals()), sums(design.square_totals())
        return Tables(cases, cells, squares, None if design.cluster is None else self._by_cluster(), design.unit)

    def _by_cluster(self) -> ClusterCells:
        design, (row, label, cell) = self.design, self.entries
        assert design.cluster is not None
        pair, pairs = renumbered(design.cluster[row].astype(np.int64) * self.classes + label)
        example = np.zeros(pairs, np.intp)
        example[pair] = np.arange(len(pair))
        cluster, rows = design.cluster[row[example]], np.bincount(design.cluster)
        background = np.zeros((4, len(rows)))
        background[TN] = np.bincount(design.cluster, design.totals())
        totals = np.bincount(cell.astype(np.intp) * pairs + pair, design.totals()[row], 4 * pairs).astype(float)
        totals = _with_the_rest(totals.reshape(4, pairs), background[TN, cluster], np.bincount(pair) < rows[cluster])
        return ClusterCells(cluster, label[example].astype(np.intp), totals, self.classes, design.copies, background)

    def drawn_cells(self, totals: Array) -> Array:
        """The cells by draw and class, from the rows' totals in each draw."""
        from scipy.sparse import csr_array

        row = self.entries.row
        spread = csr_array((np.ones(len(row)), (self.places, row)), shape=(4 * self.classes, self.design.size))
        cells = np.asarray(spread @ totals.T).reshape(4, self.classes, -1).swapaxes(1, 2)
        whole = totals.sum(1, keepdims=True)
        return _with_the_rest(cells, whole, whole - cells.sum(0) > 1e-13 * whole)

    def restated(self, totals: Array) -> Array:
        """The totals of rows drawn as they were counted, reweighted as these rows are."""
        return totals

    @property
    def as_counted(self) -> Self:
        return self


def _with_the_rest(cells: Array, whole: Any, any_left: Array) -> Array:
    """Fills in the true negatives. Where there are none, subtracting would leave rounding errors."""
    cells[TN] = np.where(any_left, np.maximum(whole - cells.sum(0), 1e-17 * whole), 0)
    return cells


@dataclass(frozen=True)
class ClassPairs(ClassRows):
    """Each row has one actual class and one predicted."""

    truth: Array
    predicted: Array
    counted: "ClassPairs | None" = field(default=None, kw_only=True)
    """The rows before their classes were reweighted to stated shares."""

    @cached_property
    def entries(self) -> Entries:
        wrong = self.truth != self.predicted
        erring = np.flatnonzero(wrong)
        return Entries(
            np.concatenate([np.arange(self.design.size), erring]),
            np.concatenate([self.truth, self.predicted[erring]]),
            np.concatenate([np.where(wrong, FN, TP), np.full(len(erring), FP)]),
        )

    def take(self, rows: Array) -> Self:
        design = self.design.take(rows).simplified()
        return replace(self, design=design, truth=self.truth[rows], predicted=self.predicted[rows])

    def merged(self) -> Self:
        (truth, predicted), design = tally([(self.truth, self.classes), (self.predicted, self.classes)], self.design)
        return replace(self, design=design, truth=truth, predicted=predicted)

    @cached_property
    def actual(self) -> Array:
        """What each actual class weighs."""
        return cell_sums([(self.truth, self.classes)], self.design).totals()

    def at_shares(self, shares: Array) -> Self:
        """The rows with each class that occurs reweighted to a share."""
        factors = quotient(shares * self.actual.sum(), self.actual)
        return replace(self, design=self.design.reweighted(factors[self.truth]), counted=self)

    @property
    def as_counted(self) -> Any:
        return self.counted or self

    def centred(self, values: Array) -> Array:
        """Stated shares are known, so each class then has its own mean."""
        if self.counted is None:
            return super().centred(values)
        means = quotient(np.bincount(self.truth, self.design.totals() * values, self.classes), self.actual)
        return np.asarray(values - means[self.truth])

    def restated(self, totals: Array) -> Array:
        if self.counted is None:
            return totals
        drawn = np.array([np.bincount(self.truth, each, self.classes) for each in totals])
        restated = totals * quotient(self.actual, drawn)[:, self.truth]
        # A draw that lacks a class cannot stand for the population.
        return np.where(np.isnan(restated.sum(1, keepdims=True)), np.nan, restated)

    def confusions(self) -> "ClassPairs":
        """One row for each filled cell of the matrix."""
        return replace(self, design=replace(self.design, cluster=None, copies=None)).merged()


@dataclass(frozen=True)
class LabelSets(ClassRows):
    """Each row has any number of actual labels and of predicted ones."""

    marks: Any
    """A sparse array of rows by labels: 1 where a label is actual, plus 2 where it is predicted."""

    @classmethod
    def of(cls, truth: Any, predicted: Any, design: Design) -> "LabelSets":
        """From two sparse arrays of 0 and 1."""
        return cls(design, truth.shape[1], truth + 2 * predicted)

    @cached_property
    def entries(self) -> Entries:
        marks = self.marks
        row = np.repeat(np.arange(self.design.size), np.diff(marks.indptr))
        return Entries(row, marks.indices, cell_of(marks.data & 1, marks.data >> 1))

    def take(self, rows: Array) -> Self:
        return replace(self, design=self.design.take(rows).simplified(), marks=self.marks[rows])

    @cached_property
    def row_cells(self) -> Array:
        """Each row's own table, over its labels."""
        rows, (row, _, cell) = self.design.size, self.entries
        cells = np.bincount(cell.astype(np.intp) * rows + row, minlength=4 * rows).reshape(4, rows).astype(float)
        cells[TN] = self.classes - cells.sum(0)
        return cells
