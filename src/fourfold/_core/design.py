"""The design of a study: how its rows stand for cases."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, block_sum, dot, quotient


@dataclass(frozen=True, slots=True)
class Design:
    """A row may be one case or a tally of many. A field left as None has its plainest meaning."""

    size: int
    """The number of rows."""
    cases: Array | None = None
    """Cases in each row; None for one each."""
    weights: Array | None = None
    """The sum of the weights of a row's cases; None when the study has no weights."""
    squares: Array | None = None
    """The sum of their squares; None when a row's cases all weigh the same."""
    cluster: Array | None = None
    """Each row's cluster, as a code."""
    copies: Array | None = None
    """By cluster code: how many identical clusters the code's rows add up. None for one each."""
    repeats: Array | None = None
    """How many rows of the user's data each row adds up; None for one each."""
    unit: float = 1.0
    """What a weight of 1 here is in the user's own weights."""

    @property
    def plain(self) -> bool:
        """Whether the cases are independent and weigh the same."""
        return self.weights is None and self.cluster is None

    @property
    def bare(self) -> bool:
        """Whether, besides, each row is one case."""
        return self.plain and self.cases is None

    def take(self, rows: Array | slice) -> "Design":
        """The design of some rows, given as positions or a slice."""
        size = len(range(self.size)[rows]) if isinstance(rows, slice) else len(rows)
        cases, weights, squares, cluster = (
            None if each is None else each[rows] for each in (self.cases, self.weights, self.squares, self.cluster)
        )
        repeats = cases if self.repeats is self.cases else None if self.repeats is None else self.repeats[rows]
        return Design(size, cases, weights, squares, cluster, self.copies, repeats, self.unit)

    def case_counts(self) -> Array:
        return np.ones(self.size, np.int64) if self.cases is None else self.cases

    @property
    def amounts(self) -> Array | None:
        """What each row weighs in all, as it is stored; None for 1 each."""
        return self.cases if self.weights is None else self.weights

    def totals(self, rows: slice = slice(None)) -> Array:
        """What each row weighs in all."""
        source = self.amounts
        return np.ones(len(range(self.size)[rows])) if source is None else source[rows].astype(float, copy=False)

    def square_totals(self, rows: slice = slice(None)) -> Array:
        if self.squares is not None:
            return self.squares[rows]
        totals = self.totals(rows)
        if self.weights is None:
            return totals
        return totals * totals if self.cases is None else totals * totals / self.cases[rows]

    def case_count(self) -> int:
        return self.size if self.cases is None else int(self.cases.sum())

    def row_count(self) -> int:
        return self.size if self.repeats is None else int(self.repeats.sum())

    def total(self) -> float:
        return float(self.case_count() if self.weights is None else self.weights.sum())

    def sum_of(self, values: Array) -> Any:
        """The weighted sum of a value per case."""
        return block_sum(lambda rows: dot(self.totals(rows), values[rows]), self.size)

    def kish(self) -> float:
        """How many cases of equal weight hold as much information as these (Kish 1965)."""
        if self.weights is None:
            return float(self.case_count())
        return float(quotient(self.total() ** 2, block_sum(lambda rows: self.square_totals(rows).sum(), self.size)))

    def simplified(self) -> "Design":
        """Equal weights are no weights."""
        if self.weights is None or not self.size:
            return self
        cases = self.case_count()
        if self.kish() < cases * (1 - 1e-11):
            return self
        return replace(self, weights=None, squares=None, unit=self.unit * self.total() / cases)

    def reweighted(self, factors: Array) -> "Design":
        """The design with each row's weights multiplied by its factor."""
        return replace(self, weights=self.totals() * factors, squares=self.square_totals() * factors**2)

    def per_cluster(self, values: Array | None, clusters: int = 0) -> Array:
        """Sums by cluster code, scaled so that their products add up as if each copy of a cluster were listed.

        None stands for 1 in every row.
        """
        assert self.cluster is not None
        if self.copies is None:
            return np.bincount(self.cluster, values, minlength=clusters).astype(float, copy=False)
        return np.asarray(np.bincount(self.cluster, values, minlength=len(self.copies)) / np.sqrt(self.copies))

    def clusters_in(self, present: Array) -> float:
        """The number of clusters, from a mask over cluster codes."""
        return float(np.count_nonzero(present) if self.copies is None else self.copies[present].sum())

    def units(self) -> float:
        """The number of independent units: clusters where there are any, else cases."""
        if self.cluster is None:
            return float(self.case_count())
        return self.clusters_in(self.per_cluster(self.amounts) > 0)

    def variance(self, influence: Array) -> Any:
        """The variance of the weighted sum of a centred value per case. NaN with a single cluster."""
        if self.cluster is None:
            return block_sum(lambda rows: dot(self.square_totals(rows), influence[rows] ** 2), self.size)
        sums, clusters = self.per_cluster(self.totals() * influence), self.units()
        return dot(sums, sums) * clusters / (clusters - 1) if clusters > 1 else np.nan
