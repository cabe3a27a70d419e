"""Columns of pandas, Polars and Arrow as NumPy arrays. A library is used only when its own object is given."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fourfold._core.arrays import Array
from fourfold._inputs.columns import MOST_LABELS


class Values(NamedTuple):
    array: Array
    missing: Array | None = None
    """Rows that are missing whatever `array` holds there. NaN and None in `array` are missing too."""
    dictionary: Sequence[Any] | Array | None = None
    """When given, `array` holds positions in it, and -1 for what is missing."""


def library_of(source: object) -> str:
    """ "pandas", "polars" or "pyarrow" for their objects and subclasses of them, else nothing."""
    homes = (kind.__module__.partition(".")[0] for kind in type(source).__mro__)
    return next((home for home in homes if home in _READERS), "")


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
    if dtype != pl.Enum and series.head(20_000).n_unique() > MOST_LABELS:
        # For ids, sorting is faster than building categories.
        text = series.cast(pl.String)
        ranks = text.rank("dense").cast(pl.Int64).fill_null(0).to_numpy() - 1
        rows = np.zeros(ranks.max() + 2, np.intp)
        rows[ranks] = np.arange(len(ranks))
        return Values(ranks, None, text.gather(rows[:-1]).to_list())
    if dtype != pl.Enum:
        # The first rows nearly always show every class, which saves a pass over the rest.
        for part in series.head(20_000), series:
            coded = series.cast(pl.Enum(part.unique(maintain_order=True).drop_nulls().cast(pl.String)), strict=False)
            if coded.null_count() == series.null_count():
                break
        series = coded
    codes = series.to_physical()
    codes = codes.cast(pl.Int32).fill_null(-1) if codes.null_count() else codes
    return Values(codes.to_numpy(), None, series.dtype.categories.to_list())


def _arrow(column: Any) -> Values:
    pa = sys.modules["pyarrow"]
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        if not column.null_count or pa.types.is_floating(kind):
            return Values(column.to_numpy(zero_copy_only=False))
        filled = column.fill_null(False if pa.types.is_boolean(kind) else 0)
        return Values(filled.to_numpy(zero_copy_only=False), column.is_null().to_numpy(zero_copy_only=False))
    if pa.types.is_nested(kind) or pa.types.is_null(kind) or isinstance(kind, pa.BaseExtensionType):
        return Values(np.fromiter(column.to_pylist(), object, len(column)))
    if pa.types.is_run_end_encoded(kind):
        return Values(np.fromiter(column.to_pylist(), object, len(column)))
    coded = column if pa.types.is_dictionary(kind) else column.dictionary_encode()
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    codes = coded.indices.cast(pa.int64()).fill_null(-1) if coded.indices.null_count else coded.indices
    return Values(codes.to_numpy(), None, coded.dictionary.to_pylist())


_READERS = {"pandas": _pandas, "polars": _polars, "pyarrow": _arrow}
