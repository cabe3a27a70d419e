"""Intervals for a proportion, and the number of independent cases that a design's proportion is worth."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fourfold._core.scalars import anywhere, maximum, minimum, quietly, where
from fourfold._inference.bounds import Level, Limits
from fourfold._summaries.table import Share

ProportionRule = Callable[[Any, Any, Level], Limits]


def wilson(p: Any, size: Any, level: Level) -> Limits:
    """Wilson (1927), in a form that is exact at 0 and 1."""
    pull = level.z**2 / size
    reach = pull / 2 + np.sqrt(pull * (p * (1 - p) + pull / 4))
    return p * p / (p + reach), 1 - (1 - p) ** 2 / (1 - p + reach)


def modified_wilson(p: Any, size: Any, level: Level) -> Limits:
    """Wilson's, with a Poisson limit where up to three cases make its coverage dip (Brown, Cai and DasGupta 2001)."""
    low, high = wilson(p, size, level)
    few = where(size <= 50 + 1e-9, 2 + 1e-9, 3 + 1e-9)
    if not anywhere((p * size <= few) | ((1 - p) * size <= few)):
        return low, high
    floor, ceiling = _poisson(p * size, size, few, level), 1 - _poisson((1 - p) * size, size, few, level)
    return minimum(low, floor), maximum(high, ceiling)


def _poisson(cases: Any, size: Any, few: Any, level: Level) -> Any:
    applies = (cases > 0) & (cases <= few)
    if not anywhere(applies):
        return np.inf
    from scipy.special import gammaincinv

    # NaN costs SciPy no time. Its ufuncs can crash the interpreter when given `where=`.
    return where(applies, gammaincinv(where(applies, cases, np.nan), level.alpha) / size, np.inf)


def _beta(p: Any, size: Any, level: Level, own: float, other: float) -> Limits:
    from scipy.special import betaincinv

    def lower(cases: Any, rest: Any) -> Any:
        return where(cases == 0, 0 * size, betaincinv(cases + own, rest + other, level.alpha / 2))

    return lower(p * size, (1 - p) * size), 1 - lower((1 - p) * size, p * size)


def clopper_pearson(p: Any, size: Any, level: Level) -> Limits:
    return _beta(p, size, level, 0, 1)


def jeffreys(p: Any, size: Any, level: Level) -> Limits:
    return _beta(p, size, level, 0.5, 0.5)


DEFAULT_RULE = "modified-wilson"
PROPORTION_RULES: dict[str, ProportionRule] = {
    DEFAULT_RULE: modified_wilson,
    "wilson": wilson,
    "clopper-pearson": clopper_pearson,
    "jeffreys": jeffreys,
}


def rule_name(interval: str) -> str:
    """The rule for proportions under the user's choice of interval."""
    return interval if interval in PROPORTION_RULES else DEFAULT_RULE


@quietly
def effective_size(share: Share, level: Level | None = None) -> Any:
    """The number of independent, equal cases that would tell as much. `level` allows for having few clusters."""
    if share.whole_squares is None or share.part_squares is None:
        return share.whole
    p, whole = share.part / share.whole, share.whole
    kish = whole**2 / share.whole_squares
    if share.by_cluster is None:
        scatter = share.part_squares * (1 - p) ** 2 + (share.whole_squares - share.part_squares) * p**2
        return where(p * (1 - p) > 0, minimum(kish, p * (1 - p) * whole**2 / scatter), kish)
    clusters, xx, xn, nn = share.by_cluster
    variance = clusters / (clusters - 1) * maximum(xx - 2 * p * xn + p * p * nn, 0) / whole**2
    size = where(clusters > 1, minimum(kish, steadied_size(p, variance, whole**2 / nn)), np.nan)
    return size if level is None else size * (level.z / level.t(clusters - 1)) ** 2


def steadied_size(p: Any, variance: Any, units: Any) -> Any:
    """p(1 − p)/variance, drawn toward the number of units where both are near 0 and their ratio says little."""
    return (p * (1 - p) + 0.25 / units) / (variance + 0.25 / units**2)
