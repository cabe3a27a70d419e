"""How many cases a study needs, worked out with the intervals that will then be used on it."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betainc, ndtr, ndtri, owens_t

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError
from fourfold._inference import auc
from fourfold._inference.bounds import Level, crossing
from fourfold._inference.proportions import ProportionRule

MOST_CASES = 10**9
# Equally likely values of a standard normal variable.
_CHANCES = ndtri((np.arange(41) + 0.5) / 41)


@dataclass(frozen=True)
class RateGoal:
    """A study of sensitivity or specificity, whose size is the number of cases in that rate's class."""

    expected: float
    rule: ProportionRule
    level: Level

    def for_margin(self, margin: float) -> int:
        def narrow(size: int) -> bool:
            with np.errstate(all="ignore"):
                low, high = self.rule(np.float64(self.expected), np.float64(size), self.level)
            return bool(high - low <= 2 * margin)

        return _smallest(narrow)

    def power(self, sizes: Array, least: float) -> Array:
        """The exact chance that the interval's lower limit reaches `least`."""
        sizes = np.maximum(sizes, 1).astype(float)
        with np.errstate(all="ignore"):
            border = crossing(lambda rate: self.rule(rate, sizes, self.level)[0] < least, 0 * sizes, 1 + 0 * sizes)
            # The bisection only comes near: the fewest cases that pass are settled by the rule itself.
            needed = np.floor(border * sizes)
            needed += ~(self.rule(needed / sizes, sizes, self.level)[0] >= least)
            possible = self.rule(1 + 0 * sizes, sizes, self.level)[0] >= least
            return np.where(possible, betainc(needed, sizes - needed + 1, self.expected), 0.0)

    def for_power(self, least: float, power: float, share: float | None) -> int:
        """Power rises in a sawtooth, so this is the size from which it stays high enough.

        Where the class is only a `share` of the people enrolled, its size varies by chance, and that is allowed for.
        """
        size = _smallest(lambda size: bool(self.power(np.array([size]), least) >= power))
        while len(dips := np.flatnonzero(self.power(size + np.arange(min(size + 20, 3000)), least) < power)):
            size += int(dips[-1]) + 1

        def holds_in_a_cohort(extra: int) -> bool:
            mean = size + extra - 1
            return bool(self.power(np.round(mean + _CHANCES * math.sqrt(mean * spread)), least).mean() >= power)

        spread = 0.0 if share is None else 1 - share
        return size + _smallest(holds_in_a_cohort) - 1


@dataclass(frozen=True)
class AucGoal:
    """A study of the ROC AUC, whose size is the number of positives. Scores are taken as binormal, equally spread."""

    expected: float
    negatives_each: float
    level: Level

    def negatives(self, positives: int) -> int:
        return max(2, math.ceil(positives * self.negatives_each - 1e-9))

    def _variance(self, value: float, positives: int) -> float:
        m, n = positives, self.negatives(positives)
        # The chance that a positive outranks two negatives is a bivariate normal one, with correlation 1/2.
        shared = value - 2 * owens_t(float(ndtri(value)), 3**-0.5) - value**2
        return float(max(value * (1 - value) + (m + n - 2) * shared, 0) / (m * n))

    def _limits(self, value: float, positives: int) -> Any:
        sizes = np.array([positives, self.negatives(positives)], float)
        return auc.steadied_delong(value, auc.Evidence(self._variance(value, positives), sizes, None)).at(self.level)

    def for_margin(self, margin: float) -> int:
        return _smallest(lambda size: size > 1 and bool(np.ptp(self._limits(self.expected, size)) <= 2 * margin))

    def for_power(self, least: float, power: float, share: float | None) -> int:
        def chance(size: int) -> float:
            border = crossing(lambda value: bool(self._limits(value, size)[0] < least), 0.0, 1.0, 30)
            # The estimate is close to normal on the arcsine scale, whose spread hardly depends on the AUC.
            spread = math.sqrt(self._variance(self.expected, size) / (4 * self.expected * (1 - self.expected)))
            gap = math.asin(self.expected**0.5) - math.asin(border**0.5)
            return float(ndtr(gap / spread)) if border < 1 - 1e-6 else 0.0

        return _smallest(lambda size: size > 1 and chance(size) >= power)


def _smallest(enough: Callable[[int], bool]) -> int:
    size = 1
    while not enough(size):
        size *= 2
        if size > MOST_CASES:
            raise InputError(f"That would take more than {MOST_CASES:,} cases. Ask for less.")
    return size // 2 + 1 + bisect_left(range(size // 2 + 1, size), True, key=enough)
