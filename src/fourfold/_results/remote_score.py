"""The result of a score whose rows stay in an engine. What is not exact says so, or is refused."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from fourfold._analyses.rules import Optimum, Promise, ThresholdRule
from fourfold._analyses.thresholds import Threshold
from fourfold._core.errors import InputError, option
from fourfold._core.estimate import Note
from fourfold._formulas.linear import UndefinedError
from fourfold._formulas.metric import Metric
from fourfold._formulas.score_metrics import SCORE_METRICS, ScoreMetric
from fourfold._inference.bounds import Bounds
from fourfold._inference.scores import ScoreEstimates
from fourfold._results.context import View
from fourfold._results.groups import Groups
from fourfold._results.score import ScoreGroups, ScoreResult
from fourfold._summaries.grid import grid_of, remainder
from fourfold._summaries.ranking import Ranking
from fourfold._summaries.remote import RemoteRanking
from fourfold._summaries.rows import Rows

if TYPE_CHECKING:
    from fourfold._inputs.engines.scores import RemoteScores

# The rests of this many groups can be ranked in one query. Past that, only those of large groups are.
_MOST_EXACT_RESTS = 100


def needs_rows(what: str) -> str:
    return (
        f"{what} needs the rows in memory, and these stay in a lazy frame or a file past {option('memory_limit')}. "
        "Collect the columns, or raise that limit."
    )


class RemoteScoreResult(ScoreResult):
    ranking: RemoteRanking

    @property
    def source(self) -> "RemoteScores":
        return self.ranking.source  # type: ignore[return-value]

    def prepared(self) -> Self:
        """The result, once the engine has given all that it shows, which takes one query in place of many."""
        results: list[ScoreResult] = [self, *self.groups.values()]
        results += [plain for each in results if (plain := each.as_counted)]
        work = [(each, metric) for each in results for metric in self.chosen_metrics()]
        if isinstance(self.grouping, RemoteGroups):
            work += [(each, metric) for each in self.grouping.exact_rests() for metric in self.shown_metrics(View())]
        self.source.prepare(partial(_linearise, *each) for each in work)
        self.source.prepare(partial(getattr, each, "class_clusters") for each in results)
        return self

    def at_prevalence(self, prevalence: Any) -> Self:
        return super().at_prevalence(prevalence).prepared()

    @property
    def estimates(self) -> ScoreEstimates:
        """Those of curves and figures, on the grid. It keeps no clusters, so with them it gives no intervals."""
        policy = replace(self.context.policy, interval="none") if self.source.clustered else self.context.policy
        return self._cache.fetch(
            ("grid",), lambda: ScoreEstimates(self.ranking.centred, policy, self.context.prevalence)
        )

    def bounds(self, metric: Metric) -> Bounds:
        return super().estimates.bounds(metric) if isinstance(metric, ScoreMetric) else super().bounds(metric)

    def _clusters(self) -> list[int]:
        return [round(each) for each in self.source.any_moments(self.ranking.part).units.tolist()]

    def _choose(self, rule: ThresholdRule) -> Threshold:
        if self.source.clustered and isinstance(rule, Optimum | Promise):
            raise InputError(
                needs_rows(f"With {option('cluster')}, the threshold rule '{rule}'") + " Or give a number."
            )
        return super()._choose(rule)

    def _calls_by_group(self, threshold: float) -> Rows:
        return self.source.calls(threshold)

    def find_metric(self, name: str) -> Metric | None:
        metric = super().find_metric(name)
        return None if isinstance(metric, ScoreMetric) and metric.linearised is None else metric

    def _why_unavailable(self, name: str) -> str:
        metric = SCORE_METRICS.declared(name)
        return needs_rows("it") if metric and metric.linearised is None else super()._why_unavailable(name)

    def worked(self, metric: Metric) -> list[str]:
        # The grid's count of pairs is not the exact one.
        return super().worked(metric)[-1 if metric.name == "roc_auc" else 0 :]

    def _own_notes(self) -> Iterator[Note]:
        yield from super()._own_notes()
        grouping, text = self.grouping, ""
        if not self.source.complete:
            steps = len({*self.ranking.unsorted[0].scores.tolist(), *self.ranking.unsorted[1].scores.tolist()})
            text += (
                f"Curves, threshold rules and calibration use a grid of {steps:,} scores. AUC, average precision, "
                "Brier score, log loss and the counts at a threshold are exact. "
            )
        if isinstance(grouping, RemoteGroups) and any(map(grouping.on_grid, grouping.with_rests())):
            text += "The rest of the rows, with which a small group is compared, is ranked on the grid. "
        if self.source.clustered:
            text += "The grid keeps no clusters, so its curves have no intervals."
        if text:
            yield Note("score-grid", text.strip())

    def _grouping(self) -> Groups | None:
        return None if self.by_group is None else RemoteGroups(self, self.by_group)


def _linearise(result: ScoreResult, metric: Metric) -> None:
    if isinstance(metric, ScoreMetric):
        with suppress(UndefinedError):
            # The intervals of probabilities also go by their squared errors.
            for each in [metric, *[SCORE_METRICS["brier"]] * metric.needs_probabilities]:
                each.linear(result.ranking, result.context.prevalence)


class RemoteGroups(ScoreGroups):
    whole: RemoteScoreResult

    def ranking_of(self, group: int) -> Ranking:
        return self.whole.source.ranking([group])

    def ranking_without(self, group: int) -> Ranking:
        return self.whole.source.ranking([each for each in range(len(self.names)) if each != group])

    def rest_on_grid(self, member: Ranking) -> Ranking:
        assert isinstance(member, RemoteRanking)
        whole = self.whole.ranking.centred
        return remainder(whole, member.centred, grid_of(whole))

    def on_grid(self, group: int) -> bool:
        return super().on_grid(group) or (len(self.names) > _MOST_EXACT_RESTS and self.is_minor(group))

    def _rows_to_rank(self) -> int:
        return int(self.sizes.sum())

    def with_rests(self) -> range:
        """The groups that are compared with all the others together."""
        return range(len(self.names) if self.reference is None and len(self.names) > 2 else 0)

    def exact_rests(self) -> list[ScoreResult]:
        return [self.rest(group) for group in self.with_rests() if not self.on_grid(group)]
