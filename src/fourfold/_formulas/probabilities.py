"""How well probabilities match what happened: losses, and the calibration line (Van Calster and others 2019)."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, block_sum, dot
from fourfold._formulas.elementwise import exp, log, log_of_rest, zero_where
from fourfold._formulas.linear import (
    Linear,
    UndefinedError,
    Values,
    class_scales,
    mean_over,
    moments_of,
    need_both_classes,
)
from fourfold._summaries.grid import coarse_sides, grid_of
from fourfold._summaries.ranking import Ranking, Side
from fourfold._summaries.remote import Ask, RemoteRanking

_START_ON_GRID_FROM = 20_000
_TRY_THE_GRID_FROM = 1_000_000
# Each step of Newton's method squares the error, so one this small leaves about 1e-9.
_SMALL_STEP = 3e-5


def squared_error(risk: Any, outcome: int) -> Any:
    error = risk - outcome
    return error * error


def surprise(risk: Any, outcome: int) -> Any:
    with np.errstate(divide="ignore"):
        return 0 - (log(risk) if outcome else log_of_rest(risk))


def _mean(ranking: Ranking, prevalence: float | None, value: Callable[..., Any], *numbers: float) -> Linear:
    """The mean of `value`, which takes the risks, their outcome and the numbers."""
    if isinstance(ranking, RemoteRanking):
        (moments,) = ranking.moments(Ask(value, numbers))
        return mean_over(moments, ranking, prevalence)
    values: Values = (
        lambda side, rows: value(side.scores[rows].astype(float, copy=False), 1, *numbers),
        lambda side, rows: value(side.scores[rows].astype(float, copy=False), 0, *numbers),
    )
    return mean_over(moments_of(ranking.unsorted, values), ranking, prevalence, values)


def mean_of(ranking: Ranking, prevalence: float | None, value: Callable[[Array, int], Array]) -> Linear:
    return ranking.cache.fetch((value, prevalence), lambda: _mean(ranking, prevalence, value))


def brier(ranking: Ranking, prevalence: float | None) -> Linear:
    return mean_of(ranking, prevalence, squared_error)


def log_loss(ranking: Ranking, prevalence: float | None) -> Linear:
    return mean_of(ranking, prevalence, surprise)


def _observed(ranking: Ranking, prevalence: float | None) -> float:
    return float(class_scales(ranking, prevalence)[0] * ranking.totals[0])


def scaled_brier(ranking: Ranking, prevalence: float | None) -> Linear:
    need_both_classes(ranking)
    plain, share = brier(ranking, prevalence), _observed(ranking, prevalence)
    worst = share * (1 - share)
    if worst < 1e-100:
        raise UndefinedError("one class has next to no weight")
    shift = np.array([plain.value * (1 - 2 * share) / worst**2, 0])
    return _affine(plain, 1 - plain.value / worst, -1 / worst, shift)


def observed_over_expected(ranking: Ranking, prevalence: float | None) -> Linear:
    expected = mean_of(ranking, prevalence, _risk)
    if not expected.value:
        raise UndefinedError("every probability is 0")
    ratio = _observed(ranking, prevalence) / expected.value
    return _affine(expected, ratio, -ratio / expected.value, np.array([1 / expected.value, 0]))


def _risk(risk: Array, outcome: int) -> Array:
    return risk


def _affine(base: Linear, value: float, factor: float, shifts: Array) -> Linear:
    """A metric whose row values are those of `base` times a factor, plus a shift for each class."""
    positives, negatives = base.values
    values: Values = (
        lambda side, rows: factor * positives(side, rows) + shifts[0],
        lambda side, rows: factor * negatives(side, rows) + shifts[1],
    )
    return replace(base, value=value, moments=base.moments.affine(factor, shifts), values=values)


def calibration_intercept(ranking: Ranking, prevalence: float | None) -> Linear:
    return _calibration(ranking, prevalence, free=1)


def calibration_slope(ranking: Ranking, prevalence: float | None) -> Linear:
    return _calibration(ranking, prevalence, free=2)


def _calibration(ranking: Ranking, prevalence: float | None, free: int) -> Linear:
    """The last of the `free` coefficients of logit(chance) = intercept + slope·logit(risk); else the slope is 1."""
    need_both_classes(ranking)
    remote = isinstance(ranking, RemoteRanking)
    for line, lever in _lines(ranking.centred if isinstance(ranking, RemoteRanking) else ranking, prevalence, free):
        # The mean influence is a step of Newton's method, which takes a line that fits the grid to that of the rows.
        influence = _mean(ranking, prevalence, _influence, *line.tolist(), *lever.tolist())
        if remote or abs(influence.value) < _SMALL_STEP:
            break
    return replace(influence, value=float(line[free - 1]) + influence.value)


def _influence(risk: Any, outcome: int, intercept: Any, slope: Any, *lever: Any) -> Any:
    logit, residual, _ = _residuals(risk, outcome, (intercept, slope))
    return residual * (lever[0] + lever[1] * logit)


def _lines(ranking: Ranking, prevalence: float | None, free: int) -> Iterator[tuple[Array, Array]]:
    """The line, and how its last free coefficient answers to an error in its equations.

    With very many rows, that of a fine grid comes first: it is usually near enough to save fitting the rows.
    """
    positives, negatives = (side.scores for side in ranking.sides)
    if positives[0] == 0 or negatives[-1] == 1:
        raise UndefinedError("a probability of exactly 0 or 1 was wrong, and no finite line can fit that")
    # A probability of 0 or 1 that came true fits every rising line, and adds nothing.
    doubtful = positives[: positives.searchsorted(1)], negatives[negatives.searchsorted(0, "right") :]
    if not all(map(len, doubtful)):
        raise UndefinedError("one class has only probabilities of exactly 0 or 1")
    if free == 2 and (doubtful[0][0] >= doubtful[1][-1] or doubtful[0][-1] <= doubtful[1][0]):
        raise UndefinedError("the classes' probabilities do not overlap, so no one slope fits best")
    scales, line = class_scales(ranking, prevalence), np.array([0.0, 1.0])
    rows = len(positives) + len(negatives)
    if rows >= _START_ON_GRID_FROM:
        grid = grid_of(ranking, 4000)
        with suppress(UndefinedError):
            line, lever = _fit(coarse_sides(ranking, grid), scales, line, free)
            if rows >= _TRY_THE_GRID_FROM and line[1] > 0:
                yield line, lever
    line, lever = _fit(list(ranking.sides), scales, line, free)
    if line[1] <= 0 and sum(map(len, doubtful)) < rows:
        raise UndefinedError("probabilities of exactly 0 or 1 rule out the falling line that the others call for")
    yield line, lever


def _residuals(risk: Any, outcome: int, line: Any) -> tuple[Any, Any, Any]:
    """Each row's logit, its outcome less its fitted chance, and that chance's variance."""
    with np.errstate(all="ignore"):
        certain, sign = (risk <= 0) | (risk >= 1), 2 * outcome - 1
        logit = zero_where(certain, log(risk / (1 - risk)))
        wrong = zero_where(certain, 1 / (1 + exp(sign * line[0] + sign * line[1] * logit)))
    return logit, wrong if outcome else 0 - wrong, wrong * (1 - wrong)


def _fit(sides: list[Side], scales: Array, line: Array, free: int) -> tuple[Array, Array]:
    """Newton's method, with steps halved until the equations' error shrinks."""

    def equations(line: Array) -> tuple[Array, Array]:
        sums: Any = sum(
            scale * _sums(side, 1 - k, line) for k, (side, scale) in enumerate(zip(sides, scales, strict=True))
        )
        return sums[:free], np.array([sums[2:4], sums[3:]])[:free, :free]

    error, information = equations(line)
    for _ in range(200):
        inverse = np.linalg.pinv(information, rcond=1e-15)
        step = np.append(inverse @ error, 0)[:2]
        if np.linalg.matrix_rank(information) < free:
            break
        if np.abs(step).max() < _SMALL_STEP:
            return line + step, np.append(inverse[-1], 0)[:2]
        shrink = min(1.0, 5 / np.abs(step).max() * max(1.0, np.abs(line).max() / 5))
        while True:
            next_error, next_information = equations(line + shrink * step)
            if next_error @ step[:free] > -0.5 * error @ step[:free] or shrink < 1e-9:
                break
            shrink /= 2
        line, error, information = line + shrink * step, next_error, next_information
    raise UndefinedError("the calibration line cannot be fitted to these probabilities")


def _sums(side: Side, outcome: int, line: Array) -> Array:
    def add_up(rows: slice) -> Array:
        logit, residual, variance = _residuals(side.scores[rows].astype(float, copy=False), outcome, line)
        if not side.design.bare:
            weights = side.design.totals(rows)
            residual, variance = residual * weights, variance * weights
        spread = variance * logit
        return np.array([residual.sum(), dot(residual, logit), variance.sum(), spread.sum(), dot(spread, logit)])

    return np.asarray(block_sum(add_up, len(side.scores)))
