"""The little that narwhals leaves to each engine: odd column names, a small table of ours, and a query's rows."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, option
from fourfold._inputs.engines.interrupts import interruptible

Row = Sequence[Any]


class Backend(ABC):
    """Its methods take and give the engine's own frames."""

    def names(self, frame: Any) -> list[str]:
        return list(frame.columns)

    @abstractmethod
    def pick(self, frame: Any, places: Sequence[int]) -> Any:
        """The columns at these positions, as v0, v1, ..., since engines read dots and stars in names as syntax."""

    @abstractmethod
    def table(self, beside: Any, columns: Mapping[str, Array]) -> Any:
        """Whole numbers and floats as a frame that can be joined to another."""

    @abstractmethod
    def rows(self, frame: Any) -> Sequence[Row]: ...


class _Polars(Backend):
    def names(self, frame: Any) -> list[str]:
        return list(frame.collect_schema())

    def pick(self, frame: Any, places: Sequence[int]) -> Any:
        return frame.select(sys.modules["polars"].nth(at).alias(f"v{k}") for k, at in enumerate(places))

    def table(self, beside: Any, columns: Mapping[str, Array]) -> Any:
        return sys.modules["polars"].LazyFrame(columns)

    def rows(self, frame: Any) -> Sequence[Row]:
        return list(frame.collect(engine="streaming").iter_rows())


class DuckDB(Backend):
    def pick(self, frame: Any, places: Sequence[int]) -> Any:
        return frame.project(", ".join(f"#{at + 1} as v{k}" for k, at in enumerate(places)))

    def table(self, beside: Any, columns: Mapping[str, Array]) -> Any:
        # A relation does not tell its connection, and a view would be left behind in the user's database.
        lists = (
            f"unnest(string_split('{_text(each)}', ' ')::{_kind(each)}[]) as {name}" for name, each in columns.items()
        )
        return beside.limit(0).aggregate("count(*)").project(", ".join(lists))

    def rows(self, frame: Any) -> Sequence[Row]:
        with interruptible():
            return list(frame.fetchall())


class _Ibis(Backend):
    def pick(self, frame: Any, places: Sequence[int]) -> Any:
        return frame.select(**{f"v{k}": frame[frame.columns[at]] for k, at in enumerate(places)})

    def table(self, beside: Any, columns: Mapping[str, Array]) -> Any:
        import pyarrow

        return sys.modules["ibis"].memtable(pyarrow.table(columns))

    def rows(self, frame: Any) -> Sequence[Row]:
        return list(zip(*(column.to_pylist() for column in frame.to_pyarrow().columns), strict=True))


class _Spark(Backend):
    def pick(self, frame: Any, places: Sequence[int]) -> Any:
        numbered = frame.toDF(*(f"c{at}" for at in range(len(frame.columns))))
        return numbered.selectExpr(*(f"c{at} as v{k}" for k, at in enumerate(places)))

    def table(self, beside: Any, columns: Mapping[str, Array]) -> Any:
        # createDataFrame would start Python on the workers, where it may not be installed.
        lists = (f"cast(split('{_text(each)}', ' ') as array<{_kind(each)}>) as {n}" for n, each in columns.items())
        zipped = beside.sparkSession.range(0, 1, 1, 1).selectExpr(*lists)
        return zipped.selectExpr(f"inline(arrays_zip({', '.join(columns)}))").hint("broadcast")

    def rows(self, frame: Any) -> Sequence[Row]:
        return list(frame.collect())


def _text(column: Array) -> str:
    return " ".join(map(repr, column.tolist()))


def _kind(column: Array) -> str:
    return "double" if column.dtype.kind == "f" else "bigint"


_BACKENDS: dict[nw.Implementation, Backend] = {
    nw.Implementation.POLARS: _Polars(),
    nw.Implementation.DUCKDB: DuckDB(),
    nw.Implementation.IBIS: _Ibis(),
    nw.Implementation.PYSPARK: _Spark(),
    nw.Implementation.PYSPARK_CONNECT: _Spark(),
}


def backend_of(frame: "nw.LazyFrame[Any]") -> Backend:
    if frame.implementation not in _BACKENDS:
        raise InputError(
            f"{option('data')} takes the lazy frames of Polars, DuckDB, Ibis and PySpark, but not of "
            f"{frame.implementation}. Collect the columns first, or write them to Parquet and pass that path."
        )
    return _BACKENDS[frame.implementation]
