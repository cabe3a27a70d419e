"""A value whose interval is known at every level of confidence, and the p-value that follows from that."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.estimate import Estimate
from fourfold._core.scalars import anywhere, clip, maximum, minimum, quietly, single, where

Limits = tuple[Any, Any]
NO_VARIANCE = "no interval: its variance cannot be estimated from so few independent cases or clusters"
_SMALLEST_Z, _LARGEST_Z = 1e-9, 37.0
_MOST_SECANTS = 16


class Level(NamedTuple):
    """A level of confidence, or an array of them: the two-sided tail and its normal quantile."""

    alpha: Any
    z: Any

    @classmethod
    def of_z(cls, z: Any) -> "Level":
        from scipy.special import ndtr

        return cls(2 * ndtr(-z), z)

    def t(self, freedom: Any) -> Any:
        """Student's quantile in place of the normal one. NaN without a degree of freedom."""
        if not anywhere(np.logical_not(freedom > 10_000 * maximum(self.z**2 / 4, 1))):
            # Fisher's expansion, good to 1e-11 here, saves loading SciPy.
            z, square = self.z, self.z**2
            return z + z * ((square + 1) / 4 + (5 * square**2 + 16 * square + 3) / 96 / freedom) / freedom
        from scipy.special import stdtrit

        return abs(stdtrit(where(freedom > 0, freedom, np.nan), maximum(self.alpha / 2, 1e-100)))


@cache
def level_of(confidence: float) -> Level:
    return Level(1 - confidence, -NormalDist().inv_cdf((1 - confidence) / 2))


def no_limits(level: Level) -> Limits:
    return math.nan, math.nan


@dataclass(frozen=True)
class Bounds:
    """One value, or an array with one for each table."""

    value: Any
    method: str = "none"
    limits: Callable[[Level], Limits] = no_limits
    reason: str | None = None
    """Why the value, or else the interval, is undefined where it is."""

    @quietly
    def at(self, level: Level) -> Limits:
        """The limits, which always hold the value, and are NaN where it is."""
        low, high = self.limits(level)
        return minimum(low, self.value), maximum(high, self.value)

    def estimate(self, level: Level) -> Estimate:
        low, high = self.at(level)
        return estimate_of(single(self.value), single(low), single(high), self.method, self.reason)

    @quietly
    def touching(self, target: float, level: Level) -> Any:
        """The z at which the interval just reaches the target: a bracketed secant search from the given level."""
        value = np.asarray(self.value, float)[()]
        above = value > target

        def room(level: Level) -> Any:
            low, high = self.at(level)
            return where(above, low - target, target - high)

        found, last = room(level), abs(value - target)
        unknown, open_ = found != found, (found == found) & (value != target)
        z, last_z, inside, outside = (np.float64(each) for each in (level.z, 0, 0, np.inf))
        for step in range(80):
            inside, outside = where(found > 0, z, inside), where(found > 0, outside, z)
            guess = z - found * (z - last_z) / (found - last)
            settled = (abs(guess - z) < 1e-8) & (abs(last) < np.inf)
            open_ = open_ & ~settled & (outside - inside > 1e-8) & (inside < _LARGEST_Z)
            if not anywhere(open_):
                break
            halfway = where(outside == np.inf, 4 * inside, (inside + outside) / 2)
            guess = where((guess > inside) & (guess < outside), guess, where(guess <= 0, outside / 100, halfway))
            # Secants only creep toward a jump, such as the bootstrap's limits have, so halving takes over.
            guess = where((guess > inside) & (guess < outside), guess, halfway) if step < _MOST_SECANTS else halfway
            last_z, last, z = z, found, where(open_, clip(guess, _SMALLEST_Z, _LARGEST_Z), z)
            found = room(Level.of_z(z))
        return where(unknown, np.nan, where((value == target) | (z < 1e-7), 0.0, z))

    def p_value(self, level: Level) -> Any:
        """The level at which the interval just reaches 0, so that the two never tell different stories."""
        return Level.of_z(self.touching(0, level)).alpha


def estimate_of(value: float, low: float, high: float, method: str, reason: str | None) -> Estimate:
    if value != value:
        return Estimate(value, method=method, reason=reason or "it cannot be computed from these cases")
    if low != low or high != high:
        return Estimate(value, method=method, reason=reason if method == "none" else reason or NO_VARIANCE)
    return Estimate(value, low, high, method)


def stacked(each: Sequence[Bounds]) -> Bounds:
    """Single values as one array."""

    def limits(level: Level) -> Limits:
        if len(each) == 1 and np.size(level.z) > 1:
            return stacked([*each] * len(level.z)).limits(level)
        levels = (np.broadcast_to(part, len(each)).tolist() for part in level)
        found = [[*map(single, one.at(Level(alpha, z)))] for one, alpha, z in zip(each, *levels, strict=True)]
        return tuple(np.transpose(found))

    method = next((one.method for one in each if one.method != "none"), "none")
    return Bounds(np.array([single(one.value) for one in each]), method, limits)


def percentiles(value: float, drawn: Array, method: str = "bootstrap") -> Bounds:
    """The percentile interval of the draws in which the metric is defined."""
    ranked = np.sort(drawn[~np.isnan(drawn)])
    if len(ranked) < 2:
        undefined = "no interval: the metric is undefined in the bootstrap's draws"
        return Bounds(value, method, reason=NO_VARIANCE if len(drawn) < 2 else undefined)

    def limits(level: Level) -> Limits:
        rank = np.floor(np.asarray(level.alpha / 2 * (len(ranked) + 1)) + 1e-9).astype(np.intp) - 1
        # The draws cannot vouch for a level beyond their number.
        beyond = level.alpha * (len(drawn) + 1) < 1
        rank = np.clip(rank, 0, len(ranked) - 1)
        return np.where(beyond, -np.inf, ranked[rank]), np.where(beyond, np.inf, ranked[-1 - rank])

    return Bounds(value, method, limits)


def clipped(bounds: Bounds, lowest: float, highest: float) -> Bounds:
    return Bounds(bounds.value, bounds.method, partial(within, bounds.limits, lowest, highest), bounds.reason)


def within(limits: Callable[[Level], Limits], lowest: float, highest: float, level: Level) -> Limits:
    low, high = limits(level)
    return maximum(low, lowest), minimum(high, highest)


def toward(own: Limits, wider: Limits, share: float) -> Limits:
    """Limits moved by a share of the way to others, where those lie farther out. NaN where either is."""
    return own[0] - share * maximum(own[0] - wider[0], 0), own[1] + share * maximum(wider[1] - own[1], 0)


def fading(cases: float, halfway: float) -> float:
    """The share of a safeguard for few cases that is kept: all of it with none, and hardly any with many."""
    return 1 / (1 + (cases / halfway) ** 2)


def crossing(holds: Callable[[Any], Any], inside: Any, outside: Any, steps: int = 50) -> Any:
    """Where a condition stops holding, by bisection. Floats and arrays alike; `scipy.optimize` is slow to import."""
    span = outside - inside
    for _ in range(steps):
        span = span / 2
        inside = inside + span * holds(inside + span)
    return inside
