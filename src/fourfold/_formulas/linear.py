"""Metrics of scores as a value and an influence per row, from which any design's variance follows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np

from fourfold._core.arrays import Array, blocks, in_blocks, quotient
from fourfold._formulas.elementwise import at_least
from fourfold._summaries.ladder import Ladder, negative_factor
from fourfold._summaries.moments import Moments
from fourfold._summaries.ranking import Ranking, Side, SideValues
from fourfold._summaries.remote import Ask, RemoteRanking, Standing, Terms

_TINY = 1e-300
Values = tuple[SideValues, SideValues]
"""Of the positives and of the negatives."""


@dataclass(frozen=True)
class Linear:
    """The estimate's error is close to the sum over cases of scale·weight·(value − centre)."""

    value: float
    moments: Moments
    values: Values
    """They must not refer to the ranking, which keeps them: its rows would then wait for the garbage collector."""
    scales: Array
    within_classes: bool
    """Whether the classes' shares are fixed, so that each class has its own centre."""

    @property
    def centres(self) -> Array:
        if self.within_classes:
            return self.moments.means
        return np.full(2, quotient(self.moments.sums[:, 1].sum(), self.moments.totals.sum()))

    def in_row_order(self, ranking: Ranking) -> list[Array]:
        """The values of the positives and of the negatives of a paired ranking."""
        return [side.in_row_order(each) for side, each in zip(ranking.sides, self.values, strict=True)]


class UndefinedError(Exception):
    """The metric has no value on these rows. The message says why."""


def _not_here(side: Side, rows: slice) -> NoReturn:
    raise AssertionError("the rows are in an engine")


NO_VALUES: Values = (_not_here, _not_here)


def need_both_classes(ranking: Ranking) -> None:
    for total, name in zip(ranking.totals, ("positive", "negative"), strict=True):
        if not total:
            raise UndefinedError(f"no case is actually {name}")


def class_scales(ranking: Ranking, prevalence: float | None) -> Array:
    """What a unit of each class's weight counts toward a mean."""
    totals = np.array(ranking.totals)
    if prevalence is None:
        return np.full(2, 1 / totals.sum())
    need_both_classes(ranking)
    return np.asarray(np.array([prevalence, 1 - prevalence]) / totals)


def moments_of(sides: Sequence[Side], values: Values) -> Moments:
    return Moments.of([side.design for side in sides], [*map(partial, values, sides)])


def mean_over(moments: Moments, ranking: Ranking, prevalence: float | None, values: Values = NO_VALUES) -> Linear:
    """The mean of row values over the population."""
    scales = class_scales(ranking, prevalence)
    return Linear(float(scales @ moments.sums[:, 1]), moments, values, scales, prevalence is not None)


def placements(ranking: Ranking, prevalence: float | None = None) -> Linear:
    """The ROC AUC, as the mean share of the other class that a case is ranked rightly against (DeLong 1988)."""
    need_both_classes(ranking)
    if isinstance(ranking, RemoteRanking):
        (moments,) = ranking.moments(Ask(_placement_terms, ranking.totals, ranked=True))
        return placements_of(moments, NO_VALUES)
    ladder, rung_of = ranking.ladder, _rung_of(ranking)
    at, below = ranking.rungs_under_negatives
    tp = ranking.sides[0].tails if ranking.rungs.first_positive is None else np.append(ladder.tp, 0.0)

    def of_positives(side: Side, rows: slice) -> Array:
        rung = rung_of(rows)
        return np.asarray(1 - _share_above(ladder.fp[rung], ladder.fp_above[rung], ladder.negatives))

    def of_negatives(side: Side, rows: slice) -> Array:
        above = tp.take(at[rows])
        return np.asarray(_share_above(above if below is at else tp.take(below[rows]), above, ladder.positives))

    values = of_positives, of_negatives
    return placements_of(moments_of(ranking.sides, values), values)


def _share_above(at_or_above: Any, above: Any, total: Any) -> Any:
    """The share of a class that outranks a score. A tie counts half."""
    return (at_or_above + above) / (2 * total)


