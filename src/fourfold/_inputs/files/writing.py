"""Rows written as Parquet, JSON Lines, separated text or a sheet, with their text kept as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from fourfold._core.errors import InputError, shown
from fourfold._inputs.files.engine import Engine, first_line, identifier, literal
from fourfold._inputs.text import Commas, commas_in

Rows = Iterable[Sequence[Any]]
# A sheet has no dates before 1900, and programs disagree about those before its 29 February, a day that never was.
_FIRST_DAY = date(1900, 3, 1).toordinal()


@dataclass(frozen=True)
class Output:
    path: Path
    ending: str
    """It names the format."""
    names: list[str]
    separator: str

    def __post_init__(self) -> None:
        if self.ending in (".parquet", ".jsonl"):
            # DuckDB would rename the second, whose name would then find the first.
            first: dict[bytes, str] = {}
            for name in self.names:
                if (twin := first.setdefault(name.encode().lower(), name)) != name:
                    raise InputError(
                        f"The columns {shown(twin)} and {shown(name)} differ only in letter case, and cannot both be"
                        f" written to a {self.ending} file. Rename one, or write a .csv file."
                    )

    @property
    def is_separated(self) -> bool:
        return self.ending in (".csv", ".tsv")

    def commas(self, top: Rows) -> Commas:
        """What a reader will find of decimal commas, from the first rows."""
        cells = (str(cell) for row in top for cell in row)
        return commas_in(cells, self.separator) if self.is_separated else "unknown"

    def stored(self, cell: str | float) -> str | float:
        """What a reader will find in the place of a cell."""
        return float(cell) if self.ending == ".xlsx" and _survives_as_number(str(cell)) else str(cell)

    def write_query(self, engine: Engine, columns: list[str], rows: str) -> None:
        """Any format but a sheet, from SQL for each column and for the rows."""
        import duckdb

        form = "parquet" if self.ending == ".parquet" else "json"
        if self.is_separated:
            # DuckDB's own header would alter names that are empty or repeated.
            csv.writer(header := io.StringIO(), delimiter=self.separator).writerow(self.names)
            form = (
                f"csv, delimiter {literal(self.separator)}, new_line '\\r\\n', header false,"
                f" prefix {literal(header.getvalue())}, suffix '\r\n'"
            )
        # DuckDB wants a name for each column, and numbers repeated ones itself.
        named = (
            f"{each} as {identifier(name or f'column {at + 1}')}"
            for at, (each, name) in enumerate(zip(columns, self.names, strict=True))
        )
        query = f"select {', '.join(named)} from {rows}"
        try:
            engine.run(f"copy ({query}) to {literal(str(self.path))} (format {form}, use_tmp_file false)")
        except duckdb.Error as error:
            raise InputError(f"Cannot write the rows: {first_line(error)}.") from error

    def write_separated(self, rows: Rows) -> None:
        with self.path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=self.separator).writerows(chain([self.names], rows))

    def write_sheet(self, rows: Rows, *, numbers_in_text: bool) -> None:
        from xlsxwriter import Workbook

        with self.path.open("wb") as file, Workbook(file, {"remove_timezone": True}) as book:
            sheet = book.add_worksheet()
            dates = {
                kind: book.add_format({"num_format": pattern})
                for kind, pattern in [(date, "yyyy-mm-dd"), (time, "hh:mm:ss"), (timedelta, "[h]:mm:ss")]
            }
            moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

            def write(row: int, column: int, cell: Any) -> Any:
                if isinstance(cell, bool):
                    return sheet.write_boolean(row, column, cell)
                if isinstance(cell, time | timedelta) or (isinstance(cell, date) and cell.toordinal() >= _FIRST_DAY):
                    return sheet.write_datetime(row, column, cell, dates.get(type(cell), moment))
                text = _decimal_text(cell) if isinstance(cell, Decimal) else str(cell)
                if row and (numbers_in_text or isinstance(cell, int | float | Decimal)) and _survives_as_number(text):
                    return sheet.write_number(row, column, _Exact(text))
                # write_string never makes a formula or a link.
                return sheet.write_string(row, column, text)

            for row, cells in enumerate(chain([self.names], rows)):
                for column, cell in enumerate(cells):
                    if cell is not None and cell != "" and write(row, column, cell):
                        raise InputError(
                            f"{shown(cell)} in {shown(self.names[column])} does not fit a sheet. Write a .csv file."
                        )


def _survives_as_number(text: str) -> bool:
    """Not so 00123, 4.10, or an id of more digits than a float holds."""
    if not re.fullmatch(r"-?[0-9][0-9.]*(e[+-][0-9]+)?", text) or text.count(".") > 1:
        return False
    value = float(text)
    return text in (repr(value), f"{value:.15g}")


def _decimal_text(number: Decimal) -> str:
    """Without the zeros that only fill its column's scale, if a float holds it."""
    short, full = repr(float(number)), f"{number:f}"
    return short if Decimal(short) == number and "." in full else full


class _Exact(float):
    """XlsxWriter would keep 16 digits of a number, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).removesuffix(".0")
