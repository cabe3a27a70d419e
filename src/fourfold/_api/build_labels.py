"""From several labels per row, as columns, indicator matrices or sets, to the result of each model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fourfold._api.options import Options, declared_of, refuse_unused
from fourfold._api.study import Study, detached, named_columns, read_study
from fourfold._api.two_classes import Built, of_one
from fourfold._core.errors import InputError, listed, option, shown
from fourfold._inputs import label_sets
from fourfold._inputs.classes import Classes, key_of, name_of
from fourfold._inputs.columns import MOST_LABELS, Wanted
from fourfold._inputs.polarity import read_sides
from fourfold._inputs.sequences import check_order
from fourfold._results.class_pairing import ClassPairing
from fourfold._results.classes import GroupCodes
from fourfold._results.multilabel import NO_PREVALENCE, MultilabelResult
from fourfold._summaries.classes import LabelSets

_Read = tuple[Study, list[str], list[Any]]
"""The study, its labels, and a sparse array of 0 and 1 for the truth and for each model."""
_UNUSED = dict.fromkeys(("cost_fp", "cost_fn", "threshold", "indeterminate")) | {
    "direction": "higher",
    "censored": "raise",
}


def has_several_labels(options: Options, predicted: Sequence[Any]) -> bool:
    truth, data = options["truth"], options["data"]
    if data is not None:
        if isinstance(truth, list | Mapping):
            return all(isinstance(name, str) for name in (truth if isinstance(truth, list) else truth.values()))
        truth, predicted = label_sets.column_of_sets(data, truth), []
    elif isinstance(truth, Mapping):
        return all(isinstance(each, Mapping) for each in predicted)
    return label_sets.width_of(label_sets.unpacked(truth)) > 1 or any(
        label_sets.are_sets(each) for each in (truth, *predicted)
    )


def of_label_sets(models: Mapping[str, Any], options: Options) -> Built:
    if any(each is None for each in models.values()) or options["score"] is not None:
        raise InputError(
            f"The truth has several labels per row, which are judged by {option('predicted')} labels in the same form. "
            f"Turn scores into labels by a threshold, or evaluate one label's {option('score')} at a time. If each row "
            "has just one class, give that class as the truth: truth.argmax(1)."
        )
    refuse_unused(options, _UNUSED, "is for a single yes/no test or score, not for several labels.")
    refuse_unused(options, {"prevalence": None}, NO_PREVALENCE)
    sources = [options["truth"], *models.values()]
    if options["data"] is not None and not isinstance(sources[0], list | Mapping):
        sources, options = _out_of_the_frame(sources, options)
    if options["data"] is None:
        check_order([Wanted("predicted" if k else "truth", "labels", each) for k, each in enumerate(sources)])
        if not any(map(label_sets.are_sets, sources)):
            sources = [*map(label_sets.unpacked, sources)]
    study, labels, (truth, *predicted) = _of_rows(sources, options) or _of_columns(sources, options)
    context = replace(study.context, columns={**study.context.columns, "truth": "truth"})
    by_group, alone = None if study.group is None else GroupCodes(study.group_names, study.group), len(models) == 1
    results = {
        name: MultilabelResult(
            of_one(context, "predicted", name, alone),
            labels,
            LabelSets.of(truth, each, study.design),
            by_group,
            not alone,
        )
        for name, each in zip(models, predicted, strict=True)
    }
    return Built(context, results, ClassPairing())


def _out_of_the_frame(sources: list[Any], options: Options) -> tuple[list[Any], Options]:
    """Columns of sets are no kind that the readers know, so all columns are taken out as sequences."""

    def column(name: Any) -> Any:
        if isinstance(name, list):
            return {each: column(each) for each in name}
        if (found := label_sets.column_of_sets(options["data"], name)) is None:
            raise InputError(f"There is no column {shown(name)}.")
        return found

    others = {role: column(options[role]) for role in ("count", "weight", "cluster", "by") if options[role] is not None}
    return [*map(column, sources)], {**options, **others, "data": None}


def _of_rows(sources: list[Any], options: Options) -> _Read | None:
    """Sets of labels, or arrays that hold only 0 and 1. Anything else is read, and checked, column by column."""
    if options["data"] is not None or _repeat_often(sources):
        return None
    declared, missing = declared_of(options), None
    roles = ["truth", *["predicted"] * (len(sources) - 1)]
    if any(map(label_sets.are_sets, sources)):
        refuse_unused(options, dict.fromkeys(("positive", "negative")), "has no meaning for sets of labels.")
        labels, marks, missing = label_sets.read_sets(sources, roles, declared)
    else:
        marks = [
            None if declared.sides else label_sets.read_indicators(*each) for each in zip(sources, roles, strict=True)
        ]
        if any(each is None for each in marks):
            return None
        labels = _labels_for([str(k) for k in range(marks[0].shape[1])], options)
    for each in marks[1:]:
        if each.shape != marks[0].shape:
            raise InputError(f"The truth has the shape {marks[0].shape}, but {option('predicted')} has {each.shape}.")
    rows = marks[0].shape[0]
    # The row's number passes through as a score, and so tells which rows are kept.
    stand_in = np.ma.masked_array(np.zeros(rows, np.uint8), False if missing is None else missing)
    study = detached(read_study({**options, "truth": stand_in, "labels": None}, [], [np.arange(rows)]))
    return study, labels, marks if study.design.size == rows else [each[study.scores[0]] for each in marks]


def _repeat_often(sources: list[Any]) -> bool:
    """Long matrices of few labels have few distinct rows, and read by column those are tallied."""
    if not all(type(each) is np.ndarray and each.ndim == 2 and each.shape == sources[0].shape for each in sources):
        return False
    rows, labels = sources[0].shape
    return bool(rows >= max(2 ** min(labels * len(sources), 60), 10_000))


def _labels_for(names: list[str], options: Options) -> list[str]:
    """What the columns are called: their own names, or the `labels` in their order."""
    declared = declared_of(options)
    labels = names if declared.labels is None else [declared.names[key] for key in declared.labels]
    if len(labels) != len(names):
        raise InputError(f"The truth has {len(names):,} columns, but {option('labels')} names {len(labels):,}.")
    if len(labels) > MOST_LABELS:
        raise InputError(f"The truth has {len(labels):,} columns, but at most {MOST_LABELS:,} labels can be evaluated.")
    if len(set(map(key_of, labels))) < len(labels):
        raise InputError(f"The truth names a label twice among {listed(labels)}.")
    return labels


def _of_columns(sources: list[Any], options: Options) -> _Read:
    from scipy.sparse import csr_array

    data = options["data"]
    truth, *others = (_columns("predicted" if k else "truth", each, data) for k, each in enumerate(sources))
    names = [name_of(k if name is None else name) for k, (name, _) in enumerate(truth)]
    labels = _labels_for(names, options)
    if set(map(key_of, labels)) == set(map(key_of, names)) and truth[0][0] is not None:
        truth, names = _matched(truth, labels), labels
    columns = [column for each in (truth, *(_matched(each, names) for each in others)) for _, column in each]
    study = read_study({**options, "truth": columns[0], "labels": None}, columns[1:])
    read = [study.truth, *study.predicted]
    if not study.declared.sides:
        _refuse_other_values(read)
    marks = np.zeros((len(sources), len(labels), study.design.size), np.uint8)
    for label in range(len(labels)):
        own = read[label :: len(labels)]
        for model, sides in enumerate(read_sides(own[0], own[1:], study.declared)):
            marks[model, label] = own[model].coded(sides)
    return study, labels, [csr_array(each.T) for each in marks]


def _refuse_other_values(columns: Sequence[Classes]) -> None:
    for column in columns:
        if strays := [key for key in column.cases if key not in label_sets.YES_AND_NO]:
            raise InputError(
                f"In a column for each label every value is yes or no, but there is {column.described(strays[0])}. "
                f"Name the value for yes with {option('positive')}, turn scores into 0 and 1 by a threshold, or give "
                "each row's labels as a set."
            )


def _columns(role: str, given: Any, data: object) -> list[tuple[str | None, Any]]:
    if data is None and not isinstance(given, Mapping) and not hasattr(given, "columns"):
        return [(None, column) for column in label_sets.columns_of(given, role)]
    found = named_columns(role, given, data) or [(None, given)]
    return [(str(column) if name is None and data is not None else name, column) for name, column in found]


def _matched(columns: list[tuple[str | None, Any]], names: list[str]) -> list[tuple[str | None, Any]]:
    """A model's columns in the order of the truth's: by name where they share their names, else by position."""
    if len(columns) != len(names):
        raise InputError(
            f"The truth has {len(names):,} labels ({listed(names, 4)}), but {option('predicted')} has "
            f"{len(columns):,}. Give a column for each."
        )
    by_key, keys = {key_of(name): (name, column) for name, column in columns if name is not None}, [*map(key_of, names)]
    if by_key.keys() == set(keys):
        return [by_key[key] for key in keys]
    if by_key.keys() & keys:
        lacking = [name for name, key in zip(names, keys, strict=True) if key not in by_key]
        raise InputError(f"{option('predicted')} has some of the labels, but no column for {listed(lacking)}.")
    return columns