def _placement_terms(standing: Standing, positives: Any, negatives: Any) -> Terms:
    hits, misses, tp, fp = standing
    return Terms((1 - _share_above(fp, fp - misses, negatives), _share_above(tp, tp - hits, positives)))


def placements_of(moments: Moments, values: Values) -> Linear:
    value = float(np.clip(moments.means[0], 0, 1))
    return Linear(value, moments, values, 1 / moments.totals, within_classes=True)


def precision_changes(ranking: Ranking, prevalence: float | None) -> Linear:
    """Average precision, and its fall when a case is left out: the jackknife, in closed form.

    With weights or clusters the share left out is infinitely small, which gives the influence function.
    """
    if prevalence is not None or not ranking.totals[0]:
        need_both_classes(ranking)
    factor = 1.0 if prevalence is None else float(negative_factor(*ranking.totals, prevalence))
    step, positives = 1.0 if ranking.design.plain else 0.0, ranking.totals[0]
    if isinstance(ranking, RemoteRanking):
        asks = Ask(_precision_terms, (factor,), ranked=True), Ask(_change_terms, (factor, step), ranked=True)
        precisions, changes = ranking.moments(*asks)
        value, values = min(float(precisions.means[0]), 1.0), NO_VALUES
        moments = changes.affine(1, np.array([-value, 0]))
    else:
        value, gain, loss = _precision_by_rung(ranking.ladder, factor, step)
        at, rung_of = ranking.rungs_under_negatives[0], _rung_of(ranking)
        values = (lambda _, rows: gain[rung_of(rows)] - value), (lambda _, rows: loss.take(at[rows]))
        moments = moments_of(ranking.sides, values)
    scales = np.array([quotient(1, positives - step), factor / positives])
    return Linear(value, moments, values, scales, prevalence is not None)


def _precision_by_rung(ladder: Ladder, factor: float, step: float) -> tuple[float, Array, Array]:
    """Average precision, and its change for a positive on each rung and for a negative above each number of rungs."""
    rungs = len(ladder.tp)
    gain, loss = np.empty(rungs), np.zeros(rungs + 1)

    def within(rows: slice) -> tuple[float, float, float]:
        standing = Standing(ladder.hits[rows], None, ladder.tp[rows], ladder.fp[rows])
        (own, _), running = _change_terms(standing, factor, step)
        assert running is not None
        gained, lost = running[0].cumsum(), running[1].cumsum(out=loss[1:][rows])
        np.add(gained, own, out=gain[rows])
        return (standing.hits * _precision_terms(standing, factor).own[0]).sum(), gained[-1], lost[-1]

    # Each block runs its own sums, and is then raised by those of the blocks before it.
    sums = np.cumsum(in_blocks(within, rungs), axis=0)
    for rows, (_, gained, lost) in zip(blocks(rungs)[1:], sums, strict=False):
        gain[rows] += gained
        loss[1:][rows] += lost
    return min(float(sums[-1, 0] / ladder.positives), 1.0), gain, loss


def _precision_terms(standing: Standing, factor: Any) -> Terms:
    """`factor` is what the negatives' weights are multiplied by."""
    precision = standing.tp / (standing.tp + standing.fp * factor)
    return Terms((precision, precision))


def _change_terms(standing: Standing, factor: Any, step: Any) -> Terms:
    """Leaving out a case of weight `step` changes the precision at its own rung and at every rung below."""
    hits, tp, fp = standing.hits, standing.tp, standing.fp * factor
    called = tp + fp
    share = hits / called
    # The only case at the top takes its rung's precision of 1 with it.
    false_share = fp / at_least(called - step, _TINY)
    true_share = tp / at_least(at_least(called - step * factor, tp), _TINY)
    return Terms((1 - false_share, 0.0), (share * false_share, share * true_share * -1))


def _rung_of(ranking: Ranking) -> Callable[[slice], Array | slice]:
    """From a block of the positives to their rungs."""
    rungs = ranking.rung_of_positives
    return lambda rows: rows if rungs is None else rungs[rows]
