"""Any metric as a function that returns a bare float."""

import math
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from fourfold._api.build_labels import has_several_labels
from fourfold._api.evaluation import evaluate
from fourfold._api.keywords import metric_for
from fourfold._core.arrays import BLOCK, Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError
from fourfold._formulas.cells import TableMetric
from fourfold._formulas.class_metrics import CLASS_ACCURACY, MULTICLASS_METRICS
from fourfold._formulas.linear import UndefinedError
from fourfold._formulas.metric import REGISTRIES, Metric, registry_of
from fourfold._formulas.score_metrics import SCORE_METRICS, ScoreMetric
from fourfold._inputs import values
from fourfold._inputs.label_sets import columns_of, width_of
from fourfold._inputs.polarity import known_positive
from fourfold._inputs.sequences import as_array
from fourfold._summaries.counting import count_bits
from fourfold._summaries.ranking import Ranking

EITHER_WAY = ("roc_auc", "brier", "log_loss", "ks")
"""With a score for both of two classes, these come out the same whichever is positive."""
_OF_EACH_LABEL = re.compile(r"(roc_auc|average_precision)(?:_(macro|weighted))?")


def names() -> list[str]:
    return list(dict.fromkeys(name for registry in REGISTRIES.values() for name in registry.names()))


def takes_scores(metric: Metric) -> bool:
    return isinstance(metric, ScoreMetric) or getattr(metric, "needs", None) in ("scores", "probabilities")


