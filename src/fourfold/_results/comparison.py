"""Several models side by side, and what their differences support."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fourfold._analyses import notes
from fourfold._analyses.requirements import Check, Rule, judge, of_all
from fourfold._analyses.verdicts import Flip, PairVerdict, verdict_on, winner
from fourfold._core.errors import InputError, listed, option, shown, suggestion
from fourfold._core.estimate import Difference, Estimate, Note
from fourfold._core.scalars import single
from fourfold._formulas.metric import Metric
from fourfold._formulas.table_metrics import PREVALENCE, SENSITIVITY, SPECIFICITY
from fourfold._inference.bounds import Bounds
from fourfold._inference.multiplicity import holm
from fourfold._results.base import Result, common
from fourfold._results.context import Context, View
from fourfold._results.entries import Record, difference_record
from fourfold._results.groups import Groups
from fourfold._results.pairing import Pairing

if TYPE_CHECKING:
    from fourfold._core.document import Document

# What a model's own result passes on to the comparison.
_SHARED_NOTES = ("threshold-from-same-data", "auc-below-half")


class Comparison(Result):
    """Each model's result in `models`, each difference with its interval and p-value, and a verdict in words."""

    kind = "comparison"

    def __init__(
        self,
        context: Context,
        models: Mapping[str, Result],
        pairing: Pairing,
        baseline: str | None = None,
        primary: tuple[str, ...] | None = None,
    ) -> None:
        super().__init__(context)
        self.models: Mapping[str, Any] = models
        self.pairing, self.baseline, self._primary = pairing, baseline, primary

    @property
    def _first(self) -> Result:
        first: Result = next(iter(self.models.values()))
        return first

    def asking(self, **changes: Any) -> Self:
        other = super().asking(**changes)
        other.models = {name: model.asking(**changes) for name, model in self.models.items()}
        return other

    def at_prevalence(self, prevalence: Any) -> Self:
        return self.asking(prevalence=self._first.at_prevalence(prevalence).context.prevalence)

    @property
    def class_sizes(self) -> Mapping[str, int]:
        return self.pairing.class_sizes(self.models)

    @property
    def class_clusters(self) -> Mapping[str, int]:
        return self._first.class_clusters if self.pairing.paired else {}

    # Metrics.

    def find_metric(self, name: str) -> Metric | None:
        return self._first.find_metric(name) if all(name in model for model in self.models.values()) else None

    def _why_unavailable(self, name: str) -> str:
        lacking, model = next((key, model) for key, model in self.models.items() if name not in model)
        return f"for {shown(lacking)}, {model._why_unavailable(name)}"

    def usual_metrics(self) -> list[Metric]:
        return common(
            list(self.models.values()), [each for each in self._first.usual_metrics() if each is not PREVALENCE]
        )

    def chosen_metrics(self) -> list[Metric]:
        chosen = [*super().chosen_metrics(), *map(self.metric, self._primary or ()), *self._cost_metrics()]
        return list({metric.name: metric for metric in chosen}.values())

    def shown_metrics(self, view: View) -> list[Metric]:
        return list(
            {metric.name: metric for metric in (*super().shown_metrics(view), *self.primary_metrics())}.values()
        )

    def primary_metrics(self) -> list[Metric]:
        """The metrics that decide the verdict."""
        return list(self._cache.fetch("primary", self._deciding))

    def _deciding(self) -> list[Metric]:
        if self._primary is None:
            chosen = [metric for metric in self.chosen_metrics() if metric.better]
            return [metric for metric in chosen if metric.name in self._first.primary_names] or chosen
        primary = list({metric.name: metric for metric in map(self.metric, self._primary)}.values())
        if undirected := [metric.name for metric in primary if not metric.better]:
            raise InputError(f"{undirected[0]} cannot be {option('primary')}: neither higher nor lower is better.")
        return primary

    def bounds(self, metric: Metric) -> Bounds:
        raise InputError(f"A comparison has one {metric.name} for each model. Take one of its `models`.")

    def estimate(self, metric: Metric) -> Any:
        """The metric by model."""
        return {name: model.estimate(metric) for name, model in self.models.items()}

    def worked(self, metric: Metric) -> list[str]:
        return [line for name, model in self.models.items() for line in (f"{name}:", *model.worked(metric))]

    # Differences.

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each model against the baseline if there is one, else against each model given before it."""
        if self.baseline is not None:
            return [(name, self.baseline) for name in self.models if name != self.baseline]
        return [(a, b) for b, a in combinations(self.models, 2)]

    def gap(self, a: str, b: str, metric: Metric) -> Bounds:
        return self._cache.fetch(
            ("gap", a, b, metric.name), lambda: self.pairing.gap(self.models, a, b, metric, self._cache)
        )

    def _unadjusted(self, a: str, b: str, metric: Metric) -> Difference:
        def work() -> Difference:
            gap = self.gap(a, b, metric)
            found, p_value = gap.estimate(self.level), single(gap.p_value(self.level))
            reason = found.reason
            if found.low == found.high != 0:
                p_value, reason = math.nan, "an interval of no width supports no test"
            if math.isnan(found.value):
                causes = [(name, self.models[name].estimate(metric).reason) for name in (a, b)]
                reason = next((f"for {name}, {cause}" for name, cause in causes if cause), "both are infinite")
            mcnemar = self.pairing.mcnemar(self.models, a, b, metric, self._cache)
            return Difference.of(replace(found, reason=reason), a, b, metric.name, p_value, p_mcnemar=mcnemar)

        return self._cache.fetch(("difference", a, b, metric.name), work)

    def remember_differences(self, differences: Sequence[Difference]) -> None:
        """Takes saved differences as they are."""
        self._cache.update({("difference", each.a, each.b, each.metric): each for each in differences})

    def _adjusted(self, family: Sequence[Metric]) -> dict[tuple[str, str, str], float]:
        def work() -> dict[tuple[str, str, str], float]:
            tests = [self._unadjusted(a, b, metric) for a, b in self.pairs for metric in family]
            adjusted = holm(np.array([test.p_value for test in tests])).tolist()
            return {(test.a, test.b, test.metric): p for test, p in zip(tests, adjusted, strict=True)}

        return self._cache.fetch(tuple(metric.name for metric in family), work)

    def difference(self, a: str, b: str, metric: str) -> Difference:
        """Model `a` less model `b`, in any metric that both have."""
        a, b, found = find_model(a, self.models), find_model(b, self.models), self.metric(metric)
        if a == b:
            raise InputError(f"A difference needs two models, but both are {shown(a)}.")
        if (b, a) in self.pairs:
            other = self.difference(b, a, metric)
            return replace(other, a=a, b=b, value=0 - other.value, low=0 - other.high, high=0 - other.low)
        for family in self.primary_metrics(), self._cost_metrics():
            if any(each.name == found.name for each in family):
                return replace(self._unadjusted(a, b, found), p_adjusted=self._adjusted(family).get((a, b, found.name)))
        return self._unadjusted(a, b, found)

    @property
    def differences(self) -> list[Difference]:
        return [self.difference(a, b, metric.name) for a, b in self.pairs for metric in self.chosen_metrics()]

    # Verdicts.

    def _cost_metrics(self) -> list[Metric]:
        return [self.metric("expected_cost")] if self.context.costs else []

    @property
    def verdicts(self) -> list[PairVerdict]:
        """For each pair, what the primary metrics support; with costs and no `primary=`, the expected cost."""
        deciding = (self._cost_metrics() if self._primary is None else []) or self.primary_metrics()
        tests = ([(metric, self.difference(a, b, metric.name)) for metric in deciding] for a, b in self.pairs)
        return [verdict_on(each, self.level.alpha, self.cases) for each in tests if each]

    @property
    def winner(self) -> str | None:
        """The model that is shown to be better than every other, if there is one."""
        return winner(list(self.models), self.verdicts)

    @property
    def cost_ranking(self) -> list[str]:
        """With costs, the models from the lowest expected cost to the highest. `verdicts` says how sure that is."""
        costs = {
            name: model.cautious_value(metric) for metric in self._cost_metrics() for name, model in self.models.items()
        }
        return sorted(costs, key=lambda name: (math.isnan(costs[name]), costs[name]))

    @property
    def flips(self) -> list[Flip]:
        """With costs: for each pair that trades sensitivity for specificity, where their ranking turns round."""
        if self.context.costs is None:
            return []
        rates = {
            name: (model.cautious_value(SENSITIVITY), model.cautious_value(SPECIFICITY))
            for name, model in self.models.items()
        }
        found = (
            Flip.of({n: rates[n] for n in pair}, self.models[pair[1]].cautious_value(PREVALENCE), self.context.costs)
            for pair in self.pairs
        )
        return [flip for flip in found if flip]

    def _judge(self, rule: Rule) -> Check:
        metric = self.metric(rule.metric)
        rule.require_in_range(metric)
        names = [name for name in self.models if name != self.baseline]
        if not rule.against_baseline:
            return of_all(rule, {name: self.models[name]._judge(rule) for name in names})
        if self.baseline is None:
            raise InputError(
                f"The requirement {shown(rule.text)} needs a baseline. Name that model with {option('baseline')}."
            )
        parts = {}
        for name in names:
            found: Estimate = self._unadjusted(name, self.baseline, metric)
            parts[name] = judge(rule, metric, [found], self.gap(name, self.baseline, metric), self.level, self.cases)
        return of_all(rule, parts)

    # Output.

    def _own_notes(self) -> Iterator[Note]:
        yield from notes.few_cases(self.pairing.smallest_classes(self.models), self.class_clusters)
        by_note: dict[Note, list[str]] = {}
        for name, model in self.models.items():
            for note in model._own_notes():
                if note.code in _SHARED_NOTES:
                    by_note.setdefault(note, []).append(name)
        for note, names in by_note.items():
            yield Note(note.code, f"{', '.join(names)}: {note.text}")
        yield from self.pairing.notes(self.models)

    def _details(self) -> Record:
        found: Record = {"positive": list(self.context.positive)} if self._first.kind in ("binary", "score") else {}
        found |= {
            "paired": self.pairing.paired,
            "baseline": self.baseline,
            "primary": [metric.name for metric in self.primary_metrics()],
            "models": {name: model.to_dict() for name, model in self.models.items()},
            "differences": [difference.to_dict() for difference in self.differences],
            "verdicts": [verdict.to_dict() for verdict in self.verdicts],
            "winner": self.winner,
        }
        if self.context.costs:
            found |= {"cost_ranking": self.cost_ranking, "flips": [vars(flip).copy() for flip in self.flips]}
        return found

    def _settings(self) -> Record:
        return super()._settings() | ({"primary": list(self._primary)} if self._primary else {})

    def _own_records(self) -> list[Record]:
        found = [{"model": name, **record} for name, model in self.models.items() for record in model._own_records()]
        return found + [{"model": each.a, **difference_record(each)} for each in self.differences]

    @property
    def group_differences(self) -> list[Difference]:
        """None of its own: each of the `models` has them."""
        return []

    def _group_difference_entries(self) -> list[Record]:
        return [
            {"model": name, **each} for name, model in self.models.items() for each in model._group_difference_entries()
        ]

    def _grouping(self) -> Groups | None:
        grouping = self._first.grouping
        return ComparisonGroups(self, grouping.names) if grouping is not None and self.pairing.paired else None

    def document(self, view: View | None = None) -> "Document":
        from fourfold._results.documents.comparison import comparison_document

        return comparison_document(self, view or View())


class ComparisonGroups(Groups):
    whole: Comparison

    def build(self, group: int) -> Comparison:
        whole, name = self.whole, self.names[group]
        models = {key: model.groups[name] for key, model in whole.models.items()}
        context = self.context(next(iter(models.values())).rows.used)
        return Comparison(context, models, whole.pairing.within(group), whole.baseline, whole._primary)


def find_model(name: object, models: Mapping[str, object]) -> str:
    if str(name) in models:
        return str(name)
    close = [each for each in models if each.strip().casefold() == str(name).strip().casefold()]
    if len(close) == 1:
        return close[0]
    raise InputError(
        f"There is no model called {shown(name)}. The models are {listed(models)}.{suggestion(str(name), models)}"
    )
