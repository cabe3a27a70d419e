"""How a group's estimate and that of other rows err together, when clusters have rows on both sides."""

from typing import Any

import numpy as np

from fourfold._core.arrays import Array, block_sum, quotient
from fourfold._formulas.cells import TableMetric
from fourfold._inference.tables import TableEstimates
from fourfold._summaries.table import ClusterCells


def of_tables(metric: TableMetric, own: TableEstimates, other: TableEstimates) -> Any:
    """For each of the `own` tables: with the same table of `other`, or with its only one."""
    ours, theirs = own.tables.by_cluster, other.tables.by_cluster
    if not (isinstance(ours, ClusterCells) and isinstance(theirs, ClusterCells)):
        return 0.0
    beside, slopes = theirs.totals, _slopes(metric, other)
    if theirs.tables == 1:
        beside = np.zeros((4, max(ours.cluster.max(), theirs.cluster.max(initial=0)) + 1))
        beside[:, theirs.cluster] = theirs.totals
        beside = beside[:, ours.cluster]
    own_slopes, other_slopes = _slopes(metric, own), np.broadcast_to(slopes, (4, ours.tables))

    def add_up(entries: slice) -> Array:
        table = ours.table[entries]
        a = (own_slopes.take(table, axis=1) * ours.totals[:, entries]).sum(0)
        b = (other_slopes.take(table, axis=1) * beside[:, entries]).sum(0)
        per_copy = a if ours.copies is None else a / ours.copies[ours.cluster[entries]]
        squares = a * per_copy
        return np.array(
            [np.bincount(table, each, ours.tables) for each in (per_copy * b, squares, squares * per_copy**2)]
        )

    sums = block_sum(add_up, len(ours.table))
    return _shrunk(np.einsum("it,ijt,jt->t", slopes, theirs.moments.products, slopes), *sums)


def _slopes(metric: TableMetric, estimates: TableEstimates) -> Array:
    """The metric's gradient in each cell, centred so that more cases of the same mix move nothing."""
    cells = estimates.tables.cells
    steps = 1e-5 * cells[:, None] * np.eye(4)[..., None]
    with np.errstate(all="ignore"):
        up, down = (metric.at(cells[:, None] + sign * steps, estimates.prevalence) for sign in (1, -1))
        slopes = np.nan_to_num((up - down) / (2e-5 * cells), posinf=0, neginf=0)
    return np.asarray(slopes - quotient((slopes * cells).sum(0), cells.sum(0)))


def _shrunk(other_variance: Any, covariance: Any, variance: Any, fourth: Any) -> Any:
    """The correlation. A positive one narrows the interval, so it is believed only as far as many clusters show it."""
    with np.errstate(all="ignore"):
        correlation, carriers = covariance / np.sqrt(variance * other_variance), variance**2 / fourth
        believed = np.where(correlation > 0, correlation * carriers / (carriers + 10), correlation)
    return np.clip(np.nan_to_num(believed, posinf=0, neginf=0), -1, 1)
