"""Forest plots: estimates with their intervals, by metric, model, class or group."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice

from fourfold._core import wording
from fourfold._core.estimate import Difference, Estimate
from fourfold._core.figures import Axis, Figure, Forest, Interval
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._formulas.metric import Metric
from fourfold._results.base import Result
from fourfold._results.classes import ClassesResult
from fourfold._results.comparison import Comparison
from fourfold._results.context import View
from fourfold._results.documents.parts import signed

_MOST_ROWS = 42
_MOST_METRICS = 3
_WHOLE = 3  # the look of the row for all cases together


def rates(result: Result) -> Figure | None:
    if isinstance(result, Comparison):
        return None
    metrics = [metric for metric in result.shown_metrics(View()) if metric.range == (0, 1)][:_MOST_ROWS]
    rows = [_row(metric.title, metric, result.estimate(metric)) for metric in metrics]
    axis = Axis(_axis_label(result, rows, "Estimate"), 0, 1, percent=any(metric.is_rate for metric in metrics))
    return _figure("Rates", _marks(rows, "estimate"), axis, rows)


def models(result: Result) -> Figure | None:
    if not isinstance(result, Comparison):
        return None
    metrics = _on_one_scale(result.primary_metrics())
    return _by_member(result, "Models side by side", result.models, metrics, "model")


def classes(result: Result) -> Figure | None:
    if not isinstance(result, ClassesResult):
        return None
    noun = result.noun[0]
    metrics = [TABLE_METRICS["sensitivity"], TABLE_METRICS["precision"]]
    return _by_member(result, f"{result.noun[1].capitalize()} side by side", result.classes, metrics, noun)


def groups(result: Result) -> Figure | None:
    if not result.groups:
        return None
    metrics = _on_one_scale(result.primary_metrics())
    if not isinstance(result, Comparison):
        return _by_member(result, "Groups side by side", result.groups, metrics, "group")
    (a, b), names = result.pairs[0], list(islice(result.groups, _room(metrics)))
    found = [(each, name, result.groups[name].difference(a, b, each.name)) for each in metrics for name in names]
    words = f"{a} minus {b} within each group.{_first_of(names, result.groups, 'group')}"
    return _of_differences(result, "Differences within groups", words, found)


def differences(result: Result) -> Figure | None:
    if not isinstance(result, Comparison):
        return None
    metrics = _on_one_scale(result.primary_metrics())
    pairs = result.pairs[: _room(metrics) * 2 // 3]
    found = [(each, f"{a} − {b}", result.difference(a, b, each.name)) for each in metrics for a, b in pairs]
    words = f"One model minus another.{_first_of(pairs, result.pairs, 'pair')}"
    return _of_differences(result, "Differences between models", words, found)


def _by_member(
    result: Result, title: str, members: Mapping[str, Result], metrics: Sequence[Metric], noun: str
) -> Figure | None:
    names, rows = list(islice(members, _room(metrics))), []
    for metric in metrics:
        for i, name in enumerate(names):
            rows.append(_row(name, metric, members[name].estimate(metric), metric.title, i if noun == "model" else 0))
        if noun == "group":
            rows.append(_row("All cases", metric, result.estimate(metric), metric.title, _WHOLE))
    axis = Axis(_axis_label(result, rows, "Estimate"), percent=any(metric.is_rate for metric in metrics))
    caption = _marks(rows, "estimate") + _first_of(names, members, noun)
    if noun in ("model", "group"):
        caption += f" Judge a gap between {noun}s by the interval of their difference, not by whether these overlap."
    return _figure(title, caption, axis, rows)


def _of_differences(
    result: Result, title: str, words: str, found: Sequence[tuple[Metric, str, Difference]]
) -> Figure | None:
    in_points = all(metric.is_rate for metric, _, _ in found)
    scale = 100 if in_points else 1
    rows = [
        Interval(
            label,
            scale * each.value,
            scale * each.low,
            scale * each.high,
            signed(metric, each.value) + " points" * (metric.is_rate and not in_points and math.isfinite(each.value)),
            metric.title,
        )
        for metric, label, each in found
    ]
    axis = Axis(_axis_label(result, rows, "Difference in points" if in_points else "Difference"))
    caption = f"{words} {_marks(rows, 'difference')} The dashed line marks no difference."
    return _figure(title, caption + " Intervals are not adjusted for multiple comparisons.", axis, rows, guide=0)


def _figure(title: str, caption: str, axis: Axis, rows: list[Interval], guide: float | None = None) -> Figure | None:
    drawable = any(math.isfinite(row.value) for row in rows)
    return Figure(title, caption, Forest(axis, tuple(rows), guide)) if drawable else None


def _row(label: str, metric: Metric, estimate: Estimate, section: str = "", look: int = 0) -> Interval:
    return Interval(label, estimate.value, estimate.low, estimate.high, metric.written(estimate.value), section, look)


def _on_one_scale(metrics: Sequence[Metric]) -> list[Metric]:
    return [metric for metric in metrics if metric.range == metrics[0].range][:_MOST_METRICS]


def _room(metrics: Sequence[Metric]) -> int:
    return _MOST_ROWS // max(len(metrics), 1) - 1


def _first_of(shown: Sequence[object], everything: Mapping[str, object] | Sequence[object], noun: str) -> str:
    whole = wording.plural(len(everything), noun, "classes" if noun == "class" else None)
    return f" The first {len(shown)} of {whole} are shown." if len(shown) < len(everything) else ""


def _has_intervals(rows: Sequence[Interval]) -> bool:
    return any(not math.isnan(row.low) for row in rows)


def _axis_label(result: Result, rows: Sequence[Interval], what: str) -> str:
    return what + f", with {wording.level(result.confidence)} interval" * _has_intervals(rows)


def _marks(rows: Sequence[Interval], what: str) -> str:
    return f"Each mark is one {what}" + (", and its line the confidence interval." if _has_intervals(rows) else ".")
