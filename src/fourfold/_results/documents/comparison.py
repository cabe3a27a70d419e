"""The document of a comparison."""

from collections.abc import Iterator, Sequence

from fourfold._core import wording
from fourfold._core.document import Block, Cell, Document, Heading, Paragraph, Row, Table
from fourfold._formulas.metric import Metric
from fourfold._results.comparison import Comparison
from fourfold._results.context import View
from fourfold._results.documents import cuts, parts
from fourfold._results.documents.explanation import details

MOST_PAIRS = 6


def comparison_document(result: Comparison, view: View) -> Document:
    metrics = result.shown_metrics(view)
    blocks: list[Block] = [_study(result), *_side_by_side(result, metrics, view), *_differences(result, metrics, view)]
    blocks += [Heading("What the data support"), *map(Paragraph, verdict_texts(result, view))]
    blocks += [*_groups(result, view), *parts.closing(result)]
    names = wording.joined(list(result.models)) if len(result.models) <= 4 else f"{len(result.models)} models"
    return Document(f"Comparison of {names}", tuple(blocks))


def _study(result: Comparison) -> Paragraph:
    if not result.pairing.paired:
        sizes = [f"{model.cases:,} for {name}" for name, model in result.models.items()]
        return Paragraph(f"Results from different cases: {wording.joined(sizes)}.")
    if set(result.class_sizes) != {"positive", "negative"}:
        return Paragraph(f"The same {wording.plural(result.cases, 'case')}.{parts.design_text(result)}")
    text = f"The same {parts.study_paragraph(result).text}"
    conditions = [cuts.condition(model) for model in result.models.values() if getattr(model, "threshold", None)]
    return Paragraph(text + (f" Positive when {'; '.join(conditions)}." if conditions else ""))


def _side_by_side(result: Comparison, metrics: Sequence[Metric], view: View) -> Iterator[Block]:
    rows = []
    unclear = [each for model in result.models.values() if (each := getattr(model, "indeterminate", None))]
    for metric in metrics:
        estimates = result.estimate(metric).values()
        values = (parts.value_cell(metric, each.value) for each in estimates)
        rows.append(Row((Cell(metric.title), *values), details(metric, result) if view.explain else ()))
        if any(spans := [parts.interval_text(metric, each) for each in estimates]):
            cells = (Cell(span, tone="muted") for span in spans)
            rows.append(Row((Cell(f"  {parts.interval_heading(result)}", tone="muted"), *cells)))
        if len(unclear) == len(result.models):
            worst = (parts.value_cell(metric, each.worst_case.estimate(metric).value, "muted") for each in unclear)
            rows.append(Row((Cell("  worst case", tone="muted"), *worst)))
    prevalence = result.context.prevalence
    caption = "" if prevalence is None else "At the stated prevalence"
    if isinstance(prevalence, float):
        caption += f" of {wording.percent(prevalence)}"
    yield Table(caption, ("Metric", *result.models), tuple(rows), role="models")
    yield from parts.reasons([(metric, each) for metric in metrics for each in result.estimate(metric).values()])


def _differences(result: Comparison, metrics: Sequence[Metric], view: View) -> Iterator[Block]:
    pairs = result.pairs if view.everything else result.pairs[:MOST_PAIRS]
    # Many pairs would bury the verdict, so they show only what decides it.
    if len(pairs) > 1 and not view.everything and result.context.metrics is None:
        metrics = [metric for metric in metrics if result.difference(*pairs[0], metric.name).p_adjusted is not None]
    header = "Metric", "Difference", parts.interval_heading(result), "p", "Adj. p"
    for a, b in pairs:
        rows = []
        for metric in metrics:
            found = result.difference(a, b, metric.name)
            cells = parts.difference_cells(metric, found, result.level.alpha)
            tests = parts.p_cell(found.p_value), parts.p_cell(found.p_adjusted)
            rows.append(Row((Cell(_short_title(metric)), *cells, *tests)))
        yield Table(f"{a} minus {b}", header, tuple(rows), role="differences")
        exact = [(metric, result.difference(a, b, metric.name).p_mcnemar) for metric in metrics]
        if view.everything and (named := [f"{m.name} {wording.p_value(p)}" for m, p in exact if p is not None]):
            yield Paragraph(f"McNemar's exact p: {', '.join(named)}.", "muted")
    text = "Adj. p is Holm's, for the primary metrics; the other differences are exploratory."
    if any(metric.is_rate for metric in metrics):
        text += " Differences between rates are in percentage points."
    yield Paragraph(text + parts.left_out(len(result.pairs) - len(pairs), "pair"), "muted")


def _short_title(metric: Metric) -> str:
    """Beside four columns of numbers, a long title has no room for its other name."""
    return metric.title if metric.parameter or len(metric.title) <= 28 else metric.title.partition(" (")[0]


def verdict_texts(result: Comparison, view: View) -> list[str]:
    verdicts = result.verdicts
    if not view.everything and len(verdicts) > MOST_PAIRS:
        verdicts = sorted(verdicts, key=lambda each: each.outcome == "too close to call")[:MOST_PAIRS]
    texts = [verdict.text for verdict in verdicts] or ["None of these metrics has a better direction to judge by."]
    if len(result.models) > 2:
        texts.append(
            f"{result.winner} is better than every other model."
            if result.winner
            else "No model is shown to be better than all the others."
        )
    if ranking := result.cost_ranking:
        texts.append(f"From the lowest estimated cost to the highest: {', '.join(ranking)}.")
        texts += map(str, result.flips[: None if view.everything else MOST_PAIRS])
    return texts


def _groups(result: Comparison, view: View) -> Iterator[Block]:
    grouping = result.grouping
    if grouping is None:
        return
    names = grouping.names if view.everything else grouping.names[: parts.MOST_ROWS]
    yield Heading("Within each group")
    for a, b in result.pairs[: None if view.everything else MOST_PAIRS]:
        for metric in result.primary_metrics():
            rows = []
            for name in names:
                group = grouping[name]
                found = group.difference(a, b, metric.name)
                values = (parts.value_cell(metric, group.models[model].estimate(metric).value) for model in (a, b))
                cells = *values, *parts.difference_cells(metric, found, 0), parts.p_cell(found.p_value)
                rows.append(Row((Cell(name + " *" * grouping.is_small(name)), *cells)))
            header = "Group", a, b, "Difference", parts.interval_heading(result), "p"
            yield Table(metric.title, header, tuple(rows), role="groups")
    text = "These differences are exploratory." + " * marks a small group." * any(map(grouping.is_small, names))
    yield Paragraph(text + parts.left_out(len(grouping) - len(names), "group"), "muted")
