"""A class's share on one side of the cut, as the cut passes each of its scores."""

from collections.abc import Callable

import numpy as np

from fourfold._core.arrays import Array
from fourfold._summaries.ordering import run_starts
from fourfold._summaries.ranking import Side
from fourfold._summaries.table import ClusterSums, Share


def running_shares(side: Side, from_top: bool) -> tuple[Array, Callable[[slice], Share]]:
    """The distinct scores from one end, and the shares of the class that have been passed at some of them."""
    way = slice(None, None, -1 if from_top else 1)
    scores, design = side.scores[way], side.design.take(way)
    ends = np.append(run_starts(scores)[1:], len(scores))[: len(scores)] - 1
    weights = design.totals()

    def running(values: Array) -> Array:
        return np.asarray(np.cumsum(values)[ends])

    part = running(weights)
    if design.plain or not len(scores):
        return scores[ends], lambda steps: Share(part[steps], part[-1])
    squares = running(design.square_totals())
    if design.cluster is None:
        return scores[ends], lambda steps: Share(part[steps], part[-1], squares[steps], squares[-1])
    # Passing a row of weight w raises its cluster's squared total from x² to (x + w)².
    totals = np.bincount(design.cluster, weights)
    order = np.argsort(design.cluster, kind="stable")
    reached = np.empty(len(weights))
    reached[order] = np.cumsum(weights[order]) - (np.cumsum(totals) - totals)[design.cluster[order]]
    per_copy = weights if design.copies is None else weights / design.copies[design.cluster]
    xx, xn = running(per_copy * (2 * reached - weights)), running(per_copy * totals[design.cluster])
    clusters = np.array(design.units())
    return scores[ends], lambda steps: Share(
        part[steps], part[-1], squares[steps], squares[-1], ClusterSums(clusters, xx[steps], xn[steps], xn[-1])
    )
