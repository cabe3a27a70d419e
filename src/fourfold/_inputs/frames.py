"""Columns of a data frame, or of a dict of sequences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fourfold._core.errors import InputError, option
from fourfold._inputs.columns import Columns, FileOptions, Wanted
from fourfold._inputs.names import find_columns
from fourfold._inputs.sequences import read_sequences
from fourfold._inputs.series import library_of


def read_frame(wanted: Sequence[Wanted], data: Any, options: FileOptions, *, tally: bool) -> Columns:
    if tally and (lazy := _lazy(data)) is not None:
        from fourfold._inputs.engines.survey import survey
        from fourfold._inputs.engines.table import Table

        return survey(Table.of_frame(lazy, wanted))
    names, pick = _table(data)
    places = find_columns(wanted, names)
    used = sorted({at for at in places if at is not None})
    series = dict(zip(used, pick(used), strict=True))
    return read_sequences(
        [replace(each, source=None if at is None else series[at]) for each, at in zip(wanted, places, strict=True)],
        options,
        ["" if at is None else str(names[at]) for at in places],
        tally=tally,
    )


def _lazy(data: Any) -> Any:
    """The data as narwhals' lazy frame, if it is one."""
    if isinstance(data, Mapping | np.ndarray) or library_of(data) in ("pandas", "pyarrow"):
        return None
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    return frame if isinstance(frame, nw.LazyFrame) else None


def _table(data: Any) -> tuple[list[Any], Callable[[list[int]], list[Any]]]:
    """The names of the columns, and a function that gets those at some positions."""
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        names = list(data)
        return names, lambda used: [data[names[at]] for at in used]
    # narwhals turns down repeated names, which pandas and Arrow allow and which are harmless in other columns.
    if library_of(data) == "pandas" and getattr(data, "ndim", 0) == 2:
        return list(data.columns), lambda used: [data.iloc[:, at] for at in used]
    if library_of(data) == "pyarrow" and hasattr(data, "column_names"):
        return data.column_names, lambda used: [data.column(at) for at in used]
    import narwhals as nw

    frame = nw.from_native(data, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"{option('data')} takes a path, a data frame or a dict of columns, not {type(data).__name__}."
        )
    names = frame.collect_schema().names()

    def pick(used: list[int]) -> list[Any]:
        eager = frame.select(nw.nth(*used)).collect() if isinstance(frame, nw.LazyFrame) else frame
        return [eager.get_column(names[at]).to_native() for at in used]

    return names, pick
