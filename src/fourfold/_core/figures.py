"""What a figure shows, as a few hundred plain numbers that any drawing library could draw."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Axis:
    label: str
    low: float | None = None
    high: float | None = None
    """None leaves that end to the data."""
    percent: bool = False
    log: bool = False


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    """Empty for a series that the legend leaves out."""
    x: tuple[float, ...]
    y: tuple[float, ...]
    shape: Literal["line", "guide", "points", "bins"] = "line"
    """A guide is a grey line to compare with. Bins have one more x, their edges, than y."""
    look: int = 0
    """Series with the same look share a colour, a dash and a marker."""
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()
    """The interval of each y, if it has one."""


@dataclass(frozen=True, slots=True)
class Curves:
    x: Axis
    y: Axis
    series: tuple[Series, ...]


@dataclass(frozen=True, slots=True)
class Interval:
    label: str
    value: float
    low: float
    high: float
    text: str
    """The value as people read it."""
    section: str = ""
    look: int = 0


@dataclass(frozen=True, slots=True)
class Forest:
    axis: Axis
    rows: tuple[Interval, ...]
    guide: float | None = None


@dataclass(frozen=True, slots=True)
class Grid:
    """A confusion matrix: rows are actual, columns predicted."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    shades: tuple[tuple[float, ...], ...]
    """From 0 to 1."""
    texts: tuple[tuple[str, ...], ...]


Drawing = Curves | Forest | Grid


@dataclass(frozen=True, slots=True)
class Figure:
    title: str
    caption: str
    drawing: Drawing
