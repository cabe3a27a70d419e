"""The tables and sentences that the documents of all kinds of result share."""

import math
from collections.abc import Iterator, Sequence

from fourfold._analyses.verdicts import in_a_sentence
from fourfold._core import wording
from fourfold._core.document import Bar, Block, Cell, Heading, Notes, Paragraph, Row, Table, Tone
from fourfold._core.estimate import Difference, Estimate
from fourfold._formulas.metric import Metric
from fourfold._results.base import Result
from fourfold._results.context import View
from fourfold._results.documents.explanation import details

MOST_ROWS = 20
_TONES: dict[str, Tone] = {"pass": "good", "fail": "bad", "inconclusive": "unsure"}


def value_cell(metric: Metric, value: float, tone: Tone = "plain") -> Cell:
    return Cell(metric.written(value), value if math.isfinite(value) else None, "muted" if math.isnan(value) else tone)


def _limits(metric: Metric, estimate: Estimate) -> tuple[str, str]:
    return wording.limits(estimate.low, estimate.value, estimate.high, metric.is_rate)


def interval_text(metric: Metric, estimate: Estimate) -> str:
    if math.isnan(estimate.low) or estimate.method == "stated":
        return ""
    return " to ".join(_limits(metric, estimate))


def bar_cell(metric: Metric, estimate: Estimate) -> Cell:
    lowest, highest = metric.range
    marks = estimate.low, estimate.value, estimate.high
    if not math.isfinite(highest - lowest) or any(map(math.isnan, marks)):
        return Cell("")
    return Cell("", bar=Bar(*(min(max((each - lowest) / (highest - lowest), 0), 1) for each in marks)))


def estimate_cells(metric: Metric, estimate: Estimate) -> tuple[Cell, Cell]:
    return value_cell(metric, estimate.value), Cell(interval_text(metric, estimate), tone="muted")


def signed(metric: Metric, value: float, text: str = "") -> str:
    """A difference, from its usual text or this one. Between rates it is in percentage points."""
    text = f"{100 * value:.1f}" if metric.is_rate and 0.001 <= abs(value) < 0.01 else text or metric.written(value)
    return "+" * (value > 0 and text[0] != ">") + text.removesuffix("%")


def difference_cells(metric: Metric, difference: Difference, alpha: float) -> tuple[Cell, Cell]:
    tone: Tone = "muted" if math.isnan(difference.value) else "plain"
    if metric.better and difference.p_adjusted is not None and difference.p_adjusted < alpha:
        tone = "good" if (difference.value > 0) == (metric.better == "higher") else "bad"
    value = difference.value * (100 if metric.is_rate else 1)
    size = Cell(signed(metric, difference.value), value if math.isfinite(value) else None, tone)
    return size, Cell(_difference_interval(metric, difference), tone="muted")


def _difference_interval(metric: Metric, difference: Difference) -> str:
    if math.isnan(difference.low):
        return ""
    limits = zip((difference.low, difference.high), _limits(metric, difference), strict=True)
    return " to ".join(signed(metric, *each) for each in limits)


def p_cell(p: float | None) -> Cell:
    return Cell("") if p is None or math.isnan(p) else Cell(wording.p_value(p), p)


def count_cell(amount: float, tone: Tone = "plain") -> Cell:
    return Cell(wording.count(amount), amount, tone)


def interval_heading(result: Result) -> str:
    return f"{wording.level(result.confidence)} interval"


def title_of(result: Result, otherwise: str, role: str = "predicted") -> str:
    columns = result.context.columns
    named = role in columns and "truth" in columns and (columns[role], columns["truth"]) != (role, "truth")
    return f"{columns[role]} against {columns['truth']}" if named else otherwise


def design_text(result: Result) -> str:
    columns = result.context.columns
    parts = [("weight", "Weighted"), ("cluster", "Clustered")]
    return "".join(f" {verb}{f' by {columns[key]}' * (columns[key] != key)}." for key, verb in parts if key in columns)


def study_paragraph(result: Result) -> Paragraph:
    """How many cases there are, which class is positive, and the design."""
    context, sizes = result.context, result.class_sizes
    text = f"{wording.plural(result.cases, 'case')}: {sizes['positive']:,} positive, {sizes['negative']:,} negative."
    if context.positive != ("positive",):
        text += f" Positive means {wording.joined(list(context.positive), 'or')}"
        theirs = [
            f"{wording.joined(list(words), 'or')} in {name}" for name, words in context.predicted_positive.items()
        ]
        text += f" ({', '.join(theirs)})." if theirs else "."
    return Paragraph(text + design_text(result))


