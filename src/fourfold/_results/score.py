"""The result of a numeric score, with or without a threshold."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fourfold._analyses import curves, notes
from fourfold._analyses.rules import Optimum, ThresholdRule, threshold_rule
from fourfold._analyses.thresholds import Threshold, choose
from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, option, shown
from fourfold._core.estimate import Estimate, Note
from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.metric import Metric
from fourfold._formulas.score_metrics import ROC_AUC, SCORE_METRICS, ScoreMetric
from fourfold._inference.bounds import Bounds, Level, Limits
from fourfold._inference.scores import ScoreEstimates
from fourfold._inputs.values import choice, costs_of
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult, Counts, GroupSummary, risks_of
from fourfold._results.context import Context, View
from fourfold._results.entries import Record, entries, labels_entry
from fourfold._results.groups import Groups
from fourfold._summaries.grid import grid_of, remainder
from fourfold._summaries.labels import LabelSummary
from fourfold._summaries.ranking import Ranking, reaches
from fourfold._summaries.rows import GroupedRows, Rows

if TYPE_CHECKING:
    from fourfold._core.document import Document

_NEEDS_PROBABILITIES = "it is for probabilities: every score must be from 0 to 1, with higher meaning positive."
_NEEDS_THRESHOLD = "a score has it only at a threshold. Give one with {}."
# Ranking every group's rest exactly may take this many rows in all.
_EXACT_RESTS = 20_000_000


class ScoreResult(Result):
    """How well a score ranks, how well its probabilities are calibrated, and with a threshold, its yes/no result."""

    kind = "score"
    primary_names = ("roc_auc", "sensitivity", "specificity")

    roc_auc: Estimate
    average_precision: Estimate

    def __init__(
        self,
        context: Context,
        ranking: Ranking,
        rule: ThresholdRule | Threshold | None = None,
        by_group: GroupedRows | None = None,
        probabilities: bool | None = None,
    ) -> None:
        """A group is told the `Threshold` of the whole, and whether all the whole's scores are `probabilities`."""
        super().__init__(context)
        self.ranking, self.rule, self.by_group, self._probabilities = ranking, rule, by_group, probabilities

    @property
    def estimates(self) -> ScoreEstimates:
        context = self.context
        return self._cache.fetch(
            ("estimates",), lambda: ScoreEstimates(self.ranking, context.policy, context.prevalence)
        )

    @property
    def are_probabilities(self) -> bool:
        return self.ranking.are_probabilities if self._probabilities is None else self._probabilities

    @property
    def class_sizes(self) -> Mapping[str, int]:
        return dict(zip(("positive", "negative"), self.ranking.cases, strict=True))

    @property
    def class_clusters(self) -> Mapping[str, int]:
        if self.ranking.design.cluster is None:
            return {}
        return dict(zip(("positive", "negative"), self._cache.fetch(("clusters",), self._clusters), strict=True))

    def _clusters(self) -> list[int]:
        return [round(side.design.units()) for side in self.ranking.unsorted]

    # The threshold.

    @property
    def threshold(self) -> Threshold | None:
        rule = self.rule
        if rule is None or isinstance(rule, Threshold):
            return rule
        return self._cache.fetch(("threshold",), lambda: self._choose(rule))

    def _choose(self, rule: ThresholdRule) -> Threshold:
        chosen = choose(self.ranking, rule, self.context.policy, self.context.prevalence)
        for text, place, ends in self.context.censored:
            if len(set(reaches(np.array(ends), chosen.value, self.ranking.lower).tolist())) > 1:
                raise InputError(
                    f"{shown(text)} in {shown(self.context.columns['score'])} ({place}) may lie on either side of the "
                    f"threshold {chosen}. Give a {option('threshold')} within the measuring range, or leave such cells "
                    f"empty and use {option('missing', 'drop')}."
                )
        return chosen

    @property
    def cut(self) -> BinaryResult | None:
        """The yes/no result at the threshold."""
        threshold = self.threshold
        if threshold is None:
            return None
        return self._cache.fetch(("cut",), lambda: self._binary(threshold, self.context))

    @property
    def counts(self) -> Counts:
        if self.cut is None:
            raise InputError(f"This result has no counts: {_NEEDS_THRESHOLD.format(option('threshold'))}")
        return self.cut.counts

    def at(self, threshold: float | str | Threshold) -> BinaryResult:
        """The yes/no result when scores from this one on count as positive."""
        given = threshold.value if isinstance(threshold, Threshold) else threshold
        chosen = self._choose(threshold_rule(given, self.context.costs))
        metrics = tuple(name for name in self.context.metrics or () if not SCORE_METRICS.declared(name))
        return self._binary(chosen, replace(self.context, metrics=metrics or None, rules=()))

    def choose_threshold(
        self, rule: float | str, *, cost_fp: float | None = None, cost_fn: float | None = None
    ) -> Self:
        """What `threshold=rule` gives: "youden", "f1", "cost", "sensitivity>=0.95" or "specificity>=0.9"."""
        other = self.asking(costs=costs_of(cost_fp, cost_fn) or self.context.costs)
        other.rule = threshold_rule(rule, other.context.costs)
        other.threshold  # noqa: B018  (a promise that cannot be kept is refused here, not at first use)
        return other

    def _binary(self, threshold: Threshold, context: Context) -> BinaryResult:
        from fourfold._results.documents.cuts import condition

        summary = LabelSummary(self.ranking.tables_at(threshold.value), optimism=threshold.optimism)
        by_group = None
        if self.by_group is not None:
            rows, names = self._calls_by_group(threshold.value), self.by_group.names
            tables = LabelSummary.of_rows(rows.truth, rows.output, rows.design, False, rows.group, len(names))
            by_group = GroupSummary(names, replace(tables, optimism=threshold.optimism), _rows_in(self.by_group))
        columns = {**context.columns, "predicted": condition(self, threshold)}
        return BinaryResult(replace(context, columns=columns), summary, by_group)

    def _calls_by_group(self, threshold: float) -> Rows:
        assert self.by_group is not None
        rows = self.by_group.rows
        calls = reaches(rows.output, threshold, self.ranking.lower)
        return replace(rows, outputs={"": calls}, group=self.by_group.codes())

    # Metrics.

    def find_metric(self, name: str) -> Metric | None:
        if (metric := SCORE_METRICS.find(name)) is not None:
            return None if metric.needs_probabilities and not self.are_probabilities else metric
        return None if self.cut is None else self.cut.find_metric(name)

    def usual_metrics(self) -> list[Metric]:
        own = [metric for metric in SCORE_METRICS.usual() if not metric.needs_probabilities or self.are_probabilities]
        return [*own, *(self.cut.usual_metrics() if self.cut else [])]

    def _why_unavailable(self, name: str) -> str:
        if SCORE_METRICS.declared(name):
            return _NEEDS_PROBABILITIES
        if TABLE_METRICS.declared(name):
            return _NEEDS_THRESHOLD.format(option("threshold"))
        return super()._why_unavailable(name)

    def bounds(self, metric: Metric) -> Bounds:
        if isinstance(metric, ScoreMetric):
            return self.estimates.bounds(metric)
        assert self.cut is not None
        return self.cut.bounds(metric)

    def _estimate(self, metric: Metric) -> Estimate:
        return self.cut.estimate(metric) if self.cut and isinstance(metric, TableMetric) else super()._estimate(metric)

    def worked(self, metric: Metric) -> list[str]:
        from fourfold._results.documents.working import worked_on_scores

        if self.cut and isinstance(metric, TableMetric):
            return self.cut.worked(metric)
        return worked_on_scores(self, metric)

    @property
    def as_counted(self) -> "ScoreResult | None":
        """The plain figures, where a stated prevalence or a correction makes the answers differ from them."""
        threshold = self.threshold
        if self.context.prevalence is None and not (threshold and threshold.optimism):
            return None

        def plain() -> ScoreResult:
            context = replace(self.context, prevalence=None, rules=())
            cut = threshold and replace(threshold, optimism=None)
            return type(self)(context, self.ranking, cut, None, self._probabilities)

        return self._cache.fetch(("as counted",), plain)

    # Curves.

    def curve_columns(self, name: str, at: Iterable[Any] | None = None) -> curves.Columns:
        name, prevalence = choice("curve", name, curves.CURVES), self.context.prevalence
        if name == "prevalence" or (name == "net-benefit" and not self.are_probabilities):
            if self.cut is not None:
                return self.cut.curve_columns(name, at)
            reason = _NEEDS_THRESHOLD.format(option("threshold"))
            raise InputError(
                f"There is no {name} curve: {'unless scores are probabilities, ' * (name != 'prevalence')}{reason}"
            )
        if name == "net-benefit":
            risks = risks_of(at)
            return curves.net_benefit(curves.tables_by_risk(self.estimates, risks), risks)
        if at is not None:
            raise InputError(f"{option('at')} is for the curves 'prevalence' and 'net-benefit', not for '{name}'.")
        if name == "roc":
            return curves.roc(self.ranking)
        if name == "precision-recall":
            return curves.precision_recall(self.ranking, prevalence)
        if name == "thresholds":
            asked = [
                TABLE_METRICS[each]
                for each in self.context.metrics or ()
                if TABLE_METRICS.declared(each) or each not in self
            ]
            return curves.by_threshold(self.ranking, asked or TABLE_METRICS.usual(), prevalence)
        if not self.are_probabilities:
            raise InputError(f"There is no calibration curve: {_NEEDS_PROBABILITIES}")
        if prevalence is not None and not all(self.ranking.cases):
            raise InputError("There is no calibration curve at a stated prevalence without cases of both classes.")
        return curves.calibration(self.estimates, smooth=name == "calibration-smooth")

    # Output.

    def _own_notes(self) -> Iterator[Note]:
        if ROC_AUC in self.chosen_metrics():
            yield from notes.auc_below_half(self.estimate(ROC_AUC).value, self.ranking.lower)
        if self.threshold and self.threshold.rule:
            yield notes.threshold_from_same_data(corrected=self.threshold.rule in Optimum.GOALS)
        if self.cut is not None and isinstance(self.rule, int | float):
            yield from notes.threshold_beyond_scores(*self.cut.counts)
        if self.cut is None or self.context.metrics is not None:
            yield from super()._own_notes()
        else:
            yield from self.cut._own_notes()

    def _details(self) -> Record:
        found = {**labels_entry(self.context), "direction": "lower" if self.ranking.lower else "higher"}
        found["cases"] = dict(self.class_sizes)
        if self.threshold and self.cut:
            found |= {"threshold": self.threshold.to_dict(), "counts": self.cut.counts._asdict()}
            if self.context.prevalence is not None and (frequencies := self.cut.frequencies):
                found["natural_frequencies"] = frequencies.to_dict()
        found["metrics"] = entries(self.metrics)
        if self.as_counted is not None:
            found["as_counted"] = entries(self.as_counted.metrics)
        return found

    def _grouping(self) -> Groups | None:
        return None if self.by_group is None else ScoreGroups(self, self.by_group)

    def document(self, view: View | None = None) -> "Document":
        from fourfold._results.documents.score import score_document

        return score_document(self, view or View())


