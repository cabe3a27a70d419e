"""Several labels per row, given as sets or as an indicator matrix, read into sparse arrays of 0 and 1."""

import os
from collections.abc import Mapping, Sequence, Set
from itertools import chain, islice
from typing import Any

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError, option, shown
from fourfold._inputs.classes import PAIRS, Classes, in_order, key_of, refuse_case_twins, refuse_undeclared
from fourfold._inputs.columns import MOST_LABELS, Labels, Wanted
from fourfold._inputs.kinds import column_of
from fourfold._inputs.polarity import Declared
from fourfold._inputs.sequences import as_array
from fourfold._inputs.series import library_of, type_name

_COLLECTIONS = (Set, list, tuple, np.ndarray)
_PROBE = 64
YES_AND_NO = frozenset(key for pair in PAIRS for key in pair)


def width_of(source: Any) -> int:
    """The number of columns of a matrix or a frame; 1 for anything else."""
    if isinstance(source, list | tuple):
        return len(source[0]) if source and _is_collection(source[0]) else 1
    shape: Sequence[int] = getattr(source, "shape", ())
    return int(shape[1]) if len(shape) == 2 else 1


def _is_collection(item: object) -> bool:
    return isinstance(item, _COLLECTIONS) and getattr(item, "ndim", 1) == 1


def _rows(source: Any, most: int | None = None) -> Sequence[Any]:
    """The items of a list, or of a column that may hold collections; none for anything else."""
    if isinstance(source, list | tuple):
        return source[:most]
    if type(source) is np.ndarray and source.dtype.kind != "O":
        return ()
    kind = type_name(source)
    if len(getattr(source, "shape", "1")) != 1 or not (kind == "object" or "list" in kind or kind.startswith("array")):
        return ()
    some = source.head(most) if most and hasattr(source, "head") else source[:most]
    found: Sequence[Any] = next(
        getattr(some, way) for way in ("to_pylist", "to_list", "tolist") if hasattr(some, way)
    )()
    return found


def are_sets(source: Any) -> bool:
    """Lists of one length are rows of a matrix, unless they hold words other than those for yes and no."""
    first = next(filter(_is_collection, _rows(source, _PROBE)), None)
    if first is None:
        return False
    rows = _rows(source)
    if isinstance(first, Set) or not all(map(_is_collection, rows)) or len(set(map(len, rows))) > 1 or not len(first):
        return True
    if len(first) == 1:
        return not isinstance(source, list | tuple)
    items = islice(chain.from_iterable(rows), 1000)
    return any(isinstance(item, str) and key_of(item) not in YES_AND_NO for item in items)


def unpacked(source: Any) -> Any:
    """A column that holds a list in each row as a list of those; anything else as it is."""
    return _rows(source) if any(map(_is_collection, _rows(source, _PROBE))) else source


def column_of_sets(data: Any, name: Any) -> Any:
    """A column of a frame in memory, as it is; None where there is none."""
    if isinstance(data, str | os.PathLike) or not isinstance(name, str | int):
        return None
    if isinstance(data, Mapping):
        return data.get(name)
    eager = library_of(data) in ("pandas", "polars", "pyarrow") and hasattr(type(data), "shape")
    return data[name] if eager and name in list(getattr(data, "column_names", getattr(data, "columns", ()))) else None


def read_sets(sources: Sequence[Any], roles: Sequence[str], declared: Declared) -> tuple[list[str], list[Any], Array]:
    """The labels, each source's sparse array, and which rows are missing in any. An empty set is not missing."""
    from scipy.sparse import csr_array

    read = [_flattened(source, role, declared) for source, role in zip(sources, roles, strict=True)]
    columns = [column for column, _, _ in read if column is not None]
    if len({len(missing) for _, _, missing in read}) > 1:
        sizes = " and ".join(f"{len(missing):,}" for _, _, missing in read)
        raise InputError(f"The truth and {option('predicted')} have {sizes} rows. All columns need the same length.")
    refuse_case_twins(columns, declared.names, f", or declare the label with {option('labels')}")
    names = {key: name for column in reversed(columns) for key, name in column.names.items()} | dict(declared.names)
    keys = declared.labels or in_order(names)
    refuse_undeclared(columns, keys)
    if not 0 < len(keys) <= MOST_LABELS:
        fix = f"at most {MOST_LABELS:,} can be evaluated" if keys else f"declare them with {option('labels')}"
        raise InputError(f"The rows hold {len(keys):,} different labels: {fix}.")
    marks = []
    for column, row, missing in read:
        label = row if column is None else column.coded({key: k for k, key in enumerate(keys)})
        found = csr_array((np.ones(len(row), bool), (row, label)), shape=(len(missing), len(keys)))
        marks.append(found.astype(np.uint8))
    return [names[key] for key in keys], marks, np.any([missing for _, _, missing in read], axis=0)


