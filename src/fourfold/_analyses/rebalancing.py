"""Oversampling and undersampling: how many rows each class gets, and which."""

from typing import Literal

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, option

Method = Literal["oversample", "undersample"]
MOST_ROWS = 500_000_000


def target_sizes(sizes: Array, method: Method, ratio: float) -> Array:
    """Undersampling keeps the rarest class whole, and oversampling the commonest. `ratio` is majority per minority."""
    rarest, commonest = int(sizes.argmin()), len(sizes) - 1 - int(sizes[::-1].argmax())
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
    targets = np.maximum(sizes, goal) if oversample else np.minimum(sizes, goal)
    kept = commonest if oversample else rarest
    targets[kept] = sizes[kept]
    return np.asarray(targets)


def chosen_rows(classes: Array, sizes: Array, targets: Array, seed: int) -> Array:
    """Row positions in ascending order. Within a class, each row is taken equally often, give or take one."""
    random = np.random.default_rng(seed)
    times = (targets // sizes)[classes]
    members = np.split(np.argsort(classes, kind="stable"), np.cumsum(sizes)[:-1])
    for rows, extra in zip(members, (targets % sizes).tolist(), strict=True):
        times[random.choice(rows, extra, replace=False, shuffle=False)] += 1
    return np.repeat(np.arange(len(classes)), times)
