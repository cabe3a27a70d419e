"""A fine grid over an engine's scores. Its cells are also the buckets within which the engine ranks.

A few knots follow the classes' quantiles, and even steps divide the stretch between two knots. So a row finds its cell
with a handful of comparisons, and the cells hold similar numbers of rows however skewed the scores are.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import narwhals as nw
import numpy as np

from fourfold._core.arrays import Array
from fourfold._inputs.engines.table import number

STRETCHES = 24
_LARGEST = 1e300
# Closer together toward both ends, where a few rows decide precision and the rare errors.
_SHARES = (1 - np.cos(np.linspace(0, np.pi, STRETCHES + 1))) / 2


@dataclass(frozen=True)
class Cells:
    knots: Sequence[float]
    """In ascending order. A cell starts at each."""
    steps: int

    @classmethod
    def over(cls, low: Array, high: Array, shares: Array, steps: int, cuts: Sequence[float]) -> "Cells":
        """For scores known as ranges that each hold some share of them. No cell reaches across one of the `cuts`."""
        finite = np.abs([low, high]).max(0) < _LARGEST
        ends = np.concatenate([low, high]).clip(-_LARGEST, _LARGEST)
        order = np.argsort(ends, kind="stable")
        halves = np.tile(shares * finite, 2)[order] + 1e-12
        quantiles = np.interp(_SHARES, (np.cumsum(halves) - halves / 2) / halves.sum(), ends[order])
        # A score that many rows share gets a cell of its own.
        crowded = np.nextafter(quantiles[1:][quantiles[1:] == quantiles[:-1]], np.inf)
        inner = np.concatenate([quantiles, crowded, [each for each in cuts if abs(each) < _LARGEST]])
        return cls(np.unique([-_LARGEST, *inner.clip(-_LARGEST, _LARGEST), _LARGEST]).tolist(), steps)

    def of(self, score: nw.Expr) -> nw.Expr:
        """Each score's cell. It never falls as the score rises, since rounding keeps the order of what it rounds."""
        knots = self.knots

        def among(first: int, last: int) -> nw.Expr:
            """For a score that has passed from `first` to `last` knots."""
            if first < last:
                middle = (first + last) // 2
                lower, upper = among(first, middle), among(middle + 1, last)
                return nw.when(score < number(knots[middle])).then(lower).otherwise(upper)
            start = nw.lit(first * (self.steps + 1) + 0.0, nw.Float64)
            if first in (0, len(knots)):
                return start
            slope = min(self.steps / (knots[first] - knots[first - 1]), _LARGEST)
            return (score - number(knots[first - 1])) * number(slope) + start

        return among(0, len(knots)).floor().cast(nw.Int64)
