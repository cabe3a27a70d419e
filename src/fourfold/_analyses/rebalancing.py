"""Oversampling and undersampling: how many rows each class gets, and which."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, option

Method = Literal["oversample", "undersample"]
MOST_ROWS = 500_000_000
# Up to this many classes, comparing all rows with each is faster than sorting them.
_FEW = 8


def target_sizes(sizes: list[int], method: Method, ratio: float) -> list[int]:
    """Undersampling keeps the rarest class whole, and oversampling the commonest. `ratio` is majority per minority."""
    rarest, commonest = sizes.index(min(sizes)), len(sizes) - 1 - sizes[::-1].index(max(sizes))
    oversample = method == "oversample"
    goal = round(sizes[commonest] / ratio if oversample else sizes[rarest] * ratio)
    if (goal < sizes[rarest]) if oversample else (goal > sizes[commonest]):
        raise InputError(
            f"The rows have a ratio of {sizes[commonest] / sizes[rarest]:.4g} to 1 already, and rebalancing only "
            f"lowers it. Give a smaller {option('ratio')} than {ratio:g}."
        )
    if goal < 1 or (oversample and goal * (len(sizes) - 1) > MOST_ROWS):
        outcome = "leave a class without a row" if goal < 1 else f"make more than {MOST_ROWS:,} rows"
        raise InputError(f"A ratio of {ratio:g} would {outcome}. Give a larger {option('ratio')}.")
    targets = [max(size, goal) if oversample else min(size, goal) for size in sizes]
    kept = commonest if oversample else rarest
    targets[kept] = sizes[kept]
    return targets


def chosen_rows(classes: Array, sizes: list[int], targets: list[int], seed: int) -> Array:
    """Row positions in ascending order. Within a class, each row is taken equally often, give or take one."""
    random = np.random.default_rng(seed)
    shares = [*map(divmod, targets, sizes)]
    most = max(whole + bool(extra) for whole, extra in shares)
    times = np.zeros(len(classes), np.min_scalar_type(most))
    for rows, (whole, extra) in zip(_members(classes, sizes), shares, strict=True):
        if whole:
            times[rows] = whole
        if extra:
            times[rows[random.choice(len(rows), extra, replace=False, shuffle=False)]] = whole + 1
    return times.view(bool).nonzero()[0] if most == 1 else np.repeat(np.arange(len(classes)), times)


def _members(classes: Array, sizes: list[int]) -> Iterable[Array]:
    """The rows of each class."""
    if len(sizes) <= _FEW:
        return ((classes == k).nonzero()[0] for k in range(len(sizes)))
    return np.split(np.argsort(classes, kind="stable"), np.cumsum(sizes)[:-1])
