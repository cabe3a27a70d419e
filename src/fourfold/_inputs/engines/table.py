"""The wanted columns inside an engine, cleaned so that the input rules mean the same there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import and_
from typing import Any

import narwhals as nw
import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, shown
from fourfold._inputs.codes import plain
from fourfold._inputs.columns import Wanted
from fourfold._inputs.engines.backends import Backend, backend_of
from fourfold._inputs.names import find_columns
from fourfold._inputs.text import ID_WITH_ZEROS, PADDING

Frame = nw.LazyFrame[Any]
Fetched = dict[str, Sequence[Any]]
_NO_ORDER = "an unnumbered row of the lazy frame"


@dataclass(frozen=True)
class Field:
    """One wanted column."""

    wanted: Wanted
    name: str
    """The user's name for it."""
    key: str
    """Its name in the engine, where it is null if missing."""
    dtype: nw.dtypes.DType
    """The type that it came in."""
    label: Callable[[Any], object]
    """The label that one of its values in the engine stands for."""
    place: Callable[[Any], str]
    """Where a value is, or with None a missing one, for a message. May be slow."""

    @property
    def column(self) -> nw.Expr:
        return nw.col(self.key)

    @property
    def precision(self) -> type[np.floating[Any]] | None:
        """NumPy's type for its numbers; None unless they can have fractions."""
        if self.dtype.is_float():
            return _float_type(self.dtype)
        return np.float64 if getattr(self.dtype, "scale", 0) else None


@dataclass(frozen=True)
class Table:
    frame: Frame
    backend: Backend
    fields: Sequence[Field | None]
    """One for each `Wanted`; None for an optional column that is not there."""

    @classmethod
    def of_frame(cls, frame: Frame, wanted: Sequence[Wanted]) -> "Table":
        backend, native = backend_of(frame), frame.to_native()
        names = backend.names(native)
        places = find_columns(wanted, names)
        found = [at for at in places if at is not None]
        return cls.of(
            backend.pick(native, found), backend, wanted, [None if at is None else names[at] for at in places]
        )

    @classmethod
    def of(cls, native: Any, backend: Backend, wanted: Sequence[Wanted], names: Sequence[str | None]) -> "Table":
        """`native` has the columns that were found, in order, as v0, v1, ..."""
        frame = nw.from_native(native)
        types = iter(frame.collect_schema().items())
        fields: list[Field | None] = []
        for each, name in zip(wanted, names, strict=True):
            if name is None:
                fields.append(None)
                continue
            key, dtype = next(types)
            label = partial(_float_label, _float_type(dtype)) if dtype.is_float() else plain
            fields.append(Field(each, name, key, dtype, label, lambda _: _NO_ORDER))
        return cls(frame.select(_cleaned(each).alias(each.key) for each in fields if each), backend, fields)

    def having(self, *roles: str) -> list[Field]:
        return [each for each in self.fields if each and each.wanted.role in roles]

    def first(self, role: str) -> Field | None:
        return next(iter(self.having(role)), None)

    def fetch(self, query: Frame) -> Fetched:
        """The columns of a query's answer, which must be short."""
        native = query.to_native()
        names, rows = self.backend.names(native), self.backend.rows(native)
        return dict(zip(names, zip(*rows, strict=True) if rows else [()] * len(names), strict=True))

    def small(self, columns: Mapping[str, Array]) -> Frame:
        """Numbers of ours, as a frame that the engine can join."""
        wide = {name: each.astype(float if each.dtype.kind == "f" else np.int64) for name, each in columns.items()}
        frame: Frame = nw.from_native(self.backend.table(self.frame.to_native(), wide))
        return frame


def changed() -> InputError:
    return InputError(
        "The data gave other rows when it was read again. It is read several times, so it must not change, and a "
        "query must not draw at random. Save or cache it first, then evaluate again."
    )


def _cleaned(field: Field) -> nw.Expr:
    column, dtype, kind = field.column, field.dtype, field.wanted.kind
    if dtype.is_nested():
        raise InputError(f"{shown(field.name)} needs one value per row, but holds lists or records.")
    if dtype.is_float():
        # In SQL engines NaN is a number above all others. DuckDB 2.0 answers a plain is_nan from a Parquet file's
        # least and greatest values, which leave NaN out; adding an infinity makes it look at the rows.
        wide, far = column.cast(nw.Float64), number(np.inf)
        return nw.when(~((wide + far).is_nan() & (wide - far).is_nan())).then(wide)
    if isinstance(dtype, nw.Decimal) and dtype.scale and kind != "keys":
        # By way of text, since engines round a decimal to a float in different ways.
        return column.cast(nw.String).cast(nw.Float64)
    if dtype.is_numeric():
        return column
    if dtype == nw.Boolean:
        return column.cast(nw.Int8) if kind == "numbers" else column
    if kind == "numbers":
        raise InputError(
            f"{shown(field.name)} is the {field.wanted.role}, but its type is {dtype}. In a lazy frame, text is not "
            "read as numbers: cast the column to a numeric type first."
        )
    text = column if dtype == nw.String else column.cast(nw.String)
    if kind == "labels":
        return text
    text = text.str.replace_all(PADDING, "")
    return nw.when(text.str.contains(ID_WITH_ZEROS)).then(text.str.replace_all(r"\.0+$", "")).otherwise(text)


def _float_type(dtype: nw.dtypes.DType) -> type[np.floating[Any]]:
    return np.dtype(str(dtype).lower()).type


def _float_label(precision: type[np.floating[Any]], value: float | None) -> object:
    return None if value is None else plain(precision(value))


def number(value: float) -> nw.Expr:
    """A float, to its last bit. Written plainly into SQL, it would be read as a decimal."""
    return nw.lit(repr(float(value))).cast(nw.Float64)


def literal(value: object) -> nw.Expr:
    if isinstance(value, int) and 2**63 <= value < 2**64:
        # Ibis takes every whole number for a signed one.
        return nw.lit(value, nw.UInt64)
    return number(value) if isinstance(value, float) else nw.lit(value)  # type: ignore[arg-type]


def all_of(conditions: Sequence[nw.Expr]) -> nw.Expr:
    return reduce(and_, conditions)


def only_where(condition: nw.Expr, value: nw.Expr) -> nw.Expr:
    """A float, and 0 in its place on the other rows, whatever it is there."""
    return nw.when(condition).then(value).otherwise(nw.lit(0.0, nw.Float64))
