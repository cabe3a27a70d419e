"""The corners of a ROC curve, which is all that a ranking metric's value needs."""

from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array


class Ladder(NamedTuple):
    """The ROC curve's corners: a rung at each score that a positive has, from the lowest score to the highest.

    Between two rungs lie only negatives. The last axis runs over rungs; earlier axes, if any, over bootstrap draws.
    """

    hits: Array
    """The positives with exactly the rung's score."""
    tp: Array
    """The positives at or above it."""
    fp: Array
    """The negatives at or above it."""
    fp_above: Array
    """The negatives strictly above it."""
    positives: Any
    negatives: Any
    cases: float
    """How many cases the study has, whatever they weigh."""

    def at_prevalence(self, prevalence: float | None) -> "Ladder":
        """The ladder with the negatives reweighted, so that the positives make up this share."""
        if prevalence is None:
            return self
        factor = negative_factor(self.positives, self.negatives, prevalence)
        return self._replace(fp=self.fp * factor, fp_above=self.fp_above * factor, negatives=self.negatives * factor)

    def cells(self) -> Array:
        """The fourfold table with the threshold at each rung."""
        return cells_of(self.tp, self.fp, self.positives, self.negatives)


def cells_of(tp: Array, fp: Array, positives: Any, negatives: Any) -> Array:
    """Fourfold tables, from what each class weighs at or above a threshold and in all."""
    cells = np.empty((4, *tp.shape))
    cells[0], cells[1] = tp, fp
    np.subtract(positives, tp, out=cells[2])
    np.subtract(negatives, fp, out=cells[3])
    return np.maximum(cells, 0, out=cells)


def negative_factor(positives: Any, negatives: Any, prevalence: float) -> Any:
    """What the negatives' weights must be multiplied by for the positives to make up the prevalence."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where((positives > 0) & (negatives > 0), np.divide(positives, negatives), np.nan) * (
            1 / prevalence - 1
        )


def tail_sums(values: Array) -> Array:
    """The sum from each position to the end, and a last 0, along the last axis."""
    tails = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values[..., ::-1], axis=-1, out=tails[..., -2::-1])
    return tails
