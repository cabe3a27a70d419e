"""Columns of a data frame, or of a dict of sequences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fourfold._core.errors import InputError, option
from fourfold._inputs.columns import Columns, FileOptions, Wanted
from fourfold._inputs.names import find_columns
from fourfold._inputs.sequences import read_sequences
from fourfold._inputs.series import column_at, library_of

_Table = tuple[list[Any], Callable[[list[int]], list[Any]]]
"""The names of the columns, and a function that gets those at some positions."""


def read_frame(wanted: Sequence[Wanted], data: Any, options: FileOptions, *, tally: bool) -> Columns:
    frame = _as_narwhals(data)
    if tally and hasattr(frame, "collect"):
        from fourfold._inputs.engines.survey import survey
        from fourfold._inputs.engines.table import Table

        return survey(Table.of_frame(frame, wanted))
    names, pick = _table(data) if frame is None else _narwhals_table(frame)
    places = find_columns(wanted, names)
    used = sorted({at for at in places if at is not None})
    series = dict(zip(used, pick(used), strict=True))
    return read_sequences(
        [replace(each, source=None if at is None else series[at]) for each, at in zip(wanted, places, strict=True)],
        options,
        ["" if at is None else str(names[at]) for at in places],
        tally=tally,
    )


def _as_narwhals(data: Any) -> Any:
    """None for the tables in memory that are read directly.

    narwhals turns down repeated names, which pandas and Arrow allow and which are harmless in other columns.
    """
    library = library_of(data)
    if isinstance(data, Mapping | np.ndarray) or (library and hasattr(type(data), "shape")):
        return None
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    return frame if isinstance(frame, nw.DataFrame | nw.LazyFrame) else None


def _table(data: Any) -> _Table:
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        names = list(data)
        return names, lambda used: [data[names[at]] for at in used]
    library = library_of(data)
    if not library or len(getattr(data, "shape", ())) != 2:
        raise InputError(
            f"{option('data')} takes a path, a data frame or a dict of columns, not {type(data).__name__}."
        )
    names = list(data.column_names if library == "pyarrow" else data.columns)
    return names, lambda used: [column_at(data, library, at) for at in used]


def _narwhals_table(frame: Any) -> _Table:
    import narwhals as nw

    names = frame.collect_schema().names()

    def pick(used: list[int]) -> list[Any]:
        eager = frame.select(nw.nth(*used)).collect() if hasattr(frame, "collect") else frame
        return [eager.get_column(names[at]).to_native() for at in used]

    return names, pick
