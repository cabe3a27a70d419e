"""Every option, declared once. Values pass to the library as they were typed, so both doors read them alike."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from fourfold._core.errors import InputError, option, shown
from fourfold._core.output import ENDINGS
from fourfold._core.policy import INTERVALS

F = TypeVar("F", bound=Callable[..., Any])
FORMATS = ("text", "json", "csv", "markdown", "latex")

# By name: the value's placeholder (None for a flag), whether it may be repeated, and its help.
_OPTIONS: dict[str, tuple[str | None, bool, str]] = {
    "tp": ("N", False, "True positives: positives that the test found."),
    "fp": ("N", False, "False positives: negatives that it alarmed."),
    "fn": ("N", False, "False negatives: positives that it missed."),
    "tn": ("N", False, "True negatives: negatives that it cleared."),
    "sensitivity": ("RATE", False, "As 0.9 or 90%."),
    "specificity": ("RATE", False, "As 0.95 or 95%."),
    "auc": ("AUC", False, "The ROC AUC, as 0.85."),
    "margin": ("WIDTH", False, "Half the width that each interval may have, as 0.05 or 5%."),
    "power": ("CHANCE", False, "The chance that the study passes all requirements. [default: 0.8]"),
    "method": ("METHOD", False, "oversample or undersample."),
    "ratio": ("R", False, "Majority rows per minority row. [default: 1]"),
    "truth": ("COLUMN", True, "The actual classes."),
    "predicted": ("COLUMN", True, "The labels that the test gave."),
    "score": ("COLUMN", True, "A number per row, in place of labels."),
    "threshold": (
        "T",
        True,
        "Scores from T on are positive. Or a rule: youden, f1, cost, 'sensitivity>=0.95', 'specificity>=0.9'.",
    ),
    "direction": ("WAY", True, "lower when low scores mean positive. [default: higher]"),
    "positive": (
        "LABEL",
        True,
        "The positive label; repeat for several, or where two columns have different words for it. "
        "Inferred only for pairs such as 0/1 and no/yes.",
    ),
    "negative": ("LABEL", True, "The negative label; repeat for several."),
    "indeterminate": ("LABEL", True, "A predicted label that means: no valid result."),
    "labels": ("LABEL", True, "Repeat for all classes, in order."),
    "count": ("COLUMN", False, "How many identical cases each row stands for."),
    "weight": ("COLUMN", False, "Sampling weights: they change estimates, and add no cases."),
    "cluster": ("COLUMN", False, "Rows that share a value, such as a patient's id, are not independent."),
    "by": ("COLUMN", True, "The same result for each group; repeat for several columns."),
    "reference": ("GROUP", False, "The group to compare the others with. [default: the rest of the rows]"),
    "counts": ("NAME=CELLS", True, "A table from other cases, as A=tp:125,fp:10,fn:15,tn:50; repeat for each."),
    "baseline": ("MODEL", False, "The model that the others are compared with."),
    "primary": ("METRIC", True, "A metric that decides the verdict. [default: sensitivity and specificity; AUC]"),
    "prevalence": (
        "SHARE",
        True,
        "Report for a population with this share of positives: 0.0002, 2/10000, 0.02% or balanced.",
    ),
    "cost_fp": ("COST", False, "The cost of a false positive."),
    "cost_fn": ("COST", False, "The cost of a false negative."),
    "metric": ("NAME", True, "Show this metric and compute no others; repeat for several."),
    "require": ("RULE", True, "A rule such as 'sensitivity>=0.9'. Exit status 0 is a pass, 1 a fail, 3 inconclusive."),
    "every_group": (None, False, "Ask the rules of every group."),
    "missing": ("raise|drop", False, "drop leaves out rows with a missing value. [default: raise]"),
    "interval": ("METHOD", False, f"One of: {', '.join(INTERVALS)}. [default: auto]"),
    "confidence": ("LEVEL", False, "The level of the intervals. [default: 0.95]"),
    "resamples": ("N", False, "Bootstrap draws. [default: 2000]"),
    "seed": ("N", False, "Fixes all random draws. [default: 0]"),
    "sheet": ("NAME", False, "The sheet of a workbook."),
    "separator": ("CHAR", False, "The separator, where the header does not tell."),
    "encoding": ("NAME", False, "The encoding of a text file that is not UTF-8, such as cp1252."),
    "censored": ("raise|bound", False, "bound ranks values such as <0.01 just beyond their limit. [default: raise]"),
    "memory_limit": ("SIZE", False, "The most memory to take, such as 2GB. Beyond it, work spills to disk."),
    "curve": (
        "NAME",
        False,
        "Print a curve as a table: roc, precision-recall, thresholds, calibration, calibration-smooth, "
        "net-benefit or prevalence.",
    ),
    "at": ("SHARE", True, "With --curve: a prevalence, or a risk for net-benefit; repeat for several."),
    "all": (None, False, "Show every metric."),
    "explain": (None, False, "Add each metric's meaning, and its formula with the numbers put in."),
    "format": ("FORMAT", False, f"Of standard output: {', '.join(FORMATS)}. [default: text]"),
    "figure": ("KIND", False, "With an --output of .svg, .png or .pdf: that one figure, such as roc or matrix."),
    "output": ("FILE", True, f"Also write a report, of the type that the ending names: {ENDINGS}."),
}

LABELS = ("positive", "negative", "indeterminate", "labels")
DESIGN = ("count", "weight", "cluster", "by", "reference")
QUESTION = ("prevalence", "cost_fp", "cost_fn", "metric")
INTERVAL = ("interval", "confidence", "resamples", "seed")
FILE = ("missing", "sheet", "separator", "encoding", "censored", "memory_limit")
DISPLAY = ("all", "explain", "format", "output", "figure")


def takes(*names: str, required: Sequence[str] = (), **own_help: str) -> Callable[[F], F]:
    """`own_help` is for an option that means something else in this command."""

    def decorate(command: F) -> F:
        for name in reversed(names):
            metavar, _, text = _OPTIONS[name]
            kind: dict[str, Any] = {"is_flag": True} if metavar is None else {"metavar": metavar, "multiple": True}
            flag = f"--{name.replace('_', '-')}"
            command = click.option(flag, name, required=name in required, help=own_help.get(name, text), **kind)(
                command
            )
        return command

    return decorate


def given(typed: dict[str, Any]) -> dict[str, Any]:
    """The options that were given: a list for those that may be repeated. Repeating another is refused."""
    options = {}
    for name, value in typed.items():
        if value and isinstance(value, tuple):
            options[name] = list(value) if _OPTIONS[name][1] else single(name, value)
        elif value:
            options[name] = value
    return options


def single(name: str, values: Sequence[str]) -> str:
    if len(set(values)) > 1:
        raise InputError(
            f"{option(name)} takes one value here, but was given {shown(values[0])} and {shown(values[-1])}."
        )
    return values[0]


def as_mapping(values: Sequence[str]) -> dict[str, str] | None:
    """NAME=VALUE pairs, if that is what all the values are. The = of >= does not count."""
    pairs = [value.partition("=") for value in values]
    if all(name and equals and value and name[-1] not in "<>" for name, equals, value in pairs):
        mapping = {name.strip(): value for name, _, value in pairs}
        return mapping if len(mapping) == len(pairs) else None
    return None


def one_or_mapping(options: dict[str, Any], *names: str) -> None:
    """Settles options that take one value, or NAME=VALUE for each model or class."""
    for name in names:
        if name in options:
            options[name] = as_mapping(options[name]) or single(name, options[name])
