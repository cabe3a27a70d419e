"""Rows that arrive in batches, each with its own spellings, weights and type of score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError
from fourfold._inputs.classes import name_of
from fourfold._inputs.codes import code_type
from fourfold._inputs.usable import Usable, cases_by_code, unit_of
from fourfold._summaries.tally import tally

SUMS = ("cases", "weights", "squares", "repeats")
"""The arrays that the design of a batch may have."""


@dataclass(frozen=True)
class Batch:
    """Its arrays are its own, and are never written to."""

    names: tuple[str, ...]
    """The labels as they were spelled. What they mean is settled only once all have been seen."""
    truth: Array
    """Positions in `names`."""
    output: Array
    """The same for predicted labels; or scores."""
    design: Design

    @classmethod
    def of(cls, usable: Usable) -> "Batch":
        """A copy of the rows, so that the caller may fill the same arrays again."""
        design, names, columns = usable.design, dict[str, int](), []
        for column in usable.labels:
            pairs = zip(column.values, cases_by_code(column, design).tolist(), strict=True)
            table = [names.setdefault(name_of(label), len(names)) if cases else 0 for label, cases in pairs]
            columns.append(_recoded(column.codes, table, len(names)))
        if sums := {name: each.copy() for name in SUMS if (each := getattr(design, name)) is not None}:
            design = replace(design, **sums)
        return cls(tuple(names), columns[0], usable.scores[0].copy() if usable.scores else columns[1], design)

    def tallied(self) -> "Batch":
        """Of labels: one row for each pair that occurs."""
        (truth, output), design = tally([(self.truth, len(self.names)), (self.output, len(self.names))], self.design)
        return Batch(self.names, truth.astype(np.uint16), output.astype(np.uint16), design)


class ScoreTypes(NamedTuple):
    """What decides the one type that can hold the scores of several batches exactly."""

    types: frozenset[np.dtype[Any]] = frozenset()
    least: int = 0
    most: int = 0
    """The ends of the whole numbers among them."""

    @classmethod
    def of(cls, scores: Array) -> "ScoreTypes":
        ends = () if scores.dtype.kind == "f" else (int(scores.min()), int(scores.max()))
        return cls(frozenset([scores.dtype]), *ends)

    def beside(self, other: "ScoreTypes") -> "ScoreTypes":
        if self == other:
            return self
        both = ScoreTypes(self.types | other.types, min(self.least, other.least), max(self.most, other.most))
        both.common()
        return both

    def common(self) -> np.dtype[Any]:
        if len(self.types) == 1:
            return next(iter(self.types))
        kind: np.dtype[Any] = np.result_type(*sorted(self.types, key=str) or [np.dtype(float)])
        if kind.kind != "f" or max(-self.least, self.most) <= 2**53:
            return kind
        if all(each.kind != "f" for each in self.types) and (self.most < 2**63 or self.least >= 0):
            return np.dtype(np.int64 if self.most < 2**63 else np.uint64)
        raise InputError(
            f"Some batches have whole-number scores as large as {max(-self.least, self.most):,}, and no one type holds "
            "those and the other scores exactly. Give all batches the same type of score."
        )


def join(batches: Sequence[Batch], scores: np.dtype[Any] | None) -> Batch:
    """All as one. `scores` is the type for their scores, or None where they have predicted labels."""
    names = tuple(sorted({name for each in batches for name in each.names}))
    code_of = {name: code for code, name in enumerate(names)}
    truth, output = [], []
    for each in batches:
        table = [code_of[name] for name in each.names]
        truth.append(_recoded(each.truth, table, len(names)))
        output.append(_recoded(each.output, table, len(names)) if scores is None else each.output)
    outputs = np.concatenate(output, dtype=scores, casting="unsafe")
    joined = Batch(names, np.concatenate(truth), outputs, _joined([each.design for each in batches]))
    return joined.tallied() if scores is None else joined


def _recoded(codes: Array, table: list[int], size: int) -> Array:
    """A new array, with `table[code]` for each code. All of those are below `size`."""
    return (
        codes.astype(code_type(size)) if table == [*range(len(table))] else np.array(table, code_type(size)).take(codes)
    )


def _joined(designs: Sequence[Design]) -> Design:
    """A batch without weights has weights of 1."""
    unit = max(each.unit for each in designs)
    joined = Design(sum(each.size for each in designs), unit=unit)
    if any(each.cases is not None for each in designs):
        joined = replace(joined, cases=np.concatenate([each.case_counts() for each in designs]))
    if any(each.repeats is not None for each in designs):
        repeats = [np.ones(each.size, np.int64) if each.repeats is None else each.repeats for each in designs]
        joined = replace(joined, repeats=np.concatenate(repeats))
    if all(each.weights is None and each.unit == unit for each in designs):
        return joined
    unit = unit_of(unit)
    joined = replace(joined, weights=np.concatenate([e.totals() * (e.unit / unit) for e in designs]), unit=unit)
    if joined.repeats is None:
        return joined
    return replace(joined, squares=np.concatenate([e.square_totals() * (e.unit / unit) ** 2 for e in designs]))
