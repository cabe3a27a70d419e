"""The document of a numeric score."""

import math
from collections.abc import Mapping
from typing import Any

from fourfold._analyses.thresholds import Threshold
from fourfold._core import wording
from fourfold._core.document import Block, Cell, Document, Heading, Paragraph, Row, Table
from fourfold._formulas.cells import TableMetric
from fourfold._results.context import View
from fourfold._results.documents import parts
from fourfold._results.documents.binary import at_prevalence, table_blocks
from fourfold._results.score import ScoreResult

_GOALS = {"youden": "the highest Youden's index", "f1": "the highest F1", "cost": "the least expected cost"}
_MOST_TIES = 8


def score_document(result: ScoreResult, view: View) -> Document:
    metrics = result.shown_metrics(view)
    own = [metric for metric in metrics if not isinstance(metric, TableMetric)]
    blocks: list[Block] = [parts.study_paragraph(result)]
    if result.ranking.lower:
        blocks.append(Paragraph("Lower scores mean positive."))
    blocks += parts.metrics_table(result, own, view, at_prevalence(result.context.prevalence))
    if result.cut is not None and result.threshold is not None:
        blocks.append(Heading(f"Positive when {result.cut.context.columns['predicted']}"))
        if result.threshold.rule:
            blocks.append(Paragraph(how_chosen(result.threshold, result.confidence)))
        blocks += table_blocks(result.cut, [metric for metric in metrics if metric not in own], view)
    blocks += [*parts.group_tables(result, view), *parts.closing(result)]
    return Document(parts.title_of(result, "A numeric score", "score"), tuple(blocks))


def how_chosen(threshold: Threshold, confidence: float) -> str:
    rule = threshold.rule or ""
    text = (
        f"Chosen for {_GOALS[rule]}."
        if rule in _GOALS
        else f"Chosen to promise {rule} with {wording.level(confidence)} confidence."
    )
    if not math.isnan(threshold.low):
        subject = "the best threshold" if rule in _GOALS else "the threshold that gives just that rate"
        text += (
            f" The {wording.level(confidence)} interval of {subject} is {threshold.low:.6g} to {threshold.high:.6g}."
        )
    if others := [str(Threshold(each)) for each in threshold.ties[1:]]:
        more = [f"{len(others) - _MOST_TIES:,} more"] if len(others) > _MOST_TIES else []
        text += f" Equally good: {wording.joined(others[:_MOST_TIES] + more)}."
    return text


def curve_document(name: str, columns: Mapping[str, Any]) -> Document:
    """A curve's columns as a table."""

    def cell(column: str, value: float | str | None) -> Cell:
        if value is None or isinstance(value, str):
            return Cell(value or "")
        exact = column == "threshold" or isinstance(value, int)
        return Cell(f"{value:.10g}" if exact else wording.number(value), value if math.isfinite(value) else None)

    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    table = Table("", tuple(columns), tuple(Row(tuple(map(cell, columns, row))) for row in rows), 0, "curve")
    return Document(f"Curve: {name}", (table,))
