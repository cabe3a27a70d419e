"""Long arrays as small codes and their distinct values."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import count, islice
from typing import Any

import numpy as np

from fourfold._core.arrays import BLOCK, Array, blocks, ends, in_blocks
from fourfold._inputs.columns import MOST_LABELS

Coded = tuple[Array, Sequence[Any]]
# Up to this span, integers are their own codes, at the price of some unused ones.
_WIDEST_RANGE = 1024
# Up to this many values, comparing a block with each is faster than sorting it.
_FEW = 12
_PROBE = 64


class TooMany(Exception):
    """More than MOST_LABELS distinct values. Its argument holds some of them."""


def encode(array: Array) -> Coded:
    """Codes and plain values for a column of few distinct values."""
    kind = array.dtype.kind
    if kind == "b":
        return array.view(np.uint8), (False, True)
    if kind in "iu" and (found := _bytes(array) or _range(array)):
        return found
    if kind == "f" and (found := _whole_floats(array)):
        return found
    if kind == "T" or (kind == "O" and not _shares_objects(array)):
        return encode_objects(array, MOST_LABELS)
    return _merged(array)


def encode_objects(array: Array, most: int | None = None) -> Coded:
    """Codes and plain values by hashing each item, for any number of distinct values up to `most`."""
    seen: dict[object, int] = defaultdict(count().__next__)
    codes = np.empty(len(array), np.intp)
    values: list[object] = []
    # Each NaN is a key of its own, so the limit counts what the keys stand for.
    meant: dict[object, int] = defaultdict(count().__next__)
    for rows in blocks(len(array)):
        codes[rows] = np.fromiter(map(seen.__getitem__, array[rows].tolist()), np.intp, rows.stop - rows.start)
        fresh = all_plain([*islice(reversed(seen), len(seen) - len(values))][::-1])
        values += fresh
        if most is not None:
            [*map(meant.__getitem__, fresh)]
            if len(meant) > most:
                raise TooMany(list(meant)[:_PROBE])
    if most is None:
        return codes, values
    return np.array([meant[each] for each in values], code_type(len(meant))).take(codes), list(meant)


def number_ids(array: Array) -> tuple[Array, int]:
    """Codes, and a bound on them, for numeric ids of any number."""
    if array.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            whole = array.astype(np.int64)
        array = whole if (whole == array).all() else array
    if array.dtype.kind in "iu":
        low, high = ends(array)
        if int(high) - int(low) < 4 * len(array):
            return np.subtract(array, low, dtype=np.intp, casting="unsafe"), int(high) - int(low) + 1
    distinct, codes = np.unique(array, return_inverse=True)
    return codes, len(distinct)


def all_plain(values: list[Any]) -> list[Any]:
    return values if set(map(type, values)) <= {str, int, type(None)} else [*map(plain, values)]


def plain(value: Any) -> Any:
    """Python's own str, int, float or bool, or None for what is missing. A collection raises TypeError."""
    kind = type(value)
    if kind is str or kind is int or kind is bool or value is None:
        return value
    if kind is float:
        return value if value == value else None
    if kind.__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return None
    if isinstance(value, np.datetime64 | np.timedelta64):
        return None if np.isnat(value) else str(value)
    if isinstance(value, np.floating):
        return plain(float(value) if value.is_integer() else float(str(value)))
    if isinstance(value, Enum):
        return plain(value.value) if isinstance(value, int | str) else str(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, Decimal | Fraction):
        number = None if isinstance(value, Decimal) and value.is_nan() else float(value)
        return int(value) if number is not None and number.is_integer() and value == int(value) else number
    if getattr(value, "ndim", None) == 0 and not isinstance(value, np.void):
        return plain(value.item())
    if hasattr(value, "as_py"):
        return plain(value.as_py())
    if hasattr(value, "__len__") and not isinstance(value, str):
        raise TypeError(value)
    return next((base(value) for base in (int, float) if isinstance(value, base)), str(value))


def code_type(size: int) -> type[np.integer[Any]]:
    return np.uint8 if size <= 256 else np.uint16


def as_bytes(block: Array) -> tuple[Array, int] | None:
    """Integers as bytes, and the greatest of them; None unless all are from 0 to 255."""
    bits = int(np.bitwise_or.reduce(block))
    if not 0 <= bits <= 255:
        return None
    codes = block.view(np.uint8) if block.itemsize == 1 else block.astype(np.uint8)
    return codes, bits if bits < 2 else int(codes.max())


