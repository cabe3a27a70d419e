"""The neutral document that a result turns itself into, and that every output format draws.

All strings are plain text, and may come from the user: each format escapes them in its own way.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from fourfold._core.figures import Figure

Tone = Literal["plain", "good", "bad", "unsure", "muted"]


@dataclass(frozen=True, slots=True)
class Bar:
    """An estimate and its interval as places between 0 and 1 on the metric's range."""

    low: float
    value: float
    high: float


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    value: float | None = None
    """The number behind the text, for spreadsheets. It is a rate when the text ends with %."""
    tone: Tone = "plain"
    bar: Bar | None = None


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[Cell, ...]
    """The first cell names the row."""
    details: tuple[str, ...] = ()
    """For a page to unfold and a workbook to list: a metric's meaning, and its formula with the numbers put in."""


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    text_columns: int = 1
    """This many columns at the start hold words and align left; the others align right."""
    role: str = ""
    """What the table is, for formats that treat some specially: "matrix", "metrics", ..."""

    def grid(self) -> tuple[list[str], list[list[Cell]]]:
        """The header and rows for a format that draws no bars: all as long, and without columns of bars alone."""
        width = max([len(self.header), *(len(row.cells) for row in self.rows)])
        header = [*self.header, *[""] * (width - len(self.header))]
        rows = [[*row.cells, *[Cell("")] * (width - len(row.cells))] for row in self.rows]
        kept = [
            i for i in range(width) if i < max(self.text_columns, 1) or header[i] or any(row[i].text for row in rows)
        ]
        return [header[i] for i in kept], [[row[i] for i in kept] for row in rows]


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Lines:
    """Lines whose breaks matter, such as a formula worked step by step."""

    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Notes:
    texts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Highlight:
    label: str
    value: str
    interval: str
    interval_name: str = ""


@dataclass(frozen=True, slots=True)
class Summary:
    """How a report opens: the result in plain words, and on a page its few main numbers in large type."""

    texts: tuple[str, ...]
    highlights: tuple[Highlight, ...] = ()


@dataclass(frozen=True, slots=True)
class Figures:
    figures: tuple[Figure, ...]


@dataclass(frozen=True, slots=True)
class References:
    """The works that the text cites as [1], [2], ..."""

    texts: tuple[str, ...]


Readings = tuple[tuple[str, ...], ...]
"""A text for each threshold (outer) and prevalence (inner). A level of length 1 serves every stop of its slider."""


@dataclass(frozen=True, slots=True)
class Trial:
    """One test, worked out ahead for every stop of the sliders."""

    name: str
    start: int
    """The threshold's first stop."""
    readings: Mapping[str, Readings]
    """By name: threshold, prevalence, each rate, and the counts people, positives, negatives, tp, fn, fp, tn."""


@dataclass(frozen=True, slots=True)
class Explorer:
    """Sliders for threshold and prevalence. Only a page shows them."""

    title: str
    caption: str
    trials: tuple[Trial, ...]
    start: int
    """The prevalence's first stop."""
    rates: tuple[tuple[str, str], ...]
    """The name and the label of each rate to show."""


Block = Heading | Paragraph | Lines | Table | Notes | Summary | Figures | References | Explorer


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
