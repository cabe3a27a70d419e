"""The two forms that an opened file takes: cells in memory, or a query that DuckDB streams."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

from fourfold._core.errors import InputError, option
from fourfold._inputs.files.engine import Engine, first_line
from fourfold._inputs.files.source import Source
from fourfold._inputs.text import Commas

T = TypeVar("T")
INTEGERS = "U?(TINY|SMALL|BIG)INT|U?INTEGER"
"""A pattern for DuckDB's integer types of up to 64 bits."""


@dataclass(frozen=True, slots=True)
class Grid:
    """A workbook's sheet or a small text file. It needs no DuckDB, which takes longer to load than it to read."""

    names: list[str]
    rows: list[list[Any]]
    """The data rows, each as long as `names`. An empty cell is ""."""
    place: Callable[[int, int], str]
    """Where a row and column are, for a message."""
    commas: Commas = "unknown"
    separator: str = ","


def as_typed(cell: Any) -> Any:
    """A workbook stores every number as a float; 7 was typed as 7."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 2**53 else cell


class Streamed(ABC):
    """A file that DuckDB reads."""

    names: list[str]
    types: list[str]
    """DuckDB's name for the type of each column."""
    halves: Collection[int] = ()
    """The columns of 16-bit floats, which DuckDB widens to FLOAT."""
    commas: Commas = "unknown"
    separator: str = ","
    has_empty_rows = False
    """Whether the format can have rows of nothing but separators, which are not data."""
    is_text = True
    """Whether every pass over the file has to parse all of it again."""

    def __init__(self, source: Source, memory_limit: str | None) -> None:
        self.source = source
        self.engine = Engine(memory_limit)

    @abstractmethod
    def select(self) -> str:
        """A query for all rows in the file's order, with the columns c0, c1, ..."""

    def row_count(self) -> int:
        """About how many rows there are. For text, the first megabyte tells how long one is."""
        with self.source.reading():
            start = self.source.start(1 << 20)
            ends = max(start.count(b"\n"), start.count(b"\r"), start.count(b"}"), 1)
            return self.source.path.stat().st_size * ends // max(len(start), 1)

    @abstractmethod
    def place(self, row: int, column: int) -> str:
        """Where a data row is, for a message."""

    def attempt(self, work: Callable[[], T]) -> T:
        """The outcome of queries on the file, which are run again if the file had to be mended."""
        import duckdb

        while True:
            try:
                return work()
            except duckdb.OutOfMemoryException as error:
                raise InputError(
                    f"Reading {self.source.name} needs more memory. Raise {option('memory_limit')}."
                ) from error
            except (duckdb.Error, UnicodeError) as error:
                self.recover(error)

    def recover(self, error: Exception) -> None:
        """Makes the file readable after this error of DuckDB's, or refuses it."""
        raise InputError(f"Cannot read {self.source.name}: {first_line(error)}.") from error
