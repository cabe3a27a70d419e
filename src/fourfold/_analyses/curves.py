"""Curves of a score, each as named columns."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, dot, in_blocks
from fourfold._core.estimate import Estimate
from fourfold._formulas.cells import TABLE_METRICS, TableMetric, from_rates
from fourfold._formulas.linear import class_scales
from fourfold._formulas.table_metrics import NET_BENEFIT, PRECISION, PREVALENCE, SENSITIVITY
from fourfold._inference.scores import ScoreEstimates
from fourfold._inference.tables import TableEstimates
from fourfold._summaries.grid import grid_cells, grid_of
from fourfold._summaries.ladder import cells_of
from fourfold._summaries.ordering import positions, run_starts, sort_in_place
from fourfold._summaries.ranking import Ranking, joined
from fourfold._summaries.table import CELLS, Tables, cell_of
from fourfold._summaries.tally import tally

Columns = dict[str, Any]
CURVES = ("roc", "precision-recall", "thresholds", "calibration", "calibration-smooth", "net-benefit", "prevalence")
RISKS = np.arange(1, 100) / 100
_BINS = 10


def every_threshold(ranking: Ranking, cuts: Array | None = None) -> tuple[Array, Callable[[slice], Array]]:
    """Each observed score as the threshold, the strictest first, and a way to the cells at some of them.

    Ascending `cuts` take the place of the observed scores.
    """
    positives, negatives = ranking.sides
    below = None
    if cuts is None:
        cuts = np.concatenate([positives.scores, negatives.scores])
        sort_in_place(cuts)
        below = run_starts(cuts)[::-1]
        cuts = cuts if len(below) == len(cuts) else cuts[below[::-1]]
    descending = cuts[::-1]

    def cells_at(rows: slice) -> Array:
        block = descending[rows][::-1].copy()
        first = positions(positives.scores, block)[::-1]
        # Of the rows below an observed score, those that are not positives are negatives, which saves a search.
        other = positions(negatives.scores, block)[::-1] if below is None else below[rows] - first
        tp, fp = positives.weight_from(first), negatives.weight_from(other)
        return cells_of(tp, fp, positives.running_total, negatives.running_total)

    return ranking.original(descending), cells_at


def _fill(table: Array, cells_at: Callable[[slice], Array], formulas: Sequence[Callable[[Array], Array]]) -> Array:
    """Fills a row of the table with each formula's value at every threshold."""

    def fill(rows: slice) -> None:
        cells = cells_at(rows)
        for row, formula in zip(table, formulas, strict=True):
            row[rows] = formula(cells)

    in_blocks(fill, table.shape[1])
    return table


def by_threshold(
    ranking: Ranking, metrics: Iterable[TableMetric], prevalence: float | None, cuts: Array | None = None
) -> Columns:
    thresholds, cells_at = every_threshold(ranking, cuts)
    formulas: dict[str, Callable[[Array], Array]] = {name: itemgetter(cell) for cell, name in enumerate(CELLS)}
    formulas |= {metric.name: partial(metric.at, prevalence=prevalence) for metric in metrics}
    table = _fill(np.empty((len(formulas), len(thresholds))), cells_at, list(formulas.values()))
    whole = ranking.design.weights is None and ranking.design.unit == 1
    counts = table[:4].astype(np.int64) if whole else table[:4] * ranking.design.unit
    return {"threshold": thresholds, **dict(zip(formulas, (*counts, *table[4:]), strict=True))}


def roc(ranking: Ranking, cuts: Array | None = None) -> Columns:
    """It starts where nobody is called positive, which no observed score does."""
    thresholds, cells_at = every_threshold(ranking, cuts)
    if thresholds.dtype.kind != "f" and np.abs(thresholds[[0, -1]].astype(float)).max() >= 2**53:
        thresholds = thresholds.astype(object)
    metrics = [TABLE_METRICS[name] for name in ("fpr", "sensitivity", "specificity")]
    rates = np.empty((3, len(thresholds) + 1))
    rates[:, 0] = [metric(np.array([0, 0, *ranking.totals])) for metric in metrics]
    _fill(rates[:, 1:], cells_at, metrics)
    start = -np.inf if ranking.lower else np.inf
    thresholds = np.concatenate(
        [np.array([start], thresholds.dtype if thresholds.dtype.kind == "f" else float), thresholds]
    )
    return {"threshold": thresholds, **{metric.name: each for metric, each in zip(metrics, rates, strict=True)}}


