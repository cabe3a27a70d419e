"""`register_metric`: a user's own formula over the four cells."""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from fourfold._core.errors import InputError, option, shown, suggestion
from fourfold._formulas.averages import AVERAGES, averages_of
from fourfold._formulas.cells import TABLE_METRICS, TableMetric
from fourfold._formulas.metric import REGISTRIES, spelled
from fourfold._inputs import values
from fourfold._results.binary import BinaryResult
from fourfold._summaries.table import CELLS

_RESERVED = (*CELLS, "scorer", "cost", "expected_cost", "baseline", "sqrt", "log", "abs", "min", "max")
_DIRECTIONS: tuple[Literal["higher", "lower"], ...] = ("higher", "lower")
_TABLES = np.array([[37.0, 5, 8], [11, 41, 0], [7, 19, 0], [53, 3, 9]])
_REGISTERED: dict[str, dict[str, Any]] = {}


def register_metric(
    name: str,
    formula: str | Callable[..., Any],
    *,
    title: str | None = None,
    meaning: str = "",
    better: Literal["higher", "lower"] | None = "higher",
    range: tuple[float, float] | None = None,
    is_rate: bool | None = None,
) -> None:
    """Adds a metric to every result that has a fourfold table, with its interval, differences and explanation.

    It is also in `fourfold.metrics`, and has averages over classes. Registering a name of your own again replaces it.

    Args:
        name: Letters, digits and underscores.
        formula: Text such as "TP / (TP + FP + FN)", which may use other metrics' names, + - * / **, sqrt, log, abs,
            min and max. Or a function that takes tp, fp, fn and tn by name.
        title: What reports call it.
        meaning: A sentence for `explain`.
        better: Which way is better, for verdicts and scorers; None for neither.
        range: Its lowest and highest possible values, which intervals then stay within. A proportion's is known.
        is_rate: Whether it is written as a percentage. By default a proportion is.
    """
    given = dict(locals())
    name = _free_name(name)
    if not isinstance(formula, str) and not callable(formula):
        raise values.refusal("formula", formula, "text such as 'TP / (TP + FN)', or a function of tp, fp, fn and tn")
    metric = TableMetric(
        name=name,
        title=str(title or "").strip() or name.replace("_", " ").capitalize(),
        meaning=str(meaning) or "A metric of the user's own.",
        formula=formula if isinstance(formula, str) else f"{getattr(formula, '__name__', 'function')}(TP, FP, FN, TN)",
        function=None if isinstance(formula, str) else _on_arrays(formula),
        better=None if better is None else values.choice("better", better, _DIRECTIONS),
        range=(-math.inf, math.inf),
        shown="first",
    )
    if metric.function is None:
        _check_names(metric)
    found, is_proportion = _tried(metric), metric.proportion is not None
    limits = _limits(range, found) if range is not None else (0.0, 1.0) if is_proportion else metric.range
    metric = replace(metric, range=limits, is_rate=is_proportion if is_rate is None else bool(is_rate))
    withdraw(name)
    TABLE_METRICS.declare(metric)
    for average in averages_of(metric):
        AVERAGES.declare(average)
    _REGISTERED[name] = given


def withdraw(name: str) -> None:
    if _REGISTERED.pop(name, None) is not None and (old := TABLE_METRICS.declared(name)) is not None:
        TABLE_METRICS.withdraw(old)
        for average in [each for each in AVERAGES if each.base is old]:
            AVERAGES.withdraw(average)


def declarations() -> dict[str, dict[str, Any]]:
    return {name: given for name, given in _REGISTERED.items() if TABLE_METRICS.declared(name)}


def register_missing(declared: Mapping[str, dict[str, Any]]) -> None:
    """A worker process lives on between searches, so it may also hold an older metric of the same name."""
    for name, given in declared.items():
        if _REGISTERED.get(name) != given:
            register_metric(**given)


def _free_name(given: object) -> str:
    name = spelled(given) if isinstance(given, str) else ""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name) or name.startswith("neg_"):
        raise values.refusal(
            "name", given, "up to 60 letters, digits and underscores, starting with a letter but not neg_"
        )
    if name in _REGISTERED:
        return name
    spellings = [name, *(f"{name}_{kind}" for kind in ("macro", "micro", "weighted", "samples"))]
    taken = any(registry.declared(each) for registry in REGISTRIES.values() for each in spellings)
    if taken or name in _RESERVED or hasattr(BinaryResult, name):
        raise InputError(f"The name {shown(given)} is taken by fourfold itself. Choose another, such as 'my_{name}'.")
    return name


def _check_names(metric: TableMetric) -> None:
    names, seen = list(metric.expression.names), set()
    if not names:
        raise InputError(f"The formula {shown(metric.formula)} uses none of TP, FP, FN and TN.")
    while names:
        name = names.pop()
        other = TABLE_METRICS.declared(name)
        if name == metric.name:
            raise InputError(f"The formula {shown(metric.formula)} leads back to {metric.name} itself.")
        if name not in CELLS and (other is None or other.parameter):
            known = [*CELLS, *(each.name for each in TABLE_METRICS if not each.parameter)]
            raise InputError(
                f"The formula {shown(metric.formula)} uses {shown(name)}, which is neither TP, FP, FN, TN nor a metric "
                f"of them without a parameter.{suggestion(name, known)}"
            )
        if other is not None and other.function is None and name not in seen:
            names += other.expression.names
        seen.add(name)


def _on_arrays(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function for whole arrays of tables. One written for single numbers is called on each table in turn."""
    try:
        inspect.signature(function).bind(**dict.fromkeys(CELLS))
    except (TypeError, ValueError):
        raise InputError("The function must take the four cells by name: def metric(tp, fp, fn, tn).") from None

    def of_one(*cells: float) -> float:
        try:
            return float(function(**dict(zip(CELLS, map(float, cells), strict=True))))
        except (ArithmeticError, ValueError):
            return math.nan

    def one_by_one(**cells: Any) -> Any:
        return np.vectorize(of_one, [float])(*(cells[name] for name in CELLS))

    cells = dict(zip(CELLS, _TABLES, strict=True))
    try:
        with np.errstate(all="ignore"):
            together, apart = function(**cells), one_by_one(**cells)
        fits = np.shape(together) == apart.shape and np.allclose(together[:2], apart[:2], equal_nan=True)
    except (ArithmeticError, ValueError, TypeError):
        fits = False
    return function if fits else one_by_one


def _tried(metric: TableMetric) -> Any:
    try:
        found = metric(_TABLES)
    except (ArithmeticError, TypeError) as error:
        raise InputError(f"The formula {shown(metric.formula)} cannot be computed: {error}.") from error
    if np.iscomplexobj(found):
        raise InputError(f"The formula {shown(metric.formula)} does not give real numbers.")
    return found


def _limits(given: Any, examples: Any) -> tuple[float, float]:
    ends = [values.as_number(each) for each in values.several(given)]
    if len(ends) != 2 or ends[0] is None or ends[1] is None or not ends[0] < ends[1]:
        raise values.refusal("range", given, "the lowest and the highest value, such as (0, 1)")
    for cells, value in zip(_TABLES.T, examples, strict=True):
        if value < ends[0] - 1e-9 or value > ends[1] + 1e-9:
            table = ", ".join(f"{name.upper()} {each:g}" for name, each in zip(CELLS, cells, strict=True))
            raise InputError(f"With {table} the formula gives {value:.4g}, which is outside {option('range', given)}.")
    return float(ends[0]), float(ends[1])
