"""The passes over a streamed file that fetch its wanted columns.

The first rows nearly always show all that there is to judge, so one pass is enough. What they did not foresee stops
that pass, and is then judged on the whole file.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError
from fourfold._inputs.columns import Censored, Column, Columns, FileOptions, Labels, Numbers, Wanted
from fourfold._inputs.files.engine import exact_path, literal
from fourfold._inputs.files.tables import Streamed
from fourfold._inputs.files.verdicts import Judge, Surprise, Typed, is_filled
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
        if self.table.is_text or any(self.table.types[at].startswith(("VARCHAR", "DEC")) for at in self._numeric()):
            copy = self.engine.scratch.file()
            self._hopefully(
                lambda rows: self.engine.run(f"copy ({self._typed(rows)}) to {literal(str(copy))} (format parquet)")
            )
            query = f"from read_parquet({exact_path(copy)}, hive_partitioning = false)"
        else:
            self._hopefully(self._survey)
            query = self._typed(self.rows())
        self.engine.run("reset disabled_optimizers")
        return self.engine.connection.sql(query)

    def _numeric(self) -> list[int]:
        return [at for each, at in self.found if each.kind == "numbers"]

    def fetch(self, *, tally: bool) -> Columns:
        """The columns in memory. If all are labels they may be tallied, and then any number of rows fits."""
        tally = tally and all(each.kind == "labels" for each, _ in self.found)
        arrays = self._hopefully(self._tally if tally else self._arrays)
        if not len(arrays[0]):
            raise InputError("The file has no rows below its header.")
        made = (
            self._column(each, at, typed, array)
            for (each, at), typed, array in zip(self.found, self.typed, arrays, strict=False)
        )
        columns = [None if at is None else next(made) for at in self.places]
        return Columns(columns, arrays[-1] if tally else None, self.table.source.files)

    def with_censored(self, found: Columns) -> Columns:
        """The columns, in memory or not, with what the verdicts know of values such as "<5"."""
        columns = list(found.columns)
        present = (k for k, at in enumerate(self.places) if at is not None)
        for k, (_, at), typed in zip(present, self.found, self.typed, strict=True):
            if isinstance(column := columns[k], Numbers):
                censored = [Censored(text, self._place_of(text, at), ends) for text, ends in typed.censored]
                columns[k] = replace(column, censored=censored)
        return replace(found, columns=columns)

    def _place_of(self, text: object, at: int) -> str:
        return self.locate(f"c{at}::varchar = {literal(str(text))}", at)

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
        # A comparison settles the rows that start with a visible ASCII character, and is faster than a search.
        quick = f"{self._used[0]} between '!' and '~'"
        filled, otherwise = is_filled(f"concat({', '.join(every)})"), Surprise.EMPTY_ROW.stop if hopeful else "false"
        test = f"case when {quick} then true when {filled} then true else {otherwise} end"
        return f"(from ({self.table.select()}) where {test})"

    def _hopefully(self, work: Callable[[str], T]) -> T:
        """Work on the rows, by the verdicts on the first ones. After a surprise, it is done again by better ones."""
        import duckdb

        def passes() -> T:
            met = self._survey_head()
            while True:
                rows = self.rows(hopeful=met is None)
                if met in (Surprise.LABEL, Surprise.VALUE):
                    self._survey(rows, only_labels=met is Surprise.LABEL)
                try:
                    return work(rows)
                except duckdb.Error as error:
                    surprise = Surprise.behind(error)
                    if surprise is None or surprise <= (met or 0):
                        raise
                    met = surprise

        return self.table.attempt(passes)

    def _arrays(self, rows: str) -> list[Array]:
        if not any(typed.is_text for typed in self.typed):
            return self.engine.arrays(self._typed(rows))
        # Texts are slow to fetch, so each is replaced by the number of the first row that has it.
        self.engine.run(f"create or replace temp table typed as {self._typed(rows)}")
        columns = [f"k{k}.first" if typed.is_text else f"typed.v{k}" for k, typed in enumerate(self.typed)]
        joins = "".join(
            f" left join (select v{k}, min(rowid) as first from typed group by v{k}) k{k} using (v{k})"
            for k, typed in enumerate(self.typed)
            if typed.is_text
        )
        arrays = self.engine.arrays(_select(columns, f"typed{joins} order by typed.rowid"))
        self.engine.run("drop table typed")
        return arrays

    def _tally(self, rows: str) -> list[Array]:
        used = ", ".join(self._used)
        self.engine.run(f"create or replace temp table tally as select {used}, count(*) as n from {rows} group by all")
        self._survey("tally")
        return self.engine.arrays(self._typed("tally", "n") + " order by all")

    def _typed(self, rows: str, *more: str) -> str:
        return _select([*(typed.sql for typed in self.typed), *more], rows)

    def _survey_head(self) -> Surprise | None:
        """Judges the first rows, which also refuses most bad input at once. They may leave a number in doubt."""
        head = f"select {', '.join(self._used)} from ({self.table.select()}) limit {SAMPLED_ROWS}"
        self.engine.run(f"create or replace temp table head as {head}")
        try:
            self._survey("head", partial=True)
        except BadNumber:
            return Surprise.VALUE
        return None if all(typed.is_settled for typed in self.typed) else Surprise.VALUE

    def _survey(self, rows: str, *, only_labels: bool = False, partial: bool = False) -> None:
        known, self.typed = self.typed, []
        for k, (each, at) in enumerate(self.found):
            try:
                kept = only_labels and each.kind != "labels"
                self.typed.append(known[k] if kept else self._judge.typed(each, at, rows))
            except BadNumber as error:
                if partial and error.ambiguous:
                    raise
                raise error.refusal(self.table.names[at], self._place_of(error.text, at)) from None

    def _column(self, wanted: Wanted, at: int, typed: Typed, array: Array) -> Column:
        name = self.table.names[at]
        if wanted.kind == "labels":
            return Labels(name, array, typed.labels, lambda code: self.locate(f"{typed.sql} = {code}", at))
        numbers = np.asarray(array, np.float16 if at in self.table.halves else None)
        values = Values(numbers, np.ma.getmaskarray(array) if hasattr(array, "mask") else None)
        return column_of(values, wanted, name, lambda row: self.table.place(row, at), self.options.censored)


def _select(columns: Sequence[str], rows: str) -> str:
    return f"select {', '.join(f'{column} as v{at}' for at, column in enumerate(columns))} from {rows}"
