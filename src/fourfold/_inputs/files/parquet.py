"""A Parquet file, or a folder of them."""

import re
from urllib.parse import unquote

from fourfold._core.errors import shown
from fourfold._inputs.columns import FileOptions
from fourfold._inputs.files.engine import exact_path, literal
from fourfold._inputs.files.source import Source
from fourfold._inputs.files.tables import Streamed

_FILE = "fourfold_file_name"


class Parquet(Streamed):
    is_text = False

    def __init__(self, source: Source, options: FileOptions) -> None:
        super().__init__(source, options.memory_limit)
        self.attempt(self._describe)

    def _describe(self) -> None:
        self._files = self.source.files if self.source.path.is_dir() else (self.source.path,)
        self._paths = f"[{', '.join(map(exact_path, self._files))}]"
        # DuckDB's own partitioning would also read key=value in the folders above the one given.
        self._scan = f"read_parquet({self._paths}, union_by_name = true, hive_partitioning = false, can_have_nan = true"
        relation = self.engine.connection.sql(f"select * from {self._scan})")
        self.names, self.types = list(relation.columns), [str(each) for each in relation.types]
        if any(re.search(r"_\d+$", name) for name in self.names):
            # DuckDB renames the second of "a" and "A" to "A_1".
            true = set(self.engine.values(f"select name from parquet_schema({self._paths})"))
            self.names = [name if name in true else re.sub(r"(_\d+)+$", "", name) for name in self.names]
        if "FLOAT" in self.types:
            self.halves = self._halves()
        self._columns = [f"#{at + 1}" for at in range(len(self.names))]
        if self.source.path.is_dir():
            self._add_partitions()

    def _halves(self) -> list[int]:
        """A column that some file of a folder holds more precisely is not among them."""
        schema = f"select name, num_children, logical_type from parquet_schema({self._paths})"
        is_half: dict[str, bool] = {}
        # Each file's schema is a tree, listed depth first. This has the children still to come on each open level.
        left: list[int] = []
        for name, children, logical in self.engine.rows(schema):
            if len(left) == 1:
                is_half[name] = is_half.get(name, True) and "Float16" in str(logical)
            if left:
                left[-1] -= 1
            left.append(children or 0)
            while left and not left[-1]:
                left.pop()
        return [at for at, name in enumerate(self.names) if is_half.get(name)]

    def select(self) -> str:
        columns = ", ".join(f"{column} as c{at}" for at, column in enumerate(self._columns))
        return f"select {columns} from {self._scan})"

    def row_count(self) -> int:
        query = f"select sum(num_rows) from parquet_file_metadata({self._paths})"
        return int(self.attempt(lambda: self.engine.values(query))[0])

    def place(self, row: int, column: int) -> str:
        if self.source.path.is_dir():
            for file in self._files:
                (rows,) = self.engine.values(f"select num_rows from parquet_file_metadata({exact_path(file)})")
                if row < rows:
                    return f"row {row + 1} of {shown(str(file.relative_to(self.source.path)))}"
                row -= rows
        return f"row {row + 1}"

    def _add_partitions(self) -> None:
        """Folders named key=value are columns, as Hive and Spark write them."""
        partitions: dict[str, dict[str, str]] = {}
        for file in self._files:
            for folder in file.relative_to(self.source.path).parent.parts:
                key, equals, value = map(unquote, folder.partition("="))
                if equals and key not in self.names:
                    partitions.setdefault(key, {})[str(file)] = "" if value == "__HIVE_DEFAULT_PARTITION__" else value
        for key, values in partitions.items():
            pairs = ", ".join(f"{literal(file)}: {literal(value)}" for file, value in values.items())
            self._columns.append(f"map {{{pairs}}}[{_FILE}]")
            self.names.append(key)
            self.types.append("VARCHAR")
        if partitions:
            self._scan += f", filename = '{_FILE}'"
