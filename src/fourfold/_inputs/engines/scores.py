"""An engine's scores: their grid, and exact answers about them on request."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError
from fourfold._inputs.columns import Labels
from fourfold._inputs.engines.cells import Cells
from fourfold._inputs.engines.moments import Ranked, changed
from fourfold._inputs.engines.survey import Surveyed
from fourfold._inputs.engines.table import Field, Frame, all_of, literal, number
from fourfold._inputs.engines.tallies import Tallied
from fourfold._summaries.moments import Moments
from fourfold._summaries.ranking import Ranking, reaches
from fourfold._summaries.remote import Ask, Part, RemoteRanking
from fourfold._summaries.rows import Rows

FEW_SCORES = 4096
"""Up to this many distinct scores, the grid holds them all."""
_SAMPLED_ROWS = 2000
_CELLS = 3840
# With many groups the grid is coarser, so that all groups together have about this many cells.
_MOST_CELLS = 250_000
# The stretches between knots in each try at a grid. More of them suit any scores, but take longer.
_STRETCHES = (24, 24, 48, 96)
# A cell with several scores may hold this many times its even share of a class.
_MOST_CROWDING = 48


class _Postponed(Exception):
    pass


@dataclass(frozen=True)
class _Grid:
    rows: Rows
    """By group, class and cell, with the cell's least score: the one that a threshold must not pass to call it."""
    other_end: Array
    centres: Array
    cell: Array


