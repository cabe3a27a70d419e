"""A mapping from the classes of a study to a result for each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from fourfold._core.cache import Cache
from fourfold._core.errors import listed
from fourfold._inputs.classes import key_of


class ByLabel(Mapping[str, Any]):
    """A result for each class, built when first asked for. Any spelling of a label finds it: 1, "1" and 1.0."""

    def __init__(self, labels: Sequence[str], build: Callable[[int], Any]) -> None:
        self.labels, self._build, self._cache = labels, build, Cache()
        self._positions = {label: k for k, label in enumerate(labels)}

    def position(self, label: object) -> int | None:
        if isinstance(label, str) and label in self._positions:
            return self._positions[label]
        keys = self._cache.fetch("keys", lambda: {key_of(each): k for each, k in self._positions.items()})
        key = key_of(label)
        close = [keys[key]] if key in keys else [k for each, k in keys.items() if _loose(each) == _loose(key)]
        return close[0] if len(close) == 1 else None

    def __getitem__(self, label: object) -> Any:
        position = self.position(label)
        if position is None:
            raise KeyError(label)
        return self._cache.fetch(position, lambda: self._build(position))

    def __iter__(self) -> Iterator[str]:
        return iter(self.labels)

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<results by class: {listed(self.labels, 10)}>"


def _loose(key: str) -> str:
    return " ".join(key.casefold().split())
