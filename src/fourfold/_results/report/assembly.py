"""The parts of a report in order, at a length that stays readable however many groups or classes there are."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from fourfold._core.document import (
    Block,
    Cell,
    Document,
    Figures,
    Heading,
    Lines,
    Notes,
    Paragraph,
    Row,
    Summary,
    Table,
)
from fourfold._results.base import Result
from fourfold._results.binary import QuotedResult
from fourfold._results.classes import ClassesResult
from fourfold._results.comparison import Comparison
from fourfold._results.context import View
from fourfold._results.documents import parts
from fourfold._results.report import catalogue, subjects
from fourfold._results.report.methods import methods
from fourfold._results.report.opening import opening
from fourfold._results.report.sliders import explorer

Medium = Literal["screen", "paper", "text", "sheets"]

_MOST_MEMBERS = 100
_MOST_ROWS = 2 * _MOST_MEMBERS  # a class has a second row for its intervals
_MOST_COLUMNS = 24
_MOST_CELLS = 3000
_MOST_PAIRS = 6
_LONGEST_CELL, _LONGEST_TEXT = 100, 2500
_CAPTIONS = {"matrix": "Confusion matrix", "metrics": "Performance", "models": "Performance of each model"}


def report_document(result: Result, medium: Medium) -> Document:
    many = max(len(result.groups), len(result.labels) if isinstance(result, ClassesResult) else 0)
    view = View(medium == "sheets" or parts.MOST_ROWS < many <= _MOST_MEMBERS, explain=medium in ("screen", "sheets"))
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
    reported = result.shown_metrics(View(view.everything or bool(more)))
    blocks += methods(result, reported, [figure.title for figure in figures])
    blocks = [_captioned(block) for block in blocks]
    if medium == "sheets":
        return Document(document.title, tuple(blocks))
    return Document(_clipped(document.title, 2 * _LONGEST_CELL), tuple(_bounded(blocks)))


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
    cuts = (
        {name: subjects.cut_of(each) for name, each in result.models.items()} if isinstance(result, Comparison) else {}
    )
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
    elif rest and len(result.pairs) <= _MOST_PAIRS and len(result.groups) <= parts.MOST_ROWS:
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


def _clipped(text: str, longest: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= longest else f"{text[: longest * 2 // 3]}…{text[-(longest // 3) :]}"


def _bounded(blocks: Iterable[Block]) -> Iterator[Block]:
    room, tables_left_out = _MOST_CELLS, False
    for block in blocks:
        match block:
            case Table(role="matrix") if len(block.header) > _MOST_COLUMNS:
                yield Paragraph("The confusion matrix is too wide for a table here; the .xlsx report has it.", "muted")
            case Table() if room <= 0 and block.role != "metrics":
                if not tables_left_out:
                    yield Paragraph("Further tables are left out here; the .xlsx report holds them all.", "muted")
                tables_left_out = True
            case Table():
                table = _cut(block)
                room -= sum(len(row.cells) + 2 * len(row.details) for row in table.rows)
                yield table
                if len(block.rows) > _MOST_ROWS or len(block.header) > _MOST_COLUMNS:
                    yield Paragraph("This table is cut short; the .xlsx report holds all of it.", "muted")
            case Heading() | Paragraph():
                yield replace(block, text=_clipped(block.text))
            case Notes() | Summary():
                yield replace(block, texts=tuple(map(_clipped, block.texts[:_MOST_ROWS])))
            case Lines():
                yield Lines(tuple(map(_clipped, block.lines[:_MOST_ROWS])))
            case _:
                yield block


def _cut(table: Table) -> Table:
    rows = (
        Row(
            tuple(replace(cell, text=_clipped(cell.text, _LONGEST_CELL)) for cell in row.cells[:_MOST_COLUMNS]),
            tuple(_clipped(line, 4 * _LONGEST_CELL) for line in row.details[:_MOST_COLUMNS]),
        )
        for row in table.rows[:_MOST_ROWS]
    )
    header = tuple(_clipped(name, _LONGEST_CELL) for name in table.header[:_MOST_COLUMNS])
    return replace(table, caption=_clipped(table.caption, 2 * _LONGEST_CELL), header=header, rows=tuple(rows))
