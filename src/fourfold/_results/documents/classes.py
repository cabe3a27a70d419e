"""The document of several classes or labels. It stays short however many there are."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fourfold._core import wording
from fourfold._core.document import Block, Cell, Document, Paragraph, Row, Table
from fourfold._results.classes import ClassesResult
from fourfold._results.context import View
from fourfold._results.documents import parts
from fourfold._results.multiclass import MulticlassResult
from fourfold._summaries.table import FN, FP, TP

WIDEST_MATRIX, _WIDEST_OF_ALL = 12, 100
_MOST_CONFUSIONS = 10
_PER_CLASS = ("sensitivity", "precision", "f1")


def classes_document(result: ClassesResult, view: View) -> Document:
    size = wording.plural(len(result.labels), *result.noun)
    text = f"{wording.plural(result.cases, 'case')}, {size}.{parts.design_text(result)}"
    scored = isinstance(result, MulticlassResult) and result.has_scores
    blocks: list[Block] = [Paragraph(text + " The predicted class is the one with the top score." * scored)]
    if isinstance(result, MulticlassResult) and len(result.labels) <= (
        _WIDEST_OF_ALL if view.everything else WIDEST_MATRIX
    ):
        blocks.append(matrix_table(result))
    stated = "" if result.context.prevalence is None else "At the stated shares of the classes"
    blocks += parts.metrics_table(result, result.shown_metrics(view), view, stated)
    blocks += _each_class(result, view)
    if isinstance(result, MulticlassResult) and len(result.labels) > 4:
        blocks += _confusions(result)
    blocks += [*parts.group_tables(result, view), *parts.closing(result)]
    otherwise = f"Several {result.noun[1]}"
    named = isinstance(result, MulticlassResult) and not scored
    return Document(parts.title_of(result, otherwise) if named else otherwise, tuple(blocks))


def matrix_table(result: MulticlassResult) -> Table:
    def cell(amount: float, right: bool) -> Cell:
        return parts.count_cell(amount, "muted" if not amount else "good" if right else "bad")

    matrix = result.matrix
    rows = (
        Row((Cell(label), *(cell(each, k == j) for j, each in enumerate(row)), parts.count_cell(sum(row), "muted")))
        for k, (label, row) in enumerate(zip(result.labels, matrix.tolist(), strict=True))
    )
    caption = "Rows are actual, columns predicted" + "; sums of weights" * (matrix.dtype.kind == "f")
    return Table(caption, ("", *result.labels, "Total"), tuple(rows), role="matrix")


def _each_class(result: ClassesResult, view: View) -> Iterator[Block]:
    labels, (one, many) = result.labels, result.noun
    first = result.classes[labels[0]]
    names = (*_PER_CLASS[:2], "roc_auc") if "roc_auc" in first else _PER_CLASS
    metrics = [first.metric(name) for name in (names if first.context.metrics is None else first.context.metrics)]
    if not metrics:
        return
    caption = f"Each {one} against the rest" if one == "class" else "Each label"
    if len(labels) > parts.MOST_ROWS and not view.everything:
        cells = result.tables.cells
        errors = cells[FP] + cells[FN]
        shortfall = errors / np.maximum(errors + 2 * cells[TP], 1e-300)
        labels = [labels[k] for k in np.lexsort((-errors, -shortfall))[: parts.MOST_ROWS // 2]]
        caption = f"The {len(labels)} {many} with the lowest F1"
    roomy = view.everything and first.context.metrics is None and len(labels) <= _WIDEST_OF_ALL
    metrics += [first.metric(name) for name in ("specificity", "npv", "f1") if roomy and name not in names]
    for start in range(0, len(metrics), 3):
        some = metrics[start : start + 3]
        header = one.title(), "Cases", *(metric.title.partition(" (")[0] for metric in some)
        rows = (row for label in labels for row in _class_rows(result, label, some))
        yield Table(caption, header, tuple(rows), role="classes")
    if rest := len(result.labels) - len(labels):
        yield Paragraph(parts.left_out(rest, one, many).strip(), "muted")


def _class_rows(result: ClassesResult, label: str, metrics: list[Any]) -> Iterator[Row]:
    each = result.classes[label]
    estimates = [(metric, each.estimate(metric)) for metric in metrics]
    size = parts.count_cell(each.class_sizes["positive"])
    yield Row((Cell(label), size, *(parts.value_cell(metric, found.value) for metric, found in estimates)))
    if any(spans := [parts.interval_text(metric, found) for metric, found in estimates]):
        name = Cell(f"  {parts.interval_heading(result)}", tone="muted")
        yield Row((name, Cell(""), *(Cell(span, tone="muted") for span in spans)))


def _confusions(result: MulticlassResult) -> Iterator[Block]:
    most = _MOST_CONFUSIONS if len(result.labels) > WIDEST_MATRIX else _MOST_CONFUSIONS // 2
    rows = tuple(
        Row((Cell(actual), Cell(predicted), parts.count_cell(count), Cell(wording.percent(share), share)))
        for actual, predicted, count, share in result.confusions(most)
    )
    if rows:
        amount = "Weight" if "weight" in result.context.columns else "Cases"
        yield Table(
            "The most frequent confusions",
            ("Actual", "Predicted", amount, "Of the actual class"),
            rows,
            2,
            "confusions",
        )