def precision_recall(ranking: Ranking, prevalence: float | None, cuts: Array | None = None) -> Columns:
    thresholds, cells_at = every_threshold(ranking, cuts)
    formulas = SENSITIVITY, partial(PRECISION.at, prevalence=prevalence)
    recall, precision = _fill(np.empty((2, len(thresholds))), cells_at, formulas)
    return {"threshold": thresholds, "recall": recall, "precision": precision}


def across_prevalences(estimates_at: Callable[[float], Sequence[Estimate]], prevalences: Iterable[float]) -> Columns:
    prevalences = list(prevalences)
    precision, npv = zip(*map(estimates_at, prevalences), strict=True)
    return {"prevalence": np.array(prevalences), **_with_limits("precision", precision), **_with_limits("npv", npv)}


def _with_limits(name: str, estimates: Sequence[Estimate]) -> Columns:
    values, lows, highs = np.array([[each.value, each.low, each.high] for each in estimates]).T
    return {name: values, f"{name}_low": lows, f"{name}_high": highs}


def calibration(scores: ScoreEstimates, smooth: bool) -> Columns:
    """The observed share of positives against the mean probability, among cases of like probability.

    Binned, those are tenths of the population. Smooth, they are overlapping windows with a tricube kernel over rank,
    which narrow as cases grow more numerous.
    """
    ranking, grid = scores.ranking, grid_of(scores.ranking)
    codes, design = grid_cells(ranking, grid)
    scales = np.repeat(class_scales(ranking, scores.prevalence), len(grid))
    weights = design.totals()
    risks = np.concatenate([side.scores for side in ranking.sides])
    mass, risk_mass = (
        (np.bincount(codes, each, len(scales)) * scales).reshape(2, -1).sum(0) for each in (weights, weights * risks)
    )
    rank = np.cumsum(mass) - mass / 2
    if smooth:
        reach = min(0.4, 0.75 * max(min(ranking.cases), 1) ** -0.25)
        centres = np.linspace(-0.9 * reach, 1 + 0.9 * reach, 61)
        members = np.clip(1 - np.abs((rank - centres[:, None]) / reach) ** 3, 0, None) ** 3
    else:
        members = (np.minimum(rank * _BINS, _BINS - 1).astype(int) == np.arange(_BINS)[:, None]).astype(float)
    members = members[members @ mass > 0]
    (codes,), design = tally([(codes, len(scales))], design)
    truth, step = codes < len(grid), codes % len(grid)
    observed, cases = [], []
    for inside in members[:, step]:
        # The observed share is the precision of "is inside", so it gets that metric's interval.
        if smooth:
            cell = cell_of(np.tile(truth, 2), np.repeat([1, 0], len(truth)))
            tables = Tables.of_rows(cell, joined(design.reweighted(inside), design.reweighted(1 - inside)))
        else:
            tables = Tables.of_rows(cell_of(truth, inside), design)
        observed.append(TableEstimates(tables, scores.policy, scores.prevalence).estimate(PRECISION))
        cases.append(round(dot(inside, design.case_counts())))
    predicted = members @ risk_mass / (members @ mass)
    return {"predicted": predicted, **_with_limits("observed", observed), "cases": np.array(cases)}


def net_benefit(table_at: Callable[[float], TableEstimates], risks: Array) -> Columns:
    """The decision curve (Vickers and Elkin 2006): acting on the test, beside treating all and treating none."""
    benefits, everyone = [], []
    for risk in risks.tolist():
        metric, estimates = NET_BENEFIT.given(risk), table_at(risk)
        benefits.append(estimates.estimate(metric))
        everyone.append(metric(from_rates(estimates.value(PREVALENCE), 1.0, 0.0)))
    strategies = {"treat_all": np.array(everyone), "treat_none": np.zeros(len(risks))}
    return {"threshold": risks.copy(), **_with_limits("net_benefit", benefits), **strategies}


def tables_by_risk(scores: ScoreEstimates, risks: Array) -> Callable[[float], TableEstimates]:
    """The table for treating whoever has at least a given probability, for each of some ascending risks."""
    ranking = scores.ranking
    passed = np.concatenate([_risks_reached(side.scores, risks) for side in ranking.unsorted])
    (truth, passed), design = tally([(ranking.truth(), 2), (passed, len(risks) + 1)], ranking.joined_design())
    return lambda risk: TableEstimates(
        Tables.of_rows(cell_of(truth, passed > risks.searchsorted(risk)), design), scores.policy, scores.prevalence
    )


def _risks_reached(scores: Array, risks: Array) -> Array:
    """In the scores' own precision, as for any threshold."""
    return (risks.astype(scores.dtype) if scores.dtype.kind == "f" else risks).searchsorted(scores, "right")
