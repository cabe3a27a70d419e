"""Scores that stay in an engine: a fine grid of them, and a way to ask for exact sums over all their rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from fourfold._core.design import Design
from fourfold._summaries.moments import Moments
from fourfold._summaries.ranking import Ranking
from fourfold._summaries.rows import Rows
from fourfold._summaries.table import Tables, cell_of


class Standing(NamedTuple):
    """Where a score stands: the weight of each class at exactly that score, and at or above it."""

    hits: Any
    misses: Any
    tp: Any
    fp: Any


class Terms(NamedTuple):
    """A case's value is its `own`, plus the `running` terms of every score up to its own. Positives come first."""

    own: tuple[Any, Any]
    running: tuple[Any, Any] | None = None


class Ask(NamedTuple):
    """A request for the moments of a value per case."""

    formula: Callable[..., Any]
    """Of (score, outcome, *numbers); or where `ranked`, of (`Standing`, *numbers), giving `Terms`."""
    numbers: tuple[float, ...] = ()
    ranked: bool = False


class Part(NamedTuple):
    """The rows of some groups."""

    groups: tuple[int, ...]
    weighted: bool
    """False where all its cases weigh the same, and so count 1 each."""


class Source(Protocol):
    clustered: bool

    def moments(self, part: Part, asks: Sequence[Ask]) -> list[Moments]: ...

    def calls(self, threshold: float) -> Rows:
        """All rows, tallied, with whether each reaches the threshold."""


class RemoteRanking(Ranking):
    """Its rows are the grid's cells, each at the least score in it, so the table at any of these scores is exact."""

    def __init__(self, source: Source, groups: tuple[int, ...], grid: Ranking, centred: Ranking) -> None:
        super().__init__(*grid.unsorted, grid.lower)
        self.source, self.part = source, Part(groups, grid.design.weights is not None)
        self.centred = centred
        """The same cells, each at its mean score, which suits probabilities."""

    @property
    def design(self) -> Design:
        """The grid keeps no clusters, but intervals must know that the study has them."""
        design = super().design
        return replace(design, cluster=np.zeros(design.size, np.intp)) if self.source.clustered else design

    def moments(self, *asks: Ask) -> list[Moments]:
        return self.source.moments(self.part, asks)

    def tables_at(self, threshold: float) -> Tables:
        rows = self.source.calls(threshold)
        if rows.group is not None:
            rows = rows.take(np.flatnonzero(np.isin(rows.group, self.part.groups)))
        return Tables.of_rows(cell_of(rows.truth, rows.output), rows.design)
