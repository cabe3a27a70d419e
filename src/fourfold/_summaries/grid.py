"""A ranking on a grid of scores, for work that is repeated many times over: bootstrap draws, curves, starting values.

With few distinct scores the grid holds them all, and nothing is lost. With more, it follows each class's
quantiles, and grows finer toward both ends, where a few rows decide precision and the rare errors.
"""

from dataclasses import replace

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._summaries.ladder import Ladder, tail_sums
from fourfold._summaries.ordering import distinct, run_starts
from fourfold._summaries.ranking import Ranking, Side, joined

_STEPS = 400


def grid_of(ranking: Ranking, steps: int = _STEPS) -> Array:
    """Observed scores in ascending order, from the lowest on: at most about four times `steps`."""
    return ranking.cache.fetch(
        ("grid", steps), lambda: distinct(np.concatenate([_marks(side, steps) for side in ranking.sides]))
    )


def _marks(side: Side, steps: int) -> Array:
    scores, cases = side.scores, side.design.cases
    if len(scores) <= 2 * steps:
        return scores
    if np.count_nonzero(scores[1:] != scores[:-1]) < 2 * steps:
        return np.asarray(scores[run_starts(scores)])
    size = side.design.case_count()
    ends = np.geomspace(1, size / 2, steps // 2).astype(np.int64)
    ranks = np.concatenate([(np.arange(steps) * float(size) / steps).astype(np.int64), ends, size - ends])
    return np.asarray(scores[ranks if cases is None else cases.cumsum().searchsorted(ranks, "right")])


def steps_of(side: Side, grid: Array) -> Array:
    """Each row's place on the grid: that of the highest grid score that it reaches."""
    return np.repeat(np.arange(len(grid)), np.diff(side.scores.searchsorted(grid), append=len(side.scores)))


def grid_cells(ranking: Ranking, grid: Array) -> tuple[Array, Design]:
    """The sorted rows, positives first, coded as their place on the grid, plus its length for a negative."""
    positives, negatives = ranking.sides
    codes = np.concatenate([steps_of(positives, grid), steps_of(negatives, grid) + len(grid)])
    return codes, joined(positives.design, negatives.design)


def ladder_of(totals: Array, cases: float) -> Ladder:
    """The ladder with a rung at every grid score, from the totals of the codes of `grid_cells`."""
    hits, misses = np.split(totals, 2, axis=-1)
    tp, fp = tail_sums(hits), tail_sums(misses)
    return Ladder(hits, tp[..., :-1], fp[..., :-1], fp[..., 1:], tp[..., :1], fp[..., :1], cases)


def _coarse(side: Side, grid: Array) -> Side:
    """The class with one row for each filled step of the grid, at the step's middle score. Clusters are dropped."""
    starts = distinct(side.scores.searchsorted(grid))
    starts = starts[starts < len(side.scores)]
    if not len(starts):
        return side
    design, lengths = side.design, np.diff(starts, append=len(side.scores))
    cases = lengths if design.cases is None else np.add.reduceat(design.cases, starts)
    sums = Design(len(starts), cases, unit=design.unit)
    if design.weights is not None:
        weights, squares = (np.add.reduceat(each, starts) for each in (design.totals(), design.square_totals()))
        sums = replace(sums, weights=weights, squares=squares)
    return Side(side.scores[starts + lengths // 2], sums)


def coarse_sides(ranking: Ranking, grid: Array) -> list[Side]:
    return ranking.cache.fetch(("coarse", grid.tobytes()), lambda: [_coarse(side, grid) for side in ranking.sides])


def remainder(whole: Ranking, part: Ranking, grid: Array) -> Ranking:
    """The whole without some of its rows, on the grid, as weights alone: enough for values, not for intervals."""
    sides = []
    for side, taken in zip(coarse_sides(whole, grid), part.sides, strict=True):
        steps, unit = steps_of(side, grid), taken.design.unit / side.design.unit
        cases = side.design.case_counts() - np.bincount(steps_of(taken, grid), taken.design.cases, len(grid))[steps]
        weights = (
            side.design.totals() - unit * np.bincount(steps_of(taken, grid), taken.design.totals(), len(grid))[steps]
        )
        left = np.flatnonzero((cases > 0) & (weights > 0))
        sides.append(Side(side.scores[left], Design(len(left), cases[left].astype(np.int64), weights[left])))
    return Ranking(sides[0], sides[1], whole.lower)
