"""CSV and other separated text."""

import csv
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fourfold._core.errors import InputError, option, shown
from fourfold._core.wording import plural
from fourfold._inputs.columns import FileOptions, Wanted
from fourfold._inputs.files.engine import exact_path, literal
from fourfold._inputs.files.source import Source
from fourfold._inputs.files.tables import Grid, Streamed
from fourfold._inputs.names import MOST_TITLE_ROWS, is_header, no_header
from fourfold._inputs.text import Commas, commas_in

LONGEST_LINE = 2_000_000
# From this many bytes on, DuckDB repays the time that it takes to load.
STREAMED_FROM = 500_000
_SEPARATORS = ",;\t|"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "bar": "|", "pipe": "|", "space": " "}
_CELLS_JUDGED = 500


@dataclass(frozen=True, slots=True)
class _Layout:
    path: Path
    separator: str
    titles: list[str]
    """The lines above the header."""
    names: list[str]
    padded: bool
    """Whether spaces stand between separators and quoted fields."""

    def rows(self) -> Generator[tuple[int, list[str]]]:
        """Each data row with the number of its first line. Refuses a row of the wrong length."""
        width = len(self.names)
        named = max((at + 1 for at, name in enumerate(self.names) if name.strip()), default=width)
        with _long_fields():
            lines = islice(_lines(self.path), len(self.titles), None)
            for line, fields in islice(_records(lines, self.separator, self.padded, len(self.titles) + 1), 1, None):
                if not (fields and fields[0].strip()) and not "".join(fields).strip():
                    continue
                if len(fields) != width:
                    if len(fields) < named or "".join(fields[width:]).strip():
                        raise self._ragged(line, fields)
                    fields = (fields + [""] * width)[:width]
                yield line, fields

    def _ragged(self, line: int, fields: list[str]) -> InputError:
        fix = "Complete the row, or remove it if it is no data."
        if len(fields) > len(self.names):
            fix = f"Put quotes around a value that holds {shown(self.separator)}."
        return InputError(
            f"The row on line {line} has {plural(len(fields), 'field')}, but the header has {len(self.names)}:"
            f" {shown(self.separator.join(fields))}. {fix}"
        )


def open_text(source: Source, wanted: Sequence[Wanted], options: FileOptions) -> Grid | Streamed:
    layout = _find_layout(source, wanted, options)
    rows = layout.rows()
    first = list(islice(rows, rows_judged(len(layout.names))))
    commas = commas_in((cell for _, fields in first for cell in fields), layout.separator)
    if first and layout.path.stat().st_size >= STREAMED_FROM:
        rows.close()
        return _LongText(source, layout, commas, options)
    first += rows
    lines = [line for line, _ in first]
    return Grid(layout.names, [row for _, row in first], lambda row, _: f"line {lines[row]}", commas, layout.separator)


