"""One of several classes, judged against the rest as a yes/no test."""

from typing import TYPE_CHECKING, Any

from fourfold._core.cache import Cache
from fourfold._core.estimate import Estimate
from fourfold._formulas.class_score_metrics import RANKING_METRICS
from fourfold._formulas.metric import Metric
from fourfold._formulas.score_metrics import SCORE_METRICS, ScoreMetric
from fourfold._inference.bounds import Bounds
from fourfold._inference.tables import TableEstimates
from fourfold._results.binary import BinaryResult, Counts
from fourfold._results.context import Context
from fourfold._results.score import ScoreResult
from fourfold._summaries.class_scores import ClassScores
from fourfold._summaries.labels import LabelSummary

if TYPE_CHECKING:
    from fourfold._results.multiclass import MulticlassResult


class OneClassResult(BinaryResult):
    """One class against the rest. From scores, its table is the top class's, and it has ranking metrics too."""

    def __init__(
        self, context: Context, summary: LabelSummary, label: int, shared: Cache, whole: "MulticlassResult"
    ) -> None:
        super().__init__(context, summary, None, label, shared)
        self.whole = whole

    def _estimates_of(self, tables: Any) -> TableEstimates:
        """All classes are worked out at once, each at its own stated share."""
        shares, policy = self.whole.shares, self.context.policy
        if shares is None or self.context.prevalence != shares[self.table]:
            return super()._estimates_of(tables)
        return self._shared.fetch(policy, lambda: TableEstimates(tables, policy, shares))

    @property
    def counts(self) -> Counts:
        return Counts.of(self.whole.tables, self.table)

    @property
    def as_counted(self) -> BinaryResult | None:
        counted = self.whole.as_counted
        return super().as_counted if counted is None else counted.classes[counted.labels[self.table]]

    def _ranked(self) -> ScoreResult:
        return self.whole.score_result(self.table).asking(
            policy=self.context.policy, prevalence=self.context.prevalence
        )

    def find_metric(self, name: str) -> Metric | None:
        if isinstance(rows := self.whole.summary, ClassScores) and (metric := SCORE_METRICS.find(name)):
            return None if metric.needs_probabilities and not rows.are_probabilities else metric
        return super().find_metric(name)

    def usual_metrics(self) -> list[Metric]:
        usual = self._shared.fetch("usual", super().usual_metrics)
        return [*usual, *RANKING_METRICS] if self.whole.has_scores else list(usual)

    def bounds(self, metric: Metric) -> Bounds:
        if not isinstance(metric, ScoreMetric):
            return super().bounds(metric)
        if ("ranked", metric) not in self._cache:
            # A ranking of every class would take much memory, so it gives both its usual metrics and is let go.
            ranked = self._ranked()
            self._cache.update({("ranked", each): ranked.bounds(each) for each in {metric, *RANKING_METRICS}})
        found: Bounds = self._cache["ranked", metric]
        return found

    def _estimate(self, metric: Metric) -> Estimate:
        return (
            self.bounds(metric).estimate(self.level) if isinstance(metric, ScoreMetric) else super()._estimate(metric)
        )

    def worked(self, metric: Metric) -> list[str]:
        return self._ranked().worked(metric) if isinstance(metric, ScoreMetric) else super().worked(metric)
