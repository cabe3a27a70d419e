"""Ctrl-C during a query."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interruptible(stop: Callable[[], None] = lambda: None) -> Iterator[None]:
    """DuckDB wraps Ctrl-C in an error of its own. This calls `stop`, and raises Python's."""
    try:
        yield
    except RuntimeError as error:
        if "interrupted" in str(error).lower():
            stop()
            raise KeyboardInterrupt from None
        raise
