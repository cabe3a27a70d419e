"""Any metric as a function that returns a bare float."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from fourfold._api.evaluation import evaluate
from fourfold._core.arrays import BLOCK, Array
from fourfold._core.design import Design
from fourfold._formulas.cells import TableMetric
from fourfold._formulas.linear import UndefinedError
from fourfold._formulas.metric import REGISTRIES, Metric, Registry
from fourfold._formulas.score_metrics import ScoreMetric
from fourfold._summaries.ranking import Ranking
from fourfold._summaries.tally import count_bits


def names() -> list[str]:
    return list(dict.fromkeys(name for registry in REGISTRIES.values() for name in registry.names()))


def function_for(name: str) -> Callable[..., float] | None:
    registry = next((each for each in REGISTRIES.values() if name in each.names()), None)
    if registry is None:
        return None
    declared = registry.declared(name)
    assert declared is not None
    function = (_of_scores if isinstance(declared, ScoreMetric) else _of_labels)(registry, declared.name)
    function.__name__ = function.__qualname__ = name
    function.__module__ = "fourfold.metrics"
    function.__doc__ = f"{declared.meaning} NaN where it is undefined."
    return function


def _of_labels(registry: Registry[Any], name: str) -> Callable[..., float]:
    def metric(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
        found = _with_parameter(registry, name, options)
        if sample_weight is None and positive is None and not options and isinstance(found, TableMetric):
            truth, predicted = _zeros_and_ones(y_true), _zeros_and_ones(y_pred)
            if truth is not None and predicted is not None and len(truth) == len(predicted):
                tn, fp, fn, tp = count_bits([truth, predicted]).astype(float)
                return float(found((tp, fp, fn, tn)))
        return _evaluated(found, y_true, predicted=y_pred, weight=sample_weight, positive=positive, **options)

    return metric


def _of_scores(registry: Registry[Any], name: str) -> Callable[..., float]:
    def metric(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
        found = _with_parameter(registry, name, options)
        if sample_weight is None and positive is None and not options and isinstance(found, ScoreMetric):
            truth = _zeros_and_ones(y_true)
            if truth is not None and not found.needs_probabilities and _are_scores(y_score, len(truth)):
                try:
                    return found.value(Ranking.of_rows(truth.astype(np.uint8), y_score, Design(len(truth))), None)
                except UndefinedError:
                    return math.nan
        return _evaluated(found, y_true, score=y_score, weight=sample_weight, positive=positive, **options)

    return metric


def _with_parameter(registry: Registry[Any], name: str, options: dict[str, Any]) -> Metric:
    metric: Metric | None = registry.declared(name)
    assert metric is not None
    if metric.parameter is None:
        return metric
    if metric.parameter.name not in options:
        raise TypeError(f"{name}() needs the keyword {metric.parameter.name}, such as {metric.parameter.example:g}")
    found: Metric = registry[f"{name}({options.pop(metric.parameter.name)})"]
    return found


def _evaluated(metric: Metric, truth: Any, **options: Any) -> float:
    return float(evaluate(truth, interval="none", **options)[metric.name].value)


def _zeros_and_ones(labels: Any) -> Array | None:
    """A short, plain array of 0 and 1 needs none of the checks that take most of a small call's time."""
    if type(labels) is np.ndarray and labels.ndim == 1 and 0 < len(labels) <= BLOCK and labels.dtype.kind in "biu":
        return labels if 0 <= np.bitwise_or.reduce(labels) <= 1 else None
    return None


def _are_scores(scores: Any, rows: int) -> bool:
    plain = type(scores) is np.ndarray and scores.shape == (rows,) and scores.dtype.kind in "iuf"
    return plain and scores.dtype.isnative and not math.isnan(scores.min())
