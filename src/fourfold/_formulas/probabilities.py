"""How well probabilities match what happened: losses, and the calibration line (Van Calster and others 2019)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, block_sum
from fourfold._formulas.linear import Linear, UndefinedError, class_scales, linear, need_both_classes
from fourfold._summaries.grid import coarse, grid_of
from fourfold._summaries.moments import RowValues
from fourfold._summaries.ranking import Ranking, Side

_START_ON_GRID_FROM = 20_000


def squared_error(risk: Any, outcome: int) -> Any:
    return (risk - outcome) ** 2


def surprise(risk: Array, outcome: int) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(-np.log(risk) if outcome else -np.log1p(-risk))


def _row_values(ranking: Ranking, value: Callable[[Array, int], Array]) -> tuple[RowValues, RowValues]:
    positives, negatives = (side.scores for side in ranking.sides)
    return (
        lambda rows: value(positives[rows].astype(float, copy=False), 1),
        lambda rows: value(negatives[rows].astype(float, copy=False), 0),
    )


def mean_of(ranking: Ranking, prevalence: float | None, value: Callable[[Array, int], Array]) -> Linear:
    return ranking.cache.fetch((value, prevalence), lambda: linear(ranking, prevalence, _row_values(ranking, value)))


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
    values = (lambda rows: factor * positives(rows) + shifts[0]), (lambda rows: factor * negatives(rows) + shifts[1])
    return replace(base, value=value, moments=base.moments.affine(factor, shifts), values=values)


def calibration_intercept(ranking: Ranking, prevalence: float | None) -> Linear:
    return _calibration(ranking, prevalence, free=1)


def calibration_slope(ranking: Ranking, prevalence: float | None) -> Linear:
    return _calibration(ranking, prevalence, free=2)


def _calibration(ranking: Ranking, prevalence: float | None, free: int) -> Linear:
    """The last of the `free` coefficients of logit(chance) = intercept + slope·logit(risk); else the slope is 1."""
    need_both_classes(ranking)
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
    if len(positives) + len(negatives) >= _START_ON_GRID_FROM:
        grid = grid_of(ranking, 4000)
        line, _ = _fit([coarse(side, grid) for side in ranking.sides], scales, line, free, strict=False)
    line, information = _fit(list(ranking.sides), scales, line, free)
    if line[1] <= 0 and sum(map(len, doubtful)) < len(positives) + len(negatives):
        raise UndefinedError("probabilities of exactly 0 or 1 rule out the falling line that the others call for")
    lever = np.append(np.linalg.inv(information)[-1], 0)

    def influence(risk: Array, outcome: int) -> Array:
        logit, residual, _ = _residuals(risk, outcome, line)
        return np.asarray(residual * (lever[0] + lever[1] * logit))

    return linear(ranking, prevalence, _row_values(ranking, influence), float(line[free - 1]))


def _residuals(risk: Array, outcome: int, line: Array) -> tuple[Array, Array, Array]:
    """Each row's logit, its outcome less its fitted chance, and that chance's variance."""
    with np.errstate(all="ignore"):
        logit = np.log(risk / (1 - risk))
        certain = np.isinf(logit)
        logit[certain] = 0
        sign = 2 * outcome - 1
        wrong = 1 / (1 + np.exp(sign * line[0] + sign * line[1] * logit))
    wrong[certain] = 0
    return logit, wrong if outcome else -wrong, wrong * (1 - wrong)


def _fit(sides: list[Side], scales: Array, line: Array, free: int, strict: bool = True) -> tuple[Array, Array]:
    """Newton's method, with steps halved until the equations' error shrinks."""

    def equations(line: Array) -> tuple[Array, Array]:
        sums = sum(scale * _sums(side, 1 - k, line) for k, (side, scale) in enumerate(zip(sides, scales, strict=True)))
        return sums[:free], np.array([sums[2:4], sums[3:]])[:free, :free]

    start = line
    error, information = equations(line)
    for _ in range(200):
        inverse = np.linalg.pinv(information, rcond=1e-15)
        step = np.append(inverse @ error, 0)[:2]
        if np.linalg.matrix_rank(information) < free:
            break
        # Each step squares the error, so one this small leaves about 1e-9.
        if np.abs(step).max() < 3e-5:
            return line + step, information
        shrink = min(1.0, 5 / np.abs(step).max() * max(1.0, np.abs(line).max() / 5))
        while True:
            next_error, next_information = equations(line + shrink * step)
            if next_error @ step[:free] > -0.5 * error @ step[:free] or shrink < 1e-9:
                break
            shrink /= 2
        line, error, information = line + shrink * step, next_error, next_information
    if strict:
        raise UndefinedError("the calibration line cannot be fitted to these probabilities")
    return start, information


def _sums(side: Side, outcome: int, line: Array) -> Array:
    def add_up(rows: slice) -> Array:
        logit, residual, variance = _residuals(side.scores[rows].astype(float, copy=False), outcome, line)
        if not side.design.bare:
            weights = side.design.totals(rows)
            residual, variance = residual * weights, variance * weights
        spread = variance * logit
        return np.array([residual.sum(), residual @ logit, variance.sum(), spread.sum(), spread @ logit])

    return np.asarray(block_sum(add_up, len(side.scores), 1 << 14))