class RemoteScores:
    def __init__(
        self, surveyed: Surveyed, labels: Sequence[Labels], study: Rows, lower: bool, threshold: float | None
    ) -> None:
        """`study` is the survey's usable rows, and `labels` their truth and groups as they were read."""
        self.tallier, self.lower, self._study = surveyed.tallier, lower, study
        (self._score,) = self.tallier.table.having("score")
        self.clustered = self.tallier.table.first("cluster") is not None
        self._rows = _usable(surveyed, labels, study, self._score)
        self._keys = ["truth", *["group"] * (study.group is not None)]
        self._cells: Cells | None = None
        self._moments: dict[tuple[Part, Ask], Moments] = {}
        self._latest: dict[Part, Moments] = {}
        self._calls: dict[float, Rows] = {}
        self._postponed: list[tuple[Part, Ask]] | None = None
        self._grid = self._make_grid(threshold)

    @property
    def grid(self) -> Rows:
        return self._grid.rows

    @property
    def complete(self) -> bool:
        """Whether no cell holds two different scores."""
        return bool((self.grid.output == self._grid.other_end).all())

    def ranking(self, groups: Sequence[int] | None = None) -> RemoteRanking:
        """That of some groups, or of all rows."""
        groups = range(max(len(self.grid.group_names), 1)) if groups is None else groups
        inside = np.flatnonzero(np.isin(self._groups(), groups))
        rows = self.grid.take(inside)
        grid, centred = (
            Ranking.of_rows(rows.truth, scores, rows.design, self.lower)
            for scores in (rows.output, self._grid.centres[inside])
        )
        return RemoteRanking(self, tuple(groups), grid, centred)

    def calls(self, threshold: float) -> Rows:
        if threshold not in self._calls:
            called = reaches(self.grid.output, threshold, self.lower)
            if self.clustered or (called != reaches(self._grid.other_end, threshold, self.lower)).any():
                self._calls[threshold] = self._ask_calls(threshold)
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
        return {name: value for name, value in vars(self).items() if name not in ("tallier", "_rows", "_score")}

    def _reachable(self, question: str) -> Frame:
        if not hasattr(self, "_rows"):
            raise InputError(f"A pickled result has lost its lazy rows, so it cannot give {question}. Evaluate again.")
        return self._rows

    def _groups(self) -> Array:
        return np.zeros(self.grid.design.size, np.intp) if self.grid.group is None else self.grid.group

    def _ask_moments(self, wanted: Sequence[tuple[Part, Ask]]) -> None:
        rows = self._reachable("another metric or prevalence")
        assert self._cells is not None
        ranked = Ranked(
            self.tallier, rows, self._cells.of(self._rising()), self.lower, self.grid, self._groups(), self._grid.cell
        )
        self._moments |= (found := ranked.moments(wanted))
        self._latest |= {part: each for (part, _), each in found.items()}

    def _ask_calls(self, threshold: float) -> Rows:
        rows, keys = self._reachable("another threshold"), [*self._keys, "called"]
        rows = rows.with_columns(called=self._reaches(threshold))
        if not self.clustered:
            found = self.tallier.tally(rows, keys)
        else:
            choices = {"truth": 2, "group": len(self.grid.group_names), "called": 2}
            possible = np.indices([choices[key] for key in keys]).reshape(len(keys), -1).tolist()
            found = self.tallier.by_cluster(rows, keys, dict(zip(keys, possible, strict=True)))
        return self._as_rows(found, np.array(found.columns["called"], np.uint8))

    def _reaches(self, threshold: float) -> nw.Expr:
        """What `reaches` is for an array."""
        score, cut = nw.col("score"), self._cut(threshold)
        if isinstance(cut, int) and not self.grid.output.min() <= cut <= self.grid.output.max():
            # The engine may have no type for a number that far out.
            ends = np.concatenate([self.grid.output, self._grid.other_end])
            if len(set(outcomes := reaches(ends, threshold, self.lower).tolist())) == 1:
                return nw.lit(int(outcomes[0]), nw.Int32)
        return (score <= literal(cut) if self.lower else score >= literal(cut)).cast(nw.Int32)

    def _cut(self, threshold: float) -> float:
        """The threshold in the score's own precision."""
        kind = self._kind()
        if kind is not None:
            return float(kind(threshold) if abs(threshold) <= float(np.finfo(kind).max) else threshold)
        return (math.floor if self.lower else math.ceil)(min(max(threshold, -1e40), 1e40))

    def _kind(self) -> type[np.floating[Any]] | None:
        """NumPy's type for the scores; None for whole numbers."""
        dtype = self._score.dtype
        if dtype.is_float():
            return np.dtype(str(dtype).lower()).type
        return np.float64 if getattr(dtype, "scale", 0) else None

    def _array(self, scores: Sequence[Any]) -> Array:
        if kind := self._kind():
            return np.array(scores, kind)
        whole = [int(each) for each in scores]
        for wide in np.int64, np.uint64:
            with suppress(OverflowError):
                return np.array(whole, wide)
        raise InputError(f"'{self._score.name}' holds whole numbers beyond 64 bits. Cast the column to a float.")

    def _rising(self) -> nw.Expr:
        """The score as a float that rises toward positive."""
        score = nw.col("score").cast(nw.Float64)
        return score * -1.0 if self.lower else score

    def _as_rows(self, found: Tallied, output: Array) -> Rows:
        if found.design.case_count() != self._study.design.case_count():
            raise changed()
        group = np.array(found.columns["group"], np.intp) if "group" in self._keys else None
        truth = np.array(found.columns["truth"], np.uint8)
        return Rows(truth, {"": output}, found.design.simplified(), group, self._study.group_names)

    def _make_grid(self, threshold: float | None) -> _Grid:
        table, sign = self.tallier.table, -1.0 if self.lower else 1.0
        sample = table.fetch(self._rows.select("score", "truth").head(_SAMPLED_ROWS))
        if not sample["score"]:
            raise changed()
        scores, truth = self._array(sample["score"]), np.array(sample["truth"], np.intp)
        if not self.clustered and (every := self._of_few(scores)):
            return every
        cells = min(max(_MOST_CELLS // max(len(self._study.group_names), 1), _STRETCHES[-1]), _CELLS)
        # Certainty gets cells of its own, since one certain mistake leaves no calibration line.
        cuts = [] if self.lower else [0.0, 5e-324, 1.0]
        cuts += [] if threshold is None else [sign * self._cut(threshold)]
        ranges, shares = sign * np.array([scores, scores], float), 1 / np.bincount(truth)[truth]
        # The first rows may be unlike the rest. Then each tally shows where to put the knots for the next.
        for stretches in _STRETCHES:
            self._cells = Cells.over(ranges, shares, stretches, cells, cuts)
            grid = self._on_cells(self._cells)
            truth, repeats = grid.rows.truth, grid.rows.design.repeats
            assert repeats is not None
            ranges = sign * np.array([grid.rows.output, grid.other_end], float)
            shares, key = repeats / np.bincount(truth, repeats)[truth], 2 * grid.cell + truth
            mixed = np.bincount(key, shares * (ranges[0] < ranges[1])) * (np.bincount(key, repeats) > 8)
            if mixed.max() < _MOST_CROWDING / cells:
                break
        return grid

    def _of_few(self, sample: Array) -> _Grid | None:
        """Every distinct score, if the sample promises few (Chao 1984) and the engine bears that out."""
        times = np.unique(sample, return_counts=True)[1]
        likely = len(times) + np.sum(times == 1) ** 2 / (2 * np.sum(times == 2) + 2)
        if min(likely, self._study.design.row_count()) > 2 * FEW_SCORES:
            return None
        most = min(2 * FEW_SCORES * max(len(self._study.group_names), 1), 2 * _MOST_CELLS)
        found = self.tallier.tally(self._rows, [*self._keys, "score"], most=most)
        if found.design.size > most:
            return None
        scores = self._array(found.columns["score"])
        found, order = _in_order(found, self._keys, scores)
        return _Grid(self._as_rows(found, scores[order]), scores[order], scores[order], order)

    def _on_cells(self, cells: Cells) -> _Grid:
        risk = nw.col("score").cast(nw.Float64).clip(0.0, 1.0)
        rows = self._rows.with_columns(cell=cells.of(self._rising()), risk=risk * nw.col(self.tallier.total))
        more = {"least": nw.col("score").min(), "most": nw.col("score").max(), "risk": nw.col("risk").sum()}
        found = self.tallier.tally(rows, [*self._keys, "cell"], more)
        found, _ = _in_order(found, self._keys, np.array(found.columns["cell"]))
        cell = np.array(found.columns["cell"], np.intp)
        own = np.split(self._array([*found.columns["least"], *found.columns["most"]]), 2)
        # Both classes and all groups share a cell's ends.
        ends = [np.full(cell.max() + 1, each) for each in (own[0].max(), own[1].min())]
        np.minimum.at(ends[0], cell, own[0])
        np.maximum.at(ends[1], cell, own[1])
        least, most = ends[0][cell], ends[1][cell]
        grid = self._as_rows(found, most if self.lower else least)
        centres = grid.output
        if not self.lower and least.min() >= 0 and most.max() <= 1:
            means = np.bincount(cell, found.columns["risk"])[cell] / np.bincount(cell, found.design.totals())[cell]
            centres = means.clip(least, most).astype(least.dtype)
        return _Grid(grid, least if self.lower else most, centres, cell)


def _nothing(score: nw.Expr, outcome: int) -> nw.Expr:
    return number(0)


def _in_order(found: Tallied, keys: Sequence[str], last: Array) -> tuple[Tallied, Array]:
    order = np.lexsort([last, *(np.array(found.columns[key]) for key in keys)])
    columns = {name: [column[row] for row in order.tolist()] for name, column in found.columns.items()}
    return Tallied(dict(columns), found.design.take(order)), order


def _usable(surveyed: Surveyed, labels: Sequence[Labels], study: Rows, score: Field) -> Frame:
    """The rows that count, each with its `score`, its `truth` as 0 or 1, and its `group`."""
    tallier = surveyed.tallier
    truth, *by = zip(tallier.table.having("truth", "by"), labels, strict=True)

    def coded(field: Field, codes: Array, numbers: Array) -> nw.Expr:
        """The number that goes with each label; null for a label that is not among the codes."""
        values = surveyed.values[field.key]
        return _mapped(field.column, {values[c]: n for c, n in zip(codes.tolist(), numbers.tolist(), strict=True)})

    columns = {"score": score.column, "truth": coded(truth[0], truth[1].codes, study.truth)}
    rows = tallier.measured().with_columns(**columns)
    if study.group is not None:
        places = {f"by{k}": each.codes for k, (_, each) in enumerate(by)}
        rows = rows.with_columns(**{f"by{k}": coded(f, each.codes, each.codes) for k, (f, each) in enumerate(by)})
        *codes, group = np.unique([*places.values(), study.group], axis=1)
        rows = rows.join(tallier.table.small({**dict(zip(places, codes, strict=True)), "group": group}), on=[*places])
    present = [~each.column.is_null() for each in tallier.table.having("score", "count", "weight", "cluster")]
    present += [~nw.col("absent")] * bool(tallier.table.having("count", "weight"))
    return rows.filter(all_of([*present, ~nw.col("truth").is_null()]))


def _mapped(column: nw.Expr, numbers: dict[Any, int]) -> nw.Expr:
    """Comparing with each of a few labels is faster than looking them up."""
    if len(numbers) > 8:
        return column.replace_strict(numbers, default=None, return_dtype=nw.Int64)
    found: nw.Expr | None = None
    for value, each in numbers.items():
        case = nw.when(column == literal(value)).then(nw.lit(each, nw.Int64))
        found = case if found is None else case.otherwise(found)
    assert found is not None
    return found
