"""The rows of a study of scores, as they stand in an engine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, shown
from fourfold._inputs.columns import Labels
from fourfold._inputs.engines.survey import Surveyed
from fourfold._inputs.engines.table import Field, Frame, all_of, changed, literal
from fourfold._inputs.engines.tallies import Tallied, Tallier
from fourfold._inputs.text import exact_array
from fourfold._summaries.rows import Rows

# Up to this many labels, comparing with each is faster than looking them up.
_FEW = 8


@dataclass(frozen=True)
class Scored:
    tallier: Tallier
    frame: Frame
    """The rows that count, each with its `score`, its `truth` as 0 or 1, and its `group`."""
    score: Field
    study: Rows
    """The survey's tally of those rows."""
    lower: bool

    @classmethod
    def of(cls, surveyed: Surveyed, labels: Sequence[Labels], study: Rows, lower: bool) -> "Scored":
        """`labels` are the study's truth and groups as they were read."""
        tallier, table = surveyed.tallier, surveyed.tallier.table
        (score,) = table.having("score")
        truth, *by = zip(table.having("truth", "by"), labels, strict=True)

        def coded(field: Field, column: Labels, numbers: Array) -> nw.Expr:
            values = surveyed.values[field.key]
            pairs = zip(column.codes.tolist(), numbers.tolist(), strict=True)
            return _mapped(field.column, {values[code]: each for code, each in pairs})

        rows = tallier.measured().with_columns(score=score.column, truth=coded(*truth, study.truth))
        if study.group is not None:
            columns = {f"by{k}": coded(field, column, column.codes) for k, (field, column) in enumerate(by)}
            found = np.unique([*(column.codes for _, column in by), study.group], axis=1)
            groups = table.small(dict(zip([*columns, "group"], found, strict=True)))
            rows = rows.with_columns(**columns).join(groups, on=[*columns])
        present = [~each.column.is_null() for each in table.having("score", "count", "weight", "cluster")]
        present += [~nw.col("absent")] * bool(table.having("count", "weight"))
        return cls(tallier, rows.filter(all_of([*present, ~nw.col("truth").is_null()])), score, study, lower)

    @property
    def keys(self) -> list[str]:
        """The columns that every tally keeps apart."""
        return ["truth"] if self.study.group is None else ["truth", "group"]

    @property
    def groups(self) -> int:
        return max(len(self.study.group_names), 1)

    @property
    def clustered(self) -> bool:
        return self.tallier.table.first("cluster") is not None

    @property
    def rising(self) -> nw.Expr:
        """The score as a float that rises toward positive."""
        score = nw.col("score").cast(nw.Float64)
        return score * -1.0 if self.lower else score

    def cut(self, threshold: float) -> float:
        """The threshold in the score's own precision."""
        if kind := self.score.precision:
            return float(kind(threshold) if abs(threshold) <= float(np.finfo(kind).max) else threshold)
        return (math.floor if self.lower else math.ceil)(min(max(threshold, -1e40), 1e40))

    def array(self, scores: Sequence[Any]) -> Array:
        """Scores that came from the engine, in their own precision."""
        if kind := self.score.precision:
            return np.array(scores, kind)
        whole, _ = exact_array([*map(int, scores)])
        if whole.dtype.kind == "f":
            name = shown(self.score.name)
            raise InputError(f"{name} holds whole numbers beyond 64 bits. Cast the column to a float.")
        return whole

    def as_rows(self, found: Tallied, output: Array) -> Rows:
        """A tally of all rows by the `keys` and more."""
        if found.design.case_count() != self.study.design.case_count():
            raise changed()
        group = None if self.study.group is None else np.array(found.columns["group"], np.intp)
        truth = np.array(found.columns["truth"], np.uint8)
        return Rows(truth, {"": output}, found.design.simplified(), group, self.study.group_names)


def _mapped(column: nw.Expr, numbers: dict[Any, int]) -> nw.Expr:
    """The number that goes with each label; null for any other."""
    if len(numbers) > _FEW:
        return column.replace_strict(numbers, default=None, return_dtype=nw.Int64)
    found: nw.Expr | None = None
    for value, each in numbers.items():
        case = nw.when(column == literal(value)).then(nw.lit(each, nw.Int64))
        found = case if found is None else case.otherwise(found)
    assert found is not None
    return found
