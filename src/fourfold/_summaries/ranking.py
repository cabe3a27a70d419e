"""Scores in rank order, class by class."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import BLOCK, Array, ends, filled, in_blocks
from fourfold._core.cache import Cache
from fourfold._core.design import Design
from fourfold._summaries.ladder import Ladder, tail_sums
from fourfold._summaries.ordering import gathered, position_ranges, run_starts, sort_in_place, sorted_with_order
from fourfold._summaries.splitting import has_few_values, split_by_class, tallied_by_class
from fourfold._summaries.table import Tables, cell_of


@dataclass(frozen=True)
class Side:
    """The rows of one class. Higher scores always mean positive here."""

    scores: Array
    design: Design
    order: Array | None = None
    """Once sorted: where each row stood before. None when that was not kept."""

    @cached_property
    def total(self) -> float:
        return self.design.total()

    @property
    def weighed(self) -> bool:
        """Whether a row may weigh other than 1."""
        return self.design.amounts is not None

    @property
    def row_weights(self) -> Array:
        size = len(self.scores)
        return self.design.totals() if self.weighed or size <= BLOCK else np.broadcast_to(1.0, size)

    @cached_property
    def tails(self) -> Array:
        """What the rows from each position to the end weigh, and a last 0."""
        return tail_sums(self.design.totals()) if self.weighed else np.arange(len(self.scores), -1, -1, dtype=float)

    @property
    def running_total(self) -> Any:
        """The total as `weight_from` adds it up, so that a share of all rows is exactly 1."""
        return self.tails[0] if self.weighed else np.float64(len(self.scores))

    def weight_from(self, row: Array) -> Array:
        """What the rows from these positions to the end weigh."""
        if self.weighed:
            return gathered(self.tails, row)
        return filled(lambda rows: np.subtract(len(self.scores), row[rows], dtype=float), len(row))

    def in_row_order(self, values: "SideValues") -> Array:
        """A value for each sorted row, put where the row stood before."""
        order, found = self.order, np.empty(len(self.scores))
        assert order is not None
        in_blocks(lambda rows: found.__setitem__(order[rows].astype(np.intp), values(self, rows)), len(found))
        return found


SideValues = Callable[[Side, slice], Array]
"""Gives the values of a block of a class's sorted rows."""


class Rungs(NamedTuple):
    """Where the ladder's rungs stand among the sorted rows."""

    scores: Array
    first_positive: Array | None
    """None when each positive has a rung of its own."""
    first_negative: Array
    """The first negative at or above the rung."""
    first_negative_above: Array


