"""Sorting and searching long arrays of scores, faster than `argsort` and `searchsorted` do."""

from typing import Literal

import numpy as np

from fourfold._core.arrays import BLOCK, THREADED_FROM, Array, ends, filled, in_blocks, in_parallel, thread_count

_SIGN = np.uint64(1 << 63)


def sort_in_place(*arrays: Array) -> None:
    """Sorts each array, with the work shared evenly among the threads."""
    rows = sum(map(len, arrays))
    threads = thread_count() if rows >= THREADED_FROM else 1
    shares: list[list[Array]] = [[] for _ in range(threads)]
    start = 0
    for array in arrays:
        # Cut the array where the threads' equal shares of all rows end.
        cuts = [min(max(rows * thread // threads - start, 0), len(array)) for thread in range(threads + 1)]
        for share, first, last in zip(shares, cuts, cuts[1:], strict=False):
            if first < last < len(array):
                array[first:].partition(last - first)
            share.append(array[first:last])
        start += len(array)
    in_parallel(lambda share: list(map(np.ndarray.sort, share)), shares, rows)


def gathered(values: Array, order: Array) -> Array:
    """`values[order]`, on several threads."""
    if len(order) <= BLOCK:
        return values.take(order)
    found = np.empty(len(order), values.dtype)
    in_blocks(lambda rows: values.take(order[rows], out=found[rows], mode="clip"), len(order))
    return found


def sorted_with_order(values: Array) -> tuple[Array, Array]:
    """The values in ascending order, and where each came from.

    The row number rides in the low bits of an integer key that sorts like the value. Values too close for the
    remaining bits to tell apart are put right afterwards.
    """
    size = len(values)
    if size < 1024:
        order = values.argsort()
        return values[order], order
    low, high = _ordered_bits(np.array(ends(values), values.dtype))
    row_bits = (size - 1).bit_length()
    spare = 64 - int(high - low).bit_length()
    row_mask = np.uint64((1 << row_bits) - 1)
    keys = np.empty(size, np.uint64)

    def pack(rows: slice) -> None:
        block = _ordered_bits(values[rows])
        block -= low
        block <<= np.uint64(min(spare, 63))
        block &= ~row_mask
        np.bitwise_or(block, np.arange(rows.start, rows.stop, dtype=np.uint64), out=keys[rows])

    in_blocks(pack, size)
    sort_in_place(keys)
    ranked, order = np.empty(size, values.dtype), np.empty(size, np.int32 if size < 2**31 else np.int64)

    def unpack(rows: slice) -> None:
        order[rows] = places = (keys[rows] & row_mask).view(np.int64)
        values.take(places, out=ranked[rows], mode="clip")

    in_blocks(unpack, size)
    wrong = np.flatnonzero(ranked[1:] < ranked[:-1])
    if len(wrong):
        crowds = np.unique(keys[wrong] & ~row_mask)
        starts = keys.searchsorted(crowds)
        lengths = keys.searchsorted(crowds | row_mask, "right") - starts
        crowded = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        right = crowded[ranked[crowded].argsort()]
        order[crowded], ranked[crowded] = order[right], ranked[right]
    return ranked, order


def _ordered_bits(values: Array) -> Array:
    """A new array of unsigned integers in the order of the values."""
    if values.dtype.kind == "u":
        return values.astype(np.uint64)
    if values.dtype.kind == "i":
        return np.asarray(values.astype(np.int64).view(np.uint64) ^ _SIGN)
    # Adding zero turns -0.0 into 0.0.
    bits: Array = np.add(values, 0.0, dtype=np.float64).view(np.int64)
    bits ^= (bits >> 63) | np.int64(-(2**63))
    return bits.view(np.uint64)


def run_starts(ranked: Array) -> Array:
    """Where each distinct value first stands in a sorted array."""
    new = np.empty(len(ranked), bool)
    new[:1] = True
    np.not_equal(ranked[1:], ranked[:-1], out=new[1:])
    return new.nonzero()[0]


def positions(haystack: Array, needles: Array, side: Literal["left", "right"] = "left") -> Array:
    """`searchsorted` for sorted needles: each block of them is looked up in its own short stretch."""
    if len(needles) <= 4096:
        return haystack.searchsorted(needles, side)
    found = np.empty(len(needles), np.intp)

    def look_up(rows: slice) -> None:
        block = needles[rows]
        start, stop = haystack.searchsorted(block[[0, -1]], side)
        np.add(haystack[start:stop].searchsorted(block, side), start, out=found[rows])

    in_blocks(look_up, len(needles), 4096)
    return found


def position_ranges(haystack: Array, needles: Array) -> tuple[Array, Array]:
    """`positions` on the left and on the right. They are one array when no needle is in the haystack."""
    left = positions(haystack, needles)
    if not len(haystack):
        return left, left
    found = filled(lambda rows: haystack.take(left[rows], mode="clip") == needles[rows], len(needles), bool)
    if not found.any():
        return left, left

    def right(rows: slice) -> Array:
        # Most ties are with a single value, which saves the search.
        block, after = needles[rows], left[rows] + found[rows]
        longer = (haystack.take(after, mode="clip") == block).nonzero()[0]
        after[longer] = positions(haystack, block[longer], "right")
        return np.asarray(after)

    return left, filled(right, len(needles), np.intp)
