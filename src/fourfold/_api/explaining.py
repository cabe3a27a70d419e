"""`explain`: a metric in plain words."""

import math

from fourfold._formulas.metric import registry_of
from fourfold._results.documents.explanation import Explanation, catalogue, explanation


def explain(metric: str | None = None) -> Explanation:
    """A metric's meaning, its other names and its formula, as text. Without a name, a list of all metrics.

    For the formula with a result's numbers put in, use `result.explain(metric)`.
    """
    if metric is None:
        return catalogue()
    registry = registry_of(metric)
    found = registry.declared(metric)
    assert found is not None
    given = "(" in metric and not (found.parameter and found.parameter.name in metric.partition("(")[2])
    return explanation([registry[metric] if given and math.isnan(found.argument) else found])
