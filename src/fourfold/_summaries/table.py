"""Fourfold tables, with what their intervals need to know about the study's design."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array, dot
from fourfold._core.design import Design
from fourfold._core.errors import InputError
from fourfold._summaries.tally import cell_sums

CELLS = ("tp", "fp", "fn", "tn")
TP, FP, FN, TN = range(4)
CellSet = tuple[int, ...]
POSITIVES: CellSet = (TP, FN)
NEGATIVES: CellSet = (FP, TN)
EVERYONE: CellSet = (TP, FP, FN, TN)


class ClusterSums(NamedTuple):
    """Over the clusters in a proportion's denominator, with totals x of the part and n of the whole."""

    clusters: Array
    xx: Array
    xn: Array
    nn: Array


class Share(NamedTuple):
    """A proportion: sums of weights, and of squared weights where the study has any. Numbers, or arrays of them."""

    part: Any
    whole: Any
    part_squares: Any = None
    whole_squares: Any = None
    by_cluster: ClusterSums | None = None


@dataclass(frozen=True)
class ClusterCells:
    """Each cluster's four totals in each table, as a sparse list.

    A cluster that is not listed for a table has its `background` there, or nothing.
    """

    cluster: Array
    table: Array
    totals: Array
    """Four rows, with a column per entry."""
    tables: int
    copies: Array | None
    background: Array | None = None
    """Four rows, with a column per cluster code."""

    @classmethod
    def of_rows(cls, cell: Array, design: Design, table: Array | None, tables: int) -> "ClusterCells":
        assert design.cluster is not None
        clusters = int(design.cluster.max(initial=0)) + 1
        entry = design.cluster if table is None else design.cluster * np.int64(tables) + table
        entries = np.arange(clusters * tables) if clusters * tables <= 2 * design.size else None
        if entries is None:
            entries, entry = np.unique(entry, return_inverse=True)
        totals = np.bincount(cell * np.int64(len(entries)) + entry, design.amounts, 4 * len(entries))
        cluster = entries // tables
        return cls(
            cluster, entries - cluster * tables, totals.reshape(4, -1).astype(float, copy=False), tables, design.copies
        )

    @cached_property
    def moments(self) -> "ClusterMoments":
        products, patterns = self._moments(self.totals, self.cluster, self.table, self.tables)
        if self.background is not None:
            codes = np.arange(self.background.shape[1])
            everywhere = self._moments(self.background, codes, np.zeros_like(codes), 1)
            replaced = self._moments(self.background[:, self.cluster], self.cluster, self.table, self.tables)
            products, patterns = products + everywhere[0] - replaced[0], patterns + everywhere[1] - replaced[1]
        # A code that no row has is no cluster.
        patterns[0] = 0
        return ClusterMoments(products, patterns)

    def _moments(self, totals: Array, cluster: Array, table: Array, tables: int) -> tuple[Array, Array]:
        copies = None if self.copies is None else self.copies[cluster]
        scaled = totals if copies is None else totals / copies
        if tables == 1:
            products = dot(totals[:, None], scaled)[..., None]
        else:
            products = np.array([[np.bincount(table, a * b, tables) for b in scaled] for a in totals])
        pattern = sum((each > 0).view(np.uint8) << cell for cell, each in enumerate(totals))
        return products, np.bincount(pattern * np.int64(tables) + table, copies, 16 * tables).reshape(16, tables)

    def select(self, table: int) -> "ClusterCells":
        listed = np.flatnonzero(self.table == table)
        return replace(self, cluster=self.cluster[listed], table=0 * listed, totals=self.totals[:, listed], tables=1)

    def rows(self, table: int) -> tuple[Array, Design]:
        """One table's cells, cluster by cluster."""
        listed = self.table == table
        cluster, totals = self.cluster[listed], self.totals[:, listed]
        if self.background is not None:
            everyone = self.background.copy()
            everyone[:, cluster] = totals
            cluster, totals = np.arange(everyone.shape[1]), everyone
        cell, entry = np.nonzero(totals)
        return cell, Design(len(cell), weights=totals[cell, entry], cluster=cluster[entry], copies=self.copies)


@cache
def _patterns_with(cells: CellSet) -> Array:
    return ((np.arange(16) & sum(1 << cell for cell in cells)) > 0).astype(float)


class ClusterMoments(NamedTuple):
    """All that intervals need of the clusters, short of the bootstrap. A saved result keeps only this."""

    products: Array
    """Sums over clusters of the products of two cells: 4 × 4 for each table."""
    patterns: Array
    """The number of clusters with each of the 16 patterns of filled cells, for each table."""

    def clusters_with(self, cells: CellSet) -> Any:
        """The number of clusters that have any of these cells filled."""
        return _patterns_with(cells) @ self.patterns

    def select(self, table: int) -> "ClusterMoments":
        return ClusterMoments(self.products[..., [table]], self.patterns[:, [table]])


