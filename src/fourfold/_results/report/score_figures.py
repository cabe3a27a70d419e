"""Figures of a numeric score, from a bounded number of points whatever the number of rows."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fourfold._analyses import curves
from fourfold._core import wording
from fourfold._core.arrays import Array
from fourfold._core.figures import Axis, Curves, Figure, Series
from fourfold._formulas.cells import TABLE_METRICS, from_rates
from fourfold._formulas.table_metrics import PRECISION, SENSITIVITY, SPECIFICITY
from fourfold._inference.scores import ScoreEstimates
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult
from fourfold._results.documents.cuts import stated_threshold
from fourfold._results.multiclass import MulticlassResult
from fourfold._results.quoted import QuotedResult
from fourfold._results.report import subjects
from fourfold._results.report.thinning import cells_at, round_scores, thinned
from fourfold._results.score import ScoreResult
from fourfold._summaries.grid import coarse_sides, grid_of
from fourfold._summaries.ranking import Ranking

_FPR = TABLE_METRICS["fpr"]
_FEW_ROWS = 20_000


def probabilities_of(result: Result) -> dict[str, ScoreResult]:
    return {name: score for name, score in subjects.scores_of(result).items() if score.are_probabilities}


def _ranked(result: Result) -> dict[str, ScoreResult]:
    """The score of each model; with several classes, those of the commonest, each against the rest."""
    if not isinstance(result, MulticlassResult) or not result.has_scores:
        return subjects.scores_of(result)
    commonest = np.sort(np.argsort(-result.summary.actual, kind="stable")[: subjects.MOST_MODELS])
    scores = {result.labels[each]: result.scores[result.labels[each]] for each in commonest}
    return {label: score for label, score in scores.items() if subjects.has_both_classes(score)}


def roc(result: Result) -> Figure | None:
    scores = _ranked(result)
    if not scores:
        return None
    series = []
    for look, (name, score) in enumerate(scores.items()):
        points = curves.roc(score.ranking, _cuts(score.ranking))
        line = thinned(points["fpr"], points["sensitivity"])
        series.append(Series(_label(name, score, "roc_auc", "AUC"), *line, look=look))
        if (cells := subjects.counted_at_threshold(score)) is not None:
            series.append(_point(name, score, _FPR(cells), SENSITIVITY(cells), look))
    series.append(Series("Chance", (0, 1), (0, 1), "guide"))
    axes = _share("False positive rate (1 − specificity)"), _share("Sensitivity")
    caption = "Positives found against false alarms, at every threshold. The nearer the top left corner, the better."
    return Figure("ROC curve", caption + _about_points(result), Curves(*axes, tuple(series)))


def precision_recall(result: Result) -> Figure | None:
    scores = _ranked(result)
    if not scores:
        return None
    series = []
    for look, (name, score) in enumerate(scores.items()):
        stated = score.context.prevalence
        points = curves.precision_recall(score.ranking, stated, _cuts(score.ranking))
        # Steps, as average precision sums them: straight lines between thresholds would flatter.
        recall, precision = np.append(0, np.repeat(points["recall"], 2)[:-1]), np.repeat(points["precision"], 2)
        label = _label(name, score, "average_precision", "average precision")
        series.append(Series(label, *thinned(recall, precision), look=look))
        if (cells := subjects.counted_at_threshold(score)) is not None:
            series.append(_point(name, score, SENSITIVITY(cells), PRECISION.at(cells, stated), look))
    chances = {subjects.prevalence_of(score) for score in scores.values()}
    if len(chances) == 1:
        series.append(Series(f"Chance: {wording.percent(*chances)}", (0, 1), (*chances, *chances), "guide"))
    caption = f"How often a positive result is right, against the share of positives found{_at(result)}."
    drawing = Curves(_share("Sensitivity (recall)"), _share("Precision (PPV)"), tuple(series))
    return Figure("Precision-recall curve", caption + _about_points(result), drawing)


def scores(result: Result) -> Figure | None:
    if not isinstance(result, ScoreResult):
        return None
    ranking = result.ranking
    edges, log = round_scores(ranking, 40 if min(ranking.cases) > 1000 else 24)
    if np.all(np.diff(edges) == 1) and ranking.sides[0].scores.dtype.kind != "f":
        edges = edges - 0.5  # a bar over each grade
    elif result.are_probabilities and edges[-1] > 1 and len(edges) > 2:
        edges = edges[:-1]
    found = cells_at(ranking, edges[1:-1])[:2]
    if ranking.lower:  # a bin then holds its upper edge, as a threshold does
        found = np.array(ranking.totals)[:, None] - found
    series = []
    for look, (label, above, total) in enumerate(zip(("Positive", "Negative"), found, ranking.totals, strict=True)):
        if total:
            shares = -np.diff(above, prepend=total, append=0) / total
            series.append(Series(f"{label} cases", tuple(edges.tolist()), tuple(shares.tolist()), "bins", look))
    series += _threshold_line(result, edges, 1.05 * max(max(each.y) for each in series))
    y = Axis("Share of the class", 0, percent=True)
    caption = "The less the classes overlap, the better a threshold can part them. The outer bars hold any outliers."
    return Figure("Scores by class", caption, Curves(_score_axis(result, "", edges, log), y, tuple(series)))


def thresholds(result: Result) -> Figure | None:
    if not isinstance(result, ScoreResult) or not subjects.has_both_classes(result):
        return None
    cuts, log = round_scores(result.ranking, 200)
    cuts = cuts[cuts <= 1] if result.are_probabilities else cuts
    cells, x = cells_at(result.ranking, cuts), tuple(cuts.tolist())
    series = [
        Series(metric.title, x, tuple(metric.at(cells, result.context.prevalence).tolist()), look=look)
        for look, metric in enumerate((SENSITIVITY, SPECIFICITY, PRECISION))
    ]
    series += _threshold_line(result, cuts, 1)
    side = "at or below" if result.ranking.lower else "at or above"
    caption = f"The rates when every score {side} the threshold counts as positive{_at(result)}."
    drawing = Curves(_score_axis(result, "Threshold on ", cuts, log), _share("Rate"), tuple(series))
    return Figure("Rates against threshold", caption, drawing)


def calibration(result: Result) -> Figure | None:
    of_top = isinstance(result, MulticlassResult) and result.has_scores
    models = probabilities_of(result.top_class if of_top else result)
    if not models:
        return None
    series = []
    for look, (name, score) in enumerate(models.items()):
        estimates = _on_grid(score.estimates)
        smooth = curves.calibration(estimates, smooth=True)
        line = tuple(smooth["predicted"].tolist()), tuple(smooth["observed"].tolist())
        series.append(Series(name or "Smoothed", *line, look=look))
        if not name or len(set(line[0])) == 1:
            clustered = score.ranking.design.cluster is not None
            binned = curves.calibration(score.estimates if clustered else estimates, smooth=False)
            x, y, low, high = (tuple(binned[each].tolist()) for each in list(binned)[:4])
            series.append(Series("" if name else "Tenths of the cases", x, y, "points", look if name else 1, low, high))
    top = min(
        1.0, 1.1 * max(each for one in series for each in (*one.x, *one.y, *one.high, 1e-9) if not math.isnan(each))
    )
    series.append(Series("Perfect calibration", (0, top), (0, top), "guide"))
    said = "Probability of the top class" if of_top else "Predicted probability"
    seen = "Observed share that is right" if of_top else "Observed share of positives"
    axes = Axis(said, 0, top, percent=True), Axis(seen, 0, top, percent=True)
    caption = (
        f"Whether the probabilities can be taken at their word{_at(result)}. Below the diagonal they are too high."
    )
    if any(not math.isnan(low) for each in series for low in each.low):
        caption += f" Vertical lines are {wording.level(result.confidence)} intervals."
    return Figure("Calibration", caption + subjects.models_left_out(result), Curves(*axes, tuple(series)))


def net_benefit(result: Result) -> Figure | None:
    models: dict[str, BinaryResult | ScoreResult] = {**subjects.tests_of(result), **probabilities_of(result)}
    if not models or any(
        isinstance(each, QuotedResult) and each.context.prevalence is None for each in models.values()
    ):
        return None
    prevalences = {round(subjects.prevalence_of(model), 12) for model in models.values()}
    prevalence = max(prevalences)
    # With a rare condition, only low risks are worth a decision.
    risks = np.linspace(0, min(0.95, max(20 * prevalence, 1e-6)), 96)
    declared = TABLE_METRICS.declared("net_benefit")
    assert declared is not None
    at_risk = [declared.given(risk) for risk in risks.tolist()]
    x, series = tuple(risks.tolist()), []

    def benefits(cells: Array, stated: float | None) -> tuple[float, ...]:
        columns = np.broadcast_to(cells.reshape(4, -1), (4, len(risks))).T
        return tuple(float(metric.at(each, stated)) for metric, each in zip(at_risk, columns, strict=True))

    for look, (name, model) in enumerate(models.items()):
        cells = cells_at(model.ranking, risks) if isinstance(model, ScoreResult) else subjects.cells_of(model)
        series.append(Series(name or "Act on the test", x, benefits(cells, model.context.prevalence), look=look))
    if len(prevalences) == 1:
        series.append(Series("Treat all", x, benefits(from_rates(prevalence, 1.0, 0.0), None), "guide"))
    series.append(Series("Treat none", (0, x[-1]), (0, 0), "guide", 1))
    axes = (
        Axis("Risk at which one would act", 0, x[-1], percent=True),
        Axis("Net benefit per case", -0.1 * prevalence, 1.05 * prevalence),
    )
    caption = f"Acting on the test helps where its curve lies above both treating all and treating none{_at(result)}."
    return Figure("Decision curve", caption + subjects.models_left_out(result), Curves(*axes, tuple(series)))


def _cuts(ranking: Ranking) -> Array | None:
    """None for every observed score."""
    return None if sum(len(side.scores) for side in ranking.sides) <= _FEW_ROWS else grid_of(ranking)


def _on_grid(estimates: ScoreEstimates) -> ScoreEstimates:
    """Many rows as a few hundred tallies, without their clusters."""
    ranking = estimates.ranking
    grid = _cuts(ranking)
    if grid is None:
        return estimates
    positives, negatives = coarse_sides(ranking, grid)
    tallies = Ranking(positives, negatives)
    # On the rows' own grid, the tallies fall into the same bins as the rows would.
    tallies.cache.update({key: kept for key, kept in ranking.cache.items() if kept is grid})
    return replace(estimates, ranking=tallies)


def _share(label: str) -> Axis:
    return Axis(label, 0, 1, percent=True)


def _score_axis(result: ScoreResult, lead: str, scores: Array, log: bool) -> Axis:
    label = lead + subjects.short(result.context.columns.get("score", "score")) + " (log scale)" * log
    return Axis(
        label.capitalize() if label.partition(" (")[0] == "score" else label,
        float(scores[0]),
        float(scores[-1]),
        log=log,
    )


def _label(name: str, score: ScoreResult, metric: str, words: str) -> str:
    if score.context.metrics is not None and score.metric(metric) not in score.chosen_metrics():
        return name or "Score"
    value = f"{words} {wording.number(score[metric].value)}"
    return f"{subjects.short(name, 26)}: {value}" if name else value[0].upper() + value[1:]


def _point(name: str, score: ScoreResult, x: float, y: float, look: int) -> Series:
    return Series("" if name else _threshold_label(score), (float(x),), (float(y),), "points", look if name else 1)


def _threshold_label(score: ScoreResult) -> str:
    written = str(stated_threshold(score))
    return f"Threshold {written}" if len(written) <= 10 else "The threshold"


def _about_points(result: Result) -> str:
    if isinstance(result, MulticlassResult):
        some = f"{subjects.MOST_MODELS} commonest " * (len(result.labels) > subjects.MOST_MODELS)
        return f" Each of the {some}classes is ranked against the rest."
    marked = any(name and score.threshold for name, score in subjects.scores_of(result).items())
    return " A mark shows a model's threshold." * marked + subjects.models_left_out(result)


def _threshold_line(result: ScoreResult, scores: Array, top: float) -> list[Series]:
    threshold = result.threshold
    if threshold is None or not scores[0] <= threshold.value <= scores[-1]:
        return []
    return [Series(_threshold_label(result), (float(threshold),) * 2, (0, top), "guide", 2)]


def _at(result: Result) -> str:
    stated = result.context.prevalence
    if isinstance(stated, Mapping):
        return ", at the stated shares of the classes"
    return "" if stated is None else f", at the stated prevalence of {wording.percent(stated)}"
