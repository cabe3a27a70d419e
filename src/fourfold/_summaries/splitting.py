"""Columns parted into the positives' rows and the negatives', and put together again."""

from collections.abc import Callable, Sequence

import numpy as np

from fourfold._core.arrays import BLOCK, THREADED_FROM, Array, blocks, in_blocks
from fourfold._summaries.ordering import run_starts, sorted_with_order

Pair = tuple[Array, Array]
"""Of the positives, then of the negatives."""
_PROBE = 8192


def _in_parts(positive: Array, work: Callable[[slice, int, Array, slice], object]) -> None:
    """`work` on each block of rows and each class: where in the block its rows are, and where in the class."""
    size = 2 * BLOCK
    before = np.cumsum([0, *(np.count_nonzero(positive[rows]) for rows in blocks(len(positive), size))]).tolist()

    def both(rows: slice) -> None:
        start, stop = before[rows.start // size : rows.start // size + 2]
        work(rows, 0, positive[rows].nonzero()[0], slice(start, stop))
        work(rows, 1, (~positive[rows]).nonzero()[0], slice(rows.start - start, rows.stop - stop))

    in_blocks(both, len(positive), size)


def split_by_class(positive: Array, columns: Sequence[Array]) -> list[Pair]:
    """For each column, copies of the positives' and of the negatives' values, in their order."""
    if len(positive) <= BLOCK:
        return [(column.compress(positive), column.compress(~positive)) for column in columns]
    positives = np.count_nonzero(positive)
    pairs = [(np.empty(positives, each.dtype), np.empty(len(each) - positives, each.dtype)) for each in columns]

    def copy(rows: slice, side: int, places: Array, part: slice) -> None:
        for column, pair in zip(columns, pairs, strict=True):
            column[rows].take(places, out=pair[side][part], mode="clip")

    _in_parts(positive, copy)
    return pairs


def rejoined(positive: Array, pair: Sequence[Array]) -> Array:
    """The column that `split_by_class` would part into these two."""
    column = np.empty(len(positive), pair[0].dtype)
    _in_parts(positive, lambda rows, side, places, part: column[rows].__setitem__(places, pair[side][part]))
    return column


def has_few_values(values: Array) -> bool:
    """Whether a column is long and, to judge by rows from all over it, repeats the same few values."""
    return len(values) >= THREADED_FROM and len(np.unique(values[:: len(values) // _PROBE])) <= _PROBE // 8


def tallied_by_class(positive: Array, values: Array) -> list[tuple[Array, Array]]:
    """For the positives and the negatives: their distinct values in ascending order, and how often each occurs."""

    def of_block(rows: slice) -> list[tuple[Array, Array]]:
        found = []
        for mask in positive[rows], ~positive[rows]:
            own = values[rows].compress(mask)
            own.sort()
            starts = run_starts(own)
            found.append((own[starts], np.diff(starts, append=len(own))))
        return found

    tallies = []
    for parts in zip(*in_blocks(of_block, len(values), 4 * BLOCK), strict=True):
        distinct, cases = map(np.concatenate, zip(*parts, strict=True))
        ranked, order = sorted_with_order(distinct)
        starts = run_starts(ranked)
        tallies.append((ranked[starts], np.add.reduceat(cases[order], starts)))
    return tallies
