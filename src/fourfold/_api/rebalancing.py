"""`rebalance`: rows oversampled or undersampled to a ratio of classes."""

import os
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fourfold._analyses.rebalancing import Method, chosen_rows, target_sizes
from fourfold._api.options import Options, declared_of, file_options_of
from fourfold._api.study import SOURCE_ROW
from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, shown
from fourfold._inputs import values
from fourfold._inputs.classes import PAIRS, Classes, in_order, refuse_case_twins
from fourfold._inputs.columns import Labels, Numbers, Wanted
from fourfold._inputs.polarity import names_on, read_sides
from fourfold._inputs.read import read
from fourfold._inputs.usable import DesignColumns, usable_rows
from fourfold._summaries.rows import NEGATIVE, POSITIVE

_METHODS: tuple[Method, ...] = ("oversample", "undersample")


@dataclass(frozen=True)
class Rebalanced:
    positions: Array
    truth: str
    """The column's name."""
    before: dict[str, int]
    after: dict[str, int]
    positive: str | None
    """With two classes, the positive one among those above; the rarer where nothing tells."""
    dropped: int
    again: bool
    """Whether the source was itself a rebalanced file."""


def rebalance(
    truth: Any = None,
    *,
    method: Method,
    ratio: float = 1,
    positive: Any = None,
    negative: Any = None,
    seed: int = 0,
    data: Any = None,
    missing: Literal["raise", "drop"] = "raise",
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Array:
    """The positions of the rows that make up a rebalanced sample, in ascending order.

    >>> rebalance([1, 0, 0, 0], method="oversample").tolist()
    [0, 0, 0, 1, 2, 3]

    When you evaluate those rows, pass the positions as `cluster=`, so that copies of a case count once. For the
    balanced figures alone, `evaluate(..., prevalence="balanced")` is exact and needs no resampling.

    Args:
        truth: The actual classes: two or more.
        method: "oversample" copies the rarer classes' rows; "undersample" leaves out some of the commoner classes'.
        ratio: Majority rows per minority row.
        positive: With `negative`, joins several labels into two classes.
        seed: The same seed gives the same rows.
    """
    return _rebalanced(dict(locals())).positions


def rebalance_file(data: str, output: str | os.PathLike[str], **options: Any) -> Rebalanced:
    """Writes the rebalanced rows of a file, each with its position in the source."""
    from fourfold._inputs.files import Source
    from fourfold._inputs.files.copying import copy_rows

    options = {"ratio": 1, "seed": 0, "missing": "raise", **options, "data": Source.of(data)}
    done = _rebalanced(options)
    wanted = [Wanted("truth", "labels", options.get("truth"))]
    copy_rows(options["data"], wanted, file_options_of(options), done.positions, (SOURCE_ROW, done.positions), output)
    return done


def _rebalanced(options: Options) -> Rebalanced:
    method = values.choice("method", options["method"], _METHODS)
    ratio, seed = values.positive_number("ratio", options["ratio"]), values.whole("seed", options["seed"], 0, 2**64 - 1)
    drop = values.choice("missing", options["missing"], ("raise", "drop")) == "drop"
    declared, data = declared_of(options), options.get("data")
    wanted = [Wanted("truth", "labels", options.get("truth"))]
    wanted += [] if data is None else [Wanted("cluster", "keys", SOURCE_ROW, optional=True)]
    column, *source_rows = read(wanted, data, file_options_of(options), tally=False).columns
    assert isinstance(column, Labels)
    # A column of numbers keeps the rows from being tallied. Their positions matter only if some may be left out.
    numbers = Numbers("row", np.arange(len(column.codes)) if drop else column.codes, None, str)
    usable = usable_rows([column], [numbers], DesignColumns(), drop=drop)
    truth = Classes.of(usable.labels[0], usable.design, declared.names)

    positive: str | None
    if declared.sides or any(truth.cases.keys() == set(pair) for pair in PAIRS):
        sides = read_sides(truth, [], declared)
        names = [" or ".join(names_on(side, [truth], sides, declared)) for side in (NEGATIVE, POSITIVE)]
        class_by_key, positive = sides[0], names[POSITIVE]
    else:
        refuse_case_twins([truth])
        keys = in_order(truth.cases)
        names, class_by_key = [truth.names[key] for key in keys], {key: k for k, key in enumerate(keys)}
        positive = truth.names[min(keys, key=truth.cases.__getitem__)] if len(keys) == 2 else None
    sizes = [0] * len(names)
    for key, cases in truth.cases.items():
        sizes[class_by_key[key]] += cases
    if sum(map(bool, sizes)) < 2:
        only = shown(names[sizes.index(max(sizes))])
        raise InputError(f"Every row of {shown(column.name)} is {only}: the other class has no rows to rebalance.")

    targets = target_sizes(sizes, method, ratio)
    positions = chosen_rows(truth.coded(class_by_key), sizes, targets, seed)
    if usable.dropped:
        positions = usable.scores[0][positions]
    before, after = (dict(zip(names, each, strict=True)) for each in (sizes, targets))
    return Rebalanced(positions, column.name, before, after, positive, usable.dropped, any(source_rows))
