"""Long arrays of small whole numbers, checked and tallied in a single trip through memory."""

from collections.abc import Callable, Sequence
from math import prod

from fourfold._core.arrays import BLOCK, THREADED_FROM, Array, added, in_blocks
from fourfold._inputs.codes import as_bytes
from fourfold._inputs.series import Values
from fourfold._summaries.counting import counts


def tallied(columns: Sequence[Values]) -> tuple[list[Values], Array] | None:
    """The columns with one row for each combination, and how many rows each stands for.

    None unless all are plain integers, and later rows stay within the range that the first ones show.
    """
    arrays = [each.array for each in columns]
    if len(arrays[0]) < THREADED_FROM or any(
        each.missing is not None or each.array.dtype.kind not in "iu" for each in columns
    ):
        return None
    sizes = [max(int(array[:BLOCK].max()) + 1, 2) for array in arrays]
    if prod(sizes) > 255:
        return None

    def count(rows: slice) -> Array | None:
        keys = []
        for array, size in zip(arrays, sizes, strict=True):
            found = as_bytes(array[rows])
            if found is None or found[1] >= size:
                return None
            keys.append((found[0], size))
        return counts(keys)

    parts = in_blocks(count, len(arrays[0]), 4 * BLOCK)
    if any(part is None for part in parts):
        return None
    repeats = added(parts).reshape(sizes)
    codes = repeats.nonzero()
    return [column._replace(array=each) for column, each in zip(columns, codes, strict=True)], repeats[codes]


def first_position(column: Values, tally: Values) -> Callable[[int], str]:
    """From a row of the tally to where its value first stands in the column."""
    return lambda row: f"position {(column.array == tally.array[row]).argmax()}"
