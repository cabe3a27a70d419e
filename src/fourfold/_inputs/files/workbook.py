"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Sequence
from itertools import islice
from typing import Any

from fourfold._core.errors import InputError, listed, option, printable, shown, suggestion
from fourfold._inputs.columns import FileOptions, Wanted
from fourfold._inputs.files.source import Source
from fourfold._inputs.files.tables import Grid, as_typed
from fourfold._inputs.files.xlsx import cell_name, refuse_vast_sheets, unsaved_formulas
from fourfold._inputs.names import MOST_TITLE_ROWS, find_columns, is_header, loosely, no_header


def open_workbook(source: Source, wanted: Sequence[Wanted], options: FileOptions) -> Grid:
    sheets = _sheets(source, options.sheet)
    tops = {name: _top_rows(rows) for name, rows in sheets.items()}
    headers = {
        name: found
        for name, top in tops.items()
        if (found := next((at for at, row in top.items() if is_header(wanted, row)), None)) is not None
    }
    if not headers:
        raise no_header(wanted, (row for top in tops.values() for row in top.values()))
    if len(headers) > 1:
        raise InputError(f"Several sheets have these columns: {listed(headers)}. Choose one with {option('sheet')}.")
    ((name, header),) = headers.items()
    cells = sheets[name]
    kept = [at for at in range(header + 1, len(cells)) if _is_filled(cells[at])]
    where = f" of sheet {shown(name)}" if len(sheets) > 1 else ""
    used = find_columns(wanted, tops[name][header])
    for row, column in unsaved_formulas(source, name):
        if row > header and column in used:
            raise InputError(
                f"The formula in {shown(tops[name][header][column])} (cell {cell_name(row, column)}{where}) has no"
                " saved value. To calculate it, open the workbook in a spreadsheet program and save it."
            )

    def place(row: int, column: int) -> str:
        return f"cell {cell_name(kept[row], column)}{where}"

    return Grid(tops[name][header], [cells[at] for at in kept], place)


def _sheets(source: Source, chosen: str | None) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum

    try:
        refuse_vast_sheets(source)
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = names if chosen is None else [_named(str(chosen), names)]
            # Left to itself, calamine gives an error such as #DIV/0! as an empty cell.
            return {
                name: [
                    [cell.value if type(cell) is CellError else cell for cell in row]
                    for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                        skip_empty_area=False, preserve_errors=True
                    )
                ]
                for name in names
            }
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"Cannot read {source.name} as a workbook: {printable(str(error))}. If it has a password or is a zip"
            " archive, save the table as a plain xlsx or CSV file."
        ) from error


def _named(chosen: str, names: list[str]) -> str:
    fits = [name for name in names if name == chosen] or [name for name in names if loosely(name) == loosely(chosen)]
    if len(fits) != 1:
        raise InputError(
            f"There is no sheet {shown(chosen)}.{suggestion(chosen, names)} The sheets are {listed(names)}."
        )
    return fits[0]


def _top_rows(cells: list[list[Any]]) -> dict[int, list[str]]:
    filled = ((at, [str(as_typed(cell)) for cell in row]) for at, row in enumerate(cells) if _is_filled(row))
    return dict(islice(filled, MOST_TITLE_ROWS))


def _is_filled(row: list[Any]) -> bool:
    return any(not isinstance(cell, str) or cell.strip() for cell in row)
