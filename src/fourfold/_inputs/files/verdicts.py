"""One column of a streamed file as SQL that cleans and types it.

Python judges the column's distinct labels and odd numbers, by the rules that hold for any other input, and the SQL
applies the verdicts. It stops with an error at a value that was not among the rows judged.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import Any

import numpy as np

from fourfold._core.errors import InputError, shown
from fourfold._inputs.codes import plain
from fourfold._inputs.columns import MOST_LABELS, FileOptions, Wanted, too_many
from fourfold._inputs.files.engine import literal
from fourfold._inputs.files.tables import INTEGERS, Streamed
from fourfold._inputs.text import (
    ID_WITH_ZEROS,
    MAYBE_THOUSANDS,
    MISSING_TEXTS,
    PADDING,
    SPACES,
    WHOLE_NUMBER,
    is_missing_text,
    parse_numbers,
    widest_limits,
)

# Up to this many labels, comparing with each is faster than looking them up.
_FEW = 8
_INTEGERS = re.compile(INTEGERS)
_FLOATS = ("FLOAT", "DOUBLE")
_NAMES = count()


class Surprise(IntEnum):
    """What the first rows did not foresee. The remedy for each includes those for the ones before it."""

    EMPTY_ROW = 1
    LABEL = 2
    VALUE = 3

    @property
    def stop(self) -> str:
        """SQL that ends the query."""
        return f"error('fourfold: unforeseen {self.name}')"

    @classmethod
    def behind(cls, error: Exception) -> "Surprise | None":
        return next((each for each in cls if f"fourfold: unforeseen {each.name}" in str(error)), None)


@dataclass(frozen=True, slots=True)
class Typed:
    """One wanted column as SQL over the file's columns."""

    sql: str
    labels: Sequence[Any] = ()
    """For labels, what each code stands for; None is missing."""
    is_text: bool = False
    """Whether the SQL gives texts, as for ids that are no numbers."""
    censored: Sequence[tuple[str, tuple[float, float]]] = ()
    """The `text` and `ends` of each `Censored`."""
    is_settled: bool = True
    """Whether other rows can change the verdict only by values at which the SQL stops."""