def metrics_table(result: Result, metrics: Sequence[Metric], view: View, caption: str = "") -> Iterator[Block]:
    """A row for each metric, with the plain figure beside it wherever the answer differs from that."""
    counted = getattr(result, "as_counted", None)
    estimates = [result.estimate(metric) for metric in metrics]
    if counted and all(counted.estimate(m).value == e.value for m, e in zip(metrics, estimates, strict=True)):
        counted = None
    limits = any(interval_text(metric, each) for metric, each in zip(metrics, estimates, strict=True))
    rows = []
    for metric, estimate in zip(metrics, estimates, strict=True):
        cells = [Cell(metric.title), *estimate_cells(metric, estimate)[: 1 + limits]]
        if counted:
            cells.append(value_cell(metric, counted.estimate(metric).value, "muted"))
        elif limits:
            cells.append(bar_cell(metric, estimate))
        rows.append(Row(tuple(cells), details(metric, result) if view.explain else ()))
    last = ["As counted"] if counted else [""] * limits
    if rows:
        yield Table(
            caption, ("Metric", "Estimate", *[interval_heading(result)] * limits, *last), tuple(rows), role="metrics"
        )
    yield from reasons(list(zip(metrics, estimates, strict=True)))


def reasons(estimates: Sequence[tuple[Metric, Estimate]]) -> Iterator[Block]:
    """Why values or intervals are undefined, each cause said once."""
    by_reason: dict[tuple[bool, str], list[str]] = {}
    for metric, estimate in estimates:
        if estimate.reason:
            key = math.isnan(estimate.value), estimate.reason.removeprefix("no interval: ")
            by_reason.setdefault(key, []).append(in_a_sentence(metric))
    for (undefined, reason), names in by_reason.items():
        names = list(dict.fromkeys(names))
        subject = "" if len(names) > 4 else f" for {wording.joined(names)}"
        yield Paragraph(f"{'No value' if undefined else 'No interval'}{subject}: {reason}.", "muted")


def group_tables(result: Result, view: View) -> Iterator[Block]:
    """For each metric of most interest, every group's estimate and its difference from the others."""
    grouping = result.grouping
    if grouping is None:
        return
    names = grouping.names if view.everything else grouping.names[:MOST_ROWS]
    metrics = result.shown_metrics(View()) if view.everything or result.context.metrics else result.primary_metrics()
    column = result.context.columns.get("by", "by")
    yield Heading(f"By {'group' if column == 'by' else column}")
    header = "Group", "Cases", "Estimate", interval_heading(result), "Difference", "Its interval", "Adj. p"
    for metric in metrics:
        differences = {each.a: each for each in grouping.differences([metric])}
        rows = []
        for name in names:
            group = grouping[name]
            cells = [Cell(name + " *" * grouping.is_small(name)), count_cell(group.cases)]
            cells += estimate_cells(metric, group.estimate(metric))
            if name in differences:
                cells += (
                    *difference_cells(metric, differences[name], result.level.alpha),
                    p_cell(differences[name].p_adjusted),
                )
            rows.append(Row((*cells, *[Cell("")] * (len(header) - len(cells)))))
        yield Table(metric.title, header, tuple(rows), role="groups")
    text = f"Each difference is from {result.context.reference or 'the rest of the cases'}; between rates, in points."
    if any(map(grouping.is_small, names)):
        text += " * marks a small group."
    yield Paragraph(text + left_out(len(grouping) - len(names), "group"), "muted")


def left_out(rows: int, noun: str, plural: str | None = None) -> str:
    return (
        f" Not shown: {wording.plural(rows, 'more ' + noun, plural and 'more ' + plural)}; JSON and CSV hold all."
        if rows
        else ""
    )


def closing(result: Result) -> Iterator[Block]:
    """The notes, and last, where it is seen, the verdict on each requirement."""
    if notes := result.notes:
        yield Notes(tuple(note.text for note in notes))
    if result.checks:
        yield Heading("Requirements")
    for check in result.checks:
        yield Paragraph(f"{check.verdict.upper()}: {check.rule}. {check.text}", _TONES[check.verdict])
