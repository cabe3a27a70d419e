"""Numbers such as 1,250 in rows that are copied.

Other cells and the separator tell whether that has decimals or thousands, and the copy may lack them.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from fourfold._inputs.text import BadNumber, Commas, is_missing_text, parse_numbers

# DuckDB runs it too.
DOUBTFUL = "([^0-9.,]*[1-9][0-9]{0,2})([.,])([0-9]{3})([^0-9.,]*)"
_DOUBTFUL = re.compile(DOUBTFUL)


class Texts(NamedTuple):
    """A column's distinct texts. Of those that are not doubtful, one of each shape is enough."""

    source: Collection[str]
    copied: Collection[str]


def respellings(
    columns: Mapping[int, Texts], before: Commas, after: Commas, stored: Callable[[str], object]
) -> dict[int, dict[str, str]]:
    """By column, a sure spelling for each doubtful text; or nothing, if the copy reads as the source does.

    `before` and `after` are what each file shows of decimal commas, and `stored` what the copy makes of a text.
    """
    sure, misread = {}, False
    for at, (source, copied) in columns.items():
        doubtful = [*filter(_DOUBTFUL.fullmatch, copied)]
        if doubtful and (meant := _read(source, before, str)):
            found = _read(copied, after, stored)
            misread |= any(found.get(text) != meant[text] for text in doubtful)
            sure[at] = doubtful, meant
    # All columns or none, since a sure spelling in one bears on how the others are read.
    return {at: _sure(*each) for at, each in sure.items()} if misread else {}


def _read(texts: Collection[str], commas: Commas, stored: Callable[[str], object]) -> dict[str, float]:
    """Nothing, where they are no column of numbers."""
    present = [text for text in texts if not is_missing_text(text)]
    try:
        return dict(zip(present, parse_numbers([*map(stored, present)], "bound", commas)[0].tolist(), strict=True))
    except BadNumber:
        return {}


def _sure(doubtful: list[str], meant: Mapping[str, float]) -> dict[str, str]:
    """1,2500 for decimals, and 1250 for thousands."""
    longer = {text: _DOUBTFUL.sub(r"\1\2\g<3>0\4", text) for text in doubtful}
    as_decimals = _read([*longer.values()], "unknown", str)
    return {
        text: each if as_decimals[each] == meant[text] else _DOUBTFUL.sub(r"\1\3\4", text)
        for text, each in longer.items()
    }
