"""What a metric means, and its formula with a result's numbers put in."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fourfold._analyses.verdicts import in_a_sentence
from fourfold._core import wording
from fourfold._core.arrays import Array
from fourfold._core.document import Block, Cell, Document, Heading, Lines, Paragraph, Row, Table
from fourfold._formulas.averages import AVERAGES, Average, counted_in
from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.class_metrics import CLASS_ACCURACY
from fourfold._formulas.metric import REGISTRIES, Metric
from fourfold._formulas.score_metrics import ROC_AUC
from fourfold._summaries.table import CELLS

if TYPE_CHECKING:
    from fourfold._results.base import Result
    from fourfold._results.classes import ClassesResult
    from fourfold._results.score import ScoreResult

_KEY = (
    "TP and FN are the positives that the test found and missed; FP and TN the negatives that it alarmed and cleared."
)
_FAMILIES = {
    "table": "Of a yes/no test",
    "score": "Of a score",
    "multiclass": "Of several classes",
    "class score": "Of a score for each class",
    "multilabel": "Of several labels per row",
    "average": "Averages over classes or labels",
}
_AVERAGES = (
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

        made = cls(terminal.text(document).rstrip("\n"))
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


def family_title(family: str) -> str:
    """The heading over one registry's metrics."""
    return _FAMILIES[family]


def catalogue() -> Explanation:
    """Every metric, with its other names."""
    blocks: list[Block] = []
    families = [family for family in _FAMILIES if REGISTRIES[family] is not AVERAGES]
    for family in families:
        rows = tuple(Row((Cell(called(metric)), Cell(title_of(metric)))) for metric in REGISTRIES[family])
        blocks.append(Table(family_title(family), ("Name", "Metric"), rows, 2, "catalogue"))
    blocks.append(Paragraph(_AVERAGES))
    blocks.append(Paragraph("Name one for its meaning and formula, as in: fourfold explain npv", "muted"))
    usual = [metric for metric in AVERAGES if metric.shown != "on request"]
    records = [record(metric) for metric in (*(each for family in families for each in REGISTRIES[family]), *usual)]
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


def _figure(value: float) -> str:
    """With enough digits for a reader to redo the sum."""
    if not math.isfinite(value):
        return wording.number(value)
    return wording.count(value) if value == round(value) or value >= 1e5 else f"{value:,.5g}"


def _answer(metric: Metric, value: float) -> str:
    return (
        f"{wording.number(value)}{f', or {wording.percent(value)}' if metric.is_rate and math.isfinite(value) else ''}"
    )


def worked_on_cells(metric: TableMetric, cells: Array, changed: str) -> list[str]:
    """`changed` says how the cells differ from the counts, if they do."""
    value, steps = float(metric(cells)), []
    if metric.function is None:
        steps.append(metric.expression.written(lambda name: _figure(_term(metric, name, cells))))
    else:
        steps.append(
            ", ".join(f"{name.upper()} {_figure(float(each))}" for name, each in zip(CELLS, cells, strict=True))
        )
    if metric.proportion:
        steps.append(" / ".join(_figure(float(cells[list(each)].sum())) for each in metric.proportion))
    steps.append(f"undefined: {metric.why_undefined(cells)}" if math.isnan(value) else _answer(metric, value))
    return [*(f"  = {step}" for step in steps), *([f"  (the cells are {changed})"] if changed else [])]


def _term(metric: TableMetric, name: str, cells: Array) -> float:
    with np.errstate(all="ignore"):
        return float(metric.term(name, cells))


def worked_on_scores(result: "ScoreResult", metric: Metric) -> list[str]:
    estimate, ranking = result.estimate(metric), result.ranking
    if math.isnan(estimate.value):
        return [f"  = undefined: {estimate.reason}"]
    steps = []
    if metric is ROC_AUC and ranking.design.weights is None:
        ladder = ranking.ladder
        right, tied = ladder.hits @ (ladder.negatives - ladder.fp), ladder.hits @ (ladder.fp - ladder.fp_above)
        steps.append("({} + {} / 2) / ({} × {})".format(*map(wording.count, (right, tied, *ranking.cases))))
    elif metric.formula.startswith("mean of") and ranking.design.weights is None and result.context.prevalence is None:
        steps.append(f"{_figure(estimate.value * result.cases)} / {result.cases:,}")
    return [f"  = {step}" for step in (*steps, _answer(metric, estimate.value))]


def worked_on_classes(result: "ClassesResult", metric: Metric) -> list[str]:
    estimate, steps = result.estimate(metric), []
    if math.isnan(estimate.value):
        return [f"  = undefined: {estimate.reason}"]
    stated = result.context.prevalence is not None
    cells = (result.estimates_for().rows.tables if stated else result.tables).cells * result.tables.unit
    average = AVERAGES["sensitivity_macro"] if metric.name == "balanced_accuracy" else metric
    if metric is CLASS_ACCURACY:
        steps.append(f"{_figure(cells[0].sum())} / {_figure(cells[:, 0].sum())}")
    elif isinstance(average, Average) and average.kind == "micro":
        pooled = cells @ cells[:3].any(0)
        return worked_on_cells(average.base, pooled, "rescaled to the stated shares" * stated)
    elif isinstance(average, Average) and average.kind != "samples":
        values, used = counted_in(average.base, cells)
        terms, sizes = [_figure(each) for each in values[used]], (cells[0] + cells[2])[used]
        if average.kind == "weighted":
            terms = [f"{_figure(size)} × {term}" for size, term in zip(sizes, terms, strict=True)]
        whole = _figure(sizes.sum() if average.kind == "weighted" else len(terms))
        steps.append(f"({' + '.join(terms if len(terms) <= 8 else [*terms[:6], '…', terms[-1]])}) / {whole}")
    return [f"  = {step}" for step in (*steps, _answer(metric, estimate.value))]
