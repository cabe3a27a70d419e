"""What a metric means, its other names and its formula."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from fourfold._analyses.verdicts import in_a_sentence
from fourfold._core.document import Block, Cell, Document, Heading, Lines, Paragraph, Row, Table
from fourfold._formulas.averages import AVERAGES
from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.metric import REGISTRIES, Metric
from fourfold._results.context import View
from fourfold._summaries.table import CELLS

if TYPE_CHECKING:
    from fourfold._results.base import Result

_KEY = (
    "TP and FN are the positives that the test found and missed; FP and TN the negatives that it alarmed and cleared."
)
FAMILIES = {
    "table": "Of a yes/no test",
    "score": "Of a score",
    "multiclass": "Of several classes",
    "class score": "Of a score for each class",
    "multilabel": "Of several labels per row",
}
ON_AVERAGES = (
    "With several classes or labels, every metric of a yes/no test has averages, such as f1_macro, f1_micro and "
    "f1_weighted, and a value for each class, such as f1[cat]. With several labels there is f1_samples too."
)


class Explanation(str):
    """Plain text, which prints as it reads."""

    __slots__ = ("document", "records")
    document: Document
    records: list[dict[str, Any]]

    @classmethod
    def of(cls, document: Document, records: list[dict[str, Any]]) -> "Explanation":
        from fourfold._render import terminal

        made = cls(terminal.text(document))
        made.document, made.records = document, records
        return made

    def __repr__(self) -> str:
        return str(self)


def explanation(metrics: Sequence[Metric], result: "Result | None" = None) -> Explanation:
    blocks: list[Block] = []
    for metric in metrics:
        blocks += [Heading(title_of(metric))] if len(metrics) > 1 else []
        blocks += [Paragraph(metric.meaning), Lines(tuple(formula_lines(metric, result)))]
        blocks += [Paragraph(metric.caution)] if metric.caution else []
        names = ", ".join((called(metric), *metric.aliases))
        blocks.append(
            Paragraph(f"Names: {names}.{f' {metric.better.title()} is better.' if metric.better else ''}", "muted")
        )
    if any(isinstance(metric, TableMetric) for metric in metrics):
        blocks.append(Paragraph(_KEY, "muted"))
    title = title_of(metrics[0]) if len(metrics) == 1 else "The metrics, worked out"
    return Explanation.of(Document(title, tuple(blocks)), [record(metric, result) for metric in metrics])


def worked_out(result: "Result", view: View) -> list[Block]:
    """A section with the meaning and the working of each metric that the view shows."""
    document = explanation(result.shown_metrics(view), result).document
    return [Heading(document.title), *document.blocks]


def catalogue() -> Explanation:
    """Every metric, with its other names."""
    blocks: list[Block] = []
    for family, title in FAMILIES.items():
        rows = tuple(Row((Cell(called(metric)), Cell(title_of(metric)))) for metric in REGISTRIES[family])
        blocks.append(Table(title, ("Name", "Metric"), rows, 2, "catalogue"))
    blocks.append(Paragraph(ON_AVERAGES))
    blocks.append(Paragraph("Name one for its meaning and formula, as in: fourfold explain npv", "muted"))
    usual = [metric for metric in AVERAGES if metric.shown != "on request"]
    records = [record(metric) for metric in (*(each for family in FAMILIES for each in REGISTRIES[family]), *usual)]
    return Explanation.of(Document("Metrics", tuple(blocks)), records)


def record(metric: Metric, result: "Result | None" = None) -> dict[str, Any]:
    facts = {"name": called(metric), "title": title_of(metric), "aliases": list(metric.aliases)}
    words = {
        "meaning": metric.meaning,
        "formula": formula_of(metric),
        "caution": metric.caution,
        "better": metric.better,
    }
    return facts | words | ({} if result is None else {"worked": [line.strip() for line in result.worked(metric)]})


def called(metric: Metric) -> str:
    return (
        f"{metric.name}({metric.parameter.name})" if metric.parameter and math.isnan(metric.argument) else metric.name
    )


def title_of(metric: Metric) -> str:
    return metric.title.replace(" (beta = {})", "").replace("Top-{}", "Top-k").replace("{}", "…")


def details(metric: Metric, result: "Result") -> tuple[str, ...]:
    """What a page unfolds under a metric."""
    return metric.meaning, *(line.strip() for line in formula_lines(metric, result))


def formula_of(metric: Metric) -> str:
    if hasattr(metric, "label"):
        return formula_of(metric.base)  # type: ignore[attr-defined]
    if not isinstance(metric, TableMetric) or metric.function is not None:
        return metric.formula

    def word(name: str) -> str:
        other = TABLE_METRICS.declared(name)
        return name.upper() if name in CELLS else name if other is None else in_a_sentence(other)

    return metric.expression.written(word)


def formula_lines(metric: Metric, result: "Result | None") -> list[str]:
    return [f"{called(metric)} = {formula_of(metric)}", *(result.worked(metric) if result else [])]
