"""Some of a file's rows, written to another file as they were typed."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, shown
from fourfold._core.output import whole_file
from fourfold._inputs.codes import plain
from fourfold._inputs.columns import FileOptions, Wanted
from fourfold._inputs.files.engine import Engine, literal
from fourfold._inputs.files.opening import open_table
from fourfold._inputs.files.records import Records, sure_text
from fourfold._inputs.files.respelling import DOUBTFUL, Cell, Cells, respellings
from fourfold._inputs.files.scan import Scan
from fourfold._inputs.files.separated import rows_judged, select_text, write_text
from fourfold._inputs.files.source import Source
from fourfold._inputs.files.tables import INTEGERS, Grid, as_typed
from fourfold._inputs.files.writing import Output
from fourfold._inputs.names import find_columns, loosely

_ENDINGS = (".csv", ".tsv", ".parquet", ".jsonl", ".xlsx")
_MOST_SHEET_ROWS = 1_048_575
# DuckDB's types that a sheet has too. The others go there as text.
_SHEET_TYPES = rf"BOOLEAN|DOUBLE|DATE|TIMESTAMP|DECIMAL\([\d,]*\)|{INTEGERS}"


def copy_rows(
    data: str | os.PathLike[str],
    wanted: Sequence[Wanted],
    options: FileOptions,
    positions: Array,
    extra: tuple[str, Array],
    path: str | os.PathLike[str],
) -> None:
    """Writes the data rows at `positions`, in that order, to a file of the type that the ending of `path` names.

    `extra` is one more column, of an integer for each row written. A file that has it already keeps its own.
    """
    ending = Path(path).suffix.lower()
    if ending not in _ENDINGS:
        raise InputError(f"Cannot write {shown(os.fspath(path))}. End its name with one of {', '.join(_ENDINGS)}.")
    if ending == ".xlsx" and len(positions) > _MOST_SHEET_ROWS:
        raise InputError(f"A sheet holds {_MOST_SHEET_ROWS:,} rows, not {len(positions):,}. Write a .csv file.")
    source = Source.of(data)
    with whole_file(path, source.files) as draft:
        table = open_table(source, wanted, options)
        if isinstance(table, Records):
            table.find_names()
        names = table.names if loosely(extra[0]) in map(loosely, table.names) else [*table.names, extra[0]]
        output = Output(draft, ending, names, "\t" if ending == ".tsv" else ";" if table.separator == ";" else ",")
        picks = {"n": np.asarray(positions), "extra": np.asarray(extra[1])}
        places = zip(wanted, find_columns(wanted, table.names), strict=True)
        classes = {at for each, at in places if each.kind == "labels"}
        others = [at for at in range(len(table.names)) if at not in classes]
        if isinstance(table, Grid):
            _copy_cells(table, picks, others, output, options, is_text=source.format(options.encoding) == "text")
        else:
            _StreamedCopy(Scan(table, wanted, options), picks, output).write(others)


def _copy_cells(
    grid: Grid, picks: Mapping[str, Array], others: list[int], output: Output, options: FileOptions, *, is_text: bool
) -> None:
    """`others` are the columns that may hold numbers."""
    pairs = zip(picks["n"].tolist(), picks["extra"].tolist(), strict=True)
    rows = [[*map(as_typed, grid.rows[n]), extra][: len(output.names)] for n, extra in pairs]
    cells = {
        at: Cells(
            grid.names[at], *({row[at] for row in each if isinstance(row[at], Cell)} for each in (grid.rows, rows))
        )
        for at in others
    }
    after = output.commas(rows[: rows_judged(len(output.names))])
    for at, sure in respellings(cells, grid.commas, after, output.stored).items():
        for row in rows:
            row[at] = sure.get(row[at], row[at])
    if output.ending == ".xlsx":
        output.write_sheet(rows, numbers_in_text=is_text)
    elif output.is_separated:
        output.write_separated(rows)
    else:
        engine = Engine(options.memory_limit)
        write_text(copy := engine.scratch.file(), rows)
        columns = [f"c{at}" if at < len(grid.names) else f"c{at}::bigint" for at in range(len(output.names))]
        output.write_query(engine, columns, f"({select_text(copy, len(columns))})")


class _StreamedCopy:
    """Its engine holds the file's rows in order as `source`, and the numbers of those to copy as `picked`."""

    _ROWS = "source join picked on source.rowid = n order by turn"

    def __init__(self, scan: Scan, picks: Mapping[str, Array], output: Output) -> None:
        self.table, self.engine, self.output = scan.table, scan.engine, output
        table = self.table
        # JSON's values keep their types, which tell the number 1.250 from the text.
        as_json = table.extract(range(len(table.names))) if isinstance(table, Records) else ""
        self._mixed: set[int] = set()
        self.types = ["JSON"] * len(table.types) if as_json else table.types
        table.attempt(
            lambda: self.engine.run(f"create or replace temp table source as from ({as_json or 'from ' + scan.rows()})")
        )
        self.engine.connection.register("picked", {**picks, "turn": np.arange(len(picks["n"]))})

    def write(self, others: list[int]) -> None:
        """`others` are the columns that may hold numbers."""
        output = self.output
        for at in self.table.halves:
            # DuckDB writes no float16. As a float32, its 0.2 would be 0.19995, and no longer meet a threshold of 0.2.
            halves = self.engine.values(f"select distinct c{at}::varchar from source where isfinite(c{at})")
            self._replace(at, {each: str(plain(np.float16(each))) for each in halves})
        self._mixed = {at for at in others if isinstance(self.table, Records) and self._has_typed_numbers(at)}
        self._respell([at for at in others if self.types[at] in ("VARCHAR", "JSON")])
        columns = [*(self._column(at) for at in range(len(self.types))), "extra"][: len(output.names)]
        if output.ending == ".xlsx":
            result = self.engine.connection.execute(f"select {', '.join(columns)} from {self._ROWS}")
            rows = (row for batch in iter(lambda: result.fetchmany(10_000), []) for row in batch)
            output.write_sheet(rows, numbers_in_text=True)
        else:
            output.write_query(self.engine, columns, self._ROWS)

    def _has_typed_numbers(self, at: int) -> bool:
        """Whether a column of JSON has texts such as "0,5", which bear on how a 1.125 beside them is read."""
        typed = literal('"[^0-9]*[0-9][0-9 .,]*[.,][0-9]+[^0-9]*"')
        return bool(self.engine.rows(f"select 1 from source where regexp_full_match(c{at}::varchar, {typed}) limit 1"))

    def _column(self, at: int) -> str:
        if isinstance(self.table, Records) and self.output.ending != ".jsonl":
            return self._text(at)
        if self.output.ending == ".xlsx" and not re.fullmatch(_SHEET_TYPES, self.types[at]):
            return f"c{at}::varchar"
        # Without the text between, a float32 0.7 would be written as 0.699999988079071.
        return f"c{at}::varchar::double" if (self.output.ending, self.types[at]) == (".jsonl", "FLOAT") else f"c{at}"

    def _text(self, at: int) -> str:
        if at in self._mixed:
            return f"({sure_text(f'c{at}')})"
        return f"(c{at} ->> '$')" if self.types[at] == "JSON" else f"c{at}::varchar"

    def _respell(self, places: list[int]) -> None:
        texts = {}
        for at in places:
            text = self._text(at)
            doubtful = f"regexp_full_match({text}, {literal(DOUBTFUL)})"
            if self.engine.rows(f"select 1 from source where {doubtful} limit 1"):
                # Four digits or more are no group of thousands, so which they are makes no difference.
                found = self.engine.rows(
                    f"select max({text}), rowid in (select n from picked) as copied from source"
                    f" where {text} is not null group by copied, regexp_replace({text}, '[0-9]{{4,}}', '1111', 'g')"
                )
                copied = [each for each, is_copied in found if is_copied]
                texts[at] = Cells(self.table.names[at], {each for each, _ in found}, copied)
        if texts:
            cells = ", ".join(map(self._text, range(len(self.types))))
            top = self.engine.rows(f"select {cells} from {self._ROWS} limit {rows_judged(len(self.output.names))}")
            for at, sure in respellings(texts, self.table.commas, self.output.commas(top), self.output.stored).items():
                self._replace(at, sure)

    def _replace(self, at: int, texts: Mapping[Cell, str]) -> None:
        write_text(listing := self.engine.scratch.file(), texts.items())
        new = "to_json(new)" if self.types[at] == "JSON" else "new"
        pairs = f"({select_text(listing, 2)}) as pairs(old, new)"
        self.engine.run(f"update source set c{at} = {new} from {pairs} where {self._text(at)} = old")
