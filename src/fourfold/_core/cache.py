"""A store for what a result has already worked out."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Cache(dict[Hashable, Any]):
    """It is left behind when its owner is pickled, since all that it holds can be worked out again."""

    def fetch(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self:
            self[key] = work()
        return cast("T", self[key])

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, ()