class Judge:
    def __init__(self, table: Streamed, options: FileOptions, sampled_rows: int) -> None:
        self.table, self.engine, self.options, self.sampled_rows = table, table.engine, options, sampled_rows

    def typed(self, wanted: Wanted, at: int, rows: str) -> Typed:
        """The file's column `at`, as judged on some of its `rows`."""
        return {"labels": self._labels, "numbers": self._numbers, "keys": self._keys}[wanted.kind](wanted, at, rows)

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
        absent = len(present) if None in seen else Surprise.LABEL.stop
        other = f"when {column} is null then {absent} else {Surprise.LABEL.stop} end"
        if len(present) <= _FEW:
            cases = (f"when {column} = {text if native else literal(text)} then {k}" for k, text in enumerate(texts))
            sql = f"(case {' '.join(cases)} {other})"
        else:
            position = self._positions(f"c{at}::varchar", f"select unnest([{', '.join(map(literal, texts))}])")
            sql = f"coalesce({position}, case {other})"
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
            f" from (from {rows} limit {self.sampled_rows})"
        )
        for usual in _usual_number(text, commas=bool(commas), percents=bool(percents)), "null::double":
            # Every odd text is judged, and with them one usual text of each sort, as the sorts bear on each other.
            sort = (
                f"[regexp_full_match(x, '{WHOLE_NUMBER}'), regexp_full_match(x, '{MAYBE_THOUSANDS}'), contains(x, ','),"
                " contains(x, '.'), v < 0, v = 0, abs(v) >= 9.2e18]"
            )
            self.engine.run(
                f"create or replace temp table judged as select max(x) as x, arg_max(v, x) as v"
                f" from (select {text} as x, nullif({usual}, 'nan'::double) as v from {rows}) where x is not null"
                " group by v is null,"
                f" case when v is null or abs(v) between 9.2e18 and 1.9e19 then x else {sort}::varchar end"
            )
            judged = self.engine.rows("select x, v from judged order by x")
            texts = [None if is_missing_text(x) else x for x, _ in judged]
            numbers, missing = parse_numbers(texts, self.options.censored, self.table.commas)
            if all(v is None or v == float(number) for (_, v), number in zip(judged, numbers, strict=True)):
                break
        kind = {"i": "bigint", "u": "ubigint", "f": "double"}[numbers.dtype.kind]
        if usual == "null::double":
            usual = f"null::{kind}"
        elif kind != "double":
            usual = f"case when regexp_full_match({text}, '{WHOLE_NUMBER}') then try_cast({text} as {kind}) end"
        position = self._positions(text, "select x from judged order by x")
        verdicts = " ".join("-" if absent else repr(n) for n, absent in zip(numbers.tolist(), missing, strict=True))
        odd = f"try_cast(string_split('{verdicts}', ' ') as {kind}[])[{position}::bigint + 1]"
        rest = f"case when {position} is not null then {odd} {_unless_missing(text)} end"
        censored = [(judged[k][0], (float(numbers[k]), end)) for k, end in widest_limits(texts, numbers)]
        settled = kind != "double" or self._has_decimals([x for x, _ in judged], "," if commas else ".")
        return Typed(f"coalesce({usual}, {rest})::{kind}", censored=censored, is_settled=settled)

    def _has_decimals(self, texts: list[str], mark: str) -> bool:
        """Whether 1.234 or 1,234, with the column's usual mark, has decimals whatever usual numbers follow."""
        if any(("," if mark == "." else ".") in text for text in texts):
            return False
        sure = any(text.count(mark) == 1 and not re.fullmatch(f"[^0-9.,]*{MAYBE_THOUSANDS}", text) for text in texts)
        return sure or (mark, self.table.commas) == (".", "unknown")

    def _keys(self, wanted: Wanted, at: int, rows: str) -> Typed:
        kind, text = self.table.types[at], f"c{at}::varchar"
        if kind in _FLOATS or _INTEGERS.fullmatch(kind):
            return self._numbers(wanted, at, rows)
        whole = f"try_cast({text} as bigint)::varchar = {text}"
        if self.engine.rows(f"select 1 from {rows} where ({whole}) is not true and not {_is_missing(text)} limit 1"):
            return Typed(_id(text), is_text=True)
        return Typed(f"case when {whole} then {text}::bigint {_unless_missing(text)} end")

    def _positions(self, text: str, distinct: str) -> str:
        """SQL for the position of a text among those that a query gives; NULL for any other."""
        name = f"texts_{next(_NAMES)}"
        self.engine.run(f"create type {name} as enum ({distinct})")
        return f"enum_code(try_cast({text} as {name}))"


def is_filled(text: str) -> str:
    """SQL for whether a text has more than spaces."""
    return f"regexp_matches({text}, '[^{SPACES}]')"


def _is_missing(text: str) -> str:
    return f"regexp_full_match({text}, '[{SPACES}]*({'|'.join(MISSING_TEXTS)})[{SPACES}]*', 'i')"


def _unless_missing(text: str) -> str:
    return f"when not {_is_missing(text)} then {Surprise.VALUE.stop}"


def _id(text: str) -> str:
    """What `id_text` is for one value."""
    bare = f"regexp_replace({text}, '{PADDING}', '', 'g')"
    whole = f"regexp_replace({bare}, '{ID_WITH_ZEROS}', '\\1')"
    return f"case when {_is_missing(text)} then null when contains({text}, '.') then {whole} else {bare} end"


def _usual_number(text: str, *, commas: bool, percents: bool) -> str:
    """SQL for a number written in its column's usual way, NaN for the text NaN, and NULL for any other."""
    # DuckDB would also take 1_000 and +-1. The comparison spares the search all but texts that start with + or a space.
    odd = [f"contains({text}, '_')", f"{text} < '-' and contains({text}, '+-')"]
    number = text
    if commas:
        odd.append(f"contains({text}, '.')")
        number = f"replace({number}, ',', '.')"
    if percents:
        odd.append(f"not ends_with({text}, '%')")
        number = f"rtrim(({number})[:-2]) || 'e-2'"
    cases = " ".join(f"when {each} then null" for each in odd)
    return f"case {cases} else try_cast({number} as double) end"
