"""An engine's scores, tallied by value if they are few, and else on cells that suit them."""

from collections.abc import Sequence
from dataclasses import dataclass

import narwhals as nw
import numpy as np

from fourfold._core.arrays import Array
from fourfold._inputs.engines.cells import Cells
from fourfold._inputs.engines.scored import Scored
from fourfold._inputs.engines.table import changed
from fourfold._inputs.engines.tallies import Tallied
from fourfold._summaries.rows import Rows

# Up to this many distinct scores, the grid holds them all.
_FEW_SCORES = 4096
_SAMPLED_ROWS = 2000
_CELLS = 3840
# With many groups the grid is coarser, so that all groups together have about this many cells.
_MOST_CELLS = 250_000
# The stretches between knots in each try at a grid. More of them suit any scores, but take longer.
_STRETCHES = (24, 24, 48, 96)
# A cell with several scores may hold this many times its even share of a class.
_MOST_CROWDING = 48


@dataclass(frozen=True)
class Grid:
    """Its arrays have an entry for each of its `rows`."""

    rows: Rows
    """By group, class and cell, with the cell's least score: the one that a threshold must not pass to call it."""
    other_end: Array
    centres: Array
    """The cell's mean score if all are probabilities, and else that of `rows`."""
    cell: Array
    cells: Cells | None
    """How a score finds its cell; None where the rows are the distinct scores."""

    def within(self, groups: Sequence[int]) -> Array:
        """Whether each row is of one of the groups. Without groups, all rows are of group 0."""
        return np.isin(np.zeros(len(self.cell), np.intp) if self.rows.group is None else self.rows.group, groups)


def make_grid(scored: Scored, threshold: float | None) -> Grid:
    """No cell reaches across the threshold."""
    sample = scored.tallier.table.fetch(scored.frame.select("score", "truth").head(_SAMPLED_ROWS))
    if not sample["score"]:
        raise changed()
    scores, truth = scored.array(sample["score"]), np.array(sample["truth"], np.intp)
    if not scored.clustered and (every := _of_few(scored, scores)):
        return every
    sign, size = -1.0 if scored.lower else 1.0, min(max(_MOST_CELLS // scored.groups, _STRETCHES[-1]), _CELLS)
    # Certainty gets cells of its own, since one certain mistake leaves no calibration line.
    cuts = [] if scored.lower else [0.0, 5e-324, 1.0]
    cuts += [] if threshold is None else [sign * scored.cut(threshold)]
    ranges, shares = sign * np.array([scores, scores], float), 1 / np.bincount(truth)[truth]
    # The first rows may be unlike the rest. Then each tally shows where to put the knots for the next.
    for stretches in _STRETCHES:
        grid = _on_cells(scored, Cells.over(ranges, shares, stretches, size, cuts))
        truth, repeats = grid.rows.truth, grid.rows.design.repeats
        assert repeats is not None
        ranges = sign * np.array([grid.rows.output, grid.other_end], float)
        shares, key = repeats / np.bincount(truth, repeats)[truth], 2 * grid.cell + truth
        mixed = np.bincount(key, shares * (ranges[0] < ranges[1])) * (np.bincount(key, repeats) > 8)
        if mixed.max() < _MOST_CROWDING / size:
            break
    return grid


def _of_few(scored: Scored, sample: Array) -> Grid | None:
    """Every distinct score, if the sample promises few (Chao 1984) and the engine bears that out."""
    times = np.unique(sample, return_counts=True)[1]
    likely = len(times) + np.sum(times == 1) ** 2 / (2 * np.sum(times == 2) + 2)
    if min(likely, scored.study.design.row_count()) > 2 * _FEW_SCORES:
        return None
    most = 2 * min(_FEW_SCORES * scored.groups, _MOST_CELLS)
    found = scored.tallier.tally(scored.frame, [*scored.keys, "score"], most=most)
    if found.design.size > most:
        return None
    found = _in_order(found, scored.keys, scored.array(found.columns["score"]))
    scores = scored.array(found.columns["score"])
    return Grid(scored.as_rows(found, scores), scores, scores, np.unique(scores, return_inverse=True)[1], None)


def _on_cells(scored: Scored, cells: Cells) -> Grid:
    risk = nw.col("score").cast(nw.Float64).clip(0.0, 1.0)
    rows = scored.frame.with_columns(cell=cells.of(scored.rising), risk=risk * nw.col(scored.tallier.total))
    more = {"least": nw.col("score").min(), "most": nw.col("score").max(), "risk": nw.col("risk").sum()}
    found = scored.tallier.tally(rows, [*scored.keys, "cell"], more)
    found = _in_order(found, scored.keys, np.array(found.columns["cell"]))
    cell = np.array(found.columns["cell"], np.intp)
    own = np.split(scored.array([*found.columns["least"], *found.columns["most"]]), 2)
    # Both classes and all groups share a cell's ends.
    ends = [np.full(cell.max() + 1, each) for each in (own[0].max(), own[1].min())]
    np.minimum.at(ends[0], cell, own[0])
    np.maximum.at(ends[1], cell, own[1])
    least, most = ends[0][cell], ends[1][cell]
    first, last = (most, least) if scored.lower else (least, most)
    centres = first
    if not scored.lower and least.min() >= 0 and most.max() <= 1:
        means = np.bincount(cell, found.columns["risk"])[cell] / np.bincount(cell, found.design.totals())[cell]
        centres = means.clip(least, most).astype(least.dtype)
    return Grid(scored.as_rows(found, first), last, centres, cell, cells)


def _in_order(found: Tallied, keys: Sequence[str], last: Array) -> Tallied:
    """Engines answer in no order, and the same rows must always give the same result."""
    order = np.lexsort([last, *(np.array(found.columns[key]) for key in keys)])
    rows = order.tolist()
    return Tallied(
        {name: [column[row] for row in rows] for name, column in found.columns.items()}, found.design.take(order)
    )
