"""The formulas of scores and of several classes with a result's numbers put in."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from fourfold._core import wording
from fourfold._core.arrays import Array, dot
from fourfold._formulas.averages import AVERAGES, Average, counted_in
from fourfold._formulas.cells import TableMetric
from fourfold._formulas.class_metrics import CLASS_ACCURACY
from fourfold._formulas.measures import ClassMetric, Working, mean_over_classes
from fourfold._formulas.metric import Metric
from fourfold._formulas.score_metrics import AVERAGE_PRECISION, ROC_AUC
from fourfold._summaries.table import CELLS, POSITIVES, TP, summed

if TYPE_CHECKING:
    from fourfold._results.classes import ClassesResult
    from fourfold._results.score import ScoreResult


def worked_on_cells(metric: TableMetric, cells: Array, changed: str) -> list[str]:
    """`changed` says how the cells differ from the counts, if they do."""
    value, steps = float(metric(cells)), []
    if metric.function is None:
        steps.append(metric.expression.written(lambda name: _figure(_term(metric, name, cells))))
    else:
        steps.append(
            ", ".join(f"{name.upper()} {_figure(float(each))}" for name, each in zip(CELLS, cells, strict=True))
        )
    if metric.proportion:
        steps.append(" / ".join(_figure(float(cells[list(each)].sum())) for each in metric.proportion))
    steps.append(f"undefined: {metric.why_undefined(cells)}" if math.isnan(value) else _answer(metric, value))
    return [*(f"  = {step}" for step in steps), *([f"  (the cells are {changed})"] if changed else [])]


def _term(metric: TableMetric, name: str, cells: Array) -> float:
    with np.errstate(all="ignore"):
        return float(metric.term(name, cells))


def worked_on_scores(result: "ScoreResult", metric: Metric) -> list[str]:
    estimate = result.estimate(metric)
    if math.isnan(estimate.value):
        return [f"  = undefined: {estimate.reason}"]
    return _lines(metric, estimate.value, _of_score(result, metric, estimate.value))


def _of_score(result: "ScoreResult", metric: Metric, value: float) -> Working | None:
    ranking, stated = result.ranking, result.context.prevalence
    unit = ranking.design.unit
    positives, negatives = (unit * each for each in ranking.totals)
    whole = positives + negatives
    share = positives / whole if stated is None else stated
    if metric is ROC_AUC:
        ladder = ranking.ladder
        right, tied = (
            unit**2 * dot(ladder.hits, each) for each in (ladder.negatives - ladder.fp, ladder.fp - ladder.fp_above)
        )
        return Working("({} + {} / 2) / ({} × {})", (right, tied, positives, negatives))
    if metric is AVERAGE_PRECISION:
        return Working("{} (the precisions at each positive, added up) / {}", (value * positives, positives))
    if metric.formula.startswith("mean of"):
        return Working("{} / {}", (value * whole, whole))
    if metric.name == "brier_scaled":
        return Working("1 − {} / ({} × {})", (result["brier"].value, share, 1 - share))
    if metric.name == "observed_expected" and 0 < value < math.inf:
        return Working("{} / {}", (share * whole, share * whole / value))
    return None


def worked_on_classes(result: "ClassesResult", metric: ClassMetric) -> list[str]:
    estimate = result.estimate(metric)
    if math.isnan(estimate.value):
        return [f"  = undefined: {estimate.reason}"]
    stated = result.context.prevalence is not None
    cells = (result.estimates_for().rows.tables if stated else result.tables).cells * result.tables.unit
    average = AVERAGES["sensitivity_macro"] if metric.name == "balanced_accuracy" else metric
    if metric is CLASS_ACCURACY:
        working: Working | None = Working("{} / {}", (cells[TP].sum(), cells[:, 0].sum()))
    elif isinstance(average, Average) and average.kind == "micro":
        pooled = cells @ cells[:3].any(0)
        return worked_on_cells(average.base, pooled, "rescaled to the stated shares" * stated)
    elif isinstance(average, Average) and average.kind != "samples":
        values, used = counted_in(average.base, cells)
        working = mean_over_classes(
            values[used], summed(cells, POSITIVES)[used] if average.kind == "weighted" else None
        )
    else:  # These need the rows, which a saved result may lack.
        working = None if result.saved else result.estimates_for(metric).measure(metric).working
    return _lines(metric, estimate.value, working)


def _lines(metric: Metric, value: float, working: Working | None) -> list[str]:
    steps: Sequence[str] = () if working is None else [working.pattern.format(*map(_figure, working.numbers))]
    return [f"  = {step}" for step in (*steps, _answer(metric, value))]


def _figure(value: float) -> str:
    """With enough digits for a reader to redo the sum."""
    if not math.isfinite(value):
        return wording.number(value)
    return wording.count(value) if value == round(value) or value >= 1e5 else f"{value:,.5g}"


def _answer(metric: Metric, value: float) -> str:
    return wording.number(value) + f", or {wording.percent(value)}" * (metric.is_rate and math.isfinite(value))
