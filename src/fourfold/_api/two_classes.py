"""A study read as positive against negative."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fourfold._api.options import Options
from fourfold._api.study import Study
from fourfold._inputs import values
from fourfold._inputs.polarity import names_on, read_sides
from fourfold._results.base import Result
from fourfold._results.context import Context
from fourfold._results.pairing import Pairing
from fourfold._summaries.rows import NEGATIVE, POSITIVE, Rows


class Built(NamedTuple):
    context: Context
    models: Mapping[str, Result]
    pairing: Pairing


def two_classes(study: Study, names: Sequence[str], options: Options) -> tuple[Rows, Context]:
    columns, declared = [study.truth, *study.predicted], study.declared
    sides = read_sides(study.truth, study.predicted, declared)
    truth, *predicted = (column.coded(each) for column, each in zip(columns, sides, strict=True))
    positive, negative = (names_on(side, columns, sides, declared) for side in (POSITIVE, NEGATIVE))
    theirs = {
        name: tuple(column.names[key] for key in column.cases if each[key] == POSITIVE)
        for name, column, each in zip(names, study.predicted, sides[1:], strict=False)
        if each is not sides[0]
    }
    context = replace(
        study.context,
        prevalence=values.prevalence_of(options.get("prevalence")),
        positive=positive or ("positive",),
        negative=negative or ("negative",),
        predicted_positive={name: words for name, words in theirs.items() if not set(words) <= set(positive)},
    )
    return study.rows(truth, dict(zip(names, predicted or study.scores, strict=True))), context


def of_one(context: Context, role: str, name: str, alone: bool) -> Context:
    """A model's own context. In a comparison, the requirements are the comparison's."""
    theirs = {key: words for key, words in context.predicted_positive.items() if key == name}
    if alone and context.columns.get(role) == name and theirs == context.predicted_positive:
        return context
    rules, every_group = (context.rules, context.every_group) if alone else ((), False)
    columns = {**context.columns, role: name}
    return replace(context, columns=columns, predicted_positive=theirs, rules=rules, every_group=every_group)
