"""An array of values as the kind of column that is wanted: labels, numbers or ids."""

from collections.abc import Callable
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np

from fourfold._core.arrays import BLOCK, Array, in_blocks
from fourfold._core.errors import InputError, shown
from fourfold._inputs.codes import TooMany, all_plain, code_type, encode, encode_objects, number_ids, plain
from fourfold._inputs.columns import Censored, Column, Keys, Labels, Numbers, Wanted, too_many
from fourfold._inputs.series import Values
from fourfold._inputs.text import BadNumber, Commas, are_clean_ids, id_text, parse_numbers, widest_limits

Place = Callable[[int], str]
_NUMERIC = "biuf"


def column_of(
    values: Values, wanted: Wanted, name: str, place: Place, censored: str, commas: Commas = "unknown"
) -> Column:
    """The kind of column that is wanted, from one-dimensional values of at least one row."""
    if values.array.dtype.kind in "cV":
        raise InputError(f"{shown(name)} holds {values.array.dtype} values. Give real numbers or text.")
    try:
        if wanted.kind == "labels":
            return _labels(values, name, place)
        return _keys(values, name, place) if wanted.kind == "keys" else _numbers(values, name, place, censored, commas)
    except TooMany as error:
        raise too_many(wanted.role, name, error.args[0]) from None
    except TypeError:
        for row, item in enumerate(as_objects(values)):
            try:
                hash(item), plain(item)
            except TypeError:
                raise InputError(
                    f"{shown(name)} needs one value per row, but has {shown(item)} ({place(row)})."
                ) from None
        raise


def as_objects(values: Values) -> Array:
    if values.dictionary is not None:
        return np.fromiter([*values.dictionary, None], object)[values.array]
    objects = values.array.astype(object)
    return objects if values.missing is None else np.where(values.missing, np.array(None), objects)


def _labels(values: Values, name: str, place: Place) -> Labels:
    array, missing, dictionary = values
    missing = _if_any(missing)
    if missing is not None:
        # What lies under a mask is no class.
        array = np.where(missing, array[missing.argmin()], array)
    codes, distinct = encode(array)
    if dictionary is not None:
        distinct = [None if code < 0 else plain(dictionary[code]) for code in distinct]
    if missing is not None:
        codes = codes.astype(code_type(len(distinct) + 1))
        codes[missing] = len(distinct)
        distinct = [*distinct, None]
    return Labels(name, codes, distinct, lambda code: place(int((codes == code).argmax())))


def _numbers(values: Values, name: str, place: Place, censored: str, commas: Commas) -> Numbers:
    array, missing, dictionary = values
    limits = []
    if dictionary is None and array.dtype.kind == "O" and missing is None:
        array, missing = _numbers_among_none(array)
    if dictionary is not None or array.dtype.kind not in _NUMERIC:
        codes, distinct = _used(values)
        try:
            numbers, absent = parse_numbers(distinct, censored, commas)
        except BadNumber as error:
            raise error.refusal(name, place(int((codes == distinct.index(error.text)).argmax()))) from None
        array, missing = numbers[codes], absent[codes]
        for at, end in widest_limits(distinct, numbers) if censored == "bound" else ():
            limits.append(Censored(distinct[at], place(int((codes == at).argmax())), (float(numbers[at]), end)))
    if array.dtype.kind == "b":
        array = array.view(np.uint8)
    array = np.ascontiguousarray(array, np.float64 if array.itemsize > 8 else None)
    return Numbers(name, array, _with_nan(array, missing), place, limits)


def _numbers_among_none(objects: Array) -> tuple[Array, Array | None]:
    """A shortcut for objects that are all numbers of one type, or None."""
    items = objects.tolist()
    kinds = set(map(type, items))
    rest = kinds - {type(None)}
    if rest == {int, float} or (
        len(rest) == 1 and issubclass(next(iter(rest)), int | float | np.integer | np.floating)
    ):
        missing = np.equal(objects, np.array(None)) if kinds != rest else None
        with suppress(OverflowError):
            filled = objects if missing is None else np.where(missing, 0, objects)
            array: Array = filled.astype(float if len(rest) == 2 else next(iter(rest)))
            # NaN among integers must not cost them their last digits.
            if len(rest) == 1 or not (np.abs(array) >= 2**53).any():
                return array, missing
    return objects, None


def _keys(values: Values, name: str, place: Place) -> Keys:
    array, missing, dictionary = values
    if dictionary is None and array.dtype.kind in _NUMERIC:
        missing = _with_nan(array, missing)
        if missing is not None:
            array = np.where(missing, array[missing.argmin()], array)
        return Keys(name, *number_ids(array), missing, place)
    codes, distinct = _used(values)
    if are_clean_ids([each for each in distinct if each is not None]):
        absent = [at for at, each in enumerate(distinct) if each is None]
        return Keys(name, codes, len(distinct), np.isin(codes, absent) if absent else None, place)
    ids: dict[object, int] = {None: 0}
    merged = np.array([0 if each is None else ids.setdefault(id_text(each), len(ids)) for each in distinct])[codes]
    return Keys(name, merged, len(ids), _if_any(merged == 0), place)


def _used(values: Values) -> tuple[Array, list[Any]]:
    """Codes for any number of distinct values, each of which occurs."""
    if values.dictionary is None:
        dates = values.array.dtype.kind in "mM"
        array = np.fromiter(values.array, object) if dates else values.array
        codes, distinct = encode_objects(array if values.missing is None else as_objects(values._replace(array=array)))
        return codes, list(distinct)
    used = np.zeros(len(values.dictionary) + 1, bool)
    used[values.array] = True
    entries = [*values.dictionary, None]
    return (used.cumsum() - 1)[values.array], all_plain([*compress(entries, used.tolist())])


def _with_nan(array: Array, missing: Array | None) -> Array | None:
    if array.dtype.kind == "f" and any(
        low != low for low in in_blocks(lambda rows: array[rows].min(), len(array), 8 * BLOCK)
    ):
        return np.isnan(array) if missing is None else np.isnan(array) | missing
    return _if_any(missing)


def _if_any(missing: Array | None) -> Array | None:
    return missing if missing is not None and missing.any() else None