def _flattened(source: Any, role: str, declared: Declared) -> tuple[Classes | None, Array, Array]:
    """All labels of all rows as one column, the row of each, and the rows that are missing."""
    rows = _rows(source)
    missing = ~np.fromiter(map(_is_collection, rows), bool, len(rows))
    stray = next(
        (k for k in np.flatnonzero(missing).tolist() if rows[k] is not None and str(rows[k]) not in ("nan", "<NA>")),
        None,
    )
    if stray is not None or not len(rows):
        found = "" if stray is None else f", but has {shown(rows[stray])} (position {stray})"
        raise InputError(f"With sets of labels, {option(role)} needs a set or a list of labels in every row{found}.")
    rows = [() if absent else each for each, absent in zip(rows, missing.tolist(), strict=True)]
    row, items = np.repeat(np.arange(len(rows)), [*map(len, rows)]), [*chain.from_iterable(rows)]
    if not items:
        return None, row, missing
    values = as_array(items, role)
    if values.array.ndim != 1:
        raise InputError(f"{option(role)} needs plain labels in each row's set, but has {shown(items[0])}.")
    column = column_of(values, Wanted(role, "labels", items), role, lambda at: f"position {row[at]}", "raise")
    assert isinstance(column, Labels)
    for code in np.unique(column.codes).tolist():
        if column.values[code] is None or not str(column.values[code]).strip():
            raise InputError(
                f"{shown(role)} has an empty label at {column.place(code)}. For no label, give an empty set."
            )
    classes = Classes.of(column, Design(len(row)), declared.names)
    if set(classes.cases) <= YES_AND_NO:
        _refuse_broken_matrix([each for each in rows if len(each) and not isinstance(each, Set)], role)
    return classes, row, missing


def _refuse_broken_matrix(lists: Sequence[Any], role: str) -> None:
    """Rows of 0 and 1, one of them short or missing, must not pass for sets of the labels 0 and 1."""
    lengths = set(map(len, lists))
    if lengths == {2} or any(len(set(each)) < len(each) for each in lists):
        raise InputError(
            f"{option(role)} looks like an indicator matrix, but the rows are not all there or not all of one length. "
            "Give every row a value for each label, or give each row's labels as a set."
        )


def read_indicators(source: Any, role: str) -> Any:
    """A matrix that holds only 0 and 1 as a sparse array; None for anything else, and for named columns."""
    from scipy.sparse import csr_array, issparse

    if bool(issparse(source)) and source.ndim == 2:
        marks = csr_array(source, copy=True)
        marks.sum_duplicates()
        marks.eliminate_zeros()
        if len(bad := np.flatnonzero(marks.data != 1)):
            place = f"row {marks.indptr.searchsorted(bad[0], 'right') - 1}, column {marks.indices[bad[0]]}"
            raise InputError(f"{shown(role)} holds {marks.data[bad[0]]} at {place}. An indicator matrix holds 0 and 1.")
        return marks.astype(np.uint8)
    if isinstance(source, Mapping) or hasattr(source, "columns"):
        return None
    array, missing, _ = as_array(source, role)
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biuf" or missing is not None:
        return None
    ones = array == 1
    if np.count_nonzero(ones) != np.count_nonzero(array):
        return None
    columns = np.flatnonzero(ones) % array.shape[1]
    starts = np.append(0, np.count_nonzero(ones, axis=1).cumsum())
    return csr_array((np.ones(len(columns), np.uint8), columns, starts), shape=array.shape)


def columns_of(source: Any, role: str) -> list[Any]:
    array, missing, _ = as_array(source, role)
    if array.ndim != 2:
        raise InputError(f"The truth has a column for each label, but {option(role)} has the shape {array.shape}.")
    return list((array if missing is None else np.ma.masked_array(array, missing)).T)
