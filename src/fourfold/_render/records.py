"""Columns of values as CSV."""

from collections.abc import Mapping, Sequence
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@")
_BLOCK = 65_536


def csv_text(columns: Mapping[str, Sequence[Any] | Any]) -> str:
    """Full precision, with NaN and None left empty. Every line ends with a line break."""
    parts = [",".join(map(_field, columns)) + "\n"]
    for start in range(0, max(map(len, columns.values()), default=0), _BLOCK):
        fields = [_fields(column[start : start + _BLOCK]) for column in columns.values()]
        parts.append("\n".join(map(",".join, zip(*fields, strict=True))) + "\n")
    return "".join(parts)


def _fields(values: Any) -> list[str]:
    if getattr(getattr(values, "dtype", None), "kind", "O") not in "iuf":
        return list(map(_field, values))
    import numpy as np

    # Writing a float is the cost, and along a curve most columns stand still for many rows at a time.
    starts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
    distinct = values[starts]
    written = np.array(list(map(repr, distinct.tolist())), dtype=object)
    written[np.isnan(distinct)] = ""
    fields: list[str] = np.repeat(written, np.diff(starts, append=len(values))).tolist()
    return fields


def _field(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None or value != value else str(value)
    # A leading apostrophe makes a spreadsheet read the cell as text (OWASP, "CSV Injection").
    risky = value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_STARTS)
    words = "'" + value if risky and not _is_number(value) else value
    return '"' + words.replace('"', '""') + '"' if any(each in words for each in ',;"\n\r\t') else words


def _is_number(words: str) -> bool:
    return words[:1] in "+-" and words[1:].replace(".", "", 1).isdecimal()
