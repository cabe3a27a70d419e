"""An engine's rows, added up by some of their columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError, option
from fourfold._inputs.engines.table import Fetched, Frame, Table, all_of, literal, number
from fourfold._inputs.usable import MOST_CASES

MOST_SUMS = 2_000_000
"""The most rows that a summary may have."""
# Up to this many combinations of labels, the engine can give each a column and so tell identical clusters.
_MOST_PROFILED = 64
_WHOLE = ("repeats", "cases")


@dataclass(frozen=True)
class Tallied:
    columns: Fetched
    design: Design


@dataclass(frozen=True)
class Tallier:
    table: Table
    unit: float = 1.0
    """What the weights are divided by."""

    @property
    def sums(self) -> list[str]:
        """The fields of `Design` that the engine adds up."""
        return ["repeats", *["cases"] * bool(self.table.first("count"))] + ["weights", "squares"] * self.weighted

    @property
    def weighted(self) -> bool:
        return self.table.first("weight") is not None

    @property
    def total(self) -> str:
        """Which of the `sums` is what a row weighs in all."""
        return next(name for name in ("weights", "cases", "repeats") if name in self.sums)

    def measured(self) -> Frame:
        """The rows, each with what it adds to the `sums`, its `cluster`, and whether it is `absent`."""
        count, weight, cluster = map(self.table.first, ("count", "weight", "cluster"))
        # Polars would count in 32 bits.
        columns = {"repeats": nw.lit(1, nw.Int64)}
        if count:
            sound = count.column.cast(nw.Float64).is_between(0.0, float(MOST_CASES))
            # Polars casts before it chooses, so the choice comes first.
            columns["cases"] = nw.when(sound).then(count.column).cast(nw.Int64).fill_null(1)
        if weight:
            each = weight.column.cast(nw.Float64).fill_null(self.unit)
            each = each if self.unit == 1 else each / number(self.unit)
            weights = each * columns["cases"] if count else each
            columns |= {"weights": weights, "squares": weights * each}
        if zeros := [(each.column == 0).fill_null(False) for each in (count, weight) if each]:
            columns["absent"] = zeros[0] | zeros[-1]
        if cluster:
            columns["cluster"] = cluster.column
        return self.table.frame.with_columns(**columns)

    def tally(
        self, rows: Frame, keys: Sequence[str], more: Mapping[str, nw.Expr] | None = None, most: int | None = None
    ) -> Tallied:
        """A row for each combination of the keys, with `more` aggregates. Past `most` rows, only one more comes."""
        summed = rows.group_by(*keys).agg(**_added(self.sums), **more or {})
        found = self.table.fetch(
            _narrowed(summed, [name for name in self.sums if name in _WHOLE]).head((most or MOST_SUMS) + 1)
        )
        return Tallied(found, self._design({name: np.array(found[name], _kind(name)) for name in self.sums}))

    def by_cluster(self, rows: Frame, keys: Sequence[str], combinations: Fetched) -> Tallied:
        """The tally with clusters kept apart. `combinations` holds those of the keys that occur."""
        few = len(combinations[keys[0]]) <= _MOST_PROFILED
        if few and (found := self._by_profile(rows, {key: combinations[key] for key in keys})):
            return found
        found = self.tally(rows, [*keys, "cluster"])
        _refuse_long(found.design.size)
        codes: dict[Any, int] = {}
        cluster = np.array([codes.setdefault(each, len(codes)) for each in found.columns["cluster"]], np.intp)
        return replace(found, design=replace(found.design, cluster=cluster))

    def _by_profile(self, rows: Frame, combinations: Fetched) -> Tallied | None:
        """Clusters that weigh the same in every combination come back as one. None if too many differ."""
        columns, size = dict[str, nw.Expr](), len(next(iter(combinations.values())))
        names = {each: [f"{each}{k}" for k in range(size)] for each in self.sums}
        for k, values in enumerate(zip(*combinations.values(), strict=True)):
            inside = all_of([_equals(key, value) for key, value in zip(combinations, values, strict=True)])
            columns |= {names[each][k]: nw.when(inside).then(nw.col(each)).otherwise(0) for each in self.sums}
        profile = names[self.total]
        others = ["copies", *(name for name in columns if name not in profile)]
        whole = ["copies", *(name for each in _WHOLE for name in names.get(each, ()))]
        clusters = rows.select("cluster", **columns).group_by("cluster").agg(**_added(list(columns)))
        profiles = clusters.with_columns(copies=nw.lit(1, nw.Int64)).group_by(*profile).agg(**_added(others))
        found = self.table.fetch(_narrowed(profiles, whole).head(MOST_SUMS // size + 1))
        copies = np.array(found["copies"], np.int64)
        if len(copies) > MOST_SUMS // size:
            return None
        sums: dict[str, Array] = {
            each: np.array([found[name] for name in names[each]], _kind(each)) for each in self.sums
        }
        sums[self.total] *= copies
        filled = combination, cluster = np.nonzero(sums["repeats"])
        design = self._design({name: each[filled] for name, each in sums.items()})
        keys = {key: [each[k] for k in combination.tolist()] for key, each in combinations.items()}
        return Tallied(dict(keys), replace(design, cluster=cluster, copies=copies))

    def _design(self, sums: dict[str, Array]) -> Design:
        return Design(len(sums["repeats"]), unit=self.unit, **{"cases": sums["repeats"]} | sums)


def _kind(name: str) -> type:
    return np.int64 if name in _WHOLE else float


def _added(names: Sequence[str]) -> dict[str, nw.Expr]:
    return {name: nw.col(name).sum() for name in names}


def _narrowed(frame: Frame, names: Sequence[str]) -> Frame:
    """DuckDB's sums of integers are 128 bits wide, and would come back as decimals."""
    return frame.with_columns(nw.col(*names).cast(nw.Int64))


def _equals(key: str, value: object) -> nw.Expr:
    return nw.col(key).is_null() if value is None else nw.col(key) == literal(value)


def _refuse_long(rows: int) -> None:
    if rows > MOST_SUMS:
        raise InputError(
            f"With {option('cluster')}, these rows need more than {MOST_SUMS:,} sums, which is the most that is "
            f"fetched from an engine. Clusters that are alike share theirs, but not where every {option('weight')} "
            f"differs, or with more than {_MOST_PROFILED} combinations of labels and groups. Round the weights, or "
            "evaluate a sample of the clusters."
        )
