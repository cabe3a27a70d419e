"""How many rows have each combination of codes."""

import math
from collections.abc import Sequence

import numpy as np

from fourfold._core.arrays import BLOCK, Array, added, block_sum, blocks

Key = tuple[Array, int]
"""A code per row, and the number that all codes stay below."""


def combinations(keys: Sequence[Key]) -> int:
    return math.prod([size for _, size in keys])


def joint_codes(keys: Sequence[Key], rows: slice = slice(None)) -> Array:
    """Each row's combination as one narrow code, with the last key counting fastest."""
    joint: Array = keys[0][0][rows]
    if len(keys) > 1:
        cells = combinations(keys)
        joint = joint.astype(np.uint8 if cells < 2**8 else np.uint16 if cells < 2**16 else np.intp)
    for codes, size in keys[1:]:
        joint *= size
        joint += codes[rows].astype(joint.dtype, copy=False)
    return joint


def block_for(cells: int, rows: int) -> int:
    """Each block fills a table of all cells, so a block must be long beside that."""
    return max(2 * BLOCK, min(4 * cells, max(cells, -(-rows // 2))))


def counts(keys: Sequence[Key]) -> Array:
    """The number of rows in every combination, empty ones too."""
    size = len(keys[0][0])
    if _are_bits(keys):
        # Counting bits is over before a thread has started.
        return np.asarray(added([count_bits([codes[rows] for codes, _ in keys]) for rows in blocks(size, 4 * BLOCK)]))
    cells = combinations(keys)
    return np.asarray(block_sum(lambda rows: _counted(joint_codes(keys, rows), cells), size, block_for(cells, size)))


def _are_bits(keys: Sequence[Key]) -> bool:
    return len(keys) <= 2 and keys[0][1] == keys[-1][1] == 2


def count_bits(columns: Sequence[Array]) -> Array:
    """`counts` for one or two columns of 0 and 1. Vector instructions make it many times faster than `bincount`."""
    rows, first = len(columns[0]), np.count_nonzero(columns[0])
    if len(columns) == 1:
        return np.array([rows - first, first])
    second = np.count_nonzero(columns[1])
    both = np.count_nonzero(np.bitwise_and(columns[0], columns[1], dtype=np.uint8, casting="unsafe"))
    return np.array([rows - first - second + both, second - both, first - both, both])


def _counted(joint: Array, cells: int) -> Array:
    """Codes of one byte are counted two at a time."""
    if joint.itemsize > 1 or len(joint) < BLOCK or len(joint) % 2 or cells > 256:
        return np.bincount(joint, minlength=cells)
    two_codes = np.ascontiguousarray(joint).view(np.uint16)
    pairs = np.bincount(two_codes, minlength=256 * cells).reshape(cells, 256)[:, :cells]
    return np.asarray(pairs.sum(0) + pairs.sum(1))