def function_for(name: str) -> Callable[..., float] | None:
    """scikit-learn's names, which end in _score, find their metrics too."""
    known = names()
    found = next((each for each in (name, name.removesuffix("_score")) if each in known), None)
    if found is None:
        return None
    registry = registry_of(found)
    declared = registry.declared(found)
    assert declared is not None
    own = declared.name

    def of_labels(y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
        metric: Any = registry.declared(own)  # Looked up each time, since a user's own can be registered anew.
        if options or metric.parameter is not None:
            metric = metric_for(metric, y_pred, options)
            sample_weight = _either("sample_weight", sample_weight, "weight", options)
            positive = _either("positive", positive, "pos_label", options)
        return value_of(metric, y_true, y_pred, sample_weight, positive, options)

    def of_scores(y_true: Any, y_score: Any, sample_weight: Any = None, positive: Any = None, **options: Any) -> float:
        return of_labels(y_true, y_score, sample_weight, positive, **options)

    function = of_scores if takes_scores(declared) else of_labels
    function.__name__ = function.__qualname__ = name
    function.__module__ = "fourfold.metrics"
    function.__doc__ = f"{declared.meaning} NaN where it is undefined."
    return function


def _either(name: str, given: Any, synonym: str, options: dict[str, Any]) -> Any:
    other = options.pop(synonym, None)
    if given is not None and other is not None:
        raise InputError(f"{name}= and {synonym}= mean the same. Give one of them.")
    return given if other is None else other


def value_of(metric: Metric, truth: Any, output: Any, weight: Any, positive: Any, options: dict[str, Any]) -> float:
    """`options` are any more of `evaluate`."""
    if weight is None and positive is None and not options and (quick := _quickly(metric, truth, output)) is not None:
        return quick
    if metric.name == "hamming_loss" and not has_several_labels(
        {"truth": truth, "data": options.get("data")}, [output]
    ):
        return 1 - value_of(CLASS_ACCURACY, truth, output, weight, positive, options)
    if (named := _OF_EACH_LABEL.fullmatch(metric.name)) and width_of(truth) > 1:
        return _over_labels(SCORE_METRICS[named[1]], named[2] == "weighted", truth, output, weight, positive, options)
    options = {**options, "weight": weight, "positive": positive, "interval": "none"}
    if takes_scores(metric):
        options |= {"score": output, **_classes_of_columns(metric, truth, output, options)}
    else:
        options["predicted"] = output
    try:
        return float(evaluate(truth, metric=metric.name, **options)[metric.name].value)
    except InputError:
        # Accuracy and its like need no positive class. Asking for an average makes every label a class.
        if positive is None and metric.name in MULTICLASS_METRICS.names():
            with suppress(InputError):
                return float(evaluate(truth, metric=[metric.name, "f1_macro"], **options)[metric.name].value)
        raise


def _over_labels(
    metric: Metric, by_size: bool, truth: Any, scores: Any, weight: Any, positive: Any, options: dict[str, Any]
) -> float:
    """The mean of each label's own ranking metric, over the labels that have one."""
    truth = truth.toarray() if hasattr(truth, "toarray") else truth
    if width_of(scores) != width_of(truth):
        raise InputError(f"The truth has {width_of(truth):,} labels, but the scores have {width_of(scores):,} columns.")
    if hasattr(truth, "columns") and set(truth.columns) == set(getattr(scores, "columns", ())):
        scores = scores[list(truth.columns)]
    found, sizes = [], []
    for own, score in zip(columns_of(truth, "truth"), columns_of(scores, "score"), strict=True):
        result = evaluate(own, score=score, weight=weight, positive=positive, interval="none", **options)
        if not math.isnan(value := result[metric.name].value):
            found.append(value)
            sizes.append(result.ranking.totals[0] * result.ranking.design.unit if by_size else 1)
    return float(np.average(found, weights=sizes)) if found else math.nan


def _classes_of_columns(metric: Metric, truth: Any, scores: Any, options: dict[str, Any]) -> dict[str, Any]:
    """As in scikit-learn, the unnamed columns of an array stand for the truth's classes in sorted order."""
    width, labels = width_of(scores), values.several(options.get("labels"))
    if width < 2 or hasattr(scores, "columns") or width_of(truth) > 1:
        return {}
    if not labels:
        with suppress(TypeError):
            labels = sorted(set(values.several(truth)))
        if len(labels) != width:
            labels = list(range(width))
    found: dict[str, Any] = {"labels": labels}
    if len(labels) == 2 and isinstance(metric, ScoreMetric) and options["positive"] is None:
        found["positive"] = labels[1] if metric.name in EITHER_WAY else known_positive(labels)
    return found


def _quickly(metric: Metric, y_true: Any, output: Any) -> float | None:
    """Short, plain columns of 0 and 1 need none of the checks that take most of a small call's time."""
    of_labels = isinstance(metric, TableMetric)
    if not of_labels and (not isinstance(metric, ScoreMetric) or metric.needs_probabilities):
        return None
    truth, other = _plain(y_true), _plain(output)
    if truth is None or other is None or len(truth) != len(other) or not _are_bits(truth):
        return None
    if hasattr(y_true, "iloc") and hasattr(output, "iloc") and not y_true.index.equals(output.index):
        return None
    if isinstance(metric, TableMetric):
        if not _are_bits(other):
            return None
        tn, fp, fn, tp = count_bits([truth, other]).astype(float)
        return float(metric((tp, fp, fn, tn)))
    if other.dtype.kind not in "iuf" or math.isnan(other.min()):
        return None
    assert isinstance(metric, ScoreMetric)
    try:
        return metric.value(Ranking.of_rows(truth.astype(np.uint8), other, Design(len(truth))), None)
    except UndefinedError:
        return math.nan


def _plain(column: Any) -> Array | None:
    array = column
    if isinstance(getattr(column, "dtype", None), np.dtype) and hasattr(column, "iloc"):
        array = column.values
    elif type(column) is list and len(column) <= BLOCK:
        array = _floats(column) if column and type(column[0]) is float else as_array(column, "").array
    fits = type(array) is np.ndarray and array.ndim == 1 and 0 < len(array) <= BLOCK and array.dtype.isnative
    return array if fits else None


def _floats(items: list[Any]) -> Array | None:
    """Packing is three times as fast as NumPy's conversion. It would round a very large integer among the floats."""
    with suppress(struct.error):
        array = np.frombuffer(struct.pack(f"{len(items)}d", *items))
        return array if np.abs(array).max() < 2**53 else None
    return None


def _are_bits(labels: Array) -> bool:
    if labels.dtype.kind == "f":
        return bool(np.count_nonzero(labels) == np.count_nonzero(labels == 1))
    return labels.dtype.kind in "biu" and bool(0 <= np.bitwise_or.reduce(labels) <= 1)
