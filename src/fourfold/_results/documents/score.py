"""The document of a numeric score."""

import math
from collections.abc import Mapping
from typing import Any

from fourfold._core import wording
from fourfold._core.document import Block, Cell, Document, Heading, Paragraph, Row, Table
from fourfold._formulas.cells import TableMetric
from fourfold._results.context import View
from fourfold._results.documents import cuts, parts
from fourfold._results.documents.binary import at_prevalence, table_blocks
from fourfold._results.score import ScoreResult


def score_document(result: ScoreResult, view: View) -> Document:
    metrics = result.shown_metrics(view)
    own = [metric for metric in metrics if not isinstance(metric, TableMetric)]
    blocks: list[Block] = [parts.study_paragraph(result)]
    if result.ranking.lower:
        blocks.append(Paragraph("Lower scores mean positive."))
    blocks += parts.metrics_table(result, own, view, at_prevalence(result.context.prevalence))
    if result.cut is not None and result.threshold is not None:
        blocks.append(Heading(f"Positive when {cuts.condition(result)}"))
        if result.threshold.rule:
            blocks.append(Paragraph(cuts.how_chosen(result)))
        blocks += table_blocks(result.cut, [metric for metric in metrics if metric not in own], view)
    blocks += [*parts.group_tables(result, view), *parts.closing(result)]
    return Document(parts.title_of(result, "A numeric score", "score"), tuple(blocks))


def curve_document(name: str, columns: Mapping[str, Any]) -> Document:
    """A curve's columns as a table, without limits where it has none."""

    def cell(column: str, value: float | str | None) -> Cell:
        if value is None or isinstance(value, str):
            return Cell(value or "")
        exact = column == "threshold" or isinstance(value, int)
        return Cell(f"{value:.10g}" if exact else wording.number(value), value if math.isfinite(value) else None)

    lists = {column: values.tolist() for column, values in columns.items()}
    kept = {
        column: values
        for column, values in lists.items()
        if not (column.endswith(("_low", "_high")) and all(map(math.isnan, values)))
    }
    rows = tuple(Row(tuple(map(cell, kept, row))) for row in zip(*kept.values(), strict=True))
    table = Table("", tuple(kept), rows, 0, "curve")
    return Document(f"Curve: {name}", (table,))
