"""From a study of several classes to the result of each of its models."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from fourfold._api.build_scores import by_model, is_lower, of_scores
from fourfold._api.options import Options, declared_of, names_of, refuse_unused
from fourfold._api.study import Study, named_columns, read_study
from fourfold._api.two_classes import Built, of_one
from fourfold._core.errors import InputError, listed, option, shown, suggestion
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._formulas.score_metrics import SCORE_METRICS
from fourfold._inputs import values
from fourfold._inputs.classes import PAIRS, Classes, in_order, key_of, name_of, refuse_case_twins, refuse_undeclared
from fourfold._inputs.columns import MOST_LABELS
from fourfold._inputs.label_sets import width_of
from fourfold._inputs.sequences import as_array
from fourfold._results.class_pairing import ClassPairing
from fourfold._results.classes import GroupCodes
from fourfold._results.multiclass import MulticlassResult
from fourfold._summaries.class_scores import ClassScores
from fourfold._summaries.classes import ClassPairs
from fourfold._summaries.ranking import flipped
from fourfold._summaries.rows import POSITIVE
from fourfold._summaries.tally import tally

ByClass = list[tuple[object, object]]
"""Each class's label, and its column of scores."""
FOR_TWO_CLASSES = dict.fromkeys(("cost_fp", "cost_fn", "threshold", "indeterminate", "positive", "negative"))
_MOST_SINGLE_CASES = 1000
"""More classes than this with about one case each are ids, even where both columns hold them."""
_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+(e[-+]?\d+)?|[-+]?\de-\d+", re.IGNORECASE)


def of_classes(study: Study, names: Sequence[str], options: Options) -> Built:
    columns, declared = [study.truth, *study.predicted], study.declared
    if declared.labels is None:
        for column in study.predicted:
            _refuse_strangers(study.truth, column)
    spelled = {key: name for column in reversed(columns) for key, name in column.names.items()} | dict(declared.names)
    keys = _checked(declared.labels or in_order(spelled), columns, study)
    truth, *predicted = (column.coded({key: k for k, key in enumerate(keys)}) for column in columns)
    if study.context.policy.interval == "bootstrap":
        # The draws must not depend on how a reader happened to number the labels.
        groups = [] if study.group is None else [(study.group, len(study.group_names))]
        codes, design = tally([*groups, *((each, len(keys)) for each in (truth, *predicted))], study.design)
        study = replace(study, design=design, group=codes.pop(0) if groups else None)
        truth, *predicted = codes
    summaries = [ClassPairs(study.design, len(keys), truth, each) for each in predicted]
    return _built(study, dict(zip(names, summaries, strict=True)), {key: spelled[key] for key in keys}, options)


def _checked(keys: Sequence[str], columns: Sequence[Classes], study: Study) -> Sequence[str]:
    if len(keys) > MOST_LABELS:
        raise InputError(
            f"There are {len(keys):,} classes ({listed(keys, 3)}), but at most {MOST_LABELS:,} can be evaluated."
        )
    refuse_case_twins(columns, study.declared.names, f", or declare the class with {option('labels')}")
    refuse_undeclared(columns, keys)
    if len(keys) < 2 and study.declared.labels is not None:
        raise InputError(f"{option('labels')} names only {shown(keys[0])}. Give all the classes.")
    return keys


def _refuse_strangers(truth: Classes, predicted: Classes) -> None:
    """Two columns that are not labels of the same classes would give a matrix without meaning."""
    strays = [key for key in predicted.cases if key not in truth.cases]
    decimals = [key for key in strays if _DECIMAL.fullmatch(key)]
    if decimals and not any(map(_DECIMAL.fullmatch, truth.cases)):
        raise InputError(
            f"{shown(predicted.column.name)} holds numbers ({listed(decimals, 3)}), not the "
            f"truth's labels ({listed(truth.names.values(), 3)}). Pass a score for each class as {option('score')}."
        )
    shared = len(predicted.cases) - len(strays)
    for column in truth, predicted:
        distinct, cases = len(column.cases), sum(column.cases.values())
        if distinct > max(30, 0.9 * cases, min(2 * shared, _MOST_SINGLE_CASES)):
            raise InputError(
                f"{shown(column.column.name)} has {distinct:,} different values in {cases:,} cases "
                f"({listed(column.names.values(), 3)}). It looks like an id column. Name a column of classes, or "
                f"declare these with {option('labels')}."
            )
    if not shared and known_positive([*truth.cases, *predicted.cases]) is None:
        raise InputError(
            f"{shown(truth.column.name)} ({listed(truth.names.values(), 4)}) and {shown(predicted.column.name)} "
            f"({listed(predicted.names.values(), 4)}) share no label. Spell the classes alike in both, or declare them "
            f"all with {option('labels')}."
        )


def _built(study: Study, summaries: Mapping[str, ClassPairs], labels: Mapping[str, str], options: Options) -> Built:
    refuse_unused(
        options,
        FOR_TWO_CLASSES,
        f"is for a yes/no test, but there are {len(labels):,} classes. To judge some against the others, name them "
        f"with {option('positive')} and {option('negative')}.",
    )
    ordered = study.declared.labels is not None or are_whole_numbers(labels)
    by_group, alone = None if study.group is None else GroupCodes(study.group_names, study.group), len(summaries) == 1
    models, prevalence = {}, options.get("prevalence")
    for name, summary in summaries.items():
        context = of_one(study.context, "score" if study.scores else "predicted", name, alone)
        result = MulticlassResult(context, list(labels.values()), summary, by_group, not alone, ordered)
        models[name] = result = result if prevalence is None else result.at_prevalence(prevalence)
    return Built(replace(study.context, prevalence=result.context.prevalence), models, ClassPairing())


def are_whole_numbers(keys: Iterable[str]) -> bool:
    """Such classes are in an order without anyone declaring it."""
    return all(key.removeprefix("-").isdecimal() for key in keys)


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
    codes = truth.coded({key: k for k, key in enumerate(_checked(keys, [truth], study))}).copy()
    study, intervals = detached(study), study.context.policy.interval != "none"
    directions, summaries = by_model("direction", options.get("direction"), list(models)), {}
    for at, name in enumerate(models):
        scores = np.stack(study.scores[at * len(keys) : (at + 1) * len(keys)])
        lower = is_lower(directions, name)
        summary = ClassScores.of(codes, flipped(scores) if lower else scores, study.design, intervals)
        summaries[name] = replace(summary, are_probabilities=False) if lower else summary
    spelled = names | dict(truth.names) | dict(declared.names)
    return _built(study, summaries, {key: spelled[key] for key in keys}, options)


def detached(study: Study) -> Study:
    """A result reads its rows when first asked, and by then the caller may have reused the arrays."""
    return replace(study, design=deepcopy(study.design), group=deepcopy(study.group))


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


def known_positive(labels: Sequence[Any]) -> Any:
    """The positive one of a well-known pair of labels, such as 0 and 1; else None."""
    by_key = {key_of(label): label for label in labels}
    return next((by_key.get(pair[1], pair[1]) for pair in PAIRS if set(by_key) <= set(pair)), None)


def asks_of_classes(options: Options) -> bool:
    """Whether a metric is asked for that only several classes have. Two labels are then two classes like any."""
    names = names_of("metric", options.get("metric")) or ()
    return any(
        "[" in name
        or (
            any(each.declared(name) for each in MulticlassResult.registries)
            and not (TABLE_METRICS.declared(name) or SCORE_METRICS.declared(name))
        )
        for name in names
    )
