"""What results of several classes and of several labels share: each class against the rest, averages and groups."""

import math
import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from fourfold._analyses import notes
from fourfold._core import wording
from fourfold._core.arrays import Array
from fourfold._core.cache import Cache
from fourfold._core.errors import InputError, listed, shown, suggestion
from fourfold._core.estimate import Difference, Estimate, Note
from fourfold._formulas.averages import AVERAGES
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._formulas.measures import ClassMetric
from fourfold._formulas.metric import Metric, Registry
from fourfold._inference.bounds import Bounds, Level, Limits, clipped, level_of
from fourfold._inference.classes import ClassEstimates
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult
from fourfold._results.by_label import ByLabel
from fourfold._results.context import Context, View
from fourfold._results.entries import Record, entries, summary_entry
from fourfold._results.groups import Groups
from fourfold._summaries.classes import ClassRows
from fourfold._summaries.labels import LabelSummary
from fourfold._summaries.table import FN, FP, TP, Tables

if TYPE_CHECKING:
    from fourfold._core.document import Document

OF_ONE_CLASS = re.compile(r"([^\[]+)\[(.+)\]\s*", re.DOTALL)


@dataclass(frozen=True, kw_only=True, eq=False)
class OfOneClass(Metric):
    """A metric of one class against the rest, named as in "sensitivity[cat]"."""

    base: Metric
    label: str


class GroupCodes(NamedTuple):
    names: tuple[str, ...]
    codes: Array
    """Each row's group."""


