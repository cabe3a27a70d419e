"""Lists, arrays, tensors and series as checked columns."""

import os
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from fourfold._core.arrays import Array, in_parallel
from fourfold._core.errors import InputError, option, shown
from fourfold._inputs.columns import Columns, FileOptions, Wanted
from fourfold._inputs.fused import first_position, tallied
from fourfold._inputs.kinds import Place, as_objects, column_of
from fourfold._inputs.series import Values, column_at, library_of, series_values, type_name


def read_sequences(
    wanted: Sequence[Wanted], options: FileOptions, names: Sequence[str] | None = None, *, tally: bool = False
) -> Columns:
    """Reads each `Wanted.source` that is not None as a sequence. With `tally`, labels alone may be added up."""
    given = [at for at, each in enumerate(wanted) if each.source is not None or not each.optional]
    asked, called = [wanted[at] for at in given], [names[at] if names else _name(wanted[at]) for at in given]
    rows = sum(map(_rows_to_encode, asked))
    values = in_parallel(lambda pair: _one_column(*pair), list(zip(asked, called, strict=True)), rows)
    for name, each in zip(called, values, strict=True):
        if len(each.array) != len(values[0].array):
            raise InputError(
                f"{shown(called[0])} has {len(values[0].array):,} rows, but {shown(name)} has {len(each.array):,}."
                " Rows are paired by position, so all columns need the same length."
            )
        if not len(each.array):
            raise InputError(f"{shown(name)} has no rows.")
    check_order(wanted)
    places: list[Place] = ["position {}".format] * len(values)
    repeats = None
    if tally and all(each.kind == "labels" for each in asked) and (found := tallied(values)):
        places = [*map(first_position, values, found[0])]
        values, repeats = found
    columns = dict(
        zip(given, map(partial(column_of, censored=options.censored), values, asked, called, places), strict=True)
    )
    return Columns([columns.get(at) for at in range(len(wanted))], repeats)


def as_array(source: Any, role: str) -> Values:
    """A sequence of any shape, or a whole data frame, as an array, with no value changed on the way."""
    if type(source) is np.ndarray:
        values = Values(source)
    elif isinstance(source, list | tuple):
        values = Values(_from_list(source))
    elif isinstance(source, range):
        values = Values(_from_list(list(source)))
    elif isinstance(source, np.ma.MaskedArray):
        values = Values(np.asarray(source.data), np.ma.getmaskarray(source))
    elif library := library_of(source):
        values = _from_library(source, library, role)
    else:
        values = Values(_from_other(source, role))
    if not values.array.dtype.isnative:
        return values._replace(array=values.array.astype(values.array.dtype.newbyteorder("=")))
    return values


def check_order(wanted: Sequence[Wanted]) -> None:
    """Refuses pandas objects that pandas would pair by label in another way than by position."""
    indexed = [
        (each, index)
        for each in wanted
        if hasattr(index := getattr(each.source, "index", None), "equals") and index is not None
    ]
    for at, (one, left) in enumerate(indexed):
        for other, right in indexed[:at]:
            if not left.equals(right) and left.value_counts().to_dict() == right.value_counts().to_dict():
                raise InputError(
                    f"{shown(_name(other))} and {shown(_name(one))} have the same index labels in a different order."
                    " To pair rows by label, use .sort_index() on both; to pair them by position, use .to_numpy()."
                )


def _rows_to_encode(wanted: Wanted) -> int:
    """The length of a series of text, which its library encodes without holding Python's lock; else 0."""
    source: Any = wanted.source
    return len(source) if library_of(source) and "str" in type_name(source) and hasattr(source, "__len__") else 0


def _name(wanted: Wanted) -> str:
    name = getattr(wanted.source, "name", None)
    return name if isinstance(name, str) and name else wanted.role


def _one_column(wanted: Wanted, name: str) -> Values:
    values = as_array(wanted.source, wanted.role)
    shape = values.array.shape
    if len(shape) == 1:
        return values
    if shape[1:] == (1,):
        return Values(values.array[:, 0], None if values.missing is None else values.missing[:, 0], values.dictionary)
    if not shape:
        raise _not_a_sequence(wanted.source, wanted.role)
    fix = " For the probabilities of two classes, pass the positive one's: [:, 1]." * (
        shape[1:] == (2,) and wanted.role == "score"
    )
    raise InputError(f"{shown(name)} needs one value per row, but has the shape {shape}.{fix}")


def _from_list(items: Sequence[Any]) -> Array:
    first = type(items[0]) if items else None
    if first is int:
        with suppress(TypeError, ValueError):
            return np.frombuffer(bytes(items), np.uint8)
    kinds = {str} if first is str else set(map(type, items))
    if len(kinds) == 1 and first and (first in (int, float, bool) or issubclass(first, np.number | np.bool_)):
        with suppress(OverflowError):
            return np.array(items, np.int64 if first is int else first)
    if kinds and kinds <= {list, tuple, np.ndarray}:
        with suppress(TypeError, ValueError):
            if len(set(map(len, items))) == 1:
                flat = _from_list([item for row in items for item in row])
                return flat.reshape(len(items), len(items[0]), *flat.shape[1:])
    if len(kinds) == 1 and hasattr(first, "detach") and all(item.ndim == 0 for item in items):
        return np.array([_from_other(item, "") for item in items])
    return np.fromiter(items, object, len(items))


def _from_library(source: Any, library: str, role: str) -> Values:
    if not hasattr(source, "__len__") or not (hasattr(source, "shape") or hasattr(source, "null_count")):
        raise _not_a_sequence(source, role)
    if len(getattr(source, "shape", ())) < 2:
        return series_values(source, library)
    parts = [series_values(column_at(source, library, at), library) for at in range(source.shape[1])]
    if len(parts) == 1:
        return Values(
            parts[0].array[:, None],
            None if parts[0].missing is None else parts[0].missing[:, None],
            parts[0].dictionary,
        )
    if not parts:
        raise _not_a_sequence(source, role)
    alike = len({part.array.dtype for part in parts}) == 1 and all(
        p.missing is None and p.dictionary is None for p in parts
    )
    return Values(np.column_stack([part.array if alike else as_objects(part) for part in parts]))


def _from_other(source: Any, role: str) -> Array:
    if isinstance(source, str | os.PathLike):
        raise InputError(
            f"{option(role)} is the text {shown(str(source))}. To name a column, pass its table or file as"
            f" {option('data')}. Otherwise give one value per row."
        )
    if hasattr(source, "detach"):
        tensor = source.detach().cpu()
        return np.asarray((tensor.float() if "bfloat" in str(tensor.dtype) else tensor).numpy())
    if hasattr(source, "toarray"):
        return np.asarray(source.toarray())
    if hasattr(source, "__array__"):
        return np.asarray(source)
    if isinstance(source, Mapping | Set | bytes) or not (hasattr(source, "__len__") and hasattr(source, "__iter__")):
        raise _not_a_sequence(source, role)
    return _from_list(list(source))


def _not_a_sequence(source: object, role: str) -> InputError:
    given = "None" if source is None else f"of type {type(source).__name__}"
    return InputError(f"{option(role)} is {given}. Give a list, an array or a series, with one value per row.")
