"""Embedded DuckDB, kept off the network, off standard output and out of the user's folders."""

import glob
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fourfold._core.arrays import Array
from fourfold._core.errors import printable
from fourfold._inputs.engines.interrupts import interruptible
from fourfold._inputs.files.memory import bytes_allowed
from fourfold._inputs.files.source import Scratch

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

PROGRESS: ContextVar[Callable[[float], None] | None] = ContextVar("progress", default=None)
"""Called from another thread, while a pass over a file lasts, with the share of it that is done."""
_PROGRESS_EVERY = 0.2
# DuckDB needs about this much for each thread before it can spill to disk.
_MEMORY_PER_THREAD = 250_000_000
# The rest of the limit is for Python, and for what DuckDB does not count.
_DUCKDB_SHARE = 0.6


class Engine:
    def __init__(self, memory_limit: str | None = None) -> None:
        import duckdb

        self.scratch = Scratch()
        memory = max(int(bytes_allowed(memory_limit) * _DUCKDB_SHARE), _MEMORY_PER_THREAD)
        self.connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "temp_directory": str(self.scratch.file()),
                "memory_limit": f"{memory}B",
            }
        )
        self.run(f"set enable_progress_bar_print = false; set enable_progress_bar = {PROGRESS.get() is not None}")
        # This optimizer lifts costly work out of branches that few rows take, which makes a scan 4 times slower.
        self.run("set disabled_optimizers = 'common_subexpressions'")
        (threads,) = self.values("select current_setting('threads')")
        if threads > memory // _MEMORY_PER_THREAD:
            self.run(f"set threads = {memory // _MEMORY_PER_THREAD}")

    def run(self, sql: str) -> None:
        with self._watched():
            self.connection.execute(sql)

    def rows(self, query: "str | DuckDBPyRelation") -> list[tuple[Any, ...]]:
        with self._watched():
            return (self.connection.sql(query) if isinstance(query, str) else query).fetchall()

    def values(self, sql: str) -> list[Any]:
        return [row[0] for row in self.rows(sql)]

    def arrays(self, sql: str) -> list[Array]:
        """Each column as an array, masked where it is NULL."""
        with self._watched():
            return list(self.connection.sql(sql).fetchnumpy().values())

    @contextmanager
    def _watched(self) -> Iterator[None]:
        report, done = PROGRESS.get(), threading.Event()

        def watch() -> None:
            while report and not done.wait(_PROGRESS_EVERY):
                if (percent := self.connection.query_progress()) >= 0:
                    report(percent / 100)

        watcher = threading.Thread(target=watch, daemon=True)
        if report:
            watcher.start()
        try:
            with interruptible(self.connection.interrupt):
                yield
        finally:
            done.set()
            if report:
                watcher.join()


def literal(text: str) -> str:
    """Any text as an SQL expression."""
    quoted = "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"
    return f"({quoted})" if "\0" in text else quoted


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", " ") + '"'


def exact_path(path: Path) -> str:
    """A path that DuckDB will not take for a pattern."""
    return literal(glob.escape(str(path)))


def first_line(error: Exception) -> str:
    return printable(str(error).partition("\n")[0].split(" Error: ", 1)[-1][:300].rstrip("."))
