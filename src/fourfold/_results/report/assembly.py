"""The parts of a report in order."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from fourfold._core import wording
from fourfold._core.document import (
    Block,
    Cell,
    Document,
    Figures,
    Heading,
    Notes,
    Paragraph,
    Row,
    Summary,
    Table,
)
from fourfold._results.base import Result
from fourfold._results.classes import ClassesResult
from fourfold._results.comparison import Comparison
from fourfold._results.context import View
from fourfold._results.documents import parts
from fourfold._results.documents.classes import WIDEST_MATRIX, matrix_table
from fourfold._results.documents.comparison import MOST_PAIRS
from fourfold._results.documents.explanation import worked_out
from fourfold._results.export import as_columns
from fourfold._results.multiclass import MulticlassResult
from fourfold._results.quoted import QuotedResult
from fourfold._results.report import catalogue, subjects
from fourfold._results.report.bounding import MOST_MEMBERS
from fourfold._results.report.methods import methods
from fourfold._results.report.opening import opening
from fourfold._results.report.sliders import explorer

Medium = Literal["screen", "paper", "text", "sheets"]

_MOST_LISTED = 2000
"""Groups times classes times models, beyond which a workbook does without its sheet of every number."""
_HEADINGS = {"value": "Estimate", "low": "Lower limit", "high": "Upper limit", "p_value": "p", "p_adjusted": "Adj. p"}
_CAPTIONS = {"matrix": "Confusion matrix", "metrics": "Performance", "models": "Performance of each model"}


def report_document(result: Result, medium: Medium, explain: bool = False) -> Document:
    """A page and a workbook always explain their metrics; with `explain`, the others gain a section that does."""
    many = max(len(result.groups), len(result.labels) if isinstance(result, ClassesResult) else 0)
    view = View(medium == "sheets" or parts.MOST_ROWS < many <= MOST_MEMBERS, explain=medium in ("screen", "sheets"))
    document = result.document(view)
    body = list(document.blocks)
    if view.everything and medium != "sheets" and result.context.metrics is None:
        primary = {metric.title for metric in result.primary_metrics()}
        body = [
            each for each in body if not isinstance(each, Table) or each.role != "groups" or each.caption in primary
        ]
    summary = opening(result, view)
    study = list(takewhile(lambda block: isinstance(block, Paragraph), body))
    if about := " ".join(block.text for block in study if isinstance(block, Paragraph)):
        summary = replace(summary, texts=(about, *summary.texts))
    blocks: list[Block] = [summary, *_counts_by_model(result), *_without(summary, body[len(study) :])]
    if medium == "screen" and (sliders := explorer(result)):
        blocks.append(sliders)
    figures = catalogue.figures(result) if medium in ("screen", "paper") else []
    if figures:
        blocks += [Heading("Figures"), Figures(tuple(figures))]
    more = [] if view.everything else list(_more(result, view))
    if more:
        blocks += [Heading("More metrics"), *more]
    reported = View(view.everything or bool(more))
    if explain and not view.explain:
        blocks += worked_out(result, reported)
    if medium == "sheets":
        blocks += _every_number(result)
    blocks += methods(result, result.shown_metrics(reported), [figure.title for figure in figures])
    return Document(document.title, tuple(map(_captioned, blocks)))


def _without(summary: Summary, body: list[Block]) -> list[Block]:
    """The body without what the opening has said, nor a heading that this leaves empty."""
    kept = [block for block in body if not (isinstance(block, Paragraph) and block.text in summary.texts)]
    following = [*kept[1:], Heading("")]
    return [
        block
        for block, after in zip(kept, following, strict=False)
        if not (isinstance(block, Heading) and isinstance(after, Heading | Notes))
    ]


def _counts_by_model(result: Result) -> Iterator[Block]:
    """A paper must give each test's cross-tabulation, which the terminal leaves out of a comparison."""
    if not isinstance(result, Comparison):
        return
    for name, model in subjects.models_of(result).items():
        if isinstance(model, MulticlassResult) and len(model.labels) <= WIDEST_MATRIX:
            table = matrix_table(model)
            yield replace(table, caption=f"Confusion matrix of {name}. {table.caption}")
    cuts = {name: subjects.cut_of(each) for name, each in result.models.items()}
    rows = tuple(
        Row((Cell(name), *map(parts.count_cell, cut.counts)))
        for name, cut in cuts.items()
        if cut is not None and not isinstance(cut, QuotedResult)
    )
    if rows:
        caption = "Each model's confusion matrix" + ", as sums of weights" * ("weight" in result.context.columns)
        yield Table(caption, ("Model", "True positives", "False positives", "False negatives", "True negatives"), rows)


def _more(result: Result, view: View) -> Iterator[Block]:
    """The metrics that the terminal shows only on request."""
    first = result.shown_metrics(view)
    rest = [metric for metric in result.chosen_metrics() if metric not in first]
    caption = "Further measures" + ", at the stated prevalence" * (result.context.prevalence is not None)
    if not isinstance(result, Comparison):
        yield from parts.metrics_table(result, rest, view, caption)
    elif rest and len(result.pairs) <= MOST_PAIRS and len(result.groups) <= parts.MOST_ROWS:
        titles = {metric.title for metric in rest}
        for block in result.document(replace(view, everything=True)).blocks:
            if isinstance(block, Table) and block.role == "models":
                yield replace(block, caption=caption, rows=tuple(_rows_of(titles, block)))
            elif isinstance(block, Table) and block.role == "differences":
                yield replace(block, caption=f"{block.caption}, in every metric")


def _rows_of(titles: set[str], table: Table) -> Iterator[Row]:
    """The rows with these names, and the muted rows that continue them."""
    wanted = False
    for row in table.rows:
        if wanted := row.cells[0].text in titles or (wanted and row.cells[0].tone == "muted"):
            yield row


def _every_number(result: Result) -> Iterator[Block]:
    """The other tables write an interval as text. Here its limits are numbers, to chart or to compute with."""
    models = list(result.models.values()) if isinstance(result, Comparison) else [result]
    classes = sum(len(each.labels) if isinstance(each, ClassesResult) else 1 for each in models)
    if classes * (1 + len(result.groups)) > _MOST_LISTED:
        yield Paragraph("The .csv report has the limits of every interval as numbers.", "muted")
        return
    columns = as_columns(result.records())
    header = tuple(_HEADINGS.get(name) or name.replace("_", " ").capitalize() for name in columns)
    rows = tuple(Row(tuple(map(_plain_cell, row))) for row in zip(*columns.values(), strict=True))
    yield Table("Every number", header, rows, list(columns).index("metric") + 1)


def _plain_cell(value: str | float | None) -> Cell:
    if isinstance(value, str):
        return Cell(value)
    return Cell("") if value is None or math.isnan(value) else Cell(wording.number(value), value)


def _captioned(block: Block) -> Block:
    """On paper a table stands alone, so its caption must say what it is."""
    if not isinstance(block, Table) or block.role not in _CAPTIONS:
        return block
    name, caption = _CAPTIONS[block.role], block.caption
    if caption.startswith(("At ", "Sums ", "Expected ")):
        caption = f"{name}, {caption[0].lower()}{caption[1:]}"
    elif caption.startswith("Rows "):
        caption = f"{name}. {caption}"
    return replace(block, caption=caption or name)
