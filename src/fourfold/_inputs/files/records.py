"""JSON Lines, and a JSON array of records."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from fourfold._core.errors import InputError, shown
from fourfold._inputs.columns import FileOptions, Wanted
from fourfold._inputs.files.engine import exact_path, literal
from fourfold._inputs.files.source import Source
from fourfold._inputs.files.tables import Streamed
from fourfold._inputs.names import find_columns, is_header

_RECORDS_SAMPLED = 1000


class Records(Streamed):
    def __init__(self, source: Source, wanted: Sequence[Wanted], options: FileOptions) -> None:
        super().__init__(source, options.memory_limit)
        self._wanted = wanted
        self._path = source.in_utf8(options.encoding, without_mark=True)
        with self._path.open(encoding="utf-8", newline="") as file:
            start = file.read(1 << 20).lstrip()
        first = start.partition("\n")[0].rstrip()
        one_a_line = first[-1] == "}" and "\r" not in first
        self._form = "array" if start[0] == "[" else "newline_delimited" if one_a_line else "unstructured"
        self._scan = (
            f"read_json_objects({exact_path(self._path)}, format = '{self._form}', compression = 'uncompressed',"
            " hive_partitioning = false)"
        )
        self.find_names(_RECORDS_SAMPLED)
        if not is_header(wanted, self.names):
            self.find_names()
        if not self.names:
            raise InputError("The file has no rows.")
        kinds = self.attempt(lambda: self.engine.rows(f"select json_type(json, '$.*') from {self._scan} limit 2"))
        nested = [name for name, kind in zip(self.names, kinds[0][0], strict=False) if kind in ("ARRAY", "OBJECT")]
        if len(kinds) == 1 and nested and (is_header(wanted, nested) or not is_header(wanted, self.names)):
            raise InputError(
                f"{source.name} is one JSON object, not a list of records. Save one record per row, as"
                ' [{"truth": 1, "score": 0.9}, ...]; in pandas, with orient="records".'
            )

    def find_names(self, records: int | None = None) -> None:
        """Takes the keys of the first records, or of all, for the columns."""
        limit = f"limit {records}" if records else ""
        query = f"select json_keys(json) k, row_number() over () n from (from {self._scan} {limit})"
        layouts = self.attempt(lambda: self.engine.values(f"select k from ({query}) group by k order by min(n)"))
        # A key that one record has twice stays twice, so that asking for it is refused.
        numbered = ((key, keys[:at].count(key)) for keys in layouts for at, key in enumerate(keys))
        self.names = [key for key, _ in dict.fromkeys(numbered)]
        self.types = ["VARCHAR"] * len(self.names)

    def select(self) -> str:
        places = [*zip(self._wanted, find_columns(self._wanted, self.names), strict=True)]
        numbers = {at for _, at in places if at is not None} - {at for each, at in places if each.kind != "numbers"}
        columns = (f"{sure_text(f'c{at}')} as c{at}" if at in numbers else f"c{at}" for at in range(len(self.names)))
        return f"select {', '.join(columns)} from ({self.extract(numbers)})"

    def extract(self, as_json: Collection[int]) -> str:
        """A query for some columns as JSON, and for the others as text."""
        pointers = (literal("/" + name.replace("~", "~0").replace("/", "~1")) for name in self.names)
        columns = ", ".join(
            f"{'json_extract' if at in as_json else 'json_extract_string'}(json, {pointer}) as c{at}"
            for at, pointer in enumerate(pointers)
        )
        return f"select {columns} from {self._scan}"

    def place(self, row: int, column: int) -> str:
        if self._form != "newline_delimited":
            return f"record {row + 1}"
        return f"line {next(islice((number for number, _ in self._lines()), row, None), row + 1)}"

    def recover(self, error: Exception) -> None:
        if re.search("utf-?8|unicode", str(error), re.I):
            raise self.source.not_text(None) from error
        if self._form == "newline_delimited":
            for number, line in self._lines():
                try:
                    json.loads(line)
                except (ValueError, RecursionError):
                    raise InputError(
                        f"The record on line {number} is not valid JSON: {shown(line.strip())}."
                    ) from error
        super().recover(error)

    def _lines(self) -> Iterator[tuple[int, str]]:
        with self._path.open(encoding="utf-8", errors="replace", newline="\n") as file:
            yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())


def sure_text(value: str) -> str:
    """SQL for a JSON value as text. The number 1.125 becomes 1.1250, which no other cell can turn into thousands."""
    raw = f"{value}::varchar"
    return (
        f"case when {raw} < '-' or {raw} >= ':' then {value} ->> '$'"
        f" when {raw} like '%.___' and not contains({raw}, 'e') then {raw} || '0' else {raw} end"
    )
