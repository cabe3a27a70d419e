"""The rows that can be used: weights and counts checked, missing values refused or dropped, labels tallied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fourfold._core import wording
from fourfold._core.arrays import Array, ends
from fourfold._core.design import Design
from fourfold._core.errors import InputError, option, shown
from fourfold._inputs.columns import Keys, Labels, Numbers
from fourfold._summaries.tally import tally, whole_sums

MOST_CASES = 4 * 10**18


@dataclass(frozen=True)
class Usable:
    labels: list[Labels]
    scores: list[Array]
    design: Design
    dropped: int
    incomplete: list[str]
    """The columns in which values were missing."""


def usable_rows(
    labels: Sequence[Labels],
    scores: Sequence[Numbers],
    design_columns: "DesignColumns",
    *,
    drop: bool,
    may_be_empty: bool = False,
) -> Usable:
    """Without scores, rows that agree in every label become one."""
    count, weight, cluster = design_columns.count, design_columns.weight, design_columns.cluster
    design, absent = design_columns.design(len(labels[0].codes))
    gaps = _Gaps(drop)
    for other in (*scores, count, weight, cluster):
        if other is not None and other.missing is not None:
            gaps.add(other.name, other.missing if absent is None else other.missing & ~absent, design, other.place)
    dropped = gaps.rows(design)
    codes, values = [column.codes for column in labels], [column.values for column in scores]
    if (unwanted := absent if gaps.mask is None else gaps.mask if absent is None else gaps.mask | absent) is not None:
        codes, values, design = _without(unwanted, codes, values, design)
    if not scores and design.size:
        codes, design = tally([(each, len(column.values)) for each, column in zip(codes, labels, strict=True)], design)

    gaps.mask = None
    for column, each in zip(labels, codes, strict=True):
        blank = [value is None or (isinstance(value, str) and not value.strip()) for value in column.values]
        if any(blank):
            gaps.add(column.name, np.array(blank)[each], design, _place_of_code(column, each))
    if gaps.mask is not None:
        dropped += gaps.rows(design)
        codes, values, design = _without(gaps.mask, codes, values, design)
    if not design.size and not may_be_empty:
        cause = "every row has a missing value" if dropped else "every count or weight is 0"
        raise InputError(f"There are no rows to evaluate: {cause}.")
    kept = [Labels(column.name, each, column.values, column.place) for column, each in zip(labels, codes, strict=True)]
    return Usable(kept, values, design.simplified(), dropped, gaps.columns)


def cases_by_code(column: Labels, design: Design) -> Array:
    return whole_sums([(column.codes, len(column.values))], design.cases)


@dataclass(frozen=True)
class DesignColumns:
    count: Numbers | None = None
    weight: Numbers | None = None
    cluster: Keys | None = None
    repeats: Array | None = None
    """How many of the source's rows each row stands for, where its reader tallied them."""
    tallied: tuple[Design, Array | None] | None = None
    """What `design` gives, where the reader has added up counts and weights too."""

    def refuse_unsound(self) -> None:
        """Checks each count and weight, and not their sums."""
        for column, role in (self.count, "count"), (self.weight, "weight"):
            if column is not None:
                _checked(column, role)

    def design(self, size: int) -> tuple[Design, Array | None]:
        """The design, and a mask of the rows that count for nothing, if there are any."""
        if self.tallied is not None:
            return self.tallied
        design = Design(size, self.repeats, repeats=self.repeats)
        absent = None
        if self.count is not None:
            counts, least, _ = _checked(self.count, "count")
            if counts.sum(dtype=float) > MOST_CASES:
                raise too_many_cases(self.count.name)
            design = replace(design, cases=counts.astype(np.int64, copy=False))
            absent = None if least else counts == 0
        if self.weight is not None:
            weights, least, most = _checked(self.weight, "weight")
            if not least:
                absent = weights == 0 if absent is None else absent | (weights == 0)
            unit = unit_of(most)
            weights = weights.astype(float, copy=False) if unit == 1 else weights / unit
            design = replace(design, weights=weights if design.cases is None else weights * design.cases, unit=unit)
        return (design if self.cluster is None else replace(design, cluster=self.cluster.codes)), absent


def unit_of(heaviest: float) -> float:
    """What to divide weights by. They are squared, and their sums multiplied, which extreme ones would not survive."""
    return 1.0 if 1e-20 < heaviest < 1e20 or not heaviest else heaviest


def too_many_cases(name: str) -> InputError:
    return InputError(f"The counts in {shown(name)} add up to more than {MOST_CASES:.0e} cases.")


def _checked(column: Numbers, role: str) -> tuple[Array, float, float]:
    """The values with 1 in place of the missing ones, the least, and the greatest."""
    values = column.values if column.missing is None else np.where(column.missing, 1, column.values)
    least, most = map(float, ends(values))
    if least < 0 or most == np.inf:
        raise _refusal(column, (values < 0) | (values == np.inf), f"A {role} must be finite and not negative.")
    if role == "count" and values.dtype.kind == "f" and (broken := values != np.floor(values)).any():
        fix = f"A count is a whole number of cases. For sampling weights, use {option('weight')}."
        raise _refusal(column, broken, fix)
    return values, least, most


def _refusal(column: Numbers, bad: Array, fix: str) -> InputError:
    row = int(bad.argmax())
    return InputError(f"{shown(column.name)} holds {column.values[row].item():.15g} at {column.place(row)}. {fix}")


class _Gaps:
    """Collects the rows with a missing value, or refuses at the first."""

    def __init__(self, drop: bool) -> None:
        self.drop = drop
        self.mask: Array | None = None
        self.columns: list[str] = []

    def add(self, name: str, missing: Array, design: Design, place: Callable[[int], str]) -> None:
        if not missing.any():
            return
        if not self.drop:
            rows = design.take(np.flatnonzero(missing)).row_count()
            raise InputError(
                f"{shown(name)} has {wording.plural(rows, 'missing value')}, {'the first ' if rows > 1 else ''}at "
                f"{place(int(missing.argmax()))}. Fill in what is missing, or leave such rows out with "
                f"{option('missing', 'drop')}."
            )
        self.mask = missing if self.mask is None else self.mask | missing
        if name not in self.columns:
            self.columns.append(name)

    def rows(self, design: Design) -> int:
        return 0 if self.mask is None else design.take(np.flatnonzero(self.mask)).row_count()


def _place_of_code(column: Labels, codes: Array) -> Callable[[int], str]:
    return lambda row: column.place(int(codes[row]))


def _without(
    unwanted: Array, codes: list[Array], values: list[Array], design: Design
) -> tuple[list[Array], list[Array], Design]:
    kept = np.flatnonzero(~unwanted)
    return [each[kept] for each in codes], [each[kept] for each in values], design.take(kept)
