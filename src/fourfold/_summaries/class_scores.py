"""Rows with a score for each of several classes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from fourfold._core.arrays import Array, in_blocks
from fourfold._core.design import Design
from fourfold._summaries.classes import ClassPairs
from fourfold._summaries.ranking import Ranking
from fourfold._summaries.table import Tables

# Probabilities that were saved with two decimals are each off by this much, and their errors mostly cancel.
_ROUNDING, _MOST_OFF = 0.005, 0.05


@dataclass(frozen=True)
class ClassScores(ClassPairs):
    """The predicted class is the one with the top score; in a tie, the first of them."""

    scores: Array
    """A row for each class, and a column for each row of the study."""
    are_probabilities: bool
    for_intervals: bool = True
    """Whether intervals will be wanted, so that ranking a class should at once keep track of its rows."""

    @classmethod
    def of(cls, truth: Array, scores: Array, design: Design, for_intervals: bool) -> "ClassScores":
        classes = len(scores)

        def survey(rows: slice) -> tuple[Array, bool]:
            block = scores[:, rows]
            within = block.min() >= 0 and block.max() <= 1
            off = min(_ROUNDING * classes, _MOST_OFF) + 1e-6
            return block.argmax(0).astype(np.uint16), within and np.abs(block.sum(0, dtype=float) - 1).max() <= off

        tops, fitting = zip(*in_blocks(survey, len(truth), max(64, (1 << 18) // classes)), strict=True)
        return cls(design, classes, truth, np.concatenate(tops), scores, all(fitting), for_intervals)

    def take(self, rows: Array) -> Self:
        return replace(super().take(rows), scores=self.scores.take(rows, axis=1))

    def merged(self) -> Self:
        return self

    def labels_only(self) -> ClassPairs:
        return ClassPairs(self.design, self.classes, self.truth, self.predicted)

    def confusions(self) -> ClassPairs:
        return self.labels_only().confusions()

    @cached_property
    def tables(self) -> Tables:
        return self.labels_only().merged().tables

    @cached_property
    def given_to_truth(self) -> Array:
        """Each row's score for its actual class."""
        return np.asarray(self.scores[self.truth, np.arange(len(self.truth))])

    def ranking(self, label: int, paired: bool) -> Ranking:
        """One class against the rest, by its own score."""
        return Ranking.of_rows((self.truth == label).view(np.uint8), self.scores[label], self.design, paired=paired)

    @cached_property
    def top_ranking(self) -> Ranking:
        """Whether the top class is right, by the score that it was given."""
        right = (self.truth == self.predicted).view(np.uint8)
        return Ranking.of_rows(right, self.scores.max(0), self.design, paired=True)
