"""The wanted columns of a streamed file, cleaned and typed in SQL.

Python judges a column's distinct labels and odd numbers, by the rules that hold for any other input, and SQL applies
the verdicts. The first rows nearly always show all that there is to judge, so one pass is enough. A value that they did
not foresee stops that pass, and the whole file is surveyed.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, shown
from fourfold._inputs.codes import plain
from fourfold._inputs.columns import MOST_LABELS, Column, Columns, FileOptions, Labels, Wanted, too_many
from fourfold._inputs.files.engine import exact_path, literal
from fourfold._inputs.files.tables import Streamed
from fourfold._inputs.names import find_columns
from fourfold._inputs.sequences import column_of
from fourfold._inputs.series import Values
from fourfold._inputs.text import (
    ID_WITH_ZEROS,
    MAYBE_THOUSANDS,
    MISSING_TEXTS,
    WHOLE_NUMBER,
    BadNumber,
    is_missing_text,
    parse_numbers,
)

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

T = TypeVar("T")
SAMPLED_ROWS = 20_000
_UNFORESEEN = "error('fourfold: unforeseen value')"
_NEW_LABEL = "error('fourfold: unforeseen label')"
# Up to this many labels, comparing with each is faster than looking them up.
_FEW = 8
_INTEGERS = re.compile("U?(TINY|SMALL|BIG)INT|U?INTEGER")
_FLOATS = ("FLOAT", "DOUBLE")
_SPACES = literal("".join(c for c in map(chr, range(0x3001)) if c.isspace()))
_NAMES = count()


@dataclass(frozen=True, slots=True)
class Typed:
    """One wanted column as SQL over the file's columns."""

    sql: str
    labels: Sequence[Any] = ()
    """For labels, what each code stands for; None is missing."""


