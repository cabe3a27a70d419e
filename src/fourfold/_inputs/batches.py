"""Rows that arrive in batches, each with its own spellings, weights and type of score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError
from fourfold._inputs.usable import unit_of
from fourfold._summaries.tally import tally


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
        both = ScoreTypes(self.types | other.types, min(self.least, other.least), max(self.most, other.most))
        both.common()
        return both

    def common(self) -> np.dtype[Any]:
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
    narrow = np.uint8 if len(names) <= 256 else np.uint16
    truth, output = [], []
    for each in batches:
        codes = np.array([code_of[name] for name in each.names], narrow)
        truth.append(codes.take(each.truth))
        output.append(codes.take(each.output) if scores is None else each.output)
    outputs = np.concatenate(output, dtype=scores, casting="unsafe")
    joined = Batch(names, np.concatenate(truth), outputs, _joined([each.design for each in batches]))
    return joined.tallied() if scores is None else joined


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
