"""The metrics of a score for each of several classes. A new one is one more declaration here."""

from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, in_blocks
from fourfold._formulas.linear import Linear, UndefinedError
from fourfold._formulas.measures import Basis, ClassMetric, Measure, mean_of, mean_over_classes
from fourfold._formulas.metric import Parameter, Registry
from fourfold._formulas.score_metrics import AVERAGE_PRECISION, ROC_AUC, SCORE_METRICS, ScoreMetric
from fourfold._summaries.class_scores import ClassScores
from fourfold._summaries.ranking import Ranking
from fourfold._summaries.splitting import rejoined
from fourfold._summaries.table import NEGATIVES, POSITIVES

CLASS_SCORE_METRICS: Registry[ClassMetric] = Registry("class score")
RANKING_METRICS = ROC_AUC, AVERAGE_PRECISION
"""Those that each class is given, and that are averaged over classes."""


def _by_row(linear: Linear, ranking: Ranking, positive: Array) -> Array:
    """Each row's influence, in the order of the rows."""
    parts = linear.in_row_order(ranking)
    for values, centre, scale in zip(parts, linear.centres, linear.scales, strict=True):
        values -= centre
        values *= scale
    return rejoined(positive, parts)


def _ranked(rows: ClassScores, metric: ScoreMetric, with_influence: bool) -> tuple[Array, Array]:
    """Each class's value, and the rows' influence on the plain and on the weighted mean of those.

    One class is held in rank order at a time, since all of them would take several times the scores' memory.
    """
    present = np.flatnonzero(rows.actual)
    if len(present) < 2:
        raise UndefinedError("every case is actually of one class")
    values, influence = np.zeros(rows.classes), np.zeros((2, rows.design.size * with_influence))

    def add(label: int) -> None:
        ranking = rows.ranking(label, paired=with_influence)
        if not with_influence:
            values[label] = metric.value(ranking, None)
            return
        linear = metric.linear(ranking, None)
        values[label], own = linear.value, _by_row(linear, ranking, rows.truth == label)
        shares = np.array([[1 / len(present)], [rows.actual[label] / rows.actual.sum()]])
        in_blocks(lambda some: influence[:, some].__iadd__(shares * own[some]), len(own))

    for label in present.tolist():
        add(label)
    return values, influence


def _one_against_rest(base: ScoreMetric, by_size: bool, metric: ClassMetric, rows: ClassScores) -> Measure:
    def ranked(with_influence: bool) -> tuple[Array, Array]:
        return rows.cache.fetch((base, with_influence), lambda: _ranked(rows, base, with_influence))

    def influence() -> Array:
        plain, weighted = ranked(True)[1]
        return np.asarray(weighted + (values[rows.truth] - value) / rows.actual.sum() if by_size else plain)

    values = ranked(rows.for_intervals)[0]
    present = rows.actual > 0
    weights = rows.actual if by_size else present
    weights = weights / weights.sum()
    value = float(np.clip(weights @ values, 0, 1))
    return Measure(
        value,
        influence,
        metric.range,
        basis=lambda: Basis(
            weights, [(POSITIVES, POSITIVES), (NEGATIVES, NEGATIVES)], None if base is ROC_AUC else values
        ),
        shape="smooth" if base is ROC_AUC else "counted",
        working=mean_over_classes(values[present], rows.actual[present] * rows.design.unit if by_size else None),
    )


def _one_against_one(metric: ClassMetric, rows: ClassScores) -> Measure:
    """Hand and Till's (2001) mean over pairs of classes is the macro average once all classes weigh the same."""
    even = rows.at_shares(np.full(rows.classes, 1 / np.count_nonzero(rows.actual)))
    found = _one_against_rest(ROC_AUC, False, metric, even)
    factors = even.actual[rows.truth] / rows.actual[rows.truth]
    return replace(found, influence=lambda: even.centred(found.influence()) * factors)


def _log_loss(metric: ClassMetric, rows: ClassScores) -> Measure:
    with np.errstate(divide="ignore"):
        return mean_of(rows, 0 - np.log(rows.given_to_truth, dtype=float), metric.range)


