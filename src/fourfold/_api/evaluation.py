"""`evaluate` and `compare`: results from columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from fourfold._api.build import build
from fourfold._api.build_class_scores import of_class_scores, scores_by_class
from fourfold._api.build_labels import has_several_labels, of_label_sets
from fourfold._api.options import Options, context_of, names_of, settled
from fourfold._api.study import named_columns, read_study
from fourfold._api.two_classes import Built
from fourfold._core.errors import InputError, listed, option, shown
from fourfold._core.policy import Interval
from fourfold._inputs import values
from fourfold._results.base import Result
from fourfold._results.binary import BinaryResult
from fourfold._results.comparison import Comparison, find_model
from fourfold._results.context import RowCounts
from fourfold._results.multiclass import MulticlassResult
from fourfold._results.multilabel import MultilabelResult
from fourfold._results.pairing import Pairing
from fourfold._results.score import ScoreResult

Direction = Literal["higher", "lower"]
Names = str | Sequence[str]
MOST_MODELS = 100


def evaluate(
    truth: Any = None,
    predicted: Any = None,
    *,
    score: Any = None,
    data: Any = None,
    threshold: float | str | None = None,
    direction: Direction = "higher",
    positive: Any = None,
    negative: Any = None,
    indeterminate: Any = None,
    labels: Iterable[Any] | None = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    by: Any = None,
    reference: Any = None,
    prevalence: float | str | Mapping[Any, float | str] | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    metric: Names | None = None,
    require: Names | None = None,
    every_group: bool = False,
    missing: Literal["raise", "drop"] = "raise",
    interval: Interval = "auto",
    confidence: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    censored: Literal["raise", "bound"] = "raise",
    memory_limit: str | None = None,
) -> BinaryResult | ScoreResult | MulticlassResult | MultilabelResult:
    """How good a test or model is, from the truth and its predicted labels or its scores.

    >>> evaluate([1, 1, 0, 0], [1, 0, 0, 0]).sensitivity.value
    0.5

    Args:
        truth: The actual classes. With `data`, this and every other column is given by its name. For several
            labels per row: an indicator matrix, a set of labels per row, or a column for each label.
        predicted: The labels that the test gave.
        score: A number per row, in place of `predicted`. For several classes, `{class: column}`, a frame whose
            columns are the classes, or a 2-D array with `labels`.
        data: A path, or a data frame.
        threshold: A number (`score >= threshold` is positive), or a rule: "youden", "f1", "cost",
            "sensitivity>=0.95" or "specificity>=0.9". None is ever implied.
        direction: "lower" when low scores mean positive.
        positive: The positive label, or several. It is inferred only for pairs such as 0/1 and no/yes.
        negative: The negative label, or several.
        indeterminate: Predicted labels that mean "no valid result".
        labels: All classes, in order.
        count: How many identical cases each row stands for.
        weight: Sampling weights. They change estimates, and add no cases.
        cluster: Rows that share a value, such as a patient's id, are not independent.
        by: One column or several: the same result for each group.
        reference: The group to compare the others with, in place of the rest of the rows.
        prevalence: Report for a population with this share of positives: 0.0002, "2/10000", "0.02%" or "balanced".
            For several classes, a share for each: `{class: share}`.
        cost_fp: The cost of a false positive, for the expected cost.
        cost_fn: The cost of a false negative.
        metric: Show these metrics, and compute no others.
        require: Rules such as "sensitivity>=0.9", whose verdicts are in `checks`.
        every_group: Ask those rules of every group.
        missing: "drop" leaves out rows with a missing value, and says how many.
        interval: A textbook method by name, for the metrics that it applies to.
        confidence: The level of the intervals.
        resamples: The number of bootstrap draws.
        seed: Fixes those draws: the same input always gives the same output.
        sheet: The sheet of a workbook.
        separator: The separator of a text file, where its header does not tell.
        encoding: The encoding of a text file that is not UTF-8.
        censored: "bound" ranks laboratory values such as <0.01 just beyond their limit.
        memory_limit: The most memory that reading a file may take, such as "2GB". Beyond it, work spills to disk.

    Raises:
        InputError: For input that cannot give a trustworthy answer. It names the value, its place and the fix.
    """
    options = _checked(locals())
    result: Any
    (result,) = _of_one_model(options).models.values()
    return settled(result)  # type: ignore[no-any-return]


def _of_one_model(options: Options) -> Built:
    predicted, score = options["predicted"], options["score"]
    if has_several_labels(options, [predicted]):
        return of_label_sets({"predicted": predicted}, options)
    if by_class := scores_by_class(score, options):
        return of_class_scores({"score": by_class}, options)
    if isinstance(predicted, Mapping) or (options["data"] is not None and isinstance(predicted, list)):
        raise InputError(f"`evaluate` takes one column as {option('predicted')}. For several models, use `compare`.")
    study = read_study(options, *([] if each is None else [each] for each in (predicted, score)))
    return build(study, study.output_names, options)


def compare(
    truth: Any = None,
    predicted: Any = None,
    *,
    score: Any = None,
    data: Any = None,
    baseline: str | None = None,
    primary: Names | None = None,
    threshold: float | str | Mapping[str, float | str] | None = None,
    direction: Direction | Mapping[str, Direction] = "higher",
    positive: Any = None,
    negative: Any = None,
    indeterminate: Any = None,
    labels: Iterable[Any] | None = None,
    count: Any = None,
    weight: Any = None,
    cluster: Any = None,
    by: Any = None,
    reference: Any = None,
    prevalence: float | str | Mapping[Any, float | str] | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    metric: Names | None = None,
    require: Names | None = None,
    every_group: bool = False,
    missing: Literal["raise", "drop"] = "raise",
    interval: Interval = "auto",
    confidence: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    censored: Literal["raise", "bound"] = "raise",
    memory_limit: str | None = None,
) -> Comparison:
    """Several models on the same cases: each one's result, the paired differences, and what they support.

    >>> found = compare([1, 1, 0, 0], {"old": [1, 0, 0, 0], "new": [1, 1, 0, 0]})
    >>> found.difference("new", "old", "sensitivity").value
    0.5

    It takes every option of `evaluate`, and:

    Args:
        predicted: The models' labels: a list of columns, or `{model: column}`.
        score: Their scores likewise, in place of `predicted`.
        baseline: The model that the others are compared with. Without one, every pair is compared.
        primary: The metrics that decide the verdict: by default sensitivity and specificity, and for scores the AUC.
        threshold: One for all models, or `{model: threshold}`. So too `direction`.
        require: Rules for every model but the baseline. "sensitivity>=baseline-0.02" allows a loss of two points.
    """
    options = _checked(locals())
    role = "predicted" if score is None else "score"
    columns = [] if options[role] is None else named_columns(role, options[role], data) or [(None, options[role])]
    _refuse_count(len(columns), f"Give {option('predicted')} or {option('score')} a column for each model")
    built = _of_models(role, columns, options)
    return _comparison(Comparison(built.context, built.models, built.pairing), options)


def _of_models(role: str, columns: Sequence[tuple[str | None, object]], options: Options) -> Built:
    sources = [source for _, source in columns]
    names = [given or (each if isinstance(each, str) else f"model {k + 1}") for k, (given, each) in enumerate(columns)]
    if has_several_labels(options, sources):
        refuse_twins(names)
        return of_label_sets(dict(zip(names, sources, strict=True)), options)
    if role == "score" and any(by_class := [scores_by_class(source, options) for source in sources]):
        refuse_twins(names)
        if None in by_class:
            raise InputError(
                f"{shown(names[by_class.index(None)])} has one score, but another model has one for each class."
            )
        return of_class_scores({name: each for name, each in zip(names, by_class, strict=True) if each}, options)
    study = read_study(options, *((sources, []) if role == "predicted" else ([], sources)))
    names = [
        given or (name if options["data"] is None and found == role else found)
        for (given, _), name, found in zip(columns, names, study.output_names, strict=True)
    ]
    refuse_twins(names)
    return build(study, names, options)


def compare_independent(
    results: Mapping[str, Result],
    *,
    baseline: str | None = None,
    primary: Names | None = None,
    prevalence: float | str | Mapping[Any, float | str] | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    metric: Names | None = None,
    require: Names | None = None,
) -> Comparison:
    """What `compare` gives, for results from different cases, such as two published tables.

    Each result keeps its own design and choice of interval. `prevalence` restates them all for one population.
    """
    options = dict(locals())
    if not isinstance(results, Mapping) or not all(
        isinstance(each, Result) and each.kind != "comparison" for each in results.values()
    ):
        raise InputError(
            "`compare_independent` takes results by name, as in {'a': from_counts(...), 'b': evaluate(...)}."
        )
    _refuse_count(len(results), "Give a result for each model")
    refuse_twins([str(name) for name in results])
    if len(levels := {each.confidence for each in results.values()}) > 1:
        raise InputError(f"The results have different levels of confidence ({listed(sorted(levels))}). Give them one.")
    if len(kinds := {"binary" if each.kind == "score" else each.kind for each in results.values()}) > 1:
        raise InputError(f"The results answer different questions: their kinds are {listed(sorted(kinds))}.")
    asked = context_of(options)
    changes = {"rules": (), "every_group": False} | ({"costs": asked.costs} if asked.costs else {})
    models = {
        str(name): (each if prevalence is None else each.at_prevalence(prevalence)).asking(
            **changes, metrics=asked.metrics or each.context.metrics
        )
        for name, each in results.items()
    }
    first, *others = (model.context for model in models.values())
    context = replace(
        asked,
        policy=first.policy,
        prevalence=first.prevalence if all(each.prevalence == first.prevalence for each in others) else None,
        positive=first.positive,
        negative=first.negative,
        rows=RowCounts(*map(sum, zip(*(model.rows for model in models.values()), strict=True))),
        files=tuple(path for model in models.values() for path in model.files),
    )
    comparison = _comparison(Comparison(context, models, Pairing()), options)
    if not comparison.chosen_metrics():
        raise InputError(
            f"The results have no metric in common: their kinds are {listed(m.kind for m in models.values())}."
        )
    return comparison


def _comparison(comparison: Comparison, options: Options) -> Comparison:
    baseline = None if options["baseline"] is None else find_model(options["baseline"], comparison.models)
    primary = names_of("primary", options["primary"])
    comparison = Comparison(comparison.context, comparison.models, comparison.pairing, baseline, primary)
    if primary:
        comparison.primary_metrics()
    if comparison.context.costs:
        comparison.metric("expected_cost")
    return settled(comparison)


def _checked(arguments: Options) -> Options:
    options = dict(arguments)
    if isinstance(options["labels"], Iterator):
        options["labels"] = list(options["labels"])
    if options["predicted"] is not None and options["score"] is not None:
        raise InputError(f"Give either {option('predicted')} labels or a {option('score')}, not both.")
    if isinstance(options["prevalence"], list | tuple):
        raise InputError(
            f"{option('prevalence')} takes one share, or for several classes {{class: share}}, not a list."
        )
    if not hasattr(options["prevalence"], "items"):
        values.prevalence_of(options["prevalence"])  # Before a long read, not after it.
    return options


def _refuse_count(models: int, fix: str) -> None:
    if not 2 <= models <= MOST_MODELS:
        raise InputError(
            f"A comparison takes from two models to {MOST_MODELS}, but there {'is' if models == 1 else 'are'} "
            f"{models}. {fix}."
        )


def refuse_twins(names: Sequence[str]) -> None:
    if twice := [name for k, name in enumerate(names) if name in names[:k]]:
        raise InputError(f"The model {shown(twice[0])} is named twice. Give each model once, under a name of its own.")
