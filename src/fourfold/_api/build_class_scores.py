"""From a score for each of several classes to the result of each model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fourfold._api.build_classes import asks_of_classes, built_from, checked_classes
from fourfold._api.build_scores import by_model, is_lower, of_scores
from fourfold._api.options import Options, declared_of
from fourfold._api.study import detached, named_columns, read_study
from fourfold._api.two_classes import Built
from fourfold._core.errors import InputError, listed, option, shown, suggestion
from fourfold._inputs import values
from fourfold._inputs.classes import Classes, in_order, key_of, name_of
from fourfold._inputs.label_sets import width_of
from fourfold._inputs.polarity import known_positive
from fourfold._inputs.sequences import as_array
from fourfold._summaries.class_scores import ClassScores
from fourfold._summaries.ranking import flipped
from fourfold._summaries.rows import POSITIVE

ByClass = list[tuple[object, object]]
"""Each class's label, and its column of scores."""


def scores_by_class(given: Any, options: Options) -> ByClass | None:
    """The columns of a mapping, a frame, a list of names or a two-dimensional array; None for a single column."""
    data, labels = options.get("data"), values.several(options.get("labels"))
    if isinstance(given, Mapping) or (data is not None and isinstance(given, list)):
        return [
            (column if name is None else name, column) for name, column in named_columns("score", given, data) or ()
        ]
    if data is not None or given is None:
        return None
    width = width_of(given)
    if width < 2:
        return None
    names = getattr(given, "column_names", getattr(given, "columns", None))
    if names is not None and not (labels and list(names) == list(range(width))):
        return list(named_columns("score", given, None) or ())
    found = as_array(given, "score")
    if found.array.ndim != 2:
        raise InputError(f"The rows of {option('score')} differ in length. Give each row a score for every class.")
    if labels and len(labels) != width:
        raise InputError(
            f"{option('score')} has {width:,} columns, but {option('labels')} names {len(labels):,} classes."
        )
    array = found.array if found.missing is None else np.ma.masked_array(found.array, found.missing)
    return list(zip(labels or range(width), array.T, strict=True))


def of_class_scores(models: Mapping[str, ByClass], options: Options) -> Built:
    declared = declared_of(options)
    names = _class_names(models, declared.labels, declared.names)
    keys = list(declared.labels or in_order(names))
    folded = {key.casefold(): key for key in keys}
    columns = [
        {key if (key := key_of(label)) in names else folded[key.casefold()]: column for label, column in each}
        for each in models.values()
    ]
    positive = _positive_class(keys, options)
    wanted = keys if positive is None else [positive]
    # The names of the columns declare the classes, also one such as NA.
    declaring = options if positive is not None or declared.labels else {**options, "labels": list(names.values())}
    study = read_study(declaring, [], [each[key] for each in columns for key in wanted])
    truth = Classes.of(study.truth.column, study.design, names)
    if strays := [key for key in truth.cases if key not in names]:
        raise InputError(
            f"{truth.described(strays[0])} has no column in {option('score')}, whose columns stand for the classes "
            f"{listed(names.values())}.{suggestion(strays[0], names.values())} Give each class's column by the class's "
            f"name, or for an array, its classes in the columns' order as {option('labels')}."
        )
    if positive is not None:
        return of_scores(study, list(models) if len(models) > 1 else study.output_names, options)
    codes = truth.coded({key: k for k, key in enumerate(checked_classes(keys, [truth], study))}).copy()
    study, intervals = detached(study), study.context.policy.interval != "none"
    directions, summaries = by_model("direction", options.get("direction"), list(models)), {}
    for at, name in enumerate(models):
        scores = np.stack(study.scores[at * len(keys) : (at + 1) * len(keys)])
        lower = is_lower(directions, name)
        summary = ClassScores.of(codes, flipped(scores) if lower else scores, study.design, intervals)
        summaries[name] = replace(summary, are_probabilities=False) if lower else summary
    spelled = names | dict(truth.names) | dict(declared.names)
    return built_from(study, summaries, {key: spelled[key] for key in keys}, options)


def _class_names(
    models: Mapping[str, ByClass], labels: Sequence[str] | None, spelled: Mapping[str, str]
) -> dict[str, str]:
    """The classes by key. Every model must give each of them one column."""
    names = (
        {key: spelled[key] for key in labels}
        if labels
        else {key_of(c): name_of(c) for c, _ in next(iter(models.values()))}
    )
    if len(names) < 2:
        raise InputError(f"{option('score')} by class needs two classes or more. For one score, give its column alone.")
    folded = {key.casefold(): key for key in names}
    for model, columns in models.items():
        subject, seen = option("score") + f" of {shown(model)}" * (len(models) > 1), set()
        for label, _ in columns:
            key = key if (key := key_of(label)) in names else folded.get(key.casefold(), key)
            if key in seen:
                raise InputError(f"{subject} has two columns for the class {shown(label)}.")
            if key not in names:
                raise InputError(
                    f"{subject} has a column for {shown(label)}, which is not among {listed(names.values())}."
                )
            seen.add(key)
        if lacking := [name for key, name in names.items() if key not in seen]:
            raise InputError(f"{subject} has no column for {listed(lacking)}.")
    return names


def _positive_class(keys: Sequence[str], options: Options) -> str | None:
    """The class whose score makes a yes/no test, where the options or a well-known pair of labels tell of one."""
    declared = declared_of(options)
    if not declared.sides:
        return None if declared.labels is not None or asks_of_classes(options) else known_positive(keys)
    sides = {key.casefold(): side for key, side in declared.sides.items()}
    unnamed = None if POSITIVE in sides.values() else POSITIVE
    found = [key for key in keys if sides.get(key.casefold(), unnamed) == POSITIVE]
    if len(found) != 1:
        raise InputError(
            f"With a score for each class ({listed(keys)}), {option('positive')} must name one of them. For an array, "
            f"give the classes in the columns' order as {option('labels')}."
        )
    return found[0]