class ScoreGroups(Groups):
    """Every group is judged at the threshold of the whole, since that is the one that would be used."""

    whole: ScoreResult

    def __init__(self, whole: ScoreResult, by_group: GroupedRows) -> None:
        super().__init__(whole, by_group.names)
        self.by_group, self.sizes = by_group, _rows_in(by_group)

    def _ranked(self, rows: Rows, paired: bool) -> Ranking:
        return Ranking.of_rows(rows.truth, rows.output, rows.design, self.whole.ranking.lower, paired)

    def ranking_of(self, group: int) -> Ranking:
        return self._ranked(self.by_group.member(group), self.whole.ranking.paired)

    def ranking_without(self, group: int) -> Ranking:
        return self._ranked(self.by_group.rest(group), paired=False)

    def rest_on_grid(self, member: Ranking) -> Ranking:
        return remainder(self.whole.ranking, member, grid_of(self.whole.ranking))

    def build(self, group: int) -> ScoreResult:
        whole, context = self.whole, self.context(int(self.sizes[group]))
        member = type(whole)(context, self.ranking_of(group), whole.threshold, None, whole.are_probabilities)
        if whole.cut is not None:
            member._cache[("cut",)] = whole.cut.groups[self.names[group]]
        return member

    def sides(self, metric: Metric) -> tuple[Bounds, Bounds]:
        if self.whole.cut and self.whole.cut.grouping and isinstance(metric, TableMetric):
            return self.whole.cut.grouping.sides(metric)
        return super().sides(metric)

    def correlations(self, metric: Metric) -> Any:
        if self.whole.cut and self.whole.cut.grouping and isinstance(metric, TableMetric):
            return self.whole.cut.grouping.correlations(metric)
        return 0.0

    def is_minor(self, group: int) -> bool:
        return bool(self.sizes[group] < self.sizes.sum() / 10)

    def on_grid(self, group: int) -> bool:
        return self.is_minor(group) and len(self.names) * self._rows_to_rank() > _EXACT_RESTS

    def _rows_to_rank(self) -> int:
        return self.by_group.rows.design.size

    def rest(self, group: int) -> ScoreResult:
        if not self.on_grid(group):
            return type(self.whole)(self.context(), self.ranking_without(group))
        member = self.member(group)
        assert isinstance(member, ScoreResult)
        context = replace(self.context(), policy=replace(self.whole.context.policy, interval="none"))
        return ScoreResult(context, self.rest_on_grid(member.ranking))

    def rest_bounds(self, group: int, metric: Metric) -> Bounds:
        """Among many rows and groups, a small group's rest is ranked on a grid, and is about as sure as the whole."""
        rest = super().rest_bounds(group, metric)
        if len(self.names) == 2 or not self.on_grid(group):
            return rest
        whole = self.whole.bounds(metric)
        stretch = (1 - self.member(group).cases / self.whole.cases) ** -0.5

        def limits(level: Level) -> Limits:
            low, high = whole.at(level)
            return rest.value + stretch * (low - whole.value), rest.value + stretch * (high - whole.value)

        return Bounds(rest.value, whole.method, limits, rest.reason)


def _rows_in(by_group: GroupedRows) -> Array:
    """How many rows of the user's data each group has."""
    repeats = by_group.rows.design.repeats
    return np.diff(by_group.starts) if repeats is None else np.add.reduceat(repeats, by_group.starts[:-1])
