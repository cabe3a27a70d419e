"""Rows written as Parquet, JSON Lines, separated text or a sheet, with their text kept as text."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from fourfold._core.errors import InputError, shown
from fourfold._inputs.files.engine import Engine, first_line, identifier, literal


def write_typed(engine: Engine, draft: Path, ending: str, names: list[str], columns: list[str], rows: str) -> None:
    import duckdb

    # DuckDB wants a name for each column, and numbers repeated ones itself.
    named = (
        f"{each} as {identifier(name or f'column {at + 1}')}"
        for at, (each, name) in enumerate(zip(columns, names, strict=True))
    )
    form = "parquet" if ending == ".parquet" else "json"
    try:
        engine.run(
            f"copy (select {', '.join(named)} from {rows}) to {literal(str(draft))} (format {form}, use_tmp_file false)"
        )
    except duckdb.Error as error:
        raise InputError(f"Cannot write the rows: {first_line(error)}.") from error


def write_separated(draft: Path, separator: str, rows: Iterable[Sequence[Any]]) -> None:
    with draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def write_sheet(draft: Path, names: list[str], rows: Iterable[Sequence[Any]], *, numbers_in_text: bool) -> None:
    from xlsxwriter import Workbook

    with draft.open("wb") as file, Workbook(file, {"remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        dates = {
            kind: book.add_format({"num_format": pattern})
            for kind, pattern in [(date, "yyyy-mm-dd"), (time, "hh:mm:ss"), (timedelta, "[h]:mm:ss")]
        }
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

        def write(row: int, column: int, cell: Any) -> Any:
            if isinstance(cell, bool):
                return sheet.write_boolean(row, column, cell)
            if isinstance(cell, date | time | timedelta):
                return sheet.write_datetime(row, column, cell, dates.get(type(cell), moment))
            text = str(cell)
            if row and (numbers_in_text or isinstance(cell, int | float | Decimal)) and _survives_as_number(text):
                return sheet.write_number(row, column, _Exact(text))
            # write_string never makes a formula or a link.
            return sheet.write_string(row, column, text)

        for row, cells in enumerate(chain([names], rows)):
            for column, cell in enumerate(cells):
                if cell is not None and cell != "" and write(row, column, cell):
                    raise InputError(
                        f"{shown(cell)} in {shown(names[column])} does not fit a sheet. Write a .csv file."
                    )


def _survives_as_number(text: str) -> bool:
    """Not so 00123, 4.10, or an id of more digits than a float holds."""
    if not re.fullmatch(r"-?[0-9][0-9.]*(e[+-][0-9]+)?", text) or text.count(".") > 1:
        return False
    value = float(text)
    return text in (repr(value), f"{value:.15g}")


class _Exact(float):
    """XlsxWriter would keep 16 digits of a number, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).removesuffix(".0")
