"""Options as users give them, settled once into typed values."""

import os
from collections.abc import Mapping
from typing import Any, TypeVar

from fourfold._analyses.requirements import Rule
from fourfold._core.errors import InputError, option, shown
from fourfold._core.policy import INTERVALS, Policy
from fourfold._inputs import values
from fourfold._inputs.columns import FileOptions
from fourfold._inputs.polarity import SIDE_OPTIONS, Declared
from fourfold._inputs.values import costs_of
from fourfold._results.base import Result
from fourfold._results.context import Context

Options = Mapping[str, Any]
"""A public function's arguments by name. One that is absent has its default."""
R = TypeVar("R", bound=Result)
MOST_RESAMPLES = 100_000
_DEFAULT = Policy()
_DECLARING = (*SIDE_OPTIONS.values(), "labels")


def policy_of(options: Options) -> Policy:
    return Policy(
        values.choice("interval", options.get("interval", _DEFAULT.interval), INTERVALS),
        values.share("confidence", options.get("confidence", _DEFAULT.confidence)),
        values.whole("resamples", options.get("resamples", _DEFAULT.resamples), 20, MOST_RESAMPLES),
        values.whole("seed", options.get("seed", _DEFAULT.seed), 0, 2**64 - 1),
    )


def context_of(options: Options) -> Context:
    """The question that is asked, apart from the data and the prevalence."""
    context = Context(
        policy_of(options),
        metrics=names_of("metric", options.get("metric")),
        costs=costs_of(options.get("cost_fp"), options.get("cost_fn")),
        rules=tuple(map(Rule.parse, values.several(options.get("require")))),
        every_group=bool(options.get("every_group")),
    )
    policy = context.policy
    if policy.interval == "bootstrap" and (policy.resamples + 1) * (1 - policy.confidence) < 1 + 1e-9:
        raise InputError(f"{policy.resamples} draws are too few for this confidence. Raise {option('resamples')}.")
    if context.every_group and not context.rules:
        raise InputError(
            f"{option('every_group')} asks a requirement of every group. Give one with {option('require')}."
        )
    return context


def names_of(name: str, given: object) -> tuple[str, ...] | None:
    """Metrics' names. Commas may separate them too."""
    if given is None:
        return None
    names = values.several(given)
    if not names or not all(isinstance(each, str) for each in names):
        raise values.refusal(name, given, "the name of a metric, or a list of names")
    return tuple(part.strip() for each in names for part in each.split(","))


def declared_of(options: Options) -> Declared:
    if all(options.get(name) is None for name in _DECLARING):
        return Declared()
    given = {name: values.several(options.get(name)) for name in _DECLARING}
    for name, labels in given.items():
        blank = any(
            each is None or not str(each).strip() or (isinstance(each, float) and each != each) for each in labels
        )
        if blank or (not labels and options.get(name) is not None):
            raise values.refusal(name, options[name], "a label or a list of labels, none of them empty")
    return Declared.of({side: given[name] for side, name in SIDE_OPTIONS.items()}, given["labels"] or None)


def file_options_of(options: Options) -> FileOptions:
    given = {name: options.get(name) for name in ("sheet", "separator", "encoding", "memory_limit")}
    for name, value in given.items():
        if value is not None and not isinstance(options.get("data"), str | os.PathLike):
            raise InputError(f"{option(name, value)} is for reading a file, but {option('data')} is not a path.")
    censored = values.choice("censored", options.get("censored") or "raise", ("raise", "bound"))
    sheet, separator, encoding, memory = (None if value is None else str(value) for value in given.values())
    classes = [label for name in ("positive", "negative", "labels") for label in values.several(options.get(name))]
    declared = {"truth": classes, "predicted": [*classes, *values.several(options.get("indeterminate"))]}
    return FileOptions(sheet, separator, encoding, "bound" if censored == "bound" else "raise", memory, declared)


def refuse_indeterminate_scores(options: Options) -> None:
    refuse_unused(options, {"indeterminate": None}, f"is for {option('predicted')} labels: a score has none.")


def refuse_unused(options: Options, names: Mapping[str, object], reason: str) -> None:
    """An option that cannot be honoured is refused, never ignored. `names` gives each one's default."""
    for name, default in names.items():
        given = options.get(name)
        if given is not None and not (isinstance(given, str) and given == default):
            value = f" ({shown(given)})" if isinstance(given, str | int | float) else ""
            raise InputError(f"{option(name)}{value} {reason}")


def settled(result: R) -> R:
    """The result, once all that was asked of it is known to make sense: bad input is refused now, not at first use."""
    if result.context.metrics is not None:
        result.chosen_metrics()
    if result.context.rules:
        result.checks  # noqa: B018
    return result