class ClassesResult(Result):
    noun: ClassVar[tuple[str, str]]
    """What its classes are called, singly and together."""
    registries: ClassVar[tuple[Registry[Any], ...]]

    f1_macro: Estimate
    f1_micro: Estimate
    f1_weighted: Estimate

    def __init__(
        self,
        context: Context,
        labels: Sequence[str],
        summary: ClassRows,
        by_group: GroupCodes | None = None,
        paired: bool = False,
    ) -> None:
        """Where `paired`, the rows stay as they are, in an order that all models of a comparison share."""
        super().__init__(context)
        self.labels, self.summary, self.by_group, self.paired = list(labels), summary, by_group, paired
        self.saved: Saved | None = None

    @abstractmethod
    def _has(self, metric: ClassMetric) -> bool:
        """Whether this study has what the metric needs."""

    def estimates_for(self, metric: Metric | None = None) -> ClassEstimates:
        return self._cache.fetch(("estimates",), lambda: ClassEstimates(self.summary, self.context.policy))

    @property
    def tables(self) -> Tables:
        """Each class against the rest, as counted."""
        return self.saved.tables if self.saved else self.estimates_for().rows.as_counted.tables

    @property
    def cases(self) -> int:
        return int(self.tables.cases[:, 0].sum())

    @property
    def class_sizes(self) -> Mapping[str, int]:
        """A declared class that is in neither column is no part of the study."""

        def sizes() -> dict[str, int]:
            cases = self.tables.cases
            actual, occurring = (cases[TP] + cases[FN]).tolist(), np.flatnonzero(cases[:3].any(0))
            return {repr(self.labels[k]): actual[k] for k in occurring.tolist() or range(len(self.labels))}

        return self._cache.fetch(("sizes",), sizes)

    # Each class.

    @property
    def classes(self) -> ByLabel:
        """Each class against the rest, with every metric of a yes/no test: `result.classes["cat"].sensitivity`."""
        return self._cache.fetch(("classes",), lambda: ByLabel(self.labels, self._class))

    def class_context(self, label: int) -> Context:
        def shared() -> Context:
            asked = self.context.metrics and tuple(
                dict.fromkeys(filter(None, map(self._per_class, self.context.metrics)))
            )
            return replace(
                self.context, metrics=asked, prevalence=None, rules=(), every_group=False, reference=None, notes=()
            )

        context = self._cache.fetch(("class context",), shared)
        return replace(context, positive=(self.labels[label],), negative=("the rest",))

    def _per_class(self, name: str) -> str | None:
        """The metric of each class that goes with one that was asked for."""
        if "[" in name:
            return name.partition("[")[0].strip()
        average = AVERAGES.find(name)
        return None if average is None else average.base.name

    def _class(self, label: int) -> BinaryResult:
        summary, shared = self._cache.fetch(("counted",), lambda: (LabelSummary(self.tables), Cache()))
        return BinaryResult(self.class_context(label), summary, None, label, shared)

    def _labels_where(self, mask: Array) -> list[str]:
        return [self.labels[k] for k in np.flatnonzero(mask)]

    # Metrics.

    def find_metric(self, name: str) -> Metric | None:
        if "[" in name:
            return self._of_one_class(name)
        found = (registry.find(name) for registry in self.registries)
        return next((metric for metric in found if metric is not None and self._has(metric)), None)

    def _of_one_class(self, name: str) -> Metric | None:
        parts = OF_ONE_CLASS.fullmatch(name)
        if parts is None:
            return None
        position = self.classes.position(parts[2])
        position = self.classes.position(parts[2].strip("'\"")) if position is None else position
        if position is None:
            raise InputError(
                f"{shown(name)} names no {self.noun[0]} of this result. The {self.noun[1]} are "
                f"{listed(self.labels)}.{suggestion(parts[2], self.labels)}"
            )
        label = self.labels[position]
        base = self.classes[label].metric(parts[1].strip())
        facts = {each.name: getattr(base, each.name) for each in fields(Metric)}
        facts |= {
            "name": f"{base.name}[{label}]",
            "title": f"{base.title.partition(' (')[0]} of {label}",
            "aliases": (),
        }
        return self._cache.fetch(("one", facts["name"]), lambda: OfOneClass(**facts, base=base, label=label))

    def usual_metrics(self) -> list[Metric]:
        return self._cache.fetch(
            ("usual",), lambda: [each for registry in self.registries for each in registry.usual() if self._has(each)]
        )

    def _why_unavailable(self, name: str) -> str:
        if (base := TABLE_METRICS.declared(name)) is not None:
            averages = wording.joined([each.name for each in AVERAGES if each.base is base and self._has(each)], "or")
            one = shown(f"{base.name}[{self.labels[0]}]")
            return f"there is one for each {self.noun[0]}. Ask for {averages}, or for one {self.noun[0]}: {one}."
        return super()._why_unavailable(name)

    def bounds(self, metric: Metric) -> Bounds:
        if isinstance(metric, OfOneClass):
            found: Bounds = self.classes[metric.label].bounds(metric.base)
            return found
        assert isinstance(metric, ClassMetric)
        return self.saved.bounds(metric, self) if self.saved else self.estimates_for(metric).bounds(metric)

    def _estimate(self, metric: Metric) -> Estimate:
        if isinstance(metric, OfOneClass):
            found: Estimate = self.classes[metric.label].estimate(metric.base)
            return found
        return super()._estimate(metric)

    def worked(self, metric: Metric) -> list[str]:
        from fourfold._results.documents.working import worked_on_classes

        if isinstance(metric, OfOneClass):
            return list(self.classes[metric.label].worked(metric.base))
        assert isinstance(metric, ClassMetric)
        return worked_on_classes(self, metric)

    # Groups.

    def _grouping(self) -> Groups | None:
        if self.saved and self.saved.groups:
            return SavedGroups(self, self.saved)
        return self.by_group and ClassGroups(self, self.by_group)

    def of_rows(self, rows: Array, context: Context, paired: bool) -> Self:
        """The same result for some of the rows."""
        other, summary = self.asking(), self.summary.take(rows)
        other.context, other.by_group, other.paired = context, None, paired
        other.summary = summary if paired else summary.merged()
        return other

    # Output.

    def _own_notes(self) -> Iterator[Note]:
        cases, (one, many) = self.tables.cases, self.noun
        actual, predicted = cases[TP] + cases[FN] > 0, cases[TP] + cases[FP] > 0
        for code, mask, fact, effect in (
            ("never-predicted", actual & ~predicted, "never predicted", "Averages count {} precision as 0"),
            ("never-actual", predicted & ~actual, "predicted but never actual", "Averages of sensitivity leave {} out"),
            ("absent-classes", ~actual & ~predicted, "in neither column", "Averages leave {} out"),
        ):
            if labels := self._labels_where(mask):
                single = len(labels) == 1
                subject = (
                    f"The {one} {shown(labels[0])} is"
                    if single
                    else f"{len(labels):,} {many} ({listed(labels, 4)}) are"
                )
                pronoun = [["them", "it"], ["their", "its"]][code == "never-predicted"][single]
                yield Note(code, f"{subject} {fact}. {effect.format(pronoun)}.")
        yield from notes.few_cases({name: size for name, size in self.class_sizes.items() if size})

    def _class_entry(self, label: str) -> Record:
        each = self.classes[label]
        found = {"counts": each.counts._asdict(), "metrics": entries(each.metrics)}
        if (counted := each.as_counted) is not None:
            found["as_counted"] = entries(counted.metrics)
        plain = counted or each
        return found | ({"design": design} if (design := summary_entry(plain.summary, plain.table)) else {})

    def _details(self) -> Record:
        classes = {label: self._class_entry(label) for label in self.labels}
        return {"labels": list(self.labels), "metrics": entries(self.metrics), "classes": classes}

    def _own_records(self) -> list[Record]:
        found = [{"class": None, **record} for record in super()._own_records()]
        for label, each in self.classes.items():
            found += [{"class": label, "metric": name, **asdict(estimate)} for name, estimate in each.metrics.items()]
        return found

    def document(self, view: View | None = None) -> "Document":
        from fourfold._results.documents.classes import classes_document

        return classes_document(self, view or View())


