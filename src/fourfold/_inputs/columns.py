"""Checked columns: what every reader of sequences, frames and files hands over."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from fourfold._core.arrays import Array
from fourfold._core.design import Design
from fourfold._core.errors import InputError, listed, option, shown

if TYPE_CHECKING:
    from fourfold._inputs.engines.survey import Surveyed

# More distinct values than this in a column of classes or groups means that it holds ids or scores.
MOST_LABELS = 5_000


@dataclass(frozen=True, slots=True)
class Labels:
    """A column of classes or groups, as one code per row."""

    name: str
    """The column's name in its table; for a bare sequence its own name if it has one, else the option's."""
    codes: Array
    """Positions in `values`: uint8 where they fit, else a wider integer type. Never written to."""
    values: Sequence[object]
    """Python's own str, int, float or bool, as typed; None is missing. Some may be unused, or mean the same."""
    place: Callable[[int], str]
    """Where a code first occurs, for a message: "line 7", "cell B202", "position 3". May be slow."""


class Censored(NamedTuple):
    """A laboratory value such as "<5"."""

    text: str
    place: str
    ends: tuple[float, float]
    """The number that stands for it, and the infinity up to which it may really lie."""


@dataclass(frozen=True, slots=True)
class Numbers:
    """A column of scores, weights or counts."""

    name: str
    values: Array
    """Floats or integers in the column's own precision. Never written to. Missing rows hold anything."""
    missing: Array | None
    """True on the rows that are missing, NaN included; None when there is none."""
    place: Callable[[int], str]
    """Where a row is, for a message. May be slow."""
    censored: Sequence[Censored] = ()
    """On each side, the one that leaves the most open."""


@dataclass(frozen=True, slots=True)
class Keys:
    """A column that only tells which rows belong together, such as a patient's id. It may have any number of values."""

    name: str
    codes: Array
    """Integers from 0 to below `size`, equal where the ids are. Missing rows hold any such code."""
    size: int
    """At most a small multiple of the number of rows. Some codes may be unused."""
    missing: Array | None
    place: Callable[[int], str]
    """Where a row is, for a message. May be slow."""


Column = Labels | Numbers | Keys
Kind = Literal["labels", "numbers", "keys"]


@dataclass(frozen=True, slots=True)
class Wanted:
    """One column that an option asks for."""

    role: str
    """The option: "truth", "predicted", "score", "count", "weight", "cluster" or "by"."""
    kind: Kind
    source: object
    """With `data`, the column's name, or None for the conventional one. Without `data`, the sequence itself."""
    optional: bool = False
    """Whether a table may lack this column."""


@dataclass(frozen=True, slots=True)
class FileOptions:
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    censored: Literal["raise", "bound"] = "raise"
    memory_limit: str | None = None
    declared: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """By role, the labels that the user named. In such a column they are classes, even a word such as N/A."""


@dataclass(frozen=True, slots=True)
class Columns:
    """The answer to a list of `Wanted`, in its order. All columns have one length, of at least one row."""

    columns: Sequence[Column | None]
    """None for an optional column that is not there."""
    repeats: Array | None = None
    """When only labels were wanted, a reader may tally them: how many of the source's rows each row here stands for."""
    files: tuple[Path, ...] = field(default=())
    """The files that were read, which no output may replace."""
    tallied: tuple[Design, Array | None] | None = None
    """Where counts, weights and clusters are added up already: the design, and a mask of any rows that count for
    nothing. Their columns then only tell which rows are missing."""
    remote: "Surveyed | None" = None
    """Where the scores are still in an engine: the way to them."""


def too_many(role: str, name: str, examples: Sequence[object]) -> InputError:
    """The refusal of a column of labels with more than MOST_LABELS distinct values."""
    fix = "It looks like an id column. Name a column of " + ("groups." if role == "by" else "classes.")
    if role != "by" and any(re.fullmatch(r"\s*-?\d*[.,]\d*[1-9].*", str(each)) for each in examples):
        fix = (
            f"These look like scores: pass them as {option('score')}."
            if role == "predicted"
            else "These look like measurements, not classes."
        )
    return InputError(f"{shown(name)} has more than {MOST_LABELS:,} different values ({listed(examples, 3)}). {fix}")
