"""A few round scores in place of all the observed ones: a report stays small, and holds no patient's value."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from fourfold._analyses.curves import every_threshold
from fourfold._core.arrays import Array
from fourfold._summaries.ranking import Ranking

_TAIL = 0.002
_LARGEST = 1e300


def quantiles(ranking: Ranking, shares: Array) -> Array:
    """Each class's finite scores at these shares of its rows, as the user gave them, in ascending order."""
    found = []
    for side in ranking.sides:
        scores = side.scores
        if scores.dtype.kind == "f":
            largest = np.finfo(scores.dtype).max
            scores = scores[scores.searchsorted(-largest) : scores.searchsorted(largest, "right")]
        if len(scores):
            found.append(ranking.original(scores[np.rint(shares * (len(scores) - 1)).astype(np.intp)]).astype(float))
    return np.sort(np.concatenate(found).clip(-_LARGEST, _LARGEST)) if found else np.zeros(1)


def round_scores(ranking: Ranking, steps: int) -> tuple[Array, bool]:
    """Up to about this many round numbers that span all but the outliers, and whether they rise by factors."""
    marks = quantiles(ranking, np.linspace(_TAIL, 1 - _TAIL, 21))
    low, middle, high = marks[0], marks[len(marks) // 2], marks[-1]
    whole = ranking.sides[0].scores.dtype.kind != "f" or (np.all(marks == marks.round()) and high - low > 1)
    # Laboratory values often crowd the low end of a range that runs over several powers of ten.
    if low > 0 and middle - low < 0.05 * (high - low) and high > 100 * low and not ranking.are_probabilities:
        rounded = _to_digits(np.geomspace(low / 1.06, high * 1.06, steps), 2)
        return np.unique(np.maximum(rounded.round(), 1) if whole else rounded), True
    rough = max((high - low or abs(high) or 1) / steps, 1e-13 * max(abs(low), abs(high)), 1 if whole else 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 2.5, 5, 10) if each * power >= rough and (each, power) != (2.5, 1))
    return _to_digits(np.arange(math.floor(low / step), math.floor(high / step) + 2, dtype=float) * step, 15), False


def slider_scores(ranking: Ranking, steps: int) -> list[float]:
    """Round scores, with more of them wherever one step would pass a good part of a class."""
    even, _ = round_scores(ranking, steps)
    marks = quantiles(ranking, np.linspace(0.05, 0.95, steps // 4))
    step = even.searchsorted(marks, "right")
    crowded = marks[np.bincount(step)[step] >= 3]
    return sorted({*even.tolist(), *_to_digits(crowded, 1).clip(even[0], even[-1]).tolist()})


def cells_at(ranking: Ranking, thresholds: Iterable[Any]) -> Array:
    """The cells at each threshold, compared as `Ranking.calls` compares them."""
    kind = ranking.sides[0].scores.dtype
    if kind.kind == "f":
        with np.errstate(over="ignore"):
            cuts = np.array(list(thresholds), kind)
        beyond = np.zeros(len(cuts), bool)
    else:
        limits, to_whole = np.iinfo(kind), math.floor if ranking.lower else math.ceil
        wanted = [to_whole(min(max(each, -_LARGEST), _LARGEST)) for each in thresholds]
        cuts = np.array([min(max(each, limits.min), limits.max) for each in wanted], kind)
        beyond = np.array([each < limits.min if ranking.lower else each > limits.max for each in wanted], bool)
    ranked = ranking.original(cuts)
    order = np.argsort(ranked)
    cells = np.empty((4, len(cuts)))
    cells[:, order[::-1]] = every_threshold(ranking, ranked[order])[1](slice(None))
    cells[:, beyond] = np.array([0, 0, *ranking.totals])[:, None]
    return cells


def thinned(x: Array, y: Array, steps: int = 500) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The points of a line in the unit square that the eye can tell apart."""
    drawn = np.isfinite(x) & np.isfinite(y)
    x, y = x[drawn], y[drawn]
    length = np.cumsum(np.abs(np.diff(x, prepend=x[:1])) + np.abs(np.diff(y, prepend=y[:1])))
    stretch = np.floor(length * steps / max(2, length.max(initial=0)))
    new = np.diff(stretch, prepend=-1) > 0
    # Both ends of a jump stay, so that a corner is not cut.
    kept = new | np.append(np.diff(stretch) > 1, True)[: len(new)]
    return tuple(x[kept].tolist()), tuple(y[kept].tolist())


def _to_digits(values: Array, digits: int) -> Array:
    return np.array([float(f"{each:.{digits}g}") + 0.0 for each in values.tolist()])