@dataclass(frozen=True)
class Tables:
    """Any number of tables. Each array has a row per cell, in the order of `CELLS`, and a column per table."""

    cases: Array
    cells: Array
    """Sums of weights, as floats."""
    squares: Array | None = None
    """Sums of squared weights; None when the study has no weights."""
    by_cluster: ClusterCells | ClusterMoments | None = None
    unit: float = 1.0

    def __len__(self) -> int:
        return int(self.cells.shape[1])

    @classmethod
    def of_counts(cls, tp: float, fp: float, fn: float, tn: float) -> "Tables":
        cases = np.array([[tp], [fp], [fn], [tn]])
        return cls(cases, cases.astype(float))

    @classmethod
    def of_rows(cls, cell: Array, design: Design, table: Array | None = None, tables: int = 1) -> "Tables":
        """From each row's cell, and the table that it belongs to."""
        keys = [(cell, 4)] if table is None else [(cell, 4), (table, tables)]
        summed = cell_sums(keys, design)
        by_cluster = None if design.cluster is None else ClusterCells.of_rows(cell, design, table, tables)
        squares = None if summed.squares is None else summed.squares.reshape(4, tables)
        cases, cells = summed.case_counts().reshape(4, tables), summed.totals().reshape(4, tables)
        return cls(cases, cells, squares, by_cluster, design.unit)

    def select(self, table: int) -> "Tables":
        """One of the tables."""
        if len(self) == 1:
            return self
        squares = None if self.squares is None else self.squares[:, [table]]
        by_cluster = self.by_cluster and self.by_cluster.select(table)
        return Tables(self.cases[:, [table]], self.cells[:, [table]], squares, by_cluster, self.unit)

    def rests(self) -> "Tables":
        """For each table, the sum of all the others."""
        by_cluster = self.by_cluster
        if isinstance(by_cluster, ClusterMoments):
            raise InputError(
                "A saved result keeps no clusters, so groups cannot be compared anew. Evaluate the data again."
            )
        if by_cluster is not None:
            whole = np.array([np.bincount(by_cluster.cluster, cell) for cell in by_cluster.totals])
            by_cluster = replace(by_cluster, totals=whole[:, by_cluster.cluster] - by_cluster.totals, background=whole)
        squares = None if self.squares is None else _others(self.squares)
        return Tables(_others(self.cases), _others(self.cells), squares, by_cluster, self.unit)

    @cached_property
    def plain(self) -> bool:
        """Whether the cases are independent and weigh the same."""
        return self.squares is None and self.by_cluster is None

    @property
    def cluster_moments(self) -> ClusterMoments | None:
        return self.by_cluster.moments if isinstance(self.by_cluster, ClusterCells) else self.by_cluster

    def squeezed(self, sums: Array) -> Array:
        """Sums with a last axis over the tables, without it where there is one: single numbers are far quicker."""
        return sums[..., 0] if self.cells.shape[1] == 1 else sums

    def share(self, part: CellSet, whole: CellSet) -> Share:
        """The proportion that some cells make up of some more."""
        cells = self.squeezed(self.cells)
        if self.plain:
            return Share(summed(cells, part), summed(cells, whole))
        squares, sums = cells if self.squares is None else self.squeezed(self.squares), None
        if (moments := self.cluster_moments) is not None:
            moments = ClusterMoments(*map(self.squeezed, moments))
            of_part, of_whole = summed(moments.products, part), summed(moments.products, whole)
            products = summed(of_part, part), summed(of_part, whole), summed(of_whole, whole)
            sums = ClusterSums(moments.clusters_with(whole), *products)
        return Share(summed(cells, part), summed(cells, whole), summed(squares, part), summed(squares, whole), sums)

    def rows(self, table: int) -> tuple[Array, Design]:
        """One table as rows, for drawing from it."""
        if isinstance(self.by_cluster, ClusterCells):
            return self.by_cluster.rows(table)
        cell = np.flatnonzero(self.cases[:, table])
        if self.squares is None:
            return cell, Design(len(cell), self.cases[cell, table])
        return cell, Design(len(cell), *(each[cell, table] for each in (self.cases, self.cells, self.squares)))


def cell_of(truth: Array, predicted: Array) -> Array:
    """Each row's position in `CELLS`, from classes of 0 and 1."""
    return np.asarray(3 - truth.astype(np.uint8, copy=False) - 2 * predicted.astype(np.uint8, copy=False))


def summed(cells: Any, which: CellSet) -> Any:
    total = cells[which[0]]
    for cell in which[1:]:
        total = total + cells[cell]
    return total


def _others(sums: Array) -> Array:
    """Added up from both sides: subtracting from the total would leave rounding errors in empty cells."""
    rest = np.zeros_like(sums)
    rest[:, 1:] += np.cumsum(sums[:, :-1], axis=1)
    rest[:, :-1] += np.cumsum(sums[:, :0:-1], axis=1)[:, ::-1]
    return rest
