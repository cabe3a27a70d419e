"""Array types, and work on long arrays in blocks that stay in the processor's cache."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fourfold._core.scalars import quietly

Array = NDArray[Any]
T = TypeVar("T")
R = TypeVar("R")

BLOCK = 1 << 16
# Below this many rows, starting a thread costs more than it saves.
THREADED_FROM = 1 << 18
# These loops wait on memory, which more threads do not feed faster.
_MOST_THREADS = 8
_worker = threading.local()


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


def in_parallel(work: Callable[[T], R], items: Sequence[T], rows: int) -> list[R]:
    """`work` on each item, in order. Threads are used when the job covers enough `rows` to repay them."""
    if rows < THREADED_FROM or len(items) < 2 or getattr(_worker, "busy", False):
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    threads = min(thread_count(), len(items))
    errors = np.geterr()

    def share(thread: int) -> list[R]:
        _worker.busy = True
        try:
            with np.errstate(**errors):
                first, last = (len(items) * each // threads for each in (thread, thread + 1))
                return [work(item) for item in items[first:last]]
        finally:
            _worker.busy = False

    with ThreadPoolExecutor(threads) as pool:
        others = pool.map(share, range(1, threads))
        return [done for part in (share(0), *others) for done in part]


def blocks(rows: int, size: int = BLOCK) -> list[slice]:
    return [slice(start, min(start + size, rows)) for start in range(0, max(rows, 1), size)]


def in_blocks(work: Callable[[slice], R], rows: int, size: int = BLOCK) -> list[R]:
    """`work` on each block of rows. The blocks do not depend on the machine, so neither do sums of them."""
    return [work(slice(0, rows))] if rows <= size else in_parallel(work, blocks(rows, size), rows)


def block_sum(work: Callable[[slice], Any], rows: int, size: int = BLOCK) -> Any:
    """The sum of `work` over all blocks of rows."""
    return work(slice(0, rows)) if rows <= size else added(in_blocks(work, rows, size))


def added(parts: Sequence[Any]) -> Any:
    return reduce(np.add, parts)


def ends(values: Array) -> tuple[Any, Any]:
    """The least and the greatest value, in one trip through memory."""
    if len(values) <= BLOCK:
        return values.min(), values.max()
    found = np.array(in_blocks(lambda rows: (values[rows].min(), values[rows].max()), len(values), 2 * BLOCK))
    return found.min(), found.max()


def dot(a: Array, b: Array) -> Any:
    """The sum of products along the last axis.

    `@` would hand long vectors to BLAS, whose threads wait for each other by spinning: beside our own threads, or on
    a busy machine, that is many times slower than no threads at all.
    """
    return a @ b if a.ndim == b.ndim == 1 and len(a) <= 4096 else np.einsum("...i,...i->...", a, b)


def filled(work: Callable[[slice], Array], rows: int, dtype: Any = float) -> Array:
    """One array from `work` on each block of rows."""
    if rows <= BLOCK:
        return work(slice(0, rows))
    found = np.empty(rows, dtype)
    in_blocks(lambda block: found.__setitem__(block, work(block)), rows)
    return found


@quietly
def quotient(top: Any, bottom: Any) -> Any:
    """Division in which 0/0 is NaN and x/0 is infinite, without a warning."""
    return np.true_divide(top, bottom)