class Ranking:
    """A model's scores. They are copied at once, and sorted when first needed."""

    def __init__(self, positives: Side, negatives: Side, lower: bool = False, paired: bool = False) -> None:
        self.unsorted = positives, negatives
        """Where `paired`, these keep the order of the rows, which every model in a comparison shares."""
        self.lower = lower
        self.paired = paired
        self.cache = Cache()

    @classmethod
    def of_rows(
        cls, truth: Array, scores: Array, design: Design, lower: bool = False, paired: bool = False
    ) -> "Ranking":
        positive, scores = truth.view(bool), flipped(scores) if lower else scores
        if design.bare and not paired and has_few_values(scores):
            tallies = tallied_by_class(positive, scores)
            positives, negatives = (Side(each, Design(len(each), cases, unit=design.unit)) for each, cases in tallies)
            return cls(positives, negatives, lower)
        columns = _columns_of(design)
        split = split_by_class(positive, [scores, *columns.values()])
        positives, negatives = (
            Side(own, Design(len(own), copies=design.copies, unit=design.unit, **dict(zip(columns, rest, strict=True))))
            for own, *rest in zip(*split, strict=True)
        )
        return cls(positives, negatives, lower, paired)

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        """The positives and the negatives, each in ascending order."""
        positives, negatives = self.unsorted
        if positives.design.bare and not self.paired:
            sort_in_place(positives.scores, negatives.scores)
            return self.unsorted
        ranked = _sorted(positives), _sorted(negatives)
        if not self.paired:
            self.unsorted = ranked = replace(ranked[0], order=None), replace(ranked[1], order=None)
        return ranked

    @property
    def design(self) -> Design:
        """The positives' design, which tells what kind of study this is."""
        return self.unsorted[0].design

    @property
    def totals(self) -> tuple[float, float]:
        return self.unsorted[0].total, self.unsorted[1].total

    @cached_property
    def cases(self) -> tuple[int, int]:
        return self.unsorted[0].design.case_count(), self.unsorted[1].design.case_count()

    @cached_property
    def are_probabilities(self) -> bool:
        spans = (ends(side.scores) for side in self.unsorted if len(side.scores))
        return not self.lower and all(least >= 0 and most <= 1 for least, most in spans)

    @cached_property
    def rungs(self) -> Rungs:
        positives, negatives = (side.scores for side in self.sides)
        distinct = not np.count_nonzero(positives[1:] == positives[:-1])
        first = None if distinct else run_starts(positives)
        scores = positives if first is None else gathered(positives, first)
        return Rungs(scores, first, *position_ranges(negatives, scores))

    @cached_property
    def ladder(self) -> Ladder:
        (positives, negatives), rungs = self.sides, self.rungs
        fp = negatives.weight_from(rungs.first_negative)
        untied = rungs.first_negative_above is rungs.first_negative
        fp_above = fp if untied else negatives.weight_from(rungs.first_negative_above)
        if rungs.first_positive is None:
            tp, hits = positives.tails[:-1], positives.row_weights
        else:
            tp = positives.weight_from(rungs.first_positive)
            if positives.weighed:
                hits = np.add.reduceat(positives.row_weights, rungs.first_positive)
            else:
                hits = filled(lambda rows: tp[rows] - np.append(tp[1:][rows], 0)[: len(tp[rows])], len(tp))
        return Ladder(hits, tp, fp, fp_above, positives.running_total, negatives.running_total, sum(self.cases))

    @cached_property
    def rung_of_positives(self) -> Array | None:
        """Each positive's rung; None when each has its own."""
        first = self.rungs.first_positive
        return None if first is None else _passed(first[1:], len(self.sides[0].scores))

    @cached_property
    def rungs_under_negatives(self) -> tuple[Array, Array]:
        """For each negative, the number of rungs at or below it, and the number strictly below it."""
        rungs, size = self.rungs, len(self.sides[1].scores)
        at = _passed(rungs.first_negative, size)
        untied = rungs.first_negative_above is rungs.first_negative
        return at, at if untied else _passed(rungs.first_negative_above, size)

    def original(self, scores: Array) -> Array:
        """Scores as the user gave them."""
        return flipped(scores) if self.lower else scores

    def calls(self, threshold: float) -> tuple[Array, Array]:
        """Which of the `unsorted` positives and negatives the threshold calls positive."""
        positives, negatives = (reaches(self.original(side.scores), threshold, self.lower) for side in self.unsorted)
        return positives, negatives

    def tables_at(self, threshold: float) -> Tables:
        return Tables.of_rows(cell_of(self.truth(), np.concatenate(self.calls(threshold))), self.joined_design())

    def truth(self) -> Array:
        """The class of each `unsorted` row, positives first."""
        return np.repeat(np.array([1, 0], np.uint8), [len(side.scores) for side in self.unsorted])

    def joined_design(self) -> Design:
        """The design of the `unsorted` rows, positives first."""
        return joined(*(side.design for side in self.unsorted))


def _columns_of(design: Design) -> dict[str, Any]:
    """What a ranking keeps for each row besides its score."""
    names = "cases", "weights", "squares", "cluster"
    return {name: column for name in names if (column := getattr(design, name)) is not None}


def joined(first: Design, second: Design) -> Design:
    """The design of two sets of rows of one study, one after the other."""
    columns: dict[str, Any] = {
        name: np.concatenate([each, getattr(second, name)]) for name, each in _columns_of(first).items()
    }
    return replace(first, size=first.size + second.size, repeats=None, **columns)


def flipped(scores: Array) -> Array:
    """The scores in reverse order of size, exactly. Doing it twice restores them."""
    return -scores if scores.dtype.kind == "f" else ~scores


def reaches(scores: Array, threshold: float, lower: bool) -> Array:
    """Whether each score is positive, compared in the scores' own precision."""
    cut: Any = threshold
    if scores.dtype.kind == "f":
        cut = scores.dtype.type(threshold) if abs(threshold) <= float(np.finfo(scores.dtype).max) else np.float64(cut)
    elif math.isfinite(threshold):
        cut = math.floor(threshold) if lower else math.ceil(threshold)
    return np.asarray(scores <= cut if lower else scores >= cut)


def _passed(marks: Array, size: int) -> Array:
    """For each position below `size`, how many of the sorted marks are at or before it."""

    def count(rows: slice) -> Array:
        first, last = marks.searchsorted([rows.start, rows.stop])
        counts = np.bincount(marks[first:last] - rows.start, minlength=rows.stop - rows.start)
        counts[:1] += first
        return counts.cumsum(out=counts)

    return filled(count, size, np.min_scalar_type(len(marks)))


def _sorted(side: Side) -> Side:
    scores, order = sorted_with_order(side.scores)
    columns: dict[str, Any] = {name: gathered(each, order) for name, each in _columns_of(side.design).items()}
    return Side(scores, replace(side.design, **columns), order)
