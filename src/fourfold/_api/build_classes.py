"""From a study of several classes to the result of each of its models."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from fourfold._api.options import Options, names_of, refuse_unused
from fourfold._api.study import Study
from fourfold._api.two_classes import Built, of_one
from fourfold._core.errors import InputError, listed, option, shown
from fourfold._formulas.cells import TABLE_METRICS
from fourfold._formulas.score_metrics import SCORE_METRICS
from fourfold._inputs.classes import Classes, in_order, refuse_case_twins, refuse_undeclared
from fourfold._inputs.columns import MOST_LABELS
from fourfold._inputs.polarity import known_positive
from fourfold._results.class_pairing import ClassPairing
from fourfold._results.classes import GroupCodes
from fourfold._results.multiclass import MulticlassResult
from fourfold._summaries.classes import ClassPairs
from fourfold._summaries.tally import tally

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
    keys = checked_classes(declared.labels or in_order(spelled), columns, study)
    truth, *predicted = (column.coded({key: k for k, key in enumerate(keys)}) for column in columns)
    if study.context.policy.interval == "bootstrap":
        # The draws must not depend on how a reader happened to number the labels.
        groups = [] if study.group is None else [(study.group, len(study.group_names))]
        codes, design = tally([*groups, *((each, len(keys)) for each in (truth, *predicted))], study.design)
        study = replace(study, design=design, group=codes.pop(0) if groups else None)
        truth, *predicted = codes
    summaries = [ClassPairs(study.design, len(keys), truth, each) for each in predicted]
    return built_from(study, dict(zip(names, summaries, strict=True)), {key: spelled[key] for key in keys}, options)


def checked_classes(keys: Sequence[str], columns: Sequence[Classes], study: Study) -> Sequence[str]:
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


def built_from(study: Study, summaries: Mapping[str, ClassPairs], labels: Mapping[str, str], options: Options) -> Built:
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
