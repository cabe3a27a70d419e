"""The rows of a study once its labels are understood: what every summary is built from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.design import Design

NEGATIVE, POSITIVE, INDETERMINATE = 0, 1, 2


@dataclass(frozen=True, slots=True)
class Rows:
    truth: Array
    """Each row's class: `POSITIVE` or `NEGATIVE` as uint8 in a study of two classes."""
    outputs: Mapping[str, Array]
    """By model: predicted classes, or scores."""
    design: Design
    group: Array | None = None
    """Each row's position in `group_names`."""
    group_names: tuple[str, ...] = ()

    def take(self, rows: Array | slice) -> "Rows":
        """Some rows, as a study without groups."""
        outputs = {name: output[rows] for name, output in self.outputs.items()}
        return Rows(self.truth[rows], outputs, self.design.take(rows).simplified())

    @property
    def output(self) -> Array:
        """That of the only model."""
        (output,) = self.outputs.values()
        return output

    def only(self, model: str) -> "Rows":
        return replace(self, outputs={model: self.outputs[model]})


@dataclass(frozen=True)
class GroupedRows:
    """A copy of the rows, with each group's standing together."""

    rows: Rows
    names: tuple[str, ...]
    starts: Array
    """Where each group begins, and last, where the rows end."""

    @classmethod
    def of(cls, rows: Rows) -> "GroupedRows":
        assert rows.group is not None
        # NumPy sorts 16-bit codes by radix, in linear time.
        order = np.argsort(rows.group.astype(np.uint16, copy=False), kind="stable")
        sizes = np.bincount(rows.group, minlength=len(rows.group_names))
        return cls(rows.take(order), rows.group_names, np.append(0, np.cumsum(sizes)))

    def codes(self) -> Array:
        return np.repeat(np.arange(len(self.names), dtype=np.uint16), np.diff(self.starts))

    def member(self, group: int) -> Rows:
        return self.rows.take(slice(*self.starts[group : group + 2].tolist()))

    def rest(self, group: int) -> Rows:
        return self.rows.take(np.r_[: self.starts[group], self.starts[group + 1] : self.starts[-1]])

    def only(self, model: str) -> "GroupedRows":
        return replace(self, rows=self.rows.only(model))
