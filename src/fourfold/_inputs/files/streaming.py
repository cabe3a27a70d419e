"""A file too long for memory, handed to the code that serves lazy frames."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import narwhals as nw

from fourfold._inputs.columns import Columns, Wanted
from fourfold._inputs.engines.backends import DuckDB, Row
from fourfold._inputs.engines.survey import survey
from fourfold._inputs.engines.table import Field, Table
from fourfold._inputs.files.engine import literal
from fourfold._inputs.files.scan import Scan
from fourfold._inputs.files.tables import Streamed
from fourfold._inputs.files.verdicts import Typed


class _OfFile(DuckDB):
    """It reports progress, and keeps the file's temporary folder for as long as a result may ask for more."""

    def __init__(self, file: Streamed) -> None:
        self.file = file

    def rows(self, frame: Any) -> Sequence[Row]:
        return self.file.attempt(lambda: self.file.engine.rows(frame))


def stream(scan: Scan, wanted: Sequence[Wanted]) -> Columns:
    file = scan.table
    names = [None if at is None else file.names[at] for at in scan.places]
    table = Table.of(scan.relation(), _OfFile(file), wanted, names)
    typed = iter(scan.typed)

    def in_file(field: Field, at: int, column: Typed) -> Field:
        label = column.labels.__getitem__ if field.wanted.kind == "labels" else field.label
        dtype = nw.Float16() if at in file.halves else field.dtype
        return replace(field, dtype=dtype, label=label, place=partial(_place, scan, at, column))

    fields = [
        None if field is None or at is None else in_file(field, at, next(typed))
        for field, at in zip(table.fields, scan.places, strict=True)
    ]
    return replace(survey(replace(table, fields=fields)), files=file.source.files)


def _place(scan: Scan, at: int, column: Typed, value: object) -> str:
    if value is None:
        return scan.locate(f"coalesce(({column.sql})::varchar, 'nan') in ('nan', '-nan')", at)
    return scan.locate(f"({column.sql}) = {literal(repr(value))}::double", at)
