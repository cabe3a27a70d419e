"""Numbers such as 1,250 in rows that are copied.

Other cells and the separator tell whether that has decimals or thousands, and the copy may lack them.
"""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from fourfold._core.errors import InputError, shown
from fourfold._inputs.text import BadNumber, Commas, is_missing_text, parse_numbers

# DuckDB runs it too.
DOUBTFUL = "([^0-9.,]*[1-9][0-9]{0,2})([.,])([0-9]{3})([^0-9.,]*)"
_DOUBTFUL = re.compile(DOUBTFUL)
Cell = str | float


class Cells(NamedTuple):
    """A column's distinct texts and floats. Of texts that are not doubtful, one of each shape is enough."""

    name: str
    source: Collection[Cell]
    copied: Collection[Cell]


def respellings(
    columns: Mapping[int, Cells], before: Commas, after: Commas, stored: Callable[[Cell], Cell]
) -> dict[int, dict[Cell, str]]:
    """By column, a sure spelling for each doubtful cell; or nothing, if the copy reads as the source does.

    `before` and `after` are what each file shows of decimal commas, and `stored` what the copy makes of a cell.
    """
    sure, misread = {}, False
    for at, (name, source, copied) in columns.items():
        texts = (cell for cell in copied if _is_text(cell) or _is_text(stored(cell)))
        if not (doubtful := [cell for cell in texts if _DOUBTFUL.fullmatch(str(cell))]):
            continue
        meant, found = _read(source, before), _read(copied, after, stored)
        if isinstance(meant, dict):
            misread |= isinstance(found, BadNumber) or any(found[cell] != meant[cell] for cell in doubtful)
            sure[at] = doubtful, meant
        elif meant.ambiguous and isinstance(found, dict) and (typed := [*filter(_is_text, doubtful)]):
            cell = min(typed)
            raise InputError(
                f"{shown(meant.text)} in {shown(name)} {meant.why} The new file would have {shown(cell)} as"
                f" {found[cell]:g}, with no sign of that doubt."
            )
    # All columns or none, since a sure spelling in one bears on how the others are read.
    return {at: _sure(*each) for at, each in sure.items()} if misread else {}


def _is_text(cell: Cell) -> bool:
    return isinstance(cell, str)


def _read(
    cells: Collection[Cell], commas: Commas, stored: Callable[[Cell], Cell] = lambda cell: cell
) -> dict[Cell, float] | BadNumber:
    present = sorted((cell for cell in cells if not is_missing_text(cell)), key=str)
    try:
        return dict(zip(present, parse_numbers([*map(stored, present)], "bound", commas)[0].tolist(), strict=True))
    except BadNumber as error:
        return error


def _sure(doubtful: list[Cell], meant: Mapping[Cell, float]) -> dict[Cell, str]:
    """1,2500 for decimals, and 1250 for thousands."""
    sure = {}
    for cell in doubtful:
        longer = _DOUBTFUL.sub(r"\1\2\g<3>0\4", str(cell))
        has_decimals = parse_numbers([longer], "bound")[0][0] == meant[cell]
        sure[cell] = longer if has_decimals else _DOUBTFUL.sub(r"\1\3\4", str(cell))
    return sure
