"""From a path to a table, and from a table to checked columns."""

import os
import re
from collections.abc import Callable, Sequence

import numpy as np

from fourfold._core.errors import InputError, option, shown
from fourfold._inputs.codes import encode_objects
from fourfold._inputs.columns import Column, Columns, FileOptions, Labels, Wanted
from fourfold._inputs.files.memory import bytes_allowed
from fourfold._inputs.files.parquet import Parquet
from fourfold._inputs.files.records import Records
from fourfold._inputs.files.scan import Scan
from fourfold._inputs.files.separated import open_text
from fourfold._inputs.files.source import Source
from fourfold._inputs.files.tables import Grid, Streamed, as_typed
from fourfold._inputs.kinds import column_of
from fourfold._inputs.names import find_columns
from fourfold._inputs.series import Values
from fourfold._inputs.text import is_missing_text

# With the copies that sorting and intervals make.
_BYTES_PER_ROW = {"labels": 16, "numbers": 64, "keys": 96}
_CALLED = {"workbook": "a workbook", "parquet": "Parquet", "json": "JSON", "text": "separated text"}
_ONLY_FOR = {
    "sheet": (("workbook",), "workbooks"),
    "separator": (("text",), "separated text, such as CSV"),
    "encoding": (("text", "json"), "text files"),
}
_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|NAME\?|GETTING_DATA|(NULL|NUM|REF|VALUE|SPILL|CALC)!)|Err:5\d\d")


def open_table(source: Source, wanted: Sequence[Wanted], options: FileOptions) -> Grid | Streamed:
    with source.reading(options.encoding):
        form = source.format(options.encoding)
        for name, (forms, purpose) in _ONLY_FOR.items():
            if form not in forms and getattr(options, name) is not None:
                raise InputError(
                    f"{option(name)} is for {purpose}, and {source.name} is {_CALLED[form]}. Leave it out."
                )
        if form == "workbook":
            from fourfold._inputs.files.workbook import open_workbook

            return open_workbook(source, wanted, options)
        if form == "parquet":
            return Parquet(source, options)
        if form == "json":
            return Records(source, wanted, options)
        return open_text(source, wanted, options)


def read_file(wanted: Sequence[Wanted], data: str | os.PathLike[str], options: FileOptions, *, tally: bool) -> Columns:
    allowed = bytes_allowed(options.memory_limit)
    source = Source.of(data)
    table = open_table(source, wanted, options)
    if isinstance(table, Grid):
        places = find_columns(wanted, table.names)
        if not table.rows:
            raise InputError("The file has no rows below its header.")
        columns = [
            None if at is None else _cells(table, at, each, options) for each, at in zip(wanted, places, strict=True)
        ]
        found = Columns(columns, None, source.files)
    else:
        scan = Scan(table, wanted, options)
        if tally and _bytes_needed(scan) > allowed:
            from fourfold._inputs.files.streaming import stream

            found = stream(scan, wanted)
        else:
            found = scan.fetch(tally=tally)
        found = scan.with_censored(found)
    _refuse_second_header(found)
    for each in found.columns:
        if isinstance(each, Labels):
            _refuse_errors(each.name, each.values, each.place)
    return found


def _bytes_needed(scan: Scan) -> int:
    """To evaluate the rows in memory. Labels alone need none, since they are tallied as they are read."""
    kinds = [each.kind for each, _ in scan.found]
    return 0 if set(kinds) == {"labels"} else scan.table.row_count() * sum(_BYTES_PER_ROW[kind] for kind in kinds)


def _cells(grid: Grid, at: int, wanted: Wanted, options: FileOptions) -> Column:
    codes, distinct = encode_objects(np.fromiter((row[at] for row in grid.rows), object, len(grid.rows)))
    _refuse_errors(grid.names[at], distinct, lambda code: grid.place(int((codes == code).argmax()), at))
    declared = options.declared.get(wanted.role, ())
    values = Values(codes, None, [None if is_missing_text(cell, declared) else as_typed(cell) for cell in distinct])
    return column_of(values, wanted, grid.names[at], lambda row: grid.place(row, at), options.censored, grid.commas)


def _refuse_errors(name: str, values: Sequence[object], place: Callable[[int], str]) -> None:
    for code, value in enumerate(values):
        if isinstance(value, str) and _SPREADSHEET_ERROR.fullmatch(value):
            raise InputError(
                f"{shown(value)} in {shown(name)} ({place(code)}) is a spreadsheet's error."
                " Correct the formula, or leave the cell empty if the value is missing."
            )


def _refuse_second_header(found: Columns) -> None:
    """Files joined end to end repeat their header, which would pass for a row of new classes."""
    labels = [each for each in found.columns if isinstance(each, Labels)]
    if len({each.name for each in labels}) > 1 and all(each.name in each.values for each in labels):
        codes = [each.values.index(each.name) for each in labels]
        if np.all([each.codes == code for each, code in zip(labels, codes, strict=True)], axis=0).any():
            place = labels[0].place(codes[0])
            raise InputError(f"The header is repeated ({shown(labels[0].name)}, {place}). Remove that row.")