def _bytes(array: Array) -> Coded | None:
    """Integers from 0 to 255, checked and narrowed in one trip through memory."""
    if len(array) <= BLOCK or array.itemsize == 1:
        found = as_bytes(array)
        return found and (found[0], range(found[1] + 1))
    if as_bytes(array[:_PROBE]) is None:
        return None
    codes = np.empty(len(array), np.uint8)

    def narrow(rows: slice) -> int:
        if (found := as_bytes(array[rows])) is None:
            return 256
        codes[rows] = found[0]
        return found[1]

    greatest = max(in_blocks(narrow, len(array), 2 * BLOCK))
    return (codes, range(greatest + 1)) if greatest < 256 else None


def _range(array: Array) -> Coded | None:
    low, high = ends(array)
    if int(high) - int(low) >= _WIDEST_RANGE:
        return None
    codes = np.empty(len(array), code_type(int(high) - int(low) + 1))
    # Both sides wrap around alike in the narrow type, so their difference is exact.
    in_blocks(lambda rows: np.subtract(array[rows], low, codes[rows], dtype=codes.dtype, casting="unsafe"), len(array))
    return codes, range(int(low), int(high) + 1)


def _whole_floats(array: Array) -> Coded | None:
    codes = np.empty(len(array), np.uint8)

    def narrow(rows: slice) -> bool:
        codes[rows] = array[rows]
        return bool((codes[rows] == array[rows]).all())

    with np.errstate(invalid="ignore"):
        if (len(array) > BLOCK and not narrow(slice(_PROBE))) or not all(in_blocks(narrow, len(array))):
            return None
    return codes, [float(value) for value in range(int(codes.max()) + 1)]


def _shares_objects(array: Array) -> bool:
    """Whether a long array repeats the same few objects, so that their addresses can stand for them."""
    return len(array) > BLOCK and len(set(map(id, array[:: len(array) // 500]))) <= _FEW


def _merged(array: Array) -> Coded:
    """Encodes each block by itself, then gives all blocks the same codes."""

    def encode_block(rows: slice) -> Coded:
        block = array[rows]
        codes, places = _distinct(block)
        if len(places) > MOST_LABELS:
            if block.dtype.kind == "O":
                return encode_objects(block, MOST_LABELS)
            raise TooMany([plain(each) for each in block[places[:_PROBE]]])
        distinct = block[places]
        return codes, distinct.tolist() if block.dtype.kind in "iuU" else [plain(each) for each in distinct]

    parts = in_blocks(encode_block, len(array))
    if len(parts) == 1:
        return parts[0]
    seen: dict[object, int] = defaultdict(count().__next__)
    tables = []
    for _, values in parts:
        tables.append([*map(seen.__getitem__, values)])
        if len(seen) > MOST_LABELS:
            raise TooMany(list(seen)[:_PROBE])
    merged = np.empty(len(array), code_type(len(seen)))

    def translate(rows: slice) -> None:
        part = rows.start // BLOCK
        np.array(tables[part], merged.dtype).take(parts[part][0], out=merged[rows], mode="clip")

    in_blocks(translate, len(array))
    return merged, list(seen)


def _distinct(block: Array) -> tuple[Array, Array]:
    """Codes by the items' bytes, and a row for each code."""
    size = next(size for size in (8, 4, 2, 1) if block.itemsize % size == 0)
    memory = block.tobytes() if block.dtype.kind == "O" else np.ascontiguousarray(block).view(np.uint8).data
    words = np.frombuffer(memory, f"u{size}").reshape(len(block), -1)
    if words.shape[1] == 1:
        return _distinct_words(words[:, 0])
    # Wide items go by a hash of their words, and the outcome is checked.
    codes, places = _distinct_words(words @ np.cumprod(np.full(words.shape[1], 0x9E3779B97F4A7C15, np.uint64)))
    if (words[places].take(codes, axis=0) == words).all():
        return codes, places
    _, places, codes = np.unique(block, return_index=True, return_inverse=True)
    return codes.astype(code_type(len(places))), places


def _distinct_words(words: Array) -> tuple[Array, Array]:
    codes, left, places = np.zeros(len(words), np.uint8), np.ones(len(words), bool), [0]
    while len(places) <= _FEW:
        left &= words != words[places[-1]]
        following = int(left.argmax())
        if not left[following]:
            return codes, np.array(places)
        codes += left.view(np.uint8)
        places.append(following)
    distinct, inverse = np.unique(words, return_inverse=True)
    rows = np.empty(len(distinct), np.intp)
    rows[inverse] = np.arange(len(words))
    return inverse.astype(code_type(len(distinct))), rows
