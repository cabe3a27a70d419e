"""Long arrays of small whole numbers, checked and tallied in a single trip through memory."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from fourfold._core.arrays import BLOCK, THREADED_FROM, Array, in_blocks
from fourfold._inputs.columns import Columns, Labels
from fourfold._inputs.series import Values
from fourfold._summaries.tally import count_bits, counted


def tallied(columns: Sequence[Values], names: Sequence[str]) -> Columns | None:
    """None unless all are plain integers, and later rows stay within the range that the first ones show."""
    arrays = [each.array for each in columns]
    plain = all(each.missing is None and each.dictionary is None and each.array.dtype.kind in "iu" for each in columns)
    if not plain or len(arrays[0]) < THREADED_FROM:
        return None
    sizes = [max(int(array[:BLOCK].max()) + 1, 2) for array in arrays]
    if prod(sizes) > 255:
        return None

    binary = sizes == [2, 2]

    def count(rows: slice) -> Array | None:
        keys = []
        for array, size in zip(arrays, sizes, strict=True):
            bits, codes = np.bitwise_or.reduce(array[rows]), array[rows].astype(np.uint8)
            if not 0 <= bits <= 255 or (bits >= size and codes.max() >= size):
                return None
            keys.append((codes, size))
        return count_bits([codes for codes, _ in keys]) if binary else counted(keys)

    parts = in_blocks(count, len(arrays[0]), BLOCK if binary else 2 * BLOCK)
    if any(part is None for part in parts):
        return None
    counts = np.sum(np.array(parts), axis=0).reshape(sizes)
    codes = counts.nonzero()
    found = zip(names, codes, sizes, arrays, strict=True)
    labels = [Labels(name, each.astype(np.uint8), range(size), _place(array)) for name, each, size, array in found]
    return Columns(labels, counts[codes])


def _place(array: Array) -> Callable[[int], str]:
    return lambda code: f"position {(array == code).argmax()}"
