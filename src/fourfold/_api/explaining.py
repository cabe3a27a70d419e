"""`explain`: a metric in plain words."""

import math

from fourfold._formulas.metric import REGISTRIES, unknown_metric
from fourfold._results.documents.explanation import Explanation, catalogue, explanation


def explain(metric: str | None = None) -> Explanation:
    """A metric's meaning, its other names and its formula, as text. Without a name, a list of all metrics.

    For the formula with a result's numbers put in, use `result.explain(metric)`.
    """
    if metric is None:
        return catalogue()
    for registry in REGISTRIES.values():
        if isinstance(metric, str) and (found := registry.declared(metric)) is not None:
            given = "(" in metric and not (found.parameter and found.parameter.name in metric.partition("(")[2])
            return explanation([registry[metric] if given and math.isnan(found.argument) else found])
    raise unknown_metric(metric, [name for registry in REGISTRIES.values() for name in registry.names()])
