"""The bootstrap of a study's design. It draws from sums of rows, so its cost hardly grows with the data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fourfold._core.arrays import Array, in_parallel
from fourfold._core.design import Design
from fourfold._core.scalars import quietly
from fourfold._summaries.counting import Key
from fourfold._summaries.tally import renumbered, tally

# Beyond this many, clusters (or rows that cannot be added up) are dealt at random into as many hands, and the
# hands are drawn. That keeps the variance, and loses next to nothing.
MOST_UNITS = 4096
_BATCH = 250
_MOST_NUMBERS = 1 << 22


def draws(keys: Sequence[Key], design: Design, resamples: int, seed: int) -> Iterator[list[Array]]:
    """Batches of draws: for each key, the totals of its codes, with a row per draw. All keys share each draw."""
    dealing = np.random.default_rng(seed)
    codes, summed = (None, design) if design.cluster is not None else tally(keys, design)
    if codes is None or (summed.size > MOST_UNITS and design.cases is None):
        codes, summed = tally(keys, _dealt(design, dealing))
    unit = np.arange(summed.size) if summed.cluster is None else summed.cluster
    units = int(unit.max()) + 1
    if summed.cluster is None:
        copies = summed.case_counts()
    else:
        copies = np.ones(units, np.int64) if summed.copies is None else summed.copies
    totals = summed.totals() / copies[unit]
    spreaders = [_spreader(unit, len(copies), each, size, totals) for each, (_, size) in zip(codes, keys, strict=True)]
    batch = max(1, min(_BATCH, _MOST_NUMBERS // max(len(copies), *(size for _, size in keys))))

    def draw(start: int) -> list[Array]:
        random = np.random.default_rng([seed, start])
        times = random.multinomial(copies.sum(), copies / copies.sum(), min(batch, resamples - start)).astype(float)
        if summed.cluster is None and summed.squares is not None:
            times = _with_uneven_weights(times, summed, random)
        return [spread(times) for spread in spreaders]

    starts = range(0, resamples, batch)
    for first in range(0, len(starts), 2):
        yield from in_parallel(draw, starts[first : first + 2], 4 * batch * len(copies))


def _dealt(design: Design, random: "np.random.Generator") -> Design:
    """The design with clusters numbered from 0, and dealt into hands if there are too many."""
    if design.cluster is None:
        cluster, clusters = np.arange(design.size), design.size
    elif design.copies is not None:
        used, cluster = np.unique(design.cluster, return_inverse=True)
        return replace(design, cluster=cluster, copies=design.copies[used])
    else:
        cluster, clusters = renumbered(design.cluster)
    if clusters > MOST_UNITS:
        cluster = (random.permutation(clusters) % MOST_UNITS)[cluster]
    return replace(design, cluster=cluster)


def _spreader(unit: Array, units: int, codes: Array, size: int, totals: Array) -> Callable[[Array], Array]:
    """A function from how often each unit was drawn to the totals of the codes."""
    if units * size <= 1 << 16:
        dense = np.zeros((units, size))
        np.add.at(dense, (unit, codes), totals)
        return lambda times: times @ dense
    from scipy.sparse import csr_array

    sparse = csr_array((totals, (codes, unit)), shape=(size, units))
    return lambda times: np.ascontiguousarray((sparse @ times.T).T)


@quietly
def _with_uneven_weights(times: Array, summed: Design, random: "np.random.Generator") -> Array:
    """A cell keeps only the mean and variance of its weights, so their sum is drawn from the gamma with those."""
    spread = summed.square_totals() * summed.case_counts() / summed.totals() ** 2 - 1
    uneven = spread > 1e-9
    times[:, uneven] = random.gamma(times[:, uneven] / spread[uneven], spread[uneven])
    return times
