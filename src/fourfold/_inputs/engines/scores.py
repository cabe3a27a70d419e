"""Exact answers about an engine's scores, each fetched once and on request."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from fourfold._core.errors import InputError
from fourfold._inputs.columns import Labels
from fourfold._inputs.engines.grid import make_grid
from fourfold._inputs.engines.moments import moments_of
from fourfold._inputs.engines.scored import Scored
from fourfold._inputs.engines.survey import Surveyed
from fourfold._inputs.engines.table import literal, number
from fourfold._summaries.moments import Moments
from fourfold._summaries.ranking import Ranking, reaches
from fourfold._summaries.remote import Ask, Part, RemoteRanking
from fourfold._summaries.rows import Rows


class _Postponed(Exception):
    pass


class RemoteScores:
    def __init__(
        self, surveyed: Surveyed, labels: Sequence[Labels], study: Rows, lower: bool, threshold: float | None
    ) -> None:
        """`study` is the survey's usable rows, and `labels` their truth and groups as they were read."""
        scored = Scored.of(surveyed, labels, study, lower)
        self.lower, self.clustered, self._groups = lower, scored.clustered, scored.groups
        self._scored: Scored | None = scored
        self._grid = make_grid(scored, threshold)
        self._moments: dict[tuple[Part, Ask], Moments] = {}
        self._latest: dict[Part, Moments] = {}
        self._calls: dict[float, Rows] = {}
        self._postponed: list[tuple[Part, Ask]] | None = None

    @property
    def grid(self) -> Rows:
        return self._grid.rows

    @property
    def complete(self) -> bool:
        """Whether no cell holds two different scores."""
        return bool((self.grid.output == self._grid.other_end).all())

    def ranking(self, groups: Sequence[int] | None = None) -> RemoteRanking:
        """That of some groups, or of all rows."""
        groups = range(self._groups) if groups is None else groups
        inside = np.flatnonzero(self._grid.within(groups))
        rows = self.grid.take(inside)
        grid, centred = (
            Ranking.of_rows(rows.truth, scores, rows.design, self.lower)
            for scores in (rows.output, self._grid.centres[inside])
        )
        return RemoteRanking(self, tuple(groups), grid, centred)

    def calls(self, threshold: float) -> Rows:
        if threshold not in self._calls:
            called, at_other_end = (
                reaches(each, threshold, self.lower) for each in (self.grid.output, self._grid.other_end)
            )
            if self.clustered or (called != at_other_end).any():
                outcomes = {*called.tolist(), *at_other_end.tolist()}
                self._calls[threshold] = self._ask_calls(threshold, outcomes)
            else:
                self._calls[threshold] = replace(self.grid, outputs={"": called.view(np.uint8)})
        return self._calls[threshold]

    def moments(self, part: Part, asks: Sequence[Ask]) -> list[Moments]:
        if unknown := [(part, ask) for ask in asks if (part, ask) not in self._moments]:
            if self._postponed is not None:
                self._postponed += unknown
                raise _Postponed
            self._ask_moments(unknown)
        return [self._moments[part, ask] for ask in asks]

    def any_moments(self, part: Part) -> Moments:
        """For what all moments of a part agree on, such as its number of clusters."""
        return self._latest.get(part) or self.moments(part, [Ask(_nothing)])[0]

    def prepare(self, jobs: Iterable[Callable[[], object]]) -> None:
        """Learns what these jobs would ask, and gets it all from the engine in one go."""
        self._postponed = wanted = list[tuple[Part, Ask]]()
        try:
            for job in jobs:
                with suppress(_Postponed):
                    job()
        finally:
            self._postponed = None
        if wanted:
            self._ask_moments(wanted)

    def __getstate__(self) -> dict[str, Any]:
        """A copy in another process keeps the answers, but not the way to the rows."""
        return vars(self) | {"_scored": None}

    def _reachable(self, question: str) -> Scored:
        if self._scored is None:
            raise InputError(f"A pickled result has lost its lazy rows, so it cannot give {question}. Evaluate again.")
        return self._scored

    def _ask_moments(self, wanted: Sequence[tuple[Part, Ask]]) -> None:
        found = moments_of(self._reachable("another metric or prevalence"), self._grid, wanted)
        self._moments |= found
        self._latest |= {part: each for (part, _), each in found.items()}

    def _ask_calls(self, threshold: float, outcomes: set[bool]) -> Rows:
        """`outcomes` are the calls that occur."""
        scored = self._reachable("another threshold")
        if len(outcomes) == 1:
            # The engine may have no type for a threshold that far out.
            called = nw.lit(int(*outcomes), nw.Int32)
        else:
            score, cut = nw.col("score"), literal(scored.cut(threshold))
            called = (score <= cut if self.lower else score >= cut).cast(nw.Int32)
        rows, keys = scored.frame.with_columns(called=called), [*scored.keys, "called"]
        if self.clustered:
            possible = np.indices([scored.groups if key == "group" else 2 for key in keys]).reshape(len(keys), -1)
            found = scored.tallier.by_cluster(rows, keys, dict(zip(keys, possible.tolist(), strict=True)))
        else:
            found = scored.tallier.tally(rows, keys)
        return scored.as_rows(found, np.array(found.columns["called"], np.uint8))


def _nothing(score: nw.Expr, outcome: int) -> nw.Expr:
    return number(0)
