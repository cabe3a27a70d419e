"""From a study to the result of each of its models."""

from collections.abc import Sequence

import numpy as np

from fourfold._api.build_classes import asks_of_classes, of_classes
from fourfold._api.build_scores import of_scores
from fourfold._api.options import Options, refuse_unused
from fourfold._api.study import Study
from fourfold._api.two_classes import Built, of_one, two_classes
from fourfold._core.errors import InputError, option
from fourfold._inputs.polarity import is_multiclass, read_sides
from fourfold._results.binary import BinaryResult, GroupSummary
from fourfold._results.pairing import LabelPairing
from fourfold._summaries.labels import LabelSummary
from fourfold._summaries.rows import INDETERMINATE, GroupedRows

FOR_SCORES = {"threshold": None, "direction": "higher", "censored": "raise"}


def build(study: Study, names: Sequence[str], options: Options) -> Built:
    """`names` has one name for each of the study's outputs."""
    if study.scores:
        if len(study.truth.cases) > 2 and not study.declared.sides:
            _refuse_one_score(study)
        return of_scores(study, names, options)
    refuse_unused(options, FOR_SCORES, f"is for a numeric test: pass that column as {option('score')}.")
    if is_multiclass(study.truth, study.predicted, study.declared) or (
        asks_of_classes(options) and not study.declared.sides
    ):
        return of_classes(study, names, options)
    return _of_labels(study, names, options)


def _refuse_one_score(study: Study) -> None:
    try:
        read_sides(study.truth, [], study.declared)
    except InputError as error:
        raise InputError(f"{error} To judge every class, give {option('score')} a column for each.") from None


def _of_labels(study: Study, names: Sequence[str], options: Options) -> Built:
    rows, context = two_classes(study, names, options)
    unclear, groups, alone = bool(study.declared.keys(INDETERMINATE)), len(rows.group_names), len(names) == 1
    models = {}
    for name, predicted in rows.outputs.items():
        by_group = None
        if rows.group is not None:
            summary = LabelSummary.of_rows(rows.truth, predicted, rows.design, unclear, rows.group, groups)
            by_group = GroupSummary(rows.group_names, summary, np.bincount(rows.group, rows.design.repeats, groups))
        whole = LabelSummary.of_rows(rows.truth, predicted, rows.design, unclear)
        models[name] = BinaryResult(of_one(context, "predicted", name, alone), whole, by_group)
    return Built(context, models, LabelPairing(rows, None if alone or rows.group is None else GroupedRows.of(rows)))
