"""Many rows, added up into one row per combination of codes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from fourfold._core.arrays import BLOCK, Array, blocks, dot, in_blocks
from fourfold._core.design import Design

Key = tuple[Array, int]
"""A code per row, and the number that all codes stay below."""


def tally(keys: Sequence[Key], design: Design) -> tuple[list[Array], Design]:
    """The combinations that occur, in order, and the design of their sums. Clusters are kept apart."""
    if design.cluster is None:
        return _occurring(keys, design)
    (cluster, *codes), summed = _occurring([(design.cluster, int(design.cluster.max(initial=0)) + 1), *keys], design)
    return codes, replace(summed, cluster=cluster)


def cell_sums(keys: Sequence[Key], design: Design) -> Design:
    """One row for every possible combination, empty ones too, with the last key counting fastest. No clusters."""
    cells = math.prod(size for _, size in keys)
    unweighted = design.weights is None and design.cases is None and design.repeats is None
    bits = unweighted and len(keys) <= 2 and all(size == 2 for _, size in keys)

    def add_up(rows: slice) -> list[Array]:
        if bits:
            return [count_bits([codes[rows] for codes, _ in keys])]
        if unweighted:
            return [counted(keys, rows)]
        if cells <= 4 and design.size > BLOCK and design.cases is None and design.repeats is None:
            return _masked_sums(_joint(keys, rows), cells, design.totals(rows), design.square_totals(rows))
        joint = _joint(keys, rows).astype(np.intp, copy=False)
        plain = np.bincount(joint, minlength=cells)
        sums = [plain if each is None else _whole_sums(joint, each[rows], cells) for each in wholes]
        if design.weights is not None:
            sums += [np.bincount(joint, each(rows), cells) for each in (design.totals, design.square_totals)]
        return sums

    wholes = design.cases, design.repeats
    # Each block fills a table of all cells, so a block must be long beside that.
    block = 4 * BLOCK if unweighted and cells < 2**8 else max(BLOCK, min(4 * cells, max(cells, -(-design.size // 2))))
    # Counting bits is over before a thread has started.
    parts = [*map(add_up, blocks(design.size, block))] if bits else in_blocks(add_up, design.size, block)
    sums = parts[0] if len(parts) == 1 else [reduce(np.add, each) for each in zip(*parts, strict=True)]
    cases, repeats, *weighed = sums * 2 if unweighted else sums
    weights, squares = weighed or (None, None)
    return Design(cells, cases, weights, squares, copies=design.copies, repeats=repeats, unit=design.unit)


def _occurring(keys: Sequence[Key], design: Design) -> tuple[list[Array], Design]:
    sizes = [size for _, size in keys]
    if math.prod(sizes) <= max(BLOCK, 2 * design.size):
        summed = cell_sums(keys, design)
        occurring = (summed.case_counts() > 0).nonzero()[0]
        return _apart(occurring, sizes), summed.take(occurring)
    joint, size = np.zeros(design.size, np.int64), 1
    for key in keys:
        if size * key[1] >= 2**62:
            joint, size = renumbered(joint)
        joint, size = joint * key[1] + key[0], size * key[1]
    joint, size = renumbered(joint)
    example = np.empty(size, np.intp)
    example[joint] = np.arange(design.size)
    return [codes[example] for codes, _ in keys], cell_sums([(joint, size)], design)


def _apart(joint: Array, sizes: list[int]) -> list[Array]:
    """What `unravel_index` gives, several times faster."""
    codes = []
    for size in sizes[:0:-1]:
        rest = joint // size
        codes.append(joint - rest * size)
        joint = rest
    return [joint, *codes[::-1]]


def renumbered(codes: Array) -> Key:
    """The codes as ranks among those that occur."""
    distinct, ranks = np.unique(codes, return_inverse=True)
    return ranks, len(distinct)


def _joint(keys: Sequence[Key], rows: slice) -> Array:
    cells = math.prod(size for _, size in keys)
    narrow = np.uint8 if cells < 2**8 else np.uint16 if cells < 2**16 else np.intp
    joint: Array = keys[0][0][rows].astype(narrow)
    for codes, size in keys[1:]:
        joint *= size
        joint += codes[rows].astype(narrow, copy=False)
    return joint


def counted(keys: Sequence[Key], rows: slice = slice(None)) -> Array:
    """The number of rows in every combination. Codes of one byte are counted two at a time."""
    joint, cells = _joint(keys, rows), math.prod(size for _, size in keys)
    if joint.itemsize > 1 or len(joint) < BLOCK or len(joint) % 2:
        return np.bincount(joint, minlength=cells)
    pairs = np.bincount(joint.view(np.uint16), minlength=256 * cells).reshape(cells, 256)[:, :cells]
    return np.asarray(pairs.sum(0) + pairs.sum(1))


def _masked_sums(joint: Array, cells: int, weights: Array, squares: Array) -> list[Array]:
    """With so few cells, `bincount` keeps waiting for its last addition to the same one."""
    masks = joint == np.arange(cells, dtype=joint.dtype)[:, None]
    counts, factors = np.array([np.count_nonzero(mask) for mask in masks]), masks.astype(float)
    return [counts, counts, dot(factors, weights), dot(factors, squares)]


def _whole_sums(joint: Array, values: Array, cells: int) -> Array:
    sums = np.zeros(cells, np.int64)
    np.add.at(sums, joint, values)
    return sums


def count_bits(columns: list[Array]) -> Array:
    """Counting on vector instructions, which is many times faster than `bincount`."""
    rows, first = len(columns[0]), np.count_nonzero(columns[0])
    if len(columns) == 1:
        return np.array([rows - first, first])
    second, both = (
        np.count_nonzero(columns[1]),
        np.count_nonzero(np.bitwise_and(*columns, dtype=np.uint8, casting="unsafe")),
    )
    return np.array([rows - first - second + both, second - both, first - both, both])
