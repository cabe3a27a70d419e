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

_LARGEST = 1e300


@dataclass(frozen=True)
class Cells:
    knots: Sequence[float]
    """In ascending order. A cell starts at each."""
    steps: int

    @classmethod
    def over(cls, ranges: Array, shares: Array, stretches: int, cells: int, cuts: Sequence[float]) -> "Cells":
        """About this many cells, none of which reaches across one of the `cuts`.

        The scores are known as ranges, with a row of low ends and a row of high ones, that each hold some share.
        """
        distinct, which = np.unique(np.sort(ranges, 0).clip(-_LARGEST, _LARGEST), axis=1, return_inverse=True)
        held = np.bincount(which.ravel(), shares * (np.abs(ranges).min(0) < _LARGEST)) + 1e-12
        ends, reached = distinct.T.ravel(), np.repeat(np.append(0, np.cumsum(held)), 2)[1:-1] / held.sum()
        # Closer together toward both ends, where a few rows decide precision and the rare errors.
        wanted = (1 - np.cos(np.linspace(0, np.pi, stretches + 1))) / 2
        places = np.interp(wanted, reached, np.arange(len(ends)))
        quantiles = _between(ends, places)
        # A score that many rows share gets a cell of its own.
        crowded = np.nextafter(quantiles[1:][quantiles[1:] == quantiles[:-1]], np.inf)
        knots = np.concatenate([[-np.inf, np.inf], quantiles, crowded, cuts]).clip(-_LARGEST, _LARGEST)
        return cls(np.unique(knots).tolist(), max(cells // stretches, 1))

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


def _between(ranked: Array, places: Array) -> Array:
    """Values at fractional places. Between two that are powers of ten apart, the steps are factors."""
    low, high = ranked[np.floor(places).astype(np.intp)], ranked[np.ceil(places).astype(np.intp)]
    share, near, far = places % 1, np.minimum(abs(low), abs(high)), np.maximum(abs(low), abs(high))
    by_factors = np.sign(low) * abs(low) ** (1 - share) * abs(high) ** share
    far_apart = (np.sign(low) == np.sign(high)) & (far > 10 * near)
    return np.asarray(np.where(far_apart, by_factors, low + share * (high - low)))