@dataclass(frozen=True)
class Saved:
    """What a saved result keeps where its rows would be needed to work the intervals out again."""

    tables: Tables
    estimates: Mapping[str, Estimate]
    as_counted: Mapping[str, Estimate]
    asked: Context
    groups: Mapping[str, ClassesResult]
    differences: Sequence[Difference]
    classes: Mapping[str, Mapping[str, Estimate]]
    """Each class's estimates, where they are at stated shares."""

    def bounds(self, metric: Metric, result: Result) -> Bounds:
        found, saved_z = self.estimates.get(metric.name), level_of(self.asked.policy.confidence).z
        if found is None or result.context.prevalence != self.asked.prevalence:
            return Bounds(math.nan, reason="it was not saved, and needs the rows. Evaluate the data again")

        def limits(level: Level) -> Limits:
            stretch = level.z / saved_z - 1
            return tuple(
                end + stretch * (end - found.value if math.isfinite(end - found.value) else 0)
                for end in (found.low, found.high)
            )

        return clipped(Bounds(found.value, found.method, limits, found.reason), *metric.range)


class SavedGroups(Groups):
    def __init__(self, whole: ClassesResult, saved: Saved) -> None:
        super().__init__(whole, list(saved.groups))
        self.saved = saved
        if whole.context.prevalence == saved.asked.prevalence:
            self.remember(saved.differences)

    def build(self, group: int) -> Result:
        member, context = self.saved.groups[self.names[group]], self.whole.context
        return member.asking(policy=context.policy, prevalence=context.prevalence, metrics=context.metrics)

    def rest_bounds(self, group: int, metric: Metric) -> Bounds:
        return self.member(1 - group).bounds(metric) if len(self.names) == 2 else Bounds(math.nan)


class ClassGroups(Groups):
    whole: ClassesResult

    def __init__(self, whole: ClassesResult, by_group: GroupCodes) -> None:
        super().__init__(whole, by_group.names)
        self.codes = by_group.codes

    def build(self, group: int) -> Result:
        rows = np.flatnonzero(self.codes == group)
        return self.whole.of_rows(
            rows, self.context(self.whole.summary.design.take(rows).row_count()), self.whole.paired
        )

    def rest_bounds(self, group: int, metric: Metric) -> Bounds:
        """Each rest holds nearly all the rows, so it gives every shown metric at once and is then let go."""
        if len(self.names) == 2:
            return super().rest_bounds(group, metric)
        if (group, metric.name) not in self._cache:
            rest = self.whole.of_rows(np.flatnonzero(self.codes != group), self.context(), paired=False)
            for each in (metric, *self.whole.shown_metrics(View())):
                self._cache[group, each.name] = rest.bounds(each)
        found: Bounds = self._cache[group, metric.name]
        return found
