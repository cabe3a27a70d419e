"""The kinds of figure, and which of them a result has."""

from collections.abc import Callable

from fourfold._core.errors import InputError, shown, suggestion
from fourfold._core.figures import Figure
from fourfold._formulas.metric import spelled
from fourfold._results.base import Result
from fourfold._results.report import forests, score_figures, table_figures

# In the order of a report. Each gives None for a result that it does not suit, and names what it needs.
_SCORE = "a score, and cases of both classes"
_KINDS: dict[str, tuple[Callable[[Result], Figure | None], str]] = {
    "roc": (score_figures.roc, _SCORE),
    "precision-recall": (score_figures.precision_recall, _SCORE),
    "models": (forests.models, "a comparison"),
    "differences": (forests.differences, "a comparison"),
    "scores": (score_figures.scores, "a single score"),
    "thresholds": (score_figures.thresholds, "a single score, and cases of both classes"),
    "calibration": (score_figures.calibration, "probabilities, and cases of both classes"),
    "net-benefit": (score_figures.net_benefit, "probabilities or a yes/no result, and cases of both classes"),
    "matrix": (table_figures.matrix, "the counts of one model; for a score, give a threshold"),
    "rates": (forests.rates, "one model with a defined metric between 0 and 1"),
    "classes": (forests.classes, "several classes or labels"),
    "prevalence": (table_figures.prevalence, "a sensitivity and a specificity; for a score, give a threshold"),
    "groups": (forests.groups, "groups"),
}
_OTHER_NAMES = {
    "confusion": "matrix",
    "confusion-matrix": "matrix",
    "metrics": "rates",
    "intervals": "rates",
    "pr": "precision-recall",
    "distribution": "scores",
    "histogram": "scores",
    "scores-by-class": "scores",
    "threshold": "thresholds",
    "decision": "net-benefit",
    "decision-curve": "net-benefit",
}


def figures(result: Result) -> list[Figure]:
    # A decision curve is usual for probabilities. For a yes/no test it is drawn on request.
    unasked = [kind for kind in _KINDS if kind != "net-benefit" or score_figures.probabilities_of(result)]
    return [found for kind in unasked if (found := _KINDS[kind][0](result))]


def figure(result: Result, kind: str | None) -> Figure:
    name = spelled(str(kind)).replace("_", "-")
    name = _OTHER_NAMES.get(name, name)
    if name == "forest":
        name = "groups" if result.groups else "models" if result.kind == "comparison" else "rates"
    if name == "rates" and result.kind == "comparison":
        name = "models"
    if kind is not None and name not in _KINDS:
        raise InputError(
            f"There is no figure called {shown(kind)}.{suggestion(name, _KINDS)} The figures are {', '.join(_KINDS)}."
        )
    if kind is not None and (found := _KINDS[name][0](result)):
        return found
    for usual in _KINDS if kind is None else ():
        if usual != "net-benefit" and (found := _KINDS[usual][0](result)):
            return found
    if kind is None:
        raise InputError("This result has nothing to draw: none of its metrics is defined.")
    available = ", ".join(each for each, (make, _) in _KINDS.items() if make(result)) or "none"
    raise InputError(f"This result has no {shown(name)} figure, which needs {_KINDS[name][1]}. It has: {available}.")
