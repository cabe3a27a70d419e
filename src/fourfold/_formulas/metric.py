"""What every metric declares, and the registries that find metrics by name."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, Self, TypeVar

from fourfold._core import wording
from fourfold._core.errors import InputError, shown, suggestion

_SIGNED = {"lr+": "lr_positive", "lr-": "lr_negative", "lr−": "lr_negative"}
_CALL = re.compile(r"([^()]*?)\s*\(\s*([^()]*?)\s*\)")


@dataclass(frozen=True)
class Parameter:
    name: str
    example: float
    allowed: str
    """In words: "above 0"."""
    accepts: Callable[[float], bool]


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    name: str
    title: str
    """For people. In a metric with a parameter, {} stands for its value."""
    meaning: str
    formula: str
    aliases: tuple[str, ...] = ()
    caution: str = ""
    """The usual slip, and what is true instead."""
    range: tuple[float, float] = (0.0, 1.0)
    better: Literal["higher", "lower"] | None = "higher"
    is_rate: bool = True
    """Whether it is written as a percentage."""
    shown: Literal["first", "with all", "on request"] = "with all"
    parameter: Parameter | None = None
    argument: float = math.nan

    def written(self, value: float) -> str:
        return wording.percent(value) if self.is_rate else wording.number(value)

    def given(self, argument: float) -> Self:
        """The metric with its parameter set."""
        assert self.parameter is not None
        if not (math.isfinite(argument) and self.parameter.accepts(argument)):
            raise InputError(
                f"In {self.name}({argument:g}), {self.parameter.name} must be {self.parameter.allowed}, "
                f"as in {self.name}({self.parameter.example:g})."
            )
        text = f"{argument:.12g}"
        return replace(self, name=f"{self.name}({text})", title=self.title.format(text), argument=argument)


M = TypeVar("M", bound=Metric)


class Registry(Generic[M]):
    """The metrics of one family, in the order in which they are shown."""

    def __init__(self, family: str) -> None:
        self._declared: list[M] = []
        self._by_name: dict[str, M] = {}
        REGISTRIES[family] = self

    def __iter__(self) -> Iterator[M]:
        return iter(self._declared)

    def __getitem__(self, name: str) -> M:
        found = self.find(name)
        if found is None:
            raise unknown_metric(name, self.names())
        return found

    def declare(self, metric: M) -> M:
        self._declared.append(metric)
        self._by_name.update(dict.fromkeys((metric.name, *metric.aliases), metric))
        return metric

    def withdraw(self, metric: M) -> None:
        self._declared.remove(metric)
        self._by_name = {name: each for name, each in self._by_name.items() if each is not metric}

    def names(self) -> list[str]:
        return [name for metric in self for name in (metric.name, *metric.aliases)]

    def declared(self, name: str) -> M | None:
        """The declaration behind a name, whether or not it takes a parameter."""
        return self._by_name.get(spelled(name.partition("(")[0]))

    def find(self, name: str) -> M | None:
        """The metric of this name or alias, such as "recall" or "fbeta(2)"; None if this family has none."""
        metric = self._by_name.get(name) or self.declared(name)
        if metric is None or (metric.name == name and (metric.parameter is None or "(" in name)):
            return metric
        call = _CALL.fullmatch(name.strip())
        if metric.parameter is None:
            if "(" in name:
                raise InputError(f"The metric {metric.name} takes no parameter, but {shown(name)} gives one.")
            return metric
        try:
            text = call[2] if call else ""
            argument = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        except ValueError:
            example = f"{metric.name}({metric.parameter.example:g})"
            raise InputError(f"{shown(name)} needs a number for {metric.parameter.name}, as in {example}.") from None
        given = metric.given(argument)
        return self._by_name.setdefault(given.name, given)

    def usual(self) -> list[M]:
        """All that a result gives unasked."""
        return [
            self[f"{metric.name}({metric.parameter.example})"] if metric.parameter else metric
            for metric in self
            if metric.shown != "on request"
        ]


REGISTRIES: dict[str, Registry[Any]] = {}
"""A name that several families have means the first one's metric."""


def registry_of(name: object) -> Registry[Any]:
    """The first registry that declares a name. Those of two classes come first."""
    for registry in REGISTRIES.values() if isinstance(name, str) else ():
        if registry.declared(str(name)) is not None:
            return registry
    raise unknown_metric(name, [each for registry in REGISTRIES.values() for each in registry.names()])


def spelled(name: str) -> str:
    """A name as the registry spells it: "Type I error" is type_i_error."""
    name = re.sub(r"['’]", "", name.strip().lower())
    return _SIGNED.get(name) or re.sub(r"[\s_-]+", "_", name)


def unknown_metric(name: object, known: list[str]) -> InputError:
    hint = suggestion(spelled(str(name)), known)
    return InputError(f"There is no metric called {shown(name)}.{hint} `fourfold explain` lists them all.")
