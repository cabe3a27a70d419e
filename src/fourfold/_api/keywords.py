"""The metric that a bare function's keywords name, scikit-learn's among them."""

from typing import Any

from fourfold._core.errors import InputError
from fourfold._formulas.metric import Metric, registry_of
from fourfold._formulas.score_metrics import ScoreMetric
from fourfold._inputs import values
from fourfold._inputs.label_sets import width_of

_AVERAGES = ("binary", "macro", "micro", "weighted", "samples")


def metric_for(metric: Metric, output: Any, options: dict[str, Any]) -> Metric:
    """The metric with its average, its variant and its parameter, which are taken out of the options."""
    if "zero_division" in options:
        raise InputError(
            "Leave zero_division= out: an undefined value is NaN, and in an average a class that is never predicted "
            "has a precision of 0."
        )
    if options.get("average", "") is None:
        raise InputError("A bare function returns one number. For each class's own, use evaluate(...).classes.")
    average = values.choice("average", options.pop("average", "binary"), _AVERAGES)
    if isinstance(metric, ScoreMetric) and width_of(output) < 2:  # One score has nothing to average over.
        average = "binary"
        options.pop("multi_class", None)
    name = _variant(metric.name, average, options)
    if metric.parameter is not None:
        if metric.parameter.name not in options:
            raise TypeError(f"{name}() needs the keyword {metric.parameter.name}, such as {metric.parameter.example:g}")
        name += f"({options.pop(metric.parameter.name)})"
    found: Metric = registry_of(name)[name]
    return found


def _variant(name: str, average: str, options: dict[str, Any]) -> str:
    if name == "kappa" and (weights := options.pop("weights", None)) is not None:
        name = f"kappa_{values.choice('weights', weights, ('linear', 'quadratic'))}"
    if name == "roc_auc":
        way = values.choice("multi_class", options.pop("multi_class", "raise"), ("raise", "ovr", "ovo"))
        if (limit := options.pop("max_fpr", None)) is not None:
            return f"partial_auc_standardised({limit})"
        if way == "ovo":
            return "roc_auc_ovo" if average in ("binary", "macro") else f"roc_auc_ovo_{average}"
        if way == "ovr" and average == "binary":
            average = "macro"
    return name if average == "binary" else f"{name}_{average}"
