"""Some of a file's rows, written to another file as they were typed."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, shown
from fourfold._core.output import whole_file
from fourfold._inputs.columns import FileOptions, Wanted
from fourfold._inputs.files.engine import Engine
from fourfold._inputs.files.opening import open_table
from fourfold._inputs.files.records import Records
from fourfold._inputs.files.scan import Scan
from fourfold._inputs.files.separated import select_text, write_text
from fourfold._inputs.files.source import Source
from fourfold._inputs.files.tables import Grid, Streamed, as_typed
from fourfold._inputs.files.writing import write_separated, write_sheet, write_typed
from fourfold._inputs.names import loosely

_ENDINGS = (".csv", ".tsv", ".parquet", ".jsonl", ".xlsx")
_MOST_SHEET_ROWS = 1_048_575


def copy_rows(
    data: str | os.PathLike[str],
    wanted: Sequence[Wanted],
    options: FileOptions,
    positions: Array,
    extra: tuple[str, Array],
    output: str | os.PathLike[str],
) -> None:
    """Writes the data rows at `positions`, in that order, to a file of the type that the ending of `output` names.

    `extra` is one more column, of an integer for each row written. A file that has it already keeps its own.
    """
    ending = Path(output).suffix.lower()
    if ending not in _ENDINGS:
        raise InputError(f"Cannot write {shown(os.fspath(output))}. End its name with one of {', '.join(_ENDINGS)}.")
    if ending == ".xlsx" and len(positions) > _MOST_SHEET_ROWS:
        raise InputError(f"A sheet holds {_MOST_SHEET_ROWS:,} rows, not {len(positions):,}. Write a .csv file.")
    source = Source.of(data)
    with whole_file(output, source.files) as draft:
        table = open_table(source, wanted, options)
        if isinstance(table, Records):
            table.find_names()
        names = [*table.names, extra[0]]
        if loosely(extra[0]) in map(loosely, table.names):
            names.pop()
        picks = np.asarray(positions).tolist(), np.asarray(extra[1]).tolist()
        separator = "\t" if ending == ".tsv" else ";" if table.separator == ";" else ","
        if isinstance(table, Grid):
            rows = ([*map(as_typed, table.rows[at]), more][: len(names)] for at, more in zip(*picks, strict=True))
            if ending == ".xlsx":
                write_sheet(draft, names, rows, numbers_in_text=source.format(options.encoding) == "text")
            elif ending in (".csv", ".tsv"):
                write_separated(draft, separator, chain([names], rows))
            else:
                engine = Engine(options.memory_limit)
                write_text(copy := engine.scratch.file(), rows)
                columns = [f"c{at}" if at < len(table.names) else f"c{at}::bigint" for at in range(len(names))]
                write_typed(engine, draft, ending, names, columns, f"({select_text(copy, len(names))})")
        else:
            _copy_streamed(Scan(table, wanted, options), picks, names, draft, ending, separator)


def _copy_streamed(
    scan: Scan, picks: tuple[list[int], list[int]], names: list[str], draft: Path, ending: str, separator: str
) -> None:
    table: Streamed = scan.table
    engine = table.engine
    write_text(listing := engine.scratch.file(), zip(range(len(picks[0])), *picks, strict=True))
    picked = f"select c0::bigint as turn, c1::bigint as n, c2::bigint as extra from ({select_text(listing, 3)})"
    columns = [*(f"c{at}" for at in range(len(table.names))), "extra"][: len(names)]

    def number() -> None:
        rows = f"({table.select('json_extract')})" if isinstance(table, Records) and ending == ".jsonl" else scan.rows()
        engine.run(f"create or replace temp table numbered as select *, row_number() over () - 1 as n from {rows}")

    table.attempt(number)
    ordered = f"numbered join ({picked}) using (n) order by turn"
    if ending in (".parquet", ".jsonl"):
        write_typed(engine, draft, ending, names, columns, ordered)
        return
    kinds = [*table.types, "BIGINT"]
    kept = r"BOOLEAN|DOUBLE|DATE|TIMESTAMP|DECIMAL\([\d,]*\)|U?(TINY|SMALL|BIG)INT|U?INTEGER"
    cells = (
        each if ending == ".xlsx" and re.fullmatch(kept, kind) else f"{each}::varchar"
        for each, kind in zip(columns, kinds, strict=False)
    )
    result = engine.connection.execute(f"select {', '.join(cells)} from {ordered}")
    rows: Iterator[Sequence[Any]] = (row for batch in iter(lambda: result.fetchmany(10_000), []) for row in batch)
    if ending == ".xlsx":
        write_sheet(draft, names, rows, numbers_in_text=True)
    else:
        write_separated(draft, separator, chain([names], rows))
