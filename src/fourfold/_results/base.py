"""What every kind of result can do."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from fourfold._analyses import notes
from fourfold._analyses.requirements import Check, Rule, judge, of_all
from fourfold._core.cache import Cache
from fourfold._core.errors import InputError, option, shown
from fourfold._core.estimate import Difference, Estimate, Note
from fourfold._core.scalars import single
from fourfold._formulas.metric import REGISTRIES, Metric, unknown_metric
from fourfold._inference.bounds import Bounds, Level, level_of
from fourfold._inputs.values import prevalence_of, several
from fourfold._results.context import Context, RowCounts, View
from fourfold._results.entries import Record, difference_record

if TYPE_CHECKING:
    from fourfold._core.document import Document
    from fourfold._results.documents.explanation import Explanation
    from fourfold._results.groups import Groups

FORMAT_VERSION = 1


class UnavailableMetricError(InputError, AttributeError):
    """A metric that this result does not have, asked for as an attribute."""


class Result(ABC):
    """An evaluation. Each metric is computed when first asked for: `r.sensitivity`, or `r["recall"]`."""

    kind: ClassVar[str]
    context: Context
    _cache: Cache

    def __init__(self, context: Context) -> None:
        self.context = context
        self._cache = Cache()

    # What each kind of result supplies.

    @abstractmethod
    def find_metric(self, name: str) -> Metric | None:
        """The metric of this name, if this kind of result has it."""

    @abstractmethod
    def usual_metrics(self) -> list[Metric]:
        """Those given when none is asked for."""

    @abstractmethod
    def bounds(self, metric: Metric) -> Bounds:
        """The metric's value, with its interval at any level."""

    @property
    @abstractmethod
    def class_sizes(self) -> Mapping[str, int]:
        """The number of cases in each actual class, by what a sentence calls that class."""

    @abstractmethod
    def document(self, view: View | None = None) -> "Document":
        """The result as tables and text, for any output format to draw."""

    primary_names: ClassVar[tuple[str, ...]]
    """The metrics on which differences are judged, unless the user names others."""

    def _details(self) -> Record:
        """What this kind adds to `to_dict`."""
        return {}

    def _own_notes(self) -> Iterator[Note]:
        yield from notes.few_cases(self.class_sizes, self.class_clusters)

    @property
    def class_clusters(self) -> Mapping[str, int]:
        """With clusters, how many of them hold each class."""
        return {}

    def _grouping(self) -> "Groups | None":
        return None

    def _estimate(self, metric: Metric) -> Estimate:
        return self.bounds(metric).estimate(self.level)

    def _extremes(self, metric: Metric) -> list[Estimate]:
        """The estimates that must all meet a requirement."""
        return [self.estimate(metric)]

    def cautious_bounds(self, metric: Metric) -> Bounds:
        """What a comparison goes by."""
        return self.bounds(metric)

    def cautious_value(self, metric: Metric) -> float:
        return single(self.cautious_bounds(metric).value)

    def worked(self, metric: Metric) -> list[str]:
        """The formula with this result's numbers put in, step by step."""
        return []

    # Metrics.

    @property
    def level(self) -> Level:
        return level_of(self.context.policy.confidence)

    @property
    def confidence(self) -> float:
        return self.context.policy.confidence

    @property
    def cases(self) -> int:
        return sum(self.class_sizes.values())

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that the result was read from."""
        return self.context.files

    def metric(self, name: str) -> Metric:
        """The declaration of a metric that this result has."""
        found = self.find_metric(name) if isinstance(name, str) else None
        if found is not None:
            return found
        if isinstance(name, str) and any(registry.declared(name) for registry in REGISTRIES.values()):
            raise InputError(f"This result has no {shown(name)}: {self._why_unavailable(name)}")
        raise unknown_metric(name, [each for registry in REGISTRIES.values() for each in registry.names()])

    def _why_unavailable(self, name: str) -> str:
        return f"it is not a metric of {self.kind} results. `fourfold explain` lists the metrics of each kind."

    def chosen_metrics(self) -> list[Metric]:
        if self.context.metrics is None:
            return self.usual_metrics()
        return list({metric.name: metric for metric in map(self.metric, self.context.metrics)}.values())

    def shown_metrics(self, view: View) -> list[Metric]:
        everything = view.everything or self.context.metrics is not None
        return [metric for metric in self.chosen_metrics() if everything or metric.shown == "first"]

    def primary_metrics(self) -> list[Metric]:
        chosen = [metric for metric in self.chosen_metrics() if metric.better]
        return [metric for metric in chosen if metric.name in self.primary_names] or chosen

    def estimate(self, metric: Metric) -> Estimate:
        return self._cache.fetch(metric.name, lambda: self._estimate(metric))

    def remember(self, estimates: Mapping[str, Estimate]) -> None:
        """Takes saved estimates as they are."""
        self._cache.update(estimates.items())

    @property
    def metrics(self) -> dict[str, Estimate]:
        """Every metric that was asked for, by name."""
        return {metric.name: self.estimate(metric) for metric in self.chosen_metrics()}

    def __getitem__(self, name: str) -> Any:
        return self.estimate(self.metric(name))

    def __contains__(self, name: str) -> bool:
        return self.find_metric(name) is not None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "context" or hasattr(type(self), name):
            return object.__getattribute__(self, name)
        try:
            return self[name]
        except InputError as error:
            raise UnavailableMetricError(str(error)) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(metric.name for metric in self.usual_metrics() if not metric.parameter)]

    __iter__ = None

    def explain(self, name: str) -> "Explanation":
        """The metric's meaning, other names and formula, with this result's numbers put in."""
        from fourfold._results.documents.explanation import explanation

        return explanation([self.metric(name)], self)

    # The same study, asked another question.

    def asking(self, **changes: Any) -> Self:
        """The result with some fields of its context changed."""
        other = copy(self)
        Result.__init__(other, replace(self.context, **changes))
        return other

    def at_prevalence(self, prevalence: Any) -> Self:
        """What the same test does in a population: `0.0002`, `"2/10000"`, `"0.02%"` or `"balanced"`."""
        return self.asking(prevalence=prevalence_of(prevalence))

    # Groups.

    @property
    def grouping(self) -> "Groups | None":
        return self._cache.fetch(("grouping",), self._grouping)

    @property
    def groups(self) -> Mapping[str, Self]:
        """With `by=`, the same result for each group."""
        return {} if self.grouping is None else self.grouping

    @property
    def group_differences(self) -> list[Difference]:
        """Each group less the rest of the rows, or less the reference group."""
        return [] if self.grouping is None else self.grouping.differences(self.shown_metrics(View()))

    # Requirements.

    def check(self, rule: str, *, every_group: bool = False) -> Check:
        """Whether the whole interval satisfies a rule such as "sensitivity>=0.9". True only on a pass."""
        return self._check(Rule.parse(rule), every_group)

    def _check(self, rule: Rule, every_group: bool) -> Check:
        if not every_group:
            return self._judge(rule)
        if self.grouping is None:
            raise InputError(f"{option('every_group')} needs groups. Name their column with {option('by')}.")
        return of_all(rule, {name: group._judge(rule) for name, group in self.groups.items()})

    def _judge(self, rule: Rule) -> Check:
        if rule.against_baseline:
            raise InputError(
                f"The requirement {shown(rule.text)} needs a baseline: compare two models, with {option('baseline')}."
            )
        metric = self.metric(rule.metric)
        rule.require_in_range(metric)
        extremes = self._extremes(metric)
        return judge(
            rule, metric, extremes, self.bounds(metric) if len(extremes) == 1 else None, self.level, self.cases
        )

    @property
    def checks(self) -> list[Check]:
        """The verdict on each rule given as `require=`."""
        context = self.context
        return self._cache.fetch(
            ("checks",), lambda: [self._check(rule, context.every_group) for rule in context.rules]
        )

    def remember_checks(self, checks: list[Check]) -> None:
        """Takes saved verdicts as they are."""
        self._cache[("checks",)] = checks

    # Output.

    @property
    def notes(self) -> list[Note]:
        found = [*self.context.notes, *self._own_notes()]
        if self.context.rebalanced:
            found.append(notes.rebalanced(restated=self.context.prevalence is not None))
        if self.grouping is not None:
            found += self.grouping.notes()
        return found

    @property
    def rows(self) -> RowCounts:
        return self.context.rows or RowCounts(self.cases)

    def to_dict(self) -> Record:
        """The whole result as strict JSON: what `--format json` prints."""
        context = self.context
        found: Record = {"format_version": FORMAT_VERSION, "kind": self.kind, "confidence": self.confidence}
        found |= {"rows": self.rows.to_dict(), **self._details()}
        found["notes"] = [{"code": note.code, "text": note.text} for note in self.notes]
        if self.grouping is not None:
            found["groups"] = {name: group.to_dict() for name, group in self.groups.items()}
            found["group_differences"] = self._group_difference_entries()
        if context.rules:
            found["checks"] = [check.to_dict() for check in self.checks]
        return found | {"settings": self._settings()}

    def _settings(self) -> Record:
        """What was asked, so that a saved result can be opened again."""
        context = self.context
        found = {name: getattr(context.policy, name) for name in ("interval", "resamples", "seed")}
        found["prevalence"] = (
            dict(context.prevalence) if isinstance(context.prevalence, Mapping) else context.prevalence
        )
        lists = {"metric": context.metrics, "costs": context.costs}
        found |= {name: list(given) for name, given in lists.items() if given}
        return found | {name: given for name in ("reference", "every_group") if (given := getattr(context, name))}

    def _group_difference_entries(self) -> list[Record]:
        return [{"group": difference.a, **difference.to_dict()} for difference in self.group_differences]

    def records(self) -> list[Record]:
        """A row for each metric: what `to_frame` and `--format csv` hold."""
        own = self._own_records()
        if self.grouping is None:
            return own
        found = [{"group": None, **record} for record in own]
        found += [{"group": name, **record} for name, group in self.groups.items() for record in group.records()]
        return found + [{"group": each.a, **difference_record(each)} for each in self.group_differences]

    def _own_records(self) -> list[Record]:
        return [{"metric": name, **asdict(estimate)} for name, estimate in self.metrics.items()]

    def to_frame(self, library: str = "pandas") -> Any:
        """A row for each metric, as a frame of "pandas", "polars" or "pyarrow"."""
        from fourfold._results.export import as_columns, frame

        return frame(as_columns(self.records()), library)

    def curve_columns(self, name: str, at: Iterable[Any] | None = None) -> Mapping[str, Any]:
        raise InputError(f"A {self.kind} result has no {option('curve', name)}.")

    def curve_table(self, name: str, at: Iterable[Any] | None = None) -> Mapping[str, Any]:
        """The curve of all rows, followed with `by=` by that of each group."""
        at = None if at is None else several(at)
        whole = self.curve_columns(name, at)
        if not self.groups:
            return whole
        parts = [whole, *(group.curve_columns(name, at) for group in self.groups.values())]
        names = np.repeat(np.array([None, *self.groups], object), [len(next(iter(each.values()))) for each in parts])
        return {"group": names, **{column: np.concatenate([each[column] for each in parts]) for column in whole}}

    def curve(self, name: str, at: Iterable[Any] | None = None, library: str = "pandas") -> Any:
        """A curve as a frame of "pandas", "polars" or "pyarrow". With `by=`, each group's follows that of all rows.

        Of a yes/no test: "prevalence" (precision and NPV `at` some prevalences) and "net-benefit" (`at` some risks).
        Of a score, also "roc", "precision-recall", "thresholds", "calibration" and "calibration-smooth".
        """
        from fourfold._results.export import frame

        return frame(self.curve_table(name, at), library)

    def save(self, path: str | os.PathLike[str], figure: str | None = None) -> None:
        """Writes a report of the type that the ending names: html, docx, pdf, xlsx, md, tex, svg, png, json or csv.

        With `figure`, such as "roc", an svg, png or pdf file holds that figure alone.
        """
        from fourfold._results.export import save

        save(self, path, figure)

    def plot(self, kind: str | None = None, ax: Any = None) -> Any:
        """Draws one figure, such as "roc" or "matrix", on matplotlib axes, and returns them."""
        from fourfold._results.report import plot

        return plot(self, kind, ax)

    def __repr__(self) -> str:
        from fourfold._render import terminal

        return terminal.text(self.document()).rstrip("\n")

    def _repr_html_(self) -> str:
        from fourfold._render import notebook

        return notebook.html(self.document())


def common(results: Sequence[Result], metrics: list[Metric]) -> list[Metric]:
    """Those of the metrics that all the results have."""
    return [metric for metric in metrics if all(metric.name in result for result in results)]
