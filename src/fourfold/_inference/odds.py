"""The score interval for an odds ratio (Miettinen and Nurminen 1985), and its repair at the smallest counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fourfold._core.scalars import maximum, minimum, where
from fourfold._inference.bounds import Level, Limits, crossing
from fourfold._inference.proportions import modified_wilson, wilson


def score_interval(cells: Sequence[Any], level: Level) -> Limits:
    tp, fp, fn, tn = cells
    # The upper limit is the inverse of the lower limit of the table with its columns swapped.
    return _lowest(tp, fp, fn, tn, level), 1 / _lowest(fn, tn, tp, fp, level)


def _lowest(a: Any, b: Any, c: Any, d: Any, level: Level) -> Any:
    total = a + b + c + d
    critical = level.z**2 * total / maximum(total - 1, total / 2)

    def accepted(moved: Any) -> Any:
        """With the margins fixed, each odds ratio moves some number of cases off the diagonal."""
        return moved**2 * (1 / (a - moved) + 1 / (b + moved) + 1 / (c + moved) + 1 / (d - moved)) <= critical

    farthest = minimum(minimum(a, d), critical + np.sqrt(critical * minimum(b, c)))
    moved = crossing(accepted, 0 * a, farthest, 40)
    return where(a * d == 0, 0 * total, (a - moved) * (d - moved) / ((b + moved) * (c + moved)))


def modified_score_interval(cells: Sequence[Any], level: Level) -> Limits:
    """The score interval dips where Wilson's does, so each rate's odds move it as far as they move that one."""
    tp, fp, fn, tn = cells
    low, high = score_interval(cells, level)
    for right, size in (tp, tp + fn), (tn, tn + fp):
        lower, higher = map(_odds_ratio, modified_wilson(right / size, size, level), wilson(right / size, size, level))
        low, high = low * lower, high * higher
    return low, high


def _odds_ratio(p: Any, other: Any) -> Any:
    return where(p == other, 1, p * (1 - other) / (other * (1 - p)))
