"""Many rows, added up into one row per combination of codes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fourfold._core.arrays import BLOCK, Array, block_sum, dot
from fourfold._core.design import Design
from fourfold._summaries.counting import Key, block_for, combinations, counts, joint_codes


def tally(keys: Sequence[Key], design: Design) -> tuple[list[Array], Design]:
    """The combinations that occur, in order, and the design of their sums. Clusters are kept apart."""
    if design.cluster is None:
        return _occurring(keys, design)
    (cluster, *codes), summed = _occurring([(design.cluster, int(design.cluster.max(initial=0)) + 1), *keys], design)
    return codes, replace(summed, cluster=cluster)


def cell_sums(keys: Sequence[Key], design: Design) -> Design:
    """One row for every possible combination, empty ones too, with the last key counting fastest. No clusters."""
    cells = combinations(keys)
    cases = whole_sums(keys, design.cases)
    repeats = cases if design.repeats is design.cases else whole_sums(keys, design.repeats)
    weights, squares = (None, None) if design.weights is None else _weighed(keys, design)
    return Design(cells, cases, weights, squares, copies=design.copies, repeats=repeats, unit=design.unit)


def whole_sums(keys: Sequence[Key], numbers: Array | None) -> Array:
    """The exact sum, in every combination, of a whole number per row; None stands for 1 each."""
    if numbers is None:
        return counts(keys)
    sums = np.zeros(combinations(keys), np.int64)
    np.add.at(sums, joint_codes(keys), numbers)
    return sums


def _weighed(keys: Sequence[Key], design: Design) -> Array:
    """The sums of weights and of their squares in every combination."""
    cells = combinations(keys)

    def add_up(rows: slice) -> Array:
        joint, columns = joint_codes(keys, rows), (design.totals(rows), design.square_totals(rows))
        if cells > 4 or design.size <= BLOCK:
            joint = joint.astype(np.intp, copy=False)
            return np.array([np.bincount(joint, each, cells) for each in columns], float)
        # With so few cells, `bincount` keeps waiting for its last addition to the same one.
        masks = (joint == np.arange(cells, dtype=joint.dtype)[:, None]).astype(float)
        return np.array([dot(masks, each) for each in columns])

    return np.asarray(block_sum(add_up, design.size, block_for(cells, design.size)))


def _occurring(keys: Sequence[Key], design: Design) -> tuple[list[Array], Design]:
    if combinations(keys) <= max(BLOCK, 2 * design.size):
        summed = cell_sums(keys, design)
        occurring = (summed.case_counts() > 0).nonzero()[0]
        return _apart(occurring, keys), summed.take(occurring)
    if design.amounts is None and design.repeats is None and combinations(keys) < 2**62:
        occurring, cases = np.unique(joint_codes(keys), return_counts=True)
        summed = Design(len(cases), cases, copies=design.copies, repeats=cases, unit=design.unit)
        return _apart(occurring, keys), summed
    joint, size = np.zeros(design.size, np.int64), 1
    for key in keys:
        if size * key[1] >= 2**62:
            joint, size = renumbered(joint)
        joint, size = joint * key[1] + key[0], size * key[1]
    joint, size = renumbered(joint)
    example = np.empty(size, np.intp)
    example[joint] = np.arange(design.size)
    return [codes[example] for codes, _ in keys], cell_sums([(joint, size)], design)


def _apart(joint: Array, keys: Sequence[Key]) -> list[Array]:
    """What `unravel_index` gives, several times faster."""
    codes = []
    for _, size in keys[:0:-1]:
        rest = joint // size
        codes.append(joint - rest * size)
        joint = rest
    return [joint, *codes[::-1]]


def renumbered(codes: Array) -> Key:
    """The codes as ranks among those that occur."""
    distinct, ranks = np.unique(codes, return_inverse=True)
    return ranks, len(distinct)
