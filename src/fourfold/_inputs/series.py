"""Columns of pandas, Polars and Arrow as NumPy arrays. A library is used only when its own object is given."""

import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array
from fourfold._inputs.columns import MOST_LABELS

# Up to this many labels, comparing Polars' text with each is faster than hashing it.
_MOST_COMPARED = 4


class Values(NamedTuple):
    array: Array
    missing: Array | None = None
    """Rows that are missing whatever `array` holds there. NaN and None in `array` are missing too."""
    dictionary: Sequence[Any] | Array | None = None
    """When given, `array` holds positions in it, and -1 for what is missing."""


def library_of(source: object) -> str:
    """ "pandas", "polars" or "pyarrow" for their objects and subclasses of them, else nothing."""
    kind: type = type(source)
    return _library(kind)


@lru_cache(maxsize=64)
def _library(kind: type) -> str:
    homes = (each.__module__.partition(".")[0] for each in kind.__mro__)
    return next((home for home in homes if home in _READERS), "")


def type_name(column: Any) -> str:
    """What a series or an array calls the type of its values, in small letters."""
    return str(column.dtype if hasattr(column, "dtype") else getattr(column, "type", "")).lower()


def column_at(frame: Any, library: str, position: int) -> Any:
    """A column of a data frame in memory."""
    if library == "pandas":
        return frame.iloc[:, position]
    return frame.to_series(position) if library == "polars" else frame.column(position)


def series_values(series: Any, library: str) -> Values:
    return _READERS[library](series)


def _pandas(series: Any) -> Values:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind not in "mM":
        return Values(np.asarray(series))
    column = getattr(series, "array", series)
    if dtype.name == "category":
        return Values(column.codes, None, column.categories.tolist())
    if hasattr(dtype, "pyarrow_dtype") or getattr(dtype, "storage", "") == "pyarrow":
        return _arrow(column.__arrow_array__())
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        return Values(column.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0)), column.isna())
    if dtype.name.startswith("Sparse"):
        return Values(np.asarray(column))
    codes, distinct = column.factorize()
    return Values(codes, None, list(distinct))


def _polars(series: Any) -> Values:
    pl, dtype = sys.modules["polars"], series.dtype
    if dtype in (pl.Int128, getattr(pl, "UInt128", None)) or dtype.is_decimal():
        return Values(np.fromiter(series.to_list(), object, len(series)))
    if dtype.is_numeric() or dtype == pl.Boolean:
        if not series.null_count():
            return Values(series.to_numpy())
        return Values(series.fill_null(False if dtype == pl.Boolean else 0).to_numpy(), series.is_null().to_numpy())
    if dtype.is_temporal():
        series = series.cast(pl.String) if dtype != pl.Duration else series.dt.to_string()
    elif dtype not in (pl.String, pl.Categorical, pl.Enum):
        return Values(np.fromiter(series.to_list(), object, len(series)))
    if dtype == pl.Enum:
        return _of_enum(series)
    # The first rows nearly always show every class, which saves a pass over the rest.
    first = [label for label in series.head(20_000).unique(maintain_order=True).to_list() if label is not None]
    if 0 < len(first) <= _MOST_COMPARED and (found := _by_comparing(series, first)):
        return found
    if len(first) <= MOST_LABELS:
        coded = series.cast(pl.Enum(first), strict=False)
        if coded.null_count() == series.null_count():
            return _of_enum(coded)
    return _of_enum(series.cast(pl.Enum(series.unique(maintain_order=True).drop_nulls().cast(pl.String))))


def _of_enum(series: Any) -> Values:
    codes = series.to_physical()
    codes = codes.cast(sys.modules["polars"].Int32).fill_null(-1) if codes.null_count() else codes
    return Values(codes.to_numpy(), None, series.dtype.categories.to_list())


def _by_comparing(series: Any, labels: list[str]) -> Values | None:
    """None unless every row has one of the labels."""
    matches = [series == label for label in labels]
    if sum(each.sum() for each in matches) < len(series):
        return None
    # A cast lets other threads work meanwhile, which `to_numpy` of booleans does not.
    ones = [each.cast(sys.modules["polars"].UInt8).to_numpy() for each in matches[1:]]
    codes = ones[0] if ones else np.zeros(len(series), np.uint8)
    for code, each in enumerate(ones[1:], 2):
        codes = codes + code * each
    return Values(codes, None, labels)


def _arrow(column: Any) -> Values:
    pa = sys.modules["pyarrow"]
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        if not column.null_count or pa.types.is_floating(kind):
            return Values(column.to_numpy(zero_copy_only=False))
        filled = column.fill_null(False if pa.types.is_boolean(kind) else 0)
        return Values(filled.to_numpy(zero_copy_only=False), column.is_null().to_numpy(zero_copy_only=False))
    odd = pa.types.is_nested, pa.types.is_null, pa.types.is_run_end_encoded
    if any(test(kind) for test in odd) or isinstance(kind, pa.BaseExtensionType):
        return Values(np.fromiter(column.to_pylist(), object, len(column)))
    coded = column if pa.types.is_dictionary(kind) else column.dictionary_encode()
    if isinstance(coded, pa.ChunkedArray):
        coded = coded.chunk(0) if coded.num_chunks == 1 else coded.combine_chunks()
    codes = coded.indices.cast(pa.int64()).fill_null(-1) if coded.indices.null_count else coded.indices
    return Values(codes.to_numpy(), None, coded.dictionary.to_pylist())


_READERS = {"pandas": _pandas, "polars": _polars, "pyarrow": _arrow}