class Scan:
    def __init__(self, table: Streamed, wanted: Sequence[Wanted], options: FileOptions) -> None:
        self.table, self.engine, self.options = table, table.engine, options
        self.places = find_columns(wanted, table.names)
        self.found = [(each, at) for each, at in zip(wanted, self.places, strict=True) if at is not None]
        self.typed: list[Typed] = []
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
        filled = f"trim(concat({', '.join(every)}), {_SPACES}) <> ''"
        otherwise = _UNFORESEEN if hopeful else "false"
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
                    self.typed[index] = self._labels(each, at, rows)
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
        columns = [typed.sql for typed in self.typed]
        for index, ((each, at), typed) in enumerate(zip(self.found, self.typed, strict=True)):
            if each.kind == "keys" and typed.sql == _id(f"c{at}::varchar"):
                columns[index] = self._positions(
                    typed.sql, f"select distinct {typed.sql} as x from {rows} where x is not null"
                )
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
                self.typed.append(
                    {"labels": self._labels, "numbers": self._numbers, "keys": self._keys}[each.kind](each, at, rows)
                )
            except BadNumber as error:
                if partial and error.ambiguous:
                    raise
                place = self.locate(f"c{at}::varchar = {literal(str(error.text))}", at)
                raise error.refusal(self.table.names[at], place) from None

    def _labels(self, wanted: Wanted, at: int, rows: str) -> Typed:
        kind = self.table.types[at]
        if kind.endswith(("]", ")")) and not kind.startswith(("DECIMAL", "ENUM")):
            raise InputError(f"{shown(self.table.names[at])} needs one value per row, but holds lists or records.")
        fractional = kind.startswith((*_FLOATS, "DECIMAL"))
        native = kind == "BOOLEAN" or _INTEGERS.fullmatch(kind)
        column = f"c{at}" if native else f"c{at}::varchar"
        seen = self.engine.values(f"select distinct {column} from {rows} limit {MOST_LABELS + 2}")
        present = sorted(each for each in seen if each is not None)
        if len(present) > MOST_LABELS:
            raise too_many(wanted.role, self.table.names[at], present[:64])
        texts = [str(each).lower() if native else each for each in present]
        if len(present) <= _FEW:
            cases = "".join(
                f" when {column} = {text if native else literal(text)} then {code}" for code, text in enumerate(texts)
            )
        else:
            position = self._positions(f"c{at}::varchar", f"select unnest([{', '.join(map(literal, texts))}])")
            cases = f" when {position} is not null then {position}"
        absent = len(present) if None in seen else _NEW_LABEL
        sql = f"(case{cases} when {column} is null then {absent} else {_NEW_LABEL} end)"
        if fractional:
            labels = [plain(np.float16(each) if at in self.table.halves else float(each)) for each in present]
        else:
            declared = self.options.declared.get(wanted.role, ())
            labels = [None if is_missing_text(each, declared) else each for each in present]
        labels += [None] * (None in seen)
        return Typed(f"{sql}::{'utinyint' if len(labels) <= 256 else 'usmallint'}", labels)

    def _numbers(self, wanted: Wanted, at: int, rows: str) -> Typed:
        kind = self.table.types[at]
        if kind in _FLOATS:
            return Typed(f"case when not isnan(c{at}) then c{at} end")
        if kind == "BOOLEAN" or _INTEGERS.fullmatch(kind):
            return Typed(f"c{at}::utinyint" if kind == "BOOLEAN" else f"c{at}")
        text = f"c{at}::varchar"
        ((commas, percents),) = self.engine.rows(
            f"select avg(contains({text}, ',')::int) > avg(contains({text}, '.')::int), bool_or(ends_with({text}, '%'))"
            f" from (from {rows} limit {SAMPLED_ROWS})"
        )
        for usual in _usual_number(text, commas=bool(commas), percents=bool(percents)), "null::double":
            # Every odd text is judged, and with them one usual text of each sort, as the sorts bear on each other.
            sort = (
                f"[regexp_full_match(x, '{WHOLE_NUMBER}'), regexp_full_match(x, '{MAYBE_THOUSANDS}'), contains(x, ','),"
                " contains(x, '.'), v < 0, v = 0, abs(v) >= 9.2e18]"
            )
            self.engine.run(
                f"create or replace temp table judged as select max(x) as x, arg_max(v, x) as v"
                f" from (select {text} as x, {usual} as v from {rows}) where x is not null"
                " group by v is null,"
                f" case when v is null or abs(v) between 9.2e18 and 1.9e19 then x else {sort}::varchar end"
            )
            judged = self.engine.rows("select x, v from judged order by x")
            texts = [None if is_missing_text(x) else x for x, _ in judged]
            numbers, missing = parse_numbers(texts, self.options.censored, self.table.commas)
            if all(v is None or v == float(number) for (_, v), number in zip(judged, numbers, strict=True)):
                break
        kind = {"i": "bigint", "u": "ubigint", "f": "double"}[numbers.dtype.kind]
        if kind != "double" and usual != "null::double":
            usual = f"case when regexp_full_match({text}, '{WHOLE_NUMBER}') then try_cast({text} as {kind}) end"
        position = self._positions(text, "select x from judged order by x")
        verdicts = " ".join("-" if absent else repr(n) for n, absent in zip(numbers.tolist(), missing, strict=True))
        odd = f"try_cast(string_split('{verdicts}', ' ') as {kind}[])[{position}::bigint + 1]"
        rest = f"case when {position} is not null then {odd} when not {_is_missing(text)} then {_UNFORESEEN} end"
        return Typed(f"coalesce({usual}, {rest})::{kind}")

    def _keys(self, wanted: Wanted, at: int, rows: str) -> Typed:
        kind, text = self.table.types[at], f"c{at}::varchar"
        if kind in _FLOATS or _INTEGERS.fullmatch(kind):
            return self._numbers(wanted, at, rows)
        whole = f"try_cast({text} as bigint)::varchar = {text}"
        if self.engine.rows(f"select 1 from {rows} where ({whole}) is not true and not {_is_missing(text)} limit 1"):
            return Typed(_id(text))
        return Typed(f"case when {whole} then {text}::bigint when not {_is_missing(text)} then {_UNFORESEEN} end")

    def _positions(self, text: str, distinct: str) -> str:
        """SQL for the position of a text among those that a query gives; NULL for any other."""
        name = f"texts_{next(_NAMES)}"
        self.engine.run(f"create type {name} as enum ({distinct})")
        return f"enum_code(try_cast({text} as {name}))"

    def _column(self, wanted: Wanted, at: int, typed: Typed, array: Array) -> Column:
        name = self.table.names[at]
        if wanted.kind == "labels":
            return Labels(name, array, typed.labels, lambda code: self.locate(f"{typed.sql} = {code}", at))
        numbers = np.asarray(array, np.float16 if at in self.table.halves else None)
        values = Values(numbers, np.ma.getmaskarray(array) if hasattr(array, "mask") else None)
        return column_of(values, wanted, name, lambda row: self.table.place(row, at), self.options.censored)


def _select(columns: Sequence[str], rows: str) -> str:
    return f"select {', '.join(f'{column} as v{at}' for at, column in enumerate(columns))} from {rows}"


def _is_missing(text: str) -> str:
    return f"(lower(trim({text}, {_SPACES})) in ({', '.join(map(literal, MISSING_TEXTS))}))"


def _id(text: str) -> str:
    return (
        f"case when not {_is_missing(text)} then regexp_replace(trim({text}, {_SPACES}), '{ID_WITH_ZEROS}', '\\1') end"
    )


def _usual_number(text: str, *, commas: bool, percents: bool) -> str:
    """SQL for a number written in its column's usual way, and NULL for any other text."""
    # DuckDB would also take 1_000 and +-1.
    odd = [f"contains({text}, '_')", f"starts_with({text}, '+-')"]
    number = text
    if commas:
        odd.append(f"contains({text}, '.')")
        number = f"replace({number}, ',', '.')"
    if percents:
        odd.append(f"not ends_with({text}, '%')")
        number = f"rtrim(({number})[:-2]) || 'e-2'"
    cases = " ".join(f"when {each} then null" for each in odd)
    return f"case {cases} else nullif(try_cast({number} as double), 'nan'::double) end"
