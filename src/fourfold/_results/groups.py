"""The same result for each group, and each group's difference from the others."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from fourfold._analyses import notes
from fourfold._core.cache import Cache
from fourfold._core.estimate import Difference, Note
from fourfold._formulas.metric import Metric
from fourfold._inference.bounds import Bounds, estimate_of, stacked
from fourfold._inference.mover import independent
from fourfold._inference.multiplicity import holm
from fourfold._results.base import Result
from fourfold._results.context import Context, RowCounts

REST = "rest"


class Groups(Mapping[str, Any]):
    """Results by group name, each built when first asked for."""

    def __init__(self, whole: Result, names: Sequence[str]) -> None:
        self.whole = whole
        self.names = list(names)
        self._cache = Cache()

    @abstractmethod
    def build(self, group: int) -> Result:
        """One group's result."""

    def rest(self, group: int) -> Result:
        """The result of all the other groups' rows together."""
        raise NotImplementedError

    def sides(self, metric: Metric) -> tuple[Bounds, Bounds]:
        """The metric in every group, and in what each is compared with."""
        each = range(len(self.names))
        own = [self.member(group).bounds(metric) for group in each]
        if self.reference is not None:
            return stacked(own), stacked([own[self.reference]])
        return stacked(own), stacked([self.rest_bounds(group, metric) for group in each])

    def correlations(self, metric: Metric) -> Any:
        """Between those two sides, for each group, where clusters span groups."""
        return 0.0

    def rest_bounds(self, group: int, metric: Metric) -> Bounds:
        if len(self.names) == 2:
            return self.member(1 - group).bounds(metric)
        return self._cache.fetch((REST, group), lambda: self.rest(group)).bounds(metric)

    def member(self, group: int) -> Result:
        return self._cache.fetch(group, lambda: self.build(group))

    def context(self, rows: int | None = None) -> Context:
        """What a group inherits from the whole."""
        counts = None if rows is None else RowCounts(rows)
        return replace(self.whole.context, rows=counts, notes=(), rules=(), every_group=False, reference=None)

    @cached_property
    def reference(self) -> int | None:
        name = self.whole.context.reference
        return None if name is None else self.names.index(name)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: group for group, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> Any:
        return self.member(self._positions[str(name)])

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<results by group: {', '.join(self.names[:10])}{', ...' if len(self.names) > 10 else ''}>"

    def is_small(self, name: str) -> bool:
        member = self.member(self._positions[name])
        return min(*member.class_sizes.values(), *member.class_clusters.values(), notes.FEW) < notes.FEW

    def notes(self) -> list[Note]:
        return list(notes.small_groups([name for name in self.names if self.is_small(name)]))

    def differences(self, metrics: Sequence[Metric]) -> list[Difference]:
        """Holm's adjustment runs over the groups, and for the primary metrics over those too."""
        if len(self.names) < 2:
            return []
        return [each for metric in metrics for each in self._cache.fetch(metric.name, partial(self._adjusted, metric))]

    def remember(self, differences: Sequence[Difference]) -> None:
        """Takes saved differences as they are."""
        for each in differences:
            self._cache.setdefault(each.metric, []).append(each)

    def _tested(self, metric: Metric) -> tuple[Bounds, Any]:
        def work() -> tuple[Bounds, Any]:
            bounds = independent(*self.sides(metric), self.correlations(metric))
            p_values = bounds.p_value(self.whole.level)
            if self.reference is not None:
                p_values[self.reference] = np.nan
            return bounds, p_values

        return self._cache.fetch(("tested", metric.name), work)

    def _adjusted(self, metric: Metric) -> list[Difference]:
        primary = self.whole.primary_metrics()
        family = primary if metric in primary else [metric]
        # Two groups, each against the rest, make one test and not two.
        tests = 1 if len(self.names) == 2 and self.reference is None else len(self.names)
        adjusted = holm(np.concatenate([self._tested(each)[1][:tests] for each in family])).reshape(-1, tests)
        bounds, p_values = self._tested(metric)
        columns = bounds.value, *bounds.at(self.whole.level), p_values, adjusted[family.index(metric)]
        other = REST if self.reference is None else self.names[self.reference]
        found = []
        for name, row in zip(self.names, np.transpose(np.broadcast_arrays(*columns)).tolist(), strict=True):
            if name != self.whole.context.reference:
                reason = bounds.reason if row[0] == row[0] else f"{metric.name} is undefined on one side"
                each = estimate_of(row[0], row[1], row[2], bounds.method, reason)
                found.append(Difference.of(each, name, other, metric.name, row[3], row[4]))
        return found
