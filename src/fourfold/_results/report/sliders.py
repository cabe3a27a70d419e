"""Everything that the page's sliders can show, worked out ahead from the registry's formulas."""

from collections.abc import Sequence

import numpy as np

from fourfold._analyses.population import NEGLIGIBLE, Frequencies
from fourfold._analyses.thresholds import Threshold
from fourfold._core import wording
from fourfold._core.arrays import Array
from fourfold._core.document import Explorer, Readings, Trial
from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.table_metrics import SENSITIVITY, SPECIFICITY
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult
from fourfold._results.documents import cuts
from fourfold._results.quoted import QuotedResult
from fourfold._results.report import subjects
from fourfold._results.report.thinning import cells_at, quantiles, slider_scores
from fourfold._results.score import ScoreResult
from fourfold._summaries.table import CELLS

_PREVALENCES = (
    *(0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05),
    *(0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
)
_RAREST = 1e-9
_WITHOUT_PREVALENCE = 0.1
_RATES = ("sensitivity", "specificity", "precision", "npv", "accuracy", "f1")


def explorer(result: Result) -> Explorer | None:
    scores = subjects.scores_of(result)
    models: dict[str, ScoreResult | BinaryResult] = {**subjects.tests_of(result), **scores}
    if not models:
        return None
    first = next(iter(models.values()))
    unknown = isinstance(first, QuotedResult) and first.context.prevalence is None
    start = _WITHOUT_PREVALENCE if unknown else subjects.prevalence_of(first)
    if not _RAREST <= start <= 1 - _RAREST:
        return None
    prevalences = sorted({start, *(each for each in _PREVALENCES if wording.percent(each) != wording.percent(start))})
    rates = [TABLE_METRICS[name] for name in _RATES]
    steps = 50 if len(models) == 1 else 72 // len(models)
    trials = tuple(_trial(subjects.short(name), model, rates, prevalences, steps) for name, model in models.items())
    caption = "What to expect if sensitivity and specificity hold where positives are rarer or commoner."
    if unknown:
        caption += f" No prevalence was given: {wording.percent(start)} is only a place to start."
    if any(score.threshold is None for score in scores.values()):
        caption += " No threshold was given: the slider starts among the middling scores, which is no recommendation."
    if any(score.threshold and score.threshold.optimism for score in scores.values()):
        caption += " Rates here are as counted, without the correction for choosing the threshold on the same cases."
    if any(note.code == "score-grid" for score in scores.values() for note in score.notes):
        caption += " Rates at other thresholds are read off a grid of scores, and may be slightly off."
    caption += " These are estimates without intervals, and people are rounded. The sliders change this panel only."
    title = "Try another threshold or prevalence" if scores else "Try another prevalence"
    labels = tuple((metric.name, metric.title) for metric in rates)
    return Explorer(title, caption + subjects.models_left_out(result), trials, prevalences.index(start), labels)


def _trial(
    name: str, model: ScoreResult | BinaryResult, rates: Sequence[TableMetric], prevalences: list[float], steps: int
) -> Trial:
    if isinstance(model, BinaryResult):
        return Trial(name, 0, _readings(subjects.cells_of(model)[:, None], 0, rates, prevalences))
    ranking = model.ranking
    thresholds = slider_scores(ranking, steps)
    if model.are_probabilities:
        thresholds = [each for each in thresholds if each <= 1]
    middle = quantiles(ranking, np.array([0.5])).mean()
    nearest = min(thresholds, key=lambda each: abs(each - middle))
    start = cuts.stated_threshold(model).value if model.threshold else nearest
    thresholds = sorted({start, *thresholds})
    labels = tuple((f"{cuts.sign(model)} {Threshold(each)}",) for each in thresholds)
    cells = cells_at(ranking, thresholds)
    first = thresholds.index(start)
    if (counted := subjects.counted_at_threshold(model)) is not None:
        cells[:, first] = counted  # exact, even where the ranking is only a grid
    return Trial(name, first, {"threshold": labels, **_readings(cells, first, rates, prevalences)})


def _readings(cells: Array, start: int, rates: Sequence[TableMetric], prevalences: list[float]) -> dict[str, Readings]:
    found: dict[str, Readings] = {"prevalence": (tuple(map(wording.percent, prevalences)),)}
    for metric in rates:
        values = [metric.at(cells, each) for each in (prevalences if metric.depends_on_prevalence else [None])]
        found[metric.name] = tuple(tuple(map(metric.written, row)) for row in np.transpose(values).tolist())
    return found | _crowds(cells, start, prevalences)


def _crowds(cells: Array, start: int, prevalences: list[float]) -> dict[str, Readings]:
    """The crowd suits the first threshold, and keeps its size as that moves. A cell may then be "<1"."""
    pairs = list(zip(SENSITIVITY(cells).tolist(), SPECIFICITY(cells).tolist(), strict=True))
    sizes = {each: Frequencies.of(each, *pairs[start]).people for each in prevalences}
    crowds = np.array(
        [[Frequencies.of(each, *pair, people=people) for each, people in sizes.items()] for pair in pairs]
    )
    people, tp, fp, fn, tn = crowds.transpose(2, 0, 1).tolist()
    totals = {"people": people[0], "positives": np.add(tp[0], fn[0]), "negatives": np.add(fp[0], tn[0])}
    found: dict[str, Readings] = {name: (tuple(f"{each:,}" for each in row),) for name, row in totals.items()}
    for name, rows, occurs in zip(CELLS, (tp, fp, fn, tn), cells > NEGLIGIBLE * cells.sum(0), strict=True):
        found[name] = tuple(
            tuple("<1" if some and not each else f"{each:,}" for each in row)
            for row, some in zip(rows, occurs, strict=True)
        )
    return found
