"""Figures that rest on a confusion matrix."""

import math
from collections.abc import Sequence

import numpy as np

from fourfold._core import wording
from fourfold._core.arrays import Array, quotient
from fourfold._core.figures import Axis, Curves, Figure, Grid, Series
from fourfold._formulas.table_metrics import NPV, PRECISION
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult
from fourfold._results.multiclass import MulticlassResult
from fourfold._results.quoted import QuotedResult
from fourfold._results.report import subjects

_MOST_CLASSES = 16
_RAREST = 1e-12


def matrix(result: Result) -> Figure | None:
    if isinstance(result, MulticlassResult):
        return _of_classes(result.labels, result.matrix, _unit(result))
    test = subjects.cut_of(result)
    if test is None:
        return None
    if not isinstance(test, QuotedResult):
        (tp, fp, fn, tn), unit = test.counts, _unit(result)
    elif test.frequencies is None:
        return None
    else:
        people, tp, fp, fn, tn = test.frequencies
        unit = f"People expected among {people:,}"
    return _of_classes(("Positive", "Negative"), np.array([[tp, fn], [fp, tn]]), unit)


def _unit(result: Result) -> str:
    return "Sums of weights" if "weight" in result.context.columns else "Numbers of cases"


def _of_classes(labels: Sequence[str], counts: Array, unit: str) -> Figure:
    totals = counts.sum(axis=1)
    caption = f"{unit}. The darker a cell, the larger its share of its row."
    kept = np.sort(np.argsort(-totals, kind="stable")[:_MOST_CLASSES])
    if len(kept) < len(labels):
        caption += f" The {len(kept)} commonest of {len(labels):,} classes are shown."
    counts = counts[np.ix_(kept, kept)]
    shares = quotient(counts, totals[kept, None]).tolist()
    longest = 44 // len(kept) + 1

    def text(count: float, share: float) -> str:
        written = wording.count(count)
        if len(kept) <= 4:
            return written if math.isnan(share) else f"{written}\n{wording.percent(share)}"
        return written if count else ""

    texts = tuple(tuple(map(text, *row)) for row in zip(counts.tolist(), shares, strict=True))
    if len(kept) > 4 and max(len(each) for row in texts for each in row) > longest:
        caption = caption.replace(unit, "Percentages of each actual class")
        texts = tuple(
            tuple(f"{100 * each:.0f}" if each > 0.005 else "<1" * (each > 0) for each in row) for row in shares
        )
    names = tuple(str(labels[i]) for i in kept)
    return Figure("Confusion matrix", caption, Grid(names, names, tuple(map(tuple, shares)), texts))


def prevalence(result: Result) -> Figure | None:
    tests = subjects.tests_of(result)
    if not tests:
        return None
    first = next(iter(tests.values()))
    known = not isinstance(first, QuotedResult) or first.context.prevalence is not None
    own = subjects.prevalence_of(first)
    rare = known and own < 0.05
    low = 10.0 ** math.floor(math.log10(max(own, _RAREST) / 3)) if rare else 0
    grid = np.geomspace(low, 0.9, 40) if rare else np.linspace(0.001, 0.999, 41)
    # Both curves bend most near the ends.
    grid = np.unique(np.append(grid, [0.93, 0.96, 0.98, 0.99, 0.997, *([] if rare else [0.003, 0.007, 0.015, 0.04])]))
    series = [each for look, (name, test) in enumerate(tests.items()) for each in _predictive(name, test, grid, look)]
    if known and all(math.isclose(subjects.prevalence_of(test), own) for test in tests.values()):
        whose = "These data" if first.context.prevalence is None else "Stated"
        series.append(Series(f"{whose}: {wording.percent(own)}", (own, own), (0, 1), "guide", 1))
    x = Axis("Prevalence" + " (log scale)" * rare, low, 1, percent=True, log=rare)
    caption = "How far to trust a result, if sensitivity and specificity stay as they are while prevalence changes."
    if any(each.low for each in series):
        caption += f" Bands are {wording.level(result.confidence)} intervals."
    single = "" in tests
    y = Axis(
        "Chance that a result is right" if single else "Chance that a positive result is right", 0, 1, percent=True
    )
    title = "Precision and NPV against prevalence" if single else "Precision against prevalence"
    return Figure(title, caption + subjects.models_left_out(result), Curves(x, y, tuple(series)))


def _predictive(name: str, test: BinaryResult, grid: Array, look: int) -> list[Series]:
    x = tuple(grid.tolist())
    if name:
        return [Series(name, x, tuple(float(PRECISION.at(subjects.cells_of(test), each)) for each in x), look=look)]
    columns = test.curve_columns("prevalence", x)
    found = []
    for look, (metric, label) in enumerate([(PRECISION, "Positive (precision)"), (NPV, "Negative (NPV)")]):
        y, low, high = (tuple(columns[metric.name + end].tolist()) for end in ("", "_low", "_high"))
        found.append(Series(label, x, y, "line", look, *(() if all(map(math.isnan, low)) else (low, high))))
    return found
