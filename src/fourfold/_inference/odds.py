"""The score interval for an odds ratio (Miettinen and Nurminen 1985), and its repair at the smallest counts."""

from typing import Any

import numpy as np

from fourfold._core.arrays import Array
from fourfold._inference.bounds import Level, Limits, crossing
from fourfold._inference.proportions import modified_wilson, wilson


def score_interval(cells: Array, level: Level) -> Limits:
    tp, fp, fn, tn = cells
    total = tp + fp + fn + tn
    # The upper limit is the inverse of the lower limit of the table with its columns swapped.
    a, b, c, d = np.array([[tp, fn], [fp, tn], [fn, tp], [tn, fp]])
    critical = level.z**2 * total / np.maximum(total - 1, total / 2)

    def accepted(moved: Any) -> Any:
        """With the margins fixed, each odds ratio moves some number of cases off the diagonal."""
        return moved**2 * (1 / (a - moved) + 1 / (b + moved) + 1 / (c + moved) + 1 / (d - moved)) <= critical

    farthest = np.minimum(np.minimum(a, d), critical + np.sqrt(critical * np.minimum(b, c)))
    moved = crossing(accepted, 0 * a, farthest, 40)
    lowest = np.where(a * d == 0, 0 * total, (a - moved) * (d - moved) / ((b + moved) * (c + moved)))
    return lowest[0], 1 / lowest[1]


def modified_score_interval(cells: Array, level: Level) -> Limits:
    """The score interval dips where Wilson's does, so each rate's odds move it as far as they move that one."""
    tp, fp, fn, tn = cells
    low, high = score_interval(cells, level)
    for right, size in (tp, tp + fn), (tn, tn + fp):
        plain, modified = (np.array(rule(right / size, size, level)) for rule in (wilson, modified_wilson))
        factors = np.where(plain == modified, 1, modified * (1 - plain) / (plain * (1 - modified)))
        low, high = low * factors[0], high * factors[1]
    return low, high
