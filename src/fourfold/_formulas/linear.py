"""Metrics of scores as a value and an influence per row, from which any design's variance follows."""

from dataclasses import dataclass

import numpy as np

from fourfold._core.arrays import Array, quotient
from fourfold._summaries.moments import Moments, RowValues
from fourfold._summaries.ranking import Ranking, negative_factor, tail_sums


@dataclass(frozen=True)
class Linear:
    """The estimate's error is close to the sum over cases of scale·weight·(value − centre)."""

    value: float
    moments: Moments
    values: tuple[RowValues, RowValues]
    """Of the sorted positives and negatives."""
    scales: Array
    within_classes: bool
    """Whether the classes' shares are fixed, so that each class has its own centre."""

    @property
    def centres(self) -> Array:
        if self.within_classes:
            return self.moments.means
        return np.full(2, quotient(self.moments.sums[:, 1].sum(), self.moments.totals.sum()))


class UndefinedError(Exception):
    """The metric has no value on these rows. The message says why."""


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


def linear(
    ranking: Ranking, prevalence: float | None, values: tuple[RowValues, RowValues], value: float | None = None
) -> Linear:
    """A mean of row values over the population, or another `value` that errs as that mean does."""
    moments = Moments.of([side.design for side in ranking.sides], values)
    scales = class_scales(ranking, prevalence)
    mean = float(scales @ moments.sums[:, 1])
    return Linear(mean if value is None else value, moments, values, scales, prevalence is not None)


def placements(ranking: Ranking, prevalence: float | None = None) -> Linear:
    """The ROC AUC, as the mean share of the other class that a case is ranked rightly against (DeLong 1988)."""
    need_both_classes(ranking)
    ladder = ranking.ladder
    at, below = ranking.rungs_under_negatives
    tp = np.append(ladder.tp, 0.0)

    def of_positives(rows: slice) -> Array:
        rung = _rung(ranking, rows)
        return np.asarray(1 - (ladder.fp[rung] + ladder.fp_above[rung]) / (2 * ladder.negatives))

    def of_negatives(rows: slice) -> Array:
        above = tp.take(at[rows])
        return np.asarray((above if below is at else (above + tp.take(below[rows])) / 2) / ladder.positives)

    moments = Moments.of([side.design for side in ranking.sides], (of_positives, of_negatives))
    return placements_of(moments, (of_positives, of_negatives))


def placements_of(moments: Moments, values: tuple[RowValues, RowValues]) -> Linear:
    value = float(np.clip(moments.means[0], 0, 1))
    return Linear(value, moments, values, 1 / moments.totals, within_classes=True)


def precision_changes(ranking: Ranking, prevalence: float | None) -> Linear:
    """Average precision, and its fall when a case is left out: the jackknife, in closed form.

    With weights or clusters the share left out is infinitely small, which gives the influence function.
    """
    if prevalence is not None or not ranking.totals[0]:
        need_both_classes(ranking)
    ladder = ranking.ladder.at_prevalence(prevalence)
    factor = 1.0 if prevalence is None else float(negative_factor(*ranking.totals, prevalence))
    step = 1.0 if ranking.design.plain else 0.0
    called = ladder.tp + ladder.fp
    value = min(float(ladder.hits @ (ladder.tp / called) / ladder.positives), 1.0)
    # Leaving a case out changes the precision at its own rung and at every rung below.
    share = ladder.hits / called
    remaining = np.maximum(called - step, 1e-300)
    gain = np.cumsum(share * ladder.fp / remaining) + (ladder.tp - step) / remaining
    # The only case at the top takes its rung's precision of 1 with it.
    gain[-1] += called[-1] <= step
    loss = tail_sums((share * ladder.tp / np.maximum(called - step * factor, ladder.tp))[::-1])[::-1]
    at = ranking.rungs_under_negatives[0]
    values = (lambda rows: gain[_rung(ranking, rows)] - value), (lambda rows: -loss.take(at[rows]))
    moments = Moments.of([side.design for side in ranking.sides], values)
    scales = np.array([quotient(1, ladder.positives - step), factor / ladder.positives])
    return Linear(value, moments, values, scales, prevalence is not None)


def _rung(ranking: Ranking, rows: slice) -> Array | slice:
    return rows if ranking.rung_of_positives is None else ranking.rung_of_positives[rows]
