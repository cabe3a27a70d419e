"""What is kept of a yes/no test's results: its tables, and those that bound its indeterminate results."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._summaries.rows import INDETERMINATE
from fourfold._summaries.table import Tables, cell_of


class Unclear(NamedTuple):
    worst: Tables
    """With every indeterminate result counted as wrong."""
    best: Tables
    valid: Tables
    """The truth against whether the result is valid."""


@dataclass(frozen=True)
class LabelSummary:
    """One table, or one for each group."""

    tables: Tables
    unclear: Unclear | None = None
    optimism: tuple[float, float] | None = None
    """By how much the tables flatter sensitivity and specificity."""

    @classmethod
    def of_rows(
        cls, truth: Array, predicted: Array, design: Design, unclear: bool, group: Array | None = None, groups: int = 1
    ) -> "LabelSummary":
        if not unclear:
            return cls(Tables.of_rows(cell_of(truth, predicted), design, group, groups))
        valid = predicted != INDETERMINATE
        calls = worst_case(truth, predicted), np.where(valid, predicted, truth), valid
        bounding = Unclear(*(Tables.of_rows(cell_of(truth, each), design, group, groups) for each in calls))
        kept = np.flatnonzero(valid)
        cell = cell_of(truth[kept], predicted[kept])
        return cls(Tables.of_rows(cell, design.take(kept), None if group is None else group[kept], groups), bounding)


def worst_case(truth: Array, predicted: Array) -> Array:
    return np.where(predicted == INDETERMINATE, 1 - truth, predicted)
