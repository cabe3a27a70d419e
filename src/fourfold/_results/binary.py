"""The result of a yes/no test."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fourfold._analyses import curves, notes
from fourfold._analyses.population import Frequencies
from fourfold._core.arrays import Array
from fourfold._core.cache import Cache
from fourfold._core.errors import InputError, option
from fourfold._core.estimate import Estimate, Note
from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.metric import Metric, spelled
from fourfold._formulas.score_metrics import SCORE_METRICS
from fourfold._formulas.table_metrics import (
    ACCURACY,
    NPV,
    PRECISION,
    PREVALENCE,
    SENSITIVITY,
    SPECIFICITY,
    VALID_SHARE,
    expected_cost,
)
from fourfold._inference import overlap
from fourfold._inference.bounds import Bounds
from fourfold._inference.tables import TableEstimates
from fourfold._inputs.values import choice, several, share
from fourfold._results.base import Result
from fourfold._results.context import Context, View
from fourfold._results.entries import Record, entries, labels_entry, summary_entry
from fourfold._results.groups import Groups
from fourfold._summaries.labels import LabelSummary
from fourfold._summaries.table import NEGATIVES, POSITIVES, Tables

if TYPE_CHECKING:
    from fourfold._core.document import Document

_PREVALENCES = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)


class Counts(NamedTuple):
    """The four cells: numbers of cases, or with weights, sums of weights."""

    tp: float
    fp: float
    fn: float
    tn: float

    @classmethod
    def of(cls, tables: Tables, table: int) -> "Counts":
        weighed = tables.squares is not None or tables.unit != 1
        return cls(*(tables.cells[:, table] * tables.unit if weighed else tables.cases[:, table]).tolist())


@dataclass(frozen=True)
class Indeterminate:
    """The results that were neither yes nor no, by their truth, and the bounds that they put on every metric."""

    positive: float
    negative: float
    valid_share: Estimate
    worst_case: "BinaryResult"
    best_case: "BinaryResult"

    def to_dict(self) -> Record:
        cases = {"worst_case": entries(self.worst_case.metrics), "best_case": entries(self.best_case.metrics)}
        return {
            "positive": self.positive,
            "negative": self.negative,
            "valid_share": self.valid_share.to_dict(),
            **cases,
        }


class GroupSummary(NamedTuple):
    names: tuple[str, ...]
    summary: LabelSummary
    rows: Array
    """Each group's number of rows."""


