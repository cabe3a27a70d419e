"""Tables cut to the width of a sheet of paper, which cannot scroll."""

from dataclasses import dataclass
from unicodedata import east_asian_width

from fourfold._core.document import Cell, Table
from fourfold._core.errors import printable

_PADDING = 3
_WIDEST_NUMBER = 24
_NARROWEST_WORDS = 14


@dataclass(frozen=True, slots=True)
class Part:
    caption: str
    header: list[str]
    rows: list[list[Cell]]
    text_columns: int
    shares: list[float]
    """Each column's share of the line."""
    wraps: bool


def parts(table: Table, line: int) -> list[Part]:
    """The table for a line of this many characters: if need be in several parts, each with the first column."""
    header, rows = table.grid()
    if not header:
        return []
    natural, least = [], []
    for i, name in enumerate(header):
        body = max((_width(row[i].text) for row in rows), default=0)
        word = max(map(_width, name.split()), default=0)
        natural.append(max(body, _width(name)) + _PADDING)
        least.append(min(max(body, word), _NARROWEST_WORDS if i < table.text_columns else _WIDEST_NUMBER) + _PADDING)
    chosen = [[0]]
    for i in range(1, len(header)):
        if sum(least[each] for each in chosen[-1]) + least[i] > line:
            chosen.append([0])
        chosen[-1].append(i)
    found: list[Part] = []
    for columns in chosen:
        spare = line - sum(least[i] for i in columns)
        wanted = sum(natural[i] - least[i] for i in columns)
        granted = min(1, spare / wanted) if wanted else 1
        found.append(
            Part(
                f"{table.caption} (continued)" if found and table.caption else table.caption,
                [header[i] for i in columns],
                [[row[i] for i in columns] for row in rows],
                sum(i < table.text_columns for i in columns),
                [(least[i] + granted * (natural[i] - least[i])) / line for i in columns],
                granted < 1,
            )
        )
    return found


def filled(shares: list[float], width: float) -> list[float]:
    """Column widths that fill the line."""
    spare = (1 - sum(shares)) / len(shares)
    return [(share + spare) * width for share in shares]


def _width(words: str) -> int:
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in printable(words))