def rows_judged(width: int) -> int:
    """How many of a file's first rows tell whether it has decimal commas."""
    return max(1, _CELLS_JUDGED // width)


class _LongText(Streamed):
    has_empty_rows = True

    def __init__(self, source: Source, layout: _Layout, commas: Commas, options: FileOptions) -> None:
        super().__init__(source, options.memory_limit)
        self.names, self.types = layout.names, ["VARCHAR"] * len(layout.names)
        self.commas, self.separator = commas, layout.separator
        self._layout = layout
        self._tidy: Path | None = None
        # DuckDB misses a quote after several spaces. While it skips the lines up to the header, an open quote or a
        # change of line end makes it skip rows too.
        top = list(islice(_lines(layout.path), len(layout.titles) + 2))
        ends = {line[len(line.rstrip("\r\n")) :] for line in top}
        if layout.padded or len(ends) > 1 or '"' in "".join(layout.titles) or top[-2].count('"') % 2:
            self._make_tidy()

    def select(self) -> str:
        if self._tidy:
            return select_text(self._tidy, len(self.names))
        return select_text(self._layout.path, len(self.names), self.separator, len(self._layout.titles), header=True)

    def place(self, row: int, column: int) -> str:
        with self.source.reading():
            return next((f"line {line}" for line, _ in islice(self._layout.rows(), row, None)), f"row {row + 1}")

    def recover(self, error: Exception) -> None:
        if self._tidy:
            super().recover(error)
        self._make_tidy()

    def _make_tidy(self) -> None:
        """Python's reader takes mixed line ends and lines of spaces, and knows the line of a row that is wrong."""
        self._tidy = self.engine.scratch.file()
        with self.source.reading():
            write_text(self._tidy, (fields for _, fields in self._layout.rows()))


def select_text(path: Path, width: int, separator: str = "", skip: int = 0, *, header: bool = False) -> str:
    """A query for a file's fields as text. Without a separator, it is a file that `write_text` made."""
    columns = ", ".join(f"c{at}: 'VARCHAR'" for at in range(width))
    # The usual buffers are four times as large, which doubles the memory and saves no time.
    dialect = f"delim = {literal(separator)}, max_line_size = {LONGEST_LINE}, buffer_size = {4 * LONGEST_LINE}"
    if not separator:
        dialect = f"delim = ',', new_line = '\\n', max_line_size = {4 * LONGEST_LINE}"
    return (
        f"select * from read_csv({exact_path(path)}, auto_detect = false, columns = {{{columns}}}, {dialect},"
        f""" quote = '"', escape = '"', skip = {skip}, header = {header}, strict_mode = true,"""
        " compression = 'none', hive_partitioning = false)"
    )


def write_text(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)


def _find_layout(source: Source, wanted: Sequence[Wanted], options: FileOptions) -> _Layout:
    separators = _SEPARATORS if options.separator is None else _separator(options.separator)
    path = source.in_utf8(options.encoding)
    head = list(islice(_lines(path), MOST_TITLE_ROWS))
    text = "".join(head)
    padded = {each: each == " " or bool(re.search(f'(?:^|{re.escape(each)}) +"', text, re.M)) for each in separators}
    tried = []
    with _long_fields():
        for start in range(len(head)):
            splits = {each: _first_record(head[start:], each, padded[each]) for each in separators}
            for separator, names in sorted(splits.items(), key=lambda split: -len(split[1])):
                if is_header(wanted, names):
                    return _Layout(path, separator, head[:start], names, padded[separator])
                tried.append(names)
    if "\0" in text:
        raise source.not_text(options.encoding)
    if re.search(r'^[\s\[]*\{\s*"[^"]*"\s*:', text, re.M):
        raise InputError(f"{source.name} looks like JSON, but starts with {shown(head[0].strip())}. Remove that.")
    raise no_header(wanted, tried, f" If that is several columns, name their separator with {option('separator')}.")


def _separator(given: str) -> str:
    separator = _SEPARATOR_NAMES.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n\0':
        raise InputError(f"{option('separator')} is {shown(given)}. Give one character, or 'tab'.")
    return separator


def _first_record(lines: list[str], separator: str, padded: bool) -> list[str]:
    try:
        return next(_records(lines, separator, padded, 1))[1]
    except InputError:
        return []


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise InputError(f"The text on line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
            if line != "\x1a":  # the end-of-file mark of old DOS programs
                yield line


def _records(lines: Iterable[str], separator: str, padded: bool, line: int) -> Iterator[tuple[int, list[str]]]:
    """Each record with the number of its first line."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        # The added line makes a quote that is still open at the end span two.
        for each in chain(lines, ["\n"]):
            taken.append(each)
            yield each

    try:
        for fields in csv.reader(remembered(), delimiter=separator, skipinitialspace=padded):
            if len(taken) > 1:
                # A stray quote is harmless within a line, but across lines it swallows rows.
                next(csv.reader(taken, delimiter=separator, skipinitialspace=padded, strict=True))
            yield line, fields
            line += len(taken)
            taken.clear()
    except csv.Error as error:
        raise InputError(
            f"A quote on line {line} is not closed properly: {shown(taken[0].rstrip())}. Close it, and write a quote"
            ' inside a quoted field as "".'
        ) from error


@contextmanager
def _long_fields() -> Iterator[None]:
    usual = csv.field_size_limit(max(LONGEST_LINE, csv.field_size_limit()))
    try:
        yield
    finally:
        csv.field_size_limit(usual)
