"""How much memory the reading of a file may take."""

import os
import re
from contextlib import suppress
from pathlib import Path

from fourfold._core.errors import InputError, option, shown

_AMOUNT = re.compile(r"\s*(\d+(?:\.\d*)?|\.\d+)\s*(?:([kmgt])(i?)b?|b|bytes)\s*", re.I | re.A)
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# Where the system does not tell, as on Windows.
_MODEST_MACHINE = 8 * 2**30


def bytes_allowed(memory_limit: str | None) -> int:
    """By default, half of the machine's memory, or of the container's."""
    if memory_limit is None:
        return _machine() // 2
    amount = _AMOUNT.fullmatch(memory_limit[:100])
    if amount is None or not float(amount[1]):
        raise InputError(
            f"{shown(memory_limit)} is no amount of memory. Write it like {option('memory_limit', '2GB')}, with one "
            "of the units KB, MB, GB, TB, KiB, MiB, GiB and TiB."
        )
    power = " kmgt".index((amount[2] or " ").lower())
    return int(min(float(amount[1]) * (1024 if amount[3] else 1000) ** power, 2**60))


def _machine() -> int:
    sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else _MODEST_MACHINE]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or "max"
            sizes.append(int(Path(path).read_text()))
    return min(sizes)