class BinaryResult(Result):
    """The fourfold table and every rate, each with its interval."""

    kind = "binary"
    primary_names = ("sensitivity", "specificity")

    sensitivity: Estimate
    specificity: Estimate
    accuracy: Estimate
    precision: Estimate
    npv: Estimate
    fpr: Estimate
    fnr: Estimate
    f1: Estimate

    def __init__(
        self,
        context: Context,
        summary: LabelSummary,
        by_group: GroupSummary | None = None,
        table: int = 0,
        shared: Cache | None = None,
    ) -> None:
        """Results that are each one `table` of a summary are given a `shared` cache, and so are computed together."""
        super().__init__(context)
        self.summary, self.by_group, self.table = summary, by_group, table
        self._shared = Cache() if shared is None else shared

    def _estimates_of(self, tables: Tables) -> TableEstimates:
        policy, prevalence = self.context.policy, self.context.prevalence
        key = id(tables), policy, id(prevalence) if isinstance(prevalence, np.ndarray) else prevalence
        return self._shared.fetch(key, lambda: TableEstimates(tables, policy, prevalence, self.summary.optimism))

    @property
    def estimates(self) -> TableEstimates:
        return self._cache.fetch(("estimates",), lambda: self._estimates_of(self.summary.tables))

    @property
    def counts(self) -> Counts:
        return Counts.of(self.summary.tables, self.table)

    @property
    def class_sizes(self) -> Mapping[str, int]:
        tp, fp, fn, tn = self.summary.tables.cases[:, self.table].tolist()
        return {"positive": tp + fn, "negative": fp + tn}

    @property
    def class_clusters(self) -> Mapping[str, int]:
        moments = self.summary.tables.cluster_moments
        if moments is None:
            return {}
        classes = {"positive": POSITIVES, "negative": NEGATIVES}
        return {name: round(moments.clusters_with(cells)[self.table]) for name, cells in classes.items()}

    def find_metric(self, name: str) -> Metric | None:
        if self.context.costs and spelled(name) in ("expected_cost", "cost"):
            return expected_cost(*self.context.costs)
        return TABLE_METRICS.find(name)

    def usual_metrics(self) -> list[Metric]:
        return [*TABLE_METRICS.usual(), *([expected_cost(*self.context.costs)] if self.context.costs else [])]

    def _why_unavailable(self, name: str) -> str:
        if SCORE_METRICS.declared(name):
            return f"it needs a number for each case. Pass one as {option('score')}."
        return super()._why_unavailable(name)

    def bounds(self, metric: Metric) -> Bounds:
        assert isinstance(metric, TableMetric)
        return self.estimates.select(self.table).bounds(metric)

    def _estimate(self, metric: Metric) -> Estimate:
        assert isinstance(metric, TableMetric)
        found = self.estimates.estimate(metric, self.table)
        if found.reason and self.summary.unclear is not None:
            return replace(found, reason=found.reason.replace("no case", "no case with a valid result"))
        return found

    def value(self, metric: TableMetric) -> float:
        return self.estimates.value(metric, self.table)

    @property
    def as_counted(self) -> "BinaryResult | None":
        """Plain arithmetic on the counts, where a stated prevalence or a correction makes the answers differ."""
        if self.context.prevalence is None and self.summary.optimism is None:
            return None
        context, summary = replace(self.context, prevalence=None, rules=()), replace(self.summary, optimism=None)
        return BinaryResult(context, summary, None, self.table, self._shared.fetch("as counted", Cache))

    @property
    def indeterminate(self) -> Indeterminate | None:
        """With `indeterminate=`: how many such results there were, and the worst and the best case."""
        if (unclear := self.summary.unclear) is None:
            return None
        context = replace(self.context, rules=())
        worst, best = (BinaryResult(context, LabelSummary(t), None, self.table, self._shared) for t in unclear[:2])
        _, _, positive, negative = Counts.of(unclear.valid, self.table)
        valid = self._estimates_of(unclear.valid).estimate(VALID_SHARE, self.table)
        return Indeterminate(positive, negative, valid, worst, best)

    def _extremes(self, metric: Metric) -> list[Estimate]:
        unclear = self.indeterminate
        if unclear is None or not unclear.positive + unclear.negative:
            return super()._extremes(metric)
        return [unclear.worst_case.estimate(metric), unclear.best_case.estimate(metric)]

    def cautious_bounds(self, metric: Metric) -> Bounds:
        unclear = self.indeterminate
        return (self if unclear is None else unclear.worst_case).bounds(metric)

    @property
    def frequencies(self) -> Frequencies | None:
        """What happens to a round number of people at the stated prevalence, or else at the sample's."""
        prevalence, *rates = map(self.value, (PREVALENCE, SENSITIVITY, SPECIFICITY))
        return (
            Frequencies.of(prevalence, *rates)
            if 1e-15 <= prevalence <= 1 - 1e-15 and not math.isnan(sum(rates))
            else None
        )

    def worked(self, metric: Metric) -> list[str]:
        from fourfold._results.documents.working import worked_on_cells

        assert isinstance(metric, TableMetric)
        estimates = self.estimates.select(self.table)
        cells = estimates.cells_for(metric) * self.summary.tables.unit
        causes = ["corrected for optimism"] if self.summary.optimism else []
        if estimates.prevalence is not None and metric.depends_on_prevalence:
            causes.append("rescaled to the stated prevalence")
        return worked_on_cells(metric, cells, " and ".join(causes))

    def curve_columns(self, name: str, at: Iterable[Any] | None = None) -> curves.Columns:
        name = choice("curve", name, curves.CURVES)
        if name not in ("prevalence", "net-benefit"):
            raise InputError(
                f"There is no {name} curve: it needs a number for each case, passed as {option('score')}. A yes/no "
                "test has the curves 'prevalence' and 'net-benefit'."
            )
        if name == "net-benefit":
            return curves.net_benefit(lambda risk: self.estimates.select(self.table), risks_of(at))
        prevalences = _PREVALENCES if at is None else [share("at", each) for each in several(at)]
        if not prevalences:
            raise InputError(f"{option('at')} is empty. Give at least one prevalence.")
        return curves.across_prevalences(
            lambda each: [self.asking(prevalence=each).estimate(metric) for metric in (PRECISION, NPV)], prevalences
        )

    def _own_notes(self) -> Iterator[Note]:
        prevalence = self.value(PREVALENCE)
        if 0 < prevalence < 1 and ACCURACY in self.chosen_metrics():
            commoner = '"no"' if prevalence <= 0.5 else '"yes"'
            yield from notes.accuracy_below_baseline(self.value(ACCURACY), max(prevalence, 1 - prevalence), commoner)
        yield from super()._own_notes()

    def _details(self) -> Record:
        found = {**labels_entry(self.context), "counts": self.counts._asdict(), "metrics": entries(self.metrics)}
        if (counted := self.as_counted) is not None:
            found["as_counted"] = entries(counted.metrics)
        if self.context.prevalence is not None and (frequencies := self.frequencies):
            found["natural_frequencies"] = frequencies.to_dict()
        if (unclear := self.indeterminate) is not None:
            found["indeterminate"] = unclear.to_dict()
        if design := summary_entry(self.summary, self.table):
            found["design"] = design
        return found

    def _grouping(self) -> Groups | None:
        return self.by_group and TableGroups(self, self.by_group)

    def document(self, view: View | None = None) -> "Document":
        from fourfold._results.documents.binary import binary_document

        return binary_document(self, view or View())


class TableGroups(Groups):
    """All groups' tables are worked out at once, as arrays."""

    def __init__(self, whole: BinaryResult, by_group: GroupSummary) -> None:
        super().__init__(whole, by_group.names)
        self.by_group, self._shared = by_group, Cache()

    def build(self, group: int) -> BinaryResult:
        return BinaryResult(
            self.context(int(self.by_group.rows[group])), self.by_group.summary, None, group, self._shared
        )

    def _compared(self) -> tuple[TableEstimates, TableEstimates]:
        own = self.build(0).estimates
        if self.reference is not None:
            return own, own.select(self.reference)
        return own, self._cache.fetch(("rests",), lambda: replace(own, tables=own.tables.rests()))

    def sides(self, metric: Metric) -> tuple[Bounds, Bounds]:
        assert isinstance(metric, TableMetric)
        own, other = self._compared()
        return own.bounds(metric), other.bounds(metric)

    def correlations(self, metric: Metric) -> Any:
        assert isinstance(metric, TableMetric)
        return overlap.of_tables(metric, *self._compared())


def risks_of(at: Iterable[Any] | None) -> Array:
    if at is None:
        return curves.RISKS
    risks = np.unique([share("at", each, ends=True) for each in several(at)])
    if not len(risks) or risks[-1] == 1:
        raise InputError(f"{option('at')} needs one risk or more, each at least 0 and below 1.")
    return risks
