"""Intervals built from those of their parts: the method of variance estimates recovery (Zou and Donner 2008)."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.scalars import maximum, where
from fourfold._inference.bounds import Bounds, Level, Limits


class Part(NamedTuple):
    value: Any
    low: Any
    high: Any


def mover(function: Callable[..., Any], parts: Sequence[Part]) -> Limits:
    """Moves each independent part to its limits in turn, and adds the falls and the rises in squares."""
    values = [part.value for part in parts]
    centre = function(*values)
    falls = rises = 0.0
    for k, part in enumerate(parts):
        one, other = (function(*values[:k], limit, *values[k + 1 :]) - centre for limit in (part.low, part.high))
        unknown = 0 * (part.low + part.high)
        falls = falls + np.fmin(np.fmin(one, other), 0) ** 2 + unknown
        rises = rises + np.fmax(np.fmax(one, other), 0) ** 2 + unknown
    return centre - np.sqrt(falls), centre + np.sqrt(rises)


def ratio(top: Part, bottom: Part) -> Limits:
    """The ratio of two independent proportions (Donner and Zou 2012)."""

    def lowest(top: Part, bottom: Part) -> Any:
        product, a = top.value * bottom.value, top.low * (2 * top.value - top.low)
        root = np.sqrt(product**2 - a * bottom.high * (2 * bottom.value - bottom.high))
        return where(a == 0, 0 * bottom.high, a / (product + root))

    return lowest(top, bottom), 1 / lowest(bottom, top)


def difference(a: Part, b: Part, correlation: Any = 0.0) -> Limits:
    """a − b. Without correlation this is Newcombe's (1998) square-and-add."""

    def reach(one: Any, other: Any) -> Any:
        return np.sqrt(maximum(one**2 + other**2 - 2 * correlation * one * other, 0))

    gap = a.value - b.value
    low, high = gap - reach(a.value - a.low, b.high - b.value), gap + reach(a.high - a.value, b.value - b.low)
    # Around an infinite estimate only the limits themselves are left to go by.
    return where(low != low, a.low - b.high, low), where(high != high, a.high - b.low, high)


def independent(a: Bounds, b: Bounds, correlation: Any = 0.0) -> Bounds:
    """The difference between results from different cases. They are correlated only if they share clusters."""
    with np.errstate(invalid="ignore"):
        value = np.subtract(a.value, b.value)
    if "none" in (a.method, b.method):
        return Bounds(value, reason=a.reason or b.reason)

    def limits(level: Level) -> Limits:
        return difference(Part(a.value, *a.at(level)), Part(b.value, *b.at(level)), correlation)

    return Bounds(value, "newcombe", limits, a.reason or b.reason)
