"""The document of a yes/no test."""

from collections.abc import Iterator, Sequence

from fourfold._core import wording
from fourfold._core.document import Block, Cell, Document, Paragraph, Row, Table
from fourfold._formulas.metric import Metric
from fourfold._results.binary import BinaryResult
from fourfold._results.context import View
from fourfold._results.documents import parts
from fourfold._results.quoted import QuotedResult


def binary_document(result: BinaryResult, view: View) -> Document:
    metrics = result.shown_metrics(view)
    if isinstance(result, QuotedResult):
        blocks = [*table_blocks(result, metrics, view), *parts.closing(result)]
        return Document("A test by its quoted rates", tuple(blocks))
    blocks = [parts.study_paragraph(result), *table_blocks(result, metrics, view)]
    blocks += [*parts.group_tables(result, view), *parts.closing(result)]
    return Document(parts.title_of(result, "A yes/no test"), tuple(blocks))


def table_blocks(result: BinaryResult, metrics: Sequence[Metric], view: View) -> Iterator[Block]:
    """The fourfold table and its rates."""
    prevalence = result.context.prevalence
    frequencies = None if prevalence is None else result.frequencies
    if not isinstance(result, QuotedResult):
        weighed = result.summary.tables.squares is not None or result.summary.tables.unit != 1
        yield matrix(result.counts, "Sums of weights" if weighed else "")
    elif frequencies:
        yield matrix(frequencies[1:], f"Expected among {frequencies.people:,} people")
    yield from parts.metrics_table(result, metrics, view, at_prevalence(result.context.prevalence))
    if frequencies:
        yield Paragraph(str(frequencies))
    yield from _indeterminate(result, metrics)


def at_prevalence(prevalence: float | None) -> str:
    return "" if prevalence is None else f"At a prevalence of {wording.percent(prevalence)}"


def matrix(cells: Sequence[float], caption: str) -> Table:
    tp, fp, fn, tn = cells

    def row(name: str, left: Cell, right: Cell) -> Row:
        return Row((Cell(name), left, right, parts.count_cell((left.value or 0) + (right.value or 0), "muted")))

    def cell(name: str, amount: float) -> Cell:
        return Cell(f"{name} {wording.count(amount)}", amount, "good" if name[0] == "T" else "bad")

    rows = (
        row("Actually positive", cell("TP", tp), cell("FN", fn)),
        row("Actually negative", cell("FP", fp), cell("TN", tn)),
        row("Total", parts.count_cell(tp + fp, "muted"), parts.count_cell(fn + tn, "muted")),
    )
    return Table(caption, ("", "Predicted positive", "Predicted negative", "Total"), rows, role="matrix")


def _indeterminate(result: BinaryResult, metrics: Sequence[Metric]) -> Iterator[Block]:
    unclear = result.indeterminate
    if unclear is None:
        return
    if not unclear.positive + unclear.negative:
        yield Paragraph("No result was indeterminate.")
        return
    yield Paragraph(
        f"Indeterminate results, left out above: {wording.count(unclear.positive)} among the positives and "
        f"{wording.count(unclear.negative)} among the negatives. "
        f"{wording.percent(unclear.valid_share.value)} of results are valid."
    )
    cases = unclear.worst_case, unclear.best_case
    rows = (
        Row((Cell(metric.title), *(parts.value_cell(metric, case.estimate(metric).value) for case in cases)))
        for metric in metrics
    )
    yield Table(
        "Had they all been wrong, or all right",
        ("Metric", "Worst case", "Best case"),
        tuple(rows),
        role="indeterminate",
    )