def _brier(metric: ClassMetric, rows: ClassScores) -> Measure:
    errors = np.zeros(rows.design.size)
    for label, scores in enumerate(rows.scores):
        errors += np.subtract(scores, rows.truth == label, dtype=float) ** 2
    return mean_of(rows, errors, metric.range)


def _top_k(metric: ClassMetric, rows: ClassScores) -> Measure:
    above, tied = (np.count_nonzero(each(rows.scores, rows.given_to_truth), 0) for each in (np.greater, np.equal))
    within = np.clip((metric.argument - above) / tied, 0, 1)
    return mean_of(rows, within if (within % 1).any() else within == 1, metric.range)


def _of_top_class(base: ScoreMetric, metric: ClassMetric, rows: ClassScores) -> Measure:
    right = rows.truth == rows.predicted
    if right.all() or not right.any():
        raise UndefinedError(f"the top class is {'always' if right.all() else 'never'} right")
    linear = base.linear(rows.top_ranking, None)
    return Measure(linear.value, lambda: _by_row(linear, rows.top_ranking, right), metric.range)


def _declare(name: str, title: str, formula: str, **facts: Any) -> ClassMetric:
    facts = {"is_rate": False, "needs": "scores", **facts}
    return CLASS_SCORE_METRICS.declare(ClassMetric(name=name, title=title, formula=formula, **facts))


for _base in RANKING_METRICS:
    for _kind, _counting in ("macro", "all count alike"), ("weighted", "counts by its number of actual cases"):
        _declare(
            f"{_base.name}_{_kind}",
            f"{_base.title}, {_kind} average",
            f"{'weighted ' * (_kind == 'weighted')}mean over classes of {_base.name}",
            aliases=(
                f"{_base.aliases[0]}_{_kind}",
                *[f"roc_auc_ovr_{_kind}".removesuffix("_macro")] * (_base is ROC_AUC),
            ),
            meaning=f"Each class is ranked against the rest by its own score, and {_counting}. {_base.meaning}",
            caution="A class with no actual cases is left out.",
            measure=partial(_one_against_rest, _base, _kind == "weighted"),
            shown="first" if _kind == "macro" else "with all",
        )
_declare(
    "roc_auc_ovo",
    "ROC AUC, one against one",
    "mean over ordered pairs of classes of the first one's roc_auc among the cases of the two",
    aliases=("auc_ovo",),
    meaning="How well the scores tell any two classes apart. It does not depend on how common the classes are.",
    measure=_one_against_one,
)
_declare(
    "top_k_accuracy",
    "Top-{} accuracy",
    "cases whose actual class is among their k highest scores / all cases",
    aliases=("top_k", "top_k_accuracy_score"),
    meaning="The share of cases whose actual class is among the model's first k guesses.",
    caution="Classes tied at the edge count in proportion.",
    parameter=Parameter("k", 2, "a whole number of 1 or more", lambda k: 1 <= k == int(k)),
    measure=_top_k,
    is_rate=True,
)
_declare(
    "log_loss",
    "Log loss",
    "mean of −ln(probability given to the actual class)",
    **{fact: getattr(SCORE_METRICS["log_loss"], fact) for fact in ("aliases", "meaning", "caution", "range", "better")},
    measure=_log_loss,
    needs="probabilities",
    shown="first",
)
_declare(
    "brier",
    "Brier score",
    "mean of the sum over classes of (probability − outcome)²",
    aliases=SCORE_METRICS["brier"].aliases,
    meaning="The squared error of the probabilities, added over the classes: 0 is perfect, 2 is certain and wrong.",
    caution="Over two classes it is twice the Brier score of a yes/no outcome.",
    measure=_brier,
    needs="probabilities",
    range=(0.0, 2.0),
    better="lower",
    shown="first",
)
for _name, _meaning in {
    "calibration_intercept": "Ideally 0. Below 0, the top class is right less often than its probability says.",
    "calibration_slope": "Ideally 1. Below 1, the top class's probabilities are too extreme; above 1, too timid.",
}.items():
    _declare(
        _name,
        f"{SCORE_METRICS[_name].title} of the top class",
        f"{SCORE_METRICS[_name].formula}, for the chance that the top class is right",
        meaning=_meaning,
        measure=partial(_of_top_class, SCORE_METRICS[_name]),
        needs="probabilities",
        range=(-inf, inf),
        better=None,
    )
