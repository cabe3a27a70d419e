"""The passes over a streamed file that fetch its wanted columns.

The first rows nearly always show all that there is to judge, so one pass is enough. A value that they did not foresee
stops that pass, and the whole file is surveyed.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError
from fourfold._inputs.columns import Column, Columns, FileOptions, Labels, Wanted
from fourfold._inputs.files.engine import exact_path, literal
from fourfold._inputs.files.tables import Streamed
from fourfold._inputs.files.verdicts import SPACES, UNFORESEEN, Judge, Typed
from fourfold._inputs.kinds import column_of
from fourfold._inputs.names import find_columns
from fourfold._inputs.series import Values
from fourfold._inputs.text import BadNumber

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

T = TypeVar("T")
SAMPLED_ROWS = 20_000


class Scan:
    def __init__(self, table: Streamed, wanted: Sequence[Wanted], options: FileOptions) -> None:
        self.table, self.engine, self.options = table, table.engine, options
        self.places = find_columns(wanted, table.names)
        self.found = [(each, at) for each, at in zip(wanted, self.places, strict=True) if at is not None]
        self.typed: list[Typed] = []
        self._judge = Judge(table, options, SAMPLED_ROWS)
        self._used = [f"c{at}" for at in sorted({at for _, at in self.found})]

    def relation(self) -> "DuckDBPyRelation":
        """The columns that were found, as v0, v1, ..., after a check of the whole file, to be queried many times.

        Labels are codes into `typed[i].labels`. Ids are equal where they mean the same. Others are NULL if missing.
        """
        copy = self.engine.scratch.file()

        def select(rows: str) -> str:
            return _select([typed.sql for typed in self.typed], rows)

        def write(rows: str) -> None:
            self.engine.run(f"copy ({select(rows)}) to {literal(str(copy))} (format parquet)")

        if self.table.is_text or any(self.table.types[at].startswith(("VARCHAR", "DEC")) for at in self._numeric()):
            self.table.attempt(lambda: self._hopefully(write, write))
            query = f"from read_parquet({exact_path(copy)}, hive_partitioning = false)"
        else:
            self.table.attempt(lambda: self._hopefully(lambda _: self._survey(self.rows()), lambda _: None))
            query = select(self.rows())
        self.engine.run("reset disabled_optimizers")
        return self.engine.connection.sql(query)

    def _numeric(self) -> list[int]:
        return [at for each, at in self.found if each.kind == "numbers"]

    def fetch(self, *, tally: bool) -> Columns:
        """The columns in memory. If all are labels they may be tallied, and then any number of rows fits."""
        tally = tally and all(each.kind == "labels" for each, _ in self.found)
        arrays = self.table.attempt(lambda: self._arrays(tally))
        if not len(arrays[0]):
            raise InputError("The file has no rows below its header.")
        made = (
            self._column(each, at, typed, array)
            for (each, at), typed, array in zip(self.found, self.typed, arrays, strict=False)
        )
        columns = [None if at is None else next(made) for at in self.places]
        return Columns(columns, arrays[-1] if tally else None, self.table.source.files)

    def locate(self, condition: str, column: int) -> str:
        """Where the first row is that meets a condition on the file's columns."""
        numbered = f"select {condition} as hit, row_number() over () - 1 as n from {self.rows()}"
        rows = self.table.attempt(lambda: self.engine.values(f"select n from ({numbered}) where hit limit 1"))
        return self.table.place(rows[0], column) if rows else "no row"

    def rows(self, *, hopeful: bool = False) -> str:
        """The data rows. To tell an empty row takes all columns, so a hopeful query gives up at a likely one."""
        if not self.table.has_empty_rows:
            return f"({self.table.select()})"
        every = self._used if hopeful else [f"c{at}" for at in range(len(self.table.names))]
        filled = f"trim(concat({', '.join(every)}), {SPACES}) <> ''"
        otherwise = UNFORESEEN if hopeful else "false"
        first = f"{self._used[0]} between '!' and '~'"
        test = f"case when {first} then true when {filled} then true else {otherwise} end"
        return f"(from ({self.table.select()}) where {test})"

    def _arrays(self, tally: bool) -> list[Array]:
        return self._hopefully(self._tally, None) if tally else self._hopefully(self._query, self._query)

    def _hopefully(self, first: Callable[[str], T], again: Callable[[str], T] | None) -> T:
        """One pass on the verdicts of the first rows, and if they fail, another on those of all rows.

        Without `again`, `first` comes to its own verdicts.
        """
        import duckdb

        used = ", ".join(self._used)
        self.engine.run(
            f"create or replace temp table head as select {used} from ({self.table.select()}) limit {SAMPLED_ROWS}"
        )
        rows = self.rows(hopeful=True)
        try:
            self._survey("head", partial=True)
            try:
                return first(rows)
            except duckdb.Error as error:
                if "fourfold: unforeseen label" not in str(error):
                    raise
            # A rare class, or rows sorted by class: the numbers need no second look.
            for index, (each, at) in enumerate(self.found):
                if each.kind == "labels":
                    self.typed[index] = self._judge.typed(each, at, rows)
            return (again or first)(rows)
        except BadNumber:
            pass
        except duckdb.Error as error:
            if "fourfold: unforeseen" not in str(error):
                raise
        if again is None:
            return first(self.rows())
        self._survey(self.rows())
        return again(self.rows())

    def _query(self, rows: str) -> list[Array]:
        columns = [
            self._judge.ids_as_codes(typed, at, rows) if each.kind == "keys" else typed.sql
            for (each, at), typed in zip(self.found, self.typed, strict=True)
        ]
        return self.engine.arrays(_select(columns, rows))

    def _tally(self, rows: str) -> list[Array]:
        used = ", ".join(self._used)
        self.engine.run(f"create or replace temp table tally as select {used}, count(*) as n from {rows} group by all")
        self._survey("tally")
        return self.engine.arrays(_select([*(typed.sql for typed in self.typed), "n"], "tally") + " order by all")

    def _survey(self, rows: str, *, partial: bool = False) -> None:
        self.typed = []
        for each, at in self.found:
            try:
                self.typed.append(self._judge.typed(each, at, rows))
            except BadNumber as error:
                if partial and error.ambiguous:
                    raise
                place = self.locate(f"c{at}::varchar = {literal(str(error.text))}", at)
                raise error.refusal(self.table.names[at], place) from None

    def _column(self, wanted: Wanted, at: int, typed: Typed, array: Array) -> Column:
        name = self.table.names[at]
        if wanted.kind == "labels":
            return Labels(name, array, typed.labels, lambda code: self.locate(f"{typed.sql} = {code}", at))
        numbers = np.asarray(array, np.float16 if at in self.table.halves else None)
        values = Values(numbers, np.ma.getmaskarray(array) if hasattr(array, "mask") else None)
        return column_of(values, wanted, name, lambda row: self.table.place(row, at), self.options.censored)


def _select(columns: Sequence[str], rows: str) -> str:
    return f"select {', '.join(f'{column} as v{at}' for at, column in enumerate(columns))} from {rows}"
