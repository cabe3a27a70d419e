"""Sums of a value per row, class by class: enough for its mean and for that mean's variance under any design."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fourfold._core.arrays import Array, block_sum, dot, filled, quotient
from fourfold._core.design import Design

RowValues = Callable[[slice], Array]
"""Gives the values of a block of one class's rows."""


@dataclass(frozen=True)
class Moments:
    """For values u of cases with weights w. Each pair holds the positives' figure, then the negatives'."""

    units: Array
    """Clusters where the study has any, else cases."""
    all_units: float
    sums: Array
    """Per class: the sums of w and of w·u."""
    squares: Array
    """Per class: the sums of w², w²·u and w²·u²."""
    products: Array | None = None
    """The 4 × 4 sums, over clusters, of products of a cluster's own `sums`."""

    @classmethod
    def of(cls, designs: Sequence[Design], values: Sequence[RowValues]) -> "Moments":
        found = np.array([_row_sums(design, each) for design, each in zip(designs, values, strict=True)])
        if designs[0].cluster is None:
            units = np.array([design.units() for design in designs])
            return cls(units, units.sum(), found[:, :2], found[:, 2:])
        clusters = max(int(design.cluster.max(initial=0)) + 1 for design in designs if design.cluster is not None)
        parts = np.concatenate([_cluster_sums(*each, clusters) for each in zip(designs, values, strict=True)])
        present: Array = parts[::2] > 0
        units = np.array([designs[0].clusters_in(each) for each in present])
        with np.errstate(invalid="ignore"):
            return cls(
                units,
                designs[0].clusters_in(present[0] | present[1]),
                found[:, :2],
                found[:, 2:],
                dot(parts[:, None], parts),
            )

    @property
    def totals(self) -> Array:
        return self.sums[:, 0]

    @property
    def means(self) -> Array:
        return np.asarray(quotient(self.sums[:, 1], self.totals))

    @property
    def row_sizes(self) -> Array:
        """Kish's size of each class's weights."""
        return np.asarray(quotient(self.totals**2, self.squares[:, 0]))

    @property
    def cluster_sizes(self) -> Array:
        """Kish's size of each class's totals per cluster."""
        if self.products is None:
            return self.row_sizes
        return np.asarray(quotient(self.totals**2, self.products.diagonal()[::2]))

    def affine(self, factor: float, shifts: Array) -> "Moments":
        """The moments of factor·u plus a shift for each class."""
        mix = np.eye(4)
        mix[[1, 3], [1, 3]], mix[[1, 3], [0, 2]] = factor, shifts
        plain, linear, square = self.squares.T
        squares = (
            plain,
            factor * linear + shifts * plain,
            factor * (factor * square + 2 * shifts * linear) + shifts**2 * plain,
        )
        products = None if self.products is None else mix @ self.products @ mix.T
        return replace(
            self, sums=(mix @ self.sums.ravel()).reshape(2, 2), squares=np.transpose(squares), products=products
        )

    def row_scatter(self, scales: Array, centres: Array) -> Array:
        """Per class, the sum over cases of (scale·w·(u − centre))²."""
        plain, linear, square = self.squares.T
        scatter = square - 2 * centres * linear + centres**2 * plain
        # What is left of equal values after cancelling is rounding error.
        return np.asarray(np.where(scatter < 1e-14 * square, 0.0, scatter) * scales**2)

    def scatter(self, scales: Array, centres: Array) -> Array:
        """The same over independent units, as a 2 × 2 matrix: clusters can tie the two classes together."""
        if self.products is None:
            return np.diag(self.row_scatter(scales, centres))
        mix = np.zeros((2, 4))
        mix[0, :2], mix[1, 2:] = (scale * np.array([-centre, 1]) for scale, centre in zip(scales, centres, strict=True))
        return np.asarray(mix @ self.products @ mix.T)


def _cluster_sums(design: Design, values: RowValues, clusters: int) -> list[Array]:
    """By cluster, the sums of w and of w·u."""
    with np.errstate(all="ignore"):
        weighed = filled(lambda rows: design.totals(rows) * values(rows), design.size)
    return [design.per_cluster(design.amounts, clusters), design.per_cluster(weighed, clusters)]


def _row_sums(design: Design, values: RowValues) -> Array:
    def add_up(rows: slice) -> Array:
        u = values(rows)
        if design.amounts is None:
            first = u.sum()
            return np.array([len(u), first, len(u), first, dot(u, u)])
        w, ww = design.totals(rows), design.square_totals(rows)
        return np.array([w.sum(), dot(w, u), ww.sum(), dot(ww, u), dot(ww * u, u)])

    with np.errstate(all="ignore"):
        return np.asarray(block_sum(add_up, design.size))
