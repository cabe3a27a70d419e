"""Results from figures that are already added up: four counts, a matrix, or quoted rates."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from fourfold._api.build_classes import are_whole_numbers
from fourfold._api.evaluation import Names, evaluate
from fourfold._api.options import context_of, settled
from fourfold._core.errors import InputError, listed, option
from fourfold._core.policy import Interval
from fourfold._inputs import values
from fourfold._inputs.classes import in_order, key_of
from fourfold._inputs.columns import MOST_LABELS
from fourfold._inputs.sequences import as_array
from fourfold._results.binary import BinaryResult
from fourfold._results.multiclass import MulticlassResult
from fourfold._results.quoted import QuotedResult
from fourfold._summaries.labels import LabelSummary
from fourfold._summaries.table import CELLS, Tables


def from_counts(
    *,
    tp: int,
    fp: int,
    fn: int,
    tn: int,
    prevalence: float | str | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    metric: Names | None = None,
    require: Names | None = None,
    interval: Interval = "auto",
    confidence: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
) -> BinaryResult:
    """The result of a yes/no test from its four counts. The other options are those of `evaluate`.

    >>> round(from_counts(tp=125, fp=10, fn=15, tn=50).sensitivity.value, 3)
    0.893
    """
    options = dict(locals())
    cells = [values.whole(name, options[name]) for name in CELLS]
    if not any(cells):
        raise InputError("There are no cases: tp, fp, fn and tn are all 0.")
    context = replace(context_of(options), prevalence=values.prevalence_of(prevalence))
    return settled(BinaryResult(context, LabelSummary(Tables.of_counts(*cells))))


def from_rates(
    *,
    sensitivity: float | str,
    specificity: float | str,
    prevalence: float | str | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    metric: Names | None = None,
) -> BinaryResult:
    """What a test with these quoted rates does at a prevalence. There are no cases, so there are no intervals.

    >>> round(from_rates(sensitivity=0.9, specificity=0.95, prevalence=0.01).precision.value, 3)
    0.154
    """
    options = dict(locals(), interval="none")
    rates = (values.share(name, options[name], ends=True) for name in ("sensitivity", "specificity"))
    return settled(QuotedResult(replace(context_of(options), prevalence=values.prevalence_of(prevalence)), *rates))


def from_matrix(
    matrix: Any,
    *,
    rows: Literal["actual", "predicted"],
    labels: Iterable[Any] | None = None,
    positive: Any = None,
    negative: Any = None,
    prevalence: float | str | Mapping[Any, float | str] | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    metric: Names | None = None,
    require: Names | None = None,
    interval: Interval = "auto",
    confidence: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
) -> BinaryResult | MulticlassResult:
    """The result from a confusion matrix of counts.

    >>> from_matrix([[2, 1], [0, 7]], rows="actual", labels=["yes", "no"]).counts.fn
    1

    Args:
        matrix: A square of counts. A pandas frame, such as a crosstab, brings its own labels.
        rows: What the rows are. Books and tools differ, so it is never assumed.
        labels: The classes, in the order of the rows and of the columns. Two classes need them, to tell which is
            positive; more are numbered from 0 without them.
    """
    options = {name: value for name, value in locals().items() if name not in ("matrix", "rows", "labels")}
    actual_rows = values.choice("rows", rows, ("actual", "predicted")) == "actual"
    counts = _counts(matrix)
    down, across = _axes(matrix, counts.shape, labels, positive)
    truth, predicted = np.nonzero(np.ones_like(counts) if counts.size <= 4 else counts)
    amounts = counts[truth, predicted]
    truth, predicted = np.array(down, object)[truth], np.array(across, object)[predicted]
    if not actual_rows:
        truth, predicted = predicted, truth
    everyone = list({key_of(label): label for label in (*down, *across)}.values())
    if len(everyone) > 2 and down != across:
        by_key = {key_of(label): label for label in everyone}
        everyone = [by_key[key] for key in in_order(by_key)]
    if len(everyone) == 2 and positive is None and negative is None:
        options["positive"] = evaluate(everyone, everyone).context.positive
    if len(everyone) == 2 or set(map(key_of, down)) & set(map(key_of, across)):
        options["labels"] = everyone
    result = evaluate(truth, predicted, count=amounts, **options).asking(rows=None, columns={})
    assert isinstance(result, BinaryResult | MulticlassResult)
    if isinstance(result, MulticlassResult) and labels is None and not are_whole_numbers(map(key_of, everyone)):
        # A crosstab's labels come sorted by the alphabet, which is no order of grades.
        result.ordered = getattr(matrix.index, "ordered", False)
    return result


def _counts(matrix: Any) -> Any:
    counts = as_array(matrix, "matrix").array
    if counts.ndim != 2 or not counts.size or max(counts.shape) > MOST_LABELS:
        raise InputError(
            f"The matrix must be a square of counts with 2 to {MOST_LABELS:,} rows, not of shape {counts.shape}."
        )
    if counts.dtype.kind in "iuf":
        with np.errstate(invalid="ignore"):
            suspects = np.argwhere(~((counts >= 0) & (counts <= 10**18) & (counts % 1 == 0)))
    else:
        suspects, counts = np.argwhere(np.ones(counts.shape)), counts.astype(object)
    for row, column in suspects:
        count = values.whole(f"matrix[{row}][{column}]", counts[row, column])
        if counts.dtype == object:
            counts[row, column] = count
    if not counts.any():
        raise InputError("There are no cases: every count in the matrix is 0.")
    return counts.astype(np.int64)


def _axes(
    matrix: Any, shape: tuple[int, ...], labels: Iterable[Any] | None, positive: Any
) -> tuple[list[Any], list[Any]]:
    """The labels down the rows and across the columns."""
    given = values.several(labels)
    if hasattr(matrix, "index") and hasattr(matrix, "columns") and type(matrix.index).__name__ != "RangeIndex":
        down, across = list(matrix.index), list(matrix.columns)
        if len(down) > 2 and down[-1] == across[-1] and str(down[-1]).lower() in ("all", "total"):
            raise InputError("The matrix has a row and a column of totals. Leave them out.")
        if not given:
            return down, across
        if set(map(key_of, given)) == set(map(key_of, down)) and not given == down == across:
            raise InputError(
                f"The matrix has its own labels, in another order than {option('labels')}. Leave that option out."
            )
    if shape[0] != shape[1] or shape[0] < 2:
        raise InputError(f"The matrix must be a square of counts with 2 rows or more, not of shape {shape}.")
    if not given and shape[0] == 2 and positive is None:
        raise InputError(
            f"Say which row is the positive class: give {option('labels')} in the rows' order, such as ['yes', 'no'] "
            "or, for scikit-learn's matrix, [0, 1]."
        )
    given = given or list(range(shape[0]))
    if len(given) != shape[0] or len(set(map(key_of, given))) != shape[0]:
        raise InputError(
            f"The matrix has {shape[0]} rows, so {option('labels')} needs as many different ones, not {listed(given)}."
        )
    return given, given
