"""One pass over an engine's rows that tallies their labels, and finds whatever the input rules refuse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np

from fourfold._core.errors import InputError, listed, option
from fourfold._inputs.columns import MOST_LABELS, Column, Columns, Keys, Labels, Numbers, too_many
from fourfold._inputs.engines.table import Field, Frame, Table, only_where
from fourfold._inputs.engines.tallies import MOST_SUMS, Tallied, Tallier
from fourfold._inputs.usable import MOST_CASES, DesignColumns, too_many_cases, unit_of

_PROBED_ROWS = 20_000


@dataclass(frozen=True)
class Surveyed:
    """What later passes need of the first."""

    tallier: Tallier
    values: dict[str, list[Any]]
    """By column of labels: the engine's own value for each code."""


def survey(table: Table) -> Columns:
    """Tallied rows. Their scores are placeholders that only tell which are missing."""
    labels = [each for each in table.fields if each and each.wanted.kind == "labels"]
    others = [each for each in table.fields if each and each.wanted.kind != "labels"]
    if len(scores := table.having("score")) > 1:
        raise InputError(
            f"Several scores ({listed(each.name for each in scores)}) cannot be evaluated together on a lazy frame, or "
            f"on a file past {option('memory_limit')}: paired differences and multiclass scores need the rows in "
            f"memory. Evaluate one {option('score')} at a time, or collect the columns."
        )
    _refuse_ids(table, labels)
    gaps = {_gap(each): each.column.is_null() for each in others}
    amounts = table.having("count", "weight")
    keys = [*(each.key for each in labels), *gaps, *["absent"] * bool(amounts)]

    def tally(tallier: Tallier) -> tuple[Frame, Tallied]:
        rows = tallier.measured().with_columns(**gaps) if gaps else tallier.measured()
        ends: dict[str, nw.Expr] = {}
        for each in amounts:
            role, value = each.wanted.role, each.column.cast(nw.Float64).fill_null(1.0)
            broken = only_where(value != value.clip(-1.0, 2.0**53).floor(), value)
            rows = rows.with_columns(**{role: value, f"{role}_broken": broken})
            ends |= {f"{role}_{end}": getattr(nw.col(role), end)() for end in ("min", "max", "sum")}
            ends[f"{role}_broken"] = nw.col(f"{role}_broken").max()
        return rows, tallier.tally(rows, keys, ends)

    rows, found = tally(tallier := Tallier(table))
    if not found.design.size:
        raise InputError("There are no rows to evaluate.")
    values = {each.key: _distinct(each, found.columns[each.key]) for each in labels}
    if found.design.size > MOST_SUMS:
        raise InputError(
            f"The labels in {listed(each.name for each in labels)} occur in more than {MOST_SUMS:,} combinations, "
            "which is the most that is fetched from an engine. Evaluate fewer columns at a time."
        )
    _refuse_amounts(table, found)
    if "weight_max" in found.columns and (unit := unit_of(max(found.columns["weight_max"]))) != 1:
        rows, found = tally(tallier := Tallier(table, unit))
    if table.first("cluster") and not scores:
        found = tallier.by_cluster(rows, keys, found.columns)
    columns = [None if each is None else _column(each, found, values.get(each.key)) for each in table.fields]
    absent = np.array(found.columns["absent"], bool) if amounts else None
    return Columns(columns, tallied=(found.design, absent), remote=Surveyed(tallier, values) if scores else None)


def _gap(field: Field) -> str:
    return f"{field.key}_missing"


def _refuse_ids(table: Table, labels: Sequence[Field]) -> None:
    """The first rows betray an id column before the engine spends its memory on it."""
    head = table.fetch(table.frame.head(_PROBED_ROWS).group_by(each.key for each in labels).agg(nw.len()))
    for each in labels:
        _distinct(each, head[each.key])


def _distinct(field: Field, values: Sequence[Any]) -> list[Any]:
    """In order, since engines answer in none, and the same rows must always give the same result."""
    seen = set(values)
    present = sorted(seen - {None})
    if len(present) > MOST_LABELS:
        raise too_many(field.wanted.role, field.name, [*map(field.label, present[:64])])
    return present + [None] * (None in seen)


def _refuse_amounts(table: Table, found: Tallied) -> None:
    """The extreme counts and weights meet the same checks as a column of them in memory."""

    def extremes(field: Field | None) -> Numbers | None:
        if field is None:
            return None
        ends = (("min", min), ("max", max), ("broken", max))
        values = [pick(found.columns[f"{field.wanted.role}_{end}"]) for end, pick in ends]
        return Numbers(field.name, np.array(values), None, lambda row: field.place(values[row]))

    count = table.first("count")
    if count and MOST_CASES < sum(found.columns["count_sum"]) < np.inf:
        raise too_many_cases(count.name)
    DesignColumns(extremes(count), extremes(table.first("weight"))).refuse_unsound()


def _column(field: Field, found: Tallied, values: list[Any] | None) -> Column:
    if values is not None:
        code_of = {value: code for code, value in enumerate(values)}
        codes = np.array([code_of[each] for each in found.columns[field.key]], np.uint16)
        labels = [None if each is None else field.label(each) for each in values]
        return Labels(field.name, codes, labels, lambda code: field.place(values[code]))
    missing, nothing = np.array(found.columns[_gap(field)], bool), np.zeros(found.design.size, np.uint8)
    if field.wanted.kind == "keys":
        return Keys(field.name, nothing, 1, missing, lambda _: field.place(None))
    return Numbers(field.name, nothing, missing, lambda _: field.place(None))
